//! Seven scenes that jam crowds, and the measures of a run. The tests, the benchmarks and the replays all use them.

#![allow(dead_code, reason = "each of them uses a part")]

use std::f64::consts::TAU;

use wayfolk::grid::GridSettings;
use wayfolk::{AgentDef, Avoidance, DVec2, DVec3, Grid, Level, Map, Order, World};

pub const SPEED: f64 = 1.5;
pub const TICK: f64 = 1.0 / 30.0;
const RADIUS: f32 = 0.4;

pub struct Walker {
    pub at: DVec2,
    /// With none it stands idle.
    pub goal: Option<DVec2>,
    pub radius: f32,
    /// Walkers of one team share a colour.
    pub team: usize,
}

pub struct Scene {
    pub name: &'static str,
    /// The floor reaches this far from the origin along x and z.
    pub half_size: [f64; 2],
    /// Each from its low corner to its high one.
    pub walls: Vec<[[f64; 2]; 2]>,
    pub walkers: Vec<Walker>,
    /// Everyone must have come to rest by then.
    pub seconds: f64,
}

pub fn all() -> [Scene; 7] {
    let open = |name, half_size, walkers, seconds| Scene { name, half_size, walls: Vec::new(), walkers, seconds };
    let across = |team| move |at: DVec2| walker(at, Some(-at), team);
    let toward = |angle| DVec2::new(libm::cos(angle), libm::sin(angle));
    let ring = (0..100).map(|n| (toward(TAU * f64::from(n) / 100.0) * 20.0, n as usize / 25));
    let sizes = block([-19.0, -14.25], [10, 20], [1.5, 1.5])
        .zip(0..)
        .map(|(at, n)| Walker { radius: [0.25, RADIUS, 0.6][n % 3], ..walker(at, Some(at + DVec2::X * 26.0), n % 3) });
    let standing = block([-5.0, -5.0], [11, 11], [1.0, 1.0]).map(|at| walker(at, None, 0));
    [
        open("swap", [8.0, 4.0], both_ways([DVec2::new(-5.0, 0.0)], 10.0), 15.0),
        open("circle", [24.0; 2], ring.map(|(at, team)| across(team)(at)).collect(), 90.0),
        Scene { walls: wall_with_door(18.0, 3.0), ..open("door", [24.0, 18.0], sizes.collect(), 180.0) },
        Scene {
            walls: vec![[[-32.0, -5.0], [32.0, -3.0]], [[-32.0, 3.0], [32.0, 5.0]]],
            ..open("corridor", [32.0, 5.0], both_ways(block([-27.0, -2.2], [10, 5], [1.4, 1.1]), 41.4), 120.0)
        },
        Scene {
            walls: wall_with_door(8.0, 1.0),
            ..open("narrow-door", [14.0, 8.0], both_ways(block([-10.5, -2.5], [4, 5], [1.5, 1.5]), 16.5), 180.0)
        },
        open("gather", [24.0, 12.0], block([-21.0, -6.75], [10, 10], [1.5, 1.5]).map(to_point).collect(), 60.0),
        open("through", [12.0, 7.0], standing.chain([across(1)(DVec2::new(-9.0, 0.0))]).collect(), 60.0),
    ]
}

fn walker(at: DVec2, goal: Option<DVec2>, team: usize) -> Walker {
    Walker { at, goal, radius: RADIUS, team }
}

fn to_point(at: DVec2) -> Walker {
    walker(at, Some(DVec2::new(10.0, 0.0)), 0)
}

fn block(first: [f64; 2], [columns, rows]: [u32; 2], spacing: [f64; 2]) -> impl Iterator<Item = DVec2> {
    let cell = move |n: u32| DVec2::new((n % columns).into(), (n / columns).into());
    (0..columns * rows).map(move |n| DVec2::from(first) + cell(n) * DVec2::from(spacing))
}

/// Two teams that change places, each keeping its formation.
fn both_ways(starts: impl IntoIterator<Item = DVec2>, apart: f64) -> Vec<Walker> {
    let pair = |at: DVec2| [walker(at, Some(at + DVec2::X * apart), 0), walker(at + DVec2::X * apart, Some(at), 1)];
    starts.into_iter().flat_map(pair).collect()
}

fn wall_with_door(half_length: f64, width: f64) -> Vec<[[f64; 2]; 2]> {
    // A door of one unit leaves a walker's centre no room once the bake has rounded it, so each is a little wider.
    let [low, high] = [0.4 - width / 2.0, 0.6 + width / 2.0];
    vec![[[0.0, -half_length], [1.0, low]], [[0.0, high], [1.0, half_length]]]
}

pub fn in_space(point: DVec2) -> DVec3 {
    DVec3::new(point.x, 0.0, point.y)
}

impl Scene {
    pub fn level(&self) -> Level {
        let [x, z] = self.half_size;
        let mut level = Level::new();
        let walls = self.walls.iter().map(|&wall| ("wall", wall, [-0.5, 1.2]));
        for (name, [low, high], [bottom, top]) in [("floor", [[-x, -z], [x, z]], [-0.5, 0.0])].into_iter().chain(walls)
        {
            let ends = [[low[0], bottom, low[1]], [high[0], top, high[1]]];
            let corners: [_; 8] =
                std::array::from_fn(|corner| [0, 1, 2].map(|axis| ends[corner >> axis & 1][axis] as f32));
            let faces = [[0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];
            let triangles = faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
            level.add_object(name, &corners, triangles.as_flattened()).expect("a box is sound");
        }
        level
    }

    /// With cells of one unit.
    pub fn grid(&self) -> Grid {
        let [x, z] = self.half_size;
        let is_wall = |cell: [i32; 2]| {
            let center = [f64::from(cell[0]) + 0.5 - x, f64::from(cell[1]) + 0.5 - z];
            self.walls.iter().any(|[low, high]| (0..2).all(|axis| (low[axis]..high[axis]).contains(&center[axis])))
        };
        let settings = GridSettings::cells(2 * x as u32, 2 * z as u32).origin([-x, -z]);
        Grid::from_fn(&settings, is_wall).expect("the grid is small")
    }

    /// The walkers on a map of this scene, with their orders.
    pub fn world<M: Map>(&self, map: M) -> World<M> {
        let mut world = World::new(map);
        for walker in &self.walkers {
            let definition = AgentDef::at(walker.at).radius(walker.radius).speed(SPEED).avoid(Avoidance::Crowd);
            let id = world.spawn(definition).expect("it starts on the floor");
            walker.goal.map(|goal| world.order(id, Order::go_to(goal)).expect("the goal is finite"));
        }
        world
    }

    /// Runs any crowd for the scene's time, and measures it by its positions alone. `step` gives those after a tick.
    pub fn measure(&self, mut step: impl FnMut() -> Vec<DVec2>) -> Measures {
        let (mut measures, mut before) = (Measures::default(), step());
        let mut arrivals = vec![None; self.walkers.len()];
        for tick in 2..=(self.seconds / TICK).round() as u32 {
            let (now, time) = (step(), f64::from(tick) * TICK);
            for (number, (walker, &at)) in self.walkers.iter().zip(&now).enumerate() {
                let speed = at.distance(before[number]) / TICK;
                raise(&mut measures.top_speed, speed);
                raise(&mut measures.still_after, if speed > 0.01 { time } else { 0.0 });
                raise(&mut measures.into_walls, f64::from(walker.radius) - self.clearance(at));
                for (other, &there) in self.walkers.iter().zip(&now).take(number) {
                    raise(&mut measures.overlap, 1.0 - at.distance(there) / f64::from(walker.radius + other.radius));
                }
                if arrivals[number].is_none() && self.is_there(walker, at) {
                    arrivals[number] = Some(time);
                }
            }
            before = now;
        }
        measures.sent = self.walkers.iter().filter(|walker| walker.goal.is_some()).count();
        measures.arrived = arrivals.iter().flatten().count();
        arrivals.into_iter().flatten().for_each(|time| raise(&mut measures.last_arrival, time));
        measures
    }

    /// Within its radius of its goal; or for a shared goal, within a disc that those who share it cover by a third.
    fn is_there(&self, walker: &Walker, at: DVec2) -> bool {
        let sharing = self.walkers.iter().filter(|other| other.goal == walker.goal).count() as f64;
        walker.goal.is_some_and(|goal| goal.distance(at) <= f64::from(walker.radius) * (3.0 * sharing - 2.0).sqrt())
    }

    /// The distance to the nearest wall, or to the floor's edge.
    fn clearance(&self, at: DVec2) -> f64 {
        let outside = |offset: f64| (offset + offset.abs()) / 2.0;
        let to_wall = |&[low, high]: &[[f64; 2]; 2]| {
            DVec2::from([0, 1].map(|axis| outside(low[axis] - at[axis]) + outside(at[axis] - high[axis]))).length()
        };
        let to_edges = [0, 1].map(|axis| self.half_size[axis] - at[axis].abs());
        self.walls.iter().map(to_wall).chain(to_edges).min_by(f64::total_cmp).unwrap_or(0.0)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Measures {
    pub sent: usize,
    pub arrived: usize,
    /// In seconds.
    pub last_arrival: f64,
    /// The last time that anyone moved faster than 0.01 units a second.
    pub still_after: f64,
    /// The worst of any two bodies, as a share of their summed radii.
    pub overlap: f64,
    pub top_speed: f64,
    /// How far any body reached into a wall or over the edge.
    pub into_walls: f64,
}

fn raise(most: &mut f64, value: f64) {
    if value.is_nan() || value > *most {
        *most = value;
    }
}

/// Steps a world by one tick, and gives where everyone is.
pub fn step(world: &mut World<impl Map>) -> Vec<DVec2> {
    world.step(TICK).expect("the time is valid");
    world.agents().map(|agent| DVec2::new(agent.position().x.into(), agent.position().z.into())).collect()
}
