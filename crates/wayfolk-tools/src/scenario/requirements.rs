//! The parts of a scenario that need a certain kind of map. They are checked before the map is loaded.

use wayfolk::MapKind;

use super::areas::Areas;
use super::changes::Change;
use super::fields::{Fault, Field, Result, Span, Table};
use super::groups::Group;

const NAVMESH: &[MapKind] = &[MapKind::NavMesh];
const SURFACE: &[MapKind] = &[MapKind::Surface];
const GRID: &[MapKind] = &[MapKind::Grid];
const EITHER: &[MapKind] = &[MapKind::NavMesh, MapKind::Surface];

pub struct Requirement {
    span: Span,
    what: String,
    kinds: &'static [MapKind],
}

impl Requirement {
    pub fn check(&self, kind: MapKind) -> Result<()> {
        let kind = if kind == MapKind::Tiles { MapKind::NavMesh } else { kind };
        if self.kinds.contains(&kind) {
            return Ok(());
        }
        let kinds: Vec<_> = self.kinds.iter().map(|kind| format!("a {kind}")).collect();
        Err(Fault::new(&self.span, format!("{} needs {}, and the map is a {kind}", self.what, kinds.join(" or "))))
    }
}

pub fn of(top: &Table, groups: &[Group], changes: &[Change], areas: &Areas) -> Vec<Requirement> {
    let key = |kinds| move |field: Field| Requirement { span: field.span(), what: format!("`{}`", field.key), kinds };
    let in_groups =
        |keys: &'static [&str]| groups.iter().flat_map(move |group| keys.iter().filter_map(|key| group.field(key)));
    let filled = |key| top.get(key).filter(|tables| !tables.one_or_more().is_empty());
    let props = ["obstacle", "door", "cost_layer", "link"].into_iter().filter_map(filled).map(key(NAVMESH));
    let tables = ["area", "mark"].into_iter().filter_map(filled);
    let paints = areas.first_paint.iter().map(|span| Requirement {
        span: span.clone(),
        what: "an area with a shape".into(),
        kinds: NAVMESH,
    });
    let edits = changes.iter().filter(|change| change.edit().is_some());
    props
        .chain(tables.chain(in_groups(&["forbid", "costs", "discover"])).map(key(EITHER)))
        .chain(in_groups(&["slope", "slope_penalty"]).map(key(SURFACE)))
        .chain(filled("cells").map(key(GRID)))
        .chain(filled("platform").map(key(&[MapKind::NavMesh, MapKind::Grid])))
        .chain(paints)
        .chain(edits.map(|change| Requirement {
            span: change.span.clone(),
            what: "this change".into(),
            kinds: NAVMESH,
        }))
        .collect()
}
