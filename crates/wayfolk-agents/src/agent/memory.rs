//! What an agent has seen and heard.

use wayfolk_core::{DVec3, Target, stored};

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

stored!(struct Perception { source, position, time });

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Memory {
    /// The target that leaves act on: the nearest one in sight, or else the nearest.
    pub focus: Option<Target>,
    pub sees_target: bool,
    pub seen: Option<Perception>,
    pub heard: Option<Perception>,
    /// Of its target, by either sense.
    pub sensed: Option<Perception>,
    /// The range of the loudest noise that it has made since the last step began.
    pub noise: Option<f64>,
}

stored!(struct Memory { focus, sees_target, seen, heard, sensed, noise });
