//! Loading a scenario as a world, and running it.

use wayfolk::Map;
use wayfolk_tools::{KnownMap, MapRef, Playback, Scenario};

use super::inspection::texts;
use super::scenario_files::{BuiltMapId, ScenarioFiles};
use super::state::Tools;
use crate::boundary::objects::ObjectId;
use crate::boundary::{Error, Optional, Out, Result, Slice, Text};
use crate::files::FileKind;
use crate::maps::ground::Ground;
use crate::maps::shared::MapId;
use crate::value::AgentId;
use crate::world::access::{Access, WorldId};
use crate::world::leaves::run_leaf;

/// How a scenario is started.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScenarioDef {
    /// For an editor: an agent that starts off the map is put on the nearest ground, and a mark that cannot be painted
    /// is left out. Each gives a warning in place of an error.
    pub lenient: bool,
    /// Keep checkpoints, so that it can go back, and each agent's latest events and transitions.
    pub rewinds: bool,
}

/// A scenario before its first tick. Destroy both ids.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LoadedScenario {
    pub world: WorldId,
    pub map: MapId,
    pub kind: FileKind,
    /// How many the file asks for.
    pub ticks: u32,
    pub tick_rate: f64,
}

/// An agent, as a scenario knows it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Actor {
    pub agent: AgentId,
    pub name: Text,
    /// The index of its `[[agent]]` table.
    pub group: u32,
    /// As `0xRRGGBB`.
    pub color: u32,
    /// The name of its tree's file, or null.
    pub tree: Text,
}

/// One thing that happened to an agent, in words.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HistoryEntry {
    pub time: f64,
    pub text: Text,
    /// Whether it is of the agent's tree, and not an event.
    pub is_transition: bool,
}

/// Reads a scenario, and makes its world: on the `built` map if one is given.
pub fn scenario_load(
    path: Text,
    files: &ScenarioFiles,
    built: Optional<BuiltMapId>,
    def: &ScenarioDef,
) -> Result<LoadedScenario> {
    let built = built.get().map(BuiltMapId::get).transpose()?;
    let (mut world, scenario) = files.with_loader(|mut loader| {
        loader.is_lenient = def.lenient;
        loader.scenario_with::<Ground>(path.str(), built.as_deref(), &|_| {})
    })?;
    world.set_external_leaves(run_leaf);
    let kind = match world.map().known() {
        Some(MapRef::Grid(_)) => FileKind::Grid,
        Some(MapRef::Surface(_)) => FileKind::Surface,
        _ => FileKind::Navmesh,
    };
    let map = world.map().new_id().ok_or_else(|| Error::invalid("the scenario has no map"))?;
    let loaded = LoadedScenario {
        world: WorldId::of(world),
        map,
        kind,
        ticks: scenario.ticks(),
        tick_rate: scenario.tick_rate(),
    };
    loaded.world.enter(|access| {
        access.with_tools(|tools| {
            tools.names = scenario.names().clone();
            tools.scenario = Some((scenario, def.rewinds.then(Playback::default)));
        });
        Ok(loaded)
    })
}

fn no_scenario() -> Error {
    Error::invalid("this world is not a scenario's, or one of its leaves is running")
}

fn read<R>(world: WorldId, read: impl FnOnce(&Scenario, Option<&Playback>) -> R) -> Result<R> {
    let read =
        |tools: &mut Tools| tools.scenario.as_ref().map(|(scenario, playback)| read(scenario, playback.as_ref()));
    world.enter(|access| access.with_tools(read).ok_or_else(no_scenario))
}

/// In the order of the file.
pub fn scenario_actors(world: WorldId, out: &mut Out) -> Result<Slice<Actor>> {
    read(world, |scenario, _| {
        out.each(scenario.actors(), |out, actor| Actor {
            agent: actor.id.into(),
            name: out.text(&actor.name),
            group: actor.group as u32,
            color: actor.color,
            tree: actor.tree.as_ref().map_or_else(Text::default, |name| out.text(name)),
        })
    })
}

/// Takes up to `most_steps` toward a tick, with the file's changes, and gives the tick that it has reached. Only one
/// that `rewinds` goes back.
pub fn scenario_seek(world: WorldId, tick: u32, most_steps: u32) -> Result<u32> {
    world.enter_at_rest("step", |access| {
        let (mut scenario, mut playback) = access.with_tools(|tools| tools.scenario.take()).ok_or_else(no_scenario)?;
        let result = match &mut playback {
            Some(playback) => playback.seek(&mut scenario, access.world, tick, most_steps).map_err(Error::from),
            None if tick < scenario.tick() => Err(Error::invalid("only a scenario that `rewinds` can go back")),
            None => (0..most_steps.min(tick - scenario.tick())).try_for_each(|_| step(access, &mut scenario)),
        };
        access.show_all();
        let reached = scenario.tick();
        access.with_tools(|tools| {
            follow_names(tools, &scenario);
            tools.scenario = Some((scenario, playback));
        });
        result.map(|()| reached)
    })
}

fn step(access: &mut Access, scenario: &mut Scenario) -> Result<()> {
    scenario.begin_tick(access.world)?;
    access.with_tools(|tools| tools.recording.iter().for_each(|recording| recording.follow(scenario)));
    Ok(access.world.step(1.0 / scenario.tick_rate())?)
}

/// A change may have put something new on the map. The game's own names stay.
fn follow_names(tools: &mut Tools, scenario: &Scenario) {
    let own = scenario.names();
    if own.volumes.iter().any(|(id, name)| tools.names.volumes.get(id) != Some(name)) || own.links != tools.names.links
    {
        let names = std::sync::Arc::make_mut(&mut tools.names);
        names.volumes.extend(own.volumes.clone());
        names.links.extend(own.links.clone());
    }
}

/// Of a scenario that `rewinds`: an agent's latest events, and then its tree's latest transitions, each oldest first.
pub fn scenario_history(world: WorldId, agent: AgentId, out: &mut Out) -> Result<Slice<HistoryEntry>> {
    read(world, |_, playback| {
        let entries: Vec<_> = playback.into_iter().flat_map(|playback| playback.entries(agent.into())).collect();
        out.each(entries, |out, entry| HistoryEntry {
            time: entry.time,
            text: out.text(&entry.text),
            is_transition: entry.is_transition,
        })
    })
}

/// A warning for each link that no agent's size could use so far, and each obstacle, door or cost layer that has not
/// been near their ground.
pub fn scenario_unusable(world: WorldId, out: &mut Out) -> Result<Slice<Text>> {
    read(world, |scenario, _| texts(out, &scenario.unusable()))
}

/// A number that changes whenever the world's map or its marks do.
pub fn world_map_revision(world: WorldId) -> Result<u64> {
    world.enter(|access| {
        let map = access.world.map();
        Ok(map.revision() + map.features().marks.map_or(0, |marks| marks.revision()))
    })
}
