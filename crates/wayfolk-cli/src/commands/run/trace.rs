//! `--trace`: a line of JSON for each tick.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use wayfolk::{AgentId, Blocker, Event, EventKind, Link, LinkId, Map, OrderId, World};
use wayfolk_tools::Scenario;

use crate::output::WholeFile;

pub struct Tracer<'a> {
    file: WholeFile,
    path: &'a Path,
    /// Those that anyone has entered: a link may be gone from the map by the time that it is left.
    links: BTreeMap<LinkId, Link>,
    /// For each agent, the last of its orders that turned aside to a mark.
    diverted: BTreeMap<AgentId, OrderId>,
}

#[derive(Serialize)]
struct TraceLine<'a> {
    tick: u32,
    positions: Vec<[f32; 3]>,
    /// In degrees.
    headings: Vec<f32>,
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
    by: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    door: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    taken: Option<bool>,
}

impl<'a> Tracer<'a> {
    pub fn create(path: &'a Path, world: &World<impl Map>) -> Result<Self> {
        let diverted = world.agents().filter_map(|agent| Some((agent.id(), agent.errand().and(agent.order_id())?)));
        Ok(Self { file: WholeFile::create(path)?, path, links: BTreeMap::new(), diverted: diverted.collect() })
    }

    pub fn finish(self) -> Result<()> {
        self.file.finish()
    }

    pub fn write(&mut self, world: &World<impl Map>, scenario: &Scenario) -> Result<()> {
        let names = scenario.names();
        let describe = |event: &Event| {
            let (index, reason) = match event.kind {
                EventKind::Reached(index) | EventKind::Skipped(index) => (Some(index), None),
                EventKind::Waiting { stop, .. } => (Some(stop), None),
                EventKind::Failed(failure) => (None, Some(failure.name())),
                EventKind::Blocked(blocker) => (None, Some(blocker.name())),
                EventKind::Arrived { .. } if self.diverted.get(&event.agent) == Some(&event.order) => {
                    (None, Some("mark"))
                }
                EventKind::Arrived { fallback: true } => (None, Some("goal_off_map")),
                _ => (None, None),
            };
            let link = match event.kind {
                EventKind::EnteredLink(id) | EventKind::LeftLink(id) => {
                    if let Some(link) = world.map().features().links.and_then(|links| links.link(id)) {
                        self.links.insert(id, link);
                    }
                    self.links.get(&id)
                }
                _ => None,
            };
            let (link, tag) = link.map(|link| (link.kind.name(), link.tag)).unzip();
            let found = if let EventKind::Discovered { mark, taken } = event.kind {
                Some((mark.number(), taken))
            } else {
                None
            };
            let (mark, taken) = found.unzip();
            if taken == Some(true) {
                self.diverted.insert(event.agent, event.order);
            }
            let name = |id: AgentId| names.agents.get(&id).map(String::as_str);
            TraceEvent {
                agent: name(event.agent).unwrap_or_default(),
                by: match event.kind {
                    EventKind::Blocked(Blocker::Agent(other)) | EventKind::Heard(Some(other)) => name(other),
                    _ => None,
                },
                target: match event.kind {
                    EventKind::Seen(target) | EventKind::LostSight(target) => target.and_then(name),
                    _ => None,
                },
                door: match event.kind {
                    EventKind::OpeningDoor(door) | EventKind::ClosedDoor(door) => {
                        names.volumes.get(&door).map(String::as_str)
                    }
                    _ => None,
                },
                kind: event.kind.name(),
                index,
                reason,
                link,
                tag,
                mark,
                taken,
            }
        };
        let positions = world.agents().map(|agent| agent.position().into()).collect();
        let line = serde_json::to_string(&TraceLine {
            tick: scenario.tick(),
            positions,
            headings: world.agents().map(|agent| agent.heading().to_degrees()).collect(),
            events: world.events().iter().map(describe).collect(),
        })?;
        writeln!(self.file, "{line}").with_context(|| format!("{}: cannot be written", self.path.display()))
    }
}
