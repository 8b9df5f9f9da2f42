//! The command buffer, through which a leaf changes more than its own agent.

use wayfolk_behavior::BoundTree;
use wayfolk_core::{AgentId, Map};

use super::state::{Command, Scene};
use crate::agent::Agent;
use crate::definition::AgentDef;
use crate::order::Order;

/// Changes to a world that a leaf asks for. They are made in the order of asking, once all trees have been ticked, and
/// so before anyone moves. [`World::refused`](crate::World::refused) has the errors of those that could not be.
///
/// ```
/// # use wayfolk_agents::{AgentDef, OpenGround, World};
/// # use wayfolk_behavior::Tree;
/// let mut world = World::new(OpenGround);
/// let mut leaves = world.leaves();
/// leaves.action("Hatch", |egg, call| {
///     call.shared().commands().spawn(AgentDef::at(egg.position()).speed(3), None).despawn(egg.id());
///     true
/// });
/// let egg = world.spawn(AgentDef::at([0.0, 0.0]))?;
/// world.set_tree(egg, &Tree::from_mdsl("root { action [Hatch] }")?.bind(&leaves)?)?;
/// world.step(0.1)?;
/// assert!(world.agent(egg).is_err() && world.agent(world.spawned()[0])?.speed() == 3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Commands<'a, M: Map>(&'a Scene<M>);

impl<M: Map> Scene<M> {
    /// For a leaf to give orders to others, spawn, despawn and edit the map.
    pub fn commands(&self) -> Commands<'_, M> {
        Commands(self)
    }
}

impl<M: Map> Commands<'_, M> {
    /// Gives an agent an order.
    pub fn order(&self, id: AgentId, order: Order) -> &Self {
        self.push(Command::Order(id, order))
    }

    /// Adds an agent, with a tree or none. [`World::spawned`](crate::World::spawned) has its id after the step.
    pub fn spawn(&self, definition: AgentDef, tree: Option<&BoundTree<Agent, Scene<M>>>) -> &Self {
        self.push(Command::Spawn(definition.into(), tree.cloned()))
    }

    /// Removes an agent.
    pub fn despawn(&self, id: AgentId) -> &Self {
        self.push(Command::Despawn(id))
    }

    /// Changes an agent in any way: its blackboard, for one.
    pub fn edit_agent(&self, id: AgentId, edit: impl FnOnce(&mut Agent) + Send + 'static) -> &Self {
        self.push(Command::EditAgent(id, Box::new(edit)))
    }

    /// Changes the map, as [`World::edit_map`](crate::World::edit_map) does.
    pub fn edit_map(&self, edit: impl FnOnce(&mut M) + Send + 'static) -> &Self {
        self.push(Command::EditMap(Box::new(edit)))
    }

    fn push(&self, command: Command<M>) -> &Self {
        self.0.for_leaves().commands.push(command);
        self
    }
}
