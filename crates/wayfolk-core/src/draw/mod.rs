//! Debug drawing: a map or a world as lines and triangles, for any renderer.

mod marks;
#[doc(hidden)]
pub mod shapes;

use glam::{DVec3, Vec3};

#[doc(hidden)]
pub use self::marks::add_marks;
use crate::{AgentId, Body, Filter, Names};

/// What can be drawn: each kind of map, and a world on one.
pub trait Draw {
    /// Adds its parts to a drawing. A map of your own may add none.
    fn draw_into(&self, _options: &DrawOptions<'_>, _parts: &mut Vec<Part>) {}

    /// Its lines and triangles, in world units.
    fn draw(&self, options: &DrawOptions<'_>) -> Vec<Part> {
        let mut parts = Vec::new();
        self.draw_into(options, &mut parts);
        parts.retain(|part| !part.lines.is_empty() || !part.triangles.is_empty());
        if let Some(names) = options.names {
            for part in &mut parts {
                part.color =
                    names.colors.get(&part.name).copied().filter(|_| part.kind.takes_color()).unwrap_or(part.color);
            }
        }
        parts
    }
}

/// What to draw. The default is everything but `airways`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DrawOptions<'a> {
    /// The walkable ground, its walls, and the edges within it.
    pub ground: bool,
    /// Obstacles, doors, painted areas, cost layers and off-mesh links.
    pub edits: bool,
    /// Marks.
    pub marks: bool,
    /// Each agent's footprint and heading.
    pub bodies: bool,
    /// What is left of each agent's route, and its goal.
    pub routes: bool,
    /// What each agent sees, if it watches for anyone or its sight is limited.
    pub cones: bool,
    /// The lanes of squads, and the slots of marks.
    pub tactics: bool,
    /// With an `agent`, the candidates of its last query. They are all judged again, which takes a search for each.
    pub queries: bool,
    /// Moving platforms, their stops and their gangways.
    pub platforms: bool,
    /// An airspace's bounds and its obstacles.
    pub airspace: bool,
    /// Its roadmap. It fills the view, so it is not in the default.
    pub airways: bool,
    /// Leaves out all agents but this one.
    pub agent: Option<AgentId>,
    /// Whose ground to draw: a size that the map is prepared for. The default is the map's own.
    pub body: Option<Body>,
    /// The ground that this forbids is drawn apart.
    pub filter: Option<&'a Filter>,
    /// Gives the parts their names, and colours by those.
    pub names: Option<&'a Names>,
}

impl DrawOptions<'_> {
    /// Nothing, to turn some layers on.
    pub const NONE: Self = Self {
        ground: false,
        edits: false,
        marks: false,
        bodies: false,
        routes: false,
        cones: false,
        tactics: false,
        queries: false,
        platforms: false,
        airspace: false,
        airways: false,
        agent: None,
        body: None,
        filter: None,
        names: None,
    };
}

impl Default for DrawOptions<'_> {
    fn default() -> Self {
        Self {
            ground: true,
            edits: true,
            marks: true,
            bodies: true,
            routes: true,
            cones: true,
            tactics: true,
            queries: true,
            platforms: true,
            airspace: true,
            ..Self::NONE
        }
    }
}

/// What a [`Part`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PartKind {
    /// The walkable ground of one area, which is the part's number.
    Ground,
    /// The ground of one area that the filter or a closed door shuts off.
    Forbidden,
    /// The borders of the walkable ground.
    Walls,
    /// The edges between its polygons.
    Edges,
    /// The floor that one shape paints with an area.
    Area,
    /// The floor under a cost layer.
    CostLayer,
    /// An obstacle.
    Obstacle,
    /// A door that is open, or that agents hold open.
    OpenDoor,
    /// A door that is closed.
    ClosedDoor,
    /// An off-mesh link, as an arrow.
    Link,
    /// A mark: the floor or the edges that it covers, or a pin if there are none.
    Mark,
    /// An agent's footprint and heading.
    Body,
    /// What is left of an agent's route.
    Route,
    /// Where an agent is bound for, or last gave up on.
    Goal,
    /// What an agent sees.
    Cone,
    /// The edges of the ground that a squad marches over.
    Lane,
    /// The slots of a mark that nobody holds.
    FreeSlots,
    /// Those that are held.
    HeldSlots,
    /// A query's places, as pins that are taller for better scores.
    Candidates,
    /// Those that it has ruled out.
    Rejected,
    /// A moving platform, where it now is.
    Platform,
    /// Its outline at each of its stops.
    Stops,
    /// Where it is joined to other ground.
    Gangways,
    /// The bounds of an airspace.
    Airspace,
    /// The roadmap that flights are searched on.
    Airways,
}

impl PartKind {
    /// The variant's name, in snake case.
    pub fn name(self) -> &'static str {
        self.look().0
    }

    /// Whether its triangles are a body that stands on the ground, and not a tint that lies on it.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Obstacle | Self::OpenDoor | Self::ClosedDoor | Self::Platform)
    }

    /// An open door is always green, so that it is told from a closed one of any colour.
    fn takes_color(self) -> bool {
        self != Self::OpenDoor
    }

    /// Its name, its usual colour, and the opacity of its triangles.
    fn look(self) -> (&'static str, u32, f32) {
        match self {
            Self::Ground => ("ground", 0x1fa6dc, 0.36),
            Self::Forbidden => ("forbidden", 0xc0392b, 0.36),
            Self::Walls => ("walls", 0x0b6f9c, 1.0),
            Self::Edges => ("edges", 0x7cc4e4, 1.0),
            Self::Area => ("area", 0xd9a31c, 0.55),
            Self::CostLayer => ("cost_layer", 0x8a4fd8, 0.55),
            Self::Obstacle => ("obstacle", 0xd9822b, 1.0),
            Self::OpenDoor => ("open_door", 0x2fb86b, 0.2),
            Self::ClosedDoor => ("closed_door", 0xb5322a, 1.0),
            Self::Link => ("link", 0xc535c0, 1.0),
            Self::Mark => ("mark", 0xff5a3c, 0.65),
            Self::Body => ("body", 0x2f6fe0, 1.0),
            Self::Route => ("route", 0xff6a00, 1.0),
            Self::Goal => ("goal", 0xff6a00, 1.0),
            Self::Cone => ("cone", 0xf5c93a, 0.35),
            Self::Lane => ("lane", 0x7a4fe0, 1.0),
            Self::FreeSlots => ("free_slots", 0x2fb86b, 1.0),
            Self::HeldSlots => ("held_slots", 0xe0552f, 1.0),
            Self::Candidates => ("candidates", 0x12a150, 1.0),
            Self::Rejected => ("rejected", 0xb5322a, 1.0),
            Self::Platform => ("platform", 0xb98a52, 1.0),
            Self::Stops => ("stops", 0xb98a52, 1.0),
            Self::Gangways => ("gangways", 0x2fb86b, 1.0),
            Self::Airspace => ("airspace", 0x5aa9e6, 1.0),
            Self::Airways => ("airways", 0x5aa9e6, 1.0),
        }
    }
}

/// One thing in a drawing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// What it shows.
    pub kind: PartKind,
    /// That of its area, volume, link or mark, or the index of its agent's id.
    pub number: u32,
    /// Its name, or nothing.
    pub name: String,
    /// As `0xRRGGBB`.
    pub color: u32,
    /// That of its triangles, from 0 to 1.
    pub opacity: f32,
    /// Where a caption belongs.
    pub anchor: Vec3,
    /// The two ends of each.
    pub lines: Vec<[Vec3; 2]>,
    /// Counter-clockwise from above, or from outside a solid.
    pub triangles: Vec<[Vec3; 3]>,
}

impl Part {
    /// An empty one, in its kind's usual colour.
    pub fn new(kind: PartKind, number: u32) -> Self {
        let (_, color, opacity) = kind.look();
        let (name, lines, triangles) = Default::default();
        Self { kind, number, name, color, opacity, anchor: Vec3::ZERO, lines, triangles }
    }

    /// Adds a line through some points.
    pub fn add_strip(&mut self, points: &[DVec3]) {
        self.lines.extend(points.windows(2).map(|ends| [ends[0].as_vec3(), ends[1].as_vec3()]));
    }

    /// Adds a closed outline.
    pub fn add_loop(&mut self, corners: &[DVec3]) {
        self.add_strip(corners);
        if let [first, _, .., last] = *corners {
            self.add_strip(&[last, first]);
        }
    }

    /// Fills a convex outline.
    pub fn add_face(&mut self, corners: &[DVec3]) {
        let fan = corners.windows(2).skip(1).map(|side| [corners[0], side[0], side[1]].map(|corner| corner.as_vec3()));
        self.triangles.extend(fan);
    }

    /// The usual colour of an area.
    pub fn area_color(area: u8) -> u32 {
        const COLORS: [u32; 7] = [0xd99a1c, 0xe8589d, 0x5da32b, 0x8e44d6, 0xff7a1a, 0x0f9d8a, 0x7a5a44];
        area.checked_sub(1).map_or(PartKind::Ground.look().1, |index| COLORS[usize::from(index) % COLORS.len()])
    }

    /// The usual colour of the marks of a name.
    pub fn mark_color(name: &str) -> u32 {
        const COLORS: [u32; 7] = [0xff5a3c, 0xe8589d, 0xc46bff, 0xffd23c, 0x4be08a, 0x8e44d6, 0x2f5fe0];
        let hash = name.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        match name {
            "cover" => 0x2fbf71,
            "ledge" => 0xf2a11c,
            _ => COLORS[hash as usize % COLORS.len()],
        }
    }
}
