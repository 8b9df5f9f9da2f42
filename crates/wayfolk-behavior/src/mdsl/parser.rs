//! The grammar of MDSL: roots, nodes, and their guards and callbacks.
//!
//! It descends once for each level of braces, and refuses to go below the depth limit.

use std::collections::BTreeMap;

use super::tokens::{Token, Tokens};
use crate::definition::{Attributes, CallSite, Child, Definition, Guard, Kind, Role, WrittenNode};
use crate::error::{quoted, unknown};
use crate::{TreeError, TreeLimits};

const NODES: &str =
    "action condition wait branch sequence selector parallel race all lotto repeat retry flip succeed fail";
const ATTRIBUTES: [&str; 5] = ["while", "until", "entry", "step", "exit"];

pub(crate) fn parse(source: &str, limits: &TreeLimits) -> Result<Definition, TreeError> {
    let mut parser = Parser { tokens: Tokens::new(source)?, limits, nodes: 0, calls: Vec::new(), weights: Vec::new() };
    let (mut main, mut named) = (None, BTreeMap::new());
    while !parser.tokens.peek().is_end() {
        let keyword = parser.tokens.take()?;
        if !keyword.is("root") {
            return Err(parser.tokens.expected("`root`", &keyword));
        }
        let name = parser.tokens.name()?;
        let root = parser.rest_of_node(Kind::Root, &keyword, 1)?;
        if let Some(name) = name {
            if named.insert(name.text.to_owned(), root).is_some() {
                return Err(parser.tokens.error(&name.span, format!("two roots are named {}", quoted(name.text))));
            }
        } else if main.replace(root).is_some() {
            return Err(parser.tokens.error(&keyword.span, "only one root may have no name"));
        }
    }
    let main = main.ok_or_else(|| parser.tokens.error(&(0..0), "a tree needs one `root { ... }` with no name"))?;
    Ok(Definition { main, named, calls: parser.calls, weights: parser.weights })
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    limits: &'a TreeLimits,
    nodes: u32,
    calls: Vec<CallSite>,
    weights: Vec<Box<[u32]>>,
}

impl Parser<'_> {
    fn child(&mut self, depth: u32) -> Result<Child, TreeError> {
        let keyword = self.tokens.take()?;
        self.nodes = self.nodes.saturating_add(1);
        self.limits.check(depth, self.nodes.into()).map_err(|fault| self.tokens.error(&keyword.span, fault))?;
        if keyword.is("branch") {
            let unnamed = "`branch` needs a root's name in brackets";
            let name = self.tokens.name()?.ok_or_else(|| self.tokens.error(&keyword.span, unnamed))?;
            return Ok(Child::Branch(name.text.to_owned(), name.span));
        }
        let kind = self.kind(&keyword)?;
        self.rest_of_node(kind, &keyword, depth).map(Child::Node)
    }

    /// Reads the list that belongs to `keyword`, if it takes one.
    fn kind(&mut self, keyword: &Token) -> Result<Kind, TreeError> {
        Ok(match keyword.text.to_ascii_lowercase().as_str() {
            "action" => Kind::Action(self.call(keyword, Role::Action)?),
            "condition" => Kind::Condition(self.call(keyword, Role::Condition)?),
            "wait" => Kind::Wait(self.tokens.amount()?),
            "repeat" => Kind::Repeat(self.tokens.amount()?),
            "retry" => Kind::Retry(self.tokens.amount()?),
            "sequence" => Kind::Sequence,
            "selector" => Kind::Selector,
            "parallel" => Kind::Parallel,
            "race" => Kind::Race,
            "all" => Kind::All,
            "flip" => Kind::Flip,
            "succeed" => Kind::Succeed,
            "fail" => Kind::Fail,
            "lotto" => {
                let items = self.tokens.list()?;
                self.weights.push(items.iter().map(|item| self.tokens.whole_number(item)).collect::<Result<_, _>>()?);
                Kind::Lotto(self.weights.len() as u32 - 1)
            }
            "root" => return Err(self.tokens.error(&keyword.span, "a root cannot be inside another node")),
            word if ATTRIBUTES.contains(&word) => {
                let message = format!("`{word}` goes after a node's name and before its `{{`, and not on a branch");
                return Err(self.tokens.error(&keyword.span, message));
            }
            _ if keyword.is_punctuation() => return Err(self.tokens.expected("a node or `}`", keyword)),
            _ => {
                let message = unknown("keyword", keyword.text, NODES.split(' ').chain(ATTRIBUTES));
                return Err(self.tokens.error(&keyword.span, message));
            }
        })
    }

    fn rest_of_node(&mut self, kind: Kind, keyword: &Token, depth: u32) -> Result<WrittenNode, TreeError> {
        let attributes = self.attributes()?;
        let mut node = WrittenNode { kind, attributes, children: Vec::new(), span: keyword.span.clone() };
        if matches!(kind, Kind::Action(_) | Kind::Condition(_) | Kind::Wait(_)) {
            return Ok(node);
        }
        let opener = self.tokens.take()?;
        if !opener.is("{") {
            return Err(self.tokens.expected("`{`, a guard (while, until) or a callback (entry, step, exit)", &opener));
        }
        while !self.tokens.peek().is("}") {
            if self.tokens.peek().is_end() {
                return Err(self.tokens.error(&opener.span, "this `{` is never closed"));
            }
            node.children.push(self.child(depth + 1)?);
        }
        self.tokens.take()?;
        self.check_children(&node, keyword.text).map(|()| node)
    }

    fn check_children(&mut self, node: &WrittenNode, keyword: &str) -> Result<(), TreeError> {
        let count = node.children.len();
        let fault = match node.kind {
            Kind::Root | Kind::Repeat(_) | Kind::Retry(_) | Kind::Flip | Kind::Succeed | Kind::Fail if count != 1 => {
                format!("`{keyword}` takes one child, but has {count}")
            }
            _ if count == 0 => format!("`{keyword}` needs at least one child"),
            Kind::Lotto(index) => {
                let weights = &mut self.weights[index as usize];
                if weights.is_empty() {
                    *weights = vec![1; count].into();
                }
                if weights.len() == count {
                    return Ok(());
                }
                format!("`{keyword}` needs a weight for each child: it has {} for {count}", weights.len())
            }
            _ => return Ok(()),
        };
        Err(self.tokens.error(&node.span, fault))
    }

    fn attributes(&mut self) -> Result<Attributes, TreeError> {
        let mut found = Attributes::default();
        while let Some(name) = ATTRIBUTES.into_iter().find(|name| self.tokens.peek().is(name)) {
            let keyword = self.tokens.take()?;
            let repeated = match name {
                "while" => found.guards[0].replace(self.guard(&keyword, true)?).is_some(),
                "until" => found.guards[1].replace(self.guard(&keyword, false)?).is_some(),
                "entry" => found.callbacks.entry.replace(self.call(&keyword, Role::Callback)?).is_some(),
                "step" => found.callbacks.step.replace(self.call(&keyword, Role::Callback)?).is_some(),
                _ => found.callbacks.exit.replace(self.call(&keyword, Role::Callback)?).is_some(),
            };
            if repeated {
                return Err(self.tokens.error(&keyword.span, format!("a node takes only one `{name}`")));
            }
        }
        Ok(found)
    }

    fn guard(&mut self, keyword: &Token, expects: bool) -> Result<Guard, TreeError> {
        let mut guard = Guard { call: self.call(keyword, Role::Condition)?, expects, succeeds_on_abort: false };
        if self.tokens.peek().is("then") {
            self.tokens.take()?;
            let result = self.tokens.take()?;
            if !result.is("succeed") && !result.is("fail") {
                return Err(self.tokens.expected("`succeed` or `fail`", &result));
            }
            guard.succeeds_on_abort = result.is("succeed");
        }
        Ok(guard)
    }

    fn call(&mut self, keyword: &Token, role: Role) -> Result<u32, TreeError> {
        self.calls.push(self.tokens.call(keyword, role)?);
        Ok(self.calls.len() as u32 - 1)
    }
}
