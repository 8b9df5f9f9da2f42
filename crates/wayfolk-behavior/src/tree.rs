//! A compiled tree, as users and adapters hold it. It never changes, and is shared.

use std::cell::Cell;
use std::sync::Arc;

use crate::definition::Takes;
use crate::program::{Callbacks, Program};
use crate::run::{self, Run};
use crate::state::StateWords;
use crate::{Argument, CallSite, Completion, Host, Status};

/// A tree from MDSL or JSON, compiled. A clone shares it.
///
/// [`bind`](Self::bind) gives its names their functions, and then it can be run.
///
/// ```
/// # use wayfolk_behavior::{Leaves, Status, Tree};
/// struct Door {
///     angle: f64,
/// }
///
/// let mut leaves = Leaves::new();
/// leaves.action("Open", |door: &mut Door, call| {
///     door.angle += call.seconds();
///     if door.angle < 1.5 { Status::Running } else { Status::Success }
/// });
/// let tree = Tree::from_mdsl("root { action [Open] }")?.bind(&leaves)?;
///
/// let (mut door, mut runner) = (Door { angle: 0.0 }, tree.runner(7));
/// assert_eq!(runner.tick(&mut door, &(), 1.0)?, Status::Running);
/// assert_eq!(runner.tick(&mut door, &(), 1.0)?, Status::Success);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) program: Arc<Program>,
}

impl Tree {
    /// How many nodes it has, with its branches expanded.
    pub fn node_count(&self) -> usize {
        self.program.nodes.len()
    }

    /// The name of each `$property` that it can read, as often as it is written.
    pub fn properties(&self) -> impl Iterator<Item = &str> {
        self.program.calls.iter().flat_map(|call| &call.arguments).filter_map(|argument| match argument {
            Argument::Property(name) => Some(&**name),
            Argument::Literal(_) => None,
        })
    }
}

/// For adapters, which bring their own [`Host`].
///
/// The state is `Cell`s, so a tick holds only shared borrows: a host's function may read, reset or even tick the very
/// state that is being ticked.
#[doc(hidden)]
impl Tree {
    /// Every place where the tree names a function.
    pub fn calls(&self) -> &[CallSite] {
        &self.program.calls
    }

    /// A node's `while`, `until`, `entry`, `step`, `exit` and own call. Nodes count from 0, parents first.
    pub fn calls_of(&self, index: u32) -> [Option<u32>; 6] {
        let Program { nodes, guards, .. } = &*self.program;
        let node = &nodes[index as usize];
        let guard = |index: Option<u32>| Some(&guards[index? as usize]);
        let own = std::iter::successors(guard(node.guard), |inner| guard(inner.outer));
        let own = own.take_while(|guard| guard.node == index);
        let expecting = |answer| own.clone().find(|guard| guard.expects == answer).map(|guard| guard.call);
        let Callbacks { entry, step, exit } = node.callbacks;
        let call = matches!(node.kind.takes(), Takes::Call(_)).then_some(node.operand);
        [expecting(true), expecting(false), entry, step, exit, call]
    }

    /// Whether one is a clone of the other.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.program, &other.program)
    }

    /// The index after a node's last descendant.
    pub fn end_of(&self, node: u32) -> u32 {
        self.program.nodes[node as usize].end
    }

    /// How a node stands in `state`. `None` is ready.
    pub fn status_of(&self, state: &[Cell<u32>], node: u32) -> Option<Status> {
        StateWords(state).status(node)
    }

    /// The state of a character that has not yet run this tree. States of one `salt` share their completion handles.
    pub fn new_state(&self, salt: u32) -> Box<[u32]> {
        let mut words = vec![0; self.program.state_words as usize].into_boxed_slice();
        run::salt(&self.program, StateWords::of(&mut words), salt);
        words
    }

    /// Ticks once. The host's first error ends the tick, and leaves a state that can be ticked again.
    #[inline]
    pub fn tick_with<H: Host>(&self, state: &[Cell<u32>], host: &mut H) -> Result<Status, H::Error> {
        Run::new(&self.program, StateWords(state), host).tick()
    }

    /// Halts what is running and returns every node to its start.
    pub fn reset_with<H: Host>(&self, state: &[Cell<u32>], host: &mut H) -> Result<(), H::Error> {
        Run::new(&self.program, StateWords(state), host).reset_all()
    }

    /// Gives a deferred action its result, and says whether it was still waiting for it.
    pub fn complete(&self, state: &[Cell<u32>], completion: Completion, succeeded: bool) -> bool {
        run::complete(&self.program, StateWords(state), completion, succeeded)
    }
}
