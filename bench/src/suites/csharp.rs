//! The C# package against Rust. The two take turns at the same work, and must give the same answers.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wayfolk::{AgentDef, Avoidance, BakeSettings, NavMesh, Order, Rng, Searcher, Vec3, World};

use crate::inputs::{Data, field};
use crate::report::{Report, Row};
use crate::timing::{interleave_self_timed, milliseconds};

const COUNT: usize = 10_000;

pub fn run(data: &Data, report: &Report) -> Result<()> {
    if std::env::var_os("WAYFOLK_CSHARP_BENCH").is_none() {
        eprintln!("skipped: `cargo xtask bench-csharp` builds the C# side and runs this suite");
        return Ok(());
    }
    for (name, level, has_crowd) in
        [("the field", field(474.0)?, true), ("dungeon", data.level("recast/dungeon.obj")?, false)]
    {
        let mesh = NavMesh::from_bytes(&wayfolk::bake(&level, &BakeSettings::default())?.to_bytes())?;
        let mut rng = Rng::new(1);
        let anywhere = std::iter::from_fn(|| mesh.view().random_point(&mut rng)).map(|place| place.point().as_vec3());
        let ends: Vec<_> = anywhere.take(2 * COUNT).collect();
        let (mut peer, mut searcher) = (Peer::start(&mesh, &ends)?, Searcher::default());

        let mut paths = || {
            ends.chunks(2)
                .map(|it| searcher.path(mesh.view(), it[0], it[1], &Default::default()).points().len() as f64)
                .sum()
        };
        let [csharp, rust] = peer.race("paths", [3, 9], &mut paths)?.map(|seconds| 1e6 * seconds / COUNT as f64);
        report.add(Row::new(format!("{name}: a path from C#"), csharp, "µs").against("Rust", rust));
        if has_crowd {
            let mut world = World::new(mesh);
            world.set_threads(1);
            for trip in ends.chunks(2) {
                let id = world.spawn(AgentDef::at(trip[0]).speed(3.5).avoid(Avoidance::Crowd))?;
                world.order(id, Order::go_to(trip[1]))?;
            }
            peer.ask("spawn")?;
            let mut step = || {
                _ = world.step(1.0 / 30.0);
                world.agents().map(|agent| f64::from(agent.position().x as f32)).sum()
            };
            let [csharp, rust] = peer.race("step", [100, 300], &mut step)?.map(|seconds| 1e3 * seconds);
            report.add(Row::new("10,000 agents: a step and their poses, from C#", csharp, "ms").against("Rust", rust));
        }
        drop(peer.child.stdin.take());
        peer.child.wait()?;
    }
    Ok(())
}

struct Peer {
    child: Child,
    _folder: tempfile::TempDir,
}

impl Peer {
    fn start(mesh: &NavMesh, ends: &[Vec3]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let files = ["mesh.way", "ends"].map(|name| folder.path().join(name));
        std::fs::write(&files[0], mesh.to_bytes())?;
        std::fs::write(&files[1], ends.iter().flat_map(Vec3::to_array).flat_map(f32::to_ne_bytes).collect::<Vec<_>>())?;
        let mut dotnet = Command::new(std::env::var("WAYFOLK_DOTNET")?);
        dotnet.arg(std::env::var("WAYFOLK_CSHARP_BENCH")?).args(files).stdin(Stdio::piped()).stdout(Stdio::piped());
        Ok(Self { child: dotnet.spawn()?, _folder: folder })
    }

    /// The seconds that a job took, and its sum.
    fn ask(&mut self, job: &str) -> Result<(f64, f64)> {
        let (input, output) = self.child.stdin.as_mut().zip(self.child.stdout.as_mut()).context("it has pipes")?;
        writeln!(input, "{job}")?;
        let mut line = String::new();
        BufReader::new(output).read_line(&mut line)?;
        let (seconds, sum) = line.trim().split_once(' ').context("the C# program ended")?;
        Ok((seconds.parse()?, sum.parse()?))
    }

    /// The seconds that C# and Rust take, after each has warmed up.
    fn race(&mut self, job: &str, [warming, rounds]: [usize; 2], own: &mut dyn FnMut() -> f64) -> Result<[f64; 2]> {
        for _ in 0..warming {
            ensure!(self.ask(job)?.1 == own(), "C# and Rust disagree at `{job}`");
        }
        let mut csharp = |_| Duration::from_secs_f64(self.ask(job).expect("it answered before").0);
        let mut rust = |_| Duration::from_secs_f64(milliseconds(|| _ = std::hint::black_box(own())) / 1e3);
        Ok(interleave_self_timed(rounds, 1, [&mut csharp, &mut rust]))
    }
}
