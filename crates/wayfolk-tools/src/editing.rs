//! Changes a scenario's text, and leaves its comments and its layout as they are.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value as Json;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

use crate::ScenarioError;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    path: Vec<Json>,
    #[serde(default)]
    value: Json,
}

/// Makes `edits` in order. They are JSON: a list of `{"path": ["door", 0, "open"], "value": true}`.
///
/// A value of `null` removes what is there, and the index after a list's last item adds to the list.
///
/// ```
/// let edits = r#"[{"path": ["seconds"], "value": 9}, {"path": ["link", 0], "value": {"kind": "jump"}}]"#;
/// let text = wayfolk_tools::edit_scenario("seconds = 5 # a short run\n", edits)?;
/// assert_eq!(text, "seconds = 9 # a short run\n\n[[link]]\nkind = \"jump\"\n");
/// # Ok::<(), wayfolk_tools::ScenarioError>(())
/// ```
pub fn edit_scenario(text: &str, edits: &str) -> Result<String, ScenarioError> {
    let edits: Vec<Edit> = serde_json::from_str(edits).context("the edits are not a list of paths and values")?;
    let mut document: DocumentMut = text.parse().context("the scenario is not TOML")?;
    for Edit { path, value } in edits {
        let mut spared = String::new();
        let edited = set(document.as_item_mut(), &path, &value, 0, &mut spared);
        edited.with_context(|| format!("the scenario has no {}", Json::from(path)))?;
        if !spared.is_empty() {
            document.set_trailing(spared + document.trailing().as_str().unwrap_or_default());
        }
    }
    Ok(document.to_string())
}

/// `spared` takes the comments of a removed table that are not its own, if there is no next table to give them to.
fn set(item: &mut Item, path: &[Json], value: &Json, depth: usize, spared: &mut String) -> Result<()> {
    let Some((step, rest)) = path.split_first() else {
        merge(item, value, depth);
        return Ok(());
    };
    let removes = rest.is_empty() && value.is_null();
    if let Some(key) = step.as_str() {
        let table = item.as_table_like_mut().context("that is not a table")?;
        if removes || (value.is_null() && !table.contains_key(key)) {
            table.remove(key);
            return Ok(());
        }
        let empty = match rest.first() {
            None => Item::None,
            Some(Json::Number(_)) if depth == 0 => ArrayOfTables::new().into(),
            Some(Json::Number(_)) => toml_edit::Array::new().into(),
            Some(_) if depth == 0 => Table::new().into(),
            Some(_) => InlineTable::new().into(),
        };
        match table.get_mut(key) {
            Some(inner) => return set(inner, rest, value, depth + 1, spared),
            None => {
                let mut inner = empty;
                set(&mut inner, rest, value, depth + 1, spared)?;
                table.insert(key, inner);
                item.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
                return Ok(());
            }
        }
    }
    let index = step.as_u64().context("a step of a path is a key or an index")? as usize;
    match item {
        Item::ArrayOfTables(tables) if removes && index < tables.len() => remove_table(tables, index, spared),
        Item::ArrayOfTables(tables) if rest.is_empty() && index == tables.len() => tables.push(table_of(value)),
        Item::Value(Value::Array(items)) if removes && index < items.len() => _ = items.remove(index),
        Item::Value(Value::Array(items)) if rest.is_empty() && index == items.len() => items.push(value_of(value)),
        _ => match item.get_mut(index) {
            Some(inner) => set(inner, rest, value, depth + 1, spared)?,
            None => bail!("the list is shorter"),
        },
    }
    Ok(())
}

/// The comment right over a table goes with it. What stands apart from it, above an empty line, stays.
fn remove_table(tables: &mut ArrayOfTables, index: usize, spared: &mut String) {
    let prefix_of = |table: &Table| table.decor().prefix().and_then(|raw| raw.as_str()).unwrap_or("\n").to_owned();
    let prefix = tables.get(index).map(prefix_of).unwrap_or_default();
    let apart = prefix.rfind("\n\n").map_or("", |end| &prefix[..=end]);
    tables.remove(index);
    match tables.get_mut(index) {
        _ if !apart.contains('#') => {}
        Some(next) => {
            let joined = apart.to_owned() + &prefix_of(next);
            next.decor_mut().set_prefix(joined);
        }
        None => spared.push_str(apart),
    }
}

/// Makes an item equal to `value`, and touches only what differs.
fn merge(item: &mut Item, value: &Json, depth: usize) {
    if let (Some(table), Json::Object(entries)) = (item.as_table_like_mut(), value) {
        let gone: Vec<_> =
            table.iter().map(|(key, _)| key.to_owned()).filter(|key| !entries.contains_key(key)).collect();
        gone.iter().for_each(|key| _ = table.remove(key));
        for (key, value) in entries {
            // It is a table, so this cannot fail.
            _ = set(item, &[key.as_str().into()], value, depth, &mut String::new());
        }
        return;
    }
    let length = item.as_array().map(toml_edit::Array::len).or(item.as_array_of_tables().map(ArrayOfTables::len));
    if let Some(values) = value.as_array().filter(|values| Some(values.len()) == length) {
        for (index, value) in values.iter().enumerate() {
            item.get_mut(index).into_iter().for_each(|inner| merge(inner, value, depth + 1));
        }
        return;
    }
    let mut new = value_of(value);
    match item.as_value() {
        Some(old) if is_equal(old, value) => return,
        Some(old) => *new.decor_mut() = old.decor().clone(),
        None if depth == 1 && value.is_object() => return *item = table_of(value).into(),
        None => {}
    }
    *item = new.into();
}

fn is_equal(old: &Value, new: &Json) -> bool {
    let number = old.as_float().or(old.as_integer().map(|integer| integer as f64));
    match new {
        Json::Number(new) => number == new.as_f64(),
        Json::String(new) => old.as_str() == Some(new),
        Json::Bool(new) => old.as_bool() == Some(*new),
        _ => false,
    }
}

/// A table reads best with its name and its place first.
fn entries_of(value: &Json) -> Vec<(&str, Value)> {
    const FIRST: [&str; 12] =
        ["name", "file", "time", "agent", "kind", "at", "from", "to", "go_to", "patrol", "wander", "seconds"];
    let entries = value.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let mut entries: Vec<_> = entries.map(|(key, value)| (key.as_str(), value_of(value))).collect();
    entries.sort_by_key(|(key, _)| FIRST.iter().position(|first| first == key).unwrap_or(FIRST.len()));
    entries
}

fn table_of(value: &Json) -> Table {
    entries_of(value).into_iter().collect()
}

fn value_of(value: &Json) -> Value {
    match value {
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Value::from),
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().map(value_of).collect(),
        Json::Object(_) | Json::Null => entries_of(value).into_iter().collect(),
    }
}
