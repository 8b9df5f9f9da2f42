//! What each standard leaf takes, does and needs.

/// One of the functions that a world gives its trees, for an editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeafHelp {
    /// As a tree names it.
    pub name: &'static str,
    /// What follows the name. One in brackets may be left out, and a point is three numbers or a `$property`.
    pub parameters: &'static str,
    /// What it does, in a sentence or two.
    pub about: &'static str,
    pub(super) needs: Needs,
}

/// What a leaf fails for want of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Needs {
    Nothing,
    Number,
    Point,
    Near,
    Waypoints,
    Truth,
    Target,
    Sight,
    Range,
    Route,
    Seen,
    Heard,
    Sensed,
    Mark,
    Goal,
    Slot,
    Place,
}

const fn leaf(name: &'static str, parameters: &'static str, needs: Needs, about: &'static str) -> LeafHelp {
    LeafHelp { name, parameters, about, needs }
}

#[rustfmt::skip]
const LEAVES: &[LeafHelp] = &[
    leaf("GoTo", "point", Needs::Point, "Walks to a point. Succeeds when it stops by itself, even by giving up."),
    leaf("GoToStrict", "point", Needs::Point, "Walks to a point. Fails unless it reaches the point itself."),
    leaf("GoToLastSeen", "", Needs::Seen, "Walks to where it last saw its target."),
    leaf("GoToLastHeard", "", Needs::Heard, "Walks to where it last heard a noise."),
    leaf("GoToLastSensed", "", Needs::Sensed, "Walks to where it last saw or heard its target."),
    leaf("Flee", "[distance]", Needs::Target, "Runs from its target until it is so far away. Fails when cornered."),
    leaf("Patrol", "$waypoints, [pause]", Needs::Waypoints,
        "Walks a list of points for ever, and pauses so many seconds at each."),
    leaf("Wander", "point, radius, [pause], [longest pause]", Needs::Point,
        "Walks to random places round a point for ever."),
    leaf("Follow", "[distance]", Needs::Target, "Keeps near its target for ever."),
    leaf("Idle", "", Needs::Nothing, "Stops, and succeeds."),
    leaf("Turn", "degrees a second", Needs::Number, "Turns on the spot for ever."),
    leaf("FaceTarget", "", Needs::Target, "Faces its target from now on, whichever way it walks."),
    leaf("FaceAhead", "", Needs::Nothing, "Faces the way that it walks again."),
    leaf("SetSpeed", "speed", Needs::Number, "Sets its speed, in units a second."),
    leaf("MakeNoise", "range", Needs::Number, "Makes a noise that carries so far."),
    leaf("Set", "\"name\", value", Needs::Nothing, "Puts a value on its blackboard."),
    leaf("SawTargetWithin", "seconds", Needs::Seen, "Whether it saw its target so recently."),
    leaf("HeardNoiseWithin", "seconds", Needs::Heard, "Whether it heard a noise so recently."),
    leaf("SensedTargetWithin", "seconds", Needs::Sensed, "Whether it saw or heard its target so recently."),
    leaf("IsNear", "point, radius", Needs::Near, "Whether it is so near a point, in a straight line."),
    leaf("IsTrue", "$flag", Needs::Truth, "Whether an entry of its blackboard is true."),
    leaf("CanSeeTarget", "", Needs::Sight, "Whether its target is in range, in its field of view, and not hidden."),
    leaf("IsTargetInRange", "range", Needs::Range, "Whether its target is so near, in a straight line."),
    leaf("MoveTo", "point", Needs::Point, "Steers straight at a point, with no path."),
    leaf("MoveToTarget", "", Needs::Target, "Steers straight at its target, with no path."),
    leaf("MoveToTargetAvoiding", "", Needs::Route, "Steers along a path to its target. Fails if there is none."),
    leaf("FleeFromTarget", "", Needs::Nothing, "Steers straight away from its target, for as long as it has one."),
    leaf("March", "point, [\"formation\"], [spacing]", Needs::Point,
        "Marches to a point in a line, column, wedge, box or as_is, with all of its team who do the same."),
    leaf("Use", "\"name\", [seconds]", Needs::Slot,
        "Claims the best free slot of those marks, and uses it for so long, or until halted. Fails if none is free."),
    leaf("QueueFor", "\"name\", [seconds]", Needs::Slot, "As Use, but waits in line if no slot is free."),
    leaf("IsUsing", "", Needs::Nothing, "Whether it stands in a slot that it has claimed."),
    leaf("TakeCover", "[range]", Needs::Place, "Goes to the nearest place that is hidden from its target."),
    leaf("Flank", "[distance]", Needs::Place, "Goes round to its target's side or back, where it has a line of fire."),
    leaf("Strafe", "[distance]", Needs::Place, "Faces its target and steps to and fro round it, so far off, for ever."),
    leaf("Search", "[radius]", Needs::Sensed, "Goes to look into one place near where it last sensed its target."),
    leaf("SetGoal", "point", Needs::Point, "Sets the blackboard's goal, which it then walks to."),
    leaf("ClearGoal", "", Needs::Nothing, "Removes the blackboard's goal."),
    leaf("HasGoal", "", Needs::Goal, "Whether its blackboard has a goal."),
    leaf("SetGoalToMark", "\"name\", [range]", Needs::Mark,
        "Makes the nearest mark of that name its goal. Fails if there is none."),
    leaf("IsMarked", "\"name\"", Needs::Mark, "Whether the ground underfoot has that mark."),
    leaf("Learn", "", Needs::Nothing,
        "Copies the values of the marks underfoot to its blackboard. Fails if there are none."),
    leaf("Write", "\"name\"", Needs::Nothing, "Puts that entry of its blackboard on the map, where it stands."),
];

/// Every function of [`World::leaves`](crate::World::leaves).
pub fn leaf_help() -> &'static [LeafHelp] {
    LEAVES
}

pub(super) fn help_for(name: &str) -> Option<&'static LeafHelp> {
    LEAVES.iter().find(|leaf| leaf.name == name)
}
