//! Generated trees must make the same calls, draws and changes of state as in `mistreevous` 4.3, and give the same JSON.
//!
//! `oracle/record.mjs` made `oracle/recorded.tsv`. `cargo xtask check-mdsl` makes a longer recording, and names it in
//! `WAYFOLK_MDSL_RECORDING`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::{Arc, Mutex};

use wayfolk_behavior::{Call, Completion, Definition, Leaves, NodeSnapshot, Status, TreeSettings};
use wayfolk_core::{Blackboard, StableHasher, Value};

/// The log, and the state of the Lehmer generator.
struct Script(Mutex<(String, u64)>);

impl Script {
    fn log(&self, text: &str) {
        self.0.lock().unwrap().0 += text;
    }

    fn draw(&self, call: &str) -> f64 {
        let (log, state) = &mut *self.0.lock().unwrap();
        *log += call;
        *state = *state * 48271 % 2_147_483_647;
        *state as f64 / 2_147_483_647.0
    }
}

#[derive(Default)]
struct Scripted {
    blackboard: Blackboard,
    runs_started: u64,
    /// The runs of `Act` that are owed a halt, and those that this tick called.
    running: BTreeSet<u64>,
    ticked: BTreeSet<u64>,
    /// Each with the steps until it is due, and its result.
    handles: Vec<(Completion, i32, bool)>,
}

impl Scripted {
    fn note(&mut self, name: &str, call: &Call<Script>) -> f64 {
        let show = |value: &Value| match value {
            Value::Number(number) => format!("{number:e}"),
            Value::Text(text) => text.to_string(),
            Value::Bool(truth) => truth.to_string(),
            _ => "null".into(),
        };
        let values: Vec<_> = call.arguments().iter().map(|argument| show(argument.value(&self.blackboard))).collect();
        call.shared().draw(&format!("{name}({})", values.join(",")))
    }

    fn act(&mut self, call: &mut Call<Script>) -> Status {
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

fn leaves() -> Leaves<Scripted, Script> {
    let mut leaves = Leaves::<Scripted, Script>::new();
    leaves
        .action("Act", Scripted::act)
        .on_halt(|agent, call| assert!(agent.running.remove(call.memory()), "halted an action that was not running"));
    leaves.action("Later", |agent, call| {
        let roll = (agent.note("Later", call) * 6.0) as i32;
        agent.handles.push((call.defer(), roll >> 1, roll % 2 == 1));
    });
    leaves.condition("Mostly", |agent, call| agent.note("Mostly", call) < 0.9);
    leaves.condition("Rarely", |agent, call| agent.note("Rarely", call) < 0.1);
    leaves.callback("Note", |agent, call| _ = agent.note("Note", call));
    leaves.callback("Exit", |agent, call| _ = agent.note(&format!("{:?}", call.exit().unwrap()), call));
    leaves
}

fn code(status: Option<Status>) -> u8 {
    status.map_or(0, |status| status as u8)
}

fn write_states(node: &NodeSnapshot, states: &mut String) {
    write!(states, "{}", code(node.status())).unwrap();
    node.children().iter().for_each(|child| write_states(child, states));
}

fn log_of(definition: &Definition, settings: &TreeSettings, line: u64) -> String {
    let mut runner = definition.compile(settings).unwrap().bind(&leaves()).unwrap().runner(0);
    let (mut agent, script) = (Scripted::default(), Arc::new(Script(Mutex::new((String::new(), line * 7919)))));
    agent.blackboard.set("mood", "calm");
    let witness = script.clone();
    runner.observe(move |change| witness.log(&format!("{}>{} ", change.node, code(change.to))));
    for step in 0..50 {
        if step % 17 == 16 {
            runner.reset(&mut agent, &script);
            assert!(agent.running.is_empty());
        }
        agent.ticked.clear();
        let status = runner.tick_with_random(&mut agent, &script, &mut || script.draw("random()"), 0.1).unwrap();
        assert!(agent.running.is_subset(&agent.ticked), "an action lost its turn without a halt, in line {line}");
        assert!(status == Status::Running || agent.running.is_empty(), "line {line}");
        assert_eq!(runner.running().filter(|&name| name == "Act").count(), agent.running.len());
        let mut states = String::new();
        write_states(&runner.snapshot(), &mut states);
        script.log(&(states + "\n"));
        // The handles of runs that were halted are completed too, and must change nothing.
        for (handle, steps, succeeded) in &mut agent.handles {
            *steps -= 1;
            _ = *steps == -1 && runner.complete(*handle, *succeeded);
        }
    }
    std::mem::take(&mut script.0.lock().unwrap().0)
}

fn hash(text: &str) -> String {
    let mut hasher = StableHasher::default();
    hasher.bytes(text.as_bytes());
    format!("{:016x}", hasher.finish())
}

fn recording() -> String {
    match std::env::var("WAYFOLK_MDSL_RECORDING") {
        Ok(path) => std::fs::read_to_string(path).unwrap(),
        Err(_) => include_str!("oracle/recorded.tsv").into(),
    }
}

#[test]
fn trees_run_as_in_mistreevous_from_text_from_json_and_from_text_again() {
    for (line, fields) in (1..).zip(recording().lines()) {
        let [text, subtree, json_hash, log_hash] = fields.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        let hint = format!("compare with `node record.mjs --log {line}`");
        let mut settings = TreeSettings::default();
        settings.register("Shared", subtree).unwrap();
        let from_text = Definition::read(text, &settings).unwrap();
        let json = from_text.to_json();
        assert_eq!(hash(&json), json_hash, "{hint}\n{json}");

        let from_json = Definition::read(&json, &settings).unwrap();
        let rewritten = Definition::read(&from_json.to_mdsl().unwrap(), &settings).unwrap();
        assert_eq!((rewritten.to_json(), from_json.warnings()), (json, &[][..]));
        for definition in [from_text, from_json] {
            let log = log_of(&definition, &settings, line);
            assert_eq!(hash(&log), log_hash, "{hint}\n{text}\n{log}");
        }
    }
}

#[test]
fn the_recording_uses_the_whole_language() {
    let recording = recording().to_lowercase();
    let nodes = "root[ branch[other branch[shared sequence selector parallel race all lotto{ lotto[ repeat{ repeat[2] \
        repeat[1,3] retry{ retry[2] retry[1,3] flip succeed{ fail{ action[act action[later condition wait} wait[300] \
        wait[150,450]";
    let others = "while( until( entry( step( exit( ,-1.5 ,\"a, ,true ,false ,null ,$mood /*";
    for word in nodes.split(' ').chain(others.split(' ')).chain(["then succeed", "then fail"]) {
        assert!(recording.contains(word), "no tree has {word}");
    }
}
