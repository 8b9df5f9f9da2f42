//! Records a world as it is stepped, and writes that as one HTML file that needs nothing else.
//!
//! The recording is JSON, whose shape `page/recording.js` describes. Names go into the page only inside it.

mod actors;
mod cones;
mod geometry;
mod overlays;
mod packing;
mod page;
mod platforms;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::json;
use wayfolk::{Level, Names, World};

use self::actors::Actors;
use self::cones::Cones;
use self::geometry::Geometry;
use self::overlays::Overlays;
pub use self::page::replay_page;
use self::platforms::Platforms;
use crate::{KnownMap, Scenario};

/// That of the JSON.
const VERSION: u32 = 1;

/// What a world has done since [`start`](Self::start): its map, tracks, events and trees. It records until it is
/// dropped or stopped. A long one keeps fewer frames, so that it stays at some tens of megabytes.
#[derive(Clone)]
pub struct Recording(Arc<Mutex<Recorder>>);

#[derive(Default)]
struct Recorder {
    title: String,
    names: Arc<Names>,
    /// The seconds of all steps so far. The world's own clock goes back with a restore.
    time: f64,
    is_stopped: bool,
    actors: Actors,
    cones: Cones,
    geometry: Geometry,
    overlays: Overlays,
    platforms: Platforms,
    phases: Vec<(f64, String)>,
}

impl Recording {
    /// Records the world as it is now, and after each of its steps.
    pub fn start<M: KnownMap>(world: &mut World<M>) -> Self {
        Self::start_named(world, Names::default())
    }

    /// The same, with names for its agents and for what is on its map.
    pub fn start_named<M: KnownMap>(world: &mut World<M>, names: Names) -> Self {
        Self::start_with(world, Recorder { title: "Recording".to_owned(), names: names.into(), ..Recorder::default() })
    }

    /// The same for a scenario's world. Call [`follow`](Self::follow) between its `begin_tick` and each step.
    pub fn of_scenario<M: KnownMap>(world: &mut World<M>, scenario: &Scenario, title: &str) -> Self {
        let mut recorder = Recorder { title: title.to_owned(), ..Recorder::default() };
        recorder.follow(scenario);
        Self::start_with(world, recorder)
    }

    fn start_with<M: KnownMap>(world: &mut World<M>, mut recorder: Recorder) -> Self {
        recorder.record(world, None);
        let recording = Self(Arc::new(recorder.into()));
        let shared = Arc::downgrade(&recording.0);
        world.after_each_step(move |world, seconds| {
            let Some(recording) = shared.upgrade().map(Self) else { return false };
            let mut recorder = recording.lock();
            if !recorder.is_stopped {
                recorder.record(world, Some(seconds));
            }
            !recorder.is_stopped
        });
        recording
    }

    fn lock(&self) -> MutexGuard<'_, Recorder> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes a scenario's present names, level and phase.
    pub fn follow(&self, scenario: &Scenario) {
        self.lock().follow(scenario);
    }

    /// Changes what things are called. Sentences that are already recorded keep the old names.
    pub fn name(&self, change: impl FnOnce(&mut Names)) {
        change(Arc::make_mut(&mut self.lock().names));
    }

    /// Sets the page's heading.
    pub fn set_title(&self, title: &str) {
        self.lock().title = title.to_owned();
    }

    /// Shows these triangles from the next step on. Without any it shows the world's scenery, or else its map.
    pub fn set_level(&self, level: impl Into<Arc<Level>>) {
        self.lock().geometry.given = Some(level.into());
    }

    /// Records no more.
    pub fn stop(&self) {
        self.lock().is_stopped = true;
    }

    /// The replay so far: a page for any browser, which the studio opens too.
    pub fn to_html(&self) -> String {
        let recorder = self.lock();
        let Recorder { title, names, time, actors, cones, geometry, overlays, platforms, phases, .. } = &*recorder;
        let mut recording = actors.to_json(names);
        recording["version"] = json!(VERSION);
        recording["title"] = json!(title);
        recording["seconds"] = json!(packing::seconds(*time));
        recording["phases"] = phases.iter().map(|(time, name)| json!({ "time": time, "name": name })).collect();
        recording["cones"] = cones.to_json();
        recording["levels"] = json!(geometry.levels);
        recording["navmeshes"] = json!(geometry.navmeshes);
        recording["overlays"] = overlays.to_json(names);
        recording["platforms"] = platforms.to_json(names);
        replay_page(&recording.to_string())
    }
}

impl Recorder {
    fn follow(&mut self, scenario: &Scenario) {
        self.names = scenario.names().clone();
        self.geometry.given = scenario.level().cloned();
        if let Some(phase) = scenario.phase().filter(|&phase| self.phases.last().is_none_or(|(_, last)| last != phase))
        {
            self.phases.push((packing::seconds(self.time), phase.to_owned()));
        }
    }

    /// With the seconds of the step that has just been taken, unless it is the start.
    fn record<M: KnownMap>(&mut self, world: &World<M>, seconds: Option<f64>) {
        // The map changes as a step begins.
        let began = packing::seconds(self.time);
        self.time += seconds.unwrap_or(0.0);
        let time = packing::seconds(self.time);
        self.geometry.record(world, &self.names, began);
        self.overlays.record(world, &self.names, began);
        self.actors.record(world, &self.names, time, seconds.is_some());
        self.platforms.record(world, time);
        self.cones.record(world, &self.actors, self.geometry.extent, time);
    }
}
