//! Shows from above what lies over a navmesh's ground: areas, cost layers, obstacles, doors and off-mesh links.

use glam::{DVec2, DVec3, Vec3};
use wayfolk_core::draw::{Draw, DrawOptions, Part, PartKind};
use wayfolk_mesh::View;

use super::page::{MARGIN, MIN_WIDTH, path, polyline, swatch};
use super::style::label;

/// The width of an entry in the legend, in pixels, unless so many would not fit on the page.
const ENTRY_WIDTH: f64 = 118.0;

/// Each kind that is shown, with its name and a colour that reads on the picture's ground, in the order of drawing.
const KINDS: [(PartKind, &str, &str); 7] = [
    (PartKind::Ground, "marked area", "#d9a31c"),
    (PartKind::Forbidden, "forbidden", "#c0392b"),
    (PartKind::CostLayer, "cost layer", "#8a4fd8"),
    (PartKind::Obstacle, "obstacle", "#5b4636"),
    (PartKind::OpenDoor, "open door", "#1f9d55"),
    (PartKind::ClosedDoor, "closed door", "#e06a12"),
    (PartKind::Link, "link", "#1c5fd9"),
];

pub struct Overlays(Vec<Part>);

impl Overlays {
    pub fn of(view: View<'_>) -> Self {
        let mut options = DrawOptions::NONE;
        options.ground = view.polygons().any(|polygon| polygon.area() != 0);
        options.edits = true;
        let mut parts = view.draw(&options);
        parts.retain(|part| match part.kind {
            PartKind::Ground | PartKind::Forbidden => part.number != 0,
            PartKind::Link => view.link_ends(wayfolk_core::LinkId::from_number(part.number)).is_some(),
            _ => true,
        });
        Self(parts)
    }

    /// `pixel` gives none for a point that is not on the panel's storey.
    pub fn draw(&self, pixel: &dyn Fn(DVec3) -> Option<DVec2>) -> String {
        // A shape is drawn whole, as if at one height, if any of its `marks` is on this storey.
        let project = |points: &[Vec3], marks: &[Vec3]| {
            let shown = marks.iter().find(|mark| pixel(mark.as_dvec3()).is_some())?;
            Some(polyline(&points.iter().filter_map(|point| pixel(point.with_y(shown.y).into())).collect::<Vec<_>>()))
        };
        let mut drawing = String::new();
        for (kind, _, color) in KINDS {
            let [mut faces, mut lines] = [String::new(), String::new()];
            for part in self.0.iter().filter(|part| part.kind == kind) {
                // A solid's first line is at its foot, and a link's first and last are at its ends.
                let ends = part.lines.first().into_iter().chain(part.lines.last().filter(|_| !kind.is_solid()));
                let marks: Vec<_> = ends.flatten().copied().collect();
                for corners @ [a, b, c] in &part.triangles {
                    if (b - a).cross(c - a).y > 0.0 {
                        faces.extend(project(corners, if marks.is_empty() { corners } else { &marks }));
                    }
                }
                lines.extend(part.lines.iter().filter_map(|ends| project(ends, &marks)));
            }
            let opacity = if kind.is_solid() { 0.75 } else { 0.4 };
            drawing += &path(&faces, &format!("fill=\"{color}\" fill-opacity=\"{opacity}\""));
            drawing += &path(&lines, &format!("stroke=\"{color}\" stroke-width=\"1.5\""));
        }
        drawing
    }

    /// The legend's line, on the baseline `y`; empty if there are no overlays.
    pub fn legend(&self, y: f64) -> String {
        let used: Vec<_> = KINDS.iter().filter(|(kind, ..)| self.0.iter().any(|part| part.kind == *kind)).collect();
        let width = wayfolk_core::math::min(ENTRY_WIDTH, (MIN_WIDTH - 2.0 * MARGIN) / used.len() as f64);
        let mut legend = String::new();
        for (column, (_, name, color)) in used.into_iter().enumerate() {
            let x = MARGIN + width * column as f64;
            legend += &(swatch([x, y], 18.0, color, "none") + &label(x + 26.0, y, name));
        }
        legend
    }
}
