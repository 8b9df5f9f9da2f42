//! The examples that run on surfaces.

use wayfolk::DVec3;

use crate::scenarios::trace::Trace;
use crate::scenarios::{Folder, example, recording};

fn run(name: &str) -> Trace {
    let folder = Folder::empty();
    let output = folder.wayfolk(&["run", &example(name), "--json", "--trace", "trace", "--html", "replay.html"]);
    let trace = Trace::of(&output, &folder);
    assert!(trace.messages.is_empty() && ["failed", "skipped"].iter().all(|kind| trace.events(kind).is_empty()));
    assert!(recording(&folder.read("replay.html"))["actors"][0]["stances"].is_string());
    trace
}

#[test]
fn the_hunter_crosses_the_ceiling_and_is_on_the_dais_before_the_soldier() {
    let trace = run("spiders");
    assert!(trace.walk("hunter").iter().filter(|at| at.y > 4.49).count() > 90);
    assert!(trace.walk("soldier").iter().all(|at| at.y < 1.51));
    assert!(trace.time_of("hunter", "reached").unwrap() < trace.time_of("soldier", "reached").unwrap() / 2.0);
}

#[test]
fn the_pilgrim_walks_round_the_planet_and_keeps_out_of_the_lake() {
    let (trace, lake) = (run("planet"), DVec3::new(3.4, 2.4, 6.8));
    let walk = trace.walk("pilgrim");
    assert!(walk.iter().any(|at| at.z < -7.0) && walk.iter().any(|at| at.y < -3.9));
    assert!(walk.iter().all(|at| (7.0..9.0).contains(&at.length()) && at.distance(lake) > 1.5));
    assert!(trace.walk("goat").iter().any(|at| at.length() > 9.5));
}
