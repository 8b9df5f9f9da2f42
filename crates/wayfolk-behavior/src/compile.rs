//! Turns written nodes into a flat program: expands branches, chains guards, and lays out each node's memory.
//!
//! The expansion is measured before it is made, so one that is circular or too large costs nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::definition::{Amount, Attribute, Hook, Kind, Parameter, Written};
use crate::error::{Spot, quoted, unknown};
use crate::tree::{Callbacks, Guard, Node, Program};
use crate::{CallSite, Definition, Tree, TreeError, TreeSettings};

/// The roots that branches may name.
type Roots<'a> = BTreeMap<&'a str, &'a Written>;

pub(crate) fn validate(definition: &Definition, settings: &TreeSettings) -> Result<(), TreeError> {
    let (main, roots) = roots(definition, settings)?;
    Measurer { roots: &roots, settings, allows_unknown: true, sizes: BTreeMap::new() }.node(main, 1).map(drop)
}

pub(crate) fn definition(definition: &Definition, settings: &TreeSettings) -> Result<Tree, TreeError> {
    let (main, roots) = roots(definition, settings)?;
    tree(main, &roots, settings)
}

/// Calls are numbered as they are met, a parent's before its children's.
pub(crate) fn tree(main: &Written, roots: &Roots, settings: &TreeSettings) -> Result<Tree, TreeError> {
    let size = Measurer { roots, settings, allows_unknown: false, sizes: BTreeMap::new() }.node(main, 1)?;
    let program = Program { state_words: size.nodes as u32, ..Program::default() };
    let mut emitter = Emitter { program, roots, calls: BTreeMap::new(), keywords: BTreeMap::new() };
    emitter.emit(main, None, None);
    Ok(Tree { program: Arc::new(emitter.program) })
}

fn roots<'a>(definition: &'a Definition, settings: &'a TreeSettings) -> Result<(&'a Written, Roots<'a>), TreeError> {
    let (mut main, mut named) = (None, Roots::new());
    for root in &definition.roots {
        match root.name() {
            Some((name, spot)) if named.insert(name, root).is_some() => {
                return Err(spot.error(format!("two roots are named {}", quoted(name))));
            }
            None if main.replace(root).is_some() => return Err(root.spot.error("only one root may have no name")),
            _ => {}
        }
    }
    settings.subtrees.iter().for_each(|(name, root)| _ = named.entry(name).or_insert(root));
    Ok((main.ok_or_else(|| definition.source.error(&(0..0), "a tree needs one `root` with no name"))?, named))
}

#[derive(Clone, Copy)]
struct Size {
    nodes: u64,
    /// The levels from a node down to its deepest leaf. A branch counts as one, which bounds chains of branches.
    levels: u32,
}

const LEAF: Size = Size { nodes: 1, levels: 1 };

struct Measurer<'a> {
    roots: &'a Roots<'a>,
    settings: &'a TreeSettings,
    allows_unknown: bool,
    /// The size of each named root's child; `None` while it is being measured.
    sizes: BTreeMap<&'a str, Option<Size>>,
}

impl<'a> Measurer<'a> {
    fn node(&mut self, node: &'a Written, depth: u32) -> Result<Size, TreeError> {
        let mut size = LEAF;
        self.check(size, depth, node)?;
        if let (Kind::Branch, Some((name, spot))) = (node.kind, node.name()) {
            return self.branch(name, spot, depth);
        }
        for child in &node.children {
            let below = self.node(child, depth + 1)?;
            size = Size { nodes: size.nodes + below.nodes, levels: size.levels.max(below.levels + 1) };
            self.check(size, depth, node)?;
        }
        Ok(size)
    }

    fn branch(&mut self, name: &'a str, spot: &Spot, depth: u32) -> Result<Size, TreeError> {
        let size = match (self.roots.get(name), self.sizes.get(name)) {
            (None, _) if self.allows_unknown => return Ok(LEAF),
            (None, _) => return Err(spot.error(unknown("root", name, self.roots.keys().copied()))),
            (_, Some(Some(size))) => *size,
            (_, Some(None)) => return Err(spot.error(format!("the branch {} leads back to itself", quoted(name)))),
            (Some(root), None) => {
                self.sizes.insert(name, None);
                let size = self.node(&root.children[0], depth + 1)?;
                self.sizes.insert(name, Some(size));
                size
            }
        };
        Ok(Size { levels: size.levels + 1, ..size })
    }

    fn check(&self, size: Size, depth: u32, node: &Written) -> Result<(), TreeError> {
        self.settings.check(depth + size.levels - 1, size.nodes).map_err(|fault| node.spot.error(fault))
    }
}

struct Emitter<'a> {
    program: Program,
    roots: &'a Roots<'a>,
    /// A call in a root that many branches name is numbered once.
    calls: BTreeMap<*const CallSite, u32>,
    keywords: BTreeMap<&'static str, Arc<str>>,
}

impl<'a> Emitter<'a> {
    /// Appends `written` and all below it. `guard` is the innermost guard above it.
    fn emit(&mut self, mut written: &'a Written, mut branch: Option<&'a Arc<str>>, guard: Option<u32>) {
        while let (Kind::Branch, Some((name, _))) = (written.kind, written.name()) {
            // The named root's own guards and callbacks are left behind, as in mistreevous.
            (written, branch) = (&self.roots[&**name].children[0], branch.or(Some(name)));
        }
        let index = self.push(written, branch, guard);
        let guard = self.program.nodes[index].guard;
        written.children.iter().for_each(|child| self.emit(child, None, guard));
        self.program.nodes[index].end = self.program.nodes.len() as u32;
    }

    #[inline(never)]
    fn push(&mut self, written: &Written, branch: Option<&Arc<str>>, mut guard: Option<u32>) -> usize {
        let (kind, index) = (written.kind, self.program.nodes.len());
        let find = |hook| written.attributes.iter().find(|attribute| attribute.hook == hook);
        // `while` is asked before `until`, whichever was written first.
        for Attribute { hook, call, succeeds_on_abort } in [Hook::While, Hook::Until].into_iter().filter_map(find) {
            let (call, expects, succeeds_on_abort) = (self.number(call), *hook == Hook::While, *succeeds_on_abort);
            self.program.guards.push(Guard { call, expects, succeeds_on_abort, node: index as u32, outer: guard });
            guard = Some(self.program.guards.len() as u32 - 1);
        }
        let [entry, step, exit] =
            [Hook::Entry, Hook::Step, Hook::Exit].map(|hook| Some(self.number(&find(hook)?.call)));
        let callbacks = Callbacks { entry, step, exit };
        let is_plain = guard.is_none() && callbacks == Callbacks::default();
        let memory = if kind.has_memory() { self.reserve() } else { 0 };
        if kind == Kind::Cooldown && self.program.clock.is_none() {
            self.program.clock = Some(self.reserve());
        }

        let (mut operand, mut amount, mut name) = (self.program.weights.len() as u32, Amount::Endless, None);
        match &written.parameter {
            Parameter::Call(call) => (operand, name) = (self.number(call), Some(&call.name)),
            Parameter::Amount(own) => amount = *own,
            // A weight of 0 counts as 1, as in mistreevous.
            Parameter::Weights(own) => self.program.weights.extend(own.iter().map(|&w| if w > 0.0 { w } else { 1.0 })),
            _ if kind == Kind::Lotto => self.program.weights.extend(written.children.iter().map(|_| 1.0)),
            _ => {}
        }
        let keyword = self.keywords.entry(kind.keyword()).or_insert_with(|| kind.keyword().into());
        self.program.names.push(written.label.as_ref().or(name).or(branch).unwrap_or(keyword).clone());
        self.program.nodes.push(Node { kind, is_plain, end: 0, memory, operand, amount, guard, callbacks });
        index
    }

    fn reserve(&mut self) -> u32 {
        self.program.state_words += 2;
        self.program.state_words - 2
    }

    fn number(&mut self, call: &Arc<CallSite>) -> u32 {
        *self.calls.entry(Arc::as_ptr(call)).or_insert_with(|| {
            self.program.calls.push((**call).clone());
            self.program.calls.len() as u32 - 1
        })
    }
}
