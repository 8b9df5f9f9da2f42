//! A door's `opens_for`. Each name in it becomes a filter key of the agents that answer to that name.

use std::collections::BTreeSet;

use wayfolk::OpensFor;

use super::fields::{Fault, Field, Result};
use super::groups::Group;
use super::teams::Teams;

/// The fields that name who may open it are added to `holders`.
pub fn read_opens_for<'a>(field: Field<'a>, holders: &mut Vec<Field<'a>>) -> Result<OpensFor> {
    if field.text().is_ok_and(|text| text == "all") {
        return Ok(OpensFor::All);
    }
    let items = field.items().filter(|items| items.iter().all(|item| item.is_text()));
    let items = items.ok_or_else(|| field.must_be("\"all\", or a list of the names of agents, groups or teams"))?;
    holders.extend(&items);
    Ok(OpensFor::names(items.into_iter().map(Field::text).collect::<Result<Vec<_>>>()?))
}

/// Only names that a door lists become keys, since agents with equal filters share their searches.
pub fn hand_out<'a>(holders: &[Field<'a>], groups: &mut [Group<'a>], teams: &Teams) -> Result<()> {
    let mut handed_out = BTreeSet::new();
    for field in holders {
        let name = field.text()?;
        if !handed_out.insert(name) {
            continue;
        }
        let mut is_known = false;
        for group in groups.iter_mut() {
            is_known |= group.give_key(name);
        }
        if !is_known {
            let known = groups.iter().map(|group| group.name.as_str()).chain(teams.names());
            return Err(Fault::unknown(&field.span(), "agent, group or team", name, known));
        }
    }
    Ok(())
}
