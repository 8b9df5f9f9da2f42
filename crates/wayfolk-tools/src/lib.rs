//! Scenarios and recordings for [`wayfolk`]. Its program, its studio and games all run this code.
//!
//! ```
//! use std::collections::BTreeMap;
//! use wayfolk::SharedMap;
//! use wayfolk_tools::{Loader, Recording};
//!
//! let text = "seconds = 2\nmap.file = 'room.txt'\nagent = [{ at = [0.5, 0.5], order.go_to = [2.5, 0.5] }]";
//! let files = BTreeMap::from([("room.toml".to_owned(), text.into()), ("room.txt".to_owned(), b"....".to_vec())]);
//! let mut loader = Loader::default();
//! loader.files = &files;
//!
//! let (mut world, mut scenario) = loader.scenario::<SharedMap>("room.toml")?;
//! let recording = Recording::start(&mut world);
//! while !scenario.is_over() {
//!     scenario.step(&mut world)?;
//! }
//! assert_eq!(world.agent(scenario.actors()[0].id)?.position().x, 2.5);
//! assert!(recording.to_html().contains("arrived"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod editing;
mod error;
mod host_map;
mod journal;
mod loader;
#[doc(hidden)]
pub mod map;
mod playback;
mod recording;
mod scenario;

pub use self::editing::edit_scenario;
pub use self::error::ScenarioError;
pub use self::host_map::{KnownMap, MapMut, MapRef, ScenarioMap};
pub use self::journal::Entry;
pub use self::loader::Loader;
pub use self::playback::Playback;
pub use self::recording::{Recording, replay_page};
pub use self::scenario::{Actor, BuiltMap, Scenario, TreeCheck};
