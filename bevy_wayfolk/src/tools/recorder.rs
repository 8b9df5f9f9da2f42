//! Records the game's world as a replay page.

use std::path::PathBuf;

use bevy::prelude::*;
use wayfolk_tools::Recording;

use crate::inspector::{EntityNames, OtherNames};
use crate::maps::MapEdits;
use crate::{Agent, RunningScenario, Simulation};

/// Insert it to record the map, tracks, events and trees, under the entities' `Name`s. A scenario that is loaded starts
/// the recording afresh.
#[derive(Resource, Default)]
pub struct Recorder {
    pub(super) recording: Option<Recording>,
    file: Option<PathBuf>,
}

impl Recorder {
    /// One that writes the replay to a file when it is removed, or when the app exits.
    pub fn to_file(file: impl Into<PathBuf>) -> Self {
        Self { recording: None, file: Some(file.into()) }
    }

    /// What it has recorded. There is none until the map is ready.
    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let Some((file, recording)) = self.file.as_ref().zip(self.recording()) else { return };
        if let Err(error) = std::fs::write(file, recording.to_html()) {
            error!("{}: the recording cannot be written: {error}", file.display());
        }
    }
}

pub fn follow(
    (mut recorder, mut simulation): (ResMut<Recorder>, ResMut<Simulation>),
    (names, scenario): (EntityNames, Option<Res<RunningScenario>>),
    renamed: Query<(), (With<Name>, Or<(Changed<Name>, Added<Agent>)>)>,
    (others, edits): (Res<OtherNames>, Res<MapEdits>),
    mut known: Local<(usize, usize)>,
) {
    let recording = recorder.recording.get_or_insert_with(|| Recording::start_named(&mut simulation, names.all()));
    // An agent or a door may join the map some steps after its entity was named.
    let counts = (simulation.len(), edits.ids().len());
    if std::mem::replace(&mut *known, counts) != counts || others.is_changed() || !renamed.is_empty() {
        recording.name(|old| *old = names.all());
    }
    if let Some(level) = scenario.as_ref().and_then(|scenario| scenario.level()) {
        recording.set_level(level.clone());
    }
}
