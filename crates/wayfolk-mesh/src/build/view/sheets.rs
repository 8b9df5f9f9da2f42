//! Gathers a tile's faces into sheets: connected sets of one area that can be treated as one flat shape.
//!
//! Within a sheet, faces meet in plan only where they meet on the floor, and no margin covers a face of another floor.

use super::margins::Margins;
use super::overlap::touch;
use super::usable::UsableFloor;
use crate::NONE;
use crate::lattice::orient;

pub(super) struct Sheets {
    /// For each face of the tile, the first face of its sheet; none if it is not usable.
    pub face_sheets: Vec<u32>,
    /// The usable faces, sheet after sheet.
    pub faces: Vec<u32>,
    /// Each sheet with a margin that holds on it, sheet after sheet.
    pub margins: Vec<(u32, u32)>,
}

/// `rise` is how far apart in height two corners may be and still be one.
pub(super) fn gather(usable: UsableFloor<'_>, slot: u32, margins: &Margins, rise: f32) -> Sheets {
    let (faces, area_of) = (usable.faces_of(slot), |face: u32| usable.floor.faces[face as usize].area);
    let local = |face: u32| (face - faces.start) as usize;
    let clashes = find_clashes(usable, slot, rise);
    let mut sheets = Sheets { face_sheets: vec![NONE; faces.len()], faces: Vec::new(), margins: Vec::new() };
    // For each face, and for each margin, the latest sheet that bars it; and the latest that each margin holds on.
    let (mut barred_faces, mut barred, mut held) =
        (vec![NONE; faces.len()], vec![NONE; margins.count()], vec![NONE; margins.count()]);
    let mut pending = std::collections::VecDeque::new();
    for sheet in faces.clone().filter(|&face| usable.has(face)) {
        pending.push_back(sheet);
        while let Some(face) = pending.pop_front() {
            if sheets.face_sheets[local(face)] != NONE
                || barred_faces[local(face)] == sheet
                || paired_with(&margins.holding, face).any(|margin| barred[margin] == sheet)
                || paired_with(&margins.foreign, face).any(|margin| held[margin] == sheet)
            {
                continue;
            }
            sheets.face_sheets[local(face)] = sheet;
            sheets.faces.push(face);
            paired_with(&clashes, face).for_each(|other| barred_faces[local(other as u32)] = sheet);
            paired_with(&margins.foreign, face).for_each(|margin| barred[margin] = sheet);
            for margin in paired_with(&margins.holding, face) {
                if std::mem::replace(&mut held[margin], sheet) != sheet {
                    sheets.margins.push((sheet, margin as u32));
                }
            }
            let neighbors = (3 * face..3 * face + 3).filter_map(|edge| usable.twin(edge)).map(|twin| twin / 3);
            pending
                .extend(neighbors.filter(|&neighbor| faces.contains(&neighbor) && area_of(neighbor) == area_of(face)));
        }
    }
    sheets
}

/// The second numbers of the sorted pairs whose first is `key`.
pub(super) fn paired_with(pairs: &[(u32, u32)], key: u32) -> impl Iterator<Item = usize> {
    let first = pairs.partition_point(|pair| pair.0 < key);
    pairs[first..].iter().take_while(move |pair| pair.0 == key).map(|pair| pair.1 as usize)
}

/// The sorted pairs of faces that may not share a sheet, each both ways round.
fn find_clashes(usable: UsableFloor<'_>, slot: u32, rise: f32) -> Vec<(u32, u32)> {
    let (floor, tile, faces) = (usable.floor, usable.floor.tile(slot), usable.faces_of(slot));
    let on_rim = |face: u32| {
        (3 * face..3 * face + 3).any(|edge| usable.twin(edge).is_none_or(|twin| !faces.contains(&(twin / 3))))
    };
    // Each pair is tried once, from the face whose turn is first. Unusable faces have no turn.
    let (rim, inner): (Vec<u32>, Vec<u32>) =
        faces.clone().filter(|&face| usable.has(face)).partition(|&face| on_rim(face));
    let mut is_waiting: Vec<bool> = faces.clone().map(|face| usable.has(face)).collect();
    let mut clashes = Vec::new();
    for turn in [rim, inner] {
        for face in turn {
            is_waiting[(face - faces.start) as usize] = false;
            tile.faces_near(tile.index.bounds(face - faces.start), |other| {
                if is_waiting.get(other.wrapping_sub(faces.start) as usize) == Some(&true)
                    && floor.part_of(other) == floor.part_of(face)
                    && clash(usable, face, other, rise)
                {
                    clashes.extend([(face, other), (other, face)]);
                }
            });
        }
        // Where two layers overlap, the rim of one lies over the other. Most tiles have one layer, and stop at the rim.
        if clashes.is_empty() {
            break;
        }
    }
    clashes.sort_unstable();
    clashes
}

/// Two faces meet in plan, other than along a joined edge or at one common corner.
fn clash(usable: UsableFloor<'_>, face: u32, other: u32, rise: f32) -> bool {
    if usable.floor.faces[face as usize].twins.iter().any(|twin| twin / 3 == other) {
        return false;
    }
    let (ours, theirs) = (usable.floor.corners(face), usable.floor.corners(other));
    for (i, j) in (0..3).flat_map(|i| (0..3).map(move |j| (i, j))) {
        if ours[i].at == theirs[j].at {
            let apex = ours[i].at;
            let (our_rays, their_rays) =
                ([ours[(i + 1) % 3].at, ours[(i + 2) % 3].at], [theirs[(j + 1) % 3].at, theirs[(j + 2) % 3].at]);
            let holds =
                |[first, last]: [glam::IVec2; 2], ray| orient(apex, first, ray) >= 0 && orient(apex, ray, last) >= 0;
            return (ours[i].y - theirs[j].y).abs() > rise
                || holds(our_rays, their_rays[0])
                || holds(their_rays, our_rays[0]);
        }
    }
    touch(&ours.map(|corner| corner.at), &theirs.map(|corner| corner.at))
}
