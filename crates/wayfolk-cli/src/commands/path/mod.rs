//! `wayfolk path`: one path, or one for each line of a file.

mod air;
mod grid;
mod navmesh;
mod report;
mod surface;
mod voxels;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use wayfolk::{Outcome, Workers};

use self::grid::{GridArguments, OnGrid};
use self::navmesh::OnMesh;
use self::report::Report;
use self::surface::OnSurface;
use self::voxels::InVoxels;
use crate::map::{FilterArguments, FlightArguments, LoadedMap, MapArguments, given, not_negative, warn_of_unused};
use crate::queries::{self, GivenPoint, Query};
use crate::usage::WrongUsage;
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
    /// A file with two points on each line, or a Moving AI .scen or .3dscen file; prints a line of JSON for each
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "svg"])]
    queries: Option<PathBuf>,
    /// Draw the path on the map
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// How to search [default: shortest on a navmesh, jps on a grid]
    #[arg(long)]
    method: Option<Search>,
    /// On a surface, what a unit of walking on a wall costs beyond 1; other slopes are in proportion
    #[arg(long, value_name = "COST", value_parser = not_negative, allow_negative_numbers = true)]
    slope_penalty: Option<f32>,
    /// Add a point wherever the slope of the ground changes
    #[arg(long)]
    follow_ground: bool,
    /// List the polygons that the path crosses, in the JSON
    #[arg(long)]
    polygons: bool,
    /// On a grid, give the centre of every cell on the path
    #[arg(long)]
    no_smooth: bool,
    #[command(flatten)]
    filter: FilterArguments,
    #[command(flatten)]
    flight: FlightArguments,
    #[command(flatten)]
    grid: GridArguments,
    #[command(flatten)]
    map: MapArguments,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Search {
    /// On a navmesh, the shortest path
    Shortest,
    /// On a navmesh, A* over polygons, then the funnel
    Corridor,
    /// On a grid, jump point search
    Jps,
    /// On a grid, a voxel grid or a surface, plain A*
    Astar,
    /// On a grid, HPA*, whose paths may be a little longer
    Hpa,
}

impl Arguments {
    /// The method that was asked for, which must be one of those for this map; by default the first.
    fn method(&self, map: &str, methods: &[Search]) -> Result<Search> {
        let method = self.method.unwrap_or(methods[0]);
        if !methods.contains(&method) {
            let names: Vec<_> =
                methods.iter().filter_map(|method| Some(method.to_possible_value()?.get_name().to_owned())).collect();
            bail!(WrongUsage(format!("on {map}, --method takes: {}", names.join(", "))));
        }
        Ok(method)
    }

    fn given_for_navmeshes(&self) -> Vec<&'static str> {
        [given([("follow-ground", self.follow_ground), ("polygons", self.polygons)]), self.filter.given()].concat()
    }
}

/// A map of some kind, set up to answer queries.
trait Finder: Sync {
    type End: Copy + Sync;
    type Scratch: Default;

    fn place(&self, point: GivenPoint) -> Result<Self::End>;

    fn find(&self, scratch: &mut Self::Scratch, ends: [Self::End; 2]) -> Report;

    fn draw(&self, ends: [Self::End; 2], name: &str) -> Result<String>;
}

pub fn run(arguments: &Arguments, json: bool) -> Result<ExitCode> {
    if let Some(svg) = &arguments.svg {
        output::check_folder(svg)?;
        output::check_distinct(&arguments.map.file, svg)?;
    }
    let queries = arguments.queries.as_deref().map(queries::read).transpose()?.unwrap_or_default();
    if let Some(flier) = arguments.flight.load(&arguments.map)? {
        let unused =
            given([("method", arguments.method.is_some()), ("slope-penalty", arguments.slope_penalty.is_some())]);
        warn_of_unused(&[unused, arguments.given_for_navmeshes(), arguments.grid.given()].concat(), "a flight");
        return answer(&flier, arguments, &queries, json);
    }
    let map = arguments.map.load()?;
    let is_unused = arguments.slope_penalty.is_some() && !matches!(map, LoadedMap::Surface(_));
    warn_of_unused(&given([("slope-penalty", is_unused)]), "a map that is not taken as a surface");
    match map {
        LoadedMap::Surface(loaded) => answer(&OnSurface::new(&loaded.surface, arguments)?, arguments, &queries, json),
        LoadedMap::Mesh(mesh) => answer(&OnMesh::new(&mesh, arguments)?, arguments, &queries, json),
        LoadedMap::Grid(grid) => answer(&OnGrid::new(&grid, arguments)?, arguments, &queries, json),
        LoadedMap::Voxels(voxels) => answer(&InVoxels::new(&voxels, arguments)?, arguments, &queries, json),
    }
}

fn answer(finder: &impl Finder, arguments: &Arguments, queries: &[Query], json: bool) -> Result<ExitCode> {
    match (&arguments.queries, arguments.from, arguments.to) {
        (Some(file), ..) => many(finder, queries, file, arguments.map.options.threads),
        (None, Some(from), Some(to)) => one(finder, [from, to], arguments, json),
        _ => unreachable!("the argument parser asks for --queries or for both points"),
    }
}

fn one(finder: &impl Finder, [from, to]: [GivenPoint; 2], arguments: &Arguments, json: bool) -> Result<ExitCode> {
    let ends = [finder.place(from).context("--from")?, finder.place(to).context("--to")?];
    if let Some(svg) = &arguments.svg {
        output::write_file(svg, finder.draw(ends, &arguments.map.name())?.as_bytes())?;
    }
    let report = finder.find(&mut Default::default(), ends);
    if json { output::print_json(&report) } else { output::print(&report.to_string()) }?;
    Ok(if report.outcome == Outcome::Complete { ExitCode::SUCCESS } else { status::PATH_NOT_COMPLETE.into() })
}

/// Every line is checked before the first answer, so a bad file gives no output.
fn many(finder: &impl Finder, queries: &[Query], file: &Path, threads: Option<usize>) -> Result<ExitCode> {
    let place = |query: &Query| {
        let [from, to] = query.ends.map(|end| finder.place(end).with_context(|| format!("line {}", query.line)));
        Ok([from?, to?])
    };
    let ends = queries.iter().map(place).collect::<Result<Vec<_>>>().with_context(|| file.display().to_string())?;
    let workers = Workers::pool(threads.unwrap_or(0));

    let bar = progress::bar("Searching", ends.len() as u64, "paths");
    for batch in ends.chunks(BATCH) {
        let reports = workers.map(batch.len(), |scratch, query| finder.find(scratch, batch[query]));
        bar.suspend(|| reports.iter().try_for_each(output::print_json))?;
        bar.inc(batch.len() as u64);
    }
    Ok(ExitCode::SUCCESS)
}
