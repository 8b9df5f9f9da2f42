//! The calls by which a host adds, moves and reads platforms.

use wayfolk_core::draw::Part;
use wayfolk_core::{AgentId, Map, Place, PlatformId};

use super::state::{PlatformPhases, World};
use crate::agent::Duties;
use crate::error::AgentError;
use crate::event::EventKind;
use crate::grounds::{GangwayId, LIVE, Layer, MOST_PLATFORMS, deck_of};
use crate::platforms::{Deck, Platform, PlatformPose, Platforms};

/// How things stand with a platform.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlatformStatus {
    /// Where it is.
    pub pose: PlatformPose,
    /// The stop at which it is joined to the ground.
    pub stop: Option<u32>,
    /// How many are on it.
    pub riders: u32,
    /// A bit for each stop at which somebody waits to board, or that a rider is bound for.
    pub calls: u64,
    /// What [`World::close_platform`] last set.
    pub is_closed: bool,
    /// Somebody is on a gangway, or is about to get on or off here. A lift would hold its door.
    pub is_busy: bool,
}

impl<M: Map> World<M> {
    pub(super) fn decks(&self) -> Option<&Platforms> {
        self.scene.map.platforms.as_ref()?.as_any().downcast_ref()
    }

    pub(super) fn decks_mut(&mut self) -> Option<&mut Platforms> {
        self.scene.map.platforms.as_mut()?.as_any_mut().downcast_mut()
    }

    fn deck_mut(&mut self, id: PlatformId) -> Result<&mut Deck, AgentError> {
        self.decks_mut().and_then(|decks| decks.deck_mut(id.number())).ok_or(AgentError::NoSuchPlatform(id))
    }

    /// Adds ground that moves. Agents can be spawned on it, and are carried.
    pub fn add_platform(&mut self, platform: Platform) -> Result<PlatformId, AgentError> {
        let is_free = |&number: &u32| self.decks().is_none_or(|decks| decks.deck(number).is_none());
        let number =
            (0..MOST_PLATFORMS).find(is_free).ok_or(AgentError::BadPlatform("a world may have up to 1,022"))?;
        let mut deck = Deck::new(number, platform)?;
        let mut alone = Platforms::default();
        alone.decks.push(Some(deck));
        for agent in self.agents().filter(|agent| !agent.flies()) {
            Layer::<M>::prepare(&mut alone, agent.body(self.map()))?;
        }
        deck = alone.decks.swap_remove(0).expect("it was just put there");

        self.scene.map.platforms.get_or_insert_with(|| Box::<Platforms>::default());
        self.platform_phases = Some(PlatformPhases {
            survey: Self::survey_stops,
            anchor: Self::anchor_order,
            board: Self::board,
            carry: Self::carry,
        });
        self.survey_stops();
        self.with_decks(|decks, base, walls| decks.add(deck, base, walls));
        self.note_new_join(number);
        Ok(PlatformId::from_number(number))
    }

    /// Removes a platform. Whoever is on it is put on the nearest ground.
    pub fn remove_platform(&mut self, id: PlatformId) -> Result<(), AgentError> {
        self.deck_mut(id)?;
        self.with_decks(|decks, _, _| decks.decks[id.number() as usize] = None);
        let mut displaced = Vec::new();
        for row in 0..self.scene.bodies.owners.len() {
            let moved = self.with_agent(row, |agent, map| {
                agent
                    .walker
                    .occasional
                    .get_mut()
                    .into_iter()
                    .for_each(|own| _ = own.anchor.take_if(|deck| *deck == id.number()));
                agent.walker.place().ok().filter(|&place| deck_of(place) == Some(id.number()))?;
                agent.finish_link();
                agent.walker.put_at(agent.point());
                agent.start_over();
                let ground = map.nearest(agent.traveler(map), agent.point());
                ground.into_iter().for_each(|place| agent.walker.stand_on(place));
                agent.report(EventKind::Displaced);
                Some(agent.id)
            });
            displaced.extend(moved.flatten().map(|id| (self.touch(id, row), row).1));
        }
        self.spread_out(&displaced);
        Ok(())
    }

    /// Sets where a platform is at the end of the next step. Nothing is baked again.
    pub fn move_platform(&mut self, id: PlatformId, pose: impl Into<PlatformPose>) -> Result<(), AgentError> {
        self.deck_mut(id)?.state.target = pose.into().checked()?;
        Ok(())
    }

    /// Closes a platform's doors, or opens them again. While they are closed, nobody begins to get on or off.
    pub fn close_platform(&mut self, id: PlatformId, is_closed: bool) -> Result<(), AgentError> {
        self.deck_mut(id)?.state.is_closed = is_closed;
        Ok(())
    }

    /// Every platform, with its pose.
    pub fn platforms(&self) -> impl Iterator<Item = (PlatformId, PlatformPose)> {
        self.decks()
            .into_iter()
            .flat_map(Platforms::decks)
            .map(|deck| (PlatformId::from_number(deck.number), deck.state.pose))
    }

    /// Where a platform is, and who wants it.
    pub fn platform(&self, id: PlatformId) -> Result<PlatformStatus, AgentError> {
        let (decks, deck) = self
            .decks()
            .and_then(|decks| Some((decks, decks.deck(id.number())?)))
            .ok_or(AgentError::NoSuchPlatform(id))?;
        let mut status = PlatformStatus {
            pose: deck.state.pose,
            stop: decks.stop_of(deck),
            riders: 0,
            calls: 0,
            is_closed: deck.state.is_closed,
            is_busy: false,
        };
        let bodies = &self.scene.bodies;
        let concerned = bodies
            .tags
            .iter()
            .zip(&bodies.owners)
            .filter(|(tag, _)| **tag & (Duties::RIDES | Duties::AT_LINK | Duties::TOUCHED).bits() != 0);
        for agent in concerned.filter_map(|(_, agent)| agent.as_ref()) {
            let is_aboard = agent.walker.place().ok().and_then(deck_of) == Some(deck.number);
            status.riders += u32::from(is_aboard);
            let wanted = agent.walker.crossing().map(|crossing| crossing.link).or(agent
                .walker
                .occasional
                .get()
                .and_then(|own| own.awaited));
            let Some(gangway) = wanted.and_then(GangwayId::of).filter(|gangway| gangway.deck == deck.number) else {
                continue;
            };
            let is_crossing = agent.walker.crossing().is_some();
            status.calls |= u64::from(gangway.stop != LIVE && !is_crossing) << gangway.stop;
            status.is_busy |=
                is_crossing || (!status.is_closed && decks.is_joined(gangway) && (is_aboard || deck.state.room > 0));
        }
        Ok(status)
    }

    /// The platform that an agent is on.
    pub fn platform_of(&self, id: AgentId) -> Option<PlatformId> {
        let place: Place = self.agent(id).ok()?.place()?;
        deck_of(place).filter(|_| self.scene.map.platforms.is_some()).map(PlatformId::from_number)
    }

    /// For recorders: a platform's drawing, in its own frame.
    #[doc(hidden)]
    pub fn platform_drawing(&self, id: PlatformId) -> Option<Part> {
        Some(self.decks()?.deck(id.number())?.drawing())
    }
}
