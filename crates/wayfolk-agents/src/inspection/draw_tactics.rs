//! Draws squads' lanes, marks' slots, and the candidates of an agent's last query.

use wayfolk_core::draw::shapes::add_ring;
use wayfolk_core::draw::{DrawOptions, Part, PartKind};
use wayfolk_core::math::{max, min};
use wayfolk_core::{AgentId, DVec2, DVec3, Map, Point};

use crate::search::Candidate;
use crate::tactics::slots_of;
use crate::world::World;

/// The best candidate's pin is this share of a body's height tall, and the worst one's that.
const PINS: [f64; 2] = [1.0, 0.15];

impl Candidate {
    /// Draws judged places for a body of this height: a pin that is taller for a better score, a ring round the best,
    /// and a small cross for each that is ruled out.
    pub fn draw(candidates: &[Self], height: f64) -> [Part; 2] {
        let [mut scored, mut rejected] = [PartKind::Candidates, PartKind::Rejected].map(|kind| Part::new(kind, 0));
        let scores = candidates.iter().filter_map(|candidate| candidate.score);
        let [worst, best] = [scores.clone().fold(f64::INFINITY, min), scores.fold(f64::NEG_INFINITY, max)];
        for &Self { point, score, .. } in candidates {
            let Some(score) = score else {
                for arm in [DVec2::ONE, DVec2::ONE.perp()].map(|arm| arm.coordinates() * (height / 16.0)) {
                    rejected.add_strip(&[point - arm, point + arm]);
                }
                continue;
            };
            let share = if best > worst { (score - worst) / (best - worst) } else { 1.0 };
            scored.add_strip(&[point, point + DVec3::Y * height * (PINS[1] + share * (PINS[0] - PINS[1]))]);
            if score == best {
                add_ring(&mut scored, point, height / 4.0);
                scored.anchor = point.as_vec3();
            }
        }
        [scored, rejected]
    }
}

impl<M: Map> World<M> {
    /// For recorders: a number that changes when the drawing of squads and slots may have.
    #[doc(hidden)]
    pub fn tactics_revision(&self) -> u64 {
        self.scene().tactics().revision
    }

    /// For recorders: who has had a query answered lately, and when.
    #[doc(hidden)]
    pub fn answered_queries(&self) -> Vec<(AgentId, f64)> {
        let tactics = self.scene().tactics();
        tactics.questions.0.iter().filter(|(_, own)| own.entry.is_none()).map(|(&id, own)| (id, own.time)).collect()
    }

    pub(super) fn draw_tactics(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        if options.queries {
            parts.extend(options.agent.and_then(|id| self.draw_query(id)).into_iter().flatten());
        }
        if !options.tactics {
            return;
        }
        for (first, edges) in self.lanes() {
            let mut lane = Part::new(PartKind::Lane, first.index());
            edges.iter().for_each(|edge| lane.add_strip(edge));
            parts.push(lane);
        }
        let (map, tactics) = (self.grounds(), self.scene().tactics());
        let radius = f64::from(map.default_body().radius);
        for mark in map.features().all_marks() {
            let number = mark.id().number();
            if !mark.has("slots") && tactics.claims.holder(number, 0).is_none() {
                continue;
            }
            let [mut free, mut held] = [PartKind::FreeSlots, PartKind::HeldSlots].map(|kind| Part::new(kind, number));
            for (index, slot) in (0..).zip(slots_of(map, mark)) {
                let part = if tactics.claims.holder(number, index).is_some() { &mut held } else { &mut free };
                add_ring(part, slot.point, 1.25 * radius);
                let tick = |facing: DVec2| [1.25, 2.0].map(|out| slot.point + facing.coordinates() * (out * radius));
                slot.facing.into_iter().for_each(|facing| part.add_strip(&tick(facing)));
            }
            parts.extend([free, held]);
        }
    }

    /// It is judged again, from where the agent stood, as things are now.
    fn draw_query(&self, id: AgentId) -> Option<[Part; 2]> {
        let question = self.scene().tactics().questions.0.get(&id).filter(|own| own.entry.is_none())?.clone();
        let agent = self.agent(id).ok()?;
        let candidates = self.scene().judge_places_from(agent, &question.query, Some(question.from)).ok()?;
        let mut parts = Candidate::draw(&candidates, agent.body(self.grounds()).height.into());
        parts.iter_mut().for_each(|part| part.number = id.index());
        Some(parts)
    }
}
