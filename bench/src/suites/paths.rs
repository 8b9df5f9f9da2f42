//! Path queries on two large flat meshes, against the `polyanya` crate and Detour.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use wayfolk::{Outcome, PathOptions, Searcher, Vec3};

use crate::inputs::{self, Data};
use crate::peers::detour::Detour;
use crate::report::{Report, Row};
use crate::timing::interleave;

const ROUNDS: usize = 3;
/// Queries between changes of rival: enough for each to work from a warm cache.
const PIECE: usize = 100;

struct Query {
    from: [f64; 2],
    to: [f64; 2],
    shortest: f64,
}

impl Query {
    fn is_answered_by(&self, length: Option<f64>) -> bool {
        length.is_some_and(|length| (length - self.shortest).abs() <= f64::max(1e-3, 1e-4 * self.shortest))
    }
}

pub fn run(data: &Data, report: &Report) -> Result<()> {
    let meshes = data.folder()?.join("mesh2d");
    compare("aurora", &meshes.join("aurora-merged.mesh"), &meshes.join("aurora.euclid.tsv"), report)?;
    let iron_harvest = inputs::iron_harvest()?;
    compare("Iron Harvest", &iron_harvest, &iron_harvest.with_extension("mesh.scen"), report)
}

/// After a header, the last five columns of both kinds of file are the start, the goal and the shortest length.
fn read_queries(file: &Path) -> Result<Vec<Query>> {
    let parse = |line: &str| {
        let numbers: Vec<f64> = line.split_whitespace().rev().take(5).map(str::parse).collect::<Result<_, _>>()?;
        let [shortest, to_z, to_x, from_z, from_x] = numbers.try_into().map_err(|_| anyhow!("a short row: {line}"))?;
        Ok(Query { from: [from_x, from_z], to: [to_x, to_z], shortest })
    };
    fs::read_to_string(file).with_context(|| file.display().to_string())?.lines().skip(1).map(parse).collect()
}

/// Wayfolk merges polygons on import, so the crate is also run on the mesh as it merges it itself.
fn load_polyanya(file: &Path, merge: bool) -> Result<polyanya::Mesh> {
    let mut mesh: polyanya::Mesh = polyanya::PolyanyaFile::from_bytes(&fs::read(file)?).try_into()?;
    if merge {
        mesh.unbake();
        while mesh.merge_polygons() {}
    }
    mesh.bake();
    Ok(mesh)
}

fn load_detour(mesh: &polyanya::Mesh) -> Result<Detour> {
    let vertices: Vec<_> = mesh.layers[0].vertices.iter().map(|vertex| vertex.coords.to_array()).collect();
    let polygons: Vec<_> = mesh.layers[0].polygons.iter().map(|polygon| polygon.vertices.clone()).collect();
    Detour::flat(&vertices, &polygons)
}

fn compare(name: &str, mesh_file: &Path, query_file: &Path, report: &Report) -> Result<()> {
    let queries = read_queries(query_file)?;
    let (mesh, _) = wayfolk::import::navmesh(mesh_file)?;
    let (view, options, mut searcher) = (mesh.view(), PathOptions::default(), Searcher::new());
    let (plain, merged) = (load_polyanya(mesh_file, false)?, load_polyanya(mesh_file, true)?);
    let mut detour = load_detour(&merged)?;

    let mut ours = |&Query { from, to, .. }: &Query| {
        let path = searcher.path(view, [from[0], 0.0, from[1]], [to[0], 0.0, to[1]], &options);
        (path.outcome() == Outcome::Complete).then(|| path.length())
    };
    let polyanya = |mesh: &polyanya::Mesh, query: &Query| {
        let [from, to] = [query.from, query.to].map(|end| polyanya::Coords::on_mesh(end.map(|n| n as f32).into()));
        mesh.path(from, to).map(|path| f64::from(path.length))
    };
    let mut by_detour = |query: &Query| {
        let locate = |[x, z]: [f64; 2]| detour.locate(Vec3::new(x as f32, 0.0, z as f32), Vec3::splat(0.1));
        let (from, to) = (locate(query.from)?, locate(query.to)?);
        detour.path_length(from, to)
    };

    let mut answers = [(); 4].map(|()| vec![None; queries.len()]);
    let [our_answers, plain_answers, merged_answers, detour_answers] = &mut answers;
    let answer = |piece: usize, answers: &mut [Option<f64>], search: &mut dyn FnMut(&Query) -> Option<f64>| {
        for (answer, query) in answers.iter_mut().zip(&queries).skip(piece * PIECE).take(PIECE) {
            *answer = search(query);
        }
    };
    let seconds = interleave(
        ROUNDS,
        queries.len().div_ceil(PIECE),
        [
            &mut |piece| answer(piece, our_answers, &mut ours),
            &mut |piece| answer(piece, plain_answers, &mut |query| polyanya(&plain, query)),
            &mut |piece| answer(piece, merged_answers, &mut |query| polyanya(&merged, query)),
            &mut |piece| answer(piece, detour_answers, &mut by_detour),
        ],
    );

    let mut wrong = queries.iter().zip(&answers[0]).filter(|(query, length)| !query.is_answered_by(**length));
    if let Some((Query { from, to, shortest }, length)) = wrong.next() {
        let others = wrong.count();
        bail!("{name}: from {from:?} to {to:?} we give {length:?}, not {shortest}; {others} more are wrong");
    }
    let micros = seconds.map(|seconds| seconds * 1e6 / queries.len() as f64);
    for (rival, peer) in [(1, "polyanya"), (2, "polyanya, merged"), (3, "Detour")] {
        let row = Row::new(format!("{name}, {} queries", queries.len()), micros[0], "µs");
        report.add(row.against(peer, micros[rival]).note(judge(&queries, &answers[rival])));
    }
    Ok(())
}

fn judge(queries: &[Query], answers: &[Option<f64>]) -> String {
    let pairs = || queries.iter().zip(answers);
    let exact = pairs().filter(|(query, length)| query.is_answered_by(**length)).count();
    if exact == queries.len() {
        return "all of ours and all of theirs are shortest".to_owned();
    }
    let excess = pairs().filter_map(|(query, length)| Some(100.0 * ((*length)? / query.shortest - 1.0)));
    let excess: Vec<_> = excess.collect();
    format!(
        "all of ours are shortest; of theirs {exact} are, {} fail, and the lengths are {:+.1}% to {:+.1}% off, mean {:+.1}%",
        queries.len() - excess.len(),
        excess.iter().copied().fold(0.0, f64::min),
        excess.iter().copied().fold(0.0, f64::max),
        excess.iter().sum::<f64>() / excess.len() as f64,
    )
}
