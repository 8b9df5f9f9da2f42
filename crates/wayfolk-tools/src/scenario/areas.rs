//! Reads the `[[area]]` tables, and the keys elsewhere that name areas.

use std::collections::{BTreeMap, BTreeSet};

use wayfolk::{Filter, Shape};

use super::fields::{Fault, Field, Result, Span, Table};
use super::shapes;

#[derive(Default)]
pub struct Areas {
    numbers: BTreeMap<String, u8>,
    /// The areas that have each flag. As words, not bits, they cannot clash with the flags that a `.way` file holds.
    flagged: BTreeMap<String, BTreeSet<u8>>,
    pub costs: BTreeMap<u8, f32>,
    /// In the order of the file, so that a later one covers an earlier.
    pub paints: Vec<(u8, Shape)>,
    pub first_paint: Option<Span>,
}

impl Areas {
    pub fn read(tables: Vec<Field>) -> Result<Self> {
        let mut areas = Self::default();
        for field in tables {
            let table = shapes::table(field, &["number", "name", "cost", "flags"])?;
            let number = read_number(table.required("number")?)?;
            if let Some(name) = table.get("name")
                && let Some(other) = areas.numbers.insert(read_word(name)?, number).filter(|&other| other != number)
            {
                return Err(Fault::new(
                    &name.span(),
                    format!("`{}` is already the name of area {other}", name.text()?),
                ));
            }
            if let Some((field, cost)) = table.get("cost").zip(table.optional("cost", read_cost)?)
                && let Some(other) = areas.costs.insert(number, cost).filter(|&other| other != cost)
            {
                return Err(Fault::new(&field.span(), format!("area {number} already has a cost of {other}")));
            }
            for flag in table.list("flags", "a list of words")? {
                areas.flagged.entry(read_word(flag)?).or_default().insert(number);
            }
            if let Some(placed) = shapes::optional(&table)? {
                areas.paints.push((number, placed.shape));
                areas.first_paint.get_or_insert(field.span());
            }
        }
        Ok(areas)
    }

    pub fn names(&self) -> impl Iterator<Item = (&str, u8)> {
        self.numbers.iter().map(|(name, &number)| (name.as_str(), number))
    }

    /// The area that a field gives by its number or its name.
    pub fn find(&self, field: Field) -> Result<u8> {
        if field.is_text() { self.named(field.text()?, field) } else { read_number(field) }
    }

    /// The filter of an `[[agent]]` table.
    pub fn filter(&self, agent: &Table) -> Result<Filter> {
        let mut filter = Filter::new();
        for entry in agent.optional("costs", Field::entries)?.into_iter().flatten() {
            filter = filter.cost(entry.key.parse().or_else(|_| self.named(entry.key, entry))?, read_cost(entry)?);
        }
        for item in agent.list("forbid", "a list of areas' numbers, names and flags")? {
            filter = self.meant_by(item)?.into_iter().fold(filter, Filter::forbid);
        }
        Ok(filter)
    }

    fn named(&self, name: &str, place: Field) -> Result<u8> {
        let unknown = || Fault::unknown(&place.span(), "area", name, self.numbers.keys().map(String::as_str));
        self.numbers.get(name).copied().ok_or_else(unknown)
    }

    /// A word stands for the area of that name, and all that have it as a flag.
    fn meant_by(&self, item: Field) -> Result<Vec<u8>> {
        let Ok(word) = item.text() else { return Ok(vec![read_number(item)?]) };
        let areas: Vec<_> =
            self.flagged.get(word).into_iter().flatten().chain(self.numbers.get(word)).copied().collect();
        if areas.is_empty() {
            let known = self.numbers.keys().chain(self.flagged.keys()).map(String::as_str);
            return Err(Fault::unknown(&item.span(), "area or flag", word, known));
        }
        Ok(areas)
    }
}

pub fn read_cost(field: Field) -> Result<f32> {
    let cost = field.number()? as f32;
    let range = Filter::COSTS;
    if range.contains(&cost) {
        Ok(cost)
    } else {
        Err(field.must_be(&format!("from {} to {}", range.start(), range.end())))
    }
}

fn read_number(field: Field) -> Result<u8> {
    Ok(field.whole_number(0, u8::MAX.into())? as u8)
}

/// A key of `costs` is always text, so a word must not look like an area's number.
fn read_word(field: Field) -> Result<String> {
    let word = field.text()?;
    if word.parse::<u8>().is_ok() { Err(field.must_be("a word, and not a number")) } else { Ok(word.to_owned()) }
}
