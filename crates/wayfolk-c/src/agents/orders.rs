//! What an agent can be told to do, and to face.

use wayfolk::{DVec3, Face};

use crate::boundary::{Amount, Error, Optional, Point, Result, Slice, same_variant};
use crate::value::AgentId;

/// Gives a point its height.
pub(crate) type Stand<'a> = &'a dyn Fn(Point) -> DVec3;

/// An agent that has no order is idle.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum OrderKind {
    #[default]
    Idle,
    #[doc(alias = "goTo")]
    GoTo,
    Patrol,
    Wander,
    Follow,
    Flee,
}

impl From<wayfolk::OrderKind> for OrderKind {
    fn from(kind: wayfolk::OrderKind) -> Self {
        same_variant!(kind, wayfolk::OrderKind => OrderKind: GoTo, Patrol, Wander, Follow, Flee; Idle)
    }
}

/// The shape that those with one order keep as they go to its point.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
#[allow(dead_code, reason = "the host makes them")]
pub enum Formation {
    /// Each goes by itself.
    #[default]
    None,
    Line,
    Column,
    Wedge,
    Box,
    /// The shape that they stand in.
    AsIs,
}

/// An agent, a point, or to face, a heading: the first of them that is set.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Target {
    pub agent: Optional<AgentId>,
    pub point: Optional<Point>,
    /// In radians: 0 is +Z, and π/2 is +X.
    pub heading: Optional<f64>,
}

impl Target {
    pub(crate) fn read(&self, stand: Stand) -> Option<wayfolk::Target> {
        let agent = self.agent.get().map(|id| wayfolk::Target::Agent(id.into()));
        agent.or_else(|| self.point.get().map(stand).map(wayfolk::Target::Point))
    }

    pub(crate) fn face(&self, stand: Stand) -> Option<Face> {
        self.read(stand).map(Face::Target).or(self.heading.get().map(Face::Heading))
    }
}

/// An order takes no notice of the fields of the other kinds. Times are in seconds.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Order {
    /// Required.
    #[doc(alias = "type")]
    pub kind: OrderKind,
    /// Where to go to.
    pub point: Optional<Point>,
    /// All of one team who have the same order march there as a squad.
    pub formation: Formation,
    /// The gap between two bodies in it. The default is their radius.
    pub spacing: Optional<Amount>,
    /// Of a patrol.
    pub waypoints: Slice<Point>,
    /// A patrol turns round at its ends, and does not loop.
    pub back_and_forth: bool,
    /// The circle of a wander.
    pub center: Optional<Point>,
    pub radius: Optional<Amount>,
    /// At each waypoint of a patrol; or the least, between the legs of a wander.
    pub pause: Amount,
    /// The greatest pause of a wander.
    pub longest_pause: Optional<Amount>,
    /// Whom to follow or flee.
    pub target: Target,
    /// How near to follow, by default 1; or how far to flee, by default 10.
    pub distance: Optional<Amount>,
    /// The least time between two plans of a follow. The default is 0.5.
    pub interval: Optional<Amount>,
    /// An agent or a point to face while the order lasts, or the heading to end at.
    pub face: Target,
}

impl Order {
    pub(crate) fn read(&self, stand: Stand) -> Result<wayfolk::Order> {
        use wayfolk::Order;
        let target = || self.target.read(stand).ok_or_else(|| Error::invalid("`target` must be an agent or a point"));
        let order = match self.kind {
            OrderKind::Idle => Order::idle(),
            OrderKind::GoTo => {
                let formation = (self.formation as usize).checked_sub(1).map(|index| wayfolk::Formation::ALL[index]);
                let order =
                    formation.into_iter().fold(Order::go_to(stand(self.point.needed("point")?)), Order::formation);
                self.spacing.apply(order, Order::spacing)
            }
            OrderKind::Patrol => {
                let patrol = Order::patrol(self.waypoints.iter().copied().map(stand)).pause(self.pause);
                if self.back_and_forth { patrol.back_and_forth() } else { patrol }
            }
            OrderKind::Wander => Order::wander(stand(self.center.needed("center")?), self.radius.needed("radius")?)
                .pause_between(self.pause, self.longest_pause.get().unwrap_or(self.pause)),
            OrderKind::Follow => {
                self.interval.apply(self.distance.apply(Order::follow(target()?), Order::distance), Order::interval)
            }
            OrderKind::Flee => self.distance.apply(Order::flee(target()?), Order::distance),
        };
        Ok(self.face.face(stand).into_iter().fold(order, Order::face))
    }
}

/// Fails as giving the order would.
pub fn order_check(order: &Order) -> Result<()> {
    let order = order.read(&|point| DVec3::new(point.x, 0.0, point.z))?;
    Ok(wayfolk::Agent::new(wayfolk::AgentDef::at([0.0; 3]))?.order(order).map(drop)?)
}
