//! A runner's state as bytes that every later release reads. `docs/trees.md` gives the format.
//!
//! It goes node by node, so it does not depend on how a state's words are laid out.

use wayfolk_core::stored::Stored;
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{DVec3, Rng, StableHasher};

use crate::definition::Kind;
use crate::program::Program;
use crate::state::{MAX_PAYLOAD, StateWords};
use crate::steering::{FollowState, Follower, LastPlan, Replanning};
use crate::{BoundTree, Runner, Status};

const MAGIC: u64 = u64::from_le_bytes(*b"WAYFTREE");
const VERSION: u64 = 1;

/// Why a saved state was not restored. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The bytes are something else.
    #[error("these bytes are not a tree's saved state")]
    NotAState,
    /// It has this format version, from a later release.
    #[error("the saved state has format version {0}; this release reads up to {VERSION}")]
    TooNew(u64),
    /// It is corrupt or cut short.
    #[error("the saved state is damaged or cut short")]
    Damaged,
    /// The runner's tree has another shape.
    #[error("the state was saved from a tree with other nodes or functions")]
    OtherTree,
}

/// A hash of a tree's structure and function names. Numbers, arguments and labels are left out, so that a tree can be
/// tuned and its saves still fit.
fn shape(program: &Program) -> u64 {
    let mut hasher = StableHasher::default();
    for node in &program.nodes {
        let has_call = matches!(node.kind, Kind::Action | Kind::Condition | Kind::Choice);
        let function = if has_call { &*program.calls[node.operand as usize].name } else { "" };
        hasher.bytes(format!("{} {} {function}\n", node.kind.keyword(), node.end).as_bytes());
    }
    hasher.finish()
}

impl<C, S> BoundTree<C, S> {
    /// For a world's snapshot: a hash of the tree's shape, and one of its numbers and arguments too. Both hold its
    /// name.
    #[doc(hidden)]
    pub fn fingerprints(&self) -> [u64; 2] {
        let Program { nodes, guards, calls, weights, .. } = &*self.tree().program;
        let calls: Vec<_> = calls.iter().map(|call| (&call.name, &call.arguments)).collect();
        let whole = checksum(format!("{nodes:?}{guards:?}{calls:?}{weights:?}").as_bytes());
        let name = self.0.name.as_ref().map_or(0, |name| checksum(name.as_bytes()));
        [shape(&self.tree().program) ^ name, whole ^ name]
    }

    /// A number that only its clones share, while it lives.
    #[doc(hidden)]
    pub fn address(&self) -> usize {
        std::sync::Arc::as_ptr(&self.0).addr()
    }
}

fn checksum(bytes: &[u8]) -> u64 {
    let mut hasher = StableHasher::default();
    hasher.bytes(bytes);
    hasher.finish()
}

impl<C, S> Runner<C, S> {
    /// All that ticks have changed. The character, the diagnostics and the replanning options are not part of it.
    pub fn save(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, VERSION, shape(&self.tree.tree().program)].map(u64::to_le_bytes).concat();
        self.write_state(&mut |number| bytes.extend(number.to_le_bytes()));
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    fn write_state(&self, write: &mut dyn FnMut(u64)) {
        let program = &*self.tree.tree().program;
        let mut words = self.words.clone();
        let state = StateWords::of(&mut words);
        for number in [self.steps, self.random.state(), program.clock.map_or(0, |clock| state.memory(clock))] {
            write(number);
        }
        for (index, node) in (0..).zip(&program.nodes) {
            let status = state.status(index).map_or(0, |status| status as u64);
            // The root's payload is only a shortcut, which the next tick finds again.
            let payload = if index == 0 { 0 } else { state.payload(index) };
            write(status | u64::from(state.is_live(index)) << 8 | u64::from(payload) << 32);
            write(if node.kind.has_memory() { state.memory(node.memory) } else { 0 });
        }
        if let Some(follower) = &self.follower
            && let FollowState { route, next, last_plan: Some(plan) } = &follower.follow_state
        {
            for number in [plan.found.into(), plan.revision, plan.age.to_bits(), *next] {
                write(number);
            }
            for coordinate in [plan.target].iter().chain(route).flat_map(DVec3::to_array) {
                write(coordinate.to_bits());
            }
        }
    }

    /// Goes back to a state that [`save`](Self::save) gave, on any platform, for a tree of the same nodes and
    /// functions.
    ///
    /// No function is called, so restore the character with it.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), RestoreError> {
        let (chunks, extra) = bytes.as_chunks();
        let numbers: Vec<_> = chunks.iter().copied().map(u64::from_le_bytes).collect();
        match numbers[..] {
            [MAGIC, version, ..] if version > VERSION => Err(RestoreError::TooNew(version)),
            [MAGIC, VERSION, saved_shape, ref state @ .., sum]
                if extra.is_empty() && sum == checksum(&bytes[..bytes.len() - 8]) =>
            {
                let fits = saved_shape == shape(&self.tree.tree().program);
                if fits { self.read_state(state) } else { Err(RestoreError::OtherTree) }
            }
            [MAGIC, ..] => Err(RestoreError::Damaged),
            _ => Err(RestoreError::NotAState),
        }
    }

    /// For a world's snapshot: the state, and the replanning options.
    #[doc(hidden)]
    pub fn store(&self, out: &mut Writer) {
        let mut numbers = Vec::new();
        self.write_state(&mut |number| numbers.push(number));
        let options = self.follower.as_ref().and_then(|follower| follower.options);
        let options = options.map(|own| [own.max_age, own.target_move_distance, own.retry_after].map(f64::to_bits));
        (numbers, options).write(out);
    }

    /// Reads what [`store`](Self::store) wrote.
    #[doc(hidden)]
    pub fn load(&mut self, input: &mut Reader<'_>) {
        let (numbers, options) = <(Vec<u64>, Option<[u64; 3]>)>::read(input);
        input.require(self.read_state(&numbers).is_ok(), "a tree's state does not fit the tree");
        if let Some([max_age, target_move_distance, retry_after]) = options.map(|bits| bits.map(f64::from_bits)) {
            self.set_replanning(Some(Replanning { max_age, target_move_distance, retry_after }));
        }
    }

    fn read_state(&mut self, numbers: &[u64]) -> Result<(), RestoreError> {
        let program = &*self.tree.tree().program;
        let &[steps, random, clock, ref rest @ ..] = numbers else { return Err(RestoreError::Damaged) };
        let (nodes, follow_state) = rest.split_at_checked(2 * program.nodes.len()).ok_or(RestoreError::Damaged)?;
        let (words, follow_state) =
            read_words(program, clock, nodes).zip(read_follow_state(follow_state)).ok_or(RestoreError::Damaged)?;
        self.words = words;
        self.steps = steps;
        self.random = Rng::new(random);
        if self.follower.is_some() || follow_state.last_plan.is_some() {
            self.follower.get_or_insert_with(|| Box::new(Follower::eager())).follow_state = follow_state;
        }
        Ok(())
    }
}

/// Reads past what [`Runner::store`] wrote.
#[doc(hidden)]
pub fn skip_stored_runner(input: &mut Reader<'_>) {
    <(Vec<u64>, Option<[u64; 3]>)>::read(input);
}

fn read_words(program: &Program, clock: u64, nodes: &[u64]) -> Option<Box<[u32]>> {
    let mut words = vec![0; program.state_words as usize].into_boxed_slice();
    let state = StateWords::of(&mut words);
    if let Some(at) = program.clock {
        state.set_memory(at, clock);
    }
    for ((index, node), &[header, memory]) in (0..).zip(&program.nodes).zip(nodes.as_chunks().0) {
        let is_live = header >> 8 & 1 == 1;
        let payload = (header >> 32) as u32;
        if payload > MAX_PAYLOAD || (index == 0 && payload != 0) || (is_live && node.kind != Kind::Action) {
            return None;
        }
        state.set_status(index, Status::from_header(header as u32));
        state.set_live(index, is_live);
        state.set_payload(index, payload);
        if node.kind.has_memory() {
            state.set_memory(node.memory, memory);
        }
    }
    Some(words)
}

fn read_follow_state(numbers: &[u64]) -> Option<FollowState> {
    let &[found, revision, age, next, ref points @ ..] = numbers else {
        return numbers.is_empty().then(FollowState::default);
    };
    let (points, []) = points.as_chunks() else { return None };
    let mut points = points.iter().map(|point| DVec3::from(point.map(f64::from_bits)));
    let plan = LastPlan { target: points.next()?, revision, age: f64::from_bits(age), found: found == 1 };
    Some(FollowState { route: points.collect(), next, last_plan: Some(plan) })
}
