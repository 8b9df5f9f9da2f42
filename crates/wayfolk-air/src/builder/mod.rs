//! Finds a level's free space.
//!
//! 1. An `octree` divides the bounds, finely only near triangles. Each leaf knows the distance to the nearest one.
//! 2. The leaves are gathered into `regions`, widest first. Each leaf can be flown to straight from its region's seed.
//! 3. The seeds are the roadmap's nodes, and `edges` join those of neighbouring regions. Where a straight edge is narrower
//!    than the passage, a bent one follows its middle.
//!
//! The octree is then dropped, so an airspace holds little but the triangles.

mod edges;
mod octree;
mod regions;

use std::sync::Arc;

use wayfolk_core::math::max;
use wayfolk_core::space::{Extent, area_normal};
use wayfolk_core::{DVec3, Level, Point};
use wayfolk_sight::Scenery;

use self::octree::Octree;
use self::regions::Regions;
use crate::airspace::Airspace;

/// The default cell is this many radii, and no smaller than leaves the level's area this many cells.
const CELL_RADII: f64 = 1.25;
const MOST_CELLS_OF_AREA: f64 = 3e6;
/// By default the airspace goes this many radii above the level, or this share of its width if that is more.
const SKY: [f64; 2] = [25.0, 0.1];
/// No more cells than this lie along an axis.
const MOST_ACROSS: f64 = 1e6;

/// How an [`Airspace`] is found. As with all settings, start from the default and change its fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AirSettings {
    /// That of the default body, 0.4. Any other is served too.
    pub radius: f32,
    /// The size of the finest cells. Openings under one and a half of these may be missed. By default it is 1.25 radii,
    /// and more on a level of over about a square kilometre.
    pub cell: Option<f64>,
    /// Opposite corners of where a body's centre may be. By default they are the level's, with room above it.
    pub bounds: Option<[DVec3; 2]>,
    /// The most cells that it may work with. Each takes about 100 bytes meanwhile. The default is 20 million.
    pub max_cells: u32,
}

impl Default for AirSettings {
    fn default() -> Self {
        Self { radius: 0.4, cell: None, bounds: None, max_cells: 20_000_000 }
    }
}

/// Why an airspace cannot be made or changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AirError {
    /// This setting is not finite, or not above 0.
    #[error("an airspace's `{0}` must be finite, and above 0 in size")]
    Setting(&'static str),
    /// There are no triangles to take the bounds from.
    #[error("the level has no triangles; give the airspace `bounds`")]
    Empty,
    /// It would take more than `max_cells`.
    #[error("a `cell` of {0} is too fine for this level; raise it, or `max_cells`, or narrow the `bounds`")]
    TooLarge(f64),
    /// No obstacle has this number.
    #[error("the airspace has no obstacle {0}; it may have been removed")]
    NoSuchObstacle(u32),
}

impl Airspace {
    /// Finds the free space among all of a level's triangles, which are solid from both sides.
    pub fn new(level: &Level, settings: &AirSettings) -> Result<Self, AirError> {
        let check = |name, size: f64| (size > 0.0 && size < 1e30).then_some(size).ok_or(AirError::Setting(name));
        let radius = check("radius", settings.radius.into())?;
        let scenery = Scenery::new(level);
        let area: f64 =
            level.triangles().iter().map(|&it| area_normal(level.corners(it).map(Point::coordinates)).length()).sum();
        let cell =
            check("cell", settings.cell.unwrap_or(max(CELL_RADII * radius, (area / 2.0 / MOST_CELLS_OF_AREA).sqrt())))?;
        let bounds = match settings.bounds {
            Some(corners) => {
                (0..3).try_for_each(|axis| check("bounds", (corners[1] - corners[0])[axis].abs()).map(drop))?;
                Extent::of(corners)
            }
            None => {
                let [low, high] = level.bounds().ok_or(AirError::Empty)?.map(Point::coordinates);
                let sky = max(SKY[0] * radius, SKY[1] * max(high.x - low.x, high.z - low.z));
                Extent { low, high: high + DVec3::Y * sky }
            }
        };
        if bounds.diagonal() / cell > MOST_ACROSS {
            return Err(AirError::TooLarge(cell));
        }

        let octree = Octree::new(&scenery, bounds, cell, settings.max_cells).ok_or(AirError::TooLarge(cell))?;
        let pairs = octree.neighbors(&scenery);
        let ground = Ground { scenery: &scenery, bounds, cell };
        let regions = Regions::new(ground, &octree.leaves, &pairs);
        let roadmap = Arc::new(edges::connect(ground, &octree.leaves, &pairs, regions));
        Ok(Self { scenery, roadmap, bounds, cell, radius: settings.radius, obstacles: Default::default() })
    }
}

/// A point, and the distance from it to the nearest triangle.
#[derive(Clone, Copy)]
struct Ball {
    at: DVec3,
    clearance: f64,
}

/// What every stage works with.
#[derive(Clone, Copy)]
struct Ground<'a> {
    scenery: &'a Scenery,
    bounds: Extent,
    cell: f64,
}

impl Ground<'_> {
    /// Moves a point away from the triangles by up to about a cell, so toward the middle of a passage. It stays in the
    /// plane across `fixed`, if that is a unit vector. The result is rounded as a node is.
    fn climb(self, from: DVec3, fixed: DVec3) -> Ball {
        const STEPS: u32 = 10;
        let measure = |at: DVec3| {
            let at = crate::space::within(self.bounds, at).as_vec3().as_dvec3();
            let contact = self.scenery.nearest(at, self.bounds.diagonal());
            (Ball { at, clearance: contact.map_or(self.bounds.diagonal(), |it| it.distance) }, contact)
        };
        let (mut best, mut step) = (measure(from), self.cell / 2.0);
        for _ in 0..STEPS {
            let Some(contact) = best.1.filter(|_| best.0.at.distance(from) < self.cell) else { break };
            let away = (best.0.at - contact.theirs).reject_from_normalized(fixed).normalize_or_zero();
            // A step that is shorter than the clearance cannot pass through anything.
            let next = measure(best.0.at + away * wayfolk_core::math::min(step, 0.9 * best.0.clearance));
            if next.0.clearance > best.0.clearance {
                best = next;
            } else {
                step /= 2.0;
            }
        }
        best.0
    }

    /// The widest radius that can fly straight between two points, up to `limit`.
    fn clearance(self, from: DVec3, to: DVec3, limit: f64) -> f64 {
        self.scenery.tightest(from, to, limit).map_or(limit, |contact| contact.distance)
    }
}
