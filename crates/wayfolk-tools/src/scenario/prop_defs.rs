//! Reads the `[[obstacle]]`, `[[door]]`, `[[cost_layer]]` and `[[link]]` tables, which are together called *props*.

use std::collections::BTreeMap;

use wayfolk::{Link, LinkKind, OpensFor};

use super::areas::Areas;
use super::door_keys::read_opens_for;
use super::fields::{Fault, Field, Result, Span, Table};
use super::shapes::{self, Placed};

const LINK_KEYS: &[&str] =
    &["name", "kind", "from", "to", "both_ways", "cost", "area", "max_radius", "capacity", "tag", "present"];

#[derive(Clone)]
pub enum Kind {
    Obstacle { placed: Placed, blocks_sight: bool },
    Door { placed: Placed, is_open: bool, opens_for: OpensFor },
    CostLayer { placed: Placed, area: u8 },
    Link(Link),
}

impl Kind {
    /// The key of its tables.
    fn key(&self) -> &'static str {
        match self {
            Self::Obstacle { .. } => "obstacle",
            Self::Door { .. } => "door",
            Self::CostLayer { .. } => "cost_layer",
            Self::Link(_) => "link",
        }
    }
}

/// An obstacle, a door, a cost layer or an off-mesh link, as the file defines it.
#[derive(Clone)]
pub struct PropDef {
    pub name: Option<String>,
    pub kind: Kind,
    /// Whether it is there at the start.
    pub is_present: bool,
    pub span: Span,
}

#[derive(Default)]
pub struct PropDefs {
    pub all: Vec<PropDef>,
    indices: BTreeMap<String, usize>,
}

impl PropDefs {
    /// With them come the fields that name who opens doors, to be checked against the agents.
    pub fn read<'a>(top: &Table<'a>, areas: &Areas) -> Result<(Self, Vec<Field<'a>>)> {
        let mut key_holders = Vec::new();
        let mut defs = Self::default();
        for field in top.tables("obstacle")? {
            let table = shapes::table(field, &["name", "present", "blocks_sight"])?;
            let blocks_sight = table.optional("blocks_sight", Field::flag)?.unwrap_or(false);
            defs.add(field, &table, Kind::Obstacle { placed: shapes::required(&table)?, blocks_sight })?;
        }
        for field in top.tables("door")? {
            let table = shapes::table(field, &["name", "open", "opens_for"])?;
            table.required("name")?;
            let is_open = table.optional("open", Field::flag)?.unwrap_or(false);
            let opens_for =
                table.optional("opens_for", |field| read_opens_for(field, &mut key_holders))?.unwrap_or_default();
            defs.add(field, &table, Kind::Door { placed: shapes::required(&table)?, is_open, opens_for })?;
        }
        for field in top.tables("cost_layer")? {
            let table = shapes::table(field, &["name", "present", "area"])?;
            let area = areas.find(table.required("area")?)?;
            defs.add(field, &table, Kind::CostLayer { placed: shapes::required(&table)?, area })?;
        }
        for field in top.tables("link")? {
            let table = field.table(LINK_KEYS)?;
            defs.add(field, &table, Kind::Link(read_link(&table, areas)?))?;
        }
        Ok((defs, key_holders))
    }

    fn add(&mut self, field: Field, table: &Table, kind: Kind) -> Result<()> {
        let (name, span) = (table.optional("name", Field::text)?, table.get("name").unwrap_or(field).span());
        let is_present = table.optional("present", Field::flag)?.unwrap_or(true);
        match name {
            Some(name) if self.indices.insert(name.to_owned(), self.all.len()).is_some() => {
                return Err(Fault::new(&span, format!("the name `{name}` is used twice")));
            }
            None if !is_present => {
                return Err(Fault::new(&span, "with `present = false` it needs a `name` to add it by"));
            }
            _ => self.all.push(PropDef { name: name.map(str::to_owned), kind, is_present, span }),
        }
        Ok(())
    }

    /// The index of the one that a field names, which must be from a table with one of these keys.
    pub fn find(&self, field: Field, keys: &[&str]) -> Result<usize> {
        let name = field.text()?;
        let wanted = keys.join(" or ");
        let fits = |index: usize| keys.contains(&self.all[index].kind.key());
        match self.indices.get(name) {
            Some(&index) if fits(index) => Ok(index),
            Some(&index) => {
                let message =
                    format!("`{name}` is the name of one [[{}]], and of no {wanted}", self.all[index].kind.key());
                Err(Fault::new(&field.span(), message))
            }
            None => {
                let known = self.indices.iter().filter(|&(_, &index)| fits(index)).map(|(name, _)| name.as_str());
                Err(Fault::unknown(&field.span(), &wanted, name, known))
            }
        }
    }
}

fn read_link(table: &Table, areas: &Areas) -> Result<Link> {
    let field = table.required("kind")?;
    let kinds = LinkKind::ALL.iter().copied();
    let name = field.text()?;
    let kind = kinds.clone().find(|kind| kind.name() == name);
    let kind = kind.ok_or_else(|| Fault::unknown(&field.span(), "kind of link", name, kinds.map(LinkKind::name)))?;
    let mut link = Link::new(kind, table.required("from")?.point()?, table.required("to")?.point()?);
    link.both_ways = table.optional("both_ways", Field::flag)?.unwrap_or(false);
    link.cost = table.optional("cost", Field::amount)?.map(|cost| cost as f32);
    link.area = table.optional("area", |area| areas.find(area))?.unwrap_or(0);
    link.max_radius = table.optional("max_radius", Field::amount)?.map(|radius| radius as f32);
    link.capacity = table.optional("capacity", |field| field.whole_number(1, u32::MAX.into()))?.map(|most| most as u32);
    link.tag = table.optional("tag", |tag| tag.whole_number(0, u64::MAX))?.unwrap_or(0);
    Ok(link)
}
