//! A compiled tree as people read it: each node with its arguments, guards and callbacks.

use std::fmt;
use std::sync::Arc;

use crate::definition::{Amount, Children, Hook, Kind};
use crate::{Argument, CallSite, Tree, json};

/// One node of a tree, for a diagram.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeOutline {
    /// The index of its parent. The root has none.
    pub parent: Option<u32>,
    /// Its keyword in MDSL.
    pub kind: &'static str,
    /// Its function and arguments, as in `GoTo $post`; or else its keyword and numbers, as in `wait 800 to 1600`.
    pub label: String,
    /// Its guards and callbacks, as in `until CanSeeTarget`.
    pub hooks: Vec<String>,
    /// The name of the branch that it begins.
    pub branch: Option<Arc<str>>,
    /// Whether it is of a kind that has no children.
    pub is_leaf: bool,
}

impl Tree {
    /// Its nodes, parents first, so that each one's index is its [id](crate::NodeSnapshot::id).
    pub fn outline(&self) -> Vec<NodeOutline> {
        let program = &*self.program;
        let mut branches = program.branches.iter().peekable();
        let mut above: Vec<u32> = Vec::new();
        let describe = |(index, node): (u32, &crate::program::Node)| {
            above.retain(|&ancestor| program.nodes[ancestor as usize].end > index);
            let parent = above.last().copied();
            above.push(index);
            let [hooks @ .., own] = self.calls_of(index).map(|call| Some(&program.calls[call? as usize]));
            let branch = branches.next_if(|(node, _)| *node == index).map(|(_, name)| name.clone());
            let name = &program.names[index as usize];
            let kind = node.kind.keyword();
            // A node that was built in code may have a name of its own.
            let word = if Some(name) == branch.as_ref() { kind } else { name };
            let label = match (own, node.amount) {
                (Some(call), _) if node.kind == Kind::Choice => format!("{kind} {call}"),
                (Some(call), _) if call.name == *name => call.to_string(),
                (Some(_), _) | (_, Amount::Endless) => word.to_owned(),
                (_, amount) => format!("{word} {}", json::ends(amount).join(" to ")),
            };
            let hooks =
                Hook::ALL.iter().zip(hooks).filter_map(|(hook, call)| Some(format!("{} {}", hook.keyword(), call?)));
            let is_leaf = node.kind.children() == Children::None;
            NodeOutline { parent, kind, label, hooks: hooks.collect(), branch, is_leaf }
        };
        (0..).zip(&program.nodes).map(describe).collect()
    }

    /// The keywords of MDSL's nodes.
    #[doc(hidden)]
    pub fn keywords() -> impl Iterator<Item = &'static str> {
        Kind::keywords()
    }
}

impl fmt::Display for CallSite {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        for (index, argument) in self.arguments.iter().enumerate() {
            out.write_str(if index == 0 { " " } else { ", " })?;
            match argument {
                Argument::Property(name) => write!(out, "${name}")?,
                literal => out.write_str(&json::argument(literal))?,
            }
        }
        Ok(())
    }
}
