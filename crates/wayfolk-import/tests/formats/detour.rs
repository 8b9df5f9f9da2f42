//! The fixtures are what RecastDemo 1.6 saved of `moor.gset`, with its default settings. The moor has a hill, a ramp to a
//! deck, a wall with a door, a pond and two islands. One link goes to an island, one off the deck, and one into the void.
//! `js/tests/detour.test.js` compares them with Detour itself.

use wayfolk_core::{Outcome, Rng, Up};
use wayfolk_mesh::{NavMesh, Repairs};

use super::*;

const SOLO: &[u8] = include_bytes!("../fixtures/detour/solo_navmesh.bin");
const TILED: &[u8] = include_bytes!("../fixtures/detour/all_tiles_navmesh.bin");
/// Where a set's first tile begins, after the set's header and its own.
const FIRST_TILE: usize = 48;

fn mesh_of(file: &[u8]) -> (NavMesh, Repairs) {
    read(file, Format::Detour).unwrap().to_navmesh(&Default::default()).unwrap()
}

#[test]
fn a_tile_and_a_set_keep_their_heights_areas_flags_and_links() {
    for file in [SOLO, &SOLO[FIRST_TILE..], TILED] {
        let (mesh, repairs) = mesh_of(file);
        let view = mesh.view();
        assert_eq!((mesh.links().count(), repairs.dropped_links, repairs.unjoined_edges), (2, 1, 0));
        // The hilltop is inside a polygon, so only the detail mesh has its height.
        assert!((view.locate([10.0, 3.0, 22.0]).unwrap().point().y - 3.0).abs() < 0.6);
        for (point, area, flags) in [([4.0, 0.0, 8.0], 0, 1), ([30.0, 0.0, 8.0], 1, 2), ([20.2, 0.0, 14.0], 3, 5)] {
            assert_eq!((view.area_of(view.locate(point).unwrap()), mesh.area(area).flags), (Some(area), flags));
        }
        let (deck, below, joined, alone) = ([16.5, 3.0, 4.0], [17.0, 0.0, 8.5], [50.0, 1.0, 15.0], [50.0, 0.0, 27.0]);
        let trips = [(deck, below), (below, deck), (below, joined), (joined, below), (below, alone)];
        let taken = trips.map(|(from, to)| view.path(from, to)).map(|path| (path.outcome(), path.links().count()));
        let whole = Outcome::Complete;
        assert_eq!(taken[..4], [(whole, 1), (whole, 0), (whole, 1), (whole, 1)]);
        assert_ne!(taken[4].0, whole);
    }
}

#[test]
fn links_are_scaled_with_their_mesh() {
    let model = read(TILED, Format::Detour).unwrap().converted(Up::Y, 2.0).unwrap();
    let (mesh, _) = model.to_navmesh(&Default::default()).unwrap();
    assert_eq!(mesh.view().path([8.0, 0.0, 16.0], [100.0, 2.0, 30.0]).outcome(), Outcome::Complete);
}

/// The solo mesh as another build would save it: with `link` bytes for each link, and so on.
fn saved_as(set: u32, tile: u32, link: usize, is_big_endian: bool) -> Vec<u8> {
    let (mut rest, mut out) = (&SOLO[FIRST_TILE + 8..], Vec::new());
    let count = |nth: usize| u32::from_le_bytes(SOLO[FIRST_TILE + 24 + 4 * nth..][..4].try_into().unwrap()) as usize;
    let word = |value: u32| if is_big_endian { value.to_be_bytes() } else { value.to_le_bytes() };
    let mut copy = |times: usize, fields: &[usize], [dropped, added]: [usize; 2]| {
        for _ in 0..times {
            rest = &rest[dropped..];
            for &width in fields {
                out.extend((0..width).map(|at| rest[if is_big_endian { width - 1 - at } else { at }]));
                rest = &rest[width..];
            }
            out.extend(vec![0; added]);
        }
    };
    copy(23, &[4], [0, 0]);
    copy(3 * count(1), &[4], [0, 0]);
    copy(count(0), &[&[2; 13][..], &[1, 1]].concat(), [4, 0]);
    copy(count(2), &[], [12, link]);
    let detail: &[usize] = &[4, 4, 1, 1, 1, 1];
    copy(count(3), detail, [0, 0]);
    copy(3 * count(4), &[4], [0, 0]);
    copy(4 * count(5), &[1], [0, 0]);
    copy(count(6), &[], [16, if tile == 0x8809 { 28 } else { 16 }]);
    copy(count(7), &[4, 4, 4, 4, 4, 4, 4, 2, 1, 1, 4], [0, 0]);

    let (polygons, details) = (92 + 12 * count(1), 92 + 12 * count(1) + 28 * count(0) + link * count(2));
    if tile != 7 {
        (0..count(3)).rev().for_each(|nth| drop(out.drain(details + 12 * nth + 10..details + 12 * nth + 12)));
    }
    if tile <= 0x8807 {
        (0..count(0)).rev().for_each(|nth| drop(out.splice(polygons + 28 * nth..polygons + 28 * nth, [0; 4])));
    }
    let mut head = vec![u32::from_be_bytes(*b"MSET"), set, 1, 0, 0, 0, 0, 0, 0, 0];
    head.extend((set == 0x8802).then_some(6));
    head.extend([1, 0, out.len() as u32 + 8]);
    head.extend((tile == 7).then_some(0));
    head.into_iter().chain([u32::from_be_bytes(*b"DNAV"), tile]).flat_map(word).chain(out).collect()
}

#[test]
fn wide_references_the_other_byte_order_and_dotrecasts_versions_give_the_same_mesh() {
    let wanted = mesh_of(SOLO).0.to_bytes();
    for (set, tile, link) in [(1, 7, 12), (1, 7, 16), (0x8801, 0x8807, 0), (0x8802, 0x8808, 0), (0x8802, 0x8809, 0)] {
        for is_big_endian in [false, true] {
            assert!(mesh_of(&saved_as(set, tile, link, is_big_endian)).0.to_bytes() == wanted, "{tile:x}");
        }
    }
}

#[test]
fn damage_is_refused_with_its_place() {
    let with = |at: usize, bytes: &[u8]| {
        let mut file = SOLO.to_vec();
        file[at..at + bytes.len()].copy_from_slice(bytes);
        read(file, Format::Detour)
    };
    assert_refused(with(0, b"TEST"), "tile cache");
    assert_refused(with(0, b"junk"), "byte 0: this is neither");
    assert_refused(with(FIRST_TILE + 4, &[6]), "tile 1 of 1: a tile of version 6");
    assert_refused(with(FIRST_TILE + 24, &[255; 4]), "byte 148: the tile's counts need");
    assert_refused(with(FIRST_TILE + 104, &f32::NAN.to_le_bytes()), "byte 152: a number is not finite");
    assert_refused(with(8, &[2]), "tile 2 of 2");
    assert!((0..TILED.len()).step_by(7).all(|length| read(&TILED[..length], Format::Detour).is_err()));
}

#[test]
fn no_damage_makes_it_panic() {
    let mut rng = Rng::new(1);
    let models =
        (0..1500).filter_map(|nth| read(damage::damaged([SOLO, TILED][nth % 2], &mut rng), Format::Detour).ok());
    let meshes = models.filter_map(|model| model.to_navmesh(&Default::default()).ok());
    assert!(
        meshes.filter(|(mesh, _)| mesh.view().path([4.0, 0.0, 8.0], [30.0, 0.0, 8.0]).length() > 20.0).count() > 100
    );
}
