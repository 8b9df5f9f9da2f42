//! An agent's `team` and `watches`. The library numbers its teams, and a scenario may name them instead.

use std::collections::BTreeMap;

use super::fields::{Fault, Field, Result};

/// The library's teams are numbered from 0 to this.
const LAST_TEAM: u8 = 63;

/// The number that each team's name stands for.
pub struct Teams<'a>(BTreeMap<&'a str, u8>);

impl<'a> Teams<'a> {
    /// From the `[[agent]]` tables. Names take the numbers that the file does not use itself.
    pub fn read(agents: &[Field<'a>]) -> Result<Self> {
        let entries = || agents.iter().flat_map(|agent| agent.entries().into_iter().flatten());
        let mentions = entries().filter(|entry| matches!(entry.key, "team" | "watches")).flat_map(Field::one_or_more);
        let used: Vec<_> = mentions.filter_map(|field| read_number(field).ok()).collect();
        let mut free = (0..=LAST_TEAM).filter(|number| !used.contains(number));
        let mut numbers = BTreeMap::new();
        for field in entries().filter(|entry| entry.key == "team" && entry.is_text()) {
            if !numbers.contains_key(field.text()?) {
                let too_many = || Fault::new(&field.span(), format!("there can be only {} teams", LAST_TEAM + 1));
                numbers.insert(field.text()?, free.next().ok_or_else(too_many)?);
            }
        }
        Ok(Self(numbers))
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.keys().copied()
    }

    /// The team that a field gives, by name or by number.
    pub fn find(&self, field: Field) -> Result<u8> {
        let Ok(name) = field.text() else { return read_number(field) };
        self.0.get(name).copied().ok_or_else(|| Fault::unknown(&field.span(), "team", name, self.names()))
    }
}

fn read_number(field: Field) -> Result<u8> {
    let number = field.whole_number(0, LAST_TEAM.into());
    Ok(number.map_err(|_| field.must_be(&format!("a team's name in quotes, or a number from 0 to {LAST_TEAM}")))? as u8)
}
