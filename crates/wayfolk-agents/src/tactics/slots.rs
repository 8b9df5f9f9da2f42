//! Reads a mark's slots from its values.

use wayfolk_core::markup::Mark;
use wayfolk_core::math::xz;
use wayfolk_core::{DVec2, DVec3, Map, Place, Point, Traveler, Value};

const MOST_SLOTS: usize = 1024;
/// Slots in a row, and agents in a line, are this many radii apart.
const PITCH: f64 = 2.75;
/// The first in a line leaves this many places free, for whoever has finished to get away.
const FIRST_GAP: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct MarkSlot {
    pub point: DVec3,
    pub facing: Option<DVec2>,
}

/// `slots` is a point, a list of points, or how many stand in a row. `facing` is a direction, or a list with one for each.
pub(crate) fn slots_of(map: &impl Map, mark: &Mark) -> impl Iterator<Item = MarkSlot> + Clone {
    let [slots, facings] = ["slots", "facing"].map(|name| mark.values().get(name));
    // A list of numbers is one point.
    let nth = |value: &Value, index: usize| match (value.as_vector(), value) {
        (None, Value::List(items)) => items.get(index)?.as_vector(),
        (one, _) => one,
    };
    let count = match slots {
        Value::List(points) if slots.as_vector().is_none() => points.len(),
        other => other.as_number().map_or(1, |count| count as usize),
    };
    let pitch = PITCH * f64::from(map.default_body().radius);
    (0..count.min(MOST_SLOTS)).map(move |index| {
        let facing = nth(facings, index).and_then(|way| xz(way).try_normalize());
        let across = facing.map_or(DVec2::X, DVec2::perp) * pitch * (index as f64 - (count - 1) as f64 / 2.0);
        let listed = nth(slots, index);
        let facing = facing.or_else(|| xz(mark.point() - listed?).try_normalize());
        MarkSlot { point: listed.unwrap_or(mark.point() + across.coordinates()), facing }
    })
}

/// Where the one with so many ahead of it waits, and which way it faces. The line runs along the mark's `line`, or else
/// straight back from its slots, and turns along any wall that it meets.
pub(crate) fn place_in_line(map: &impl Map, traveler: Traveler<'_>, mark: &Mark, ahead: usize) -> Option<MarkSlot> {
    let slots = slots_of(map, mark);
    let middle = slots.clone().nth(slots.count().saturating_sub(1) / 2)?;
    let mut place: Place = crate::geometry::place_for(map, traveler, middle.point)?;
    let back = middle.facing.map_or_else(|| xz(place.point() - middle.point), |facing| -facing);
    let mut way = mark.values().get("line").as_vector().map_or(back, xz).normalize_or(DVec2::NEG_Y);
    let pitch = PITCH * f64::from(wayfolk_core::math::max(traveler.body.radius, map.default_body().radius));
    for length in [1.0 + FIRST_GAP].into_iter().chain(std::iter::repeat_n(1.0, ahead)) {
        let step = |way: DVec2| map.slide(traveler, place, (way * pitch * length).coordinates());
        let gain = |next: &Place| xz(next.point() - place.point());
        let ends = [way, way.perp(), -way.perp()].into_iter().map(step);
        let next = ends.into_iter().find(|next| gain(next).length() > 0.8 * pitch * length).unwrap_or(place);
        (way, place) = (gain(&next).normalize_or(way), next);
    }
    Some(MarkSlot { point: place.point(), facing: Some(-way) })
}
