//! Cuts out the ground that a shape paints, so that the replay can lay a colour over slopes and steps.

use wayfolk::{DVec3, Level, Shape, Vec3};

/// Three corners for each triangle: the parts of those that face up, and are in the shape or `slack` above or below it.
pub fn ground_in(shape: &Shape, level: &Level, slack: f64) -> Vec<[f32; 3]> {
    let outline = shape.outline();
    let Some(&base) = outline.first() else { return Vec::new() };
    // Each is a point, and the direction of the side to keep.
    let mut planes = vec![(base - DVec3::Y * slack, DVec3::Y), (base + DVec3::Y * (shape.height() + slack), -DVec3::Y)];
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    planes.extend(sides.map(|(&from, &to)| (from, (to - from).cross(DVec3::Y))));

    let mut corners = Vec::new();
    for &triangle in level.triangles() {
        let [a, b, c] = level.corners(triangle).map(|corner| Vec3::from(corner).as_dvec3());
        let is_outside =
            |&(on, inward): &(DVec3, DVec3)| [a, b, c].iter().all(|&corner| (corner - on).dot(inward) < 0.0);
        if (b - a).cross(c - a).y > 0.0 && !planes.iter().any(is_outside) {
            let part = planes.iter().fold(vec![a, b, c], |polygon, &plane| clipped(&polygon, plane));
            let fan = part.windows(2).skip(1).flat_map(|side| [part[0], side[0], side[1]]);
            corners.extend(fan.map(|corner| corner.as_vec3().to_array()));
        }
    }
    corners
}

fn clipped(polygon: &[DVec3], (on, inward): (DVec3, DVec3)) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [near, far] = [from, to].map(|corner| (corner - on).dot(inward));
        if near >= 0.0 {
            kept.push(from);
        }
        if (near >= 0.0) != (far >= 0.0) {
            kept.push(from.lerp(to, near / (near - far)));
        }
    }
    kept
}
