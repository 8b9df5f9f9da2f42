//! Opening the doors that agents come to, and closing them again.

use wayfolk_core::{DoorRule, Map, Traveler, VolumeId};

use super::state::World;
use crate::agent::Duties;
use crate::crowd::Disc;
use crate::event::EventKind;
use crate::open_doors::DoorState;

/// The seconds for which a door stays open when nobody needs it.
const STAYS_OPEN: f64 = 1.0;
/// Whoever stands in a doorway is within this many heights of where its last user stood.
const DOORWAY: f32 = 4.0;

impl<M: Map> World<M> {
    /// Tells that the host's animation has opened a door for an agent that
    /// [`host_opens_doors`](crate::AgentDef::host_opens_doors), and says whether one was waiting for that.
    pub fn finish_opening(&mut self, door: VolumeId) -> bool {
        let Some(state) = self.scene.open_doors.0.get_mut(&door).filter(|state| !state.is_open) else { return false };
        state.is_open = true;
        state.used_at = self.scene.time;
        self.follow_doors();
        true
    }

    /// The doors that agents hold open just now. The map itself still has them as closed.
    pub fn opened_doors(&self) -> impl Iterator<Item = VolumeId> {
        self.scene.open_doors.0.iter().filter(|(_, state)| state.is_open).map(|(&door, _)| door)
    }

    pub(super) fn serve_doors(&mut self) {
        let time = self.time();
        let mut has_changed = false;
        self.for_each_with(Duties::AT_DOOR, |world, row| {
            let mut doors = std::mem::take(&mut world.scene.open_doors);
            world.with_agent(row, |agent, _| {
                let Some(door) = agent.walker.occasional.or_default().door.take() else { return };
                let before = doors.0.get(&door).map(|state| state.is_open);
                let is_open = before.unwrap_or(!agent.profile.host_opens_doors);
                doors.0.insert(
                    door,
                    DoorState { is_open, user: agent.id, used_from: agent.walker.point(), used_at: time },
                );
                if before.is_none() {
                    agent.report(EventKind::OpeningDoor(door));
                    has_changed |= is_open;
                }
            });
            world.scene.open_doors = doors;
        });

        let is_unused = |state: &DoorState| time - state.used_at > STAYS_OPEN;
        while let Some((&door, &state)) = self.scene.open_doors.0.iter().find(|(_, state)| is_unused(state)) {
            if self.is_occupied(door, &state) {
                self.scene.open_doors.0.insert(door, DoorState { used_at: time, ..state });
                continue;
            }
            self.scene.open_doors.0.remove(&door);
            has_changed = true;
            let kind = EventKind::ClosedDoor(door);
            match self.row_of(state.user) {
                Ok(row) => _ = self.with_agent(row, |agent, _| agent.report(kind)),
                Err(_) => self.last_events.push(crate::event::Event {
                    agent: state.user,
                    order: crate::order::OrderId(0),
                    kind,
                }),
            }
        }
        if has_changed {
            self.follow_doors();
        }
    }

    fn is_occupied(&mut self, door: VolumeId, state: &DoorState) -> bool {
        self.scene.bodies.index();
        let Some(doors) = self.grounds().features().doors.filter(|_| state.is_open) else { return false };
        let height = self.grounds().default_body().height;
        let mut is_occupied = false;
        let spot = Disc { at: state.used_from, height, slot: u32::MAX, ..Disc::default() };
        self.scene.bodies.shown.within(&spot, DOORWAY * height, |_, other| {
            // One that merely leans on it does not hold it open.
            let body = wayfolk_core::Body::new(other.radius / 2.0, other.height);
            let traveler = Traveler::from(body).passing(DoorRule::All);
            doors.along(traveler, other.at, other.at, &mut |span| is_occupied |= span.door == door);
            !is_occupied
        });
        is_occupied
    }
}
