//! Worlds. One borrows its map for each call, and first takes notice of any change made to it since the last.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use wayfolk::behavior::Tree;
use wayfolk::sight::Scenery;
use wayfolk::{
    Agent, AnyMap, Blocker, Event, EventKind, OpenGround, Restored, SharedMap, Snapshot, VolumeId, World, WorldSettings,
};

use super::definitions;
use super::leaves::{self, WorldTree};
use crate::boundary::{Answer, Argument, Arguments, Data, Fault, Result, handles, list, no_such_operation, record};
use crate::maps::options::level;
use crate::maps::shared::{Handled, Shelf};
use crate::minds::{sight, trees};

pub struct Stage {
    world: RefCell<World<SharedMap>>,
    pub shelf: Rc<Shelf>,
    edits_seen: Cell<u64>,
}

impl Stage {
    pub fn enter<T>(self: &Rc<Self>, act: impl FnOnce(&mut World<SharedMap>) -> Result<T>) -> Result<T> {
        let mut world = handles::write(&self.world)?;
        let map = self.shelf.map.borrow_mut().take_if(|map| Arc::strong_count(map) == 1).ok_or(Fault::Busy)?;
        world.map_unnoticed().0 = Some(map);
        if self.edits_seen.replace(self.shelf.edits.get()) != self.shelf.edits.get() {
            world.edit_map(|_| ());
        }
        let result = leaves::on_stage(self, || act(&mut world));
        self.shelf.map.replace(world.map_unnoticed().0.take());
        result
    }
}

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    let mut next = |name| arguments.next(name);
    match verb {
        "new" => new(next("map"), next("options").object()?),
        "compileTree" => {
            let tree: Tree = trees::compile(next("definition"), next("subtrees"))?;
            let tree = leaves::bind(&tree, next("serial").whole()?, &next("names").each(Argument::text)?)?;
            let name = next("options").object()?.field("name").maybe(Argument::text)?;
            Ok(handles::keep(name.map(|name| tree.named(name)).unwrap_or(tree)))
        }
        "addressOfTree" => Ok(next("tree").handle::<WorldTree>()?.address().into()),
        "attachment" => Ok(Snapshot::from_bytes(next("snapshot").bytes()?)?.attachment().to_vec().into()),
        _ => {
            let stage = next("world").handle::<Stage>()?;
            let answer = stage.enter(|world| act(world, verb, arguments))?;
            if verb == "restore" {
                // It may have changed the map, under any other world too.
                stage.shelf.edits.update(|edits| edits + 1);
                stage.edits_seen.set(stage.shelf.edits.get());
            }
            Ok(answer)
        }
    }
}

fn new(map: Argument, options: Argument) -> Answer {
    let shelf = map.maybe(Argument::handle::<Shelf>)?.unwrap_or_else(|| Rc::new(Shelf::new(AnyMap::Open(OpenGround))));
    let mut settings = WorldSettings::default();
    options.field("seed").set(&mut settings.seed, Argument::whole)?;
    options.field("maxAgents").set(&mut settings.max_agents, Argument::whole)?;
    settings.planning_budget = options.field("planningBudget").maybe(Argument::whole)?;
    let mut world = World::with_settings(shelf.share()?, &settings);
    *world.map_unnoticed() = SharedMap::default();
    Ok(handles::keep(Stage { world: world.into(), edits_seen: shelf.edits.clone(), shelf }))
}

fn act(world: &mut World<SharedMap>, verb: &str, mut arguments: Arguments) -> Answer {
    let mut next = |name| arguments.next(name);
    Ok(match verb {
        "step" => world.step(next("seconds").amount()?)?.into(),
        "poses" => poses(world),
        "spawn" => {
            let definition = definitions::agent(next("options"), &|point| world.map().stand(point, 0.0))?;
            world.spawn(definition)?.into()
        }
        "agents" => Data::list_of(world.agents().map(|agent| agent.id())),
        "events" => Data::list_of(world.events().iter().map(event)),
        "addressesOfTrees" => {
            let runners = world.agents().filter_map(|agent| world.runner(agent.id()));
            Data::list_of(runners.map(|runner| runner.tree().address()).collect::<BTreeSet<_>>())
        }
        "agentsInCircle" => {
            Data::list_of(world.scene().agents_in_circle(next("center").point()?, next("radius").limit()?))
        }
        "agentsInBox" => Data::list_of(world.scene().agents_in_box(next("corner").point()?, next("opposite").point()?)),
        "nearestAgent" => {
            let point = world.map().stand(next("point"), 0.0)?;
            let team = next("team").maybe(Argument::whole::<u8>)?;
            let id_of = |agent: Argument| match *agent.data {
                Data::Agent(id) => Ok(id),
                _ => Err(agent.wrong_type("an agent of a world")),
            };
            let except = next("except").maybe(id_of)?;
            let accept = |agent: &Agent| Some(agent.id()) != except && (team.is_none() || agent.team() == team);
            world.scene().nearest_agent(point, accept).into()
        }
        "finishOpening" => world.finish_opening(VolumeId::from_number(next("door").whole()?)).into(),
        "openedDoors" => Data::list_of(world.opened_doors().map(VolumeId::number)),
        "makeNoise" => world.make_noise(world.map().stand(next("position"), 0.0)?, next("range").amount()?)?.into(),
        "setScenery" => world.set_scenery(Scenery::new(&level(next("level"))?)).into(),
        "stateHash" => format!("{:016x}", world.state_hash()).into(),
        "snapshot" => {
            let mut snapshot = world.snapshot();
            snapshot.attach(next("attachment").maybe(Argument::bytes)?.unwrap_or_default());
            snapshot.to_bytes().into()
        }
        "restore" | "restorePatched" => {
            let snapshot = Snapshot::from_bytes(next("snapshot").bytes()?)?;
            let trees = next("trees").each(|tree| Ok(WorldTree::clone(&*tree.handle()?)))?;
            if verb == "restore" {
                return Ok(world.restore(&snapshot, &trees)?.into());
            }
            let Restored { displaced, restarted, .. } = world.restore_patched(&snapshot, &trees)?;
            let moves = displaced.iter().map(|moved| record! { agent: moved.agent, from: moved.from, to: moved.to });
            record! { displaced: Data::list_of(moves), restarted: Data::list_of(restarted) }
        }
        _ => match verb.strip_prefix("sight.") {
            Some(verb) => sight::edit(world.sight_obstacles_mut(), verb, arguments)?,
            None => return no_such_operation(verb),
        },
    })
}

/// The positions, headings and generations by slot, and then the time and the number of agents.
fn poses(world: &World<SharedMap>) -> Data {
    let (mut positions, mut headings) = (Vec::with_capacity(3 * world.len()), Vec::with_capacity(world.len()));
    let mut generations = Vec::with_capacity(world.len());
    for agent in world.agents() {
        generations.resize(agent.id().index() as usize, u32::MAX);
        generations.push(agent.id().generation());
        headings.resize(agent.id().index() as usize, f32::NAN);
        positions.resize(3 * headings.len(), f32::NAN);
        headings.push(agent.heading());
        positions.extend(agent.position().to_array());
    }
    list![Data::Floats(positions), Data::Floats(headings), Data::Indices(generations), world.time(), world.len()]
}

fn event(&Event { agent, order, kind, .. }: &Event) -> Data {
    let details = match kind {
        EventKind::Arrived { fallback } => record! { fallback: fallback },
        EventKind::Failed(failure) => record! { reason: failure.name() },
        EventKind::Reached(index) | EventKind::Skipped(index) => record! { index: index },
        EventKind::EnteredLink(link) | EventKind::LeftLink(link) => record! { link: link.number() },
        EventKind::Blocked(blocker @ Blocker::Agent(by)) => record! { reason: blocker.name(), by: by },
        EventKind::Blocked(blocker) => record! { reason: blocker.name() },
        EventKind::Discovered { mark, taken } => record! { mark: mark.number(), taken: taken },
        EventKind::Seen(target) | EventKind::LostSight(target) => record! { target: target },
        EventKind::Heard(by) => record! { by: by },
        EventKind::OpeningDoor(door) | EventKind::ClosedDoor(door) => record! { door: door.number() },
        _ => record! {},
    };
    record! { type: kind.name(), agent: agent, order: order.number() }.with(details)
}
