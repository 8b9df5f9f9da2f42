//! Orders as data: what an agent is told to do, with its options. `execution` carries them out.

use std::sync::Arc;

use wayfolk_core::{DVec3, Point, Target, Value, stored};

use crate::error::{AgentError, check_amount, check_point};
use crate::face::Face;
use crate::formation::Formation;

/// Tells one of an agent's orders from its others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OrderId(pub(crate) u64);

impl OrderId {
    /// The id with this number, for saved games.
    pub const fn from_number(number: u64) -> Self {
        Self(number)
    }

    /// Its number.
    pub const fn number(self) -> u64 {
        self.0
    }
}

/// Which order an agent is carrying out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OrderKind {
    /// It stands still.
    Idle,
    /// It walks to a point.
    GoTo,
    /// It visits waypoints in turn.
    Patrol,
    /// It walks to random points.
    Wander,
    /// It keeps near a target.
    Follow,
    /// It runs from a threat.
    Flee,
}

impl OrderKind {
    /// The name used in files: `idle`, `go_to`, `patrol`, `wander`, `follow` or `flee`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::GoTo => "go_to",
            Self::Patrol => "patrol",
            Self::Wander => "wander",
            Self::Follow => "follow",
            Self::Flee => "flee",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Task {
    Idle,
    GoTo { goal: DVec3 },
    // The waypoints are values so that a tree can hand over a blackboard's list without copying it.
    Patrol { waypoints: Arc<[Value]>, pause: f64, back_and_forth: bool },
    Wander { center: DVec3, radius: f64, pause: [f64; 2] },
    Follow { target: Target, distance: f64, interval: f64 },
    Flee { threat: Target, distance: f64 },
    // In a world its squad leads it, and at the end makes this a go-to for its own place.
    March { goal: DVec3, formation: Formation, spacing: Option<f64> },
}

impl Task {
    pub fn kind(&self) -> OrderKind {
        match self {
            Self::Idle => OrderKind::Idle,
            Self::GoTo { .. } | Self::March { .. } => OrderKind::GoTo,
            Self::Patrol { .. } => OrderKind::Patrol,
            Self::Wander { .. } => OrderKind::Wander,
            Self::Follow { .. } => OrderKind::Follow,
            Self::Flee { .. } => OrderKind::Flee,
        }
    }

    pub fn target(&self) -> Option<Target> {
        match *self {
            Self::Follow { target, .. } | Self::Flee { threat: target, .. } => Some(target),
            _ => None,
        }
    }
}

/// Something for an agent to do. Its numbers and options are checked when it is given.
///
/// ```
/// # use wayfolk_agents::{Agent, AgentDef, Order};
/// let mut sentry = Agent::new(AgentDef::at([0.0, 0.0]).speed(1))?;
/// sentry.order(Order::patrol([[2.0, 0.0], [2.0, 2.0]]).pause(1).back_and_forth())?;
/// assert_eq!(sentry.update(4)?.position.to_array(), [2.0, 0.0, 1.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "an order does nothing until it is given to an agent"]
pub struct Order {
    pub(crate) task: Task,
    pub(crate) face: Option<Face>,
    /// An option that was set, but belongs to another kind of order.
    foreign_option: Option<&'static str>,
}

impl Order {
    pub(crate) fn new(task: Task) -> Self {
        Self { task, face: None, foreign_option: None }
    }

    /// Stand still, and keep the heading.
    pub fn idle() -> Self {
        Self::new(Task::Idle)
    }

    /// Walk to `goal`, or to the nearest walkable point if it is blocked, and then go idle.
    ///
    /// With no path the agent waits 0.5 s and tries again, and gives up after 3 tries. In a world it first walks as near
    /// as it can, and tries for 6 s if a door or an obstacle stops it there.
    pub fn go_to(goal: impl Point) -> Self {
        Self::new(Task::GoTo { goal: goal.coordinates() })
    }

    /// Visit `waypoints` in a loop, skipping any that cannot be reached.
    pub fn patrol(waypoints: impl IntoIterator<Item = impl Point>) -> Self {
        Self::patrol_values(waypoints.into_iter().map(Value::vector).collect())
    }

    pub(crate) fn patrol_values(waypoints: Arc<[Value]>) -> Self {
        Self::new(Task::Patrol { waypoints, pause: 0.0, back_and_forth: false })
    }

    /// Walk from one random reachable point to another, within `radius` of `center`.
    pub fn wander(center: impl Point, radius: impl Into<f64>) -> Self {
        Self::new(Task::Wander { center: center.coordinates(), radius: radius.into(), pause: [0.0; 2] })
    }

    /// Chase `target`, stopping within 1 unit of it and going on when it leaves.
    pub fn follow(target: impl Into<Target>) -> Self {
        Self::new(Task::Follow { target: target.into(), distance: 1.0, interval: 0.5 })
    }

    /// Get to where `threat` would have to walk at least 10 units, and then go idle.
    pub fn flee(threat: impl Into<Target>) -> Self {
        Self::new(Task::Flee { threat: threat.into(), distance: 10.0 })
    }

    /// For a go-to: march there as a squad, with all of its team in the world who have this same order. The goal is the
    /// middle of the formation, and each arrives at its own place in it. A lone agent just walks there.
    pub fn formation(mut self, formation: Formation) -> Self {
        match &mut self.task {
            &mut Task::GoTo { goal } => self.task = Task::March { goal, formation, spacing: None },
            Task::March { formation: own, .. } => *own = formation,
            _ => self.foreign_option = Some("formation"),
        }
        self
    }

    /// After [`formation`](Self::formation): the gap between two bodies. The default is their radius.
    pub fn spacing(mut self, units: impl Into<f64>) -> Self {
        match &mut self.task {
            Task::March { spacing, .. } => *spacing = Some(units.into()),
            _ => self.foreign_option = Some("spacing"),
        }
        self
    }

    /// For a patrol or a wander: stand for this long at each point. The default is 0.
    pub fn pause(mut self, seconds: impl Into<f64>) -> Self {
        match &mut self.task {
            Task::Patrol { pause, .. } => *pause = seconds.into(),
            Task::Wander { pause, .. } => *pause = [seconds.into(); 2],
            _ => self.foreign_option = Some("pause"),
        }
        self
    }

    /// For a wander: stand at each point for a time drawn from this range, in seconds.
    pub fn pause_between(mut self, least: impl Into<f64>, most: impl Into<f64>) -> Self {
        match &mut self.task {
            Task::Wander { pause, .. } => *pause = [least.into(), most.into()],
            _ => self.foreign_option = Some("pause_between"),
        }
        self
    }

    /// For a patrol: turn round at each end of the list.
    pub fn back_and_forth(mut self) -> Self {
        match &mut self.task {
            Task::Patrol { back_and_forth, .. } => *back_and_forth = true,
            _ => self.foreign_option = Some("back_and_forth"),
        }
        self
    }

    /// For a follow: stop this near the target. For a flee: get this far away.
    pub fn distance(mut self, units: impl Into<f64>) -> Self {
        match &mut self.task {
            Task::Follow { distance, .. } | Task::Flee { distance, .. } => *distance = units.into(),
            _ => self.foreign_option = Some("distance"),
        }
        self
    }

    /// For a follow: let at least this many seconds pass between two plans. The default is 0.5.
    pub fn interval(mut self, seconds: impl Into<f64>) -> Self {
        match &mut self.task {
            Task::Follow { interval, .. } => *interval = seconds.into(),
            _ => self.foreign_option = Some("interval"),
        }
        self
    }

    /// For any order: face an agent or a point while it lasts, whichever way the agent walks, or end at a heading.
    pub fn face(self, face: impl Into<Face>) -> Self {
        Self { face: Some(face.into()), ..self }
    }

    /// Which order this is.
    pub fn kind(&self) -> OrderKind {
        self.task.kind()
    }

    pub(crate) fn check(&self) -> Result<(), AgentError> {
        if let Some(option) = self.foreign_option {
            return Err(AgentError::NotAnOption { option, order: self.kind().name() });
        }
        self.face.iter().try_for_each(Face::check)?;
        if let Some(Target::Point(point)) = self.task.target() {
            check_point("target", point)?;
        }
        let amounts: &[_] = match self.task {
            Task::Idle => &[],
            Task::GoTo { goal } => return check_point("goal", goal).map(drop),
            Task::March { goal, spacing, .. } => {
                check_point("goal", goal)?;
                &[("spacing", spacing.unwrap_or(0.0))]
            }
            Task::Patrol { ref waypoints, .. } if waypoints.is_empty() => return Err(AgentError::NoWaypoints),
            Task::Patrol { ref waypoints, pause, .. } => {
                for waypoint in waypoints.iter() {
                    check_point("waypoint", waypoint.as_vector().unwrap_or(DVec3::NAN))?;
                }
                &[("pause", pause)]
            }
            Task::Wander { pause: [least, most], .. } if least > most => {
                return Err(AgentError::BackwardRange { least, most });
            }
            Task::Wander { center, radius, pause } => {
                check_point("center", center)?;
                &[("radius", radius), ("pause", pause[0]), ("pause", pause[1])]
            }
            Task::Follow { distance, interval, .. } => &[("distance", distance), ("interval", interval)],
            Task::Flee { distance, .. } => &[("distance", distance)],
        };
        amounts.iter().try_for_each(|&(what, value)| check_amount(what, value).map(drop))
    }
}

stored!(struct OrderId { 0 });
stored!(enum Task {
    0 => Idle {},
    1 => GoTo { goal: goal },
    2 => Patrol { waypoints: waypoints, pause: pause, back_and_forth: back_and_forth },
    3 => Wander { center: center, radius: radius, pause: pause },
    4 => Follow { target: target, distance: distance, interval: interval },
    5 => Flee { threat: threat, distance: distance },
    6 => March { goal: goal, formation: formation, spacing: spacing },
} else Self::Idle);
