//! Spatial queries: what a world adds to the judging of places.

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{AgentId, DVec3, Map, Occluder, Place, Point, Target};

use super::state::Scene;
use crate::agent::Agent;
use crate::error::AgentError;
use crate::geometry::{distance_to_leg, place_for};
use crate::grounds::Grounds;
use crate::search::{Candidate, Entrant, Judge, Measure, Query, Source, UNLIMITED, Witness, stand_near};
use crate::senses::View;

/// A candidate is moved onto ground that is within so many of the agent's heights: any, and a mark's.
const SNAPS: [f64; 2] = [0.25, 2.0];
/// Bodies are looked for this many of the agent's heights beyond where their centres could matter.
const WIDEST_BODY: f64 = 1.0;

/// A scene as it bears on one agent's query.
struct Onlooker<'a, M: Map> {
    scene: &'a Scene<M>,
    agent: &'a Agent,
    eye_height: f64,
}

impl<M: Map> Scene<M> {
    /// The best place for an agent, if any will do. In a leaf, its searches count toward the planning budget.
    pub fn find_place(&self, agent: &Agent, query: &Query) -> Result<Option<Candidate>, AgentError> {
        Ok(self.judge(agent, query, None, None, |judge, entrants| judge.best(&query.tests, entrants))?.flatten())
    }

    /// The same, with a function of your own. It is shown every place, and gives what to add to its score, or none to
    /// rule it out.
    pub fn find_place_with(
        &self,
        agent: &Agent,
        query: &Query,
        mut score: impl FnMut(DVec3) -> Option<f64>,
    ) -> Result<Option<Candidate>, AgentError> {
        Ok(self
            .judge(agent, query, None, Some(&mut score), |judge, entrants| judge.best(&query.tests, entrants))?
            .flatten())
    }

    /// Every place of a query, with its score. It takes all the searches that [`find_place`](Self::find_place) spares.
    pub fn judge_places(&self, agent: &Agent, query: &Query) -> Result<Vec<Candidate>, AgentError> {
        self.judge_places_from(agent, query, None)
    }

    pub(crate) fn judge_places_from(
        &self,
        agent: &Agent,
        query: &Query,
        from: Option<DVec3>,
    ) -> Result<Vec<Candidate>, AgentError> {
        Ok(self
            .judge(agent, query, from, None, |judge, entrants| judge.all(&query.tests, entrants))?
            .unwrap_or_default())
    }

    /// There is no result for an agent that is off the map.
    fn judge<R>(
        &self,
        agent: &Agent,
        query: &Query,
        from: Option<DVec3>,
        own_score: Option<&mut dyn FnMut(DVec3) -> Option<f64>>,
        decide: impl FnOnce(&mut Judge<'_, Grounds<M>>, &mut [Entrant]) -> R,
    ) -> Result<Option<R>, AgentError> {
        self.check_query(query)?;
        let (map, traveler) = (&self.map, agent.traveler(&self.map));
        let own = agent.place().filter(|_| from.is_none());
        let Some(from) = own.or_else(|| place_for(map, traveler, from.unwrap_or(agent.point()))) else {
            return Ok(None);
        };
        let is_of_marks = matches!(query.source, Source::Marks { .. });
        let snap = SNAPS[usize::from(is_of_marks)] * f64::from(traveler.body.height);
        let points = self.candidates(query, traveler, from).into_iter();
        let mut entrants: Vec<_> = points.map(Entrant::at).collect();
        if let Some(score) = own_score {
            for entrant in &mut entrants {
                let place = stand_near(map, traveler, entrant.point, snap);
                let scored =
                    place.and_then(|place| Some((place, score(place.point()).filter(|score| score.is_finite())?)));
                *entrant = scored.map_or(Entrant::OUT, |(place, score)| Entrant::on(place).scoring(score));
            }
        }
        Ok(Some(self.with_judge(agent, query, from, snap, |judge| decide(judge, &mut entrants))))
    }

    /// The best of some slots of marks, by the cost of the walk and what each adds to that.
    pub(super) fn cheapest_slot(&self, agent: &Agent, slots: impl Iterator<Item = (DVec3, f64)>) -> Option<Candidate> {
        let traveler = agent.traveler(&self.map);
        let from = agent.place().or_else(|| place_for(&self.map, traveler, agent.point()))?;
        let mut entrants: Vec<_> = slots.map(|(point, cost)| Entrant::at(point).scoring(-cost)).collect();
        let (query, snap) = (Query::marks("", UNLIMITED), SNAPS[1] * f64::from(traveler.body.height));
        self.with_judge(agent, &query, from, snap, |judge| judge.best(&query.tests, &mut entrants))
    }

    fn with_judge<R>(
        &self,
        agent: &Agent,
        query: &Query,
        from: Place,
        snap: f64,
        decide: impl FnOnce(&mut Judge<'_, Grounds<M>>) -> R,
    ) -> R {
        let witness =
            &Onlooker { scene: self, agent, eye_height: query.eye_height.unwrap_or(agent.profile.eye_height()) };
        let (map, traveler) = (&self.map, agent.traveler(&self.map));
        self.plan_for_leaf(|scratch, planning| {
            decide(&mut Judge { map, scratch, planning, traveler, from, witness, snap })
        })
    }

    pub(crate) fn check_query(&self, query: &Query) -> Result<(), AgentError> {
        query.check()?;
        query.targets().try_for_each(|target| match target {
            Target::Agent(id) if self.position_of(id).is_none() => Err(AgentError::NoSuchAgent(id)),
            _ => Ok(()),
        })
    }

    /// Whether a target could see no part of an agent that stood at a point.
    pub(crate) fn is_hidden(&self, agent: &Agent, point: DVec3, from: Target) -> bool {
        let onlooker = Onlooker { scene: self, agent, eye_height: agent.profile.eye_height() };
        onlooker.exposure(from, Place::new(point, 0), true) == Some(0.0)
    }
}

impl<M: Map> Onlooker<'_, M> {
    /// It is the world's own test of sight, to the agent's eyes and to each shoulder at that height.
    fn exposure(&self, target: Target, place: Place, has_shoulders: bool) -> Option<f64> {
        let Scene { map, occlusion, .. } = self.scene;
        let feet = self.scene.position_of(target)?;
        let other = if let Target::Agent(id) = target { self.scene.agent(id) } else { None };
        let watcher = other.unwrap_or(self.agent);
        let stands = match other {
            Some(other) => other.walker.place(),
            None if occlusion.has_walls(map) => Err(feet),
            None => place_for(map, watcher.traveler(map), feet).ok_or(feet),
        };
        let view = View { map, occlusion, body: watcher.body(map), place: stands, raised: self.eye_height };
        let up = |place| map.normal(place).unwrap_or(DVec3::Y);
        let eye = feet + up(stands.unwrap_or(Place::new(feet, 0))) * watcher.profile.eye_height();
        let head = place.point() + up(place) * self.eye_height;
        let shoulder = xz(head - eye).perp().normalize_or_zero().coordinates() * f64::from(self.agent.body(map).radius);
        Some(if !view.blocks(eye, head) {
            1.0
        } else if has_shoulders && !(view.blocks(eye, head + shoulder) && view.blocks(eye, head - shoulder)) {
            0.5
        } else {
            0.0
        })
    }

    fn radius_of(&self, id: AgentId) -> f64 {
        self.scene.bodies.shown.disc_of(id).map_or(0.0, |disc| disc.radius.into())
    }

    fn line_of_fire(&self, target: Target, place: Place) -> Option<f64> {
        let (ends, height) =
            ([place.point(), self.scene.position_of(target)?], self.agent.body(&self.scene.map).height);
        let mut is_clear = self.exposure(target, place, false)? == 1.0;
        let reach = ends[0].distance(ends[1]) / 2.0 + WIDEST_BODY * f64::from(height);
        self.scene.search(ends[0].midpoint(ends[1]), if is_clear { reach * reach } else { -1.0 }, |id, at, _| {
            let is_party = id == self.agent.id || target == id.into();
            is_clear &= is_party || distance_to_leg(at, ends[0], ends[1]) >= self.radius_of(id);
            if is_clear { reach * reach } else { -1.0 }
        });
        Some(f64::from(u8::from(is_clear)))
    }

    fn room(&self, point: DVec3, enough: f64) -> f64 {
        let body = self.agent.body(&self.scene.map);
        let gap = |id, at: DVec3| at.distance(point) - self.radius_of(id) - f64::from(body.radius);
        let limit = |room: f64| {
            let reach = room + f64::from(body.radius) + WIDEST_BODY * f64::from(body.height);
            reach * reach
        };
        let mut room = enough;
        self.scene.search(point, limit(room), |id, at, _| {
            room = if id == self.agent.id { room } else { min(room, gap(id, at)) };
            limit(room)
        });
        for (&id, question) in self.scene.tactics().questions.0.iter().filter(|&(&id, _)| id != self.agent.id) {
            let Some(best) = question.best.filter(|best| best.distance_squared(point) < limit(room)) else { continue };
            if self.scene.agent(id).is_some_and(|other| other.is_bound_for(best)) {
                room = min(room, gap(id, best));
            }
        }
        max(room, 0.0)
    }

    fn bearing(&self, target: Target, point: DVec3) -> Option<f64> {
        let at = self.scene.position_of(target)?;
        let other = if let Target::Agent(id) = target { self.scene.agent(id) } else { None };
        let (ahead, way) =
            (other.map_or(xz(self.agent.point() - at), |other| other.walker.pose.facing), xz(point - at));
        Some(libm::atan2(ahead.perp_dot(way), ahead.dot(way)).abs())
    }
}

impl<M: Map> Witness for Onlooker<'_, M> {
    fn position_of(&self, target: Target) -> Option<DVec3> {
        self.scene.position_of(target)
    }

    fn measure(&self, measure: Measure, place: Place, enough: f64) -> f64 {
        let value = match measure {
            Measure::Exposure(target) => self.exposure(target, place, true),
            Measure::LineOfFire(target) => self.line_of_fire(target, place),
            Measure::Bearing(target) => self.bearing(target, place.point()),
            _ => Some(self.room(place.point(), enough)),
        };
        value.unwrap_or(0.0)
    }
}
