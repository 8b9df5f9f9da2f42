//! The functions that every world offers to trees: orders, senses and a little bookkeeping.
//!
//! A leaf that gives an order keeps its id, and halting it cancels that order and no other. A `$property` that is
//! missing or of the wrong type makes an action fail and a condition false.

mod arguments;

use wayfolk_behavior::{Call, Leaves, Status};
use wayfolk_core::Value;

use self::arguments::{Arguments, Parameter, signature};
use crate::{Agent, EventKind, Order, OrderId, OrderKind, Scene, Target};

use Parameter::{Any, Number, Point, Property, Text};

type AgentLeaves<M> = Leaves<Agent, Scene<M>>;
/// Makes a leaf's order from its arguments.
type MakeOrder<M> = fn(&Agent, &mut Arguments<M>) -> Option<Order>;

pub(crate) fn standard<M: 'static>() -> AgentLeaves<M> {
    let mut leaves = Leaves::new();
    add_errands(&mut leaves);
    add_duties(&mut leaves);
    add_conditions(&mut leaves);
    add_setters(&mut leaves);
    leaves
}

/// The orders that end by themselves.
fn add_errands<M: 'static>(leaves: &mut AgentLeaves<M>) {
    let mut add = |name, parameters, optional, make: MakeOrder<M>, succeeds: fn(EventKind) -> bool| {
        let action = leaves.action(name, move |agent, call| {
            if call.is_starting() {
                return give(agent, call, make);
            }
            let own = OrderId(*call.memory());
            match agent.last_finished {
                _ if agent.order_id() == Some(own) => Status::Running,
                Some((order, ending)) if order == own => succeeds(ending).into(),
                _ => Status::Failure,
            }
        });
        action.on_halt(cancel).check(signature(parameters, optional));
    };
    let go_to: MakeOrder<M> = |_, arguments| arguments.point().map(Order::go_to);
    let really_arrived = |ending| ending == EventKind::Arrived { fallback: false };
    add("GoTo", &[Point], 0, go_to, |_| true);
    add("GoToStrict", &[Point], 0, go_to, really_arrived);
    add("GoToLastSeen", &[], 0, |agent, _| Some(Order::go_to(agent.last_sighting()?.position)), |_| true);
    let flee: MakeOrder<M> = |agent, arguments| arguments.option(Order::flee(agent.senses.focus?), Order::distance);
    add("Flee", &[Number("distance")], 1, flee, really_arrived);
}

/// The orders that stand until they are replaced.
fn add_duties<M: 'static>(leaves: &mut AgentLeaves<M>) {
    let mut add = |name, parameters, optional, make: MakeOrder<M>| {
        let action = leaves.action(name, move |agent, call| {
            if agent.order_id() == Some(OrderId(*call.memory())) && keeps_target(agent) {
                return Status::Running;
            }
            cancel(agent, call);
            give(agent, call, make)
        });
        action.on_halt(cancel).check(signature(parameters, optional));
    };
    add("Patrol", &[Property("waypoints"), Number("pause")], 1, |_, arguments| {
        let Value::List(waypoints) = arguments.value()? else { return None };
        arguments.option(Order::patrol_values(waypoints.clone()), Order::pause)
    });
    add("Wander", &[Point, Number("radius"), Number("pause"), Number("longest_pause")], 2, |_, arguments| {
        let wander = Order::wander(arguments.point()?, arguments.number()?);
        let least = arguments.number_or(0.0)?;
        Some(wander.pause_between(least, arguments.number_or(least)?))
    });
    add("Follow", &[Number("distance")], 1, |agent, arguments| {
        arguments.option(Order::follow(agent.senses.focus?), Order::distance)
    });
    let idle = |agent: &mut Agent, _: &mut Call<Scene<M>>| {
        (agent.status().order == OrderKind::Idle || agent.order(Order::idle()).is_ok()).into()
    };
    leaves.action("Idle", idle).check(signature(&[], 0));
}

/// Whether the standing order still suits the agent's target. A point that has moved on the blackboard is passed on,
/// since a new order would mean a new plan on every tick.
fn keeps_target(agent: &mut Agent) -> bool {
    match (agent.standing_order().and_then(Order::target), agent.senses.focus) {
        (Some(Target::Point(_)), Some(Target::Point(point))) => agent.move_target(point).is_ok(),
        (followed, focus) => followed.is_none() || followed == focus,
    }
}

fn give<M>(agent: &mut Agent, call: &mut Call<Scene<M>>, make: MakeOrder<M>) -> Status {
    let Some(Ok(OrderId(id))) = make(agent, &mut Arguments::of(agent, call)).map(|order| agent.order(order)) else {
        return Status::Failure;
    };
    *call.memory() = id;
    Status::Running
}

fn cancel<M>(agent: &mut Agent, call: &mut Call<Scene<M>>) {
    agent.cancel(OrderId(*call.memory()));
}

fn add_conditions<M: 'static>(leaves: &mut AgentLeaves<M>) {
    let mut add = |name, parameters, test: fn(&Agent, &mut Arguments<M>) -> Option<bool>| {
        let condition =
            leaves.condition(name, move |agent, call| test(agent, &mut Arguments::of(agent, call)) == Some(true));
        condition.check(signature(parameters, 0));
    };
    add("CanSeeTarget", &[], |agent, _| Some(agent.sees_target()));
    add("SawTargetWithin", &[Number("seconds")], |agent, arguments| {
        Some(arguments.scene.time - agent.last_sighting()?.time <= arguments.number()?)
    });
    add("IsTargetInRange", &[Number("range")], |agent, arguments| {
        Some(arguments.scene.position_of(agent.senses.focus?)?.distance(agent.walker.point()) <= arguments.number()?)
    });
    add("IsNear", &[Point, Number("radius")], |agent, arguments| {
        Some(arguments.point()?.distance(agent.walker.point()) <= arguments.number()?)
    });
    add("IsTrue", &[Property("flag")], |_, arguments| arguments.value()?.as_bool());
}

fn add_setters<M: 'static>(leaves: &mut AgentLeaves<M>) {
    let set_speed = |agent: &mut Agent, call: &mut Call<Scene<M>>| {
        Arguments::of(agent, call).number().is_some_and(|speed| agent.set_speed(speed).is_ok()).into()
    };
    leaves.action("SetSpeed", set_speed).check(signature(&[Number("speed")], 0));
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
