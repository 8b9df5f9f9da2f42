//! `wayfolk why`: why a point is not walkable, or two points are not connected.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use wayfolk::export::{self, Picture};
use wayfolk::{
    BakeSettings, Cause, DVec2, DVec3, Diagnosis, Explain, Explanation, Level, PathOptions, Point, Searcher, View, grid,
};

use super::info::brief;
use crate::map::{
    FilterArguments, Flier, FlightArguments, Heights, LoadedGrid, LoadedMap, MapArguments, Origin, warn_of_unused,
};
use crate::output;
use crate::queries::GivenPoint;

#[derive(clap::Args)]
pub struct Arguments {
    /// The point to ask about: x,y,z, or x,z where there is one floor
    #[arg(long, value_name = "POINT", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["from", "to"], required_unless_present = "from")]
    at: Option<GivenPoint>,
    /// The start of a path to ask about
    #[arg(long, value_name = "POINT", allow_hyphen_values = true, requires = "to")]
    from: Option<GivenPoint>,
    /// Its goal
    #[arg(long, value_name = "POINT", allow_hyphen_values = true, requires = "from")]
    to: Option<GivenPoint>,
    /// Draw the answer on the map
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    filter: FilterArguments,
    #[command(flatten)]
    flight: FlightArguments,
    #[command(flatten)]
    map: MapArguments,
}

#[derive(Clone, Copy)]
enum Question {
    At(GivenPoint),
    Between([GivenPoint; 2]),
}

#[derive(Default, Serialize)]
struct Report {
    cause: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    beyond: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    object: Option<String>,
    /// The remedies, and the number of the volume, link or area.
    #[serde(flatten)]
    details: serde_json::Map<String, serde_json::Value>,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<ExitCode> {
    if let Some(svg) = &arguments.svg {
        output::check_folder(svg)?;
        output::check_distinct(&arguments.map.file, svg)?;
    }
    let question = match (arguments.at, arguments.from, arguments.to) {
        (Some(at), ..) => Question::At(at),
        (None, Some(from), Some(to)) => Question::Between([from, to]),
        _ => unreachable!("the argument parser asks for --at or for both points"),
    };
    let report = match arguments.flight.load(&arguments.map)? {
        Some(flier) => ask_air(&flier, question)?,
        None => ask_ground(arguments, question)?,
    };
    if json { output::print_json(&report) } else { output::print(&report.message) }?;
    Ok(ExitCode::SUCCESS)
}

fn ask_air(flier: &Flier, question: Question) -> Result<Report> {
    let [from, to] = match question {
        Question::At(at) => [Flier::point(at).context("--at")?; 2],
        Question::Between([from, to]) => [Flier::point(from).context("--from")?, Flier::point(to).context("--to")?],
    };
    let explanation = flier.air.explain(flier.traveler(), from, to);
    let mut report = Report::new(question, explanation, None);
    if explanation.is_none() && matches!(question, Question::At(_)) {
        "clear: nothing is within the radius; --from and --to tell whether a flight gets there"
            .clone_into(&mut report.message);
    }
    Ok(report)
}

fn ask_ground(arguments: &Arguments, question: Question) -> Result<Report> {
    let map = arguments.map.load()?;
    let filter = arguments.filter.filter();
    let name = arguments.map.name();
    let answer = |mut picture: Picture, draw: &dyn Fn(&Picture) -> String| {
        picture.title = format!("{name}: {}", headline(question, picture.explanation).replace('_', " "));
        if let Some(svg) = &arguments.svg {
            output::write_file(svg, draw(&picture).as_bytes())?;
        }
        anyhow::Ok(picture.explanation)
    };
    let mut diagnosis = None;
    let explanation = match &map {
        LoadedMap::Mesh(mesh) => {
            let view = mesh.view()?.with_filter(&filter);
            let settings = arguments.map.options.bake_settings();
            let bake = if let Origin::Baked(model) = &mesh.origin { Some((&model.level, &settings)) } else { None };
            let picture;
            (picture, diagnosis) = ask_mesh(view, bake, question)?;
            answer(picture, &|picture| export::svg(view, picture))?
        }
        LoadedMap::Grid(grid) => {
            warn_of_unused(&arguments.filter.given(), "a grid");
            answer(ask_grid(grid, question)?, &|picture| export::grid_svg(&grid.grid, picture))?
        }
        LoadedMap::Surface(_) => bail!("{name}: `why` answers on navmeshes and flat grids, and this is a surface"),
        LoadedMap::Voxels(_) => bail!("{name}: `why` answers on navmeshes and flat grids, and this is a voxel grid"),
    };
    Ok(Report::new(question, explanation, diagnosis))
}

/// The answer, with as much of the path as can be walked. With the level and the settings that the mesh was baked
/// from, the advice is tried by baking again.
fn ask_mesh(
    view: View<'_>,
    bake: Option<(&Level, &BakeSettings)>,
    question: Question,
) -> Result<(Picture, Option<Diagnosis>)> {
    let mut diagnosis = None;
    let heights = Heights::of(view);
    let mut picture = Picture::default();
    let place = |given: GivenPoint| {
        let point = heights.place(view, given)?;
        // With no height given, the point is on whatever surface is there, walkable or not.
        let stray =
            view.why_at(point).filter(|why| given.y.is_none() && why.at == point && why.cause != Cause::TooNearWall);
        anyhow::Ok(stray.and_then(|why| why.beyond).unwrap_or(point))
    };
    match question {
        Question::At(given) => {
            let point = place(given).context("--at")?;
            match bake {
                Some((level, settings)) => diagnosis = wayfolk::why_at(view, level, settings, point)?,
                None => picture.explanation = view.why_at(point),
            }
            picture.path = vec![point.as_vec3()];
        }
        Question::Between([from, to]) => {
            let from = place(from).context("--from")?;
            let to = place(to).context("--to")?;
            let mut options = PathOptions::default();
            options.follow_ground = true;
            picture.path = Searcher::new().path(view, from, to, &options).points().to_vec();
            match bake {
                Some((level, settings)) => diagnosis = wayfolk::why_between(view, level, settings, from, to)?,
                None => picture.explanation = view.why_between(from, to),
            }
        }
    }
    picture.explanation = picture.explanation.or(diagnosis.as_ref().map(|diagnosis| diagnosis.explanation));
    Ok((picture, diagnosis))
}

fn ask_grid(map: &LoadedGrid, question: Question) -> Result<Picture> {
    let mut picture = Picture::default();
    let radius = map.radius.unwrap_or(0.0);
    let place = |GivenPoint { x, z, .. }| DVec2::new(x, z);
    let points = match question {
        Question::At(given) => {
            picture.explanation = map.grid.why_at(place(given), radius)?;
            vec![place(given)]
        }
        Question::Between(ends) => {
            let [from, to] = ends.map(place);
            let mut options = grid::PathOptions::default();
            options.or_nearest = true;
            picture.explanation = map.grid.why_between(from, to, radius)?;
            grid::Searcher::new().path(map.view()?, from, to, &options).points().to_vec()
        }
    };
    picture.path = points.into_iter().map(|point| point.coordinates().as_vec3()).collect();
    Ok(picture)
}

fn headline(question: Question, explanation: Option<Explanation>) -> &'static str {
    match (explanation, question) {
        (Some(explanation), _) => explanation.cause.name(),
        (None, Question::At(_)) => "walkable",
        (None, Question::Between(_)) => "connected",
    }
}

impl Report {
    fn new(question: Question, explanation: Option<Explanation>, diagnosis: Option<Diagnosis>) -> Self {
        let headline = headline(question, explanation);
        let Some(why) = explanation else {
            return Self { cause: "none", message: headline.to_owned(), ..Self::default() };
        };
        let named = match why.cause {
            Cause::Obstacle(id) | Cause::ClosedDoor(id) => Some(("volume", id.number())),
            Cause::OneWay(id) => Some(("link", id.number())),
            Cause::Filtered(area) => Some(("area", area.into())),
            _ => None,
        };
        let slope = why.slope.map(|slope| slope.to_degrees().round());
        let remedies = [("radius", why.radius), ("height", why.height), ("climb", why.climb), ("slope", slope)];
        // Converted through its decimal text, so that 0.3 does not print as 0.30000001192092896.
        let remedies =
            remedies.into_iter().filter_map(|(key, value)| Some((key, value?.to_string().parse::<f64>().ok()?.into())));
        let details =
            remedies.chain(named.map(|(key, number)| (key, number.into()))).map(|(key, value)| (key.to_owned(), value));
        let point = |point: DVec3| point.to_array().map(brief);
        let which = named.map(|(key, number)| format!(" ({key} {number})")).unwrap_or_default();
        let sentence = diagnosis.as_ref().map_or_else(|| why.to_string(), Diagnosis::to_string);
        let message = format!("{headline}{which}: {sentence}");
        Self {
            cause: headline,
            message,
            at: Some(point(why.at)),
            beyond: why.beyond.map(point),
            object: diagnosis.and_then(|diagnosis| diagnosis.object),
            details: details.collect(),
        }
    }
}
