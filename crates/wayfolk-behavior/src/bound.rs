//! Binds a tree's names to Rust functions, once, and is the runtime's host for them.

use std::convert::Infallible;
use std::sync::Arc;

use wayfolk_core::Random;

use crate::diagnostics::TransitionSink;
use crate::error::{quoted, unknown};
use crate::leaves::Behaviour;
use crate::{Argument, Call, CallSite, Completion, Exit, Host, Leaf, Leaves, Runner, Status, Tree, TreeError, Turn};

/// A tree with all its functions, ready to run. A clone shares it, so one serves any number of characters.
#[derive(Debug)]
pub struct BoundTree<C, S = ()>(pub(crate) Arc<Bound<C, S>>);

#[derive(Debug)]
pub(crate) struct Bound<C, S> {
    pub tree: Tree,
    pub name: Option<Box<str>>,
    /// One for each call of the tree.
    pub bindings: Box<[Binding<C, S>]>,
}

#[derive(Debug)]
pub(crate) struct Binding<C, S> {
    pub leaf: Leaf<C, S>,
    pub arguments: Box<[Argument]>,
}

impl<C, S> Clone for BoundTree<C, S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl Tree {
    /// Looks up every name that the tree can call. An unknown one is an error that suggests the nearest known one.
    pub fn bind<C, S>(&self, leaves: &Leaves<C, S>) -> Result<BoundTree<C, S>, TreeError> {
        let found = self.calls().iter().map(|site| site.leaf_among(leaves).cloned());
        Ok(BoundTree::new(self.clone(), found.collect::<Result<_, _>>()?))
    }
}

impl CallSite {
    /// Whether it could be bound to one of `leaves`.
    pub fn check<C, S>(&self, leaves: &Leaves<C, S>) -> Result<(), TreeError> {
        self.leaf_among(leaves).map(drop)
    }

    fn leaf_among<'a, C, S>(&self, leaves: &'a Leaves<C, S>) -> Result<&'a Leaf<C, S>, TreeError> {
        find(leaves, self).map_err(|fault| self.location.error(fault))
    }
}

fn find<'a, C, S>(leaves: &'a Leaves<C, S>, site: &CallSite) -> Result<&'a Leaf<C, S>, String> {
    let Some(leaf) = leaves.by_name.get(&*site.name) else {
        let fitting = leaves.by_name.iter().filter(|(_, leaf)| leaf.serves(site.role));
        return Err(unknown(site.role.name(), &site.name, fitting.map(|(name, _)| name.as_str())));
    };
    if !leaf.serves(site.role) {
        return Err(format!(
            "{} is {}, and {} is needed here",
            quoted(&site.name),
            leaf.role().described(),
            site.role.described()
        ));
    }
    if let Some(check) = &leaf.check {
        check(&site.arguments).map_err(|fault| format!("{}: {fault}", quoted(&site.name)))?;
    }
    Ok(leaf)
}

impl<C, S> BoundTree<C, S> {
    /// `leaves` are in the order of the tree's calls.
    pub(crate) fn new(tree: Tree, leaves: Vec<Leaf<C, S>>) -> Self {
        Self::with_name(tree, leaves, None)
    }

    fn with_name(tree: Tree, leaves: Vec<Leaf<C, S>>, name: Option<Box<str>>) -> Self {
        let bind = |(leaf, site): (_, &CallSite)| Binding { leaf, arguments: site.arguments.clone() };
        Self(Arc::new(Bound { bindings: leaves.into_iter().zip(tree.calls()).map(bind).collect(), tree, name }))
    }

    /// The same, with a name that a world's snapshots keep. Trees that differ only in their functions or their numbers
    /// need names, to be told apart on a restore.
    #[must_use]
    pub fn named(&self, name: &str) -> Self {
        let leaves = self.0.bindings.iter().map(|binding| binding.leaf.clone()).collect();
        Self::with_name(self.tree().clone(), leaves, Some(name.into()))
    }

    /// The name that it was given, if any.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// The tree itself.
    pub fn tree(&self) -> &Tree {
        &self.0.tree
    }

    /// For a world: whether a call is to one of its own functions.
    #[doc(hidden)]
    pub fn is_standard(&self, call: u32) -> bool {
        self.0.bindings[call as usize].leaf.is_standard
    }

    /// For a world: what the function of a call [says](Leaf::reason) of its failure.
    #[doc(hidden)]
    pub fn reason_of(&self, call: u32, character: &C, shared: &S) -> Option<String> {
        let Binding { leaf, arguments } = &self.0.bindings[call as usize];
        leaf.reason.as_ref()?(character, shared, arguments)
    }

    /// A runner for one character. `seed` drives each `lotto` and range; give each character its own.
    pub fn runner(&self, seed: u64) -> Runner<C, S> {
        Runner::new(self.clone(), seed)
    }
}

/// The [`Turn`] given to conditions, callbacks and scores, which have none of their own.
pub(crate) const NO_TURN: Turn =
    Turn { starting: true, memory: 0, completion: Completion { node: u32::MAX, serial: 0 }, deferred: false };

/// The [`Host`] that calls a tree's Rust closures.
pub(crate) struct ClosureHost<'a, C, S, W> {
    pub bindings: &'a [Binding<C, S>],
    pub character: &'a mut C,
    /// Reused for every call of the tick.
    pub call: Call<'a, S>,
    pub random: &'a mut dyn Random,
    pub sink: W,
}

impl<'a, C, S, W> ClosureHost<'a, C, S, W> {
    #[inline(always)]
    fn prepare(&mut self, call: u32, turn: Turn) -> &'a Leaf<C, S> {
        let Binding { leaf, arguments } = &self.bindings[call as usize];
        self.call.arguments = arguments;
        self.call.turn = turn;
        leaf
    }
}

const MISBOUND: &str = "roles are checked when binding, and external leaves need a subject";

impl<C, S, W: TransitionSink> Host for ClosureHost<'_, C, S, W> {
    type Error = Infallible;

    #[inline(always)]
    fn action(&mut self, call: u32, turn: &mut Turn) -> Result<Status, Infallible> {
        let Behaviour::Action(action) = &self.prepare(call, *turn).behaviour else { unreachable!("{MISBOUND}") };
        let status = action(self.character, &mut self.call);
        turn.memory = self.call.turn.memory;
        turn.deferred = self.call.turn.deferred;
        Ok(status)
    }

    fn halt(&mut self, call: u32, memory: u64) -> Result<(), Infallible> {
        if let Some(halt) = &self.prepare(call, Turn { starting: false, memory, ..NO_TURN }).halt {
            halt(self.character, &mut self.call);
        }
        Ok(())
    }

    #[inline(always)]
    fn condition(&mut self, call: u32) -> Result<bool, Infallible> {
        let Behaviour::Condition(test) = &self.prepare(call, NO_TURN).behaviour else { unreachable!("{MISBOUND}") };
        Ok(test(self.character, &mut self.call))
    }

    fn callback(&mut self, call: u32, exit: Option<Exit>) -> Result<(), Infallible> {
        self.call.exit = exit;
        match &self.prepare(call, NO_TURN).behaviour {
            Behaviour::Callback(callback) => callback(self.character, &mut self.call),
            Behaviour::Action(action) => _ = action(self.character, &mut self.call),
            _ => unreachable!("{MISBOUND}"),
        }
        self.call.exit = None;
        Ok(())
    }

    fn score(&mut self, call: u32) -> Result<f64, Infallible> {
        let Behaviour::Score(score) = &self.prepare(call, NO_TURN).behaviour else { unreachable!("{MISBOUND}") };
        Ok(score(self.character, &mut self.call))
    }

    #[inline]
    fn changed(&mut self, node: u32, from: Option<Status>, to: Option<Status>) -> Result<(), Infallible> {
        self.sink.changed(node, from, to);
        Ok(())
    }

    fn elapsed(&mut self, _: u32, _: bool) -> Result<f64, Infallible> {
        Ok(self.call.seconds * 1000.0)
    }

    fn random(&mut self) -> Result<f64, Infallible> {
        Ok(self.random.unit())
    }
}
