//! Run-time edits: keeps the map's obstacles, doors, cost layers and off-mesh links in line with their entities.
//!
//! For each entity that may have changed, what its components ask for (`Wanted`) is compared with what was last put on
//! the map (`Placed`). All of a frame's differences are applied in one batch.

use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use wayfolk::grid::{Cell, Grid};
use wayfolk::sight::{ObstacleId, Obstacles};
use wayfolk::{AnyMap, LinkId, Map, NavMesh, Shape, VolumeId};

use super::IsChanged;
use super::obstacles::WorldShape;
use crate::{CostLayer, Door, Link, LinkCapacity, Obstacle, OpensFor, Plane, Simulation};

/// An obstacle blocks a cell if it comes within this many cells of the centre. It is just under a half, so that one
/// which exactly fills a cell leaves the neighbours free.
const BLOCKING_DISTANCE: f64 = 0.49;
/// An obstacle may move by this share of the map's body height before the map follows.
const TOLERANCE: f32 = 0.01;

#[derive(Resource, Default)]
pub struct MapEdits {
    /// Which of the simulation's successive maps `placed` describes.
    map_count: u32,
    /// Entities to look at again: those that were disabled or enabled, and those that changed before there was a map.
    touched: BTreeSet<Entity>,
    placed: EntityHashMap<Placed>,
    /// How many obstacles block each cell that the grid itself leaves free.
    blocked: BTreeMap<Cell, u32>,
}

impl MapEdits {
    /// What each entity is on the map.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = (Entity, Option<VolumeId>, Option<LinkId>)> {
        self.placed.iter().map(|(&entity, placed)| (entity, placed.volume, placed.link))
    }
}

#[derive(Default)]
struct Wanted {
    obstacle: Option<WorldShape>,
    door: Option<Door>,
    opens_for: wayfolk::OpensFor,
    layer: Option<CostLayer>,
    link: Option<wayfolk::Link>,
}

#[derive(Default)]
struct Placed {
    wanted: Wanted,
    volume: Option<VolumeId>,
    cells: Vec<Cell>,
    link: Option<LinkId>,
    sight_blocker: Option<ObstacleId>,
}

type Parts = (
    Entity,
    &'static GlobalTransform,
    Option<&'static Obstacle>,
    (Option<&'static Door>, Option<&'static OpensFor>),
    Option<&'static CostLayer>,
    (Option<&'static Link>, Option<&'static LinkCapacity>),
);
type IsMapEdit = Or<(With<Obstacle>, With<Link>)>;
type HasChanged = Or<(
    Changed<GlobalTransform>,
    Changed<Obstacle>,
    Changed<Door>,
    Changed<CostLayer>,
    Changed<Link>,
    Changed<OpensFor>,
    Changed<LinkCapacity>,
)>;

#[derive(SystemParam)]
pub struct WantedQuery<'w, 's> {
    all: Query<'w, 's, Parts, IsMapEdit>,
    changed: Query<'w, 's, Entity, (IsMapEdit, HasChanged)>,
    removed: (RemovedComponents<'w, 's, Obstacle>, RemovedComponents<'w, 's, Door>, RemovedComponents<'w, 's, Link>),
    removed_options: (
        RemovedComponents<'w, 's, CostLayer>,
        RemovedComponents<'w, 's, OpensFor>,
        RemovedComponents<'w, 's, LinkCapacity>,
    ),
    plane: Res<'w, Plane>,
}

impl WantedQuery<'_, '_> {
    fn of(&self, entity: Entity) -> Wanted {
        let Ok((_, transform, obstacle, (door, opens_for), layer, (link, capacity))) = self.all.get(entity) else {
            return default();
        };
        Wanted {
            obstacle: obstacle.map(|obstacle| WorldShape::of(obstacle, transform, *self.plane)),
            door: door.copied().filter(|_| layer.is_none()),
            opens_for: opens_for.map(OpensFor::to_core).unwrap_or_default(),
            layer: layer.copied(),
            link: link.map(|link| link.to_core(capacity, transform, *self.plane)),
        }
    }
}

pub fn note_enabled_or_disabled<E: EntityEvent>(switch: On<E, Disabled>, mut edits: ResMut<MapEdits>) {
    edits.touched.insert(switch.event_target());
}

pub fn apply(
    mut wanted_query: WantedQuery,
    edits: ResMut<MapEdits>,
    mut simulation: ResMut<Simulation>,
    mut is_changed: ResMut<IsChanged>,
) {
    let edits = edits.into_inner();
    let (obstacles, doors, links) = &mut wanted_query.removed;
    edits.touched.extend(obstacles.read().chain(doors.read()).chain(links.read()).chain(wanted_query.changed));
    let (layers, openers, capacities) = &mut wanted_query.removed_options;
    edits.touched.extend(layers.read().chain(openers.read()).chain(capacities.read()));
    if !simulation.has_map() {
        return;
    }
    let mut entities = std::mem::take(&mut edits.touched);
    if edits.map_count != simulation.map_count {
        // The map was replaced, so everything has to be put on the new one.
        let old = std::mem::replace(edits, MapEdits { map_count: simulation.map_count, ..default() });
        for id in old.placed.values().filter_map(|placed| placed.sight_blocker) {
            _ = simulation.sight_obstacles_mut().remove(id);
        }
        entities.extend(wanted_query.all.iter().map(|(entity, ..)| entity));
    }
    let height = simulation.map().default_body().height;
    let is_new = |(entity, wanted): &(Entity, Wanted)| {
        let nothing = Wanted::default();
        let old = edits.placed.get(entity).map_or(&nothing, |placed| &placed.wanted);
        !old.has_same_obstacle(wanted, height)
            || old.door != wanted.door
            || old.opens_for != wanted.opens_for
            || old.layer != wanted.layer
            || old.link != wanted.link
    };
    let changes: Vec<_> = entities.into_iter().map(|entity| (entity, wanted_query.of(entity))).filter(is_new).collect();
    if changes.is_empty() {
        return;
    }

    is_changed.0 = true;
    let mut sight_blockers = std::mem::take(simulation.sight_obstacles_mut());
    let apply_all = |apply_one: &mut dyn FnMut(&mut Placed, &mut BTreeMap<Cell, u32>, &Wanted) -> Result| {
        for (entity, wanted) in changes {
            let placed = edits.placed.entry(entity).or_default();
            if let Err(error) = apply_one(placed, &mut edits.blocked, &wanted) {
                warn!("{entity} is left off the map: {error}");
            }
            if wanted.obstacle.is_none() && wanted.link.is_none() {
                edits.placed.remove(&entity);
            } else {
                placed.wanted = wanted;
            }
        }
    };
    simulation.edit_map(|map| match map.make_mut() {
        AnyMap::Mesh(mesh) => {
            mesh.batch(|mesh| apply_all(&mut |placed, _, wanted| placed.on_mesh(mesh, wanted, height)))
        }
        AnyMap::Grid(grid) => apply_all(&mut |placed, blocked, wanted| {
            placed.block_sight(&mut sight_blockers, wanted, height).and(placed.on_grid(grid, blocked, wanted, height))
        }),
        _ => warn!("obstacles and links need a navmesh or a grid"),
    });
    *simulation.sight_obstacles_mut() = sight_blockers;
}

impl MapEdits {
    pub fn entity_of_door(&self, door: VolumeId) -> Option<Entity> {
        self.placed.iter().find(|(_, placed)| placed.volume == Some(door)).map(|(&entity, _)| entity)
    }

    pub fn entity_of_link(&self, link: LinkId) -> Option<Entity> {
        self.placed.iter().find(|(_, placed)| placed.link == Some(link)).map(|(&entity, _)| entity)
    }
}

impl Wanted {
    fn has_same_obstacle(&self, other: &Self, height: f32) -> bool {
        match (&self.obstacle, &other.obstacle) {
            (Some(own), Some(other)) => own.is_near(other, TOLERANCE * height),
            (own, other) => own.is_none() && other.is_none(),
        }
    }

    fn shape(&self, height: f32) -> Result<Option<Shape>> {
        Ok(self.obstacle.as_ref().map(|obstacle| obstacle.shape(height)).transpose()?)
    }
}

impl Placed {
    fn on_mesh(&mut self, mesh: &mut NavMesh, wanted: &Wanted, height: f32) -> Result {
        if self.wanted.link != wanted.link {
            if let Some(link) = self.link.take() {
                _ = mesh.remove_link(link);
            }
            self.link = wanted.link.map(|link| mesh.add_link(link)).transpose()?;
        }
        let has_same_role = self.wanted.door.is_some() == wanted.door.is_some() && self.wanted.layer == wanted.layer;
        if !(self.wanted.has_same_obstacle(wanted, height) && has_same_role) {
            self.replace_volume(mesh, wanted, height)?;
        }
        if let (Some(id), Some(door)) = (self.volume, wanted.door) {
            mesh.set_door_open(id, door.is_open)?;
            mesh.set_door_opens_for(id, wanted.opens_for.clone())?;
        }
        Ok(())
    }

    fn replace_volume(&mut self, mesh: &mut NavMesh, wanted: &Wanted, height: f32) -> Result {
        if let Some(volume) = self.volume.take() {
            _ = mesh.remove_volume(volume);
        }
        self.volume = match (wanted.shape(height)?, wanted.door, wanted.layer) {
            (Some(shape), _, Some(layer)) => Some(mesh.add_cost_layer(shape, layer.area)?),
            (Some(shape), Some(door), None) => Some(mesh.add_door(shape, door.is_open)?),
            (Some(shape), None, None) => Some(mesh.add_obstacle(shape)?),
            (None, ..) => None,
        };
        Ok(())
    }

    fn on_grid(&mut self, grid: &mut Grid, blocked: &mut BTreeMap<Cell, u32>, wanted: &Wanted, height: f32) -> Result {
        for cell in self.cells.drain(..) {
            if *blocked.entry(cell).and_modify(|count| *count -= 1).or_default() == 0 {
                blocked.remove(&cell);
                grid.unblock_cell(cell);
            }
        }
        if wanted.layer.is_some() {
            return Err("a cost layer needs a navmesh, and the map is a grid".into());
        }
        if let Some((obstacle, shape)) =
            wanted.obstacle.as_ref().zip(wanted.shape(height)?).filter(|_| wanted.door.is_none_or(|door| !door.is_open))
        {
            let [origin, _] = grid.bounds();
            let side = grid.cell_size();
            let size = IVec2::from(grid.size());
            let cell_at = |point: Vec3| {
                let cell = (point.xz().as_dvec2() - bevy::math::DVec2::from(origin.to_array())) / side;
                cell.floor().as_ivec2().clamp(IVec2::ZERO, size - 1)
            };
            let [low, high] = [obstacle.center - obstacle.reach(), obstacle.center + obstacle.reach()].map(cell_at);
            let cells = (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| [x, z]));
            let overlaps = |&cell: &Cell| shape.horizontal_distance(grid.center(cell)) < BLOCKING_DISTANCE * side;
            self.cells
                .extend(cells.filter(overlaps).filter(|cell| grid.is_walkable(*cell) || blocked.contains_key(cell)));
        }
        for &cell in &self.cells {
            *blocked.entry(cell).or_default() += 1;
            grid.block_cell(cell);
        }
        if wanted.opens_for != wayfolk::OpensFor::Nobody {
            warn_once!("on a grid no agent opens a door: `OpensFor` needs a navmesh");
        }
        if wanted.link.is_some() { Err("a link needs a navmesh, and the map is a grid".into()) } else { Ok(()) }
    }

    /// Makes a closed door on a grid block sight. With scenery, sight ignores the grid's cells, and only a navmesh
    /// tells the world of its doors.
    fn block_sight(&mut self, sight_blockers: &mut Obstacles, wanted: &Wanted, height: f32) -> Result {
        if let Some(id) = self.sight_blocker.take() {
            _ = sight_blockers.remove(id);
        }
        let Some(shape) = wanted.shape(height)?.filter(|_| wanted.door.is_some_and(|door| !door.is_open)) else {
            return Ok(());
        };
        self.sight_blocker = Some(match shape.as_cylinder() {
            Some((base, radius)) => sight_blockers.add_circle(base, radius)?,
            None => sight_blockers.add_polygon(shape.outline())?,
        });
        Ok(())
    }
}
