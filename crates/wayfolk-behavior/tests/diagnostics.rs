//! Snapshots, transitions, the observer and the history.

use std::sync::{Arc, Mutex};

use wayfolk_behavior::nodes::*;
use wayfolk_behavior::{Leaves, Runner, Status, Tree};

use Status::{Failure, Running, Success};

type Log = Arc<Mutex<Vec<String>>>;

fn errand() -> Runner<Log> {
    let mut leaves = Leaves::new();
    leaves.action("Knock", |log: &mut Log, _| {
        log.lock().unwrap().push("knocks".into());
        true
    });
    let text = "root { branch [Call] } root [Call] { sequence { action [Knock] wait [2000] } }";
    Tree::from_mdsl(text).unwrap().bind(&leaves).unwrap().runner(0)
}

fn tick(runner: &mut Runner<Log>) {
    runner.tick(&mut Log::default(), &(), 1.0).unwrap();
}

#[test]
fn a_snapshot_has_ids_types_names_states_and_children_and_later_ticks_leave_it_alone() {
    let mut runner = errand();
    tick(&mut runner);
    let snapshot = runner.snapshot();
    assert_eq!(runner.running().collect::<Vec<_>>(), ["wait"]);
    tick(&mut runner);
    assert_ne!(runner.snapshot(), snapshot);
    drop(runner);
    assert_eq!(
        snapshot.to_string(),
        "root: Running\n  sequence Call: Running\n    action Knock: Success\n    wait: Running\n"
    );
    let knock = &snapshot.children()[0].children()[0];
    assert_eq!((knock.id(), knock.kind(), knock.name(), knock.status()), (2, "action", "Knock", Some(Success)));
}

#[test]
fn each_change_is_a_transition_with_a_rising_number_and_its_step() {
    let mut runner = errand();
    runner.keep_history(100);
    (0..2).for_each(|_| tick(&mut runner));
    let seen: Vec<_> =
        runner.history().map(|change| (change.sequence, change.step, change.node, change.from, change.to)).collect();
    let started = [(1, 1, 2, None, Some(Success)), (2, 1, 3, None, Some(Running)), (3, 1, 1, None, Some(Running))];
    assert_eq!(seen[..3], started);
    assert_eq!(
        seen[4..],
        [(5, 3), (6, 1), (7, 0)].map(|(number, node)| (number, 2, node, Some(Running), Some(Success)))
    );
}

#[test]
fn the_observer_is_called_at_once_and_not_after_the_tick() {
    let (mut runner, mut log) = (errand(), Log::default());
    tick(&mut runner);
    tick(&mut runner);
    let shared = log.clone();
    runner.observe(move |change| shared.lock().unwrap().push(change.name.to_string()));
    runner.tick(&mut log, &(), 1.0).unwrap();
    runner.stop_observing();
    tick(&mut runner);
    assert_eq!(log.lock().unwrap().join(" "), "root Call Knock wait knocks Knock wait Call root");
    assert_eq!(runner.history().count(), 0);
}

#[test]
fn the_history_is_off_by_default_and_is_a_ring_that_can_be_cleared() {
    let mut runner = errand();
    let numbers = |runner: &Runner<Log>| runner.history().map(|change| change.sequence).collect::<Vec<_>>();
    tick(&mut runner);
    assert!(numbers(&runner).is_empty());
    runner.keep_history(2);
    tick(&mut runner);
    assert_eq!((numbers(&runner), runner.history().last().unwrap().step), (vec![2, 3], 2));
    runner.clear_history();
    assert!(numbers(&runner).is_empty());
    tick(&mut runner);
    assert_eq!(numbers(&runner), [10, 11]);
    runner.keep_history(0);
    tick(&mut runner);
    assert!(numbers(&runner).is_empty());
}

#[test]
fn a_watching_condition_makes_no_transition_until_it_changes_and_children_are_halted_before_parents() {
    let chase = sequence([action(|_, _| Running).named("run")]).named("chase");
    let tree = reactive_sequence([condition(|sees: &mut bool, _| *sees).named("sees"), chase]).named("watch");
    let mut runner = tree.build().unwrap().runner(0);
    runner.tick(&mut true, &(), 1.0).unwrap();
    runner.keep_history(100);
    for mut sees in [true, true, false] {
        runner.tick(&mut sees, &(), 1.0).unwrap();
    }
    let seen: Vec<_> = runner.history().map(|change| (&*change.name, change.to)).collect();
    let failed = Some(Failure);
    assert_eq!(seen, [("sees", failed), ("run", None), ("chase", None), ("watch", failed), ("root", failed)]);
}
