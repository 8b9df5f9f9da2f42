//! Writes the seven crowd scenes as scenarios, to watch:
//!
//! ```sh
//! cargo run --example crowds -- scenes
//! wayfolk run scenes/door.toml --html door.html
//! ```

mod scenes;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use self::scenes::{SPEED, Scene, Walker};

const COLORS: [&str; 4] = ["#e0552f", "#2f6fe0", "#2fa85a", "#e0b02f"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("name a folder to write the scenes into")?);
    fs::create_dir_all(&folder)?;
    for scene in scenes::all() {
        let file = folder.join(scene.name).with_extension("toml");
        fs::write(file.with_extension("obj"), wayfolk::export::obj(&scene.level(), None))?;
        fs::write(&file, scenario(&scene)?)?;
        println!("Wrote {}", file.display());
    }
    Ok(())
}

fn scenario(Scene { name, walkers, seconds, .. }: &Scene) -> Result<String, std::fmt::Error> {
    let mut text = format!("seconds = {seconds}\n\n[map]\nfile = \"{name}.obj\"\n");
    for Walker { at, goal, radius, team } in walkers {
        writeln!(text, "\n[[agent]]\nat = {at}\nradius = {radius}\nspeed = {SPEED}\ncolor = \"{}\"", COLORS[*team])?;
        goal.iter().try_for_each(|goal| writeln!(text, "order = {{ go_to = {goal} }}"))?;
    }
    Ok(text)
}
