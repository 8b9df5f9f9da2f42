//! `wayfolk path`: one path, or one for each line of a file.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::Serialize;
use wayfolk::export::{self, Picture};
use wayfolk::{DVec3, Method, Outcome, Path, PathOptions, Searcher, View};

use super::info::{brief, brief_point};
use crate::map::MapArguments;
use crate::queries::{self, GivenPoint, Placer};
use crate::{output, progress, status};

/// Queries answered at a time: enough to keep the threads busy, and few enough to show progress.
const BATCH: usize = 1024;

#[derive(clap::Args)]
pub struct Arguments {
    /// The start: x,y,z, or x,z where there is one floor
    #[arg(
        long,
        value_name = "POINT",
        allow_hyphen_values = true,
        requires = "to",
        required_unless_present = "queries"
    )]
    from: Option<GivenPoint>,
    /// The goal
    #[arg(long, value_name = "POINT", allow_hyphen_values = true, requires = "from")]
    to: Option<GivenPoint>,
    /// A file with two points on each line, or a Moving AI .scen file; prints a line of JSON for each
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "svg"])]
    queries: Option<PathBuf>,
    /// Draw the path on the map
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// How to search
    #[arg(long, default_value = "shortest")]
    method: Search,
    /// Add a point wherever the slope of the ground changes
    #[arg(long)]
    follow_ground: bool,
    /// List the polygons that the path crosses, in the JSON
    #[arg(long)]
    polygons: bool,
    /// Has no effect on a navmesh, whose paths are straight from the start
    #[arg(long)]
    no_smooth: bool,
    #[command(flatten)]
    map: MapArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Search {
    /// The shortest path
    Shortest,
    /// A* over polygons, then the funnel
    Corridor,
}

#[derive(Serialize)]
struct Report<'a> {
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    points: Vec<[f32; 3]>,
    #[serde(skip_serializing_if = "<[u32]>::is_empty")]
    polygons: &'a [u32],
}

impl<'a> Report<'a> {
    fn of(path: &'a Path) -> Self {
        Self {
            outcome: path.outcome().name(),
            reason: if let Outcome::Partial(reason) = path.outcome() { Some(reason.name()) } else { None },
            length: path.points().first().map(|_| path.length()),
            points: path.points().iter().map(|point| point.to_array()).collect(),
            polygons: path.polygons(),
        }
    }

    fn for_people(&self) -> String {
        let reason = self.reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
        let length = self.length.map(|length| format!(", length {}", brief(length))).unwrap_or_default();
        let points: String = self.points.iter().map(|&point| format!("\n  {}", brief_point(point))).collect();
        format!("{}{reason}{length}{points}", self.outcome)
    }
}

pub fn run(arguments: &Arguments, json: bool) -> Result<ExitCode> {
    let mut options = PathOptions::default();
    options.method = match arguments.method {
        Search::Shortest => Method::Shortest,
        Search::Corridor => Method::Corridor,
    };
    options.follow_ground = arguments.follow_ground;
    options.list_polygons = arguments.polygons;
    match (&arguments.queries, arguments.from, arguments.to) {
        (Some(file), ..) => many(arguments, file, &options),
        (None, Some(from), Some(to)) => one(arguments, [from, to], &options, json),
        _ => unreachable!("the argument parser asks for --queries or for both points"),
    }
}

fn one(arguments: &Arguments, [from, to]: [GivenPoint; 2], options: &PathOptions, json: bool) -> Result<ExitCode> {
    if let Some(svg) = &arguments.svg {
        output::check_folder(svg)?;
        output::check_distinct(&arguments.map.file, svg)?;
    }
    let map = arguments.map.load()?;
    let view = map.view()?;
    let placer = Placer::new(view);
    let (from, to) = (placer.place(from).context("--from")?, placer.place(to).context("--to")?);
    if let Some(svg) = &arguments.svg {
        output::write_file(svg, draw(view, [from, to], options, &arguments.map.name()).as_bytes())?;
    }

    let mut searcher = Searcher::new();
    let path = searcher.path(view, from, to, options);
    if json { output::print_json(&Report::of(path)) } else { output::print(&Report::of(path).for_people()) }?;
    Ok(if path.outcome() == Outcome::Complete { ExitCode::SUCCESS } else { status::PATH_NOT_COMPLETE.into() })
}

fn draw(view: View, [from, to]: [DVec3; 2], options: &PathOptions, name: &str) -> String {
    let mut on_the_ground = PathOptions::default();
    (on_the_ground.method, on_the_ground.follow_ground) = (options.method, true);
    let mut searcher = Searcher::new();
    let path = searcher.path(view, from, to, &on_the_ground);
    let mut picture = Picture::default();
    picture.title = format!("{name}: {}", Report { points: Vec::new(), ..Report::of(path) }.for_people());
    picture.path = path.points().to_vec();
    export::svg(view, &picture)
}

/// Every line is checked before the first answer, so a bad file gives no output.
fn many(arguments: &Arguments, file: &std::path::Path, options: &PathOptions) -> Result<ExitCode> {
    let name = || file.display().to_string();
    let queries = queries::read(file)?;
    let map = arguments.map.load()?;
    let view = map.view()?;
    let placer = Placer::new(view);
    let place = |query: &queries::Query| {
        let [from, to] = query.ends.map(|end| placer.place(end).with_context(|| format!("line {}", query.line)));
        Ok((from?, to?))
    };
    let ends = queries.iter().map(place).collect::<Result<Vec<_>>>().with_context(name)?;

    let bar = progress::bar("Searching", ends.len() as u64, "paths");
    for batch in ends.chunks(BATCH) {
        let paths = view.paths(batch, options, arguments.map.options.threads.unwrap_or(0));
        bar.suspend(|| paths.iter().try_for_each(|path| output::print_json(&Report::of(path))))?;
        bar.inc(batch.len() as u64);
    }
    Ok(ExitCode::SUCCESS)
}
