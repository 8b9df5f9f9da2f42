//! Records the volumes and off-mesh links of a navmesh, whether the scenario put them there or they came with the map.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use wayfolk::{DVec3, Level, Link, LinkId, Role, Volume, VolumeId};

use super::decal;
use crate::scenario::{Names, Scenario, ScenarioMap};

const OBSTACLE_COLOR: &str = "#d9822b";
const DOOR_COLOR: &str = "#9c2f24";
const LINK_COLOR: &str = "#e040c8";
const AREA_COLORS: [&str; 6] = ["#ffffff", "#2f8fe0", "#8a5a2b", "#d9c21c", "#8a4fd8", "#1f9d55"];

/// A volume, a link or a mark to draw, and the seconds between which it stays as it is.
#[derive(Serialize)]
pub struct Overlay {
    pub from: f64,
    pub until: Option<f64>,
    pub name: Option<String>,
    pub color: String,
    #[serde(flatten)]
    pub shape_json: Value,
}

#[derive(Default)]
pub struct VolumesAndLinks {
    pub overlays: Vec<Overlay>,
    /// What is on the mesh, each with the index of its overlay.
    volumes: BTreeMap<VolumeId, (Volume, usize)>,
    links: BTreeMap<LinkId, usize>,
    revision: Option<u64>,
    /// The doors that agents hold open, which the mesh has as closed.
    opened: Vec<VolumeId>,
}

impl VolumesAndLinks {
    /// Areas and cost layers are painted on `level`.
    pub fn record(&mut self, scenario: &Scenario<impl ScenarioMap>, level: &Level, time: f64) {
        let Some(mesh) = scenario.world.map().mesh() else { return };
        let was_opened = std::mem::replace(&mut self.opened, scenario.world.opened_doors().collect());
        if self.revision.replace(mesh.revision()) == Some(mesh.revision()) && was_opened == self.opened {
            return;
        }
        let Self { overlays, volumes, links, opened, .. } = self;
        let has_swung = |id| was_opened.contains(&id) != opened.contains(&id);
        // End the overlays of whatever has changed or gone, and then begin one for whatever has none.
        let changed = volumes
            .extract_if(.., |&id, (volume, _)| mesh.volume(id) != Some(volume) || has_swung(id))
            .map(|(_, (_, index))| index);
        let removed = links.extract_if(.., |&id, _| mesh.link(id).is_none()).map(|(_, index)| index);
        for index in changed.chain(removed) {
            overlays[index].until = Some(time);
        }

        let mut begin = |name: Option<&&str>, usual_color: &str, shape_json| {
            let color = name.and_then(|&name| scenario.colors.get(name)).map_or(usual_color, String::as_str).to_owned();
            overlays.push(Overlay {
                from: time,
                until: None,
                name: name.map(|&name| name.to_owned()),
                color,
                shape_json,
            });
            overlays.len() - 1
        };
        let Names { volumes: volume_names, links: link_names, areas: area_names } = scenario.editor.names();
        for volume in mesh.volumes() {
            volumes.entry(volume.id).or_insert_with(|| {
                let name = volume_names.get(&volume.id);
                let shape_json = |kind| solid(kind, volume);
                let overlay = match volume.role {
                    Role::Area(area) | Role::CostLayer(area) => {
                        let ground = decal::ground_in(&volume.shape, level, f64::from(mesh.body().height) / 8.0);
                        let color = AREA_COLORS[usize::from(area) % AREA_COLORS.len()];
                        begin(name.or(area_names.get(&area)), color, json!({ "kind": "area", "points": ground }))
                    }
                    Role::Door { is_open } => {
                        let is_open = is_open || opened.contains(&volume.id);
                        begin(name, DOOR_COLOR, shape_json(if is_open { "open" } else { "closed" }))
                    }
                    _ => begin(name, OBSTACLE_COLOR, shape_json("obstacle")),
                };
                (volume.clone(), overlay)
            });
        }
        for (id, link) in mesh.links() {
            links.entry(id).or_insert_with(|| begin(link_names.get(&id), LINK_COLOR, link_shape(&link)));
        }
    }
}

fn solid(kind: &str, Volume { shape, .. }: &Volume) -> Value {
    let mut solid = json!({ "kind": kind, "points": rounded(&shape.outline()), "height": shape.height() });
    // The page can only draw convex solids.
    if let parts @ [_, _, ..] = &*shape.convex_parts() {
        solid["parts"] = parts.iter().map(|part| json!(rounded(&part.outline()))).collect();
    }
    solid
}

fn link_shape(link: &Link) -> Value {
    json!({ "kind": link.kind.name(), "points": rounded(&[link.from, link.to]), "bothWays": link.both_ways })
}

/// To a ten-thousandth, which keeps the page small.
pub fn rounded(points: &[DVec3]) -> Vec<[f64; 3]> {
    points.iter().map(|&point| ((point * 1e4).round() / 1e4).into()).collect()
}
