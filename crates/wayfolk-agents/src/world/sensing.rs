//! The phase in which agents see and hear, and the calls that set what they can.

use wayfolk_core::{AgentId, DVec3, Map, Point};
use wayfolk_sight::{Obstacles, Scenery};

use super::state::World;
use crate::agent::Duties;
use crate::crowd::BATCH;
use crate::error::{AgentError, check_amount, check_point};
use crate::geometry::is_due;
use crate::scene::Scene;
use crate::senses::Noise;

impl<M: Map> World<M> {
    /// Lets a level's triangles and a navmesh's closed doors block sight, in place of whatever stops a straight walk on
    /// the map. `None` undoes that.
    pub fn set_scenery(&mut self, scenery: impl Into<Option<Scenery>>) {
        self.scene.occlusion.scenery = scenery.into();
        self.follow_doors();
    }

    /// What [`set_scenery`](Self::set_scenery) was given.
    pub fn scenery(&self) -> Option<&Scenery> {
        self.scene.occlusion.scenery.as_ref()
    }

    /// Upright shapes that also block sight, such as smoke or a tall crate. They do not block movement.
    pub fn sight_obstacles_mut(&mut self) -> &mut Obstacles {
        &mut self.scene.occlusion.obstacles
    }

    /// Where an agent would now see someone of its own height on its own level: a fan round it, at its feet.
    ///
    /// With no scenery, the map's walls are outlined by 256 rays. See [`Cone::polygon`](wayfolk_sight::Cone::polygon).
    pub fn visibility_polygon(&self, id: AgentId) -> Result<Vec<DVec3>, AgentError> {
        Ok(self.agent(id)?.visibility_polygon(self.grounds(), &self.scene.occlusion))
    }

    /// Makes a noise that carries `range`. Agents hear it in the next step.
    pub fn make_noise(&mut self, position: impl Point, range: impl Into<f64>) -> Result<(), AgentError> {
        let position = check_point("noise's position", position.coordinates())?;
        let range = check_amount("noise's range", range.into())?;
        self.scene.noises.add(Noise { source: position.into(), position, range });
        Ok(())
    }

    pub(super) fn follow_doors(&mut self) {
        self.scene.occlusion.follow_doors(&self.scene.map, &self.scene.open_doors);
    }

    pub(super) fn sense(&mut self, seconds: f64) {
        self.for_each_with(Duties::MAKES_NOISE, |world, row| {
            let noise = world.with_agent(row, |agent, _| {
                let range = agent.memory.or_default().noise.take()?;
                Some(Noise { source: agent.id.into(), position: agent.walker.point(), range })
            });
            noise.flatten().into_iter().for_each(|noise| world.scene.noises.add(noise));
        });
        if self.scene.noises.is_empty() && !self.any_has(Duties::WATCHES) {
            return;
        }
        let time = self.time();
        self.scene.noises.sort();
        self.scene.targets.forget_wants();
        self.for_each_with(Duties::WATCHES, |world, row| {
            let Scene { bodies, targets, .. } = &mut world.scene;
            bodies.owners[row].iter_mut().for_each(|agent| targets.note_wants(agent));
        });
        let Scene { map, bodies, targets, occlusion, noises, .. } = &mut self.scene;
        targets.index(&bodies.shown);

        let (targets, occlusion, noises, shown) = (&*targets, &*occlusion, &*noises, &bodies.shown);
        let batches = bodies.owners.chunks_mut(BATCH).zip(bodies.tags.chunks_mut(BATCH)).zip(shown.discs.chunks(BATCH));
        self.threads.for_each(map, batches, |map, _, ((agents, tags), discs)| {
            for ((agent, tag), disc) in agents.iter_mut().zip(tags).zip(discs) {
                let watches = *tag & Duties::WATCHES.bits() != 0;
                let may_hear = !noises.is_empty() && noises.reach(disc.at);
                let Some(agent) = agent.as_mut().filter(|_| watches || may_hear) else { continue };
                let looks = watches && is_due(agent.profile.sense_interval, disc.slot, time, seconds);
                if may_hear {
                    agent.listen(noises, targets, shown, time);
                }
                if looks {
                    agent.look(map, occlusion, targets, shown, time);
                }
                if looks || may_hear {
                    *tag = agent.duties().bits();
                }
            }
        });
        self.scene.noises.clear();
    }
}
