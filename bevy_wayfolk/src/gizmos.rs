//! Draws the map, paths and cones.

use bevy::prelude::*;
use wayfolk::draw::{Draw, DrawOptions, Part, PartKind};
use wayfolk::markup::Markable;
use wayfolk::{AnyMap, Map};

use crate::{Plane, Simulation, WayfolkSystems};

/// Draws what [`WayfolkGizmos`] asks for, in every frame. It suits levels of some thousands of polygons.
#[derive(Clone, Copy, Debug, Default)]
pub struct WayfolkGizmosPlugin;

/// What is drawn, as a group in Bevy's `GizmoConfigStore`. By default all is.
#[derive(GizmoConfigGroup, Reflect, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WayfolkGizmos {
    /// The ground's walls and edges, with its obstacles, doors, links, marks, platforms and airspace.
    pub map: bool,
    /// What is left of each agent's route, the lanes of squads, and the slots of marks.
    pub paths: bool,
    /// What each agent with [`Senses`](crate::Senses) sees. It is red while that includes a target.
    pub cones: bool,
}

impl Default for WayfolkGizmos {
    fn default() -> Self {
        Self { map: true, paths: true, cones: true }
    }
}

impl Plugin for WayfolkGizmosPlugin {
    fn build(&self, app: &mut App) {
        let system = draw.after(WayfolkSystems::Load).before(bevy::gizmos::GizmoMeshSystems);
        app.init_gizmo_group::<WayfolkGizmos>().add_systems(PostUpdate, system);
    }
}

/// The parts that change seldom, and the revisions that they were drawn at.
#[derive(Default)]
struct Ground {
    revisions: Option<(u32, u64, u64)>,
    parts: Vec<Part>,
}

fn draw(
    mut gizmos: Gizmos<WayfolkGizmos>,
    (simulation, plane): (Res<Simulation>, Res<Plane>),
    mut ground: Local<Ground>,
) {
    if !gizmos.config.enabled {
        return;
    }
    let (shown, map) = (*gizmos.config_ext, simulation.map());
    let marks = match &**map {
        AnyMap::Mesh(mesh) => mesh.markup().revision(),
        AnyMap::Surface(surface) => surface.markup().revision(),
        _ => 0,
    };
    let revisions = shown.map.then(|| (simulation.map_count, map.revision(), marks));
    if std::mem::replace(&mut ground.revisions, revisions) != revisions {
        let mut options = DrawOptions::NONE;
        (options.ground, options.marks) = (shown.map, shown.map);
        ground.parts = map.draw(&options);
    }
    let mut options = DrawOptions::NONE;
    (options.edits, options.routes, options.cones) = (shown.map, shown.paths, shown.cones);

    (options.tactics, options.platforms, options.airspace) = (shown.paths, shown.map, shown.map);

    // So that lines lie over the ground, and not in it.
    let lift = plane.from_core([0.0, map.default_body().height / 40.0, 0.0]);
    for part in ground.parts.iter().chain(&simulation.draw(&options)) {
        let [_, red, green, blue] = part.color.to_be_bytes();
        let color = Color::srgb_u8(red, green, blue).with_alpha(if part.kind == PartKind::Edges { 0.3 } else { 1.0 });
        for ends in &part.lines {
            let [from, to] = ends.map(|end| plane.from_core(end) + lift);
            gizmos.line(from, to, color);
        }
    }
}
