//! Scenario files: a map, the agents on it, and how long they run.

mod areas;
mod changes;
mod door_keys;
mod editor;
mod fields;
mod groups;
mod map_kinds;
mod marks;
mod orders;
mod prop_defs;
mod props;
mod requirements;
mod shapes;
mod source;
mod spawning;
mod spec;
mod teams;
mod tiles;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use toml::de::DeTable;
use wayfolk::behavior::Tree;
use wayfolk::{Grid, Level, Map, MapKind, NavMesh, Restored, Snapshot, SnapshotError, Surface, World};

use self::changes::{Change, Edit};
use self::editor::Editor;
pub use self::editor::Names;
use self::fields::Fault;
pub use self::map_kinds::ScenarioMap;
use self::source::Source;
pub use self::spawning::Actor;
use self::spec::{Spec, read_trees};
use self::tiles::TileEditor;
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
    /// `threads` is for the bake, in place of the file's. If it is to be resumed, its starting points may be off the map.
    pub fn load(path: &Path, threads: Option<usize>, will_resume: bool) -> Result<Self> {
        let source = Source::read(path)?;
        let document = DeTable::parse(&source.text).map_err(|error| source.error(error.into()))?;
        let mut spec = Spec::read(document.get_ref()).map_err(|fault| source.error(fault))?;
        let trees = read_trees(&source, &spec)?;
        spec.map_options.threads = threads.or(spec.map_options.threads);
        spec.map_options.terrain_files().for_each(|file| *file = source.path.with_file_name("").join(&*file));

        let file = source.sibling(spec.map_file);
        let kind = map::kind_of(&file, &spec.map_options)?;
        spec.requirements
            .iter()
            .try_for_each(|requirement| requirement.check(kind))
            .map_err(|fault| source.error(fault))?;
        let mut tiles =
            TileEditor::read(&source, &spec.changes, &spec.map_options).map_err(|fault| source.error(fault))?;

        if let Some(name) = spec.scenery_file {
            let is_baked = kind == MapKind::NavMesh && map::is_way_file(&file);
            ensure!(
                is_baked,
                "{}: `scenery` goes with a navmesh in a .way file, and {} is none",
                path.display(),
                spec.map_file
            );
            tiles.level = Some(Rc::new(map::load_level(&source.sibling(name), &spec.map_options)?));
        }

        Ok(match map::load(&file, &spec.map_options)? {
            LoadedMap::Mesh(LoadedMesh { mesh, origin, .. }) => {
                let is_rebake = |change: &&Change| matches!(change.edit(), Some(Edit::Rebake { .. }));
                if let Origin::Baked(model) = origin {
                    tiles.level = Some(Rc::new(map::converted(&model, &spec.map_options)?.level));
                } else if let Some(change) = spec.changes.iter().find(is_rebake) {
                    let message =
                        format!("`rebake` needs a level that the scenario bakes, and {} is a navmesh", spec.map_file);
                    return Err(source.error(Fault::new(&change.span, message)));
                }
                Self::Mesh(Box::new(Scenario::set_up(mesh, tiles, &source, spec, &trees, will_resume)?))
            }
            LoadedMap::Surface(LoadedSurface { surface, level }) => {
                tiles.level = level.map(Rc::new);
                for group in &mut spec.groups {
                    group.adapt_to_surface(&spec.map_options, &spec.areas);
                }
                Self::Surface(Box::new(Scenario::set_up(surface, tiles, &source, spec, &trees, will_resume)?))
            }
            LoadedMap::Grid(map) => {
                Self::Grid(Box::new(Scenario::set_up(map.grid, tiles, &source, spec, &trees, will_resume)?))
            }
            LoadedMap::Voxels(_) => {
                bail!("{}: agents need ground to walk on, and a voxel grid has none", spec.map_file)
            }
        })
    }
}

impl<M: ScenarioMap> Scenario<M> {
    /// Puts the props, marks and agents on the map, and warns of likely mistakes.
    fn set_up(
        mut map: M,
        tiles: TileEditor,
        source: &Source,
        mut spec: Spec,
        trees: &BTreeMap<&str, Tree>,
        will_resume: bool,
    ) -> Result<Self> {
        let mut editor = Editor::new(tiles, spec.areas, spec.prop_defs, spec.marks);
        if let Some(mesh) = map.mesh_mut() {
            editor.add_initial(mesh)?;
        }
        editor.paint(&mut map).map_err(|fault| source.error(fault))?;
        let mut world = World::with_settings(map, &spec.settings);
        let leaves = world.leaves();
        let mut bound = BTreeMap::new();
        for (&name, tree) in trees {
            bound.insert(name, tree.bind(&leaves).with_context(|| source.sibling(name).display().to_string())?);
        }
        let marked = editor.value_names(world.map());
        let spawned = spawning::populate(&mut world, &spec.groups, spec.settings.seed, &bound, &marked, will_resume);
        let (actors, schedules) = spawned.map_err(|fault| source.error(fault))?;
        editor.begin(&mut world).map_err(|fault| source.error(fault))?;

        for name in spec
            .colors
            .keys()
            .filter(|name| editor.tiles.level.is_some() && !editor.knows(name) && !marked.contains(*name))
        {
            output::tell("warning", &format!("`[colors]` names `{name}`, but the level has no such object"));
        }
        // An agent that looks for a value which no mark has, and no agent can write, will never find it.
        let written: BTreeSet<_> =
            spec.groups.iter().flat_map(|group| group.blackboard.iter().map(|(name, _)| name)).collect();
        for name in spec.groups.iter().flat_map(|group| &group.sought) {
            if let Some(text) = name.text().ok().filter(|text| !marked.contains(*text) && !written.contains(*text)) {
                let fault = Fault::unknown(&name.span(), "value of a mark", text, marked.iter().map(String::as_str));
                output::tell("warning", &source.error(fault).to_string());
            }
        }
        let late = spec.changes.iter().filter(|change| change.tick > spec.ticks.into());
        let late = late.map(|change| Fault::new(&change.span, "this change comes after the run has ended"));
        for fault in editor.remote_marks(world.map()).chain(late) {
            output::tell("warning", &source.error(fault).to_string());
        }
        let files = trees.keys().chain(spec.subtrees.iter().map(|(_, file)| file)).chain([&spec.map_file]);
        let files = files.copied().chain(spec.scenery_file);
        let mut inputs: Vec<_> =
            files.chain(editor.tiles.files()).map(|name| source.sibling(name)).chain([source.path.clone()]).collect();
        inputs.extend(spec.map_options.terrain_files().map(|file| file.clone()));
        let Spec { ticks, tick_rate, colors, changes, .. } = spec;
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
        debug_assert!(tick >= 1);
        self.timeline.apply(&mut self.world, &mut self.editor, tick - 1).map_err(|fault| self.source.error(fault))?;
        Ok(self.world.step(1.0 / self.tick_rate)?)
    }

    /// Goes on from a snapshot that was taken when `ticks` had run.
    pub fn resume(&mut self, snapshot: &Snapshot, ticks: u32, is_patched: bool) -> Result<Restored> {
        // The snapshot already holds the earlier changes. They are made again first, so that the editor learns the ids
        // of its props.
        while let Some(tick) = self.timeline.next_tick().filter(|&tick| tick < ticks.into()) {
            self.timeline
                .apply(&mut self.world, &mut self.editor, tick as u32)
                .map_err(|fault| self.source.error(fault))?;
        }
        self.resumed_at = ticks;
        let restored = if is_patched {
            self.world.restore_patched(snapshot, &[])?
        } else {
            self.world.restore(snapshot, &[]).map(|()| Restored::default()).map_err(|error| match error {
                SnapshotError::OtherMap => anyhow::anyhow!("{error}; if this one is a patch of it, add --patched"),
                SnapshotError::MissingTree(agent) => {
                    let name = self.actors.get(agent.index() as usize).map_or("an agent", |actor| &actor.name);
                    anyhow::anyhow!("the tree of `{name}` has changed; to start it afresh, add --patched")
                }
                error => error.into(),
            })?
        };
        if let Some(mesh) = self.world.map().mesh() {
            self.editor.find_props_again(mesh);
        }
        Ok(restored)
    }

    /// How many ticks this run has.
    pub fn length(&self) -> u32 {
        self.ticks - self.resumed_at
    }

    /// The triangles that the map was last baked from, if they are known.
    pub fn level(&self) -> Option<&Rc<Level>> {
        self.editor.tiles.level.as_ref()
    }

    /// For the end of the run, since a door or a rebake may make a link usable at any time.
    pub fn warn_of_unusable_props(&self) {
        for fault in self.editor.unusable_props() {
            output::tell("warning", &self.source.error(fault).to_string());
        }
    }
}
