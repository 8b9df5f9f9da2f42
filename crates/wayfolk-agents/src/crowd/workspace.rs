//! The memory that one worker steps bodies in, and what it sees of one body.

use wayfolk_core::{DVec2, Map, Traveler};

use super::body::State;
use super::disc::Disc;
use super::half_plane::HalfPlane;
use super::neighbors::{MOST_NEIGHBORS, Neighbor, Neighborhood};
use crate::geometry::wall_margin;
use crate::pose::Pose;

pub(crate) struct Workspace {
    pub(super) near: Vec<Neighbor>,
    pub(super) planes: Vec<HalfPlane>,
    /// Those by which a body makes way, kept for a second try.
    pub(super) making_way: Vec<HalfPlane>,
    pub walls: Vec<[DVec2; 2]>,
    /// The rows of the sleeping bodies that must wake for the next step.
    pub(super) roused: Vec<u32>,
}

impl Default for Workspace {
    fn default() -> Self {
        let room = 4 * MOST_NEIGHBORS;
        Self {
            near: Vec::with_capacity(MOST_NEIGHBORS),
            planes: Vec::with_capacity(room),
            making_way: Vec::with_capacity(room),
            walls: Vec::with_capacity(room),
            roused: Vec::with_capacity(room),
        }
    }
}

/// One body, with all that it reads and writes in a step.
pub(super) struct Mover<'a, M: Map> {
    pub map: &'a M,
    pub scratch: &'a mut M::Scratch,
    pub work: &'a mut Workspace,
    pub others: &'a Neighborhood,
    pub disc: &'a mut Disc,
    pub state: &'a mut State,
    pub pose: &'a mut Pose,
    pub traveler: Traveler<'a>,
    pub seconds: f32,
}

impl<M: Map> Mover<'_, M> {
    #[inline]
    pub fn wall_margin(&self) -> f64 {
        wall_margin(self.map, self.traveler)
    }

    /// Fills the workspace with the walls within `range`.
    pub fn find_walls(&mut self, range: f64) {
        self.work.walls.clear();
        self.map.walls_near(self.scratch, self.traveler, self.pose.place, range, &mut self.work.walls);
    }
}
