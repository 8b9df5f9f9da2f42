//! What an agent sees and hears, and its memory of both.
//!
//! An agent watches for the blackboard's `target`: an agent, a point, or a list of them.

mod doors;
mod hearing;
mod sight;

use wayfolk_core::{DVec3, Map, Value, stored};

pub(crate) use self::doors::Doors;
pub(crate) use self::hearing::{Noise, Noises};
use crate::seldom::Seldom;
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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Memory {
    seen: Option<Perception>,
    heard: Option<Perception>,
    /// Of its target, by either sense.
    sensed: Option<Perception>,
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
    pub memory: Seldom<Memory>,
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
            memory: Seldom::default(),
            noise: None,
        }
    }

    pub fn redefine(&mut self, definition: &AgentDef, height: f32) {
        let Self { focus, sees_target, noise, .. } = *self;
        *self = Self {
            focus,
            sees_target,
            noise,
            memory: std::mem::take(&mut self.memory),
            ..Self::new(definition, height)
        };
    }
}

stored!(struct Perception { source, position, time });
stored!(struct Senses {
    sight_range, field_of_view, eye_height, hearing_range, focus, sees_target, memory, noise
});
stored!(struct Memory { seen, heard, sensed });

impl Agent {
    /// Whether it saw its target in the world's last step.
    pub fn sees_target(&self) -> bool {
        self.senses.sees_target
    }

    /// Where and when it last saw its target.
    pub fn last_seen(&self) -> Option<Perception> {
        self.senses.memory.get().seen
    }

    /// The last noise that it heard, whoever made it. Of several in one step it is the nearest.
    pub fn last_heard(&self) -> Option<Perception> {
        self.senses.memory.get().heard
    }

    /// Where and when it last saw its target, or heard a noise that its target made.
    pub fn last_sensed(&self) -> Option<Perception> {
        self.senses.memory.get().sensed
    }

    /// Forgets all that it has seen, heard and discovered.
    pub fn forget(&mut self) {
        self.curiosity.iter_mut().for_each(|curiosity| curiosity.forget());
        self.senses.memory.if_present().into_iter().for_each(|memory| *memory = Memory::default());
    }

    pub(crate) fn sense(&mut self, scene: &Scene<impl Map>) {
        self.listen(scene);
        self.look(scene);
    }

    /// Whether looking could change anything.
    pub(crate) fn has_target(&self) -> bool {
        self.senses.focus.is_some() || !matches!(self.blackboard.get(TARGET), Value::Null)
    }

    fn targets(&self) -> impl Iterator<Item = Target> {
        let candidates = match self.blackboard.get(TARGET) {
            many @ Value::List(list) if many.as_vector().is_none() => list,
            one => std::slice::from_ref(one),
        };
        candidates.iter().filter_map(Value::as_target).filter(|&target| target != self.id.into())
    }
}
