//! Turns a definition into a flat program: expands branches, chains guards, and lays out each node's memory.
//!
//! The expansion is measured before it is made, so one that is circular or too large costs nothing.

use std::collections::BTreeMap;

use crate::definition::{Amount, Child, Definition, Kind, WrittenNode};
use crate::error::{Span, quoted, unknown};
use crate::tree::{GuardLink, Node, Program};
use crate::{TreeError, TreeLimits};

pub(crate) fn compile(definition: Definition, source: &str, limits: &TreeLimits) -> Result<Program, TreeError> {
    let size =
        Measurer { definition: &definition, source, limits, roots: BTreeMap::new() }.node(&definition.main, 1)?;
    let mut program = Program { source: source.into(), state_words: size.nodes as u32, ..Program::default() };
    emit(&mut program, &definition, &definition.main, None);
    Ok(Program { calls: definition.calls, weights: definition.weights, ..program })
}

#[derive(Clone, Copy)]
struct Size {
    nodes: u64,
    /// The levels from a node down to its deepest leaf. A branch counts as one, which bounds chains of branches.
    levels: u32,
}

struct Measurer<'a> {
    definition: &'a Definition,
    source: &'a str,
    limits: &'a TreeLimits,
    /// The size of each named root's child; `None` while it is being measured.
    roots: BTreeMap<&'a str, Option<Size>>,
}

impl<'a> Measurer<'a> {
    fn node(&mut self, node: &'a WrittenNode, depth: u32) -> Result<Size, TreeError> {
        let mut size = Size { nodes: 1, levels: 1 };
        self.check(size, depth, &node.span)?;
        for child in &node.children {
            let below = self.child(child, depth + 1)?;
            size = Size { nodes: size.nodes + below.nodes, levels: size.levels.max(below.levels + 1) };
            self.check(size, depth, &node.span)?;
        }
        Ok(size)
    }

    fn child(&mut self, child: &'a Child, depth: u32) -> Result<Size, TreeError> {
        let (name, span) = match child {
            Child::Node(node) => return self.node(node, depth),
            Child::Branch(name, span) => (name.as_str(), span),
        };
        let fault = |message| TreeError::new(self.source, span, message);
        let named = &self.definition.named;
        let root = named.get(name).ok_or_else(|| fault(unknown("root", name, named.keys().map(String::as_str))))?;
        let size = match self.roots.get(name) {
            Some(Some(size)) => *size,
            Some(None) => return Err(fault(format!("the branch {} leads back to itself", quoted(name)))),
            None => {
                self.check(Size { nodes: 1, levels: 1 }, depth, span)?;
                self.roots.insert(name, None);
                let size = self.child(&root.children[0], depth + 1)?;
                self.roots.insert(name, Some(size));
                size
            }
        };
        Ok(Size { levels: size.levels + 1, ..size })
    }

    fn check(&self, size: Size, depth: u32, span: &Span) -> Result<(), TreeError> {
        self.limits.check(depth + size.levels - 1, size.nodes).map_err(|fault| TreeError::new(self.source, span, fault))
    }
}

/// Appends `written` and all below it. `guard` is the innermost guard above it.
fn emit(program: &mut Program, definition: &Definition, written: &WrittenNode, mut guard: Option<u32>) {
    let index = program.nodes.len();
    for own in written.attributes.guards.into_iter().flatten() {
        program.guards.push(GuardLink { guard: own, node: index as u32, outer: guard });
        guard = Some(program.guards.len() as u32 - 1);
    }
    let callbacks = written.attributes.callbacks;
    let is_plain = guard.is_none() && callbacks == Default::default();
    program.nodes.push(Node { kind: written.kind, end: 0, memory: program.state_words, is_plain, guard, callbacks });
    program.state_words += match written.kind {
        Kind::Wait(Amount::Endless) => 0,
        Kind::Action(_) | Kind::Wait(_) | Kind::Repeat(_) | Kind::Retry(_) => 2,
        _ => 0,
    };
    for mut child in &written.children {
        let node = loop {
            match child {
                Child::Node(node) => break node,
                // The named root's own guards and callbacks are left behind, as in mistreevous.
                Child::Branch(name, _) => child = &definition.named[name].children[0],
            }
        };
        emit(program, definition, node, guard);
    }
    program.nodes[index].end = program.nodes.len() as u32;
}
