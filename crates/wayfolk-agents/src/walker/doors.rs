//! Closed doors on an agent's route that open for it.

use wayfolk_core::math::{max, min};
use wayfolk_core::{Body, DVec3, Map, VolumeId};

use super::state::Walker;
use crate::search::Ground;

/// An agent asks for a door from this many of its radii, and as far as it walks in this many seconds.
const CALL_RADII: f64 = 1.0;
const CALL_SECONDS: f64 = 0.25;
/// It waits this many radii from the door.
const STANDOFF: f64 = 0.25;
/// One whose centre is within this many radii of a door stands in it.
const IN_DOORWAY: f64 = 0.98;

impl Walker {
    /// Asks for the door that it is coming to, and gives how far it may walk if one within `range` is not yet open.
    #[inline]
    pub fn room_before_door(&mut self, ground: &Ground<impl Map>, range: f64) -> Option<f64> {
        ground.map.features().doors.filter(|doors| doors.has_openable())?;
        let corners = self.route.rest().take_while(|corner| corner.link().is_none());
        let found = self.door_along(ground, &mut corners.map(|corner| corner.point()), range);
        self.call_door(ground, found?)
    }

    /// The same for a walk in a unit direction, which is no route's.
    pub fn room_before_door_toward(&mut self, ground: &Ground<impl Map>, way: DVec3, range: f64) -> Option<f64> {
        let found = self.door_along(ground, &mut std::iter::once(self.point() + way * range), range);
        self.call_door(ground, found?)
    }

    /// Whether a door within `range` must be a wall to it, since it would open for it but has not yet.
    #[inline]
    pub fn is_shut_out(&self, ground: &Ground<impl Map>, range: f64) -> bool {
        let doors = ground.map.features().doors.filter(|doors| doors.has_openable());
        let Some((doors, open_doors)) = doors.zip(ground.open_doors) else { return false };
        let finds = |radius: f64| {
            let (mut traveler, mut found) = (ground.traveler, [false; 2]);
            traveler.body = Body::new(radius as f32, traveler.body.height);
            doors.along(traveler, self.point(), self.point(), &mut |span| {
                found[usize::from(open_doors.is_open(span.door))] |= span.opens;
            });
            found
        };
        // One that a door has closed on must be able to leave it.
        finds(ground.radius() + range) == [true, false] && finds(IN_DOORWAY * ground.radius()) == [false; 2]
    }

    fn call_range(&self, ground: &Ground<impl Map>) -> f64 {
        CALL_RADII * ground.radius() + CALL_SECONDS * self.speed
    }

    /// Of the doors in range, the nearest that is closed, or else the nearest: whether it is open, and how far it is.
    fn door_along(
        &self,
        ground: &Ground<impl Map>,
        corners: &mut dyn Iterator<Item = DVec3>,
        range: f64,
    ) -> Option<(bool, f64, VolumeId)> {
        let doors = ground.map.features().doors.filter(|doors| doors.has_openable())?;
        let open_doors = ground.open_doors?;
        let range = max(range, self.call_range(ground));
        let mut nearest = None;
        let (mut from, mut walked) = (self.point(), 0.0);
        for corner in corners {
            let length = ground.map.distance(from, corner);
            let to = if walked + length > range { from.lerp(corner, (range - walked) / length) } else { corner };
            doors.along(ground.traveler, from, to, &mut |span| {
                let found = (open_doors.is_open(span.door), walked + span.enter, span.door);
                if span.opens && nearest.is_none_or(|nearest| found < nearest) {
                    nearest = Some(found);
                }
            });
            (from, walked) = (corner, walked + length);
            if walked >= range {
                break;
            }
        }
        nearest
    }

    fn call_door(
        &mut self,
        ground: &Ground<impl Map>,
        (is_open, distance, door): (bool, f64, VolumeId),
    ) -> Option<f64> {
        if distance <= self.call_range(ground) || is_open {
            self.occasional.or_default().door = Some(door);
        }
        (!is_open).then(|| distance - min(STANDOFF * ground.radius(), distance))
    }
}
