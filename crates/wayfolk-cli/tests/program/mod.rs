//! The program, run as users run it, on files made in a folder of each test's own.

mod bad_input;
mod bake;
mod export;
mod flat;
mod flight;
mod grids;
mod keeping;
mod limits;
mod ordinary_files;
mod path;
mod public_data;
mod surfaces;
mod terrain;
mod tiles;
mod tree;
mod why;

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::Value;

struct Sandbox(tempfile::TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    /// A folder that holds `yard.obj` and `ell.mesh`.
    fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("yard.obj", yard());
        sandbox.write("ell.mesh", ELL);
        sandbox
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let names = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name().display().to_string());
        names.map(|name| (name.clone(), self.read(&name))).collect()
    }

    fn run_with(&self, arguments: &[&str]) -> Run {
        let output = Command::new(env!("CARGO_BIN_EXE_wayfolk")).args(arguments).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    fn run(&self, line: &str) -> Run {
        self.run_with(&line.split_whitespace().collect::<Vec<_>>())
    }

    /// Runs a command with `--json`, which must end with `status`.
    #[track_caller]
    fn json_with_status(&self, line: &str, status: i32) -> Value {
        let run = self.run(&format!("{line} --json"));
        assert_eq!(run.status, status, "{line}: {}{}", run.stdout, run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        self.json_with_status(line, 0)
    }

    /// The command must end with `status`, say `words`, print no result and change no file.
    #[track_caller]
    fn assert_fails(&self, line: &str, status: i32, words: &str) {
        let before = self.files();
        let run = self.run(line);
        assert_eq!((run.status, run.stdout.as_str()), (status, ""), "{line}: {}", run.stderr);
        assert!(run.stderr.contains(words), "{line}: {:?} does not say {words:?}", run.stderr);
        assert!(self.files() == before, "{line} changed the folder");
    }
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// Three squares of side 4 in an L whose inner corner is at (4, 4), and a fourth that stands apart.
const ELL: &str = "mesh\n3\n12 4\n0 0\n4 0\n8 0\n0 4\n4 4\n8 4\n0 8\n4 8\n20 0\n24 0\n24 4\n20 4\n\
    1 4 1 2 5 4 0 0 2 3\n1 4 2 3 6 5 1 0 0 0\n1 4 4 5 8 7 0 1 0 0\n1 4 9 10 11 12 0 0 0 0\n";

/// Ground 20 units square about the origin, a wall along x = 0 with a gap of 3 at its far end, and a balcony.
fn yard() -> String {
    [
        block("ground", [-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]),
        block("wall", [-0.25, 0.0, -10.0], [0.25, 3.0, 7.0]),
        block("balcony", [4.0, 3.8, -10.0], [10.0, 4.0, -4.0]),
    ]
    .concat()
}

fn block(name: &str, [x0, y0, z0]: [f32; 3], [x1, y1, z1]: [f32; 3]) -> String {
    let ring = |y| format!("v {x0} {y} {z0}\nv {x0} {y} {z1}\nv {x1} {y} {z1}\nv {x1} {y} {z0}\n");
    let faces = "f -8 -5 -6 -7\nf -4 -3 -2 -1\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";
    format!("o {name}\n{}{}{faces}", ring(y0), ring(y1))
}
