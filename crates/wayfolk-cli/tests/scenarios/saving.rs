//! `--save`, `--resume` and `--threads`.

use std::fs;

use crate::scenarios::{Folder, HEAD, WALKER, example, messages, recording, report};

fn check_resumes(folder: &Folder, scenario: &str, ticks: &[usize]) {
    let run = |flags: &[&str]| report(&folder.wayfolk(&[&["run", scenario, "--json"], flags].concat()));
    let whole = run(&["--trace", "whole.jsonl", "--save", "whole.way", "--threads", "1"]);
    for &tick in ticks {
        assert_eq!(run(&["--save", "half.way", "--save-at", &tick.to_string(), "--threads", "3"]), whole);
        assert_eq!(run(&["--resume", "half.way", "--trace", "rest.jsonl", "--save", "half.way"]), whole, "tick {tick}");
        assert!(folder.read("rest.jsonl").lines().eq(folder.read("whole.jsonl").lines().skip(tick)));
        let [half, whole] = ["half.way", "whole.way"].map(|file| fs::read(folder.0.path().join(file)).unwrap());
        assert!(half == whole);
    }
}

#[test]
fn the_demo_resumes_in_a_new_process_to_the_same_bytes() {
    let folder = Folder::empty();
    report(&folder.wayfolk(&["demo", "--json", "--files", "keep"]));
    check_resumes(&folder, "keep/demo.toml", &[0, 701, 1500, 2700]);
}

#[test]
fn so_do_schedules_on_a_grid() {
    check_resumes(&Folder::empty(), &example("village"), &[1000]);
}

#[test]
fn so_do_surfaces_and_what_agents_found_and_wrote() {
    check_resumes(&Folder::empty(), &example("planet"), &[700]);
    check_resumes(&Folder::empty(), &example("ambush"), &[100, 500]);
}

#[test]
fn so_do_doors_held_open_and_a_queue_at_a_ladder() {
    check_resumes(&Folder::empty(), &example("chase"), &[260, 740]);
}

#[test]
fn so_do_changes_that_name_what_was_made_before_the_save() {
    let folder = Folder::empty();
    let props = r#"
        obstacle = [{ name = "crate", at = [7, 8], radius = 1, height = 1, present = false, blocks_sight = true }]
        link = [{ name = "pad", kind = "teleporter", from = [2, 20], to = [20, 2], present = false }]
        change = [
            { time = 0.5, add = "crate" }, { time = 1, add = "pad" }, { time = 1, unload = [[28, 28], [29, 29]] },
            { time = 2, move = "crate", to = [9, 10] }, { time = 3, remove = "crate" }, { time = 3, remove = "pad" },
            { time = 4, load = [[28, 28], [29, 29]] }, { time = 5, add = "crate" },
        ]
    "#;
    report(&folder.run(format!("{props}{HEAD}{WALKER}"), &[]));
    check_resumes(&folder, "test.toml", &[15, 45, 100]);
    report(&folder.wayfolk(&["run", "test.toml", "--json", "--save", "half.way", "--save-at", "45"]));
    report(&folder.wayfolk(&["run", "test.toml", "--json", "--resume", "half.way", "--html", "rest.html"]));
    assert_eq!(recording(&folder.read("rest.html"))["actors"].as_array().unwrap().len(), 1);
}

#[test]
fn a_snapshot_that_does_not_fit_is_refused_by_name() {
    let (folder, scenario) = (Folder::empty(), format!("{HEAD}{WALKER}"));
    report(&folder.run(&scenario, &["--save", "saved.way", "--save-at", "60"]));
    folder.write("cut.way", &fs::read(folder.0.path().join("saved.way")).unwrap()[..80]);
    folder.write("yard.obj", crate::scenarios::FLOOR.replace("30", "31"));
    for (scenario, file, cause) in [
        (scenario.replace("floor", "yard"), "saved.way", "another map"),
        (scenario.replace("guard", "thief"), "saved.way", "other agents"),
        (scenario.replace("seconds = 10", "seconds = 1"), "saved.way", "tick 60"),
        (format!("tick_rate = 60\n{scenario}"), "saved.way", "`tick_rate`"),
        (scenario.clone(), "cut.way", "truncated"),
        (scenario.clone(), "yard.obj", "not a snapshot"),
    ] {
        let output = folder.run(scenario, &["--resume", file]);
        let message = messages(&output);
        assert!(output.status.code() == Some(1) && message.contains(file) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_starting_point_that_a_patch_has_taken_away_does_not_stop_a_resume() {
    let folder = Folder::empty();
    let scenario = format!("{HEAD}{WALKER}count = 3\nspread = 2\nradius = 0.6\n");
    report(&folder.run(&scenario, &["--save", "saved.way", "--save-at", "240"]));
    folder.write("less.obj", crate::scenarios::FLOOR.replace("v 0 ", "v 6 "));
    let scenario = scenario.replace("floor", "less");
    assert!(messages(&folder.run(&scenario, &[])).contains("cannot be placed"));
    assert!(messages(&folder.run(&scenario, &["--resume", "saved.way"])).contains("add --patched"));
    let resumed = report(&folder.run(&scenario, &["--resume", "saved.way", "--patched"]));
    assert_eq!(resumed["displaced"], serde_json::json!([]));
}

#[test]
fn a_patched_tree_starts_afresh_and_is_reported() {
    let folder = Folder::empty();
    let scenario = format!("{HEAD}{WALKER}[[agent]]\nname = 'cook'\nat = [9, 9]\ntree = 'cook.mdsl'\n");
    folder.write("cook.mdsl", "root { wait [9000] }");
    report(&folder.run(&scenario, &["--save", "saved.way", "--save-at", "60"]));
    let resume = || report(&folder.run(&scenario, &["--resume", "saved.way", "--patched"]));
    assert_eq!(resume()["restarted"], serde_json::json!([]));
    folder.write("cook.mdsl", "root { sequence { wait [100] wait [9000] } }");
    assert!(messages(&folder.run(&scenario, &["--resume", "saved.way"])).contains("add --patched"));
    assert_eq!(resume()["restarted"], serde_json::json!(["cook"]));
}

#[test]
fn so_do_a_ferry_in_mid_voyage_and_gulls() {
    check_resumes(&Folder::empty(), &example("harbour"), &[930]);
}
