//! Targets that read other programs' formats, and those that people write. Limits are lowered to keep each run short.

use std::sync::LazyLock;
use std::{fs, io};

use wayfolk::behavior::{Definition, TreeSettings};
use wayfolk::import::{self, Format, GridFileSettings, GridFormat, ImportSettings};
use wayfolk::{AgentDef, BakeSettings, Level, OpenGround, SharedMap, Surface, World};
use wayfolk_tools::Loader;

use crate::{exercise, samples};

const MOST_CELLS: u64 = 2000;

fn no_file(_: &str) -> io::Result<Vec<u8>> {
    Err(io::ErrorKind::NotFound.into())
}

pub fn geometry(input: &[u8], format: Format) {
    let mut settings = ImportSettings::default();
    settings.max_triangles = 200;
    let Ok(model) = import::bytes(input, format, &settings, no_file) else { return };
    // Using a level takes far longer than reading it, so only some are used.
    match crc32fast::hash(input) % 16 {
        0 | 1 => model.to_navmesh(&Default::default()).into_iter().for_each(|(mesh, _)| exercise::mesh(mesh)),
        2 => Surface::build(&model.level, &Default::default()).into_iter().for_each(exercise::surface),
        3 => bake(&model.level),
        _ => {}
    }
}

pub fn detour(input: &[u8]) {
    let Ok(model) = import::bytes(input, Format::Detour, &ImportSettings::default(), no_file) else { return };
    let mesh = model.to_navmesh(&Default::default()).ok().filter(|_| crc32fast::hash(input).is_multiple_of(8));
    mesh.into_iter().for_each(|(mesh, _)| exercise::mesh(mesh));
}

pub fn bake(level: &Level) {
    let mut settings = BakeSettings::default();
    (settings.max_columns, settings.threads) = (1 << 16, 1);
    wayfolk::bake(level, &settings).into_iter().for_each(exercise::mesh);
}

pub fn grid(input: &[u8], format: GridFormat) {
    let mut settings = GridFileSettings::default();
    settings.max_cells = MOST_CELLS;
    match input.len() % 8 {
        0 => settings.walkable_tiles = vec![0, 2],
        1 => settings.layers = vec!["walls".into()],
        _ => {}
    }
    // What follows a zero byte is the project, and every file that the map links to. With none, it links to itself.
    let mut parts = input.splitn(2, |&byte| byte == 0);
    let map = parts.next().unwrap_or_default();
    let linked = parts.next();
    settings.project = linked.map(|_| "project".into());
    let file = import::grid_bytes(map, format, &settings, |_| Ok(linked.unwrap_or(map).to_vec()));
    if let Some(file) = file.ok().filter(|_| crc32fast::hash(input).is_multiple_of(16)) {
        file.to_navmesh(&Default::default()).into_iter().for_each(exercise::mesh);
        exercise::grid(file.grid);
    }
}

/// Each input goes to the readers of plain rows, of Moving AI's maps and of its voxels.
pub fn text_map(input: &[u8]) {
    grid(input, GridFormat::Text);
    grid(input, GridFormat::MovingAi);
    import::voxels_bytes(input, MOST_CELLS).into_iter().for_each(exercise::voxels);
}

/// MDSL or JSON. What is read must be written and read again as the same tree.
pub fn tree(input: &[u8]) {
    let mut settings = TreeSettings::default();
    settings.max_nodes = 500;
    let Ok(definition) = Definition::read(&String::from_utf8_lossy(input), &settings) else { return };
    let json = definition.to_json();
    for text in definition.to_mdsl().into_iter().chain([json.clone()]) {
        assert_eq!(Definition::read(&text, &settings).expect(&text).to_json(), json, "{text}");
    }
    let mut world = World::new(OpenGround);
    let Ok(tree) = definition.compile(&settings).and_then(|tree| tree.bind(&world.leaves())) else { return };
    let target = world.spawn(AgentDef::at([3.0, 1.0])).expect("the ground is open");
    let agent = world.spawn(AgentDef::at([0.0, 0.0]).with("target", target)).expect("the ground is open");
    world.set_tree(agent, &tree).expect("it exists");
    exercise::steps(&mut world);
}

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir_in("..").expect("the corpus is in a folder that can be written");
    for (name, contents) in samples::scenario_files() {
        fs::write(folder.path().join(name), contents).expect("the folder can be written");
    }
    folder
});

fn saved(input: &[u8]) -> std::path::PathBuf {
    let file = FOLDER.path().join("input");
    fs::write(&file, input).expect("the folder can be written");
    file
}

pub fn queries(input: &[u8]) {
    _ = crate::queries::read(&saved(input));
}

pub fn scenario(input: &[u8]) {
    // It is kept to the files of its own folder, and to a few agents.
    if !input.iter().any(|byte| b"/\\".contains(byte)) {
        let (file, mut loader) = (saved(&[b"max_agents = 12\n", input].concat()), Loader::default());
        loader.threads = Some(1);
        let Ok((mut world, mut scenario)) = loader.scenario::<SharedMap>(file) else { return };
        _ = (0..scenario.ticks().min(6)).try_for_each(|_| scenario.step(&mut world));
    }
}
