//! Derives a view from the floor, tile by tile.
//!
//! 1. Each wall casts `margins`: the ground within the radius of it, across connected floor.
//! 2. A tile's faces are gathered into `sheets`, each of which can be treated as flat.
//! 3. A sheet's `contours` are its outline less its margins.
//! 4. Where two sheets meet, `portals` are computed once and given to both, so the two sides agree exactly.
//! 5. Each sheet is triangulated, and the triangles are merged into `convex` polygons.
//!
//! A tile's contours depend only on the floor within the radius of it. With no radius, steps 1, 3 and 4 fall away.

mod contours;
mod convex;
mod margins;
mod portals;
mod sheets;
mod usable;

use std::ops::Range;

use glam::IVec2;

use self::contours::Contours;
use self::convex::Pieces;
use self::margins::{Margins, Rounding};
use self::usable::{UsableFloor, usable_faces};
use super::{Link, Triangulation};
use crate::floor::Floor;
use crate::navmesh::{SizeClass, Specification};
use crate::polygons::Outlines;
use crate::query::Visited;
use crate::{NONE, Workers};

pub(crate) fn derive_view(
    floor: &Floor,
    specification: &Specification,
    class: SizeClass,
    workers: &Workers,
) -> Outlines {
    let usable = UsableFloor { floor, faces: &usable_faces(floor, class) };
    let faces_of = |tile: usize| {
        tile.checked_sub(1).map_or(0, |previous| floor.tiles[previous].faces_end)..floor.tiles[tile].faces_end
    };
    let rise = specification.headroom_step;

    let (face_sheets, pieces): (Vec<Vec<u32>>, Vec<Pieces>) = if class.offset == 0 {
        let merge_faces = |(): &mut (), tile| {
            let sheets = sheets::gather(usable, faces_of(tile), &Margins::default(), rise).face_sheets;
            let pieces = whole_faces(usable, faces_of(tile), &sheets).merged();
            (sheets, pieces)
        };
        workers.map(floor.tiles.len(), merge_faces).into_iter().unzip()
    } else {
        let rounding = Rounding::new(class.offset, specification.cell.map(|cell| f64::from(cell / specification.step)));
        let cut = |visited: &mut Visited, tile| {
            let margins = Margins::cast(usable, faces_of(tile), rounding, visited);
            let sheets = sheets::gather(usable, faces_of(tile), &margins, rise);
            let contours = Contours::cut(usable, faces_of(tile), &sheets, &margins);
            (sheets.face_sheets, contours)
        };
        let (face_sheets, contours): (_, Vec<_>) = workers.map(floor.tiles.len(), cut).into_iter().unzip();
        let portals = portals::agree(usable, &contours);
        let fill = |triangulation: &mut Triangulation, tile: usize| {
            portals::fill(&contours[tile], &portals[tile], triangulation).merged()
        };
        (face_sheets, workers.map(floor.tiles.len(), fill))
    };
    connect(face_sheets.concat(), &pieces)
}

/// A tile's usable faces as they are. An edge between sheets is a portal, named by the lesser of it and its twin.
fn whole_faces(usable: UsableFloor<'_>, faces: Range<u32>, sheets: &[u32]) -> Pieces {
    let sheet_of = |face: u32| sheets.get(face.wrapping_sub(faces.start) as usize).copied().unwrap_or(NONE);
    let kept: Vec<u32> = faces.clone().filter(|&face| sheet_of(face) != NONE).collect();
    let mut pieces = Pieces::default();
    for &face in &kept {
        let link = |edge: u32| match usable.twin(edge) {
            None => Link::Wall,
            Some(twin) if sheet_of(twin / 3) != sheet_of(face) => Link::Open(edge.min(twin)),
            Some(twin) => Link::Inner(3 * kept.partition_point(|&other| other < twin / 3) as u32 + twin % 3),
        };
        pieces.add(sheet_of(face), (3 * face..3 * face + 3).map(|edge| (usable.from(edge), link(edge))));
    }
    pieces
}

/// Numbers the tiles' polygons as one list, and joins the two edges of each portal.
fn connect(face_sheets: Vec<u32>, tiles: &[Pieces]) -> Outlines {
    let mut outlines = Outlines { face_sheets, ..Outlines::default() };
    let mut portals: Vec<(u32, [[i32; 2]; 2], u32)> = Vec::new();
    for tile in tiles {
        let first = outlines.edges.len() as u32;
        for (sheet, edges) in tile.iter() {
            for (side, &(from, link)) in edges.iter().enumerate() {
                if let Link::Open(portal) = link {
                    let ends = [from, edges[(side + 1) % edges.len()].0].map(|end: IVec2| end.to_array());
                    portals.push((portal, [ends[0].min(ends[1]), ends[0].max(ends[1])], outlines.edges.len() as u32));
                }
                outlines.edges.push((from, if let Link::Inner(twin) = link { first + twin } else { NONE }));
            }
            outlines.polygons.push((outlines.edges.len() as u32, sheet));
        }
    }
    portals.sort_unstable();
    for sides in portals.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        if let &[(_, _, one), (_, _, other)] = sides
            && outlines.edges[one as usize].0 != outlines.edges[other as usize].0
        {
            outlines.edges[one as usize].1 = other;
            outlines.edges[other as usize].1 = one;
        }
    }
    outlines
}
