//! Scenarios, playback and recordings as a game calls them.

use std::collections::BTreeMap;

use serde_json::json;
use wayfolk::draw::{Draw, DrawOptions, PartKind};
use wayfolk::{AgentDef, AnyMap, OpenGround, Order, SharedMap, World};
use wayfolk_tools::{Loader, Playback, Recording, Scenario, edit_scenario};

use crate::scenarios::{FLOOR, HEAD, floats, recording};

pub fn try_load(text: &str, others: &[(&str, &str)]) -> Result<(World<SharedMap>, Scenario), String> {
    let files = [("test.toml", text), ("floor.obj", FLOOR)].into_iter().chain(others.iter().copied());
    let files: BTreeMap<_, Vec<u8>> = files.map(|(name, text)| (name.to_owned(), text.into())).collect();
    let mut loader = Loader::default();
    loader.files = &files;
    loader.scenario("test.toml").map_err(|error| error.to_string())
}

pub fn run(text: &str, others: &[(&str, &str)], seconds: f64) -> (World<SharedMap>, Scenario) {
    let (mut world, mut scenario) = try_load(text, others).unwrap();
    while f64::from(scenario.tick()) < seconds * scenario.tick_rate() {
        scenario.step(&mut world).unwrap();
    }
    (world, scenario)
}

fn x_of((world, scenario): &(World<SharedMap>, Scenario), actor: usize) -> f32 {
    world.agent(scenario.actors()[actor].id).unwrap().position().x
}

#[test]
fn stand_ins_succeed_fail_take_their_time_and_read_the_blackboard() {
    let tree = "root { selector {
        sequence { condition [IsAngry] action [Attack] action [GoTo, 20, 0, 4] wait }
        sequence { action [Trip] action [GoTo, 9, 0, 9] }
        action [Idle] } }";
    let agents = "agent = [{ at = [4, 4], speed = 9, tree = 't.mdsl', blackboard.angry = true }, { at = [4, 20], tree = 't.mdsl' }]";
    let stand_ins = "stand_ins = { IsAngry.read = 'angry', Attack.seconds = 2, Trip = 'fail', Idle = 'run' }";
    let (text, files) = (format!("{agents}\n{stand_ins}\n{HEAD}"), [("t.mdsl", tree)]);
    assert_eq!(x_of(&run(&text, &files, 1.9), 0), 4.0);
    assert!(x_of(&run(&text, &files, 2.3), 0) > 4.1);
    let end = run(&text, &files, 6.0);
    assert_eq!([0, 1].map(|actor| x_of(&end, actor)), [20.0, 4.0]);

    let raised = format!(
        "change = [{{ time = 1, agent = 'agent 2', blackboard.angry = true }}]\n{}",
        text.replace("'run'", "'fail'")
    );
    assert!(x_of(&run(&raised, &files, 6.0), 1) > 5.0);

    let error = try_load(&format!("{agents}\n{HEAD}"), &files).err().unwrap();
    assert!(error.contains("t.mdsl") && error.contains("IsAngry") && error.contains("[stand_ins]"), "{error}");
}

#[test]
fn a_timed_order_is_given_at_its_time_to_an_agent_or_a_group() {
    let text = format!(
        "agent = [{{ name = 'ada', at = [4, 4], speed = 9 }}, {{ name = 'mob', at = [4, 20], count = 2, spread = 2, speed = 9 }}]
        change = [{{ time = 4, agent = 'mob', order.go_to = [25, 20] }}, {{ time = 1, agent = 'ada', order.go_to = [9, 4] }}]\n{HEAD}"
    );
    assert_eq!(x_of(&run(&text, &[], 1.0), 0), 4.0);
    let middle = run(&text, &[], 4.0);
    assert!(x_of(&middle, 0) == 9.0 && x_of(&middle, 1) == 4.0);
    let end = run(&text, &[], 10.0);
    assert!(x_of(&end, 1) > 23.0 && x_of(&end, 2) > 23.0);
}

#[test]
fn cells_are_blocked_and_opened_in_order() {
    let text = "seconds = 1\nmap.file = 'room.txt'
        cells = [{ at = [1.5, 1.5], radius = 1 }, { at = [1.5, 0.5], blocked = false }, { at = [3.5, 0.5], blocked = false }]";
    let (world, _) = run(text, &[("room.txt", "...#\n....\n....")], 0.0);
    let AnyMap::Grid(grid) = &**world.map() else { panic!("a grid") };
    let row = |z| (0..4).map(|x| if grid.is_walkable([x, z]) { '.' } else { '#' }).collect::<String>();
    assert_eq!([0, 1, 2].map(row), ["....", "###.", ".#.."]);
}

#[test]
fn an_edit_keeps_the_comments_of_what_stays() {
    let text = "# The yard\nseconds = 5\n\n# The north gate\n[[door]]\nname = 'a' # keep\nopen = true\n\n# The south gate\n[[door]]\nname = 'b'\n";
    let edit = |edits: serde_json::Value| edit_scenario(text, &edits.to_string()).unwrap();
    assert_eq!(edit(json!([])), text);
    assert_eq!(edit(json!([{ "path": ["door", 0, "open"], "value": false }])), text.replace("true", "false"));
    let without = edit(json!([{ "path": ["door", 0], "value": null }]));
    assert!(
        without.starts_with("# The yard") && without.ends_with("# The south gate\n[[door]]\nname = 'b'\n"),
        "{without}"
    );
    assert!(!without.contains("'a'"));
    assert!(edit_scenario(text, r#"[{"path": ["door", 7, "open"], "value": true}]"#).is_err());
}

#[test]
fn playback_shows_the_same_state_events_and_transitions_by_any_route() {
    let text = format!(
        "door = [{{ name = 'gate', at = [15, 0, 15], size = [1, 3, 40], open = true }}]
        change = [{{ time = 2, close = 'gate' }}, {{ time = 5, open = 'gate' }}]
        agent = [{{ at = [4, 15], count = 6, spread = 3, speed = 4, tree = 't.mdsl' }}]\n{HEAD}"
    );
    let files = [("t.mdsl", "root { sequence { action [GoTo, 26, 0, 15] wait [100, 900] action [GoTo, 4, 0, 15] } }")];
    let after = |stops: &[u32]| {
        let (mut world, mut scenario) = try_load(&text, &files).unwrap();
        let mut playback = Playback::default();
        stops.iter().for_each(|&tick| playback.seek(&mut scenario, &mut world, tick, u32::MAX).unwrap());
        let entries: Vec<_> = scenario.actors().iter().flat_map(|actor| playback.entries(actor.id)).collect();
        (world.state_hash(), format!("{entries:?}"))
    };
    for tick in [61, 100, 290] {
        let direct = after(&[tick]);
        assert_eq!(direct.0, run(&text, &files, f64::from(tick) / 30.0 - 1e-9).0.state_hash());
        assert!(direct.1.contains("GoTo"), "{}", direct.1);
        assert_eq!(after(&[300, tick]), direct);
        assert_eq!(after(&[200, 0, 151, 59, tick]), direct);
    }
}

#[test]
fn a_games_recording_follows_spawns_and_despawns_and_changes_nothing() {
    let play = |is_recorded: bool| {
        let mut world = World::new(OpenGround);
        let first = world.spawn(AgentDef::at([0.0, 0.0]).speed(1.0)).unwrap();
        let recording = is_recorded.then(|| Recording::start(&mut world));
        world.order(first, Order::go_to([9.0, 0.0])).unwrap();
        (0..10).for_each(|_| world.step(0.1).unwrap());
        world.despawn(first).unwrap();
        let second = world.spawn(AgentDef::at([5.0, 5.0])).unwrap();
        recording.iter().for_each(|recording| recording.name(|names| _ = names.agents.insert(second, "heir".into())));
        (0..10).for_each(|_| world.step(0.1).unwrap());
        (world.state_hash(), recording.map(|recording| recording.to_html()))
    };
    let (hash, page) = play(true);
    assert_eq!(hash, play(false).0);
    let recorded = recording(&page.unwrap());
    let [first, second] = &recorded["actors"].as_array().unwrap()[..] else { panic!("{}", recorded["actors"]) };
    assert_eq!((first["until"].as_f64(), second["name"].as_str()), (Some(1.1), Some("heir")));
    let track: Vec<_> = floats(&first["poses"]).into_iter().step_by(4).collect();
    assert!(track.len() == 11 && (0..).zip(track).all(|(frame, x)| (x - 0.1 * frame as f32).abs() < 1e-4));
}

#[test]
fn a_long_recording_of_many_agents_keeps_fewer_frames_from_start_to_end() {
    let mut world = World::new(OpenGround);
    (0..1000).for_each(|x| _ = world.spawn(AgentDef::at([f64::from(x), 0.0])).unwrap());
    let whole = Recording::start(&mut world);
    (0..3000).for_each(|_| world.step(0.01).unwrap());
    let recorded = recording(&whole.to_html());
    let times = recorded["times"].as_array().unwrap();
    assert!((300..1100).contains(&times.len()), "{}", times.len());
    assert_eq!((times[0].as_f64(), times.last().unwrap().as_f64()), (Some(0.0), Some(30.0)));
    assert_eq!(floats(&recorded["actors"][999]["poses"]).len(), 4 * times.len());
}

#[test]
fn a_drawing_has_the_ground_less_a_closed_door_and_each_thing_by_its_name() {
    let text = format!(
        "door = [{{ name = 'gate', at = [15, 0, 15], size = [2, 3, 40] }}]
        link = [{{ name = 'hop', kind = 'jump', from = [3, 25], to = [6, 25] }}]
        colors.hop = '#010203'
        agent = [{{ name = 'ada', at = [4, 4], order.go_to = [9, 9], sight_range = 2 }}]\n{HEAD}radius = 0.5"
    );
    let (world, scenario) = run(&text, &[], 0.1);
    let mut options = DrawOptions::default();
    options.names = Some(scenario.names());
    let parts = world.draw(&options);
    let part = |kind| parts.iter().find(|part| part.kind == kind).unwrap();
    let area = |kind| part(kind).triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).y / 2.0).sum::<f32>();
    // Two halves of 14 by 30, each less the radius all round.
    assert!((area(PartKind::Ground) / (2.0 * 13.0 * 29.0) - 1.0).abs() < 0.02, "{}", area(PartKind::Ground));
    assert!((area(PartKind::Cone) / (4.0 * std::f32::consts::PI) - 1.0).abs() < 0.05, "{}", area(PartKind::Cone));
    let names = [PartKind::ClosedDoor, PartKind::Link, PartKind::Body].map(|kind| &*part(kind).name);
    assert_eq!((names, part(PartKind::Link).color), (["gate", "hop", "ada"], 0x010203));
    assert!(part(PartKind::Route).lines.last().unwrap()[1].distance([9.0, 0.0, 9.0].into()) < 0.1);
    assert!(world.draw(&DrawOptions::NONE).is_empty());
}
