//! `turn_rate`, `turn_radius` and `face`, as a trace's `headings` show them.

use crate::scenarios::trace::{RUNNER, on_field};

/// The smaller angle between two headings, in degrees.
fn between(one: f64, other: f64) -> f64 {
    ((one - other + 180.0).rem_euclid(360.0) - 180.0).abs()
}

#[test]
fn turn_rate_is_in_degrees_a_second() {
    let headings = on_field(&format!("agent = [{{ {RUNNER}, turn_rate = 60 }}]")).headings("runner");
    let fastest = headings.windows(2).map(|pair| between(pair[0], pair[1]) * 30.0).max_by(f64::total_cmp).unwrap();
    assert!((fastest - 60.0).abs() < 0.5, "{fastest}");
    assert!(between(headings[100], 90.0) < 5.0, "{}", headings[100]);
}

#[test]
fn an_agent_faces_a_name_a_point_or_a_heading() {
    let trace = on_field(&format!(
        "agent = [{{ name = 'name', at = [25, 20], face = 'runner' }}, {{ name = 'point', at = [2, 2], face = [9, 9] }},
         {{ {RUNNER}, face = -45 }}]"
    ));
    assert!(between(trace.headings("runner")[60], -45.0) < 1.0);
    for (name, heading) in [("name", 180.0), ("point", 45.0)] {
        assert!(between(*trace.headings(name).last().unwrap(), heading) < 2.0, "{name}");
    }
}

#[test]
fn an_order_faces_a_target_on_the_way_and_a_heading_at_the_end() {
    let trace = on_field(
        "agent = [{ name = 'ends', at = [5, 5], speed = 4, order = { go_to = [25, 5], face = -90 } },
         { name = 'strafes', at = [5, 15], order = { go_to = [25, 15], face = [15, 9000] } }]",
    );
    let ends = trace.headings("ends");
    assert!(between(ends[60], 90.0) < 2.0 && between(*ends.last().unwrap(), -90.0) < 1.0);
    assert!(between(trace.headings("strafes")[60], 0.0) < 1.0);
}

#[test]
fn a_vehicle_never_moves_sideways() {
    let trace = on_field(&format!("agent = [{{ {RUNNER}, turn_radius = 3 }}]"));
    assert!(trace.detour("runner") > 2.0);
    for (step, heading) in trace.walk("runner").windows(2).zip(trace.headings("runner")) {
        let (step, heading) = (step[1] - step[0], heading.to_radians());
        let sideways = step.x * libm::cos(heading) - step.z * libm::sin(heading);
        assert!(sideways.abs() < 0.01, "{sideways}");
    }
}
