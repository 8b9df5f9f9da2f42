//! Saving and restoring a world.

#[path = "../../../../checks/hash/src/town.rs"]
mod town;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use wayfolk::behavior::Tree;
use wayfolk::{
    AgentDef, Avoidance, DVec3, EventKind, Grid, Level, LoadError, NavMesh, Order, Rng, Snapshot, SnapshotError, Value,
    World,
};

use crate::level;

use self::town::{TICKS, Town};
use crate::crowds::{ARRIVED, TICK, grid, kinds, member, position, send, watch};

static GROUND: LazyLock<(Level, NavMesh)> = LazyLock::new(|| {
    let level = level::generate();
    let mesh = wayfolk::bake(&level, &Default::default()).unwrap();
    (level, mesh)
});

fn town_at(tick: u32) -> Town {
    let mut town = Town::empty(&GROUND.0, GROUND.1.clone());
    (0..tick).for_each(|tick| town.play(tick));
    town
}

#[test]
fn a_world_that_is_made_anew_from_its_file_at_every_tick_stays_byte_identical() {
    let (mut steady, mut bytes, mut seen) = (town_at(0), None::<Vec<u8>>, BTreeSet::new());
    for tick in 0..TICKS {
        let mut relay = town_at(0);
        bytes
            .iter()
            .for_each(|bytes| relay.world.restore(&Snapshot::from_bytes(bytes).unwrap(), &relay.trees).unwrap());
        [&mut steady, &mut relay].into_iter().for_each(|town| town.play(tick));
        assert!(*bytes.insert(relay.world.snapshot().to_bytes()) == steady.world.snapshot().to_bytes(), "tick {tick}");
        assert_eq!(relay.world.events(), steady.world.events());
        seen.extend(steady.world.events().iter().map(|event| event.kind.name()));
    }
    assert!(
        ["arrived", "reached", "entered_link", "left_link", "cancelled"].iter().all(|kind| seen.contains(kind)),
        "{seen:?}"
    );
}

#[test]
fn a_world_goes_back_and_on_to_any_tick_whatever_its_map_has_been_through() {
    let (mut town, mut rng) = (town_at(0), Rng::new(1));
    let history = (0..TICKS).map(|tick| {
        town.play(tick);
        town.world.snapshot()
    });
    let history: Vec<_> = history.collect();
    for _ in 0..20 {
        let start = (rng.next_u64() % u64::from(TICKS - 15)) as u32;
        town.world.restore(&history[start as usize], &[]).unwrap();
        for tick in start + 1..start + 15 {
            town.play(tick);
            assert!(town.world.snapshot() == history[tick as usize], "from tick {start}, at {tick}");
        }
    }
}

fn yard() -> Grid {
    grid(&["............", "....#.......", "....#.......", "....#.......", "............", "............"])
}

const SENTRY: &str = "root { sequence { wait [400] action [Set, \"rested\", true] action [GoTo, 10.5, 0, 5.5] wait } }";

/// One second of a small world with something of everything. `snapshot-1.way` and `snapshot-3.way` were made from it.
fn sample() -> World<Grid> {
    let mut world = World::new(yard());
    let walker = send(&mut world, member([0.5, 2.5]).priority(3).with("name", "Ada"), [11.5, 2.5]);
    let sentry =
        world.spawn(AgentDef::at([7.5, 5.5]).speed(1).avoid(Avoidance::sidestep()).with("target", walker)).unwrap();
    world.set_tree(sentry, &Tree::from_mdsl(SENTRY).unwrap().bind(&world.leaves()).unwrap()).unwrap();
    let orders =
        [Order::patrol([[6.5, 0.5], [9.5, 0.5]]), Order::wander([1.5, 5.0], 1), Order::follow(sentry), Order::idle()];
    for (x, order) in [6.5, 1.5, 5.5, 11.5].into_iter().zip(orders) {
        let id = world.spawn(member([x, 4.5])).unwrap();
        world.order(id, order).unwrap();
    }
    world.despawn(world.agents().last().unwrap().id()).unwrap();
    world.edit_map(|grid| (grid.block_cell([8, 2]), grid.set_cost([9, 3], 4.0))).1.unwrap();
    world.sight_obstacles_mut().add_circle([9.0, 1.0], 0.5).unwrap();
    world.make_noise([3.0, 5.0], 9).unwrap();
    watch(&mut world, 1.0, |_| {});
    world
}

/// Gives a changed file a true checksum.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let step = |sum: u32, _| sum >> 1 ^ ((sum & 1) * 0xedb8_8320);
    let sum = !bytes[24..].iter().fold(!0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), step));
    bytes[20..24].copy_from_slice(&sum.to_le_bytes());
    bytes
}

#[test]
fn a_stored_snapshot_gives_positions_orders_and_minds() {
    check_stored_sample(include_bytes!("../fixtures/snapshot-1.way"));
    check_stored_sample(include_bytes!("../fixtures/snapshot-3.way"));
}

fn check_stored_sample(bytes: &[u8]) {
    let mut world = World::new(yard());
    let tree = Tree::from_mdsl(SENTRY).unwrap().bind(&world.leaves()).unwrap();
    world.restore(&Snapshot::from_bytes(bytes).unwrap(), &[tree]).unwrap();

    let agents: Vec<_> = world.agents().collect();
    let orders: Vec<_> = agents.iter().map(|agent| agent.status().order.name()).collect();
    assert_eq!(orders, ["go_to", "go_to", "patrol", "wander", "follow"]);
    let (walker, sentry) = (agents[0].id(), agents[1].id());
    assert_eq!(
        [agents[0].blackboard().get("name"), agents[1].blackboard().get("rested")],
        [&"Ada".into(), &Value::from(true)]
    );
    assert_eq!(agents[1].last_heard().unwrap().position, DVec3::new(3.0, 0.0, 5.0));
    assert!((position(&world, sentry).x - 8.1).abs() < 0.1 && (world.time() - 1.0).abs() < 1e-9);
    assert!(!world.map().is_walkable([8, 2]) && world.sight_obstacles_mut().len() == 1);

    let mut events = watch(&mut world, 15.0, |_| {});
    events.retain(|event| !matches!(event.kind, EventKind::Seen(_) | EventKind::LostSight(_)));
    assert_eq!([kinds(&events, walker), kinds(&events, sentry)], [[ARRIVED]; 2]);
    assert!(events.iter().any(|event| event.kind == EventKind::Reached(1)));
}

#[test]
fn a_damaged_file_is_refused() {
    let bytes = sample().snapshot().to_bytes();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x10;
        assert!(Snapshot::from_bytes(&flipped).is_err() && Snapshot::from_bytes(&bytes[..at]).is_err());
    }
    assert_eq!(Snapshot::from_bytes(b"seconds = 10"), Err(SnapshotError::NotASnapshot));
    assert!(Snapshot::from_bytes(&yard().to_bytes()).unwrap_err().to_string().contains("grid"));
    assert!(matches!(Snapshot::from_bytes(&bytes[..99]), Err(SnapshotError::Damaged(LoadError::Truncated { .. }))));
    let mut newer = bytes;
    newer[27] = 6;
    assert_eq!(Snapshot::from_bytes(&resealed(newer)), Err(SnapshotError::TooNew(6)));
}

#[test]
fn a_snapshot_of_another_map_or_with_an_unknown_tree_leaves_the_world_as_it_was() {
    let saved = sample().snapshot();
    let sentry = sample().agents().nth(1).unwrap().id();
    for (map, error) in
        [(grid(&["............"; 6]), SnapshotError::OtherMap), (yard(), SnapshotError::MissingTree(sentry))]
    {
        let mut world = World::new(map);
        send(&mut world, member([0.5, 0.5]), [5.5, 0.5]);
        world.step(TICK).unwrap();
        let before = world.snapshot();
        assert_eq!((world.restore(&saved, &[]), world.snapshot()), (Err(error), before));
    }
}

/// Changes bytes of a world's file, under a true checksum. Gives how many such files were refused.
fn tamper<M: wayfolk::Map>(world: &mut World<M>, rounds: u64) -> usize {
    let (sound, mut rng) = (world.snapshot(), Rng::new(4));
    let bytes = sound.to_bytes();
    let trees: Vec<_> = world.agents().filter_map(|agent| Some(world.runner(agent.id())?.tree().clone())).collect();
    let is_refused = |_: &u64| {
        let mut bytes = bytes.clone();
        for _ in 0..1 + rng.next_u64() % 2 {
            let at = 24 + rng.next_u64() as usize % (bytes.len() - 25);
            match rng.next_u64() % 5 {
                0 => bytes[at..at + 2].copy_from_slice(&[0xef, 0x7f]),
                1 => bytes[at..at + 2].copy_from_slice(&[0xff, 0xff]),
                2 => bytes[at] = rng.next_u64() as u8 % 4,
                _ => bytes[at] = rng.next_u64() as u8,
            }
        }
        let result = Snapshot::from_bytes(&resealed(bytes)).and_then(|snapshot| world.restore(&snapshot, &[]));
        if result.is_ok() {
            watch(world, 3.0 * TICK, |_| {});
            world.restore(&sound, &trees).unwrap();
        }
        assert!(world.snapshot() == sound);
        result.is_err()
    };
    (0..rounds).filter(is_refused).count()
}

#[test]
fn a_file_that_was_tampered_with_is_refused_whole_or_runs() {
    assert!(tamper(&mut sample(), 20_000) > 2000);
    assert!(tamper(&mut town_at(110).world, 400) > 40);
}

#[test]
fn trees_that_look_alike_are_told_apart_by_name_or_else_refused() {
    use wayfolk::behavior::nodes::go_to;
    let ends = |names: [Option<&str>; 2], is_fresh: bool| {
        let mut world = World::new(wayfolk::OpenGround);
        let mut goals = [5.0, -5.0].into_iter();
        let trees = names.map(|name| {
            let tree = go_to([goals.next().unwrap(), 0.0]).build().unwrap();
            let (tree, id) = (name.map(|name| tree.named(name)).unwrap_or(tree), world.spawn(AgentDef::at([0.0; 3])));
            world.set_tree(id.unwrap(), &tree).unwrap();
            tree
        });
        let snapshot = world.snapshot();
        if is_fresh {
            world = World::new(wayfolk::OpenGround);
        }
        world.restore(&snapshot, &trees)?;
        world.step(9.0).unwrap();
        Ok(world.agents().map(|agent| agent.position().x).collect::<Vec<_>>())
    };
    assert_eq!(ends([Some("east"), Some("west")], true), Ok(vec![5.0, -5.0]));
    assert_eq!(ends([None; 2], false), Ok(vec![5.0, -5.0]));
    assert!(matches!(ends([None; 2], true), Err(SnapshotError::AmbiguousTree(_))));
}
