//! Draws the marks of a navmesh or a surface.

use glam::DVec3;

use super::{DrawOptions, Part, PartKind};
use crate::Value;
use crate::markup::{Mark, Markable};

/// A pin is this share of a body's height across.
const PIN: f64 = 0.25;

/// One part for each mark.
pub fn add_marks(map: &impl Markable, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
    let reach = PIN * f64::from(map.default_body().height) / 2.0;
    for mark in map.stored_markup().marks() {
        let mut part = Part::new(PartKind::Mark, mark.id().number());
        part.name = name_of(mark, options).to_owned();
        part.color = Part::mark_color(&part.name);
        part.anchor = mark.point().as_vec3();
        let projection = map.projection(mark);
        projection.triangles.iter().for_each(|corners| part.add_face(corners));
        projection.edges.iter().for_each(|ends| part.add_strip(ends));
        if projection.triangles.is_empty() && projection.edges.is_empty() {
            for axis in DVec3::AXES {
                part.add_strip(&[mark.point() - axis * reach, mark.point() + axis * reach]);
            }
        }
        parts.push(part);
    }
}

/// The value that a mark goes by: a brush's, or else a flag that is set, or else the first.
fn name_of<'a>(mark: &'a Mark, options: &DrawOptions<'_>) -> &'a str {
    let first = |is_fit: &dyn Fn(&str, &Value) -> bool| mark.values().iter().find(|(name, value)| is_fit(name, value));
    first(&|name, _| mark.is_surveyed() && matches!(name, "cover" | "ledge"))
        .or_else(|| first(&|name, _| options.names.is_some_and(|names| names.brushes.contains(name))))
        .or_else(|| first(&|_, value| value.as_bool() == Some(true)))
        .or_else(|| first(&|_, _| true))
        .map_or("", |(name, _)| name)
}
