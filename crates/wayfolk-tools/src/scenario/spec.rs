//! What a scenario's file says. It is checked before the map is loaded, since that may mean a long bake.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_aux::serde_introspection::serde_introspect;
use toml::de::DeTable;
use wayfolk::WorldSettings;
use wayfolk::behavior::{Tree, TreeSettings};

use super::areas::Areas;
use super::cells::CellEdit;
use super::changes::{self, Change, Declared, Edit, OrderFields};
use super::door_keys;
use super::fields::{self, Fault, Field, Table};
use super::groups::Group;
use super::marks::{MarkDef, read_palette_brush};
use super::platforms::PlatformDef;
use super::prop_defs::PropDefs;
use super::requirements::{self, Requirement};
use super::source::Source;
use super::stand_ins::StandIns;
use super::teams::Teams;
use crate::Loader;
use crate::map::MapOptions;

const KEYS: &[&str] = &[
    "seconds",
    "tick_rate",
    "seed",
    "max_agents",
    "max_depth",
    "max_nodes",
    "map",
    "agent",
    "platform",
    "obstacle",
    "door",
    "area",
    "cost_layer",
    "link",
    "mark",
    "brush",
    "cells",
    "change",
    "stand_ins",
    "subtrees",
    "colors",
];

/// What the file says.
pub struct Spec<'a> {
    pub ticks: u32,
    pub tick_rate: f64,
    pub settings: WorldSettings,
    pub map: MapSpec<'a>,
    pub groups: Vec<Group<'a>>,
    pub platforms: Vec<PlatformDef>,
    pub areas: Areas,
    pub prop_defs: PropDefs,
    pub changes: Vec<Change>,
    pub timed_orders: Vec<OrderFields<'a>>,
    pub marks: Vec<MarkDef>,
    /// The names of the studio's brushes.
    pub brushes: Vec<&'a str>,
    pub cells: Vec<CellEdit>,
    pub stand_ins: StandIns,
    /// What it has that only some kinds of map allow.
    pub requirements: Vec<Requirement>,
    pub tree_settings: TreeSettings,
    /// Each name, and its file.
    pub subtrees: Vec<(&'a str, &'a str)>,
    pub colors: BTreeMap<String, u32>,
}

impl<'a> Spec<'a> {
    pub fn read(document: &'a DeTable<'a>, source: &Source, loader: &Loader) -> fields::Result<Self> {
        let top = Table::new(document, 0..0, KEYS)?;
        let map = MapSpec::read(document, source, loader)?;
        let tick_rate = top.optional("tick_rate", Field::positive)?.unwrap_or(30.0);
        let seconds = top.required("seconds")?;
        let ticks = u32::try_from((seconds.amount()? * tick_rate).round() as u64);
        let ticks = ticks.map_err(|_| seconds.must_be(&format!("short enough for {} ticks", u32::MAX)))?;

        let mut settings = WorldSettings::default();
        settings.seed = top.optional("seed", |seed| seed.whole_number(0, u64::MAX))?.unwrap_or(0);
        if let Some(limit) = top.get("max_agents") {
            settings.max_agents = limit.whole_number(0, u32::MAX.into())? as u32;
        }
        let areas = Areas::read(top.tables("area")?)?;
        let (prop_defs, key_holders) = PropDefs::read(&top, &areas)?;
        let marks = top
            .tables("mark")?
            .into_iter()
            .map(|table| MarkDef::read(table, &areas))
            .collect::<fields::Result<Vec<_>>>()?;
        let teams = Teams::read(&top.tables("agent")?)?;
        let mut groups = Vec::new();
        let mut agents = 0;
        for table in top.tables("agent")? {
            let group = Group::read(table, groups.len() + 1, &map.options, &areas, &teams)?;
            agents += u64::from(group.count.unwrap_or(1));
            if agents > settings.max_agents.into() {
                let message = format!("this makes {agents} agents, but `max_agents` is {}", settings.max_agents);
                return Err(Fault::new(&group.span, message));
            }
            groups.push(group);
        }
        door_keys::hand_out(&key_holders, &mut groups, &teams)?;

        let phases = groups.iter().flat_map(Group::phases).collect();
        let mut timed_orders = Vec::new();
        let changes = changes::read(
            top.tables("change")?,
            tick_rate,
            &Declared { phases, prop_defs: &prop_defs, areas: &areas, marks: &marks },
            &mut timed_orders,
        )?;
        if let Some(change) = changes.iter().find(|change| matches!(change.edit(), Some(Edit::Rebake { .. })))
            && groups.iter().any(|group| group.flies)
        {
            return Err(Fault::new(
                &change.span,
                "`rebake` does not go with agents that fly, whose airspace is found once",
            ));
        }
        let requirements = requirements::of(&top, &groups, &changes, &areas);

        let (tree_settings, subtrees) = read_tree_settings(&top)?;

        let colors = top.optional("colors", Field::entries)?.into_iter().flatten();
        let colors = colors.map(|entry| Ok((entry.key.to_owned(), entry.color()?))).collect::<fields::Result<_>>()?;
        Ok(Self {
            ticks,
            tick_rate,
            settings,
            map,
            timed_orders,
            brushes: top.tables("brush")?.into_iter().map(read_palette_brush).collect::<fields::Result<_>>()?,
            cells: top.tables("cells")?.into_iter().map(CellEdit::read).collect::<fields::Result<_>>()?,
            platforms: top.tables("platform")?.into_iter().map(PlatformDef::read).collect::<fields::Result<_>>()?,
            stand_ins: StandIns::read(&top)?,
            groups,
            areas,
            prop_defs,
            changes,
            marks,
            requirements,
            tree_settings,
            subtrees,
            colors,
        })
    }
}

/// The limits of trees, and each subtree's name and file.
pub fn read_tree_settings<'a>(top: &Table<'a>) -> fields::Result<(TreeSettings, Vec<(&'a str, &'a str)>)> {
    let mut settings = TreeSettings::default();
    for (key, limit) in [("max_depth", &mut settings.max_depth), ("max_nodes", &mut settings.max_nodes)] {
        *limit = top.optional(key, |field| field.whole_number(1, u32::MAX.into()))?.map_or(*limit, |own| own as u32);
    }
    let subtrees = top.optional("subtrees", Field::entries)?.into_iter().flatten();
    Ok((settings, subtrees.map(|entry| Ok((entry.key, entry.file()?))).collect::<fields::Result<_>>()?))
}

/// The `[map]` table. Its keys are the flags of the command line, and two more.
pub struct MapSpec<'a> {
    pub file: &'a str,
    /// The level of a map that is already baked.
    pub scenery: Option<&'a str>,
    pub options: MapOptions,
}

impl<'a> MapSpec<'a> {
    pub fn read(document: &'a DeTable<'a>, source: &Source, loader: &Loader) -> fields::Result<Self> {
        const OWN_KEYS: [&str; 2] = ["file", "scenery"];
        let field = Table::unchecked(document).required("map")?;
        let table = field.table(&[&OWN_KEYS, serde_introspect::<MapOptions>()].concat())?;
        let mut options: MapOptions = field.deserialize(&OWN_KEYS)?;
        options.threads = loader.threads.or(options.threads);
        options.terrain_files().for_each(|file| *file = source.path.with_file_name("").join(&*file));
        Ok(Self { file: table.required("file")?.file()?, scenery: table.optional("scenery", Field::file)?, options })
    }
}

/// Each tree once, by the name that the scenario has for its file.
pub fn read_trees<'a>(loader: &Loader, scenario: &Source, spec: &Spec<'a>) -> Result<BTreeMap<&'a str, Tree>> {
    let mut settings = spec.tree_settings.clone();
    let mut trees = BTreeMap::new();
    spec.subtrees.iter().try_for_each(|(name, file)| loader.subtree(&mut settings, name, &scenario.sibling(file)))?;
    for name in spec.groups.iter().filter_map(|group| group.tree) {
        if !trees.contains_key(name) {
            let (_, tree) = loader.tree(&scenario.sibling(name), &settings)?;
            trees.insert(name, tree);
        }
    }
    Ok(trees)
}
