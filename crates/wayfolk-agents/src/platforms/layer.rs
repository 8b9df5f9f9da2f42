//! All the platforms of a world, as a layer.

use std::any::Any;
use std::sync::Arc;

use wayfolk_core::draw::{DrawOptions, Part};
use wayfolk_core::map::{Change, ChangeCursor};
use wayfolk_core::math::xz;
use wayfolk_core::stored::Stored;
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{Body, BodyError, DVec2, DVec3, Link, LinkId, Map, Occluder, Outcome, Place, Traveler};
use wayfolk_sight::Scenery;

use super::deck::{Deck, Shore, State};
use super::routing::Routing;
use crate::grounds::{GangwayId, Layer, Scratch, deck_link, deck_of};

/// Ground above a point counts as this many times as far as ground beside or below it.
const RISE_WEIGHT: f64 = 4.0;

#[derive(Clone, Default)]
pub(crate) struct Platforms {
    /// By number.
    pub decks: Vec<Option<Deck>>,
    /// The host's map and its scenery, as they were when the stops were last surveyed.
    surveyed: Option<(u64, Option<ChangeCursor>, Option<Scenery>)>,
}

impl Platforms {
    #[inline]
    pub fn deck(&self, number: u32) -> Option<&Deck> {
        self.decks.get(number as usize)?.as_ref()
    }

    pub fn deck_mut(&mut self, number: u32) -> Option<&mut Deck> {
        self.decks.get_mut(number as usize)?.as_mut()
    }

    pub fn decks(&self) -> impl Iterator<Item = &Deck> {
        self.decks.iter().flatten()
    }

    #[inline]
    fn under(&self, place: Place) -> Option<&Deck> {
        self.deck(deck_of(place)?)
    }

    pub fn add<M: Map>(&mut self, mut deck: Deck, base: &M, walls: Option<&Scenery>) {
        (0..deck.definition.stops.len()).for_each(|stop| deck.survey(stop, base, walls));
        let number = deck.number;
        self.decks.resize(self.decks.len().max(number as usize + 1), None);
        self.decks[number as usize] = Some(deck);
        self.sweep(number, base, walls, Some(u32::MAX));
    }

    /// Surveys again the stops that a change to the host's map or its scenery may have touched.
    pub fn follow_ground<M: Map>(&mut self, base: &M, walls: Option<&Scenery>) {
        let log = base.features().edits.map(|edits| edits.log());
        let known = self.surveyed.as_ref().filter(|(.., known)| match (known, walls) {
            (Some(known), Some(walls)) => known.is_shared_with(walls),
            (known, walls) => known.is_none() && walls.is_none(),
        });
        if known.is_some_and(|&(revision, ..)| revision == base.revision()) {
            return;
        }
        let since = known.and_then(|(_, cursor, _)| log?.since(cursor.as_ref()?));
        let changes: Vec<_> = since.map_or_else(|| vec![Change::EVERYWHERE], Iterator::collect);
        for deck in self.decks.iter_mut().flatten() {
            for stop in 0..deck.definition.stops.len() {
                let (center, radius) =
                    (xz(deck.definition.stops[stop].to_world(deck.outline.center)), deck.outline.radius);
                let is_near = |&Change { ground: [low, high], .. }: &Change| {
                    (center + radius).cmpge(low).all() && (center - radius).cmple(high).all()
                };
                if changes.iter().any(is_near) {
                    deck.survey(stop, base, walls);
                }
            }
        }
        self.surveyed = Some((base.revision(), log.map(|log| log.cursor()), walls.cloned()));
    }
}

/// Of equally near places it is the first.
fn nearest_of(point: DVec3, places: impl Iterator<Item = Place>) -> Option<Place> {
    let cost = |place: &Place| {
        let offset = place.point() - point;
        xz(offset).length() + if offset.y > 0.0 { RISE_WEIGHT * offset.y } else { -0.5 * offset.y }
    };
    places.min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

impl<M: Map> Layer<M> for Platforms {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn prepare(&mut self, body: Body) -> Result<(), BodyError> {
        let mut unprepared = self.decks.iter_mut().flatten().filter(|deck| deck.definition.mesh.check(body).is_err());
        // A body that is too large for a platform never boards it.
        unprepared.try_for_each(|deck| match Map::prepare(Arc::make_mut(&mut deck.definition.mesh), body) {
            Err(BodyError::OutOfRange { .. }) => Ok(()),
            other => other,
        })
    }

    fn locate(&self, base: &M, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        let aboard =
            self.decks().filter(|deck| deck.is_near(point, 0.0)).filter_map(|deck| deck.locate(traveler, point));
        nearest_of(point, aboard.chain(base.locate(traveler, point)))
    }

    fn nearest(&self, base: &M, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        self.locate(base, traveler, point).or_else(|| {
            let ashore = base.nearest(traveler, point);
            let range = ashore.map_or(f64::INFINITY, |place| place.point().distance(point));
            let on = |deck: &Deck| {
                Some(deck.to_world(deck.definition.mesh.nearest(traveler, deck.state.pose.to_local(point))?))
            };
            nearest_of(point, self.decks().filter(|deck| deck.is_near(point, range)).filter_map(on).chain(ashore))
        })
    }

    fn plan(
        &self,
        base: &M,
        scratch: &mut Scratch<M>,
        traveler: Traveler<'_>,
        (from, to): (Place, DVec3),
        route: &mut Vec<Place>,
    ) -> Outcome {
        let (of_base, memory) = scratch.split();
        let mut routing = Routing { platforms: self, base, of_base, memory, traveler, work: 0 };
        let (outcome, cost) = routing.plan(from, to, route);
        scratch.last_plan = Some((routing.work, cost));
        outcome
    }

    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        self.under(from).map_or(from, |deck| deck.slide(traveler, from, displacement))
    }

    fn is_clear(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> bool {
        self.under(from).is_some_and(|deck| {
            deck.definition.mesh.is_clear(traveler, deck.to_local(from), deck.state.pose.to_local(to))
        })
    }

    fn cast(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3 {
        self.under(from).map_or(from.point(), |deck| deck.cast(traveler, from, to))
    }

    fn walls_near(
        &self,
        scratch: &mut Scratch<M>,
        traveler: Traveler<'_>,
        place: Place,
        range: f64,
        walls: &mut Vec<[DVec2; 2]>,
    ) {
        let Some(deck) = self.under(place) else { return };
        let (first, local) = (walls.len(), deck.to_local(place));
        let searcher = scratch.split::<super::routing::Memory>().1.searcher(deck.number);
        deck.definition.mesh.walls_near(searcher, traveler, local, range, walls);
        for end in walls[first..].iter_mut().flatten() {
            *end = xz(deck.state.pose.to_world([end.x, local.point().y, end.y]));
        }
    }

    fn highest_cost(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> f32 {
        let highest = |deck: &Deck| {
            Some(deck.definition.mesh.features().costs?.highest(
                traveler,
                deck.to_local(from),
                deck.state.pose.to_local(to),
            ))
        };
        self.under(from).and_then(highest).unwrap_or(1.0)
    }

    fn link(&self, id: LinkId) -> Option<Link> {
        let Some((deck, own)) = deck_link(id) else { return self.gangway_link(GangwayId::of(id)?) };
        let deck = self.deck(deck)?;
        let mut link = deck.definition.mesh.features().links?.link(own)?;
        (link.from, link.to) = (deck.state.pose.to_world(link.from), deck.state.pose.to_world(link.to));
        Some(link)
    }

    fn lets_on(&self, link: LinkId, is_forward: bool) -> bool {
        GangwayId::of(link).is_none_or(|id| {
            let boarded = self.destination(id, is_forward).and_then(|deck| self.deck(deck));
            self.is_open(id) && boarded.is_none_or(|deck| deck.state.room > 0 && !deck.state.lets_off)
        })
    }

    fn occluder(&self) -> Option<&dyn Occluder> {
        Some(self)
    }

    fn solids_near(&self, point: DVec3, range: f64, visit: &mut dyn FnMut(DVec3, DVec3)) {
        for Deck { definition, state, .. } in self.decks().filter(|deck| deck.is_near(point, range)) {
            let contact = definition.scenery.as_ref().and_then(|it| it.nearest(state.pose.to_local(point), range));
            let Some([now, before]) =
                contact.map(|it| [state.pose, state.previous].map(|pose| pose.to_world(it.theirs)))
            else {
                continue;
            };
            visit(now, if state.seconds > 0.0 { (now - before) / state.seconds } else { DVec3::ZERO });
        }
    }

    fn drop_to_solid(&self, point: DVec3, range: f64) -> Option<f64> {
        let drops = self.decks().filter(|deck| deck.is_near(point, range)).filter_map(|deck| {
            let local = deck.state.pose.to_local(point);
            Some(local.y - deck.definition.scenery.as_ref()?.height_below(local, local.y - range)?)
        });
        drops.min_by(f64::total_cmp)
    }

    fn draw_into(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        self.decks().filter(|_| options.platforms).for_each(|deck| self.draw_deck(deck, options, parts));
    }

    fn save(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.unsigned(self.decks().count() as u32);
        for deck in self.decks() {
            (deck.number, deck.state.clone()).write(&mut out);
            let live = (0..).zip(&deck.berths[deck.berths.len() - 1].shores);
            live.filter_map(|(hatch, shore): (u32, _)| Some((hatch, (*shore)?))).collect::<Vec<_>>().write(&mut out);
        }
        out.bytes
    }

    fn restored(&self, saved: &[u8]) -> Option<Box<dyn Layer<M>>> {
        let (input, mut copy) = (&mut Reader::new(saved, 0), self.clone());
        let decks = Vec::<((u32, State), Vec<(u32, Shore)>)>::read(input);
        let is_same = decks.iter().map(|((number, _), _)| *number).eq(self.decks().map(|deck| deck.number));
        (is_same && input.is_sound() && input.is_at_end()).then_some(())?;
        for (deck, ((_, state), shores)) in copy.decks.iter_mut().flatten().zip(decks) {
            [state.pose, state.previous, state.target].iter().try_for_each(|pose| pose.checked().ok().map(drop))?;
            let (live, count) = (deck.berths.len() - 1, deck.outline.hatches.len() as u32);
            deck.state = State { cursor: state.cursor.min(count), unswept: state.unswept.min(count), ..state };
            deck.berths[live].shores.fill(None);
            for (hatch, shore) in shores.into_iter().filter(|&(hatch, _)| hatch < count) {
                deck.berths[live].shores[hatch as usize] = Some(shore);
            }
            deck.find_joins(live);
        }
        Some(Box::new(copy))
    }
}

impl Occluder for Platforms {
    fn blocks(&self, from: DVec3, to: DVec3) -> bool {
        self.decks().any(|deck| deck.blocks(from, to))
    }

    fn outlines(&self, eye: DVec3, range: f64, add: &mut dyn FnMut([DVec2; 2])) {
        self.decks().for_each(|deck| deck.outlines(eye, range, add));
    }
}
