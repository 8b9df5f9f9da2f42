//! Reads the `[[change]]` tables: what happens at set times.

use std::collections::BTreeSet;

use wayfolk::{DVec3, Shape};

use super::areas::{self, Areas};
use super::fields::{Fault, Field, Result, Span, Table};
use super::marks::MarkDef;
use super::orders::read_instruction;
use super::prop_defs::{Kind, PropDefs};

/// Each change's key, and then those that go with it.
const KINDS: [&[&str]; 15] = [
    &["order", "agent"],
    &["blackboard", "agent"],
    &["phase"],
    &["noise", "range"],
    &["add"],
    &["remove"],
    &["move", "to"],
    &["open"],
    &["close"],
    &["area", "cost"],
    &["paint"],
    &["erase"],
    &["unload"],
    &["load"],
    &["rebake", "region"],
];

/// A change to a navmesh. An obstacle, a door, a cost layer or a link is given by its index among the props.
pub enum Edit {
    Add(usize),
    Remove(usize),
    Move(usize, Shape),
    Door { index: usize, is_open: bool },
    Cost { area: u8, cost: f32 },
    Unload([DVec3; 2]),
    Load([DVec3; 2]),
    Rebake { file: String, region: [DVec3; 2] },
}

pub enum Effect {
    /// The index of one of the [`OrderFields`].
    Order(usize),
    Phase(String),
    Noise {
        position: DVec3,
        range: f64,
    },
    Marks {
        name: String,
        is_painted: bool,
    },
    Edit(Edit),
}

pub struct Change {
    /// How many ticks run before it.
    pub tick: u64,
    pub effect: Effect,
    pub span: Span,
}

impl Change {
    pub fn edit(&self) -> Option<&Edit> {
        if let Effect::Edit(edit) = &self.effect { Some(edit) } else { None }
    }
}

/// What a change can name.
pub struct Declared<'a> {
    /// Those of every schedule in the file.
    pub phases: BTreeSet<&'a str>,
    pub prop_defs: &'a PropDefs,
    pub areas: &'a Areas,
    pub marks: &'a [MarkDef],
}

/// The `agent` of a change, and its `order` or its `blackboard`. They name agents, so they are read in full once those exist.
pub type OrderFields<'a> = [Field<'a>; 2];

/// In the order of their ticks, and within a tick in that of the file.
pub fn read<'a>(
    tables: Vec<Field<'a>>,
    tick_rate: f64,
    known: &Declared,
    orders: &mut Vec<OrderFields<'a>>,
) -> Result<Vec<Change>> {
    let keys = [&["time"], &KINDS.concat()[..]].concat();
    let one_kind = format!("a change needs exactly one of {}", KINDS.map(|keys| keys[0]).join(", "));
    let mut changes = Vec::new();
    for field in tables {
        let table = field.table(&keys)?;
        let subject = table.choice(&KINDS, &one_kind)?;
        let tick = (table.required("time")?.amount()? * tick_rate).round() as u64;
        let effect = if ["order", "blackboard"].contains(&subject.key) {
            _ = read_instruction(subject, &|_| Ok(DVec3::ZERO.into()))?;
            orders.push([table.required("agent")?, subject]);
            Effect::Order(orders.len() - 1)
        } else {
            read_effect(subject, &table, known)?
        };
        changes.push(Change { tick, effect, span: subject.span() });
    }
    changes.sort_by_key(|change| change.tick);
    check_presence(&changes, known.prop_defs).map(|()| changes)
}

fn read_effect(subject: Field, table: &Table, known: &Declared) -> Result<Effect> {
    Ok(match subject.key {
        "phase" if known.phases.contains(subject.text()?) => Effect::Phase(subject.text()?.to_owned()),
        "phase" => return Err(Fault::unknown(&subject.span(), "phase", subject.text()?, known.phases.iter().copied())),
        "noise" => Effect::Noise { position: subject.point()?, range: table.required("range")?.amount()? },
        "paint" | "erase" => {
            let name = subject.text()?;
            let names = || known.marks.iter().map(|mark| mark.brush.name());
            names()
                .find(|&known| known == name)
                .ok_or_else(|| Fault::unknown(&subject.span(), "mark", name, names()))?;
            Effect::Marks { name: name.to_owned(), is_painted: subject.key == "paint" }
        }
        _ => Effect::Edit(read_edit(subject, table, known)?),
    })
}

fn read_edit(subject: Field, table: &Table, Declared { prop_defs, areas, .. }: &Declared) -> Result<Edit> {
    Ok(match subject.key {
        "add" => Edit::Add(prop_defs.find(subject, &["obstacle", "cost_layer", "link"])?),
        "remove" => Edit::Remove(prop_defs.find(subject, &["obstacle", "cost_layer", "link"])?),
        "move" => {
            let index = prop_defs.find(subject, &["obstacle", "cost_layer"])?;
            let (Kind::Obstacle { placed, .. } | Kind::CostLayer { placed, .. }) = &prop_defs.all[index].kind else {
                return Err(subject.must_be("an obstacle or a cost layer"));
            };
            Edit::Move(index, placed.moved_to(table.required("to")?)?)
        }
        "open" | "close" => Edit::Door { index: prop_defs.find(subject, &["door"])?, is_open: subject.key == "open" },
        "area" => Edit::Cost { area: areas.find(subject)?, cost: areas::read_cost(table.required("cost")?)? },
        "unload" => Edit::Unload(read_corners(subject)?),
        "load" => Edit::Load(read_corners(subject)?),
        _ => Edit::Rebake { file: subject.file()?.to_owned(), region: read_corners(table.required("region")?)? },
    })
}

pub fn read_corners(field: Field) -> Result<[DVec3; 2]> {
    match field.items().as_deref() {
        Some(&[corner, opposite]) if corner.items().is_some() => Ok([corner.point()?, opposite.point()?]),
        _ => Err(field.must_be("two opposite corners: [point, point]")),
    }
}

/// Nothing is added while it is there, or removed while it is not.
fn check_presence(changes: &[Change], prop_defs: &PropDefs) -> Result<()> {
    let mut present: Vec<_> = prop_defs.all.iter().map(|def| def.is_present).collect();
    for change in changes {
        let (index, is_added, mistake) = match change.edit() {
            Some(&Edit::Add(index)) => (index, true, "is already there by then; does it lack `present = false`?"),
            Some(&Edit::Remove(index)) => (index, false, "is not there by then"),
            _ => continue,
        };
        if std::mem::replace(&mut present[index], is_added) == is_added {
            let name = prop_defs.all[index].name.as_deref().unwrap_or_default();
            return Err(Fault::new(&change.span, format!("`{name}` {mistake}")));
        }
    }
    Ok(())
}
