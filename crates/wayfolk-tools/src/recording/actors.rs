//! Records each agent: its track, what it does and why, its routes, its events and its tree's states.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use wayfolk::behavior::Status;
use wayfolk::{Agent, AgentId, Body, Names, Place, Reason, Target, World};
use wayfolk_agents::Situation;

use super::packing::{color_text, floats, packed, rounded};
use crate::KnownMap;
use crate::journal::{Entry, Journal};

/// With more poses than this, about 20 MB, every other frame is dropped, and half as many are taken.
const MOST_POSES: usize = 1_000_000;
/// With more notes, routes, states and entries than this, the older half of each list is dropped.
const MOST_DETAILS: usize = 200_000;
/// Routes, events and trees are kept for the agents in the first so many slots. All have their tracks and reasons.
const DETAILED: u32 = 256;
/// The seconds between two looks at a goal or a route that keeps changing, as in a chase.
const DETAIL_INTERVAL: f64 = 0.25;
/// In a large crowd so many agents are looked into in a step, in turn.
const ASKED_IN_A_STEP: usize = 512;
const COLORS: [u32; 6] = [0x2f6fe0, 0xe0312f, 0x1f9d55, 0xd99a1c, 0x8a4fd8, 0x12a5c9];

/// What an agent is doing, from this time until its next note.
#[derive(Serialize, PartialEq)]
struct Note {
    time: f64,
    doing: String,
    branch: Option<String>,
    why: String,
    stuck: bool,
    goal: Option<[f64; 3]>,
    /// The index of an actor.
    sees: Option<usize>,
}

/// A note holds for as long as these do: the agent's situation, what it sees, and the map's revision.
type NoteKey = (Situation, Option<usize>, u64);

struct Actor {
    id: AgentId,
    body: Body,
    team: Option<u8>,
    /// That of its first pose.
    first_frame: usize,
    /// Its position and its heading in each frame, and on a surface its normal and its direction in 127ths.
    poses: Vec<([f32; 4], Option<[i8; 6]>)>,
    /// When it was despawned.
    until: Option<f64>,
    notes: Vec<Note>,
    key: Option<NoteKey>,
    /// Its tree has changed since its last note.
    has_thought: bool,
    routes: Vec<(f64, Vec<[f64; 3]>)>,
    states: Vec<Value>,
    statuses: (Option<usize>, Vec<Option<Status>>),
    entries: Vec<Entry>,
}

#[derive(Default)]
pub struct Actors {
    all: Vec<Actor>,
    /// The index of each that is in the world.
    present: BTreeMap<AgentId, usize>,
    /// The time of each frame. The last is always the latest step's, and is replaced unless it is due to be kept.
    times: Vec<f64>,
    steps: u64,
    /// A frame is kept once in 2 to this power steps.
    thinnings: u32,
    pose_count: usize,
    detail_count: usize,
    journal: Journal,
}

impl Actors {
    pub fn index_of(&self, agent: AgentId) -> Option<usize> {
        self.present.get(&agent).copied()
    }

    pub fn record<M: KnownMap>(&mut self, world: &World<M>, names: &Names, time: f64, has_stepped: bool) {
        self.make_room_for_frame();
        self.times.push(time);
        self.follow_comings_and_goings(world, time);
        self.journal.limit = Some(DETAILED);
        if has_stepped {
            let Self { journal, present, all, detail_count, .. } = self;
            journal.note(world, names, time, &mut |agent, entry| {
                *detail_count += 1;
                present.get(&agent).into_iter().for_each(|&index| all[index].entries.push(entry.clone()));
            });
        }
        let turns = world.len().div_ceil(ASKED_IN_A_STEP).max(1) as u64;
        let indices: Vec<_> = world.agents().map(|agent| self.present[&agent.id()]).collect();
        for (agent, index) in world.agents().zip(indices) {
            self.all[index].poses.push(pose_of(agent, world));
            let is_detailed = agent.id().index() < DETAILED;
            if is_detailed {
                self.note_tree(index, time);
                self.note_route(agent, index, time);
            }
            if is_detailed || self.all[index].key.is_none() || (self.steps + index as u64).is_multiple_of(turns) {
                self.note_doing(world, agent, index, names, time);
            }
        }
        self.pose_count += world.len();
        self.steps += 1;
        if self.detail_count > MOST_DETAILS + self.all.len() {
            self.drop_older_details();
        }
    }

    /// Drops the last frame if it was there only as the latest, and thins them all if they are too many.
    fn make_room_for_frame(&mut self) {
        let Some(last_step) = self.steps.checked_sub(1) else { return };
        if !last_step.is_multiple_of(1 << self.thinnings) {
            self.times.pop();
            for &index in self.present.values() {
                self.pose_count -= usize::from(self.all[index].poses.pop().is_some());
                self.all[index].first_frame = self.all[index].first_frame.min(self.times.len());
            }
        }
        if self.pose_count > MOST_POSES && self.times.len() > 2 {
            super::packing::thin(&mut self.times);
            for actor in &mut self.all {
                actor.poses = actor.poses.iter().copied().skip(actor.first_frame % 2).step_by(2).collect();
                actor.first_frame = actor.first_frame.div_ceil(2);
            }
            self.pose_count = self.all.iter().map(|actor| actor.poses.len()).sum();
            self.thinnings += 1;
        }
    }

    fn follow_comings_and_goings<M: KnownMap>(&mut self, world: &World<M>, time: f64) {
        for (id, index) in self.present.extract_if(.., |&id, _| world.agent(id).is_err()) {
            self.all[index].until = Some(time);
            self.journal.forget(id);
        }
        if self.present.len() == world.len() {
            return;
        }
        for agent in world.agents() {
            self.present.entry(agent.id()).or_insert_with(|| {
                let (poses, notes, routes, states, statuses, entries) = Default::default();
                let (id, body, team, first_frame) =
                    (agent.id(), agent.body(world.map()), agent.team(), self.times.len() - 1);
                self.all.push(Actor {
                    id,
                    body,
                    team,
                    first_frame,
                    poses,
                    until: None,
                    notes,
                    key: None,
                    has_thought: false,
                    routes,
                    states,
                    statuses,
                    entries,
                });
                self.all.len() - 1
            });
        }
    }

    fn note_tree(&mut self, index: usize, time: f64) {
        let actor = &mut self.all[index];
        let Some(own) =
            self.journal.of(actor.id).filter(|own| (own.tree, &own.statuses) != (actor.statuses.0, &actor.statuses.1))
        else {
            return;
        };
        let letter = |status: &Option<Status>| match status {
            None => '.',
            Some(Status::Running) => 'r',
            Some(Status::Success) => 's',
            Some(Status::Failure) => 'f',
        };
        let statuses: String = own.statuses.iter().map(letter).collect();
        let reasons: BTreeMap<_, _> = own.reasons.iter().map(|(node, reason)| (node, &**reason)).collect();
        actor.states.push(json!({ "time": time, "tree": own.tree, "statuses": statuses, "reasons": reasons }));
        actor.statuses = (own.tree, own.statuses.clone());
        actor.has_thought = true;
        self.detail_count += 1;
    }

    fn note_route(&mut self, agent: &Agent, index: usize, time: f64) {
        let routes = &mut self.all[index].routes;
        let corners = agent.route().map(rounded);
        let is_due = routes.last().is_none_or(|(since, last)| {
            let has_new_corners = last.len() != corners.len();
            (has_new_corners || time - since >= DETAIL_INTERVAL) && !corners.clone().eq(last.iter().copied())
        });
        if is_due {
            routes.push((time, corners.collect()));
            self.detail_count += 1;
        }
    }

    fn note_doing<M: KnownMap>(&mut self, world: &World<M>, agent: &Agent, index: usize, names: &Names, time: f64) {
        let Ok(situation) = world.situation(agent.id()) else { return };
        let sees = match agent.last_seen().filter(|_| agent.sees_target()).map(|seen| seen.source) {
            Some(Target::Agent(seen)) => self.index_of(seen),
            _ => None,
        };
        // What bars a path may change with the map. The other reasons do not.
        let revision = if situation.reason == Reason::Moving { 0 } else { world.map().revision() };
        let key = (situation, sees, revision);
        let actor = &mut self.all[index];
        let is_recent = actor.notes.last().is_some_and(|last| time - last.time < DETAIL_INTERVAL);
        let is_news = |old: NoteKey| old != key && (!is_recent || old.1 != sees || old.0.reason == Reason::Starting);
        if !(actor.has_thought || actor.key.is_none_or(is_news)) {
            return;
        }
        let Ok(why) = world.why(agent.id(), names) else { return };
        let doing = if why.running.is_empty() {
            agent.status().order.name().replace('_', " ")
        } else {
            why.running.join(" + ")
        };
        let (branch, goal) = (why.branches.last().cloned(), why.goal.map(rounded));
        let mut note = Note { time, doing, branch, why: why.sentence, stuck: why.is_stuck, goal, sees };
        (actor.key, actor.has_thought) = (Some(key), false);
        note.time = actor.notes.last().map_or(time, |last| last.time);
        if actor.notes.last() != Some(&note) {
            actor.notes.push(Note { time, ..note });
            self.detail_count += 1;
        }
    }

    fn drop_older_details(&mut self) {
        fn halve<T>(items: &mut Vec<T>) -> usize {
            items.drain(..items.len() / 2);
            items.len()
        }
        let halved = |actor: &mut Actor| {
            halve(&mut actor.notes) + halve(&mut actor.routes) + halve(&mut actor.states) + halve(&mut actor.entries)
        };
        self.all.iter_mut().for_each(|actor| _ = halved(actor));
        // Counted from a half, so that many short lists cannot make this run in every step.
        self.detail_count = MOST_DETAILS / 2;
    }

    pub fn to_json(&self, names: &Names) -> Value {
        let actors = self.all.iter().enumerate().map(|(index, actor)| {
            let name = names.agent(actor.id);
            let usual = COLORS[actor.team.map_or(index, usize::from) % COLORS.len()];
            let stances = actor.poses.iter().map(|(_, stance)| stance.map(|parts| parts.map(|part| part as u8)));
            let entry = |entry: &Entry| json!({ "time": entry.time, "text": &*entry.text, "isTransition": entry.is_transition });
            json!({
                "color": color_text(names.colors.get(&name).copied().unwrap_or(usual)),
                "name": name,
                "radius": actor.body.radius,
                "height": actor.body.height,
                "flies": actor.body.flies,
                "firstFrame": actor.first_frame,
                "until": actor.until,
                "poses": floats(actor.poses.iter().flat_map(|(pose, _)| *pose)),
                "stances": stances.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()).map(packed),
                "notes": actor.notes,
                "routes": actor.routes.iter().map(|(time, points)| json!({ "time": time, "points": points })).collect::<Value>(),
                "states": actor.states,
                "entries": actor.entries.iter().map(entry).collect::<Value>(),
            })
        });
        let node = |node: &wayfolk::behavior::NodeOutline| json!({ "parent": node.parent, "label": node.label, "hooks": node.hooks, "branch": node.branch.as_deref() });
        let trees =
            self.journal.trees.iter().map(|(_, outline): &(_, Arc<[_]>)| outline.iter().map(node).collect::<Value>());
        json!({ "times": self.times, "actors": actors.collect::<Value>(), "trees": trees.collect::<Value>() })
    }
}

fn pose_of<M: KnownMap>(agent: &Agent, world: &World<M>) -> ([f32; 4], Option<[i8; 6]>) {
    let position = agent.position();
    let normal = world.map().normal(agent.place().unwrap_or(Place::new(position, 0)));
    let stance = normal.map(|normal| {
        let [[a, b, c], [d, e, f]] =
            [normal.as_vec3(), agent.direction()].map(|unit| (unit * 127.0).round().to_array());
        [a, b, c, d, e, f].map(|part| part as i8)
    });
    ([position.x, position.y, position.z, agent.heading()], stance)
}
