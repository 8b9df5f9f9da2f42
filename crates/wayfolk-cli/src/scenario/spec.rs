//! What a scenario's file says. It is checked before the map is loaded, since that may mean a long bake.

use std::collections::BTreeMap;

use anyhow::Result;
use clap::Args;
use toml::de::DeTable;
use wayfolk::WorldSettings;
use wayfolk::behavior::{Tree, TreeSettings};

use super::areas::Areas;
use super::changes::{self, Change, Declared};
use super::door_keys;
use super::fields::{self, Fault, Field, Table};
use super::groups::Group;
use super::marks::MarkDef;
use super::prop_defs::PropDefs;
use super::requirements::{self, Requirement};
use super::source::Source;
use super::teams::Teams;
use crate::map::MapOptions;
use crate::trees;

const KEYS: &[&str] = &[
    "seconds",
    "tick_rate",
    "seed",
    "max_agents",
    "max_depth",
    "max_nodes",
    "map",
    "agent",
    "obstacle",
    "door",
    "area",
    "cost_layer",
    "link",
    "mark",
    "change",
    "subtrees",
    "colors",
];

/// What the file says.
pub struct Spec<'a> {
    pub ticks: u32,
    pub tick_rate: f64,
    pub settings: WorldSettings,
    pub map_file: &'a str,
    /// The level of a map that is already baked.
    pub scenery_file: Option<&'a str>,
    pub map_options: MapOptions,
    pub groups: Vec<Group<'a>>,
    pub areas: Areas,
    pub prop_defs: PropDefs,
    pub changes: Vec<Change>,
    pub marks: Vec<MarkDef>,
    /// What it has that only some kinds of map allow.
    pub requirements: Vec<Requirement>,
    pub tree_settings: TreeSettings,
    /// Each name, and its file.
    pub subtrees: Vec<(&'a str, &'a str)>,
    pub colors: BTreeMap<String, String>,
}

impl<'a> Spec<'a> {
    pub fn read(document: &'a DeTable<'a>) -> fields::Result<Self> {
        let top = Table::new(document, 0..0, KEYS)?;
        let (map_file, scenery_file, map_options) = read_map(top.required("map")?)?;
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
            let group = Group::read(table, groups.len() + 1, &map_options, &areas, &teams)?;
            agents += u64::from(group.count.unwrap_or(1));
            if agents > settings.max_agents.into() {
                let message = format!("this makes {agents} agents, but `max_agents` is {}", settings.max_agents);
                return Err(Fault::new(&group.span, message));
            }
            groups.push(group);
        }
        door_keys::hand_out(&key_holders, &mut groups, &teams)?;

        let phases = groups.iter().flat_map(Group::phases).collect();
        let changes = changes::read(
            top.tables("change")?,
            tick_rate,
            &Declared { phases, prop_defs: &prop_defs, areas: &areas, marks: &marks },
        )?;
        let requirements = requirements::of(&top, &groups, &changes, &areas);

        let mut tree_settings = TreeSettings::default();
        for (key, limit) in [("max_depth", &mut tree_settings.max_depth), ("max_nodes", &mut tree_settings.max_nodes)] {
            *limit =
                top.optional(key, |field| field.whole_number(1, u32::MAX.into()))?.map_or(*limit, |own| own as u32);
        }
        let subtrees = top.optional("subtrees", Field::entries)?.into_iter().flatten();
        let subtrees = subtrees.map(|entry| Ok((entry.key, entry.file()?))).collect::<fields::Result<_>>()?;

        let colors = top.optional("colors", Field::entries)?.into_iter().flatten();
        let colors = colors.map(|entry| Ok((entry.key.to_owned(), entry.color()?))).collect::<fields::Result<_>>()?;
        Ok(Self {
            ticks,
            tick_rate,
            settings,
            map_file,
            scenery_file,
            map_options,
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

/// The keys of `[map]` are the flags of the command line, and two more.
/// It gives the map's file, the scenery's file and the options.
fn read_map(field: Field<'_>) -> fields::Result<(&str, Option<&str>, MapOptions)> {
    const OWN_KEYS: [&str; 2] = ["file", "scenery"];
    let flags = MapOptions::augment_args(clap::Command::new("map"));
    let keys: Vec<_> = OWN_KEYS.into_iter().chain(flags.get_arguments().map(|flag| flag.get_id().as_str())).collect();
    let table = field.table(&keys)?;
    Ok((table.required("file")?.file()?, table.optional("scenery", Field::file)?, field.deserialize(&OWN_KEYS)?))
}

/// Each tree once, by the name that the scenario has for its file.
pub fn read_trees<'a>(scenario: &Source, spec: &Spec<'a>) -> Result<BTreeMap<&'a str, Tree>> {
    let mut settings = spec.tree_settings.clone();
    let mut trees = BTreeMap::new();
    spec.subtrees.iter().try_for_each(|(name, file)| trees::register(&mut settings, name, &scenario.sibling(file)))?;
    for name in spec.groups.iter().filter_map(|group| group.tree) {
        if !trees.contains_key(name) {
            let (_, tree) = trees::load(&scenario.sibling(name), &settings)?;
            trees.insert(name, tree);
        }
    }
    Ok(trees)
}
