//! What a body is asked to do, what it reports back, and what it keeps from step to step.

use wayfolk_core::math::{min, xz};
use wayfolk_core::{DVec2, Vec2, stored};

use super::claim::{Claim, Standing};
use super::disc::{Disc, Kind};
use crate::pose::Pose;

/// Getting on at less than this share of its speed is a stall.
pub(crate) const STALL: f32 = 0.15;
/// How many bodies that it may touch a body remembers. With more than that, it looks for them in every step.
pub(super) const CONTACTS: usize = 7;
/// Sizes and speeds are held to this, so that their squares and products fit an `f32`.
const HUGE: f64 = 1e9;

/// A body's size and its limits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Build {
    pub kind: Kind,
    pub radius: f32,
    pub height: f32,
    pub speed: f64,
    /// By default it reaches its speed in a quarter of a second.
    pub acceleration: Option<f64>,
    /// In radians a second. By default, one and a half turns.
    pub turn_rate: Option<f64>,
    pub turn_radius: f64,
    /// The crowd chooses its velocity, but does not move it.
    pub is_moved_by_host: bool,
    pub flies: bool,
}

/// Which way a body turns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Facing {
    /// It keeps its heading, even while it makes way.
    #[default]
    Kept,
    /// The way that it goes. Until it faces that way, it goes slowly.
    Forward,
    /// Along this unit vector, whichever way it goes.
    Toward(Vec2),
}

stored!(enum Facing { 0 => Kept {}, 1 => Forward {}, 2 => Toward { 0: direction } } else Self::Kept);

/// What a body's owner wants of it until it next steers. The default is to stand idle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Intent {
    pub velocity: Vec2,
    /// How fast it rises, on a map with no ground to follow.
    pub climb: f32,
    /// The offset of the point that it heads for, if there is one.
    pub aim: Option<Vec2>,
    /// The offset of a point that it must be able to reach, however near to a wall that is.
    pub spot: Option<Vec2>,
    /// The seconds until it stops. What lies beyond is not in its way.
    pub stops_in: Option<f32>,
    /// With none it is idle, and makes way for all.
    pub claim: Option<Claim>,
    pub facing: Facing,
    /// How wide it takes its next corner. It is positive for a turn from +X toward +Z.
    pub lane: f32,
    /// For a vehicle: the curvature to hold, whoever is near. It reverses if its velocity points backward.
    pub curvature: Option<f32>,
    /// Ground that costs more than this is a wall.
    pub max_cost: Option<f32>,
    /// So are closed doors, even those that would open for it.
    pub is_shut_out: bool,
    pub group: u32,
    pub is_settled: bool,
    pub is_gathered: bool,
    pub is_emerging: bool,
    pub stalled_for: f32,
    /// It has no post to go back to after making way.
    pub is_adrift: bool,
    /// Its velocity changes at once.
    pub is_abrupt: bool,
    /// It must steer again in the next step.
    pub is_eager: bool,
    /// Its owner has more to do, so it must not sleep.
    pub is_busy: bool,
}

/// What was last in a body's way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Hindrance {
    #[default]
    None,
    Wall,
    /// The body of this slot.
    Body(u32),
}

stored!(enum Hindrance { 0 => None {}, 1 => Wall {}, 2 => Body { 0: slot } } else Self::None);

/// What a body found when it last steered.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Feedback {
    pub hindrance: Hindrance,
    /// The slot of a body that it must make way for, but has no room to.
    pub wedged_by: Option<u32>,
    /// How wide it must take its next corner, to leave room for those on its inside.
    pub lane: f32,
    pub has_met_wall: bool,
    /// It is close to a body that does not give way.
    pub is_by_fixed_body: bool,
    /// It is close to a body of its own group that has settled.
    pub is_by_settled_fellow: bool,
}

stored!(struct Feedback { hindrance, wedged_by, lane, has_met_wall, is_by_fixed_body, is_by_settled_fellow });

/// Where an idle body stood before it made way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Post {
    /// From the body to there.
    pub offset: Vec2,
    /// The seconds since it last made way.
    pub calm_for: f32,
}

stored!(struct Post { offset, calm_for });

/// The part of a body that the others do not see.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct State {
    /// The velocity that it has steered for. For a vehicle, the signed speed and the curvature.
    pub(super) target: Vec2,
    pub(super) climb: f32,
    pub(super) acceleration: f32,
    pub(super) turn_rate: f32,
    pub(super) turn_radius: f32,
    /// The unit vector that it turns to, or zero.
    pub(super) turns_to: Vec2,
    pub(super) max_cost: Option<f32>,
    pub(super) is_shut_out: bool,
    /// The seconds since it steered.
    pub unsteered_for: f32,
    /// The rows of the bodies that it may touch before it steers again.
    pub(super) contacts: [u32; CONTACTS],
    /// More than `CONTACTS` if they are not known.
    pub(super) contact_count: u8,
    pub(super) is_abrupt: bool,
    pub(super) is_moved_by_host: bool,
    /// It must mind walls in every step, since the map's slide does not keep its margin from them.
    pub(super) is_by_wall: bool,
    /// Then, the offset of its intent's spot.
    pub(super) spot: Option<Vec2>,
    /// How far its owner has moved it since the last step.
    pub(super) shift: Vec2,
    pub post: Option<Post>,
    /// The seconds for which it has been pressed, and has not got out of the way.
    pub(super) pinned_for: f32,
    pub feedback: Feedback,
}

stored!(struct State {
    target, climb, acceleration, turn_rate, turn_radius, turns_to, max_cost, is_shut_out, unsteered_for, contacts,
    contact_count, is_abrupt, is_moved_by_host, is_by_wall, spot, shift, post, pinned_for, feedback
});

impl State {
    pub fn acceleration(&self) -> f32 {
        self.acceleration
    }

    pub fn turn_rate(&self) -> f32 {
        self.turn_rate
    }

    pub(super) fn forget_contacts(&mut self) {
        self.contact_count = u8::MAX;
    }

    /// Takes what lasts of an intent until the body steers again.
    #[inline]
    pub(super) fn accept(&mut self, disc: &mut Disc, intent: &Intent) {
        self.climb = intent.climb;
        self.is_abrupt = intent.is_abrupt;
        self.max_cost = intent.max_cost;
        self.is_shut_out = intent.is_shut_out;
        self.turns_to = if let Facing::Toward(direction) = intent.facing { direction } else { Vec2::ZERO };
        disc.group = intent.group;
        disc.is_settled = intent.is_settled;
        disc.is_gathered = intent.is_gathered;
        disc.is_emerging = intent.is_emerging;
    }

    /// Takes on a build and a pose. It tells whether the body has changed in a way that its neighbours must notice.
    pub(super) fn adopt(&mut self, disc: &mut Disc, build: &Build, pose: &Pose) -> bool {
        let [radius, height, speed] =
            [build.radius.into(), build.height.into(), build.speed].map(|amount: f64| min(amount, HUGE) as f32);
        self.acceleration = min(build.acceleration.unwrap_or(4.0 * build.speed), HUGE) as f32;
        self.turn_rate = min(build.turn_rate.unwrap_or(3.0 * std::f64::consts::PI), HUGE) as f32;
        self.turn_radius = min(build.turn_radius, HUGE) as f32;
        self.is_moved_by_host = build.is_moved_by_host;
        if disc.kind != build.kind {
            self.target = Vec2::ZERO;
            self.post = None;
            self.feedback = Feedback::default();
            disc.wish = Vec2::ZERO;
            disc.is_settled = false;
            disc.is_gathered = false;
            disc.is_emerging = false;
            disc.deference = 0;
            disc.set_heading(Vec2::ZERO);
            let standing = if build.kind == Kind::Kinematic { Standing::Heedless } else { Standing::Idle };
            disc.claim = Claim::of_standing(standing, disc.slot);
        }
        let has_changed = (disc.kind, disc.radius, disc.height, disc.speed, disc.at)
            != (build.kind, radius, height, speed, pose.point());
        self.note_shift(xz(pose.point() - disc.at));
        *disc = Disc { at: pose.point(), kind: build.kind, radius, height, speed, flies: build.flies, ..*disc };
        if build.kind != Kind::Kinematic {
            disc.velocity = pose.velocity;
        }
        has_changed
    }

    /// Turns all its directions, as its platform has turned.
    pub(super) fn turn(&mut self, disc: &mut Disc, turn: impl Fn(Vec2) -> Vec2) {
        let own = [&mut disc.velocity, &mut disc.wish, &mut self.turns_to].into_iter();
        let target = (disc.kind != Kind::Vehicle).then_some(&mut self.target);
        own.chain(target)
            .chain(&mut self.spot)
            .chain(self.post.as_mut().map(|post| &mut post.offset))
            .for_each(|it| *it = turn(*it));
    }

    fn note_shift(&mut self, shift: DVec2) {
        if shift == DVec2::ZERO {
            return;
        }
        let shift = shift.clamp_length_max(HUGE).as_vec2();
        self.shift += shift;
        // Whoever puts an idle body somewhere else means it to stay there.
        match &mut self.post {
            Some(post) if self.is_moved_by_host => post.offset -= shift,
            post => *post = None,
        }
    }
}
