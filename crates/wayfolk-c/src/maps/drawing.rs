//! Debug drawing: lines and triangles, for any renderer.

use wayfolk::draw::{self, Draw};
use wayfolk::{Grid, Names, NavMesh, Surface};

use super::query::Filter;
use super::shared::MapId;
use crate::boundary::{Number, Optional, Out, Result, Slice, Text, Vec3, same_variant};

/// What to draw. By default all is but the airways.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DrawDef {
    /// The walkable ground, its walls, and the edges within it.
    pub ground: bool,
    /// Obstacles, doors, painted areas, cost layers and off-mesh links.
    pub edits: bool,
    pub marks: bool,
    /// Each agent's footprint and heading.
    pub bodies: bool,
    /// What is left of each agent's route, and its goal.
    pub routes: bool,
    /// What each agent sees, if it watches for anyone or its sight is limited.
    pub cones: bool,
    /// The lanes of squads, and the slots of marks.
    pub tactics: bool,
    /// For one agent, the candidates of its last query.
    pub queries: bool,
    /// Moving platforms, with their stops and their gangways.
    pub platforms: bool,
    /// An airspace's bounds and obstacles.
    pub airspace: bool,
    /// The graph that flights are searched on.
    pub airways: bool,
    /// The size whose ground is drawn, which the map must be prepared for. By default it is the map's own.
    pub radius: Optional<f64>,
    pub height: Optional<f64>,
    /// The ground that this forbids is drawn apart.
    pub filter: Filter,
}

impl Default for DrawDef {
    fn default() -> Self {
        let draw::DrawOptions {
            ground,
            edits,
            marks,
            bodies,
            routes,
            cones,
            tactics,
            queries,
            platforms,
            airspace,
            airways,
            ..
        } = Default::default();
        let (radius, height, filter) = Default::default();
        Self {
            ground,
            edits,
            marks,
            bodies,
            routes,
            cones,
            tactics,
            queries,
            platforms,
            airspace,
            airways,
            radius,
            height,
            filter,
        }
    }
}

/// What a part of a drawing shows.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum PartKind {
    /// The walkable ground of one area.
    Ground,
    /// The ground of one area that the filter or a closed door shuts off.
    Forbidden,
    Walls,
    Edges,
    Area,
    CostLayer,
    Obstacle,
    OpenDoor,
    ClosedDoor,
    Link,
    Mark,
    Body,
    Route,
    Goal,
    Cone,
    Lane,
    FreeSlots,
    HeldSlots,
    Candidates,
    Rejected,
    Platform,
    Stops,
    Gangways,
    Airspace,
    Airways,
}

/// One thing in a drawing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DrawnPart {
    pub kind: PartKind,
    /// That of its area, volume, link or mark, or the index of its agent.
    pub number: Number,
    /// It is empty if there is none.
    pub name: Text,
    /// As `0xRRGGBB`.
    pub color: u32,
    /// That of its triangles, from 0 to 1.
    pub opacity: f64,
    /// Where a caption belongs.
    pub anchor: Vec3,
    /// Six numbers for each.
    pub lines: Slice<f32>,
    /// Nine numbers for each, counter-clockwise from above or from outside.
    pub triangles: Slice<f32>,
}

/// A map, and what has been put on it. `wayfolk_world_draw` adds a world's agents.
pub fn map_draw(map: MapId, def: &DrawDef, out: &mut Out) -> Result<Slice<DrawnPart>> {
    if let Ok(grid) = map.read::<Grid>() {
        return Ok(def.draw(&*grid, Default::default(), (None, None), out));
    }
    if let Ok(surface) = map.read::<Surface>() {
        return Ok(def.draw(&*surface, Default::default(), (None, None), out));
    }
    let mesh = map.read::<NavMesh>()?;
    Ok(def.draw(&*mesh, mesh.body(), (None, None), out))
}

impl DrawDef {
    pub(crate) fn draw(
        &self,
        subject: &dyn Draw,
        usual: wayfolk::Body,
        (names, agent): (Option<&Names>, Option<wayfolk::AgentId>),
        out: &mut Out,
    ) -> Slice<DrawnPart> {
        let filter = self.filter.read();
        let mut options = draw::DrawOptions::NONE;
        (options.ground, options.edits, options.marks) = (self.ground, self.edits, self.marks);
        (options.bodies, options.routes, options.cones) = (self.bodies, self.routes, self.cones);
        (options.tactics, options.queries) = (self.tactics, self.queries);
        (options.platforms, options.airspace, options.airways) = (self.platforms, self.airspace, self.airways);
        (options.filter, options.names, options.agent) = (Some(&filter), names, agent);
        let body = wayfolk::Body::new(
            self.radius.float().unwrap_or(usual.radius),
            self.height.float().unwrap_or(usual.height),
        );
        options.body = (self.radius.is_set || self.height.is_set).then_some(body);
        out.each(subject.draw(&options), |out, part| DrawnPart {
            kind: same_variant!(part.kind, draw::PartKind => PartKind: Forbidden, Walls, Edges, Area, CostLayer, Obstacle,
                OpenDoor, ClosedDoor, Link, Mark, Body, Route, Goal, Cone, Lane, FreeSlots, HeldSlots, Candidates, Rejected,
                Platform, Stops, Gangways, Airspace, Airways; Ground),
            number: part.number,
            name: out.text(&part.name),
            color: part.color,
            opacity: part.opacity.into(),
            anchor: part.anchor.as_dvec3().into(),
            lines: coordinates(out, part.lines.as_flattened()),
            triangles: coordinates(out, part.triangles.as_flattened()),
        })
    }
}

fn coordinates(out: &mut Out, points: &[wayfolk::Vec3]) -> Slice<f32> {
    out.collect(points.iter().flat_map(|point| point.to_array()))
}
