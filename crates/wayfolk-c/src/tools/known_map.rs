//! A world's map as scenarios, recordings and drawings reach it.

use std::any::Any;

use wayfolk::draw::{Draw, DrawOptions, Part};
use wayfolk::{AnyMap, DVec3, Explain, Explanation, Grid, NavMesh, Surface, Traveler};
use wayfolk_tools::{KnownMap, MapMut, MapRef, ScenarioMap};

use crate::maps::ground::Ground;

impl KnownMap for Ground {
    fn known(&self) -> Option<MapRef<'_>> {
        let map: &dyn Any = self.map();
        let mesh = map.downcast_ref().map(MapRef::Mesh);
        mesh.or(map.downcast_ref().map(MapRef::Grid)).or(map.downcast_ref().map(MapRef::Surface))
    }
}

impl ScenarioMap for Ground {
    fn from_any(map: AnyMap) -> Self {
        match map {
            AnyMap::Mesh(mesh) => Self::owning(mesh),
            AnyMap::Grid(grid) => Self::owning(grid),
            AnyMap::Surface(surface) => Self::owning(surface),
            _ => Self::new(None),
        }
    }

    fn change(&mut self, change: &mut dyn FnMut(MapMut<'_>)) {
        self.edit(1, &mut |map| {
            let map: &mut dyn Any = map;
            if let Some(mesh) = map.downcast_mut::<NavMesh>() {
                change(MapMut::Mesh(mesh));
            } else if let Some(grid) = map.downcast_mut::<Grid>() {
                change(MapMut::Grid(grid));
            } else if let Some(surface) = map.downcast_mut::<Surface>() {
                change(MapMut::Surface(surface));
            }
        });
    }
}

impl Draw for Ground {
    fn draw_into(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        match self.known() {
            Some(MapRef::Mesh(mesh)) => mesh.draw_into(options, parts),
            Some(MapRef::Grid(grid)) => grid.draw_into(options, parts),
            Some(MapRef::Surface(surface)) => surface.draw_into(options, parts),
            _ => {}
        }
    }
}

impl Explain for Ground {
    fn explain(&self, traveler: Traveler<'_>, from: DVec3, to: DVec3) -> Option<Explanation> {
        match self.known()? {
            MapRef::Mesh(mesh) => mesh.explain(traveler, from, to),
            MapRef::Grid(grid) => grid.explain(traveler, from, to),
            _ => None,
        }
    }
}
