//! One agent of a world.

use wayfolk::behavior::NodeSnapshot;
use wayfolk::{Agent, AgentId, Map, Motion, Perception, SharedMap, Target, World};

use super::definitions::{self, behavior};
use super::leaves::{WorldTree, with_lent};
use super::worlds::Stage;
use crate::boundary::{Answer, Argument, Arguments, Data, Fault, no_such_operation, record, values};
use crate::maps::options::filter;
use crate::maps::shared::Handled;
use crate::minds::steering::replanning;
use crate::minds::ticks::code;

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    let (stage, member) = (arguments.next("world").handle::<Stage>()?, arguments.next("agent"));
    let Data::Agent(id) = *member.data else { return Err(member.wrong_type("an agent of a world")) };
    if let Some(verb) = verb.strip_prefix("world.") {
        return stage.enter(|world| through_world(world, id, verb, arguments));
    }
    let lent = |agent: &mut Agent| (agent.id() == id).then(|| act(agent, &stage.shelf.share()?, verb, arguments));
    with_lent(&stage, lent).unwrap_or_else(|| {
        stage.enter(|world| {
            let map = SharedMap(world.map().0.clone());
            act(world.agent_mut(id)?, &map, verb, arguments)
        })
    })
}

/// What needs only the agent, and so can be done by its own leaves.
fn act(agent: &mut Agent, map: &SharedMap, verb: &str, mut arguments: Arguments) -> Answer {
    let ((here, heading), mut next) = (agent.pose(), |name| arguments.next(name));
    let stand = |point: Argument| map.stand(point, here.y);
    Ok(match verb {
        "position" => here.into(),
        "heading" => heading.into(),
        "behavior" => behavior(agent.status().order).into(),
        "orderId" => agent.order_id().map(|id| id.number()).into(),
        "isMoving" => agent.is_moving().into(),
        "motion" => motion(agent.motion()),
        "team" => agent.team().into(),
        "speed" => agent.speed().into(),
        "velocity" => agent.velocity().into(),
        "direction" => agent.direction().into(),
        "normal" => agent.place().and_then(|place| map.normal(place)).into(),
        "body" => agent.body(map).into(),
        "route" => Data::list_of(agent.route()),
        "link" => agent.link().map(|(id, [from, to])| record! { id: id.number(), from: from, to: to }).into(),
        "seesTarget" => agent.sees_target().into(),
        "lastSeen" => agent.last_seen().map(perception).into(),
        "lastHeard" => agent.last_heard().map(perception).into(),
        "lastSensed" => agent.last_sensed().map(perception).into(),
        "makeNoise" => agent.make_noise(next("range").amount()?)?.into(),
        "blackboard" => agent.blackboard().into(),
        "get" => agent.blackboard().get(next("name").text()?).into(),
        "set" => {
            let name = next("name").text()?;
            match values::value(next(name))? {
                wayfolk::Value::Null => _ = agent.blackboard_mut().remove(name),
                value => agent.blackboard_mut().set(name, value),
            }
            Data::Null
        }
        "order" => agent.order(definitions::order(next("order"), &stand)?)?.number().into(),
        "checkOrder" => definitions::check(definitions::order(next("order"), &stand)?)?.into(),
        "moveTarget" => agent.move_target(stand(next("point"))?)?.into(),
        "setPosition" => agent.set_position(stand(next("position"))?)?.into(),
        "setHeading" => agent.set_heading(next("heading").number()?)?.into(),
        "face" => agent.face(next("face").maybe(|face| definitions::face(face, &stand))?)?.into(),
        "setSpeed" => agent.set_speed(next("speed").amount()?)?.into(),
        "setFilter" => {
            let given = next("filter");
            if let Some(name) = given
                .field("rule")
                .maybe(Argument::text)?
                .filter(|name| map.features().rules.is_some_and(|rules| !rules.has_rule(name)))
            {
                return Err(Fault::from(wayfolk::AgentError::NoSuchRule(name.to_owned())));
            }
            agent.set_filter(filter(given)?).into()
        }
        "moveOnLink" => agent.move_on_link(next("position").point()?)?.into(),
        "finishLink" => agent.finish_link().into(),
        "forget" => agent.forget().into(),
        _ => return no_such_operation(verb),
    })
}

fn through_world(world: &mut World<SharedMap>, id: AgentId, verb: &str, mut arguments: Arguments) -> Answer {
    if verb == "exists" {
        return Ok(world.agent(id).is_ok().into());
    }
    let (here, mut next) = (world.agent(id)?.pose().0, |name| arguments.next(name));
    Ok(match verb {
        "despawn" => world.despawn(id)?.into(),
        "push" => world.push(id, next("displacement").point()?)?.into(),
        "moveTo" => world.move_to(id, world.map().stand(next("position"), here.y)?)?.into(),
        "learn" => world.learn(id)?.into(),
        "write" => world.write(id, &next("names").each(Argument::text)?)?.number().into(),
        "visibilityPolygon" => Data::list_of(world.visibility_polygon(id)?),
        "resetTree" => world.reset_tree(id)?.into(),
        "setTree" => {
            let (tree, options) = (next("tree").maybe(Argument::handle::<WorldTree>)?, next("options").object()?);
            let replanning = options.field("pathReplanning").maybe(replanning)?;
            let capacity = options.field("traceCapacity").maybe(Argument::whole::<u32>)?;
            match tree {
                Some(tree) => world.set_tree(id, &tree)?,
                None => world.remove_tree(id)?,
            }
            if let Some(runner) = world.runner_mut(id) {
                replanning.into_iter().for_each(|replanning| runner.set_replanning(Some(replanning)));
                capacity.into_iter().for_each(|capacity| runner.keep_history(capacity as usize));
            }
            Data::Null
        }
        "treeSnapshot" => world.runner(id).map(|runner| node(&runner.snapshot())).into(),
        "transitions" => {
            Data::list_of(world.runner(id).into_iter().flat_map(|runner| runner.history()).map(|change| {
                record! {
                    sequence: change.sequence, step: change.step, id: change.node.to_string(), type: change.kind,
                    name: change.name.to_string(), previousState: state(change.from), state: state(change.to),
                }
            }))
        }
        _ => return no_such_operation(verb),
    })
}

fn state(status: Option<wayfolk::behavior::Status>) -> &'static str {
    ["mistreevous.ready", "mistreevous.running", "mistreevous.succeeded", "mistreevous.failed"][code(status) as usize]
}

fn node(snapshot: &NodeSnapshot) -> Data {
    record! {
        id: snapshot.id().to_string(), type: snapshot.kind(), name: snapshot.name().to_owned(),
        state: state(snapshot.status()), children: Data::list_of(snapshot.children().iter().map(node)),
    }
}

fn motion(Motion { speed, forward, sideways, turn_rate, next_turn, distance_left, .. }: Motion) -> Data {
    record! {
        speed: speed, forward: forward, sideways: sideways, turnRate: turn_rate, distanceLeft: distance_left,
        nextTurn: next_turn.map(|turn| record! { angle: turn.angle, distance: turn.distance }),
    }
}

fn perception(Perception { source, position, time, .. }: Perception) -> Data {
    record! { source: if let Target::Agent(id) = source { Some(id) } else { None }, position: position, time: time }
}
