//! A tree drives a 2D game's own struct, with no `World` and no map: `cargo run --example watchdog`
//!
//! A dog dozes until a cat walks out from behind a shed, barks, and sees it off.

use std::error::Error;

use wayfolk::behavior::steering::{self, Bridge, SteeringSettings};
use wayfolk::behavior::{Status, Tree};
use wayfolk::sight::{Obstacles, Occluder};

const MIND: &str = r#"
root {
    selector {
        action [Doze] until(CanSeeTarget)
        sequence {
            action [Bark, "Woof!"]
            wait [400]
            succeed { action [MoveToTarget] while(CanSeeTarget) }
            action [MoveTo 0 0] exit(Settle)
        }
    }
}"#;
const KENNEL_FACING: [f32; 2] = [1.0, 0.0];
const TICK: f32 = 0.1;

struct Dog {
    position: [f32; 2],
    facing: [f32; 2],
    said: Vec<String>,
}

/// What every character may read.
struct Yard {
    cat: Option<[f32; 2]>,
    walls: Obstacles,
}

impl Bridge<Yard> for Dog {
    type Point = [f32; 2];

    fn settings(&self) -> SteeringSettings {
        SteeringSettings::new(3.0).sight_range(12.0).field_of_view(120_f64.to_radians())
    }

    fn position(&self) -> [f32; 2] {
        self.position
    }

    fn set_position(&mut self, _: &Yard, [x, y]: [f32; 2]) {
        self.facing = [x - self.position[0], y - self.position[1]];
        self.position = [x, y];
    }

    fn facing(&self) -> [f32; 2] {
        self.facing
    }

    fn target(&self, yard: &Yard) -> Option<[f32; 2]> {
        yard.cat
    }

    fn obstacles<'a>(&'a self, yard: &'a Yard) -> &'a dyn Occluder {
        &yard.walls
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    story()?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

fn story() -> Result<Vec<String>, Box<dyn Error>> {
    let mut leaves = steering::leaves::<Dog, Yard>();
    leaves.action("Doze", |_, _| Status::Running).on_halt(|dog, _| dog.said.push("(wakes up)".into()));
    leaves.action("Bark", |dog, call| {
        let words = call.arguments().iter().filter_map(|argument| argument.literal()?.as_text());
        dog.said.extend(words.map(str::to_owned));
        Status::Success
    });
    leaves.callback("Settle", |dog, _| dog.facing = KENNEL_FACING);
    let mut runner = Tree::from_mdsl(MIND)?.bind(&leaves)?.runner(0);

    let mut yard = Yard { cat: None, walls: Obstacles::new() };
    yard.walls.add_rectangle([5.0, -2.0], [7.0, 2.0])?;
    let mut dog = Dog { position: [0.0, 0.0], facing: KENNEL_FACING, said: Vec::new() };
    let (mut lines, mut last_doing) = (Vec::new(), String::new());
    for tick in 0..100 {
        let time = tick as f32 * TICK;
        yard.cat = (time < 5.0).then_some([9.0, 1.5 * time]);
        runner.tick(&mut dog, &yard, TICK)?;

        let (doing, [x, y]) = (runner.running().collect::<String>(), dog.position);
        let news = dog.said.drain(..).chain((doing != last_doing && !doing.is_empty()).then(|| doing.clone()));
        lines.extend(news.map(|news| format!("{time:3.1} s  at {x:3.1}, {y:3.1}  {news}")));
        last_doing = doing;
    }
    Ok(lines)
}

#[test]
fn the_dog_wakes_when_the_cat_clears_the_shed_and_goes_back_to_sleep() {
    let lines = story().unwrap();
    let news: Vec<_> = lines.iter().map(|line| line.rsplit("  ").next().unwrap()).collect();
    assert_eq!(news, ["Doze", "(wakes up)", "Woof!", "wait", "MoveToTarget", "MoveTo", "Doze"]);
    // The line from the kennel past the shed's corner (5, 2) meets the cat's way at y = 3.6, after 2.4 s.
    assert!(lines[1].starts_with("2.4 s") || lines[1].starts_with("2.5 s"), "{}", lines[1]);
}
