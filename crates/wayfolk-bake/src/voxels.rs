//! The solid spans in each column of a tile. A triangle fills every column that it touches, over just the heights that
//! it has there. Heights are not rounded to any grid.
//!
//! A column's spans depend neither on the order of the triangles nor on the tile that asks.

use std::ops::Range;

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
    /// The triangle of any kind that reaches its top.
    pub cover: u32,
    /// The span above.
    next: u32,
}

#[derive(Default)]
pub(crate) struct Voxels {
    pub origin: IVec2,
    /// The lowest span of each column.
    lowest: Vec<u32>,
    spans: Vec<Span>,
    /// For each row, its first column with a span, and the one after its last.
    extents: Vec<[i32; 2]>,
    /// Spans with less than this between them are one: nobody fits there, and the upper one may be stepped onto.
    gap: f32,
}

impl Voxels {
    pub fn fill(&mut self, scene: &Scene<'_>, tile: &Tile) {
        (self.origin, self.gap) = (tile.origin(), min(scene.rules.climb, 0.9 * scene.rules.specification.min_height));
        self.lowest.clear();
        self.lowest.resize(WIDTH * WIDTH, NONE);
        self.extents.clear();
        self.extents.resize(WIDTH, [WIDTH as i32, 0]);
        self.spans.clear();
        self.spans.reserve(WIDTH * WIDTH);
        for &triangle in &tile.triangles {
            self.add_triangle(scene, triangle);
        }
    }

    /// Outside this range of x, a row holds nothing.
    #[inline]
    pub fn extent(&self, z: usize) -> Range<usize> {
        let [first, end] = self.extents[z];
        first.min(end) as usize..end as usize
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

        let template = Span { bottom: 0.0, top: 0.0, surface, surface_top: lift, cover: triangle, next: NONE };

        // Points of a row are kept as (x, height).
        let flat = |point: DVec3| DVec2::new(point.x, point.y);
        if floor(near.z) == floor(far.z) {
            return self.add_slice(floor(near.z), [near, middle, far, far].map(flat), template);
        }
        let slope = |from: DVec3, to: DVec3| flat(to - from) / (to.z - from.z);
        let long = slope(near, far);
        // Each half of the triangle lies between the long edge and one short one.
        for (from, to) in [(near, middle), (middle, far)] {
            if from.z == to.z {
                continue;
            }
            let short = slope(from, to);
            let cut = |z: f64| [flat(near) + long * (z - near.z), flat(from) + short * (z - from.z)];
            let end = [if to.z == far.z { flat(far) } else { cut(to.z)[0] }, flat(to)];
            let (first_row, last_row) = (floor(from.z).max(self.origin.y), floor(to.z));
            let mut front = cut(max(first_row.into(), from.z));
            for z in first_row..last_row.min(self.origin.y + WIDTH as i32 - 1) + 1 {
                let back = if z == last_row { end } else { cut(f64::from(z + 1)) };
                self.add_slice(z, [front[0], front[1], back[1], back[0]], template);
                front = back;
            }
        }
    }

    /// Adds a span for each column under a convex slice of the row `z`. Its extremes in a column lie on its edges,
    /// which are worked on side by side.
    #[inline(always)]
    #[allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "adding zero makes the platforms agree")]
    fn add_slice(&mut self, z: i32, corners: [DVec2; 4], template: Span) {
        use glam::{Vec4, Vec4Swizzles};

        let xs = corners.map(|corner| corner.x);
        let (left, right) = (floor(extreme(xs, min)), floor(extreme(xs, max)));
        let (first, last) = (left.max(self.origin.x), right.min(self.origin.x + WIDTH as i32 - 1));
        let (origin, row) = (self.origin, (z - self.origin.y) as usize);
        let Some(extent) = self.extents.get_mut(row).filter(|_| first <= last) else { return };
        *extent = [extent[0].min(first - origin.x), extent[1].max(last + 1 - origin.x)];
        let column = |x: i32| row * WIDTH + (x - origin.x) as usize;
        let span = |lows: Vec4, highs: Vec4| {
            let (bottom, top) = (lows.min_element() + 0.0, highs.max_element() + 0.0);
            Span { bottom, top, surface_top: top + template.surface_top, ..template }
        };
        let ys = Vec4::from(corners.map(|corner| corner.y as f32));
        if (left == right) | (ys == ys.yzwx()) {
            let span = span(ys, ys);
            for x in first..last + 1 {
                self.add_span(column(x), span);
            }
            return;
        }

        let xs = Vec4::from(xs.map(|x| (x - f64::from(left)) as f32));
        let runs_right = xs.cmple(xs.yzwx());
        let (x0, x1) = (xs.min(xs.yzwx()), xs.max(xs.yzwx()));
        let (y0, y1) = (Vec4::select(runs_right, ys, ys.yzwx()), Vec4::select(runs_right, ys.yzwx(), ys));
        let rise = (y1 - y0) / (x1 - x0).max(Vec4::splat(1e-20));
        for x in first..last + 1 {
            let near = Vec4::splat((x - left) as f32);
            let entry = y0 + rise * (near - x0).max(Vec4::ZERO);
            let exit = y1 - rise * (x1 - (near + 1.0)).max(Vec4::ZERO);
            let is_there = x0.cmple(near + 1.0) & x1.cmpge(near);
            let lows = Vec4::select(is_there, entry.min(exit), Vec4::MAX);
            self.add_span(column(x), span(lows, Vec4::select(is_there, entry.max(exit), Vec4::MIN)));
        }
    }

    #[inline(always)]
    fn add_span(&mut self, column: usize, mut new: Span) {
        let (mut below, mut current, mut slot) = (NONE, self.lowest[column], NONE);
        if current == NONE {
            self.lowest[column] = self.spans.len() as u32;
            return self.spans.push(new);
        }
        while let Some(span) = self.spans.get(current as usize).filter(|span| span.bottom <= new.top + self.gap) {
            if new.bottom <= span.top + self.gap {
                let covers = (span.top > new.top) | (span.top == new.top) & (span.cover > new.cover);
                new.cover = std::hint::select_unpredictable(covers, span.cover, new.cover);
                (new.bottom, new.top) = (min(new.bottom, span.bottom), max(new.top, span.top));
                let is_higher = (span.surface_top > new.surface_top)
                    | (span.surface_top == new.surface_top) & (span.surface > new.surface);
                new.surface = std::hint::select_unpredictable(is_higher, span.surface, new.surface);
                new.surface_top = max(new.surface_top, span.surface_top);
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

#[inline(always)]
fn extreme<T>([a, b, c, d]: [T; 4], pick: impl Fn(T, T) -> T) -> T {
    pick(pick(a, c), pick(b, d))
}
