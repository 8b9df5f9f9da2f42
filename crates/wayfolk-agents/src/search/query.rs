//! A spatial query as data: where its candidates come from, and how they are filtered and scored.

use std::ops::{Bound, RangeBounds};

use wayfolk_core::{DVec3, Point, Target, stored};

use crate::error::{AgentError, check_amount, check_point};

/// Stands for no limit, since a snapshot holds only finite numbers.
pub(crate) const UNLIMITED: f64 = f32::MAX as f64;

/// A number that a [`Query`] finds for each candidate, where the agent would stand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Measure {
    /// The straight distance to a target.
    Distance(Target),
    /// The angle at a target between its facing and the place: 0 ahead, and π behind. A point faces the agent.
    Bearing(Target),
    /// The gap to the nearest other agent's body, or to the place that a query is sending one to.
    Room,
    /// 1 if a target could see the agent there, 0.5 if only a shoulder, and 0 if it is hidden. Which way the target
    /// faces, and how far it sees, do not count.
    Exposure(Target),
    /// 1 if no wall and no other agent is between the place and a target, and otherwise 0.
    LineOfFire(Target),
    /// How far a target would have to walk to get there.
    WalkFrom(Target),
    /// The cost of the agent's own walk there.
    Walk,
    /// How near that walk comes to a target.
    Berth(Target),
}

stored!(enum Measure {
    0 => Distance { 0: target }, 1 => Bearing { 0: target }, 2 => Room {}, 3 => Exposure { 0: target },
    4 => LineOfFire { 0: target }, 5 => WalkFrom { 0: target }, 6 => Walk {}, 7 => Berth { 0: target }
} else Self::Walk);

impl Measure {
    /// Cheap measures are taken first.
    fn rank(self) -> u8 {
        match self {
            Self::Distance(_) | Self::Bearing(_) => 0,
            Self::Exposure(_) => 1,
            Self::Room | Self::LineOfFire(_) => 2,
            Self::WalkFrom(_) => 3,
            Self::Walk => 4,
            Self::Berth(_) => 5,
        }
    }

    pub(crate) fn target(self) -> Option<Target> {
        match self {
            Self::Room | Self::Walk => None,
            Self::Distance(target)
            | Self::Bearing(target)
            | Self::Exposure(target)
            | Self::LineOfFire(target)
            | Self::WalkFrom(target)
            | Self::Berth(target) => Some(target),
        }
    }
}

/// A candidate's measure must be from `least` to `most`, and adds `weight` times itself, up to `cap`, to its score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Test {
    pub measure: Measure,
    pub least: f64,
    pub most: f64,
    pub weight: f64,
    pub cap: f64,
}

stored!(struct Test { measure, least, most, weight, cap });

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Ring { center: Target, radii: [f64; 2] },
    Marks { name: String, range: f64 },
    Cover { range: f64 },
    Points(Vec<DVec3>),
}

stored!(enum Source {
    0 => Ring { center: center, radii: radii }, 1 => Marks { name: name, range: range }, 2 => Cover { range: range },
    3 => Points { 0: points }
} else Self::Points(Vec::new()));

/// A question for the best place. Only places that the agent can walk to count, and with no score the cheapest wins.
///
/// ```
/// # use wayfolk_agents::{AgentDef, Measure, OpenGround, Query, World};
/// let mut world = World::new(OpenGround);
/// let [archer, ogre] = [[0.0, 0.0], [20.0, 0.0]].map(|at| world.spawn(AgentDef::at(at)).unwrap());
/// let query = Query::ring(ogre, 8.0, 8.0).line_of_fire(ogre).require(Measure::Bearing(ogre.into()), 1.5..);
/// let best = world.find_place(archer, &query)?.expect("the ground is open");
/// assert!((best.point.distance([20.0, 0.0, 0.0].into()) - 8.0).abs() < 1e-9);
/// # Ok::<(), wayfolk_agents::AgentError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a query does nothing until a world is asked it"]
pub struct Query {
    pub(crate) source: Source,
    /// The cheapest first. One is of `Measure::Walk`.
    pub(crate) tests: Vec<Test>,
    pub(crate) spacing: Option<f64>,
    pub(crate) eye_height: Option<f64>,
}

stored!(struct Query { source, tests, spacing, eye_height });

impl Query {
    fn of(source: Source) -> Self {
        Self { source, tests: Vec::new(), spacing: None, eye_height: None }.require(Measure::Walk, ..)
    }

    /// Among places from `inner` to `outer` away from a centre.
    pub fn ring(center: impl Into<Target>, inner: impl Into<f64>, outer: impl Into<f64>) -> Self {
        Self::of(Source::Ring { center: center.into(), radii: [inner.into(), outer.into()] })
    }

    /// Among places within `radius` of a centre.
    pub fn area(center: impl Into<Target>, radius: impl Into<f64>) -> Self {
        Self::ring(center, 0.0, radius)
    }

    /// Among the slots of the marks that have a value of this name, within `range` of the agent.
    pub fn marks(name: &str, range: impl Into<f64>) -> Self {
        Self::of(Source::Marks { name: name.to_owned(), range: range.into() })
    }

    /// Among places along the walls and obstacles within `range` of the agent.
    pub fn cover(range: impl Into<f64>) -> Self {
        Self::of(Source::Cover { range: range.into() })
    }

    /// Among these.
    pub fn points(points: impl IntoIterator<Item = impl Point>) -> Self {
        Self::of(Source::Points(points.into_iter().map(|point| point.coordinates()).collect()))
    }

    /// The distance between the candidates of a ring, an area or cover. By default it is half the agent's height, or
    /// more where that would give over 256.
    pub fn spacing(self, units: impl Into<f64>) -> Self {
        Self { spacing: Some(units.into()), ..self }
    }

    /// How high the agent's eyes would be there, for one that crouches. The default is its own.
    pub fn eye_height(self, units: impl Into<f64>) -> Self {
        Self { eye_height: Some(units.into()), ..self }
    }

    /// Takes only places whose measure is in a range, with its ends.
    pub fn require(mut self, measure: Measure, range: impl RangeBounds<f64>) -> Self {
        let end = |bound: Bound<&f64>, none| match bound {
            Bound::Included(&end) | Bound::Excluded(&end) if end != f64::INFINITY => end,
            _ => none,
        };
        let test = self.test_of(measure);
        (test.least, test.most) = (end(range.start_bound(), 0.0), end(range.end_bound(), UNLIMITED));
        self
    }

    /// Adds `weight` times a measure to each place's score. The highest wins, so a negative weight prefers less.
    pub fn score(self, measure: Measure, weight: impl Into<f64>) -> Self {
        self.score_up_to(measure, weight, UNLIMITED)
    }

    /// The same, where more than `cap` counts as that. With a positive weight, a cap spares most of the searches.
    pub fn score_up_to(mut self, measure: Measure, weight: impl Into<f64>, cap: impl Into<f64>) -> Self {
        let test = self.test_of(measure);
        (test.weight, test.cap) = (weight.into(), cap.into());
        self
    }

    /// Takes only places where a target could see no part of the agent.
    pub fn hidden_from(self, target: impl Into<Target>) -> Self {
        self.require(Measure::Exposure(target.into()), ..=0.0)
    }

    /// Takes only places where a target could see it.
    pub fn seen_by(self, target: impl Into<Target>) -> Self {
        self.require(Measure::Exposure(target.into()), 1.0..)
    }

    /// Takes only places with a line of fire to a target.
    pub fn line_of_fire(self, target: impl Into<Target>) -> Self {
        self.require(Measure::LineOfFire(target.into()), 1.0..)
    }

    fn test_of(&mut self, measure: Measure) -> &mut Test {
        let index = self.tests.iter().position(|test| test.measure == measure).unwrap_or_else(|| {
            let index = self.tests.partition_point(|test| test.measure.rank() <= measure.rank());
            self.tests.insert(index, Test { measure, least: 0.0, most: UNLIMITED, weight: 0.0, cap: UNLIMITED });
            index
        });
        &mut self.tests[index]
    }

    pub(crate) fn targets(&self) -> impl Iterator<Item = Target> {
        let center = if let Source::Ring { center, .. } = self.source { Some(center) } else { None };
        self.tests.iter().filter_map(|test| test.measure.target()).chain(center)
    }

    pub(crate) fn check(&self) -> Result<(), AgentError> {
        let amounts = |what, values: &[f64]| values.iter().try_for_each(|&value| check_amount(what, value).map(drop));
        match &self.source {
            &Source::Ring { radii: [inner, outer], .. } if inner > outer => {
                return Err(AgentError::EmptyRange { least: inner, most: outer });
            }
            Source::Ring { radii, .. } => amounts("radius", radii)?,
            &(Source::Marks { range, .. } | Source::Cover { range }) => amounts("range", &[range])?,
            Source::Points(points) => points.iter().try_for_each(|&point| check_point("candidate", point).map(drop))?,
        }
        amounts("spacing", self.spacing.as_slice())?;
        amounts("eye height", self.eye_height.as_slice())?;
        for &Test { least, most, weight, cap, .. } in &self.tests {
            amounts("limit of a measure", &[least, most, cap])?;
            check_point("weight", DVec3::splat(weight))?;
            if least > most {
                return Err(AgentError::EmptyRange { least, most });
            }
        }
        self.targets().try_for_each(|target| match target {
            Target::Point(point) => check_point("target", point).map(drop),
            Target::Agent(_) => Ok(()),
        })
    }
}
