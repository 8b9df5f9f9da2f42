//! Doors that agents open, and links that they queue for.

use crate::scenarios::trace::{self, Trace, on_field};
use crate::scenarios::{Folder, HEAD, WALKER, messages, recording};

fn gate(opens_for: &str) -> String {
    format!("door = [{{ name = 'gate', at = [15, 15], size = [0.3, 2, 32], opens_for = {opens_for} }}]\n")
}

#[test]
fn a_door_opens_for_agents_members_groups_and_teams() {
    let agents = "agent = [
        { name = 'cook', at = [10, 3], speed = 4, order = { go_to = [20, 3] } },
        { name = 'rat', count = 2, spread = 2, at = [10, 11], speed = 4, order = { go_to = [20, 11] } },
        { name = 'guard', team = 'keep', at = [10, 25], speed = 4, order = { go_to = [20, 25] } }]";
    let everyone = ["cook", "rat 1", "rat 2", "guard"];
    for (opens_for, expected) in [
        ("'all'", &everyone[..]),
        ("[]", &[]),
        ("['cook', 'rat 2']", &["cook", "rat 2"]),
        ("['rat', 'keep']", &["rat 1", "rat 2", "guard"]),
    ] {
        let trace = on_field(&(gate(opens_for) + agents));
        let through: Vec<_> = everyone.into_iter().filter(|name| trace.walk(name).last().unwrap().x > 15.0).collect();
        assert_eq!(through, expected, "{opens_for}");
    }
}

#[test]
fn the_trace_names_the_door_and_the_replay_shows_it_open() {
    let folder = Folder::empty();
    let scenario = format!("{}agent = [{{ {} }}]\n{HEAD}", gate("'all'"), trace::RUNNER);
    let trace = Trace::of(&folder.run(scenario, &["--trace", "trace", "--html", "page"]), &folder);
    let times = ["opening_door", "closed_door"].map(|kind| {
        let [(_, event)] = trace.events(kind)[..] else { panic!("{:?}", trace.events(kind)) };
        assert_eq!(event["door"], "gate");
        trace.time_of("runner", kind).unwrap()
    });
    let recording = recording(&folder.read("page"));
    let shown = recording["overlays"].as_array().unwrap();
    assert!(shown.iter().map(|door| &door["kind"]).eq(["closed_door", "open_door", "closed_door"].iter()), "{shown:?}");
    for (door, time) in shown[1..].iter().zip(times) {
        assert!((door["from"].as_f64().unwrap() - time).abs() < 0.05);
    }
}

#[test]
fn a_link_holds_no_more_than_its_capacity() {
    let folder = Folder::empty();
    folder.write("field.obj", trace::strips([0, 5, 15, 20]));
    for capacity in [1, 2] {
        let tables = format!(
            "link = [{{ kind = 'jump', from = [8, 15], to = [17, 15], capacity = {capacity} }}]
             agent = [{{ at = [5, 15], count = 4, spread = 2, speed = 5, order = {{ go_to = [22, 15] }} }}]"
        );
        let trace = trace::run(&folder, "navmesh = true", &tables);
        let so_far = |kind, tick| trace.events(kind).iter().filter(|(at, _)| *at <= tick).count();
        let most = (0..450).map(|tick| so_far("entered_link", tick) - so_far("left_link", tick)).max();
        assert_eq!((most, so_far("left_link", 450)), (Some(capacity), 4));
    }
}

#[test]
fn mistakes_in_who_opens_turns_and_watches_name_their_line() {
    let door = "[[door]]\nname = 'gate'\nat = [9, 9]\nsize = [1, 1, 1]\n";
    for (tail, words) in [
        (format!("{door}opens_for = ['gaurd']"), "unknown agent, group or team `gaurd`; did you mean `guard`?"),
        (format!("count = 2\n{door}opens_for = ['guard 3']"), "unknown agent, group or team `guard 3`"),
        (format!("{door}opens_for = 'guard'"), "`opens_for` must be \"all\", or a list"),
        ("[[link]]\nkind = 'jump'\nfrom = [1, 1]\nto = [2, 2]\ncapacity = 0".into(), "`capacity` must be a whole"),
        ("team = 'blue'\nwatches = ['bleu']".into(), "unknown team `bleu`; did you mean `blue`?"),
        ("team = 64".into(), "a number from 0 to 63"),
        ("face = 'nobody'".into(), "unknown agent `nobody`"),
        ("face = true".into(), "`face` must be an agent's name, a point, or a heading"),
        ("turn_rate = 0".into(), "`turn_rate` must be more than 0"),
        ("avoid = 'none'\nturn_radius = 2".into(), "needs `avoid = \"crowd\"`"),
        ("think_interval = -1".into(), "`think_interval` must be 0 or more"),
    ] {
        let scenario = format!("{HEAD}{WALKER}{tail}");
        let message = messages(&Folder::empty().run(&scenario, &[]));
        let place = format!("test.toml: line {},", scenario.lines().count());
        assert!(message.contains(words) && message.contains(&place), "{message}");
    }
}
