//! Records the level and the walkable ground: at the start, and again whenever they change.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};
use wayfolk::draw::{DrawOptions, PartKind};
use wayfolk::sight::Scenery;
use wayfolk::{Level, Names, NavMesh, Vec3, World, export};

use super::packing::{color_text, floats, packed};
use crate::{KnownMap, MapRef};

/// Once changes have added this many triangles, about 20 MB, no more are recorded.
const MAX_ADDED_TRIANGLES: usize = 500_000;
const PLAIN_OBJECT: u32 = 0xc9c4b8;
const GRID_COLORS: [(&str, u32); 4] =
    [("floor", 0xb9c7a5), ("cheap", 0xdcc9a0), ("costly", 0x7fa387), ("wall", 0x9aa0aa)];

#[derive(Default)]
pub struct Geometry {
    pub levels: Vec<Value>,
    pub navmeshes: Vec<Value>,
    /// The level that the host has given, and the one that was last recorded of those.
    pub given: Option<Arc<Level>>,
    shown: Option<Arc<Level>>,
    scenery: Option<Scenery>,
    /// The distance across the walkable ground at the start.
    pub extent: f32,
    /// The map's revision when it was last looked at, and a number that changes with its floor.
    seen: Option<(u64, u64)>,
    added_triangles: usize,
}

impl Geometry {
    pub fn record<M: KnownMap>(&mut self, world: &World<M>, names: &Names, time: f64) {
        if self.added_triangles > MAX_ADDED_TRIANGLES {
            return;
        }
        let map = world.map();
        let floor_number = match (self.seen, map.known()) {
            (Some((revision, number)), _) if revision == map.revision() => number,
            (_, Some(MapRef::Mesh(mesh))) => mesh.floor_signature(),
            (_, Some(MapRef::Surface(_))) => 0,
            _ => map.revision(),
        };
        let before = self.seen.replace((map.revision(), floor_number));
        let floor = before.is_none_or(|(_, number)| number != floor_number).then(|| floor_of(map));
        let mut triangles = 0;
        if let Some(floor) = &floor {
            // All of a surface is ground, so there is nothing to lay over it.
            let laid_over = if let Some(MapRef::Surface(_)) = map.known() { &Level::new() } else { floor };
            self.navmeshes
                .push(json!({ "time": time, "mesh": packed_mesh(laid_over.vertices(), laid_over.triangles()) }));
            triangles += floor.triangles().len();
            if before.is_none() {
                self.extent = floor.bounds().map_or(f32::MAX, |[low, high]| low.distance(high));
            }
        }
        if let Some(level) = self.new_level(world, floor) {
            let is_grid = matches!(map.known(), Some(MapRef::Grid(_)));
            let usual =
                |name: &str| GRID_COLORS.iter().find(|(kind, _)| is_grid && *kind == name).map(|(_, color)| *color);
            let mut runs = BTreeMap::<_, Vec<_>>::new();
            for (name, range) in level.objects() {
                let color = names.colors.get(name).copied().or(usual(name)).unwrap_or(PLAIN_OBJECT);
                runs.entry(color).or_default().extend(&level.triangles()[range]);
            }
            let paints = runs.iter().map(|(&color, run)| json!({ "color": color_text(color), "triangles": run.len() }));
            let mesh = packed_mesh(level.vertices(), runs.values().flatten().copied());
            self.levels.retain(|earlier| earlier["time"] != time);
            self.levels.push(json!({ "time": time, "mesh": mesh, "paints": paints.collect::<Value>() }));
            triangles += level.triangles().len();
        }
        self.added_triangles += if before.is_some() { triangles } else { 0 };
    }

    /// What to show, if that has changed: the given level, or else the scenery, or else the map. `floor` is there if it
    /// is new.
    fn new_level<M: KnownMap>(&mut self, world: &World<M>, floor: Option<Level>) -> Option<Arc<Level>> {
        if let Some(given) = &self.given {
            let is_shown = self.shown.replace(given.clone()).is_some_and(|shown| Arc::ptr_eq(&shown, given));
            return (!is_shown).then(|| given.clone());
        }
        if let Some(scenery) = world.scenery() {
            let is_shown = self.scenery.replace(scenery.clone()).is_some_and(|shown| shown.is_shared_with(scenery));
            return (!is_shown).then(|| level_of(scenery.triangles()).into());
        }
        let floor = floor?;
        Some(match world.map().known() {
            Some(MapRef::Grid(grid)) => export::grid_level(grid).unwrap_or(floor).into(),
            _ => floor.into(),
        })
    }
}

/// Where agents can walk, leaving obstacles and doors out of account.
fn floor_of(map: &impl KnownMap) -> Level {
    match map.known() {
        Some(MapRef::Mesh(mesh)) if mesh.volumes().len() == 0 => mesh.view().to_triangles(),
        Some(MapRef::Mesh(mesh)) => {
            let mut bare = NavMesh::clone(mesh);
            bare.batch(|bare| mesh.volumes().for_each(|volume| _ = bare.remove_volume(volume.id)));
            bare.view().to_triangles()
        }
        Some(MapRef::Surface(surface)) => surface.to_level(),
        _ => {
            let mut options = DrawOptions::NONE;
            options.ground = true;
            let ground = map.draw(&options).into_iter().filter(|part| part.kind == PartKind::Ground);
            level_of(ground.flat_map(|part| part.triangles).map(|corners| corners.map(Vec3::into)))
        }
    }
}

fn level_of(triangles: impl Iterator<Item = [[f32; 3]; 3]>) -> Level {
    let vertices: Vec<_> = triangles.flatten().collect();
    let indices: Vec<_> = (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    let mut level = Level::new();
    // What cannot be a level is not shown.
    _ = level.add_object("", &vertices, &indices);
    level
}

fn packed_mesh<'a>(vertices: &[[f32; 3]], triangles: impl IntoIterator<Item = &'a [u32; 3]>) -> Value {
    let indices = triangles.into_iter().flatten().map(|index| index.to_le_bytes());
    json!({ "vertices": floats(vertices.iter().flatten().copied()), "triangles": packed(indices) })
}
