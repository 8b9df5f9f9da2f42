//! A map drawn in text, simple enough to work the right answers out by hand.

#![allow(dead_code, reason = "each test file uses a part")]

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};

use wayfolk_agents::{Agent, AgentDef, EventKind, Order};
use wayfolk_core::{DVec3, Map, Outcome, Place, Shortfall, Traveler, Vec3};

/// Unit tiles centred on whole x and z, where `#` is a wall. Routes go from centre to centre, never diagonally.
pub struct Tiles {
    pub rows: Vec<&'static str>,
    pub plans: Cell<u32>,
}

type Tile = (i32, i32);

fn tile(point: DVec3) -> Tile {
    (point.x.round() as i32, point.z.round() as i32)
}

fn center((x, z): Tile) -> DVec3 {
    DVec3::new(x.into(), 0.0, z.into())
}

impl Tiles {
    pub fn new(rows: &[&'static str]) -> Self {
        Self { rows: rows.to_vec(), plans: Cell::new(0) }
    }

    pub fn is_open(&self, (x, z): Tile) -> bool {
        self.rows.get(z as usize).and_then(|row| row.as_bytes().get(x as usize)) == Some(&b'.')
    }
}

fn nearest_of(tiles: impl Iterator<Item = Tile>, point: DVec3) -> Option<Tile> {
    tiles.min_by(|&a, &b| center(a).distance(point).total_cmp(&center(b).distance(point)))
}

impl Map for Tiles {
    type Scratch = ();

    fn locate(&self, _: Traveler<'_>, point: DVec3) -> Option<Place> {
        self.is_open(tile(point)).then(|| Place::new(point.with_y(0.0), 1))
    }

    fn nearest(&self, _: Traveler<'_>, point: DVec3) -> Option<Place> {
        let all = (0..40).flat_map(|x| (0..40).map(move |z| (x, z)));
        nearest_of(all.filter(|&tile| self.is_open(tile)), point).map(|tile| Place::new(center(tile), 1))
    }

    fn plan(&self, _: &mut (), _: Traveler<'_>, from: Place, to: DVec3, route: &mut Vec<Place>) -> Outcome {
        assert_eq!(from.cell(), 1, "planned from a place that the map did not give");
        self.plans.set(self.plans.get() + 1);
        let start = tile(from.point());
        let (mut came_from, mut queue) = (BTreeMap::from([(start, start)]), VecDeque::from([start]));
        while let Some((x, z)) = queue.pop_front() {
            for next in [(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)] {
                if self.is_open(next) && !came_from.contains_key(&next) {
                    came_from.insert(next, (x, z));
                    queue.push_back(next);
                }
            }
        }
        let end = nearest_of(came_from.keys().copied(), to).unwrap();
        let complete = came_from.contains_key(&tile(to));
        route.clear();
        route.push(Place::new(if complete { to.with_y(0.0) } else { center(end) }, 1));
        let between = std::iter::successors(Some(came_from[&end]), |tile| Some(came_from[tile]));
        route.extend(between.take_while(|&tile| tile != start).map(|tile| Place::new(center(tile), 1)));
        route.push(from);
        route.reverse();
        match (complete, self.is_open(tile(to))) {
            (true, _) => Outcome::Complete,
            (false, true) => Outcome::Partial(Shortfall::Disconnected),
            (false, false) => Outcome::Partial(Shortfall::GoalOffMap),
        }
    }

    fn slide(&self, body: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        assert_eq!(from.cell(), 1, "slid from a place that the map did not give");
        self.locate(body, from.point() + displacement).unwrap_or(from)
    }

    fn is_clear(&self, _: Traveler<'_>, from: Place, to: DVec3) -> bool {
        (0..=100).all(|step| self.is_open(tile(from.point().lerp(to, f64::from(step) / 100.0))))
    }
}

pub fn at(x: impl Into<f64>, z: impl Into<f64>) -> DVec3 {
    DVec3::new(x.into(), 0.0, z.into())
}

/// An agent that walks one unit a second, with an order.
pub fn ordered(start: DVec3, order: Order) -> Agent {
    let mut agent = Agent::new(AgentDef::at(start).speed(1)).unwrap();
    agent.order(order).unwrap();
    agent
}

pub fn kinds(agent: &Agent) -> Vec<EventKind> {
    agent.events().iter().map(|event| event.kind).collect()
}

#[track_caller]
pub fn assert_at(position: Vec3, expected: DVec3) {
    assert!(position.as_dvec3().distance(expected) < 1e-4, "at {position}, not {expected}");
}

pub const ARRIVED: EventKind = EventKind::Arrived { fallback: false };
