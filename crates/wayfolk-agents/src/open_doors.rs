//! The doors that agents have opened. The map holds them as closed, so to everyone else they stay walls.

use std::collections::BTreeMap;

use wayfolk_core::stored::Stored;
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{AgentId, DVec3, VolumeId, stored};

#[derive(Clone, Copy, Debug)]
pub(crate) struct DoorState {
    /// Until then it waits for the host's animation.
    pub is_open: bool,
    /// Who last needed it, where, and when.
    pub user: AgentId,
    pub used_from: DVec3,
    pub used_at: f64,
}

stored!(struct DoorState { is_open, user, used_from, used_at });

#[derive(Clone, Debug, Default)]
pub(crate) struct OpenDoors(pub BTreeMap<VolumeId, DoorState>);

impl OpenDoors {
    pub fn is_open(&self, door: VolumeId) -> bool {
        self.0.get(&door).is_some_and(|state| state.is_open)
    }
}

impl Stored for OpenDoors {
    fn write(&self, out: &mut Writer) {
        self.0.iter().map(|(&door, &state)| (door, state)).collect::<Vec<_>>().write(out);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        Self(Vec::<(VolumeId, DoorState)>::read(input).into_iter().collect())
    }
}
