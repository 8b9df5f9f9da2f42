//! Points, values and what bars a path, as a sentence has them.

use wayfolk_core::{Cause, DVec3, Explanation, Names, Target, Value};

/// A list shows no more items than this.
const MOST_ITEMS: usize = 6;

pub(super) fn number_text(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

/// To two decimals at most.
pub fn point_text(point: DVec3) -> String {
    let [x, y, z] = point.to_array().map(number_text);
    format!("({x}, {y}, {z})")
}

/// An agent is given by its name.
pub fn value_text(value: &Value, names: &Names) -> String {
    let listed = |mut items: Vec<String>, count: usize| {
        items.extend((count > MOST_ITEMS).then(|| format!("and {} more", count - MOST_ITEMS)));
        items.join(", ")
    };
    match value {
        Value::Bool(truth) => truth.to_string(),
        Value::Text(text) => format!("\"{text}\""),
        &Value::Vector(point) => point_text(point),
        &Value::Entity(agent) => names.agent(agent),
        Value::List(items) => {
            let shown = items.iter().take(MOST_ITEMS).map(|item| value_text(item, names));
            format!("[{}]", listed(shown.collect(), items.len()))
        }
        Value::Map(entries) => {
            let shown =
                entries.iter().take(MOST_ITEMS).map(|(name, item)| format!("{name} = {}", value_text(item, names)));
            format!("{{ {} }}", listed(shown.collect(), entries.iter().len()))
        }
        other => other.as_number().map_or_else(|| "nothing".to_owned(), |number| number_text(number).to_string()),
    }
}

pub(super) fn target_text(target: Target, names: &Names) -> String {
    match target {
        Target::Agent(agent) => names.agent(agent),
        Target::Point(point) => point_text(point),
    }
}

pub(super) fn obstruction_text(why: &Explanation, names: &Names) -> String {
    let at = point_text(why.at);
    match why.cause {
        Cause::ClosedDoor(door) => format!("{} is closed, and does not open for it", names.volume("door", door)),
        Cause::Obstacle(obstacle) => format!("{} is in the way at {at}", names.volume("obstacle", obstacle)),
        Cause::Filtered(area) => format!("the way leads through {}, which it is forbidden", names.area(area)),
        Cause::OneWay(link) => format!("{} leads only the other way", names.link(link)),
        _ => why.to_string(),
    }
}
