//! Moving AI maps, text maps, LDtk and our own JSON, and grids as triangles.

use serde_json::json;
use wayfolk_core::Random;
use wayfolk_grid::turns::Voxels;
use wayfolk_grid::{Grid, GridSettings};
use wayfolk_import::read::{GridFile, GridFileSettings, GridFormat, ImportErrorKind};
use wayfolk_import::write;

use super::*;

pub const MOVING_AI: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
pub const OWN_JSON: &str = include_str!("../fixtures/grid-1.json");

pub fn read_grid(
    contents: impl AsRef<[u8]>,
    format: GridFormat,
    choose: impl FnOnce(&mut GridFileSettings),
) -> Result<GridFile, ImportError> {
    let mut settings = GridFileSettings::default();
    choose(&mut settings);
    read::grid_bytes(contents.as_ref(), format, &settings, |_| Err(std::io::ErrorKind::NotFound.into()))
}

/// The rows, with `/` between.
pub fn picture(grid: &Grid) -> String {
    let [width, depth] = grid.size();
    let row = |z| (0..width).map(|x| if grid.is_walkable([x, z]) { '.' } else { '#' }).collect::<String>();
    (0..depth).map(row).collect::<Vec<_>>().join("/")
}

fn picture_of(text: &str, format: GridFormat) -> String {
    picture(&read_grid(text, format, |_| {}).unwrap().grid)
}

#[test]
fn a_moving_ai_map_reads_the_same_however_it_is_saved() {
    let saved = format!("\u{feff}\r\n{}", MOVING_AI.replace(' ', "\t").replace('\n', " \r\n\r\n"));
    for text in [MOVING_AI, MOVING_AI.trim_end(), &saved, &MOVING_AI.to_uppercase()] {
        assert_eq!([GridFormat::MovingAi, GridFormat::Text].map(|format| picture_of(text, format)), ["...#/###."; 2]);
    }
}

#[test]
fn a_ragged_row_or_a_wrong_header_is_named() {
    for (from, to, words) in [
        ("OTW.", "OTW", "line 6: the length of this row is 3, but the header's `width` is 4"),
        ("width 4", "width 5", "the header's `width` is 5, but the rows have 4 cells"),
        ("height 2", "height 3", "the header's `height` is 3, but there are 2 rows"),
        ("height 2", "height 1", "the header's `height` is 1, but there are 2 rows"),
        ("height 2", "height two", "line 2: `height` must be a whole number"),
        ("height 2\n", "", "line 3: the header needs `width` and `height`"),
        ("height 2\nwidth 4", "height 99999\nwidth 99999", "raise `max_cells`"),
        ("type octile", "#..#", "line 1: there is no Moving AI header"),
    ] {
        assert_refused(read_grid(MOVING_AI.replace(from, to), GridFormat::MovingAi, |_| {}), words);
    }
    assert_refused(
        read_grid("##\n\n#.#\n###", GridFormat::Text, |_| {}),
        "line 1: the length of this row is 2, but that of the others is 3",
    );
    assert_refused(
        read_grid("##", GridFormat::Text, |settings| settings.layers = vec!["a".into()]),
        "a layer cannot be chosen",
    );
    let too_large = read_grid("###", GridFormat::Text, |settings| settings.max_cells = 2);
    assert_eq!(too_large.unwrap_err().kind(), ImportErrorKind::TooLarge);
}

#[test]
fn in_a_text_map_all_but_a_hash_is_floor() {
    assert_eq!(picture_of("#é@\t\r\n\r\n.#. \n", GridFormat::Text), "#../.#.");
    assert_eq!(picture_of(" # \n   \n#  \n", GridFormat::Text), ".#./.../#..");
}

#[test]
fn a_voxel_map_lists_its_solid_voxels() {
    let voxels = |text: &str| read::voxels_bytes(text.as_bytes(), 100);
    assert!(voxels("voxel 2 3 4\r\n1 2 3\r\n\r\n0\t0 1").unwrap().solids().eq([[0, 0, 1], [1, 2, 3]]));
    assert_refused(voxels("voxel 2 3 4\n2 0 0"), "line 2: \"2 0 0\" is outside the header's size of 2 × 3 × 4");
    assert_refused(voxels("voxel 2 3 4\n1 0"), "line 2: \"1 0\" is not three whole numbers");
    assert_refused(voxels("2 3 4"), "line 1: expected `voxel`");
    assert_refused(voxels("voxel 5 5 5"), "raise `max_cells`");
}

#[test]
fn the_stored_sample_of_grid_json_opens_whole() {
    let grid = read_grid(OWN_JSON, GridFormat::Json, |_| {}).unwrap().grid;
    assert_eq!(
        (picture(&grid), grid.cost([1, 0]), grid.center([0, 0]).to_array()),
        ("..#/#..".into(), 2.5, [-0.75, 2.75])
    );
    assert_eq!(write::grid_json(&grid), OWN_JSON);
    for (from, to, words) in [
        ("\"#..\"", "\"#.\"", "row 1"),
        ("costs", "cost", "unknown field `cost`"),
        ("[1,0,", "[3,0,", "no such cell"),
        (": 1,", ": 2,", "`version` is 1, not 2"),
    ] {
        assert_refused(read_grid(OWN_JSON.replace(from, to), GridFormat::Json, |_| {}), words);
    }
}

/// Two levels of 2 × 1 cells that touch at a corner, and one below them.
pub fn ldtk() -> serde_json::Value {
    let level = |name: &str, x: i32, y: i32, depth: i32, values: [u32; 2]| {
        let layer = json!({ "__identifier": "Ground", "__cWid": 2, "__cHei": 1, "intGridCsv": values });
        json!({ "identifier": name, "worldX": x, "worldY": y, "worldDepth": depth, "pxWid": 16, "pxHei": 8, "layerInstances": [layer] })
    };
    let values = json!([{ "value": 1, "identifier": "rock" }, { "value": 2, "identifier": "ladder" }]);
    json!({
        "defs": { "layers": [{ "identifier": "Ground", "__type": "IntGrid", "gridSize": 8, "intGridValues": values }] },
        "worldLayout": "Free",
        "levels": [level("West", -16, -8, 0, [0, 1]), level("East", 0, 0, 0, [2, 0]), level("Cellar", 0, 0, -1, [1, 1])],
    })
}

#[test]
fn ldtk_levels_are_joined_as_they_lie_and_blocking_values_are_walls() {
    let read = |project: &serde_json::Value, choose: fn(&mut GridFileSettings)| {
        read_grid(project.to_string(), GridFormat::Json, choose)
    };
    let GridFile { grid, notes, .. } = read(&ldtk(), |_| {}).unwrap();
    assert_eq!((picture(&grid), grid.bounds()[0].to_array()), (".###/##..".into(), [-2.0, -1.0]));
    assert!(notes.concat().contains("2 (\"ladder\")") && notes.concat().contains("\"Cellar\""), "{notes:?}");
    assert_eq!(picture(&read(&ldtk(), |settings| settings.blocking_values = vec![1, 2]).unwrap().grid), ".###/###.");
    assert_eq!(picture(&read(&ldtk(), |settings| settings.part = Some("Cellar".into())).unwrap().grid), "##");
    assert_refused(
        read(&ldtk(), |settings| settings.layers = vec!["Sky".into()]),
        "no IntGrid layer \"Sky\"; the file has \"Ground\"",
    );
    assert_refused(read(&ldtk(), |settings| settings.blocking_values = vec![3]), "no IntGrid value 3");
    assert_refused(read(&ldtk(), |settings| settings.part = Some("Attic".into())), "no level or world \"Attic\"");

    let mut project = ldtk();
    project["worldLayout"] = "LinearVertical".into();
    assert_eq!(picture(&read(&project, |_| {}).unwrap().grid), ".#/..");
    project["levels"][1]["layerInstances"][0]["intGridCsv"] = json!([0]);
    assert_refused(read(&project, |_| {}), "level \"East\": the layer \"Ground\" is 2 × 1 with 1 values");
    (project["levels"][0]["layerInstances"], project["levels"][0]["externalRelPath"]) =
        (json!(null), json!("levels/West.ldtkl"));
    assert_refused(read(&project, |_| {}), "level \"West\": file \"levels/West.ldtkl\": cannot be read");
}

/// One row of cells, with the values 0, 1, 2 and so on, in each of the layers.
fn ldtk_row(layers: &[(&str, &[&str])]) -> String {
    let width = layers.iter().map(|(_, names)| names.len() + 1).max().unwrap();
    let definitions = layers.iter().map(|(layer, names)| {
        let values: Vec<_> = names.iter().map(|name| json!({ "identifier": name })).collect();
        json!({ "identifier": layer, "__type": "IntGrid", "gridSize": 1, "intGridValues": values })
    });
    let instances = layers.iter().map(|(layer, names)| {
        let values: Vec<_> = (0..width).map(|value| if value <= names.len() { value } else { 0 }).collect();
        json!({ "__identifier": layer, "__cWid": width, "__cHei": 1, "intGridCsv": values })
    });
    let instances: Vec<_> = instances.collect();
    let level =
        json!({ "identifier": "L", "worldX": 0, "worldY": 0, "pxWid": width, "pxHei": 1, "layerInstances": instances });
    json!({ "defs": { "layers": definitions.collect::<Vec<_>>() }, "levels": [level] }).to_string()
}

#[test]
fn the_names_of_ldtk_values_tell_walls_from_floors() {
    let cases: [(&str, &[&str], &str); 9] = [
        ("IntGrid", &["floor"], "#."),
        ("IntGrid", &["Stone_Floor", "ladder"], "#.."),
        ("IntGrid", &["walls", "GRASS", "ladders", "lava", "shallowWater"], ".#..#."),
        ("IntGrid", &[""], ".#"),
        ("IntGrid", &["walkable", "not_walkable"], "..#"),
        ("Walkable", &[""], "#."),
        ("Floor", &["dirt", "blue"], "#.."),
        ("Collisions", &["dirt", "ladder", "stone", ""], ".#.##"),
        ("Collisions", &["grass_wall", "door"], ".#."),
    ];
    for (layer, names, walls) in cases {
        assert_eq!(picture_of(&ldtk_row(&[(layer, names)]), GridFormat::Json), walls, "{layer}: {names:?}");
    }
    let several = ldtk_row(&[("Walls", &["wall"]), ("Obstacles", &["grass", "crate"]), ("Music", &["a", "b", "c"])]);
    assert_eq!(picture_of(&several, GridFormat::Json), ".##.");
}

#[test]
fn an_ldtk_value_that_could_be_either_is_refused_with_the_candidates() {
    for names in [&["ground"][..], &["wall", "blue"], &["", ""]] {
        let project = ldtk_row(&[("IntGrid", names)]);
        let refusal = read_grid(&project, GridFormat::Json, |_| {});
        assert_eq!(refusal.as_ref().unwrap_err().kind(), ImportErrorKind::Undecided);
        assert_refused(refusal, "choose the `blocking` values among 1");
        let chosen = read_grid(&project, GridFormat::Json, |settings| settings.blocking_values = vec![0]);
        assert!(picture(&chosen.unwrap().grid).starts_with("#."));
    }
}

#[test]
fn an_ldtk_layer_is_moved_by_its_offset_and_cut_to_its_level() {
    let mut project = ldtk();
    let layer = &mut project["levels"][1]["layerInstances"][0];
    (layer["__pxTotalOffsetX"], layer["__cWid"], layer["intGridCsv"]) = (json!(-6), json!(3), json!([1, 0, 1]));
    assert_eq!(picture_of(&project.to_string(), GridFormat::Json), ".###/##.#");
}

#[test]
fn a_grids_triangles_cover_just_its_walkable_cells_and_face_up() {
    let mut rng = wayfolk_core::Rng::new(1);
    let grid = Grid::from_fn(&GridSettings::cells(30, 20), |_| rng.unit() < 0.2).unwrap();
    let floor = write::grid_floor(&grid).unwrap();
    let walkable = grid.cells().filter(|&cell| grid.is_walkable(cell)).count();
    assert_eq!(upward_areas(&floor).iter().sum::<f32>(), walkable as f32);
    let is_clear = |&[a, _, c, _]: &[[f32; 3]; 4]| {
        (a[0] as i32..c[0] as i32).all(|x| (a[2] as i32..c[2] as i32).all(|z| grid.is_walkable([x, z])))
    };
    assert!(floor.vertices().as_chunks().0.iter().all(is_clear) && floor.triangles().len() < walkable / 2);
    assert_eq!(names(&write::grid_level(&grid).unwrap()), ["floor", "wall"]);
}

#[test]
fn the_surface_of_voxels_faces_outward() {
    let mut voxels = Voxels::new([3; 3]).unwrap();
    [[0, 0, 0], [1, 0, 0], [2, 2, 2]].into_iter().for_each(|at| voxels.set_solid(at, true));
    let level = write::voxel_level(&voxels).unwrap();
    let volume = |&triangle: &[u32; 3]| {
        let [a, b, c] = level.corners(triangle).map(Vec3::from);
        a.dot(b.cross(c))
    };
    assert_eq!((level.triangles().len(), level.triangles().iter().map(volume).sum::<f32>()), (24, 18.0));
}
