//! One tick of one tree.
//!
//! A tick visits each node at most once, and allocates nothing. An action that answers "running" becomes *live*, and
//! stays so until it finishes or is halted. Whatever takes a node's turn away ends by halting the live actions below
//! it, so each is halted once, in the same tick.

use crate::definition::{Amount, Kind};
use crate::state::Words;
use crate::tree::{Node, Program};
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

pub(crate) struct Run<'a, H> {
    program: &'a Program,
    nodes: &'a [Node],
    state: Words<'a>,
    host: &'a mut H,
}

impl<'a, H: Host> Run<'a, H> {
    pub fn new(program: &'a Program, state: Words<'a>, host: &'a mut H) -> Self {
        Self { program, nodes: &program.nodes, state, host }
    }

    pub fn tick(&mut self) -> Result<Status, H::Error> {
        if matches!(self.state.status(0), Some(Success | Failure)) {
            self.reset(0)?;
        }
        match self.update(0) {
            Ok(status) => Ok(status),
            Err(Unwind::Host(error)) => Err(error),
            Err(Unwind::Guard(_)) => unreachable!("every guard stands on a node that is being updated"),
        }
    }

    /// Returns `index` and all below it to their start. No callback fires.
    pub fn reset(&mut self, index: u32) -> Result<(), H::Error> {
        for node in index..self.nodes[index as usize].end {
            self.halt(node)?;
            self.state.set_status(node, None);
        }
        Ok(())
    }

    #[inline]
    fn halt(&mut self, index: u32) -> Result<(), H::Error> {
        if self.state.is_live(index)
            && let Node { kind: Kind::Action(call), memory, .. } = self.nodes[index as usize]
        {
            self.state.set_live(index, false);
            self.host.halt(call, self.state.memory(memory))?;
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
    fn children(&self, index: u32) -> impl Iterator<Item = u32> + use<'a, H> {
        let (nodes, end, mut next) = (self.nodes, self.nodes[index as usize].end, index + 1);
        std::iter::from_fn(move || {
            let child = (next < end).then_some(next)?;
            next = nodes[child as usize].end;
            Some(child)
        })
    }

    /// Gives a node its turn. One that has finished keeps its result until it is reset.
    #[inline(always)]
    fn update(&mut self, index: u32) -> Update<H> {
        let starting = match self.state.status(index) {
            Some(finished @ (Success | Failure)) => return Ok(finished),
            status => status.is_none(),
        };
        let node = &self.nodes[index as usize];
        if node.is_plain { self.advance(index, node, starting) } else { self.update_watched(index, node, starting) }
    }

    fn update_watched(&mut self, index: u32, node: &Node, starting: bool) -> Update<H> {
        match self.advance_with_attributes(index, node, starting) {
            Err(Unwind::Guard(link)) if self.program.guards[link as usize].node == index => {
                self.abort(index)?;
                // In its first tick a node is not yet running, so the abort passes over what it has started.
                (index..node.end).try_for_each(|below| self.halt(below))?;
                let status = self.program.guards[link as usize].guard.succeeds_on_abort.into();
                self.state.set_status(index, Some(status));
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
        let link = &self.program.guards[index as usize];
        self.ask_guards(link.outer)?;
        if self.host.condition(link.guard.call)? == link.guard.expects { Ok(()) } else { Err(Unwind::Guard(index)) }
    }

    fn callback(&mut self, call: Option<u32>, exit: Option<Exit>) -> Result<(), H::Error> {
        call.map_or(Ok(()), |call| self.host.callback(call, exit))
    }

    /// Does the node's own work.
    fn advance(&mut self, index: u32, node: &Node, starting: bool) -> Update<H> {
        let status = match node.kind {
            Kind::Action(call) => self.action(index, call, node.memory, starting)?,
            Kind::Condition(call) => self.host.condition(call)?.into(),
            Kind::Wait(duration) => self.wait(index, duration, node.memory, starting)?,
            Kind::Root => self.update(index + 1)?,
            Kind::Flip => self.update(index + 1)?.flipped(),
            Kind::Succeed | Kind::Fail => match self.update(index + 1)? {
                Running => Running,
                _ => matches!(node.kind, Kind::Succeed).into(),
            },
            Kind::Sequence => self.in_turn(index, Success)?,
            Kind::Selector => self.in_turn(index, Failure)?,
            Kind::Parallel => self.together(index, Failure, true)?,
            Kind::Race => self.together(index, Success, true)?,
            Kind::All => self.together(index, Success, false)?,
            Kind::Lotto(weights) => self.lotto(index, weights, starting)?,
            Kind::Repeat(rounds) => self.rounds(index, rounds, node.memory, Success, starting)?,
            Kind::Retry(rounds) => self.rounds(index, rounds, node.memory, Failure, starting)?,
        };
        self.state.set_status(index, Some(status));
        Ok(status)
    }

    #[inline]
    fn action(&mut self, index: u32, call: u32, at: u32, starting: bool) -> Result<Status, H::Error> {
        let mut memory = if starting { 0 } else { self.state.memory(at) };
        let status = self.host.action(call, starting, &mut memory)?;
        self.state.set_memory(at, memory);
        self.state.set_live(index, status == Running);
        Ok(status)
    }

    fn wait(&mut self, index: u32, duration: Amount, at: u32, starting: bool) -> Result<Status, H::Error> {
        let duration = self.amount(index, duration, starting)?;
        self.state.set_status(index, Some(Running));
        let Some(milliseconds) = duration else { return Ok(Running) };
        let before = if starting { 0.0 } else { f64::from_bits(self.state.memory(at)) };
        let waited = before + self.host.elapsed()? * 1000.0;
        self.state.set_memory(at, waited.to_bits());
        Ok(if waited >= milliseconds as f64 { Success } else { Running })
    }

    /// Goes from child to child for as long as they end with `go_on`.
    #[inline(always)]
    fn in_turn(&mut self, index: u32, go_on: Status) -> Update<H> {
        for child in self.children(index) {
            let status = self.update(child)?;
            if status != go_on {
                return Ok(status);
            }
        }
        Ok(go_on)
    }

    /// Updates every child. One that ends with `decisive` settles the result, at once or when all have ended.
    fn together(&mut self, index: u32, decisive: Status, at_once: bool) -> Update<H> {
        let (mut decided, mut running) = (false, false);
        for child in self.children(index) {
            let status = self.update(child)?;
            decided |= status == decisive;
            running |= status == Running;
        }
        if decided && at_once {
            self.state.set_status(index, Some(decisive));
            self.children(index).try_for_each(|child| self.abort(child))?;
        } else if running {
            return Ok(Running);
        }
        Ok(if decided { decisive } else { decisive.flipped() })
    }

    fn lotto(&mut self, index: u32, weights: u32, starting: bool) -> Update<H> {
        if starting {
            // A weight of 0 counts as 1, as in mistreevous.
            let tickets = self.program.weights[weights as usize].iter().map(|&weight| u64::from(weight.max(1)));
            let total: u64 = tickets.clone().sum();
            let winner = ((self.host.random()? * total as f64) as u64).min(total - 1);
            let mut sold = 0;
            let losers = tickets.take_while(|count| {
                sold += count;
                sold <= winner
            });
            self.state.set_drawn(index, losers.count() as u32);
        }
        self.update(self.children(index).nth(self.state.drawn(index) as usize).unwrap_or(index + 1))
    }

    /// Runs the child again each time it ends with `again`. At most one round ends in a tick.
    fn rounds(&mut self, index: u32, rounds: Amount, at: u32, again: Status, starting: bool) -> Update<H> {
        let child = index + 1;
        if starting {
            self.reset(child)?;
            self.state.set_memory(at, 0);
        }
        let done = self.state.memory(at);
        if self.amount(index, rounds, starting)?.is_some_and(|rounds| done >= rounds) {
            return Ok(again);
        }
        self.state.set_status(index, Some(Running));
        if self.state.status(child) == Some(again) {
            self.reset(child)?;
        }
        let status = self.update(child)?;
        if status != again {
            return Ok(status);
        }
        self.state.set_memory(at, done.saturating_add(1));
        Ok(Running)
    }

    /// The node's count or duration for this run, drawn now if it is starting.
    fn amount(&mut self, index: u32, amount: Amount, starting: bool) -> Result<Option<u64>, H::Error> {
        Ok(match amount {
            Amount::Endless => None,
            Amount::Exactly(count) => Some(count.into()),
            Amount::Between(least, most) => {
                if starting {
                    let drawn = self.host.random()? * (f64::from(most - least) + 1.0) + f64::from(least);
                    self.state.set_drawn(index, (drawn as u32).clamp(least, most) - least);
                }
                Some(u64::from(least) + u64::from(self.state.drawn(index)))
            }
        })
    }
}
