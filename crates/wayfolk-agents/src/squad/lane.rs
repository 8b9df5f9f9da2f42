//! A squad's route, with the room on each side of it.
//!
//! A formation flows along its lane like a liquid in a pipe. Where the lane is narrow a rank is squeezed, and the ranks
//! are drawn apart by as much, so each body keeps its share of the ground. A slot is therefore found by *progress*: the
//! length of lane behind it, with each part counted by how much of the formation's width fits there.

use wayfolk_core::math::{clamp, max, min, xz};
use wayfolk_core::{DVec2, DVec3, Map, Place, Point, Traveler, stored};

use super::layout::Slot;
use crate::geometry::wall_margin;

const MOST_SECTIONS: f64 = 2048.0;
/// The lane narrows toward a gate by this much on each side, for each unit of its length.
const TAPER: f64 = 0.7;
/// Slots keep this share of a radius from where a body could just stand.
const CLEARANCE: f64 = 0.15;
/// A rank is fully staggered once it has lost this share of its width.
const STAGGERED: f64 = 0.3;

#[derive(Clone, Copy, Debug, Default)]
struct Section {
    point: DVec3,
    /// The length of the lane before it, and the progress.
    along: f64,
    progress: f64,
    /// A link leads to it, so nothing lies between it and the one before.
    is_landing: bool,
    /// The unit vector to the side.
    side: DVec2,
    /// Where the formation's middle is to that side, and the share of its width that fits.
    shift: f64,
    scale: f64,
    /// How the ground rises for each unit to the other side, and to that.
    rise: [f64; 2],
}

stored!(struct Section { point, along, progress, is_landing, side, shift, scale, rise });

#[derive(Clone, Debug, Default)]
pub(super) struct Lane {
    /// There are none, or at least two.
    sections: Vec<Section>,
    /// That of the formation, between its outermost slots; and the distance between two slots.
    pub width: f64,
    pitch: f64,
}

stored!(struct Lane { sections, width, pitch });

impl Lane {
    /// Along a route of two or more corners. It is yet to be measured.
    pub fn new(map: &impl Map, traveler: Traveler<'_>, route: &[Place], width: f64, pitch: f64) -> Self {
        let length_of =
            |leg: &[Place]| if leg[1].link().is_some() { 0.0 } else { map.distance(leg[0].point(), leg[1].point()) };
        let step = max(pitch / 2.0, route.windows(2).map(length_of).sum::<f64>() / MOST_SECTIONS);
        let mut sections = vec![Section { point: route[0].point(), ..Section::default() }];
        for leg in route.windows(2) {
            let (before, length) = (sections[sections.len() - 1].along, length_of(leg));
            let count = max((length / step).ceil(), 1.0);
            let mut place = leg[0];
            for part in 1..=count as u32 {
                let share = f64::from(part) / count;
                // A slide follows the ground's height, which a line between two corners does not.
                let way = leg[0].point().lerp(leg[1].point(), share) - place.point();
                place = if share < 1.0 { map.slide(traveler, place, way) } else { leg[1] };
                let (point, along, is_landing) = (place.point(), before + share * length, leg[1].link().is_some());
                sections.push(Section { point, along, is_landing, ..Section::default() });
            }
        }
        Self { sections, width, pitch }
    }

    pub fn is_empty(&self) -> bool {
        self.sections.len() < 2
    }

    pub fn len(&self) -> usize {
        self.sections.len()
    }

    /// Finds the room beside each section. It fails if the middle is blocked beyond the length `from`.
    pub fn measure(&mut self, map: &impl Map, traveler: Traveler<'_>, from: f64) -> Option<()> {
        self.find_sides();
        let margin = wall_margin(map, traveler) + CLEARANCE * f64::from(traveler.body.radius);
        let mut rooms = vec![[0.0; 2]; self.sections.len()];
        for (section, room) in self.sections.iter_mut().zip(&mut rooms) {
            let is_there = |place: &Place| map.distance(place.point(), section.point) <= margin;
            let place = map.locate(traveler, section.point).filter(is_there);
            if place.is_none() && section.along > from {
                return None;
            }
            // On a wall or a ceiling they go in single file.
            let Some(place) = place.filter(|&place| self.width > 0.0 && map.normal(place).is_none()) else { continue };
            for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
                let reach = section.side.coordinates() * (sign * (self.width + margin));
                let end = map.cast(traveler, place, section.point + reach) - section.point;
                room[side] = max(xz(end).length() - margin, 0.0);
                section.rise[side] = end.y / max(xz(end).length(), self.pitch);
            }
        }
        let last = rooms.len() - 1;
        for (index, before) in (1..=last).zip(0..).chain((0..last).map(|index| (index, index + 1)).rev()) {
            let widening = TAPER * (self.sections[index].along - self.sections[before].along).abs();
            rooms[index] = [0, 1].map(|side| min(rooms[index][side], rooms[before][side] + widening));
        }
        let (mut progress, mut along) = (0.0, 0.0);
        for (section, [low, high]) in self.sections.iter_mut().zip(rooms) {
            let fitting = min(low + high, self.width);
            section.scale = if self.width > 0.0 { fitting / self.width } else { 1.0 };
            section.shift = min(max(0.0, fitting / 2.0 - low), high - fitting / 2.0);
            progress += (section.along - along) * (fitting + self.pitch) / (self.width + self.pitch);
            (section.progress, along) = (progress, section.along);
        }
        Some(())
    }

    /// Each is square to a chord of the lane as long as the formation is wide, so that ranks wheel round a corner.
    fn find_sides(&mut self) {
        let reach = max(self.width / 2.0, self.pitch);
        let (mut behind, mut ahead, mut side) = (0, 0, DVec2::X);
        for index in 0..self.sections.len() {
            let (sections, along) = (&self.sections, self.sections[index].along);
            while sections[behind].along < along - reach {
                behind += 1;
            }
            while ahead + 1 < sections.len() && (ahead <= index || sections[ahead].along < along + reach) {
                ahead += 1;
            }
            side = xz(sections[ahead].point - sections[behind.min(index.saturating_sub(1))].point)
                .perp()
                .normalize_or(side);
            self.sections[index].side = side;
        }
    }

    /// The two sections that a value of `key` is between, and how far it is from the first to the second.
    fn find(&self, value: f64, key: fn(&Section) -> f64) -> (&Section, &Section, f64) {
        let index = self.sections.partition_point(|section| key(section) < value).clamp(1, self.sections.len() - 1);
        let (first, second) = (&self.sections[index - 1], &self.sections[index]);
        let share = clamp((value - key(first)) / max(key(second) - key(first), f64::MIN_POSITIVE), 0.0, 1.0);
        (first, second, if second.is_landing { 1.0 } else { share })
    }

    pub fn progress_at(&self, along: f64) -> f64 {
        let (first, second, share) = self.find(along, |section| section.along);
        first.progress + share * (second.progress - first.progress)
    }

    pub fn along_at(&self, progress: f64) -> f64 {
        let (first, second, share) = self.find(progress, |section| section.progress);
        first.along + share * (second.along - first.along)
    }

    /// That of its far end.
    pub fn last_progress(&self) -> f64 {
        self.sections.last().map_or(0.0, |last| last.progress)
    }

    /// The unit vector along it.
    pub fn direction_at(&self, progress: f64) -> DVec2 {
        -self.find(progress, |section| section.progress).1.side.perp()
    }

    /// Where a slot is when the formation's middle has made this progress.
    pub fn place(&self, progress: f64, slot: &Slot) -> DVec3 {
        let find = |progress| self.find(progress, |section| section.progress);
        let scale_of =
            |(first, second, share): (&Section, &Section, f64)| first.scale + share * (second.scale - first.scale);
        let mut found = find(progress + slot.offset.y);
        let squeeze = min((1.0 - scale_of(found)) / STAGGERED, 1.0);
        if squeeze > 0.0 {
            found = find(progress + slot.offset.y + squeeze * slot.stagger);
        }
        let (first, second, share) = found;
        let aside = first.shift + share * (second.shift - first.shift) + scale_of(found) * slot.offset.x;
        let rise = second.rise[usize::from(aside > 0.0)] * aside.abs();
        first.point.lerp(second.point, share)
            + (first.side.lerp(second.side, share) * aside).coordinates()
            + DVec3::Y * rise
    }

    /// The lines that the outermost slots follow.
    pub fn edges(&self) -> [Vec<DVec3>; 2] {
        [-0.5, 0.5].map(|side| {
            let slot = Slot { offset: DVec2::X * (side * self.width), ..Slot::default() };
            self.sections.iter().map(|section| self.place(section.progress, &slot)).collect()
        })
    }
}
