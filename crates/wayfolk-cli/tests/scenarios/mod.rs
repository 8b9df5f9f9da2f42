//! `wayfolk run` and `wayfolk demo`, as a user runs them.

mod agents;
mod areas;
mod avoidance;
mod demo;
mod doors;
mod facing;
mod library;
mod links;
mod marks;
mod mistakes;
mod platforms;
mod replay;
mod samples;
mod saving;
mod surfaces;
mod teams;
mod tiles;
mod trace;
mod volumes;
mod why;

use std::fs;
use std::process::{Command, Output};

use base64::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

const FLOOR: &str = "v 0 0 0\nv 0 0 30\nv 30 0 30\nv 30 0 0\nf 1 2 3 4\n";
const HEAD: &str = "seconds = 10\n[map]\nfile = \"floor.obj\"\n";
const WALKER: &str = "[[agent]]\nname = \"guard\"\nat = [4, 0, 4]\nspeed = 2\norder = { go_to = [10, 0, 12] }\n";

fn example(name: &str) -> String {
    format!("{}/../../examples/{name}/{name}.toml", env!("CARGO_MANIFEST_DIR"))
}

struct Folder(TempDir);

impl Folder {
    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn wayfolk(&self, arguments: &[&str]) -> Output {
        Command::new(env!("CARGO_BIN_EXE_wayfolk")).args(arguments).current_dir(&self.0).output().unwrap()
    }

    fn run(&self, scenario: impl AsRef<[u8]>, flags: &[&str]) -> Output {
        self.write("floor.obj", FLOOR);
        self.write("test.toml", scenario);
        self.wayfolk(&[&["run", "test.toml", "--json"], flags].concat())
    }
}

fn messages(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn report(output: &Output) -> Value {
    assert!(output.status.success(), "{}", messages(output));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn horizontal_distance(position: &Value, x: f64, z: f64) -> f64 {
    wayfolk::DVec3::new(position[0].as_f64().unwrap() - x, 0.0, position[2].as_f64().unwrap() - z).length()
}

fn floats(packed: &Value) -> Vec<f32> {
    let bytes = BASE64_STANDARD.decode(packed.as_str().unwrap()).unwrap();
    bytes.chunks(4).map(|bytes| f32::from_le_bytes(bytes.try_into().unwrap())).collect()
}

fn recording(html: &str) -> Value {
    let (_, rest) = html.split_once("type=\"application/json\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}
