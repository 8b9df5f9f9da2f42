//! Walks that are no part of an order: making way where there is no room to step aside, going back afterwards, and
//! leaving forbidden ground.
//!
//! An agent that must make way looks for a *refuge*: the nearest spot that is clear of the other's route, and that it
//! can reach without passing the other. It waits there until the other has gone by. If there is none, it is in a dead
//! end. It then picks a spot beyond the other, at the first place where the passage widens or forks, and takes the right
//! of way. So the other finds a refuge in turn, and the two change places.

use smallvec::SmallVec;
use wayfolk_core::math::{max, min, nearest_on_segment, xz};
use wayfolk_core::{DVec2, DVec3, Map, Place, Traveler};

use super::detours::{WIDE, toll};
use super::state::{Worker, World};
use crate::agent::{Agent, Duties};
use crate::crowd::{Claim, Disc, Hindrance, Standing};
use crate::face::Face;
use crate::geometry::{mix, path_length, place_for};
use crate::grounds::GangwayId;
use crate::order::Task;
use crate::search::{Lattice, Spread};
use crate::walker::{Excursion, Need, Yielding};

const MOST_NODES: usize = 700;
/// How many corners of the other's route a refuge is clear of, and by what factor on the summed radii.
const CORNERS: usize = 24;
const CLEAR: f64 = 1.02;
/// A spot that somebody stands on counts as this many radii farther.
const TAKEN: f64 = 25.0;
/// A passage has widened where two spots that are about equally far are at least this many summed radii apart.
const WIDENED: f64 = 1.5;
/// How many of the latest nodes count as about equally far.
const WAVEFRONT: usize = 12;
/// It stops waiting if the other has not got on for this many seconds.
const PATIENCE: f32 = 3.0;
/// It also stops once the other has walked this many times as far as passing should take.
const ALLOWANCE: f64 = 2.0;
/// It is stuck if it has lately lost this share of its speed.
const JAMMED: f32 = 0.6;
/// The seconds before it asks for a refuge again.
const ASKS_AFTER: f32 = 0.4;

/// The start of an agent's route, from where it stands.
struct Passage {
    points: [DVec2; CORNERS + 1],
    count: usize,
    /// The distance at which a body is clear of it.
    width: f64,
}

impl Passage {
    fn of(agent: &Agent, disc: &Disc, radius: f32) -> Self {
        let mut points = [disc.center(); CORNERS + 1];
        let corners =
            agent.walker.route.rest().take_while(|corner| corner.link().is_none()).map(|corner| xz(corner.point()));
        let mut count = 1 + points[1..].iter_mut().zip(corners).map(|(point, corner)| *point = corner).count();
        let width = CLEAR * f64::from(radius + disc.radius);
        // One with no route is taken to go straight on.
        if count == 1 {
            points[1] += disc.wish.as_dvec2().normalize_or_zero() * (3.0 * width);
            count = 2;
        }
        Self { points, count, width }
    }

    /// The distance from it to a point, and how far along it the nearest point is.
    fn nearest(&self, point: DVec2) -> (f64, f64) {
        let mut best = (f64::INFINITY, 0.0);
        let mut walked = 0.0;
        for leg in self.points[..self.count].windows(2) {
            let nearest = nearest_on_segment(point, leg[0], leg[1]);
            if nearest.distance(point) < best.0 {
                best = (nearest.distance(point), walked + nearest.distance(leg[0]));
            }
            walked += leg[0].distance(leg[1]);
        }
        best
    }

    /// Whether, a little way on, it is on another and farther along that.
    fn runs_along(&self, other: &Self) -> bool {
        let mut left = 3.0 * self.width;
        let ahead = self.points[..self.count].windows(2).find_map(|leg| {
            let length = leg[0].distance(leg[1]);
            left -= length;
            (left <= 0.0).then(|| leg[1].lerp(leg[0], -left / length))
        });
        ahead.is_some_and(|ahead| !other.is_clear(ahead) && other.lead(self.points[0], ahead) > self.width)
    }

    /// How much farther along it one point is than another.
    fn lead(&self, from: DVec2, to: DVec2) -> f64 {
        max(self.nearest(to).1 - self.nearest(from).1, 0.0)
    }

    fn is_clear(&self, point: DVec2) -> bool {
        self.nearest(point).0 >= self.width
    }
}

impl<M: Map> World<M> {
    pub(super) fn find_refuge(&mut self, agent: &mut Agent, row: usize) {
        agent.course.patience = ASKS_AFTER;
        let (map, bodies) = (&self.scene.map, &self.scene.bodies);
        let (others, own) = (&bodies.shown, &bodies.shown.discs[row]);
        let in_slot = |slot: u32| {
            bodies.row_in(slot as usize).and_then(|row| Some((bodies.owners[row].as_ref()?, &others.discs[row])))
        };
        let feedback = &bodies.states[row].feedback;
        let hindrance = if let Hindrance::Body(slot) = feedback.hindrance { Some(slot) } else { None };
        let Some((presser, presser_disc)) = feedback.wedged_by.or(hindrance).and_then(in_slot) else { return };
        // The presser may only be handing on the claim of another, who must get by too.
        let (source, source_disc) = in_slot(presser_disc.claim.source()).unwrap_or((presser, presser_disc));
        let passages = [Passage::of(presser, presser_disc, own.radius), Passage::of(source, source_disc, own.radius)];
        // Two that are going the same way need only fall in behind each other.
        let is_on_its_way = agent.walker.excursion().is_none() && !agent.walker.route.is_empty();
        if is_on_its_way
            && agent.course.stalled_for < PATIENCE
            && Passage::of(agent, own, own.radius).runs_along(&passages[1])
        {
            return;
        }
        let ceiling = crate::search::cost_ceiling(map, agent.walker.route.dearest);
        let traveler = agent.traveler(map).up_to_cost(ceiling.unwrap_or(f32::INFINITY));
        let Some(from) = agent.place() else { return };
        let spread = || Spread { map, traveler, from, most_nodes: MOST_NODES, goal: None };
        let penalty = |at: DVec3| {
            let mut is_taken = false;
            others.within(&Disc { at, ..*own }, own.radius, |_, other| {
                is_taken = other.velocity.length() < 0.3 * other.speed || !other.gives_way();
                !is_taken
            });
            if is_taken { TAKEN * f64::from(own.radius) } else { 0.0 }
        };
        let passes = |other: &Disc, from: DVec3, to: DVec3| {
            let nearest = nearest_on_segment(other.center(), xz(from), xz(to)).distance(other.center());
            nearest < min(WIDE * f64::from(own.radius + other.radius), 0.999 * xz(from).distance(other.center()))
        };

        let lattice = &mut self.scratch.lattice;
        let mut best: Option<(f64, usize)> = None;
        // If it has tried before and been held up, none of those who touch it will let it by.
        let has_tried = matches!(agent.walker.excursion(), Some(Excursion::Yield(_))) && !agent.walker.route.is_empty();
        let has_failed = (has_tried && agent.course.jam > JAMMED) || agent.course.stalled_for > PATIENCE;
        let mut in_way: SmallVec<[Disc; 8]> = [*presser_disc, *source_disc].into_iter().collect();
        if has_failed {
            others.within(own, 1.3 * own.radius, |_, other| {
                in_way.push(*other);
                true
            });
        }
        let is_barred = |from, to| in_way.iter().any(|other| passes(other, from, to));
        let start = from;
        let on_own_side = |from: DVec3, to: DVec3| {
            // A first step round the corner of a wall may set off toward the other, and still end farther from it.
            let sets_off = || map.slide(traveler, start, (to - from) * 0.05).point();
            let is_barred = is_barred(from, to) || (from == start.point() && is_barred(from, sets_off()));
            toll(others, own, from, to).filter(|_| !is_barred).map(|_| 1.0)
        };
        lattice.search(spread(), on_own_side, |index, node| {
            let at = xz(node.place.point());
            // Where it stands has proved to be in the way, however clear it seems.
            if index != 0 && passages.iter().all(|passage| passage.is_clear(at)) {
                // Stepping aside is better than running on ahead of the other.
                let cost = node.cost + penalty(node.place.point()) + passages[0].lead(own.center(), at);
                best = best.filter(|best| best.0 <= cost).or(Some((cost, index)));
            }
            best.is_none_or(|(cost, _)| cost > node.cost)
        });

        // If both are in dead ends, the one that has just come out of its own must not be sent back, unless it is
        // stuck.
        let may_outrank =
            !presser_disc.claim.is_urgent() || agent.course.stalled_for > PATIENCE / 2.0 || agent.course.jam > JAMMED;
        let is_cornered = best.is_none() && may_outrank && presser_disc.gives_way();
        if is_cornered {
            let mut wavefront = [(f64::NEG_INFINITY, DVec2::ZERO); WAVEFRONT];
            let mut settled = 0;
            // A spot that proves too tight must not be chosen again and again.
            let luck = mix([self.scene.time.to_bits(), own.slot.into()]) % 4;
            let widened = WIDENED + 0.25 * luck as f64;
            let spacing = Lattice::spacing(traveler);
            lattice.search(
                spread(),
                |from, to| toll(others, own, from, to).map(|_| 1.0),
                |index, node| {
                    let at = xz(node.place.point());
                    let is_apart = |&(cost, other): &(f64, DVec2)| {
                        let (along, apart) = (node.cost - cost, widened * passages[0].width);
                        along <= 1.5 * spacing && other.distance_squared(at) >= apart * apart + along * along
                    };
                    if wavefront.iter().any(is_apart) && passages.iter().all(|passage| passage.is_clear(at)) {
                        let cost = node.cost + penalty(node.place.point());
                        best = best.filter(|best| best.0 <= cost).or(Some((cost, index)));
                    }
                    if passages[0].is_clear(at) || at.distance(presser_disc.center()) < 2.0 * passages[0].width {
                        wavefront[settled % WAVEFRONT] = (node.cost, at);
                        settled += 1;
                    }
                    best.is_none_or(|(cost, _)| cost > node.cost)
                },
            );
        }
        let Some((_, refuge)) = best else { return };

        let path = &mut self.threads.scratch[0].planning.path;
        lattice.path_to(refuge, path);
        let end = xz(path[path.len() - 1].point());
        Lattice::pull_taut(path, |from, to| {
            (is_cornered || !is_barred(from.point(), to)) && map.is_clear(traveler, from, to)
        });
        let (awaited, passage) = if is_cornered { (presser, &passages[0]) } else { (source, &passages[1]) };
        let left = awaited.walker.route.remaining(map, awaited.walker.point()).unwrap_or(0.0);
        let to_pass = if is_cornered { 0.0 } else { passage.nearest(end).1 + passage.width };
        let was_idle = agent.task().is_none_or(|task| *task == Task::Idle);
        let post = match agent.walker.excursion() {
            Some(Excursion::Yield(yielding)) => yielding.post,
            Some(Excursion::Return(post)) => Some(post),
            _ => was_idle.then(|| {
                from.point() + bodies.states[row].post.map_or(DVec3::ZERO, |post| crate::geometry::level(post.offset))
            }),
        };
        if was_idle {
            // It ends facing as it does now.
            let heading = Face::Heading(agent.pose().1);
            agent.walker.occasional.or_default().order_face.get_or_insert(heading);
            agent.choose_turning();
        }
        let claim = match is_cornered {
            true => Claim::new(Standing::Urgent, 0, -self.scene.time - 1.0, own.slot),
            false if presser_disc.claim.source() == own.slot => {
                Claim::new(Standing::Urgent, 0, 0.0, presser_disc.slot).handed_on()
            }
            false => presser_disc.claim.handed_on(),
        };
        let allowance = (ALLOWANCE * (to_pass + path_length(map, path) + passage.width)) as f32;
        let passed_at = left - to_pass;
        let yielding = Yielding { to: awaited.id, claim, passed_at, least_left: left, waited: 0.0, allowance, post };
        agent.walker.occasional.or_default().excursion = Some(Excursion::Yield(yielding));
        agent.walker.set_route(map, path);
        agent.course.stalled_for = 0.0;
    }

    /// Lets those go on for whom there is no more need to make way.
    pub(super) fn review_yields(&mut self, seconds: f64) {
        self.for_each_with(Duties::YIELDS, |world, row| {
            let bodies = &world.scene.bodies;
            let Some(agent) = &bodies.owners[row] else { return };
            let Some(Excursion::Yield(mut yielding)) = agent.walker.excursion() else { return };
            let is_own_claim = yielding.claim.source() == agent.id.index();
            let is_moving_off = !agent.walker.route.is_empty() && agent.course.stalled_for < 0.5;
            let mut is_over = true;
            if let Some((other, disc)) = bodies.owner(yielding.to).zip(bodies.shown.disc_of(yielding.to)) {
                let left = other.walker.route.remaining(world.grounds(), other.walker.point());
                let is_yielding = matches!(other.walker.excursion(), Some(Excursion::Yield(_)));
                let has_got_on = left.is_some_and(|left| (left - yielding.least_left).abs() > f64::from(disc.radius));
                yielding.least_left = if has_got_on { left.unwrap_or(0.0) } else { yielding.least_left };
                yielding.waited = if has_got_on || is_moving_off { 0.0 } else { yielding.waited + seconds as f32 };
                if !is_yielding && !is_moving_off {
                    yielding.allowance -= disc.velocity.length() * seconds as f32;
                }
                let is_planning = left.is_none() && other.walker.request.is_some();
                is_over = if is_own_claim {
                    // The other first backs out of its way, and then comes back to where it was.
                    let is_back = !is_yielding && !is_planning && left.is_none_or(|left| left <= yielding.passed_at);
                    agent.walker.route.is_empty() && is_back
                } else {
                    // The claim that it has taken over grows with the other's, and lapses if the other makes way too.
                    let has_lapsed = disc.claim.source() != disc.slot && is_yielding;
                    if disc.claim.source() == disc.slot {
                        yielding.claim = max(yielding.claim, disc.claim.handed_on());
                    }
                    has_lapsed || (!is_planning && left.is_none_or(|left| left <= yielding.passed_at))
                };
            }
            world.with_agent(row, |agent, _| {
                agent.walker.occasional.or_default().excursion = Some(Excursion::Yield(yielding));
                if is_over || yielding.waited > PATIENCE || yielding.allowance < 0.0 {
                    agent.walker.end_excursion();
                    agent.walker.occasional.or_default().excursion = yielding.post.map(Excursion::Return);
                    agent.walker.ask(if yielding.post.is_some() { Need::Excursion } else { Need::Route });
                }
            });
        });
    }

    /// Plans an agent's way back to its post, or off forbidden ground.
    pub(super) fn plan_excursion(&mut self, agent: &mut Agent) {
        let (map, id) = (&self.scene.map, agent.id);
        let (walker, traveler) = agent.walker_on(map);
        let Ok(from) = walker.place() else { return walker.end_excursion() };
        let (goal, traveler) = match walker.excursion() {
            Some(Excursion::Return(post)) => {
                let others = &self.scene.bodies.shown;
                let mut is_taken = false;
                if let Some(own) = others.disc_of(id) {
                    others.within(&Disc { at: post, ..*own }, 0.9 * own.radius, |_, other| {
                        is_taken |= other.velocity == Default::default();
                        true
                    });
                }
                ((!is_taken).then_some(post), traveler)
            }
            Some(Excursion::Ride { spot, .. }) => (Some(spot), traveler),
            Some(Excursion::Exit) => {
                let edge = map.features().edits.and_then(|edits| edits.move_clear(traveler, from.point()));
                let edge = edge.or_else(|| place_for(map, traveler, from.point()));
                // It goes a little beyond the edge, since it may stop short.
                let beyond = |edge: Place| {
                    let onward = (edge.point() - from.point()).with_y(0.0).normalize_or_zero();
                    map.slide(traveler, edge, onward * f64::from(traveler.body.radius)).point()
                };
                (edge.map(beyond), Traveler::from(traveler.body))
            }
            _ => return,
        };
        let Worker { scratch, planning, .. } = &mut self.threads.scratch[0];
        let outcome = goal.map(|goal| map.plan(scratch, traveler, from, goal, &mut planning.path));
        planning.work += map.work(scratch);
        let ends_by_gangway = planning.path.last().and_then(|end| GangwayId::of(end.link()?)).is_some();
        if outcome == Some(wayfolk_core::Outcome::Complete) && !ends_by_gangway {
            walker.set_route(map, &planning.path);
            return;
        }
        if matches!(walker.excursion(), Some(Excursion::Ride { .. })) {
            return;
        }
        let was_trespassing = walker.is_trespassing();
        walker.end_excursion();
        if was_trespassing {
            // No walk leads out, so it is put out.
            let (walker, traveler) = agent.walker_on(map);
            walker.regain_footing(map, traveler);
            agent.has_new_filter = true;
        }
    }
}
