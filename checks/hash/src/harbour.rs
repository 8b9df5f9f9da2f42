//! The harbour example's ferry, with its passengers and gulls. In mid-voyage a new world takes over from a snapshot.

use wayfolk::import::{self, Format};
use wayfolk::sight::Scenery;
use wayfolk::{
    AgentDef, Airspace, Avoidance, BakeSettings, DVec3, Filter, Order, Platform, PlatformPose, Snapshot, Treatment,
    World,
};
use wayfolk_core::StableHasher;
use wayfolk_core::math::clamp;

const FILES: [&[u8]; 2] =
    [include_bytes!("../../../examples/harbour/harbour.obj"), include_bytes!("../../../examples/harbour/ferry.obj")];
const TICK: f64 = 1.0 / 20.0;

/// It sails from the twelfth second to the twentieth.
fn pose_at(time: f64) -> PlatformPose {
    let share = clamp((time - 12.0) / 8.0, 0.0, 1.0);
    let at = DVec3::new(23.1, 0.0, 39.0).lerp(DVec3::new(56.0, 0.0, 29.1), share);
    PlatformPose::at(at).heading(share * std::f64::consts::FRAC_PI_2).tilt(0.0, 0.3 * share * (1.0 - share))
}

pub fn hash_voyage(hasher: &mut StableHasher) {
    let no_buffers = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let read = |file| import::bytes(file, Format::Obj, &Default::default(), no_buffers).expect("it is sound").level;
    let (levels, mut settings) = (FILES.map(read), BakeSettings::default());
    let deck = wayfolk::bake(&levels[1], &settings).expect("it bakes");
    settings.treatments.push(("water".to_owned(), Treatment::Unwalkable));
    let (land, air) = (wayfolk::bake(&levels[0], &settings), Airspace::new(&levels[0], &Default::default()));
    let (land, air) = (land.expect("it bakes"), air.expect("it is small"));
    hasher.bytes(&air.to_bytes());
    let empty = || {
        let mut world = World::new(land.clone());
        world.set_airspace(air.clone());
        let ferry = Platform::new(deck.clone()).scenery(Scenery::new(&levels[1])).stops([0.0, 20.0].map(pose_at));
        (world.add_platform(ferry).expect("it has ground"), world)
    };

    let (ferry, mut world) = empty();
    for number in 0..50 {
        let at = DVec3::new(8.0 + f64::from(number % 7), 0.0, 35.0 + f64::from(number / 7));
        let passenger = world.spawn(AgentDef::at(at).speed(2.5).avoid(Avoidance::Crowd)).expect("it is on the quay");
        world.order(passenger, Order::go_to([66.0, 0.0, 17.0])).expect("it exists");
        if number % 8 == 0 {
            let gull = AgentDef::at(at.with_y(5.0)).flies().speed(6).avoid(Avoidance::Crowd);
            let gull = world.spawn(gull.filter(Filter::new().altitude(3, 7))).expect("it is in the air");
            world.order(gull, Order::follow(passenger).distance(5)).expect("it exists");
        }
    }
    for step in 1..=640 {
        if step == 320 {
            let (snapshot, hash) = (Snapshot::from_bytes(&world.snapshot().to_bytes()), world.state_hash());
            world = empty().1;
            world.restore(&snapshot.expect("it was just written"), &[]).expect("it is of this map");
            assert_eq!(world.state_hash(), hash);
        }
        world.move_platform(ferry, pose_at(f64::from(step) * TICK)).expect("it is upright");
        world.step(TICK).expect("the step is sound");
        hasher.integer(world.state_hash());
    }
    let has_landed = |agent: &&wayfolk::Agent| !agent.flies() && agent.pose().0.z < 22.0;
    assert!(world.agents().filter(has_landed).count() > 25, "the ferry must be used");
}
