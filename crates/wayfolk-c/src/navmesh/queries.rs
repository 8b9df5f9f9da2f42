//! Queries on a navmesh. Those that give an optional result give none for a point that is off it.

use std::sync::Arc;

use wayfolk::{DVec3, NavMesh, PathOptions, Place, Searcher, View};

use super::changes::Shape;
use crate::boundary::{Amount, Callback, Limit, Number, Optional, Out, Point, Result, Slice, Vec3, same_variant};
use crate::maps::query::{Body, Method, Outcome, QueryOptions, Shortfall, ending};
use crate::maps::shared::{Kind, MapId, Scratch};

/// An off-mesh link of a path, with the index among the path's points of its entrance.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PathLink {
    pub index: u32,
    pub id: Number,
}

/// What a search gives, whether or not it got to the goal.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Path {
    pub outcome: Outcome,
    pub reason: Optional<Shortfall>,
    /// The start, each turn and the end.
    pub points: Slice<Vec3>,
    /// It is measured horizontally.
    pub length: f64,
    /// The length in each area times its cost, and the costs of the links.
    pub cost: f64,
    /// Which of several goals it leads to.
    pub goal: Optional<u32>,
    pub links: Slice<PathLink>,
}

/// The result of a straight walk along the ground.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Raycast {
    pub end: Vec3,
    /// It got to the goal, on the goal's own floor.
    pub reached: bool,
    /// The direction that the wall faces, if one stopped it.
    pub wall_normal: Optional<Vec3>,
}

/// How far a body can move before it touches a wall, where it would then be, and the direction away from the wall.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Wall {
    pub distance: f64,
    pub point: Vec3,
    pub normal: Vec3,
}

/// A connected piece, with its horizontal size and a point in it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Group {
    pub area: f64,
    pub point: Vec3,
}

/// The shortest path, or with costs, close to the cheapest.
pub fn navmesh_find_path(map: MapId, from: Point, to: Point, options: &QueryOptions, out: &mut Out) -> Result<Path> {
    ask(map, options, |query| {
        let (from, to, options) = (query.stand(from), query.stand(to), query.path_options());
        search(|searcher| Path::of(out, searcher.path(query.view, from, to, &options)))
    })
}

/// The path to whichever goal is nearest by walking, in one search.
pub fn navmesh_find_path_to_nearest(
    map: MapId,
    from: Point,
    goals: Slice<Point>,
    options: &QueryOptions,
    out: &mut Out,
) -> Result<Path> {
    ask(map, options, |query| {
        let from = query.stand(from);
        let goals: Vec<_> = goals.iter().map(|&goal| query.view.mesh().stand(goal, from.y)).collect();
        search(|searcher| Path::of(out, searcher.path_to_nearest(query.view, from, &goals, &query.path_options())))
    })
}

/// Where a body at a point stands.
pub fn navmesh_locate(map: MapId, point: Point, options: &QueryOptions) -> Result<Optional<Vec3>> {
    ask(map, options, |query| query.place(point).into())
}

/// The nearest place, however far away.
pub fn navmesh_nearest(map: MapId, point: Point, options: &QueryOptions) -> Result<Optional<Vec3>> {
    ask(map, options, |query| query.view.nearest(query.stand(point)).into())
}

/// Moves by a displacement, along any wall in the way.
pub fn navmesh_slide(map: MapId, from: Point, displacement: Vec3, options: &QueryOptions) -> Result<Optional<Vec3>> {
    ask(map, options, |query| query.place(from).map(|from| query.view.slide(from, DVec3::from(displacement))).into())
}

/// Walks in a straight line until a wall stops it.
pub fn navmesh_raycast(map: MapId, from: Point, to: Point, options: &QueryOptions) -> Result<Optional<Raycast>> {
    ask(map, options, |query| {
        let ray = query.place(from).map(|from| query.view.raycast(from, query.stand(to)));
        ray.map(|ray| Raycast { end: ray.end.into(), reached: ray.reached, wall_normal: ray.wall_normal.into() }).into()
    })
}

/// Whether a path leads from the first point to the second, with no search.
pub fn navmesh_is_reachable(map: MapId, from: Point, to: Point, options: &QueryOptions) -> Result<bool> {
    ask(map, options, |query| {
        query.place(from).zip(query.place(to)).is_some_and(|(a, b)| query.view.is_reachable(a, b))
    })
}

/// Whether, with this obstacle added, any of these places would lose its way to another. Nothing changes.
pub fn navmesh_would_cut(map: MapId, shape: &Shape, places: Slice<Point>, options: &QueryOptions) -> Result<bool> {
    let (mesh, filter) = (prepared(map, options)?, options.filter.read());
    let places: Vec<_> = places.iter().map(|&place| mesh.stand(place, 0.0)).collect();
    Ok(mesh.would_cut(&shape.read()?, wayfolk::Traveler::new(options.body(mesh.body()), &filter), &places)?)
}

/// The nearest wall of the same floor within `range`.
pub fn navmesh_nearest_wall(map: MapId, from: Point, range: Limit, options: &QueryOptions) -> Result<Optional<Wall>> {
    ask(map, options, |query| {
        let wall =
            query.place(from).and_then(|from| search(|searcher| searcher.nearest_wall(query.view, from, range as f32)));
        wall.map(|wall| Wall { distance: wall.distance.into(), point: wall.place.into(), normal: wall.normal.into() })
            .into()
    })
}

/// A point anywhere, or in one group, uniform over the area. `draws` are three random numbers from 0 to 1.
pub fn navmesh_random_point(
    map: MapId,
    draws: Vec3,
    group: Optional<u32>,
    options: &QueryOptions,
) -> Result<Optional<Vec3>> {
    let mut draws = [draws.x, draws.y, draws.z].into_iter();
    let random = &mut || below_one(draws.next().unwrap_or(0.0));
    ask(map, options, |query| match group.get() {
        Some(group) => query.view.random_point_in_group(group, random).into(),
        None => query.view.random_point(random).into(),
    })
}

/// A point within `range` of `center` that is joined to it within that circle. `random` gives numbers from 0 to 1.
pub fn navmesh_random_point_near(
    map: MapId,
    center: Point,
    range: Amount,
    random: Callback<(), f64>,
    options: &QueryOptions,
) -> Result<Optional<Vec3>> {
    let random = &mut || below_one(random.call(&()).unwrap_or(0.0));
    ask(map, options, |query| {
        let near = |center| search(|searcher| searcher.random_point_near(query.view, center, range as f32, random));
        query.place(center).map(near).into()
    })
}

/// The connected pieces. Links do not join them, and doors do not part them.
pub fn navmesh_groups(map: MapId, options: &QueryOptions, out: &mut Out) -> Result<Slice<Group>> {
    ask(map, options, |query| {
        out.each(query.view.groups(), |_, group| Group { area: group.area.into(), point: group.point.into() })
    })
}

/// The index among the groups of the piece at a point.
pub fn navmesh_group_of(map: MapId, point: Point, options: &QueryOptions) -> Result<Optional<u32>> {
    ask(map, options, |query| query.place(point).and_then(|place| query.view.group_of(place)).into())
}

/// The number of the area at a point.
pub fn navmesh_area_of(map: MapId, point: Point, options: &QueryOptions) -> Result<Optional<u32>> {
    ask(map, options, |query| query.place(point).and_then(|place| query.view.area_of(place)).into())
}

/// The sizes that it is prepared for, which the call makes that of `options` one of.
pub fn navmesh_bodies(map: MapId, options: &QueryOptions, out: &mut Out) -> Result<Slice<Body>> {
    ask(map, options, |query| out.collect(query.view.mesh().bodies().map(Body::from)))
}

pub(crate) fn below_one(draw: f64) -> f64 {
    wayfolk_core::math::clamp(draw, 0.0, 1.0 - f64::EPSILON)
}

pub(crate) struct Query<'a> {
    pub view: View<'a>,
    options: &'a QueryOptions,
}

#[inline]
pub(crate) fn ask<R>(map: MapId, options: &QueryOptions, answer: impl FnOnce(&Query) -> R) -> Result<R> {
    let mesh = prepared(map, options)?;
    let filter = options.filter.is_set().then(|| options.filter.read());
    let view = view_for(&mesh, options)?;
    let view = filter.as_ref().map_or(view, |filter| view.with_filter(filter));
    Ok(answer(&Query { view, options }))
}

fn prepared(map: MapId, options: &QueryOptions) -> Result<Arc<NavMesh>> {
    let mesh = map.read::<NavMesh>()?;
    let body = options.body(mesh.body());
    if body != mesh.body() && mesh.view_for(body).is_err() {
        drop(mesh);
        return map.add_size(|mesh: &mut NavMesh| Ok(mesh.prepare(body)?));
    }
    Ok(mesh)
}

fn view_for<'a>(mesh: &'a NavMesh, options: &QueryOptions) -> Result<View<'a>> {
    let body = options.body(mesh.body());
    Ok(if body == mesh.body() { mesh.view() } else { mesh.view_for(body)? })
}

#[inline]
pub(crate) fn search<R>(with: impl FnOnce(&mut Searcher) -> R) -> R {
    Scratch::lend(|scratch| with(scratch.part()))
}

impl Query<'_> {
    #[inline]
    pub fn stand(&self, point: Point) -> DVec3 {
        self.view.mesh().stand(point, 0.0)
    }

    fn place(&self, point: Point) -> Option<Place> {
        self.view.locate_within(self.stand(point), self.reach())
    }

    fn reach(&self) -> wayfolk::Reach {
        let (given, usual) = (self.options.reach, self.view.reach());
        wayfolk::Reach {
            sideways: given.sideways.float().unwrap_or(usual.sideways),
            up: given.up.float().unwrap_or(usual.up),
            down: given.down.float().unwrap_or(usual.down),
        }
    }

    pub fn path_options(&self) -> PathOptions {
        let mut options = PathOptions::default();
        options.method = same_variant!(self.options.method, Method => wayfolk::Method: Corridor; Shortest);
        options.follow_ground = self.options.follow_ground;
        options.reach = Some(self.reach());
        options
    }
}

impl Path {
    pub(crate) fn of(out: &mut Out, path: &wayfolk::Path) -> Self {
        let (outcome, reason) = ending(path.outcome());
        Self {
            outcome,
            reason,
            points: out.list(path.places().iter().copied()),
            length: path.length(),
            cost: path.cost(),
            goal: path.goal().map(|goal| goal as u32).into(),
            links: out.collect(path.links().map(|(index, id)| PathLink { index: index as u32, id: id.number() })),
        }
    }
}
