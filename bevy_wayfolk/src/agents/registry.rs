//! Which entity is which agent, and which have changed since the last step.
//!
//! Each system that takes in a component compares it with what the core was last given. So it need not know whether the
//! component was added, changed or removed.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use wayfolk::{AgentDef, AgentId, OrderId, Target};

use crate::{
    Agent, AnimatesDoors, AnimatesLinks, AreaFilter, Behavior, DesiredVelocity, Face, Intervals, Order, Plane, Senses,
    Targets, Team, Turning, Watches,
};

#[derive(Resource, Default)]
pub struct Registry {
    pub members: EntityHashMap<Member>,
    /// By the index of an agent's id.
    pub entities: Vec<Option<(AgentId, Entity)>>,
}

/// What the core has been given for an entity.
pub struct Member {
    pub id: AgentId,
    pub definition: AgentDef,
    pub order: Option<(Order, OrderId)>,
    /// Where the core takes the target of that order to be, unless it is an agent, which the core follows by itself.
    pub target_point: Option<wayfolk::DVec3>,
    pub face: Option<wayfolk::Face>,
    /// The number of the binding.
    pub tree: Option<u64>,
    pub has_targets: bool,
}

impl Registry {
    pub fn add(&mut self, entity: Entity, id: AgentId, definition: AgentDef) {
        self.entities.resize(self.entities.len().max(id.index() as usize + 1), None);
        self.entities[id.index() as usize] = Some((id, entity));
        self.members.insert(
            entity,
            Member { id, definition, order: None, target_point: None, face: None, tree: None, has_targets: false },
        );
    }

    /// It knows a despawned agent too, until its slot is taken.
    pub fn entity_of(&self, id: AgentId) -> Option<Entity> {
        self.entities.get(id.index() as usize)?.filter(|&(known, _)| known == id).map(|(_, entity)| entity)
    }
}

#[derive(Resource, Default)]
pub struct Touched {
    /// For this step, in order.
    pub now: Vec<Entity>,
    pub later: Vec<Entity>,
}

type Definition =
    (Agent, Senses, AreaFilter, DesiredVelocity, Turning, Team, Watches, Intervals, AnimatesLinks, AnimatesDoors);
type Inputs = (Definition, Order, Face, Targets, Behavior, Disabled);
type Having<'w, 's, Change> = Query<'w, 's, Entity, (With<Agent>, Change)>;

/// Bevy's own list of removals lasts two frames, in which there may be no step.
pub fn note_removal(removal: On<Remove, Inputs>, mut touched: ResMut<Touched>) {
    touched.later.push(removal.entity);
}

/// A disabled agent leaves the world, and joins it anew when it is enabled.
pub fn note_disabling(disabling: On<Add, Disabled>, mut touched: ResMut<Touched>) {
    touched.later.push(disabling.entity);
}

/// One query for each component is several times as fast as one for any of them.
pub fn find_changes(
    (agents, orders, trees): (Having<Changed<Agent>>, Having<Changed<Order>>, Having<Changed<Behavior>>),
    (senses, filters): (Having<Changed<Senses>>, Having<Changed<AreaFilter>>),
    (targets, bodies): (Having<Added<Targets>>, Having<Added<DesiredVelocity>>),
    (turnings, intervals): (Having<Changed<Turning>>, Having<Changed<Intervals>>),
    (teams, watches): (Having<Changed<Team>>, Having<Changed<Watches>>),
    (links, doors): (Having<Added<AnimatesLinks>>, Having<Added<AnimatesDoors>>),
    touched: ResMut<Touched>,
) {
    let Touched { now, later } = touched.into_inner();
    now.clear();
    let changed = agents.iter().chain(orders).chain(trees).chain(senses).chain(filters).chain(targets).chain(bodies);
    let changed = changed.chain(turnings).chain(intervals).chain(teams).chain(watches).chain(links).chain(doors);
    // `for_each` runs each query's own fast loop, which `extend` would not.
    later.drain(..).chain(changed).for_each(|entity| now.push(entity));
    now.sort_unstable_by_key(|entity| (entity.index_u32(), entity.to_bits()));
    now.dedup();
}

/// Finds any entity for the core, which knows only agents and points.
#[derive(SystemParam)]
pub struct Finder<'w, 's> {
    pub plane: Res<'w, Plane>,
    transforms: TransformHelper<'w, 's>,
}

impl Finder<'_, '_> {
    pub fn target(&self, registry: &Registry, entity: Entity) -> Option<Target> {
        let agent = registry.members.get(&entity).map(|member| Target::Agent(member.id));
        agent.or_else(|| self.point(entity).map(Target::Point))
    }

    pub fn point(&self, entity: Entity) -> Option<wayfolk::DVec3> {
        Some(self.plane.to_core(self.transforms.compute_global_transform(entity).ok()?.translation()))
    }
}
