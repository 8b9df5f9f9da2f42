//! Derives a view from the floor, tile by tile. It does the job of Recast's erosion and polygon mesh, but on exact
//! outlines and not on voxels, so one bake serves every radius.
//!
//! 1. Each wall is offset by the radius. Its `margins` are the ground within the radius of it, across connected floor.
//! 2. A tile's faces are gathered into `sheets`, each of which can be treated as a flat 2D shape.
//! 3. A sheet's `contours` are its outline less its margins, by polygon clipping.
//! 4. Where two sheets meet, `portals` are computed once and given to both, so the two sides agree exactly.
//! 5. Each sheet is triangulated, and the triangles are merged into `convex` polygons.
//! 6. Volumes are `carve`d into the polygons that they touch.
//!
//! With no radius, steps 1, 3 and 4 fall away, and the sheets' own faces are merged. A change of volumes repeats only the
//! last step, and in a crowded tile only for the `cells` that it touches.

mod bands;
mod carve;
mod cells;
mod contours;
mod convex;
mod finder;
mod footprint;
mod kinds;
mod margins;
mod outline;
mod overlap;
mod portals;
mod recut;
mod region;
mod sheets;
pub(super) mod snap;
mod touched;
mod usable;

use wayfolk_core::Workers;

use std::collections::BTreeSet;
use std::ops::Range;

use self::bands::Bands;
use self::contours::Contours;
use self::convex::Pieces;
use self::margins::{ArcPolygon, Margins};
use self::outline::DraftEdge;
use super::triangulate::{Across, Triangulation};
use crate::NONE;
use crate::floor::Floor;
use crate::polygons::{GroundKind, PolyData, ViewTileData};
use crate::specification::{SizeClass, Specification};
use crate::tile::row_major_key;
use crate::visited::Visited;

pub(crate) use self::carve::Carving;
pub(super) use self::footprint::{Effect, Footprint, Source, heights_of, reach_of};
pub(super) use self::usable::UsableFloor;

/// Some tiles of a view, without volumes.
pub(super) fn derive(
    floor: &Floor,
    specification: &Specification,
    class: SizeClass,
    slots: &[u32],
    workers: &Workers,
) -> Vec<ViewTileData> {
    debug_assert!(
        slots.iter().all(|&slot| floor.slot_of(floor.tile(slot).coordinates) == Some(slot)),
        "the tiles are loaded"
    );
    let usable = UsableFloor { floor, class };
    let rise = specification.headroom_step;
    if class.wall_radius == 0 {
        return workers.map(slots.len(), |(): &mut (), job| {
            let bands = Bands::new(floor, slots[job], rise);
            let sheets = sheets::gather(usable, slots[job], &bands, &Margins::default(), rise).face_sheets;
            let pieces = whole_faces(usable, usable.faces_of(slots[job]), &sheets).merged();
            join_pieces(floor, slots[job], &sheets, &pieces)
        });
    }

    // Portals need the contours on both sides, so the neighbouring tiles are clipped too. Tiles are taken in row-major
    // order, so the result does not depend on slots.
    let around = slots.iter().flat_map(|slot| floor.tile(*slot).neighbors.iter().chain([slot]));
    let around: BTreeSet<_> = around.map(|&slot| (row_major_key(floor.tile(slot).coordinates), slot)).collect();
    let mut positions = vec![NONE; floor.tiles.len()];
    let around = Vec::from_iter(around.into_iter().map(|(_, slot)| slot));
    for (position, &slot) in (0..).zip(&around) {
        positions[slot as usize] = position;
    }

    let arcs = ArcPolygon::new(class.wall_radius, specification);
    let clip = |visited: &mut Visited, job: usize| {
        let bands = Bands::new(floor, around[job], rise);
        let margins = Margins::build(usable, around[job], &bands, arcs, visited);
        let sheets = sheets::gather(usable, around[job], &bands, &margins, rise);
        let contours = Contours::clip(usable, usable.faces_of(around[job]), &sheets, &margins);
        (sheets.face_sheets, contours)
    };
    let (face_sheets, contours): (Vec<_>, Vec<_>) = workers.map(around.len(), clip).into_iter().unzip();
    let portals = portals::agree(usable, &contours, &positions);
    workers.map(slots.len(), |triangulation: &mut Triangulation, job| {
        let position = positions[slots[job] as usize] as usize;
        let pieces = portals::fill(&contours[position], &portals[position], triangulation).merged();
        join_pieces(floor, slots[job], &face_sheets[position], &pieces)
    })
}

/// A tile's usable faces as they are. An edge between sheets is a portal, named by the lesser of it and its twin.
fn whole_faces(usable: UsableFloor<'_>, faces: Range<u32>, sheets: &[u32]) -> Pieces {
    let sheet_of = |face: u32| sheets.get(face.wrapping_sub(faces.start) as usize).copied().unwrap_or(NONE);
    let kept: Vec<u32> = faces.clone().filter(|&face| sheet_of(face) != NONE).collect();
    let mut pieces = Pieces::default();
    for &face in &kept {
        let across = |edge: u32| match usable.twin(edge) {
            None => Across::Wall,
            Some(twin) if sheet_of(twin / 3) != sheet_of(face) => Across::Open(edge.min(twin)),
            Some(twin) => Across::Inner(3 * kept.partition_point(|&other| other < twin / 3) as u32 + twin % 3),
        };
        pieces.add(
            sheet_of(face),
            0,
            (3 * face..3 * face + 3).map(|edge| DraftEdge { from: usable.from(edge), across: across(edge) }),
        );
    }
    pieces
}

/// Joins a tile's pieces. Each of their portals is named by an edge of the floor, on either of its sides.
fn join_pieces(floor: &Floor, slot: u32, face_sheets: &[u32], pieces: &Pieces) -> ViewTileData {
    let faces = &floor.tile(slot).faces;
    let mut data = pieces.connect(&|name| {
        // A portal leads out of the tile if just one of those two edges is in it.
        let [one, other] =
            [name, floor.twin(name)].map(|edge| faces.contains(&(edge / 3)).then(|| edge - 3 * faces.start));
        one.xor(other)
    });
    data.face_sheets.extend(face_sheets.iter().map(|&sheet| if sheet == NONE { NONE } else { sheet - faces.start }));
    for polygon in 0..data.polygons.len() {
        let PolyData { end, sheet, .. } = data.polygons[polygon];
        let kind = data.number_of(&GroundKind { area: floor.faces[sheet as usize].area, volumes: Vec::new() });
        data.polygons[polygon] = PolyData { end, sheet: sheet - faces.start, kind };
    }
    data
}
