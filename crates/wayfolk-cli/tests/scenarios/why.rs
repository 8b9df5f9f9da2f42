//! Stuck agents, and what the library says of each.

use wayfolk::{OpenGround, World};

use crate::scenarios::library::run;
use crate::scenarios::{Folder, HEAD, recording, report};

const GATE: &str = "door = [{ name = 'gate', at = [15, 0, 15], size = [1, 3, 40] }]";

/// What is said of the first agent after five seconds. It starts at (4, 15).
fn why(agent: &str, others: &str, tables: &str, tree: &str) -> wayfolk::Why {
    let text = format!("agent = [{{ name = 'ada', at = [4, 15], {agent} }}, {others}]\n{tables}\n{HEAD}");
    let (world, scenario) = run(&text, &[("t.mdsl", tree)], 5.0);
    world.why(scenario.actors()[0].id, scenario.names()).unwrap()
}

#[test]
fn each_kind_of_stuck_agent_is_told_by_its_cause() {
    let (far, bob, tree) = ("order.go_to = [26, 15]", "{ name = 'bob', at = [26, 15] }", "tree = 't.mdsl'");
    let wall = "obstacle = [{ name = 'rubble', at = [15, 0, 15], size = [1, 3, 40] }]";
    let river = "area = [{ number = 1, name = 'river', at = [15, 0, 15], size = [2, 1, 40] }]";
    let gap = "obstacle = [{ at = [7, 0, 4.4], size = [3, 3, 20] }, { at = [7, 0, 25.6], size = [3, 3, 20] }]";
    let boulder = "{ name = 'bob', at = [7, 15], avoid = 'none' }";
    let cases = [
        (far, "", GATE, "", "the door \"gate\" is closed"),
        ("speed = 9, order.go_to = [26, 15]", "", GATE, "", "the door \"gate\" is closed"),
        (far, "", wall, "", "\"rubble\""),
        ("forbid = ['river'], order.go_to = [26, 15]", "", river, "", "\"river\""),
        ("radius = 1, order.go_to = [26, 15]", "", gap, "", "obstacle"),
        (far, boulder, gap, "", "blocked by bob"),
        ("speed = 0, order.go_to = [9, 15]", "", "", "", "its speed is 0"),
        ("speed = 9, order.follow = 'bob'", bob, GATE, "", "cannot reach bob: the door \"gate\""),
        ("speed = 9, order.patrol = [[26, 15], [26, 20]]", "", GATE, "", "the door \"gate\""),
        (tree, "", "", "root { action [GoTo, $post] }", "no `$post`"),
        (tree, "", "", "root { action [MoveToTarget] }", "no `$target`"),
        (tree, "", "", "root { action [GoToLastSeen] }", "no target"),
        (tree, "", GATE, "root { action [GoTo, 26, 0, 15] }", "the door \"gate\""),
        (tree, "", "stand_ins.Arm.read = 'armed'", "root { action [Arm] }", "no `$armed`"),
        ("order.follow = 'bob'", bob, GATE, "", "follows bob, but cannot reach it: the door \"gate\""),
    ];
    let told = cases.map(|(agent, others, tables, tree, cause)| (why(agent, others, tables, tree), cause));
    for (why, cause) in told {
        assert!(why.is_stuck && why.sentence.contains(cause), "{why:?} lacks {cause}");
    }
}

#[test]
fn an_agent_that_walks_waits_or_has_arrived_is_not_stuck() {
    let tree = "root { branch [Rest] } root [Rest] { wait [9000] }";
    let waiting = why("tree = 't.mdsl'", "", "", tree);
    assert_eq!(waiting.branches, ["Rest"]);
    let walking = why("order.go_to = [26, 15]", "", "", "");
    assert_eq!(walking.sentence, "ada is on its way to (26, 0, 15).");
    assert!(![waiting, walking, why("order.go_to = [5, 15]", "", "", "")].iter().any(|why| why.is_stuck));
}

#[test]
fn a_false_condition_is_no_fault_and_a_door_that_hides_a_target_is_named() {
    let bob = "{ name = 'bob', at = [26, 15] }";
    let sentry = why("tree = 't.mdsl', target = 'bob'", bob, GATE, "root { condition [CanSeeTarget] }");
    assert!(!sentry.is_stuck && sentry.sentence.contains("the door \"gate\" hides bob"), "{sentry:?}");
    let brute = why("tree = 't.mdsl'", "", "stand_ins.Attack = 'succeed'", "root { action [Attack] }");
    assert_eq!(brute.sentence, "ada stands still, since its tree ends with `Attack`.");
}

#[test]
fn jostling_does_not_hide_a_fault() {
    let text = format!(
        "agent = [{{ at = [15, 15], tree = 't.mdsl' }}, {{ at = [9, 15], count = 30, spread = 3, speed = 3, order.go_to = [22, 15] }}]\n{HEAD}"
    );
    let (mut world, mut scenario) = run(&text, &[("t.mdsl", "root { action [GoTo, $post] }")], 0.1);
    let (id, mut farthest) = (scenario.actors()[0].id, 0.0_f32);
    while !scenario.is_over() {
        scenario.step(&mut world).unwrap();
        farthest =
            wayfolk_core::math::max(farthest, world.agent(id).unwrap().position().distance([15.0, 0.0, 15.0].into()));
        assert!(world.why(id, scenario.names()).unwrap().sentence.contains("no `$post`"));
    }
    assert!(farthest > 0.1);
}

#[test]
fn the_replay_stops_blaming_a_door_that_has_opened() {
    let agent = "agent = [{ name = 'ada', at = [4, 15], order.go_to = [26, 15] }]";
    let (folder, text) =
        (Folder::empty(), format!("{agent}\nchange = [{{ time = 3, open = 'gate' }}]\n{GATE}\n{HEAD}"));
    report(&folder.run(text, &["--html", "replay.html"]));
    let notes = recording(&folder.read("replay.html"))["actors"][0]["notes"].take();
    let said_at = |time: f64| {
        notes.as_array().unwrap().iter().rfind(|note| note["time"].as_f64() <= Some(time)).unwrap()["why"].to_string()
    };
    assert!(said_at(2.0).contains("gate") && !said_at(5.0).contains("gate"), "{notes}");
}

#[test]
fn the_program_says_who_is_stuck() {
    let text = format!("agent = [{{ name = 'ada', at = [4, 15], order.go_to = [26, 15] }}]\n{GATE}\n{HEAD}");
    let stuck = report(&Folder::empty().run(text, &[]))["agents"][0]["stuck"].take();
    assert!(stuck.as_str().unwrap().contains("\"gate\" is closed"), "{stuck}");
}

#[test]
fn every_standard_leaf_has_help() {
    let leaves = World::new(OpenGround).leaves();
    let mut helped: Vec<_> = wayfolk::behavior::leaf_help().iter().map(|help| help.name).collect();
    helped.sort_unstable();
    assert_eq!(helped, leaves.roles().map(|(name, _)| name).collect::<Vec<_>>());
}
