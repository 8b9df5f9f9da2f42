//! Clearance by brute force, with none of the library's geometry.

use wayfolk::{DVec3, Level};

fn to_segment(point: DVec3, a: DVec3, b: DVec3) -> f64 {
    let share = ((point - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0);
    point.distance(if share.is_nan() { a } else { a.lerp(b, share) })
}

fn to_triangle(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let (normal, sides) = ((b - a).cross(c - a), [[a, b], [b, c], [c, a]]);
    if sides.iter().all(|&[from, to]| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal.normalize()).abs();
    }
    sides.map(|[from, to]| to_segment(point, from, to)).into_iter().min_by(f64::total_cmp).unwrap()
}

/// Samples a line eight times in each radius, against every triangle whose box is near.
pub fn assert_clear(level: &Level, points: &[DVec3], radius: f64) {
    for leg in points.windows(2) {
        let parts = (8.0 * leg[0].distance(leg[1]) / radius) as u32 + 1;
        for &triangle in level.triangles() {
            let [a, b, c] = level.corners(triangle).map(|corner| DVec3::from(corner.map(f64::from)));
            let (low, high) = (a.min(b).min(c) - radius, a.max(b).max(c) + radius);
            if leg[0].max(leg[1]).cmplt(low).any() || leg[0].min(leg[1]).cmpgt(high).any() {
                continue;
            }
            for point in (0..=parts).map(|part| leg[0].lerp(leg[1], f64::from(part) / f64::from(parts))) {
                let is_near = point.cmpge(low).all() && point.cmple(high).all();
                assert!(!is_near || to_triangle(point, [a, b, c]) > 0.9999 * radius, "{point} on {leg:?}");
            }
        }
    }
}
