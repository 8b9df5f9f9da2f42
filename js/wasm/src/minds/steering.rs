//! The steering functions, for an entity that lives in JavaScript. Its `{x, y}` crosses as `[x, z]`.

use std::cell::{Cell, RefCell};

use wayfolk::behavior::Status;
use wayfolk::behavior::steering::{
    self, Bridge, Follower, Planned, Replan, ReplanReason, Replanning, Route, SteeringSettings,
};
use wayfolk::sight::{Cone, Obstacles};
use wayfolk::{DVec2, Point};

use super::ticks::code;
use crate::boundary::{Answer, Argument, Arguments, Data, Fault, Result, ask, handles, list, no_such_operation};

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    match verb {
        "newFollower" => Ok(handles::keep(RefCell::new(Follower::new(replanning(arguments.next("options"))?)))),
        "route" | "forget" | "endTick" => {
            let follower = arguments.next("follower").handle::<RefCell<Follower>>()?;
            let mut follower = handles::write(&follower)?;
            Ok(match verb {
                "route" => Data::list_of(follower.route().iter().map(|point| [point.x, point.z])),
                "forget" => follower.forget().into(),
                _ => follower.end_tick(arguments.next("seconds").amount()?).into(),
            })
        }
        _ => {
            let mut body = Body::new(arguments.next("config"))?;
            let answer = steer(&mut body, verb, arguments);
            body.fault.take().map_or(answer, Err)
        }
    }
}

fn steer(body: &mut Body, verb: &str, mut arguments: Arguments) -> Answer {
    let mut next = |name| arguments.next(name);
    let status = |status: Status| Data::from(code(Some(status)));
    Ok(match verb {
        "canSeeTarget" => match body.target(&()) {
            Some(target) => body.look(|cone, obstacles| cone.sees(target, obstacles))?.into(),
            None => false.into(),
        },
        "visibilityPolygon" => Data::list_of(body.look(|cone, obstacles| cone.polygon::<DVec2>(obstacles))?),
        "isTargetWithin" => steering::is_target_in_range(body, &(), next("range").limit()?).into(),
        "moveTo" => status(steering::move_to(body, &(), next("point").plan()?, 0)),
        "moveToTarget" => status(steering::move_to_target(body, &(), 0)),
        "moveToTargetAvoiding" => status(steering::move_to_target_avoiding(body, &(), 0)),
        "fleeFromTarget" => status(steering::flee_from_target(body, &(), 0)),
        "followPath" => {
            let (waypoints, mut index) = (next("waypoints").each(Argument::plan)?, next("next").whole()?);
            list![status(steering::follow_path(body, &(), &waypoints, &mut index, 0)), index]
        }
        "follow" => {
            let follower = next("follower").handle::<RefCell<Follower>>()?;
            status(handles::write(&follower)?.step(body, &(), 0))
        }
        _ => return no_such_operation(verb),
    })
}

pub fn replanning(options: Argument) -> Result<Replanning> {
    let mut replanning = Replanning::default();
    options.object()?.field("maxAgeSeconds").set(&mut replanning.max_age, Argument::limit)?;
    options.field("targetMoveDistance").set(&mut replanning.target_move_distance, Argument::limit)?;
    options.field("unreachableRetrySeconds").set(&mut replanning.retry_after, Argument::limit)?;
    Ok(replanning)
}

/// It asks for its position and its time only once, and for its position again after each move.
pub struct Body {
    settings: SteeringSettings,
    position: Cell<Option<DVec2>>,
    seconds: Cell<Option<f64>>,
    /// The first answer that was unfit. After it, the body is not moved.
    fault: RefCell<Option<Fault>>,
}

impl Body {
    fn new(config: Argument) -> Result<Self> {
        let mut settings = SteeringSettings::new(config.object()?.field("speed").amount()?);
        config.field("arriveRadius").set(&mut settings.arrive_radius, Argument::amount)?;
        config.field("sightRange").set(&mut settings.sight_range, Argument::limit)?;
        config.field("fovDeg").set(&mut settings.field_of_view, |width| Ok(width.amount()?.to_radians()))?;
        Ok(Self { settings, position: None.into(), seconds: None.into(), fault: None.into() })
    }

    fn read<T>(&self, method: &'static str, read: impl FnOnce(Argument) -> Result<T>) -> Option<T> {
        self.heed(read(Argument::new(&format!("{method}()"), &ask(method, []))))
    }

    fn heed<T>(&self, answer: Result<T>) -> Option<T> {
        answer.map_err(|fault| _ = self.fault.borrow_mut().get_or_insert(fault)).ok()
    }

    fn look<T>(&self, look: impl FnOnce(Cone, &Obstacles) -> T) -> Result<T> {
        let cone = steering::cone(self);
        match self.read("getObstacles", |answer| answer.maybe(Argument::handle::<RefCell<Obstacles>>)).flatten() {
            Some(obstacles) => Ok(look(cone, &*handles::read(&obstacles)?)),
            None => Ok(look(cone, &Obstacles::new())),
        }
    }
}

impl Bridge for Body {
    type Point = DVec2;

    fn settings(&self) -> SteeringSettings {
        self.settings
    }

    fn position(&self) -> DVec2 {
        let position = self.position.get().or_else(|| self.read("getPosition", |answer| answer.plan()));
        self.position.set(Some(position.unwrap_or(DVec2::NAN)));
        position.unwrap_or(DVec2::NAN)
    }

    fn set_position(&mut self, (): &(), position: DVec2) {
        if self.fault.get_mut().is_none() {
            ask("setPosition", [position.into()]);
            self.position.set(None);
        }
    }

    fn facing(&self) -> DVec2 {
        let angle = self.read("getFacingDeg", |answer| answer.number()).unwrap_or(0.0).to_radians();
        DVec2::new(libm::cos(angle), libm::sin(angle))
    }

    fn target(&self, (): &()) -> Option<DVec2> {
        self.read("getTarget", |answer| answer.maybe(Argument::plan)).flatten()
    }

    fn elapsed(&self, _: f64) -> f64 {
        let seconds = self.seconds.get().or_else(|| self.read("getDeltaTime", |answer| answer.amount()));
        self.seconds.set(Some(seconds.unwrap_or(0.0)));
        seconds.unwrap_or(0.0)
    }

    fn find_path(&mut self, (): &(), to: DVec2, route: Route<'_>) -> Planned {
        match ask("findPath", [self.position().into(), to.into()]) {
            Data::Bool(false) => Planned::NoPlanner,
            Data::Null => Planned::NoRoute,
            points => {
                route.through(self.heed(Argument::new("findPath()", &points).each(Argument::plan)).unwrap_or_default())
            }
        }
    }

    fn navigation_revision(&self, (): &()) -> u64 {
        self.read("getNavigationRevision", |answer| answer.maybe(Argument::whole)).flatten().unwrap_or(0)
    }

    fn replanned(&mut self, Replan { reason, target, found, .. }: Replan) {
        let reason = match reason {
            ReplanReason::Expired => "expired",
            ReplanReason::TargetMoved => "targetMoved",
            ReplanReason::NavigationChanged => "navigationChanged",
            ReplanReason::Retry => "retry",
            _ => "noRoute",
        };
        let target = target.coordinates();
        ask("onReplan", [reason.into(), [target.x, target.z].into(), found.into()]);
    }
}
