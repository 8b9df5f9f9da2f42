//! Obstacles and doors.

use crate::scenarios::trace::{RUNNER, Trace, on_each_mesh, run, strips};
use crate::scenarios::{Folder, messages};

/// Leaves its post, and so arrives somewhere, once it sees the far side of the field.
const WATCHER: &str = "agent = [{ name = 'watcher', at = [5, 15], target = [25, 0, 15], tree = 'watch.mdsl', \
                       speed = 9, blackboard = { home = [5, 0, 16] } }]";

#[test]
fn each_shape_is_walked_round_at_the_agents_radius() {
    for (shape, reach) in [
        ("at = [15, 15], radius = 2, height = 2", 2.4),
        ("at = [15, 15], size = [8, 2, 2]", 1.4),
        ("at = [15, 15], size = [8, 2, 2], heading = 90", 4.4),
        ("corners = [[15, 12], [17, 15], [15, 18]], height = 2", 3.4),
        ("at = [15, 3, 15], radius = 2, height = 2", 0.0),
    ] {
        on_each_mesh(&format!("obstacle = [{{ {shape} }}]\nagent = [{{ {RUNNER} }}]"), |trace| {
            // A crowd agent keeps a margin of 0.3 where there is room.
            assert!((reach - 0.02..reach + 0.5).contains(&trace.detour("runner")), "{}", trace.detour("runner"));
            assert_eq!(trace.messages, "");
        });
    }
}

#[test]
fn an_obstacle_is_added_moved_and_removed() {
    for (keys, changes, is_in_the_way) in [
        ("at = [18, 15], present = false", "", false),
        ("at = [18, 15], present = false", "{ time = 1, add = 'rock' }", true),
        ("at = [18, 5]", "{ time = 1, move = 'rock', to = [18, 15] }", true),
        ("at = [18, 15]", "{ time = 0.1, move = 'rock', to = [18, 5] }", false),
        ("at = [18, 15]", "{ time = 0.1, remove = 'rock' }", false),
        ("at = [18, 15]", "{ time = 1, add = 'rock' }, { time = 0.1, remove = 'rock' }", true),
        (
            "at = [18, 5], present = false",
            "{ time = 0, move = 'rock', to = [18, 15] }, { time = 1, add = 'rock' }",
            true,
        ),
    ] {
        let rock = format!("obstacle = [{{ name = 'rock', radius = 2, height = 2, {keys} }}]");
        on_each_mesh(&format!("{rock}\nchange = [{changes}]\nagent = [{{ {RUNNER} }}]"), |trace| {
            let nearest = trace.nearest("runner", [18.0, 15.0]);
            assert!(trace.detour("runner") < 3.0 && if is_in_the_way { nearest > 2.35 } else { nearest < 0.5 });
        });
    }
}

#[test]
fn a_prism_is_moved_by_its_first_corner() {
    let tables = "obstacle = [{ name = 'wedge', corners = [[2, 2], [4, 5], [2, 8]], height = 2 }]\n\
                  change = [{ time = 0, move = 'wedge', to = [15, 12] }]";
    on_each_mesh(&format!("{tables}\nagent = [{{ {RUNNER} }}]"), |trace| assert!(trace.detour("runner") > 3.35));
}

#[test]
fn a_door_turns_agents_aside_only_while_it_is_closed() {
    for (keys, changes, is_in_the_way) in [
        ("", "", true),
        ("open = true", "", false),
        ("open = true", "{ time = 1, close = 'gate' }", true),
        ("", "{ time = 0.1, open = 'gate' }", false),
        ("open = true", "{ time = 1, close = 'gate' }, { time = 1, open = 'gate' }", false),
    ] {
        let door = format!("door = [{{ name = 'gate', at = [18, 15], size = [0.5, 2, 10], {keys} }}]");
        on_each_mesh(&format!("{door}\nchange = [{changes}]\nagent = [{{ {RUNNER} }}]"), |trace| {
            let detour = trace.detour("runner");
            assert!(if is_in_the_way { detour > 5.35 } else { detour < 1.0 }, "{detour}");
        });
    }
}

#[test]
fn a_closed_door_and_an_opaque_obstacle_block_sight_until_they_are_out_of_the_way() {
    let screen = "name = 'screen', at = [15, 15], size = [1, 2, 6]";
    for (table, keys, change) in [
        ("door", "", "open = 'screen'"),
        ("obstacle", "blocks_sight = true", "remove = 'screen'"),
        ("obstacle", "blocks_sight = true", "move = 'screen', to = [15, 5]"),
    ] {
        let tables = format!("{table} = [{{ {screen}, {keys} }}]\nchange = [{{ time = 4, {change} }}]\n{WATCHER}");
        on_each_mesh(&tables, |trace| assert!((4.0..4.5).contains(&trace.time_of("watcher", "arrived").unwrap())));
    }
}

#[test]
fn on_a_baked_level_an_obstacle_hides_nothing_by_default() {
    let folder = Folder::empty();
    folder.write("field.obj", strips((0..30).step_by(5)));
    folder.write("watch.mdsl", "root { sequence { condition [CanSeeTarget] action [GoTo, $home] wait } }");
    let trace = run(&folder, "", &format!("obstacle = [{{ at = [15, 15], size = [1, 2, 6] }}]\n{WATCHER}"));
    assert!(trace.time_of("watcher", "arrived").unwrap() < 0.5);
}

#[test]
fn a_group_spreads_round_an_obstacle_and_not_into_it() {
    let tables = "obstacle = [{ at = [15, 15], radius = 3, height = 2 }]\n\
                  agent = [{ name = 'sheep', at = [11, 15], count = 20, spread = 6 }]";
    on_each_mesh(tables, |trace| assert!((1..=20).all(|n| trace.nearest(&format!("sheep {n}"), [15.0, 15.0]) > 3.35)));
}

#[test]
fn a_way_file_with_its_scenery_has_the_levels_lines_of_sight() {
    let folder = Folder::empty();
    folder.write("field.obj", strips((0..30).step_by(5)));
    folder.write("watch.mdsl", "root { sequence { condition [CanSeeTarget] action [GoTo, $home] wait } }");
    assert!(folder.wayfolk(&["bake", "field.obj", "-o", "field.way"]).status.success());
    let run_on = |map: &str| {
        let rock = "obstacle = [{ at = [15, 15], size = [1, 2, 6] }]";
        folder.run(format!("seconds = 1\n{rock}\n{WATCHER}\n[map]\n{map}"), &["--trace", "trace"])
    };
    let sees = |map| Trace::of(&run_on(map), &folder).time_of("watcher", "arrived").is_some();
    assert!(sees("file = 'field.way'\nscenery = 'field.obj'") && !sees("file = 'field.way'"));
    assert!(messages(&run_on("file = 'field.obj'\nscenery = 'field.obj'")).contains("goes with a navmesh in a .way"));
}
