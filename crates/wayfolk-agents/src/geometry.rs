//! Tolerances, and small questions about the ground that every layer asks.

use wayfolk_core::math::xz;
use wayfolk_core::{DVec2, DVec3, Map, Place, Point, Rng, Traveler, Vec2};

/// Points this close are the same place: it covers a host's rounding to `f32`.
pub(crate) const SAME_PLACE: f64 = 1e-3;
/// A distance or a time this small is only rounding.
pub(crate) const ROUNDING: f64 = 1e-9;
/// A move this short has no trustworthy direction.
pub(crate) const TINY_MOVE: f64 = 1e-6;

/// The unit vector of a heading, in x and z.
pub(crate) fn facing(heading: f64) -> DVec2 {
    DVec2::new(libm::sin(heading), libm::cos(heading))
}

/// The heading of a direction in x and z.
pub(crate) fn heading(direction: DVec2) -> f64 {
    libm::atan2(direction.x, direction.y)
}

/// A horizontal offset in three dimensions.
#[inline]
pub(crate) fn level(offset: Vec2) -> DVec3 {
    DVec3::new(offset.x.into(), 0.0, offset.y.into())
}

/// How far from walls a body must keep by itself, on a map whose slide does not see to that.
#[inline]
pub(crate) fn wall_margin(map: &impl Map, traveler: Traveler<'_>) -> f64 {
    map.features().wall_margin.map_or(0.0, |walls| walls.wall_margin(traveler.body))
}

/// The horizontal length of as much of an offset as is free of walls.
#[inline]
pub(crate) fn room_along(map: &impl Map, traveler: Traveler<'_>, from: Place, offset: DVec3) -> f64 {
    xz(map.cast(traveler, from, from.point() + offset) - from.point()).length()
}

/// The ground right under or over a point, and not merely near it. On a surface, that may be in any direction.
pub(crate) fn place_at(map: &impl Map, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
    map.locate(traveler, point).filter(|&place| along_ground(map, place, place.point() - point) <= SAME_PLACE)
}

/// The place at or near a point, or else the nearest one.
pub(crate) fn place_for(map: &impl Map, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
    map.locate(traveler, point).or_else(|| map.nearest(traveler, point))
}

/// The ground at `point`, unless it is over a step higher: that may be the top of what has covered it.
pub(crate) fn own_floor(map: &impl Map, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
    place_at(map, traveler, point).filter(|place| place.point().y - point.y <= traveler.body.step_height())
}

/// Where a body that stood at `point` stands, now that the map has changed.
pub(crate) fn place_after_change(map: &impl Map, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
    if traveler.body.flies {
        return map.locate(traveler, point);
    }
    own_floor(map, traveler, point)
        .or_else(|| map.features().edits?.move_clear(traveler, point))
        .or_else(|| place_at(map, traveler, point))
}

/// Whether a body that goes from `from` to `to` has been moved, and not merely settled on ground of a new height.
pub(crate) fn is_displaced(map: &impl Map, traveler: Traveler<'_>, from: DVec3, to: Place) -> bool {
    const SETTLING: f64 = 0.125;
    let offset = to.point() - from;
    along_ground(map, to, offset) > SAME_PLACE || offset.length() > SETTLING * f64::from(traveler.body.height)
}

/// The length of an offset along the ground at a place.
pub(crate) fn along_ground(map: &impl Map, place: Place, offset: DVec3) -> f64 {
    map.normal(place).map_or_else(|| xz(offset).length(), |normal| offset.reject_from_normalized(normal).length())
}

/// The horizontal unit vector from the middle of three corners to the outside of their turn.
pub(crate) fn outward([before, corner, after]: [DVec3; 3]) -> DVec3 {
    let [inward, onward] = [corner - before, after - corner].map(|leg| xz(leg).normalize_or_zero());
    (-(inward + onward).perp() * inward.perp_dot(onward).signum()).normalize_or_zero().coordinates()
}

/// The length of a path.
pub(crate) fn path_length(map: &impl Map, path: &[Place]) -> f64 {
    path.windows(2).map(|leg| map.distance(leg[0].point(), leg[1].point())).sum()
}

/// A quick hash.
pub(crate) fn mix(numbers: impl IntoIterator<Item = u64>) -> u64 {
    numbers.into_iter().fold(0, |hash, number| Rng::new(hash ^ number).next_u64())
}

/// A fraction of 2³² for a slot. Consecutive slots get well spread ones, by the golden ratio.
#[inline]
pub(crate) fn phase_of(slot: u32) -> u32 {
    slot.wrapping_mul(0x9e37_79b9)
}

/// Whether something that is done every `interval` seconds, at a phase of its slot's own, falls in a span of time.
pub(crate) fn is_due(interval: f64, slot: u32, time: f64, seconds: f64) -> bool {
    let phase = f64::from(phase_of(slot)) / 4_294_967_296.0;
    interval <= seconds || ((time + seconds) / interval + phase) as u64 > (time / interval + phase) as u64
}

/// The distance from a point to a line segment.
pub(crate) fn distance_to_leg(point: DVec3, from: DVec3, to: DVec3) -> f64 {
    point.distance(wayfolk_core::space::on_segment(point, [from, to]))
}
