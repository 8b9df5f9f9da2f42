//! The table of the standard leaves, but for those of marks and tactics.

use std::sync::Arc;

use wayfolk_behavior::signature::{Parameter, signature};
use wayfolk_behavior::{Argument, Call, Leaf, Leaves, Status, steering};
use wayfolk_core::{Map, Value};

use super::arguments::Arguments;
use super::orders::{cancel, give, go_idle, stands, watch};
use super::{marks, tactics};
use crate::agent::{Agent, Perception};
use crate::error::AgentError;
use crate::face::Face;
use crate::order::{Order, Task};
use crate::scene::Scene;

use Parameter::{Any, Number, Point, Property, Text};

type AgentLeaves<M> = Leaves<Agent, Scene<M>>;
/// Makes a leaf's order from its arguments.
type MakeOrder<M> = fn(&Agent, &mut Arguments<M>) -> Option<Order>;

pub(crate) fn standard<M: Map + 'static>() -> AgentLeaves<M> {
    let mut leaves = steering::leaves();
    add_errands(&mut leaves);
    add_duties(&mut leaves);
    add_conditions(&mut leaves);
    add_setters(&mut leaves);
    marks::add(&mut leaves);
    tactics::add(&mut leaves);
    leaves.mark_as_standard();
    leaves
}

/// The orders that end by themselves.
fn add_errands<M: Map + 'static>(leaves: &mut AgentLeaves<M>) {
    let mut add = |name, parameters, optional, is_strict, make: MakeOrder<M>| {
        let action = leaves.action(name, move |agent, call| {
            if !call.is_starting() {
                return watch(agent, call, is_strict);
            }
            let order = make(agent, &mut Arguments::of(agent, call));
            give(agent, call, order)
        });
        action.on_halt(cancel).check(signature(parameters, optional));
    };
    add("GoTo", &[Point], 0, false, |_, arguments| arguments.point().map(Order::go_to));
    add("GoToStrict", &[Point], 0, true, |_, arguments| arguments.point().map(Order::go_to));
    add("GoToLastSeen", &[], 0, false, |agent, _| Some(Order::go_to(agent.last_seen()?.position)));
    add("GoToLastHeard", &[], 0, false, |agent, _| Some(Order::go_to(agent.last_heard()?.position)));
    add("GoToLastSensed", &[], 0, false, |agent, _| Some(Order::go_to(agent.last_sensed()?.position)));
    add("Flee", &[Number("distance")], 1, true, |agent, arguments| {
        arguments.option(Order::flee(agent.target()?), Order::distance)
    });
}

/// The orders that stand until they are replaced.
fn add_duties<M: Map + 'static>(leaves: &mut AgentLeaves<M>) {
    add_duty(leaves, "Patrol", |_, arguments| {
        let Value::List(waypoints) = arguments.value()? else { return None };
        arguments.option(Order::patrol_values(waypoints.clone()), Order::pause)
    })
    .check(signature(&[Property("waypoints"), Number("pause")], 1));
    add_duty(leaves, "Wander", |_, arguments| {
        let wander = Order::wander(arguments.point()?, arguments.number()?);
        let least = arguments.number_or(0.0)?;
        Some(wander.pause_between(least, arguments.number_or(least)?))
    })
    .check(check_wander);
    add_duty(leaves, "Follow", |agent, arguments| arguments.option(Order::follow(agent.target()?), Order::distance))
        .check(signature(&[Number("distance")], 1));
    leaves.action("Idle", |agent, _| go_idle(agent)).check(signature(&[], 0));
}

fn add_duty<'a, M: Map + 'static>(
    leaves: &'a mut AgentLeaves<M>,
    name: &str,
    make: MakeOrder<M>,
) -> &'a mut Leaf<Agent, Scene<M>> {
    let action = leaves.action(name, move |agent, call| {
        if stands(agent, call) && agent.keeps_after(agent.target()) && has_same_waypoints(agent, call) {
            return Status::Running;
        }
        cancel(agent, call);
        let order = make(agent, &mut Arguments::of(agent, call));
        give(agent, call, order)
    });
    action.on_halt(cancel)
}

/// False for a patrol whose list has changed on the blackboard.
fn has_same_waypoints<M: Map>(agent: &Agent, call: &Call<Scene<M>>) -> bool {
    let Some(Task::Patrol { waypoints, .. }) = agent.task() else { return true };
    matches!(Arguments::of(agent, call).value(), Some(Value::List(now)) if Arc::ptr_eq(now, waypoints) || now == waypoints)
}

/// A wander that is given both ends of its pause must have them in order.
fn check_wander(arguments: &[Argument]) -> Result<(), String> {
    signature(&[Point, Number("radius"), Number("pause"), Number("longest_pause")], 2)(arguments)?;
    let point_width = if arguments.first().and_then(Argument::literal).is_some() { 3 } else { 1 };
    let number = |index: usize| arguments.get(point_width + index)?.literal()?.as_number();
    match (number(1), number(2)) {
        (Some(least), Some(most)) if least > most => Err(AgentError::BackwardRange { least, most }.to_string()),
        _ => Ok(()),
    }
}

fn add_conditions<M: Map + 'static>(leaves: &mut AgentLeaves<M>) {
    let mut add = |name, parameters, test: fn(&Agent, &mut Arguments<M>) -> Option<bool>| {
        let condition =
            leaves.condition(name, move |agent, call| test(agent, &mut Arguments::of(agent, call)) == Some(true));
        condition.check(signature(parameters, 0));
    };
    add("SawTargetWithin", &[Number("seconds")], |agent, arguments| is_recent(agent.last_seen()?, arguments));
    add("HeardNoiseWithin", &[Number("seconds")], |agent, arguments| is_recent(agent.last_heard()?, arguments));
    add("SensedTargetWithin", &[Number("seconds")], |agent, arguments| is_recent(agent.last_sensed()?, arguments));
    add("IsNear", &[Point, Number("radius")], |agent, arguments| {
        Some(arguments.point()?.distance(agent.walker.point()) <= arguments.number()?)
    });
    add("IsTrue", &[Property("flag")], |_, arguments| arguments.value()?.as_bool());
}

fn is_recent(memory: Perception, arguments: &mut Arguments<impl Map>) -> Option<bool> {
    Some(arguments.scene.time - memory.time <= arguments.number()?)
}

fn add_setters<M: Map + 'static>(leaves: &mut AgentLeaves<M>) {
    let mut add = |name, parameters, set: fn(&mut Agent, f64) -> bool| {
        let action = move |agent: &mut Agent, call: &mut Call<Scene<M>>| {
            Arguments::of(agent, call).number().is_some_and(|number| set(agent, number))
        };
        leaves.action(name, action).check(signature(parameters, 0));
    };
    add("SetSpeed", &[Number("speed")], |agent, speed| agent.set_speed(speed).is_ok());
    add("MakeNoise", &[Number("range")], |agent, range| agent.make_noise(range).is_ok());
    let turn = |agent: &mut Agent, call: &mut Call<Scene<M>>| {
        let rate = Arguments::of(agent, call).number().map(f64::to_radians);
        let turned = rate.map(|rate| agent.set_heading(agent.pose().1 + rate * call.seconds()).is_ok());
        if turned == Some(true) { Status::Running } else { Status::Failure }
    };
    leaves.action("Turn", turn).check(signature(&[Parameter::Signed("degrees a second")], 0));
    let face_target = |agent: &mut Agent, _: &mut Call<Scene<M>>| {
        agent.target().is_some() && agent.face(agent.target().map(Face::Target)).is_ok()
    };
    leaves.action("FaceTarget", face_target).check(signature(&[], 0));
    leaves.action("FaceAhead", |agent, _| agent.face(None).is_ok()).check(signature(&[], 0));
    let set = |agent: &mut Agent, call: &mut Call<Scene<M>>| {
        let mut arguments = Arguments::of(agent, call);
        let (Some(Value::Text(name)), Some(value)) = (arguments.value().cloned(), arguments.value().cloned()) else {
            return Status::Failure;
        };
        agent.blackboard.set(&name, value);
        Status::Success
    };
    leaves.action("Set", set).check(signature(&[Text("name"), Any("value")], 0));
}
