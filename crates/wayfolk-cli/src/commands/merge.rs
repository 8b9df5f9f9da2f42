//! `wayfolk merge`: puts ranges of tiles together into the file that one bake would give.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use wayfolk::{Body, NavMesh, Tiles};

use super::indexing::Indexing;
use super::{bake, marks};
use crate::loading::loader;
use crate::map::{LoadedMap, LoadedMesh, Origin, not_negative};
use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files from `bake --tiles`, in any order
    #[arg(value_name = "RANGE.way", required = true)]
    ranges: Vec<PathBuf>,
    /// The file to write
    #[arg(short, long, value_name = "OUT.way")]
    output: PathBuf,
    /// A further size to store ready for use (may be repeated)
    #[arg(long, value_parser = not_negative, allow_negative_numbers = true)]
    radius: Vec<f32>,
    /// Threads to work on [default: one for each core]
    #[arg(long)]
    threads: Option<usize>,
    /// Replace the output even if it holds painted marks
    #[arg(long)]
    discard_marks: bool,
    #[command(flatten)]
    indexing: Indexing,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<ExitCode> {
    let Arguments { ranges, output, radius, threads, discard_marks, indexing } = arguments;
    bake::check_output(output)?;
    ranges.iter().try_for_each(|file| output::check_distinct(file, output))?;
    if !discard_marks {
        marks::check_kept(output, None)?;
    }
    let read = |file: &PathBuf| Tiles::from_bytes(&loader().bytes(file)?).with_context(|| file.display().to_string());
    let parts = ranges.iter().map(read).collect::<Result<Vec<_>>>()?;
    for (file, part) in ranges.iter().zip(&parts) {
        parts[0].check_like(part).with_context(|| format!("{}, against {}", file.display(), ranges[0].display()))?;
    }
    let mut mesh = NavMesh::merge_on(parts, None, threads.unwrap_or(0))?;
    ensure!(mesh.tile_count() > 0, "no range holds any floor; `bake --tiles` prints the range that the map covers");
    if let Some([x, z]) = mesh.missing_tiles().first() {
        output::tell("warning", &format!("the floor runs on into tiles that no range holds, such as {x},{z}"));
    }
    let body = mesh.body();
    radius.iter().try_for_each(|&radius| mesh.prepare(Body::new(radius, body.height)))?;
    let mut map = LoadedMap::Mesh(LoadedMesh { mesh, body, origin: Origin::WayFile });
    indexing.apply(&mut map)?;
    bake::write(&map, None, output, json)
}
