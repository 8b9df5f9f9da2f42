//! The part of the crowds suite in which everything runs at once: `examples/skirmish`, and armies that only watch.

#[path = "../../../examples/skirmish/battle.rs"]
mod battle;
#[path = "../../../examples/skirmish/terrain.rs"]
mod terrain;

use anyhow::{Result, anyhow};
use wayfolk::{AgentDef, OpenGround, World};

use self::battle::{Battle, TICK};
use crate::report::{Report, Row};
use crate::timing::{Spread, full_or_quick, milliseconds, per_step};

pub fn run(report: &Report) -> Result<()> {
    let seconds = full_or_quick(50.0, 5.0);
    let small = fight(1, seconds, 3).map_err(|error| anyhow!("{error}"))?;
    let worst = small.steps.iter().copied().fold(0.0, f64::max);
    let steps = Spread::of(small.steps);
    let row = Row::new("skirmish of 2,000: a step", steps.mean, "ms");
    let row = row.note(format!(
        "the worst, {worst:.2} ms, is {:.1} times the median, {:.2} ms",
        worst / steps.p50,
        steps.p50
    ));
    report.add(row.note(format!("all have set off after {:.2} s", small.set_off_after)));
    report.add(Row::new("skirmish of 2,000: a new building, between two steps", small.building, "ms"));
    if full_or_quick(true, false) {
        let large = fight(10, seconds, 1).map_err(|error| anyhow!("{error}"))?;
        let mean = Spread::of(large.steps).mean;
        let row =
            Row::new("skirmish of 20,000: a step", mean, "ms").note(format!("{:.1} times as long", mean / steps.mean));
        report.add(row.note(format!("all have set off after {:.2} s", large.set_off_after)));
    }
    watch(report)
}

struct Fight {
    /// In milliseconds.
    steps: Vec<f64>,
    building: f64,
    set_off_after: f64,
}

/// A battle goes the same way each time, so each step's time is its least over the rounds.
fn fight(thousands: u32, seconds: f64, rounds: u32) -> Result<Fight, Box<dyn std::error::Error>> {
    let mut fight = Fight { steps: vec![f64::INFINITY; (seconds / TICK) as usize], building: 0.0, set_off_after: 0.0 };
    for _ in 0..rounds {
        let mut battle = Battle::new(thousands)?;
        battle.advance()?;
        let mut waiting: Vec<_> = battle.world.agents().map(|agent| agent.id()).collect();
        let mut buildings = Vec::new();
        for time in &mut fight.steps {
            let (mut built, before) = (Ok(()), battle.world.map().volumes().count());
            let building = milliseconds(|| built = battle.build());
            built?;
            buildings.extend((battle.world.map().volumes().count() > before).then_some(building));
            *time = time.min(milliseconds(|| battle.step()));
            if !waiting.is_empty() {
                waiting.retain(|&id| battle.world.agent(id).is_ok_and(|agent| !agent.is_moving()));
                fight.set_off_after = battle.world.time();
            }
        }
        fight.building = Spread::of(buildings).p50;
    }
    Ok(fight)
}

/// Two teams of 1,000 that stand, and look for each other in every step.
fn watch(report: &Report) -> Result<()> {
    for (name, range) in [("with a range of 20", 20.0), ("with no range", f64::from(f32::MAX))] {
        let mut world = World::new(OpenGround);
        for number in 0..2000 {
            let (team, file, rank) = ((number % 2) as u8, f64::from(number / 2 % 50), f64::from(number / 100));
            let at = [(5.0 + 1.5 * rank) * if team == 0 { -1.0 } else { 1.0 }, 1.5 * file];
            world.spawn(AgentDef::at(at).team(team).watches(1 - team).sight_range(range))?;
        }
        let [step] = per_step(20, 5, [&mut || _ = world.step(TICK)]);
        report.add(Row::new(format!("two teams of 1,000 watch each other, {name}: a step"), step.mean, "ms"));
    }
    Ok(())
}
