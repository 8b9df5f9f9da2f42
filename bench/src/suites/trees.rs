//! Ticking a guard's tree of 20 nodes for 10,000 agents, against `bonsai-bt`.
//!
//! Both sides have the same tree and the same leaves. Each agent folds its leaf calls into a hash, and the hashes must
//! agree at the end.

use anyhow::{Result, ensure};
use bonsai_bt::{BT, Behavior, Event, UpdateArgs};
use wayfolk::behavior::{BoundTree, Leaves, Runner, Status, Tree};

use crate::inputs::Data;
use crate::memory::bytes_in_use;
use crate::report::{Report, Row};
use crate::timing::per_step;

const AGENTS: u32 = 10_000;
const ROUNDS: usize = 15;
const TICKS_IN_A_ROUND: usize = 20;
const SECONDS: f64 = 1.0 / 30.0;

/// Four plans in order of urgency. Each is some conditions and then some actions.
const PLANS: [(&[Leaf], &[Leaf]); 4] = [
    (&[Leaf::IsHurt], &[Leaf::Flee, Leaf::Heal]),
    (&[Leaf::SeesEnemy, Leaf::HasAmmo], &[Leaf::Aim, Leaf::Fire]),
    (&[Leaf::HeardNoise], &[Leaf::Approach, Leaf::Search]),
    (&[Leaf::IsOnDuty], &[Leaf::Walk, Leaf::Look, Leaf::Rest]),
];

#[derive(Clone, Copy, Debug)]
enum Leaf {
    IsHurt,
    SeesEnemy,
    HasAmmo,
    HeardNoise,
    IsOnDuty,
    Flee,
    Heal,
    Aim,
    Fire,
    Approach,
    Search,
    Walk,
    Look,
    Rest,
}

#[derive(Clone, Copy, PartialEq)]
struct Guard {
    /// Ticks, from a start of its own.
    clock: u32,
    calls: u64,
}

impl Guard {
    fn new(number: u32) -> Self {
        Self { clock: number.wrapping_mul(2_654_435_761) >> 8, calls: 0 }
    }

    fn note(&mut self, leaf: Leaf) {
        self.calls = self.calls.wrapping_mul(31).wrapping_add(leaf as u64);
    }

    /// The alarms come in spells of 32 ticks, each an eighth of the time.
    fn asks(&mut self, leaf: Leaf) -> bool {
        self.note(leaf);
        matches!(leaf, Leaf::HasAmmo | Leaf::IsOnDuty) || (self.clock >> 5) % 8 == leaf as u32
    }

    /// An action takes up to 16 ticks.
    fn finishes(&mut self, leaf: Leaf) -> bool {
        self.note(leaf);
        (self.clock + leaf as u32).is_multiple_of(16)
    }
}

pub fn run(_: &Data, report: &Report) -> Result<()> {
    compare("resuming at the running leaf", false, report)?;
    compare("asking every condition again", true, report)
}

fn compare(case: &str, is_reactive: bool, report: &Report) -> Result<()> {
    let tree = our_tree(is_reactive)?;
    ensure!(tree.tree().node_count() == 20, "the tree has {} nodes", tree.tree().node_count());
    let runners = |count: u32| (0..count).map(|n| (tree.runner(n.into()), Guard::new(n))).collect::<Vec<_>>();
    let (before, mut ours, between) = (bytes_in_use(), runners(AGENTS), bytes_in_use());
    let mut theirs: Vec<_> = (0..AGENTS).map(|n| BT::new(their_tree(is_reactive), Guard::new(n))).collect();
    let [our_bytes, their_bytes] = [between - before, bytes_in_use() - between].map(|bytes| bytes / AGENTS as usize);

    let [one, peer] =
        per_step(ROUNDS, TICKS_IN_A_ROUND, [&mut || tick(&mut ours), &mut || theirs.iter_mut().for_each(tick_bonsai)]);
    ensure!(ours.iter().zip(&theirs).all(|((_, guard), bt)| guard == bt.blackboard()), "{case}: the leaf calls differ");
    let mut many = runners(10 * AGENTS);
    let [few, many] = per_step(ROUNDS, TICKS_IN_A_ROUND, [&mut || tick(&mut ours), &mut || tick(&mut many)]);

    let [one, peer] = [one, peer].map(|times| times.scaled(1e6 / f64::from(AGENTS)));
    let row = Row::race(case, one, "bonsai-bt", peer, "ns");
    let row = row.note(format!("the same leaf calls; an agent takes {our_bytes} B, and theirs {their_bytes}"));
    report.add(row.note(format!("ten times the agents take {:.1} times as long", many.mean / few.mean)));
    Ok(())
}

/// A root, a selector, four sequences and fourteen leaves.
fn our_tree(is_reactive: bool) -> Result<BoundTree<Guard>> {
    let (mut leaves, mut plans) = (Leaves::<Guard>::new(), String::new());
    let prefix = if is_reactive { "reactive_" } else { "" };
    for (conditions, actions) in PLANS {
        plans += &format!("{prefix}sequence {{");
        for &leaf in conditions {
            leaves.condition(&format!("{leaf:?}"), move |guard, _| guard.asks(leaf));
            plans += &format!(" condition [{leaf:?}]");
        }
        for &leaf in actions {
            let action = move |guard: &mut Guard| if guard.finishes(leaf) { Status::Success } else { Status::Running };
            leaves.action(&format!("{leaf:?}"), move |guard, _| action(guard));
            plans += &format!(" action [{leaf:?}]");
        }
        plans += " }";
    }
    Ok(Tree::from_mdsl(&format!("root {{ {prefix}selector {{ {plans} }} }}"))?.bind(&leaves)?)
}

fn their_tree(is_reactive: bool) -> Behavior<Leaf> {
    let plan = |(conditions, actions): (&[Leaf], &[Leaf])| {
        Behavior::Sequence(conditions.iter().chain(actions).copied().map(Behavior::Action).collect())
            .memory(!is_reactive)
    };
    Behavior::Select(PLANS.map(plan).into()).memory(!is_reactive)
}

fn tick(agents: &mut [(Runner<Guard>, Guard)]) {
    for (runner, guard) in agents {
        guard.clock += 1;
        runner.tick(guard, &(), SECONDS).expect("the time is valid");
    }
}

fn tick_bonsai(bt: &mut BT<Leaf, Guard>) {
    use bonsai_bt::Status::{Failure, Running, Success};
    bt.blackboard_mut().clock += 1;
    if bt.is_finished() {
        bt.reset_bt();
    }
    bt.tick(&Event::from(UpdateArgs { dt: SECONDS }), &mut |call, guard| match *call.action {
        leaf if leaf as u32 <= Leaf::IsOnDuty as u32 => (if guard.asks(leaf) { Success } else { Failure }, call.dt),
        leaf => (if guard.finishes(leaf) { Success } else { Running }, call.dt),
    });
}
