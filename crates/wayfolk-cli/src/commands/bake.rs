//! `wayfolk bake`: saves any map as a `.way` file.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde::Serialize;
use wayfolk::import::{Format, GridFormat};

use super::info::Summary;
use crate::map::{self, LoadedMap, MapArguments};
use crate::output;
use crate::status::WrongUsage;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write
    #[arg(short, long, value_name = "OUT.way")]
    output: PathBuf,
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

pub fn run(Arguments { output, map }: &Arguments, json: bool) -> Result<ExitCode> {
    let is_foreign = Format::of(output).is_some() || GridFormat::of(output).is_some();
    ensure!(!is_foreign, WrongUsage("`bake` writes a .way file; `export` writes others".to_owned()));
    output::check_folder(output)?;
    if !map::is_way_file(&map.file) {
        output::check_distinct(&map.file, output)?;
    }
    let map = map::load(&map.file, &map.options)?;
    let bytes = match &map {
        LoadedMap::Mesh(loaded) => loaded.mesh.to_bytes(),
        LoadedMap::Grid(loaded) => loaded.grid.to_bytes(),
        LoadedMap::Voxels(voxels) => voxels.to_bytes(),
    };
    let summary = Summary::of(&map)?;
    output::write_file(output, &bytes)?;

    let report = Report { output: output.display().to_string(), bytes: bytes.len(), summary };
    if json {
        output::print_json(&report)?;
    } else {
        output::print(&format!("{}\nWrote {} ({} bytes)", report.summary, report.output, report.bytes))?;
    }
    Ok(ExitCode::SUCCESS)
}
