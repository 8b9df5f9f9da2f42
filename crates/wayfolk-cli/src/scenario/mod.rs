//! Scenario files: a map, the agents on it, and how long they run.
//!
//! All that can be checked without the map is checked before it is loaded, since that may mean a long bake.

mod cast;
mod changes;
mod fields;
mod groups;
mod source;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use toml::de::DeTable;
use wayfolk::behavior::{Tree, TreeSettings};
use wayfolk::sight::Scenery;
use wayfolk::{Grid, Level, Map, NavMesh, World, WorldSettings};

pub use self::cast::Actor;
use self::changes::{Change, Timeline};
use self::fields::{Fault, Field, Table};
use self::groups::Group;
use self::source::Source;
use crate::map::{self, LoadedMap, LoadedMesh, MapOptions, Origin};
use crate::{output, trees};

const KEYS: &[&str] = &[
    "seconds",
    "tick_rate",
    "seed",
    "max_agents",
    "max_depth",
    "max_nodes",
    "map",
    "agent",
    "change",
    "subtrees",
    "colors",
];

/// A scenario on whichever kind of map it names.
pub enum AnyScenario {
    OnMesh(Box<Scenario<NavMesh>>),
    OnGrid(Box<Scenario<Grid>>),
}

/// A scenario, loaded and ready for its first tick.
pub struct Scenario<M: Map> {
    pub world: World<M>,
    /// In the order of the file, which is also that of their ids' indices.
    pub actors: Vec<Actor>,
    pub ticks: u32,
    pub tick_rate: f64,
    /// Every file that it names, and itself.
    pub inputs: Vec<PathBuf>,
    /// The triangles that the map was baked from, if it was.
    pub level: Option<Level>,
    /// The replay's colour for objects of the level, by name.
    pub colors: BTreeMap<String, String>,
    pub timeline: Timeline,
}

/// What the file says.
struct Plan<'a> {
    ticks: u32,
    tick_rate: f64,
    settings: WorldSettings,
    map_file: &'a str,
    map_options: MapOptions,
    groups: Vec<Group<'a>>,
    changes: Vec<Change>,
    tree_settings: TreeSettings,
    /// Each name, and its file.
    subtrees: Vec<(&'a str, &'a str)>,
    colors: BTreeMap<String, String>,
}

impl AnyScenario {
    pub fn load(path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let document = DeTable::parse(&source.text).map_err(|error| source.error(error.into()))?;
        let plan = Plan::read(document.get_ref()).map_err(|fault| source.error(fault))?;
        let trees = read_trees(&source, &plan)?;
        if plan.groups.iter().any(|group| group.asks_for_avoidance) {
            output::tell("warning", "`avoid` has no effect: this version has no avoidance, so agents can overlap");
        }

        Ok(match map::load(&source.sibling(plan.map_file), &plan.map_options)? {
            LoadedMap::Mesh(LoadedMesh { mesh, origin, .. }) => {
                let level = match origin {
                    Origin::Baked(model) => Some(map::converted(&model, &plan.map_options)?.level),
                    _ => None,
                };
                Self::OnMesh(Box::new(Scenario::stage(mesh, level, &source, plan, &trees)?))
            }
            LoadedMap::Grid(map) => Self::OnGrid(Box::new(Scenario::stage(map.grid, None, &source, plan, &trees)?)),
            LoadedMap::Voxels(_) => {
                bail!("{}: agents need ground to walk on, and a voxel grid has none", plan.map_file)
            }
        })
    }
}

impl<M: Map + 'static> Scenario<M> {
    fn stage(map: M, level: Option<Level>, source: &Source, plan: Plan, trees: &BTreeMap<&str, Tree>) -> Result<Self> {
        let mut world = World::with_settings(map, &plan.settings);
        let (leaves, mut bound) = (world.leaves(), BTreeMap::new());
        for (&name, tree) in trees {
            bound.insert(name, tree.bind(&leaves).with_context(|| source.sibling(name).display().to_string())?);
        }
        let (actors, schedules) = cast::populate(&mut world, &plan, &bound).map_err(|fault| source.error(fault))?;

        level.iter().for_each(|level| world.set_scenery(Scenery::new(level)));
        let has_object = |name: &str| level.iter().flat_map(Level::objects).any(|(object, _)| object == name);
        for name in plan.colors.keys().filter(|name| level.is_some() && !has_object(name)) {
            output::tell("warning", &format!("`[colors]` names `{name}`, but the level has no such object"));
        }
        let files = trees.keys().chain(plan.subtrees.iter().map(|(_, file)| file)).chain([&plan.map_file]);
        let inputs = files.map(|name| source.sibling(name)).chain([source.path.clone()]).collect();
        let Plan { ticks, tick_rate, colors, changes, .. } = plan;
        Ok(Self { world, actors, ticks, tick_rate, inputs, level, colors, timeline: Timeline::new(changes, schedules) })
    }

    /// Runs the tick with this number, counted from 1.
    pub fn step(&mut self, tick: u32) -> Result<()> {
        self.timeline.apply(&mut self.world, tick - 1)?;
        Ok(self.world.step(1.0 / self.tick_rate)?)
    }
}

impl<'a> Plan<'a> {
    fn read(document: &'a DeTable<'a>) -> fields::Result<Self> {
        let top = Table::new(document, 0..0, KEYS)?;
        let (map_file, map_options) = read_map(top.required("map")?)?;
        let tick_rate = top.optional("tick_rate", Field::positive)?.unwrap_or(30.0);
        let seconds = top.required("seconds")?;
        let ticks = u32::try_from((seconds.amount()? * tick_rate).round() as u64);
        let ticks = ticks.map_err(|_| seconds.must_be(&format!("short enough for {} ticks", u32::MAX)))?;

        let mut settings = WorldSettings::default();
        settings.seed = top.optional("seed", |seed| seed.whole_number(0, u64::MAX))?.unwrap_or(0);
        if let Some(limit) = top.get("max_agents") {
            settings.max_agents = limit.whole_number(0, u32::MAX.into())? as u32;
        }
        let tables = |key| {
            let list =
                top.optional(key, |list| list.items().ok_or_else(|| list.must_be(&format!("written as [[{key}]]"))));
            list.map(Option::unwrap_or_default)
        };
        let (mut groups, mut agents) = (Vec::new(), 0);
        for table in tables("agent")? {
            let group = Group::read(table, groups.len() + 1, &map_options)?;
            agents += u64::from(group.count.unwrap_or(1));
            if agents > settings.max_agents.into() {
                let message = format!("this makes {agents} agents, but `max_agents` is {}", settings.max_agents);
                return Err(Fault::new(&group.span, message));
            }
            groups.push(group);
        }

        let phases = groups.iter().flat_map(Group::phases).collect();
        let changes = tables("change")?.into_iter().map(|table| Change::read(table, tick_rate, &phases));
        let changes = changes.collect::<fields::Result<_>>()?;

        let mut tree_settings = TreeSettings::default();
        for (key, limit) in [("max_depth", &mut tree_settings.max_depth), ("max_nodes", &mut tree_settings.max_nodes)] {
            *limit =
                top.optional(key, |field| field.whole_number(1, u32::MAX.into()))?.map_or(*limit, |own| own as u32);
        }
        let subtrees = top.optional("subtrees", Field::entries)?.into_iter().flatten();
        let subtrees = subtrees.map(|entry| Ok((entry.key, entry.text()?))).collect::<fields::Result<_>>()?;

        let colors = top.optional("colors", Field::entries)?.into_iter().flatten();
        let colors = colors.map(|entry| Ok((entry.key.to_owned(), entry.color()?))).collect::<fields::Result<_>>()?;
        Ok(Self { ticks, tick_rate, settings, map_file, map_options, groups, changes, tree_settings, subtrees, colors })
    }
}

/// The keys of `[map]` are the flags of the command line, and two more.
fn read_map(field: Field<'_>) -> fields::Result<(&str, MapOptions)> {
    const OWN_KEYS: [&str; 2] = ["file", "surface"];
    let flags = MapOptions::augment_args(clap::Command::new("map"));
    let keys: Vec<_> = OWN_KEYS.into_iter().chain(flags.get_arguments().map(|flag| flag.get_id().as_str())).collect();
    let table = field.table(&keys)?;
    if let Some(surface) = table.get("surface")
        && surface.flag()?
    {
        return Err(Fault::new(&surface.span(), "this version cannot take a map as a surface"));
    }
    Ok((table.required("file")?.text()?, field.deserialize(&OWN_KEYS)?))
}

/// Each tree once, by the name that the scenario has for its file.
fn read_trees<'a>(scenario: &Source, plan: &Plan<'a>) -> Result<BTreeMap<&'a str, Tree>> {
    let (mut settings, mut trees) = (plan.tree_settings.clone(), BTreeMap::new());
    plan.subtrees.iter().try_for_each(|(name, file)| trees::register(&mut settings, name, &scenario.sibling(file)))?;
    for name in plan.groups.iter().filter_map(|group| group.tree) {
        if !trees.contains_key(name) {
            trees.insert(name, trees::load(&scenario.sibling(name), &settings)?.1);
        }
    }
    Ok(trees)
}
