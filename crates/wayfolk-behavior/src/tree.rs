//! A compiled tree: nodes in one array, each followed by its descendants. It never changes, and is shared.

use std::cell::Cell;
use std::sync::Arc;

use crate::definition::{Argument, CallSite, Callbacks, Guard, Kind};
use crate::run::Run;
use crate::state::Words;
use crate::{Host, Status, TreeError, TreeState, compile, mdsl};

/// How large a tree may be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeLimits {
    /// The levels of nodes, the root and each branch included. The default is 256. Each level takes some stack, so
    /// more than 1,024 counts as 1,024.
    pub max_depth: u32,
    /// The nodes, once branches are expanded. The default is a million. More than 2^28 counts as 2^28.
    pub max_nodes: u32,
}

impl Default for TreeLimits {
    fn default() -> Self {
        Self { max_depth: 256, max_nodes: 1_000_000 }
    }
}

impl TreeLimits {
    pub(crate) fn check(&self, depth: u32, nodes: u64) -> Result<(), String> {
        let (max_depth, max_nodes) = (self.max_depth.min(1024), self.max_nodes.min(1 << 28));
        if depth > max_depth {
            Err(format!("the tree is more than {max_depth} levels deep; the limit is the setting `max_depth`"))
        } else if nodes > max_nodes.into() {
            Err(format!("the tree expands to more than {max_nodes} nodes; the limit is the setting `max_nodes`"))
        } else {
            Ok(())
        }
    }
}

#[derive(Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    /// The index after its last descendant, which is that of its next sibling if it has one.
    pub end: u32,
    /// Where its memory starts in a state, if its kind has any.
    pub memory: u32,
    /// No guard watches it and it has no callbacks.
    pub is_plain: bool,
    /// The innermost guard on it or above it.
    pub guard: Option<u32>,
    pub callbacks: Callbacks,
}

#[derive(Debug)]
pub(crate) struct GuardLink {
    pub guard: Guard,
    /// The node that it aborts.
    pub node: u32,
    /// The guard that is asked before it.
    pub outer: Option<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub nodes: Vec<Node>,
    pub guards: Vec<GuardLink>,
    pub calls: Vec<CallSite>,
    pub weights: Vec<Box<[u32]>>,
    pub state_words: u32,
    /// Kept to show the place of a name that cannot be bound.
    pub source: Box<str>,
}

/// A behaviour tree, compiled. A clone shares it.
///
/// [`bind`](Self::bind) gives its names their functions, and then it can be ticked.
///
/// ```
/// # use wayfolk_behavior::{Leaves, Status, Tree};
/// # use wayfolk_core::Rng;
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
/// let (mut door, mut state, mut random) = (Door { angle: 0.0 }, tree.new_state(), Rng::new(7));
/// assert_eq!(tree.tick(&mut state, &mut door, &(), &mut random, 1.0)?, Status::Running);
/// assert_eq!(tree.tick(&mut state, &mut door, &(), &mut random, 1.0)?, Status::Success);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) program: Arc<Program>,
}

impl Tree {
    /// Compiles a tree from MDSL.
    pub fn from_mdsl(text: &str) -> Result<Self, TreeError> {
        Self::from_mdsl_with(text, &TreeLimits::default())
    }

    /// Compiles a tree from MDSL, within other limits than the default ones.
    pub fn from_mdsl_with(text: &str, limits: &TreeLimits) -> Result<Self, TreeError> {
        let program = compile::compile(mdsl::parse(text, limits)?, text, limits)?;
        Ok(Self { program: Arc::new(program) })
    }

    /// The state of a character that has not yet run this tree.
    pub fn new_state(&self) -> TreeState {
        TreeState::new(self.program.state_words)
    }

    /// The name of each `$property` in the text, as often as it is written.
    pub fn properties(&self) -> impl Iterator<Item = &str> {
        self.program.calls.iter().flat_map(|call| &call.arguments).filter_map(|argument| match argument {
            Argument::Property(name) => Some(&**name),
            Argument::Literal(_) => None,
        })
    }

    /// The status of each node, a parent before its children. It is `None` for one that has not started.
    pub fn statuses<'a>(&self, state: &'a TreeState) -> impl Iterator<Item = Option<Status>> + use<'a> {
        state.words().iter().take(self.program.nodes.len()).map(|&header| Status::from_header(header))
    }

    /// The names of the actions that are running, in the order of the text.
    pub fn running_actions<'a>(&'a self, state: &'a TreeState) -> impl Iterator<Item = &'a str> {
        self.program.nodes.iter().zip(state.words()).filter_map(|(node, &header)| match node.kind {
            Kind::Action(call) if crate::state::is_live(header) => Some(&*self.program.calls[call as usize].name),
            _ => None,
        })
    }
}

/// For adapters, which bring their own [`Host`].
///
/// The state is `Cell`s, one for each of [`TreeState::words`], so a tick holds only shared borrows: a host's function
/// may read, reset or even tick the very state that is being ticked.
#[doc(hidden)]
impl Tree {
    /// Every place where the tree names a function.
    pub fn calls(&self) -> &[CallSite] {
        &self.program.calls
    }

    /// Ticks once. The host's first error ends the tick, and leaves a state that can be ticked again.
    #[inline]
    pub fn tick_with<H: Host>(&self, state: &[Cell<u32>], host: &mut H) -> Result<Status, H::Error> {
        Run::new(&self.program, Words(state), host).tick()
    }

    /// Halts what is running and returns every node to its start.
    pub fn reset_with<H: Host>(&self, state: &[Cell<u32>], host: &mut H) -> Result<(), H::Error> {
        Run::new(&self.program, Words(state), host).reset(0)
    }
}
