use std::path::{Path, PathBuf};

use super::*;

pub fn data_folder() -> Option<PathBuf> {
    let folder = std::env::var_os("WAYFOLK_DATA").map(PathBuf::from);
    if folder.is_none() {
        eprintln!("skipped: set WAYFOLK_DATA to the folder of public levels");
    }
    folder
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn meshes_under(folder: &Path) -> Vec<PathBuf> {
    // A `.bin` file here is a glTF file's buffer.
    files_under(folder).into_iter().filter(|path| Format::of(path).is_some_and(|it| it != Format::Detour)).collect()
}

#[test]
fn every_public_level_and_mesh_reads() {
    let Some(data) = data_folder() else { return };
    let files = [meshes_under(&data.join("levels")), meshes_under(&data.join("mesh2d"))].concat();
    assert!(files.len() >= 36, "only {} files", files.len());
    for file in files {
        read::level(&file).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn triangle_counts_are_those_that_the_files_declare() {
    let Some(data) = data_folder() else { return };
    for (file, triangles) in [
        ("recast/dungeon.obj", 10_133),
        ("recast/nav_test.obj", 1_612),
        ("patroljs/level.json", 1_612),
        ("patroljs/level.nav.json", 552),
        ("three-pathfinding/tower-small.glb", 3_093),
        ("yuka/complex/navmesh.glb", 804),
        ("dive/level.glb", 2_245),
        ("sauerbraten/zdm2.glb", 58_772),
        ("sauerbraten/pandora.obj", 60_810),
    ] {
        assert_eq!(read::level(data.join("levels").join(file)).unwrap().triangles().len(), triangles, "{file}");
    }
}

#[test]
fn one_navmesh_in_three_formats_has_one_area() {
    let Some(data) = data_folder() else { return };
    let area = |file| upward_areas(&read::level(data.join("levels").join(file)).unwrap()).iter().sum::<f32>();
    let expected = area("three-pathfinding/level.nav.obj");
    for file in ["three-pathfinding/level.nav.glb", "patroljs/level.nav.json"] {
        assert!((area(file) / expected - 1.0).abs() < 1e-4, "{file}: {} against {expected}", area(file));
    }
}
