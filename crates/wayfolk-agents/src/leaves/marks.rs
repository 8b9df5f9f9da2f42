//! The leaves for the blackboard's goal, and for the marks of the map.

use wayfolk_behavior::signature::Parameter::{Number, Point, Text};
use wayfolk_behavior::signature::{Parameter, signature};
use wayfolk_behavior::{Call, Leaves, Status};
use wayfolk_core::markup::{self, Element};
use wayfolk_core::{Blackboard, Map, Value};

use super::arguments::Arguments;
use crate::agent::{Agent, GOAL};
use crate::scene::Scene;

/// Gives none to fail.
type Deed<M> = fn(&mut Agent, &Call<Scene<M>>) -> Option<()>;

pub(super) fn add<M: Map + 'static>(leaves: &mut Leaves<Agent, Scene<M>>) {
    let mut add = |name, parameters: &'static [Parameter], optional, deed: Deed<M>| {
        let action = leaves.action(name, move |agent, call| Status::from(deed(agent, call).is_some()));
        action.check(signature(parameters, optional));
    };
    add("SetGoal", &[Point], 0, |agent, call| {
        let goal = Arguments::of(agent, call).point()?;
        agent.blackboard.set(GOAL, goal);
        Some(())
    });
    add("ClearGoal", &[], 0, |agent, _| {
        agent.blackboard.remove(GOAL);
        Some(())
    });
    add("Learn", &[], 0, |agent, call| agent.learn(call.shared().grounds()).then_some(()));
    add("Write", &[Text("name")], 0, |agent, call| {
        let name = Arguments::of(agent, call).value()?.as_text()?;
        let values = Some(agent.known(&[name])).filter(|values| *values.get(name) != Value::Null)?;
        markup::area_in(&values).ok().map(|_| call.shared().write_later(agent.spot(), values))
    });
    let to_mark = |agent: &mut Agent, call: &mut Call<Scene<M>>| match call.shared().leaf_may_plan(agent.id()) {
        true => Status::from(set_goal_to_mark(agent, call).is_some()),
        false => Status::Running,
    };
    leaves.action("SetGoalToMark", to_mark).check(signature(&[Text("name"), Number("range")], 1));
    leaves.condition("HasGoal", |agent, _| agent.goal().is_some()).check(signature(&[], 0));
    let is_marked = |agent: &mut Agent, call: &mut Call<Scene<M>>| {
        let mut values = Blackboard::new();
        markup::values_at(call.shared().grounds(), agent.spot(), Element::Triangles, &mut values);
        let name = Arguments::of(agent, call).value().and_then(Value::as_text);
        name.is_some_and(|name| !matches!(values.get(name), Value::Null | Value::Bool(false)))
    };
    leaves.condition("IsMarked", is_marked).check(signature(&[Text("name")], 0));
}

fn set_goal_to_mark<M: Map>(agent: &mut Agent, call: &Call<Scene<M>>) -> Option<()> {
    let (scene, mut arguments) = (call.shared(), Arguments::of(agent, call));
    let (name, range) = (arguments.value()?.as_text()?, arguments.number_or(f64::INFINITY)?);
    let traveler = agent.traveler(scene.grounds());
    let found = scene.plan_for_leaf(|scratch, planning| {
        let from = agent.walker.place();
        let found =
            markup::find_marks(scene.grounds(), scratch, traveler, from, (range, 1), &|mark| mark.has(name)).pop();
        planning.work += scene.grounds().work(scratch);
        found
    })?;
    agent.blackboard.set(GOAL, found.place.point());
    Some(())
}
