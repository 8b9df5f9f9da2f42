//! An agent that is in no world. Every answer begins with how it then stands, which JavaScript keeps for its getters.

use std::cell::RefCell;
use std::rc::Rc;

use wayfolk::{Agent, AnyMap, Circle, DVec2, DVec3, Map, OpenGround, OrderId, Random, SharedMap, Traveler, sidestep};

use super::definitions::{self, behavior};
use crate::boundary::{Answer, Argument, Arguments, Data, Result, handles, list, no_such_operation};
use crate::maps::options::{circles, host_random};
use crate::maps::shared::{Handled, Kinds, Shelf, with_scratch};
use crate::minds::ticks::code;

struct Lone {
    agent: RefCell<Agent>,
    shelf: Rc<Shelf>,
}

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    if verb == "new" {
        return new(arguments);
    }
    let lone = arguments.next("agent").handle::<Lone>()?;
    let (agent, map) = (&mut *handles::write(&lone.agent)?, lone.shelf.share()?);
    let (here, mut next) = (agent.pose().0, |name| arguments.next(name));
    let stand = |point: Argument| stand(&map, point, here.y);
    let order_id = |id: Argument| id.whole().map(OrderId::from_number);
    let result = match verb {
        "update" => {
            let (seconds, circles) = (next("deltaMs").milliseconds()?, next("obstacles").maybe(circles)?);
            let (target, mut host) = (next("target").maybe(stand)?, host_random());
            let random = next("hasRandom").truth()?.then_some(&mut host as &mut dyn Random);
            // A target's origin is often its middle, or a camera.
            let traveler = Traveler::new(agent.body(&map), agent.filter());
            let ground = |target: DVec3| Some(target.with_y(map.mesh().ok()?.locate(traveler, target)?.point().y));
            let target = target.map(|target| ground(target).unwrap_or(target));
            target.map(|target| agent.move_target(target)).transpose()?;
            let circles = circles.unwrap_or_default();
            with_scratch(|scratch| agent.update_among(&map, scratch, &circles, random, seconds))?.reached.into()
        }
        "order" => agent.order(definitions::order(next("order"), &stand)?)?.number().into(),
        "checkOrder" => definitions::check(definitions::order(next("order"), &stand)?)?.into(),
        "cancel" => agent.cancel(order_id(next("order"))?).into(),
        "progress" => code(Some(agent.progress_of(order_id(next("order"))?, next("strict").flag()?))).into(),
        "isNear" => {
            let (point, radius) = (stand(next("point"))?, next("radius").amount()?);
            (here.distance(point) <= radius).into()
        }
        "setPosition" => agent.set_position(stand(next("position"))?)?.into(),
        "setSpeed" => agent.set_speed(next("speed").amount()?)?.into(),
        "route" => Data::list_of(agent.route()),
        _ => return no_such_operation(verb),
    };
    Ok(standing(agent, result))
}

fn new(mut arguments: Arguments) -> Answer {
    let shelf = arguments.next("grid").maybe(Argument::handle::<Shelf>)?;
    let shelf = shelf.unwrap_or_else(|| Rc::new(Shelf::new(AnyMap::Open(OpenGround))));
    let map = shelf.share()?;
    let mut agent = Agent::new(definitions::agent(arguments.next("options"), &|point| stand(&map, point, 0.0))?)?;
    let body = agent.body(&map);
    drop(map);
    shelf.prepare(body)?;
    if let AnyMap::Mesh(mesh) = &*shelf.share()? {
        let point = agent.pose().0;
        let ground = mesh.locate(Traveler::new(body, agent.filter()), point);
        ground.map(|ground| agent.set_position(point.with_y(ground.point().y))).transpose()?;
    }
    let state = standing(&agent, Data::Null);
    Ok(list![handles::keep(Lone { agent: agent.into(), shelf }), state])
}

/// With a grid or no map, it walks on the plane.
fn stand(map: &SharedMap, point: Argument, near: f64) -> Result<DVec3> {
    let point = map.stand(point, near)?;
    Ok(if matches!(**map, AnyMap::Open(_) | AnyMap::Grid(_)) { point.with_y(0.0) } else { point })
}

fn standing(agent: &Agent, result: Data) -> Data {
    let (status, (point, heading)) = (agent.status(), agent.pose());
    list![behavior(status.order), point, heading, status.is_moving, agent.speed(), result]
}

pub fn serve_sidestep(verb: &str, mut arguments: Arguments) -> Answer {
    let mut pair = |x, z| Result::Ok(DVec2::new(arguments.next(x).number()?, arguments.next(z).number()?));
    Ok(match verb {
        "segmentHitsCircle" => {
            let (from, to, center) = (pair("ax", "az")?, pair("bx", "bz")?, pair("cx", "cz")?);
            sidestep::segment_hits_circle(from, to, Circle::new(center, arguments.next("r").amount()?)).into()
        }
        "deflect" => sidestep::deflect(pair("dirX", "dirZ")?, arguments.next("angle").number()?).into(),
        "steerStep" => {
            let (from, ahead) = (pair("x", "z")?, pair("dirX", "dirZ")?.normalize_or_zero());
            let (probe, radius) = (arguments.next("probeLength").amount()?, arguments.next("agentRadius").amount()?);
            sidestep::clear_way(from, ahead, probe, &circles(arguments.next("obstacles"))?, radius).into()
        }
        _ => return no_such_operation(verb),
    })
}
