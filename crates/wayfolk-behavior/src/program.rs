//! The compiled form of a tree: its nodes in one array, in preorder.
//!
//! ```text
//!   index   0      1          2           3      4
//!   node    root   sequence   condition   flip   action        root { sequence { condition flip { action } } }
//!   end     5      5          3           5      5
//! ```
//!
//! A node's first child is the next in the array, and its `end` is its next sibling. So a subtree is a range.
//!
//! A world's snapshot hashes the `Debug` text of these nodes and guards, to recognise a tree. So the names of their
//! types, fields and variants are part of the stored format.

use std::sync::Arc;

use crate::definition::{Amount, CallSite, Kind};

/// The indices of a node's callbacks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Callbacks {
    pub entry: Option<u32>,
    pub step: Option<u32>,
    pub exit: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    /// No guard is on it or above it, and it has no callbacks.
    pub is_plain: bool,
    /// The index after its last descendant, which is that of its next sibling if it has one.
    pub end: u32,
    /// Where its memory starts in a state, if its kind has any.
    pub memory: u32,
    /// The index of its call, or of a lotto's first weight.
    pub operand: u32,
    pub amount: Amount,
    /// The innermost guard on it or above it.
    pub guard: Option<u32>,
    pub callbacks: Callbacks,
}

impl Node {
    /// Whether, while one child keeps running, ticking this node does nothing but tick that child.
    #[inline]
    pub fn only_forwards_ticks(&self) -> bool {
        use Kind::*;
        let is_passive = matches!(self.kind, Root | Flip | Succeed | Fail | Lotto);
        self.is_plain
            && (is_passive || matches!(self.kind, Sequence | Selector | ResettingSequence | ResettingSelector))
    }
}

/// A `while` or an `until`.
#[derive(Debug)]
pub(crate) struct Guard {
    pub call: u32,
    /// The answer that lets the node go on.
    pub expects: bool,
    pub succeeds_on_abort: bool,
    /// The node that it aborts.
    pub node: u32,
    /// The guard that is asked before it.
    pub outer: Option<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub nodes: Vec<Node>,
    /// One for each node.
    pub names: Vec<Arc<str>>,
    /// The nodes that a `branch` stood for, in order, each with its name.
    pub branches: Vec<(u32, Arc<str>)>,
    pub guards: Vec<Guard>,
    pub calls: Vec<CallSite>,
    pub weights: Vec<f64>,
    /// Where a state keeps the milliseconds that it has run. Only cooldowns need them.
    pub clock: Option<u32>,
    pub state_words: u32,
}

/// The nodes of one level, from `first` up to the index `end`.
#[inline]
pub(crate) fn siblings(nodes: &[Node], first: u32, end: u32) -> impl Iterator<Item = u32> + Clone {
    let mut next = first;
    std::iter::from_fn(move || {
        let sibling = (next < end).then_some(next)?;
        next = nodes[sibling as usize].end;
        Some(sibling)
    })
}
