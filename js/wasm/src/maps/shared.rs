//! One map of any kind, shared by its JavaScript object and by the agents and worlds on it.
//!
//! A query takes a share of the map, and a change needs the only one. A world borrows the map for each call.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use wayfolk::markup::{Element, Mark, MarkError, MarkId};
use wayfolk::sight::Occluder;
use wayfolk::{
    Blackboard, Body, BodyError, DVec2, DVec3, Grid, Link, LinkId, LoadError, Map, NavMesh, OpenGround, Outcome, Place,
    Reach, Surface, Traveler,
};
use wayfolk_core::markup::Explorer;

use crate::boundary::{Argument, Data, Fault, Result, handles};

#[derive(Clone)]
pub enum AnyMap {
    Open(OpenGround),
    Grid(Grid),
    Mesh(NavMesh),
    Surface(Surface),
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

/// What a map's handle holds. It is empty while a world has the map.
pub struct Shelf {
    pub map: RefCell<Option<Arc<AnyMap>>>,
    /// How many changes there have been, for worlds to notice.
    pub edits: Cell<u64>,
}

impl Shelf {
    pub fn new(map: AnyMap) -> Self {
        Self { map: Some(Arc::new(map)).into(), edits: 0.into() }
    }

    pub fn share(&self) -> Result<Share> {
        self.map.borrow().clone().map(|map| Share(Some(map))).ok_or(Fault::Busy)
    }

    pub fn edit<T>(&self, edit: impl FnOnce(&mut AnyMap) -> Result<T>) -> Result<T> {
        self.edit_unnoticed(edit).inspect(|_| self.edits.update(|edits| edits + 1))
    }

    /// Makes the map ready for an agent of this size.
    pub fn prepare(&self, body: Body) -> Result<()> {
        if self.share()?.check(body).is_ok() { Ok(()) } else { self.add_size(|map| Ok(on_any!(map, prepare(body))?)) }
    }

    /// Runs what prepares a size, which is no change to anyone on the map.
    pub fn add_size(&self, prepare: impl FnOnce(&mut AnyMap) -> Result<()>) -> Result<()> {
        self.edit_unnoticed(prepare).map_err(|fault| match fault {
            Fault::Busy => {
                Fault::Other("a callback cannot add a size to a map that is in use; call `prepare` first".into())
            }
            other => other,
        })
    }

    fn edit_unnoticed<T>(&self, edit: impl FnOnce(&mut AnyMap) -> Result<T>) -> Result<T> {
        let mut map = self.map.take();
        let result = map.as_mut().and_then(Arc::get_mut).ok_or(Fault::Busy).and_then(edit);
        self.map.replace(map);
        result
    }
}

macro_rules! kinds {
    ($($variant:ident($type:ty): $get:ident, $get_mut:ident, $noun:literal;)*) => {
        impl AnyMap {$(
            pub fn $get(&self) -> Result<&$type> {
                if let Self::$variant(map) = self { Ok(map) } else { Err(Fault::Type(concat!("the map must be ", $noun).into())) }
            }

            pub fn $get_mut(&mut self) -> Result<&mut $type> {
                if let Self::$variant(map) = self { Ok(map) } else { Err(Fault::Type(concat!("the map must be ", $noun).into())) }
            }
        )*}
    };
}

kinds! {
    Grid(Grid): grid, grid_mut, "a grid";
    Mesh(NavMesh): mesh, mesh_mut, "a navmesh";
    Surface(Surface): surface, surface_mut, "a surface";
}

impl AnyMap {
    pub fn keep(self) -> Data {
        handles::keep(Shelf::new(self))
    }

    /// A point with no height stands on whichever floor of a navmesh is nearest to the height `near`.
    pub fn stand(&self, argument: Argument, near: f64) -> Result<DVec3> {
        let (plan, y) = argument.loose_point()?;
        let point = DVec3::new(plan.x, y.unwrap_or(near), plan.y);
        let (Self::Mesh(mesh), None) = (self, y) else { return Ok(point) };
        let view = mesh.view();
        let within = |sideways| view.locate_within(point, Reach { sideways, up: f32::MAX, down: f32::MAX });
        let ground = within(0.0).or_else(|| within(view.reach().sideways));
        Ok(ground.map_or(point, |ground| point.with_y(ground.point().y)))
    }
}

/// A share of a map, or between a world's calls, of none.
#[derive(Default)]
pub struct Share(pub Option<Arc<AnyMap>>);

impl std::ops::Deref for Share {
    type Target = AnyMap;

    #[inline]
    fn deref(&self) -> &AnyMap {
        static OPEN: AnyMap = AnyMap::Open(OpenGround);
        self.0.as_deref().unwrap_or(&OPEN)
    }
}

#[derive(Default)]
pub struct Scratch {
    pub grid: <Grid as Map>::Scratch,
    pub mesh: <NavMesh as Map>::Scratch,
    pub surface: <Surface as Map>::Scratch,
    open: (),
}

/// Lends search memory. A callback that searches meanwhile gets its own.
pub fn with_scratch<T>(search: impl FnOnce(&mut Scratch) -> T) -> T {
    thread_local!(static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
    let mut scratch = SPARE.take().unwrap_or_default();
    let result = search(&mut scratch);
    SPARE.set(Some(scratch));
    result
}

macro_rules! queries {
    ($(fn $method:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        #[inline]
        fn $method(&self, $($argument: $type),*) $(-> $result)? {
            on_any!(&**self, $method($($argument),*))
        }
    )*};
}

macro_rules! searches {
    ($(fn $method:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        fn $method(&self, scratch: &mut Scratch, $($argument: $type),*) $(-> $result)? {
            on_any!(&**self, $method[&mut scratch]($($argument),*))
        }
    )*};
}

macro_rules! changes {
    ($(fn $method:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $method(&mut self, $($argument: $type),*) -> $result {
            let map = self.0.get_or_insert_with(|| Arc::new(AnyMap::Open(OpenGround)));
            on_any!(Arc::make_mut(map), $method($($argument),*))
        }
    )*};
}

#[deny(clippy::missing_trait_methods)]
impl Map for Share {
    type Scratch = Scratch;

    queries! {
        fn default_body() -> Body;
        fn check(body: Body) -> std::result::Result<(), BodyError>;
        fn locate(traveler: Traveler<'_>, point: DVec3) -> Option<Place>;
        fn nearest(traveler: Traveler<'_>, point: DVec3) -> Option<Place>;
        fn slide(traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place;
        fn is_clear(traveler: Traveler<'_>, from: Place, to: DVec3) -> bool;
        fn cast(traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3;
        fn wall_margin(body: Body) -> f64;
        fn revision() -> u64;
        fn last_opening() -> u64;
        fn move_clear(traveler: Traveler<'_>, point: DVec3) -> Option<Place>;
        fn link(id: LinkId) -> Option<Link>;
        fn can_cross(traveler: Traveler<'_>, from: Place, to: Place) -> bool;
        fn occluder() -> Option<&dyn Occluder>;
        fn distance(from: DVec3, to: DVec3) -> f64;
        fn leg_length(from: Place, to: Place) -> f64;
        fn least_walk(from: DVec3, to: DVec3) -> f64;
        fn normal(place: Place) -> Option<DVec3>;
        fn has_rule(name: &str) -> bool;
        fn marks() -> &[Mark];
        fn markup_revision() -> u64;
        fn marks_at(place: Place, element: Element, visit: &mut dyn FnMut(&Mark));
        fn base_hash() -> u64;
        fn save_changes() -> Vec<u8>;
        fn cell_name(body: Body, cell: u32) -> u64;
        fn cell_named(body: Body, name: u64) -> u32;
    }

    searches! {
        fn plan(traveler: Traveler<'_>, from: Place, to: DVec3, route: &mut Vec<Place>) -> Outcome;
        fn walls_near(traveler: Traveler<'_>, place: Place, range: f64, walls: &mut Vec<[DVec2; 2]>);
        fn explore(traveler: Traveler<'_>, ends: (Place, DVec3), explorer: &mut dyn Explorer, route: &mut Vec<Place>) -> Outcome;
    }

    changes! {
        fn prepare(body: Body) -> std::result::Result<(), BodyError>;
        fn write_values(place: Place, values: &Blackboard) -> std::result::Result<MarkId, MarkError>;
        fn restore_changes(changes: &[u8]) -> std::result::Result<(), LoadError>;
    }

    fn work(&self, scratch: &Scratch) -> u64 {
        on_any!(&**self, work[&scratch]())
    }
}
