//! Leaves for trees built in code that give orders to an agent.
//!
//! The character is the [`Agent`] itself, or any type of the host's that holds one.

use wayfolk_behavior::Status;
use wayfolk_behavior::nodes::{Node, action, condition};
use wayfolk_core::{DVec3, Point, Target};

use crate::agent::Agent;
use crate::error::{check_amount, check_point};
use crate::leaves::orders::{cancel, give, go_idle, stands, watch};
use crate::order::{Order, OrderKind};

/// Gives `order`, and watches over it. Halting the node cancels that order, and no other.
///
/// A patrol, a wander or a follow is given again whenever the agent is not carrying it out, and is always running. A
/// go-to is as in [`go_to`], a flee succeeds only by getting away, and idle is as in [`idle`].
#[track_caller]
pub fn carry_out<C: AsMut<Agent>, S>(order: Order) -> Node<C, S> {
    let is_strict = order.kind() == OrderKind::Flee;
    ordering(order, is_strict)
}

/// Running while its order stands. It succeeds when the agent goes idle by itself, even by giving up, and fails when
/// another order displaces it.
#[track_caller]
pub fn go_to<C: AsMut<Agent>, S>(goal: impl Point) -> Node<C, S> {
    ordering(Order::go_to(goal), false)
}

/// As [`go_to`], but it fails unless the agent reached `goal` itself.
#[track_caller]
pub fn go_to_strict<C: AsMut<Agent>, S>(goal: impl Point) -> Node<C, S> {
    ordering(Order::go_to(goal), true)
}

/// Follows whatever `target` gives on each tick: it may be a point that moves. With none it fails.
#[track_caller]
pub fn follow<C: AsMut<Agent>, S>(
    distance: impl Into<f64>,
    target: impl Fn(&mut C, &S) -> Option<Target> + Send + Sync + 'static,
) -> Node<C, S> {
    let distance = distance.into();
    if let Err(error) = check_amount("distance", distance) {
        return Node::refused(error);
    }
    let node = action(move |character: &mut C, call| {
        let (target, agent) = (target(character, call.shared()), character.as_mut());
        if stands(agent, call) && agent.keeps_after(target) {
            return Status::Running;
        }
        cancel(agent, call);
        give(agent, call, target.map(|target| Order::follow(target).distance(distance)))
    });
    node.on_halt(|character, call| cancel(character.as_mut(), call)).named("follow")
}

/// Makes the agent idle unless it is, and succeeds.
#[track_caller]
pub fn idle<C: AsMut<Agent>, S>() -> Node<C, S> {
    action(|character: &mut C, _| go_idle(character.as_mut())).named("idle")
}

/// Whether the agent is at most `radius` from `point`, in a straight line.
#[track_caller]
pub fn is_near<C: AsMut<Agent>, S>(point: impl Point, radius: impl Into<f64>) -> Node<C, S> {
    let (point, radius): (DVec3, f64) = (point.coordinates(), radius.into());
    if let Err(error) = check_point("point", point).and(check_amount("radius", radius)) {
        return Node::refused(error);
    }
    condition(move |character: &mut C, _| character.as_mut().walker.point().distance(point) <= radius).named("is_near")
}

#[track_caller]
fn ordering<C: AsMut<Agent>, S>(order: Order, is_strict: bool) -> Node<C, S> {
    let kind = order.kind();
    match order.check() {
        Err(error) => return Node::refused(error),
        Ok(()) if kind == OrderKind::Idle => return idle(),
        Ok(()) => {}
    }
    let ends_by_itself = matches!(kind, OrderKind::GoTo | OrderKind::Flee);
    let node = action(move |character: &mut C, call| {
        let agent = character.as_mut();
        if !call.is_starting() && (ends_by_itself || stands(agent, call)) {
            watch(agent, call, is_strict)
        } else {
            give(agent, call, Some(order.clone()))
        }
    });
    node.on_halt(|character, call| cancel(character.as_mut(), call)).named(kind.name())
}
