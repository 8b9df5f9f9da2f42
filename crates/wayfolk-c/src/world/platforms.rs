//! Ground that moves.

use wayfolk::sight::Scenery;
use wayfolk::{NavMesh, Platform, PlatformId};

use super::access::WorldId;
use crate::boundary::{Number, Optional, Out, Result, Slice, Vec3};
use crate::maps::level::{LevelObject, read_level};
use crate::maps::shared::MapId;
use crate::value::AgentId;

/// A rotation, as an engine has it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Quaternion {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

/// Where a platform's origin is, and how it is turned. It may tilt by up to 30°.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PlatformPose {
    pub position: Vec3,
    /// The angles below turn it further.
    pub rotation: Optional<Quaternion>,
    /// In radians, about its own y: π/2 takes its +Z to +X.
    pub heading: f64,
    /// About its own x, and then about its own z.
    pub pitch: f64,
    pub roll: f64,
}

impl Default for PlatformPose {
    fn default() -> Self {
        Self { position: Vec3::MISSING, rotation: Optional::default(), heading: 0.0, pitch: 0.0, roll: 0.0 }
    }
}

impl PlatformPose {
    fn read(&self) -> wayfolk::PlatformPose {
        let pose = wayfolk::PlatformPose::at(self.position);
        let pose = self.rotation.apply(pose, |pose, Quaternion { x, y, z, w }| pose.rotation([x, y, z, w]));
        pose.heading(self.heading).tilt(self.pitch, self.roll)
    }
}

/// All of a platform but its navmesh.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PlatformDef {
    /// Its triangles, in its own coordinates. They block sight and fliers, and its rails keep it from joining other ground.
    pub scenery: Slice<LevelObject>,
    /// Where it begins. The default is its first stop, or else the origin.
    pub pose: Optional<PlatformPose>,
    /// The poses at which it halts, up to 63. Routes then go by it, and agents wait for it there.
    pub stops: Slice<PlatformPose>,
    /// Nobody boards while so many are on it. The default is as many as have room to stand.
    pub capacity: Optional<u32>,
}

/// How things stand with a platform.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PlatformStatus {
    pub position: Vec3,
    /// The stop at which it is joined to the ground.
    pub stop: Optional<u32>,
    pub riders: u32,
    /// The stops at which somebody waits to board, or that a rider is bound for.
    pub calls: Slice<u32>,
    pub is_closed: bool,
    /// Somebody is on a gangway, or is about to get on or off here.
    pub is_busy: bool,
}

/// Adds ground that moves, from a navmesh in its own coordinates, as that is now. It gives the platform's number.
pub fn world_add_platform(world: WorldId, navmesh: MapId, def: &PlatformDef) -> Result<Number> {
    let mut platform = Platform::new(navmesh.read::<NavMesh>()?).stops(def.stops.iter().map(PlatformPose::read));
    if !def.scenery.is_empty() {
        platform = platform.scenery(Scenery::new(&read_level(&def.scenery)?));
    }
    platform =
        def.capacity.apply(def.pose.apply(platform, |platform, pose| platform.at(pose.read())), Platform::capacity);
    world.enter(|access| Ok(access.world.add_platform(platform)?.number()))
}

/// Whoever is on it is put on the nearest ground.
pub fn world_remove_platform(world: WorldId, platform: Number) -> Result<()> {
    world.enter_at_rest("take a platform from", |access| {
        access.world.remove_platform(PlatformId::from_number(platform))?;
        access.show_all();
        Ok(())
    })
}

/// Sets where a platform is at the end of the next step.
pub fn world_move_platform(world: WorldId, platform: Number, pose: &PlatformPose) -> Result<()> {
    world.enter(|access| Ok(access.world.move_platform(PlatformId::from_number(platform), pose.read())?))
}

/// While its doors are closed, nobody begins to get on or off.
pub fn world_close_platform(world: WorldId, platform: Number, is_closed: bool) -> Result<()> {
    world.enter(|access| Ok(access.world.close_platform(PlatformId::from_number(platform), is_closed)?))
}

/// Where a platform is, and who wants it.
pub fn world_platform_status(world: WorldId, platform: Number, out: &mut Out) -> Result<PlatformStatus> {
    let status = world.enter(|access| Ok(access.world.platform(PlatformId::from_number(platform))?))?;
    let wayfolk::PlatformStatus { pose, stop, riders, calls, is_closed, is_busy, .. } = status;
    let calls = out.collect((0..u64::BITS).filter(|stop| calls >> stop & 1 == 1));
    Ok(PlatformStatus { position: pose.position().into(), stop: stop.into(), riders, calls, is_closed, is_busy })
}

/// The platform that an agent is on, if any.
pub fn agent_platform(world: WorldId, agent: AgentId) -> Result<Optional<Number>> {
    world.enter(|access| {
        access.world.agent(agent.into())?;
        Ok(access.world.platform_of(agent.into()).map(PlatformId::number).into())
    })
}
