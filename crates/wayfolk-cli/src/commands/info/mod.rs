//! `wayfolk info`: what a map holds, and what was repaired on import.

mod grid;
mod navmesh;
mod surface;

use std::fmt;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use wayfolk::Airspace;

use self::grid::{GridSummary, VoxelSummary};
use self::navmesh::MeshSummary;
use self::surface::SurfaceSummary;
use crate::loading::loader;
use crate::map::{LoadedMap, MapArguments, stored_airspace};
use crate::output;

/// How many islands are listed for people. The JSON has them all.
const ISLANDS_LISTED: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    map: MapArguments,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<ExitCode> {
    let summary = Summary::of(&arguments.map.load()?, stored_airspace(&loader(), &arguments.map.file)?.as_ref())?;
    if json { output::print_json(&summary) } else { output::print(&summary.to_string()) }?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    map: MapSummary,
    #[serde(skip_serializing_if = "Option::is_none")]
    airspace: Option<AirSummary>,
}

#[derive(Serialize)]
struct AirSummary {
    bounds: [[f64; 3]; 2],
    cell: f32,
    bytes: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum MapSummary {
    Mesh(MeshSummary),
    Surface(SurfaceSummary),
    Grid(GridSummary),
    Voxels(VoxelSummary),
}

impl Summary {
    pub fn of(map: &LoadedMap, airspace: Option<&Airspace>) -> Result<Self> {
        let map = match map {
            LoadedMap::Mesh(mesh) => MapSummary::Mesh(MeshSummary::of(mesh)?),
            LoadedMap::Surface(surface) => MapSummary::Surface(SurfaceSummary::of(surface)),
            LoadedMap::Grid(grid) => MapSummary::Grid(GridSummary::of(grid)?),
            LoadedMap::Voxels(voxels) => MapSummary::Voxels(VoxelSummary::of(voxels)),
        };
        let of_air = |air: &Airspace| AirSummary {
            bounds: air.bounds().map(Into::into),
            cell: air.cell() as f32,
            bytes: air.memory(),
        };
        Ok(Self { map, airspace: airspace.map(of_air) })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.map {
            MapSummary::Mesh(summary) => summary.fmt(out),
            MapSummary::Surface(summary) => summary.fmt(out),
            MapSummary::Grid(summary) => summary.fmt(out),
            MapSummary::Voxels(summary) => summary.fmt(out),
        }?;
        self.airspace.iter().try_for_each(|&AirSummary { bounds, cell, bytes }| {
            let ([low, high], megabytes) = (bounds.map(brief_point), brief(bytes as f64 / 1e6));
            write!(out, "\nAirspace   {low} to {high}, cell {}, {megabytes} MB in memory", brief(cell))
        })
    }
}

/// Takes a description of each, largest first.
fn list_islands(out: &mut fmt::Formatter<'_>, islands: impl ExactSizeIterator<Item = String>) -> fmt::Result {
    let count = islands.len();
    write!(out, "\nIslands    {count}")?;
    for island in islands.take(ISLANDS_LISTED).filter(|_| count > 1) {
        write!(out, "\n           {island}")?;
    }
    if count > ISLANDS_LISTED { write!(out, "\n           and {} smaller", count - ISLANDS_LISTED) } else { Ok(()) }
}

fn show_index(out: &mut fmt::Formatter<'_>, bytes: Option<u64>) -> fmt::Result {
    bytes.map_or(Ok(()), |bytes| write!(out, "\nIndex      {} MB in memory", brief(bytes as f64 / 1e6)))
}

/// A number to three decimals at most.
pub fn brief(number: impl Into<f64>) -> f64 {
    (number.into() * 1e3).round() / 1e3 + 0.0
}

/// A point as the command line takes it.
pub fn brief_point(point: [impl Into<f64>; 3]) -> String {
    let [x, y, z] = point.map(brief);
    format!("{x},{y},{z}")
}
