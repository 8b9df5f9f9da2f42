//! The solid spans in each column of a tile. A triangle fills every column that it touches, over just the heights that
//! it has there. Heights are not rounded to any grid.
//!
//! A column's spans depend neither on the order of the triangles nor on the tile that asks.

use glam::{DVec2, DVec3, IVec2};
use wayfolk_core::math::{max, min};
use wayfolk_mesh::build::floor;

use crate::NONE;
use crate::scene::{Scene, Surface};
use crate::tiles::{Tile, WIDTH};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub bottom: f32,
    pub top: f32,
    /// The highest triangle in it that is a floor or is barred, and that triangle's top.
    pub surface: u32,
    pub surface_top: f32,
    /// The span above.
    next: u32,
}

#[derive(Default)]
pub(crate) struct Voxels {
    pub origin: IVec2,
    /// The lowest span of each column.
    lowest: Vec<u32>,
    spans: Vec<Span>,
    /// Spans with less than this between them are one: nobody fits there, and the upper one may be stepped onto.
    gap: f32,
    /// The least and the greatest height in each column of the row being filled.
    row: Vec<[f32; 2]>,
}

impl Voxels {
    pub fn fill(&mut self, scene: &Scene<'_>, tile: &Tile) {
        (self.origin, self.gap) = (tile.origin(), min(scene.rules.climb, 0.9 * scene.rules.specification.min_height));
        self.lowest.clear();
        self.lowest.resize(WIDTH * WIDTH, NONE);
        self.spans.clear();
        self.row.resize(WIDTH, [0.0; 2]);
        for &triangle in &tile.triangles {
            self.add_triangle(scene, triangle);
        }
    }

    /// A column's spans, from the lowest up.
    #[inline]
    pub fn column(&self, column: usize) -> impl Iterator<Item = &Span> {
        std::iter::successors(self.spans.get(self.lowest[column] as usize), |span| self.above(span))
    }

    #[inline]
    pub fn above(&self, span: &Span) -> Option<&Span> {
        self.spans.get(span.next as usize)
    }

    fn add_triangle(&mut self, scene: &Scene<'_>, triangle: u32) {
        let [mut near, mut middle, mut far] = scene.corners(triangle);
        let order = |a: &mut DVec3, b: &mut DVec3| {
            if b.z < a.z {
                std::mem::swap(a, b);
            }
        };
        order(&mut near, &mut middle);
        order(&mut middle, &mut far);
        order(&mut near, &mut middle);
        // Where two surfaces coincide, the marked one counts: it is lifted by a hair.
        let hair = scene.rules.cell as f32 / 4096.0;
        let (surface, lift) = match scene.surface(triangle) {
            Surface::Barred => (triangle, 2.0 * hair),
            Surface::Floor { area } => (triangle, if area == 0 { 0.0 } else { hair }),
            _ => (NONE, f32::NEG_INFINITY),
        };

        // Points of a row are kept as (x, height).
        let flat = |point: DVec3| DVec2::new(point.x, point.y);
        let slope = |from: DVec3, to: DVec3| flat(to - from) / (to.z - from.z);
        let slopes = [slope(near, far), slope(near, middle), slope(middle, far)];
        // The triangle's two points at some z: on its long edge, and on one of the short ones.
        let cut = |z: f64| match z {
            _ if z <= near.z => [flat(near); 2],
            _ if z > far.z => [flat(far); 2],
            _ if z <= middle.z => [flat(near) + slopes[0] * (z - near.z), flat(near) + slopes[1] * (z - near.z)],
            _ => [flat(near) + slopes[0] * (z - near.z), flat(middle) + slopes[2] * (z - middle.z)],
        };
        let is_level = near.y == middle.y && middle.y == far.y;
        let (first_row, middle_row) = (floor(near.z).max(self.origin.y), floor(middle.z));
        let mut front = cut(first_row.into());
        for z in first_row..floor(far.z).min(self.origin.y + WIDTH as i32 - 1) + 1 {
            let back = cut(f64::from(z + 1));
            let slice = [front[0], front[1], if z == middle_row { flat(middle) } else { back[1] }, back[1], back[0]];
            front = back;
            let (left, right) = slice
                .iter()
                .fold((f64::MAX, f64::MIN), |(left, right), point| (min(left, point.x), max(right, point.x)));
            let (left, right) = (floor(left) - self.origin.x, floor(right) - self.origin.x);
            let (first, last) = (left.max(0), right.min(WIDTH as i32 - 1));
            if first > last {
                continue;
            }
            let columns = first as usize..last as usize + 1;
            if is_level || left == right {
                let (low, high) = slice
                    .iter()
                    .fold((f64::MAX, f64::MIN), |(low, high), point| (min(low, point.y), max(high, point.y)));
                self.row[columns.clone()].fill([low as f32, high as f32]);
            } else {
                self.row[columns.clone()].fill([f32::MAX, f32::MIN]);
                self.measure_slice(&slice);
            }
            for x in columns {
                let [bottom, top] = self.row[x];
                let span = Span { bottom, top, surface, surface_top: top + lift, next: NONE };
                self.add_span((z - self.origin.y) as usize * WIDTH + x, span);
            }
        }
    }

    /// Widens the row's heights to take in a convex slice. Its extremes in a column are at its corners, or where its
    /// edges cross into that column.
    #[inline]
    fn measure_slice(&mut self, slice: &[DVec2; 5]) {
        let origin = self.origin.x;
        let mut include = |x: i32, height: f32| {
            if let Some([low, high]) = self.row.get_mut((x - origin) as usize) {
                (*low, *high) = (min(*low, height), max(*high, height));
            }
        };
        let (mut from, mut from_column) = (slice[4], floor(slice[4].x));
        for &to in slice {
            let to_column = floor(to.x);
            include(to_column, to.y as f32);
            if from_column != to_column {
                let rise = (to.y - from.y) / (to.x - from.x);
                for x in (from_column.min(to_column) + 1).max(origin)
                    ..from_column.max(to_column).min(origin + WIDTH as i32) + 1
                {
                    let height = (from.y + rise * (f64::from(x) - from.x)) as f32;
                    include(x - 1, height);
                    include(x, height);
                }
            }
            (from, from_column) = (to, to_column);
        }
    }

    #[inline]
    fn add_span(&mut self, column: usize, mut new: Span) {
        let (mut below, mut current, mut slot) = (NONE, self.lowest[column], NONE);
        while let Some(span) = self.spans.get(current as usize).filter(|span| span.bottom <= new.top + self.gap) {
            if new.bottom <= span.top + self.gap {
                (new.bottom, new.top) = (min(new.bottom, span.bottom), max(new.top, span.top));
                if (span.surface_top, span.surface) > (new.surface_top, new.surface) {
                    (new.surface_top, new.surface) = (span.surface_top, span.surface);
                }
                slot = current;
            } else {
                below = current;
            }
            current = span.next;
        }
        new.next = current;
        match self.spans.get_mut(slot as usize) {
            Some(span) => *span = new,
            None => {
                slot = self.spans.len() as u32;
                self.spans.push(new);
            }
        }
        match self.spans.get_mut(below as usize) {
            Some(span) => span.next = slot,
            None => self.lowest[column] = slot,
        }
    }
}
