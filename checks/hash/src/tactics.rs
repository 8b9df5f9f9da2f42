//! A squad, a queue at a bench, and guards that hide and flank.

use wayfolk::behavior::Tree;
use wayfolk::markup::{Brush, Markable, Tip};
use wayfolk::{AgentDef, Avoidance, NavMesh, Rng, World};
use wayfolk_core::StableHasher;

const TREES: [&str; 3] = [
    r#"root { action [March, 12, 0, 12, "wedge"] }"#,
    r#"root { action [QueueFor, "bench", 0.5] }"#,
    "root { sequence { succeed { action [TakeCover] } succeed { action [Flank] } action [Strafe] } }",
];

pub fn hash_steps(mut mesh: NavMesh, hasher: &mut StableHasher) {
    let mut rng = Rng::new(8);
    let mut spot =
        || mesh.view().nearest([rng.between(-12.0, 0.0), 0.0, rng.between(-12.0, 0.0)]).expect("it has ground");
    let spots: Vec<_> = (0..25).map(|_| spot().point()).collect();
    mesh.paint(&Brush::new("bench", Tip::Sphere { radius: 0.5 }).with("slots", 2), &spots[24..])
        .expect("it is on the map");
    let mut world = World::new(mesh);
    let trees =
        TREES.map(|text| Tree::from_mdsl(text).and_then(|tree| tree.bind(&world.leaves())).expect("it is sound"));
    let threat = world.spawn(AgentDef::at(spots[0])).expect("it is on the map");
    for (&spot, tree) in spots[1..24].iter().zip(trees.iter().cycle()) {
        let id =
            world.spawn(AgentDef::at(spot).avoid(Avoidance::Crowd).with("target", threat)).expect("it is on the map");
        world.set_tree(id, tree).expect("it exists");
    }
    for _ in 0..200 {
        world.step(1.0 / 30.0).expect("the time is valid");
        hasher.integer(world.state_hash());
    }
    assert!(world.claims().len() > 2, "some must queue");
}
