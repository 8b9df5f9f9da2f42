//! Snapshots and the state hash. `docs/snapshots.md` gives the layout.
//!
//! The *lasting* part holds positions, orders and minds, in a layout that every later release reads. The *exact* part
//! holds routes and the crowd's working state, and only the release that wrote it reads it.

use wayfolk_behavior::BoundTree;
use wayfolk_core::stored::{Stored, read_list, write_list};
use wayfolk_core::way::{self, LoadError, MapKind, Reader, Writer, section};
use wayfolk_core::{AgentId, BodyError, Map, Rng, StableHasher, stored};
use wayfolk_sight::Obstacles;

use super::library::{Fingerprints, Library};
use super::{Census, Mind, Slot, World};
use crate::scene::Figure;
use crate::senses::Noises;
use crate::{Agent, Displaced, Event, Scene};

/// The newest version. A snapshot has the oldest that can hold its map's changes.
const VERSION: u32 = 2;
/// Names the layout and the meaning of the exact part. Raise the last number when either changes between releases.
const RELEASE: &str = concat!(env!("CARGO_PKG_VERSION"), "/1");

/// Why a snapshot was refused. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes are something else.
    #[error("this is not a snapshot, or it was changed by being saved as text")]
    NotASnapshot,
    /// It has this format version, from a later release.
    #[error("the snapshot has format version {0}, and this release reads up to version {VERSION}")]
    TooNew(u32),
    /// It is corrupt or cut short.
    #[error(transparent)]
    Damaged(#[from] LoadError),
    /// The world's map has another base. [`World::restore_patched`] takes that, unless it is another kind of map.
    #[error("the snapshot was taken on another map")]
    OtherMap,
    /// This agent's tree is not among those given.
    #[error("agent {0} runs a tree that was not given, or whose nodes have changed")]
    MissingTree(AgentId),
    /// Several trees fit this agent. [`BoundTree::named`] tells them apart.
    #[error("agent {0} runs one of several trees that look alike; give each a name before saving, or pass only one")]
    AmbiguousTree(AgentId),
    /// The map does not serve an agent's size.
    #[error("the map does not serve an agent of the snapshot: {0}")]
    Body(#[from] BodyError),
}

/// All that steps change in a [`World`], and how its map differs from what was loaded.
///
/// ```
/// # use wayfolk_agents::{AgentDef, OpenGround, Snapshot, World};
/// let mut world = World::new(OpenGround);
/// let guard = world.spawn(AgentDef::at([0.0, 0.0]))?;
/// let file = world.snapshot().to_bytes();
/// world.despawn(guard)?;
/// world.restore(&Snapshot::from_bytes(&file)?, &[])?;
/// assert!(world.agent(guard).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    version: u32,
    time: f64,
    base_hash: u64,
    map_changes: Vec<u8>,
    lasting: Vec<u8>,
    release: Vec<u8>,
    exact: Vec<u8>,
    attachment: Vec<u8>,
}

stored!(struct Snapshot { version, time, base_hash, map_changes, lasting, release, exact, attachment });

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Snapshot").field("time", &self.time).finish_non_exhaustive()
    }
}

impl Snapshot {
    /// The snapshot as a file. The bytes are the same on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Writer::default();
        file.section(section::SNAPSHOT, |out| self.write(out));
        way::seal(file)
    }

    /// Reads a file of this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        let mut file = way::open(bytes, MapKind::Snapshot)
            .map_err(|error| if error == LoadError::NotWay { SnapshotError::NotASnapshot } else { error.into() })?;
        let mut version = 0;
        let snapshot = file.section(section::SNAPSHOT, |input| {
            let snapshot = Self::read(input);
            version = snapshot.version;
            input.require((1..=VERSION).contains(&version), "its version is unknown");
            snapshot
        });
        if version > VERSION { Err(SnapshotError::TooNew(version)) } else { Ok(snapshot?) }
    }

    /// The seconds that the world had run.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Adds bytes of the host's own, in place of any others. They are saved and checked with the rest.
    pub fn attach(&mut self, bytes: impl Into<Vec<u8>>) {
        self.attachment = bytes.into();
    }

    /// The host's own bytes.
    pub fn attachment(&self) -> &[u8] {
        &self.attachment
    }
}

/// The lasting part of a world, but for its agents.
struct Setting {
    random: Rng,
    max_agents: u32,
    planning_budget: Option<u64>,
    edits: u64,
    vacancies: Vec<AgentId>,
    farewells: Vec<Event>,
    noises: Noises,
    obstacles: Obstacles,
}

stored!(struct Setting { random, max_agents, planning_budget, edits, vacancies, farewells, noises, obstacles });

impl<M: Map> World<M> {
    /// A hash of all that a snapshot holds, but the base map. Two runs that differ in it have gone apart.
    ///
    /// It is the same on every platform, but may change between releases.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StableHasher::default();
        hasher.number(self.scene.time);
        [self.map().save_changes(), self.write_lasting(), self.write_exact()]
            .iter()
            .for_each(|part| hasher.bytes(part));
        hasher.finish()
    }

    /// Saves the world, to be [restored](Self::restore) here or in another process.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            version: 2,
            time: self.scene.time,
            base_hash: self.map().base_hash(),
            map_changes: self.map().save_changes(),
            lasting: self.write_lasting(),
            release: RELEASE.into(),
            exact: self.write_exact(),
            attachment: Vec::new(),
        }
    }

    fn write_lasting(&self) -> Vec<u8> {
        let (mut out, mut fingerprints) = (Writer::default(), Fingerprints::default());
        (self.random.clone(), (self.max_agents, (self.queue.budget, self.scene.edits))).write(&mut out);
        write_list(&self.vacancies, &mut out);
        write_list(&self.farewells, &mut out);
        self.scene.noises.write(&mut out);
        self.scene.obstacles.write(&mut out);
        out.unsigned(self.len() as u32);
        for (agent, mind) in self.slots.iter().zip(&self.minds).filter_map(|(slot, mind)| Some((slot.as_ref()?, mind)))
        {
            agent.write_lasting(&mut out);
            mind.as_ref().map(|mind| fingerprints.of(mind.tree())).write(&mut out);
            mind.iter().for_each(|mind| mind.store(&mut out));
        }
        out.bytes
    }

    fn write_exact(&self) -> Vec<u8> {
        let mut out = Writer::default();
        self.last_seconds.write(&mut out);
        self.scene.figures.iter().for_each(|figure| figure.write(&mut out));
        self.agents().for_each(|agent| agent.write_exact(self.map(), &mut out));
        out.bytes
    }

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

    /// As [`restore`](Self::restore), on a map that may have been patched since the snapshot. It gives the agents that
    /// had to move, since their ground has gone or is now too near a wall. On a patched map all plan their routes again.
    pub fn restore_patched(
        &mut self,
        snapshot: &Snapshot,
        trees: &[BoundTree<Agent, Scene<M>>],
    ) -> Result<Vec<Displaced>, SnapshotError> {
        self.restore_if(snapshot, trees, true)
    }

    fn restore_if(
        &mut self,
        snapshot: &Snapshot,
        trees: &[BoundTree<Agent, Scene<M>>],
        may_be_patched: bool,
    ) -> Result<Vec<Displaced>, SnapshotError> {
        let is_same_base = snapshot.base_hash == self.map().base_hash();
        let is_same_release = snapshot.release == RELEASE.as_bytes();
        let needs_same_level = !is_same_base && !may_be_patched;
        if needs_same_level && is_same_release {
            return Err(SnapshotError::OtherMap);
        }
        let input = &mut Reader::new(&snapshot.lasting, 0);
        let setting = Setting::read(input);
        let (mut slots, mut minds) = self.read_agents(input, &setting.vacancies, trees)?;
        input.require(setting.edits < 1 << 63 && input.is_at_end(), "a section has the wrong length");
        input.check()?;
        if needs_same_level {
            let feet: Vec<_> = slots.iter().flatten().filter_map(|agent| agent.saved_footing()).collect();
            if !self.map().features().cell_names.is_some_and(|names| names.is_same_level(&snapshot.map_changes, &feet))
            {
                return Err(SnapshotError::OtherMap);
            }
        }

        let (mut last_seconds, mut figures, mut names) = (0.0, vec![None::<Figure>; slots.len()], Vec::new());
        if is_same_release && is_same_base {
            let input = &mut Reader::new(&snapshot.exact, 0);
            last_seconds = Stored::read(input);
            figures.fill_with(|| Stored::read(input));
            names.extend(slots.iter_mut().flatten().map(|agent| agent.read_exact(input)));
            input.require(input.is_at_end(), "a section has the wrong length");
            input.check()?;
        }
        let map = &mut self.scene.map;
        slots.iter().flatten().try_for_each(|agent| map.prepare(agent.body(map)))?;
        let mut displaced = Vec::new();
        if is_same_base {
            map.restore_changes(&snapshot.map_changes)?;
            let mut names = names.into_iter();
            slots.iter_mut().flatten().for_each(|agent| agent.stand_again(map, names.next()));
        } else {
            // The snapshot has passed its checksum, so changes that cannot be read are those of another kind of map.
            map.carry_over_changes(&snapshot.map_changes).map_err(|_| SnapshotError::OtherMap)?;
            displaced.extend(slots.iter_mut().flatten().filter_map(|agent| agent.stand_on_patched(map)));
        }
        for (id, mind) in
            slots.iter().zip(&mut minds).filter_map(|(slot, mind)| Some((slot.as_ref()?.id, mind.as_mut()?)))
        {
            self.runner_mut(id).into_iter().for_each(|replaced| mind.take_diagnostics(replaced));
        }
        let scene = &mut self.scene;
        (self.slots, self.minds, self.last_seconds, scene.figures) = (slots, minds, last_seconds, figures);
        Setting {
            random: self.random,
            max_agents: self.max_agents,
            planning_budget: self.queue.budget,
            edits: scene.edits,
            vacancies: self.vacancies,
            farewells: self.farewells,
            noises: scene.noises,
            obstacles: scene.obstacles,
        } = setting;
        scene.time = snapshot.time;
        scene.follow_doors();
        self.events.clear();
        self.census = Census::default();
        self.slots.iter().flatten().for_each(|agent| self.census.count(agent, 1));
        self.make_room();
        Ok(displaced)
    }

    /// The agents and their minds, by slot.
    fn read_agents(
        &self,
        input: &mut Reader<'_>,
        vacancies: &[AgentId],
        trees: &[BoundTree<Agent, Scene<M>>],
    ) -> Result<Residents<M>, SnapshotError> {
        let (mut library, mut rejection) =
            (Library::new(trees, self.minds.iter().flatten().map(|mind| mind.tree())), None);
        let residents = read_list(input, |input| {
            let agent = Agent::read_lasting(input);
            let mind = Option::read(input).filter(|_| input.is_sound()).and_then(|fingerprints| {
                let tree = library.find(agent.id, fingerprints, self.runner(agent.id).map(|runner| runner.tree()));
                rejection = tree.err();
                input.require(tree.is_ok(), "a tree is missing");
                let mut mind = tree.ok()?.runner(0);
                mind.load(input);
                Some(Box::new(mind))
            });
            (agent, mind)
        });
        rejection.map_or(Ok(()), Err)?;

        let ids = residents.iter().map(|(agent, _)| agent.id).chain(vacancies.iter().copied());
        let mut indices: Vec<_> = ids.map(AgentId::index).collect();
        indices.sort_unstable();
        input.require(indices.iter().copied().eq(0..indices.len() as u32), "the agents' slots do not add up");
        input.check()?;
        let (mut slots, mut minds): Residents<M> = indices.iter().map(|_| (None, None)).unzip();
        for (mut agent, mind) in residents {
            mind.iter().for_each(|_| agent.make_room_for_tree());
            let slot = agent.id.index() as usize;
            (slots[slot], minds[slot]) = (Some(Box::new(agent)), mind);
        }
        Ok((slots, minds))
    }
}

type Residents<M> = (Vec<Slot>, Vec<Option<Mind<M>>>);
