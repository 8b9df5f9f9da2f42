//! Routes that go by platforms.
//!
//! It is A* from join to join. A walk between two of them counts as a straight line until it is the best that is left, and
//! only then is it searched for on its own ground. So a route that no platform could better takes one search.
//!
//! The route that an agent gets ends with the first gangway, and the goal. It plans again once it is across.

use wayfolk_core::math::min;
use wayfolk_core::{DVec3, Map, MinHeap, Outcome, Place, Shortfall, Traveler};
use wayfolk_mesh::Searcher;

use super::layer::Platforms;
use crate::geometry::{mix, path_length};
use crate::grounds::{GangwayId, LIVE, Layer, deck_of};

/// What waiting for a platform costs, in a body's heights of walking.
const WAIT: f64 = 8.0;
/// A gangway may seem this many radii dearer than it is, so that a crowd spreads over those that are side by side.
const SPREAD: f64 = 8.0;
/// It gives up after so many searches, and so many for each join.
const MOST_SEARCHES: [usize; 2] = [64, 8];
const START: usize = usize::MAX;

/// A point on a platform, in its frame, or with none on the host's map.
type Spot = (Option<u32>, DVec3);

/// A join, in one direction.
#[derive(Clone, Copy)]
struct Transfer {
    /// The middle one of its gangways.
    id: GangwayId,
    hatches: [u32; 2],
    is_forward: bool,
    /// Where it is entered and left, and the same in the world, with the platform at its stop.
    spots: [Spot; 2],
    points: [DVec3; 2],
    /// Once it has been reached: the transfer before it, and the cost.
    reached: Option<(usize, f64)>,
}

/// A walk from the start or a transfer, to a transfer or with none to the goal.
#[derive(Clone, Copy)]
struct Offer {
    from: usize,
    to: Option<usize>,
    /// With all but the walk, until that is searched for.
    cost: f64,
    is_searched: bool,
}

#[derive(Default)]
pub(super) struct Memory {
    searchers: Vec<Option<Box<Searcher>>>,
    transfers: Vec<Transfer>,
    offers: Vec<Offer>,
    open: MinHeap,
}

impl Memory {
    pub fn searcher(&mut self, deck: u32) -> &mut Searcher {
        self.searchers.resize_with(self.searchers.len().max(deck as usize + 1), || None);
        self.searchers[deck as usize].get_or_insert_default()
    }
}

pub(super) struct Routing<'a, M: Map> {
    pub platforms: &'a Platforms,
    pub base: &'a M,
    pub of_base: &'a mut M::Scratch,
    pub memory: &'a mut Memory,
    pub traveler: Traveler<'a>,
    pub work: u64,
}

impl<M: Map> Routing<'_, M> {
    /// Gives the cost too.
    pub fn plan(&mut self, from: Place, to: DVec3, route: &mut Vec<Place>) -> (Outcome, Option<f64>) {
        let located = self.platforms.locate(self.base, self.traveler, to);
        let goal = located.or_else(|| self.platforms.nearest(self.base, self.traveler, to));
        let (start, end) = (self.spot_of(deck_of(from), from.point()), self.spot_of(goal.and_then(deck_of), to));
        self.list_transfers();
        let mut direct = None;
        let found = goal.and_then(|goal| self.search((from, start), (goal.point(), end), route, &mut direct));
        if let Some((goal, (Some((first, next)), cost))) = goal.zip(found)
            && self.route_by(from, first, next.unwrap_or(goal.point()), route).is_some()
        {
            let link = route[route.len() - 1].link();
            route.push(goal.reached_by(link));
            return (
                if located.is_some() { Outcome::Complete } else { Outcome::Partial(Shortfall::GoalOffMap) },
                Some(cost),
            );
        }
        let (outcome, cost) = direct.unwrap_or_else(|| self.walk(from, self.spot_of(start.0, to).1, route));
        let is_elsewhere = start.0 != end.0 && !route.is_empty();
        (if is_elsewhere { Outcome::Partial(Shortfall::Disconnected) } else { outcome }, Some(cost))
    }

    fn spot_of(&self, deck: Option<u32>, point: DVec3) -> Spot {
        (deck, deck.and_then(|deck| self.platforms.deck(deck)).map_or(point, |deck| deck.state.pose.to_local(point)))
    }

    fn list_transfers(&mut self) {
        self.memory.transfers.clear();
        for deck in self.platforms.decks() {
            for stop in (0..deck.definition.stops.len() as u32).chain([LIVE]) {
                for join in deck.berth(stop).iter().flat_map(|berth| &berth.joins) {
                    let id = GangwayId { deck: deck.number, stop, hatch: join.start.midpoint(join.end - 1) };
                    let Some(transfer) = self.transfer(id, [join.start, join.end]) else { continue };
                    self.memory.transfers.extend([transfer, transfer.reversed()]);
                }
            }
        }
        self.work += self.memory.transfers.len() as u64;
    }

    /// Forward, if the traveler fits.
    fn transfer(&self, id: GangwayId, hatches: [u32; 2]) -> Option<Transfer> {
        let (_, hatch, shore) =
            self.platforms.gangway(id).filter(|(_, hatch, _)| self.traveler.body.radius <= hatch.widest)?;
        let link = self.platforms.gangway_link(id).filter(|_| id.stop != LIVE || self.platforms.is_joined(id))?;
        let spots = [(shore.deck, shore.at), (Some(id.deck), hatch.at)];
        Some(Transfer { id, hatches, is_forward: true, spots, points: [link.from, link.to], reached: None })
    }

    /// Gives the first transfer and the point that it is bound for after that, if it takes any, and the cost. `direct` is
    /// left with the outcome of the walk to the goal if `route` holds that.
    #[expect(clippy::type_complexity, reason = "it is used once")]
    fn search(
        &mut self,
        (from, start): (Place, Spot),
        (goal, end): (DVec3, Spot),
        route: &mut Vec<Place>,
        direct: &mut Option<(Outcome, f64)>,
    ) -> Option<(Option<(usize, Option<DVec3>)>, f64)> {
        let features = self.base.features();
        let cheapest = match features.links.is_some_and(|links| links.has_teleporters()) {
            true => 0.0,
            false => features.costs.map_or(1.0, |costs| min(costs.range(self.traveler)[0], 1.0).into()),
        };
        let beyond = |transfer: &Transfer| {
            transfer.points[0].distance(transfer.points[1]) + cheapest * transfer.points[1].distance(goal)
        };
        self.memory.offers.clear();
        self.memory.open.clear();
        self.offer_from(START, (start, 0.0), end, (cheapest, &beyond));

        let mut searches = MOST_SEARCHES[0] + MOST_SEARCHES[1] * self.memory.transfers.len();
        while let Some((_, index)) = self.memory.open.pop() {
            let offer = self.memory.offers[index as usize];
            let transfer = offer.to.map(|to| self.memory.transfers[to]);
            if transfer.is_some_and(|transfer| transfer.reached.is_some()) {
                continue;
            }
            if !offer.is_searched {
                searches = searches.checked_sub(1)?;
                let Some(origin) = (if offer.from == START {
                    Some(from)
                } else {
                    self.stand_at(self.memory.transfers[offer.from].spots[1])
                }) else {
                    continue;
                };
                let (outcome, cost) = self.walk(origin, transfer.map_or(end, |transfer| transfer.spots[0]).1, route);
                *direct = (offer.from == START && offer.to.is_none()).then_some((outcome, cost));
                if outcome == Outcome::Complete
                    || (offer.to.is_none() && outcome == Outcome::Partial(Shortfall::GoalOffMap))
                {
                    self.memory.offers[index as usize] = Offer { cost: offer.cost + cost, is_searched: true, ..offer };
                    self.memory.open.push(offer.cost + cost + transfer.as_ref().map_or(0.0, beyond), index);
                }
                continue;
            }
            let Some((to, transfer)) = offer.to.zip(transfer) else {
                let (mut first, mut next) = (offer.from, None);
                while let Some((before, _)) =
                    self.memory.transfers.get(first).and_then(|it| it.reached).filter(|it| it.0 != START)
                {
                    (first, next) = (before, Some(self.memory.transfers[first].points[0]));
                }
                return Some(((first != START).then_some((first, next)), offer.cost));
            };
            let cost = offer.cost + transfer.points[0].distance(transfer.points[1]);
            self.memory.transfers[to].reached = Some((offer.from, cost));
            self.offer_from(to, (transfer.spots[1], cost), end, (cheapest, &beyond));
        }
        None
    }

    fn offer_from(
        &mut self,
        from: usize,
        (here, cost): (Spot, f64),
        end: Spot,
        (cheapest, beyond): (f64, &dyn Fn(&Transfer) -> f64),
    ) {
        let Memory { transfers, offers, open, .. } = &mut *self.memory;
        let mut offer = |to, there: DVec3, cost: f64, rest: f64| {
            open.push(cost + cheapest * here.1.distance(there) + rest, offers.len() as u32);
            offers.push(Offer { from, to, cost, is_searched: false });
        };
        if here.0 == end.0 {
            offer(None, end.1, cost, 0.0);
        }
        // The stop that it is aboard at, which is `LIVE` for wherever the platform now is.
        let aboard = here.0.and_then(|deck| self.platforms.deck(deck));
        let present = aboard.and_then(|deck| self.platforms.stop_of(deck)).unwrap_or(LIVE);
        let stop_by = |transfer: &Transfer| Some(transfer.id.stop).filter(|&stop| stop != LIVE).unwrap_or(present);
        let boarded = transfers.get(from).map_or(present, stop_by);
        let wait = WAIT * f64::from(self.traveler.body.height);
        for (to, transfer) in
            transfers.iter().enumerate().filter(|(_, it)| it.reached.is_none() && it.spots[0].0 == here.0)
        {
            let ride = match aboard {
                Some(_) if stop_by(transfer) == boarded => 0.0,
                Some(_) if transfer.id.stop == LIVE => continue,
                Some(deck) => {
                    let [first, last] =
                        [boarded, transfer.id.stop].map(|stop| deck.pose_at(stop).to_world(transfer.spots[0].1));
                    first.distance(last) + if from == START { 0.0 } else { wait }
                }
                None => wait * f64::from(!self.platforms.is_joined(transfer.id)),
            };
            offer(Some(to), transfer.spots[0].1, cost + ride, beyond(transfer));
        }
        self.work += transfers.len() as u64 / 2;
    }

    fn stand_at(&self, (deck, point): Spot) -> Option<Place> {
        let Some(deck) = deck else { return self.base.locate(self.traveler, point) };
        let deck = self.platforms.deck(deck)?;
        deck.definition.mesh.locate(self.traveler, point).map(|place| deck.to_world(place))
    }

    /// On the ground of `from`, to a point in that one's frame. It gives the cost too.
    fn walk(&mut self, from: Place, to: DVec3, route: &mut Vec<Place>) -> (Outcome, f64) {
        let Some(deck) = deck_of(from).and_then(|deck| self.platforms.deck(deck)) else {
            let outcome = self.base.plan(self.of_base, self.traveler, from, to, route);
            self.work += self.base.work(self.of_base);
            return (outcome, self.base.planned_cost(self.of_base).unwrap_or_else(|| path_length(self.base, route)));
        };
        let (mesh, searcher) = (&deck.definition.mesh, self.memory.searcher(deck.number));
        let outcome = mesh.plan(searcher, self.traveler, deck.to_local(from), to, route);
        route.iter_mut().for_each(|place| *place = deck.to_world(*place));
        self.work += mesh.work(searcher);
        (outcome, mesh.planned_cost(searcher).unwrap_or(0.0))
    }

    /// Fills `route` with the walk to a gangway of a transfer, and the crossing.
    fn route_by(&mut self, from: Place, transfer: usize, next: DVec3, route: &mut Vec<Place>) -> Option<()> {
        let middle = self.memory.transfers[transfer];
        let (here, seed) =
            (self.spot_of(deck_of(from), from.point()).1, mix(from.point().to_array().map(f64::to_bits)));
        let cost = |it: &Transfer| {
            let chance = (mix([seed, it.id.hatch.into()]) >> 40) as f64 / f64::from(1 << 24);
            here.distance(it.spots[0].1)
                + it.points[1].distance(next)
                + SPREAD * chance * f64::from(self.traveler.body.radius)
        };
        let all = (middle.hatches[0]..middle.hatches[1])
            .filter_map(|hatch| self.transfer(GangwayId { hatch, ..middle.id }, middle.hatches));
        let best =
            all.map(|it| if middle.is_forward { it } else { it.reversed() }).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        let taken = best.into_iter().chain([middle]).find(|it| {
            self.stand_at(it.spots[1]).is_some() && self.walk(from, it.spots[0].1, route).0 == Outcome::Complete
        })?;
        let exit = self.stand_at(taken.spots[1])?;
        route.push(Place::new(taken.points[1], exit.cell()).reached_by(Some(taken.id.link())));
        Some(())
    }
}

impl Transfer {
    fn reversed(self) -> Self {
        let ([a, b], [c, d]) = (self.spots, self.points);
        Self { is_forward: !self.is_forward, spots: [b, a], points: [d, c], ..self }
    }
}
