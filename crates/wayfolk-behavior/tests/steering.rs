//! The steering leaves and the replanning follower, on a 2D entity of the host's.

use std::f64::consts::FRAC_PI_2;

use wayfolk_behavior::steering::*;
use wayfolk_behavior::{Leaves, Runner, Status, Tree};
use wayfolk_core::math::nearest_on_segment;
use wayfolk_core::{DVec2, Occluder, Rng, Value};
use wayfolk_sight::Obstacles;

use ReplanReason::*;
use Status::{Failure, Running, Success};

type Spot = [f64; 2];
type Planner = fn(Spot, Spot) -> Option<Vec<Spot>>;

struct Npc {
    settings: SteeringSettings,
    position: Spot,
    facing: Spot,
    target: Option<Spot>,
    obstacles: Obstacles,
    time_scale: f64,
    planner: Option<Planner>,
    revision: u64,
    plans: u32,
    replans: Vec<(ReplanReason, bool)>,
    moves: Vec<Spot>,
}

/// At the origin, facing +X, with a speed of 1.
fn npc(target: Option<Spot>) -> Npc {
    let (obstacles, replans, moves) = Default::default();
    let (settings, position, facing) = (SteeringSettings::new(1.0), [0.0; 2], [1.0, 0.0]);
    Npc {
        settings,
        position,
        facing,
        target,
        obstacles,
        time_scale: 1.0,
        planner: None,
        revision: 0,
        plans: 0,
        replans,
        moves,
    }
}

/// Its planner goes up to y = 2 before it turns to the target.
fn planning(target: Spot) -> Npc {
    Npc {
        planner: Some(|from, to| Some(if from[1] < 2.0 { vec![from, [0.0, 2.0], to] } else { vec![to] })),
        ..npc(Some(target))
    }
}

impl Bridge for Npc {
    type Point = Spot;

    fn settings(&self) -> SteeringSettings {
        self.settings
    }

    fn position(&self) -> Spot {
        self.position
    }

    fn set_position(&mut self, _: &(), position: Spot) {
        self.position = position;
        self.moves.push(position);
    }

    fn facing(&self) -> Spot {
        self.facing
    }

    fn target(&self, _: &()) -> Option<Spot> {
        self.target
    }

    fn obstacles(&self, _: &()) -> &dyn Occluder {
        &self.obstacles
    }

    fn elapsed(&self, seconds: f64) -> f64 {
        seconds * self.time_scale
    }

    fn find_path(&mut self, _: &(), to: Spot, route: Route) -> Planned {
        let Some(planner) = self.planner else { return Planned::NoPlanner };
        self.plans += 1;
        planner(self.position, to).map_or(Planned::NoRoute, |points| route.through(points))
    }

    fn navigation_revision(&self, _: &()) -> u64 {
        self.revision
    }

    fn replanned(&mut self, replan: Replan) {
        self.replans.push((replan.reason, replan.found));
    }

    fn property(&self, _: &(), name: &str) -> Value {
        if name == "home" { Value::vector([0.0, -3.0]) } else { Value::Null }
    }
}

fn runner_with(leaves: &Leaves<Npc>, node: &str) -> Runner<Npc> {
    Tree::from_mdsl(&format!("root {{ {node} }}")).unwrap().bind(leaves).unwrap().runner(0)
}

fn run(npc: &mut Npc, node: &str, ticks: usize) -> Vec<Status> {
    let mut runner = runner_with(&leaves(), node);
    (0..ticks).map(|_| runner.tick(npc, &(), 1.0).unwrap()).collect()
}

#[test]
fn seeing_needs_a_target_in_range_in_the_cone_with_nothing_between() {
    let sees = |target, settings: SteeringSettings| {
        let mut npc = Npc { settings, ..npc(target) };
        npc.obstacles.add_circle([3.0, -1.0], 0.5).unwrap();
        run(&mut npc, "condition [CanSeeTarget]", 1) == [Success]
    };
    let all_round = SteeringSettings::new(1.0);
    let narrow = all_round.sight_range(5.0).field_of_view(FRAC_PI_2);
    for (target, seen) in
        [([5.0, 0.0], true), ([5.1, 0.0], false), ([2.0, 2.0], true), ([2.0, 2.1], false), ([4.5, -1.5], false)]
    {
        assert_eq!(sees(Some(target), narrow), seen, "{target:?}");
    }
    assert!(sees(Some([-1e6, 0.0]), all_round) && sees(Some([0.0, 0.0]), narrow) && !sees(None, all_round));
}

#[test]
fn can_see_target_agrees_with_the_visibility_polygon() {
    let (mut rng, mut runner, mut counts) = (Rng::new(8), runner_with(&leaves(), "condition [CanSeeTarget]"), [0, 0]);
    for _ in 0..300 {
        let settings =
            SteeringSettings::new(1.0).sight_range(rng.between(5.0, 15.0)).field_of_view(rng.between(0.5, 8.0));
        let mut spot = |reach: f64| DVec2::new(rng.between(-reach, reach), rng.between(-reach, reach));
        let mut npc = Npc { settings, position: spot(4.0).into(), facing: spot(1.0).into(), ..npc(None) };
        for _ in 0..3 {
            let corner = spot(8.0);
            npc.obstacles.add_polygon([corner, corner + spot(3.0), corner + spot(3.0)]).unwrap();
            npc.obstacles.add_segment(spot(8.0), spot(8.0)).unwrap();
            npc.obstacles.add_circle(spot(8.0), 0.8).unwrap();
        }
        let polygon: Vec<DVec2> = cone(&npc).polygon(&npc.obstacles);
        let sides = || polygon.iter().zip(polygon.iter().cycle().skip(1));
        for target in (0..100).map(|_| spot(8.0)) {
            if sides().all(|(&a, &b)| nearest_on_segment(target, a, b).distance(target) > 0.005) {
                #[expect(clippy::disallowed_methods, reason = "only a whole turn or none matters")]
                let winding: f64 = sides().map(|(&a, &b)| (a - target).angle_to(b - target)).sum();
                npc.target = Some(target.into());
                assert_eq!(runner.tick(&mut npc, &(), 0.0).unwrap(), Status::from(winding > 3.0));
                counts[usize::from(winding > 3.0)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 4000), "{counts:?}");
}

#[test]
fn range_is_the_straight_distance_whatever_is_between() {
    let mut npc = npc(Some([3.0, 4.0]));
    npc.obstacles.add_circle([1.5, 2.0], 1).unwrap();
    let mut is_in = |range| run(&mut npc, &format!("condition [IsTargetInRange {range}]"), 1)[0];
    assert_eq!(["5", "4.9", "$missing"].map(&mut is_in), [Success, Failure, Failure]);
    assert!(!is_target_in_range(&self::npc(None), &(), 1e9));
}

#[test]
fn a_move_goes_straight_through_obstacles_and_never_overshoots() {
    for (node, end) in [
        ("MoveToTarget", [2.5, 0.0]),
        ("MoveToTargetAvoiding", [2.5, 0.0]),
        ("MoveTo 0 2.5", [0.0, 2.5]),
        ("MoveTo $home", [0.0, -3.0]),
    ] {
        let mut npc = npc(Some([2.5, 0.0]));
        npc.obstacles.add_circle([0.0, 0.0], 1.5).unwrap();
        assert_eq!(run(&mut npc, &format!("action [{node}]"), 4), [Running, Running, Success, Success], "{node}");
        assert_eq!((npc.moves.len(), DVec2::from(npc.moves[0]).length(), npc.position), (3, 1.0, end), "{node}");
    }
}

#[test]
fn a_move_ends_within_the_arrive_radius_and_takes_its_time_from_the_bridge() {
    let mut npc =
        Npc { settings: SteeringSettings::new(4.0).arrive_radius(1.5), time_scale: 0.25, ..npc(Some([3.0, 0.0])) };
    assert_eq!((run(&mut npc, "action [MoveToTarget]", 2), npc.position), (vec![Running, Success], [2.0, 0.0]));
}

#[test]
fn with_no_target_or_with_bad_numbers_a_move_fails_and_the_body_stays() {
    let slow = |speed| Npc { settings: SteeringSettings::new(speed), ..npc(Some([5.0, 0.0])) };
    let untimed = Npc { time_scale: f64::NAN, ..slow(1.0) };
    for mut npc in [npc(None), npc(Some([f64::NAN, 0.0])), slow(-1.0), slow(f64::NAN), untimed] {
        for node in ["action [MoveToTarget]", "action [MoveToTargetAvoiding]", "action [MoveTo $missing]"] {
            assert_eq!(run(&mut npc, node, 1), [Failure]);
        }
        assert_ne!(run(&mut npc, "action [FleeFromTarget]", 1), [Running]);
        assert!(npc.moves.is_empty());
    }
    let refused = |node| Tree::from_mdsl(node).unwrap().bind(&leaves::<Npc, ()>()).is_err();
    assert!(refused("root { action [MoveTo 1] }") && refused("root { action [MoveTo 1 2 3 4] }"));
}

#[test]
fn fleeing_moves_away_while_there_is_a_target() {
    let mut npc = npc(Some([0.0, 0.0]));
    assert_eq!((run(&mut npc, "action [FleeFromTarget]", 2), npc.position), (vec![Running; 2], [2.0, 0.0]));
    npc.target = Some([2.0, 7.0]);
    assert_eq!((flee_from_target(&mut npc, &(), 0.5), npc.position), (Running, [2.0, -0.5]));
    npc.target = None;
    assert_eq!((flee_from_target(&mut npc, &(), 0.5), npc.position), (Success, [2.0, -0.5]));
}

#[test]
fn waypoints_are_followed_round_each_corner_even_back_to_the_start() {
    let mut leaves = leaves();
    leaves.action("Round", |npc, call| {
        let seconds = call.seconds() * 1.5;
        follow_path(npc, &(), &[[1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]], call.memory(), seconds)
    });
    let (mut runner, mut npc) = (runner_with(&leaves, "action [Round]"), npc(None));
    assert_eq!([(); 3].map(|()| runner.tick(&mut npc, &(), 1.0).unwrap()), [Running, Running, Success]);
    assert_eq!(npc.moves, [[1.0, 0.0], [1.0, 0.5], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]]);
}

#[test]
fn the_hosts_functions_override_the_built_in_ones() {
    let mut leaves = leaves();
    leaves.condition("CanSeeTarget", |_, _| true);
    assert_eq!(runner_with(&leaves, "condition [CanSeeTarget]").tick(&mut npc(None), &(), 1.0), Ok(Success));
}

#[test]
fn avoiding_follows_the_planner_and_plans_on_every_call() {
    let mut npc = planning([2.0, 2.0]);
    assert_eq!(run(&mut npc, "action [MoveToTargetAvoiding]", 4), [Running, Running, Running, Success]);
    assert_eq!((npc.moves, npc.plans, npc.replans.len()), (vec![[0.0, 1.0], [0.0, 2.0], [1.0, 2.0], [2.0, 2.0]], 4, 0));
    for planner in [|_, _| None, |_, _| Some(vec![]), |_, _| Some(vec![[f64::NAN; 2]])] {
        let mut npc = Npc { planner: Some(planner), ..planning([2.0, 2.0]) };
        assert_eq!((move_to_target_avoiding(&mut npc, &(), 1.0), npc.moves.len()), (Failure, 0));
    }
}

#[test]
fn a_planner_of_cell_centres_neither_calls_the_body_back_nor_leaves_it_running() {
    let centres =
        |from: Spot, to: Spot| Some((from[0].round() as i32..=to[0].round() as i32).map(|x| [x.into(), 0.0]).collect());
    let mut npc = Npc { planner: Some(centres), ..planning([3.4, 0.0]) };
    let ticks = (0..99).position(|_| move_to_target_avoiding(&mut npc, &(), 0.125) == Success);
    assert_eq!((ticks, npc.position), (Some(23), [3.0, 0.0]));
}

/// The reason for the plan in each step of a quarter of a second, after `meddle` has had the step's number.
fn replans(mut npc: Npc, steps: usize, meddle: impl Fn(&mut Npc, usize)) -> Vec<(usize, ReplanReason, bool)> {
    let mut follower = Follower::new(Replanning::default());
    let step = |step| {
        meddle(&mut npc, step);
        follower.step(&mut npc, &(), 0.25);
        npc.replans.pop().map(|(reason, found)| (step, reason, found))
    };
    let reported: Vec<_> = (0..steps).filter_map(step).collect();
    assert_eq!(reported.len(), npc.plans as usize);
    reported
}

#[test]
fn the_follower_plans_when_it_has_no_route_or_that_is_too_old() {
    assert_eq!(
        replans(planning([9.0, 2.0]), 11, |_, _| {}),
        [(0, NoRoute, true), (5, Expired, true), (10, Expired, true)]
    );
}

#[test]
fn the_follower_plans_when_the_target_has_moved_far_enough_since_the_last_plan() {
    let drift = |npc: &mut Npc, step| npc.target = Some([9.0 + 0.25 * step as f64, 2.0]);
    assert_eq!(
        replans(planning([9.0, 2.0]), 7, drift),
        [(0, NoRoute, true), (3, TargetMoved, true), (6, TargetMoved, true)]
    );
}

#[test]
fn the_follower_plans_when_the_revision_changes_and_waits_after_finding_no_route() {
    let door = |npc: &mut Npc, step| {
        npc.target = Some([9.0 + step as f64 * f64::from(step > 2), 2.0]);
        let is_shut = (2..7).contains(&step);
        npc.planner = if is_shut { Some(|_, _| None) } else { planning([0.0; 2]).planner };
        npc.revision = is_shut.into();
    };
    let expected = [
        (0, NoRoute, true),
        (2, NavigationChanged, false),
        (4, Retry, false),
        (6, Retry, false),
        (7, NavigationChanged, true),
    ];
    assert_eq!(replans(planning([9.0, 2.0]), 8, door), expected);
}

#[test]
fn the_follower_keeps_its_own_copy_and_goes_on_from_the_end_of_a_stale_route() {
    let (mut npc, mut follower) = (planning([1.0, 2.0]), Follower::new(Replanning::default()));
    assert_eq!(follower.step(&mut npc, &(), 2.5), Running);
    assert_eq!((npc.position, follower.route().len()), ([0.5, 2.0], 1));
    npc.target = Some([1.4, 2.0]);
    assert_eq!([(); 2].map(|()| follower.step(&mut npc, &(), 0.6)), [Running, Success]);
    assert_eq!((npc.replans, npc.position), (vec![(NoRoute, true); 2], [1.4, 2.0]));
}

#[test]
fn a_runner_with_options_owns_a_follower_which_is_saved_and_drops_its_route_when_it_loses_its_turn() {
    let node = "reactive_sequence { flip { condition [IsTargetInRange 1] } action [MoveToTargetAvoiding] }";
    let fresh = || {
        let mut runner = runner_with(&leaves(), node);
        runner.set_replanning(Some(Replanning::default()));
        runner
    };
    let (mut runner, mut npc) = (fresh(), planning([9.0, 2.0]));
    for tick in 0..8 {
        npc.target = Some(if tick == 5 { [0.0, 0.0] } else { [9.0, 2.0] });
        runner.tick(&mut npc, &(), 0.1).unwrap();
        let saved = std::mem::replace(&mut runner, fresh()).save();
        runner.restore(&saved).unwrap();
    }
    assert_eq!(npc.replans, [(NoRoute, true); 2]);
    assert!((npc.position[1] - 0.7).abs() < 1e-9);
}

#[test]
fn a_body_that_rounds_to_f32_far_from_the_origin_is_not_called_back_to_its_cells_centre() {
    for (offset, rise) in
        [300.0, 1000.0, 20_000.0].into_iter().flat_map(|offset| (0..20).map(move |rise| (offset, rise)))
    {
        let planner: Planner = |from, to| Some(vec![from.map(|along| along.floor() + 0.5), to]);
        let target = [offset + 9.5, offset + 0.5 + f64::from(rise)];
        let mut npc = Npc { planner: Some(planner), position: [offset + 0.25; 2], ..planning(target) };
        let arrives = |_| {
            npc.position = npc.position.map(|along| f64::from(along as f32));
            move_to_target_avoiding(&mut npc, &(), 1.0 / 60.0) == Success
        };
        assert!((0..4000).any(arrives), "{target:?}");
    }
}
