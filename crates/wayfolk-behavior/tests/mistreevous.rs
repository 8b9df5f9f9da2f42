//! Generated trees must make the same calls and reach the same node states as in `mistreevous` 4.3.
//!
//! `oracle/record.mjs` made `oracle/recorded.tsv`. To check a longer recording, name it in `WAYFOLK_MDSL_RECORDING`.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::Write;

use wayfolk_behavior::{Call, Leaves, Status, Tree};
use wayfolk_core::{Blackboard, StableHasher, Value};

struct Lehmer(Cell<u64>);

impl Lehmer {
    fn next(&self) -> f64 {
        self.0.set(self.0.get() * 48271 % 2_147_483_647);
        self.0.get() as f64 / 2_147_483_647.0
    }
}

#[derive(Default)]
struct Scripted {
    blackboard: Blackboard,
    log: String,
    runs_started: u64,
    running: BTreeSet<u64>,
    ticked: BTreeSet<u64>,
}

impl Scripted {
    fn note(&mut self, name: &str, call: &Call<Lehmer>) -> f64 {
        let show = |value: &Value| match value {
            Value::Number(number) => number.to_string(),
            Value::Text(text) => text.to_string(),
            Value::Bool(truth) => truth.to_string(),
            _ => "null".into(),
        };
        let values: Vec<_> = call.arguments().iter().map(|argument| show(argument.value(&self.blackboard))).collect();
        write!(self.log, "{name}({})", values.join(",")).unwrap();
        call.shared().next()
    }

    fn act(&mut self, call: &mut Call<Lehmer>) -> Status {
        if call.is_starting() {
            self.runs_started += 1;
            *call.memory() = self.runs_started;
            self.running.insert(self.runs_started);
        }
        assert!(self.running.contains(call.memory()), "an action was ticked after its halt");
        assert!(self.ticked.insert(*call.memory()), "an action was ticked twice in one tick");
        let roll = self.note("Act", call);
        if roll >= 0.5 {
            return Status::Running;
        }
        self.running.remove(call.memory());
        (roll < 0.25).into()
    }
}

#[test]
fn trees_run_as_in_mistreevous_and_each_dropped_action_is_halted_once() {
    let mut leaves = Leaves::<Scripted, Lehmer>::new();
    leaves
        .action("Act", Scripted::act)
        .on_halt(|agent, call| assert!(agent.running.remove(call.memory()), "halted an action that was not running"));
    leaves.condition("Mostly", |agent, call| agent.note("Mostly", call) < 0.9);
    leaves.condition("Rarely", |agent, call| agent.note("Rarely", call) < 0.1);
    leaves.callback("Note", |agent, call| _ = agent.note("Note", call));
    leaves.callback("Exit", |agent, call| _ = agent.note(&format!("{:?}", call.exit().unwrap()), call));

    let recording = match std::env::var("WAYFOLK_MDSL_RECORDING") {
        Ok(path) => std::fs::read_to_string(path).unwrap(),
        Err(_) => include_str!("oracle/recorded.tsv").into(),
    };
    assert!(recording.lines().count() >= 100);
    for (seed, line) in (1..).zip(recording.lines()) {
        let (text, expected) = line.split_once('\t').unwrap();
        let tree = Tree::from_mdsl(text).unwrap().bind(&leaves).unwrap();
        let (mut state, mut agent, random) = (tree.new_state(), Scripted::default(), Lehmer(Cell::new(seed * 7919)));
        agent.blackboard.set("mood", "calm");
        for step in 0..50 {
            if step % 17 == 16 {
                tree.reset(&mut state, &mut agent, &random).unwrap();
                assert!(agent.running.is_empty(), "{text}");
            }
            agent.ticked.clear();
            let status = tree.tick(&mut state, &mut agent, &random, &mut || random.next(), 0.1).unwrap();
            assert!(agent.running.is_subset(&agent.ticked), "an action lost its turn without a halt: {text}");
            assert!(status == Status::Running || agent.running.is_empty(), "{text}");
            assert_eq!(tree.tree().running_actions(&state).count(), agent.running.len());
            for status in tree.tree().statuses(&state) {
                write!(agent.log, "{}", status.map_or(0, |status| status as u8)).unwrap();
            }
            agent.log.push('\n');
        }
        let mut hasher = StableHasher::default();
        hasher.bytes(agent.log.as_bytes());
        assert_eq!(format!("{:x}", hasher.finish()), expected, "{text}\n{}", agent.log);
    }
}
