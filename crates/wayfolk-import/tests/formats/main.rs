//! Each reader and writer, on small files made here and on public ones.

mod damage;
mod detour;
mod draco;
mod editors;
mod edits;
mod encodings;
mod gltf;
mod grids;
mod json;
mod navmesh_rule;
mod obj;
mod polyanya;
mod public_data;
mod public_tiles;
mod tiled;
mod tiled_marks;
mod tiled_shapes;

use wayfolk_core::{Level, Vec3};
use wayfolk_import::read::{self, Format, ImportError, ImportSettings, Model};

fn read_with(contents: impl AsRef<[u8]>, format: Format, settings: &ImportSettings) -> Result<Model, ImportError> {
    read::bytes(contents.as_ref(), format, settings, |_| Err(std::io::ErrorKind::NotFound.into()))
}

fn read(contents: impl AsRef<[u8]>, format: Format) -> Result<Model, ImportError> {
    read_with(contents, format, &ImportSettings::default())
}

#[track_caller]
fn assert_refused(result: Result<impl std::fmt::Debug, ImportError>, words: &str) {
    let message = result.expect_err(words).to_string();
    assert!(message.contains(words), "{message:?} does not say {words:?}");
}

fn only_node(name: &str) -> ImportSettings {
    let mut settings = ImportSettings::default();
    settings.node = Some(name.to_owned());
    settings
}

fn at_most(triangles: u64) -> ImportSettings {
    let mut settings = ImportSettings::default();
    settings.max_triangles = triangles;
    settings
}

/// Each triangle's area in XZ, which is negative if it faces down.
fn upward_areas(level: &Level) -> Vec<f32> {
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).y / 2.0;
    level.triangles().iter().map(|&triangle| area(level.corners(triangle).map(Vec3::from))).collect()
}

fn names(level: &Level) -> Vec<&str> {
    level.objects().map(|(name, _)| name).collect()
}
