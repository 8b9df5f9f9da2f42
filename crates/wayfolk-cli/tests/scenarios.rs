//! `wayfolk run` and `wayfolk demo`, as a user runs them.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const FLOOR: &str = "v 0 0 0\nv 0 0 30\nv 30 0 30\nv 30 0 0\nf 1 2 3 4\n";
const HEAD: &str = "seconds = 10\n[map]\nfile = \"floor.obj\"\n";
const WALKER: &str = "[[agent]]\nname = \"guard\"\nat = [4, 0, 4]\nspeed = 2\norder = { go_to = [10, 0, 12] }\n";

struct Folder(TempDir);

impl Folder {
    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn wayfolk(&self, arguments: &[&str]) -> Output {
        Command::new(env!("CARGO_BIN_EXE_wayfolk")).args(arguments).current_dir(&self.0).output().unwrap()
    }

    fn run(&self, scenario: impl AsRef<[u8]>, flags: &[&str]) -> Output {
        self.write("floor.obj", FLOOR);
        self.write("test.toml", scenario);
        self.wayfolk(&[&["run", "test.toml", "--json"], flags].concat())
    }
}

fn messages(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn report(output: &Output) -> Value {
    assert!(output.status.success(), "{}", messages(output));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn distance_in_plan(position: &Value, x: f64, z: f64) -> f64 {
    wayfolk::DVec3::new(position[0].as_f64().unwrap() - x, 0.0, position[2].as_f64().unwrap() - z).length()
}

fn recording(html: &str) -> Value {
    let (_, rest) = html.split_once("type=\"application/json\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_walk_of_ten_units_at_speed_two_arrives_after_five_seconds() {
    let folder = Folder::empty();
    let output = folder.run(format!("{HEAD}{WALKER}"), &["--trace", "trace.jsonl"]);
    let report = report(&output);
    assert_eq!((report["ticks"].as_u64(), report["agents"][0]["name"].as_str()), (Some(300), Some("guard")));
    assert!(distance_in_plan(&report["agents"][0]["position"], 10.0, 12.0) < 1e-4);
    assert_eq!(messages(&output), "");

    let trace: Vec<Value> =
        folder.read("trace.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((trace.len(), trace[0]["tick"].as_u64()), (300, Some(1)));
    assert!(distance_in_plan(&trace[74]["positions"][0], 7.0, 8.0) < 1e-4);
    assert_eq!(trace[149]["events"], serde_json::json!([{ "agent": "guard", "kind": "arrived" }]));
}

#[test]
fn how_the_file_was_saved_changes_nothing() {
    let (folder, text) = (Folder::empty(), format!("{HEAD}{WALKER}"));
    let expected = report(&folder.run(&text, &[]));
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n\t")).into_bytes();
    for bytes in [utf16, windows, [b"# caf\xe9\n", text.as_bytes()].concat()] {
        assert_eq!(report(&folder.run(bytes, &[])), expected);
    }
}

#[test]
fn a_group_is_spread_out_and_its_members_can_be_named() {
    let agents = "[[agent]]\nname = \"dog\"\nat = [2, 0, 2]\nspeed = 9\norder = { follow = \"sheep 3\", distance = 2 }\n\
                  [[agent]]\nname = \"sheep\"\nat = [20, 0, 20]\ncount = 30\nspread = 5\n";
    let run = |seed| report(&Folder::empty().run(format!("seed = {seed}\n{HEAD}{agents}"), &[]))["agents"].take();
    let agents = run(1);
    let sheep = &agents.as_array().unwrap()[1..];
    let distances: Vec<_> = sheep.iter().map(|sheep| distance_in_plan(&sheep["position"], 20.0, 20.0)).collect();
    assert!(sheep.len() == 30 && distances.iter().all(|&d| d <= 5.0) && distances.iter().any(|&d| d > 4.0));
    let [x, z] = [0, 2].map(|axis| sheep[2]["position"][axis].as_f64().unwrap());
    assert!((distance_in_plan(&agents[0]["position"], x, z) - 2.0).abs() < 1e-3);
    assert_ne!(agents, run(2));
}

#[test]
fn a_mistake_is_named_with_its_place_and_leaves_old_output_alone() {
    let folder = Folder::empty();
    folder.write("old.html", "old");
    folder.write("typo.mdsl", "root {\n  action [Folow]\n}");
    let agent = |lines: &str| format!("{HEAD}[[agent]]\nname = \"a\"\nat = [4, 0, 4]\n{lines}\n");
    for (text, cause) in [
        (agent("sped = 2"), "line 7, column 1: unknown key `sped`; did you mean `speed`?\n7 | sped = 2\n  | ^^^^\n"),
        (format!("{HEAD}radus = 1"), "line 4, column 1: unknown key `radus`; did you mean `radius`?"),
        (format!("{HEAD}climb = nan"), "line 4, column 9: `climb` must be a finite number"),
        (format!("{HEAD}up = \"x\""), "line 4, column 6: unknown variant `x`"),
        (format!("{HEAD}surface = true"), "cannot take a map as a surface"),
        (HEAD.replace("floor", "gone"), "gone.obj"),
        (HEAD.replace("10", "1e30"), "`seconds` must be short enough"),
        (HEAD.replace("10", ""), "line 1, column 11"),
        (HEAD.replace(" 10", "\u{a0}10"), "no-break"),
        (String::new(), "the key `map` is missing"),
        (format!("{HEAD}[agent]"), "written as [[agent]]"),
        (
            format!("{HEAD}[[agent]]\nat = [400, 0, 4]"),
            "line 5, column 6: `agent 1` cannot be placed: [400, 0, 4] is not",
        ),
        (agent("speed = -1"), "`speed` must be 0 or more"),
        (agent("avoid = \"all\""), "one of \"crowd\", \"sidestep\", \"none\""),
        (agent("count = 2000000"), "`max_agents` is 1000000"),
        (agent("order = { goto = [1, 0, 1] }"), "did you mean `go_to`?"),
        (agent("order = { go_to = [1, inf, 1] }"), "column 23: a point in `go_to` must be finite numbers"),
        (agent("order = { go_to = [1, 0, 1], pause = 1 }"), "`pause` is not an option of `go_to`"),
        (agent("order = { go_to = [1, 0, 1], follow = \"a\" }"), "exactly one of"),
        (agent("order = { patrol = [] }"), "at least one waypoint"),
        (agent("order = { follow = \"b\" }"), "unknown agent `b`; did you mean `a`?"),
        (agent("[[agent]]\nname = \"a\"\nat = [5, 0, 5]"), "line 8, column 8: the name `a` is used twice"),
        (agent("tree = \"gone.mdsl\""), "gone.mdsl: cannot be read"),
        (agent("tree = \"typo.mdsl\""), "typo.mdsl: line 2, column 11: unknown action `Folow`; did you mean `Follow`?"),
    ] {
        let output = folder.run(text, &["--html", "old.html"]);
        assert!(messages(&output).contains(cause), "wanted: {cause}\ngot: {}", messages(&output));
        assert_eq!((output.status.code(), folder.read("old.html").as_str()), (Some(1), "old"));
    }
    assert_eq!(folder.run(HEAD, &["--trace", "floor.obj"]).status.code(), Some(2));
    assert_eq!(folder.read("floor.obj"), FLOOR);
}

#[test]
fn avoidance_a_missing_property_and_a_missing_object_each_warn_once() {
    let folder = Folder::empty();
    folder.write("lost.mdsl", "root { sequence { action [GoTo $home] action [GoTo $home] } }");
    let agent = "[[agent]]\nat = [4, 0, 4]\navoid = \"crowd\"\n";
    let output = folder.run(format!("{HEAD}{agent}{agent}tree = \"lost.mdsl\"\n[colors]\nmoat = \"#0000ff\""), &[]);
    assert!(output.status.success());
    assert_eq!(["`avoid`", "$home", "`moat`"].map(|topic| messages(&output).matches(topic).count()), [1; 3]);
}

#[test]
fn the_maps_radius_is_the_agents_on_a_baked_file_too() {
    let folder = Folder::empty();
    folder.write("floor.obj", FLOOR);
    assert!(folder.wayfolk(&["bake", "floor.obj", "-o", "floor.way"]).status.success());
    let to_the_edge = WALKER.replace("[10, 0, 12]", "[-9, 0, 4]");
    let report = report(&folder.run(format!("{}radius = 2\n{to_the_edge}", HEAD.replace("obj", "way")), &[]));
    assert!(distance_in_plan(&report["agents"][0]["position"], 2.0, 4.0) < 0.4, "{report}");
}

#[test]
fn a_name_stays_text_in_the_replay() {
    let (folder, name) = (Folder::empty(), "</script><!-- scripts --><img src=x>");
    report(&folder.run(format!("{HEAD}{}", WALKER.replace("guard", name)), &["--html", "replay.html"]));
    let html = folder.read("replay.html");
    assert!(!html.contains("<img"));
    assert_eq!(recording(&html)["actors"][0]["name"], name);
}

#[test]
fn in_the_demo_guards_patrol_chase_and_return_and_the_thief_gets_upstairs() {
    let folder = Folder::empty();
    let output = folder.wayfolk(&["demo", "--json", "--trace", "trace.jsonl"]);
    assert_eq!((report(&output)["ticks"].as_u64(), messages(&output).as_str()), (Some(2700), ""));
    let recording = recording(&folder.read("wayfolk-demo.html"));
    let mut stories = recording["actors"].as_array().unwrap().iter().map(|actor| {
        let mut story: Vec<_> =
            actor["notes"].as_array().unwrap().iter().filter_map(|note| note["doing"].as_str()).collect();
        story.retain(|doing| ["Patrol", "Follow", "GoTo"].contains(doing));
        story.dedup();
        story.join(" ")
    });
    assert!(stories.any(|story| story.contains("Patrol Follow GoTo Patrol")));

    let trace = folder.read("trace.jsonl");
    let thief = |line| serde_json::from_str::<Value>(line).unwrap()["positions"][3].take();
    assert!(trace.lines().map(thief).any(|at| distance_in_plan(&at, 13.7, -12.4) < 0.1 && at[1].as_f64() > Some(3.0)));
    assert!(!trace.contains("skipped") && !trace.contains("stuck"));
}

#[test]
fn the_demos_files_run_to_the_same_hash_and_edits_are_never_replaced() {
    let folder = Folder::empty();
    let demo = report(&folder.wayfolk(&["demo", "--json", "--files", "keep"]));
    assert_eq!(report(&folder.wayfolk(&["run", "keep/demo.toml", "--json"])), demo);
    folder.write("keep/guard.mdsl", "root { wait }");
    assert_eq!(folder.wayfolk(&["demo", "--files", "keep"]).status.code(), Some(1));
    assert_eq!(folder.read("keep/guard.mdsl"), "root { wait }");
}

#[test]
fn timed_changes_drive_schedules_and_make_noises_for_a_json_tree_with_a_subtree() {
    let folder = Folder::empty();
    folder.write("dog.json", r#"{"type": "root", "child": {"type": "branch", "ref": "Listen"}}"#);
    folder.write("listen.mdsl", "root { sequence { condition [HeardNoiseWithin 0] action [GoToLastHeard] } }");
    let cast = "[subtrees]\nListen = \"listen.mdsl\"\n\
        [[agent]]\nat = [4, 0, 4]\nspeed = 2\nphase = \"day\"\n\
        schedule = { day = { go_to = [24, 0, 4] }, night = { go_to = [12, 0, 24] } }\n\
        [[agent]]\nat = [20, 0, 20]\ntree = \"dog.json\"\n\
        [[change]]\ntime = 4\nphase = \"night\"\n[[change]]\ntime = 1\nnoise = [23, 0, 24]\nrange = 6\n";
    let agents = &report(&folder.run(format!("{HEAD}{cast}"), &[]))["agents"];
    assert!(distance_in_plan(&agents[0]["position"], 12.0, 16.0) < 1e-3, "{agents}");
    assert!(distance_in_plan(&agents[1]["position"], 23.0, 24.0) < 1e-3, "{agents}");
    for (from, to, cause) in [
        ("phase = \"night\"", "phase = \"nihgt\"", "unknown phase `nihgt`; did you mean `night`?"),
        ("phase = \"day\"", "phase = \"dya\"", "did you mean `day`?"),
        ("range = 6", "", "the key `range` is missing"),
        ("speed = 2", "order = \"idle\"", "not both"),
        ("speed = 2", "replanning = { maxage = 1 }", "did you mean `max_age`?"),
    ] {
        let output = folder.run(format!("{HEAD}{}", cast.replace(from, to)), &[]);
        assert!(output.status.code() == Some(1) && messages(&output).contains(cause), "{}", messages(&output));
    }
}

#[test]
fn the_stealth_examples_replay_has_each_guards_cone_and_running_node() {
    let (folder, scenario) =
        (Folder::empty(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/stealth/stealth.toml"));
    let thief = &report(&folder.wayfolk(&["run", scenario, "--html", "replay.html", "--json"]))["agents"][2];
    assert!(distance_in_plan(&thief["position"], 29.0, 25.0) < 1e-3);
    let recording = recording(&folder.read("replay.html"));
    let watchers = recording["cones"]["watchers"].as_array().unwrap();
    assert_eq!(watchers.iter().map(|watcher| watcher["actor"].as_u64().unwrap()).collect::<Vec<_>>(), [0, 1]);
    assert!(watchers.iter().all(|watcher| watcher["corners"].as_str().unwrap().len() > 10_000));
    let notes = recording["actors"][1]["notes"].to_string();
    let mut story = ["Patrol", "GoToLastHeard", "MoveToTargetAvoiding", "GoToLastSeen", "Turn", "Patrol"].into_iter();
    assert!(story.try_fold(&*notes, |rest, node| Some(rest.split_once(node)?.1)).is_some(), "{notes}");
}

#[test]
fn the_villagers_work_by_day_and_are_at_home_by_night() {
    let (folder, scenario) =
        (Folder::empty(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/village/village.toml"));
    report(&folder.wayfolk(&["run", scenario, "--html", "replay.html", "--trace", "trace", "--json"]));
    let trace = folder.read("trace");
    assert!(!trace.contains("failed") && !trace.contains("skipped"));
    let distance = |second: usize, agent: usize, x, z| {
        let line: Value = serde_json::from_str(trace.lines().nth(30 * second).unwrap()).unwrap();
        distance_in_plan(&line["positions"][agent], x, z)
    };
    assert!(distance(30, 2, 34.0, 25.0) <= 4.0 && distance(30, 7, 40.5, 11.5) == 0.0);
    assert!(
        distance(90, 0, 5.5, 8.5) == 0.0 && distance(90, 2, 14.5, 26.5) <= 2.0 && distance(90, 7, 40.5, 11.5) > 5.0
    );
    let phases = recording(&folder.read("replay.html"))["phases"].clone();
    assert!(phases.as_array().unwrap().iter().map(|phase| &phase["name"]).eq(["day", "evening", "night", "day"]));
}
