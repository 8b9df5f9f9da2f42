//! Runs scenarios on each kind of navmesh, and reads what their agents did.

use std::process::Output;

use serde_json::Value;
use wayfolk::DVec3;

use crate::scenarios::{Folder, messages, report};

/// Crosses the middle of the field from west to east, in 5 seconds if nothing is in its way.
pub const RUNNER: &str = "name = 'runner', at = [5, 15], speed = 4, order = { go_to = [25, 15] }";

pub struct Trace {
    lines: Vec<Value>,
    agents: Vec<Value>,
    pub messages: String,
}

impl Trace {
    /// That of a run with `--json --trace trace`.
    pub fn of(output: &Output, folder: &Folder) -> Self {
        let agents = report(output)["agents"].as_array().unwrap().clone();
        let lines = folder.read("trace").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        Self { lines, agents, messages: messages(output) }
    }

    /// An agent's position after each tick.
    pub fn walk(&self, name: &str) -> Vec<DVec3> {
        let index = self.agents.iter().position(|agent| agent["name"] == name).unwrap();
        let position = |line: &Value| serde_json::from_value::<[f64; 3]>(line["positions"][index].clone()).unwrap();
        self.lines.iter().map(position).map(DVec3::from).collect()
    }

    /// An agent's heading after each tick, in degrees.
    pub fn headings(&self, name: &str) -> Vec<f64> {
        let index = self.agents.iter().position(|agent| agent["name"] == name).unwrap();
        self.lines.iter().map(|line| line["headings"][index].as_f64().unwrap()).collect()
    }

    /// Each with the index of its line.
    pub fn events(&self, kind: &str) -> Vec<(usize, &Value)> {
        let lines = self.lines.iter().enumerate();
        let all =
            lines.flat_map(|(index, line)| line["events"].as_array().unwrap().iter().map(move |event| (index, event)));
        all.filter(|(_, event)| event["kind"] == kind).collect()
    }

    /// The second at which an agent first had an event of this kind.
    pub fn time_of(&self, name: &str, kind: &str) -> Option<f64> {
        self.events(kind)
            .into_iter()
            .find(|(_, event)| event["agent"] == name)
            .map(|(index, _)| (index + 1) as f64 / 30.0)
    }

    /// How far an agent that arrives strays from the runner's straight line.
    pub fn detour(&self, name: &str) -> f64 {
        assert!(self.time_of(name, "arrived").is_some(), "{:?}", self.agents);
        self.walk(name).into_iter().map(|at| (at.z - 15.0).abs()).max_by(f64::total_cmp).unwrap()
    }

    /// How near an agent comes to a point, horizontally.
    pub fn nearest(&self, name: &str, [x, z]: [f64; 2]) -> f64 {
        self.walk(name).into_iter().map(|at| at.distance(DVec3::new(x, at.y, z))).min_by(f64::total_cmp).unwrap()
    }
}

/// A level floor, 30 deep, of strips that are 5 wide and begin at these x.
pub fn strips(starts: impl IntoIterator<Item = u32>) -> String {
    starts
        .into_iter()
        .map(|x| format!("v {x} 0 0\nv {x} 0 30\nv {0} 0 30\nv {0} 0 0\nf -4 -3 -2 -1\n", x + 5))
        .collect()
}

/// Runs for 15 seconds on the folder's `field.obj`, with more keys for `[map]`.
pub fn run(folder: &Folder, map: &str, tables: &str) -> Trace {
    let scenario = format!("seconds = 15\n{tables}\n[map]\nfile = 'field.obj'\n{map}");
    Trace::of(&folder.run(scenario, &["--trace", "trace"]), folder)
}

/// Runs for 15 seconds on a field of 30 by 30.
pub fn on_field(tables: &str) -> Trace {
    let folder = Folder::empty();
    folder.write("field.obj", strips((0..30).step_by(5)));
    run(&folder, "navmesh = true", tables)
}

/// Runs on a floor that is baked, and on the same as a ready-made navmesh, with no inset stated and with one.
pub fn on_each_mesh_of(floor: &str, tables: &str, check: impl Fn(&Trace)) {
    let folder = Folder::empty();
    folder.write("field.obj", floor);
    folder.write("watch.mdsl", "root { sequence { condition [CanSeeTarget] action [GoTo, $home] wait } }");
    for map in ["bake = true", "navmesh = true", "navmesh = true\ninset = 0.4"] {
        println!("{tables}\n{map}");
        check(&run(&folder, map, tables));
    }
}

/// The floor is a field of 30 by 30.
pub fn on_each_mesh(tables: &str, check: impl Fn(&Trace)) {
    on_each_mesh_of(&strips((0..30).step_by(5)), tables, check);
}
