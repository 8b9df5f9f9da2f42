//! The demo and the examples tell their stories.

use serde_json::Value;
use wayfolk::{DVec3, Map, Query, SharedMap, Vec3};
use wayfolk_core::space::piercing;
use wayfolk_tools::Loader;

use crate::scenarios::trace::Trace;
use crate::scenarios::{Folder, example, horizontal_distance, messages, recording, report};

#[test]
fn in_the_demo_guards_patrol_chase_and_return_and_the_thief_gets_upstairs() {
    let folder = Folder::empty();
    let output = folder.wayfolk(&["demo", "--json", "--trace", "trace.jsonl"]);
    assert_eq!((report(&output)["ticks"].as_u64(), messages(&output).as_str()), (Some(2700), ""));
    let recording = recording(&folder.read("wayfolk-demo.html"));
    let mut stories = recording["actors"].as_array().unwrap().iter().map(|actor| {
        let mut story: Vec<_> = actor["notes"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|note| note["doing"].as_str()?.split([' ', ',']).next())
            .collect();
        story.retain(|doing| ["Patrol", "Follow", "GoTo"].contains(doing));
        story.dedup();
        story.join(" ")
    });
    assert!(stories.any(|story| story.contains("Patrol Follow GoTo Patrol")));

    let trace = folder.read("trace.jsonl");
    let thief = |line| serde_json::from_str::<Value>(line).unwrap()["positions"][3].take();
    assert!(
        trace.lines().map(thief).any(|at| horizontal_distance(&at, 13.7, -12.4) < 0.1 && at[1].as_f64() > Some(3.0))
    );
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
fn the_stealth_examples_replay_has_each_guards_cone_and_running_node() {
    let (folder, scenario) = (Folder::empty(), &example("stealth"));
    let thief = &report(&folder.wayfolk(&["run", scenario, "--html", "replay.html", "--json"]))["agents"][2];
    assert!(horizontal_distance(&thief["position"], 29.0, 25.0) < 1e-3);
    let recording = recording(&folder.read("replay.html"));
    let watchers = recording["cones"].as_array().unwrap();
    assert_eq!(watchers.iter().map(|watcher| watcher["actor"].as_u64().unwrap()).collect::<Vec<_>>(), [0, 1]);
    assert!(watchers.iter().all(|watcher| watcher["cones"].to_string().len() > 10_000));
    let notes = recording["actors"][1]["notes"].to_string();
    let mut story = ["Patrol", "GoToLastHeard", "MoveToTargetAvoiding", "GoToLastSeen", "Turn", "Patrol"].into_iter();
    assert!(story.try_fold(&*notes, |rest, node| Some(rest.split_once(node)?.1)).is_some(), "{notes}");
}

#[test]
fn the_villagers_work_by_day_and_are_at_home_by_night() {
    let (folder, scenario) = (Folder::empty(), &example("village"));
    report(&folder.wayfolk(&["run", scenario, "--html", "replay.html", "--trace", "trace", "--json"]));
    let trace = folder.read("trace");
    assert!(!trace.contains("failed") && !trace.contains("skipped"));
    let distance = |second: usize, agent: usize, x, z| {
        let line: Value = serde_json::from_str(trace.lines().nth(30 * second).unwrap()).unwrap();
        horizontal_distance(&line["positions"][agent], x, z)
    };
    assert!(distance(30, 2, 34.0, 25.0) <= 4.0 && distance(30, 7, 40.5, 11.5) == 0.0);
    assert!(
        distance(90, 0, 5.5, 8.5) == 0.0 && distance(90, 2, 14.5, 26.5) <= 3.0 && distance(90, 7, 40.5, 11.5) > 5.0
    );
    let phases = recording(&folder.read("replay.html"))["phases"].clone();
    assert!(phases.as_array().unwrap().iter().map(|phase| &phase["name"]).eq(["day", "evening", "night", "day"]));
}

#[test]
fn the_pack_goes_round_by_the_gate_climbs_one_by_one_and_closes_in() {
    let folder = Folder::empty();
    let trace = Trace::of(&folder.wayfolk(&["run", &example("chase"), "--json", "--trace", "trace"]), &folder);
    assert_eq!(trace.messages, "");
    let openers = |door| trace.events("opening_door").into_iter().filter(move |(_, event)| event["door"] == door);
    assert!(openers("back door").map(|(_, event)| &event["agent"]).eq(["player"].iter()));
    assert!(openers("gate").count() > 0 && openers("gate").all(|(_, event)| event["agent"] != "player"));

    let [entered, left] = ["entered_link", "left_link"].map(|kind| trace.events(kind));
    let but_archers = |events: &[(usize, &Value)]| {
        events.iter().filter(|(_, event)| !event["agent"].as_str().unwrap().starts_with("archer")).count()
    };
    assert_eq!((but_archers(&entered), but_archers(&left)), (7, 7));
    assert!(left.iter().zip(&entered[1..]).all(|((left, _), (next, _))| left <= next));

    let player = *trace.walk("player").last().unwrap();
    assert!(player.distance(DVec3::new(42.0, 3.0, 6.0)) < 0.5, "{player}");
    for name in (1..=6).map(|number| format!("hunter {number}")) {
        let to_player = player - *trace.walk(&name).last().unwrap();
        let heading = trace.headings(&name).last().unwrap().to_radians();
        let ahead = DVec3::new(libm::sin(heading), 0.0, libm::cos(heading));
        assert!(to_player.length() < 2.5 && ahead.dot(to_player.normalize()) > 0.99, "{name}: {to_player}");
    }
}

#[test]
fn the_archers_take_cover_and_flank() {
    let folder = Folder::empty();
    report(&folder.wayfolk(&["run", &example("chase"), "--json", "--html", "replay.html"]));
    let recording = recording(&folder.read("replay.html"));
    for archer in &recording["actors"].as_array().unwrap()[7..] {
        let story = archer["entries"].to_string();
        assert!(story.contains("TakeCover succeeded") && story.contains("Flank 7 succeeded"), "{story}");
    }
    assert!(recording["overlays"].as_array().unwrap().iter().any(|overlay| overlay["kind"] == "candidates"));
}

#[test]
fn every_place_on_the_farm_that_is_given_as_hidden_is_behind_a_triangle_or_a_door() {
    let (mut world, mut scenario) = Loader::default().scenario::<SharedMap>(&example("chase")).unwrap();
    let level = scenario.level().unwrap().clone();
    let mut triangles: Vec<_> =
        level.triangles().iter().map(|&triangle| level.corners(triangle).map(|at| Vec3::from(at).as_dvec3())).collect();
    let (walls, eye_level) = (triangles.len(), DVec3::Y * 0.9 * 1.8);
    let ([player, archer], mut hidden) = ([0, 7].map(|actor| scenario.actors()[actor].id), 0);
    while !scenario.is_over() {
        (0..15).for_each(|_| scenario.step(&mut world).unwrap());
        triangles.truncate(walls);
        world.map().features().doors.unwrap().outlines(&mut |_, outline, height| {
            for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                let up = DVec3::Y * height;
                triangles.extend([[a, b, b + up], [a, b + up, a + up]]);
            }
        });
        let [player, archer] = [player, archer].map(|id| world.agent(id).unwrap());
        let eye = player.position().as_dvec3() + eye_level;
        let places = world.scene().judge_places(archer, &Query::cover(30).hidden_from(player.id())).unwrap();
        for place in places.iter().filter(|place| place.score.is_some()) {
            let line = [eye, place.point + eye_level];
            assert!(triangles.iter().any(|&corners| piercing(line, corners).is_some()), "{line:?}");
            hidden += 1;
        }
    }
    assert!(hidden > 2000, "{hidden}");
}

fn demo_trace() -> Trace {
    let folder = Folder::empty();
    Trace::of(&folder.wayfolk(&["demo", "--json", "--trace", "trace"]), &folder)
}

#[test]
fn the_page_makes_for_the_door_and_goes_round_when_it_shuts() {
    let (trace, door, bunk) = (demo_trace(), DVec3::new(-10.0, 0.0, 7.7), DVec3::new(-12.0, 0.0, 7.5));
    let page = trace.walk("page");
    let arrival = page.iter().position(|at| at.distance(bunk) < 0.2).unwrap();
    let (shut, there) = (10 * 30, &page[..arrival]);
    let heading = (page[shut - 1] - page[shut - 2]).normalize();
    assert!(heading.dot((door - page[shut - 1]).normalize()) > 0.95);
    assert!(there.iter().all(|at| at.distance(door) > 1.0) && there.iter().any(|at| at.x < -15.0));
    assert!(page[arrival..].iter().any(|at| at.distance(door) < 1.0), "it is used once it is open again");
}

#[test]
fn the_thief_jumps_from_the_ledge_and_no_guard_does() {
    let trace = demo_trace();
    let ([start, end], thief) = (["entered_link", "left_link"].map(|kind| trace.events(kind)), trace.walk("thief"));
    assert!(start.iter().all(|(_, event)| event["agent"] == "thief" && event["link"] == "jump"));
    assert!(thief[start[0].0].y > 3.0 && thief[end[0].0].y < 0.5);
}

#[test]
fn the_ogre_goes_round_the_crates_that_the_page_walks_past() {
    let trace = demo_trace();
    let abreast = |name| trace.walk(name).into_iter().filter(|at| (10.9..11.4).contains(&at.x)).map(|at| at.z);
    let is_in_gap = |z| (0.8..3.4).contains(&z);
    assert!(abreast("page").any(is_in_gap) && !abreast("ogre").any(is_in_gap));
    assert!(abreast("ogre").count() > 0 && trace.walk("ogre").iter().any(|at| at.x < 6.5));
}
