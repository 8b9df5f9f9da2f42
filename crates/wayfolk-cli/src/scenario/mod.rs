//! Scenario files: a map, the agents on it, and how long they run.

mod areas;
mod cast;
mod changes;
mod editor;
mod fields;
mod fixtures;
mod ground;
mod groups;
mod marks;
mod needs;
mod plan;
mod props;
mod shapes;
mod source;
mod terrain;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use toml::de::DeTable;
use wayfolk::behavior::Tree;
use wayfolk::{Grid, Level, Map, MapKind, NavMesh, Snapshot, Surface, World};

pub use self::cast::Actor;
use self::changes::{Change, Edit};
use self::editor::Editor;
pub use self::editor::Names;
use self::fields::Fault;
pub use self::ground::Ground;
use self::plan::{Plan, read_trees};
use self::source::Source;
use self::terrain::Terrain;
use self::timeline::Timeline;
use crate::map::{self, LoadedMap, LoadedMesh, LoadedSurface, Origin};
use crate::output;

/// A scenario on whichever kind of map it names.
pub enum AnyScenario {
    Mesh(Box<Scenario<NavMesh>>),
    Surface(Box<Scenario<Surface>>),
    Grid(Box<Scenario<Grid>>),
}

/// A scenario, loaded and ready for its first tick.
pub struct Scenario<M: Map> {
    pub world: World<M>,
    /// In the order of the file, which is also that of their ids' indices.
    pub actors: Vec<Actor>,
    /// The ticks that had run when it was saved, if it was resumed.
    pub resumed_at: u32,
    pub ticks: u32,
    pub tick_rate: f64,
    /// Every file that it names, and itself.
    pub inputs: Vec<PathBuf>,
    /// The replay's colour for objects of the level and for what is on the mesh, by name.
    pub colors: BTreeMap<String, String>,
    pub timeline: Timeline,
    pub editor: Editor,
    source: Source,
}

impl AnyScenario {
    /// `threads` is for the bake, in place of the file's.
    pub fn load(path: &Path, threads: Option<usize>) -> Result<Self> {
        let source = Source::read(path)?;
        let document = DeTable::parse(&source.text).map_err(|error| source.error(error.into()))?;
        let mut plan = Plan::read(document.get_ref()).map_err(|fault| source.error(fault))?;
        let trees = read_trees(&source, &plan)?;
        plan.map_options.threads = threads.or(plan.map_options.threads);

        let file = source.sibling(plan.map_file);
        let kind = map::kind_of(&file, &plan.map_options)?;
        plan.needs.iter().try_for_each(|need| need.check(kind)).map_err(|fault| source.error(fault))?;
        let mut terrain =
            Terrain::read(&source, &plan.changes, &plan.map_options).map_err(|fault| source.error(fault))?;

        if let Some(name) = plan.scenery_file {
            let is_baked = kind == MapKind::NavMesh && map::is_way_file(&file);
            ensure!(
                is_baked,
                "{}: `scenery` goes with a navmesh in a .way file, and {} is none",
                path.display(),
                plan.map_file
            );
            terrain.level = Some(Rc::new(map::load_level(&source.sibling(name), &plan.map_options)?));
        }

        Ok(match map::load(&file, &plan.map_options)? {
            LoadedMap::Mesh(LoadedMesh { mesh, origin, .. }) => {
                let is_rebake = |change: &&Change| matches!(change.edit(), Some(Edit::Rebake { .. }));
                if let Origin::Baked(model) = origin {
                    terrain.level = Some(Rc::new(map::converted(&model, &plan.map_options)?.level));
                } else if let Some(change) = plan.changes.iter().find(is_rebake) {
                    let message =
                        format!("`rebake` needs a level that the scenario bakes, and {} is a navmesh", plan.map_file);
                    return Err(source.error(Fault::new(&change.span, message)));
                }
                Self::Mesh(Box::new(Scenario::stage(mesh, terrain, &source, plan, &trees)?))
            }
            LoadedMap::Surface(LoadedSurface { surface, level }) => {
                terrain.level = level.map(Rc::new);
                plan.groups.iter_mut().for_each(|group| group.adapt_to_surface(&plan.map_options, &plan.areas));
                Self::Surface(Box::new(Scenario::stage(surface, terrain, &source, plan, &trees)?))
            }
            LoadedMap::Grid(map) => Self::Grid(Box::new(Scenario::stage(map.grid, terrain, &source, plan, &trees)?)),
            LoadedMap::Voxels(_) => {
                bail!("{}: agents need ground to walk on, and a voxel grid has none", plan.map_file)
            }
        })
    }
}

impl<M: Ground> Scenario<M> {
    fn stage(mut map: M, terrain: Terrain, source: &Source, plan: Plan, trees: &BTreeMap<&str, Tree>) -> Result<Self> {
        let mut editor = Editor::new(terrain, plan.areas, plan.fixtures, plan.marks);
        map.mesh_mut().map(|mesh| editor.furnish(mesh)).transpose()?;
        editor.paint(&mut map).map_err(|fault| source.error(fault))?;
        let mut world = World::with_settings(map, &plan.settings);
        let (leaves, mut bound) = (world.leaves(), BTreeMap::new());
        for (&name, tree) in trees {
            bound.insert(name, tree.bind(&leaves).with_context(|| source.sibling(name).display().to_string())?);
        }
        let marked = editor.value_names(world.map());
        let cast = cast::populate(&mut world, &plan.groups, plan.settings.seed, &bound, &marked);
        let (actors, schedules) = cast.map_err(|fault| source.error(fault))?;
        editor.begin(&mut world).map_err(|fault| source.error(fault))?;

        for name in plan
            .colors
            .keys()
            .filter(|name| editor.terrain.level.is_some() && !editor.knows(name) && !marked.contains(*name))
        {
            output::tell("warning", &format!("`[colors]` names `{name}`, but the level has no such object"));
        }
        let written: BTreeSet<_> =
            plan.groups.iter().flat_map(|group| group.blackboard.iter().map(|entry| entry.0)).collect();
        for name in plan.groups.iter().flat_map(|group| &group.sought) {
            if let Some(text) = name.text().ok().filter(|text| !marked.contains(*text) && !written.contains(*text)) {
                let fault = Fault::unknown(&name.span(), "value of a mark", text, marked.iter().map(String::as_str));
                output::tell("warning", &source.error(fault).to_string());
            }
        }
        let late = plan.changes.iter().filter(|change| change.tick > plan.ticks.into());
        let late = late.map(|change| Fault::new(&change.span, "this change comes after the run has ended"));
        for fault in editor.remote_marks(world.map()).chain(late) {
            output::tell("warning", &source.error(fault).to_string());
        }
        let files = trees.keys().chain(plan.subtrees.iter().map(|(_, file)| file)).chain([&plan.map_file]);
        let files = files.copied().chain(plan.scenery_file);
        let inputs =
            files.chain(editor.terrain.files()).map(|name| source.sibling(name)).chain([source.path.clone()]).collect();
        let Plan { ticks, tick_rate, colors, changes, .. } = plan;
        let timeline = Timeline::new(changes, schedules);
        Ok(Self {
            world,
            actors,
            resumed_at: 0,
            ticks,
            tick_rate,
            inputs,
            colors,
            timeline,
            editor,
            source: source.clone(),
        })
    }

    /// Runs the tick with this number, counted from 1.
    pub fn step(&mut self, tick: u32) -> Result<()> {
        self.timeline.apply(&mut self.world, &mut self.editor, tick - 1).map_err(|fault| self.source.error(fault))?;
        Ok(self.world.step(1.0 / self.tick_rate)?)
    }

    /// Goes on from a snapshot that was taken when `ticks` had run.
    pub fn resume(&mut self, snapshot: &Snapshot, ticks: u32) -> Result<()> {
        // The snapshot has the changes up to then, but the scenario needs to know them by its own names too.
        while let Some(tick) = self.timeline.next_tick().filter(|&tick| tick < ticks.into()) {
            self.timeline
                .apply(&mut self.world, &mut self.editor, tick as u32)
                .map_err(|fault| self.source.error(fault))?;
        }
        self.resumed_at = ticks;
        Ok(self.world.restore(snapshot, &[])?)
    }

    /// How many ticks this run has.
    pub fn length(&self) -> u32 {
        self.ticks - self.resumed_at
    }

    /// The triangles that the map was last baked from, if they are known.
    pub fn level(&self) -> Option<&Rc<Level>> {
        self.editor.terrain.level.as_ref()
    }

    /// For the end of the run, since a door or a rebake may clear the way for a link at any time.
    pub fn warn_of_useless_props(&self) {
        self.editor.useless_props().for_each(|fault| output::tell("warning", &self.source.error(fault).to_string()));
    }
}
