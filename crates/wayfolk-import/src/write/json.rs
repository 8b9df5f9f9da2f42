//! Writes our own navmesh JSON.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use wayfolk_core::{DVec3, Level, Vec3};
use wayfolk_mesh::builder::walls;
use wayfolk_mesh::{Reach, ReadyMadeSettings, View};

use super::edits;
use super::number;
use crate::navmesh_json::{FORMAT, FULL_VERSION, PLAIN_VERSION, checksum};

/// A view as JSON vertices and faces, with closed doors cut out. Coordinates are rounded to `decimals` places, or exact
/// if that is `None`.
///
/// If the mesh has links, volumes, areas or marks, the file lists them, and loads again as that very mesh for this
/// size. Otherwise it loads as a ready-made navmesh with the view's inset.
pub fn json(view: View<'_>, decimals: Option<u8>) -> String {
    let point = |point: [f32; 3]| {
        let [x, y, z] = point.map(|value| number(value, decimals));
        format!("[{x},{y},{z}]")
    };
    // Vertices that round to one point become one, and a face that this flattens is left out.
    let (surface, polygons) = view.open_triangles_with_polygons();
    let mut vertices = Vec::new();
    let mut numbers = BTreeMap::new();
    let mut renumber = |&vertex: &[f32; 3]| {
        *numbers.entry(point(vertex)).or_insert_with_key(|text| {
            vertices.push(text.clone());
            vertices.len() - 1
        })
    };
    let renumbered: Vec<_> = surface.vertices().iter().map(&mut renumber).collect();
    let faces = surface.triangles().iter().map(|triangle| triangle.map(|vertex| renumbered[vertex as usize]));
    let (faces, polygons): (Vec<_>, Vec<_>) =
        faces.zip(polygons).filter(|([a, b, c], _)| a != b && b != c && c != a).unzip();

    let barriers = barriers(view, &surface).into_iter().map(|[a, b]| format!("[{},{}]", point(a), point(b)));
    let is_full = edits::has_edits(view);
    let mut fields = vec![
        ("format", format!("\"{FORMAT}\"")),
        ("version", if is_full { FULL_VERSION } else { PLAIN_VERSION }.to_string()),
        ("inset", view.inset().to_string()),
        ("vertices", list(vertices)),
        ("faces", list(faces.iter().map(|[a, b, c]| format!("[{a},{b},{c}]")))),
        ("barriers", list(barriers)),
    ];
    if is_full {
        let area = |&polygon: &u32| view.polygon(polygon).map_or(0, |polygon| polygon.area()).to_string();
        fields.push(("face_areas", list(polygons.iter().map(area))));
        fields.extend(edits::describe(view).map(|(key, value)| (key, value.to_string())));
        let written = serde_json::from_str(&object(&fields)).expect("it was just written as JSON");
        fields.push(("checksum", format!("\"{}\"", checksum(&written))));
        // Paths with costs depend on the polygons, and the small runtime cannot carve volumes. So only the mesh
        // itself gives the same paths everywhere.
        fields.push(("way", format!("\"{}\"", BASE64_STANDARD.encode(view.to_mesh().to_bytes()))));
    }
    object(&fields)
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

/// One key to a line.
fn object(fields: &[(&str, String)]) -> String {
    let lines: Vec<_> = fields.iter().map(|(key, value)| format!("  \"{key}\": {value}")).collect();
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}

/// The walls of `surface` with ground so close beyond them that loading would weld them shut.
fn barriers(view: View<'_>, surface: &Level) -> Vec<[[f32; 3]; 2]> {
    let ReadyMadeSettings { weld, weld_height, .. } = ReadyMadeSettings::default();
    let reach = Reach { sideways: 0.0, up: weld_height, down: weld_height };
    let has_ground_beyond = |ends: &[[f32; 3]; 2]| {
        let [from, to] = ends.map(|end| Vec3::from(end).as_dvec3());
        // Far from the origin, rounding to single precision may have moved the wall inward.
        let rounding = from.length() * f64::from(f32::EPSILON);
        let outward = (to - from).cross(DVec3::Y).normalize_or_zero() * (f64::from(weld) + 2.0 * rounding);
        [0.1, 0.5, 0.9]
            .into_iter()
            .any(|along| view.locate_within(from + (to - from) * along + outward, reach).is_some())
    };
    walls(view, surface).into_iter().map(|(_, ends)| ends).filter(has_ground_beyond).collect()
}
