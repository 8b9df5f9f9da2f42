//! Random trees that mix both dialects, with guards: who is halted, how much a tick does, and what a save holds.

use std::collections::BTreeSet;

use wayfolk_behavior::{BoundTree, Call, Leaves, NodeSnapshot, Runner, Status, Tree};
use wayfolk_core::{Random, Rng};

const LEAVES: &str = "action[Act]|action[Act]|action[Act]|condition[Maybe]|wait[0,300]|delay[250]";
const DECORATORS: &str = "flip|succeed|fail|repeat|repeat[1,3]|retry|retry[2]|loop|loop[2]|timeout[300]|cooldown[400]";
const COMPOSITES: &str = "sequence|selector|parallel|race|all|lotto|resetting_sequence|resetting_selector|\
    reactive_sequence|reactive_selector|parallel_all|parallel_any|utility[0.2]";
const ATTRIBUTES: &str = "|||||| while(Mostly)| until(Maybe) then succeed| exit(Leave)| entry(Enter) exit(Leave)";

fn pick(rng: &mut Rng, choices: &'static str) -> &'static str {
    choices.split('|').nth(rng.next_u64() as usize % choices.split('|').count()).unwrap()
}

fn write_node(rng: &mut Rng, depth: u32) -> String {
    let (family, attributes) = (if depth == 0 { 0 } else { rng.next_u64() % 7 }, pick(rng, ATTRIBUTES));
    let (head, count) = match family {
        0 => return format!("{}{attributes} ", pick(rng, LEAVES)),
        1 | 2 => (pick(rng, DECORATORS), 1),
        _ => (pick(rng, COMPOSITES), 1 + rng.next_u64() % 3),
    };
    let child = |_| match write_node(rng, depth - 1) {
        child if head.starts_with("utility") => format!("choice[Score]{{{child}}}"),
        child => child,
    };
    format!("{head}{attributes}{{{}}}", (0..count).map(child).collect::<String>())
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Ledger {
    dice: Rng,
    runs: u64,
    owed_a_halt: BTreeSet<u64>,
    ticked: BTreeSet<u64>,
    halts: u32,
    leaf_calls: usize,
}

impl Ledger {
    fn act(&mut self, call: &mut Call) -> Status {
        self.leaf_calls += 1;
        if call.is_starting() {
            self.runs += 1;
            *call.memory() = self.runs;
            self.owed_a_halt.insert(self.runs);
        }
        assert!(self.owed_a_halt.contains(call.memory()), "ticked after its halt");
        assert!(self.ticked.insert(*call.memory()), "ticked twice");
        match self.dice.unit() {
            ..0.6 => Status::Running,
            roll => (self.owed_a_halt.remove(call.memory()) && roll < 0.8).into(),
        }
    }

    fn tick(&mut self, runner: &mut Runner<Self>) -> Status {
        self.ticked.clear();
        self.leaf_calls = 0;
        runner.tick(self, &(), 0.1).unwrap()
    }
}

fn random_tree(seed: u64) -> (String, BoundTree<Ledger>) {
    let mut leaves = Leaves::new();
    leaves.action("Act", Ledger::act).on_halt(|ledger, call| {
        assert!(ledger.owed_a_halt.remove(call.memory()), "halted twice, or after it finished");
        ledger.halts += 1;
    });
    leaves.condition("Maybe", |ledger, _| ledger.dice.unit() < 0.3);
    leaves.condition("Mostly", |ledger, _| ledger.dice.unit() < 0.93);
    leaves.score("Score", |ledger, _| ledger.dice.unit());
    leaves.callback("Enter", |ledger, _| ledger.leaf_calls += 1);
    leaves.callback("Leave", |_, _| {});
    let text = format!("root{{{}}}", write_node(&mut Rng::new(seed), 5));
    let tree = Tree::from_mdsl(&text).unwrap().bind(&leaves).unwrap();
    (text, tree)
}

/// The actions that have the turn: those that are running, below nodes that all are.
fn actions_with_the_turn(node: &NodeSnapshot) -> usize {
    let below: usize = node.children().iter().map(actions_with_the_turn).sum();
    if node.status() == Some(Status::Running) { below + usize::from(node.kind() == "action") } else { 0 }
}

#[test]
fn each_running_leaf_is_halted_exactly_once_in_the_tick_that_takes_its_turn() {
    let mut halts = 0;
    for seed in 0..2000 {
        let (text, tree) = random_tree(seed);
        let (mut runner, mut ledger) = (tree.runner(seed), Ledger { dice: Rng::new(seed), ..Ledger::default() });
        for _ in 0..40 {
            ledger.tick(&mut runner);
            assert!(ledger.owed_a_halt.is_subset(&ledger.ticked), "one lost its turn with no halt: {text}");
            assert_eq!(ledger.owed_a_halt.len(), actions_with_the_turn(&runner.snapshot()), "{text}");
        }
        runner.reset(&mut ledger, &());
        assert!(ledger.owed_a_halt.is_empty(), "{text}");
        halts += ledger.halts;
    }
    assert!(halts > 10_000, "{halts}");
}

#[test]
fn a_tick_ends_having_started_each_node_at_most_once() {
    for seed in 0..2000 {
        let (text, tree) = random_tree(seed);
        let (mut runner, mut ledger) = (tree.runner(seed), Ledger { dice: Rng::new(!seed), ..Ledger::default() });
        for _ in 0..40 {
            ledger.tick(&mut runner);
            assert!(ledger.leaf_calls <= text.matches("[Act]").count() + text.matches("(Enter)").count(), "{text}");
        }
    }
}

#[test]
fn a_restored_runner_goes_on_as_the_saved_one_does_whatever_its_diagnostics() {
    for seed in 0..400 {
        let (text, tree) = random_tree(seed);
        let (mut runner, mut ledger) = (tree.runner(seed), Ledger { dice: Rng::new(seed), ..Ledger::default() });
        (0..seed % 20).for_each(|_| _ = ledger.tick(&mut runner));
        let (mut restored, mut copy) = (tree.runner(999), ledger.clone());
        restored.restore(&runner.save()).unwrap();
        restored.keep_history(8);
        for _ in 0..20 {
            assert_eq!(ledger.tick(&mut runner), copy.tick(&mut restored), "{text}");
            assert_eq!((&ledger, runner.save()), (&copy, restored.save()), "{text}");
        }
    }
}
