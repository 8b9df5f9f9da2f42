//! Finds where platforms meet other ground, and tells whether they still do.

use wayfolk_core::math::xz;
use wayfolk_core::{DVec3, Link, LinkKind, Map, Occluder, Place, Traveler};
use wayfolk_sight::Scenery;

use super::deck::{Berth, Deck, Shore};
use super::layer::Platforms;
use super::outline::{Hatch, is_open};
use super::pose::PlatformPose;
use crate::geometry::place_at;
use crate::grounds::{GangwayId, LIVE};

/// How many hatches of a platform look for ground in a step. So a move costs the same whatever its size.
const SWEEP: u32 = 12;
/// A gangway may slant by this many radii.
const SLANT: f64 = 1.5;
/// Nobody sets out while its two ends move apart by more than this many steps' heights a second.
const FASTEST: f64 = 2.5;
/// One who is on a gangway lands at once when it has stretched to this many times its limit.
const STRETCHED: f64 = 1.3;

impl Deck {
    /// Whether a gangway could span this offset, from a hatch that faces `out`.
    fn can_span(&self, offset: DVec3, out: DVec3, stretch: f64) -> bool {
        let (radius, step) = (f64::from(self.outline.body.radius), stretch * self.outline.body.step_height());
        (radius..=2.0 * radius + 1.01 * step).contains(&offset.dot(out))
            && xz(out).perp_dot(xz(offset)).abs() <= stretch * SLANT * radius
            && offset.y.abs() <= step
    }

    /// The ground across from a hatch, with the platform at a pose.
    fn probe<M: Map>(
        &self,
        pose: &PlatformPose,
        hatch: &Hatch,
        other: Result<&Deck, &M>,
        walls: Option<&Scenery>,
    ) -> Option<Shore> {
        let (body, from) = (self.outline.body, pose.to_world(hatch.at));
        let out = pose.rotate(hatch.out).with_y(0.0).normalize();
        let (beyond, back) =
            (from + out * (2.0 * f64::from(body.radius) + body.step_height()), out * -body.step_height());
        let to = match other {
            Ok(deck) => deck
                .locate(deck.outline.body.into(), beyond)
                .map(|at| deck.cast(deck.outline.body.into(), at, at.point() + back)),
            Err(base) => base
                .locate(base.default_body().into(), beyond)
                .map(|at| base.cast(base.default_body().into(), at, at.point() + back)),
        }?;
        let is_clear = walls.is_none_or(|walls| is_open(walls, body, [from, to]))
            && other.ok().is_none_or(|deck| is_open(deck, body, [from, to]));
        let shore = Shore {
            deck: other.ok().map(|deck| deck.number),
            at: other.map_or(to, |deck| deck.state.pose.to_local(to)),
        };
        (is_clear && self.can_span(to - from, out, 1.0)).then_some(shore)
    }

    /// Finds the gangways of a stop. Stops meet only the host's map.
    pub(super) fn survey<M: Map>(&mut self, stop: usize, base: &M, walls: Option<&Scenery>) {
        let probe = |hatch| self.probe(&self.definition.stops[stop], hatch, Err(base), walls);
        self.berths[stop].shores = self.outline.hatches.iter().map(probe).collect();
        self.find_joins(stop);
    }

    pub(super) fn find_joins(&mut self, berth: usize) {
        let (Berth { shores, joins }, outline) = (&mut self.berths[berth], &self.outline);
        joins.clear();
        for (index, shore) in shores.iter().enumerate().filter_map(|(index, shore)| Some((index, (*shore)?))) {
            let is_beside = |before: usize| {
                let apart = outline.hatches[before].at.distance(outline.hatches[index].at);
                apart < 6.0 * f64::from(outline.body.radius)
                    && shores[before].is_some_and(|other| other.deck == shore.deck)
            };
            match joins.last_mut() {
                Some(join) if join.end as usize == index && is_beside(index - 1) => join.end += 1,
                _ => joins.push(index as u32..index as u32 + 1),
            }
        }
    }
}

impl Platforms {
    /// Its platform, and its two ends in their own frames.
    pub fn gangway(&self, id: GangwayId) -> Option<(&Deck, &Hatch, Shore)> {
        let deck = self.deck(id.deck)?;
        Some((deck, deck.outline.hatches.get(id.hatch as usize)?, deck.berth(id.stop)?.shores[id.hatch as usize]?))
    }

    pub fn shore_point(&self, shore: Shore) -> Option<DVec3> {
        shore.deck.map_or(Some(shore.at), |deck| Some(self.deck(deck)?.state.pose.to_world(shore.at)))
    }

    /// A stop's ends where the platform would be there.
    pub(super) fn gangway_link(&self, id: GangwayId) -> Option<Link> {
        let (deck, hatch, shore) = self.gangway(id)?;
        let link = Link::new(LinkKind::Gangway, self.shore_point(shore)?, deck.pose_at(id.stop).to_world(hatch.at));
        Some(link.both_ways().capacity(1).max_radius(hatch.widest))
    }

    fn spans(&self, id: GangwayId, stretch: f64) -> bool {
        self.gangway(id).is_some_and(|(deck, hatch, shore)| {
            let (from, out) =
                (deck.state.pose.to_world(hatch.at), deck.state.pose.rotate(hatch.out).with_y(0.0).normalize());
            self.shore_point(shore).is_some_and(|to| deck.can_span(to - from, out, stretch))
        })
    }

    /// Whether its two ends are within a step of each other.
    pub fn is_joined(&self, id: GangwayId) -> bool {
        self.spans(id, 1.0)
    }

    /// Whether one who is on it can go on.
    pub fn holds(&self, id: GangwayId) -> bool {
        self.spans(id, STRETCHED)
    }

    /// Whether it is joined and steady, and the host has closed neither end.
    pub fn is_open(&self, id: GangwayId) -> bool {
        let Some((deck, hatch, shore)) = self.gangway(id).filter(|_| self.is_joined(id)) else { return false };
        let moved = |deck: &Deck, at: DVec3| deck.state.pose.to_world(at) - deck.state.previous.to_world(at);
        let other = shore.deck.and_then(|deck| self.deck(deck));
        let apart = moved(deck, hatch.at) - other.map_or(DVec3::ZERO, |other| moved(other, shore.at));
        apart.length() <= FASTEST * deck.outline.body.step_height() * deck.state.seconds
            && !deck.state.is_closed
            && other.is_none_or(|other| !other.state.is_closed)
    }

    /// The platform that a gangway leads onto in a direction, if it does not lead to the host's map.
    pub fn destination(&self, id: GangwayId, is_forward: bool) -> Option<u32> {
        if is_forward { Some(id.deck) } else { self.gangway(id)?.2.deck }
    }

    /// Where a gangway is now entered in a direction, and left.
    pub fn ends(&self, id: GangwayId, is_forward: bool) -> Option<[DVec3; 2]> {
        let (deck, hatch, shore) = self.gangway(id)?;
        let (ashore, aboard) = (self.shore_point(shore)?, deck.state.pose.to_world(hatch.at));
        Some(if is_forward { [ashore, aboard] } else { [aboard, ashore] })
    }

    /// Where one who takes a gangway from a point beside its entrance would land: straight across, if it can.
    pub fn landing<M: Map>(
        &self,
        base: &M,
        traveler: Traveler<'_>,
        (id, is_forward): (GangwayId, bool),
        from: DVec3,
    ) -> Option<Place> {
        let [entrance, exit] = self.ends(id, is_forward)?;
        let aside = (from - entrance).with_y(0.0).reject_from((exit - entrance).with_y(0.0));
        let aside = if aside.is_finite() { aside } else { DVec3::ZERO };
        let landing = match self.destination(id, is_forward) {
            Some(deck) => {
                self.deck(deck).and_then(|deck| Some(deck.slide(traveler, deck.locate(traveler, exit)?, aside)))
            }
            None => Some(base.slide(traveler, base.locate(traveler, exit)?, aside)),
        };
        landing.filter(|landing| {
            xz(exit + aside - landing.point()).reject_from(xz(exit - entrance)).length()
                <= 0.6 * f64::from(traveler.body.radius)
        })
    }

    /// The gangways that lie side by side with one, up to so many to each side.
    pub fn beside(&self, id: GangwayId, most: u32) -> impl Iterator<Item = GangwayId> {
        let mut joins =
            self.deck(id.deck).and_then(|deck| deck.berth(id.stop)).into_iter().flat_map(|berth| &berth.joins);
        let join = joins.find(|join| join.contains(&id.hatch)).cloned().unwrap_or_default();
        (join.start.max(id.hatch.saturating_sub(most))..join.end.min(id.hatch + most + 1))
            .map(move |hatch| GangwayId { hatch, ..id })
    }

    /// The stop that a platform is joined to the ground at.
    pub fn stop_of(&self, deck: &Deck) -> Option<u32> {
        (0..deck.definition.stops.len() as u32).find(|&stop| {
            let mut joins = deck.berths[stop as usize].joins.iter();
            joins.any(|join| {
                self.is_joined(GangwayId { deck: deck.number, stop, hatch: join.start.midpoint(join.end - 1) })
            })
        })
    }

    /// Lets the next few hatches of a platform look for ground. It tells whether any has found some that it lacked.
    pub fn sweep<M: Map>(&mut self, number: u32, base: &M, walls: Option<&Scenery>, most: Option<u32>) -> bool {
        let Some(deck) = self.deck(number) else { return false };
        let (count, center) = (deck.outline.hatches.len() as u32, deck.state.pose.to_world(deck.outline.center));
        // Of two platforms, the later one looks for the earlier.
        let others = self.decks().take_while(|other| other.number < number);
        let near: smallvec::SmallVec<[_; 4]> =
            others.filter(|other| other.is_near(center, deck.outline.radius)).collect();
        let unswept =
            if near.iter().any(|other| other.state.pose != other.state.previous) { count } else { deck.state.unswept };
        let (stop, todo) = (self.stop_of(deck).filter(|_| unswept > 0), unswept.min(most.unwrap_or(SWEEP)));

        let (mut changes, mut overhangs) = (smallvec::SmallVec::<[_; SWEEP as usize]>::new(), deck.state.overhangs);
        for index in (0..todo).map(|step| (deck.state.cursor + step) % count) {
            let (id, hatch) =
                (GangwayId { deck: number, stop: LIVE, hatch: index }, &deck.outline.hatches[index as usize]);
            let below = deck.state.pose.to_world(hatch.at) - DVec3::Y * deck.outline.body.step_height();
            let is_over_ground = place_at(base, base.default_body().into(), below).is_some();
            overhangs = if is_over_ground { count } else { overhangs.saturating_sub(1) };
            let is_stops = stop.is_some_and(|stop| self.gangway(GangwayId { stop, ..id }).is_some());
            if is_stops || !self.is_joined(id) {
                let mut grounds = near.iter().map(|&other| Ok(other)).chain([Err(base)]).filter(|_| !is_stops);
                let found = grounds.find_map(|ground| deck.probe(&deck.state.pose, hatch, ground, walls));
                changes.extend((found != self.gangway(id).map(|(.., shore)| shore)).then_some((index, found)));
            }
        }
        drop(near);

        let Some(deck) = self.deck_mut(number) else { return false };
        deck.state.cursor = (deck.state.cursor + todo).checked_rem(count).unwrap_or(0);
        (deck.state.unswept, deck.state.overhangs) = (unswept - todo, overhangs);
        let (live, mut has_gained, mut has_changed) = (deck.berths.len() - 1, false, false);
        for (index, shore) in changes {
            let before = std::mem::replace(&mut deck.berths[live].shores[index as usize], shore);
            has_gained |= before.is_none();
            has_changed |= before.map(|shore| shore.deck) != shore.map(|shore| shore.deck);
        }
        if has_changed {
            deck.find_joins(live);
        }
        has_gained
    }
}

impl Occluder for Deck {
    fn blocks(&self, from: DVec3, to: DVec3) -> bool {
        let (pose, center) = (&self.state.pose, self.state.pose.to_world(self.outline.center));
        let scenery = self
            .definition
            .scenery
            .as_ref()
            .filter(|_| crate::geometry::distance_to_leg(center, from, to) <= self.outline.radius);
        scenery.is_some_and(|scenery| scenery.blocks(pose.to_local(from), pose.to_local(to)))
    }

    fn outlines(&self, eye: DVec3, range: f64, add: &mut dyn FnMut([wayfolk_core::DVec2; 2])) {
        let (pose, local) = (&self.state.pose, self.state.pose.to_local(eye));
        if let Some(scenery) = self.definition.scenery.as_ref().filter(|_| self.is_near(eye, range)) {
            scenery.outlines(local, range, &mut |ends| add(ends.map(|end| xz(pose.to_world([end.x, local.y, end.y])))));
        }
    }
}
