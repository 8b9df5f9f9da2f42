//! 300 villagers work by day, sit in the square in the evening, sleep at night, and queue at the stalls when they are
//! hungry. The game keeps only the clock and their hunger: who has which bed, bench or place in a line is the world's
//! business. Given a file, it writes a replay there:
//!
//! ```sh
//! cargo run --release --example colony -- colony.html
//! ```

mod village;

use std::error::Error;
use std::{env, fs};

use wayfolk::behavior::{BoundTree, Tree};
use wayfolk::markup::Markable;
use wayfolk::{Agent, AgentDef, Avoidance, ClaimState, NavMesh, Rng, Scene, World};
use wayfolk_tools::Recording;

const TICK: f64 = 1.0 / 20.0;
/// The seconds of a day, and the hour at which each part of it begins.
const DAY: f64 = 480.0;
const SCHEDULE: [(f64, &str); 4] = [(0.0, "night"), (6.0, "work"), (17.0, "evening"), (21.0, "night")];
/// The seconds from one meal until hunger.
const FED_FOR: f64 = 300.0;

const VILLAGER: &str = r#"root { selector {
    action [Use, "bed"] while(ItIs, "night")
    sequence until(ItIs, "night") { condition [IsHungry] action [QueueFor, "stall", 3] action [Eat] }
    action [Use, "bench", 20] while(ItIs, "work")
    action [Use, "seat", 15] while(ItIs, "evening")
    race { action [Wander, 65, 0, 48, 40, 2, 8] wait [10000] }
} }"#;

fn hour(time: f64) -> f64 {
    (6.0 + 24.0 * time / DAY) % 24.0
}

fn part_of_day(time: f64) -> &'static str {
    SCHEDULE.iter().rfind(|(begins, _)| *begins <= hour(time)).map_or("night", |part| part.1)
}

type Colony = (World<NavMesh>, BoundTree<Agent, Scene<NavMesh>>);

fn settle() -> Result<Colony, Box<dyn Error>> {
    let mut world = World::new(village::build()?);
    let mut leaves = world.leaves();
    leaves.condition("ItIs", |_, call| {
        call.arguments()[0].literal().and_then(|name| name.as_text()) == Some(part_of_day(call.shared().time()))
    });
    leaves.condition("IsHungry", |agent, call| {
        agent.blackboard().get("fed_until").as_number() < Some(call.shared().time())
    });
    leaves.action("Eat", |agent, call| {
        agent.blackboard_mut().set("fed_until", call.shared().time() + FED_FOR);
        true
    });
    let tree = Tree::from_mdsl(VILLAGER)?.bind(&leaves)?;
    let mut rng = Rng::new(1);
    for number in 0..300 {
        let at = [5.0 + 2.0 * f64::from(number % 60), 44.0 + 2.0 * f64::from(number / 60)];
        let villager = AgentDef::at(at).avoid(Avoidance::Crowd).speed(rng.between(1.6, 2.2)).think_interval(0.25);
        let id = world.spawn(villager.with("fed_until", rng.between(0.0, FED_FOR)))?;
        world.set_tree(id, &tree)?;
    }
    Ok((world, tree))
}

/// How many stand in slots of a name.
fn users(world: &World<NavMesh>, name: &str) -> usize {
    let is_named = |mark| world.map().markup().get(mark).is_some_and(|mark| mark.has(name));
    world.claims().iter().filter(|claim| matches!(claim.state, ClaimState::Using(_)) && is_named(claim.mark)).count()
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut world, _) = settle()?;
    let replay = env::args_os().nth(1).map(|file| (file, Recording::start(&mut world)));
    for _ in 0..12 {
        for _ in 0..(DAY / 12.0 / TICK).round() as u32 {
            world.step(TICK)?;
        }
        let [work, eat, sit, sleep] = ["bench", "stall", "seat", "bed"].map(|name| users(&world, name));
        let queue = world.claims().iter().filter(|claim| claim.slot().is_none()).count();
        println!(
            "{:02.0}:00  {work:3} work, {eat:2} eat, {queue:2} queue, {sit:2} sit, {sleep:3} sleep",
            hour(world.time() + TICK)
        );
    }
    replay.map_or(Ok(()), |(file, recording)| fs::write(file, recording.to_html()))?;
    Ok(())
}

#[test]
fn all_work_eat_and_sleep_and_no_slot_is_held_twice_or_leaked() {
    let (mut world, tree) = settle().unwrap();
    let (mut rng, mut at_work, mut snapshot) = (Rng::new(5), 0, world.snapshot());
    for step in 0..9400 {
        let anyone = world.agents().nth(rng.between(0.0, world.len() as f64) as usize).unwrap().id();
        match step % 1000 {
            100 => world.despawn(anyone).unwrap(),
            200 | 300 | 400 => world.reset_tree(anyone).unwrap(),
            500 => snapshot = world.snapshot(),
            510 => world.restore(&snapshot, std::slice::from_ref(&tree)).unwrap(),
            _ => {}
        }
        world.step(TICK).unwrap();
        let mut held = std::collections::BTreeSet::new();
        for claim in world.claims() {
            assert!(claim.slot().is_none_or(|slot| held.insert((claim.mark, slot))));
            assert!(world.runner(claim.agent).unwrap().running().any(|leaf| ["Use", "QueueFor"].contains(&leaf)));
        }
        at_work = at_work.max(if step % 100 == 0 { users(&world, "bench") } else { 0 });
    }
    let fed = world.agents().filter(|agent| agent.blackboard().get("fed_until").as_number() > Some(FED_FOR)).count();
    assert!(at_work > 230 && fed > 260, "{at_work} {fed}");
    let up = world.claims().into_iter().filter(|claim| !matches!(claim.state, ClaimState::Using(_)));
    let reasons: Vec<_> = up.map(|claim| world.why(claim.agent, &Default::default()).unwrap().to_string()).collect();
    assert_eq!(users(&world, "bed"), world.len(), "{reasons:#?}");
}
