//! One tick of one tree: whose turn it is, guards, callbacks and halts. What each kind of node does is beside it.
//!
//! A tick gives each node at most one turn, and allocates nothing. An action that answers "running" becomes *live*, and
//! stays so until it finishes or is halted. Whatever takes a node's turn away ends by halting the live actions below
//! it, so each is halted once, in the same tick.

mod action;
mod code_nodes;
mod mdsl_nodes;

use std::ops::Range;

pub(crate) use self::action::{complete, salt};
use crate::definition::Kind;
use crate::state::Words;
use crate::tree::{Node, Program, siblings};
use crate::{Exit, Host, Status};

use Status::{Failure, Running, Success};

/// Why an update was cut short.
enum Unwind<E> {
    /// This guard said no. The node that it stands on takes over.
    Guard(u32),
    Host(E),
}

impl<E> From<E> for Unwind<E> {
    fn from(error: E) -> Self {
        Self::Host(error)
    }
}

type Update<H> = Result<Status, Unwind<<H as Host>::Error>>;

/// The result of a node that has no guard above it.
#[inline(always)]
fn settled<H: Host>(update: Update<H>) -> Result<Status, H::Error> {
    update.map_err(|unwind| match unwind {
        Unwind::Host(error) => error,
        Unwind::Guard(_) => unreachable!("every guard stands on a node that is being updated"),
    })
}

pub(crate) struct Run<'a, H> {
    program: &'a Program,
    nodes: &'a [Node],
    state: Words<'a>,
    host: &'a mut H,
}

impl<'a, H: Host> Run<'a, H> {
    #[inline]
    pub fn new(program: &'a Program, state: Words<'a>, host: &'a mut H) -> Self {
        Self { program, nodes: &program.nodes, state, host }
    }

    #[inline]
    pub fn tick(&mut self) -> Result<Status, H::Error> {
        if matches!(self.state.status(0), Some(Success | Failure)) {
            self.reset(0)?;
        }
        if let Some(clock) = self.program.clock {
            let now = self.state.time(clock) + self.host.elapsed(clock, false)?;
            self.state.set_memory(clock, now.to_bits());
        }
        let shortcut = self.state.drawn(0);
        if shortcut != 0 && self.state.status(shortcut) == Some(Running) && self.resume(shortcut)? == Running {
            return Ok(Running);
        }
        self.tick_from_root()
    }

    /// Gives the turn straight to a running node, to which all above would only have passed it on. If it finishes, they
    /// find its result when the tick goes on from the root.
    #[inline(always)]
    fn resume(&mut self, index: u32) -> Result<Status, H::Error> {
        let status = settled::<H>(self.take_turn(index, false))?;
        if self.state.status(0).is_none() {
            // The host has reset the tree from inside the call.
            let (nodes, path) = (self.nodes, 0..index);
            path.rev()
                .filter(|&above| nodes[above as usize].end > index)
                .try_for_each(|above| self.set_status(above, Some(Running)))?;
        }
        Ok(status)
    }

    /// The root's drawn number is then the next tick's shortcut: the first running node that does more than pass on.
    #[inline(never)]
    fn tick_from_root(&mut self) -> Result<Status, H::Error> {
        let (status, mut shortcut) = (settled::<H>(self.update(0))?, 0);
        while self.nodes[shortcut as usize].passes_turn_on()
            && let Some(child) = self.running_child(shortcut)
        {
            shortcut = child;
        }
        self.state.set_drawn(0, shortcut);
        Ok(status)
    }

    /// A host's error in a lotto's first tick can leave a child running that a later draw passes over.
    fn running_child(&self, index: u32) -> Option<u32> {
        let is_lotto = self.nodes[index as usize].kind == Kind::Lotto;
        let passed_over = if is_lotto { self.state.drawn(index) as usize } else { 0 };
        self.children(index).skip(passed_over).find(|&child| self.state.status(child) == Some(Running))
    }

    /// A reset by hand, which also ends the cooldowns.
    pub fn reset_all(&mut self) -> Result<(), H::Error> {
        self.reset(0)?;
        self.state.0[self.nodes.len()..].iter().for_each(|word| word.set(0));
        Ok(())
    }

    /// Every change of status goes through here.
    #[inline]
    fn set_status(&mut self, index: u32, status: Option<Status>) -> Result<(), H::Error> {
        let before = self.state.status(index);
        if before == status {
            return Ok(());
        }
        self.state.set_status(index, status);
        self.host.changed(index, before, status)
    }

    /// Returns `index` and all below it to their start. No callback fires.
    fn reset(&mut self, index: u32) -> Result<(), H::Error> {
        self.reset_range(index..self.nodes[index as usize].end)
    }

    #[inline]
    fn reset_range(&mut self, nodes: Range<u32>) -> Result<(), H::Error> {
        for node in nodes {
            if !self.state.is_ready(node) {
                self.halt(node)?;
                self.set_status(node, None)?;
            }
        }
        Ok(())
    }

    /// Stops a running node, children first, and tells their `exit` callbacks.
    fn abort(&mut self, index: u32) -> Result<(), H::Error> {
        if self.state.status(index) != Some(Running) {
            return Ok(());
        }
        self.children(index).try_for_each(|child| self.abort(child))?;
        self.reset(index)?;
        self.callback(self.nodes[index as usize].callbacks.exit, Some(Exit::Aborted))
    }

    #[inline]
    fn children(&self, index: u32) -> impl Iterator<Item = u32> + Clone + use<'a, H> {
        siblings(self.nodes, index + 1, self.nodes[index as usize].end)
    }

    /// Gives a node its turn. One that has finished keeps its result until it is reset.
    #[inline(always)]
    fn update(&mut self, index: u32) -> Update<H> {
        match self.state.status(index) {
            Some(finished @ (Success | Failure)) => Ok(finished),
            status => self.take_turn(index, status.is_none()),
        }
    }

    /// Gives a node its turn. One that has finished starts over. It does not pass through ready, so a condition that
    /// keeps watch makes a transition only when its answer changes.
    #[inline(always)]
    fn update_afresh(&mut self, index: u32) -> Update<H> {
        let status = self.state.status(index);
        if matches!(status, Some(Success | Failure)) {
            self.reset_range(index + 1..self.nodes[index as usize].end)?;
        }
        self.take_turn(index, status != Some(Running))
    }

    #[inline(always)]
    fn take_turn(&mut self, index: u32, starting: bool) -> Update<H> {
        let node = &self.nodes[index as usize];
        // Most turns are leaves', and a call of `advance` costs as much as their own work.
        let status = match node.kind {
            _ if !node.is_plain => return self.take_watched_turn(index, node, starting),
            Kind::Condition => self.host.condition(node.operand)?.into(),
            Kind::Action => self.action(index, node, starting)?,
            _ => return self.advance(index, node, starting),
        };
        self.set_status(index, Some(status))?;
        Ok(status)
    }

    fn take_watched_turn(&mut self, index: u32, node: &Node, starting: bool) -> Update<H> {
        match self.advance_with_attributes(index, node, starting) {
            Err(Unwind::Guard(guard)) if self.program.guards[guard as usize].node == index => {
                self.abort(index)?;
                // In its first tick a node is not yet running, so the abort passes over what it has started.
                (index..node.end).try_for_each(|below| self.halt(below))?;
                let status = self.program.guards[guard as usize].succeeds_on_abort.into();
                self.set_status(index, Some(status))?;
                Ok(status)
            }
            other => other,
        }
    }

    fn advance_with_attributes(&mut self, index: u32, node: &Node, starting: bool) -> Update<H> {
        self.ask_guards(node.guard)?;
        if starting {
            self.callback(node.callbacks.entry, None)?;
        }
        self.callback(node.callbacks.step, None)?;
        let status = self.advance(index, node, starting)?;
        if status != Running {
            self.callback(node.callbacks.exit, Some(if status == Success { Exit::Succeeded } else { Exit::Failed }))?;
        }
        Ok(status)
    }

    /// Asks every guard from the root down to `innermost`.
    fn ask_guards(&mut self, innermost: Option<u32>) -> Result<(), Unwind<H::Error>> {
        let Some(index) = innermost else { return Ok(()) };
        let guard = &self.program.guards[index as usize];
        self.ask_guards(guard.outer)?;
        if self.host.condition(guard.call)? == guard.expects { Ok(()) } else { Err(Unwind::Guard(index)) }
    }

    fn callback(&mut self, call: Option<u32>, exit: Option<Exit>) -> Result<(), H::Error> {
        call.map_or(Ok(()), |call| self.host.callback(call, exit))
    }

    /// Does the node's own work.
    fn advance(&mut self, index: u32, node: &Node, starting: bool) -> Update<H> {
        let status = match node.kind {
            Kind::Action => self.action(index, node, starting)?,
            Kind::Condition => self.host.condition(node.operand)?.into(),
            Kind::Wait => self.wait(index, node, starting)?,
            Kind::Root | Kind::Choice => self.update(index + 1)?,
            Kind::Flip => self.update(index + 1)?.flipped(),
            Kind::Succeed | Kind::Fail => match self.update(index + 1)? {
                Running => Running,
                _ => (node.kind == Kind::Succeed).into(),
            },
            Kind::Sequence => self.in_turn(index, Success)?,
            Kind::Selector => self.in_turn(index, Failure)?,
            Kind::Parallel => self.together(index, Failure, true)?,
            Kind::Race => self.together(index, Success, true)?,
            Kind::All => self.together(index, Success, false)?,
            Kind::Lotto => self.lotto(index, node, starting)?,
            Kind::Repeat => self.rounds(index, node, Success, starting)?,
            Kind::Retry => self.rounds(index, node, Failure, starting)?,
            Kind::ResettingSequence => self.in_turn_then_reset(index, node, Success)?,
            Kind::ResettingSelector => self.in_turn_then_reset(index, node, Failure)?,
            Kind::ReactiveSequence => self.react(index, node, Success)?,
            Kind::ReactiveSelector => self.react(index, node, Failure)?,
            Kind::ParallelAll => self.abreast(index, node, Failure)?,
            Kind::ParallelAny => self.abreast(index, node, Success)?,
            Kind::Loop => self.repeat(index, node, starting)?,
            Kind::Delay => self.delay(node, starting)?,
            Kind::Timeout => self.timeout(index, node, starting)?,
            Kind::Cooldown => self.cooldown(index, node, starting)?,
            Kind::Utility => self.utility(index, node)?,
            Kind::Branch => unreachable!("branches are expanded when a tree is compiled"),
        };
        self.set_status(index, Some(status))?;
        Ok(status)
    }
}
