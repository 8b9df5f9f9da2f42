//! `wayfolk run`: simulates a scenario, and reports where everyone ended up.

mod saving;
mod trace;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use wayfolk::{AgentId, Displaced, Restored, SharedMap};
use wayfolk_tools::{Recording, Scenario};

use self::saving::Saved;
use self::trace::Tracer;
use crate::loading::{loader, with_loader};
use crate::{output, progress};

type World = wayfolk::World<SharedMap>;

/// How many events an agent has had, of each kind.
type EventCounts = BTreeMap<String, u64>;

/// The report for people stops after this many agents.
const MAX_LISTED: usize = 20;

#[derive(clap::Args, Default)]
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
    /// Threads to bake and step on; the result is the same with any number [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Write a snapshot, and run on
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Take the snapshot when this many ticks have run [default: at the end]
    #[arg(long, value_name = "TICK", requires = "save")]
    pub save_at: Option<u32>,
    /// Go on from a snapshot of this scenario
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// Take the snapshot even if the map or a tree has changed since, and list the agents that it affects
    #[arg(long, requires = "resume")]
    pub patched: bool,
}

impl Arguments {
    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.html.iter().chain(&self.trace).chain(&self.save)
    }
}

pub fn run(arguments: &Arguments, json: bool) -> Result<ExitCode> {
    for (number, file) in arguments.outputs().enumerate() {
        output::check_folder(file)?;
        ensure!(arguments.outputs().take(number).all(|other| other != file), "{} is named twice", file.display());
    }
    let saved = arguments.resume.as_ref().map(|file| Saved::read(file).with_context(|| file.display().to_string()));
    let saved = saved.transpose()?;
    let (world, scenario) = with_loader(|loader| {
        let mut loader = *loader;
        loader.threads = arguments.threads;
        loader.will_resume = saved.is_some();
        loader.scenario(&arguments.scenario)
    })?;
    play(world, scenario, saved, arguments, json)
}

fn play(
    mut world: World,
    mut scenario: Scenario,
    saved: Option<Saved>,
    arguments: &Arguments,
    json: bool,
) -> Result<ExitCode> {
    let Arguments { scenario: path, html, trace, save, resume, .. } = arguments;
    if arguments.outputs().any(|file| file.exists()) {
        for input in loader().inputs(path)?.iter().flatten().chain([path]) {
            arguments.outputs().try_for_each(|file| output::check_distinct(input, file))?;
        }
    }
    let mut events = vec![EventCounts::new(); scenario.actors().len()];
    let mut restored = Restored::default();
    if let Some((file, saved)) = resume.as_ref().zip(saved) {
        html.iter().chain(trace).try_for_each(|output| output::check_distinct(file, output))?;
        (events, restored) =
            saved.resume(&mut world, &mut scenario, arguments.patched).with_context(|| file.display().to_string())?;
    }
    let first = scenario.tick();
    let last = scenario.ticks();
    let save_at = arguments.save_at.unwrap_or(last);
    ensure!((first..=last).contains(&save_at), "--save-at is {save_at}, but this run goes from tick {first} to {last}");
    world.set_threads(arguments.threads.unwrap_or(0));

    let mut tracer = trace.as_deref().map(|file| Tracer::create(file, &world)).transpose()?;
    let title = path.file_name().unwrap_or_default().to_string_lossy();
    let recording = html.is_some().then(|| Recording::of_scenario(&mut world, &scenario, &title));
    let mut snapshot = save.as_ref().filter(|_| save_at == first).map(|_| saving::save(&world, &scenario, &events));
    for tick in progress::bar("Running", (last - first).into(), "ticks").wrap_iter(first + 1..=last) {
        scenario.begin_tick(&mut world)?;
        recording.iter().for_each(|recording| recording.follow(&scenario));
        world.step(1.0 / scenario.tick_rate())?;
        for event in world.events() {
            if let Some(counts) = events.get_mut(event.agent.index() as usize) {
                *counts.entry(event.kind.name().to_owned()).or_default() += 1;
            }
        }
        if let Some(tracer) = &mut tracer {
            tracer.write(&world, &scenario)?;
        }
        if save.is_some() && tick == save_at {
            snapshot = Some(saving::save(&world, &scenario, &events));
        }
    }
    scenario.unusable().iter().for_each(|warning| output::tell("warning", warning));

    if let Some((file, recording)) = html.as_ref().zip(recording) {
        output::write_file(file, recording.to_html().as_bytes())?;
    }
    if let Some(tracer) = tracer {
        tracer.finish()?;
    }
    if let Some((file, bytes)) = save.as_ref().zip(snapshot) {
        output::write_file(file, &bytes?)?;
    }
    let report = Report::of(&world, &scenario, events, arguments.patched.then_some(&restored));
    if json {
        output::print_json(&report)?;
    } else {
        output::print(&report.to_string())?;
        arguments.outputs().try_for_each(|file| output::print(&format!("Wrote {}", file.display())))?;
    }
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize)]
struct Report<'a> {
    ticks: u32,
    hash: String,
    agents: Vec<AgentReport<'a>>,
    /// Only with `--patched`.
    #[serde(skip_serializing_if = "Option::is_none")]
    displaced: Option<Vec<DisplacedReport<'a>>>,
    /// Likewise: the agents whose trees had changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    restarted: Option<Vec<&'a str>>,
}

#[derive(Serialize)]
struct DisplacedReport<'a> {
    name: &'a str,
    from: [f32; 3],
    to: [f32; 3],
}

#[derive(Serialize)]
struct AgentReport<'a> {
    name: &'a str,
    position: [f32; 3],
    order: &'static str,
    /// Why it stands still, if something is wrong or in its way.
    #[serde(skip_serializing_if = "Option::is_none")]
    stuck: Option<String>,
    events: EventCounts,
}

impl<'a> Report<'a> {
    fn of(world: &World, scenario: &'a Scenario, events: Vec<EventCounts>, restored: Option<&Restored>) -> Self {
        let actors = scenario.actors();
        let agents = actors.iter().zip(world.agents()).zip(events).map(|((actor, agent), events)| AgentReport {
            name: &actor.name,
            position: agent.position().into(),
            order: agent.status().order.name(),
            stuck: world.why(agent.id(), scenario.names()).ok().filter(|why| why.is_stuck).map(|why| why.sentence),
            events,
        });
        let name = |id: &AgentId| actors[id.index() as usize].name.as_str();
        let describe = |moved: &Displaced| DisplacedReport {
            name: name(&moved.agent),
            from: moved.from.as_vec3().into(),
            to: moved.to.as_vec3().into(),
        };
        Self {
            ticks: scenario.ticks(),
            hash: format!("{:016x}", world.state_hash()),
            agents: agents.collect(),
            displaced: restored.map(|restored| restored.displaced.iter().map(describe).collect()),
            restarted: restored.map(|restored| restored.restarted.iter().map(name).collect()),
        }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for DisplacedReport { name, from, to } in self.displaced.iter().flatten() {
            writeln!(out, "{name} had to move from {from:.2?} to {to:.2?}")?;
        }
        for name in self.restarted.iter().flatten() {
            writeln!(out, "{name} starts its tree afresh, since that has changed")?;
        }
        write!(out, "Ran {} ticks; state hash {}", self.ticks, self.hash)?;
        let (listed, others) = self.agents.split_at(self.agents.len().min(MAX_LISTED));
        let width = listed.iter().map(|agent| agent.name.chars().count().min(40)).max().unwrap_or(0);
        for AgentReport { name, position: [x, y, z], order, events, stuck } in listed {
            let events: Vec<_> = events.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
            let row = format!("{name:width$}  at {x:7.2} {y:6.2} {z:7.2}  {order:6}  {}", events.join(", "));
            write!(out, "\n  {}", row.trim_end())?;
            stuck.iter().try_for_each(|sentence| write!(out, "\n      {sentence}"))?;
        }
        if others.is_empty() { Ok(()) } else { write!(out, "\n  and {} more; --json lists all", others.len()) }
    }
}
