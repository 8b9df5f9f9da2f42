//! Stations for the followers of one target: as many as fit stand round it at their distance, and the rest in rows
//! behind.
//!
//! Each row keeps its followers in the order of their bearings, and moves them as little as it can to part them. That
//! is isotonic regression, by pooling adjacent violators. So a lone follower comes straight on, nobody's path crosses
//! another's, and the first to arrive shuffle round as more come.

use std::f64::consts::{PI, TAU};

use wayfolk_core::math::{clamp, max, min, xz};
use wayfolk_core::sort::CompactSort;
use wayfolk_core::{DVec2, DVec3, Map, Point, Target};

use super::state::{InRing, World};
use crate::agent::Duties;
use crate::geometry::{facing, heading, is_due, mix};

/// The seconds between two assignments.
const INTERVAL: f64 = 0.25;
/// A follower gets a station within this many of its radii of its ring.
const RANGE: f64 = 40.0;
/// The room that a follower takes along its row, and the depth of a row, in radii.
const WIDTH: f64 = 2.12;
const DEPTH: f64 = 2.3;
/// The front row is at this share of the followers' distance, so that they are within that.
const INSIDE: f64 = 0.98;
/// The circle round a target is cut into this many sectors, each of which a wall may close.
const SECTORS: usize = 32;
/// Ahead of a target that moves, this much of the circle to either side is closed too.
const AHEAD: f64 = 0.45 * PI;
/// At least this many in the front row surround a target that stands, by spreading over this share of the open circle.
const PACK: usize = 3;
const SURROUND: f64 = 0.92;

/// The open part of a circle, laid out as a line that begins at `cut`.
struct Arcs {
    is_open: [bool; SECTORS],
    cut: f64,
    target_stands: bool,
}

impl Arcs {
    const SECTOR: f64 = TAU / SECTORS as f64;

    fn length(&self) -> f64 {
        self.is_open.iter().filter(|&&is_open| is_open).count() as f64 * Self::SECTOR
    }

    /// The open length from bearing 0 to this one.
    fn unroll(&self, bearing: f64) -> f64 {
        let bearing = bearing.rem_euclid(TAU);
        let parts = (0..SECTORS).filter(|&sector| self.is_open[sector]);
        parts.map(|sector| clamp(bearing - sector as f64 * Self::SECTOR, 0.0, Self::SECTOR)).sum()
    }

    fn position_of(&self, bearing: f64) -> f64 {
        let position = self.unroll(bearing) - self.unroll(self.cut);
        let is_after_cut = bearing.rem_euclid(TAU) >= self.cut.rem_euclid(TAU);
        if is_after_cut { position } else { position + self.length() }
    }

    fn bearing_at(&self, position: f64) -> f64 {
        let unrolled = (position + self.unroll(self.cut)).rem_euclid(self.length());
        let whole = (unrolled / Self::SECTOR) as usize;
        let sector = (0..SECTORS).filter(|&sector| self.is_open[sector]).nth(whole).unwrap_or(0);
        sector as f64 * Self::SECTOR + unrolled - whole as f64 * Self::SECTOR
    }
}

impl<M: Map> World<M> {
    pub(super) fn assign_stations(&mut self, seconds: f64) {
        if !is_due(INTERVAL, 0, self.time(), seconds) {
            return;
        }
        let mut all = std::mem::take(&mut self.scratch.in_rings);
        all.clear();
        self.for_each_with(Duties::FOLLOWS, |world, row| all.extend(world.in_ring(row)));
        all.compact_sort_unstable_by(|a, b| a.ring.cmp(&b.ring).then(a.key.total_cmp(&b.key)).then(a.row.cmp(&b.row)));
        for ring in all.chunk_by_mut(|a, b| a.ring == b.ring).filter(|ring| ring.len() > 1) {
            let (mut rest, mut depth) = (ring, 0.0);
            while !rest.is_empty() {
                let count = self.fill_row(rest, depth);
                let widest =
                    rest[..count.max(1)].iter().map(|follower| self.scene.bodies.shown.discs[follower.row].radius);
                depth += DEPTH * f64::from(widest.fold(0.0, max));
                rest = &mut rest[count.max(1)..];
            }
        }
        self.scratch.in_rings = all;
    }

    /// Where a follower's target is, and how it moves.
    fn target_of(&self, row: usize) -> Option<(DVec3, DVec2)> {
        let chase = self.scene.bodies.owners[row].as_ref()?.walker.chase();
        match chase.ring?.0 {
            Target::Point(point) => Some((chase.target.unwrap_or(point), DVec2::ZERO)),
            Target::Agent(id) => self.scene.bodies.shown.disc_of(id).map(|disc| (disc.at, disc.velocity.as_dvec2())),
        }
    }

    /// Takes away a follower's station, and gives it as a candidate for a new one if it is near enough.
    fn in_ring(&mut self, row: usize) -> Option<InRing> {
        let (center, _) = self.target_of(row)?;
        let (bodies, map) = (&mut self.scene.bodies, &self.scene.map);
        let agent = bodies.owners[row].as_mut()?;
        let station = agent.walker.chase_mut().station.take();
        let (target, asked) = agent.walker.chase().ring?;
        let (distance, name) = match target {
            Target::Agent(id) => (max(asked, agent.least_distance(map, bodies.shown.disc_of(id)?)), id.index().into()),
            Target::Point(_) => (asked, mix(center.to_array().map(f64::to_bits))),
        };
        let radius = f64::from(bodies.shown.discs[row].radius);
        let offset = xz(agent.walker.point() - center);
        // Whoever has a station counts as nearer to that, or two would keep taking each other's.
        let key = station.map_or(offset.length(), |station| offset.length().midpoint(station.length().into()) - radius);
        let distance = max(INSIDE * distance, radius);
        let ring = InRing {
            ring: mix([name, asked.to_bits()]),
            row,
            key: key - distance,
            bearing: heading(offset),
            distance,
            width: 0.0,
        };
        (offset.length() <= distance + RANGE * radius && radius > 0.0).then_some(ring)
    }

    /// Gives stations to the first of `followers`, `depth` behind the front row, and tells how many fit.
    fn fill_row(&mut self, followers: &mut [InRing], depth: f64) -> usize {
        let Some(mut arcs) = self.open_arcs(followers[0].row, followers[0].distance + depth) else { return 0 };
        let mut taken = 0.0;
        let mut count = 0;
        for follower in followers.iter_mut() {
            let radius = f64::from(self.scene.bodies.shown.discs[follower.row].radius);
            follower.width = 2.0 * libm::asin(min(WIDTH * radius / 2.0 / (follower.distance + depth), 1.0));
            if taken + follower.width > arcs.length() {
                break;
            }
            taken += follower.width;
            count += 1;
        }
        let row = &mut followers[..count];
        if row.is_empty() {
            return 0;
        }

        if depth == 0.0 && count >= PACK && arcs.target_stands {
            let stretch = max(SURROUND * arcs.length() / taken, 1.0);
            row.iter_mut().for_each(|follower| follower.width *= stretch);
            taken *= stretch;
        }

        // The circle is cut where it is closed, or else in the widest gap between two followers.
        row.compact_sort_unstable_by(|a, b| a.bearing.total_cmp(&b.bearing).then(a.row.cmp(&b.row)));
        let gaps = (0..count)
            .map(|at| (row[at].bearing, (row[(at + 1) % count].bearing - row[at].bearing - 1e-9).rem_euclid(TAU)));
        let widest = gaps.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(from, gap)| from + gap / 2.0);
        let closed =
            (0..SECTORS).filter(|&sector| !arcs.is_open[sector]).map(|sector| (sector as f64 + 0.5) * Arcs::SECTOR);
        let apart = |bearing: &f64| ((bearing - widest + PI).rem_euclid(TAU) - PI).abs();
        arcs.cut = closed.min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or(widest);
        for follower in row.iter_mut() {
            follower.key = arcs.position_of(follower.bearing);
        }
        let order = |follower: &InRing| (follower.bearing - arcs.cut).rem_euclid(TAU);
        row.compact_sort_unstable_by(|a, b| order(a).total_cmp(&order(b)).then(a.row.cmp(&b.row)));

        // Less the widths of those before it, each one's position must be no less than the last one's.
        let runs = &mut self.scratch.runs;
        runs.clear();
        let mut before = 0.0;
        for follower in row.iter() {
            let mut run = (follower.key - before - follower.width / 2.0, 1);
            while let Some(last) = runs.pop_if(|last| last.0 / last.1 as f64 > run.0 / run.1 as f64) {
                run = (last.0 + run.0, last.1 + run.1);
            }
            runs.push(run);
            before += follower.width;
        }
        let shifts = runs.iter().flat_map(|&(sum, count)| std::iter::repeat_n(sum / count as f64, count));
        let mut before = 0.0;
        for (follower, shift) in row.iter().zip(shifts) {
            let position = clamp(shift, 0.0, arcs.length() - taken) + before + follower.width / 2.0;
            let station = facing(arcs.bearing_at(position)) * (follower.distance + depth);
            if let Some(agent) = &mut self.scene.bodies.owners[follower.row] {
                agent.walker.chase_mut().station = Some(station.as_vec2());
            }
            before += follower.width;
        }
        count
    }

    /// Where a follower could stand at `distance` from its target.
    fn open_arcs(&self, row: usize, distance: f64) -> Option<Arcs> {
        let (map, agent) = (self.grounds(), self.scene.bodies.owners[row].as_ref()?);
        let (center, velocity) = self.target_of(row)?;
        let traveler = agent.traveler(map);
        let from = map.locate(traveler, center)?;
        let course = (velocity.length() > 0.2 * agent.speed()).then(|| velocity.normalize());
        let is_open = std::array::from_fn(|sector| {
            let way = facing((sector as f64 + 0.5) * Arcs::SECTOR);
            let end = center + way.coordinates() * distance;
            course.is_none_or(|course| course.dot(way) < libm::cos(AHEAD))
                && xz(map.cast(traveler, from, end) - end).length() <= 0.05 * distance
        });
        Some(Arcs { is_open, cut: 0.0, target_stands: course.is_none() })
    }
}
