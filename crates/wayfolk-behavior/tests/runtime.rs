//! The runtime's own promises: small state, bounded ticks, and hosts that throw or re-enter.

use std::cell::Cell;

use wayfolk_behavior::{BoundTree, Exit, Host, Leaves, Status, TickError, Tree};
use wayfolk_core::Rng;

fn counting(text: &str) -> BoundTree<u32> {
    let mut leaves = Leaves::new();
    leaves.action("Miss", |calls: &mut u32, _| {
        *calls += 1;
        Status::Failure
    });
    Tree::from_mdsl(text).unwrap().bind(&leaves).unwrap()
}

#[test]
fn the_largest_state_of_twenty_nodes_fits_in_256_bytes() {
    let text = format!("root {{ {} wait [1, 9] {} }}", "repeat [1, 9] { ".repeat(18), "}".repeat(18));
    let state = counting(&text).new_state();
    assert!(size_of_val(&state) + size_of_val(state.words()) <= 256);
}

#[test]
fn an_endless_retry_around_an_instant_failure_returns_running() {
    let (tree, mut calls) = (counting("root { retry { action [Miss] } }"), 0);
    assert_eq!(tree.tick(&mut tree.new_state(), &mut calls, &(), &mut Rng::new(0), 1.0), Ok(Status::Running));
    assert_eq!(calls, 1);
}

#[test]
fn a_bad_time_or_another_trees_state_changes_nothing() {
    let (tree, mut calls) = (counting("root { action [Miss] }"), 0);
    let mut tick = |mut state, seconds: f64| tree.tick(&mut state, &mut calls, &(), &mut Rng::new(0), seconds);
    for seconds in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(tick(tree.new_state(), seconds), Err(TickError::InvalidTime(_))));
    }
    assert_eq!(tick(counting("root { wait }").new_state(), 1.0), Err(TickError::WrongState));
    assert_eq!(calls, 0);
}

/// A host like a script engine's: it looks names up at each call, and its functions throw and call back in.
struct Script<'a> {
    tree: &'a Tree,
    state: &'a [Cell<u32>],
    throws: bool,
    halts: u32,
}

impl Host for Script<'_> {
    type Error = &'static str;

    fn action(&mut self, call: u32, _: bool, _: &mut u64) -> Result<Status, Self::Error> {
        match &*self.tree.calls()[call as usize].name {
            "Throw" if self.throws => Err("thrown"),
            "Reset" => self.tree.reset_with(self.state, self).map(|()| Status::Success),
            _ => Ok(Status::Running),
        }
    }

    fn halt(&mut self, _: u32, _: u64) -> Result<(), Self::Error> {
        self.halts += 1;
        Ok(())
    }

    fn condition(&mut self, _: u32) -> Result<bool, Self::Error> {
        Err("no conditions")
    }

    fn callback(&mut self, _: u32, _: Option<Exit>) -> Result<(), Self::Error> {
        Err("no callbacks")
    }

    fn elapsed(&mut self) -> Result<f64, Self::Error> {
        Err("no clock")
    }

    fn random(&mut self) -> Result<f64, Self::Error> {
        Err("no dice")
    }
}

#[test]
fn a_host_may_throw_and_may_reset_the_tree_from_inside_a_tick() {
    let tree = Tree::from_mdsl("root { all { action [Walk] action [Throw] action [Reset] } }").unwrap();
    let state: Vec<_> = tree.new_state().words().iter().copied().map(Cell::new).collect();
    let mut script = Script { tree: &tree, state: &state, throws: true, halts: 0 };
    assert_eq!(tree.tick_with(&state, &mut script), Err("thrown"));
    script.throws = false;
    assert_eq!(tree.tick_with(&state, &mut script), Ok(Status::Running));
    assert_eq!(script.halts, 2);
}
