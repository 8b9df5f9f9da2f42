//! The game's systems and observers, as functions that trees can name.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::prelude::*;
use wayfolk::behavior::{ActionResult, Argument, Status};
use wayfolk::{Scene, SharedMap};

use super::step::Functions;
use crate::agents::blackboard::Translator;
use crate::agents::registry::Registry;
use crate::paths::LentMap;
use crate::{Blackboard, Halted, Started, Ticket, Value};

type Call<'a> = wayfolk::behavior::Call<'a, Scene<SharedMap>>;

/// The input of a system that is a leaf.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leaf {
    /// The agent whose tree it is.
    pub entity: Entity,
    /// Those after the function's name, with each `$property` looked up.
    pub arguments: Vec<Value>,
    /// Whether this is the first tick of a run of an action.
    pub is_starting: bool,
}

/// Adds functions for trees to name, beside the built-in ones or in their place. Add them before a tree is loaded.
///
/// A system runs when the tree reaches it, and may take any parameter but the [`Simulation`](crate::Simulation).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayfolk::prelude::*;
/// #[derive(Component)]
/// struct Health(f32);
///
/// fn is_hurt(In(leaf): In<Leaf>, health: Query<&Health>) -> bool {
///     health.get(leaf.entity).is_ok_and(|health| health.0 < 0.5)
/// }
///
/// struct Shout;
///
/// App::new().add_condition("IsHurt", is_hurt).add_action_event::<Shout>("Shout").add_observer(
///     |shout: On<Started<Shout>>, mut commands: Commands| commands.queue(shout.ticket.succeed()),
/// );
/// ```
pub trait AddLeaves {
    /// For `action [name]`, and as a callback. The system gives a `Status` or a `bool`; one that gives nothing runs on.
    fn add_action<R: ActionResult + 'static, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<In<Leaf>, R, M> + 'static,
    ) -> &mut Self;

    /// For `condition [name]`, `while(name)` and `until(name)`.
    fn add_condition<M>(&mut self, name: &str, system: impl IntoSystem<In<Leaf>, bool, M> + 'static) -> &mut Self;

    /// For a `choice [name]` of a utility selector.
    fn add_score<M>(&mut self, name: &str, system: impl IntoSystem<In<Leaf>, f32, M> + 'static) -> &mut Self;

    /// For an `action [name]` that triggers [`Started<T>`] on its agent, after the step. `T` is any type that tells it
    /// from others.
    fn add_action_event<T: Send + Sync + 'static>(&mut self, name: &str) -> &mut Self;
}

impl AddLeaves for App {
    fn add_action<R: ActionResult + 'static, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<In<Leaf>, R, M> + 'static,
    ) -> &mut Self {
        let run = runner(self, name, system);
        add_haltable(self, name, move |agent, call| {
            run(agent, call).map_or(Status::Failure, |result| result.status().unwrap_or(Status::Running))
        })
    }

    fn add_condition<M>(&mut self, name: &str, system: impl IntoSystem<In<Leaf>, bool, M> + 'static) -> &mut Self {
        let run = runner(self, name, system);
        functions(self).leaves.condition(name, move |agent, call| run(agent, call) == Some(true));
        self
    }

    fn add_score<M>(&mut self, name: &str, system: impl IntoSystem<In<Leaf>, f32, M> + 'static) -> &mut Self {
        let run = runner(self, name, system);
        functions(self).leaves.score(name, move |agent, call| run(agent, call).map_or(f64::NAN, f64::from));
        self
    }

    fn add_action_event<T: Send + Sync + 'static>(&mut self, name: &str) -> &mut Self {
        let outbox = functions(self).outbox.clone();
        add_haltable(self, name, move |agent, call| {
            let ticket = Ticket { agent: agent.id(), completion: call.defer() };
            if let Some(Leaf { entity, arguments, .. }) = with_bevy_world(agent, call, |_, leaf| leaf) {
                let started = Started::<T> { entity, arguments, ticket, action: PhantomData };
                outbox.lock().push(move |world: &mut World| world.trigger(started));
            }
            Status::Running
        })
    }
}

fn functions(app: &mut App) -> Mut<'_, Functions> {
    app.world_mut().get_resource_or_init()
}

fn add_haltable<'a>(
    app: &'a mut App,
    name: &str,
    action: impl Fn(&mut wayfolk::Agent, &mut Call) -> Status + Send + Sync + 'static,
) -> &'a mut App {
    let outbox = functions(app).outbox.clone();
    let own_name = Arc::<str>::from(name);
    functions(app).leaves.action(name, action).on_halt(move |agent, _| {
        let (id, action) = (agent.id(), own_name.clone());
        outbox.lock().push(move |world: &mut World| {
            if let Some(entity) = world.resource::<Registry>().entity_of(id) {
                world.trigger(Halted { entity, action });
            }
        });
    });
    app
}

/// Wraps a system as a leaf's function, which gives `None` if the system cannot run.
fn runner<R: 'static, M, S: IntoSystem<In<Leaf>, R, M> + 'static>(
    app: &mut App,
    name: &str,
    system: S,
) -> Box<dyn Fn(&mut wayfolk::Agent, &mut Call) -> Option<R> + Send + Sync> {
    let system = app.world_mut().register_system(system);
    let (name, has_failed) = (name.to_owned(), AtomicBool::new(false));
    Box::new(move |agent, call| {
        match with_bevy_world(agent, call, |world, leaf| world.run_system_with(system, leaf))? {
            Ok(result) => Some(result),
            Err(error) => {
                if !has_failed.swap(true, Ordering::Relaxed) {
                    error!("the leaf `{name}` fails, since its system cannot run: {error}");
                }
                None
            }
        }
    })
}

/// Runs something in Bevy's world, with the map lent to it and the blackboard up to date. It gives none if the entity
/// is gone, or if the core was called with no world.
fn with_bevy_world<R>(
    agent: &mut wayfolk::Agent,
    call: &mut Call,
    act: impl FnOnce(&mut World, Leaf) -> R,
) -> Option<R> {
    let (map, arguments, is_starting) = (call.shared().map(), call.arguments(), call.is_starting());
    let world = call.host::<World>()?;
    let entity =
        world.resource::<Registry>().entity_of(agent.id()).filter(|&entity| world.get_entity(entity).is_ok())?;
    let arguments = world.run_system_cached_with(read_arguments, (entity, &*agent, arguments)).ok()?;
    world.resource_mut::<LentMap>().0 = Some(map.clone());
    let result = act(world, Leaf { entity, arguments, is_starting });
    world.resource_mut::<LentMap>().0 = None;
    world.run_system_cached_with(push_blackboard, (entity, agent)).ok()?;
    Some(result)
}

fn read_arguments(
    (In(entity), InRef(agent), InRef(arguments)): (In<Entity>, InRef<wayfolk::Agent>, InRef<[Argument]>),
    mut boards: Query<&mut Blackboard>,
    translator: Translator,
) -> Vec<Value> {
    let mut board = boards.get_mut(entity).ok();
    if let Some(board) = &mut board {
        translator.pull(board, agent);
    }
    let read = |argument: &Argument| {
        // Only the component knows which entity a point stands for.
        let own = match (argument, &board) {
            (Argument::Property(name), Some(board)) => board.get(name).cloned(),
            _ => None,
        };
        own.unwrap_or_else(|| translator.to_bevy(argument.value(agent.blackboard())))
    };
    arguments.iter().map(read).collect()
}

fn push_blackboard(
    (In(entity), InMut(agent)): (In<Entity>, InMut<wayfolk::Agent>),
    mut boards: Query<&mut Blackboard>,
    translator: Translator,
) {
    if let Ok(mut board) = boards.get_mut(entity) {
        translator.push(&mut board, agent);
    }
}
