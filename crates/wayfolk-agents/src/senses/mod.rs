//! What an agent sees and hears, and its memory of both.
//!
//! An agent watches for the blackboard's `target`: an agent, a point, or a list of them.

mod hearing;
mod sight;

use wayfolk_core::{DVec3, Map, StableHasher, Value};

pub(crate) use self::hearing::{Noise, Noises};
use crate::{Agent, AgentDef, Scene, Target};

const TARGET: &str = "target";
/// The height of the eyes, as a share of the body's.
const EYE_LEVEL: f64 = 0.9;

/// Something that an agent saw or heard.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Perception {
    /// Who or what it was. A noise that no agent made is its own point.
    pub source: Target,
    /// Where it was.
    pub position: DVec3,
    /// The world's time then, in seconds.
    pub time: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Senses {
    pub sight_range: f64,
    pub field_of_view: f64,
    pub eye_height: f64,
    hearing_range: f64,
    /// The target that leaves act on: the nearest one in sight, or else the nearest.
    pub focus: Option<Target>,
    sees_target: bool,
    last_seen: Option<Perception>,
    last_heard: Option<Perception>,
    last_sensed: Option<Perception>,
    /// The range of the loudest noise that it has made since the last step began.
    pub noise: Option<f64>,
}

impl Senses {
    pub fn new(definition: &AgentDef, height: f32) -> Self {
        Self {
            sight_range: definition.sight_range,
            field_of_view: definition.field_of_view,
            eye_height: definition.eye_height.unwrap_or(EYE_LEVEL * f64::from(height)),
            hearing_range: definition.hearing_range,
            focus: None,
            sees_target: false,
            last_seen: None,
            last_heard: None,
            last_sensed: None,
            noise: None,
        }
    }

    pub fn hash_into(&self, hasher: &mut StableHasher) {
        hasher.point(DVec3::new(self.sight_range, self.field_of_view, self.eye_height));
        hasher.point(DVec3::new(self.hearing_range, self.noise.unwrap_or(-1.0), self.sees_target.into()));
        hasher.value(&self.focus.map_or(Value::Null, Value::from));
        for memory in [self.last_seen, self.last_heard, self.last_sensed] {
            hasher.value(&memory.map_or(Value::Null, |memory| memory.source.into()));
            if let Some(memory) = memory {
                hasher.point(memory.position);
                hasher.number(memory.time);
            }
        }
    }
}

impl Agent {
    /// Whether it saw its target in the world's last step.
    pub fn sees_target(&self) -> bool {
        self.senses.sees_target
    }

    /// Where and when it last saw its target.
    pub fn last_seen(&self) -> Option<Perception> {
        self.senses.last_seen
    }

    /// The last noise that it heard, whoever made it. Of several in one step it is the nearest.
    pub fn last_heard(&self) -> Option<Perception> {
        self.senses.last_heard
    }

    /// Where and when it last saw its target, or heard a noise that its target made.
    pub fn last_sensed(&self) -> Option<Perception> {
        self.senses.last_sensed
    }

    /// Forgets all that it has seen and heard.
    pub fn forget(&mut self) {
        (self.senses.last_seen, self.senses.last_heard, self.senses.last_sensed) = (None, None, None);
    }

    pub(crate) fn sense(&mut self, scene: &Scene<impl Map>) {
        self.listen(scene);
        self.look(scene);
    }

    fn targets(&self) -> impl Iterator<Item = Target> {
        let candidates = match self.blackboard.get(TARGET) {
            Value::List(list) => list,
            one => std::slice::from_ref(one),
        };
        candidates.iter().filter_map(Value::as_target).filter(|&target| target != self.id.into())
    }
}
