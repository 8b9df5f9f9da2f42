//! A map whose kind is known only at run time, as an engine's adapter needs it.

use std::sync::Arc;

use crate::draw::{Draw, DrawOptions, Part};
use crate::map::{Explorer, Features, Marks};
use crate::{
    Body, BodyError, DVec2, DVec3, Explain, Explanation, Grid, LoadError, Map, MapKind, NavMesh, OpenGround, Outcome,
    Place, Surface, Tiles, Traveler,
};

/// A map of any kind. Agents walk on it through a [`SharedMap`].
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a game holds few maps, and moves them seldom")]
pub enum AnyMap {
    /// Level ground with no walls.
    Open(OpenGround),
    /// Square cells.
    Grid(Grid),
    /// A navmesh.
    Mesh(NavMesh),
    /// Walls and ceilings too.
    Surface(Surface),
}

impl AnyMap {
    /// Loads whichever map a `.way` file holds.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        Ok(match MapKind::of(bytes)? {
            MapKind::Grid => Self::Grid(Grid::from_bytes(bytes)?),
            MapKind::Surface => Self::Surface(Surface::from_bytes(bytes)?),
            MapKind::Tiles => Self::Mesh(NavMesh::streamed(&Tiles::from_bytes(bytes)?)),
            _ => Self::Mesh(NavMesh::from_bytes(bytes)?),
        })
    }
}

/// Calls a method of whichever map it is, with its own part of the scratch if that is given in brackets.
macro_rules! on_any {
    ($map:expr, $method:ident $([$($scratch:tt)*])? ($($argument:ident),*)) => {
        match $map {
            AnyMap::Mesh(map) => Map::$method(map, $($($scratch)*.mesh,)? $($argument),*),
            AnyMap::Grid(map) => Map::$method(map, $($($scratch)*.grid,)? $($argument),*),
            AnyMap::Surface(map) => Map::$method(map, $($($scratch)*.surface,)? $($argument),*),
            AnyMap::Open(map) => Map::$method(map, $($($scratch)*.open,)? $($argument),*),
        }
    };
}

/// An [`AnyMap`] that is cheap to clone. A change copies it first if a clone is about. The default is open ground.
///
/// ```
/// use wayfolk::{AgentDef, AnyMap, Grid, SharedMap, World, grid::GridSettings};
///
/// let file = Grid::from_rows(&GridSettings::cells(3, 1), &[[0, 0, 1]])?.to_bytes();
/// let mut world = World::new(SharedMap::from(AnyMap::from_bytes(&file)?));
/// world.spawn(AgentDef::at([0.5, 0.5]))?;
/// assert!(matches!(**world.map(), AnyMap::Grid(_)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SharedMap(#[doc(hidden)] pub Option<Arc<AnyMap>>);

impl SharedMap {
    /// The map, to be changed.
    pub fn make_mut(&mut self) -> &mut AnyMap {
        Arc::make_mut(self.0.get_or_insert_with(|| Arc::new(AnyMap::Open(OpenGround))))
    }
}

impl From<AnyMap> for SharedMap {
    fn from(map: AnyMap) -> Self {
        Self(Some(Arc::new(map)))
    }
}

impl std::ops::Deref for SharedMap {
    type Target = AnyMap;

    #[inline]
    fn deref(&self) -> &AnyMap {
        static OPEN: AnyMap = AnyMap::Open(OpenGround);
        self.0.as_deref().unwrap_or(&OPEN)
    }
}

/// Search memory for each kind of map.
#[derive(Default)]
pub struct Scratch {
    pub grid: <Grid as Map>::Scratch,
    pub mesh: <NavMesh as Map>::Scratch,
    pub surface: <Surface as Map>::Scratch,
    open: (),
}

#[deny(clippy::missing_trait_methods)]
impl Map for SharedMap {
    type Scratch = Scratch;

    fn default_body(&self) -> Body {
        on_any!(&**self, default_body())
    }

    fn prepare(&mut self, body: Body) -> Result<(), BodyError> {
        on_any!(self.make_mut(), prepare(body))
    }

    fn check(&self, body: Body) -> Result<(), BodyError> {
        on_any!(&**self, check(body))
    }

    fn locate(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        on_any!(&**self, locate(traveler, point))
    }

    fn nearest(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        on_any!(&**self, nearest(traveler, point))
    }

    fn plan(
        &self,
        scratch: &mut Scratch,
        traveler: Traveler<'_>,
        from: Place,
        to: DVec3,
        route: &mut Vec<Place>,
    ) -> Outcome {
        on_any!(&**self, plan[&mut scratch](traveler, from, to, route))
    }

    fn work(&self, scratch: &Scratch) -> u64 {
        on_any!(&**self, work[&scratch]())
    }

    fn planned_cost(&self, scratch: &Scratch) -> Option<f64> {
        on_any!(&**self, planned_cost[&scratch]())
    }

    #[inline]
    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        on_any!(&**self, slide(traveler, from, displacement))
    }

    #[inline]
    fn is_clear(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> bool {
        on_any!(&**self, is_clear(traveler, from, to))
    }

    #[inline]
    fn cast(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3 {
        on_any!(&**self, cast(traveler, from, to))
    }

    fn walls_near(
        &self,
        scratch: &mut Scratch,
        traveler: Traveler<'_>,
        place: Place,
        range: f64,
        walls: &mut Vec<[DVec2; 2]>,
    ) {
        on_any!(&**self, walls_near[&mut scratch](traveler, place, range, walls))
    }

    #[inline]
    fn revision(&self) -> u64 {
        on_any!(&**self, revision())
    }

    #[inline]
    fn distance(&self, from: DVec3, to: DVec3) -> f64 {
        on_any!(&**self, distance(from, to))
    }

    #[inline]
    fn normal(&self, place: Place) -> Option<DVec3> {
        on_any!(&**self, normal(place))
    }

    #[inline]
    fn features(&self) -> Features<'_> {
        on_any!(&**self, features())
    }

    fn marks_mut(&mut self) -> Option<&mut dyn Marks> {
        on_any!(self.make_mut(), marks_mut())
    }

    fn explore(
        &self,
        scratch: &mut Scratch,
        traveler: Traveler<'_>,
        ends: (Place, DVec3),
        explorer: &mut dyn Explorer,
        route: &mut Vec<Place>,
    ) -> Outcome {
        on_any!(&**self, explore[&mut scratch](traveler, ends, explorer, route))
    }

    fn base_hash(&self) -> u64 {
        on_any!(&**self, base_hash())
    }

    fn save_changes(&self) -> Vec<u8> {
        on_any!(&**self, save_changes())
    }

    fn restore_changes(&mut self, changes: &[u8]) -> Result<(), LoadError> {
        on_any!(self.make_mut(), restore_changes(changes))
    }

    fn carry_over_changes(&mut self, changes: &[u8]) -> Result<(), LoadError> {
        on_any!(self.make_mut(), carry_over_changes(changes))
    }
}

impl Draw for SharedMap {
    fn draw_into(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        match &**self {
            AnyMap::Mesh(mesh) => mesh.draw_into(options, parts),
            AnyMap::Grid(grid) => grid.draw_into(options, parts),
            AnyMap::Surface(surface) => surface.draw_into(options, parts),
            AnyMap::Open(_) => {}
        }
    }
}

impl Explain for SharedMap {
    fn explain(&self, traveler: Traveler<'_>, from: DVec3, to: DVec3) -> Option<Explanation> {
        match &**self {
            AnyMap::Mesh(mesh) => mesh.explain(traveler, from, to),
            AnyMap::Grid(grid) => grid.explain(traveler, from, to),
            AnyMap::Surface(_) | AnyMap::Open(_) => None,
        }
    }
}
