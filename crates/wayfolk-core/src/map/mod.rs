//! The trait through which agents use every kind of map.

mod body;
mod changes;
mod features;
mod place;

use glam::{DVec2, DVec3};

pub use self::body::{Body, BodyError};
pub use self::changes::{Change, ChangeCursor, ChangeLog};
pub use self::features::{CellNames, Costs, DoorSpan, Doors, Edits, Features, Links, Marks, Rules, WallMargin};
pub use self::place::Place;
use crate::markup::Explorer;
use crate::way::LoadError;
use crate::{Outcome, Traveler};

/// The default [`Map::cast`] halves the line this many times, which finds the end to 1/65,536 of its length.
const CAST_BISECTIONS: u32 = 16;

/// What an agent needs from the ground it walks on.
///
/// Four methods are required: [`locate`](Self::locate), [`plan`](Self::plan), [`slide`](Self::slide) and
/// [`is_clear`](Self::is_clear). A map is not changed by queries,
/// and gives the same answer to the same question.
pub trait Map {
    /// Memory that searches reuse. Its contents never affect a result.
    type Scratch: Default;

    /// The size of an agent that states none.
    fn default_body(&self) -> Body {
        Body::default()
    }

    /// Makes the map ready for a body of this size. The other methods take only sizes that were prepared.
    fn prepare(&mut self, _body: Body) -> Result<(), BodyError> {
        Ok(())
    }

    /// Whether the map is ready for a body of this size.
    fn check(&self, _body: Body) -> Result<(), BodyError> {
        Ok(())
    }

    /// Where a body at `point` stands, if it is on the map or close to it.
    fn locate(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place>;

    /// The place nearest to `point`, however far that is.
    fn nearest(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        self.locate(traveler, point)
    }

    /// Finds a path. It replaces `route` with the corners of a path from `from` to `to`, beginning with `from`.
    fn plan(
        &self,
        scratch: &mut Self::Scratch,
        traveler: Traveler<'_>,
        from: Place,
        to: DVec3,
        route: &mut Vec<Place>,
    ) -> Outcome;

    /// What the last [`plan`](Self::plan) in `scratch` cost, for a world's planning budget. A unit is about 50 ns of
    /// search, counted in steps and never read from a clock. By default every plan costs 1,000.
    fn work(&self, _scratch: &Self::Scratch) -> u64 {
        1000
    }

    /// What the last [`plan`](Self::plan) in `scratch` costs to walk. By default there is none, and its length counts.
    fn planned_cost(&self, _scratch: &Self::Scratch) -> Option<f64> {
        None
    }

    /// Moves by `displacement`, along any wall in the way, and never off the map.
    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place;

    /// Whether a straight walk from `from` reaches `to`, on the floor that `to` stands on.
    fn is_clear(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> bool;

    /// A raycast along the ground: where a straight walk from `from` toward `to` stops. By default it is found by
    /// bisection, with `is_clear`.
    fn cast(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3 {
        if self.is_clear(traveler, from, to) {
            return to;
        }
        let mut clear = from.point();
        let mut blocked = to;
        for _ in 0..CAST_BISECTIONS {
            let middle = clear.midpoint(blocked);
            if self.is_clear(traveler, from, middle) {
                clear = middle;
            } else {
                blocked = middle;
            }
        }
        clear
    }

    /// For a crowd: adds the walls of a place's own floor that are within `range`, as ends in x and z. From the first
    /// end to the second, [`DVec2::perp`] points to the ground. By default there are none.
    fn walls_near(
        &self,
        _scratch: &mut Self::Scratch,
        _traveler: Traveler<'_>,
        _place: Place,
        _range: f64,
        _walls: &mut Vec<[DVec2; 2]>,
    ) {
    }

    /// A number that changes whenever the map does. An agent that sees it change checks that it is still on the map,
    /// and that its route is still clear.
    fn revision(&self) -> u64 {
        0
    }

    /// The length of a straight walk between two neighbouring corners of a route. By default it is horizontal.
    fn distance(&self, from: DVec3, to: DVec3) -> f64 {
        crate::math::xz(to - from).length()
    }

    /// The unit vector from the feet to the head of a character at a place. It is none, by default, on a map where all
    /// stand upright.
    fn normal(&self, _place: Place) -> Option<DVec3> {
        None
    }

    /// What else the map has: links, costs, doors, marks and so on. By default it has none of them.
    fn features(&self) -> Features<'_> {
        Features::default()
    }

    /// Its marks, for agents that write on the map.
    fn marks_mut(&mut self) -> Option<&mut dyn Marks> {
        None
    }

    /// As [`plan`](Self::plan), but `explorer` is shown the marks along the path, and may turn aside to one.
    fn explore(
        &self,
        scratch: &mut Self::Scratch,
        traveler: Traveler<'_>,
        ends: (Place, DVec3),
        explorer: &mut dyn Explorer,
        route: &mut Vec<Place>,
    ) -> Outcome {
        crate::markup::explore_route((self, scratch), traveler, ends, explorer, route)
    }

    /// For snapshots: a hash of the map as it was made or loaded, which no change alters.
    fn base_hash(&self) -> u64 {
        0
    }

    /// For snapshots: how the map differs from its base. Equal maps give equal bytes, whatever led to them.
    fn save_changes(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Becomes the map of the same base that gave these [`save_changes`](Self::save_changes). If it fails, it changes
    /// nothing.
    fn restore_changes(&mut self, _changes: &[u8]) -> Result<(), LoadError> {
        Ok(())
    }

    /// Takes on the [`save_changes`](Self::save_changes) of a map with another base, as far as they apply to this one.
    /// If it fails, it changes nothing. By default it is [`restore_changes`](Self::restore_changes).
    fn carry_over_changes(&mut self, changes: &[u8]) -> Result<(), LoadError> {
        self.restore_changes(changes)
    }
}
