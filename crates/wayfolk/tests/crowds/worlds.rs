//! What a world offers beside the crowd: teams, queries, commands, rates, a host's threads, and the crowd on its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use wayfolk::behavior::{Status, Tree};
use wayfolk::{
    AgentDef, AgentError, AgentId, Avoidance, Crowd, CrowdMember, DVec3, EventKind, JobSystem, OpenGround, Order, Rng,
    SnapshotError, Target, Value, Workers, World,
};

use crate::crowds::levels::Scene;
use crate::crowds::{TICK, grid, hall, kinds, member, position, run, send, watch};

fn scatter(rng: &mut Rng) -> [f64; 2] {
    [rng.between(0.5, 59.5), rng.between(0.5, 59.5)]
}

#[test]
fn a_team_and_a_list_both_give_the_nearest_target_that_brute_force_finds() {
    let (mut world, mut rng) = (World::new(OpenGround), Rng::new(1));
    let prey: Vec<_> = (0..200).map(|_| world.spawn(AgentDef::at(scatter(&mut rng)).team(3)).unwrap()).collect();
    let hunters: Vec<_> = (0..200)
        .map(|number| {
            let hunter = AgentDef::at(scatter(&mut rng)).heading(rng.between(0.0, 6.0)).field_of_view(1).sight_range(8);
            world
                .spawn(if number % 2 == 0 {
                    hunter.watches(3)
                } else {
                    hunter.with("target", Value::list(prey.clone()))
                })
                .unwrap()
        })
        .collect();
    world.step(TICK).unwrap();
    for hunter in hunters.iter().map(|&id| world.agent(id).unwrap()) {
        let offset = |id: &AgentId| position(&world, *id) - position(&world, hunter.id());
        let is_seen = |id: &&AgentId| {
            offset(id).length() <= 8.0 && offset(id).normalize().dot(hunter.direction().into()) >= libm::cos(0.5)
        };
        let nearer = |a: &&AgentId, b: &&AgentId| offset(a).length().total_cmp(&offset(b).length());
        let seen = prey.iter().filter(is_seen).min_by(nearer);
        assert_eq!(hunter.target(), seen.or(prey.iter().min_by(nearer)).map(|&id| Target::Agent(id)));
        assert_eq!(kinds(world.events(), hunter.id()), Vec::from_iter(seen.map(|&id| EventKind::Seen(Some(id)))));
    }
}

#[test]
fn one_in_the_open_is_seen_past_an_army_behind_a_wall_and_kept_in_sight() {
    let wall = format!("{}#{}", ".".repeat(10), ".".repeat(29));
    let mut world = World::new(grid(&[&wall[..]; 60]));
    let guard = world.spawn(AgentDef::at([9.5, 0.5]).watches(1)).unwrap();
    (0..500).for_each(|number| {
        _ = world.spawn(AgentDef::at([11.5 + f64::from(number % 25), 0.5 + f64::from(number / 25)]).team(1)).unwrap()
    });
    let spy = world.spawn(AgentDef::at([0.5, 59.5]).team(1)).unwrap();
    assert_eq!(kinds(&watch(&mut world, 20.0, |_| {}), guard), [EventKind::Seen(Some(spy))]);
    world.agent_mut(spy).unwrap().set_position([20.5, 59.5]).unwrap();
    world.agent_mut(spy).unwrap().make_noise(100).unwrap();
    assert_eq!(
        kinds(&watch(&mut world, 1.0, |_| {}), guard),
        [EventKind::Heard(Some(spy)), EventKind::LostSight(Some(spy))]
    );
    assert_eq!(world.spawn(AgentDef::at([0.5, 0.5]).watches(64)), Err(AgentError::NoSuchTeam(64)));
}

#[test]
fn queries_agree_with_brute_force_whatever_the_host_has_just_done() {
    let (mut world, mut rng) = (World::new(OpenGround), Rng::new(2));
    (0..300).for_each(|_| _ = send(&mut world, member(scatter(&mut rng)), scatter(&mut rng)));
    for round in 0..600 {
        let id = world.agents().nth(rng.next_u64() as usize % world.len()).unwrap().id();
        match rng.next_u64() % 5 {
            _ if round % 200 == 0 => world.step(TICK).unwrap(),
            0 => world.despawn(id).unwrap(),
            1 => _ = world.spawn(member(scatter(&mut rng))).unwrap(),
            2 => world.agent_mut(id).unwrap().blackboard_mut().set("hit", true),
            _ => world.agent_mut(id).unwrap().set_position(scatter(&mut rng)).unwrap(),
        }
        let [a, b] = [(); 2].map(|()| scatter(&mut rng)).map(|[x, z]| DVec3::new(x, 0.0, z));
        let mut all: Vec<_> = world.agents().map(|agent| (agent.id(), agent.pose().0)).collect();
        let is_in_box = |at: DVec3| (at.x - a.x) * (at.x - b.x) <= 0.0 && (at.z - a.z) * (at.z - b.z) <= 0.0;
        assert!(all.iter().filter(|(_, at)| is_in_box(*at)).map(|(id, _)| *id).eq(world.scene().agents_in_box(a, b)));
        all.sort_by(|one, other| one.1.distance(a).total_cmp(&other.1.distance(a)));
        assert!(
            all.iter()
                .filter(|(_, at)| at.distance(a) <= 9.0)
                .map(|(id, _)| *id)
                .eq(world.scene().agents_in_circle(a, 9))
        );
        let nearest_odd = all.iter().map(|(id, _)| *id).find(|id| id.index() % 2 == 1);
        assert_eq!(world.scene().nearest_agent(a, |agent| agent.id().index() % 2 == 1), nearest_odd);
    }
}

#[test]
fn a_leaf_reads_others_uses_the_hosts_data_and_gives_commands() {
    let mut world = World::new(grid(&[".........."; 3]));
    let mut leaves = world.leaves();
    leaves.action("Command", |officer, call| {
        let scene = call.shared();
        let Some(private) = scene.nearest_agent(officer.position(), |_| true) else { return Status::Failure };
        call.host::<Vec<Value>>()
            .unwrap()
            .extend(scene.agent(private).map(|private| private.blackboard().get("name").clone()));
        let commands = scene.commands();
        commands
            .order(private, Order::go_to([9.5, 0.5]))
            .edit_agent(private, |private| private.blackboard_mut().set("hp", 3));
        commands.edit_map(|grid| grid.block_cell([5, 0])).spawn(AgentDef::at([0.5, 2.5]), None);
        commands.spawn(AgentDef::at([500.0, 500.0]), None).despawn(officer.id());
        Status::Running
    });
    let officer = world.spawn(AgentDef::at([0.5, 0.5])).unwrap();
    let private = world.spawn(member([2.5, 0.5]).with("name", "Bo")).unwrap();
    world.set_tree(officer, &Tree::from_mdsl("root { action [Command] }").unwrap().bind(&leaves).unwrap()).unwrap();
    let mut roll = Vec::<Value>::new();
    world.step_with(&mut roll, TICK).unwrap();
    assert!(roll == ["Bo".into()] && world.agent(officer).is_err() && !world.map().is_walkable([5, 0]));
    assert!(matches!(world.refused(), [AgentError::OffMap(_)]) && position(&world, world.spawned()[0]).z == 2.5);
    let private = world.agent(private).unwrap();
    assert!(private.is_moving() && private.blackboard().get("hp") == &Value::from(3));
}

#[test]
fn trees_and_senses_run_at_their_own_rates_spread_over_the_steps() {
    let mut world = World::new(OpenGround);
    let mut leaves = world.leaves();
    leaves.action("Count", |_, call| {
        let seconds = call.seconds();
        call.host::<Vec<f64>>().unwrap().push(seconds);
        Status::Running
    });
    let tree = Tree::from_mdsl("root { action [Count] }").unwrap().bind(&leaves).unwrap();
    for _ in 0..600 {
        let id = world
            .spawn(AgentDef::at([0.0, 0.0]).think_interval(0.2).sense_interval(0.5).with("target", [1.0, 0.0]))
            .unwrap();
        world.set_tree(id, &tree).unwrap();
    }
    for step in 0..30 {
        let mut ticks = Vec::<f64>::new();
        world.step_with(&mut ticks, TICK).unwrap();
        let looks = world
            .agents()
            .filter(|agent| agent.last_seen().is_some_and(|seen| seen.time > world.time() - 1.5 * TICK))
            .count();
        assert!((95..=105).contains(&ticks.len()) && (36..=44).contains(&looks), "{} {looks}", ticks.len());
        assert!(step < 6 || ticks.iter().all(|seconds| (seconds - 0.2).abs() < 0.04));
    }
}

#[test]
fn a_patched_tree_starts_afresh_if_asked_and_the_rest_is_kept() {
    let trees = |world: &World<OpenGround>, guard: &str| {
        let bind = |mdsl| Tree::from_mdsl(mdsl).unwrap().bind(&world.leaves()).unwrap();
        [bind(guard).named("guard"), bind("root { sequence { wait [2000] action [Set, \"woke\", true] wait } }")]
    };
    let mut world = World::new(OpenGround);
    let ids = trees(&world, "root { action [GoTo, 9, 0, 0] }").map(|tree| {
        let id = world.spawn(AgentDef::at([0.0, 0.0]).with("gold", 7)).unwrap();
        world.set_tree(id, &tree).unwrap();
        id
    });
    world.step(1.5).unwrap();
    let mut patched = World::new(OpenGround);
    let trees = trees(&patched, "root { sequence { action [Set, \"new\", true] wait } }");
    assert_eq!(patched.restore(&world.snapshot(), &trees), Err(SnapshotError::MissingTree(ids[0])));
    assert_eq!(patched.restore_patched(&world.snapshot(), &trees).unwrap().restarted, [ids[0]]);
    assert_eq!(position(&patched, ids[0]), position(&world, ids[0]));
    patched.step(0.6).unwrap();
    let knows = |id, name| *patched.agent(id).unwrap().blackboard().get(name) != Value::Null;
    assert!(knows(ids[0], "new") && knows(ids[0], "gold") && knows(ids[1], "woke"));
}

#[test]
fn a_world_lets_go_of_a_tree_with_its_last_agent() {
    let (mut world, held) = (World::new(OpenGround), Arc::new(()));
    let mut leaves = world.leaves();
    leaves.action("Hold", {
        let held = held.clone();
        move |_, _| Arc::strong_count(&held) > 0
    });
    let tree = Tree::from_mdsl("root { action [Hold] }").unwrap().bind(&leaves).unwrap();
    let ids = [(); 2].map(|()| world.spawn(member([0.0, 0.0])).unwrap());
    ids.iter().for_each(|&id| world.set_tree(id, &tree).unwrap());
    drop((tree, leaves));
    world.step(TICK).unwrap();
    world.despawn(ids[0]).unwrap();
    assert_eq!(Arc::strong_count(&held), 2);
    world.remove_tree(ids[1]).unwrap();
    assert_eq!(Arc::strong_count(&held), 1);
}

/// Runs its jobs last first, and counts them.
struct Backward(Arc<AtomicU32>);

impl JobSystem for Backward {
    fn threads(&self) -> usize {
        3
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0.fetch_add(count as u32, Ordering::Relaxed);
        (0..count).rev().for_each(job);
    }
}

#[test]
fn a_hosts_job_system_steps_a_world_to_the_same_hash_and_a_large_world_restores() {
    let jobs = Arc::new(AtomicU32::new(0));
    let mesh = hall(60.0, 60.0);
    let [alone, shared] = [Workers::default(), Workers::of(Backward(jobs.clone()))].map(|workers| {
        let (mut world, mut rng) = (World::new(mesh.clone()), Rng::new(3));
        world.set_workers(workers);
        for number in 0..700 {
            let avoidance = if number % 10 == 0 { Avoidance::sidestep() } else { Avoidance::Crowd };
            send(
                &mut world,
                AgentDef::at(scatter(&mut rng)).avoid(avoidance).team(number as u8 % 2).watches(1),
                scatter(&mut rng),
            );
        }
        // Its rows are sorted at 0 s and at 4 s.
        watch(&mut world, 3.5, |_| {});
        let mut twin = World::new(mesh.clone());
        twin.restore(&world.snapshot(), &[]).unwrap();
        assert_eq!(watch(&mut world, 1.0, |_| {}), watch(&mut twin, 1.0, |_| {}));
        assert_eq!(world.state_hash(), twin.state_hash());
        world.state_hash()
    });
    assert!(alone == shared && jobs.load(Ordering::Relaxed) > 100);
}

#[test]
fn an_edit_disturbs_only_those_whose_routes_it_can_affect() {
    let mesh =
        Scene::default().floor([0.0, 120.0], [0.0, 30.0], 0.0).block([20.0, 22.0], [0.0, 20.0], [0.0, 3.0]).baked();
    let [calm, edited] = [false, true].map(|edits| {
        let mut world = World::new(mesh.clone());
        (2..14).for_each(|z| _ = send(&mut world, member([3.0, f64::from(z)]), [38.0, f64::from(z)]));
        let barrel = |x: f64| wayfolk::Shape::cylinder([x, 0.0, 27.0], 0.5, 1.0).unwrap();
        let id = world.edit_map(|mesh| mesh.add_obstacle(barrel(110.0))).unwrap();
        watch(&mut world, 8.0, |world| {
            let x = 110.0 + world.time() / 4.0;
            world.edit_map(|mesh| if edits { mesh.move_volume(id, barrel(x)) } else { Ok(()) }).unwrap();
        });
        world.agents().map(|agent| (agent.pose(), agent.route().collect::<Vec<_>>())).collect::<Vec<_>>()
    });
    assert_eq!(calm, edited);
}

#[test]
fn a_crowd_works_alone_with_velocities_in_and_positions_out() {
    let mut crowd = Crowd::new(hall(30.0, 8.0));
    let trips: Vec<_> = (0..24)
        .map(|number| {
            let [x, z] =
                [2.0 + f64::from(number % 4) + 23.0 * f64::from(number / 12), 2.0 + 2.0 * f64::from(number / 4 % 3)];
            (crowd.add(CrowdMember::at([x, z])).unwrap(), DVec3::new(30.0 - x, 0.0, z))
        })
        .collect();
    for _ in 0..1500 {
        for &(id, goal) in &trips {
            let offset = goal - crowd.position(id).unwrap().as_dvec3();
            crowd.set_preferred_velocity(id, if offset.length() < 0.3 { DVec3::ZERO } else { offset * 2.0 }).unwrap();
        }
        crowd.step(TICK).unwrap();
        let all: Vec<_> = trips.iter().map(|&(id, _)| crowd.position(id).unwrap()).collect();
        assert!(
            (0..24).all(|one| all[..one].iter().all(|other| other.distance(all[one]) > 0.79)
                && (0.39..7.61).contains(&all[one].z))
        );
    }
    assert!(trips.iter().all(|&(id, goal)| crowd.position(id).unwrap().as_dvec3().distance(goal) < 0.4));
    crowd.remove(trips[0].0).unwrap();
    assert!(crowd.position(trips[0].0).is_err() && crowd.set_preferred_velocity(trips[1].0, [f64::NAN, 0.0]).is_err());
}

#[test]
fn a_fresh_order_goes_before_optional_replans() {
    let mut settings = wayfolk::WorldSettings::default();
    settings.planning_budget = Some(50);
    let mut world = World::with_settings(hall(60.0, 60.0), &settings);
    let crate_shape = wayfolk::Shape::cylinder([30.0, 0.0, 30.0], 8.0, 1.0).unwrap();
    let obstacle = world.edit_map(|mesh| mesh.add_obstacle(crate_shape)).unwrap();
    (0..200).for_each(|number| {
        _ = send(
            &mut world,
            member([1.0 + f64::from(number % 10), 20.0 + f64::from(number / 10)]).speed(0.5),
            [58.0, 30.0],
        )
    });
    let hero = world.spawn(member([30.0, 2.0])).unwrap();
    run(&mut world, 8.0);
    world.edit_map(|mesh| mesh.remove_volume(obstacle)).unwrap();
    run(&mut world, 0.7);
    world.order(hero, Order::go_to([33.0, 2.0])).unwrap();
    world.step(TICK).unwrap();
    assert!(world.agent(hero).unwrap().is_moving());
    assert!(
        world.agents().filter(|agent| agent.route().len() > 1).count() > 50,
        "the others have yet to find the straight way"
    );
}
