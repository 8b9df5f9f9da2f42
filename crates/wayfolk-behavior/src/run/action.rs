//! Actions: their turns, their halts, and results that come later.
//!
//! An action's drawn number is the serial of its last deferral, then two bits: 0, or the status that it answers in place
//! of being called. A handle with another serial is stale.

use super::Run;
use crate::definition::Kind;
use crate::state::{MAX_DRAWN, Words};
use crate::tree::{Node, Program};
use crate::{Completion, Host, Status, Turn};

const ANSWER: u32 = 0b11;
const SERIAL: u32 = MAX_DRAWN & !ANSWER;

impl<H: Host> Run<'_, H> {
    #[inline(always)]
    pub(super) fn action(&mut self, index: u32, node: &Node, starting: bool) -> Result<Status, H::Error> {
        let drawn = self.state.drawn(index);
        if let Some(answer) = Status::from_header(drawn).filter(|_| !starting) {
            self.state.set_live(index, answer == Status::Running);
            return Ok(answer);
        }
        let memory = if starting { 0 } else { self.state.memory(node.memory) };
        let completion = Completion { node: index, serial: ((drawn | ANSWER) + 1) & SERIAL };
        let mut turn = Turn { starting, memory, completion, deferred: false };
        let status = self.host.action(node.operand, &mut turn)?;
        self.state.set_memory(node.memory, turn.memory);
        self.state.set_drawn(index, if turn.deferred { completion.serial | status as u32 } else { drawn & SERIAL });
        self.state.set_live(index, status == Status::Running);
        Ok(status)
    }

    #[inline]
    pub(super) fn halt(&mut self, index: u32) -> Result<(), H::Error> {
        if self.state.is_live(index) {
            let node = &self.nodes[index as usize];
            self.state.set_live(index, false);
            self.host.halt(node.operand, self.state.memory(node.memory))?;
        }
        Ok(())
    }
}

pub(crate) fn complete(
    program: &Program,
    state: Words,
    Completion { node, serial }: Completion,
    success: bool,
) -> bool {
    let is_waiting = (node as usize) < program.nodes.len()
        && state.is_live(node)
        && state.drawn(node) == serial | Status::Running as u32;
    if is_waiting {
        state.set_drawn(node, serial & SERIAL | Status::from(success) as u32);
    }
    is_waiting
}

/// Starts the serials at `salt`, so that one character's handles do not fit another's actions.
pub(crate) fn salt(program: &Program, state: Words, salt: u32) {
    let actions = (0..).zip(&program.nodes).filter(|(_, node)| node.kind == Kind::Action);
    actions.for_each(|(index, _)| state.set_drawn(index, salt & SERIAL));
}
