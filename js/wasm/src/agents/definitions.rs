//! Agents and orders, from the objects that describe them.

use wayfolk::sidestep::Sidestep;
use wayfolk::{Agent, AgentDef, Avoidance, DVec3, Discovery, Face, Order, OrderKind, Target};

use crate::boundary::{Argument, Data, Result, values};
use crate::maps::options::filter;

/// Gives a point its height.
pub type Stand<'a> = &'a dyn Fn(Argument) -> Result<DVec3>;

const ORDERS: [(&str, OrderKind); 6] = [
    ("idle", OrderKind::Idle),
    ("goTo", OrderKind::GoTo),
    ("patrol", OrderKind::Patrol),
    ("wander", OrderKind::Wander),
    ("follow", OrderKind::Follow),
    ("flee", OrderKind::Flee),
];

pub fn behavior(kind: OrderKind) -> &'static str {
    ORDERS.iter().find(|order| order.1 == kind).map_or(kind.name(), |order| order.0)
}

fn target(given: Argument, stand: Stand) -> Result<Target> {
    match *given.data {
        Data::Agent(id) => Ok(Target::Agent(id)),
        _ => stand(given).map(Target::Point),
    }
}

pub fn face(given: Argument, stand: Stand) -> Result<Face> {
    match given.data {
        Data::Number(_) => given.number().map(Face::Heading),
        _ => target(given, stand).map(Face::Target),
    }
}

pub fn order(given: Argument, stand: Stand) -> Result<Order> {
    given.field("face").apply(task(given, stand)?, |given| face(given, stand), Order::face)
}

fn task(given: Argument, stand: Stand) -> Result<Order> {
    let field = |name| given.field(name);
    let target = || target(field("target"), stand);
    match field("type").choice(&ORDERS)? {
        OrderKind::GoTo => Ok(Order::go_to(stand(field("point"))?)),
        OrderKind::Patrol => {
            let patrol = Order::patrol(field("waypoints").each(stand)?);
            let patrol =
                if field("loop").maybe(Argument::truth)? == Some(false) { patrol.back_and_forth() } else { patrol };
            field("pauseMs").apply(patrol, Argument::milliseconds, Order::pause)
        }
        OrderKind::Wander => field("pauseMsRange").apply(
            Order::wander(stand(field("center"))?, field("radius").amount()?),
            |range| range.exactly(Argument::milliseconds),
            |wander, [least, most]| wander.pause_between(least, most),
        ),
        OrderKind::Follow => {
            let follow = field("stopDistance").apply(Order::follow(target()?), Argument::amount, Order::distance)?;
            field("repathMs").apply(follow, Argument::milliseconds, Order::interval)
        }
        OrderKind::Flee => field("distance").apply(Order::flee(target()?), Argument::amount, Order::distance),
        _ => Ok(Order::idle()),
    }
}

/// Fails as giving the order would.
pub fn check(order: Order) -> Result<()> {
    Ok(Agent::new(AgentDef::at([0.0; 3]))?.order(order).map(drop)?)
}

pub fn agent(given: Argument, stand: Stand) -> Result<AgentDef> {
    let field = |name| given.field(name);
    let mut agent = AgentDef::at(stand(given.object()?.field("position"))?);
    agent = field("speed").apply(agent, Argument::amount, AgentDef::speed)?;
    agent = field("heading").apply(agent, Argument::number, AgentDef::heading)?;
    agent = field("radius").apply(agent, Argument::float, AgentDef::radius)?;
    agent = field("height").apply(agent, Argument::float, AgentDef::height)?;
    agent = field("filter").apply(agent, filter, AgentDef::filter)?;
    agent = field("avoid").apply(agent, avoidance, AgentDef::avoid)?;
    agent = field("priority").apply(agent, Argument::whole, AgentDef::priority)?;
    agent = field("acceleration").apply(agent, Argument::amount, AgentDef::acceleration)?;
    agent = field("turnRate").apply(agent, Argument::amount, AgentDef::turn_rate)?;
    agent = field("turnRadius").apply(agent, Argument::amount, AgentDef::turn_radius)?;
    agent = field("face").apply(agent, |given| face(given, stand), AgentDef::face)?;
    agent = field("team").apply(agent, Argument::whole, AgentDef::team)?;
    let watches = field("watches").maybe(|teams| teams.each(Argument::whole))?;
    agent = watches.into_iter().flatten().fold(agent, AgentDef::watches);
    agent = field("thinkInterval").apply(agent, Argument::amount, AgentDef::think_interval)?;
    agent = field("senseInterval").apply(agent, Argument::amount, AgentDef::sense_interval)?;
    agent = field("sightRange").apply(agent, Argument::limit, AgentDef::sight_range)?;
    agent = field("fieldOfView").apply(agent, Argument::amount, AgentDef::field_of_view)?;
    agent = field("eyeHeight").apply(agent, Argument::amount, AgentDef::eye_height)?;
    agent = field("hearingRange").apply(agent, Argument::limit, AgentDef::hearing_range)?;
    agent = field("arriveRadius").apply(agent, Argument::amount, AgentDef::arrive_radius)?;
    agent = field("seed").apply(agent, Argument::whole, AgentDef::seed)?;
    agent = field("discover").apply(agent, discovery, AgentDef::discover)?;
    agent = if field("hostCrossesLinks").flag()? { agent.host_crosses_links() } else { agent };
    agent = if field("hostOpensDoors").flag()? { agent.host_opens_doors() } else { agent };
    agent = if field("movedByHost").flag()? { agent.moved_by_host() } else { agent };
    for (name, value) in values::blackboard(field("blackboard"))?.iter() {
        agent = agent.with(name, value.clone());
    }
    Ok(agent)
}

fn avoidance(given: Argument) -> Result<Avoidance> {
    if !matches!(given.data, Data::Record(_)) {
        return given.choice(&[
            ("none", Avoidance::None),
            ("sidestep", Avoidance::sidestep()),
            ("crowd", Avoidance::Crowd),
        ]);
    }
    let mut sidestep = Sidestep::default();
    given.field("lookahead").set(&mut sidestep.lookahead, Argument::amount)?;
    given.field("stuckAfterMs").set(&mut sidestep.stuck_after, Argument::milliseconds)?;
    sidestep.radius = given.field("agentRadius").maybe(Argument::amount)?;
    Ok(Avoidance::Sidestep(sidestep))
}

fn discovery(given: Argument) -> Result<Discovery> {
    let names = |list| given.field(list).maybe(|names| names.each(Argument::text)).map(Option::unwrap_or_default);
    given.object()?;
    let mut discovery = names("take")?.into_iter().fold(Discovery::new(), Discovery::take);
    discovery = names("learn")?.into_iter().fold(discovery, Discovery::learn);
    discovery = given.field("within").apply(discovery, Argument::amount, Discovery::within)?;
    discovery = given.field("forgetAfter").apply(discovery, Argument::limit, Discovery::forget_after)?;
    given.field("remember").apply(discovery, Argument::whole, Discovery::remember)
}
