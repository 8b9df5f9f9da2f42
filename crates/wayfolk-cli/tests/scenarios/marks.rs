//! `[[mark]]`, and agents that discover marks.

use serde_json::json;

use crate::scenarios::trace::{RUNNER, Trace, run};
use crate::scenarios::{Folder, example, recording};

/// Runs on a navmesh and on a surface, each of a field of 30 by 30 in squares of 1.
fn on_each_map(tables: &str, check: impl Fn(&Trace)) {
    let square = |at: u32| {
        let (x, z) = (at % 30, at / 30);
        format!("v {x} 0 {z}\nv {x} 0 {1}\nv {0} 0 {1}\nv {0} 0 {z}\nf -4 -3 -2 -1\n", x + 1, z + 1)
    };
    let folder = Folder::empty();
    folder.write("field.obj", (0..900).map(square).collect::<String>());
    for map in ["bake = true", "surface = true"] {
        println!("{tables}\n{map}");
        check(&run(&folder, map, tables));
    }
}

#[test]
fn each_shape_of_mark_bars_those_that_forbid_its_area() {
    for shape in [
        "at = [15, 15], radius = 4",
        "at = [15, 15], size = [8, 1, 2], heading = 90",
        "line = [[15, 11], [15, 19]], radius = 0.2",
        "line = [[15, 11], [15, 19]], radius = 0.01, on = 'edges'",
    ] {
        let agents =
            format!("{{ {RUNNER}, forbid = [1] }}, {{ {}, avoid = 'none' }}", RUNNER.replace("runner", "fool"));
        let tables = format!("mark = [{{ name = 'fire', area = 1, {shape} }}]\nagent = [{agents}]");
        on_each_map(&tables, |trace| assert!(trace.detour("runner") > 3.5 && trace.detour("fool") < 0.1));
    }
}

#[test]
fn a_mark_that_is_painted_or_erased_is_heeded_on_the_way() {
    for (present, change) in [(false, "paint"), (true, "erase")] {
        let tables = format!(
            "mark = [{{ name = 'fire', at = [17, 15], size = [2, 1, 8], area = 1, present = {present} }}]
             change = [{{ time = 0.1, {change} = 'fire' }}]
             agent = [{{ {RUNNER}, forbid = [1] }}]"
        );
        on_each_map(&tables, |trace| assert_eq!(trace.detour("runner") > 3.9, !present));
    }
}

#[test]
fn the_trace_tells_what_was_learned_and_what_was_taken() {
    let tables = format!(
        "mark = [{{ name = 'sign', at = [9, 15], radius = 1 }}, {{ name = 'chest', at = [18, 15.5], radius = 1 }}]
         agent = [{{ {RUNNER}, discover = {{ take = 'chest', learn = ['sign'] }} }}]"
    );
    on_each_map(&tables, |trace| {
        let found: Vec<_> =
            trace.events("discovered").iter().map(|(_, event)| json!([event["mark"], event["taken"]])).collect();
        assert_eq!(json!(found), json!([[0, false], [1, true]]));
        assert!(trace.events("arrived")[0].1["reason"] == "mark" && trace.nearest("runner", [18.0, 15.5]) < 0.11);
    });
}

#[test]
fn in_the_ambush_example_the_porter_rests_where_the_ranger_wrote() {
    let folder = Folder::empty();
    let output = folder.wayfolk(&["run", &example("ambush"), "--json", "--trace", "trace", "--html", "replay.html"]);
    let trace = Trace::of(&output, &folder);
    let time_at = |name, x, z| trace.walk(name).iter().position(|at| at.distance([x, 0.0, z].into()) < 0.3).unwrap();
    assert!(
        time_at("ranger", 22.6, 6.2) < time_at("ranger", 42.0, 11.0) && trace.nearest("ranger", [26.0, 20.6]) > 5.0
    );
    assert!(time_at("ranger", 22.6, 6.2) < time_at("porter", 22.6, 6.2) && trace.nearest("porter", [43.0, 12.0]) < 1.0);

    let overlays = recording(&folder.read("replay.html"))["overlays"].take();
    let captions: Vec<_> = overlays.as_array().unwrap().iter().filter_map(|spell| spell["name"].as_str()).collect();
    assert_eq!(captions, ["ambush, arrows 12", "ambush, arrows 5", "ambush, arrows 12, clear"]);
}
