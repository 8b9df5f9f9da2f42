//! A crowd for a game that does its own path following.

use wayfolk_core::math::xz;
use wayfolk_core::{AgentId, Blackboard, Body, DVec3, Filter, Map, Point, Traveler, Vec2, Vec3, Workers};

use super::batch::Owner;
use super::bodies::Bodies;
use super::body::{Build, Facing, Intent};
use super::claim::{Claim, Standing};
use super::disc::Kind;
use super::workspace::Workspace;
use crate::error::{AgentError, check_amount, check_point};
use crate::geometry::{heading, level, place_after_change};
use crate::pose::Pose;
use crate::threads::Threads;

static NO_VALUES: Blackboard = Blackboard::new();

/// A body for a [`Crowd`]. Start from [`at`](Self::at), and change its fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrowdMember {
    /// Where it starts.
    pub position: DVec3,
    /// Its size. The default is the map's.
    pub body: Option<Body>,
    /// Its top speed. The default is 1.5.
    pub speed: f64,
    /// The most that its velocity changes in a second. The default is four times its speed.
    pub acceleration: Option<f64>,
    /// It makes way for one of higher priority. The default is 0.
    pub priority: u8,
    /// The ground that it keeps off. By default there is none.
    pub filter: Filter,
}

impl CrowdMember {
    /// One that stands at `position`.
    pub fn at(position: impl Point) -> Self {
        let position = position.coordinates();
        Self { position, body: None, speed: 1.5, acceleration: None, priority: 0, filter: Filter::new() }
    }
}

struct Member {
    pose: Pose,
    filter: Filter,
    build: Build,
    priority: u8,
    preferred: Vec2,
    /// When it last began to move. Of two with one priority, the earlier goes first.
    set_out_at: f64,
}

impl Owner for Member {
    fn parts(&mut self) -> (&mut Pose, &Filter, &Blackboard) {
        (&mut self.pose, &self.filter, &NO_VALUES)
    }
}

/// Local avoidance alone, like DetourCrowd with velocity requests: preferred velocities in, positions out. Its members
/// never overlap or leave the map. It is the crowd of a [`World`](crate::World), with no routes, orders or senses.
///
/// ```
/// # use wayfolk_agents::{Crowd, CrowdMember, OpenGround};
/// let mut crowd = Crowd::new(OpenGround);
/// let [west, east] = [crowd.add(CrowdMember::at([-3.0, 0.0]))?, crowd.add(CrowdMember::at([3.0, 0.0]))?];
/// crowd.set_preferred_velocity(west, [1.5, 0.0])?;
/// crowd.set_preferred_velocity(east, [-1.5, 0.0])?;
/// (0..150).try_for_each(|_| crowd.step(1.0 / 30.0))?;
/// assert!(crowd.position(west)?.x > 3.0 && crowd.position(east)?.x < -3.0);
/// # Ok::<(), wayfolk_agents::AgentError>(())
/// ```
pub struct Crowd<M: Map> {
    map: M,
    bodies: Bodies<Member>,
    threads: Threads<M, (M::Scratch, Workspace)>,
    time: f64,
}

impl<M: Map> std::fmt::Debug for Crowd<M> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Crowd").field("members", &self.bodies.len()).finish_non_exhaustive()
    }
}

impl<M: Map> Crowd<M> {
    /// A crowd on `map`, with no members.
    pub fn new(map: M) -> Self {
        Self { map, bodies: Bodies::default(), threads: Threads::default(), time: 0.0 }
    }

    /// Shares its steps among these workers. Results do not depend on them.
    pub fn set_workers(&mut self, workers: Workers)
    where
        M: Map<Scratch: Send> + Sync,
    {
        self.threads.set_workers(workers);
    }

    /// Adds a member, on the ground at or close to its position. The map is prepared for its size.
    pub fn add(&mut self, member: CrowdMember) -> Result<AgentId, AgentError> {
        let CrowdMember { position, body, speed, acceleration, priority, filter } = member;
        check_point("position", position)?;
        check_amount("speed", speed)?;
        check_amount("acceleration", acceleration.unwrap_or(0.0))?;
        let body = body.unwrap_or(self.map.default_body());
        check_amount("radius", body.radius.into())?;
        check_amount("height", body.height.into())?;
        self.map.prepare(body)?;
        let place = self.map.locate(Traveler::new(body, &filter), position).ok_or(AgentError::OffMap(position))?;
        let pose = Pose::new(place, wayfolk_core::DVec2::Y);
        let build = Build {
            kind: Kind::Walker,
            flies: false,
            radius: body.radius,
            height: body.height,
            speed,
            acceleration,
            turn_rate: None,
            turn_radius: 0.0,
            is_moved_by_host: false,
        };
        let member = Member { pose, filter, build, priority, preferred: Vec2::ZERO, set_out_at: 0.0 };
        let (id, row) = self.bodies.add(place.point(), |_| member);
        self.bodies.update(row, &build, &pose);
        Ok(id)
    }

    /// Removes a member.
    pub fn remove(&mut self, id: AgentId) -> Result<(), AgentError> {
        self.bodies.remove(id).map(drop).ok_or(AgentError::NoSuchAgent(id))
    }

    /// Sets the horizontal velocity that a member takes when nobody is in its way. It lasts until it is set again. With
    /// zero the member is idle: it makes way for all, and then goes back to where it stood.
    pub fn set_preferred_velocity(&mut self, id: AgentId, velocity: impl Point) -> Result<(), AgentError> {
        let velocity = xz(check_point("velocity", velocity.coordinates())?);
        let row = self.bodies.shown.row_of(id).ok_or(AgentError::NoSuchAgent(id))?;
        let speed = self.bodies.shown.discs[row].speed;
        let Some(member) = &mut self.bodies.owners[row] else { return Err(AgentError::NoSuchAgent(id)) };
        let velocity = velocity.clamp_length_max(speed.into()).as_vec2();
        let before = std::mem::replace(&mut member.preferred, velocity);
        if before == Vec2::ZERO {
            member.set_out_at = self.time;
        }
        // A small change can wait for the member's turn to steer.
        if before != velocity && (before == Vec2::ZERO || before.distance(velocity) > 0.25 * speed) {
            self.bodies.wake(row);
        }
        Ok(())
    }

    /// Lets `seconds` pass.
    pub fn step(&mut self, seconds: impl Into<f64>) -> Result<(), AgentError> {
        let seconds = check_amount("elapsed time", seconds.into())?;
        let (count, part) = Bodies::<Member>::parts_of(seconds);
        let part = part as f32;
        for _ in (0..count).filter(|_| part.is_normal()) {
            self.bodies.prepare(part);
            self.bodies.spread_disturbances();
            self.threads.for_each(&self.map, self.bodies.batches(part), |map, (scratch, work), batch| {
                batch.step(map, scratch, work, |member, _, disc, _, _, _| member.intent(disc.slot));
            });
            self.bodies.finish(self.threads.scratch.iter_mut().map(|(_, work)| work));
        }
        self.time += seconds;
        Ok(())
    }

    /// Where a member's feet are.
    pub fn position(&self, id: AgentId) -> Result<Vec3, AgentError> {
        Ok(self.pose(id)?.place.position())
    }

    /// Its horizontal velocity in the last step.
    pub fn velocity(&self, id: AgentId) -> Result<Vec3, AgentError> {
        Ok(level(self.pose(id)?.velocity).as_vec3())
    }

    /// The way it faces, in radians: 0 is +Z, and π/2 is +X.
    pub fn heading(&self, id: AgentId) -> Result<f32, AgentError> {
        Ok(heading(self.pose(id)?.facing) as f32)
    }

    /// The map.
    pub fn map(&self) -> &M {
        &self.map
    }

    /// Changes or replaces the map. A member that is now covered is moved clear.
    pub fn edit_map<R>(&mut self, edit: impl FnOnce(&mut M) -> R) -> R {
        let result = edit(&mut self.map);
        for row in 0..self.bodies.owners.len() {
            let Some(Member { pose, filter, build, .. }) = &mut self.bodies.owners[row] else { continue };
            let traveler = Traveler::new(Body::new(build.radius, build.height), filter);
            // A member whose size a new map does not serve stays where it is.
            _ = self.map.prepare(traveler.body);
            let place = place_after_change(&self.map, traveler, pose.point());
            pose.place = place.or_else(|| self.map.nearest(traveler, pose.point())).unwrap_or(pose.place);
            let (build, pose) = (*build, *pose);
            self.bodies.update(row, &build, &pose);
        }
        result
    }

    fn pose(&self, id: AgentId) -> Result<&Pose, AgentError> {
        self.bodies.owner(id).map(|member| &member.pose).ok_or(AgentError::NoSuchAgent(id))
    }
}

impl Member {
    fn intent(&self, slot: u32) -> Intent {
        if self.preferred == Vec2::ZERO {
            return Intent::default();
        }
        Intent {
            velocity: self.preferred,
            // It has no goal, so it heads for where it would be in a while.
            aim: Some(self.preferred * 10.0),
            claim: Some(Claim::new(Standing::Walking, self.priority, self.set_out_at, slot)),
            facing: Facing::Forward,
            ..Intent::default()
        }
    }
}
