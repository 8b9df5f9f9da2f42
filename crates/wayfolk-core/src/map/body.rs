//! The size of a character.

/// The size of a character: an upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The distance it keeps from walls.
    pub radius: f32,
    /// The headroom it needs.
    pub height: f32,
    /// It is a ball that flies, whose position is its centre. A world then asks its airspace, and not its map.
    pub flies: bool,
}

impl Body {
    /// A body of this radius and height.
    pub const fn new(radius: f32, height: f32) -> Self {
        Self { radius, height, flies: false }
    }

    /// A ball of this radius that flies.
    pub const fn flying(radius: f32) -> Self {
        Self { radius, height: 2.0 * radius, flies: true }
    }

    /// A body of this radius, with the default height. A radius from 0.1 to 3, or of 0, is taken to be in metres, and
    /// the height is 1.8. Any other is in other units, and the body has the default proportions: 40 gives 180.
    pub fn for_radius(radius: f32) -> Self {
        let is_in_metres = RADII_IN_METRES.contains(&radius) || !(radius > 0.0 && radius.is_finite());
        let metre = if is_in_metres { 1.0 } else { f64::from(radius) / USUAL_RADIUS };
        Self::new(radius, (USUAL_HEIGHT * metre) as f32)
    }

    /// About the highest step that a body of this size takes, for when the map's own climb is not known.
    #[doc(hidden)]
    pub fn step_height(self) -> f64 {
        f64::from(self.height) / 4.0
    }

    /// A default length, given in metres, in the units that this body seems to be in. The height decides, since it
    /// varies less from one creature to the next than the radius.
    #[doc(hidden)]
    pub fn in_own_units(self, metres: f64) -> f32 {
        let is_in_metres = HEIGHTS_IN_METRES.contains(&self.height) || !(self.height > 0.0 && self.height.is_finite());
        (if is_in_metres { metres } else { metres * f64::from(self.height) / USUAL_HEIGHT }) as f32
    }
}

/// A person, in metres.
const USUAL_RADIUS: f64 = 0.4;
const USUAL_HEIGHT: f64 = 1.8;
/// From a cat to a lorry. Whoever widens a body within these still means the same doors and stairs.
const RADII_IN_METRES: std::ops::RangeInclusive<f32> = 0.1..=3.0;
/// The heights of those radii, at a person's proportions.
const HEIGHTS_IN_METRES: std::ops::RangeInclusive<f32> = 0.45..=13.5;

impl Default for Body {
    fn default() -> Self {
        Self::new(USUAL_RADIUS as f32, USUAL_HEIGHT as f32)
    }
}

/// Why a map cannot serve a body of some size.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BodyError {
    /// The radius or height is negative or not finite.
    #[error("a body needs a finite radius of 0 or more and a finite height above 0")]
    Invalid,
    /// The size is outside the range that the map was made for.
    #[error("a {} of {asked} is outside the range this map serves: its `{setting}` is {limit}", if setting.ends_with("radius") { "radius" } else { "height" })]
    OutOfRange {
        /// The radius or height that was asked for.
        asked: f32,
        /// The setting to change when making the map.
        setting: &'static str,
        /// That setting's value.
        limit: f32,
    },
    /// The map could serve this size, but holds nothing for it yet.
    #[error("the map is not prepared for this body size; call `prepare` first")]
    NotPrepared,
    /// The body flies, and its world has no airspace.
    #[error("an agent that flies needs an airspace; give the world one first")]
    NoAirspace,
}
