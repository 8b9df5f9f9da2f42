//! Going back, or on, to a snapshot.

use wayfolk_behavior::BoundTree;
use wayfolk_core::map::Change;
use wayfolk_core::sort::CompactSort;
use wayfolk_core::stored::{Stored, read_list};
use wayfolk_core::way::Reader;
use wayfolk_core::{AgentId, DVec3, Map, Place, Rng, stored};
use wayfolk_sight::Obstacles;

use super::library::{Library, Tree};
use super::queue::Queue;
use super::snapshot::{RELEASE, Snapshot, SnapshotError};
use super::state::{Counts, LinkDirection, Profiles, TreeRunner, World};
use crate::agent::{Agent, Duties, Lasting};
use crate::crowd::Bodies;
use crate::event::Event;
use crate::geometry::{is_displaced, place_after_change};
use crate::open_doors::OpenDoors;
use crate::scene::Scene;
use crate::senses::Noises;
use crate::squad::Squad;
use crate::tactics::Tactics;

/// The first version that holds trees' names and open doors, and the first with claims and queries.
const WITH_NAMES: u32 = 3;
const WITH_TACTICS: u32 = 4;
/// The first with platforms and an airspace.
const WITH_LAYERS: u32 = 5;

/// What [`World::restore_patched`] could not restore as it was.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Restored {
    /// The agents that had to move, since their ground has gone or is now too near a wall.
    pub displaced: Vec<Displaced>,
    /// The agents whose trees have changed, and start afresh.
    pub restarted: Vec<AgentId>,
}

/// An agent that had to move, since the map has changed under the place where it was saved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Displaced {
    /// The agent.
    pub agent: AgentId,
    /// Where it stood; on a link, where it was to land.
    pub from: DVec3,
    /// Where it stands, or will land, now.
    pub to: DVec3,
}

/// The lasting part of a world, before its agents.
struct Setting {
    random: Rng,
    max_agents: u32,
    planning_budget: Option<u64>,
    edits: u64,
    vacant_ids: Vec<AgentId>,
    last_events: Vec<Event>,
    noises: Noises,
    obstacles: Obstacles,
}

stored!(struct Setting { random, max_agents, planning_budget, edits, vacant_ids, last_events, noises, obstacles });

/// The exact part of a world, before its agents.
#[derive(Default)]
struct Bookkeeping {
    steps: u32,
    debts: [u64; 3],
    first_slot: u32,
    link_directions: Vec<LinkDirection>,
    squads: Vec<Squad>,
}

stored!(struct Bookkeeping { steps, debts, first_slot, link_directions, squads });

/// The agents of a snapshot.
struct Residents<M: Map> {
    bodies: Bodies<Agent>,
    /// By slot.
    runners: Vec<Option<TreeRunner<M>>>,
    restarted: Vec<AgentId>,
}

impl<M: Map> World<M> {
    /// Goes back, or on, to a snapshot of a world on the same map. If it fails, nothing has changed.
    ///
    /// `trees` are those that the snapshot's agents run, unless an agent of this world is running them too. No function
    /// of a tree's is called.
    ///
    /// Another release may have baked the level differently. So its snapshot is also taken by a baked navmesh that fits
    /// what the snapshot shows of its level, as [`restore_patched`](Self::restore_patched) would take it.
    pub fn restore(&mut self, snapshot: &Snapshot, trees: &[BoundTree<Agent, Scene<M>>]) -> Result<(), SnapshotError> {
        self.restore_if(snapshot, trees, false).map(drop)
    }

    /// As [`restore`](Self::restore), in a game whose map or trees may have been patched since the snapshot.
    ///
    /// On a patched map all agents plan their routes again. An agent whose tree has changed starts the new one afresh,
    /// and keeps all else. That is the one with the old tree's [name](BoundTree::named), or the one that the agent runs
    /// now, or the only one of `trees` that no other agent's fits.
    pub fn restore_patched(
        &mut self,
        snapshot: &Snapshot,
        trees: &[BoundTree<Agent, Scene<M>>],
    ) -> Result<Restored, SnapshotError> {
        self.restore_if(snapshot, trees, true)
    }

    fn restore_if(
        &mut self,
        snapshot: &Snapshot,
        trees: &[Tree<M>],
        may_be_patched: bool,
    ) -> Result<Restored, SnapshotError> {
        let is_same_base = snapshot.base_hash == self.map().base_hash();
        let is_same_release = snapshot.release == RELEASE.as_bytes();
        let needs_same_level = !is_same_base && !may_be_patched;
        if needs_same_level && is_same_release {
            return Err(SnapshotError::OtherMap);
        }

        // All that can fail comes before anything changes.
        let input = &mut Reader::new(&snapshot.lasting, 0);
        let setting = Setting::read(input);
        let Residents { mut bodies, mut runners, restarted } =
            self.read_agents(input, snapshot.version, &setting, (trees, may_be_patched))?;
        let open_doors = if snapshot.version >= WITH_NAMES { OpenDoors::read(input) } else { OpenDoors::default() };
        let mut tactics = Tactics::default();
        if snapshot.version >= WITH_TACTICS {
            tactics.read(input);
        }
        let layers: [Option<Vec<u8>>; 2] =
            if snapshot.version >= WITH_LAYERS { Stored::read(input) } else { [None, None] };
        input.require(setting.edits < 1 << 63 && input.is_at_end(), "a section has the wrong length");
        input.check()?;
        if needs_same_level {
            let feet: Vec<_> = bodies
                .owners
                .iter()
                .flatten()
                .filter_map(|agent| agent.walker.place().ok().map(Place::point))
                .collect();
            if !self.map().features().cell_names.is_some_and(|names| names.is_same_level(&snapshot.map_changes, &feet))
            {
                return Err(SnapshotError::OtherMap);
            }
        }
        let is_exact = is_same_release && is_same_base;
        let (mut bookkeeping, mut names) = (Bookkeeping::default(), Vec::new());
        if is_exact {
            let input = &mut Reader::new(&snapshot.exact, 0);
            bookkeeping = Stored::read(input);
            names.extend(bodies.owners.iter_mut().flatten().map(|agent| (agent.id, agent.read_exact(input))));
            bodies.read(input);
            input.require(bookkeeping.squads.iter().all(Squad::is_sound), "a squad is not valid");
            input.require(
                input.is_at_end() && bookkeeping.debts.iter().all(|&debt| debt < 1 << 62),
                "a section has the wrong length",
            );
            input.check()?;
        }
        let map = &mut self.scene.map;
        bodies.owners.iter().flatten().try_for_each(|agent| map.prepare(agent.body(map)))?;
        let [platforms, air] = [0, 1].map(|at| {
            let restored = |saved: &Vec<u8>| map.layers()[at].and_then(|layer| layer.restored(saved));
            layers[at].as_ref().map(|saved| restored(saved).ok_or(SnapshotError::OtherPlatforms)).transpose()
        });
        let (platforms, air) = (platforms?, air?);
        if is_same_base {
            map.base.restore_changes(&snapshot.map_changes)?;
        } else {
            // The snapshot has passed its checksum, so changes that cannot be read are those of another kind of map.
            map.base.carry_over_changes(&snapshot.map_changes).map_err(|_| SnapshotError::OtherMap)?;
        }
        map.platforms = platforms.or(map.platforms.take());
        map.air = air.or(map.air.take());

        for (id, names) in names {
            let agent = bodies.shown.row_of(id).and_then(|row| bodies.owners[row].as_mut());
            agent.into_iter().for_each(|agent| agent.stand_in_cells(map, names.clone()));
        }
        let mut displaced = Vec::new();
        for agent in bodies.owners.iter_mut().flatten().filter(|_| !is_exact) {
            displaced.extend(stand_again(agent, map));
            agent.thinking.get_mut().into_iter().for_each(|thinking| thinking.thought_at = snapshot.time);
        }
        for agent in bodies.owners.iter().flatten() {
            if let Some((Some(runner), replaced)) =
                runners.get_mut(agent.id.index() as usize).zip(self.runner_mut(agent.id))
            {
                runner.take_diagnostics(replaced);
            }
        }
        self.scene.bodies = bodies;
        self.runners = runners;
        self.scene.time = snapshot.time;
        self.scene.open_doors = open_doors;
        for &id in &restarted {
            let is_a_leafs = tactics.claims.get(id).is_some_and(|held| held.renewed.is_some());
            tactics.claims.get_mut(id).filter(|_| is_a_leafs).into_iter().for_each(|held| held.renewed = Some(-1.0));
        }
        tactics.revision = self.scene.tactics_mut().revision + 1;
        *self.scene.tactics_mut() = tactics;
        self.claims_checked_at = None;
        self.take_on(setting, bookkeeping);
        Ok(Restored { displaced, restarted })
    }

    /// Sets the rest of the world's state, and works out what a snapshot leaves out.
    fn take_on(&mut self, setting: Setting, bookkeeping: Bookkeeping) {
        Setting {
            random: self.random,
            max_agents: self.max_agents,
            planning_budget: self.planning_budget,
            edits: self.scene.edits,
            vacant_ids: _,
            last_events: self.last_events,
            noises: self.scene.noises,
            obstacles: self.scene.occlusion.obstacles,
        } = setting;
        let first_slot;
        Bookkeeping {
            steps: self.steps,
            debts: self.debts,
            first_slot,
            link_directions: self.link_directions,
            squads: self.squads,
        } = bookkeeping;
        let leaves = self.scene.for_leaves_mut();
        leaves.first_slot = first_slot;
        leaves.commands.clear();
        leaves.notes.clear();
        self.events.clear();
        self.spawned.clear();
        self.refused.clear();
        self.scene.forget_index();
        self.counts = Counts { with_trees: self.runners.iter().flatten().count() as u32, ..Counts::default() };
        let bodies = &mut self.scene.bodies;
        for (agent, tag) in bodies.owners.iter().zip(&mut bodies.tags) {
            if let Some(agent) = agent {
                self.counts.add(&agent.profile, 1);
                *tag = (agent.duties() | Duties::TOUCHED | Duties::HAS_EVENTS).bits();
            }
        }
        self.queue = Queue::default();
        self.make_room();
        self.refill_queue();
        self.catch_up_with_map();
    }

    fn read_agents(
        &self,
        input: &mut Reader<'_>,
        version: u32,
        setting: &Setting,
        (trees, may_restart): (&[Tree<M>], bool),
    ) -> Result<Residents<M>, SnapshotError> {
        let running = || self.runners.iter().flatten().map(|runner| runner.tree());
        let mut library = Library::new(trees, running());
        let mut profiles = Profiles::default();
        let mut rejection = None;
        let mut changed = Vec::new();
        let mut residents = read_list(input, |input| {
            let mut agent = Lasting::read_agent(input, version, &mut |profile| profiles.share(profile));
            let Some(fingerprints) = Option::read(input).filter(|_| input.is_sound()) else { return (agent, None) };
            agent.thinking.or_default();
            let found = library.find(agent.id, fingerprints, self.runner(agent.id).map(|runner| runner.tree()));
            let mut runner = found.ok().map(|tree| Box::new(tree.runner(0)));
            match &mut runner {
                Some(runner) => runner.load(input),
                None => wayfolk_behavior::skip_stored_runner(input),
            }
            let name = if version >= WITH_NAMES { Option::<String>::read(input) } else { None };
            match found {
                Err(SnapshotError::MissingTree(_)) if may_restart => changed.push((agent.id, name)),
                Err(error) => rejection = rejection.or(Some(error)),
                Ok(_) => {}
            }
            (agent, runner)
        });
        let ids = residents.iter().map(|(agent, _)| agent.id).chain(setting.vacant_ids.iter().copied());
        let mut indices: Vec<_> = ids.map(AgentId::index).collect();
        indices.compact_sort_unstable();
        let is_in_order = residents.is_sorted_by_key(|(agent, _)| agent.id);
        input.require(
            is_in_order && indices.iter().copied().eq(0..indices.len() as u32),
            "the agents' slots do not add up",
        );
        input.check()?;
        rejection.map_or(Ok(()), Err)?;

        let mut runners: Vec<_> = indices.iter().map(|_| None).collect();
        for (agent, runner) in &mut residents {
            runners[agent.id.index() as usize] = runner.take();
        }
        let mut used: Vec<_> = runners.iter().flatten().map(|runner| runner.tree().address()).collect();
        used.compact_sort_unstable();
        let spare: Vec<_> = trees.iter().filter(|tree| used.binary_search(&tree.address()).is_err()).collect();
        for (id, name) in &changed {
            let named = trees.iter().chain(running()).find(|tree| name.is_some() && tree.name() == name.as_deref());
            let tree = match named.or(self.runner(*id).map(|runner| runner.tree())) {
                Some(tree) => tree,
                None if spare.len() > 1 => return Err(SnapshotError::AmbiguousTree(*id)),
                None => *spare.first().ok_or(SnapshotError::MissingTree(*id))?,
            };
            runners[id.index() as usize] = Some(Box::new(tree.runner(setting.random.state() ^ u64::from(id.index()))));
        }

        let mut bodies = Bodies::default();
        setting.vacant_ids.iter().for_each(|&id| bodies.add_vacant_id(id));
        for (agent, _) in residents {
            bodies.add_as(agent.id, agent.walker.point(), agent);
        }
        Ok(Residents { bodies, runners, restarted: changed.into_iter().map(|(id, _)| id).collect() })
    }
}

/// Stands an agent on a map whose cells are not those that it was saved on, as near to its place as it can.
fn stand_again(agent: &mut Agent, map: &impl Map) -> Option<Displaced> {
    let id = agent.id;
    agent.start_over();
    agent.heed_markup(map);
    let (walker, traveler) = agent.walker_on(map);
    let Ok(from) = walker.place().map(Place::point) else {
        walker.regain_footing(map, traveler);
        return None;
    };
    let place = place_after_change(map, traveler, from).or_else(|| map.nearest(traveler, from));
    match (place, walker.occasional.get_mut().and_then(|occasional| occasional.crossing.as_mut())) {
        (Some(place), Some(crossing)) => crossing.to = place,
        (Some(place), None) => walker.stand_on(place),
        (None, _) => walker.regain_footing(map, traveler),
    }
    let moved = place.filter(|&place| is_displaced(map, traveler, from, place));
    agent.review_route(map, &Change::EVERYWHERE);
    moved.map(|place| Displaced { agent: id, from, to: place.point() })
}
