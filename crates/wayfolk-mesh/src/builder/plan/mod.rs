//! Makes a flat floor straight from polygons, with no voxels.
//!
//! 1. The lattice and the tiles are chosen (`settings`), and every outline is rounded to the lattice.
//! 2. The outlines and the lines between tiles are cut where they meet, so that none cross (`arrangement`).
//! 3. Each face between them is found to be floor of some area, or not. The edges where that changes are the floor's
//!    `borders`. All the others are dropped.
//! 4. Each tile's borders are filled with triangles, which therefore depend on nothing outside the tile.
//!
//! The floor's walls are the true ones. Views are derived from it as from a baked floor.

mod arrangement;
mod borders;
mod floor_plan;
mod settings;

use glam::{DVec2, IVec2};
use wayfolk_core::space::clipped;

use self::arrangement::Segment;
use self::borders::Border;
use self::floor_plan::Purpose;
pub use self::floor_plan::{FloorPlan, PlanError};
pub use self::settings::PlanSettings;
use super::assemble::{FloorBuilder, Patch};
use super::prune::Pruning;
use super::tiles::TileRange;
use super::triangulate::Triangulation;
use crate::NONE;
use crate::face::Vertex;
use crate::lattice::{Bounds, round};
use crate::navmesh::NavMesh;

/// Walls and areas are cut off this many steps outside the box round the floors. It is more than welding moves a point.
const CLIP_MARGIN: f64 = 16.0;

impl NavMesh {
    /// Makes a navmesh of a flat level, at height 0. Its walls are where the plan has them, and it serves bodies of
    /// other sizes as a baked mesh does.
    pub fn from_polygons(plan: &FloorPlan, settings: &PlanSettings) -> Result<Self, PlanError> {
        plan.check()?;
        let extent = plan.extent().ok_or(PlanError::NoFloor)?;
        let specification = settings.specification(extent, plan.corner_count())?;
        let step = f64::from(specification.step);
        let tile_steps = (f64::from(specification.tile_size) / step) as i32;
        let [low, high] = extent.map(|corner| corner / step);

        let mut segments = arrangement::welded(&on_lattice(plan, step, [low - CLIP_MARGIN, high + CLIP_MARGIN]));
        let frame = Bounds::of([round(low), round(high)]).grown(CLIP_MARGIN as i32);
        segments.extend(tile_lines(frame, tile_steps));
        let borders = borders::find(plan, &arrangement::uncrossed(&segments)?, frame, tile_steps);
        if borders.is_empty() {
            return Err(PlanError::NoFloor);
        }

        let mut floor = FloorBuilder::default();
        let mut triangulation = Triangulation::default();
        for borders in borders.chunk_by(|a, b| (a.tile, a.area) == (b.tile, b.area)) {
            floor.add(borders[0].tile, &fill(borders, &mut triangulation));
        }
        floor.join(0.0, 0.0);
        let tiles = floor.finish(specification, TileRange::ALL, Pruning::default()).tiles;
        let mesh = Self::new(specification, tiles, Default::default())
            .with_own_view_on(settings.workers.as_ref(), settings.threads);
        if mesh.view().polygon_count() == 0 { Err(PlanError::TooNarrow { radius: settings.radius }) } else { Ok(mesh) }
    }
}

/// The sides of every ring, in steps, cut off at a box. Inside the box, that changes no point's side of a ring.
fn on_lattice(plan: &FloorPlan, step: f64, [low, high]: [DVec2; 2]) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut add_loop = |ring: u32, corners: &[DVec2]| {
        let mut corners: Vec<_> = corners.iter().map(|&corner| corner / step).collect();
        for (axis, limit) in [(DVec2::X, high), (DVec2::Y, high), (DVec2::NEG_X, low), (DVec2::NEG_Y, low)] {
            let room = |corner: DVec2| (limit - corner).dot(axis);
            if corners.iter().any(|&corner| room(corner) < 0.0) {
                corners = clipped(&corners, room);
            }
        }
        // For a huge ring, the crossings above are inexact enough to lie outside the box.
        let corners = corners.iter().map(|&corner| round(corner).clamp(round(low), round(high)));
        let sides = corners.clone().zip(corners.cycle().skip(1));
        segments.extend(sides.map(|(from, to)| Segment { ends: [from, to], ring }));
    };
    for (number, ring) in (0..).zip(&plan.rings) {
        if ring.purpose == Purpose::ThinWall {
            // Each side is a loop there and back, which encloses nothing.
            ring.corners.windows(2).for_each(|side| add_loop(number, side));
        } else {
            add_loop(number, &ring.corners);
        }
    }
    segments
}

/// The lines between tiles, across a box. They lie on the lattice, so snap rounding leaves them straight.
fn tile_lines(Bounds { low, high }: Bounds, tile_steps: i32) -> impl Iterator<Item = Segment> {
    let between = move |low: i32, high: i32| {
        (low.div_euclid(tile_steps) + 1..=high.div_euclid(tile_steps)).map(move |line| line * tile_steps)
    };
    let along_z = between(low.x, high.x).map(move |x| [low.with_x(x), high.with_x(x)]);
    let along_x = between(low.y, high.y).map(move |z| [low.with_y(z), high.with_y(z)]);
    along_z.chain(along_x).map(|ends| Segment { ends, ring: NONE })
}

/// The triangles inside the borders of one area in one tile.
fn fill(borders: &[Border], triangulation: &mut Triangulation) -> Patch {
    triangulation.clear();
    let mut patch = Patch { area: borders[0].area, headroom: u8::MAX, ..Patch::default() };
    let mut add = |at: IVec2| patch.add_vertex(Vertex { at, y: 0.0 }, triangulation);
    let edges: Vec<_> = borders.iter().map(|border| border.ends.map(&mut add)).collect();
    for ([from, to], border) in edges.into_iter().zip(borders) {
        triangulation.add_edge(from, to, border.across);
    }
    let triangles = triangulation.triangles();
    debug_assert!(triangles.is_some(), "borders close, and do not cross");
    Patch { triangles: triangles.unwrap_or_default(), ..patch }
}
