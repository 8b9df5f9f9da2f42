// Wayfolk's C interface, for C11 and C++17. docs/c.md is its manual.
// `cargo xtask build-c` writes wayfolk.h from the library's source and header/frame.h. Edit those.
//
// CONVENTIONS
//
// Statuses. A call returns a WayfolkStatus, and writes its result through its last pointer. If it fails,
//   wayfolk_last_error() says why, and only a short buffer still gives a result. No panic leaves the library.
// Ids. An object is held by a small id, which is passed by value. Once the object is destroyed, its id gives
//   WAYFOLK_STATUS_STALE_ID. So do zeros, except as an agent's id. Objects may be destroyed in any order.
// Definitions. Start a struct from its wayfolk_default_* function if it has one, since zeros are not its defaults. A
//   null pointer to such a struct means its defaults.
// Optionals. Zeros are "not set". WAYFOLK_SET initialises one, and WAYFOLK_ASSIGN assigns one.
// Memory. The library copies what it keeps, but for a callback's context. The arrays and text of a result go to a
//   WayfolkBuffer, which may be null. Those that a callback is given last until it returns.
// Space. Y is up, times are in seconds and angles in radians. Text is UTF-8 that ends in a zero.
//
// WHAT MAY RUN AT ONCE
//
// Every id may be used from any thread, and calls on different objects may run at once.
// A map takes queries and changes from many threads at once. A change that meets a running query or step works on a
//   copy of the map, which later calls see. Calls that start during a change wait for it.
// A world, a lone agent, a cost field, a follower, a mover or a run serves one thread at a time. Another thread does
//   not wait, and gets WAYFOLK_STATUS_IN_USE.
// Several worlds may share a map, or a bound tree, and step at once.
// Leaves run on the thread that steps. Progress callbacks and surface rules may run on worker threads.
// The last error, and results that had no buffer, belong to the thread that made the call.

#ifndef WAYFOLK_H
#define WAYFOLK_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// As the `y` of a `WayfolkPoint`, it stands the point on the floor.
#define WAYFOLK_ON_GROUND ((double)NAN)

/// Initialises an optional: `WayfolkOptionalPoint goal = WAYFOLK_SET({1, 0, 2});`
#define WAYFOLK_SET(...) {true, __VA_ARGS__}

/// Assigns an optional, which it evaluates twice: `WAYFOLK_ASSIGN(def.radius, 0.3);`
#define WAYFOLK_ASSIGN(optional, ...) ((void)((optional).value = __VA_ARGS__, (optional).is_set = true))

/// Initialises a slice from an array, not a pointer: `WayfolkSliceF32 positions = WAYFOLK_SLICE(numbers);`
#define WAYFOLK_SLICE(array) {(array), sizeof(array) / sizeof((array)[0])}

// Every enum has 32 bits, whatever the compiler would choose.
#ifdef __cplusplus
#define WAYFOLK_ENUM(name) enum name : uint32_t
#else
#define WAYFOLK_ENUM(name) typedef uint32_t name; enum name
#endif

/// How an agent keeps clear of others.
WAYFOLK_ENUM(WayfolkAvoidance) {
    WAYFOLK_AVOIDANCE_NONE,
    /// It bends each step round whatever is ahead.
    WAYFOLK_AVOIDANCE_SIDESTEP,
    /// It is one of a world's crowd, in which nobody overlaps.
    WAYFOLK_AVOIDANCE_CROWD,
};

/// Which field of a value counts.
WAYFOLK_ENUM(WayfolkValueKind) {
    WAYFOLK_VALUE_KIND_NULL,
    WAYFOLK_VALUE_KIND_TRUTH,
    WAYFOLK_VALUE_KIND_NUMBER,
    WAYFOLK_VALUE_KIND_TEXT,
    WAYFOLK_VALUE_KIND_POINT,
    WAYFOLK_VALUE_KIND_AGENT,
    WAYFOLK_VALUE_KIND_ITEMS,
    WAYFOLK_VALUE_KIND_ENTRIES,
};

/// Which axis is up. What the library gives always has y up.
WAYFOLK_ENUM(WayfolkUp) {
    WAYFOLK_UP_Y,
    WAYFOLK_UP_Z,
};

/// What a brush takes at its points.
WAYFOLK_ENUM(WayfolkTip) {
    /// The nearest triangle or edge.
    WAYFOLK_TIP_SINGLE,
    /// What is within `radius` of each.
    WAYFOLK_TIP_SPHERE,
    /// What is within `radius` of the line through them.
    WAYFOLK_TIP_STROKE,
    /// All that is reached without crossing a sharper `crease`.
    WAYFOLK_TIP_FLOOD,
    /// What is in a box of `size` and `heading` round each.
    WAYFOLK_TIP_BOX,
};

/// What a mark covers: the ground itself, or the border and the lines between triangles.
WAYFOLK_ENUM(WayfolkElement) {
    WAYFOLK_ELEMENT_TRIANGLES,
    WAYFOLK_ELEMENT_EDGES,
};

/// Both find a cheapest path.
WAYFOLK_ENUM(WayfolkGridMethod) {
    WAYFOLK_GRID_METHOD_A_STAR,
    WAYFOLK_GRID_METHOD_JUMP_POINTS,
};

/// How an agent crosses: in an arc, out and down, up and across, or at once.
WAYFOLK_ENUM(WayfolkLinkKind) {
    WAYFOLK_LINK_KIND_JUMP,
    WAYFOLK_LINK_KIND_DROP,
    WAYFOLK_LINK_KIND_LADDER,
    WAYFOLK_LINK_KIND_TELEPORTER,
};

/// An agent that has no order is idle.
WAYFOLK_ENUM(WayfolkOrderKind) {
    WAYFOLK_ORDER_KIND_IDLE,
    WAYFOLK_ORDER_KIND_GO_TO,
    WAYFOLK_ORDER_KIND_PATROL,
    WAYFOLK_ORDER_KIND_WANDER,
    WAYFOLK_ORDER_KIND_FOLLOW,
    WAYFOLK_ORDER_KIND_FLEE,
};

/// The shape that those with one order keep as they go to its point.
WAYFOLK_ENUM(WayfolkFormation) {
    /// Each goes by itself.
    WAYFOLK_FORMATION_NONE,
    WAYFOLK_FORMATION_LINE,
    WAYFOLK_FORMATION_COLUMN,
    WAYFOLK_FORMATION_WEDGE,
    WAYFOLK_FORMATION_BOX,
    /// The shape that they stand in.
    WAYFOLK_FORMATION_AS_IS,
};

/// Where a query's candidates come from.
WAYFOLK_ENUM(WayfolkPlaceSource) {
    /// From `inner` to `range` away from `center`, which by default is the agent.
    WAYFOLK_PLACE_SOURCE_RING,
    /// The slots of the marks of a `name`, within `range` of the agent.
    WAYFOLK_PLACE_SOURCE_MARKS,
    /// Along the walls and obstacles within `range` of the agent.
    WAYFOLK_PLACE_SOURCE_COVER,
    WAYFOLK_PLACE_SOURCE_POINTS,
};

/// A number that is found for each candidate, where the agent would stand.
WAYFOLK_ENUM(WayfolkMeasure) {
    /// The cost of the agent's own walk there.
    WAYFOLK_MEASURE_WALK,
    /// The gap to the nearest other agent.
    WAYFOLK_MEASURE_ROOM,
    /// From here on they need a target. This is the straight distance to it.
    WAYFOLK_MEASURE_DISTANCE,
    /// The angle from its facing: 0 ahead of it, and π behind.
    WAYFOLK_MEASURE_BEARING,
    /// 1 if it could see the agent, 0.5 if only a shoulder, and otherwise 0.
    WAYFOLK_MEASURE_EXPOSURE,
    /// 1 if no wall and no other agent is between, and otherwise 0.
    WAYFOLK_MEASURE_LINE_OF_FIRE,
    /// How far it would have to walk.
    WAYFOLK_MEASURE_WALK_FROM,
    /// How near the agent's walk comes to it.
    WAYFOLK_MEASURE_BERTH,
};

/// How a navmesh is searched. A corridor is quicker to find, and may be a little longer.
WAYFOLK_ENUM(WayfolkMethod) {
    WAYFOLK_METHOD_SHORTEST,
    WAYFOLK_METHOD_CORRIDOR,
};

/// What every call returns. Unless it is `WAYFOLK_STATUS_OK`, `wayfolk_last_error` says more.
WAYFOLK_ENUM(WayfolkStatus) {
    /// The call did its work, and wrote its result.
    WAYFOLK_STATUS_OK,
    /// A pointer is null, or is not aligned for its type.
    WAYFOLK_STATUS_NULL_POINTER,
    /// An id names nothing: its object has been destroyed, or its agent despawned.
    WAYFOLK_STATUS_STALE_ID,
    /// An id names another kind of object, such as a grid where a navmesh is needed.
    WAYFOLK_STATUS_WRONG_KIND,
    /// A number is out of range, or text is not UTF-8.
    WAYFOLK_STATUS_INVALID_ARGUMENT,
    /// The result did not fit the buffer. See `WayfolkBuffer`.
    WAYFOLK_STATUS_SHORT_BUFFER,
    /// Another thread is using the object, or the call that made this callback is.
    WAYFOLK_STATUS_IN_USE,
    /// The library refused: a file is damaged, a level has no ground, a point is off the map, and so on.
    WAYFOLK_STATUS_FAILED,
    /// A bug in the library. Destroy the objects that the call was given.
    WAYFOLK_STATUS_PANICKED,
};

/// How a search ended. A partial path leads as near to the goal as it can, and the last two have no points.
WAYFOLK_ENUM(WayfolkOutcome) {
    WAYFOLK_OUTCOME_COMPLETE,
    WAYFOLK_OUTCOME_PARTIAL,
    WAYFOLK_OUTCOME_START_OFF_MAP,
    WAYFOLK_OUTCOME_NO_PATH,
};

/// Why a path is partial.
WAYFOLK_ENUM(WayfolkShortfall) {
    /// No floor joins its ends.
    WAYFOLK_SHORTFALL_DISCONNECTED,
    /// A gap is too narrow or too low.
    WAYFOLK_SHORTFALL_TOO_NARROW,
    /// A closed door or the filter blocks it.
    WAYFOLK_SHORTFALL_FILTERED,
    /// It may lie in missing tiles.
    WAYFOLK_SHORTFALL_NOT_LOADED,
    WAYFOLK_SHORTFALL_GOAL_OFF_MAP,
};

/// Later releases may add causes.
WAYFOLK_ENUM(WayfolkCause) {
    WAYFOLK_CAUSE_NO_GROUND,
    WAYFOLK_CAUSE_TOO_STEEP,
    WAYFOLK_CAUSE_FACES_DOWN,
    WAYFOLK_CAUSE_TOO_LOW,
    WAYFOLK_CAUSE_TOO_NEAR_WALL,
    WAYFOLK_CAUSE_INSIDE_SOLID,
    WAYFOLK_CAUSE_OBSTACLE,
    WAYFOLK_CAUSE_CLOSED_DOOR,
    WAYFOLK_CAUSE_FILTERED,
    WAYFOLK_CAUSE_UNWALKABLE,
    WAYFOLK_CAUSE_PRUNED,
    WAYFOLK_CAUSE_NOT_LOADED,
    WAYFOLK_CAUSE_UNKNOWN,
    WAYFOLK_CAUSE_TOO_NARROW,
    WAYFOLK_CAUSE_STEP_TOO_HIGH,
    WAYFOLK_CAUSE_GAP,
    WAYFOLK_CAUSE_ONE_WAY,
    WAYFOLK_CAUSE_OUTSIDE_AIRSPACE,
    WAYFOLK_CAUSE_OUTSIDE_LIMITS,
    WAYFOLK_CAUSE_ENCLOSED,
};

/// What a file holds.
WAYFOLK_ENUM(WayfolkFileKind) {
    WAYFOLK_FILE_KIND_LEVEL,
    WAYFOLK_FILE_KIND_NAVMESH,
    WAYFOLK_FILE_KIND_GRID,
    WAYFOLK_FILE_KIND_SURFACE,
    WAYFOLK_FILE_KIND_TILES,
    WAYFOLK_FILE_KIND_VOXELS,
    WAYFOLK_FILE_KIND_SNAPSHOT,
    WAYFOLK_FILE_KIND_BRUSH,
};

/// What a part of a drawing shows.
WAYFOLK_ENUM(WayfolkPartKind) {
    /// The walkable ground of one area.
    WAYFOLK_PART_KIND_GROUND,
    /// The ground of one area that the filter or a closed door shuts off.
    WAYFOLK_PART_KIND_FORBIDDEN,
    WAYFOLK_PART_KIND_WALLS,
    WAYFOLK_PART_KIND_EDGES,
    WAYFOLK_PART_KIND_AREA,
    WAYFOLK_PART_KIND_COST_LAYER,
    WAYFOLK_PART_KIND_OBSTACLE,
    WAYFOLK_PART_KIND_OPEN_DOOR,
    WAYFOLK_PART_KIND_CLOSED_DOOR,
    WAYFOLK_PART_KIND_LINK,
    WAYFOLK_PART_KIND_MARK,
    WAYFOLK_PART_KIND_BODY,
    WAYFOLK_PART_KIND_ROUTE,
    WAYFOLK_PART_KIND_GOAL,
    WAYFOLK_PART_KIND_CONE,
    WAYFOLK_PART_KIND_LANE,
    WAYFOLK_PART_KIND_FREE_SLOTS,
    WAYFOLK_PART_KIND_HELD_SLOTS,
    WAYFOLK_PART_KIND_CANDIDATES,
    WAYFOLK_PART_KIND_REJECTED,
    WAYFOLK_PART_KIND_PLATFORM,
    WAYFOLK_PART_KIND_STOPS,
    WAYFOLK_PART_KIND_GANGWAYS,
    WAYFOLK_PART_KIND_AIRSPACE,
    WAYFOLK_PART_KIND_AIRWAYS,
};

/// The stages of a bake, in order.
WAYFOLK_ENUM(WayfolkBakeStage) {
    WAYFOLK_BAKE_STAGE_VOXELS,
    WAYFOLK_BAKE_STAGE_FOOTING,
    WAYFOLK_BAKE_STAGE_REGIONS,
    WAYFOLK_BAKE_STAGE_OUTLINES,
    WAYFOLK_BAKE_STAGE_FLOOR,
};

/// What a volume does.
WAYFOLK_ENUM(WayfolkVolumeRole) {
    /// Bodies keep their radius from it.
    WAYFOLK_VOLUME_ROLE_OBSTACLE,
    /// An obstacle while it is closed.
    WAYFOLK_VOLUME_ROLE_DOOR,
    /// The ground in it counts as an area.
    WAYFOLK_VOLUME_ROLE_AREA,
    /// The cost of an area is added to the ground's own.
    WAYFOLK_VOLUME_ROLE_COST_LAYER,
};

/// How a node stands.
WAYFOLK_ENUM(WayfolkNodeState) {
    /// It has had no turn since it was last reset. From a leaf it counts as failed.
    WAYFOLK_NODE_STATE_READY,
    WAYFOLK_NODE_STATE_RUNNING,
    WAYFOLK_NODE_STATE_SUCCEEDED,
    WAYFOLK_NODE_STATE_FAILED,
};

/// Why a follower planned.
WAYFOLK_ENUM(WayfolkReplanReason) {
    WAYFOLK_REPLAN_REASON_NO_ROUTE,
    WAYFOLK_REPLAN_REASON_EXPIRED,
    WAYFOLK_REPLAN_REASON_TARGET_MOVED,
    WAYFOLK_REPLAN_REASON_NAVIGATION_CHANGED,
    WAYFOLK_REPLAN_REASON_RETRY,
};

/// What its points are: both ends, two opposite corners along the axes, the corners in order, or the centre.
WAYFOLK_ENUM(WayfolkOutlineKind) {
    WAYFOLK_OUTLINE_KIND_SEGMENT,
    WAYFOLK_OUTLINE_KIND_RECTANGLE,
    WAYFOLK_OUTLINE_KIND_POLYGON,
    WAYFOLK_OUTLINE_KIND_CIRCLE,
};

/// A vertex's cost counts only if it forbids the vertex. Only edges that have marks are asked about.
WAYFOLK_ENUM(WayfolkFeatureKind) {
    WAYFOLK_FEATURE_KIND_VERTEX,
    WAYFOLK_FEATURE_KIND_TRIANGLE,
    WAYFOLK_FEATURE_KIND_EDGE,
};

/// What a tree calls a function for.
WAYFOLK_ENUM(WayfolkCallRole) {
    WAYFOLK_CALL_ROLE_ACTION,
    WAYFOLK_CALL_ROLE_CONDITION,
    /// An `entry`, a `step` or an `exit`.
    WAYFOLK_CALL_ROLE_CALLBACK,
    /// That of a `choice`.
    WAYFOLK_CALL_ROLE_SCORE,
    /// An action that was running has lost its turn.
    WAYFOLK_CALL_ROLE_HALT,
};

/// What a run needs from its host.
WAYFOLK_ENUM(WayfolkRunCallKind) {
    WAYFOLK_RUN_CALL_KIND_ACTION,
    WAYFOLK_RUN_CALL_KIND_CONDITION,
    WAYFOLK_RUN_CALL_KIND_CALLBACK,
    WAYFOLK_RUN_CALL_KIND_SCORE,
    /// Only for an action whose memory is not 0.
    WAYFOLK_RUN_CALL_KIND_HALT,
    /// A node's state has changed.
    WAYFOLK_RUN_CALL_KIND_CHANGED,
    /// The milliseconds to count for a timer that is starting.
    WAYFOLK_RUN_CALL_KIND_START,
    /// The milliseconds since a timer was last asked about.
    WAYFOLK_RUN_CALL_KIND_ELAPSED,
    /// A number from 0 to 1.
    WAYFOLK_RUN_CALL_KIND_RANDOM,
};

/// For an `exit` callback, how its node ended.
WAYFOLK_ENUM(WayfolkExit) {
    WAYFOLK_EXIT_NONE,
    WAYFOLK_EXIT_SUCCEEDED,
    WAYFOLK_EXIT_FAILED,
    WAYFOLK_EXIT_ABORTED,
};

/// How far a claim has got.
WAYFOLK_ENUM(WayfolkClaimState) {
    /// It waits in line, or is on its way there.
    WAYFOLK_CLAIM_STATE_QUEUEING,
    /// It holds a slot, and is on its way.
    WAYFOLK_CLAIM_STATE_GOING,
    /// It stands in its slot, and makes way for nobody.
    WAYFOLK_CLAIM_STATE_USING,
};

/// Each order ends with exactly one of the first four.
WAYFOLK_ENUM(WayfolkEventKind) {
    /// `flag` is set if it stopped at the nearest point that it could reach.
    WAYFOLK_EVENT_KIND_ARRIVED,
    /// It has a `reason`.
    WAYFOLK_EVENT_KIND_FAILED,
    WAYFOLK_EVENT_KIND_REPLACED,
    WAYFOLK_EVENT_KIND_CANCELLED,
    /// `number` is the waypoint, as for the next.
    WAYFOLK_EVENT_KIND_REACHED,
    WAYFOLK_EVENT_KIND_SKIPPED,
    /// `number` is the link, as for the next.
    WAYFOLK_EVENT_KIND_ENTERED_LINK,
    WAYFOLK_EVENT_KIND_LEFT_LINK,
    /// It has a `reason`, and maybe an `other`.
    WAYFOLK_EVENT_KIND_BLOCKED,
    /// `number` is the mark, and `flag` is set if it was taken.
    WAYFOLK_EVENT_KIND_DISCOVERED,
    /// `other` is who, if that is an agent, as for the next two.
    WAYFOLK_EVENT_KIND_SEEN,
    WAYFOLK_EVENT_KIND_LOST_SIGHT,
    WAYFOLK_EVENT_KIND_HEARD,
    /// A change to the map moved it.
    WAYFOLK_EVENT_KIND_DISPLACED,
    /// `number` is the door, as for the next.
    WAYFOLK_EVENT_KIND_OPENING_DOOR,
    WAYFOLK_EVENT_KIND_CLOSED_DOOR,
    /// `number` is the platform that it has called, and `stop` is where to.
    WAYFOLK_EVENT_KIND_WAITING,
};

/// Why an order failed; or from `Agent` on, what blocks an agent.
WAYFOLK_ENUM(WayfolkEventReason) {
    WAYFOLK_EVENT_REASON_NONE,
    WAYFOLK_EVENT_REASON_DISCONNECTED,
    WAYFOLK_EVENT_REASON_TOO_NARROW,
    WAYFOLK_EVENT_REASON_FILTERED,
    WAYFOLK_EVENT_REASON_NOT_LOADED,
    WAYFOLK_EVENT_REASON_GOAL_OFF_MAP,
    WAYFOLK_EVENT_REASON_START_OFF_MAP,
    WAYFOLK_EVENT_REASON_NO_PATH,
    WAYFOLK_EVENT_REASON_STUCK,
    WAYFOLK_EVENT_REASON_CORNERED,
    WAYFOLK_EVENT_REASON_TARGET_GONE,
    WAYFOLK_EVENT_REASON_AGENT,
    WAYFOLK_EVENT_REASON_WALL,
    WAYFOLK_EVENT_REASON_PLANNING,
    WAYFOLK_EVENT_REASON_OWN_SPEED,
};

/// A point or a direction in space, with y up.
typedef struct WayfolkVec3 {
    double x;
    double y;
    double z;
} WayfolkVec3;

/// A point whose `y` may be `WAYFOLK_ON_GROUND`. It then stands on the floor that is nearest to the agent's height, or
/// else to 0.
typedef WayfolkVec3 WayfolkPoint;

/// A finite number, 0 or more.
typedef double WayfolkAmount;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalF64 {
    bool is_set;
    double value;
} WayfolkOptionalF64;

/// A number from 0 to 255, such as an area's or a team's.
typedef uint8_t WayfolkByte;

/// An amount, or infinity.
typedef double WayfolkLimit;

/// One entry of a table.
typedef struct WayfolkEntryByteLimit {
    WayfolkByte key;
    WayfolkLimit value;
} WayfolkEntryByteLimit;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceEntryByteLimit {
    const struct WayfolkEntryByteLimit *data;
    size_t count;
} WayfolkSliceEntryByteLimit;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceByte {
    const WayfolkByte *data;
    size_t count;
} WayfolkSliceByte;

/// UTF-8 that ends in a zero, or null for none.
typedef const char *WayfolkText;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceText {
    const WayfolkText *data;
    size_t count;
} WayfolkSliceText;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalAmount {
    bool is_set;
    WayfolkAmount value;
} WayfolkOptionalAmount;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceVec3 {
    const struct WayfolkVec3 *data;
    size_t count;
} WayfolkSliceVec3;

/// Where a character will go, and what the ground costs it. By default it takes the map as it is.
typedef struct WayfolkFilter {
    /// By area: what a unit of walking costs, in place of the map's cost.
    WayfolkSliceEntryByteLimit costs;
    /// Areas to keep out of.
    WayfolkSliceByte forbid;
    /// Keep out of each area that has any of these flags.
    uint32_t forbid_flags;
    /// It passes the closed doors that open for any of these names.
    WayfolkSliceText keys;
    /// On a surface, in radians.
    WayfolkOptionalAmount max_slope;
    /// On a surface, a unit of walking costs one more than this on a wall.
    WayfolkOptionalAmount slope_penalty;
    /// On a surface, the name of a rule that it was given.
    WayfolkText rule;
    /// In the air, the least height above the ground, and the most.
    WayfolkOptionalAmount min_altitude;
    WayfolkOptionalAmount max_altitude;
    /// In the air, it keeps to the box round these points.
    WayfolkSliceVec3 inside;
} WayfolkFilter;

/// The settings of the sidestep.
typedef struct WayfolkSidestepDef {
    WayfolkAmount lookahead;
    /// What circles are grown by. By default it is the agent's own radius.
    WayfolkOptionalAmount agent_radius;
    /// The seconds that it stands blocked before it plans again.
    WayfolkAmount stuck_after;
} WayfolkSidestepDef;

/// An agent of a world. It is stale once the agent is despawned.
typedef struct WayfolkAgentId {
    /// Its slot in the world's poses. A later agent may have it.
    uint32_t index;
    /// How many agents had that slot before it.
    uint32_t generation;
} WayfolkAgentId;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalAgentId {
    bool is_set;
    WayfolkAgentId value;
} WayfolkOptionalAgentId;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalPoint {
    bool is_set;
    WayfolkPoint value;
} WayfolkOptionalPoint;

/// An agent, a point, or to face, a heading: the first of them that is set.
typedef struct WayfolkTarget {
    WayfolkOptionalAgentId agent;
    WayfolkOptionalPoint point;
    /// In radians: 0 is +Z, and π/2 is +X.
    WayfolkOptionalF64 heading;
} WayfolkTarget;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalByte {
    bool is_set;
    WayfolkByte value;
} WayfolkOptionalByte;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalLimit {
    bool is_set;
    WayfolkLimit value;
} WayfolkOptionalLimit;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalU64 {
    bool is_set;
    uint64_t value;
} WayfolkOptionalU64;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalU32 {
    bool is_set;
    uint32_t value;
} WayfolkOptionalU32;

/// The marks that an agent goes to or learns on its way, by the names of their values.
typedef struct WayfolkDiscovery {
    WayfolkSliceText take;
    WayfolkSliceText learn;
    WayfolkOptionalAmount within;
    WayfolkOptionalLimit forget_after;
    WayfolkOptionalU32 remember;
} WayfolkDiscovery;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalDiscovery {
    bool is_set;
    WayfolkDiscovery value;
} WayfolkOptionalDiscovery;

/// Any number but NaN.
typedef double WayfolkReal;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceValue {
    const struct WayfolkValue *data;
    size_t count;
} WayfolkSliceValue;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceEntryTextValue {
    const struct WayfolkEntryTextValue *data;
    size_t count;
} WayfolkSliceEntryTextValue;

/// One value of any kind.
typedef struct WayfolkValue {
    WayfolkValueKind kind;
    bool truth;
    WayfolkReal number;
    WayfolkText text;
    WayfolkVec3 point;
    WayfolkAgentId agent;
    WayfolkSliceValue items;
    WayfolkSliceEntryTextValue entries;
} WayfolkValue;

/// One entry of a table.
typedef struct WayfolkEntryTextValue {
    WayfolkText key;
    WayfolkValue value;
} WayfolkEntryTextValue;

/// Times are in seconds, and angles in radians.
typedef struct WayfolkAgentDef {
    /// Required. In a world it is put on the ground close by.
    WayfolkPoint position;
    /// In units a second.
    WayfolkAmount speed;
    /// 0 is +Z, and π/2 is +X.
    double heading;
    /// By default the map's.
    WayfolkOptionalF64 radius;
    WayfolkOptionalF64 height;
    /// It flies in its world's airspace, as a ball round its position.
    bool flies;
    WayfolkFilter filter;
    WayfolkAvoidance avoid;
    WayfolkSidestepDef sidestep;
    /// In a crowd it makes way for a higher one.
    WayfolkByte priority;
    /// In a crowd, the most that its velocity changes in a second. The default is four times its speed.
    WayfolkOptionalAmount acceleration;
    /// By default a crowd agent turns at 3π a second, and any other at once.
    WayfolkOptionalAmount turn_rate;
    /// Makes it a vehicle of the crowd, which takes curves no tighter than this.
    WayfolkOptionalAmount turn_radius;
    /// What it faces, whichever way it walks.
    WayfolkTarget face;
    /// The game moves it by its velocity, and answers with `wayfolk_agent_move_to`.
    bool moved_by_host;
    /// It waits on each link until `wayfolk_agent_finish_link`.
    bool host_crosses_links;
    /// It waits at each door that opens for it until `wayfolk_world_finish_opening`.
    bool host_opens_doors;
    /// From 0 to 63.
    WayfolkOptionalByte team;
    /// The teams whose members are its targets, as well as the blackboard's `target`.
    WayfolkSliceByte watches;
    /// Between two ticks of its tree, and between two looks for its targets. By default both happen in every step.
    WayfolkOptionalAmount think_interval;
    WayfolkOptionalAmount sense_interval;
    WayfolkOptionalLimit sight_range;
    /// The full width of its cone. By default it sees all round.
    WayfolkOptionalAmount field_of_view;
    /// The default is nine tenths of its height.
    WayfolkOptionalAmount eye_height;
    WayfolkOptionalLimit hearing_range;
    /// How near a goal counts as there, for steering leaves and when others are in the way. The default is 0.1.
    WayfolkOptionalAmount arrive_radius;
    /// Of its own random numbers. By default the world draws one.
    WayfolkOptionalU64 seed;
    WayfolkOptionalDiscovery discover;
    /// Its first entries. It walks to `goal`, and watches for `target`.
    WayfolkSliceEntryTextValue blackboard;
} WayfolkAgentDef;

/// How an airspace is found.
typedef struct WayfolkAirspaceDef {
    /// That of the default body. Any other is served too.
    WayfolkAmount radius;
    /// The size of the finest cells. The default is 1.25 radii.
    WayfolkOptionalAmount cell;
    /// Two opposite corners of where a body's centre may be. By default they are the level's, with room above it.
    WayfolkSliceVec3 bounds;
    uint32_t max_cells;
} WayfolkAirspaceDef;

/// The cost of a unit of walking in an area, and its flags. In a change, one that is not set stays.
typedef struct WayfolkArea {
    WayfolkOptionalF64 cost;
    WayfolkOptionalU32 flags;
} WayfolkArea;

/// One entry of a table.
typedef struct WayfolkEntryTextByte {
    WayfolkText key;
    WayfolkByte value;
} WayfolkEntryTextByte;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceEntryTextByte {
    const struct WayfolkEntryTextByte *data;
    size_t count;
} WayfolkSliceEntryTextByte;

/// How many of a bake's tiles are done.
typedef struct WayfolkProgress {
    uint32_t done;
    uint32_t total;
} WayfolkProgress;

/// A function of the host's, or with a null `function`, none. It reads `call`, fills `result`, which starts as zeros,
/// and returns true. It returns false if it has no result, or to give up. It must not throw or jump out.
typedef struct WayfolkCallbackProgressVoid {
    bool (*function)(void *context, const WayfolkProgress *call, void *result);
    void *context;
} WayfolkCallbackProgressVoid;

/// A function of the host's, or with a null `function`, none. It reads `call`, fills `result`, which starts as zeros,
/// and returns true. It returns false if it has no result, or to give up. It must not throw or jump out.
typedef struct WayfolkCallbackTextVoid {
    bool (*function)(void *context, const WayfolkText *call, void *result);
    void *context;
} WayfolkCallbackTextVoid;

/// How a level is baked. Lengths are in world units, after `scale`, and angles are in radians.
typedef struct WayfolkBakeDef {
    double radius;
    /// By default 1.8, or in proportion to a radius that is not in metres.
    WayfolkOptionalF64 height;
    /// The highest step. By default 0.4, or likewise in proportion.
    WayfolkOptionalF64 climb;
    /// The steepest slope.
    double slope;
    /// The width of a voxel column. By default it is half the radius.
    WayfolkOptionalF64 cell;
    WayfolkUp up;
    /// What the level is multiplied by.
    double scale;
    /// Leave out the floor inside closed pieces.
    bool solids;
    /// The area of the floor on each named object. A name that ends in `*` matches all that begin so.
    WayfolkSliceEntryTextByte areas;
    /// The objects that nobody stands on.
    WayfolkSliceText unwalkable;
    /// Islands of floor that are smaller are left out.
    double min_island_area;
    /// Keep only the island nearest to each.
    WayfolkSliceVec3 seeds;
    /// The range of bodies that the mesh serves. By default it follows the height and the climb.
    WayfolkOptionalF64 min_height;
    WayfolkOptionalF64 max_height;
    WayfolkOptionalF64 max_radius;
    /// Keep what explanations need.
    bool notes;
    /// A level that covers more voxel columns is refused.
    uint64_t max_columns;
    /// 0 is one for each core. The mesh does not depend on it.
    uint32_t threads;
    /// Called after each tile, on any of the bake's threads. False cancels the bake.
    WayfolkCallbackProgressVoid on_progress;
    /// Gets each remark on what may be wrong with the level.
    WayfolkCallbackTextVoid on_warning;
} WayfolkBakeDef;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalVec3 {
    bool is_set;
    WayfolkVec3 value;
} WayfolkOptionalVec3;

/// A shape, and the values to paint with it.
typedef struct WayfolkBrush {
    /// Required. It is itself a value, by default true. An eraser with an empty one takes every mark.
    WayfolkText name;
    /// Required.
    WayfolkTip tip;
    WayfolkOptionalAmount radius;
    WayfolkOptionalAmount crease;
    WayfolkOptionalVec3 size;
    WayfolkOptionalF64 heading;
    /// The value `area` makes the ground count as that area.
    WayfolkSliceEntryTextValue values;
    WayfolkElement on;
} WayfolkBrush;

/// What to draw. By default all is but the airways.
typedef struct WayfolkDrawDef {
    /// The walkable ground, its walls, and the edges within it.
    bool ground;
    /// Obstacles, doors, painted areas, cost layers and off-mesh links.
    bool edits;
    bool marks;
    /// Each agent's footprint and heading.
    bool bodies;
    /// What is left of each agent's route, and its goal.
    bool routes;
    /// What each agent sees, if it watches for anyone or its sight is limited.
    bool cones;
    /// The lanes of squads, and the slots of marks.
    bool tactics;
    /// For one agent, the candidates of its last query.
    bool queries;
    /// Moving platforms, with their stops and their gangways.
    bool platforms;
    /// An airspace's bounds and obstacles.
    bool airspace;
    /// The graph that flights are searched on.
    bool airways;
    /// The size whose ground is drawn, which the map must be prepared for. By default it is the map's own.
    WayfolkOptionalF64 radius;
    WayfolkOptionalF64 height;
    /// The ground that this forbids is drawn apart.
    WayfolkFilter filter;
} WayfolkDrawDef;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceU8 {
    const uint8_t *data;
    size_t count;
} WayfolkSliceU8;

/// A function of the host's, or with a null `function`, none. It reads `call`, fills `result`, which starts as zeros,
/// and returns true. It returns false if it has no result, or to give up. It must not throw or jump out.
typedef struct WayfolkCallbackTextSliceU8 {
    bool (*function)(void *context, const WayfolkText *call, WayfolkSliceU8 *result);
    void *context;
} WayfolkCallbackTextSliceU8;

/// The number that a link, a volume, a mark or a tile is known by.
typedef uint32_t WayfolkNumber;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceNumber {
    const WayfolkNumber *data;
    size_t count;
} WayfolkSliceNumber;

/// How a file is read. A reader takes no notice of the fields that do not apply to its format.
typedef struct WayfolkFileOptions {
    /// Supplies a file that this one names, such as a glTF buffer or a tileset, given its relative path.
    WayfolkCallbackTextSliceU8 resolve;
    /// Gets each remark on what may be wrong with the file.
    WayfolkCallbackTextVoid on_warning;
    /// What sizes are multiplied by.
    WayfolkOptionalF64 scale;
    /// Of a model, read only the nodes or objects of this name.
    WayfolkText node;
    WayfolkUp up;
    WayfolkOptionalU64 max_triangles;
    /// The Tiled or LDtk layers to read.
    WayfolkSliceText layers;
    /// In Tiled, tiles with this property are walls.
    WayfolkText property;
    /// In Tiled, a cell with no tile or with any other is a wall. Each is a global id less 1.
    WayfolkSliceNumber walkable_tiles;
    /// In LDtk, the values that are walls.
    WayfolkSliceNumber blocking_values;
    /// In Tiled, the property of a tile that gives its cell's cost.
    WayfolkText cost_property;
    /// In Tiled, makes one square cell of each tile, though the tiles are oblong.
    bool square_tiles;
    /// In Tiled, the path of the file that defines classes.
    WayfolkText project;
    /// In LDtk, the level or world to read.
    WayfolkText part;
    WayfolkOptionalU64 max_cells;
} WayfolkFileOptions;

/// Who flies.
typedef struct WayfolkFlightOptions {
    /// By default the airspace's own.
    WayfolkOptionalAmount radius;
    WayfolkFilter filter;
} WayfolkFlightOptions;

/// A point or a direction on the ground.
typedef struct WayfolkVec2 {
    double x;
    double z;
} WayfolkVec2;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceVec2 {
    const struct WayfolkVec2 *data;
    size_t count;
} WayfolkSliceVec2;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceSliceVec2 {
    const struct WayfolkSliceVec2 *data;
    size_t count;
} WayfolkSliceSliceVec2;

/// An outline of three or more corners, with holes that are cut out of it and of nothing else.
typedef struct WayfolkPlanPolygon {
    WayfolkSliceVec2 outline;
    WayfolkSliceSliceVec2 holes;
    /// For one of a plan's `areas`.
    WayfolkOptionalByte area;
} WayfolkPlanPolygon;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSlicePlanPolygon {
    const struct WayfolkPlanPolygon *data;
    size_t count;
} WayfolkSlicePlanPolygon;

/// A flat level. The ground is all that is in a floor and in no wall. Polygons may overlap.
typedef struct WayfolkFloorPlan {
    /// Required.
    WayfolkSlicePlanPolygon floors;
    WayfolkSlicePlanPolygon walls;
    /// Walls of no thickness, each through two or more points.
    WayfolkSliceSliceVec2 thin_walls;
    /// Where they overlap, the last counts.
    WayfolkSlicePlanPolygon areas;
} WayfolkFloorPlan;

/// A circle on the ground.
typedef struct WayfolkCircle {
    double x;
    double z;
    WayfolkAmount radius;
} WayfolkCircle;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceCircle {
    const struct WayfolkCircle *data;
    size_t count;
} WayfolkSliceCircle;

/// A new grid, and the circles that block it.
typedef struct WayfolkGridDef {
    /// The default is 1.
    WayfolkOptionalF64 cell_size;
    /// What is added to the radius of each circle. The default is 0.5.
    WayfolkOptionalAmount agent_radius;
    WayfolkSliceCircle obstacles;
    /// A larger grid is refused.
    WayfolkOptionalU64 max_cells;
} WayfolkGridDef;

/// How a grid is searched, and what is done about an end that is blocked or cut off.
typedef struct WayfolkGridPathOptions {
    /// A body that is wider than a cell takes whole cells.
    WayfolkAmount radius;
    /// Pull the path tight.
    bool smooth;
    /// A blocked end is replaced by the nearest walkable cell within this many cells.
    WayfolkLimit fallback_radius;
    WayfolkGridMethod method;
    /// Allow diagonal steps.
    bool diagonal;
    /// With no path to the goal, give the path to the nearest cell that can be reached.
    bool or_nearest;
} WayfolkGridPathOptions;

/// The limit on a path index, for each size.
typedef struct WayfolkIndexOptions {
    WayfolkLimit max_bytes;
} WayfolkIndexOptions;

/// Each end moves to the ground close by. With none there, the link is not used.
typedef struct WayfolkLink {
    /// Required.
    WayfolkLinkKind kind;
    /// Required.
    WayfolkVec3 from;
    /// Required.
    WayfolkVec3 to;
    bool both_ways;
    /// In units of walking. By default it is the distance, and for a teleporter 0.
    WayfolkOptionalF64 cost;
    /// The area that filters take it for.
    WayfolkByte area;
    /// The widest body that may use it.
    WayfolkOptionalF64 max_radius;
    /// How many agents may be on it at once. By default it is 1 on a ladder, and otherwise any number.
    WayfolkOptionalU32 capacity;
    /// A number of the game's own.
    uint64_t tag;
} WayfolkLink;

/// What a body can drop and jump.
typedef struct WayfolkLinkLimits {
    /// Required. The deepest fall.
    double drop;
    /// Required. The widest gap.
    double jump;
    /// The most that a jump rises.
    double rise;
    /// The distance between take-offs along an edge. By default it is the body's height.
    WayfolkOptionalF64 spacing;
} WayfolkLinkLimits;

/// How triangles or polygons become a navmesh. Each default depends on which they are.
typedef struct WayfolkMeshDef {
    /// For polygons: the distance that a body keeps from walls.
    WayfolkOptionalF64 radius;
    /// The height of the bodies that use it.
    WayfolkOptionalF64 height;
    /// The greatest radius that the mesh serves.
    WayfolkOptionalF64 max_radius;
    /// The width of the mesh's tiles.
    WayfolkOptionalF64 tile_size;
    /// For triangles: the distance from the true walls that they were made with.
    WayfolkOptionalF64 inset;
    /// For triangles: vertices this close horizontally become one.
    WayfolkOptionalF64 weld;
    /// For triangles: edges are joined if their heights differ by no more.
    WayfolkOptionalF64 weld_height;
} WayfolkMeshDef;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSlicePoint {
    const WayfolkPoint *data;
    size_t count;
} WayfolkSlicePoint;

/// An order takes no notice of the fields of the other kinds. Times are in seconds.
typedef struct WayfolkOrder {
    /// Required.
    WayfolkOrderKind kind;
    /// Where to go to.
    WayfolkOptionalPoint point;
    /// All of one team who have the same order march there as a squad.
    WayfolkFormation formation;
    /// The gap between two bodies in it. The default is their radius.
    WayfolkOptionalAmount spacing;
    /// Of a patrol.
    WayfolkSlicePoint waypoints;
    /// A patrol turns round at its ends, and does not loop.
    bool back_and_forth;
    /// The circle of a wander.
    WayfolkOptionalPoint center;
    WayfolkOptionalAmount radius;
    /// At each waypoint of a patrol; or the least, between the legs of a wander.
    WayfolkAmount pause;
    /// The greatest pause of a wander.
    WayfolkOptionalAmount longest_pause;
    /// Whom to follow or flee.
    WayfolkTarget target;
    /// How near to follow, by default 1; or how far to flee, by default 10.
    WayfolkOptionalAmount distance;
    /// The least time between two plans of a follow. The default is 0.5.
    WayfolkOptionalAmount interval;
    /// An agent or a point to face while the order lasts, or the heading to end at.
    WayfolkTarget face;
} WayfolkOrder;

/// A candidate's measure must be from `least` to `most`, and adds `weight` times itself, up to `cap`, to its score.
typedef struct WayfolkPlaceTest {
    WayfolkMeasure measure;
    WayfolkTarget target;
    WayfolkAmount least;
    WayfolkOptionalAmount most;
    double weight;
    WayfolkOptionalAmount cap;
} WayfolkPlaceTest;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSlicePlaceTest {
    const struct WayfolkPlaceTest *data;
    size_t count;
} WayfolkSlicePlaceTest;

/// Only places that the agent can walk to count. The highest score wins, or with no weights the cheapest walk.
typedef struct WayfolkPlaceQuery {
    WayfolkPlaceSource among;
    WayfolkTarget center;
    WayfolkAmount inner;
    WayfolkOptionalAmount range;
    WayfolkText name;
    WayfolkSlicePoint points;
    /// Between candidates. By default it is half the agent's height.
    WayfolkOptionalAmount spacing;
    /// The agent's there, for one that crouches.
    WayfolkOptionalAmount eye_height;
    /// These are short for tests of exposure and of a line of fire.
    WayfolkTarget hidden_from;
    WayfolkTarget seen_by;
    WayfolkTarget line_of_fire;
    WayfolkSlicePlaceTest tests;
} WayfolkPlaceQuery;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceF32 {
    const float *data;
    size_t count;
} WayfolkSliceF32;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceU32 {
    const uint32_t *data;
    size_t count;
} WayfolkSliceU32;

/// A grid of heights. A row runs toward +x, and the rows follow toward +z. Four samples make a square.
typedef struct WayfolkTerrain {
    /// Of each sample over the origin, row after row.
    WayfolkSliceF32 heights;
    /// The number of samples in a row.
    uint32_t columns;
    /// The distance between samples along a row, and that between rows.
    WayfolkVec2 spacing;
    WayfolkVec3 origin;
    /// For each square, not 0 if it is left out. It may be empty.
    WayfolkSliceU8 holes;
    /// For each square, its area. It may be empty.
    WayfolkSliceByte areas;
    WayfolkUp up;
} WayfolkTerrain;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalTerrain {
    bool is_set;
    WayfolkTerrain value;
} WayfolkOptionalTerrain;

/// One object of a level: triangles that run anticlockwise from the side that they face, or a terrain.
typedef struct WayfolkLevelObject {
    /// What a bake's `areas` and `unwalkable` know it by.
    WayfolkText name;
    /// Other names that they know it by, such as its ancestors'.
    WayfolkSliceText other_names;
    /// Its faces count from both sides.
    bool double_sided;
    /// x, y and z for each vertex.
    WayfolkSliceF32 positions;
    /// Three vertices for each triangle.
    WayfolkSliceU32 indices;
    /// In place of triangles.
    WayfolkOptionalTerrain terrain;
} WayfolkLevelObject;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceLevelObject {
    const struct WayfolkLevelObject *data;
    size_t count;
} WayfolkSliceLevelObject;

/// A rotation, as an engine has it.
typedef struct WayfolkQuaternion {
    double x;
    double y;
    double z;
    double w;
} WayfolkQuaternion;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalQuaternion {
    bool is_set;
    WayfolkQuaternion value;
} WayfolkOptionalQuaternion;

/// Where a platform's origin is, and how it is turned. It may tilt by up to 30°.
typedef struct WayfolkPlatformPose {
    WayfolkVec3 position;
    /// The angles below turn it further.
    WayfolkOptionalQuaternion rotation;
    /// In radians, about its own y: π/2 takes its +Z to +X.
    double heading;
    /// About its own x, and then about its own z.
    double pitch;
    double roll;
} WayfolkPlatformPose;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalPlatformPose {
    bool is_set;
    WayfolkPlatformPose value;
} WayfolkOptionalPlatformPose;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSlicePlatformPose {
    const struct WayfolkPlatformPose *data;
    size_t count;
} WayfolkSlicePlatformPose;

/// All of a platform but its navmesh.
typedef struct WayfolkPlatformDef {
    /// Its triangles, in its own coordinates. They block sight and fliers, and its rails keep it from joining other ground.
    WayfolkSliceLevelObject scenery;
    /// Where it begins. The default is its first stop, or else the origin.
    WayfolkOptionalPlatformPose pose;
    /// The poses at which it halts, up to 63. Routes then go by it, and agents wait for it there.
    WayfolkSlicePlatformPose stops;
    /// Nobody boards while so many are on it. The default is as many as have room to stand.
    WayfolkOptionalU32 capacity;
} WayfolkPlatformDef;

/// How far from a navmesh a point may be. By default it follows the body's size.
typedef struct WayfolkReach {
    WayfolkOptionalLimit sideways;
    WayfolkOptionalLimit up;
    WayfolkOptionalLimit down;
} WayfolkReach;

/// Who asks a navmesh or a surface. A query takes no notice of the fields that do not apply to it.
typedef struct WayfolkQueryOptions {
    /// By default the map's own. Another size is prepared when it is first used.
    WayfolkOptionalF64 radius;
    WayfolkOptionalF64 height;
    WayfolkFilter filter;
    WayfolkReach reach;
    WayfolkMethod method;
    /// Give a path a point wherever the slope changes.
    bool follow_ground;
    /// What a surface's rule is given.
    WayfolkSliceEntryTextValue blackboard;
} WayfolkQueryOptions;

/// When a route to a moving target is given up for a new one.
typedef struct WayfolkReplanning {
    WayfolkLimit max_age_seconds;
    WayfolkLimit target_move_distance;
    /// The wait after finding no route.
    WayfolkLimit unreachable_retry_seconds;
} WayfolkReplanning;

/// How a scenario is started.
typedef struct WayfolkScenarioDef {
    /// For an editor: an agent that starts off the map is put on the nearest ground, and a mark that cannot be painted
    /// is left out. Each gives a warning in place of an error.
    bool lenient;
    /// Keep checkpoints, so that it can go back, and each agent's latest events and transitions.
    bool rewinds;
} WayfolkScenarioDef;

/// Where a scenario's files come from, and who hears of what is amiss in them.
typedef struct WayfolkScenarioFiles {
    /// Supplies a file, given its path. Without it they are read from the disk.
    WayfolkCallbackTextSliceU8 read;
    /// Gives the names of the files in a folder, with a line end after each. It serves to find a Tiled map's project.
    WayfolkCallbackTextSliceU8 list;
    WayfolkCallbackTextVoid on_warning;
    /// Is told of each tile that is baked, on any thread.
    WayfolkCallbackProgressVoid on_progress;
} WayfolkScenarioFiles;

/// A prism if it has an `outline`, else a box if it has a `size`, and else a cylinder.
typedef struct WayfolkShape {
    /// The middle of the bottom of a box or a cylinder.
    WayfolkOptionalVec3 base;
    WayfolkOptionalAmount radius;
    /// Of a cylinder or a prism.
    WayfolkOptionalAmount height;
    WayfolkOptionalVec3 size;
    double heading;
    /// It may be concave.
    WayfolkSliceVec3 outline;
} WayfolkShape;

/// Which way is up, for measuring slopes, and how a level's pieces are joined.
typedef struct WayfolkSurfaceDef {
    /// The default is +Y.
    WayfolkOptionalVec3 up;
    /// On a planet, its centre.
    WayfolkOptionalVec3 away_from;
    /// How far apart two pieces may be, and still be joined.
    WayfolkOptionalAmount tolerance;
    uint32_t max_triangles;
} WayfolkSurfaceDef;

/// The measures of cover and of ledges. By default they suit the map's body.
typedef struct WayfolkSurveyOptions {
    WayfolkOptionalAmount low_cover;
    WayfolkOptionalAmount high_cover;
    WayfolkOptionalAmount drop;
    WayfolkOptionalAmount reach;
    WayfolkOptionalAmount spacing;
    WayfolkOptionalAmount slope;
} WayfolkSurveyOptions;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalReplanning {
    bool is_set;
    WayfolkReplanning value;
} WayfolkOptionalReplanning;

/// Settings for one agent's run of a tree.
typedef struct WayfolkTreeOptions {
    /// With these, `MoveToTargetAvoiding` keeps its route.
    WayfolkOptionalReplanning path_replanning;
    /// How many of the latest transitions to keep.
    uint32_t trace_capacity;
} WayfolkTreeOptions;

/// A grid, a navmesh, a surface or an airspace.
typedef struct WayfolkMapId {
    uint32_t index;
    uint32_t generation;
} WayfolkMapId;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalMapId {
    bool is_set;
    WayfolkMapId value;
} WayfolkOptionalMapId;

/// Here z is the storey. On a grid, x and y are a cell and z is 0.
typedef struct WayfolkTurnPosition {
    int32_t x;
    int32_t y;
    int32_t z;
} WayfolkTurnPosition;

/// A function of the host's, or with a null `function`, none. It reads `call`, fills `result`, which starts as zeros,
/// and returns true. It returns false if it has no result, or to give up. It must not throw or jump out.
typedef struct WayfolkCallbackTurnPositionBool {
    bool (*function)(void *context, const WayfolkTurnPosition *call, bool *result);
    void *context;
} WayfolkCallbackTurnPositionBool;

/// A grid, or else a level of the host's. A callback that returns false counts as yes, which ends any search.
typedef struct WayfolkTurnLevel {
    WayfolkOptionalMapId grid;
    WayfolkCallbackTurnPositionBool is_solid;
    /// Whether a solid entity is there. With no callback, none is.
    WayfolkCallbackTurnPositionBool is_occupied;
} WayfolkTurnLevel;

/// The same definition and the same calls give the same state hash.
typedef struct WayfolkWorldDef {
    /// Of every random number that agents and trees draw.
    uint64_t seed;
    uint32_t max_agents;
    /// The work that agents' searches may take in a step. By default it grows with their number.
    WayfolkOptionalU64 planning_budget;
    /// 0 is one for each core. Results do not depend on it, and leaves always run on the thread that steps.
    uint32_t threads;
} WayfolkWorldDef;

/// An agent that the host updates itself.
typedef struct WayfolkLoneId {
    uint32_t index;
    uint32_t generation;
} WayfolkLoneId;

/// A function of the host's, or with a null `function`, none. It reads `call`, fills `result`, which starts as zeros,
/// and returns true. It returns false if it has no result, or to give up. It must not throw or jump out.
typedef struct WayfolkCallbackVoidF64 {
    bool (*function)(void *context, const void *call, double *result);
    void *context;
} WayfolkCallbackVoidF64;

/// How a lone agent stands.
typedef struct WayfolkLoneState {
    WayfolkOrderKind behavior;
    double x;
    double y;
    double z;
    double heading;
    double speed;
    bool is_moving;
    /// From an update: a patrol's waypoint that it reached, or 0 for any other destination or its target.
    WayfolkOptionalU32 arrived;
} WayfolkLoneState;

/// The caller's memory, for the arrays and the text of one result. Align it as `malloc` does.
///
/// With a null buffer they go to memory of the library's, and last until the end of this thread's next call that
/// takes a buffer. What does not fit goes there too, and the status is `WAYFOLK_STATUS_SHORT_BUFFER`. So the result
/// is whole even then, and any change has been made.
typedef struct WayfolkBuffer {
    void *data;
    size_t capacity;
    /// The call sets this to the bytes that its result needs.
    size_t needed;
} WayfolkBuffer;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalVec2 {
    bool is_set;
    WayfolkVec2 value;
} WayfolkOptionalVec2;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalShortfall {
    bool is_set;
    WayfolkShortfall value;
} WayfolkOptionalShortfall;

/// Its points are those of the body's centre.
typedef struct WayfolkFlight {
    WayfolkOutcome outcome;
    WayfolkOptionalShortfall reason;
    double length;
    WayfolkSliceVec3 points;
} WayfolkFlight;

/// What is in the way, and the sizes or bake settings that would do.
typedef struct WayfolkExplanation {
    WayfolkCause cause;
    /// All of this as a sentence.
    WayfolkText message;
    WayfolkVec3 at;
    /// The other side of a gap or a step, or the wall that is too near.
    WayfolkOptionalVec3 beyond;
    /// The name of the object that is in the way, if the level was given.
    WayfolkText object;
    WayfolkOptionalF64 radius;
    WayfolkOptionalF64 height;
    WayfolkOptionalF64 climb;
    WayfolkOptionalF64 slope;
} WayfolkExplanation;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalExplanation {
    bool is_set;
    WayfolkExplanation value;
} WayfolkOptionalExplanation;

/// A map with agents on it.
typedef struct WayfolkWorldId {
    uint32_t index;
    uint32_t generation;
} WayfolkWorldId;

/// A rectangle on the ground.
typedef struct WayfolkBounds {
    double min_x;
    double max_x;
    double min_z;
    double max_z;
} WayfolkBounds;

/// What never changes of a grid.
typedef struct WayfolkGridFrame {
    WayfolkBounds bounds;
    int32_t cols;
    int32_t rows;
    double cell_size;
    double agent_radius;
} WayfolkGridFrame;

/// A column or a row, which may be outside its grid.
typedef int32_t WayfolkIndex;

/// A column and a row, of a grid's cells or of a navmesh's tiles.
typedef struct WayfolkCell {
    WayfolkIndex cx;
    WayfolkIndex cz;
} WayfolkCell;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalSliceU8 {
    bool is_set;
    WayfolkSliceU8 value;
} WayfolkOptionalSliceU8;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalSliceCircle {
    bool is_set;
    WayfolkSliceCircle value;
} WayfolkOptionalSliceCircle;

/// x, y and z for each vertex, and three vertices for each triangle.
typedef struct WayfolkTriangles {
    WayfolkSliceF32 positions;
    WayfolkSliceU32 indices;
} WayfolkTriangles;

/// The clusters of a grid.
typedef struct WayfolkHierarchyId {
    uint32_t index;
    uint32_t generation;
} WayfolkHierarchyId;

/// A new hierarchy, with the side of a cluster in cells, and the number of clusters along each axis.
typedef struct WayfolkNewHierarchy {
    WayfolkHierarchyId id;
    uint32_t cluster_size;
    int32_t clusters_x;
    int32_t clusters_z;
} WayfolkNewHierarchy;

/// It has no points if there is no path.
typedef struct WayfolkGridPath {
    WayfolkSliceVec2 points;
    /// How many nodes the search expanded.
    uint64_t expanded;
} WayfolkGridPath;

/// A cell beside the border of two clusters, which are numbered row by row.
typedef struct WayfolkHierarchyNode {
    uint32_t id;
    WayfolkIndex cx;
    WayfolkIndex cz;
    int32_t cluster;
} WayfolkHierarchyNode;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceHierarchyNode {
    const struct WayfolkHierarchyNode *data;
    size_t count;
} WayfolkSliceHierarchyNode;

/// A path from a node to another of its cluster, or to the one across the border.
typedef struct WayfolkHierarchyEdge {
    WayfolkCell to;
    double cost;
} WayfolkHierarchyEdge;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceHierarchyEdge {
    const struct WayfolkHierarchyEdge *data;
    size_t count;
} WayfolkSliceHierarchyEdge;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalCell {
    bool is_set;
    WayfolkCell value;
} WayfolkOptionalCell;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceTurnPosition {
    const struct WayfolkTurnPosition *data;
    size_t count;
} WayfolkSliceTurnPosition;

/// The path that a character remembers between turns.
typedef struct WayfolkMoverId {
    uint32_t index;
    uint32_t generation;
} WayfolkMoverId;

/// Where a path is wanted.
typedef struct WayfolkTurnTrip {
    WayfolkTurnPosition from;
    WayfolkTurnPosition to;
} WayfolkTurnTrip;

/// A function of the host's, or with a null `function`, none. It reads `call`, fills `result`, which starts as zeros,
/// and returns true. It returns false if it has no result, or to give up. It must not throw or jump out.
typedef struct WayfolkCallbackTurnTripSliceTurnPosition {
    bool (*function)(void *context, const WayfolkTurnTrip *call, WayfolkSliceTurnPosition *result);
    void *context;
} WayfolkCallbackTurnTripSliceTurnPosition;

/// Where a mover has stepped to, and the sign of the step on each axis.
typedef struct WayfolkTurnStep {
    WayfolkTurnPosition position;
    WayfolkTurnPosition facing;
} WayfolkTurnStep;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalTurnStep {
    bool is_set;
    WayfolkTurnStep value;
} WayfolkOptionalTurnStep;

/// One thing in a drawing.
typedef struct WayfolkDrawnPart {
    WayfolkPartKind kind;
    /// That of its area, volume, link or mark, or the index of its agent.
    WayfolkNumber number;
    /// It is empty if there is none.
    WayfolkText name;
    /// As `0xRRGGBB`.
    uint32_t color;
    /// That of its triangles, from 0 to 1.
    double opacity;
    /// Where a caption belongs.
    WayfolkVec3 anchor;
    /// Six numbers for each.
    WayfolkSliceF32 lines;
    /// Nine numbers for each, counter-clockwise from above or from outside.
    WayfolkSliceF32 triangles;
} WayfolkDrawnPart;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceDrawnPart {
    const struct WayfolkDrawnPart *data;
    size_t count;
} WayfolkSliceDrawnPart;

/// What one use of a brush left, less what has been erased from it.
typedef struct WayfolkMark {
    WayfolkNumber id;
    WayfolkElement on;
    WayfolkSliceEntryTextValue values;
    WayfolkVec3 point;
} WayfolkMark;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceMark {
    const struct WayfolkMark *data;
    size_t count;
} WayfolkSliceMark;

/// What a mark covers: nine numbers for each triangle, and six for each edge.
typedef struct WayfolkProjection {
    WayfolkSliceF32 triangles;
    WayfolkSliceF32 edges;
} WayfolkProjection;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalProjection {
    bool is_set;
    WayfolkProjection value;
} WayfolkOptionalProjection;

/// A mark, where a character stands that has gone to it, and the length of the walk there.
typedef struct WayfolkFoundMark {
    WayfolkMark mark;
    WayfolkVec3 point;
    double distance;
} WayfolkFoundMark;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceFoundMark {
    const struct WayfolkFoundMark *data;
    size_t count;
} WayfolkSliceFoundMark;

/// The tiles from `first` to `last`, both included.
typedef struct WayfolkTileRange {
    WayfolkCell first;
    WayfolkCell last;
} WayfolkTileRange;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalTileRange {
    bool is_set;
    WayfolkTileRange value;
} WayfolkOptionalTileRange;

/// The shapes of one stage: six numbers for each box or line, nine for each triangle, and a label for each.
typedef struct WayfolkSketch {
    WayfolkSliceF32 boxes;
    WayfolkSliceF32 lines;
    WayfolkSliceF32 triangles;
    WayfolkSliceU32 labels;
} WayfolkSketch;

/// Who passes a closed door: everyone, or else those whose filter has one of the keys.
typedef struct WayfolkOpensFor {
    bool all;
    WayfolkSliceText keys;
} WayfolkOpensFor;

/// A box comes back as a prism.
typedef struct WayfolkVolume {
    WayfolkNumber id;
    WayfolkVolumeRole role;
    WayfolkShape shape;
    bool is_open;
    WayfolkOpensFor opens_for;
    WayfolkByte area;
} WayfolkVolume;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceVolume {
    const struct WayfolkVolume *data;
    size_t count;
} WayfolkSliceVolume;

/// It takes one search, which runs at the first call after its points, the mesh or the options have changed. A call
/// gives no result for a point that is off the mesh, cut off or out of range.
typedef struct WayfolkCostFieldId {
    uint32_t index;
    uint32_t generation;
} WayfolkCostFieldId;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalNumber {
    bool is_set;
    WayfolkNumber value;
} WayfolkOptionalNumber;

/// Where a walk has come to. At a link it stops where that lands.
typedef struct WayfolkAdvance {
    WayfolkVec3 point;
    WayfolkOptionalNumber link;
} WayfolkAdvance;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalAdvance {
    bool is_set;
    WayfolkAdvance value;
} WayfolkOptionalAdvance;

/// An off-mesh link of a path, with the index among the path's points of its entrance.
typedef struct WayfolkPathLink {
    uint32_t index;
    WayfolkNumber id;
} WayfolkPathLink;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSlicePathLink {
    const struct WayfolkPathLink *data;
    size_t count;
} WayfolkSlicePathLink;

/// What a search gives, whether or not it got to the goal.
typedef struct WayfolkPath {
    WayfolkOutcome outcome;
    WayfolkOptionalShortfall reason;
    /// The start, each turn and the end.
    WayfolkSliceVec3 points;
    /// It is measured horizontally.
    double length;
    /// The length in each area times its cost, and the costs of the links.
    double cost;
    /// Which of several goals it leads to.
    WayfolkOptionalU32 goal;
    WayfolkSlicePathLink links;
} WayfolkPath;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceOptionalNumber {
    const struct WayfolkOptionalNumber *data;
    size_t count;
} WayfolkSliceOptionalNumber;

/// A convex piece of the ground, as a body of one size has it.
typedef struct WayfolkPolygon {
    /// It holds until the mesh changes.
    WayfolkNumber id;
    /// Seen from above they run clockwise.
    WayfolkSliceVec3 corners;
    /// For the edge from each corner to the next, the polygon beyond it.
    WayfolkSliceOptionalNumber neighbors;
    WayfolkByte area;
    uint32_t group;
    /// False if a closed door or the filter keeps the body out.
    bool is_open;
} WayfolkPolygon;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSlicePolygon {
    const struct WayfolkPolygon *data;
    size_t count;
} WayfolkSlicePolygon;

/// Triangles that follow the ground, with the group and the area of each.
typedef struct WayfolkMeshTriangles {
    WayfolkSliceF32 positions;
    WayfolkSliceU32 indices;
    WayfolkSliceU32 groups;
    WayfolkSliceU8 areas;
} WayfolkMeshTriangles;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalSliceLevelObject {
    bool is_set;
    WayfolkSliceLevelObject value;
} WayfolkOptionalSliceLevelObject;

/// One entry of a table.
typedef struct WayfolkEntryNumberLink {
    WayfolkNumber key;
    WayfolkLink value;
} WayfolkEntryNumberLink;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceEntryNumberLink {
    const struct WayfolkEntryNumberLink *data;
    size_t count;
} WayfolkSliceEntryNumberLink;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceLink {
    const struct WayfolkLink *data;
    size_t count;
} WayfolkSliceLink;

/// The result of a straight walk along the ground.
typedef struct WayfolkRaycast {
    WayfolkVec3 end;
    /// It got to the goal, on the goal's own floor.
    bool reached;
    /// The direction that the wall faces, if one stopped it.
    WayfolkOptionalVec3 wall_normal;
} WayfolkRaycast;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalRaycast {
    bool is_set;
    WayfolkRaycast value;
} WayfolkOptionalRaycast;

/// How far a body can move before it touches a wall, where it would then be, and the direction away from the wall.
typedef struct WayfolkWall {
    double distance;
    WayfolkVec3 point;
    WayfolkVec3 normal;
} WayfolkWall;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalWall {
    bool is_set;
    WayfolkWall value;
} WayfolkOptionalWall;

/// A connected piece, with its horizontal size and a point in it.
typedef struct WayfolkGroup {
    double area;
    WayfolkVec3 point;
} WayfolkGroup;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceGroup {
    const struct WayfolkGroup *data;
    size_t count;
} WayfolkSliceGroup;

/// A character's size, as an upright cylinder.
typedef struct WayfolkBody {
    double radius;
    double height;
} WayfolkBody;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceBody {
    const struct WayfolkBody *data;
    size_t count;
} WayfolkSliceBody;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceSliceU8 {
    const struct WayfolkSliceU8 *data;
    size_t count;
} WayfolkSliceSliceU8;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceCell {
    const struct WayfolkCell *data;
    size_t count;
} WayfolkSliceCell;

/// A function of the host's, or with a null `function`, none. It reads `call`, fills `result`, which starts as zeros,
/// and returns true. It returns false if it has no result, or to give up. It must not throw or jump out.
typedef struct WayfolkCallbackVec2Vec2 {
    bool (*function)(void *context, const WayfolkVec2 *call, WayfolkVec2 *result);
    void *context;
} WayfolkCallbackVec2Vec2;

/// Where a path is wanted.
typedef struct WayfolkTrip {
    WayfolkVec2 from;
    WayfolkVec2 to;
} WayfolkTrip;

/// A function of the host's, or with a null `function`, none. It reads `call`, fills `result`, which starts as zeros,
/// and returns true. It returns false if it has no result, or to give up. It must not throw or jump out.
typedef struct WayfolkCallbackTripSliceVec2 {
    bool (*function)(void *context, const WayfolkTrip *call, WayfolkSliceVec2 *result);
    void *context;
} WayfolkCallbackTripSliceVec2;

/// An entity, as it is at the start of a move.
typedef struct WayfolkEntity {
    WayfolkAmount speed;
    /// How near a goal counts as there. The default is 0.1.
    WayfolkOptionalAmount arrive_radius;
    WayfolkVec2 position;
    /// In radians: 0 is +X, and π/2 is +Z.
    double facing;
    WayfolkOptionalVec2 target;
    /// The time that the move covers.
    WayfolkAmount seconds;
    /// Is given where the entity is to go, and gives where it then is.
    WayfolkCallbackVec2Vec2 move_to;
    /// Gives a path, with or without `from`, or returns false. With no callback the entity goes straight.
    WayfolkCallbackTripSliceVec2 find_path;
} WayfolkEntity;

/// How a walk along waypoints stands, and the one that it is heading for.
typedef struct WayfolkJourney {
    WayfolkNodeState state;
    uint32_t next;
} WayfolkJourney;

/// A compiled tree, whose functions are not yet known.
typedef struct WayfolkTreeId {
    uint32_t index;
    uint32_t generation;
} WayfolkTreeId;

/// A cached route to an entity's target.
typedef struct WayfolkFollowerId {
    uint32_t index;
    uint32_t generation;
} WayfolkFollowerId;

/// One plan, whether or not it found a route.
typedef struct WayfolkReplan {
    WayfolkReplanReason reason;
    WayfolkVec2 target;
    bool found;
} WayfolkReplan;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalReplan {
    bool is_set;
    WayfolkReplan value;
} WayfolkOptionalReplan;

/// How a follower's step ended, and its plan if it made one.
typedef struct WayfolkFollowerStep {
    WayfolkNodeState state;
    WayfolkOptionalReplan replan;
} WayfolkFollowerStep;

/// A set of shapes that block sight, and not movement.
typedef struct WayfolkObstaclesId {
    uint32_t index;
    uint32_t generation;
} WayfolkObstaclesId;

/// An upright shape that blocks sight.
typedef struct WayfolkOutline {
    WayfolkOutlineKind kind;
    WayfolkSliceVec2 points;
    WayfolkOptionalAmount radius;
} WayfolkOutline;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalObstaclesId {
    bool is_set;
    WayfolkObstaclesId value;
} WayfolkOptionalObstaclesId;

/// Where an entity looks from, and how much it sees. By default it sees all round, and without limit.
typedef struct WayfolkCone {
    WayfolkVec2 position;
    /// In radians: 0 is +X, and π/2 is +Z.
    double facing;
    WayfolkOptionalLimit sight_range;
    /// The full width, in radians.
    WayfolkOptionalAmount field_of_view;
    WayfolkOptionalObstaclesId obstacles;
} WayfolkCone;

/// A part of a surface, with the values of the marks on it.
typedef struct WayfolkFeature {
    WayfolkFeatureKind kind;
    uint32_t index;
    WayfolkVec3 position;
    WayfolkVec3 normal;
    double slope;
    WayfolkSliceEntryTextValue values;
} WayfolkFeature;

/// What a rule is given.
typedef struct WayfolkRuleCall {
    WayfolkText rule;
    WayfolkFeature feature;
    WayfolkSliceEntryTextValue blackboard;
} WayfolkRuleCall;

/// A function of the host's, or with a null `function`, none. It reads `call`, fills `result`, which starts as zeros,
/// and returns true. It returns false if it has no result, or to give up. It must not throw or jump out.
typedef struct WayfolkCallbackRuleCallReal {
    bool (*function)(void *context, const WayfolkRuleCall *call, WayfolkReal *result);
    void *context;
} WayfolkCallbackRuleCallReal;

/// It has a normal for each point.
typedef struct WayfolkSurfacePath {
    WayfolkOutcome outcome;
    WayfolkOptionalShortfall reason;
    double length;
    double cost;
    WayfolkSliceVec3 points;
    WayfolkSliceVec3 normals;
} WayfolkSurfacePath;

/// Where a character's feet are, and the direction from them to its head.
typedef struct WayfolkSurfacePlace {
    WayfolkVec3 point;
    WayfolkVec3 normal;
} WayfolkSurfacePlace;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalSurfacePlace {
    bool is_set;
    WayfolkSurfacePlace value;
} WayfolkOptionalSurfacePlace;

/// What an agent is doing, and why it stands still if it does.
typedef struct WayfolkWhy {
    /// The kind of cause, such as `moving`, `no_path`, `blocked` or `tree`.
    WayfolkText reason;
    /// It names the door, the blocker, the missing property or the absent target.
    WayfolkText sentence;
    /// Whether something is wrong, or in its way. A pause, an arrival or a tree's `wait` is not.
    bool is_stuck;
    /// Where it is bound for, or last gave up on.
    WayfolkOptionalVec3 goal;
    /// What bars its path, if the map can tell.
    WayfolkOptionalExplanation obstruction;
    /// The named branches of its tree that are running, outermost first.
    WayfolkSliceText branches;
    /// The leaves that are running, with their arguments.
    WayfolkSliceText running;
} WayfolkWhy;

/// One node of a tree, for a diagram. Parents come first.
typedef struct WayfolkDiagramNode {
    /// The index of its parent. The root has none.
    WayfolkOptionalU32 parent;
    /// Its keyword in MDSL.
    WayfolkText kind;
    /// Its function and arguments, or else its keyword and numbers.
    WayfolkText label;
    /// Its guards and callbacks.
    WayfolkSliceText hooks;
    /// The name of the branch that it begins, or null.
    WayfolkText branch;
    /// `ready`, `running`, `succeeded` or `failed`.
    WayfolkText status;
    /// Why it has failed, or null.
    WayfolkText reason;
} WayfolkDiagramNode;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceDiagramNode {
    const struct WayfolkDiagramNode *data;
    size_t count;
} WayfolkSliceDiagramNode;

/// One of the functions that a world gives its trees.
typedef struct WayfolkLeafHelp {
    WayfolkText name;
    bool is_condition;
    /// One in brackets may be left out.
    WayfolkText parameters;
    WayfolkText about;
} WayfolkLeafHelp;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceLeafHelp {
    const struct WayfolkLeafHelp *data;
    size_t count;
} WayfolkSliceLeafHelp;

/// What a tree can be made of.
typedef struct WayfolkTreeHelp {
    /// Of MDSL's nodes.
    WayfolkSliceText keywords;
    WayfolkSliceLeafHelp functions;
} WayfolkTreeHelp;

/// The files that a scenario needs. Some may be missing.
typedef struct WayfolkScenarioInputs {
    /// Those that its map is made from.
    WayfolkSliceText map;
    /// Its trees, and the levels of its `rebake`s.
    WayfolkSliceText others;
} WayfolkScenarioInputs;

/// A scenario's map before anything is put on it, as plain data.
typedef struct WayfolkBuiltParts {
    WayfolkFileKind kind;
    /// A `.way` file.
    WayfolkSliceU8 bytes;
    /// The triangles that it was made from, or its `scenery`, in world units.
    WayfolkSliceLevelObject level;
    bool is_baked;
} WayfolkBuiltParts;

/// The same, ready to start scenarios on.
typedef struct WayfolkBuiltMapId {
    uint32_t index;
    uint32_t generation;
} WayfolkBuiltMapId;

/// Something wrong at a place in a tree's text.
typedef struct WayfolkTreeFault {
    WayfolkText message;
    /// Both count from 1, and the column counts characters.
    uint32_t line;
    uint32_t column;
    /// The name of a function that nobody knows, if that is the fault, or else null.
    WayfolkText unknown;
} WayfolkTreeFault;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceTreeFault {
    const struct WayfolkTreeFault *data;
    size_t count;
} WayfolkSliceTreeFault;

/// What an editor shows of a tree.
typedef struct WayfolkTreeCheck {
    /// It is empty if the text cannot be read.
    WayfolkSliceDiagramNode nodes;
    WayfolkSliceTreeFault faults;
} WayfolkTreeCheck;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalBuiltMapId {
    bool is_set;
    WayfolkBuiltMapId value;
} WayfolkOptionalBuiltMapId;

/// A scenario before its first tick. Destroy both ids.
typedef struct WayfolkLoadedScenario {
    WayfolkWorldId world;
    WayfolkMapId map;
    WayfolkFileKind kind;
    /// How many the file asks for.
    uint32_t ticks;
    double tick_rate;
} WayfolkLoadedScenario;

/// An agent, as a scenario knows it.
typedef struct WayfolkActor {
    WayfolkAgentId agent;
    WayfolkText name;
    /// The index of its `[[agent]]` table.
    uint32_t group;
    /// As `0xRRGGBB`.
    uint32_t color;
    /// The name of its tree's file, or null.
    WayfolkText tree;
} WayfolkActor;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceActor {
    const struct WayfolkActor *data;
    size_t count;
} WayfolkSliceActor;

/// One thing that happened to an agent, in words.
typedef struct WayfolkHistoryEntry {
    double time;
    WayfolkText text;
    /// Whether it is of the agent's tree, and not an event.
    bool is_transition;
} WayfolkHistoryEntry;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceHistoryEntry {
    const struct WayfolkHistoryEntry *data;
    size_t count;
} WayfolkSliceHistoryEntry;

/// One node of a tree that is built in code.
typedef struct WayfolkCodeNode {
    /// `action`, `condition`, `resetting_sequence`, `resetting_selector`, `reactive_sequence`, `reactive_selector`,
    /// `parallel_all`, `parallel_any`, `flip`, `succeed`, `loop`, `delay`, `timeout` or `cooldown`.
    /// A run knows each `action` and `condition` by how many come before it.
    WayfolkText keyword;
    /// Its milliseconds, or its count.
    WayfolkOptionalAmount amount;
    /// How many children it has. Each follows it, with all its own.
    uint32_t children;
} WayfolkCodeNode;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceCodeNode {
    const struct WayfolkCodeNode *data;
    size_t count;
} WayfolkSliceCodeNode;

/// One use of a function by a tree.
typedef struct WayfolkCallSite {
    WayfolkText name;
    WayfolkCallRole role;
} WayfolkCallSite;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceCallSite {
    const struct WayfolkCallSite *data;
    size_t count;
} WayfolkSliceCallSite;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceSliceOptionalNumber {
    const struct WayfolkSliceOptionalNumber *data;
    size_t count;
} WayfolkSliceSliceOptionalNumber;

/// One entry of a table.
typedef struct WayfolkEntryTextText {
    WayfolkText key;
    WayfolkText value;
} WayfolkEntryTextText;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceEntryTextText {
    const struct WayfolkEntryTextText *data;
    size_t count;
} WayfolkSliceEntryTextText;

/// One call of a run's host.
typedef struct WayfolkRunCall {
    WayfolkRunCallKind kind;
    /// Of the call site, the node that has changed, or the timer.
    uint32_t index;
    /// An action's, which is 0 when it starts.
    uint64_t memory;
    WayfolkExit exit;
    WayfolkNodeState from;
    WayfolkNodeState to;
} WayfolkRunCall;

/// What a leaf gives.
typedef struct WayfolkLeafResult {
    /// Of an action or a condition.
    WayfolkNodeState state;
    /// What a running action is to be given at its next turn, or its halt.
    uint64_t memory;
    /// A score, a time or a random number.
    WayfolkReal number;
} WayfolkLeafResult;

/// A function of the host's, or with a null `function`, none. It reads `call`, fills `result`, which starts as zeros,
/// and returns true. It returns false if it has no result, or to give up. It must not throw or jump out.
typedef struct WayfolkCallbackRunCallLeafResult {
    bool (*function)(void *context, const WayfolkRunCall *call, WayfolkLeafResult *result);
    void *context;
} WayfolkCallbackRunCallLeafResult;

/// A tree's state for one character.
typedef struct WayfolkRunId {
    uint32_t index;
    uint32_t generation;
} WayfolkRunId;

/// What is not among a world's poses.
typedef struct WayfolkAgentState {
    WayfolkOrderKind behavior;
    /// The number of its order, unless it is idle.
    WayfolkOptionalU64 order_id;
    /// What it may walk at.
    double speed;
    /// Whether it covered any ground in the last step.
    bool is_moving;
    /// Whether it saw a target in the last step.
    bool sees_target;
    WayfolkOptionalByte team;
} WayfolkAgentState;

/// The link that an agent is crossing.
typedef struct WayfolkCrossing {
    WayfolkNumber id;
    WayfolkVec3 from;
    WayfolkVec3 to;
} WayfolkCrossing;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalCrossing {
    bool is_set;
    WayfolkCrossing value;
} WayfolkOptionalCrossing;

/// How an agent's body stands.
typedef struct WayfolkPosture {
    WayfolkBody body;
    bool flies;
    /// The way that it faces, tilted as it last walked.
    WayfolkVec3 direction;
    /// On a surface, the direction from its feet to its head.
    WayfolkOptionalVec3 normal;
    WayfolkOptionalCrossing link;
} WayfolkPosture;

/// How much a turn adds to the heading, and how far along the route it begins.
typedef struct WayfolkNextTurn {
    double angle;
    double distance;
} WayfolkNextTurn;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalNextTurn {
    bool is_set;
    WayfolkNextTurn value;
} WayfolkOptionalNextTurn;

/// What an animation system needs.
typedef struct WayfolkMotion {
    /// Its horizontal speed in the last step, and the parts of that along and across its facing.
    double speed;
    double forward;
    double sideways;
    double turn_rate;
    WayfolkOptionalF64 distance_left;
    WayfolkOptionalNextTurn next_turn;
} WayfolkMotion;

/// A sighting or a noise: of whom, where that was then, and the world's time then.
typedef struct WayfolkPerception {
    WayfolkOptionalAgentId source;
    WayfolkVec3 position;
    double time;
} WayfolkPerception;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalPerception {
    bool is_set;
    WayfolkPerception value;
} WayfolkOptionalPerception;

/// The last that it has seen of its target, the last noise, and the last that it has seen or heard of its target.
typedef struct WayfolkMemory {
    WayfolkOptionalPerception seen;
    WayfolkOptionalPerception heard;
    WayfolkOptionalPerception sensed;
} WayfolkMemory;

/// An agent's hold on a slot of a mark, or its place in the line for one.
typedef struct WayfolkClaim {
    WayfolkNumber mark;
    WayfolkClaimState state;
    /// The number of its slot, or in a line, how many are ahead of it.
    uint32_t number;
    /// Where it is to stand.
    WayfolkVec3 point;
} WayfolkClaim;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalClaim {
    bool is_set;
    WayfolkClaim value;
} WayfolkOptionalClaim;

/// What happened to an agent. The docs of each kind say which of the other fields count.
typedef struct WayfolkEvent {
    WayfolkEventKind kind;
    WayfolkAgentId agent;
    /// The number of the agent's order when it happened.
    uint64_t order;
    WayfolkEventReason reason;
    WayfolkOptionalAgentId other;
    WayfolkNumber number;
    uint32_t stop;
    bool flag;
} WayfolkEvent;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceEvent {
    const struct WayfolkEvent *data;
    size_t count;
} WayfolkSliceEvent;

/// What a leaf of the host's is given.
typedef struct WayfolkLeafCall {
    WayfolkWorldId world;
    WayfolkAgentId agent;
    /// The leaf's index among those that the tree was bound to.
    uint32_t leaf;
    /// An action is halted only if its memory is not 0.
    WayfolkCallRole role;
    /// With each `$name` read from the agent's blackboard.
    WayfolkSliceValue arguments;
    /// Since the tree's last tick.
    double seconds;
    /// Whether this is an action's first turn.
    bool is_starting;
    /// What the action's last result said, or 0.
    uint64_t memory;
    WayfolkExit exit;
} WayfolkLeafCall;

/// A function of the host's, or with a null `function`, none. It reads `call`, fills `result`, which starts as zeros,
/// and returns true. It returns false if it has no result, or to give up. It must not throw or jump out.
typedef struct WayfolkCallbackLeafCallLeafResult {
    bool (*function)(void *context, const WayfolkLeafCall *call, WayfolkLeafResult *result);
    void *context;
} WayfolkCallbackLeafCallLeafResult;

/// A function that trees know by name. It may read and change any agent, spawn, despawn, and query and change the
/// map. It may not step, save or restore its world. If it returns false, it has failed.
typedef struct WayfolkLeaf {
    WayfolkText name;
    WayfolkCallbackLeafCallLeafResult run;
} WayfolkLeaf;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceLeaf {
    const struct WayfolkLeaf *data;
    size_t count;
} WayfolkSliceLeaf;

/// A tree with all its functions. One serves any number of agents, in any world.
typedef struct WayfolkBoundTreeId {
    uint32_t index;
    uint32_t generation;
} WayfolkBoundTreeId;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalBoundTreeId {
    bool is_set;
    WayfolkBoundTreeId value;
} WayfolkOptionalBoundTreeId;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceNode {
    const struct WayfolkNode *data;
    size_t count;
} WayfolkSliceNode;

/// A node and all below it. Nodes are numbered with parents first.
typedef struct WayfolkNode {
    uint32_t id;
    /// Its keyword in MDSL.
    WayfolkText kind;
    /// The name of its function, or else its keyword.
    WayfolkText name;
    WayfolkNodeState state;
    WayfolkSliceNode children;
} WayfolkNode;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalNode {
    bool is_set;
    WayfolkNode value;
} WayfolkOptionalNode;

/// One change of one node's state.
typedef struct WayfolkTransition {
    uint64_t sequence;
    uint64_t step;
    uint32_t id;
    WayfolkText kind;
    WayfolkText name;
    WayfolkNodeState previous_state;
    WayfolkNodeState state;
} WayfolkTransition;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceTransition {
    const struct WayfolkTransition *data;
    size_t count;
} WayfolkSliceTransition;

/// A place that has been judged.
typedef struct WayfolkCandidate {
    WayfolkVec3 point;
    /// Its position among the query's candidates.
    uint32_t index;
    /// There is none if it failed a requirement, or cannot be reached.
    WayfolkOptionalF64 score;
} WayfolkCandidate;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalCandidate {
    bool is_set;
    WayfolkCandidate value;
} WayfolkOptionalCandidate;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceCandidate {
    const struct WayfolkCandidate *data;
    size_t count;
} WayfolkSliceCandidate;

/// How things stand with a platform.
typedef struct WayfolkPlatformStatus {
    WayfolkVec3 position;
    /// The stop at which it is joined to the ground.
    WayfolkOptionalU32 stop;
    uint32_t riders;
    /// The stops at which somebody waits to board, or that a rider is bound for.
    WayfolkSliceU32 calls;
    bool is_closed;
    /// Somebody is on a gangway, or is about to get on or off here.
    bool is_busy;
} WayfolkPlatformStatus;

/// The same on every platform, for the same state.
typedef uint64_t WayfolkHash;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceBoundTreeId {
    const struct WayfolkBoundTreeId *data;
    size_t count;
} WayfolkSliceBoundTreeId;

/// An agent that had to move, since the map has changed under the place where it was saved.
typedef struct WayfolkDisplaced {
    WayfolkAgentId agent;
    WayfolkVec3 from;
    WayfolkVec3 to;
} WayfolkDisplaced;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceDisplaced {
    const struct WayfolkDisplaced *data;
    size_t count;
} WayfolkSliceDisplaced;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceAgentId {
    const struct WayfolkAgentId *data;
    size_t count;
} WayfolkSliceAgentId;

/// What could not be restored as it was.
typedef struct WayfolkRestored {
    WayfolkSliceDisplaced displaced;
    /// The agents whose trees have changed, and start afresh.
    WayfolkSliceAgentId restarted;
} WayfolkRestored;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceF64 {
    const double *data;
    size_t count;
} WayfolkSliceF64;

/// The world's own arrays, by the `index` of each agent's id. Every step and every change writes to them. They stay
/// where they are until a spawn or a restore. An empty slot has NaN, and the generation `UINT32_MAX`.
typedef struct WayfolkPoses {
    /// x, y and z for each slot.
    WayfolkSliceF32 positions;
    /// The same, exactly.
    WayfolkSliceF64 exact_positions;
    /// x, y and z for each slot.
    WayfolkSliceF32 velocities;
    WayfolkSliceF32 headings;
    WayfolkSliceF64 exact_headings;
    WayfolkSliceU32 generations;
} WayfolkPoses;

/// A zone as three-pathfinding has it, for the npm package's stand-in.
typedef struct WayfolkZoneId {
    uint32_t index;
    uint32_t generation;
} WayfolkZoneId;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalSliceVec3 {
    bool is_set;
    WayfolkSliceVec3 value;
} WayfolkOptionalSliceVec3;

/// Where a step ends, and the triangle there.
typedef struct WayfolkZoneStep {
    WayfolkVec3 point;
    uint32_t node;
} WayfolkZoneStep;

/// A value, or none. `WAYFOLK_SET(value)` makes one.
typedef struct WayfolkOptionalZoneStep {
    bool is_set;
    WayfolkZoneStep value;
} WayfolkOptionalZoneStep;

/// An array. `data` may be null if `count` is 0.
typedef struct WayfolkSliceSliceU32 {
    const struct WayfolkSliceU32 *data;
    size_t count;
} WayfolkSliceSliceU32;

/// The welded vertices, and for each group its triangles: three vertices, and the neighbour across each side or
/// `UINT32_MAX`.
typedef struct WayfolkZoneTopology {
    WayfolkSliceF32 vertices;
    WayfolkSliceSliceU32 groups;
} WayfolkZoneTopology;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/// How many objects have ids that are yet to be destroyed. A leak checker misses those, since the library holds them.
size_t wayfolk_object_count(void);

/// The message of the last call that failed on this thread. It lasts until another does.
const char *wayfolk_last_error(void);

/// A `WayfolkAgentDef` with every default.
WayfolkAgentDef wayfolk_default_agent_def(void);

/// A `WayfolkAirspaceDef` with every default.
WayfolkAirspaceDef wayfolk_default_airspace_def(void);

/// A `WayfolkArea` with every default.
WayfolkArea wayfolk_default_area(void);

/// A `WayfolkBakeDef` with every default.
WayfolkBakeDef wayfolk_default_bake_def(void);

/// A `WayfolkBrush` with every default.
WayfolkBrush wayfolk_default_brush(void);

/// A `WayfolkDiscovery` with every default.
WayfolkDiscovery wayfolk_default_discovery(void);

/// A `WayfolkDrawDef` with every default.
WayfolkDrawDef wayfolk_default_draw_def(void);

/// A `WayfolkFileOptions` with every default.
WayfolkFileOptions wayfolk_default_file_options(void);

/// A `WayfolkFilter` with every default.
WayfolkFilter wayfolk_default_filter(void);

/// A `WayfolkFlightOptions` with every default.
WayfolkFlightOptions wayfolk_default_flight_options(void);

/// A `WayfolkFloorPlan` with every default.
WayfolkFloorPlan wayfolk_default_floor_plan(void);

/// A `WayfolkGridDef` with every default.
WayfolkGridDef wayfolk_default_grid_def(void);

/// A `WayfolkGridPathOptions` with every default.
WayfolkGridPathOptions wayfolk_default_grid_path_options(void);

/// A `WayfolkIndexOptions` with every default.
WayfolkIndexOptions wayfolk_default_index_options(void);

/// A `WayfolkLink` with every default.
WayfolkLink wayfolk_default_link(void);

/// A `WayfolkLinkLimits` with every default.
WayfolkLinkLimits wayfolk_default_link_limits(void);

/// A `WayfolkMeshDef` with every default.
WayfolkMeshDef wayfolk_default_mesh_def(void);

/// A `WayfolkOrder` with every default.
WayfolkOrder wayfolk_default_order(void);

/// A `WayfolkPlaceQuery` with every default.
WayfolkPlaceQuery wayfolk_default_place_query(void);

/// A `WayfolkPlaceTest` with every default.
WayfolkPlaceTest wayfolk_default_place_test(void);

/// A `WayfolkPlatformDef` with every default.
WayfolkPlatformDef wayfolk_default_platform_def(void);

/// A `WayfolkPlatformPose` with every default.
WayfolkPlatformPose wayfolk_default_platform_pose(void);

/// A `WayfolkQueryOptions` with every default.
WayfolkQueryOptions wayfolk_default_query_options(void);

/// A `WayfolkReach` with every default.
WayfolkReach wayfolk_default_reach(void);

/// A `WayfolkReplanning` with every default.
WayfolkReplanning wayfolk_default_replanning(void);

/// A `WayfolkScenarioDef` with every default.
WayfolkScenarioDef wayfolk_default_scenario_def(void);

/// A `WayfolkScenarioFiles` with every default.
WayfolkScenarioFiles wayfolk_default_scenario_files(void);

/// A `WayfolkShape` with every default.
WayfolkShape wayfolk_default_shape(void);

/// A `WayfolkSidestepDef` with every default.
WayfolkSidestepDef wayfolk_default_sidestep_def(void);

/// A `WayfolkSurfaceDef` with every default.
WayfolkSurfaceDef wayfolk_default_surface_def(void);

/// A `WayfolkSurveyOptions` with every default.
WayfolkSurveyOptions wayfolk_default_survey_options(void);

/// A `WayfolkTarget` with every default.
WayfolkTarget wayfolk_default_target(void);

/// A `WayfolkTreeOptions` with every default.
WayfolkTreeOptions wayfolk_default_tree_options(void);

/// A `WayfolkTurnLevel` with every default.
WayfolkTurnLevel wayfolk_default_turn_level(void);

/// A `WayfolkValue` with every default.
WayfolkValue wayfolk_default_value(void);

/// A `WayfolkWorldDef` with every default.
WayfolkWorldDef wayfolk_default_world_def(void);

/// With no map it walks in straight lines. On a grid or none, heights are ignored.
WayfolkStatus wayfolk_lone_create(WayfolkOptionalMapId map,
                                  const WayfolkAgentDef *def,
                                  WayfolkLoneId *result);

/// Frees it.
WayfolkStatus wayfolk_lone_destroy(WayfolkLoneId agent);

/// Lets time pass. A sidestep goes round the `obstacles`, and a follow is told where its `target` is now. With `random`,
/// a wander draws from that, and goes as many radii from its centre as it draws.
WayfolkStatus wayfolk_lone_update(WayfolkLoneId agent,
                                  WayfolkAmount seconds,
                                  WayfolkSliceCircle obstacles,
                                  WayfolkOptionalPoint target,
                                  WayfolkCallbackVoidF64 random,
                                  WayfolkLoneState *result);

/// It has no `arrived`.
WayfolkStatus wayfolk_lone_state(WayfolkLoneId agent, WayfolkLoneState *result);

/// Replaces its order. A follow's target must be a point.
WayfolkStatus wayfolk_lone_order(WayfolkLoneId agent, const WayfolkOrder *order);

/// Its order stands, and it plans again.
WayfolkStatus wayfolk_lone_set_position(WayfolkLoneId agent, WayfolkPoint position);

/// In units a second.
WayfolkStatus wayfolk_lone_set_speed(WayfolkLoneId agent, WayfolkAmount speed);

/// Whether it is at most `radius` from a point.
WayfolkStatus wayfolk_lone_is_near(WayfolkLoneId agent, WayfolkPoint point, WayfolkAmount radius, bool *result);

/// The corners that it has yet to reach.
WayfolkStatus wayfolk_lone_route(WayfolkLoneId agent,
                                 WayfolkBuffer *buffer,
                                 WayfolkSliceVec3 *result);

/// Touching counts.
WayfolkStatus wayfolk_sidestep_segment_hits_circle(double ax,
                                                   double az,
                                                   double bx,
                                                   double bz,
                                                   double cx,
                                                   double cz,
                                                   WayfolkAmount r,
                                                   bool *result);

/// A direction, turned by `angle` radians in the sense in which heading grows.
WayfolkStatus wayfolk_sidestep_deflect(double dir_x, double dir_z, double angle, WayfolkVec2 *result);

/// The first clear unit direction of straight on, ±30°, ±60° and ±90°.
WayfolkStatus wayfolk_sidestep_clear_direction(WayfolkSliceCircle obstacles,
                                               double x,
                                               double z,
                                               double dir_x,
                                               double dir_z,
                                               WayfolkAmount probe_length,
                                               WayfolkAmount agent_radius,
                                               WayfolkOptionalVec2 *result);

/// Fails as giving the order would.
WayfolkStatus wayfolk_order_check(const WayfolkOrder *order);

/// Finds the free space among all of a level's triangles, which are solid from both sides.
WayfolkStatus wayfolk_airspace_build(WayfolkSliceLevelObject level,
                                     const WayfolkAirspaceDef *def,
                                     WayfolkMapId *result);

/// Loads the airspace of a `.way` file, which may hold another map too.
WayfolkStatus wayfolk_airspace_from_bytes(WayfolkSliceU8 bytes, WayfolkMapId *result);

/// A `.way` file that holds it: alone, or after the map of `beside` if that has any bytes.
WayfolkStatus wayfolk_airspace_to_bytes(WayfolkMapId map,
                                        WayfolkSliceU8 beside,
                                        WayfolkBuffer *buffer,
                                        WayfolkSliceU8 *result);

/// An end that is too near to something is first moved clear, so a point on the ground will do.
WayfolkStatus wayfolk_airspace_find_path(WayfolkMapId map,
                                         WayfolkVec3 from,
                                         WayfolkVec3 to,
                                         const WayfolkFlightOptions *options,
                                         WayfolkBuffer *buffer,
                                         WayfolkFlight *result);

/// There is no result if a flight gets there.
WayfolkStatus wayfolk_airspace_why(WayfolkMapId map,
                                   WayfolkVec3 from,
                                   WayfolkVec3 to,
                                   const WayfolkFlightOptions *options,
                                   WayfolkBuffer *buffer,
                                   WayfolkOptionalExplanation *result);

/// The distance from a point to the nearest triangle or obstacle, up to `limit`.
WayfolkStatus wayfolk_airspace_clearance(WayfolkMapId map,
                                         WayfolkVec3 point,
                                         WayfolkAmount limit,
                                         double *result);

/// Gives the new obstacle's id.
WayfolkStatus wayfolk_airspace_add_obstacle(WayfolkMapId map,
                                            const WayfolkShape *shape,
                                            WayfolkNumber *result);

/// Gives an obstacle another shape or place.
WayfolkStatus wayfolk_airspace_move_obstacle(WayfolkMapId map,
                                             WayfolkNumber id,
                                             const WayfolkShape *shape);

/// An unknown id is an error.
WayfolkStatus wayfolk_airspace_remove_obstacle(WayfolkMapId map, WayfolkNumber id);

/// Replaces its obstacles with a navmesh's obstacles and closed doors, under the same ids.
WayfolkStatus wayfolk_airspace_copy_obstacles(WayfolkMapId map, WayfolkMapId navmesh);

/// Gives a world the air that its fliers move in, as it is now. Call it again after a change to the obstacles; it copies
/// only those.
WayfolkStatus wayfolk_world_set_airspace(WayfolkWorldId world,
                                         WayfolkMapId airspace);

/// A model is a navmesh if it is both named and shaped as one.
WayfolkStatus wayfolk_kind_of_file(WayfolkText name,
                                   WayfolkSliceU8 contents,
                                   const WayfolkFileOptions *options,
                                   WayfolkFileKind *result);

/// The objects of an OBJ, glTF, GLB or three.js JSON file.
WayfolkStatus wayfolk_file_read_level(WayfolkText name,
                                      WayfolkSliceU8 contents,
                                      const WayfolkFileOptions *options,
                                      WayfolkBuffer *buffer,
                                      WayfolkSliceLevelObject *result);

/// A `.way` file, a ready-made navmesh in any format of models, or a tile map with its walls as they were drawn.
WayfolkStatus wayfolk_file_read_navmesh(WayfolkText name,
                                        WayfolkSliceU8 contents,
                                        const WayfolkMeshDef *def,
                                        const WayfolkFileOptions *options,
                                        WayfolkMapId *result);

/// A `.way` file, or a Tiled, LDtk, Moving AI or text map.
WayfolkStatus wayfolk_file_read_grid(WayfolkText name,
                                     WayfolkSliceU8 contents,
                                     const WayfolkFileOptions *options,
                                     WayfolkMapId *result);

/// Triangles as the text of an OBJ file. Without `decimals` they are exact.
WayfolkStatus wayfolk_level_to_obj(WayfolkSliceLevelObject level,
                                   WayfolkOptionalByte decimals,
                                   WayfolkBuffer *buffer,
                                   WayfolkText *result);

/// Triangles as a binary glTF file, with a named node for each object.
WayfolkStatus wayfolk_level_to_glb(WayfolkSliceLevelObject level,
                                   WayfolkBuffer *buffer,
                                   WayfolkSliceU8 *result);

/// The high sides are moved out to a whole number of cells.
WayfolkStatus wayfolk_grid_create(WayfolkBounds bounds,
                                  const WayfolkGridDef *def,
                                  WayfolkMapId *result);

/// Loads a `.way` file.
WayfolkStatus wayfolk_grid_from_bytes(WayfolkSliceU8 bytes, WayfolkMapId *result);

/// The grid as a `.way` file.
WayfolkStatus wayfolk_grid_to_bytes(WayfolkMapId grid,
                                    WayfolkBuffer *buffer,
                                    WayfolkSliceU8 *result);

/// Its extent, and its cells' size.
WayfolkStatus wayfolk_grid_frame(WayfolkMapId grid, WayfolkGridFrame *result);

/// Outside the grid no cell is.
WayfolkStatus wayfolk_grid_is_walkable(WayfolkMapId grid, WayfolkIndex cx, WayfolkIndex cz, bool *result);

/// What a unit of distance costs in a cell.
WayfolkStatus wayfolk_grid_cost(WayfolkMapId grid, WayfolkIndex cx, WayfolkIndex cz, double *result);

/// The cell at a point, or for one outside the grid, the nearest.
WayfolkStatus wayfolk_grid_cell_at(WayfolkMapId grid, WayfolkVec2 point, WayfolkCell *result);

/// The centre of a cell.
WayfolkStatus wayfolk_grid_center(WayfolkMapId grid,
                                  WayfolkIndex cx,
                                  WayfolkIndex cz,
                                  WayfolkVec2 *result);

/// Makes a cell a wall, or walkable. Outside the grid it does nothing.
WayfolkStatus wayfolk_grid_set_blocked(WayfolkMapId grid, WayfolkIndex cx, WayfolkIndex cz, bool is_blocked);

/// Blocks each cell whose centre is within the circle's radius plus the agent radius.
WayfolkStatus wayfolk_grid_block_circle(WayfolkMapId grid, double x, double z, WayfolkAmount radius);

/// Removes every wall. Costs stay.
WayfolkStatus wayfolk_grid_unblock_all(WayfolkMapId grid);

/// From 0.001 to 1000.
WayfolkStatus wayfolk_grid_set_cost(WayfolkMapId grid, WayfolkIndex cx, WayfolkIndex cz, double cost);

/// Drops all edits to walls. `cells` replace its own, row after row, with 0 for no wall; and `obstacles` its circles.
WayfolkStatus wayfolk_grid_rebuild(WayfolkMapId grid,
                                   WayfolkOptionalSliceU8 cells,
                                   WayfolkOptionalSliceCircle obstacles);

/// Builds the path index. It is saved with the grid, and serves while the walls are as they are now.
WayfolkStatus wayfolk_grid_build_index(WayfolkMapId grid, const WayfolkIndexOptions *options);

/// The bytes that its path index takes, if it has one for the grid as it is now.
WayfolkStatus wayfolk_grid_index_size(WayfolkMapId grid, WayfolkOptionalU64 *result);

/// Why a body cannot stand at `from`, or with `to`, why no path leads there. There is no result if nothing is wrong.
WayfolkStatus wayfolk_grid_why(WayfolkMapId grid,
                               WayfolkVec2 from,
                               WayfolkOptionalVec2 to,
                               WayfolkAmount radius,
                               WayfolkBuffer *buffer,
                               WayfolkOptionalExplanation *result);

/// For each cell, row after row, its connected piece, counted from 1; and 0 for a wall.
WayfolkStatus wayfolk_grid_islands(WayfolkMapId grid,
                                   WayfolkBuffer *buffer,
                                   WayfolkSliceU32 *result);

/// Where a body's centre may be, at height 0.
WayfolkStatus wayfolk_grid_triangles(WayfolkMapId grid,
                                     WayfolkAmount radius,
                                     WayfolkBuffer *buffer,
                                     WayfolkTriangles *result);

/// To look at or to bake: the objects `floor`, `cheap` and `costly` by the ground's cost, and `wall` as blocks.
WayfolkStatus wayfolk_grid_to_level(WayfolkMapId grid,
                                    WayfolkBuffer *buffer,
                                    WayfolkSliceLevelObject *result);

/// The text of a JSON file.
WayfolkStatus wayfolk_grid_to_json(WayfolkMapId grid, WayfolkBuffer *buffer, WayfolkText *result);

/// Cuts a grid into clusters, by default of 16 by 16 cells.
WayfolkStatus wayfolk_hierarchy_create(WayfolkMapId grid,
                                       WayfolkOptionalU32 cluster_size,
                                       WayfolkNewHierarchy *result);

/// Frees it.
WayfolkStatus wayfolk_hierarchy_destroy(WayfolkHierarchyId hierarchy);

/// Takes in the grid's edits. Only the clusters that they touched are worked out again.
WayfolkStatus wayfolk_hierarchy_update(WayfolkMapId grid, WayfolkHierarchyId hierarchy);

/// A nearly cheapest path, with less search, for a body that fits in a cell. It is clear even if the hierarchy is stale.
WayfolkStatus wayfolk_hierarchy_find_path(WayfolkMapId grid,
                                          WayfolkHierarchyId hierarchy,
                                          WayfolkVec2 from,
                                          WayfolkVec2 to,
                                          const WayfolkGridPathOptions *options,
                                          WayfolkBuffer *buffer,
                                          WayfolkGridPath *result);

/// Those of every cluster. An update may number them afresh.
WayfolkStatus wayfolk_hierarchy_nodes(WayfolkHierarchyId hierarchy,
                                      WayfolkBuffer *buffer,
                                      WayfolkSliceHierarchyNode *result);

/// The edges of the node at a cell.
WayfolkStatus wayfolk_hierarchy_edges(WayfolkHierarchyId hierarchy,
                                      WayfolkIndex cx,
                                      WayfolkIndex cz,
                                      WayfolkBuffer *buffer,
                                      WayfolkSliceHierarchyEdge *result);

/// A cheapest path, from exactly `from` to exactly `to` if that is walkable. A goal outside the grid is moved into it.
WayfolkStatus wayfolk_grid_find_path(WayfolkMapId grid,
                                     WayfolkVec2 from,
                                     WayfolkVec2 to,
                                     const WayfolkGridPathOptions *options,
                                     WayfolkBuffer *buffer,
                                     WayfolkGridPath *result);

/// Leaves out the points that a clear line can skip.
WayfolkStatus wayfolk_grid_smooth(WayfolkMapId grid,
                                  WayfolkSliceVec2 path,
                                  WayfolkBuffer *buffer,
                                  WayfolkSliceVec2 *result);

/// Whether the segment touches no wall, not even at a corner.
WayfolkStatus wayfolk_grid_has_line_of_sight(WayfolkMapId grid,
                                             WayfolkVec2 from,
                                             WayfolkVec2 to,
                                             bool *result);

/// The walkable cell nearest to a point, within `radius` cells. The default is that of a path's `fallback_radius`.
WayfolkStatus wayfolk_grid_nearest_walkable(WayfolkMapId grid,
                                            WayfolkVec2 point,
                                            WayfolkOptionalLimit radius,
                                            WayfolkOptionalCell *result);

/// The sign of the difference on each axis.
WayfolkStatus wayfolk_turn_step_toward(int32_t x,
                                       int32_t y,
                                       int32_t z,
                                       int32_t x2,
                                       int32_t y2,
                                       int32_t z2,
                                       WayfolkTurnPosition *result);

/// Whether the second position is in a box round the first, borders included.
WayfolkStatus wayfolk_turn_within_range(WayfolkTurnPosition from,
                                        WayfolkTurnPosition to,
                                        WayfolkLimit range_x,
                                        WayfolkLimit range_y,
                                        WayfolkLimit range_z,
                                        bool *result);

/// Whether the second position is in the column or the row of the first, and within that range.
WayfolkStatus wayfolk_turn_within_cardinal_range(int32_t x,
                                                 int32_t y,
                                                 int32_t x2,
                                                 int32_t y2,
                                                 WayfolkLimit range_x,
                                                 WayfolkLimit range_y,
                                                 bool *result);

/// The positions on its storey that can be seen from one.
WayfolkStatus wayfolk_turn_field_of_view(const WayfolkTurnLevel *level,
                                         WayfolkTurnPosition from,
                                         WayfolkByte range,
                                         WayfolkBuffer *buffer,
                                         WayfolkSliceTurnPosition *result);

/// One with no path.
WayfolkStatus wayfolk_mover_create(WayfolkMoverId *result);

/// Frees it.
WayfolkStatus wayfolk_mover_destroy(WayfolkMoverId mover);

/// Takes one step along a remembered path, if it can. `get_path` replaces the library's planner.
WayfolkStatus wayfolk_mover_step(WayfolkMoverId mover,
                                 const WayfolkTurnLevel *level,
                                 WayfolkTurnTrip trip,
                                 WayfolkCallbackTurnTripSliceTurnPosition get_path,
                                 WayfolkOptionalTurnStep *result);

/// A map, and what has been put on it. `wayfolk_world_draw` adds a world's agents.
WayfolkStatus wayfolk_map_draw(WayfolkMapId map,
                               const WayfolkDrawDef *def,
                               WayfolkBuffer *buffer,
                               WayfolkSliceDrawnPart *result);

/// Oldest first.
WayfolkStatus wayfolk_markup_marks(WayfolkMapId map,
                                   WayfolkBuffer *buffer,
                                   WayfolkSliceMark *result);

/// Leaves one mark at or along some points, and gives its id.
WayfolkStatus wayfolk_markup_paint(WayfolkMapId map,
                                   const WayfolkBrush *brush,
                                   WayfolkSlicePoint points,
                                   WayfolkNumber *result);

/// Takes the brush's shape out of the marks of its name, and gives how many it changed.
WayfolkStatus wayfolk_markup_erase(WayfolkMapId map,
                                   const WayfolkBrush *brush,
                                   WayfolkSlicePoint points,
                                   uint32_t *result);

/// Gives whether there was such a mark.
WayfolkStatus wayfolk_markup_remove(WayfolkMapId map, WayfolkNumber id, bool *result);

/// Takes back the last edit, or with `is_redo` makes it again. It gives whether there was one.
WayfolkStatus wayfolk_markup_undo(WayfolkMapId map, bool is_redo, bool *result);

/// Whether `wayfolk_markup_undo` would do anything.
WayfolkStatus wayfolk_markup_can_undo(WayfolkMapId map, bool is_redo, bool *result);

/// Marks edges with `cover` and `ledge`, in place of the last survey's, and gives how many there are.
WayfolkStatus wayfolk_markup_survey(WayfolkMapId map,
                                    WayfolkSliceLevelObject level,
                                    const WayfolkSurveyOptions *options,
                                    uint32_t *result);

/// The values on the triangle, or on the nearest edge, at a point.
WayfolkStatus wayfolk_markup_values_at(WayfolkMapId map,
                                       WayfolkPoint point,
                                       WayfolkElement on,
                                       WayfolkBuffer *buffer,
                                       WayfolkSliceEntryTextValue *result);

/// What a mark covers, to draw it by.
WayfolkStatus wayfolk_markup_projection(WayfolkMapId map,
                                        WayfolkNumber id,
                                        WayfolkBuffer *buffer,
                                        WayfolkOptionalProjection *result);

/// The marks with a value of this name within a walk of `range`, nearest first. With no range, just the nearest.
WayfolkStatus wayfolk_markup_find(WayfolkMapId map,
                                  WayfolkPoint from,
                                  WayfolkText name,
                                  WayfolkOptionalLimit range,
                                  const WayfolkQueryOptions *options,
                                  WayfolkBuffer *buffer,
                                  WayfolkSliceFoundMark *result);

/// A brush as a `.way` file.
WayfolkStatus wayfolk_brush_to_bytes(const WayfolkBrush *brush,
                                     WayfolkBuffer *buffer,
                                     WayfolkSliceU8 *result);

/// Loads what `wayfolk_brush_to_bytes` gave.
WayfolkStatus wayfolk_brush_from_bytes(WayfolkSliceU8 bytes,
                                       WayfolkBuffer *buffer,
                                       WayfolkBrush *result);

/// Agents and worlds that are on it keep their share of it.
WayfolkStatus wayfolk_map_destroy(WayfolkMapId map);

/// Makes a navmesh of any triangles. If none can be walked on it fails, and says why.
WayfolkStatus wayfolk_bake(WayfolkSliceLevelObject level,
                           const WayfolkBakeDef *def,
                           WayfolkMapId *result);

/// A range of tiles as a `.way` file, to merge or to load.
WayfolkStatus wayfolk_bake_tiles(WayfolkSliceLevelObject level,
                                 WayfolkTileRange range,
                                 const WayfolkBakeDef *def,
                                 WayfolkBuffer *buffer,
                                 WayfolkSliceU8 *result);

/// What one stage of a bake makes, to draw it by. On a large level, give a range.
WayfolkStatus wayfolk_sketch_bake(WayfolkSliceLevelObject level,
                                  WayfolkBakeStage stage,
                                  WayfolkOptionalTileRange range,
                                  const WayfolkBakeDef *def,
                                  WayfolkBuffer *buffer,
                                  WayfolkSketch *result);

/// Bakes again the box between two corners, with the definition of the first bake. It calls neither of the
/// definition's callbacks.
WayfolkStatus wayfolk_navmesh_rebake(WayfolkMapId map,
                                     WayfolkSliceLevelObject level,
                                     WayfolkVec3 corner,
                                     WayfolkVec3 opposite,
                                     const WayfolkBakeDef *def);

/// Gives the new volume's id.
WayfolkStatus wayfolk_navmesh_add_obstacle(WayfolkMapId map,
                                           const WayfolkShape *shape,
                                           WayfolkNumber *result);

/// Gives the new volume's id.
WayfolkStatus wayfolk_navmesh_add_door(WayfolkMapId map,
                                       const WayfolkShape *shape,
                                       bool is_open,
                                       WayfolkNumber *result);

/// Gives the new volume's id.
WayfolkStatus wayfolk_navmesh_paint_area(WayfolkMapId map,
                                         const WayfolkShape *shape,
                                         WayfolkByte area,
                                         WayfolkNumber *result);

/// Gives the new volume's id.
WayfolkStatus wayfolk_navmesh_add_cost_layer(WayfolkMapId map,
                                             const WayfolkShape *shape,
                                             WayfolkByte area,
                                             WayfolkNumber *result);

/// Gives a volume a whole new shape.
WayfolkStatus wayfolk_navmesh_move_volume(WayfolkMapId map, WayfolkNumber id, const WayfolkShape *shape);

/// Leaves the mesh as if that volume had never been added.
WayfolkStatus wayfolk_navmesh_remove_volume(WayfolkMapId map, WayfolkNumber id);

/// It moves no polygon.
WayfolkStatus wayfolk_navmesh_set_door_open(WayfolkMapId map, WayfolkNumber id, bool is_open);

/// A world opens the door as they come. A new door opens for nobody.
WayfolkStatus wayfolk_navmesh_set_door_opens_for(WayfolkMapId map,
                                                 WayfolkNumber id,
                                                 WayfolkOpensFor opens_for);

/// Every obstacle, door, painted area and cost layer.
WayfolkStatus wayfolk_navmesh_volumes(WayfolkMapId map,
                                      WayfolkBuffer *buffer,
                                      WayfolkSliceVolume *result);

/// Until they are set, an area's cost is 1 and its flags are 0.
WayfolkStatus wayfolk_navmesh_area(WayfolkMapId map, WayfolkByte area, WayfolkArea *result);

/// A cost is from 0.001 to 10^6.
WayfolkStatus wayfolk_navmesh_set_area(WayfolkMapId map, WayfolkByte area, const WayfolkArea *options);

/// Builds the path index for each prepared size. It is saved with the mesh, and serves while no ground has a cost.
WayfolkStatus wayfolk_navmesh_build_index(WayfolkMapId map, const WayfolkIndexOptions *options);

/// The bytes that its path index takes, if it has one that a file would keep.
WayfolkStatus wayfolk_navmesh_index_size(WayfolkMapId map, WayfolkOptionalU64 *result);

/// The costs toward some points, or with `outward` from them, up to the cost `within`.
WayfolkStatus wayfolk_cost_field_create(WayfolkMapId map,
                                        WayfolkSlicePoint points,
                                        bool outward,
                                        WayfolkOptionalLimit within,
                                        WayfolkCostFieldId *result);

/// Frees it.
WayfolkStatus wayfolk_cost_field_destroy(WayfolkCostFieldId field);

/// Gives it other points, and keeps its memory.
WayfolkStatus wayfolk_cost_field_set_points(WayfolkMapId map,
                                            WayfolkCostFieldId field,
                                            WayfolkSlicePoint points);

/// The cost of the cheapest path between a point and the field's nearest.
WayfolkStatus wayfolk_cost_field_cost(WayfolkMapId map,
                                      WayfolkCostFieldId field,
                                      WayfolkPoint point,
                                      const WayfolkQueryOptions *options,
                                      WayfolkOptionalF64 *result);

/// Where a walk toward the field's nearest point comes to after `distance`.
WayfolkStatus wayfolk_cost_field_advance(WayfolkMapId map,
                                         WayfolkCostFieldId field,
                                         WayfolkPoint point,
                                         WayfolkLimit distance,
                                         const WayfolkQueryOptions *options,
                                         WayfolkOptionalAdvance *result);

/// The horizontal unit vector to steer by.
WayfolkStatus wayfolk_cost_field_direction(WayfolkMapId map,
                                           WayfolkCostFieldId field,
                                           WayfolkPoint point,
                                           const WayfolkQueryOptions *options,
                                           WayfolkOptionalVec3 *result);

/// That path, with no search. Its `goal` is the index of the field's point.
WayfolkStatus wayfolk_cost_field_path(WayfolkMapId map,
                                      WayfolkCostFieldId field,
                                      WayfolkPoint point,
                                      const WayfolkQueryOptions *options,
                                      WayfolkBuffer *buffer,
                                      WayfolkPath *result);

/// Every polygon for one size.
WayfolkStatus wayfolk_navmesh_polygons(WayfolkMapId map,
                                       const WayfolkQueryOptions *options,
                                       WayfolkBuffer *buffer,
                                       WayfolkSlicePolygon *result);

/// Closed doors, and what the filter forbids, are cut out unless `include_closed`.
WayfolkStatus wayfolk_navmesh_triangles(WayfolkMapId map,
                                        bool include_closed,
                                        const WayfolkQueryOptions *options,
                                        WayfolkBuffer *buffer,
                                        WayfolkMeshTriangles *result);

/// One size's mesh as the text of a JSON file. Without `decimals` it is exact.
WayfolkStatus wayfolk_navmesh_to_json(WayfolkMapId map,
                                      WayfolkOptionalByte decimals,
                                      const WayfolkQueryOptions *options,
                                      WayfolkBuffer *buffer,
                                      WayfolkText *result);

/// Why a body cannot stand at `from`, or with `to`, why no path leads there. There is no result if nothing is wrong.
///
/// With the level that the mesh was baked from, the answer names the object, and its advice is tried by baking again.
WayfolkStatus wayfolk_navmesh_why(WayfolkMapId map,
                                  WayfolkPoint from,
                                  WayfolkOptionalPoint to,
                                  WayfolkOptionalSliceLevelObject level,
                                  const WayfolkBakeDef *bake_options,
                                  const WayfolkQueryOptions *options,
                                  WayfolkBuffer *buffer,
                                  WayfolkOptionalExplanation *result);

/// Gives its id.
WayfolkStatus wayfolk_navmesh_add_link(WayfolkMapId map, const WayfolkLink *link, WayfolkNumber *result);

/// An agent that is already on the link finishes crossing it.
WayfolkStatus wayfolk_navmesh_remove_link(WayfolkMapId map, WayfolkNumber id);

/// Every link, by its id.
WayfolkStatus wayfolk_navmesh_links(WayfolkMapId map,
                                    WayfolkBuffer *buffer,
                                    WayfolkSliceEntryNumberLink *result);

/// The drops and jumps within some limits. The level tells walls from gaps.
WayfolkStatus wayfolk_navmesh_find_links(WayfolkMapId map,
                                         WayfolkSliceLevelObject level,
                                         const WayfolkLinkLimits *limits,
                                         const WayfolkQueryOptions *options,
                                         WayfolkBuffer *buffer,
                                         WayfolkSliceLink *result);

/// Adds those links, in place of those of an earlier call, and gives their ids. A rebake finds them again.
WayfolkStatus wayfolk_navmesh_generate_links(WayfolkMapId map,
                                             WayfolkSliceLevelObject level,
                                             const WayfolkLinkLimits *limits,
                                             const WayfolkQueryOptions *body,
                                             WayfolkBuffer *buffer,
                                             WayfolkSliceNumber *result);

/// Loads a `.way` file.
WayfolkStatus wayfolk_navmesh_from_bytes(WayfolkSliceU8 bytes, WayfolkMapId *result);

/// The mesh as a `.way` file, with every prepared size and every change.
WayfolkStatus wayfolk_navmesh_to_bytes(WayfolkMapId map,
                                       WayfolkBuffer *buffer,
                                       WayfolkSliceU8 *result);

/// The shortest path, or with costs, close to the cheapest.
WayfolkStatus wayfolk_navmesh_find_path(WayfolkMapId map,
                                        WayfolkPoint from,
                                        WayfolkPoint to,
                                        const WayfolkQueryOptions *options,
                                        WayfolkBuffer *buffer,
                                        WayfolkPath *result);

/// The path to whichever goal is nearest by walking, in one search.
WayfolkStatus wayfolk_navmesh_find_path_to_nearest(WayfolkMapId map,
                                                   WayfolkPoint from,
                                                   WayfolkSlicePoint goals,
                                                   const WayfolkQueryOptions *options,
                                                   WayfolkBuffer *buffer,
                                                   WayfolkPath *result);

/// Where a body at a point stands.
WayfolkStatus wayfolk_navmesh_locate(WayfolkMapId map,
                                     WayfolkPoint point,
                                     const WayfolkQueryOptions *options,
                                     WayfolkOptionalVec3 *result);

/// The nearest place, however far away.
WayfolkStatus wayfolk_navmesh_nearest(WayfolkMapId map,
                                      WayfolkPoint point,
                                      const WayfolkQueryOptions *options,
                                      WayfolkOptionalVec3 *result);

/// Moves by a displacement, along any wall in the way.
WayfolkStatus wayfolk_navmesh_slide(WayfolkMapId map,
                                    WayfolkPoint from,
                                    WayfolkVec3 displacement,
                                    const WayfolkQueryOptions *options,
                                    WayfolkOptionalVec3 *result);

/// Walks in a straight line until a wall stops it.
WayfolkStatus wayfolk_navmesh_raycast(WayfolkMapId map,
                                      WayfolkPoint from,
                                      WayfolkPoint to,
                                      const WayfolkQueryOptions *options,
                                      WayfolkOptionalRaycast *result);

/// Whether a path leads from the first point to the second, with no search.
WayfolkStatus wayfolk_navmesh_is_reachable(WayfolkMapId map,
                                           WayfolkPoint from,
                                           WayfolkPoint to,
                                           const WayfolkQueryOptions *options,
                                           bool *result);

/// Whether, with this obstacle added, any of these places would lose its way to another. Nothing changes.
WayfolkStatus wayfolk_navmesh_would_cut(WayfolkMapId map,
                                        const WayfolkShape *shape,
                                        WayfolkSlicePoint places,
                                        const WayfolkQueryOptions *options,
                                        bool *result);

/// The nearest wall of the same floor within `range`.
WayfolkStatus wayfolk_navmesh_nearest_wall(WayfolkMapId map,
                                           WayfolkPoint from,
                                           WayfolkLimit range,
                                           const WayfolkQueryOptions *options,
                                           WayfolkOptionalWall *result);

/// A point anywhere, or in one group, uniform over the area. `draws` are three random numbers from 0 to 1.
WayfolkStatus wayfolk_navmesh_random_point(WayfolkMapId map,
                                           WayfolkVec3 draws,
                                           WayfolkOptionalU32 group,
                                           const WayfolkQueryOptions *options,
                                           WayfolkOptionalVec3 *result);

/// A point within `range` of `center` that is joined to it within that circle. `random` gives numbers from 0 to 1.
WayfolkStatus wayfolk_navmesh_random_point_near(WayfolkMapId map,
                                                WayfolkPoint center,
                                                WayfolkAmount range,
                                                WayfolkCallbackVoidF64 random,
                                                const WayfolkQueryOptions *options,
                                                WayfolkOptionalVec3 *result);

/// The connected pieces. Links do not join them, and doors do not part them.
WayfolkStatus wayfolk_navmesh_groups(WayfolkMapId map,
                                     const WayfolkQueryOptions *options,
                                     WayfolkBuffer *buffer,
                                     WayfolkSliceGroup *result);

/// The index among the groups of the piece at a point.
WayfolkStatus wayfolk_navmesh_group_of(WayfolkMapId map,
                                       WayfolkPoint point,
                                       const WayfolkQueryOptions *options,
                                       WayfolkOptionalU32 *result);

/// The number of the area at a point.
WayfolkStatus wayfolk_navmesh_area_of(WayfolkMapId map,
                                      WayfolkPoint point,
                                      const WayfolkQueryOptions *options,
                                      WayfolkOptionalU32 *result);

/// The sizes that it is prepared for, which the call makes that of `options` one of.
WayfolkStatus wayfolk_navmesh_bodies(WayfolkMapId map,
                                     const WayfolkQueryOptions *options,
                                     WayfolkBuffer *buffer,
                                     WayfolkSliceBody *result);

/// Takes triangles that are already a navmesh, and mends them.
WayfolkStatus wayfolk_navmesh_from_triangles(WayfolkSliceLevelObject triangles,
                                             const WayfolkMeshDef *def,
                                             WayfolkMapId *result);

/// The navmesh of a flat level, in any unit. Its walls are exactly the polygons'.
WayfolkStatus wayfolk_navmesh_from_polygons(const WayfolkFloorPlan *plan,
                                            const WayfolkMeshDef *def,
                                            WayfolkMapId *result);

/// Puts files of tiles together, into the mesh that one bake gives.
WayfolkStatus wayfolk_navmesh_merge(WayfolkSliceSliceU8 parts, WayfolkMapId *result);

/// A mesh of just these tiles, to load others into.
WayfolkStatus wayfolk_navmesh_streamed(WayfolkSliceU8 tiles, WayfolkMapId *result);

/// A tile's width in world units.
WayfolkStatus wayfolk_navmesh_tile_size(WayfolkMapId map, double *result);

/// The loaded tiles in a range, as a `.way` file.
WayfolkStatus wayfolk_navmesh_tiles(WayfolkMapId map,
                                    WayfolkTileRange range,
                                    WayfolkBuffer *buffer,
                                    WayfolkSliceU8 *result);

/// The tiles that the loaded floor runs on into.
WayfolkStatus wayfolk_navmesh_missing_tiles(WayfolkMapId map,
                                            WayfolkBuffer *buffer,
                                            WayfolkSliceCell *result);

/// Puts a file of tiles in place of what is in its range.
WayfolkStatus wayfolk_navmesh_load_tiles(WayfolkMapId map, WayfolkSliceU8 tiles);

/// The edge of what is left counts as a wall.
WayfolkStatus wayfolk_navmesh_unload_tiles(WayfolkMapId map, WayfolkTileRange range);

/// Whether a target is at most `range` away in a straight line.
WayfolkStatus wayfolk_steer_is_within(WayfolkVec2 position,
                                      WayfolkVec2 target,
                                      WayfolkLimit range,
                                      bool *result);

/// Goes straight at the target, and never past it. With none it fails.
WayfolkStatus wayfolk_steer_to_target(WayfolkEntity entity, WayfolkNodeState *result);

/// Plans, and takes a step.
WayfolkStatus wayfolk_steer_to_target_avoiding(WayfolkEntity entity, WayfolkNodeState *result);

/// Moves away from the target, and is running while there is one.
WayfolkStatus wayfolk_steer_from_target(WayfolkEntity entity, WayfolkNodeState *result);

/// Goes from waypoint to waypoint, beginning with the one at `next`.
WayfolkStatus wayfolk_steer_along(WayfolkEntity entity,
                                  WayfolkSliceVec2 waypoints,
                                  uint32_t next,
                                  WayfolkJourney *result);

/// Fails unless each of a tree's calls is one of the host's `names`, or fits a steering leaf.
WayfolkStatus wayfolk_steer_check_tree(WayfolkTreeId tree, WayfolkSliceText names);

/// One with no route.
WayfolkStatus wayfolk_follower_create(const WayfolkReplanning *options, WayfolkFollowerId *result);

/// Frees it.
WayfolkStatus wayfolk_follower_destroy(WayfolkFollowerId follower);

/// Plans if it must, as when `revision` is not what it last was, and moves the entity.
WayfolkStatus wayfolk_follower_step(WayfolkFollowerId follower,
                                    WayfolkEntity entity,
                                    uint32_t revision,
                                    WayfolkFollowerStep *result);

/// Tells it that a tick of its tree has ended, so that its route ages even if it took no step.
WayfolkStatus wayfolk_follower_end_tick(WayfolkFollowerId follower, WayfolkAmount seconds);

/// Drops the route and any wait.
WayfolkStatus wayfolk_follower_reset(WayfolkFollowerId follower);

/// The waypoints that it has yet to reach.
WayfolkStatus wayfolk_follower_route(WayfolkFollowerId follower,
                                     WayfolkBuffer *buffer,
                                     WayfolkSliceVec2 *result);

/// An empty set.
WayfolkStatus wayfolk_obstacles_create(WayfolkObstaclesId *result);

/// Frees it.
WayfolkStatus wayfolk_obstacles_destroy(WayfolkObstaclesId obstacles);

/// Gives the number to remove it by.
WayfolkStatus wayfolk_obstacles_add(WayfolkObstaclesId obstacles,
                                    WayfolkOutline shape,
                                    WayfolkNumber *result);

/// Gives whether the shape was there.
WayfolkStatus wayfolk_obstacles_remove(WayfolkObstaclesId obstacles, WayfolkNumber id, bool *result);

/// Removes every shape.
WayfolkStatus wayfolk_obstacles_clear(WayfolkObstaclesId obstacles);

/// How many shapes there are.
WayfolkStatus wayfolk_obstacles_count(WayfolkObstaclesId obstacles, uint32_t *result);

/// Whether a point is in the cone, with no obstacle between.
WayfolkStatus wayfolk_cone_sees(WayfolkCone cone, WayfolkVec2 target, bool *result);

/// All that it sees, as a fan round it. Unless it sees all round, the first point is its own.
WayfolkStatus wayfolk_cone_polygon(WayfolkCone cone,
                                   WayfolkBuffer *buffer,
                                   WayfolkSliceVec2 *result);

/// Pieces that share vertices, touch or cut through each other are joined.
WayfolkStatus wayfolk_surface_build(WayfolkSliceLevelObject level,
                                    const WayfolkSurfaceDef *def,
                                    WayfolkMapId *result);

/// Loads a `.way` file. Rules are not in it.
WayfolkStatus wayfolk_surface_from_bytes(WayfolkSliceU8 bytes, WayfolkMapId *result);

/// The surface as a `.way` file, with its markup.
WayfolkStatus wayfolk_surface_to_bytes(WayfolkMapId map,
                                       WayfolkBuffer *buffer,
                                       WayfolkSliceU8 *result);

/// Keeps a rule for the filters that name it. It gives what a unit of walking costs, or returns false to bar the way.
/// Any thread that searches may call it.
WayfolkStatus wayfolk_surface_set_rule(WayfolkMapId map,
                                       WayfolkText name,
                                       WayfolkCallbackRuleCallReal rule);

/// The cheapest path that the filter allows.
WayfolkStatus wayfolk_surface_find_path(WayfolkMapId map,
                                        WayfolkVec3 from,
                                        WayfolkVec3 to,
                                        const WayfolkQueryOptions *options,
                                        WayfolkBuffer *buffer,
                                        WayfolkSurfacePath *result);

/// The nearest place that the character may stand on, within its height.
WayfolkStatus wayfolk_surface_locate(WayfolkMapId map,
                                     WayfolkVec3 point,
                                     const WayfolkQueryOptions *options,
                                     WayfolkOptionalSurfacePlace *result);

/// The same, however far away.
WayfolkStatus wayfolk_surface_nearest(WayfolkMapId map,
                                      WayfolkVec3 point,
                                      const WayfolkQueryOptions *options,
                                      WayfolkOptionalSurfacePlace *result);

/// Walks by a displacement, bending with the surface.
WayfolkStatus wayfolk_surface_slide(WayfolkMapId map,
                                    WayfolkVec3 from,
                                    WayfolkVec3 displacement,
                                    const WayfolkQueryOptions *options,
                                    WayfolkOptionalSurfacePlace *result);

/// Its triangles after welding and cutting.
WayfolkStatus wayfolk_surface_triangles(WayfolkMapId map,
                                        WayfolkBuffer *buffer,
                                        WayfolkTriangles *result);

/// It may search the map, so do not ask of everyone in each step.
WayfolkStatus wayfolk_agent_why(WayfolkWorldId world,
                                WayfolkAgentId agent,
                                WayfolkBuffer *buffer,
                                WayfolkWhy *result);

/// An agent's tree as it stands, with the reason of each leaf that has failed. With no tree it is empty.
WayfolkStatus wayfolk_agent_diagram(WayfolkWorldId world,
                                    WayfolkAgentId agent,
                                    WayfolkBuffer *buffer,
                                    WayfolkSliceDiagramNode *result);

/// The world's map and agents, by their names. With an `agent`, the others are left out.
WayfolkStatus wayfolk_world_draw(WayfolkWorldId world,
                                 WayfolkOptionalAgentId agent,
                                 const WayfolkDrawDef *def,
                                 WayfolkBuffer *buffer,
                                 WayfolkSliceDrawnPart *result);

/// For an editor.
WayfolkStatus wayfolk_tree_help(WayfolkBuffer *buffer, WayfolkTreeHelp *result);

/// Records the world now and after each step, in place of any earlier recording. With no `level`, the replay shows the
/// world's scenery, or else its map.
WayfolkStatus wayfolk_world_record(WayfolkWorldId world,
                                   WayfolkText title,
                                   WayfolkSliceLevelObject level);

/// Records no more. What has been recorded can still be asked for.
WayfolkStatus wayfolk_world_stop_recording(WayfolkWorldId world);

/// The recording so far, as one HTML file that any browser and the studio open.
WayfolkStatus wayfolk_world_recording(WayfolkWorldId world, WayfolkBuffer *buffer, WayfolkText *result);

/// A new page for the JSON in a replay's element `#recording`. It runs none of that replay's own code.
WayfolkStatus wayfolk_replay_page(WayfolkText recording, WayfolkBuffer *buffer, WayfolkText *result);

/// It bakes nothing, and passes over all mistakes but those of TOML and of `[map]`.
WayfolkStatus wayfolk_scenario_inputs(WayfolkText path,
                                      const WayfolkScenarioFiles *files,
                                      WayfolkBuffer *buffer,
                                      WayfolkScenarioInputs *result);

/// Reads only the `[map]` table, and makes that map.
WayfolkStatus wayfolk_scenario_build_map(WayfolkText path,
                                         const WayfolkScenarioFiles *files,
                                         WayfolkBuffer *buffer,
                                         WayfolkBuiltParts *result);

/// Takes what `wayfolk_scenario_build_map` gave.
WayfolkStatus wayfolk_built_map_create(WayfolkSliceU8 bytes,
                                       WayfolkSliceLevelObject level,
                                       bool is_baked,
                                       WayfolkBuiltMapId *result);

/// Scenarios that were started on it go on.
WayfolkStatus wayfolk_built_map_destroy(WayfolkBuiltMapId map);

/// Checks `text` as a tree of a scenario's, with its subtrees and its stand-ins.
WayfolkStatus wayfolk_scenario_check_tree(WayfolkText path,
                                          WayfolkText text,
                                          const WayfolkScenarioFiles *files,
                                          WayfolkBuffer *buffer,
                                          WayfolkTreeCheck *result);

/// Changes a scenario's text, and keeps its comments and layout. `edits` is JSON: a list of
/// `{"path": ["door", 0, "open"], "value": true}`. A null value removes, and the index after a list's last item adds.
WayfolkStatus wayfolk_scenario_edit(WayfolkText text,
                                    WayfolkText edits,
                                    WayfolkBuffer *buffer,
                                    WayfolkText *result);

/// The text of a scenario or a tree, from any common encoding and line ends.
WayfolkStatus wayfolk_file_text(WayfolkSliceU8 contents, WayfolkBuffer *buffer, WayfolkText *result);

/// Reads a scenario, and makes its world: on the `built` map if one is given.
WayfolkStatus wayfolk_scenario_load(WayfolkText path,
                                    const WayfolkScenarioFiles *files,
                                    WayfolkOptionalBuiltMapId built,
                                    const WayfolkScenarioDef *def,
                                    WayfolkLoadedScenario *result);

/// In the order of the file.
WayfolkStatus wayfolk_scenario_actors(WayfolkWorldId world,
                                      WayfolkBuffer *buffer,
                                      WayfolkSliceActor *result);

/// Takes up to `most_steps` toward a tick, with the file's changes, and gives the tick that it has reached. Only one
/// that `rewinds` goes back.
WayfolkStatus wayfolk_scenario_seek(WayfolkWorldId world, uint32_t tick, uint32_t most_steps, uint32_t *result);

/// Of a scenario that `rewinds`: an agent's latest events, and then its tree's latest transitions, each oldest first.
WayfolkStatus wayfolk_scenario_history(WayfolkWorldId world,
                                       WayfolkAgentId agent,
                                       WayfolkBuffer *buffer,
                                       WayfolkSliceHistoryEntry *result);

/// A warning for each link that no agent's size could use so far, and each obstacle, door or cost layer that has not
/// been near their ground.
WayfolkStatus wayfolk_scenario_unusable(WayfolkWorldId world,
                                        WayfolkBuffer *buffer,
                                        WayfolkSliceText *result);

/// A number that changes whenever the world's map or its marks do.
WayfolkStatus wayfolk_world_map_revision(WayfolkWorldId world, uint64_t *result);

/// Gives an agent the name that sentences, drawings and recordings call it by.
WayfolkStatus wayfolk_agent_set_name(WayfolkWorldId world, WayfolkAgentId agent, WayfolkText name);

/// The same for an obstacle, a door or a cost layer.
WayfolkStatus wayfolk_world_name_volume(WayfolkWorldId world, WayfolkNumber volume, WayfolkText name);

/// The same for an off-mesh link.
WayfolkStatus wayfolk_world_name_link(WayfolkWorldId world, WayfolkNumber link, WayfolkText name);

/// The same for an area.
WayfolkStatus wayfolk_world_name_area(WayfolkWorldId world, WayfolkByte area, WayfolkText name);

/// A tree for runs, from its nodes, parents first.
WayfolkStatus wayfolk_tree_from_nodes(WayfolkSliceCodeNode nodes, WayfolkTreeId *result);

/// What runs it keeps its share of it.
WayfolkStatus wayfolk_tree_destroy(WayfolkTreeId tree);

/// Every use of a function. A run knows each by its index here.
WayfolkStatus wayfolk_tree_call_sites(WayfolkTreeId tree,
                                      WayfolkBuffer *buffer,
                                      WayfolkSliceCallSite *result);

/// For each node, parents first, the call sites of its `while`, `until`, `entry`, `step` and `exit`, and its own.
WayfolkStatus wayfolk_tree_calls_of_nodes(WayfolkTreeId tree,
                                          WayfolkBuffer *buffer,
                                          WayfolkSliceSliceOptionalNumber *result);

/// `subtrees` are those that it may branch to, by name.
WayfolkStatus wayfolk_tree_compile(WayfolkText definition,
                                   WayfolkSliceEntryTextText subtrees,
                                   WayfolkTreeId *result);

/// A definition in the JSON form.
WayfolkStatus wayfolk_tree_to_json(WayfolkText definition, WayfolkBuffer *buffer, WayfolkText *result);

/// Fails unless a definition is sound: as a tree, or with a name, as a subtree. The names that it uses need not exist.
WayfolkStatus wayfolk_tree_validate(WayfolkText definition, WayfolkText subtree_name);

/// If `host` returns false, the tick ends there and fails. Only a run that is watched tells it of changes.
WayfolkStatus wayfolk_run_create(WayfolkTreeId tree,
                                 WayfolkCallbackRunCallLeafResult host,
                                 bool is_watched,
                                 WayfolkRunId *result);

/// It calls nothing.
WayfolkStatus wayfolk_run_destroy(WayfolkRunId run);

/// Gives the tree its turn. One that had finished starts over.
WayfolkStatus wayfolk_run_tick(WayfolkRunId run, WayfolkNodeState *result);

/// Halts the running actions, and returns the tree to its start.
WayfolkStatus wayfolk_run_reset(WayfolkRunId run);

/// The root is node 0.
WayfolkStatus wayfolk_run_state(WayfolkRunId run, uint32_t node, WayfolkNodeState *result);

/// Replaces its order, and gives the number that its events will have.
WayfolkStatus wayfolk_agent_order(WayfolkWorldId world,
                                  WayfolkAgentId agent,
                                  const WayfolkOrder *order,
                                  uint64_t *result);

/// Sets an entry of its blackboard. A null value removes it.
WayfolkStatus wayfolk_agent_set(WayfolkWorldId world,
                                WayfolkAgentId agent,
                                WayfolkText name,
                                WayfolkValue value);

/// Teleports it. Its order stands.
WayfolkStatus wayfolk_agent_set_position(WayfolkWorldId world,
                                         WayfolkAgentId agent,
                                         WayfolkPoint position);

/// In radians: 0 is +Z, and π/2 is +X.
WayfolkStatus wayfolk_agent_set_heading(WayfolkWorldId world, WayfolkAgentId agent, double heading);

/// In units a second.
WayfolkStatus wayfolk_agent_set_speed(WayfolkWorldId world, WayfolkAgentId agent, WayfolkAmount speed);

/// Faces it whichever way it walks, or with nothing set, the way that it goes. An order's own `face` comes first.
WayfolkStatus wayfolk_agent_face(WayfolkWorldId world, WayfolkAgentId agent, WayfolkTarget face);

/// Tells a follow or a flee of a point where that is now.
WayfolkStatus wayfolk_agent_move_target(WayfolkWorldId world, WayfolkAgentId agent, WayfolkPoint point);

/// In the next step it is moved clear of what that forbids, and plans again.
WayfolkStatus wayfolk_agent_set_filter(WayfolkWorldId world,
                                       WayfolkAgentId agent,
                                       const WayfolkFilter *filter);

/// Moves it at once, along any wall in the way.
WayfolkStatus wayfolk_agent_push(WayfolkWorldId world,
                                 WayfolkAgentId agent,
                                 WayfolkVec3 displacement);

/// Tells where the game's own physics has put it, whatever walls lie between. Its route stands.
WayfolkStatus wayfolk_agent_move_to(WayfolkWorldId world, WayfolkAgentId agent, WayfolkPoint position);

/// Tells where the game's animation has it, on a link that the host crosses.
WayfolkStatus wayfolk_agent_move_on_link(WayfolkWorldId world,
                                         WayfolkAgentId agent,
                                         WayfolkVec3 position);

/// Lands it at the end of its link, and gives whether it was on one.
WayfolkStatus wayfolk_agent_finish_link(WayfolkWorldId world, WayfolkAgentId agent, bool *result);

/// Makes a noise where it stands, which others hear in the next step.
WayfolkStatus wayfolk_agent_make_noise(WayfolkWorldId world, WayfolkAgentId agent, WayfolkAmount range);

/// Forgets all that it has seen, heard and discovered.
WayfolkStatus wayfolk_agent_forget(WayfolkWorldId world, WayfolkAgentId agent);

/// Copies the values that are marked under its feet to its blackboard, and gives whether there were any.
WayfolkStatus wayfolk_agent_learn(WayfolkWorldId world, WayfolkAgentId agent, bool *result);

/// Marks the map where it stands with these entries of its blackboard, and gives the mark's id.
WayfolkStatus wayfolk_agent_write(WayfolkWorldId world,
                                  WayfolkAgentId agent,
                                  WayfolkSliceText names,
                                  WayfolkNumber *result);

/// False once it is despawned, though from a leaf it can be read until the step ends.
WayfolkStatus wayfolk_agent_exists(WayfolkWorldId world, WayfolkAgentId agent, bool *result);

/// Its order, its speed and the like.
WayfolkStatus wayfolk_agent_state(WayfolkWorldId world,
                                  WayfolkAgentId agent,
                                  WayfolkAgentState *result);

/// Its size, the way that it faces, and any link that it is on.
WayfolkStatus wayfolk_agent_posture(WayfolkWorldId world,
                                    WayfolkAgentId agent,
                                    WayfolkPosture *result);

/// Its speeds, its turn rate, its next turn and the distance that it has left.
WayfolkStatus wayfolk_agent_motion(WayfolkWorldId world,
                                   WayfolkAgentId agent,
                                   WayfolkMotion *result);

/// The corners that it has yet to reach.
WayfolkStatus wayfolk_agent_route(WayfolkWorldId world,
                                  WayfolkAgentId agent,
                                  WayfolkBuffer *buffer,
                                  WayfolkSliceVec3 *result);

/// What it remembers.
WayfolkStatus wayfolk_agent_memory(WayfolkWorldId world,
                                   WayfolkAgentId agent,
                                   WayfolkMemory *result);

/// One entry of its blackboard, which is null if there is none.
WayfolkStatus wayfolk_agent_get(WayfolkWorldId world,
                                WayfolkAgentId agent,
                                WayfolkText name,
                                WayfolkBuffer *buffer,
                                WayfolkValue *result);

/// All of its blackboard.
WayfolkStatus wayfolk_agent_blackboard(WayfolkWorldId world,
                                       WayfolkAgentId agent,
                                       WayfolkBuffer *buffer,
                                       WayfolkSliceEntryTextValue *result);

/// Where it would see someone: a fan round it, at its feet.
WayfolkStatus wayfolk_agent_visibility_polygon(WayfolkWorldId world,
                                               WayfolkAgentId agent,
                                               WayfolkBuffer *buffer,
                                               WayfolkSliceVec3 *result);

/// Claims the free slot that is cheapest to walk to, of the marks of a name, and sends the agent there. If none is free it
/// joins a line if it `may_queue`, and otherwise there is no result. The claim ends by itself when the agent gets another
/// order, cannot get there or is despawned, or the mark goes.
WayfolkStatus wayfolk_agent_claim(WayfolkWorldId world,
                                  WayfolkAgentId agent,
                                  WayfolkText name,
                                  bool may_queue,
                                  WayfolkOptionalClaim *result);

/// Ends its claim, and its walk there. It tells whether it had one.
WayfolkStatus wayfolk_agent_release(WayfolkWorldId world, WayfolkAgentId agent, bool *result);

/// There is no result if it has none.
WayfolkStatus wayfolk_agent_current_claim(WayfolkWorldId world,
                                          WayfolkAgentId agent,
                                          WayfolkOptionalClaim *result);

/// What happened in the last step, and in the calls before it.
WayfolkStatus wayfolk_world_events(WayfolkWorldId world,
                                   WayfolkBuffer *buffer,
                                   WayfolkSliceEvent *result);

/// The host's `leaves` replace standard ones of their names, and each takes the role that the tree uses it in. An
/// unknown name is an error. Trees that differ only in their leaves or numbers need a `name`, for snapshots.
WayfolkStatus wayfolk_tree_bind(WayfolkTreeId tree,
                                WayfolkSliceLeaf leaves,
                                WayfolkText name,
                                WayfolkBoundTreeId *result);

/// Agents that run it keep their share of it, and go on calling its leaves.
WayfolkStatus wayfolk_bound_tree_destroy(WayfolkBoundTreeId tree);

/// A number that no other bound tree has, for as long as this one exists or is run.
WayfolkStatus wayfolk_bound_tree_identity(WayfolkBoundTreeId tree, uint64_t *result);

/// The identity of the tree that an agent runs, if any.
WayfolkStatus wayfolk_agent_tree_identity(WayfolkWorldId world,
                                          WayfolkAgentId agent,
                                          WayfolkOptionalU64 *result);

/// Lets a tree run an agent from the start, or none. From the agent's own leaf, that happens when the step ends.
WayfolkStatus wayfolk_agent_set_tree(WayfolkWorldId world,
                                     WayfolkAgentId agent,
                                     WayfolkOptionalBoundTreeId tree,
                                     const WayfolkTreeOptions *options);

/// Halts its running leaves, and returns its tree to the start. From its own leaf, that happens when the step ends.
WayfolkStatus wayfolk_agent_reset_tree(WayfolkWorldId world, WayfolkAgentId agent);

/// Every node's state now, if it has a tree.
WayfolkStatus wayfolk_agent_tree_nodes(WayfolkWorldId world,
                                       WayfolkAgentId agent,
                                       WayfolkBuffer *buffer,
                                       WayfolkOptionalNode *result);

/// The transitions that its run has kept, oldest first.
WayfolkStatus wayfolk_agent_transitions(WayfolkWorldId world,
                                        WayfolkAgentId agent,
                                        WayfolkBuffer *buffer,
                                        WayfolkSliceTransition *result);

/// The best place. There is no result if none will do.
WayfolkStatus wayfolk_agent_find_place(WayfolkWorldId world,
                                       WayfolkAgentId agent,
                                       const WayfolkPlaceQuery *query,
                                       WayfolkOptionalCandidate *result);

/// Every place with its score, to draw them or to score them further. It takes all the searches that the best alone spares.
WayfolkStatus wayfolk_agent_judge_places(WayfolkWorldId world,
                                         WayfolkAgentId agent,
                                         const WayfolkPlaceQuery *query,
                                         WayfolkBuffer *buffer,
                                         WayfolkSliceCandidate *result);

/// Finds the best place in a later step, within the planning budget. The blackboard's `entry` is removed now, and is then
/// set to the place, or to false. With "goal", the agent walks there.
WayfolkStatus wayfolk_agent_ask_for_place(WayfolkWorldId world,
                                          WayfolkAgentId agent,
                                          const WayfolkPlaceQuery *query,
                                          WayfolkText entry);

/// Adds ground that moves, from a navmesh in its own coordinates, as that is now. It gives the platform's number.
WayfolkStatus wayfolk_world_add_platform(WayfolkWorldId world,
                                         WayfolkMapId navmesh,
                                         const WayfolkPlatformDef *def,
                                         WayfolkNumber *result);

/// Whoever is on it is put on the nearest ground.
WayfolkStatus wayfolk_world_remove_platform(WayfolkWorldId world, WayfolkNumber platform);

/// Sets where a platform is at the end of the next step.
WayfolkStatus wayfolk_world_move_platform(WayfolkWorldId world,
                                          WayfolkNumber platform,
                                          const WayfolkPlatformPose *pose);

/// While its doors are closed, nobody begins to get on or off.
WayfolkStatus wayfolk_world_close_platform(WayfolkWorldId world, WayfolkNumber platform, bool is_closed);

/// Where a platform is, and who wants it.
WayfolkStatus wayfolk_world_platform_status(WayfolkWorldId world,
                                            WayfolkNumber platform,
                                            WayfolkBuffer *buffer,
                                            WayfolkPlatformStatus *result);

/// The platform that an agent is on, if any.
WayfolkStatus wayfolk_agent_platform(WayfolkWorldId world,
                                     WayfolkAgentId agent,
                                     WayfolkOptionalNumber *result);

/// A hash of all that a step can change.
WayfolkStatus wayfolk_world_state_hash(WayfolkWorldId world, WayfolkHash *result);

/// The world as a `.way` file, with any bytes of the game's own.
WayfolkStatus wayfolk_world_snapshot(WayfolkWorldId world,
                                     WayfolkSliceU8 attachment,
                                     WayfolkBuffer *buffer,
                                     WayfolkSliceU8 *result);

/// The game's own bytes in a snapshot.
WayfolkStatus wayfolk_snapshot_attachment(WayfolkSliceU8 snapshot,
                                          WayfolkBuffer *buffer,
                                          WayfolkSliceU8 *result);

/// Goes to a snapshot of a world on the same map, which is changed to match. `trees` are those that its agents run,
/// unless an agent here runs them too. If it fails, nothing has changed.
WayfolkStatus wayfolk_world_restore(WayfolkWorldId world,
                                    WayfolkSliceU8 snapshot,
                                    WayfolkSliceBoundTreeId trees);

/// The same, in a game whose map or trees may have been patched since the snapshot.
WayfolkStatus wayfolk_world_restore_patched(WayfolkWorldId world,
                                            WayfolkSliceU8 snapshot,
                                            WayfolkSliceBoundTreeId trees,
                                            WayfolkBuffer *buffer,
                                            WayfolkRestored *result);

/// With no map, agents walk in straight lines. A world notices changes to its map by itself.
WayfolkStatus wayfolk_world_create(WayfolkOptionalMapId map,
                                   const WayfolkWorldDef *def,
                                   WayfolkWorldId *result);

/// It calls no leaf.
WayfolkStatus wayfolk_world_destroy(WayfolkWorldId world);

/// Senses, ticks the trees, plans and moves.
WayfolkStatus wayfolk_world_step(WayfolkWorldId world, WayfolkAmount seconds);

/// Fails if no agent of a world could be given this order.
WayfolkStatus wayfolk_world_check_order(const WayfolkOrder *order);

/// It copies nothing.
WayfolkStatus wayfolk_world_poses(WayfolkWorldId world, WayfolkPoses *result);

/// The seconds that it has run.
WayfolkStatus wayfolk_world_time(WayfolkWorldId world, double *result);

/// How many agents there are.
WayfolkStatus wayfolk_world_size(WayfolkWorldId world, uint32_t *result);

/// Adds an agent, and prepares the map for its size.
WayfolkStatus wayfolk_world_spawn(WayfolkWorldId world,
                                  const WayfolkAgentDef *def,
                                  WayfolkAgentId *result);

/// Halts its tree, cancels its order and frees its slot. From a leaf, that waits until the step ends. Meanwhile no
/// query finds it, and unless the leaf was its own, the host's actions and conditions are not called for it.
WayfolkStatus wayfolk_world_despawn(WayfolkWorldId world, WayfolkAgentId agent);

/// In the order of their slots.
WayfolkStatus wayfolk_world_agents(WayfolkWorldId world,
                                   WayfolkBuffer *buffer,
                                   WayfolkSliceAgentId *result);

/// The agents whose feet are within `radius` of `center`, horizontally and on any floor, nearest first.
WayfolkStatus wayfolk_world_agents_in_circle(WayfolkWorldId world,
                                             WayfolkVec3 center,
                                             WayfolkLimit radius,
                                             WayfolkBuffer *buffer,
                                             WayfolkSliceAgentId *result);

/// The agents whose feet are in the upright box with these corners. If those are at one height, it takes any floor.
WayfolkStatus wayfolk_world_agents_in_box(WayfolkWorldId world,
                                          WayfolkVec3 corner,
                                          WayfolkVec3 opposite,
                                          WayfolkBuffer *buffer,
                                          WayfolkSliceAgentId *result);

/// The agent nearest to a point in a straight line: of one `team` if that is set, and never `except`.
WayfolkStatus wayfolk_world_nearest_agent(WayfolkWorldId world,
                                          WayfolkPoint point,
                                          WayfolkOptionalByte team,
                                          WayfolkOptionalAgentId except,
                                          WayfolkOptionalAgentId *result);

/// Tells that the game's animation has opened a door, and gives whether anyone was waiting for it.
WayfolkStatus wayfolk_world_finish_opening(WayfolkWorldId world, WayfolkNumber door, bool *result);

/// The doors that agents hold open just now. The navmesh still has them as closed.
WayfolkStatus wayfolk_world_opened_doors(WayfolkWorldId world,
                                         WayfolkBuffer *buffer,
                                         WayfolkSliceNumber *result);

/// Agents hear it in the next step.
WayfolkStatus wayfolk_world_make_noise(WayfolkWorldId world, WayfolkPoint position, WayfolkAmount range);

/// Lets a level's triangles and the navmesh's closed doors block sight, in place of whatever stops a walk.
WayfolkStatus wayfolk_world_set_scenery(WayfolkWorldId world, WayfolkSliceLevelObject level);

/// Gives the number to remove it by.
WayfolkStatus wayfolk_world_add_sight_blocker(WayfolkWorldId world,
                                              WayfolkOutline shape,
                                              WayfolkNumber *result);

/// Gives whether it was there.
WayfolkStatus wayfolk_world_remove_sight_blocker(WayfolkWorldId world, WayfolkNumber id, bool *result);

/// Each object is one group.
WayfolkStatus wayfolk_zone_create(WayfolkSliceLevelObject groups, WayfolkZoneId *result);

/// Frees it.
WayfolkStatus wayfolk_zone_destroy(WayfolkZoneId zone);

/// The group of the nearest triangle.
WayfolkStatus wayfolk_zone_group(WayfolkZoneId zone,
                                 WayfolkVec3 position,
                                 WayfolkOptionalU32 *result);

/// The triangle whose centroid is nearest: of those under the point, with `check_polygon`.
WayfolkStatus wayfolk_zone_closest_node(WayfolkZoneId zone,
                                        uint32_t group,
                                        WayfolkVec3 position,
                                        bool check_polygon,
                                        WayfolkOptionalU32 *result);

/// Every point of the shortest path but the first.
WayfolkStatus wayfolk_zone_path(WayfolkZoneId zone,
                                uint32_t group,
                                WayfolkVec3 start_position,
                                WayfolkVec3 target_position,
                                WayfolkBuffer *buffer,
                                WayfolkOptionalSliceVec3 *result);

/// A step that slides along walls.
WayfolkStatus wayfolk_zone_step(WayfolkZoneId zone,
                                uint32_t group,
                                WayfolkVec3 start,
                                WayfolkVec3 end,
                                WayfolkOptionalZoneStep *result);

/// Welds the vertices that are within `tolerance`, and finds the groups.
WayfolkStatus wayfolk_zone_topology(WayfolkSliceLevelObject geometry,
                                    WayfolkAmount tolerance,
                                    WayfolkBuffer *buffer,
                                    WayfolkZoneTopology *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif
