//! DetourCrowd 1.6 with the settings of its demo: every optimisation on, and one of its four qualities of avoidance.

use std::ptr::null_mut;

use anyhow::{Context, Result, ensure};
use recastnavigation_sys::*;
use wayfolk::Vec3;

use super::detour::Detour;
use super::owned::Owned;

pub const ACCELERATION: f32 = 8.0;
pub const SPEED: f32 = 3.5;

/// Anticipate turns, avoid obstacles, and optimise by visibility and by topology.
const UPDATE_FLAGS: u8 = 1 | 2 | 8 | 16;
const REACH: Vec3 = Vec3::new(2.0, 4.0, 2.0);

/// The most polygons that an agent's corridor holds.
const CORRIDOR: usize = 255;

/// The divisions, rings and depth of the demo's sampling of velocities: its default, and its cheapest.
pub const BEST: [u8; 3] = [7, 3, 3];
pub const CHEAPEST: [u8; 3] = [5, 2, 1];

pub struct DetourCrowd<'a> {
    crowd: Owned<dtCrowd>,
    detour: &'a Detour,
    count: i32,
    /// How far agents added from now on look for neighbours, in radii. The demo has 12.
    pub range: f32,
}

impl<'a> DetourCrowd<'a> {
    pub fn new(detour: &'a Detour, most_agents: usize, widest: f32, quality: [u8; 3]) -> Result<Self> {
        // SAFETY: the mesh outlives the crowd, and the parameters are copied.
        unsafe {
            let crowd = Owned(dtAllocCrowd(), dtFreeCrowd);
            ensure!((*crowd.0).init(most_agents as i32, widest, detour.mesh.0), "DetourCrowd could not start");
            let usual = *(*crowd.0).getObstacleAvoidanceParams(0);
            let chosen = dtObstacleAvoidanceParams {
                velBias: 0.5,
                adaptiveDivs: quality[0],
                adaptiveRings: quality[1],
                adaptiveDepth: quality[2],
                ..usual
            };
            (*crowd.0).setObstacleAvoidanceParams(0, &chosen);
            Ok(Self { crowd, detour, count: 0, range: 12.0 })
        }
    }

    pub fn add(&mut self, at: Vec3, goal: Option<Vec3>, radius: f32, speed: f32) -> Result<()> {
        let parameters = dtCrowdAgentParams {
            radius,
            height: 2.0,
            maxAcceleration: ACCELERATION,
            maxSpeed: speed,
            collisionQueryRange: self.range * radius,
            pathOptimizationRange: 30.0 * radius,
            separationWeight: 2.0,
            updateFlags: UPDATE_FLAGS,
            obstacleAvoidanceType: 0,
            queryFilterType: 0,
            userData: null_mut(),
        };
        let goal =
            goal.map(|goal| self.detour.locate(goal, REACH).context("a goal is off Detour's mesh")).transpose()?;
        // SAFETY: each pointer is to a live value of the expected size.
        unsafe {
            ensure!((*self.crowd.0).addAgent(at.to_array().as_ptr(), &parameters) == self.count, "the crowd is full");
            if let Some(goal) = goal {
                (*self.crowd.0).requestMoveTarget(self.count, goal.polygon, goal.point().to_array().as_ptr());
            }
        }
        self.count += 1;
        Ok(())
    }

    /// Adds an agent that already has its whole path, which `planner` finds on a mesh like this crowd's. The crowd's own
    /// queue would take a minute to plan for thousands.
    pub fn add_with_path(&mut self, planner: &mut Detour, [at, goal]: [Vec3; 2], radius: f32) -> Result<()> {
        self.add(at, Some(goal), radius, SPEED)?;
        // SAFETY: the agent has just been added, and nothing else refers to it.
        let agent = unsafe { &mut *(*self.crowd.0).getEditableAgent(self.count - 1) };
        let [from, to] =
            [agent.npos.into(), goal].map(|end| planner.locate(end, REACH).context("an end is off Detour's mesh"));
        let to = to?;
        if planner.path(from?, to).is_some() && planner.corridor().len() <= CORRIDOR {
            let polygons = planner.corridor();
            // SAFETY: the polygons fit the corridor, and are copied.
            unsafe {
                agent.corridor.setCorridor(to.point().to_array().as_ptr(), polygons.as_ptr(), polygons.len() as i32)
            };
            agent.targetState = MoveRequestState_DT_CROWDAGENT_TARGET_VALID as u8;
        }
        Ok(())
    }

    pub fn step(&mut self, seconds: f64) {
        // SAFETY: the crowd is live, and takes null for no debug information.
        unsafe { (*self.crowd.0).update(seconds as f32, null_mut()) }
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.agents().map(|agent| agent.npos.into())
    }

    /// How many have their whole path.
    pub fn planned(&self) -> usize {
        self.agents()
            .filter(|agent| u32::from(agent.targetState) == MoveRequestState_DT_CROWDAGENT_TARGET_VALID)
            .count()
    }

    fn agents(&self) -> impl Iterator<Item = &dtCrowdAgent> {
        // SAFETY: the crowd has this many agents, and does not change while it is borrowed.
        (0..self.count).map(|number| unsafe { &*(*self.crowd.0).getAgent(number) })
    }
}
