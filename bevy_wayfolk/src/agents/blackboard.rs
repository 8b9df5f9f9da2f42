//! An agent's blackboard as a component, kept in line with the core's in both directions.

use std::collections::BTreeMap;

use bevy::ecs::entity::MapEntities;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::registry::{Finder, Registry};
use crate::{AgentState, Simulation};

/// What an agent knows. Its tree reads `$name` here, and what the tree sets shows here.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayfolk::prelude::*;
/// let knowledge = Blackboard::default().with("beat", [Vec3::ZERO, Vec3::X]).with("is_armed", true);
/// assert_eq!(knowledge.get("is_armed"), Some(&true.into()));
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[component(map_entities)]
pub struct Blackboard {
    entries: BTreeMap<String, Value>,
    /// Each entry as both sides last had it, and with which agent.
    #[reflect(ignore)]
    synced: BTreeMap<String, Synced>,
    #[reflect(ignore)]
    agent: Option<wayfolk::AgentId>,
}

/// An entry as each side had it when they were last brought in line. A side that differs from this has changed it.
#[derive(Clone, Debug)]
struct Synced {
    bevy: Value,
    core: wayfolk::Value,
}

/// An entry of a [`Blackboard`], or an argument of a leaf.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(no_field_bounds)]
#[non_exhaustive]
pub enum Value {
    /// Also a table of the core's, which has no counterpart here.
    #[default]
    Null,
    /// A flag.
    Bool(bool),
    /// Any number, whole or not.
    Number(f64),
    /// A string.
    Text(String),
    /// A position in the world.
    Point(Vec3),
    /// To the built-in leaves, one that is no agent is the point where it is.
    Entity(Entity),
    /// Several values, such as waypoints.
    List(Vec<Value>),
}

impl Blackboard {
    /// The same, with one more entry.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }

    /// One entry.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.entries.get(name)
    }

    /// Adds or replaces an entry.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.entries.insert(name.into(), value.into());
    }

    /// Takes an entry out.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        self.entries.remove(name)
    }
}

impl MapEntities for Blackboard {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let mut waiting: Vec<_> = self.entries.values_mut().collect();
        while let Some(value) = waiting.pop() {
            match value {
                Value::Entity(entity) => *entity = mapper.get_mapped(*entity),
                Value::List(items) => waiting.extend(items),
                _ => {}
            }
        }
    }
}

macro_rules! values_from {
    ($($type:ty => $make:expr),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                $make(value.into())
            }
        }
    )*};
}

values_from!(
    bool => Self::Bool, i32 => Self::Number, f32 => Self::Number, f64 => Self::Number, &str => Self::Text,
    String => Self::Text, Vec3 => Self::Point, Vec2 => |point: Vec2| Self::Point(point.extend(0.0)), Entity => Self::Entity
);

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

impl Value {
    fn names_an_entity(&self) -> bool {
        matches!(self, Self::Entity(_)) || matches!(self, Self::List(items) if items.iter().any(Self::names_an_entity))
    }
}

#[derive(SystemParam)]
pub struct Translator<'w, 's> {
    finder: Finder<'w, 's>,
    registry: Res<'w, Registry>,
}

impl Translator<'_, '_> {
    fn to_core(&self, value: &Value) -> wayfolk::Value {
        match value {
            Value::Null => wayfolk::Value::Null,
            Value::Bool(truth) => (*truth).into(),
            Value::Number(number) => (*number).into(),
            Value::Text(text) => text.as_str().into(),
            Value::Point(point) => wayfolk::Value::vector(self.finder.plane.to_core(*point)),
            Value::Entity(entity) => self.finder.target(&self.registry, *entity).map_or_else(default, Into::into),
            Value::List(items) => wayfolk::Value::list(items.iter().map(|item| self.to_core(item))),
        }
    }

    pub fn to_bevy(&self, value: &wayfolk::Value) -> Value {
        match value {
            wayfolk::Value::Bool(truth) => Value::Bool(*truth),
            wayfolk::Value::Text(text) => Value::Text(text.to_string()),
            wayfolk::Value::Vector(point) => Value::Point(self.finder.plane.from_core(*point)),
            wayfolk::Value::Entity(id) => self.registry.entity_of(*id).map_or(Value::Null, Value::Entity),
            wayfolk::Value::List(items) => Value::List(items.iter().map(|item| self.to_bevy(item)).collect()),
            other => other.as_number().map_or(Value::Null, Value::Number),
        }
    }

    /// Whether a [`push`](Self::push) would change nothing.
    fn is_pushed(&self, board: &Blackboard, agent: wayfolk::AgentId) -> bool {
        let is_same = |((name, value), (old_name, old)): ((&String, &Value), (&String, &Synced))| {
            name == old_name && *value == old.bevy && (!value.names_an_entity() || self.to_core(value) == old.core)
        };
        board.agent == Some(agent)
            && board.entries.len() == board.synced.len()
            && board.entries.iter().zip(&board.synced).all(is_same)
    }

    /// Gives the core what the game has changed, and where the entities that it names are now.
    pub fn push(&self, board: &mut Mut<Blackboard>, agent: &mut wayfolk::Agent) {
        let Blackboard { entries, synced, agent: owner } = board.bypass_change_detection();
        if owner.replace(agent.id()) != Some(agent.id()) {
            // The component is new, and replaces all that was known.
            synced.clear();
            *agent.blackboard_mut() = default();
        }
        for (name, _) in synced.extract_if(.., |name, _| !entries.contains_key(name)) {
            agent.blackboard_mut().remove(&name);
        }
        for (name, value) in entries {
            let old = synced.get(name).filter(|old| old.bevy == *value);
            if old.is_some() && !value.names_an_entity() {
                continue;
            }
            let core = self.to_core(value);
            if old.is_none_or(|old| old.core != core) {
                agent.blackboard_mut().set(name, core.clone());
                synced.insert(name.clone(), Synced { bevy: value.clone(), core });
            }
        }
    }

    /// Shows the game what the core has changed.
    pub fn pull(&self, board: &mut Mut<Blackboard>, agent: &wayfolk::Agent) {
        let core = agent.blackboard();
        let stale =
            board.synced.iter().filter(|(name, old)| *core.get(name) != old.core).map(|(name, _)| name.as_str());
        let new = core.iter().map(|(name, _)| name).filter(|&name| !board.synced.contains_key(name));
        for name in stale.chain(new).map(str::to_owned).collect::<Vec<_>>() {
            let (core, board) = (core.get(&name), &mut **board);
            if *core == wayfolk::Value::Null {
                board.entries.remove(&name);
                board.synced.remove(&name);
            } else {
                board.entries.insert(name.clone(), self.to_bevy(core));
                board.synced.insert(name, Synced { bevy: self.to_bevy(core), core: core.clone() });
            }
        }
    }
}

pub fn push_all(
    mut boards: Query<(&mut Blackboard, &AgentState)>,
    translator: Translator,
    mut simulation: ResMut<Simulation>,
) {
    for (mut board, state) in &mut boards {
        // The next step looks anew at each agent that is borrowed mutably.
        let id = state.id().filter(|&id| !translator.is_pushed(&board, id));
        if let Some(Ok(agent)) = id.map(|id| simulation.agent_mut(id)) {
            translator.push(&mut board, agent);
        }
    }
}

pub fn pull_all(
    mut boards: Query<(&mut Blackboard, &AgentState)>,
    translator: Translator,
    simulation: Res<Simulation>,
) {
    for (mut board, state) in &mut boards {
        if let Some(Ok(agent)) = state.id().map(|id| simulation.agent(id)) {
            translator.pull(&mut board, agent);
        }
    }
}
