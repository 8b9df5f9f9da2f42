//! Two armies of 1,000, in companies and with tanks, trees and senses, fight for the bridges while buildings go up. It prints how the
//! battle goes, and draws it every 10 seconds if it is given a folder:
//!
//! ```sh
//! cargo run --release --example skirmish -- pictures
//! ```

mod battle;
mod terrain;

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use wayfolk::{NavMesh, World};

use self::battle::{Battle, TICK};

const COLORS: [&str; 2] = ["#e0552f", "#2f6fe0"];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).map(PathBuf::from);
    folder.iter().try_for_each(fs::create_dir_all)?;
    let mut battle = Battle::new(1)?;
    battle.advance()?;
    for seconds in (10..=90).step_by(10) {
        play(&mut battle, 10.0)?;
        let [red, blue] = [0, 1].map(|team| battle.world.agents().filter(|agent| agent.team() == Some(team)).count());
        let engaged = battle.world.agents().filter(|agent| agent.sees_target()).count();
        println!("{seconds:3} s: {red} red, {blue} blue, {engaged} see an enemy");
        if let Some(folder) = &folder {
            fs::write(folder.join(format!("{seconds:03}.svg")), picture(&battle.world)?)?;
        }
    }
    Ok(())
}

fn play(battle: &mut Battle, seconds: f64) -> Result<(), Box<dyn Error>> {
    for _ in 0..(seconds / TICK).round() as u32 {
        battle.build()?;
        battle.step();
    }
    Ok(())
}

fn picture(world: &World<NavMesh>) -> Result<String, std::fmt::Error> {
    let (width, depth) = (terrain::WIDTH, terrain::DEPTH);
    let mut svg =
        format!(r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {depth}" style="background:#345">"##);
    for polygon in world.map().view().polygons() {
        let color = match polygon.area() {
            terrain::ROAD => "#e8dcb8",
            terrain::SWAMP => "#7a9a78",
            _ => "#cfe3b4",
        };
        let points: Vec<_> = polygon.corners().map(|corner| format!("{:.2},{:.2}", corner.x, corner.z)).collect();
        write!(svg, r#"<polygon points="{}" fill="{color}" stroke="{color}" stroke-width="0.2"/>"#, points.join(" "))?;
    }
    for agent in world.agents() {
        let (at, radius) = (agent.position(), agent.body(world.map()).radius);
        let color = COLORS[usize::from(agent.team().unwrap_or(0))];
        write!(svg, r#"<circle cx="{:.2}" cy="{:.2}" r="{radius}" fill="{color}"/>"#, at.x, at.z)?;
    }
    Ok(svg + "</svg>\n")
}

#[test]
fn all_set_off_within_half_a_second_and_the_armies_meet() {
    let mut battle = Battle::new(1).unwrap();
    battle.advance().unwrap();
    play(&mut battle, 0.5).unwrap();
    assert!(battle.world.agents().all(|agent| agent.route().next().is_some()));
    play(&mut battle, 50.0).unwrap();
    assert!(battle.world.len() < 1990 && battle.world.refused().is_empty(), "{}", battle.world.len());
}
