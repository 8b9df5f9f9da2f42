//! Explanations, recordings and scenarios.

use std::path::{Path, PathBuf};

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_wayfolk::prelude::*;
use bevy_wayfolk::wayfolk::SharedMap;
use bevy_wayfolk::wayfolk_tools::Loader;
use bevy_wayfolk::{Actor, Inspector, Recorder, RunningScenario, Simulation};

use crate::support::*;

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

#[test]
fn a_stuck_agent_is_explained_and_recorded_by_the_names_of_entities() {
    let mut game = Game::on_floor();
    let file = scratch("recording.html");
    _ = std::fs::remove_file(&file);
    game.insert_resource(Recorder::to_file(&file));
    game.run(0.1);
    game.spawn((Name::new("portcullis"), Obstacle::from(Cuboid::new(1.0, 4.0, 30.0)), Door::default()));
    let guard = game.agent(WEST, (Name::new("Edda"), Order::GoTo(EAST)));
    game.run(8.0);
    let why = game.world_mut().run_system_once(move |inspector: Inspector| inspector.why(guard)).unwrap().unwrap();
    assert!(why.sentence.starts_with("Edda ") && why.sentence.contains("\"portcullis\" is closed"), "{why}");

    drop(game);
    let page = std::fs::read_to_string(file).unwrap();
    assert!(page.contains("Edda") && page.contains("portcullis\\\" is closed"));
}

#[test]
fn a_scenario_reaches_the_hash_that_it_does_without_bevy() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/chase/chase.toml");
    let (mut world, mut scenario) = Loader::default().scenario::<SharedMap>(&path).unwrap();
    let mut game = Game::new(default());
    game.insert_resource(MapSource::Scenario(path));
    game.await_map();
    game.run(20.0);
    let tick = game.world().resource::<RunningScenario>().tick();
    assert!(tick > 100);
    (0..tick).for_each(|_| scenario.step(&mut world).unwrap());
    assert_eq!(game.world().resource::<Simulation>().state_hash(), world.state_hash());

    let mut actors = game.world_mut().query::<(&Actor, &Name, &AgentState)>();
    assert_eq!(actors.iter(game.world()).len(), scenario.actors().len());
    for (&Actor(index), name, state) in actors.iter(game.world()) {
        let actor = &scenario.actors()[index];
        assert_eq!(name.as_str(), actor.name);
        assert_eq!(state.position().to_array(), world.agent(actor.id).unwrap().position().to_array());
    }
}

#[test]
fn the_games_leaves_take_the_place_of_stand_ins_and_its_agents_join_the_scenario() {
    #[derive(Resource, Default)]
    struct Attackers(Vec<Entity>);

    std::fs::write(scratch("yard.txt"), "........\n".repeat(8)).unwrap();
    std::fs::write(scratch("brute.mdsl"), "root { sequence { action [Roar] action [Attack] wait } }").unwrap();
    let text = "seconds = 5\nmap.file = 'yard.txt'\nstand_ins = { Attack = 'fail', Roar = 'succeed' }\n\
        agent = [{ name = 'brute', at = [1.5, 1.5], tree = 'brute.mdsl' }]";
    std::fs::write(scratch("yard.toml"), text).unwrap();

    let mut game = Game::on_floor();
    game.init_resource::<Attackers>().add_action("Attack", |In(leaf): In<Leaf>, mut all: ResMut<Attackers>| {
        all.0.push(leaf.entity);
        true
    });
    let player = game.agent(vec3(6.5, 0.0, 6.5), ());
    game.run(0.1);
    game.insert_resource(MapSource::Scenario(scratch("yard.toml")));
    game.await_map();
    game.entity(player).insert(Order::GoTo(vec3(3.5, 0.0, 6.5)));
    game.run(4.0);
    let [brute] = game.world().resource::<Attackers>().0[..] else { panic!("one attack") };
    assert_eq!(game.get::<Name>(brute).unwrap().as_str(), "brute");
    assert_near(game.position(player), vec3(3.5, 0.0, 6.5), 0.11);

    game.insert_resource(MapSource::Scenario(scratch("no-such.toml")));
    game.run(0.1);
    assert!(game.world().get_entity(brute).is_err());
    assert_eq!(logged(&["ERROR", "no-such.toml", "cannot be read"]), 1);
}
