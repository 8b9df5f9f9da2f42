//! Closed doors on an agent's route that open for it.

use wayfolk_core::Map;
use wayfolk_core::math::{max, min};

use super::state::Walker;
use crate::search::Ground;

/// An agent asks for a door from this many of its radii, and as far as it walks in this many seconds.
const CALL_RADII: f64 = 1.0;
const CALL_SECONDS: f64 = 0.25;
/// It waits this many radii from the door.
const STANDOFF: f64 = 0.25;

impl Walker {
    /// Asks for the door that it is coming to, and gives how far it may walk if one within `range` is not yet open.
    #[inline]
    pub fn room_before_door(&mut self, ground: &Ground<impl Map>, range: f64) -> Option<f64> {
        let doors = ground.map.features().doors.filter(|doors| doors.has_openable())?;
        let open_doors = ground.open_doors?;
        let call_range = CALL_RADII * ground.radius() + CALL_SECONDS * self.speed;
        let range = max(range, call_range);
        // Of the doors in range, the nearest that is closed, or else the nearest.
        let mut nearest = None;
        let (mut from, mut walked) = (self.point(), 0.0);
        for corner in self.route.rest().take_while(|corner| corner.link().is_none()) {
            let length = ground.map.distance(from, corner.point());
            let to = if walked + length > range {
                from.lerp(corner.point(), (range - walked) / length)
            } else {
                corner.point()
            };
            doors.along(ground.traveler, from, to, &mut |span| {
                let found = (open_doors.is_open(span.door), walked + span.enter, span.door);
                if span.opens && nearest.is_none_or(|nearest| found < nearest) {
                    nearest = Some(found);
                }
            });
            (from, walked) = (corner.point(), walked + length);
            if walked >= range {
                break;
            }
        }
        let (is_open, distance, door) = nearest?;
        if distance <= call_range || is_open {
            self.occasional.or_default().door = Some(door);
        }
        (!is_open).then(|| distance - min(STANDOFF * ground.radius(), distance))
    }
}
