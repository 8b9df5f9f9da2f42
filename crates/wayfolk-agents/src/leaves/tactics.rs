//! The leaves that march, use slots, and go to the answers of spatial queries. Default distances are in bodies' heights.

use std::f64::consts::PI;

use wayfolk_behavior::signature::Parameter::{Number, Point, Text};
use wayfolk_behavior::signature::signature;
use wayfolk_behavior::{Argument, Call, Leaves, Status};
use wayfolk_core::math::{min, xz};
use wayfolk_core::{DVec3, Map, Point as _, Target};

use super::arguments::Arguments;
use super::orders::{cancel, give, watch};
use crate::agent::Agent;
use crate::face::Face;
use crate::formation::Formation;
use crate::geometry::{facing, heading, is_due};
use crate::order::{Order, Task};
use crate::scene::Scene;
use crate::search::{Measure, Query};
use crate::tactics::{ClaimState, Question};

const COVER_RANGE: f64 = 8.0;
const FIGHTING_DISTANCE: f64 = 4.0;
const SEARCH_RADIUS: f64 = 5.0;
/// A place leaves this share of a radius between the agent and any other.
const ELBOW_ROOM: f64 = 0.5;
/// The seconds between two checks that the place it is bound for will still do.
const RECHECK: f64 = 0.5;
/// A flank is at least the first of these angles from the target's facing, and none is better than the second.
const FLANK: [f64; 2] = [PI / 3.0, 2.0 * PI / 3.0];
/// One leg of a strafe goes this far round the target, in radians.
const STRAFE: f64 = 0.5;
/// A place to fight from is off its distance by no more than this share.
const LEEWAY: f64 = 0.3;
/// The memory of a leaf that waits for its turn to search. No order has this number.
const WAITING: u64 = 0;

type Tick<'a, 'b, M> = &'a mut Call<'b, Scene<M>>;

/// Gives a query for a leaf's argument, and how much chance adds to a score.
type Asking<M> = fn(&mut Agent, &Scene<M>, f64) -> Option<(Query, f64)>;

/// A leaf that walks to the answer of a query.
struct Tactic<M: Map> {
    name: &'static str,
    /// What its one argument is, and the default.
    parameter: (&'static [wayfolk_behavior::signature::Parameter], f64),
    query: Asking<M>,
    /// Whether a place still does.
    suits: fn(&Agent, &Scene<M>, f64, DVec3) -> bool,
    /// It succeeds at once where it stands, if that suits it.
    may_stay: bool,
    /// It goes on to another place when it arrives.
    strafes: bool,
    faces: Faces,
}

#[derive(Clone, Copy)]
enum Faces {
    ItsWay,
    TargetAtEnd,
    Target,
}

pub(super) fn add<M: Map + 'static>(leaves: &mut Leaves<Agent, Scene<M>>) {
    leaves.action("March", march).on_halt(cancel).check(check_march);
    for (name, may_queue) in [("Use", false), ("QueueFor", true)] {
        let action = leaves.action(name, move |agent, call| use_slot(agent, call, may_queue));
        action.on_halt(release).check(signature(&[Text("name"), Number("seconds")], 1));
    }
    let is_using = |agent: &mut Agent, call: Tick<M>| {
        call.shared().claim_of(agent).is_some_and(|claim| matches!(claim.state, ClaimState::Using(_)))
    };
    leaves.condition("IsUsing", is_using).check(signature(&[], 0));

    let usual = Tactic {
        name: "",
        parameter: (&[Number("distance")], FIGHTING_DISTANCE),
        query: flank,
        suits: is_at_distance,
        may_stay: false,
        strafes: false,
        faces: Faces::TargetAtEnd,
    };
    let is_hidden = |agent: &Agent, scene: &Scene<M>, _, point| {
        agent.target().is_some_and(|threat| scene.is_hidden(agent, point, threat))
    };
    for tactic in [
        Tactic {
            name: "TakeCover",
            parameter: (&[Number("range")], COVER_RANGE),
            query: cover,
            suits: is_hidden,
            may_stay: true,
            ..usual
        },
        Tactic { name: "Flank", ..usual },
        Tactic { name: "Strafe", query: strafe, strafes: true, faces: Faces::Target, ..usual },
        Tactic {
            name: "Search",
            parameter: (&[Number("radius")], SEARCH_RADIUS),
            query: search,
            suits: |_, _, _, _| true,
            faces: Faces::ItsWay,
            ..usual
        },
    ] {
        let (name, parameters) = (tactic.name, tactic.parameter.0);
        let action = leaves.action(name, move |agent, call| tactic.run(agent, call).unwrap_or(Status::Failure));
        action.on_halt(cancel).check(signature(parameters, 1));
    }
}

fn march<M: Map>(agent: &mut Agent, call: Tick<M>) -> Status {
    if !call.is_starting() {
        return watch(agent, call, true);
    }
    let mut arguments = Arguments::of(agent, call);
    let order = arguments.point().map(Order::go_to).and_then(|order| {
        let formation = arguments.value().map_or(Some(Formation::Box), |name| Formation::named(name.as_text()?))?;
        arguments.option(order.formation(formation), Order::spacing)
    });
    give(agent, call, order)
}

fn check_march(arguments: &[Argument]) -> Result<(), String> {
    signature(&[Point, Text("formation"), Number("spacing")], 2)(arguments)?;
    let unknown =
        arguments.iter().filter_map(|each| each.literal()?.as_text()).find(|name| Formation::named(name).is_none());
    let known = Formation::ALL.map(Formation::name).join(", ");
    unknown.map_or(Ok(()), |name| Err(format!("there is no formation {name:?}; there are {known}")))
}

/// Its memory is the first order of its claim.
fn use_slot<M: Map>(agent: &mut Agent, call: Tick<M>, may_queue: bool) -> Status {
    let (scene, mut arguments) = (call.shared(), Arguments::of(agent, call));
    let name = arguments.value().and_then(|name| name.as_text());
    let Some((name, seconds)) = name.zip(arguments.number_or(f64::INFINITY)) else { return Status::Failure };
    if call.is_starting() || *call.memory() == WAITING {
        let name = name.to_owned();
        *call.memory() = WAITING;
        if !scene.leaf_may_plan(agent.id) {
            return Status::Running;
        }
        _ = if may_queue { scene.queue_for(agent, &name) } else { scene.claim(agent, &name) };
        *call.memory() = agent.orders_given;
    }
    let mut tactics = scene.tactics();
    let Some(held) = tactics
        .claims
        .get_mut(agent.id)
        .filter(|held| (held.first_order, held.order) == (*call.memory(), agent.orders_given))
    else {
        return Status::Failure;
    };
    held.renewed = agent.thinking.get().map(|thinking| thinking.thought_at);
    let is_done = matches!(held.state, ClaimState::Using(_)) && scene.time - held.since + 1e-9 >= seconds;
    drop(tactics);
    if is_done && scene.release(agent) { Status::Success } else { Status::Running }
}

fn release<M: Map>(agent: &mut Agent, call: Tick<M>) {
    // A branch that has taken this one's turn may have made a claim of its own already.
    let is_own = call.shared().tactics().claims.get(agent.id).is_some_and(|held| held.first_order == *call.memory());
    if is_own {
        call.shared().release(agent);
    }
}

impl<M: Map> Tactic<M> {
    /// Gives none to fail.
    fn run(&self, agent: &mut Agent, call: Tick<M>) -> Option<Status> {
        let scene = call.shared();
        let usual = self.parameter.1 * f64::from(agent.body(scene.grounds()).height);
        let reach = Arguments::of(agent, call).number_or(usual)?;
        if call.is_starting() {
            *call.memory() = WAITING;
        } else if *call.memory() != WAITING {
            let is_checked = is_due(RECHECK, agent.id.index(), scene.time, call.seconds());
            match (watch(agent, call, false), agent.task()) {
                (Status::Running, Some(&Task::GoTo { goal }))
                    if is_checked && !(self.suits)(agent, scene, reach, goal) => {}
                (Status::Running, _) => return Some(Status::Running),
                (Status::Success, _) if self.strafes || self.may_stay => {}
                (Status::Success, _) => return Some(watch(agent, call, true)),
                _ => return None,
            }
        }
        if self.may_stay && (self.suits)(agent, scene, reach, agent.point()) {
            cancel(agent, call);
            return Some(Status::Success);
        }
        if !scene.leaf_may_plan(agent.id) {
            return Some(Status::Running);
        }
        cancel(agent, call);
        let (query, chance) = (self.query)(agent, scene, reach)?;
        let query = query.require(Measure::Room, ELBOW_ROOM * f64::from(agent.body(scene.grounds()).radius)..);
        let mut random = agent.random.clone();
        let found = match chance {
            0.0 => scene.find_place(agent, &query),
            _ => scene.find_place_with(agent, &query, |_| Some(random.between(0.0, chance))),
        };
        agent.random = random;
        let best = found.ok()?.map(|best| best.point);
        scene
            .tactics()
            .questions
            .note(agent.id, Question { query, time: scene.time, entry: None, from: agent.point(), best });
        // Or else one that has stopped beside the place would count as there.
        agent.walker.settled = crate::walker::Settled::No;
        let (best, target) = (best?, agent.target());
        let face = match self.faces {
            Faces::ItsWay => None,
            Faces::TargetAtEnd => scene.position_of(target?).map(|at| Face::Heading(heading(xz(at - best)))),
            Faces::Target => Some(Face::Target(target?)),
        };
        let order = face.into_iter().fold(Order::go_to(best), Order::face);
        Some(give(agent, call, Some(order)))
    }
}

/// The nearest hidden place, by a way that does not brush past the threat.
fn cover<M: Map>(agent: &mut Agent, scene: &Scene<M>, range: f64) -> Option<(Query, f64)> {
    let (threat, height) = (agent.target()?, f64::from(agent.body(scene.grounds()).height));
    let query = Query::cover(range).hidden_from(threat).score(Measure::Walk, -1.0);
    Some((query.score_up_to(Measure::Berth(threat), 2.0, 2.0 * height), 0.0))
}

fn is_at_distance<M: Map>(agent: &Agent, scene: &Scene<M>, distance: f64, point: DVec3) -> bool {
    let target = agent.target().and_then(|target| scene.position_of(target));
    target.is_some_and(|target| (scene.grounds().distance(target, point) - distance).abs() <= LEEWAY * distance)
}

/// Places at about a distance from the target that it can be shot from, by a way that goes round it.
fn round_target<M: Map>(agent: &Agent, scene: &Scene<M>, distance: f64) -> Option<(Query, Target, DVec3)> {
    let target = agent.target()?;
    let at = scene.position_of(target)?;
    let berth = 0.45 * min(distance, 2.0 * at.distance(agent.point()));
    let [inner, outer] = [-0.5, 0.5].map(|side| distance * (1.0 + side * LEEWAY));
    let query = Query::ring(target, inner, outer).line_of_fire(target).require(Measure::Berth(target), berth..);
    Some((query, target, at))
}

fn flank<M: Map>(agent: &mut Agent, scene: &Scene<M>, distance: f64) -> Option<(Query, f64)> {
    let (query, target, _) = round_target(agent, scene, distance)?;
    let query = query.require(Measure::Bearing(target), FLANK[0]..).score(Measure::Walk, -1.0);
    Some((query.score_up_to(Measure::Bearing(target), 1.5 * distance, FLANK[1]), 0.0))
}

fn strafe<M: Map>(agent: &mut Agent, scene: &Scene<M>, distance: f64) -> Option<(Query, f64)> {
    let (query, _, at) = round_target(agent, scene, distance)?;
    let here = agent.point();
    let turn = facing(PI / 2.0 + STRAFE.copysign(agent.random.between(-1.0, 1.0)));
    let aim = at + (xz(here - at).normalize_or(-agent.walker.pose.facing).rotate(turn) * distance).coordinates();
    let query = query.require(Measure::Distance(here.into()), STRAFE * distance / 2.0..);
    Some((query.score(Measure::Distance(aim.into()), -1.0).score(Measure::Walk, -0.2), 0.0))
}

/// Somewhere that the target could have walked to, and best where the agent cannot see.
fn search<M: Map>(agent: &mut Agent, _: &Scene<M>, radius: f64) -> Option<(Query, f64)> {
    let (last, here) = (Target::from(agent.last_sensed()?.position), Target::from(agent.point()));
    let query = Query::area(last, radius).spacing(radius / 4.0).require(Measure::WalkFrom(last), ..=1.5 * radius);
    let query = query.require(Measure::Distance(here), radius / 4.0..).score(Measure::Exposure(here), -radius);
    Some((query.score(Measure::Walk, -0.25), radius))
}
