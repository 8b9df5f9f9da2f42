//! The optional parts of a map. Each is a small trait, which a map hands out in its [`Features`].

use glam::DVec3;

use super::{Body, ChangeLog, Place};
use crate::markup::{Element, Mark, MarkError, MarkId};
use crate::{Blackboard, Link, LinkId, Occluder, Traveler, VolumeId};

/// What a map has beyond ground to walk on. Start from the default, which is nothing, and set the fields that apply.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Features<'a> {
    /// Off-mesh links.
    pub links: Option<&'a dyn Links>,
    /// Ground that costs more or less than other ground.
    pub costs: Option<&'a dyn Costs>,
    /// Doors.
    pub doors: Option<&'a dyn Doors>,
    /// Where it has changed. Without this, every agent checks its route after each edit.
    pub edits: Option<&'a dyn Edits>,
    /// Marks.
    pub marks: Option<&'a dyn Marks>,
    /// Named rules for filters. Without this, a filter's rule is ignored.
    pub rules: Option<&'a dyn Rules>,
    /// Walls that do not already stand back by a body's radius.
    pub wall_margin: Option<&'a dyn WallMargin>,
    /// Names for cells whose numbers depend on the map's history.
    pub cell_names: Option<&'a dyn CellNames>,
    /// The walls that block sight. Without this, whatever stops a straight walk does.
    pub occluder: Option<&'a dyn Occluder>,
    /// That of a world's moving platforms, which blocks sight beside all else.
    #[doc(hidden)]
    pub moving_scenery: Option<&'a dyn Occluder>,
}

impl<'a> Features<'a> {
    /// The map's marks, in the order of their ids. There are none on a map that holds no markup.
    pub fn all_marks(&self) -> &'a [Mark] {
        self.marks.map_or(&[], Marks::all)
    }
}

/// A map's off-mesh links.
pub trait Links {
    /// A link that the map's routes name.
    fn link(&self, id: LinkId) -> Option<Link>;

    /// Whether a route that crosses from `from` to `to`, by the link that `to` names, may still do so.
    fn can_cross(&self, _traveler: Traveler<'_>, _from: Place, to: Place) -> bool {
        to.link().and_then(|link| self.link(link)).is_some()
    }

    /// Whether any link is a teleporter, so that a route may be shorter than the straight line.
    fn has_teleporters(&self) -> bool {
        false
    }

    /// No walk from `from` to a teleporter is shorter than this.
    fn distance_to_teleporter(&self, _from: DVec3) -> f64 {
        if self.has_teleporters() { 0.0 } else { f64::INFINITY }
    }
}

/// What a unit of walking costs.
pub trait Costs {
    /// The least and the greatest cost of any ground that the traveler may enter.
    fn range(&self, traveler: Traveler<'_>) -> [f32; 2];

    /// The greatest cost that a straight walk pays. Ground that it only grazes does not count.
    fn highest(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> f32;
}

/// Where a straight walk touches a closed door.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DoorSpan {
    /// The door.
    pub door: VolumeId,
    /// The distance along the walk at which the body first touches it. It is 0 if it does from the start.
    pub enter: f64,
    /// Whether the traveler's [`DoorRule`](crate::DoorRule) lets it through.
    pub opens: bool,
}

/// A map's closed doors.
pub trait Doors {
    /// Whether any closed door is one that agents open.
    fn has_openable(&self) -> bool;

    /// Calls `visit` for each closed door that a body touches on a straight walk, which may have no length.
    fn along(&self, traveler: Traveler<'_>, from: DVec3, to: DVec3, visit: &mut dyn FnMut(DoorSpan));

    /// Gives `add` each closed door's convex parts: the outline at the bottom, and the height.
    fn outlines(&self, add: &mut dyn FnMut(VolumeId, &[DVec3], f64));
}

/// A map that changes while agents are on it.
pub trait Edits {
    /// Its latest changes.
    fn log(&self) -> &ChangeLog;

    /// Where to put a body at `point`, when a change has removed the ground under it. With none, it walks out along its
    /// next path.
    fn move_clear(&self, _traveler: Traveler<'_>, _point: DVec3) -> Option<Place> {
        None
    }

    /// For a goal that is cut off: a point on the traveler's side of something that the game has put between the two,
    /// and may take away again.
    fn obstruction(&self, _traveler: Traveler<'_>, _from: Place, _goal: DVec3) -> Option<DVec3> {
        None
    }

    /// Whether a body at this place is up against something that the game put there, and may take away again.
    fn may_clear(&self, _traveler: Traveler<'_>, _place: Place) -> bool {
        false
    }
}

/// A map's marks.
pub trait Marks {
    /// All of them, in the order of their ids.
    fn all(&self) -> &[Mark];

    /// A number that changes whenever they do.
    fn revision(&self) -> u64;

    /// Calls `visit` with each mark on the triangle, or on the nearest edge, at a place, oldest first.
    fn at(&self, place: Place, element: Element, visit: &mut dyn FnMut(&Mark));

    /// Puts some values on the map at a place. They are added to the small mark that is there, or else make a new one.
    fn write(&mut self, place: Place, values: &Blackboard) -> Result<MarkId, MarkError>;
}

/// The rules that a filter may name.
pub trait Rules {
    /// Whether there is one of this name.
    fn has_rule(&self, name: &str) -> bool;
}

/// For a map whose walls are where a body's centre stops, and not its edge.
pub trait WallMargin {
    /// How far a crowd keeps the centre of such a body from them.
    fn wall_margin(&self, body: Body) -> f64;
}

/// For snapshots of a map whose cells are numbered in the order in which edits made them.
pub trait CellNames {
    /// A name for a cell that is the same in every equal map.
    fn name_of(&self, body: Body, cell: u32) -> u64;

    /// The cell with a name. For a name that no cell has, any number will do.
    fn cell_named(&self, body: Body, name: u64) -> u32;

    /// Whether another release may have baked the map that gave these changes from the same level as this one, given
    /// that bodies stood at `feet`.
    fn is_same_level(&self, _changes: &[u8], _feet: &[DVec3]) -> bool {
        false
    }
}
