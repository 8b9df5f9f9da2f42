//! What only some agents have, some of the time.

use wayfolk_core::{AgentId, DVec3, LinkId, Target, Vec2, VolumeId, stored};

use crate::crossing::Crossing;
use crate::crowd::Claim;
use crate::face::Face;
use crate::search::Arc;

/// Where an agent is in the queue for a link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum LinkTurn {
    #[default]
    None,
    /// It waits this far from the entrance.
    Waiting(f32),
    /// It is next, and goes up to the entrance.
    Called,
}

stored!(enum LinkTurn { 0 => None {}, 1 => Waiting { 0: distance }, 2 => Called {} } else Self::None);

/// What a follow or a flee knows of its target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Chase {
    pub target: Option<DVec3>,
    /// Where the target was at the last plan.
    pub planned_for: Option<DVec3>,
    /// How near the target's body lets an agent that avoids come.
    pub least_distance: f64,
    pub velocity: Vec2,
    /// A straight walk leads to the target.
    pub is_direct: bool,
    /// The target that it last followed, and at what distance. It keeps its place there until it is sent elsewhere.
    pub ring: Option<(Target, f64)>,
    /// The offset from the target of its place among the other followers.
    pub station: Option<Vec2>,
    /// A squad has taken it in, and the target is its slot there.
    pub is_enlisted: bool,
}

stored!(struct Chase { target, planned_for, least_distance, velocity, is_direct, ring, station, is_enlisted });

/// An agent's wait for another to pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Yielding {
    pub to: AgentId,
    /// The claim that it presses others with, on the way to its refuge.
    pub claim: Claim,
    /// The other has passed when less than this is left of its route.
    pub passed_at: f64,
    /// The least that has been left of that, and the seconds since it was.
    pub least_left: f64,
    pub waited: f32,
    /// How much farther the other may walk. Its route can change, so that it never passes.
    pub allowance: f32,
    /// Where an idle agent goes back to.
    pub post: Option<DVec3>,
}

stored!(struct Yielding { to, claim, passed_at, least_left, waited, allowance, post });

/// A walk that is no part of an agent's order. The route is this walk's, and the order waits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Excursion {
    Yield(Yielding),
    /// Back to its post.
    Return(DVec3),
    /// Off ground that its filter forbids, which it ignores meanwhile.
    Exit,
    /// To a spot on its platform, where it waits until this gangway opens.
    Ride {
        link: LinkId,
        spot: DVec3,
    },
}

stored!(enum Excursion {
    0 => Yield { 0: yielding }, 1 => Return { 0: post }, 2 => Exit {},
    3 => Ride { link: link, spot: spot }
} else Self::Exit);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Occasional {
    pub crossing: Option<Crossing>,
    /// The number of the order under which it last entered a link.
    pub link_order: u64,
    pub link_turn: LinkTurn,
    /// A door that it needs open, until the world has seen to that.
    pub door: Option<VolumeId>,
    /// What it faces by its own setting, and by its order's.
    pub face: Option<Face>,
    pub order_face: Option<Face>,
    /// The unit direction that an agent outside the crowd has yet to finish turning to.
    pub turns_to: Option<wayfolk_core::DVec2>,
    pub chase: Chase,
    pub excursion: Option<Excursion>,
    /// The arcs that a vehicle has yet to drive, last first.
    pub manoeuvre: Vec<Arc>,
    /// The seconds for which a sidestep has found every way blocked.
    pub held_for: f64,
    /// The seconds of this step that it has left to walk, once it has a route.
    pub unspent: f64,
    /// The goal of the last order that ended short of it.
    pub missed_goal: Option<DVec3>,
    /// It uses a slot that it has claimed, and makes way for nobody.
    pub holds_ground: bool,
    /// How fast it flies upward.
    pub rise: f32,
    /// The platform that its order's points are on, and the gangway that it waits for.
    pub anchor: Option<u32>,
    pub awaited: Option<LinkId>,
}

stored!(struct Occasional {
    crossing, link_order, link_turn, door, face, order_face, turns_to, chase, excursion, manoeuvre, held_for, unspent,
    missed_goal, holds_ground, rise, anchor, awaited
});
