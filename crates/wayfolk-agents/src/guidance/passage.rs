//! Finds out whether an agent is in a passage with no room for two, which gives it the right of way.

use wayfolk_core::math::max;
use wayfolk_core::{DVec3, Map};

use super::follower::{Aim, Follower};
use crate::geometry::{level, room_along, wall_margin};

/// It looks for walls only once others cost it this share of its speed, so a walk in the open casts nothing.
const CONTESTED: f32 = 0.1;
/// The seconds for which it keeps the right of way after the passage, to get through those who wait.
const KEPT: f32 = 1.5;
/// The seconds by which its claim is then ahead. It is bounded, so the other side gets its turn.
pub(super) const LEAD: f64 = 40.0;

impl<M: Map> Follower<'_, M> {
    #[inline]
    pub(super) fn is_emerging(&self) -> bool {
        self.course.emerging_for > 0.0
    }

    #[inline]
    pub(super) fn note_passage(&mut self, aim: Option<Aim>) {
        let Some(aim) = aim.filter(|_| self.course.jam > CONTESTED || self.is_emerging()) else { return };
        let left = max(self.course.emerging_for - self.elapsed() as f32, 0.0);
        self.course.emerging_for = if self.is_in_passage(aim) { KEPT } else { left };
    }

    /// Whether it can move less than its own width across its course.
    fn is_in_passage(&self, aim: Aim) -> bool {
        let (map, traveler, place) = (self.ground.map, self.traveler(), self.walker.pose.place);
        let margin = wall_margin(map, traveler);
        let width = 2.0 * (self.ground.radius() + margin);
        let across = level(aim.offset.normalize_or_zero().perp()) * width;
        let room = |across: DVec3| room_along(map, traveler, place, across);
        let (one_way, enough) = (room(across), 0.99 * width);
        across != DVec3::ZERO && one_way < enough && one_way + room(-across) < enough
    }
}
