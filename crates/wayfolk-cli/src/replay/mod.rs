//! Records a run, and writes it as one HTML file that needs nothing else.
//!
//! The recording is JSON, whose shape `page/recording.js` describes. Names go into the page only inside it.

mod cones;

use std::collections::BTreeMap;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::json;
use wayfolk::behavior::Runner;
use wayfolk::{Agent, Grid, Level, Map, NavMesh, Target, export};

use self::cones::Cones;
use crate::scenario::Scenario;

/// A longer or more crowded run keeps only every few ticks, which holds the poses to about 20 MB.
const MOST_POSES: u64 = 1_000_000;
const PLAIN_OBJECT: &str = "#c9c4b8";
const GRID_COLORS: [(&str, &str); 4] =
    [("floor", "#b9c7a5"), ("cheap", "#dcc9a0"), ("costly", "#7fa387"), ("wall", "#9aa0aa")];
const GROUP_COLORS: [&str; 6] = ["#2f6fe0", "#e0312f", "#1f9d55", "#d99a1c", "#8a4fd8", "#12a5c9"];

/// Each module comes after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("page/recording.js"),
    include_str!("page/camera.js"),
    include_str!("page/figures.js"),
    include_str!("page/renderer.js"),
    include_str!("page/stage.js"),
    include_str!("page/player.js"),
];

/// A kind of map that a replay can show.
pub trait Shown: Map {
    /// The colours of the objects that [`look`](Self::look) gives.
    const COLORS: &[(&str, &str)] = &[];

    /// Where agents can walk.
    fn floor(&self) -> Result<Level>;

    /// What to show if it was not made from a level, and is more than its floor.
    fn look(&self) -> Result<Option<Level>> {
        Ok(None)
    }
}

impl Shown for NavMesh {
    fn floor(&self) -> Result<Level> {
        Ok(self.view().to_triangles())
    }
}

impl Shown for Grid {
    const COLORS: &[(&str, &str)] = &GRID_COLORS;

    fn floor(&self) -> Result<Level> {
        Ok(export::grid_floor(self)?)
    }

    fn look(&self) -> Result<Option<Level>> {
        Ok(Some(export::grid_level(self)?))
    }
}

/// What an agent is doing, from this time until the next note.
#[derive(Serialize)]
struct Note {
    time: f64,
    doing: String,
    sees: Option<u32>,
}

pub struct Recorder {
    ticks_per_frame: u32,
    poses: Vec<u8>,
    notes: Vec<Vec<Note>>,
    cones: Cones,
    navmesh: Level,
    phases: Vec<serde_json::Value>,
}

impl Recorder {
    /// Starts with the scenario as it stands before its first tick.
    pub fn new(scenario: &Scenario<impl Shown>) -> Result<Self> {
        let navmesh = scenario.world.map().floor()?;
        let extent = navmesh.bounds().map_or(1.0, |[low, high]| low.distance(high));
        let poses = u64::from(scenario.ticks) * scenario.actors.len() as u64;
        let phases = scenario.timeline.phase().map(|first| (0, first)).into_iter().chain(scenario.timeline.phases());
        let mut recorder = Self {
            ticks_per_frame: u32::try_from(poses.div_ceil(MOST_POSES).max(1)).unwrap_or(u32::MAX),
            poses: Vec::new(),
            notes: scenario.actors.iter().map(|_| Vec::new()).collect(),
            cones: Cones::new(scenario, extent.into()),
            navmesh,
            phases: phases
                .map(|(tick, name)| json!({ "time": tick as f64 / scenario.tick_rate, "name": name }))
                .collect(),
        };
        recorder.record(scenario, 0).map(|()| recorder)
    }

    pub fn record(&mut self, scenario: &Scenario<impl Shown>, tick: u32) -> Result<()> {
        self.cones.record(scenario, tick)?;
        if !tick.is_multiple_of(self.ticks_per_frame) && tick != scenario.ticks {
            return Ok(());
        }
        for (agent, notes) in scenario.world.agents().zip(&mut self.notes) {
            let status = agent.status();
            let pose = status.position.to_array().into_iter().chain([status.heading]);
            self.poses.extend(pose.flat_map(f32::to_le_bytes));
            let running: Vec<_> =
                scenario.world.runner(agent.id()).into_iter().flat_map(Runner::running).take(3).collect();
            let doing = if running.is_empty() { status.order.name().to_owned() } else { running.join(" + ") };
            let sees = seen_agent(agent);
            if notes.last().is_none_or(|last| last.doing != doing || last.sees != sees) {
                notes.push(Note { time: f64::from(tick) / scenario.tick_rate, doing, sees });
            }
        }
        Ok(())
    }

    pub fn html<M: Shown>(&self, scenario: &Scenario<M>, title: &str) -> Result<String> {
        let (map, navmesh) = (scenario.world.map(), &self.navmesh);
        let look = map.look()?;
        let level = scenario.level.as_ref().or(look.as_ref()).unwrap_or(navmesh);
        let chosen = scenario.colors.iter().map(|(name, color)| (name.as_str(), color.as_str()));
        let runs = triangles_by_color(level, &M::COLORS.iter().copied().chain(chosen).collect());
        let actors = scenario.actors.iter().zip(scenario.world.agents()).zip(&self.notes).map(|((actor, agent), notes)| {
            let color = actor.color.as_deref().unwrap_or(GROUP_COLORS[actor.group % GROUP_COLORS.len()]);
            let body = agent.body(map);
            json!({ "name": actor.name, "color": color, "radius": body.radius, "height": body.height, "notes": notes })
        });
        let paints = runs.iter().map(|(color, triangles)| json!({ "color": color, "triangles": triangles.len() }));
        let recording = json!({
            "title": title,
            "seconds": f64::from(scenario.ticks) / scenario.tick_rate,
            "frameSeconds": f64::from(self.ticks_per_frame) / scenario.tick_rate,
            "poses": BASE64_STANDARD.encode(&self.poses),
            "actors": actors.collect::<Vec<_>>(),
            "phases": self.phases,
            "cones": self.cones.to_json(scenario.tick_rate),
            "level": packed(level.vertices(), runs.values().flatten()),
            "paints": paints.collect::<Vec<_>>(),
            "navmesh": packed(navmesh.vertices(), navmesh.triangles()),
        });
        Ok(page(&serde_json::to_string(&recording)?))
    }
}

fn seen_agent(agent: &Agent) -> Option<u32> {
    match agent.last_seen()?.source {
        Target::Agent(seen) if agent.sees_target() => Some(seen.index()),
        _ => None,
    }
}

fn triangles_by_color<'a>(level: &Level, colors: &BTreeMap<&str, &'a str>) -> BTreeMap<&'a str, Vec<[u32; 3]>> {
    let mut runs = BTreeMap::<_, Vec<_>>::new();
    for (name, triangles) in level.objects() {
        runs.entry(colors.get(name).copied().unwrap_or(PLAIN_OBJECT))
            .or_default()
            .extend(&level.triangles()[triangles]);
    }
    runs
}

fn packed<'a>(vertices: &[[f32; 3]], triangles: impl IntoIterator<Item = &'a [u32; 3]>) -> serde_json::Value {
    let vertices: Vec<_> = vertices.iter().flatten().flat_map(|coordinate| coordinate.to_le_bytes()).collect();
    let triangles: Vec<_> = triangles.into_iter().flatten().flat_map(|index| index.to_le_bytes()).collect();
    json!({ "vertices": BASE64_STANDARD.encode(vertices), "triangles": BASE64_STANDARD.encode(triangles) })
}

fn page(recording: &str) -> String {
    // Joined into one module, they have nothing left to import.
    let code: Vec<_> =
        MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import ")).collect();
    // With no `<` left, no name can end the script element or start another.
    let recording = recording.replace('<', "\\u003c");
    let scripts = format!(
        "<script id=\"recording\" type=\"application/json\">{recording}</script>\n<script type=\"module\">\n{}\n</script>",
        code.join("\n")
    );
    include_str!("page/page.html")
        .replacen("<!-- style -->", concat!("<style>\n", include_str!("page/style.css"), "</style>"), 1)
        .replacen("<!-- scripts -->", &scripts, 1)
}
