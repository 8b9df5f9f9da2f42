//! The components that define an agent, and its entry into and exit from the core's world.

use std::f32::consts::TAU;

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use wayfolk::{AgentDef, AgentError, Filter, Map, Traveler};

use super::registry::{Finder, Registry, Touched};
use crate::{AgentState, AnimatesDoors, AnimatesLinks, DesiredVelocity, Displaced, Plane, Simulation};

/// A character that walks on the map. The plugin moves and turns its `Transform`, so it should have no parent. If the
/// game moves or turns that, the agent follows. Any field may change at any time.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, AgentState)]
pub struct Agent {
    /// Units a second. The default is 1.5.
    pub speed: f32,
    /// The distance that it keeps from walls. The default is the map's.
    pub radius: Option<f32>,
    /// The headroom that it needs. The default is the map's.
    pub height: Option<f32>,
    /// How it keeps clear of others.
    pub avoidance: Avoidance,
    /// In a crowd, a walker makes way for one of higher priority.
    pub priority: u8,
    /// How near a goal counts as there, when others are in the way. The default is 0.1.
    pub arrive_radius: f32,
    /// In 3D, how far above its feet its origin is.
    pub base_offset: f32,
    /// How fast its model follows its facing: the share of the remaining turn in a second. The default is 12; with 0
    /// the model never turns. [`Turning`] limits the facing itself.
    pub turn_rate: f32,
}

impl Default for Agent {
    fn default() -> Self {
        Self {
            speed: AgentDef::USUAL_SPEED as f32,
            radius: None,
            height: None,
            avoidance: Avoidance::Crowd,
            priority: 0,
            arrive_radius: AgentDef::USUAL_ARRIVE_RADIUS as f32,
            base_offset: 0.0,
            turn_rate: 12.0,
        }
    }
}

/// How an agent keeps clear of others. Whichever it is, those that avoid keep clear of it.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Avoidance {
    /// It walks its route exactly. It suits the player.
    None,
    /// It bends each step round whoever is ahead.
    Sidestep,
    /// It shares the avoiding, takes turns and makes way.
    #[default]
    Crowd,
}

/// Makes an agent fly, as a ball round its origin. An [`AreaFilter`] can hold it to a band of height or to a box. Spawn it
/// with this: an agent cannot take off or land.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct Flies;

/// The limits of an agent's senses. By default there are none.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
pub struct Senses {
    /// How far it sees.
    pub sight_range: f32,
    /// The full width of its cone of sight, in radians.
    pub field_of_view: f32,
    /// The farthest that it hears a noise.
    pub hearing_range: f32,
}

impl Default for Senses {
    fn default() -> Self {
        Self { sight_range: f32::MAX, field_of_view: TAU, hearing_range: f32::MAX }
    }
}

/// The limits of an agent's turns.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Turning {
    /// The fastest that it turns, in radians a second. By default a crowd agent turns at 3π, and any other at once.
    pub rate: Option<f32>,
    /// Makes it a vehicle of the crowd, which moves only forward and back, on curves no tighter than this.
    pub radius: Option<f32>,
}

/// The team that an agent is on, from 0 to 63.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Team(pub u8);

/// The teams whose members an agent watches for, as well as its [`Targets`](crate::Targets).
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct Watches(pub Vec<u8>);

/// How seldom an agent thinks and looks. With 0, the default, it does so in every step.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Intervals {
    /// The seconds between two ticks of its tree.
    pub think: f32,
    /// The seconds between two looks for its targets.
    pub sense: f32,
}

/// Where an agent will go, and what each area costs it.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(opaque, Component, Default, Debug, PartialEq, Clone)]
pub struct AreaFilter(pub Filter);

/// Marks an agent that is spawned from a saved game, whose map may have been patched since. If its place is gone it
/// joins at the nearest one, however far that is, and [`Displaced`] tells of the move.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct Restored;

/// For an entity whose agent is in the world already, as a scenario's is. The agent keeps its own definition until the
/// game changes the entity's.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub struct Adopts(pub wayfolk::AgentId);

/// A horizontal move of less than this is only rounding.
const SAME_PLACE: f64 = 1e-3;

#[derive(QueryData)]
#[query_data(mutable)]
pub struct AgentQuery {
    agent: &'static Agent,
    senses: Option<&'static Senses>,
    filter: Option<&'static AreaFilter>,
    turning: Option<&'static Turning>,
    team: Option<&'static Team>,
    watches: Option<&'static Watches>,
    intervals: Option<&'static Intervals>,
    flies: Has<Flies>,
    animates_links: Has<AnimatesLinks>,
    animates_doors: Has<AnimatesDoors>,
    is_moved_by_game: Has<DesiredVelocity>,
    is_restored: Has<Restored>,
    adopts: Option<&'static Adopts>,
    transform: &'static Transform,
    state: &'static mut AgentState,
}

impl AgentQueryItem<'_, '_> {
    fn nearest_place(&self, simulation: &Simulation, point: wayfolk::DVec3) -> Option<wayfolk::DVec3> {
        let usual = simulation.map().default_body();
        let body =
            wayfolk::Body::new(self.agent.radius.unwrap_or(usual.radius), self.agent.height.unwrap_or(usual.height));
        let filter = self.filter.cloned().unwrap_or_default();
        Some(simulation.map().nearest(Traveler::new(body, &filter.0), point)?.point())
    }

    fn define(&self, at: wayfolk::DVec3) -> AgentDef {
        let Agent { speed, radius, height, avoidance, priority, arrive_radius, .. } = *self.agent;
        let Senses { sight_range, field_of_view, hearing_range } = self.senses.copied().unwrap_or_default();
        let avoidance = match avoidance {
            Avoidance::None => wayfolk::Avoidance::None,
            Avoidance::Sidestep => wayfolk::Avoidance::sidestep(),
            Avoidance::Crowd => wayfolk::Avoidance::Crowd,
        };
        // The core takes no infinity for a range.
        let finite = |range: f32| if range == f32::INFINITY { f32::MAX } else { range };
        let mut definition =
            AgentDef::at(at).speed(speed).avoid(avoidance).priority(priority).arrive_radius(arrive_radius);
        definition = definition
            .sight_range(finite(sight_range))
            .field_of_view(field_of_view)
            .hearing_range(finite(hearing_range));
        if let Some(radius) = radius {
            definition = definition.radius(radius);
        }
        if let Some(height) = height {
            definition = definition.height(height);
        }
        if let Some(AreaFilter(filter)) = self.filter {
            definition = definition.filter(filter.clone());
        }
        if let Some(rate) = self.turning.and_then(|turning| turning.rate) {
            definition = definition.turn_rate(finite(rate));
        }
        if let Some(radius) = self.turning.and_then(|turning| turning.radius) {
            definition = definition.turn_radius(radius);
        }
        if let Some(&Team(team)) = self.team {
            definition = definition.team(team);
        }
        if let Some(Watches(teams)) = self.watches {
            definition = teams.iter().copied().fold(definition, AgentDef::watches);
        }
        if let Some(&Intervals { think, sense }) = self.intervals {
            definition = definition.think_interval(think).sense_interval(sense);
        }
        if self.flies {
            definition = definition.flies();
        }
        if self.animates_links {
            definition = definition.host_crosses_links();
        }
        if self.animates_doors {
            definition = definition.host_opens_doors();
        }
        if self.is_moved_by_game { definition.moved_by_host() } else { definition }
    }
}

pub fn register(
    mut agents: Query<AgentQuery>,
    mut commands: Commands,
    (touched, finder): (ResMut<Touched>, Finder),
    (mut registry, mut simulation): (ResMut<Registry>, ResMut<Simulation>),
    mut warned: Local<EntityHashSet>,
) {
    let Touched { now, later } = touched.into_inner();
    for &entity in now.iter() {
        let Ok(mut item) = agents.get_mut(entity) else {
            if let Some(member) = registry.members.remove(&entity) {
                _ = simulation.despawn(member.id);
                commands.entity(entity).try_insert(AgentState::default());
            }
            warned.remove(&entity);
            continue;
        };
        if item.flies && simulation.airspace().is_none() {
            later.push(entity);
            continue;
        }
        let own = finder.plane.to_core(item.transform.translation);
        if finder.point(entity).is_some_and(|global| global.distance(own) > 1e-3) {
            warn_once!("the agent {entity} has a parent that moves it, but its own transform is taken for its place");
        }
        match spawn_or_redefine(entity, &mut item, *finder.plane, &mut registry, &mut simulation) {
            Ok(displaced) => {
                warned.remove(&entity);
                if let Some(displaced) = displaced {
                    commands.trigger(displaced);
                }
            }
            Err(error) => {
                // Try again in the next step, since it may yet be moved, or the map may change.
                if !registry.members.contains_key(&entity) {
                    later.push(entity);
                }
                if warned.insert(entity) {
                    warn!("the agent {entity} cannot be taken in as it is: {error}");
                }
            }
        }
    }
}

fn spawn_or_redefine(
    entity: Entity,
    item: &mut AgentQueryItem,
    plane: Plane,
    registry: &mut Registry,
    simulation: &mut Simulation,
) -> Result<Option<Displaced>, AgentError> {
    let mut displaced = None;
    let definition = item.define(wayfolk::DVec3::ZERO);
    let id = match registry.members.get_mut(&entity) {
        Some(member) if member.definition == definition => member.id,
        Some(member) => {
            if member.definition.clone().speed(item.agent.speed) == definition {
                simulation.agent_mut(member.id)?.set_speed(item.agent.speed)?;
            } else {
                simulation.redefine(member.id, &definition)?;
            }
            member.definition = definition;
            member.id
        }
        None => {
            // A cloned entity comes with another's state.
            *item.state = AgentState::at(item.transform, item.agent, plane);
            let saved = plane.to_core(item.state.position());
            let start = |at| item.define(at).heading(plane.heading_of(item.transform.rotation));
            let adopted = item.adopts.map(|adopts| adopts.0).filter(|&id| simulation.agent(id).is_ok());
            let id = match adopted.map_or_else(|| simulation.spawn(start(saved)), Ok) {
                Err(error @ AgentError::OffMap(_)) if item.is_restored => {
                    let nearest = item.nearest_place(simulation, saved).ok_or(error)?;
                    simulation.spawn(start(nearest))?
                }
                spawned => spawned?,
            };
            let agent = simulation.agent(id)?;
            let offset = agent.pose().0 - saved;
            let has_moved = offset.with_y(0.0).length() > SAME_PLACE
                || offset.y.abs() > f64::from(agent.body(simulation.map()).height);
            if item.is_restored && has_moved {
                let to = plane.from_core(agent.position().to_array());
                displaced = Some(Displaced { entity, from: item.state.position(), to });
            }
            registry.add(entity, id, definition);
            id
        }
    };
    item.state.id = Some(id);
    item.state.body = simulation.agent(id)?.body(simulation.map());
    Ok(displaced)
}
