//! The phase in which agents search, within a budget.
//!
//! Those of the highest priority go first, and of those, whoever has waited longest. Agents of one size and filter that
//! stand near each other and have goals near each other take a turn together. Turns are run in rounds, whose sizes
//! depend only on the work so far, until the budget is spent. A search is never left half done, so a step overspends by
//! at most its last round.

use wayfolk_core::math::max;
use wayfolk_core::{DVec3, Map, StableHasher};

use super::queue::{LONGEST_ROUND, LONGEST_TURN, Ticket, Tier};
use super::state::{Worker, World};
use super::step::find_circles;
use crate::agent::{Agent, Duties, Surroundings};
use crate::geometry::mix;
use crate::order::Task;
use crate::profile::Avoidance;
use crate::scene::Scene;
use crate::search::Permission;
use crate::walker::{Need, Request};

/// The default budget is this much, and so much for each agent.
const LEAST_BUDGET: u64 = 32_000;
const BUDGET_PER_AGENT: u64 = 20;
/// By tier, the part of the budget that it may have.
const SHARES: [u64; 3] = [1, 12, 100];
/// Agents may take a turn together if they and their goals are in squares that are this share of the trip wide.
const NEIGHBORHOOD: f64 = 0.1;
/// With fewer in a turn than this, each gets the shortest path.
const WORTH_SHARING: usize = 3;

impl<M: Map> World<M> {
    pub(super) fn budget(&self) -> u64 {
        self.planning_budget.unwrap_or(LEAST_BUDGET + BUDGET_PER_AGENT * self.len() as u64).max(1)
    }

    pub(super) fn plan(&mut self) {
        self.for_each_with(Duties::ASKS, Self::enqueue);
        let budget = self.budget();
        let mut left = budget.saturating_sub(std::mem::take(&mut self.scene.for_leaves_mut().planning.work)).max(1);
        for tier in Tier::ALL {
            // What is needed always gets a turn. What is not pays for a long search by sitting out the next steps.
            let share = left.min((budget / SHARES[tier as usize]).max(1));
            let allowed = share.saturating_sub(self.debts[tier as usize]);
            let spent = self.serve(tier, allowed);
            if tier != Tier::Needed {
                self.debts[tier as usize] = (self.debts[tier as usize] + spent).saturating_sub(share);
            }
            left = left.saturating_sub(spent);
        }
        self.queue.fit(self.len());
    }

    fn enqueue(&mut self, row: usize) {
        if let Some(phases) = &self.platform_phases {
            (phases.anchor)(self, row);
        }
        let steps = self.steps.max(1);
        let ticket = self.with_agent(row, |agent, map| {
            let Request { need, since, .. } = agent.walker.request?;
            let company = if need.is_for_order() { company_of(agent, map) } else { 0 };
            agent.walker.request =
                Some(Request { need, is_queued: true, since: if since == 0 { steps } else { since }, company });
            ticket_of(agent)
        });
        ticket.flatten().into_iter().for_each(|ticket| self.queue.push(ticket));
    }

    /// For a world whose queue is empty, and whose agents may say that they are in it.
    pub(super) fn refill_queue(&mut self) {
        for ticket in self.scene.bodies.owners.iter().flatten().filter_map(ticket_of) {
            self.queue.push(ticket);
        }
    }

    /// Gives what it has spent.
    fn serve(&mut self, tier: Tier, budget: u64) -> u64 {
        let (mut spent, mut served) = (0, 0);
        while spent < budget && !self.queue.tier(tier).is_empty() {
            // Two turns at first, and then half as many as should fit, but no more than there have been to judge by.
            let fitting = ((budget - spent) / (spent / served.max(1)).max(1) / 2).min(served).max(2);
            let mut company = 0;
            let mut local = None;
            while let Some(&ticket) = self.queue.tier(tier).peek() {
                let bodies = &mut self.scene.bodies;
                let row = bodies.row_in(ticket.slot.0 as usize);
                let agent =
                    row.and_then(|row| bodies.owners[row].as_ref()).filter(|agent| ticket_of(agent) == Some(ticket));
                let Some((row, request)) = row.zip(agent.and_then(|agent| agent.walker.request)) else {
                    self.queue.tier(tier).pop();
                    continue;
                };
                let (round, turns) = (&mut self.scratch.round, &mut self.scratch.turns);
                if !request.need.is_for_order() {
                    // A local search reads other agents, so none may be out of its row.
                    if round.is_empty() {
                        self.queue.tier(tier).pop();
                        local = Some((row, request.need));
                    }
                    break;
                }
                let joins = company != 0
                    && ticket.company == company
                    && turns.last().is_some_and(|&length| length < LONGEST_TURN);
                if !joins && (turns.len() as u64 >= fitting || round.len() >= LONGEST_ROUND) {
                    break;
                }
                match turns.last_mut().filter(|_| joins) {
                    Some(length) => *length += 1,
                    None => turns.push(1),
                }
                company = ticket.company;
                round.extend(bodies.owners[row].take());
                self.queue.tier(tier).pop();
            }
            served += self.scratch.turns.len() as u64 + u64::from(local.is_some());
            spent += local.map_or_else(|| 0, |(row, need)| self.search_locally(row, need)) + self.run_round();
        }
        spent
    }

    /// Lets the agents of the round plan for their orders, and puts them back in their rows.
    fn run_round(&mut self) -> u64 {
        let Scene { map, bodies, open_doors, .. } = &mut self.scene;
        let (others, world) = (&bodies.shown, Some((&bodies.shown, &*open_doors)));
        let mut rest = &mut self.scratch.round[..];
        let turns = self.scratch.turns.iter().map(|&length| rest.split_off_mut(..length).unwrap_or_default());
        self.threads.for_each(map, turns, |map, Worker { scratch, planning, circles, .. }, agents| {
            planning.begin_turn(agents.len() >= WORTH_SHARING);
            for agent in agents {
                agent.walker.request = None;
                // One that moves itself now spends what was left of the step when it found that it had no route.
                let has_no_route = agent.walker.route.is_empty();
                let unspent = agent.walker.occasional.get_mut().map_or(0.0, |own| std::mem::take(&mut own.unspent));
                let mut time = if has_no_route { unspent } else { 0.0 };
                agent.track_target(map, others);
                find_circles(agent, others, time, circles);
                let mut around =
                    Surroundings { map, scratch, planning, permission: Permission::Granted, circles, world };
                agent.execute(&mut around, None, &mut time);
                agent
                    .walker
                    .occasional
                    .get_mut()
                    .into_iter()
                    .for_each(|own| own.unspent = if has_no_route { time } else { unspent });
            }
        });
        self.scratch.turns.clear();
        for agent in self.scratch.round.drain(..) {
            let Some(row) = bodies.shown.row_of(agent.id) else { continue };
            bodies.tags[row] = bodies.tags[row] & Duties::TOUCHED.bits() | agent.duties().bits();
            bodies.owners[row] = Some(agent);
            bodies.wake(row);
        }
        self.threads.scratch.iter_mut().map(|worker| std::mem::take(&mut worker.planning.work)).sum()
    }

    /// Gives what it has spent.
    fn search_locally(&mut self, row: usize, need: Need) -> u64 {
        self.scene.bodies.index();
        let Some(mut agent) = self.scene.bodies.owners[row].take() else { return 0 };
        agent.walker.request = None;
        self.threads.scratch[0].planning.begin_turn(false);
        match need {
            Need::Excursion => self.plan_excursion(&mut agent),
            _ if !agent.is_steered() => {}
            Need::Refuge => self.find_refuge(&mut agent, row),
            Need::Manoeuvre => self.find_manoeuvre(&mut agent, row),
            _ => self.find_detour(&mut agent, row, need == Need::Bypass),
        }
        self.scene.bodies.owners[row] = Some(agent);
        self.with_agent(row, |_, _| {});
        self.scene.bodies.wake(row);
        let scratch = &mut self.scratch;
        [&mut scratch.lattice.work, &mut scratch.manoeuvres.work, &mut self.threads.scratch[0].planning.work]
            .into_iter()
            .map(std::mem::take)
            .sum::<u64>()
            .max(1)
    }
}

fn ticket_of(agent: &Agent) -> Option<Ticket> {
    let request = agent.walker.request.filter(|request| request.is_queued)?;
    Some(Ticket::new(request, agent.profile.priority, agent.id.index()))
}

/// A number that is the same for agents that may share a search, or 0.
fn company_of(agent: &Agent, map: &impl Map) -> u32 {
    // What one discovers, or what its rule allows, is no guide to another. One that avoids nobody walks exactly.
    let is_alike = agent.profile.avoidance != Avoidance::None
        && !agent.walker.route.is_astray
        && agent.discoverer.is_none()
        && agent.filter().surface_filter().is_none();
    let goal = match agent.task().filter(|_| is_alike) {
        Some(Task::GoTo { goal }) => Some(*goal),
        Some(Task::Patrol { waypoints, .. }) => waypoints[0].as_vector(),
        Some(Task::Follow { .. }) => agent.walker.chase().target,
        _ => None,
    };
    let Some(goal) = goal else { return 0 };
    let (here, body) = (agent.walker.point(), agent.body(map));
    // A power of two, so that trips of about one length have the same squares.
    let side = f64::from_bits(max(NEIGHBORHOOD * here.distance(goal), 1e-6).to_bits() & !((1 << 52) - 1));
    let square = |point: DVec3| [point.x, point.z].map(|part| (part / side).floor().to_bits());
    let mut hasher = StableHasher::default();
    agent.filter().hash_into(&mut hasher);
    let traveler = [hasher.finish(), body.radius.to_bits().into(), body.height.to_bits().into(), side.to_bits()];
    mix(square(here).into_iter().chain(square(goal)).chain(traveler)) as u32 | 1
}
