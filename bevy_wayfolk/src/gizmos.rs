//! Draws the map, paths and cones.

use bevy::color::palettes::tailwind::{AMBER_300, ORANGE_500, RED_500, SKY_400, VIOLET_500};
use bevy::prelude::*;
use wayfolk::{AnyMap, Grid, Map, NavMesh, Point};

use crate::{AgentState, Plane, Senses, Simulation, WayfolkSystems};

/// Draws what [`WayfolkGizmos`] asks for, in every frame. It suits levels of some thousands of polygons.
#[derive(Clone, Copy, Debug, Default)]
pub struct WayfolkGizmosPlugin;

/// What is drawn, as a group in Bevy's `GizmoConfigStore`. By default all is.
#[derive(GizmoConfigGroup, Reflect, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WayfolkGizmos {
    /// A navmesh's polygons and links, a grid's walls, or a surface's triangles.
    pub map: bool,
    /// What is left of each agent's route.
    pub paths: bool,
    /// What each agent with [`Senses`] sees. It is red while that includes a target.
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

struct Pen<'a, 'w, 's> {
    gizmos: &'a mut Gizmos<'w, 's, WayfolkGizmos>,
    plane: Plane,
    /// So that lines lie over the ground, and not in it.
    lift: Vec3,
}

impl Pen<'_, '_, '_> {
    fn strip(&mut self, points: impl IntoIterator<Item = impl Point>, color: Srgba) {
        self.gizmos.linestrip(points.into_iter().map(|point| self.plane.from_core(point) + self.lift), color);
    }

    fn mesh(&mut self, mesh: &NavMesh) {
        let view = mesh.view();
        for polygon in view.polygons().filter(|polygon| polygon.is_open()) {
            let corners: Vec<_> = polygon.corners().collect();
            // An edge between two polygons is drawn once, by the lesser.
            for (at, neighbor) in polygon
                .neighbors()
                .enumerate()
                .filter(|(_, neighbor)| neighbor.is_none_or(|other| other > polygon.id()))
            {
                let color = if neighbor.is_some() { SKY_400.with_alpha(0.2) } else { SKY_400 };
                self.strip([corners[at], corners[(at + 1) % corners.len()]], color);
            }
        }
        for ends in mesh.links().filter_map(|(id, _)| view.link_ends(id)) {
            self.strip(ends, VIOLET_500);
        }
    }

    fn grid(&mut self, grid: &Grid) {
        let half = grid.cell_size() / 2.0;
        for [x, z] in grid.cells().filter(|&cell| grid.is_walkable(cell)) {
            let walls =
                [[1, 0], [0, 1], [-1, 0], [0, -1]].into_iter().filter(|[dx, dz]| !grid.is_walkable([x + dx, z + dz]));
            for out in walls.map(|side| wayfolk::DVec2::from(side.map(f64::from)) * half) {
                self.strip([out.perp(), -out.perp()].map(|along| grid.center([x, z]) + out + along), SKY_400);
            }
        }
    }
}

fn draw(
    mut gizmos: Gizmos<WayfolkGizmos>,
    (simulation, plane): (Res<Simulation>, Res<Plane>),
    agents: Query<(&AgentState, Has<Senses>)>,
) {
    if !gizmos.config.enabled {
        return;
    }
    let (shown, map) = (*gizmos.config_ext, simulation.map());
    let lift = plane.from_core([0.0, map.default_body().height / 40.0, 0.0]);
    let mut pen = Pen { gizmos: &mut gizmos, plane: *plane, lift };
    match &**map {
        AnyMap::Mesh(mesh) if shown.map => pen.mesh(mesh),
        AnyMap::Grid(grid) if shown.map => pen.grid(grid),
        AnyMap::Surface(surface) if shown.map => {
            let level = surface.to_level();
            for &triangle in level.triangles() {
                pen.strip(level.corners(triangle).into_iter().cycle().take(4), SKY_400);
            }
        }
        _ => {}
    }
    for (state, has_senses) in agents {
        let Some(Ok(agent)) = state.id().map(|id| simulation.agent(id)) else { continue };
        if shown.paths && agent.route().len() > 0 {
            pen.strip([agent.pose().0].into_iter().chain(agent.route()), ORANGE_500);
        }
        if let Some(Ok(rim)) = (shown.cones && has_senses).then(|| simulation.visibility_polygon(agent.id())) {
            pen.strip(rim.iter().chain(rim.first()).copied(), if agent.sees_target() { RED_500 } else { AMBER_300 });
        }
    }
}
