//! `wayfolk bake`: saves any map as a `.way` file.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use wayfolk::import::{Format, GridFormat, HeightmapFormat};
use wayfolk::markup::Markable;
use wayfolk::{Airspace, MapKind, TileRange};

use super::indexing::Indexing;
use super::info::Summary;
use super::marks;
use crate::loading::{loader, with_loader};
use crate::map::{self, LoadedMap, MapArguments};
use crate::output;
use crate::usage::WrongUsage;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write
    #[arg(short, long, value_name = "OUT.way")]
    output: PathBuf,
    /// Write only this range of a navmesh's tiles, to merge or to stream: the least x and z, then the greatest
    #[arg(long, value_name = "X,Z,X,Z", value_parser = tile_range, allow_hyphen_values = true, conflicts_with = "index")]
    tiles: Option<TileRange>,
    /// Store the level's airspace too, for those that fly
    #[arg(long, conflicts_with = "tiles")]
    fly: bool,
    /// Leave out the notes that `why` reads
    #[arg(long)]
    strip: bool,
    /// Carry over the marks of this .way file, such as an earlier bake of the level
    #[arg(long, value_name = "FILE.way", conflicts_with_all = ["tiles", "survey"])]
    markup: Option<PathBuf>,
    /// Replace the output even if it holds painted marks
    #[arg(long)]
    discard_marks: bool,
    #[command(flatten)]
    indexing: Indexing,
    #[command(flatten)]
    map: MapArguments,
}

#[derive(Serialize)]
struct Report {
    output: String,
    bytes: usize,
    #[serde(flatten)]
    summary: Summary,
}

#[derive(Serialize)]
struct RangeReport {
    output: String,
    bytes: usize,
    tiles: usize,
    tile_size: f32,
    /// That of the whole map.
    tile_range: Option<[[i32; 2]; 2]>,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<ExitCode> {
    let Arguments { output, map, tiles, fly, strip, markup, discard_marks, indexing } = arguments;
    check_output(output)?;
    if !map::is_way_file(&map.file) || tiles.is_some() {
        output::check_distinct(&map.file, output)?;
    }
    if !discard_marks {
        let input = map::is_way_file(&map.file).then_some(map.file.as_path()).filter(|_| tiles.is_none());
        marks::check_kept(output, markup.as_deref().or(input))?;
    }
    if let Some(range) = *tiles {
        return write_range(arguments, range, json);
    }
    let markup =
        markup.as_deref().map(|file| marks::read(file).with_context(|| file.display().to_string())).transpose()?;
    indexing.check(map::kind_of(&loader(), &map.file, &map.options)?)?;
    let mut map = with_loader(|loader| map::load(loader, &map.file, &map.options))?;
    match &mut map {
        LoadedMap::Mesh(loaded) if *strip => loaded.mesh.strip_notes(),
        _ => map::warn_of_unused(&map::given([("strip", *strip)]), "a map that is not a navmesh"),
    }
    match (&mut map, markup) {
        (LoadedMap::Mesh(loaded), Some(markup)) => loaded.mesh.set_markup(markup),
        (LoadedMap::Surface(loaded), Some(markup)) => loaded.surface.set_markup(markup),
        (_, markup) => ensure!(markup.is_none(), WrongUsage("only a navmesh or a surface holds markup".to_owned())),
    }
    indexing.apply(&mut map)?;
    let MapArguments { file, options } = &arguments.map;
    let airspace = with_loader(|loader| match fly {
        true => map::load_airspace(loader, file, options).map(Some),
        false => map::stored_airspace(loader, file),
    })?;
    map::warn_of_unused(&if *fly { Vec::new() } else { options.given_for_air() }, "a bake with no --fly");
    write(&map, airspace.as_ref(), output, json)
}

pub fn check_output(output: &Path) -> Result<()> {
    let is_foreign = Format::of(output).is_some_and(|format| format != Format::Detour)
        || GridFormat::of(output).is_some()
        || HeightmapFormat::of(output).is_some();
    ensure!(!is_foreign, WrongUsage("this command writes a .way file; `export` writes others".to_owned()));
    output::check_folder(output)
}

pub fn write(map: &LoadedMap, airspace: Option<&Airspace>, output: &Path, json: bool) -> Result<ExitCode> {
    let bytes = match map {
        LoadedMap::Mesh(loaded) => loaded.mesh.to_bytes(),
        LoadedMap::Surface(loaded) => loaded.surface.to_bytes(),
        LoadedMap::Grid(loaded) => loaded.grid.to_bytes(),
        LoadedMap::Voxels(voxels) => voxels.to_bytes(),
    };
    let bytes = airspace.map(|airspace| airspace.added_to(&bytes)).transpose()?.unwrap_or(bytes);
    let summary = Summary::of(map, airspace)?;
    output::write_file(output, &bytes)?;

    let report = Report { output: output.display().to_string(), bytes: bytes.len(), summary };
    if json {
        output::print_json(&report)?;
    } else {
        output::print(&format!("{}\nWrote {} ({} bytes)", report.summary, report.output, report.bytes))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_range(Arguments { output, map, strip, .. }: &Arguments, range: TileRange, json: bool) -> Result<ExitCode> {
    let is_navmesh = matches!(map::kind_of(&loader(), &map.file, &map.options)?, MapKind::NavMesh | MapKind::Tiles);
    ensure!(is_navmesh, WrongUsage("only a navmesh has tiles".to_owned()));
    let needs_whole_mesh =
        map.options.radius.len() > 1 || !map.options.given_for_links().is_empty() || map.options.survey;
    ensure!(
        !needs_whole_mesh,
        WrongUsage("a range of tiles holds no links, no marks and no further sizes; `merge` takes --radius".to_owned())
    );
    let (mut tiles, whole) = with_loader(|loader| map::load_tiles(loader, &map.file, &map.options, range))?;
    if *strip {
        tiles.strip_notes();
    }
    let bytes = tiles.to_bytes();
    output::write_file(output, &bytes)?;

    let output = output.display().to_string();
    let tile_range = whole.map(|whole| [whole.first, whole.last]);
    let report =
        RangeReport { output, bytes: bytes.len(), tiles: tiles.tile_count(), tile_size: tiles.tile_size(), tile_range };
    if json {
        output::print_json(&report)?;
    } else {
        let RangeReport { output, bytes, tiles, tile_size, .. } = report;
        let whole =
            tile_range.map(|[[a, b], [c, d]]| format!("; the whole map is {a},{b},{c},{d}")).unwrap_or_default();
        output::print(&format!("Tiles      {tiles}, each {tile_size} wide{whole}\nWrote {output} ({bytes} bytes)"))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn tile_range(text: &str) -> Result<TileRange, &'static str> {
    match text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[a, b, c, d]) if a <= c && b <= d => Ok(TileRange::new([a, b], [c, d])),
        _ => Err("expected four whole numbers: the least x and z, then the greatest"),
    }
}
