//! `wayfolk run`: simulates a scenario, and reports where everyone ended up.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde::Serialize;
use wayfolk::{Event, EventKind, Link, LinkId, Map};

use crate::output::{self, WholeFile};
use crate::progress;
use crate::replay::{Recorder, Shown};
use crate::scenario::{AnyScenario, Scenario};

/// The report for people stops after this many agents.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario to run
    #[arg(value_name = "SCENARIO.toml")]
    pub scenario: PathBuf,
    /// Write a replay that opens in a browser
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write a line of JSON for each tick, with positions and events
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<ExitCode> {
    arguments.html.iter().chain(&arguments.trace).try_for_each(|file| output::check_folder(file))?;
    match AnyScenario::load(&arguments.scenario)? {
        AnyScenario::OnMesh(scenario) => play(*scenario, arguments, json),
        AnyScenario::OnGrid(scenario) => play(*scenario, arguments, json),
    }
}

fn play(mut scenario: Scenario<impl Shown>, arguments: &Arguments, json: bool) -> Result<ExitCode> {
    let Arguments { scenario: path, html, trace } = arguments;
    let outputs = || html.iter().chain(trace);
    for input in &scenario.inputs {
        outputs().try_for_each(|file| output::check_distinct(input, file))?;
    }

    let mut tracer = trace.as_deref().map(Tracer::create).transpose()?;
    let mut recorder = html.is_some().then(|| Recorder::new(&scenario)).transpose()?;
    let mut events = vec![BTreeMap::new(); scenario.actors.len()];
    for tick in progress::bar("Running", scenario.ticks.into(), "ticks").wrap_iter(1..=scenario.ticks) {
        scenario.step(tick)?;
        for event in scenario.world.events() {
            *events[event.agent.index() as usize].entry(event.kind.name()).or_default() += 1;
        }
        if let Some(tracer) = &mut tracer {
            tracer.write(&scenario, tick)?;
        }
        if let Some(recorder) = &mut recorder {
            recorder.record(&scenario, tick)?;
        }
    }
    scenario.warn_of_useless_props();

    if let Some((file, recorder)) = html.as_ref().zip(recorder) {
        let title = path.file_name().unwrap_or_default().to_string_lossy();
        output::write_file(file, recorder.html(&scenario, &title)?.as_bytes())?;
    }
    tracer.map(|tracer| tracer.file.finish()).transpose()?;
    let report = Report::of(&scenario, events);
    if json {
        output::print_json(&report)?;
    } else {
        output::print(&report.to_string())?;
        outputs().try_for_each(|file| output::print(&format!("Wrote {}", file.display())))?;
    }
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize)]
struct Report<'a> {
    ticks: u32,
    hash: String,
    agents: Vec<AgentReport<'a>>,
}

#[derive(Serialize)]
struct AgentReport<'a> {
    name: &'a str,
    position: [f32; 3],
    order: &'static str,
    /// How many it had of each kind.
    events: BTreeMap<&'static str, u64>,
}

impl<'a> Report<'a> {
    fn of(
        Scenario { world, actors, ticks, .. }: &'a Scenario<impl Map>,
        events: Vec<BTreeMap<&'static str, u64>>,
    ) -> Self {
        let agents = actors.iter().zip(world.agents()).zip(events).map(|((actor, agent), events)| AgentReport {
            name: &actor.name,
            position: agent.position().into(),
            order: agent.status().order.name(),
            events,
        });
        Self { ticks: *ticks, hash: format!("{:016x}", world.state_hash()), agents: agents.collect() }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Ran {} ticks; state hash {}", self.ticks, self.hash)?;
        let (listed, others) = self.agents.split_at(self.agents.len().min(MOST_LISTED));
        let width = listed.iter().map(|agent| agent.name.chars().count().min(40)).max().unwrap_or(0);
        for AgentReport { name, position: [x, y, z], order, events } in listed {
            let events: Vec<_> = events.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
            let row = format!("{name:width$}  at {x:7.2} {y:6.2} {z:7.2}  {order:6}  {}", events.join(", "));
            write!(out, "\n  {}", row.trim_end())?;
        }
        if others.is_empty() { Ok(()) } else { write!(out, "\n  and {} more; --json lists all", others.len()) }
    }
}

struct Tracer<'a> {
    file: WholeFile,
    path: &'a Path,
    /// Those that anyone has entered: a link may be gone from the map by the time that it is left.
    links: BTreeMap<LinkId, Link>,
}

#[derive(Serialize)]
struct TraceLine<'a> {
    tick: u32,
    positions: Vec<[f32; 3]>,
    events: Vec<TraceEvent<'a>>,
}

#[derive(Serialize)]
struct TraceEvent<'a> {
    agent: &'a str,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<u64>,
}

impl<'a> Tracer<'a> {
    fn create(path: &'a Path) -> Result<Self> {
        Ok(Self { file: WholeFile::create(path)?, path, links: BTreeMap::new() })
    }

    fn write(&mut self, Scenario { world, actors, .. }: &Scenario<impl Map>, tick: u32) -> Result<()> {
        let describe = |event: &Event| {
            let (index, reason) = match event.kind {
                EventKind::Reached(index) | EventKind::Skipped(index) => (Some(index), None),
                EventKind::Failed(failure) => (None, Some(failure.name())),
                EventKind::Arrived { fallback: true } => (None, Some("goal_off_map")),
                _ => (None, None),
            };
            let link = match event.kind {
                EventKind::EnteredLink(id) | EventKind::LeftLink(id) => {
                    self.links.extend(world.map().link(id).map(|link| (id, link)));
                    self.links.get(&id)
                }
                _ => None,
            };
            let (link, tag) = link.map(|link| (link.kind.name(), link.tag)).unzip();
            TraceEvent {
                agent: &actors[event.agent.index() as usize].name,
                kind: event.kind.name(),
                index,
                reason,
                link,
                tag,
            }
        };
        let positions = world.agents().map(|agent| agent.position().into()).collect();
        let line = serde_json::to_string(&TraceLine {
            tick,
            positions,
            events: world.events().iter().map(describe).collect(),
        })?;
        writeln!(self.file, "{line}").with_context(|| format!("{}: cannot be written", self.path.display()))
    }
}
