//! Records the marks of a map, as they are painted, written and erased.

use std::collections::BTreeMap;

use serde_json::json;
use wayfolk::markup::{Element, Mark, MarkId};
use wayfolk::{DVec3, Value};

use super::overlays::{Overlay, rounded};
use crate::commands::info::brief;
use crate::scenario::{Scenario, ScenarioMap};

const COLORS: [&str; 6] = ["#ff5a3c", "#ffd23c", "#3cc8ff", "#c46bff", "#4be08a", "#ff8ad0"];
/// The marks that `--survey` makes, and their colours. There are too many of them to caption.
const SURVEYED: [(&str, &str); 2] = [("cover", "#2fbf71"), ("ledge", "#f2a11c")];
/// On a surface a mark's decal lies this share of a body's height off the ground.
const LIFT: f64 = 0.01;

#[derive(Default)]
pub struct Marks {
    pub overlays: Vec<Overlay>,
    /// What is on the map, each with the index of its overlay.
    present: BTreeMap<MarkId, (Mark, usize)>,
    /// The names so far, which take the colours in turn.
    names: Vec<String>,
}

impl Marks {
    pub fn record<M: ScenarioMap>(&mut self, scenario: &Scenario<M>, time: f64) {
        let map = scenario.world.map();
        if self.present.values().map(|(mark, _)| mark).eq(map.features().all_marks()) {
            return;
        }
        let now: BTreeMap<_, _> = map.features().all_marks().iter().map(|mark| (mark.id(), mark)).collect();
        let changed = self.present.extract_if(.., |id, (mark, _)| now.get(id) != Some(&&*mark));
        for (_, (_, index)) in changed {
            self.overlays[index].until = Some(time);
        }
        let height = scenario.world.agents().next().map_or(map.default_body(), |agent| agent.body(map)).height;
        let lift = if M::IS_SURFACE { LIFT * f64::from(height) } else { 0.0 };
        for mark in map.features().all_marks() {
            if !self.present.contains_key(&mark.id()) {
                let overlay = self.overlay_of(scenario, mark, lift, time);
                self.present.insert(mark.id(), (mark.clone(), self.overlays.len()));
                self.overlays.push(overlay);
            }
        }
    }

    fn overlay_of(&mut self, scenario: &Scenario<impl ScenarioMap>, mark: &Mark, lift: f64, time: f64) -> Overlay {
        // Choose the value that names it: a survey's, else a brush's, else a flag that is set, else the first.
        let names = || mark.values().iter().map(|(name, _)| name);
        let surveyed = SURVEYED.into_iter().find(|(name, _)| mark.has(name) && mark.has("facing"));
        let painted = || names().find(|name| scenario.editor.has_brush(name));
        let flag = || mark.values().iter().find(|(_, value)| **value == Value::Bool(true)).map(|(name, _)| name);
        let name = surveyed.map(|(name, _)| name).or_else(painted).or_else(flag).or(names().next()).unwrap_or_default();
        if surveyed.is_none() && !self.names.iter().any(|known| known == name) {
            self.names.push(name.to_owned());
        }
        let in_turn = COLORS[self.names.iter().position(|known| known == name).unwrap_or(0) % COLORS.len()];
        let color = scenario.colors.get(name).map_or(surveyed.map_or(in_turn, |(_, color)| color), String::as_str);

        let projection = scenario.world.map().projection_of(mark);
        let lifted =
            |&[a, b, c]: &[DVec3; 3]| [a, b, c].map(|corner| corner + (b - a).cross(c - a).normalize_or_zero() * lift);
        let (kind, points): (_, Vec<_>) = match mark.element() {
            Element::Triangles if !projection.triangles.is_empty() => {
                ("mark", projection.triangles.iter().flat_map(lifted).collect())
            }
            Element::Edges if !projection.edges.is_empty() => ("edges", projection.edges.concat()),
            _ => ("pin", vec![mark.point()]),
        };
        Overlay {
            from: time,
            until: None,
            name: surveyed.is_none().then(|| caption(mark, name)),
            color: color.to_owned(),
            shape_json: json!({ "kind": kind, "points": rounded(&points), "at": rounded(&[mark.point()])[0] }),
        }
    }
}

/// Its name, and then its other values.
fn caption(mark: &Mark, name: &str) -> String {
    let mut entries: Vec<_> = mark.values().iter().filter(|&(key, _)| key != "area" || name == "area").collect();
    entries.sort_by_key(|&(key, _)| key != name);
    let describe = |(name, value): (&str, &Value)| match (value, value.as_number()) {
        (Value::Text(text), _) => format!("{name} {text}"),
        (Value::Bool(false) | Value::Null, _) => format!("no {name}"),
        (_, Some(number)) => format!("{name} {}", brief(number)),
        _ => name.to_owned(),
    };
    entries.into_iter().map(describe).collect::<Vec<_>>().join(", ")
}
