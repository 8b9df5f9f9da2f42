//! How scenarios and recordings reach the navmesh, the grid or the surface in a host's type of map.

use wayfolk::draw::Draw;
use wayfolk::{AnyMap, Explain, Grid, Map, NavMesh, OpenGround, SharedMap, Surface};

/// One of the library's maps.
#[derive(Clone, Copy)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after what it holds")]
pub enum MapRef<'a> {
    Mesh(&'a NavMesh),
    Grid(&'a Grid),
    Surface(&'a Surface),
}

/// The same, to be changed.
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after what it holds")]
pub enum MapMut<'a> {
    Mesh(&'a mut NavMesh),
    Grid(&'a mut Grid),
    Surface(&'a mut Surface),
}

/// A map that a world can be recorded on. For one of your own an empty `impl` will do, and its drawing is its level.
pub trait KnownMap: Map + Draw + Explain + 'static {
    /// Which of the library's maps it is, if any.
    fn known(&self) -> Option<MapRef<'_>> {
        None
    }

    /// Its navmesh, if it is one.
    fn mesh(&self) -> Option<&NavMesh> {
        if let MapRef::Mesh(mesh) = self.known()? { Some(mesh) } else { None }
    }
}

/// A type that can hold whichever map a scenario names, as [`SharedMap`] can.
pub trait ScenarioMap: KnownMap {
    /// Takes the scenario's map.
    fn from_any(map: AnyMap) -> Self;

    /// Lends it to be changed.
    fn change(&mut self, change: &mut dyn FnMut(MapMut<'_>));
}

impl<'a> MapMut<'a> {
    pub(crate) fn of(map: &'a mut AnyMap) -> Option<Self> {
        match map {
            AnyMap::Mesh(mesh) => Some(Self::Mesh(mesh)),
            AnyMap::Grid(grid) => Some(Self::Grid(grid)),
            AnyMap::Surface(surface) => Some(Self::Surface(surface)),
            _ => None,
        }
    }
}

impl KnownMap for OpenGround {}

impl KnownMap for NavMesh {
    fn known(&self) -> Option<MapRef<'_>> {
        Some(MapRef::Mesh(self))
    }
}

impl KnownMap for Grid {
    fn known(&self) -> Option<MapRef<'_>> {
        Some(MapRef::Grid(self))
    }
}

impl KnownMap for Surface {
    fn known(&self) -> Option<MapRef<'_>> {
        Some(MapRef::Surface(self))
    }
}

impl KnownMap for SharedMap {
    fn known(&self) -> Option<MapRef<'_>> {
        match &**self {
            AnyMap::Mesh(mesh) => mesh.known(),
            AnyMap::Grid(grid) => grid.known(),
            AnyMap::Surface(surface) => surface.known(),
            _ => None,
        }
    }
}

impl ScenarioMap for SharedMap {
    fn from_any(map: AnyMap) -> Self {
        map.into()
    }

    fn change(&mut self, change: &mut dyn FnMut(MapMut<'_>)) {
        if let Some(map) = MapMut::of(self.make_mut()) {
            change(map);
        }
    }
}
