//! Targets that load Wayfolk's own files. Each input is first given a true length and checksum, to get past those.

use std::sync::LazyLock;

use wayfolk::grid::turns::Voxels;
use wayfolk::markup::{Brush, Markable};
use wayfolk::{Grid, Map, NavMesh, Snapshot, Surface, Tiles, World};

use crate::{exercise, samples};

pub const HEADER_LENGTH: usize = 24;

fn sealed(body: &[u8]) -> Vec<u8> {
    let (length, checksum) = ((HEADER_LENGTH + body.len()) as u64, crc32fast::hash(body));
    [&b"\x89WAY\r\n\x1a\n\x01\0\0\0"[..], &length.to_le_bytes(), &checksum.to_le_bytes(), body].concat()
}

static MESH: LazyLock<NavMesh> = LazyLock::new(samples::mesh);
static GRID: LazyLock<Grid> = LazyLock::new(samples::grid);
static SURFACE: LazyLock<Surface> = LazyLock::new(samples::surface);

pub fn mesh(input: &[u8]) {
    let file = sealed(input);
    NavMesh::from_bytes(&file).into_iter().for_each(exercise::mesh);
    if let Ok(tiles) = Tiles::from_bytes(&file) {
        let mut whole = MESH.clone();
        _ = whole.load_tiles(&tiles);
        [whole, NavMesh::streamed(&tiles)].into_iter().chain(NavMesh::merge([tiles])).for_each(exercise::mesh);
    }
}

pub fn grid(input: &[u8]) {
    let file = sealed(input);
    Grid::from_bytes(&file).into_iter().for_each(exercise::grid);
    Voxels::from_bytes(&file).into_iter().for_each(exercise::voxels);
}

pub fn airspace(input: &[u8]) {
    let Ok(air) = wayfolk::Airspace::from_bytes(&sealed(input)) else { return };
    let ([low, high], band) = (air.bounds(), wayfolk::Filter::new().altitude(1, 2));
    air.path(low, high);
    wayfolk::Explain::explain(&air, wayfolk::Traveler::new(air.body(), &band), high, low);
    wayfolk::Airspace::from_bytes(&air.to_bytes()).expect("what was saved loads");
}

pub fn surface(input: &[u8]) {
    let file = sealed(input);
    Surface::from_bytes(&file).into_iter().for_each(exercise::surface);
    if let Ok(brush) = Brush::from_bytes(&file) {
        let stroke = [[1.0, 0.0, 1.0], [3.0, 0.0, 1.0]];
        _ = (SURFACE.clone().paint(&brush, &stroke), MESH.clone().paint(&brush, &stroke));
    }
}

pub fn snapshot(input: &[u8]) {
    fn resume<M: Map + Clone + 'static>(map: &M, snapshot: &Snapshot) {
        let mut world = World::new(map.clone());
        let tree = samples::guard(&world);
        if world.restore(snapshot, &[tree]).is_ok() {
            exercise::steps(&mut world);
        }
    }
    if let Ok(snapshot) = Snapshot::from_bytes(&sealed(input)) {
        resume(&*MESH, &snapshot);
        resume(&*GRID, &snapshot);
        resume(&*SURFACE, &snapshot);
    }
}

/// A runner's state ends with FNV-1a of the rest.
pub fn runner(input: &[u8]) {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let state = [input, &input.iter().fold(0xcbf2_9ce4_8422_2325, step).to_le_bytes()].concat();
    let (mut world, guard) = samples::lone_guard(GRID.clone());
    if world.runner_mut(guard).expect("it has a tree").restore(&state).is_ok() {
        exercise::steps(&mut world);
    }
}
