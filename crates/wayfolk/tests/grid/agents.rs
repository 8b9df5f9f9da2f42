//! Agents, their trees and their sight, on grids.

use wayfolk::behavior::Tree;
use wayfolk::grid::Grid;
use wayfolk::{Agent, AgentDef, AgentId, DVec2, EventKind, Failure, Order, Outcome, Point, Rng, Shortfall, World};

use crate::grid::truth::*;

const ARRIVED: EventKind = EventKind::Arrived { fallback: false };

#[track_caller]
fn step_on_open_ground(world: &mut World<Grid>, seconds: f64) {
    world.step(seconds).unwrap();
    let is_on_open_ground =
        |agent: &Agent| world.map().is_walkable(world.map().cell_at(agent.place().unwrap()).unwrap());
    assert!(world.agents().all(is_on_open_ground));
}

/// The event that ends the first order to end.
fn run(world: &mut World<Grid>) -> EventKind {
    let ending = (0..20_000).find_map(|_| {
        step_on_open_ground(world, 0.1);
        world.events().iter().map(|event| event.kind).find(|kind| kind.ends_order())
    });
    ending.expect("the order never ends")
}

fn walker(grid: Grid, definition: AgentDef, goal: impl Point) -> (World<Grid>, AgentId) {
    let mut world = World::new(grid);
    let id = world.spawn(definition).unwrap();
    world.order(id, Order::go_to(goal)).unwrap();
    (world, id)
}

#[test]
fn an_agent_arrives_exactly_if_there_is_a_path_and_never_enters_a_wall_while_walls_come_and_go() {
    let (mut rng, mut arrivals) = (Rng::new(1), 0);
    for round in 0..300 {
        let grid = random_grid(&mut rng, round % 4 == 0);
        let [Some(from), Some(to)] = [0; 2].map(|_| open_point(&grid, &mut rng)) else { continue };
        let (mut world, id) = walker(grid, AgentDef::at(from).speed(rng.between(1.0, 9.0)), to);
        for _ in 0..10 {
            let here = world.agent(id).unwrap().place().unwrap();
            world.edit_map(|grid| {
                edit(grid, &mut rng, false);
                [here.point(), to.coordinates()]
                    .into_iter()
                    .for_each(|end| grid.unblock_cell(grid.cell_at(end).unwrap()));
            });
            step_on_open_ground(&mut world, 0.04);
        }
        world.order(id, Order::go_to(to)).unwrap();
        world.step(0.0).unwrap();
        let here = world.agent(id).unwrap().place().unwrap();
        if world.map().path(here, to).outcome() != Outcome::Complete {
            assert_eq!(run(&mut world), EventKind::Failed(Failure::NoPath(Outcome::Partial(Shortfall::Disconnected))));
        } else if here.point() != to.coordinates() {
            assert_eq!(
                (run(&mut world), world.agent(id).unwrap().place().unwrap().point()),
                (ARRIVED, to.coordinates())
            );
            arrivals += 1;
        }
    }
    assert!(arrivals > 80, "{arrivals}");
}

#[test]
fn a_wall_built_across_a_path_makes_the_agent_plan_again_before_it_enters_the_cell() {
    let (mut world, id) = walker(drawn(&["........"; 3]), AgentDef::at([0.5, 0.5]).speed(1.0), [7.5, 0.5]);
    world.step(3.4).unwrap();
    world.edit_map(|grid| [[4, 0], [4, 1]].map(|cell| grid.block_cell(cell)));
    step_on_open_ground(&mut world, 0.2);
    let status = world.agent(id).unwrap().status();
    assert!(status.is_moving && status.position.z > 0.6, "it turns at once");
    assert_eq!(run(&mut world), ARRIVED);
}

#[test]
fn a_lone_agent_notices_edits_too_and_walks_out_of_a_wall() {
    let (mut grid, mut scratch) = (drawn(&["........"; 3]), Default::default());
    let mut agent = Agent::new(AgentDef::at([0.5, 0.5]).speed(1.0)).unwrap();
    agent.order(Order::go_to([7.5, 0.5])).unwrap();
    agent.update_on(&grid, &mut scratch, 2.0).unwrap();
    [[2, 0], [4, 0], [4, 1]].into_iter().for_each(|cell| grid.block_cell(cell));
    let mut walk = vec![agent.position()];
    walk.extend((0..150).map(|_| agent.update_on(&grid, &mut scratch, 0.1).unwrap().position));
    assert!(walk.windows(2).all(|step| step[0].distance(step[1]) < 0.1001) && walk[150].to_array() == [7.5, 0.0, 0.5]);
    assert!(walk[8..].iter().all(|&point| grid.is_walkable(grid.cell_at(point).unwrap())));
}

#[test]
fn a_blocked_goal_falls_back_and_a_wide_agent_is_told_that_the_door_is_too_narrow() {
    let grid = drawn(&["...#....", "........", "...#...#"]);
    assert_eq!(
        run(&mut walker(grid.clone(), AgentDef::at([1.5, 1.5]), [7.5, 2.5]).0),
        EventKind::Arrived { fallback: true }
    );
    let too_narrow = Failure::NoPath(Outcome::Partial(Shortfall::TooNarrow));
    assert_eq!(
        run(&mut walker(grid, AgentDef::at([1.5, 1.5]).radius(0.9), [5.5, 1.5]).0),
        EventKind::Failed(too_narrow)
    );
}

#[test]
fn a_follower_waits_at_a_shut_door_and_goes_on_when_it_opens() {
    let (mut world, id) = walker(drawn(&["....#...."]), AgentDef::at([0.5, 0.5]).speed(2.0), [0.5, 0.5]);
    world.order(id, Order::follow(DVec2::new(8.5, 0.5).coordinates())).unwrap();
    world.step(5.0).unwrap();
    assert_eq!(world.agent(id).unwrap().position().x, 3.5);
    world.edit_map(|grid| grid.unblock_cell([4, 0]));
    world.step(5.0).unwrap();
    assert_eq!(world.agent(id).unwrap().position().x, 7.5);
}

#[test]
fn walls_block_sight_and_a_tree_chases_what_comes_into_view() {
    let mut world = World::new(drawn(&["....#....", "....#....", "........."]));
    let thief = world.spawn(AgentDef::at([7.5, 0.5])).unwrap();
    let guard = world.spawn(AgentDef::at([0.5, 0.5]).speed(2.0)).unwrap();
    world.agent_mut(guard).unwrap().blackboard_mut().set("target", thief);
    let tree = Tree::from_mdsl("root { sequence { condition [CanSeeTarget] action [MoveToTargetAvoiding] } }").unwrap();
    world.set_tree(guard, &tree.bind(&world.leaves()).unwrap()).unwrap();
    (0..10).for_each(|_| step_on_open_ground(&mut world, 0.1));
    assert!(!world.agent(guard).unwrap().sees_target() && world.agent(guard).unwrap().position().x == 0.5);
    assert!(
        world.visibility_polygon(guard).unwrap().iter().any(|corner| corner.distance([4.0, 2.0].coordinates()) < 1e-9)
    );

    world.edit_map(|grid| grid.unblock_cell([4, 0]));
    (0..5).for_each(|_| step_on_open_ground(&mut world, 0.1));
    world.edit_map(|grid| grid.block_cell([4, 0]));
    (0..80).for_each(|_| step_on_open_ground(&mut world, 0.1));
    assert!(world.agent(guard).unwrap().position().x > 6.0, "it goes round the new wall");
}

#[test]
fn a_lone_agent_on_a_map_that_is_not_ready_for_its_size_gets_an_error() {
    let (mut grid, mut agent) = (drawn(&["...."; 4]), Agent::new(AgentDef::at([2.0, 2.0]).radius(0.9)).unwrap());
    assert_eq!(agent.update_on(&grid, &mut Default::default(), 1.0), Err(wayfolk::BodyError::NotPrepared.into()));
    grid.prepare_radius(0.9).unwrap();
    assert!(agent.update_on(&grid, &mut Default::default(), 1.0).is_ok());
}

#[test]
fn a_goal_deep_in_a_wall_has_no_path() {
    let (mut world, id) = walker(drawn(&["..######"]), AgentDef::at([0.5, 0.5]), [7.5, 0.5]);
    assert!(matches!(run(&mut world), EventKind::Failed(_)) && world.agent(id).unwrap().position().x == 1.5);
}

#[test]
fn an_agent_flees_round_a_corner_until_the_threat_has_far_to_walk() {
    let grid = drawn(&["......", "#####.", "......", ".#####", "......"]);
    let (mut world, id) = walker(grid, AgentDef::at([2.5, 0.5]), [2.5, 0.5]);
    world.step(0.1).unwrap();
    world.order(id, Order::flee([0.5, 0.5].coordinates()).distance(9.0)).unwrap();
    assert_eq!(run(&mut world), ARRIVED);
    assert!(world.map().path([0.5, 0.5], world.agent(id).unwrap().place().unwrap()).length() >= 9.0);
}
