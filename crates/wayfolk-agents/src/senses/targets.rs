//! Spatial indexes of those that are watched: one for each team, and one for each long list that agents share.

use std::sync::Arc;

use wayfolk_core::{DVec3, Target, Value};

use crate::agent::Agent;
use crate::crowd::Neighborhood;
use crate::kd_tree::KdTree;
use crate::profile::TEAMS;

/// A shorter list is searched as it is.
const LONG_LIST: usize = 17;
/// So is a list beyond this many different ones.
const MOST_LISTS: usize = 16;

/// What others perceive of an agent, besides its disc.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Appearance {
    pub eye_height: f32,
    pub team: Option<u8>,
}

#[derive(Default)]
pub(crate) struct Targets {
    /// By slot.
    pub appearances: Vec<Appearance>,
    /// By team. Only those that are wanted are up to date.
    teams: Vec<KdTree>,
    wanted_teams: u64,
    /// The lists that are wanted in this step, each with the tree at its position.
    lists: Vec<Arc<[Value]>>,
    list_trees: Vec<KdTree>,
}

impl Targets {
    pub fn forget_wants(&mut self) {
        self.wanted_teams = 0;
        self.lists.clear();
    }

    /// Notes what an agent is about to look for. If its list equals another's, it takes that one in its place, so that
    /// next time their addresses show it.
    pub fn note_wants(&mut self, agent: &mut Agent) {
        self.wanted_teams |= agent.profile.watches;
        let Value::List(list) = agent.watched() else { return };
        if list.len() < LONG_LIST || self.lists.iter().any(|other| Arc::ptr_eq(other, list)) {
            return;
        }
        if let Some(equal) = self.lists.iter().find(|other| **other == *list) {
            agent.set_watched(Value::List(equal.clone()));
        } else if self.lists.len() < MOST_LISTS && list.iter().all(|item| matches!(item, Value::Entity(_))) {
            self.lists.push(list.clone());
        }
    }

    /// Builds the trees that are wanted.
    pub fn index(&mut self, bodies: &Neighborhood) {
        if self.wanted_teams != 0 {
            self.teams.resize_with(TEAMS.into(), KdTree::default);
            self.teams.iter_mut().for_each(KdTree::clear);
            for (slot, appearance) in (0..).zip(&self.appearances) {
                let team = appearance.team.filter(|team| self.wanted_teams >> team & 1 == 1);
                if let Some((team, id)) = team.zip(bodies.id_in(slot)) {
                    self.teams[usize::from(team)].push(id, bodies.disc_of(id).map_or(DVec3::ZERO, |disc| disc.at));
                }
            }
            self.teams.iter_mut().filter(|tree| !tree.points().is_empty()).for_each(KdTree::build);
        }
        self.list_trees.resize_with(self.list_trees.len().max(self.lists.len()), KdTree::default);
        for (list, tree) in self.lists.iter().zip(&mut self.list_trees) {
            tree.clear();
            for item in list.iter() {
                if let Value::Entity(id) = *item
                    && let Some(disc) = bodies.disc_of(id)
                {
                    tree.push(id, disc.at);
                }
            }
            tree.build();
        }
    }

    /// The targets of one agent. Its wants must have been noted.
    pub fn of<'a>(&'a self, agent: &'a Agent, bodies: &'a Neighborhood) -> Watched<'a> {
        let (list, tree) = match agent.watched() {
            many @ Value::List(list) if many.as_vector().is_none() => {
                let position = self.lists.iter().position(|other| Arc::ptr_eq(other, list));
                (&list[..], position.map(|position| &self.list_trees[position]))
            }
            one => (std::slice::from_ref(one), None),
        };
        Watched { targets: self, bodies, own: agent.id().into(), teams: agent.profile.watches, list, tree }
    }
}

/// The targets of one agent.
#[derive(Clone, Copy)]
pub(crate) struct Watched<'a> {
    targets: &'a Targets,
    bodies: &'a Neighborhood,
    own: Target,
    teams: u64,
    list: &'a [Value],
    /// That of the list, if it has one.
    tree: Option<&'a KdTree>,
}

impl<'a> Watched<'a> {
    pub fn position_of(&self, target: Target) -> Option<DVec3> {
        match target {
            Target::Point(point) => Some(point),
            Target::Agent(id) => self.bodies.disc_of(id).map(|disc| disc.at),
        }
    }

    pub fn eye_height_of(&self, target: Target) -> Option<f64> {
        let Target::Agent(id) = target else { return None };
        Some(self.targets.appearances.get(id.index() as usize)?.eye_height.into())
    }

    pub fn contains(&self, target: Target) -> bool {
        let Target::Agent(id) = target else { return self.list.iter().any(|item| item.as_target() == Some(target)) };
        let team = self.bodies.row_of(id).and_then(|_| self.targets.appearances[id.index() as usize].team);
        target != self.own
            && (team.is_some_and(|team| self.teams >> team & 1 == 1) || self.list.contains(&Value::Entity(id)))
    }

    fn trees(&self) -> impl Iterator<Item = &'a KdTree> {
        let mut teams = self.teams;
        let targets = self.targets;
        let of_teams = std::iter::from_fn(move || {
            let team = (teams != 0).then(|| teams.trailing_zeros() as usize)?;
            teams &= teams - 1;
            targets.teams.get(team)
        });
        of_teams.chain(self.tree)
    }

    /// As [`KdTree::search`], over them all.
    #[inline]
    pub fn search(&self, center: DVec3, mut limit: f64, mut visit: impl FnMut(Target, DVec3, f64) -> f64) {
        let listed = self.list.iter().take_while(|_| self.tree.is_none()).filter_map(Value::as_target);
        for (target, position) in listed.filter_map(|target| Some((target, self.position_of(target)?))) {
            let squared = position.distance_squared(center);
            if squared <= limit && target != self.own {
                limit = visit(target, position, squared);
            }
        }
        for tree in self.trees() {
            let mut present = limit;
            tree.search(center, &mut limit, &mut |point, squared| {
                if Target::Agent(point.id) != self.own {
                    present = visit(point.id.into(), point.at, squared);
                }
                present
            });
        }
    }

    /// Some of them, from a position that `turn` moves through them all.
    pub fn sample(&self, turn: usize, count: usize) -> impl Iterator<Item = (Target, DVec3)> {
        let window = move |length: usize| (0..count.min(length)).map(move |offset| turn.wrapping_add(offset) % length);
        let indexed = self.trees().flat_map(move |tree| window(tree.points().len()).map(|at| tree.points()[at]));
        let list = if self.tree.is_none() { self.list } else { &[] };
        let listed = window(list.len()).filter_map(|at| list[at].as_target());
        let listed = listed.filter_map(|target| Some((target, self.position_of(target)?)));
        indexed.map(|point| (point.id.into(), point.at)).chain(listed).filter(|(target, _)| *target != self.own)
    }
}
