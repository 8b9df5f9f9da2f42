//! Why a point cannot be stood on, or two are not connected.

use crate::boundary::{Optional, Out, Text, Vec3, same_variant};

/// Later releases may add causes.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Cause {
    NoGround,
    TooSteep,
    FacesDown,
    TooLow,
    TooNearWall,
    InsideSolid,
    Obstacle,
    ClosedDoor,
    Filtered,
    Unwalkable,
    Pruned,
    NotLoaded,
    Unknown,
    TooNarrow,
    StepTooHigh,
    Gap,
    OneWay,
    OutsideAirspace,
    OutsideLimits,
    Enclosed,
}

/// What is in the way, and the sizes or bake settings that would do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Explanation {
    pub cause: Cause,
    /// All of this as a sentence.
    pub message: Text,
    pub at: Vec3,
    /// The other side of a gap or a step, or the wall that is too near.
    pub beyond: Optional<Vec3>,
    /// The name of the object that is in the way, if the level was given.
    pub object: Text,
    pub radius: Optional<f64>,
    pub height: Optional<f64>,
    pub climb: Optional<f64>,
    pub slope: Optional<f64>,
}

impl Explanation {
    pub(crate) fn of(out: &mut Out, why: Option<wayfolk::Explanation>) -> Optional<Self> {
        why.map(|why| Self::worded(out, why, &why.to_string())).into()
    }

    pub(crate) fn of_diagnosis(out: &mut Out, why: Option<wayfolk::Diagnosis>) -> Optional<Self> {
        let named = |why: wayfolk::Diagnosis| Self {
            object: why.object.as_ref().map_or_else(Text::default, |name| out.text(name)),
            ..Self::worded(out, why.explanation, &why.to_string())
        };
        why.map(named).into()
    }

    fn worded(out: &mut Out, why: wayfolk::Explanation, message: &str) -> Self {
        Self {
            cause: same_variant!(why.cause, wayfolk::Cause => Cause: NoGround, TooSteep, FacesDown, TooLow, TooNearWall,
                InsideSolid, Obstacle, ClosedDoor, Filtered, Unwalkable, Pruned, NotLoaded, TooNarrow, StepTooHigh, Gap,
                OneWay, OutsideAirspace, OutsideLimits, Enclosed; Unknown),
            message: out.text(message),
            at: why.at.into(),
            beyond: why.beyond.into(),
            object: Text::default(),
            radius: why.radius.into(),
            height: why.height.into(),
            climb: why.climb.into(),
            slope: why.slope.into(),
        }
    }
}
