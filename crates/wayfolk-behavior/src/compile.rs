//! The tree compiler: turns a syntax tree into the flat `program`, in two passes.
//!
//! 1. *Measure*: count the nodes and the levels that the tree has once each `branch` is replaced by the root that it
//!    names. Each root is measured once, so a circular or huge expansion is refused before it is made.
//! 2. *Emit*: append the nodes in preorder, expanding the branches. Each node gets the numbers of its calls, a link to
//!    its innermost guard, and its place in a character's state.
//!
//! Guards form a chain toward the root, so that a node can ask all those above it without walking the tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::definition::{Amount, AstNode, Attribute, Hook, Kind, Parameter};
use crate::error::{SourceLocation, quoted, unknown};
use crate::program::{Callbacks, Guard, Node, Program};
use crate::{CallSite, Definition, Tree, TreeError, TreeSettings};

/// The roots that branches may name.
type Roots<'a> = BTreeMap<&'a str, &'a AstNode>;

pub(crate) fn validate(definition: &Definition, settings: &TreeSettings) -> Result<(), TreeError> {
    let (main, roots) = roots(definition, settings)?;
    Measurer { roots: &roots, settings, allows_unknown: true, sizes: BTreeMap::new() }.node(main, 1).map(drop)
}

pub(crate) fn definition(definition: &Definition, settings: &TreeSettings) -> Result<Tree, TreeError> {
    let (main, roots) = roots(definition, settings)?;
    tree(main, &roots, settings)
}

/// Calls are numbered as they are met, a parent's before its children's.
pub(crate) fn tree(main: &AstNode, roots: &Roots, settings: &TreeSettings) -> Result<Tree, TreeError> {
    let size = Measurer { roots, settings, allows_unknown: false, sizes: BTreeMap::new() }.node(main, 1)?;
    // A state starts with one header word for each node. The emitter reserves memory after those.
    let program = Program { state_words: size.nodes as u32, ..Program::default() };
    let mut emitter = Emitter { program, roots, calls: BTreeMap::new(), keywords: BTreeMap::new() };
    emitter.emit(main, None, None);
    debug_assert_eq!(emitter.program.nodes.len() as u64, size.nodes, "both passes expand the same nodes");
    Ok(Tree { program: Arc::new(emitter.program) })
}

/// The root with no name, and the named ones. A tree's own roots hide registered subtrees of the same name.
fn roots<'a>(definition: &'a Definition, settings: &'a TreeSettings) -> Result<(&'a AstNode, Roots<'a>), TreeError> {
    let mut main = None;
    let mut named = Roots::new();
    for root in &definition.roots {
        match root.name() {
            Some((name, location)) if named.insert(name, root).is_some() => {
                return Err(location.error(format!("two roots are named {}", quoted(name))));
            }
            None if main.replace(root).is_some() => return Err(root.location.error("only one root may have no name")),
            _ => {}
        }
    }
    for (name, root) in settings.subtrees.iter() {
        named.entry(name).or_insert(root);
    }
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
    /// Whether a branch to an unknown root counts as a leaf, and not as an error.
    allows_unknown: bool,
    /// The size of each named root's child; `None` while it is being measured.
    sizes: BTreeMap<&'a str, Option<Size>>,
}

impl<'a> Measurer<'a> {
    fn node(&mut self, node: &'a AstNode, depth: u32) -> Result<Size, TreeError> {
        let mut size = LEAF;
        self.check(size, depth, node)?;
        if let (Kind::Branch, Some((name, location))) = (node.kind, node.name()) {
            return self.branch(name, location, depth);
        }
        for child in &node.children {
            let below = self.node(child, depth + 1)?;
            size = Size { nodes: size.nodes + below.nodes, levels: size.levels.max(below.levels + 1) };
            self.check(size, depth, node)?;
        }
        Ok(size)
    }

    fn branch(&mut self, name: &'a str, location: &SourceLocation, depth: u32) -> Result<Size, TreeError> {
        let size = match (self.roots.get(name), self.sizes.get(name)) {
            (None, _) if self.allows_unknown => return Ok(LEAF),
            (None, _) => return Err(location.error(unknown("root", name, self.roots.keys().copied()))),
            (_, Some(Some(size))) => *size,
            (_, Some(None)) => return Err(location.error(format!("the branch {} leads back to itself", quoted(name)))),
            (Some(root), None) => {
                self.sizes.insert(name, None);
                let size = self.node(&root.children[0], depth + 1)?;
                self.sizes.insert(name, Some(size));
                size
            }
        };
        Ok(Size { levels: size.levels + 1, ..size })
    }

    fn check(&self, size: Size, depth: u32, node: &AstNode) -> Result<(), TreeError> {
        self.settings.check(depth + size.levels - 1, size.nodes).map_err(|fault| node.location.error(fault))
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
    /// Appends `ast` and all below it. `guard` is the innermost guard above it.
    fn emit(&mut self, mut ast: &'a AstNode, mut branch: Option<&'a Arc<str>>, guard: Option<u32>) {
        while let (Kind::Branch, Some((name, _))) = (ast.kind, ast.name()) {
            // The named root's own guards and callbacks are left behind, as in mistreevous.
            ast = &self.roots[&**name].children[0];
            branch = branch.or(Some(name));
        }
        let index = self.push(ast, branch, guard);
        self.program.branches.extend(branch.map(|name| (index as u32, name.clone())));
        let guard = self.program.nodes[index].guard;
        for child in ast.children.iter() {
            self.emit(child, None, guard);
        }
        self.program.nodes[index].end = self.program.nodes.len() as u32;
    }

    /// Appends one node, and gives its index. It is kept out of `emit`, so that each level of recursion takes little
    /// stack.
    #[inline(never)]
    fn push(&mut self, ast: &AstNode, branch: Option<&Arc<str>>, mut guard: Option<u32>) -> usize {
        let kind = ast.kind;
        let index = self.program.nodes.len();
        let find = |hook| ast.attributes.iter().find(|attribute| attribute.hook == hook);
        // `while` is asked before `until`, whichever was written first.
        for Attribute { hook, call, succeeds_on_abort } in [Hook::While, Hook::Until].into_iter().filter_map(find) {
            let call = self.number(call);
            let expects = *hook == Hook::While;
            let succeeds_on_abort = *succeeds_on_abort;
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

        let mut operand = self.program.weights.len() as u32;
        let mut amount = Amount::Endless;
        let mut name = None;
        match &ast.parameter {
            Parameter::Call(call) => (operand, name) = (self.number(call), Some(&call.name)),
            Parameter::Amount(own) => amount = *own,
            // A weight of 0 counts as 1, as in mistreevous.
            Parameter::Weights(own) => self.program.weights.extend(own.iter().map(|&w| if w > 0.0 { w } else { 1.0 })),
            _ if kind == Kind::Lotto => self.program.weights.extend(ast.children.iter().map(|_| 1.0)),
            _ => {}
        }
        let keyword = self.keywords.entry(kind.keyword()).or_insert_with(|| kind.keyword().into());
        self.program.names.push(ast.label.as_ref().or(name).or(branch).unwrap_or(keyword).clone());
        self.program.nodes.push(Node { kind, is_plain, end: 0, memory, operand, amount, guard, callbacks });
        index
    }

    /// Reserves 64 bits of a character's state, and gives the index of their first word.
    fn reserve(&mut self) -> u32 {
        self.program.state_words += 2;
        self.program.state_words - 2
    }

    /// The index of a call in the program. It is added if it is new.
    fn number(&mut self, call: &Arc<CallSite>) -> u32 {
        *self.calls.entry(Arc::as_ptr(call)).or_insert_with(|| {
            self.program.calls.push((**call).clone());
            self.program.calls.len() as u32 - 1
        })
    }
}
