//! Trees as assets, and the game's leaves.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_wayfolk::prelude::*;
use bevy_wayfolk::wayfolk::behavior::Tree;
use bevy_wayfolk::{BehaviorTree, Halted, Simulation, Ticket, Value};

use crate::support::*;

/// What the leaf `Say` was given.
#[derive(Resource, Default)]
struct Said(Vec<Value>);

#[derive(Component)]
struct Hungry;

struct Knock;

fn game() -> Game {
    let mut game = Game::on_floor();
    game.record::<Halted>().init_resource::<Said>().add_action("Say", |In(leaf): In<Leaf>, mut said: ResMut<Said>| {
        said.0.extend(leaf.arguments);
        true
    });
    game
}

fn said(game: &mut Game) -> Vec<Value> {
    std::mem::take(&mut game.world_mut().resource_mut::<Said>().0)
}

fn tree(game: &mut Game, name: &'static str, text: impl AsRef<[u8]>) -> Behavior {
    let handle = game.load::<BehaviorTree>(name, text);
    game.wait(|game| game.world().resource::<AssetServer>().is_loaded(&handle));
    Behavior(handle)
}

#[test]
fn a_tree_is_reloaded_and_a_broken_one_leaves_the_old_running() {
    let mut game = game();
    let behavior = Behavior(game.load("bard.mdsl", "\u{feff}root {\r\n  action [Say, 1]\r\n}"));
    let agent = game.agent(WEST, behavior);
    let says = |game: &mut Game, number: i32| {
        game.wait(|game| {
            game.world_mut().run_schedule(FixedUpdate);
            said(game) == [number.into()]
        });
    };
    says(&mut game, 1);
    for (text, cause) in [("root { action [Say, 2]", "line 1"), ("root { action [Sey, 2] }", "did you mean `Say`")] {
        game.rewrite("bard.mdsl", text);
        game.wait(|_| logged(&["ERROR", "bard.mdsl", cause]) > 0);
        game.run(0.05);
        assert_eq!(said(&mut game), [1.into(), 1.into()]);
    }
    game.rewrite("bard.mdsl", "root { action [Say, 3] }");
    says(&mut game, 3);
    game.entity(agent).remove::<Behavior>();
    game.run(0.1);
    assert_eq!(said(&mut game), []);
}

#[test]
fn a_systems_answer_commands_and_blackboard_count_in_the_same_tick() {
    let mut game = game();
    game.add_condition("IsHungry", |In(leaf): In<Leaf>, hungry: Query<&Hungry>| hungry.contains(leaf.entity));
    game.add_action("Starve", |In(leaf): In<Leaf>, mut commands: Commands| {
        commands.entity(leaf.entity).insert(Hungry);
        Status::Success
    });
    game.add_action("FindFood", |In(leaf): In<Leaf>, mut boards: Query<&mut Blackboard>, paths: Paths| {
        boards.get_mut(leaf.entity).unwrap().set("food", paths.nearest(Vec3::X * 50.0).unwrap());
        true
    });
    let steps = "action [Starve] condition [IsHungry] action [FindFood] action [Set, \"mood\", \"keen\"] \
                 action [Say, $mood, $well, true] action [GoTo, $food] action [GoTo, $well] wait";
    let behavior = tree(&mut game, "eater.mdsl", format!("root {{ sequence {{ {steps} }} }}"));
    let well = game.spawn(Transform::IDENTITY);
    let agent = game.agent(EAST, (behavior, Blackboard::default().with("well", well)));
    game.run(0.05);
    assert_eq!(said(&mut game), ["keen".into(), well.into(), true.into()]);
    assert!(game.position(agent).x > EAST.x);
    assert_eq!(game.get::<Blackboard>(agent).unwrap().get("mood"), Some(&"keen".into()));

    game.edit::<Transform>(well).translation = Vec3::Z * 3.0;
    game.run(5.0);
    assert_near(game.position(agent), Vec3::Z * 3.0, 0.01);
    assert_eq!(game.events::<Arrived>().len(), 2);
}

#[test]
fn the_blackboards_goal_sends_an_agent_and_is_cleared_on_arrival() {
    let mut game = game();
    let agent = game.agent(WEST, Blackboard::default().with("goal", EAST));
    game.run(4.0);
    assert_near(game.position(agent), EAST, 0.01);
    assert!(game.get::<Blackboard>(agent).unwrap().get("goal").is_none() && game.events::<Arrived>().len() == 1);
}

#[test]
fn an_observer_finishes_its_action_at_once_or_later_and_hears_of_a_halt() {
    let mut game = game();
    game.add_action_event::<Knock>("Knock").add_observer(
        |knock: On<Started<Knock>>, mut commands: Commands, _: Res<Simulation>| {
            if knock.arguments == ["quickly".into()] {
                commands.queue(knock.ticket.fail());
            } else {
                commands.entity(knock.entity).insert(knock.ticket);
            }
        },
    );
    let text = "root { sequence { flip { action [Knock, \"quickly\"] } action [Say, 1] action [Knock] until(IsTrue, $bored) action [Say, 2] } }";
    let behavior = tree(&mut game, "caller.mdsl", text);
    let agent = game.agent(WEST, (behavior, Blackboard::default()));
    let hand_in = |game: &mut Game, ticket: Ticket| game.world_mut().commands().queue(ticket.succeed());
    game.run(1.0);
    assert_eq!(said(&mut game), [1.into()]);
    let first = *game.get::<Ticket>(agent).unwrap();
    hand_in(&mut game, first);
    game.run(1.0);
    assert_eq!(said(&mut game), [2.into(), 1.into()]);
    hand_in(&mut game, first);
    game.run(1.0);
    assert!(said(&mut game).is_empty() && game.events::<Halted>().is_empty());

    game.edit::<Blackboard>(agent).set("bored", true);
    game.update();
    game.edit::<Blackboard>(agent).remove("bored");
    game.run(1.0);
    game.entity(agent).despawn();
    game.update();
    assert!(game.events::<Halted>().iter().map(|halt| (halt.entity, &*halt.action)).eq([(agent, "Knock"); 2]));
}

#[test]
fn a_leaf_may_despawn_agents_and_one_that_cannot_run_fails() {
    let mut game = game();
    game.add_action("Slay", |_: In<Leaf>, agents: Query<Entity, With<Agent>>, mut commands: Commands| {
        agents.iter().for_each(|agent| commands.entity(agent).despawn());
    });
    game.add_condition("Meddles", |_: In<Leaf>, _: Res<Simulation>| true);
    game.add_score("Rage", |In(leaf): In<Leaf>| if leaf.arguments.is_empty() { 1.0 } else { 2.0 });
    let choices = "utility [0] { choice [Rage] { action [Say, 1] } choice [Rage, 1] { action [Slay] } }";
    let behavior = tree(&mut game, "slayer.mdsl", format!("root {{ selector {{ condition [Meddles] {choices} }} }}"));
    for at in [WEST, EAST] {
        game.agent(at, (behavior.clone(), Order::GoTo(Vec3::ZERO)));
    }
    game.run(0.2);
    assert!(game.world().resource::<Simulation>().is_empty() && said(&mut game).is_empty());
    assert_eq!(logged(&["ERROR", "the leaf `Meddles` fails"]), 1);
}

#[test]
fn the_examples_guard_gives_chase() {
    let mut game = game();
    game.add_action("Alert", |_: In<Leaf>| true);
    let (behavior, thief) =
        (tree(&mut game, "guard.mdsl", include_str!("../../assets/guard.mdsl")), game.agent(vec3(8.0, 0.0, 2.0), ()));
    let mind = (behavior, Blackboard::default().with("beat", [WEST, Vec3::X * 3.0]));
    let guard = game.agent(WEST, (mind, Senses { sight_range: 7.0, ..default() }, Targets(vec![thief])));
    game.run(6.0);
    assert_near(game.position(guard), game.position(thief), 1.3);
}

#[test]
fn a_tree_is_dropped_with_its_last_agent() {
    let mut game = game();
    let tree = Tree::from_mdsl("root { action [Say, 1] }").unwrap();
    // Only the tree, and whatever is bound from it, holds this name.
    let name = Arc::downgrade(&tree.calls()[0].name);
    let handle = game.world_mut().resource_mut::<Assets<BehaviorTree>>().add(BehaviorTree(tree));
    let [first, second] = [WEST, EAST].map(|at| game.agent(at, Behavior(handle.clone())));
    drop(handle);
    game.run(0.2);
    game.entity(first).remove::<Behavior>();
    game.run(0.2);
    assert!(name.strong_count() > 0 && !said(&mut game).is_empty());
    game.entity(second).despawn();
    game.run(0.2);
    assert_eq!(name.strong_count(), 0);
}
