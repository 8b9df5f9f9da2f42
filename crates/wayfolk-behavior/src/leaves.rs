//! The functions that a Rust host offers to its trees, by name.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::steering::Follower;
use crate::{Argument, Completion, Exit, Role, Status, Turn};

type Function<C, S, R> = Arc<dyn Fn(&mut C, &mut Call<'_, S>) -> R + Send + Sync>;
type Reason<C, S> = Arc<dyn Fn(&C, &S, &[Argument]) -> Option<String> + Send + Sync>;
type Check = Arc<dyn Fn(&[Argument]) -> Result<(), String> + Send + Sync>;

/// What a function is told when a tree calls it.
#[derive(Debug)]
pub struct Call<'a, S = ()> {
    pub(crate) arguments: &'a [Argument],
    pub(crate) shared: &'a S,
    pub(crate) seconds: f64,
    pub(crate) turn: Turn,
    pub(crate) exit: Option<Exit>,
    /// The runner's own.
    pub(crate) follower: &'a mut Option<Box<Follower>>,
    pub(crate) host: Option<&'a mut dyn Any>,
}

impl<'a, S> Call<'a, S> {
    /// The arguments written after the function's name.
    pub fn arguments(&self) -> &'a [Argument] {
        self.arguments
    }

    /// What all characters may read during a tick. In a world it is the scene.
    pub fn shared(&self) -> &'a S {
        self.shared
    }

    /// The host's own data, if the tick was given some, and it is a `T`.
    pub fn host<T: Any>(&mut self) -> Option<&mut T> {
        self.host.as_mut()?.downcast_mut()
    }

    /// The seconds that this tick covers.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Whether this is the first tick of a run of an action.
    pub fn is_starting(&self) -> bool {
        self.turn.starting
    }

    /// A number that an action keeps for one character. It is 0 when the action starts, and its halt sees it too.
    pub fn memory(&mut self) -> &mut u64 {
        &mut self.turn.memory
    }

    /// Lets an action finish later. If it then answers running, or nothing, it is not called again: it runs until the
    /// handle is completed, or it is halted.
    pub fn defer(&mut self) -> Completion {
        self.turn.deferred = true;
        self.turn.completion
    }

    /// In an `exit` callback, how the node ended.
    pub fn exit(&self) -> Option<Exit> {
        self.exit
    }
}

/// What an action may return: a [`Status`], a `bool` for success or failure, or nothing.
///
/// Nothing means running in MDSL, and success in a tree built in code.
pub trait ActionResult {
    /// The status, if it names one.
    fn status(self) -> Option<Status>;
}

impl ActionResult for () {
    fn status(self) -> Option<Status> {
        None
    }
}

impl ActionResult for bool {
    fn status(self) -> Option<Status> {
        Some(self.into())
    }
}

impl ActionResult for Status {
    fn status(self) -> Option<Status> {
        Some(self)
    }
}

pub(crate) enum Behaviour<C, S> {
    Action(Function<C, S, Status>),
    Condition(Function<C, S, bool>),
    Callback(Function<C, S, ()>),
    Score(Function<C, S, f64>),
    External(Role, Arc<dyn Any + Send + Sync>),
}

/// One function in a set of [`Leaves`], to which more can be added.
pub struct Leaf<C, S = ()> {
    pub(crate) behaviour: Behaviour<C, S>,
    pub(crate) halt: Option<Function<C, S, ()>>,
    pub(crate) check: Option<Check>,
    pub(crate) reason: Option<Reason<C, S>>,
    /// It is one of a world's own, and not a host's of the same name.
    pub(crate) is_standard: bool,
}

impl<C, S> Leaf<C, S> {
    pub(crate) fn new(behaviour: Behaviour<C, S>) -> Self {
        Self { behaviour, halt: None, check: None, reason: None, is_standard: false }
    }

    /// Sets what is done when this action loses its turn while running. It is not called when the action finishes.
    pub fn on_halt(&mut self, halt: impl Fn(&mut C, &mut Call<'_, S>) + Send + Sync + 'static) -> &mut Self {
        self.halt = Some(Arc::new(halt));
        self
    }

    /// Sets a check of the arguments, made when a tree is bound. Its message is shown at the call's place.
    pub fn check(&mut self, check: impl Fn(&[Argument]) -> Result<(), String> + Send + Sync + 'static) -> &mut Self {
        self.check = Some(Arc::new(check));
        self
    }

    /// Sets what says why it fails, as in "it has no arrows". That is asked only when someone wants to know.
    pub fn reason(
        &mut self,
        reason: impl Fn(&C, &S, &[Argument]) -> Option<String> + Send + Sync + 'static,
    ) -> &mut Self {
        self.reason = Some(Arc::new(reason));
        self
    }

    pub(crate) fn role(&self) -> Role {
        match self.behaviour {
            Behaviour::Action(_) => Role::Action,
            Behaviour::Condition(_) => Role::Condition,
            Behaviour::Callback(_) => Role::Callback,
            Behaviour::Score(_) => Role::Score,
            Behaviour::External(role, _) => role,
        }
    }

    /// An action can also be a callback, whose result is ignored.
    pub(crate) fn serves(&self, role: Role) -> bool {
        self.role() == role || (self.role(), role) == (Role::Action, Role::Callback)
    }
}

// Derived clones would ask for `C: Clone`.
impl<C, S> Clone for Leaf<C, S> {
    fn clone(&self) -> Self {
        let behaviour = match &self.behaviour {
            Behaviour::Action(function) => Behaviour::Action(function.clone()),
            Behaviour::Condition(function) => Behaviour::Condition(function.clone()),
            Behaviour::Callback(function) => Behaviour::Callback(function.clone()),
            Behaviour::Score(function) => Behaviour::Score(function.clone()),
            Behaviour::External(role, leaf) => Behaviour::External(*role, leaf.clone()),
        };
        Self {
            behaviour,
            halt: self.halt.clone(),
            check: self.check.clone(),
            reason: self.reason.clone(),
            is_standard: self.is_standard,
        }
    }
}

impl<C, S> fmt::Debug for Leaf<C, S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.role().fmt(out)
    }
}

/// The functions that trees may name. Adding a name again replaces it.
///
/// Each function may change `C`, the character whose tree it is, and read `S`, which all characters share.
///
/// ```
/// # use wayfolk_behavior::{Leaves, Status, Tree};
/// let mut leaves = Leaves::<u32>::new();
/// leaves.condition("HasArrows", |arrows, _| *arrows > 0);
/// leaves.action("Shoot", |arrows, _| {
///     *arrows -= 1;
///     Status::Success
/// });
/// let archer = Tree::from_mdsl("root { sequence { condition [HasArrows] action [Shoot] } }")?.bind(&leaves)?;
/// assert_eq!(archer.runner(0).tick(&mut 0, &(), 0.1)?, Status::Failure);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Leaves<C, S = ()> {
    pub(crate) by_name: BTreeMap<String, Leaf<C, S>>,
}

impl<C, S> Default for Leaves<C, S> {
    fn default() -> Self {
        Self { by_name: BTreeMap::new() }
    }
}

impl<C, S> Leaves<C, S> {
    /// A set with no functions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a function for `action [name]`. One that returns nothing is running. It can also serve as a callback.
    pub fn action<R: ActionResult>(
        &mut self,
        name: &str,
        action: impl Fn(&mut C, &mut Call<'_, S>) -> R + Send + Sync + 'static,
    ) -> &mut Leaf<C, S> {
        let action: Function<C, S, _> =
            Arc::new(move |character, call| action(character, call).status().unwrap_or(Status::Running));
        self.add(name, Behaviour::Action(action))
    }

    /// Adds a function for `condition [name]`, `while(name)` and `until(name)`.
    pub fn condition(
        &mut self,
        name: &str,
        condition: impl Fn(&mut C, &mut Call<'_, S>) -> bool + Send + Sync + 'static,
    ) -> &mut Leaf<C, S> {
        self.add(name, Behaviour::Condition(Arc::new(condition)))
    }

    /// Adds a function for `entry(name)`, `step(name)` and `exit(name)`.
    pub fn callback(
        &mut self,
        name: &str,
        callback: impl Fn(&mut C, &mut Call<'_, S>) + Send + Sync + 'static,
    ) -> &mut Leaf<C, S> {
        self.add(name, Behaviour::Callback(Arc::new(callback)))
    }

    /// Adds a function for `choice [name]`.
    pub fn score(
        &mut self,
        name: &str,
        score: impl Fn(&mut C, &mut Call<'_, S>) -> f64 + Send + Sync + 'static,
    ) -> &mut Leaf<C, S> {
        self.add(name, Behaviour::Score(Arc::new(score)))
    }

    /// Adds a leaf that only [`Runner::run_on`](crate::Runner::run_on) can call, which hands `leaf` to its subject.
    #[doc(hidden)]
    pub fn external(&mut self, name: &str, role: Role, leaf: Arc<dyn Any + Send + Sync>) {
        self.add(name, Behaviour::External(role, leaf));
    }

    /// Whether it has a function of this name.
    pub fn contains(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// Adds the functions that a host has added to another set, in place of any of the same names.
    pub fn add_from(&mut self, other: &Self) {
        let own = other.by_name.iter().filter(|(_, leaf)| !leaf.is_standard);
        self.by_name.extend(own.map(|(name, leaf)| (name.clone(), leaf.clone())));
    }

    /// For a world: notes that all so far are its own.
    #[doc(hidden)]
    pub fn mark_as_standard(&mut self) {
        self.by_name.values_mut().for_each(|leaf| leaf.is_standard = true);
    }

    /// For a world: the names of its functions, and what each is.
    #[doc(hidden)]
    pub fn roles(&self) -> impl Iterator<Item = (&str, Role)> {
        self.by_name.iter().map(|(name, leaf)| (name.as_str(), leaf.role()))
    }

    fn add(&mut self, name: &str, behaviour: Behaviour<C, S>) -> &mut Leaf<C, S> {
        self.by_name.entry(name.to_owned()).insert_entry(Leaf::new(behaviour)).into_mut()
    }
}
