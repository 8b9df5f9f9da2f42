//! The phase in which squads take in their members, plan, and move their slots.

use wayfolk_core::{AgentId, DVec3, Map};

use super::state::World;
use crate::agent::Duties;
use crate::geometry::is_due;
use crate::scene::Scene;
use crate::squad::Squad;

/// The seconds between two reviews of a squad's ranks and its lane.
const REVIEW_INTERVAL: f64 = 0.5;
/// So many squads that have arrived are remembered, for members that fall in again.
const REMEMBERED: usize = 64;

impl<M: Map> World<M> {
    pub(super) fn march(&mut self, seconds: f64) {
        if self.any_has(Duties::ENLISTS) {
            self.enlist();
        }
        if seconds <= 0.0 {
            return;
        }
        let mut squads = std::mem::take(&mut self.squads);
        for (number, squad) in (0..).zip(&mut squads).filter(|(_, squad)| squad.posts.is_empty()) {
            let is_reviewed = is_due(REVIEW_INTERVAL, number, self.time(), seconds);
            if is_reviewed {
                self.dismiss_those_cut_off(squad);
            }
            let bodies = &self.scene.bodies;
            squad.keep_members(|(id, order)| {
                bodies.owner(id).is_some_and(|agent| agent.orders_given == order && agent.is_marching())
            });
            if squad.members.is_empty() {
                self.scene.tactics_mut().revision += 1;
            } else if self.direct(squad, is_reviewed).is_none() {
                // Each then goes as near as it can, and fails as a go-to does.
                let goal = squad.order().0;
                squad.members.drain(..).for_each(|(id, _)| self.send_to_post(id, goal, None));
            } else if squad.posts.is_empty() {
                self.lead(squad, seconds);
            } else {
                squad.posts.iter().for_each(|&(id, post)| self.send_to_post(id, post, Some(squad.heading)));
            }
        }
        if !squads.is_empty() && is_due(REVIEW_INTERVAL, 0, self.time(), seconds) {
            take_turns(&mut squads);
        }
        let mut excess = squads.iter().filter(|squad| !squad.posts.is_empty()).count().saturating_sub(REMEMBERED);
        squads.retain(|squad| {
            let is_forgotten = !squad.posts.is_empty() && excess > 0;
            excess -= usize::from(is_forgotten);
            if squad.posts.is_empty() { !squad.members.is_empty() } else { !is_forgotten }
        });
        self.squads = squads;
    }

    /// Those with equal orders and teams are one squad. A few who are given the order again after their squad has
    /// arrived go back to their places.
    fn enlist(&mut self) {
        let mut recruits = Vec::new();
        self.for_each_with(Duties::ENLISTS, |world, row| {
            recruits.extend(world.with_agent(row, |agent, _| {
                agent.walker.chase_mut().is_enlisted = true;
                agent.id
            }));
        });
        wayfolk_core::sort::CompactSort::compact_sort_unstable(&mut recruits[..]);
        let first_new = self.squads.len();
        for id in recruits {
            let Some((agent, task)) = self.scene.bodies.owner(id).and_then(|agent| Some((agent, agent.task()?))) else {
                continue;
            };
            let face = agent.walker.occasional.get().and_then(|occasional| occasional.order_face);
            let is_its = |squad: &Squad| {
                squad.posts.is_empty() && (&squad.task, squad.face, squad.team) == (task, face, agent.team())
            };
            let index = self.squads.iter().rposition(is_its).unwrap_or_else(|| {
                self.squads.push(Squad::new(task.clone(), face, agent.team()));
                self.squads.len() - 1
            });
            self.squads[index].members.push((id, agent.orders_given));
        }
        for index in first_new..self.squads.len() {
            let new = &self.squads[index];
            let is_same = |old: &&Squad| (&old.task, old.face, old.team) == (&new.task, new.face, new.team);
            let Some(old) = self.squads[..first_new].iter().rfind(is_same) else { continue };
            let post_of = |&(id, _): &(AgentId, u64)| old.posts.iter().find(|post| post.0 == id).copied();
            let is_few = new.members.len() == 1 || 2 * new.members.len() <= old.posts.len();
            let Some(posts) = is_few.then(|| new.members.iter().map(post_of).collect::<Option<Vec<_>>>()).flatten()
            else {
                continue;
            };
            let heading = old.heading;
            posts.into_iter().for_each(|(id, post)| self.send_to_post(id, post, Some(heading)));
        }
    }

    /// A member with no way to its slot or to the goal goes on by itself, and fails as a go-to does.
    fn dismiss_those_cut_off(&mut self, squad: &Squad) {
        let goal = squad.order().0;
        for &(id, order) in &squad.members {
            let Some(agent) = self.scene.bodies.owner(id).filter(|agent| agent.orders_given == order) else { continue };
            let (map, walker) = (self.grounds(), &agent.walker);
            let is_lost = agent.is_marching()
                && !walker.chase().is_direct
                && (walker.route.is_partial || walker.route.is_empty());
            let Some(from) = agent.place().filter(|_| is_lost && walker.chase().planned_for.is_some()) else {
                continue;
            };
            let outcome = self.scene.plan_for_leaf(|scratch, planning| {
                let outcome = map.plan(scratch, agent.traveler(map), from, goal, &mut planning.path);
                planning.work += map.work(scratch);
                outcome
            });
            if !outcome.is_whole() {
                self.send_to_post(id, goal, None);
            }
        }
    }

    /// Does whatever planning a squad needs, if the budget has room. It fails if there is no route.
    fn direct(&mut self, squad: &mut Squad, is_reviewed: bool) -> Option<()> {
        let budget = self.budget();
        let scene = &self.scene;
        let has_arrived = squad.has_arrived();
        let may_plan = || scene.for_leaves().planning.work < budget;
        if !has_arrived && !((is_reviewed || !squad.has_plan()) && may_plan()) {
            return Some(());
        }
        let Scene { map, bodies, edits, .. } = scene;
        let agents = squad.members.iter().filter_map(|&(id, _)| bodies.owner(id));
        let roll = &mut agents.map(|agent| (agent, agent.walker.point())).collect::<Vec<_>>();
        let is_stale = std::mem::replace(&mut squad.edits, *edits) != *edits;
        scene.tactics().revision += u64::from(has_arrived || is_stale || !squad.has_plan());
        if has_arrived {
            squad.find_posts(map, roll);
            return Some(());
        }
        scene.plan_for_leaf(|scratch, planning| {
            let is_sound = squad.has_plan() && (!is_stale || squad.measure_again(map, planning, roll).is_some());
            is_sound.then(|| squad.review(map, roll)).flatten().or_else(|| squad.plan(map, scratch, planning, roll))
        })
    }

    fn lead(&mut self, squad: &mut Squad, seconds: f64) {
        let bodies = &mut self.scene.bodies;
        squad.advance(seconds, |id, slot, velocity| {
            let Some(agent) = bodies.shown.row_of(id).and_then(|row| bodies.owners[row].as_mut()) else {
                return (slot, 0.0);
            };
            let speed = agent.speed();
            let chase = agent.walker.chase_mut();
            (chase.target, chase.velocity) = (Some(slot), velocity.clamp_length_max(speed).as_vec2());
            (agent.walker.point(), speed)
        });
    }

    fn send_to_post(&mut self, id: AgentId, post: DVec3, heading: Option<f64>) {
        if let Ok(row) = self.row_of(id) {
            self.with_agent(row, |agent, _| agent.fall_out(post, heading));
            self.scene.bodies.wake(row);
        }
    }

    /// For drawing: the two edges of the lane of each squad that is on the march.
    pub(crate) fn lanes(&self) -> impl Iterator<Item = (AgentId, [Vec<DVec3>; 2])> {
        let marching = self.squads.iter().filter(|squad| squad.has_plan());
        marching.filter_map(|squad| Some((squad.members.iter().map(|member| member.0).min()?, squad.edges())))
    }
}

/// Squads of one team keep out of each other's way.
fn take_turns(squads: &mut [Squad]) {
    let marching = squads.iter().enumerate().filter(|(_, squad)| squad.has_plan() && !squad.members.is_empty());
    let footprints: Vec<_> = marching.map(|(index, squad)| (index, squad.team, squad.footprint())).collect();
    for (index, team, own) in &footprints {
        let mut others = footprints.iter().filter(|other| other.0 != *index && other.1 == *team);
        squads[*index].gives_way = others.any(|(other_index, _, other)| own.gives_way_to(other, index > other_index));
    }
}
