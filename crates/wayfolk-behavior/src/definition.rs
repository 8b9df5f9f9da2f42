//! A tree as its author wrote it: roots, with branches not yet expanded and names not yet bound.
//!
//! Every way of writing a tree produces a `Definition`, and only that is compiled.

use wayfolk_core::{Blackboard, Value};

use crate::error::Span;

/// An argument that a tree passes to a function.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Argument {
    /// A number, text, `true`, `false` or `null`.
    Literal(Value),
    /// `$name`: a value that the character holds when the call is made.
    Property(Box<str>),
}

impl Argument {
    /// The literal, or the property's value on `blackboard`.
    pub fn value<'a>(&'a self, blackboard: &'a Blackboard) -> &'a Value {
        match self {
            Self::Literal(value) => value,
            Self::Property(name) => blackboard.get(name),
        }
    }

    /// The literal, if this is one.
    pub fn literal(&self) -> Option<&Value> {
        if let Self::Literal(value) = self { Some(value) } else { None }
    }
}

/// What a tree expects of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It gives a status.
    Action,
    /// It gives true or false, for a condition or a guard.
    Condition,
    /// It gives nothing, for `entry`, `step` or `exit`.
    Callback,
}

impl Role {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Action => "action",
            Self::Condition => "condition",
            Self::Callback => "callback",
        }
    }
}

/// One place where a tree names a function. A host is told of calls by their index in [`Tree::calls`].
///
/// [`Tree::calls`]: crate::Tree::calls
#[derive(Clone, Debug)]
pub struct CallSite {
    /// The function's name.
    pub name: Box<str>,
    /// What is passed to it.
    pub arguments: Box<[Argument]>,
    /// What is expected of it.
    pub role: Role,
    pub(crate) span: Span,
}

/// A count or a duration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    Endless,
    Exactly(u32),
    /// Drawn afresh each time the node starts. Both ends can come up.
    Between(u32, u32),
}

/// What a node does. Nodes that differ only in which result they look for share a variant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Root,
    Sequence,
    Selector,
    Parallel,
    Race,
    All,
    /// The index of its weights.
    Lotto(u32),
    Repeat(Amount),
    Retry(Amount),
    Flip,
    Succeed,
    Fail,
    /// The index of its call.
    Action(u32),
    /// The index of its call.
    Condition(u32),
    /// In milliseconds.
    Wait(Amount),
}

/// A `while` or an `until`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guard {
    pub call: u32,
    /// The answer that lets the node go on.
    pub expects: bool,
    pub succeeds_on_abort: bool,
}

/// The indices of a node's callbacks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Callbacks {
    pub entry: Option<u32>,
    pub step: Option<u32>,
    pub exit: Option<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Attributes {
    /// `while`, then `until`: the order in which they are asked, whichever was written first.
    pub guards: [Option<Guard>; 2],
    pub callbacks: Callbacks,
}

#[derive(Debug)]
pub(crate) struct WrittenNode {
    pub kind: Kind,
    pub attributes: Attributes,
    pub children: Vec<Child>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Child {
    Node(WrittenNode),
    /// Stands for the child of the root with this name.
    Branch(String, Span),
}

#[derive(Debug)]
pub(crate) struct Definition {
    pub main: WrittenNode,
    pub named: std::collections::BTreeMap<String, WrittenNode>,
    pub calls: Vec<CallSite>,
    /// For each lotto, one weight for each child, as written.
    pub weights: Vec<Box<[u32]>>,
}
