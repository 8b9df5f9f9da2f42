//! Making a world, stepping it, and what concerns all its agents.

use wayfolk::sight::{ObstacleId, Scenery};
use wayfolk::{Agent, VolumeId, WorldSettings};

use super::access::{World, WorldId};
use super::leaves::run_leaf;
use super::poses::{PoseArrays, Poses};
use crate::agents::definition::AgentDef;
use crate::agents::orders::{Order, order_check};
use crate::boundary::objects::ObjectId;
use crate::boundary::{Amount, Byte, Limit, Number, Optional, Out, Point, Result, Slice, Vec3};
use crate::maps::ground::Ground;
use crate::maps::level::{LevelObject, read_level};
use crate::maps::shared::MapId;
use crate::steering::sight::Outline;
use crate::value::AgentId;

/// The same definition and the same calls give the same state hash.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WorldDef {
    /// Of every random number that agents and trees draw.
    pub seed: u64,
    pub max_agents: u32,
    /// The work that agents' searches may take in a step. By default it grows with their number.
    pub planning_budget: Optional<u64>,
    /// 0 is one for each core. Results do not depend on it, and leaves always run on the thread that steps.
    pub threads: u32,
}

impl Default for WorldDef {
    fn default() -> Self {
        let WorldSettings { seed, max_agents, planning_budget, .. } = WorldSettings::default();
        Self { seed, max_agents, planning_budget: planning_budget.into(), threads: 1 }
    }
}

/// With no map, agents walk in straight lines. A world notices changes to its map by itself.
pub fn world_create(map: Optional<MapId>, def: &WorldDef) -> Result<WorldId> {
    let mut settings = WorldSettings::default();
    settings.seed = def.seed;
    settings.max_agents = def.max_agents;
    settings.planning_budget = def.planning_budget.get();
    let mut world = World::with_settings(Ground::of(map)?, &settings);
    world.set_external_leaves(run_leaf);
    #[cfg(feature = "parallel")]
    world.set_threads(def.threads as usize);
    Ok(WorldId::of(world))
}

/// It calls no leaf.
pub fn world_destroy(world: WorldId) -> Result<()> {
    world.destroy()
}

/// Senses, ticks the trees, plans and moves.
pub fn world_step(world: WorldId, seconds: Amount) -> Result<()> {
    world.enter_at_rest("step", |access| {
        access.world.step(seconds)?;
        if let Some(poses) = &mut access.beside().poses {
            access.world.active_agents().for_each(|agent| poses.set(agent.id().index(), Some(agent)));
        }
        Ok(())
    })
}

/// Fails if no agent of a world could be given this order.
pub fn world_check_order(order: &Order) -> Result<()> {
    order_check(order)
}

/// It copies nothing.
pub fn world_poses(world: WorldId) -> Result<Poses> {
    world.enter(|access| {
        let mut beside = access.beside();
        let arrays = beside.poses.get_or_insert_with(|| {
            let mut arrays = PoseArrays::default();
            arrays.set_all(access.world);
            arrays
        });
        Ok(arrays.borrowed())
    })
}

/// The seconds that it has run.
pub fn world_time(world: WorldId) -> Result<f64> {
    world.enter(|access| Ok(access.world.time()))
}

/// How many agents there are.
pub fn world_size(world: WorldId) -> Result<u32> {
    world.enter(|access| Ok((access.world.len() - access.beside().leaving.len()) as u32))
}

/// Adds an agent, and prepares the map for its size.
pub fn world_spawn(world: WorldId, def: &AgentDef) -> Result<AgentId> {
    world.enter(|access| {
        let id = access.world.spawn(def.read(&|point| access.world.map().map().stand_at(point, 0.0)))?;
        access.show(id);
        Ok(id.into())
    })
}

/// Halts its tree, cancels its order and frees its slot. From a leaf, that waits until the step ends. Meanwhile no
/// query finds it, and unless the leaf was its own, the host's actions and conditions are not called for it.
pub fn world_despawn(world: WorldId, agent: AgentId) -> Result<()> {
    let must_wait = world.is_in_leaf(None);
    if must_wait {
        world.enter(|access| {
            access.world.agent(agent.into())?;
            access.beside().leaving.insert(agent.into(), !world.is_in_leaf(Some(agent)));
            Ok(())
        })?;
    }
    world.change_when(must_wait, agent, move |access| {
        access.beside().leaving.remove(&agent.into());
        access.world.despawn(agent.into())?;
        access.show(agent.into());
        Ok(())
    })
}

/// In the order of their slots.
pub fn world_agents(world: WorldId, out: &mut Out) -> Result<Slice<AgentId>> {
    world.enter(|access| Ok(out.copy(&access.staying(access.world.agents().map(Agent::id)))))
}

/// The agents whose feet are within `radius` of `center`, horizontally and on any floor, nearest first.
pub fn world_agents_in_circle(world: WorldId, center: Vec3, radius: Limit, out: &mut Out) -> Result<Slice<AgentId>> {
    world.enter(|access| Ok(out.copy(&access.staying(access.world.scene().agents_in_circle(center, radius)))))
}

/// The agents whose feet are in the upright box with these corners. If those are at one height, it takes any floor.
pub fn world_agents_in_box(world: WorldId, corner: Vec3, opposite: Vec3, out: &mut Out) -> Result<Slice<AgentId>> {
    world.enter(|access| Ok(out.copy(&access.staying(access.world.scene().agents_in_box(corner, opposite)))))
}

/// The agent nearest to a point in a straight line: of one `team` if that is set, and never `except`.
pub fn world_nearest_agent(
    world: WorldId,
    point: Point,
    team: Optional<Byte>,
    except: Optional<AgentId>,
) -> Result<Optional<AgentId>> {
    world.enter(|access| {
        let beside = access.beside();
        let accept = |agent: &Agent| {
            Some(agent.id().into()) != except.get()
                && (!team.is_set || agent.team() == team.get())
                && !beside.leaving.contains_key(&agent.id())
        };
        Ok(access.world.scene().nearest_agent(access.world.map().map().stand_at(point, 0.0), accept).into())
    })
}

/// Tells that the game's animation has opened a door, and gives whether anyone was waiting for it.
pub fn world_finish_opening(world: WorldId, door: Number) -> Result<bool> {
    world.enter(|access| Ok(access.world.finish_opening(VolumeId::from_number(door))))
}

/// The doors that agents hold open just now. The navmesh still has them as closed.
pub fn world_opened_doors(world: WorldId, out: &mut Out) -> Result<Slice<Number>> {
    world.enter(|access| Ok(out.collect(access.world.opened_doors().map(VolumeId::number))))
}

/// Agents hear it in the next step.
pub fn world_make_noise(world: WorldId, position: Point, range: Amount) -> Result<()> {
    world.enter(|access| Ok(access.world.make_noise(access.world.map().map().stand_at(position, 0.0), range)?))
}

/// Lets a level's triangles and the navmesh's closed doors block sight, in place of whatever stops a walk.
pub fn world_set_scenery(world: WorldId, level: Slice<LevelObject>) -> Result<()> {
    world.enter(|access| read_level(&level).map(|level| access.world.set_scenery(Scenery::new(&level))))
}

/// Gives the number to remove it by.
pub fn world_add_sight_blocker(world: WorldId, shape: Outline) -> Result<Number> {
    world.enter(|access| shape.add_to(access.world.sight_obstacles_mut()))
}

/// Gives whether it was there.
pub fn world_remove_sight_blocker(world: WorldId, id: Number) -> Result<bool> {
    world.enter(|access| Ok(access.world.sight_obstacles_mut().remove(ObstacleId::from_number(id.into()))))
}
