//! Makes a scenario's world: its map with all that is on it, and its agents with their trees.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use wayfolk::behavior::{Leaves, Tree};
use wayfolk::{Agent, Airspace, AnyMap, MapKind, Names, Scene, World};

use super::built_map::{self, BuiltMap};
use super::changes::{Change, Edit};
use super::editor::Editor;
use super::fields::Fault;
use super::platforms::PlatformDef;
use super::running::{Facts, Scenario};
use super::source::Source;
use super::spawning::{self, Cast};
use super::spec::{Spec, read_trees};
use super::stand_ins::StandIns;
use super::tiles::TileEditor;
use super::timeline::Timeline;
use crate::{Loader, MapMut, ScenarioError, ScenarioMap, map};

/// Adds a game's own functions to those of a scenario's trees.
type AddLeaves<'a, M> = &'a dyn Fn(&mut Leaves<Agent, Scene<M>>);

impl Loader<'_> {
    /// Reads a scenario, and gives its world before the first tick, and what runs it.
    pub fn scenario<M: ScenarioMap>(&self, path: impl AsRef<Path>) -> Result<(World<M>, Scenario), ScenarioError> {
        self.scenario_with(path, None, &|_| {})
    }

    /// The same, on a map that is `built` already if one is given, and with a game's own leaves, which take the place of
    /// stand-ins.
    pub fn scenario_with<M: ScenarioMap>(
        &self,
        path: impl AsRef<Path>,
        built: Option<&BuiltMap>,
        add_leaves: AddLeaves<M>,
    ) -> Result<(World<M>, Scenario), ScenarioError> {
        let source = Source::read(self, path.as_ref())?;
        let document = source.parse()?;
        let mut spec = Spec::read(&document, &source, self).map_err(|fault| source.error(fault))?;
        let trees = read_trees(self, &source, &spec)?;
        let (map, mut editor) = self.furnish(&source, &mut spec, built)?;
        let mut world = World::with_settings(M::from_any(map), &spec.settings);
        if spec.groups.iter().any(|group| group.flies) {
            world.set_airspace(self.airspace(&source, &spec, &editor)?);
            editor.copy_obstacles(&mut world);
        }
        // Gangways do not go through the level's walls.
        editor.show_level(&mut world);
        let add = |platform: &PlatformDef| platform.add_to(&mut world, self, &source, &spec.map.options);
        let ids = spec.platforms.iter().map(add).collect::<Result<Vec<_>>>()?;
        let cast = self.populate(&mut world, &source, &spec, &trees, &editor, add_leaves)?;
        editor.begin(&mut world).map_err(|fault| source.error(fault))?;

        let late = spec.changes.iter().filter(|change| change.tick > spec.ticks.into());
        let late = late.map(|change| Fault::new(&change.span, "this change comes after the run has ended"));
        for fault in editor.remote_marks(world.map()).chain(late).chain(cast.warnings) {
            self.warn(&source.error(fault).to_string());
        }
        let mut names = Names::default();
        names.agents = cast.actors.iter().map(|actor| (actor.id, actor.name.clone())).collect();
        let platforms: Vec<_> = ids.into_iter().zip(spec.platforms).collect();
        names.platforms = platforms.iter().filter_map(|(id, platform)| Some((*id, platform.name.clone()?))).collect();
        names.colors = spec.colors;
        names.colors.extend(cast.actors.iter().map(|actor| (actor.name.clone(), actor.color)));
        editor.name_things(&mut names);
        let timeline = Timeline::new(spec.changes, cast.schedules, cast.timed_orders);
        let facts = Facts {
            ticks: spec.ticks,
            tick_rate: spec.tick_rate,
            actors: cast.actors,
            platforms,
            source: source.clone(),
        };
        Ok((world, Scenario { facts: Arc::new(facts), tick: 0, names: Arc::new(names), timeline, editor }))
    }

    fn airspace(&self, source: &Source, spec: &Spec, editor: &Editor) -> Result<Airspace> {
        let (file, options) = (source.sibling(spec.map.file), &spec.map.options);
        match (map::stored_airspace(self, &file)?, &editor.tiles.level) {
            (Some(airspace), _) => Ok(airspace),
            (_, Some(level)) => level.airspace(&options.air_settings()?).with_context(|| file.display().to_string()),
            _ => map::load_airspace(self, &file, options),
        }
    }

    /// The map with its areas, props, cells and marks. What the kind of map cannot take is refused before any bake.
    fn furnish(&self, source: &Source, spec: &mut Spec, built: Option<&BuiltMap>) -> Result<(AnyMap, Editor)> {
        let kind = match built.map(BuiltMap::map) {
            None => map::kind_of(self, &source.sibling(spec.map.file), &spec.map.options)?,
            Some(AnyMap::Grid(_)) => MapKind::Grid,
            Some(AnyMap::Surface(_)) => MapKind::Surface,
            Some(_) => MapKind::NavMesh,
        };
        let placed = |fault| source.error(fault);
        spec.requirements.iter().try_for_each(|requirement| requirement.check(kind)).map_err(placed)?;
        let mut tiles = TileEditor::read(self, source, &spec.changes, &spec.map.options).map_err(placed)?;
        let BuiltMap { mut map, level, is_baked } = match built {
            Some(built) => BuiltMap { map: built.map.clone(), level: built.level.clone(), is_baked: built.is_baked },
            None => built_map::build(self, source, &spec.map)?,
        };
        let is_rebake = |change: &&Change| matches!(change.edit(), Some(Edit::Rebake { .. }));
        if let Some(change) = spec.changes.iter().find(is_rebake).filter(|_| !is_baked) {
            let message = format!("`rebake` needs a level that the scenario bakes, and {} is a navmesh", spec.map.file);
            return Err(placed(Fault::new(&change.span, message)));
        }
        tiles.level = level;
        if kind == MapKind::Surface {
            spec.groups.iter_mut().for_each(|group| group.adapt_to_surface(&spec.map.options, &spec.areas));
        }

        let mut editor = Editor::new(tiles, take(&mut spec.areas), take(&mut spec.prop_defs), take(&mut spec.marks));
        match &mut map {
            AnyMap::Mesh(mesh) => editor.add_initial(mesh)?,
            AnyMap::Grid(grid) => {
                for fault in spec.cells.iter().filter_map(|cells| cells.apply(grid).err()) {
                    self.warn(&placed(fault).to_string());
                }
            }
            _ => {}
        }
        for mark in editor.initial_marks() {
            match MapMut::of(&mut map).map_or(Ok(()), |map| mark.apply(map, !mark.is_eraser)) {
                Err(fault) if self.is_lenient => self.warn(&placed(fault).to_string()),
                painted => painted.map_err(placed)?,
            }
        }
        Ok((map, editor))
    }

    fn populate<M: ScenarioMap>(
        &self,
        world: &mut World<M>,
        source: &Source,
        spec: &Spec,
        trees: &BTreeMap<&str, Tree>,
        editor: &Editor,
        add_leaves: AddLeaves<M>,
    ) -> Result<Cast> {
        let mut bound = BTreeMap::new();
        for (&name, tree) in trees {
            let mut leaves = world.leaves();
            spec.stand_ins.add_for(tree, &mut leaves);
            add_leaves(&mut leaves);
            let tree = tree.bind(&leaves).map_err(|error| StandIns::with_advice(&error));
            bound.insert(name, tree.with_context(|| source.sibling(name).display().to_string())?);
        }
        let marked = editor.value_names(world.map());
        let mut cast = spawning::populate(self, world, spec, &bound, &marked).map_err(|fault| source.error(fault))?;

        let own_names: Vec<_> =
            spec.platforms.iter().flat_map(|it| it.name.as_deref()).chain(spec.brushes.clone()).collect();
        let is_unknown =
            |name: &&String| editor.tiles.level.is_some() && !editor.knows(name) && !marked.contains(*name);
        for name in spec.colors.keys().filter(is_unknown).filter(|name| !own_names.contains(&name.as_str())) {
            self.warn(&format!("`[colors]` names `{name}`, but the level has no such object"));
        }
        // An agent that looks for a value which no mark has, and no agent can write, will never find it.
        let written: BTreeSet<_> =
            spec.groups.iter().flat_map(|group| group.blackboard.iter().map(|(name, _)| name)).collect();
        for name in spec.groups.iter().flat_map(|group| &group.sought) {
            if let Some(text) = name.text().ok().filter(|text| !marked.contains(*text) && !written.contains(*text)) {
                let known = marked.iter().map(String::as_str);
                cast.warnings.push(Fault::unknown(&name.span(), "value of a mark", text, known));
            }
        }
        Ok(cast)
    }
}
