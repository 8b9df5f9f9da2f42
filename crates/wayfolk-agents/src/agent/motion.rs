//! Where an agent is and how it moves, for the host to read and to set.

use wayfolk_core::math::{max, xz};
use wayfolk_core::{DVec3, LinkId, Place, Point, Vec3};

use super::state::Agent;
use crate::error::{AgentError, check_point};
use crate::event::{Event, EventKind};
use crate::face::Face;
use crate::geometry::{facing, heading, level};
use crate::order::{OrderId, OrderKind, Task};
use crate::walker::{Nearness, Need};

/// Corners within this many of its speed's seconds of each other count as one turn.
const ONE_TURN: f64 = 0.5;
/// Less than this, in radians, is no turn.
const SLIGHT: f64 = 0.05;

/// How an agent stands after an update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentStatus {
    /// Its order. An agent with none is idle.
    pub order: OrderKind,
    /// Where its feet are.
    pub position: Vec3,
    /// The way it faces, in radians: 0 is +Z, and π/2 is +X.
    pub heading: f32,
    /// Whether it covered any ground in the update.
    pub is_moving: bool,
    /// The index of the last destination that it reached in the update: a patrol's waypoint, and otherwise 0.
    pub reached: Option<u32>,
}

/// What an animation system needs to know of an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// Its horizontal speed in the last update.
    pub speed: f32,
    /// The part of that along its facing, which is negative when it backs up.
    pub forward: f32,
    /// The part across it, which is positive on the side to which heading grows.
    pub sideways: f32,
    /// How fast its heading grew, in radians a second.
    pub turn_rate: f32,
    /// The next turn of its route.
    pub next_turn: Option<Turn>,
    /// The length of the rest of its route, if it has one.
    pub distance_left: Option<f32>,
}

/// A turn of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// How much it adds to the heading, in radians.
    pub angle: f32,
    /// How far along the route it begins.
    pub distance: f32,
}

impl Agent {
    #[doc(hidden)]
    pub fn order_kind(&self) -> OrderKind {
        self.task().map_or(OrderKind::Idle, Task::kind)
    }

    /// Its exact position.
    #[doc(hidden)]
    pub fn point(&self) -> DVec3 {
        self.walker.point()
    }

    /// Whether it is following a target, and is within its distance of it.
    #[doc(hidden)]
    pub fn is_at_target(&self) -> bool {
        let Some(&Task::Follow { distance, .. }) = self.task() else { return false };
        self.walker.chase().target.is_some_and(|center| Nearness { center, radius: distance }.holds(self.point()))
    }

    /// How it stands now.
    pub fn status(&self) -> AgentStatus {
        AgentStatus {
            order: self.order_kind(),
            position: self.position(),
            heading: self.heading(),
            is_moving: self.is_moving(),
            reached: self.reached,
        }
    }

    /// Whether it covered any ground in the last update.
    #[inline]
    pub fn is_moving(&self) -> bool {
        self.walker.pose.moved
    }

    /// Its speed, its turn rate, its next turn and the distance that it has left.
    pub fn motion(&self) -> Motion {
        let (pose, route) = (&self.walker.pose, &self.walker.route);
        let to_corner = route.ahead(0).map(|corner| xz(corner.point() - pose.point()).length());
        Motion {
            speed: pose.velocity.length(),
            forward: pose.velocity.dot(pose.facing.as_vec2()),
            sideways: pose.velocity.perp_dot(pose.facing.as_vec2()),
            turn_rate: pose.turn_rate,
            next_turn: self.next_turn(),
            distance_left: to_corner.map(|distance| (distance + route.beyond()) as f32),
        }
    }

    fn next_turn(&self) -> Option<Turn> {
        let route = &self.walker.route;
        let mut from = xz(route.behind().map_or(self.walker.point(), Place::point));
        let mut at = xz(route.ahead(0)?.point());
        let mut distance = at.distance(xz(self.walker.point()));
        let (mut angle, mut begins) = (0.0f64, distance);
        for next in route.rest().skip(1).map(|corner| xz(corner.point())) {
            let [inward, onward] = [at - from, next - at];
            let bend = libm::atan2(onward.perp_dot(inward), onward.dot(inward));
            if bend * angle < 0.0 || distance - begins > ONE_TURN * self.speed() || angle == 0.0 {
                if angle.abs() > SLIGHT {
                    break;
                }
                (angle, begins) = (0.0, distance);
            }
            angle += if inward.length_squared() > 0.0 { bend } else { 0.0 };
            distance += onward.length();
            (from, at) = (at, next);
        }
        (angle.abs() > SLIGHT).then_some(Turn { angle: angle as f32, distance: begins as f32 })
    }

    /// Where its feet are.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.walker.point().as_vec3()
    }

    /// Its position in full precision, with its polygon or cell. `None` until it has found the map under it, and
    /// while it is on a link.
    pub fn place(&self) -> Option<Place> {
        self.walker.place().ok().filter(|_| self.walker.crossing().is_none())
    }

    pub(crate) fn spot(&self) -> Place {
        self.place().unwrap_or(Place::new(self.walker.point(), 0))
    }

    /// Puts it at `position`. Its order stands, and it plans again. It leaves any link that it is on.
    ///
    /// At its next update it comes down onto the ground there. If that spot is blocked, it walks out along its next
    /// path.
    pub fn set_position(&mut self, position: impl Point) -> Result<(), AgentError> {
        let position = check_point("position", position.coordinates())?;
        self.finish_link();
        self.walker.put_at(position);
        if let Some(standing) = &mut self.standing {
            standing.progress.arrives_as = None;
            self.walker.ask(Need::FirstRoute);
        }
        Ok(())
    }

    /// The way it faces, in radians: 0 is +Z, and π/2 is +X.
    pub fn heading(&self) -> f32 {
        self.pose().1 as f32
    }

    /// Its position and its heading in full precision, for a language that has no other.
    #[doc(hidden)]
    pub fn pose(&self) -> (DVec3, f64) {
        (self.walker.point(), heading(self.walker.pose.facing))
    }

    /// The unit direction in which it faces, tilted up or down as it last walked. With the map's
    /// [`normal`](wayfolk_core::Map::normal) at its place, it turns a model on a surface.
    #[inline]
    pub fn direction(&self) -> Vec3 {
        let pose = &self.walker.pose;
        pose.facing.coordinates().as_vec3() * max(1.0 - pose.climb * pose.climb, 0.0).sqrt() + Vec3::Y * pose.climb
    }

    /// Turns it at once. Walking turns it again.
    pub fn set_heading(&mut self, heading: impl Into<f64>) -> Result<(), AgentError> {
        self.walker.pose.facing = facing(check_point("heading", DVec3::splat(heading.into()))?.x);
        self.walker.pose.climb = 0.0;
        let is_idle = self.standing.is_none();
        if let Some(occasional) = self.walker.occasional.get_mut() {
            occasional.turns_to = None;
            occasional.order_face.take_if(|_| is_idle);
        }
        self.choose_turning();
        Ok(())
    }

    /// Makes it face an agent, a point or a heading, at its turn rate and whichever way it walks, until this is called
    /// with `None`. An order's own [`face`](crate::Order::face) comes first. A vehicle takes no notice.
    pub fn face(&mut self, face: Option<Face>) -> Result<(), AgentError> {
        face.iter().try_for_each(Face::check)?;
        let is_idle = self.standing.is_none();
        let occasional = self.walker.occasional.or_default();
        occasional.face = face;
        occasional.order_face.take_if(|_| is_idle);
        self.choose_turning();
        Ok(())
    }

    /// Its horizontal velocity in the last update. If the host moves it, this is the velocity that it wants.
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        level(self.walker.pose.velocity).as_vec3().with_y(self.walker.occasional.get().map_or(0.0, |own| own.rise))
    }

    /// The corners of its route that it has yet to reach.
    pub fn route(&self) -> impl ExactSizeIterator<Item = DVec3> + Clone {
        self.walker.route.rest().map(Place::point)
    }

    /// The link that it is on, with the points where it entered and where it will land.
    #[inline]
    pub fn link(&self) -> Option<(LinkId, [DVec3; 2])> {
        self.walker.crossing().map(|crossing| (crossing.link, [crossing.from, crossing.to.point()]))
    }

    /// For a host that animates links: puts it at a point on the way. Off a link it does nothing.
    pub fn move_on_link(&mut self, position: impl Point) -> Result<(), AgentError> {
        let position = check_point("position", position.coordinates())?;
        if self.walker.crossing().is_some() {
            self.walker.hover_at(position);
        }
        Ok(())
    }

    /// Lands it at the end of its link, and says whether it was on one.
    pub fn finish_link(&mut self) -> bool {
        let left = self.walker.leave_link();
        if let Some(kind) = left {
            self.report_link(kind);
        }
        left.is_some()
    }

    /// Logs an event of a link, under the order with which it entered that.
    pub(crate) fn report_link(&mut self, kind: EventKind) {
        match kind {
            EventKind::EnteredLink(_) => self.walker.occasional.or_default().link_order = self.orders_given,
            _ => self.note_upset(),
        }
        let order = OrderId(self.walker.occasional.or_default().link_order);
        self.events.push(Event { agent: self.id, order, kind });
    }
}
