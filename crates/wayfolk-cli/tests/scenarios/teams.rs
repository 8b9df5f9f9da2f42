//! `team` and `watches`, and the events of the senses.

use crate::scenarios::trace::{RUNNER, on_field};

#[test]
fn a_watcher_sees_its_teams_come_and_go_and_no_others() {
    let trace = on_field(&format!(
        "change = [{{ time = 1, noise = [15, 19], range = 2 }}]
         agent = [{{ name = 'guard', at = [15, 18], watches = ['red', 5], sight_range = 5, sense_interval = 0.2 }},
         {{ name = 'friend', at = [15, 20], team = 0 }}, {{ {RUNNER}, team = 'red', think_interval = 0.5 }}]"
    ));
    // The runner is within 5 from x = 11 to x = 19.
    for (kind, x) in [("seen", 11.0), ("lost_sight", 19.0)] {
        let [(tick, event)] = trace.events(kind)[..] else { panic!("{:?}", trace.events(kind)) };
        assert!(event["agent"] == "guard" && event["target"] == "runner", "{event}");
        assert!((x..x + 1.2).contains(&trace.walk("runner")[tick].x), "{kind}");
    }
    assert!(trace.time_of("guard", "heard").is_some() && trace.time_of("runner", "heard").is_none());
}
