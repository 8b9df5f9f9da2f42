//! `wayfolk bake`: saves any map as a `.way` file.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde::Serialize;
use wayfolk::import::Format;

use super::info::Summary;
use crate::map::{self, MapArguments};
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
    ensure!(Format::of(output).is_none(), WrongUsage("`bake` writes a .way file; `export` writes others".to_owned()));
    output::check_folder(output)?;
    let map = map::load(&map.file, &map.options)?;
    let (bytes, summary) = (map.mesh.to_bytes(), Summary::of(&map)?);
    output::write_file(output, &bytes)?;

    let report = Report { output: output.display().to_string(), bytes: bytes.len(), summary };
    if json {
        output::print_json(&report)?;
    } else {
        output::print(&format!("{}\nWrote {} ({} bytes)", report.summary, report.output, report.bytes))?;
    }
    Ok(ExitCode::SUCCESS)
}
