//! What every agent may read during a step, and none may change.
//!
//! Positions are those at the start of the step, so no result depends on which agent goes first.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use wayfolk_core::{AgentId, Blackboard, DVec2, DVec3, Map, Occluder, Place, Vec2, stored};
use wayfolk_sight::{Obstacles, Scenery};

use crate::Target;
use crate::crowd::Bodies;
use crate::senses::{Doors, Noises};

/// An agent as the others perceive it.
#[derive(Clone, Copy)]
pub(crate) struct Figure {
    pub id: AgentId,
    pub position: DVec3,
    pub eye_height: f64,
    pub radius: f32,
    /// How it moved between the beginnings of the last step and of this one.
    pub velocity: Vec2,
}

stored!(struct Figure { id, position, eye_height, radius, velocity });

/// The map, what blocks sight, and where everyone stood when the step began. A leaf gets it from `call.shared()`.
pub struct Scene<M: Map> {
    pub(crate) map: M,
    /// How often the host has edited the map.
    pub(crate) edits: u64,
    pub(crate) time: f64,
    /// By slot.
    pub(crate) figures: Vec<Option<Figure>>,
    /// Filled only while anyone avoids.
    pub(crate) bodies: Bodies,
    pub(crate) obstacles: Obstacles,
    pub(crate) scenery: Option<Scenery>,
    /// They count only with scenery. Without it they block sight as whatever stops a walk does.
    doors: Doors,
    pub(crate) noises: Noises,
    /// What leaves have written in this step, and where.
    notes: Mutex<Vec<(Place, Blackboard)>>,
    /// For leaves that plan. What it holds never affects a result.
    scratch: Mutex<(M::Scratch, Vec<Place>)>,
}

impl<M: Map> fmt::Debug for Scene<M> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Scene").field("time", &self.time).finish_non_exhaustive()
    }
}

impl<M: Map> Scene<M> {
    pub(crate) fn new(map: M) -> Self {
        let (figures, bodies, obstacles, doors, noises, notes, scratch) = Default::default();
        Self { map, edits: 0, time: 0.0, figures, bodies, obstacles, scenery: None, doors, noises, notes, scratch }
    }

    /// The world's map.
    pub fn map(&self) -> &M {
        &self.map
    }

    /// The seconds that the world had run before this step.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Where `target` is, or `None` if it is an agent that is gone.
    pub fn position_of(&self, target: impl Into<Target>) -> Option<DVec3> {
        match target.into() {
            Target::Point(point) => Some(point),
            Target::Agent(id) => self.figure(id).map(|figure| figure.position),
        }
    }

    /// Puts some values on the map at the end of the step, as [`Map::write_values`] does.
    pub fn write_later(&self, place: Place, values: Blackboard) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push((place, values));
    }

    pub(crate) fn take_notes(&mut self) -> Vec<(Place, Blackboard)> {
        std::mem::take(self.notes.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn figure(&self, id: AgentId) -> Option<Figure> {
        self.figures.get(id.index() as usize)?.filter(|figure| figure.id == id)
    }

    /// The walls that block sight: the scenery, or else the map's own if it has them.
    pub(crate) fn walls(&self) -> Option<&dyn Occluder> {
        self.scenery.as_ref().map(|scenery| scenery as &dyn Occluder).or_else(|| self.map.features().occluder)
    }

    /// To be called when the map or the scenery has changed.
    pub(crate) fn follow_doors(&mut self) {
        match self.scenery {
            Some(_) => self.doors.follow(&self.map),
            None => self.doors = Doors::default(),
        }
    }

    pub(crate) fn with_scratch<R>(&self, search: impl FnOnce(&mut M::Scratch, &mut Vec<Place>) -> R) -> R {
        let (scratch, route) = &mut *self.scratch.lock().unwrap_or_else(PoisonError::into_inner);
        search(scratch, route)
    }
}

/// The world's scenery and closed doors, or its grid's walls, and its sight obstacles.
impl<M: Map> Occluder for Scene<M> {
    fn blocks(&self, from: DVec3, to: DVec3) -> bool {
        self.obstacles.blocks(from, to)
            || self.doors.scenery.iter().any(|doors| doors.blocks(from, to))
            || self.walls().is_some_and(|walls| walls.blocks(from, to))
    }

    fn outlines(&self, eye: DVec3, range: f64, add: &mut dyn FnMut([DVec2; 2])) {
        self.obstacles.outlines(eye, range, add);
        self.doors.scenery.iter().for_each(|doors| doors.outlines(eye, range, add));
        self.walls().iter().for_each(|walls| walls.outlines(eye, range, add));
    }
}
