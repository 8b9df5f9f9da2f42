//! Records the drawing of what is on the map: obstacles, doors, areas, links, marks and tactics, each for as long as it lasts.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};
use wayfolk::draw::{Draw, DrawOptions, Part, PartKind};
use wayfolk::markup::Mark;
use wayfolk::{LinkId, Names, VolumeId, World};
use wayfolk_agents::value_text;

use super::packing::{color_text, floats, rounded};
use crate::KnownMap;

/// With more lines and triangles than this, about 20 MB, a change is recorded only after a wait, which then doubles.
const MOST_SHAPES: usize = 400_000;
const FIRST_WAIT: f64 = 0.1;
/// The queries of agents with indices below this are shown, for so many seconds.
const MOST_ASKERS: u32 = 24;
const QUERY_SECONDS: f64 = 1.5;

struct Overlay {
    from: f64,
    until: Option<f64>,
    part: Part,
    /// A mark's. Anything else goes by its name.
    caption: Option<String>,
}

#[derive(Default)]
pub struct Overlays {
    all: Vec<Overlay>,
    /// The index of each that is on the map.
    present: BTreeMap<(PartKind, u32), usize>,
    /// The revisions of the map and its marks, and the doors that agents hold open, as they were last drawn.
    seen: Option<(u64, u64, Vec<VolumeId>)>,
    tactics_revision: Option<(u64, u64)>,
    /// By agent: the world's time at its last query, and that one's overlays.
    queries: BTreeMap<u32, (f64, Range<usize>)>,
    shapes: usize,
    drawn_at: f64,
}

impl Overlays {
    pub fn record<M: KnownMap>(&mut self, world: &World<M>, names: &Names, time: f64) {
        let wait =
            (self.shapes / MOST_SHAPES).checked_sub(1).map_or(0.0, |times| FIRST_WAIT * f64::from(1 << times.min(20)));
        let map = world.map();
        let now =
            (map.revision(), map.features().marks.map_or(0, |marks| marks.revision()), world.opened_doors().collect());
        if time < self.drawn_at + wait {
            return;
        }
        self.record_queries(world, time);
        let mut options = DrawOptions::NONE;
        options.edits = self.seen.as_ref() != Some(&now);
        options.marks = self.seen.as_ref().is_none_or(|seen| seen.1 != now.1);
        let tactics_revision = Some((world.tactics_revision(), now.1));
        options.tactics = std::mem::replace(&mut self.tactics_revision, tactics_revision) != tactics_revision;
        if !(options.edits || options.tactics) {
            return;
        }
        options.names = Some(names);
        (self.seen, self.drawn_at) = (Some(now), time);

        let marks: BTreeMap<_, _> = map
            .features()
            .all_marks()
            .iter()
            .filter(|_| options.marks)
            .map(|mark| (mark.id().number(), mark))
            .collect();
        let is_drawn = |kind| match kind {
            PartKind::Mark => options.marks,
            PartKind::Lane | PartKind::FreeSlots | PartKind::HeldSlots => options.tactics,
            _ => options.edits,
        };
        let mut gone: BTreeMap<_, _> = self.present.extract_if(.., |&(kind, _), _| is_drawn(kind)).collect();
        for part in world.draw(&options) {
            let key = (part.kind, part.number);
            let caption = (part.kind == PartKind::Mark).then(|| caption(marks[&part.number], &part.name, names));
            let is_same = |index: &usize| self.all[*index].part == part && self.all[*index].caption == caption;
            let same = gone.get(&key).is_some_and(is_same).then(|| gone.remove(&key)).flatten();
            self.present.insert(key, same.unwrap_or(self.all.len()));
            if same.is_none() {
                self.shapes += part.lines.len() + part.triangles.len();
                self.all.push(Overlay { from: time, until: None, part, caption });
            }
        }
        gone.into_values().for_each(|index| self.all[index].until = Some(time));
    }

    fn record_queries<M: KnownMap>(&mut self, world: &World<M>, time: f64) {
        for (id, asked_at) in world.answered_queries().into_iter().filter(|(id, _)| id.index() < MOST_ASKERS) {
            let (known, shown) = self.queries.entry(id.index()).or_insert((f64::NAN, 0..0));
            // One that asks in every step is drawn only as its last drawing ends.
            if *known == asked_at || self.all[shown.clone()].iter().any(|overlay| overlay.until > Some(time)) {
                continue;
            }
            let mut options = DrawOptions::NONE;
            (options.queries, options.agent) = (true, Some(id));
            let first = self.all.len();
            for part in world.draw(&options) {
                self.shapes += part.lines.len();
                self.all.push(Overlay { from: time, until: Some(time + QUERY_SECONDS), part, caption: None });
            }
            (*known, *shown) = (asked_at, first..self.all.len());
        }
    }

    pub fn to_json(&self, names: &Names) -> Value {
        let describe = |Overlay { from, until, part, caption }: &Overlay| {
            // A game may name a thing after it was first drawn.
            let late_name = match part.kind {
                PartKind::Link => names.links.get(&LinkId::from_number(part.number)),
                PartKind::Lane
                | PartKind::FreeSlots
                | PartKind::HeldSlots
                | PartKind::Candidates
                | PartKind::Rejected => None,
                _ => names.volumes.get(&VolumeId::from_number(part.number)),
            };
            let name = caption.as_ref().or(late_name).unwrap_or(&part.name);
            json!({
                "from": from,
                "until": until,
                "kind": part.kind.name(),
                "name": Some(name).filter(|name| !name.is_empty()),
                "color": color_text(part.color),
                "opacity": part.opacity,
                "anchor": rounded(part.anchor),
                "lines": floats(part.lines.iter().flatten().flat_map(|end| end.to_array())),
                "triangles": floats(part.triangles.iter().flatten().flat_map(|corner| corner.to_array())),
            })
        };
        self.all.iter().filter(|overlay| overlay.until != Some(overlay.from)).map(describe).collect()
    }
}

/// Its name, and then its other values. A survey's marks are too many to caption.
fn caption(mark: &Mark, name: &str, names: &Names) -> String {
    let is_shown = |&(key, _): &(&str, _)| !mark.is_surveyed() && (key != "area" || name == "area");
    let mut entries: Vec<_> = mark.values().iter().filter(is_shown).collect();
    entries.sort_by_key(|&(key, _)| key != name);
    let describe = |(name, value): (&str, &wayfolk::Value)| match value {
        wayfolk::Value::Text(text) => format!("{name} {text}"),
        wayfolk::Value::Bool(false) | wayfolk::Value::Null => format!("no {name}"),
        _ if value.as_number().is_some() => format!("{name} {}", value_text(value, names)),
        _ => name.to_owned(),
    };
    entries.into_iter().map(describe).collect::<Vec<_>>().join(", ")
}
