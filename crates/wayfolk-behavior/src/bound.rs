//! Binds a tree's names to Rust functions, once, and ticks it with them.

use std::convert::Infallible;
use std::sync::Arc;

use wayfolk_core::Random;

use crate::definition::Kind;
use crate::error::{quoted, unknown};
use crate::leaves::Behaviour;
use crate::tree::Program;
use crate::{Argument, Call, CallSite, Exit, Host, Leaf, Leaves, Status, TickError, Tree, TreeError, TreeState};

/// A tree whose names all have functions. A clone shares it, so one serves any number of characters.
#[derive(Debug)]
pub struct BoundTree<C, S = ()> {
    tree: Tree,
    /// For each call of the tree; `None` for one that only an unused root makes.
    bindings: Arc<[Option<Binding<C, S>>]>,
}

#[derive(Debug)]
struct Binding<C, S> {
    leaf: Leaf<C, S>,
    arguments: Box<[Argument]>,
}

impl<C, S> Clone for BoundTree<C, S> {
    fn clone(&self) -> Self {
        Self { tree: self.tree.clone(), bindings: self.bindings.clone() }
    }
}

impl Tree {
    /// Looks up every name that the tree can call. An unknown one is an error that suggests the nearest known one.
    pub fn bind<C, S>(&self, leaves: &Leaves<C, S>) -> Result<BoundTree<C, S>, TreeError> {
        let program = &*self.program;
        let bind = |site: &CallSite| match find(leaves, site) {
            Ok(leaf) => Ok(Binding { leaf: leaf.clone(), arguments: site.arguments.clone() }),
            Err(message) => Err(TreeError::new(&program.source, &site.span, message)),
        };
        let sites = program.calls.iter().zip(used_calls(program));
        let bindings = sites.map(|(site, used)| used.then(|| bind(site)).transpose()).collect::<Result<_, _>>()?;
        Ok(BoundTree { tree: self.clone(), bindings })
    }
}

fn used_calls(program: &Program) -> Vec<bool> {
    let by_nodes = program.nodes.iter().flat_map(|node| {
        let own = if let Kind::Action(call) | Kind::Condition(call) = node.kind { Some(call) } else { None };
        [own, node.callbacks.entry, node.callbacks.step, node.callbacks.exit]
    });
    let mut used = vec![false; program.calls.len()];
    for call in by_nodes.flatten().chain(program.guards.iter().map(|link| link.guard.call)) {
        used[call as usize] = true;
    }
    used
}

fn find<'a, C, S>(leaves: &'a Leaves<C, S>, site: &CallSite) -> Result<&'a Leaf<C, S>, String> {
    let Some(leaf) = leaves.by_name.get(&*site.name) else {
        let fitting = leaves.by_name.iter().filter(|(_, leaf)| leaf.serves(site.role));
        return Err(unknown(site.role.name(), &site.name, fitting.map(|(name, _)| name.as_str())));
    };
    if !leaf.serves(site.role) {
        return Err(format!("the {} {} is no {}", leaf.role().name(), quoted(&site.name), site.role.name()));
    }
    if let Some(check) = &leaf.check {
        check(&site.arguments).map_err(|fault| format!("{}: {fault}", quoted(&site.name)))?;
    }
    Ok(leaf)
}

impl<C, S> BoundTree<C, S> {
    /// The tree itself.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The state of a character that has not yet run this tree.
    pub fn new_state(&self) -> TreeState {
        self.tree.new_state()
    }

    /// Ticks the tree for one character, `seconds` after its last tick. A tree that had finished starts over.
    ///
    /// `random` drives each `lotto` and range.
    pub fn tick(
        &self,
        state: &mut TreeState,
        character: &mut C,
        shared: &S,
        random: &mut impl Random,
        seconds: impl Into<f64>,
    ) -> Result<Status, TickError> {
        let seconds = seconds.into();
        if !(seconds.is_finite() && seconds >= 0.0) {
            return Err(TickError::InvalidTime(seconds));
        }
        self.check(state)?;
        let mut host = Closures { bindings: &self.bindings, character, shared, random, seconds };
        let Ok(status) = self.tree.tick_with(state.cells(), &mut host);
        Ok(status)
    }

    /// Halts the running actions and returns the tree to its start. No `exit` callback fires.
    pub fn reset(&self, state: &mut TreeState, character: &mut C, shared: &S) -> Result<(), TickError> {
        self.check(state)?;
        let mut host = Closures { bindings: &self.bindings, character, shared, random: &mut || 0.0, seconds: 0.0 };
        let Ok(()) = self.tree.reset_with(state.cells(), &mut host);
        Ok(())
    }

    fn check(&self, state: &TreeState) -> Result<(), TickError> {
        if state.words().len() == self.tree.program.state_words as usize { Ok(()) } else { Err(TickError::WrongState) }
    }
}

struct Closures<'a, C, S> {
    bindings: &'a [Option<Binding<C, S>>],
    character: &'a mut C,
    shared: &'a S,
    random: &'a mut dyn Random,
    seconds: f64,
}

impl<'a, C, S> Closures<'a, C, S> {
    #[inline]
    fn prepare(&self, call: u32) -> (&'a Leaf<C, S>, Call<'a, S>) {
        let Binding { leaf, arguments } = self.bindings[call as usize].as_ref().expect("every used call is bound");
        (leaf, Call { arguments, shared: self.shared, seconds: self.seconds, starting: true, memory: 0, exit: None })
    }
}

impl<C, S> Host for Closures<'_, C, S> {
    type Error = Infallible;

    #[inline]
    fn action(&mut self, call: u32, starting: bool, memory: &mut u64) -> Result<Status, Infallible> {
        let (leaf, call) = self.prepare(call);
        let Behaviour::Action(action) = &leaf.behaviour else { unreachable!("roles are checked when binding") };
        let mut call = Call { starting, memory: *memory, ..call };
        let status = action(self.character, &mut call);
        *memory = call.memory;
        Ok(status)
    }

    fn halt(&mut self, call: u32, memory: u64) -> Result<(), Infallible> {
        let (leaf, call) = self.prepare(call);
        if let Some(halt) = &leaf.halt {
            halt(self.character, &mut Call { starting: false, memory, ..call });
        }
        Ok(())
    }

    #[inline]
    fn condition(&mut self, call: u32) -> Result<bool, Infallible> {
        let (leaf, mut call) = self.prepare(call);
        let Behaviour::Condition(condition) = &leaf.behaviour else { unreachable!("roles are checked when binding") };
        Ok(condition(self.character, &mut call))
    }

    fn callback(&mut self, call: u32, exit: Option<Exit>) -> Result<(), Infallible> {
        let (leaf, call) = self.prepare(call);
        let mut call = Call { exit, ..call };
        match &leaf.behaviour {
            Behaviour::Callback(callback) => callback(self.character, &mut call),
            Behaviour::Action(action) => _ = action(self.character, &mut call),
            Behaviour::Condition(_) => unreachable!("roles are checked when binding"),
        }
        Ok(())
    }

    fn elapsed(&mut self) -> Result<f64, Infallible> {
        Ok(self.seconds)
    }

    fn random(&mut self) -> Result<f64, Infallible> {
        Ok(self.random.unit())
    }
}
