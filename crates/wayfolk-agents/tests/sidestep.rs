//! The sidestep, as functions and in an agent.

use crate::common::{ARRIVED, Tiles, assert_at, at, kinds};
use wayfolk_agents::sidestep::{Sidestep, deflect, segment_hits_circle, steer_step};
use wayfolk_agents::{Agent, AgentDef, Avoidance, EventKind, OpenGround, Order, World};
use wayfolk_core::{Circle, DVec2, DVec3, Map};

const ORIGIN: DVec3 = DVec3::ZERO;

fn sidestepper(start: DVec3, goal: DVec3) -> Agent {
    let mut agent = Agent::new(AgentDef::at(start).speed(1).avoid(Avoidance::sidestep())).unwrap();
    agent.order(Order::go_to(goal)).unwrap();
    agent
}

fn step(agent: &mut Agent, map: &impl Map<Scratch = ()>, circles: &[Circle], seconds: f64) {
    agent.update_among(map, &mut (), circles, None, seconds).unwrap();
}

fn toward(degrees: f64, distance: f64) -> DVec3 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    at(sin, cos) * distance
}

fn ring(center: DVec3) -> Vec<Circle> {
    (0..12).map(|hour| Circle::new(center + toward(30.0 * f64::from(hour), 1.0), 0.3)).collect()
}

#[test]
fn touching_a_circle_counts_as_a_hit() {
    let hits = |x: f64, z: f64| segment_hits_circle(ORIGIN, at(0, 2), Circle::new(at(x, z), 0.5));
    assert_eq!([hits(0.5, 1.0), hits(0.0, 2.5), hits(0.0, -0.5), hits(0.0, 0.1)], [true; 4]);
    assert_eq!([hits(0.501, 1.0), hits(0.0, 2.501), hits(0.4, -0.4)], [false; 3]);
    assert!(segment_hits_circle(ORIGIN, ORIGIN, Circle::new(ORIGIN, 0)));
}

#[test]
fn a_positive_deflection_is_the_way_that_heading_grows() {
    assert!(deflect(at(0, 2), 90_f64.to_radians()).distance(DVec2::new(2.0, 0.0)) < 1e-12);
}

#[test]
fn it_probes_to_the_waypoint_or_the_lookahead_with_circles_grown_by_its_radius() {
    let is_clear = |waypoint: f64, circle: DVec3| {
        steer_step(ORIGIN, at(0, waypoint), 0.1, &[Circle::new(circle, 0.1)], &Sidestep::default()).unwrap().x == 0.0
    };
    assert_eq!([is_clear(9.0, at(0, 2.01)), is_clear(1.0, at(0, 1.51)), is_clear(9.0, at(0.51, 1))], [true; 3]);
    assert_eq!([is_clear(9.0, at(0, 2)), is_clear(1.0, at(0, 1.5)), is_clear(9.0, at(0.5, 1))], [false; 3]);
}

#[test]
fn a_step_goes_no_further_than_the_probe() {
    let ends = [9, 1].map(|waypoint| steer_step(ORIGIN, at(0, waypoint), 5, &[], &Sidestep::default()).unwrap().y);
    assert_eq!(ends, [1.5, 1.0]);
}

#[test]
fn an_agent_covers_the_same_ground_at_any_frame_rate() {
    let posts: Vec<_> = (1..40).map(|post| Circle::new(at(0.1, post * 7), 0.5)).collect();
    for speed in [3.0, 40.0, 150.0] {
        for rate in [1, 5, 30, 60, 240] {
            let after_a_second = |circles: &[Circle]| {
                let mut agent = Agent::new(AgentDef::at(ORIGIN).speed(speed).avoid(Avoidance::sidestep())).unwrap();
                agent.order(Order::go_to(at(0, 1000))).unwrap();
                for _ in 0..rate {
                    step(&mut agent, &OpenGround, circles, 1.0 / f64::from(rate));
                    let here = agent.position().as_dvec3();
                    assert!(circles.iter().all(|post| here.distance(at(post.x, post.z)) > post.radius));
                }
                agent.position()
            };
            assert_at(after_a_second(&[]), at(0, speed));
            let share = f64::from(after_a_second(&posts).z) / speed;
            assert!((0.95..1.0001).contains(&share), "{share} of {speed} at {rate} Hz");
        }
    }
}

#[test]
fn it_tries_the_six_turns_in_order_and_then_stands() {
    let mut circles = Vec::new();
    for degrees in [0.0, 30.0, -30.0, 60.0, -60.0, 90.0, -90.0] {
        let (mut agent, expected) = (sidestepper(ORIGIN, at(0, 9)), toward(degrees, 0.1));
        step(&mut agent, &OpenGround, &circles, 0.1);
        assert_at(agent.position(), expected);
        let end = steer_step(ORIGIN, at(0, 9), 0.1, &circles, &Sidestep::default()).unwrap();
        assert!(at(end.x, end.y).distance(expected) < 1e-12);
        circles.push(Circle::new(toward(degrees, 1.5), 0.1));
    }
    assert_eq!(steer_step(ORIGIN, at(0, 9), 0.1, &circles, &Sidestep::default()), None);
}

#[test]
fn it_bends_one_step_keeps_its_route_and_aims_at_the_waypoint_again() {
    let mut agent = sidestepper(ORIGIN, at(0, 9));
    step(&mut agent, &OpenGround, &[Circle::new(at(0, 1.5), 0.1)], 1.0);
    assert!(agent.route().eq([at(0, 9)]));
    step(&mut agent, &OpenGround, &[], 1.0);
    assert_at(agent.position(), toward(30.0, 1.0).move_towards(at(0, 9), 1.0));
}

#[test]
fn with_all_ways_blocked_it_plans_again_every_1_2_seconds_and_moving_clears_the_count() {
    let (map, mut agent) = (Tiles::new(&["........."]), sidestepper(ORIGIN, at(8, 0)));
    let mut plans_after = |steps: u32, is_hemmed_in: bool| {
        let circles = if is_hemmed_in { ring(agent.position().as_dvec3()) } else { Vec::new() };
        for _ in 0..steps {
            step(&mut agent, &map, &circles, 0.1);
            assert_eq!(agent.status().is_moving, !is_hemmed_in);
        }
        map.plans.get()
    };
    assert_eq!([11, 1, 11, 1, 11].map(|steps| plans_after(steps, true)), [1, 2, 2, 3, 3]);
    assert_eq!([plans_after(1, false), plans_after(11, true), plans_after(1, true)], [3, 3, 4]);
}

#[test]
fn with_no_map_it_waits_and_then_walks_on() {
    let mut agent = sidestepper(ORIGIN, at(0, 1.4));
    (0..50).for_each(|_| step(&mut agent, &OpenGround, &ring(ORIGIN), 0.1));
    assert_at(agent.position(), ORIGIN);
    step(&mut agent, &OpenGround, &[], 1.5);
    assert_eq!(kinds(&agent), [ARRIVED]);
}

#[test]
fn if_the_new_plan_finds_no_path_the_go_to_gives_up_by_its_own_rule() {
    let (mut map, mut agent) = (Tiles::new(&["........."]), sidestepper(ORIGIN, at(8, 0)));
    step(&mut agent, &map, &ring(ORIGIN), 0.1);
    map.rows = vec!["....#...."];
    let fails = (0..40).position(|_| {
        step(&mut agent, &map, &ring(ORIGIN), 0.1);
        matches!(kinds(&agent)[..], [EventKind::Failed(_)])
    });
    assert!(fails.is_some_and(|step| (20..24).contains(&step)), "{fails:?}");
}

#[test]
fn a_sidestep_never_enters_a_wall() {
    let map = Tiles::new(&["..#", "..#", "..#", "..#"]);
    let mut agent = sidestepper(at(1.45, 0), at(1.45, 1));
    step(&mut agent, &map, &[Circle::new(at(1.45, 1.2), 0.1)], 0.3);
    assert_at(agent.position(), at(1.45, 0) + toward(-30.0, 0.3));
}

#[test]
fn an_agent_that_starts_inside_a_circle_walks_out() {
    for center in [ORIGIN, at(0, 0.5), at(0.3, -0.2)] {
        let mut agent = sidestepper(ORIGIN, at(0, 6));
        (0..120).for_each(|_| step(&mut agent, &OpenGround, &[Circle::new(center, 1)], 0.1));
        assert_at(agent.position(), at(0, 6));
    }
}

#[test]
fn in_a_world_the_circles_are_the_other_agents_and_no_seed_matters() {
    let trails = [1, 2].map(|seed| {
        let mut world = World::new(OpenGround);
        let ids = [-4, 4].map(|z| {
            let id = world.spawn(AgentDef::at(at(0, z)).avoid(Avoidance::sidestep()).seed(seed)).unwrap();
            world.order(id, Order::go_to(at(0, -z))).map(|_| id).unwrap()
        });
        let trail = (0..210).map(|_| {
            world.step(1.0 / 30.0).unwrap();
            ids.map(|id| world.agent(id).unwrap().position())
        });
        trail.collect::<Vec<_>>()
    });
    assert!(trails[0] == trails[1] && trails[0].iter().all(|[a, b]| a.distance(*b) >= 0.8));
    assert_at(trails[0][209][0], at(0, 4));
}
