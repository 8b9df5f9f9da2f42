//! A world's airspace, and the phase in which fliers move.

use wayfolk_air::Airspace;
use wayfolk_core::Map;
use wayfolk_core::map::Change;

use super::state::{Worker, World};
use crate::agent::{Duties, Surroundings};
use crate::crowd::BATCH;
use crate::event::EventKind;
use crate::flight::Aloft;
use crate::geometry::SAME_PLACE;
use crate::scene::Scene;
use crate::search::Permission;

impl<M: Map> World<M> {
    /// Gives it the air that its [fliers](crate::AgentDef::flies) move in, in place of any other.
    pub fn set_airspace(&mut self, airspace: Airspace) {
        self.scene.map.air = Some(Box::new(airspace));
        self.flying = Some(Self::fly);
        self.follow_airspace();
    }

    /// What [`set_airspace`](Self::set_airspace) was given.
    pub fn airspace(&self) -> Option<&Airspace> {
        self.scene.map.air.as_ref()?.as_any().downcast_ref()
    }

    /// Changes its airspace, if it has one. A flier whose route is cut plans again, and one that is covered is moved clear.
    pub fn edit_airspace<R>(&mut self, edit: impl FnOnce(&mut Airspace) -> R) -> Option<R> {
        let airspace: &mut Airspace = self.scene.map.air.as_mut()?.as_any_mut().downcast_mut()?;
        let before = airspace.revision();
        let result = edit(airspace);
        if airspace.revision() != before {
            self.follow_airspace();
        }
        Some(result)
    }

    fn follow_airspace(&mut self) {
        for row in 0..self.scene.bodies.owners.len() {
            let Scene { map, bodies, .. } = &mut self.scene;
            let Some(agent) = bodies.owners[row].as_mut().filter(|agent| agent.flies()) else { continue };
            let (id, before) = (agent.id, agent.point());
            let (walker, traveler) = agent.walker_on(map);
            walker.regain_footing(map, traveler);
            if agent.point().distance(before) > SAME_PLACE {
                agent.report(EventKind::Displaced);
            }
            agent.note_upset();
            agent.review_route(map, &Change { renumbered: Change::NOWHERE, ..Change::EVERYWHERE });
            self.touch(id, row);
        }
    }

    fn fly(&mut self, seconds: f64) {
        if seconds <= 0.0 || !self.any_has(Duties::FLIES) {
            return;
        }
        self.scratch.aloft.resize(self.scene.bodies.owners.len(), Aloft::default());
        self.for_each_with(Duties::FLIES, |world, row| {
            world.scene.bodies.wake(row);
            world.scratch.aloft[row] =
                world.scene.bodies.owners[row].as_ref().map(|agent| agent.aloft()).unwrap_or_default();
        });
        if self.counts.avoiding > 0 {
            self.scene.bodies.index();
        }
        let Scene { map, bodies, open_doors, time, .. } = &mut self.scene;
        let (world, aloft, clock) = (Some((&bodies.shown, &*open_doors)), &self.scratch.aloft, (*time, seconds));
        let batches =
            bodies.owners.chunks_mut(BATCH).zip(bodies.tags.chunks_mut(BATCH)).zip(bodies.shown.discs.chunks(BATCH));
        self.threads.for_each(map, batches, |map, Worker { scratch, planning, .. }, ((agents, tags), discs)| {
            let mut around =
                Surroundings { map, scratch, planning, permission: Permission::Deferred, circles: &[], world };
            for ((agent, tag), disc) in agents.iter_mut().zip(tags).zip(discs) {
                if let Some(agent) = agent.as_mut().filter(|_| *tag & Duties::FLIES.bits() != 0) {
                    agent.fly(&mut around, disc, aloft, clock);
                    *tag = agent.duties().bits();
                }
            }
        });
    }
}
