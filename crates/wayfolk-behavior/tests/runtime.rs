//! The runtime's own promises: small state, bounded ticks, late results, saves, and hosts that throw or re-enter.

use std::cell::Cell;

use wayfolk_behavior::{BoundTree, Completion, Exit, Host, Leaves, RestoreError, Runner, Status, Tree, Turn, nodes};

use Status::{Failure, Running, Success};

#[derive(Default)]
struct Tally {
    calls: u32,
    halts: u32,
    exits: u32,
    handle: Option<Completion>,
}

fn counting(node: &str) -> BoundTree<Tally> {
    let mut leaves = Leaves::<Tally>::new();
    leaves.action("Miss", |tally, _| {
        tally.calls += 1;
        Failure
    });
    leaves.action("Work", |tally, _| tally.calls += 1).on_halt(|tally, _| tally.halts += 1);
    leaves.action("Send", |tally, call| tally.handle = Some(call.defer())).on_halt(|tally, _| tally.halts += 1);
    leaves.condition("IsFresh", |tally, _| tally.calls == 0);
    leaves.callback("Leave", |tally, _| tally.exits += 1);
    Tree::from_mdsl(&format!("root {{ {node} }}")).unwrap().bind(&leaves).unwrap()
}

fn ticks(runner: &mut Runner<Tally>, tally: &mut Tally, count: usize) -> Vec<Status> {
    (0..count).map(|_| runner.tick(tally, &(), 1.0).unwrap()).collect()
}

#[test]
fn a_runner_takes_56_bytes_and_at_most_12_a_node_and_shares_its_tree() {
    let tree = counting(&format!("{} wait [1, 9] {}", "repeat [1, 9] { ".repeat(18), "}".repeat(18)));
    let memory = allocation_counter::measure(|| drop(tree.runner(0)));
    assert!(size_of::<Runner<Tally>>() <= 56 && memory.bytes_total <= 20 * 12 && memory.count_total == 1);
}

#[test]
fn a_runner_of_twenty_nodes_with_fourteen_actions_fits_in_256_bytes() {
    let plans = [3, 4, 3, 4].map(|actions| format!("sequence {{ {} }}", "action [Work] ".repeat(actions)));
    let tree = counting(&format!("selector {{ {} }}", plans.concat()));
    let bytes = size_of::<Runner<Tally>>() as u64 + allocation_counter::measure(|| drop(tree.runner(0))).bytes_total;
    assert!(tree.tree().node_count() == 20 && bytes <= 256, "{bytes}");
}

#[test]
fn a_tick_allocates_nothing_with_diagnostics_off_or_with_a_full_history() {
    let node =
        "race { repeat { lotto { action [Miss] wait [0, 3000] } } timeout [2500] { action [Send] exit(Leave) } }";
    let (mut runner, mut tally) = (counting(node).runner(0), Tally::default());
    for capacity in [0, 16] {
        runner.keep_history(capacity);
        ticks(&mut runner, &mut tally, capacity);
        let run = || (0..100).for_each(|_| _ = runner.tick(&mut tally, &(), 1.0));
        assert_eq!(allocation_counter::measure(run).count_total, 0);
    }
}

#[test]
fn an_endless_retry_around_an_instant_failure_returns_running() {
    let mut tally = Tally::default();
    assert_eq!(ticks(&mut counting("retry { action [Miss] }").runner(0), &mut tally, 1), [Running]);
    assert_eq!(tally.calls, 1);
}

#[test]
fn mdsl_keeps_its_differences_from_trees_built_in_code() {
    for (node, results, [calls, halts, exits]) in [
        ("action [Work]", &[Running, Running][..], [2, 0, 0]),
        ("parallel { flip { action [Miss] } wait [2000] }", &[Running, Success], [1, 0, 0]),
        ("parallel { action [Miss] action [Work] }", &[Failure], [2, 1, 0]),
        ("repeat { action [Miss] }", &[Failure], [1, 0, 0]),
        ("repeat [2] { wait [0] }", &[Running, Running, Success], [0, 0, 0]),
        ("retry [1] { action [Miss] }", &[Running, Failure], [1, 0, 0]),
        ("action [Work] until(IsFresh) entry(Leave) step(Leave) exit(Leave)", &[Failure], [0, 0, 0]),
        ("all while(IsFresh) exit(Leave) { action [Work] exit(Leave) wait }", &[Failure], [1, 1, 0]),
        ("branch [A] } root [A] until(IsFresh) exit(Leave) { wait [0]", &[Success], [0, 0, 0]),
    ] {
        let mut tally = Tally::default();
        assert_eq!(ticks(&mut counting(node).runner(0), &mut tally, results.len()), results, "{node}");
        assert_eq!([tally.calls, tally.halts, tally.exits], [calls, halts, exits], "{node}");
    }
    let (mut runner, mut tally) = (counting("action [Work] exit(Leave)").runner(0), Tally::default());
    ticks(&mut runner, &mut tally, 1);
    runner.reset(&mut tally, &());
    assert_eq!((tally.halts, tally.exits), (1, 0));
}

#[test]
fn a_seed_or_the_hosts_source_drives_a_lotto_in_which_a_weight_of_0_counts_as_1() {
    let tree = counting("lotto [0, 3] { action [Miss] wait [0] }");
    let drawn = |seed| ticks(&mut tree.runner(seed), &mut Tally::default(), 40);
    assert!(drawn(1) == drawn(1) && drawn(1) != drawn(2));
    for (roll, expected) in [(0.24, Failure), (0.25, Success), (7.0, Success), (f64::NAN, Failure)] {
        assert_eq!(tree.runner(0).tick_with_random(&mut Tally::default(), &(), &mut || roll, 0.0), Ok(expected));
    }
}

#[test]
fn a_bad_time_changes_nothing() {
    let (mut runner, mut tally) = (counting("action [Miss]").runner(0), Tally::default());
    let before = runner.save();
    assert!([-1.0, f64::NAN, f64::INFINITY].iter().all(|&seconds| runner.tick(&mut tally, &(), seconds).is_err()));
    assert_eq!((tally.calls, runner.save()), (0, before));
}

#[test]
fn a_deferred_action_is_called_once_and_ends_by_its_own_handle_and_no_other() {
    let in_code = nodes::action(|tally: &mut Tally, call| tally.handle = Some(call.defer()));
    for tree in [counting("action [Send]"), in_code.build().unwrap()] {
        let (mut runner, mut other, mut tally) = (tree.runner(1), tree.runner(2), Tally::default());
        let mut start = |runner: &mut Runner<Tally>| {
            runner.reset(&mut tally, &());
            assert_eq!(ticks(runner, &mut tally, 1), [Running]);
            let handle = tally.handle.take().unwrap();
            assert_eq!((ticks(runner, &mut tally, 2), tally.handle), (vec![Running; 2], None));
            handle
        };
        let (others, halted, own) = (start(&mut other), start(&mut runner), start(&mut runner));
        assert!([halted, others, Completion::from_bits(u64::MAX)].iter().all(|&handle| !runner.complete(handle, true)));
        assert!(runner.complete(Completion::from_bits(own.to_bits()), false) && !runner.complete(own, true));
        assert_eq!(ticks(&mut runner, &mut tally, 2), [Failure, Running]);
    }
}

const SAVED: &str =
    "all { cooldown [9000] { wait [0] } sequence { action [Send] wait [2000, 5000] } loop [4] { delay [1] } }";

#[test]
fn a_state_saved_in_format_version_1_opens_whole() {
    let (mut runner, mut tally) = (counting(SAVED).runner(0), Tally::default());
    runner.restore(include_bytes!("fixtures/version-1.state")).unwrap();
    assert_eq!(runner.running().collect::<Vec<_>>(), ["wait"]);
    assert_eq!(ticks(&mut runner, &mut tally, 4), [Running, Running, Success, Running]);
    assert_eq!(runner.snapshot().children()[0].children()[0].status(), Some(Failure));
}

#[test]
fn a_damaged_save_or_another_trees_is_refused_and_changes_nothing() {
    let (mut runner, saved) = (counting(SAVED).runner(0), include_bytes!("fixtures/version-1.state"));
    let before = runner.save();
    for at in 0..saved.len() {
        let mut damaged = saved.to_vec();
        damaged[at] ^= 0x10;
        assert!(runner.restore(&damaged).is_err() && runner.restore(&saved[..at]).is_err());
    }
    assert_eq!(runner.restore(b"WAYFTREE\x02\0\0\0\0\0\0\0"), Err(RestoreError::TooNew(2)));
    assert_eq!(runner.save(), before);
    let restored = |from, to| counting(&SAVED.replace(from, to)).runner(0).restore(saved);
    assert_eq!([restored("Send", "Work"), restored("9000", "5")], [Err(RestoreError::OtherTree), Ok(())]);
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

    fn action(&mut self, call: u32, _: &mut Turn) -> Result<Status, Self::Error> {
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

    fn score(&mut self, _: u32) -> Result<f64, Self::Error> {
        Err("no scores")
    }

    fn changed(&mut self, _: u32, _: Option<Status>, _: Option<Status>) -> Result<(), Self::Error> {
        Ok(())
    }

    fn elapsed(&mut self, _: u32, _: bool) -> Result<f64, Self::Error> {
        Err("no clock")
    }

    fn random(&mut self) -> Result<f64, Self::Error> {
        Err("no dice")
    }
}

#[test]
fn a_host_may_throw_and_may_reset_the_tree_from_inside_a_tick() {
    let tree = Tree::from_mdsl("root { all { action [Walk] action [Throw] action [Reset] } }").unwrap();
    let state: Vec<_> = tree.new_state(0).iter().copied().map(Cell::new).collect();
    let mut script = Script { tree: &tree, state: &state, throws: true, halts: 0 };
    assert_eq!(tree.tick_with(&state, &mut script), Err("thrown"));
    script.throws = false;
    assert_eq!(tree.tick_with(&state, &mut script), Ok(Status::Running));
    assert_eq!(script.halts, 2);
}
