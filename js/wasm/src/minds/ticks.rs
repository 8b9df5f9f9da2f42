//! Ticks a tree whose functions are in JavaScript. Only numbers cross, and nothing is borrowed mutably.

use std::cell::Cell;

use wayfolk::behavior::{Exit, Status, Tree};
use wayfolk_behavior::{Host, Turn};

use crate::boundary::{ask_number, handles};

/// As `Topic` in `js/src/behavior/run.ts`.
enum Topic {
    Action,
    Halt,
    Condition,
    Callback,
    Score,
    Changed,
    Elapsed,
    Random,
}

pub struct Run {
    tree: Tree,
    state: Box<[Cell<u32>]>,
    is_watched: bool,
}

impl Run {
    pub fn new(tree: &Tree, is_watched: bool) -> Self {
        Self { state: tree.new_state(0).into_iter().map(Cell::new).collect(), tree: tree.clone(), is_watched }
    }
}

/// A callback threw. JavaScript holds the error, and throws it again when the tick has ended.
pub struct Thrown;

#[inline]
fn ask(topic: Topic, first: u32, second: impl Into<f64>) -> Result<f64, Thrown> {
    ask_number(topic as u32, first, second.into()).ok_or(Thrown)
}

/// Ready is 0.
pub fn code(status: Option<Status>) -> u32 {
    status.map_or(0, |status| status as u32)
}

/// An action's answer is the code of its status, plus four times what it wants to remember.
pub fn action_result(answer: f64) -> (Status, u64) {
    let answer = answer as u64;
    ([Status::Failure, Status::Running, Status::Success, Status::Failure][answer as usize % 4], answer / 4)
}

pub fn exit_code(exit: Option<Exit>) -> u32 {
    exit.map_or(0, |exit| 1 + exit as u32)
}

impl Host for &Run {
    type Error = Thrown;

    fn action(&mut self, call: u32, turn: &mut Turn) -> Result<Status, Thrown> {
        let (status, memory) = action_result(ask(Topic::Action, call, turn.memory as f64)?);
        turn.memory = memory;
        Ok(status)
    }

    fn halt(&mut self, call: u32, memory: u64) -> Result<(), Thrown> {
        if memory == 0 { Ok(()) } else { ask(Topic::Halt, call, memory as f64).map(drop) }
    }

    fn condition(&mut self, call: u32) -> Result<bool, Thrown> {
        Ok(ask(Topic::Condition, call, 0)? != 0.0)
    }

    fn callback(&mut self, call: u32, exit: Option<Exit>) -> Result<(), Thrown> {
        ask(Topic::Callback, call, exit_code(exit)).map(drop)
    }

    fn score(&mut self, call: u32) -> Result<f64, Thrown> {
        ask(Topic::Score, call, 0)
    }

    #[inline]
    fn changed(&mut self, node: u32, from: Option<Status>, to: Option<Status>) -> Result<(), Thrown> {
        if self.is_watched { ask(Topic::Changed, node, 4 * code(from) + code(to)).map(drop) } else { Ok(()) }
    }

    fn elapsed(&mut self, timer: u32, starting: bool) -> Result<f64, Thrown> {
        ask(Topic::Elapsed, timer, starting)
    }

    fn random(&mut self) -> Result<f64, Thrown> {
        ask(Topic::Random, 0, 0)
    }
}

#[unsafe(no_mangle)]
extern "C" fn tree_tick(handle: u32) -> u32 {
    code(handles::get::<Run>(handle).and_then(|run| run.tree.tick_with(&run.state, &mut &*run).ok()))
}

#[unsafe(no_mangle)]
extern "C" fn tree_reset(handle: u32) {
    handles::get::<Run>(handle).and_then(|run| run.tree.reset_with(&run.state, &mut &*run).ok());
}

#[unsafe(no_mangle)]
extern "C" fn tree_status(handle: u32, node: u32) -> u32 {
    let run = handles::get::<Run>(handle).filter(|run| (node as usize) < run.tree.node_count());
    code(run.and_then(|run| run.tree.status_of(&run.state, node)))
}
