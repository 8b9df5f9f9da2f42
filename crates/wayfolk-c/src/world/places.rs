//! Spatial queries: the best place for an agent.

use wayfolk::Query;

use super::access::{World, WorldId};
use super::agent_changes::standing;
use crate::agents::orders::{Stand, Target};
use crate::boundary::{Amount, Error, Optional, Out, Point, Result, Slice, Text, Vec3};
use crate::value::AgentId;

/// Where a query's candidates come from.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
#[allow(dead_code, reason = "the host makes them")]
pub enum PlaceSource {
    /// From `inner` to `range` away from `center`, which by default is the agent.
    #[default]
    Ring,
    /// The slots of the marks of a `name`, within `range` of the agent.
    Marks,
    /// Along the walls and obstacles within `range` of the agent.
    Cover,
    Points,
}

/// A number that is found for each candidate, where the agent would stand.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
#[allow(dead_code, reason = "the host makes them")]
pub enum Measure {
    /// The cost of the agent's own walk there.
    #[default]
    Walk,
    /// The gap to the nearest other agent.
    Room,
    /// From here on they need a target. This is the straight distance to it.
    Distance,
    /// The angle from its facing: 0 ahead of it, and π behind.
    Bearing,
    /// 1 if it could see the agent, 0.5 if only a shoulder, and otherwise 0.
    Exposure,
    /// 1 if no wall and no other agent is between, and otherwise 0.
    #[doc(alias = "lineOfFire")]
    LineOfFire,
    /// How far it would have to walk.
    #[doc(alias = "walkFrom")]
    WalkFrom,
    /// How near the agent's walk comes to it.
    Berth,
}

/// A candidate's measure must be from `least` to `most`, and adds `weight` times itself, up to `cap`, to its score.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PlaceTest {
    pub measure: Measure,
    pub target: Target,
    pub least: Amount,
    pub most: Optional<Amount>,
    pub weight: f64,
    pub cap: Optional<Amount>,
}

/// Only places that the agent can walk to count. The highest score wins, or with no weights the cheapest walk.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PlaceQuery {
    pub among: PlaceSource,
    pub center: Target,
    pub inner: Amount,
    pub range: Optional<Amount>,
    pub name: Text,
    pub points: Slice<Point>,
    /// Between candidates. By default it is half the agent's height.
    pub spacing: Optional<Amount>,
    /// The agent's there, for one that crouches.
    pub eye_height: Optional<Amount>,
    /// These are short for tests of exposure and of a line of fire.
    pub hidden_from: Target,
    pub seen_by: Target,
    pub line_of_fire: Target,
    pub tests: Slice<PlaceTest>,
}

/// A place that has been judged.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Candidate {
    pub point: Vec3,
    /// Its position among the query's candidates.
    pub index: u32,
    /// There is none if it failed a requirement, or cannot be reached.
    pub score: Optional<f64>,
}

impl From<wayfolk::Candidate> for Candidate {
    fn from(own: wayfolk::Candidate) -> Self {
        Self { point: own.point.into(), index: own.index as u32, score: own.score.into() }
    }
}

impl PlaceTest {
    fn add_to(&self, query: Query, stand: Stand) -> Result<Query> {
        let target = || self.target.read(stand).ok_or_else(|| Error::invalid("`target` must be an agent or a point"));
        let measure = match self.measure {
            Measure::Walk => wayfolk::Measure::Walk,
            Measure::Room => wayfolk::Measure::Room,
            Measure::Distance => wayfolk::Measure::Distance(target()?),
            Measure::Bearing => wayfolk::Measure::Bearing(target()?),
            Measure::Exposure => wayfolk::Measure::Exposure(target()?),
            Measure::LineOfFire => wayfolk::Measure::LineOfFire(target()?),
            Measure::WalkFrom => wayfolk::Measure::WalkFrom(target()?),
            Measure::Berth => wayfolk::Measure::Berth(target()?),
        };
        let [most, cap] = [self.most, self.cap].map(|limit| limit.get().unwrap_or(f32::MAX.into()));
        let query =
            if self.least > 0.0 || self.most.is_set { query.require(measure, self.least..=most) } else { query };
        Ok(if self.weight == 0.0 { query } else { query.score_up_to(measure, self.weight, cap) })
    }
}

impl PlaceQuery {
    fn read(&self, world: &World, agent: AgentId) -> Result<Query> {
        standing(world, agent, |stand| {
            let center = self.center.read(stand).unwrap_or(wayfolk::Target::Agent(agent.into()));
            let query = match self.among {
                PlaceSource::Ring => Query::ring(center, self.inner, self.range.needed("range")?),
                PlaceSource::Marks => Query::marks(self.name.str(), self.range.get().unwrap_or(f32::MAX.into())),
                PlaceSource::Cover => Query::cover(self.range.needed("range")?),
                PlaceSource::Points => Query::points(self.points.iter().copied().map(stand)),
            };
            let query = self.eye_height.apply(self.spacing.apply(query, Query::spacing), Query::eye_height);
            let query = self.hidden_from.read(stand).into_iter().fold(query, Query::hidden_from);
            let query = self.seen_by.read(stand).into_iter().fold(query, Query::seen_by);
            let query = self.line_of_fire.read(stand).into_iter().fold(query, Query::line_of_fire);
            self.tests.iter().try_fold(query, |query, test| test.add_to(query, stand))
        })?
    }
}

/// The best place. There is no result if none will do.
pub fn agent_find_place(world: WorldId, agent: AgentId, query: &PlaceQuery) -> Result<Optional<Candidate>> {
    world.enter(|access| {
        Ok(access.world.find_place(agent.into(), &query.read(access.world, agent)?)?.map(Candidate::from).into())
    })
}

/// Every place with its score, to draw them or to score them further. It takes all the searches that the best alone spares.
pub fn agent_judge_places(
    world: WorldId,
    agent: AgentId,
    query: &PlaceQuery,
    out: &mut Out,
) -> Result<Slice<Candidate>> {
    world.enter(|access| {
        let query = query.read(access.world, agent)?;
        Ok(out.list(access.world.scene().judge_places(access.world.agent(agent.into())?, &query)?))
    })
}

/// Finds the best place in a later step, within the planning budget. The blackboard's `entry` is removed now, and is then
/// set to the place, or to false. With "goal", the agent walks there.
pub fn agent_ask_for_place(world: WorldId, agent: AgentId, query: &PlaceQuery, entry: Text) -> Result<()> {
    world.change_agent(agent, |world, id| Ok(world.ask(id, query.read(world, agent)?, entry.str())?))
}
