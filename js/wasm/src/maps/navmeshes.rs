//! Queries on a navmesh. Each takes the body and the filter first, and then its own arguments.

use std::cell::RefCell;

use wayfolk::sight::Scenery;
use wayfolk::{AnyMap, CostField, Link, Method, OpensFor, Path, PathOptions, Place, Reach, Role, View, Volume};

use super::options::{body, filter, geometry, host_random, level, link_limits, outcome};
use super::shared::{Handled, Kinds, Shelf, with_scratch};
use crate::boundary::{Answer, Argument, Arguments, Data, Result, handles, no_such_operation, record};

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    let (shelf, options) = (arguments.next("navmesh").handle::<Shelf>()?, arguments.next("options"));
    let usual = shelf.share()?.mesh()?.body();
    let (body, filter) = (body(options, usual)?, filter(options.field("filter"))?);
    if body != usual && shelf.share()?.mesh()?.view_for(body).is_err() {
        shelf.add_size(|map| Ok(map.mesh_mut()?.prepare(body)?))?;
    }
    let map = shelf.share()?;
    let view = if body == usual { map.mesh()?.view() } else { map.mesh()?.view_for(body)? };
    Query { map: &map, view: view.with_filter(&filter), options, arguments }.answer(verb)
}

struct Query<'a> {
    map: &'a AnyMap,
    view: View<'a>,
    options: Argument<'a>,
    arguments: Arguments<'a>,
}

impl<'a> Query<'a> {
    fn point(&mut self, name: &'a str) -> Result<wayfolk::DVec3> {
        self.map.stand(self.arguments.next(name), 0.0)
    }

    fn place(&mut self, name: &'a str) -> Result<Option<Place>> {
        let point = self.point(name)?;
        Ok(self.view.locate_within(point, self.reach()?))
    }

    fn reach(&self) -> Result<Reach> {
        let (given, mut reach) = (self.options.field("reach").object()?, self.view.reach());
        let read = |value: Argument| Ok(value.limit()? as f32);
        given.field("sideways").set(&mut reach.sideways, read)?;
        given.field("up").set(&mut reach.up, read)?;
        given.field("down").set(&mut reach.down, read)?;
        Ok(reach)
    }

    fn path_options(&self) -> Result<PathOptions> {
        let mut options = PathOptions::default();
        let methods = [("shortest", Method::Shortest), ("corridor", Method::Corridor)];
        self.options.field("method").set(&mut options.method, |method| method.choice(&methods))?;
        options.follow_ground = self.options.field("followGround").flag()?;
        options.reach = Some(self.reach()?);
        Ok(options)
    }

    /// The level and the settings that the mesh was baked from, if they are given.
    fn source(&mut self) -> Result<Option<(wayfolk::Level, wayfolk::BakeSettings)>> {
        let level = self.arguments.next("level").maybe(level)?;
        let settings = super::baking::settings(self.arguments.next("bakeOptions"))?;
        Ok(level.map(|level| (level, settings)))
    }

    fn points(&mut self) -> Result<Vec<wayfolk::DVec3>> {
        self.arguments.next("points").each(|point| self.map.stand(point, 0.0))
    }

    fn answer_by_field(mut self, verb: &str) -> Answer {
        let field = self.arguments.next("field").handle::<RefCell<CostField>>()?;
        let mut field = handles::write(&field)?;
        if verb == "fieldPoints" {
            field.set_points(&self.points()?);
            return Ok(().into());
        }
        let (point, options) = (self.point("point")?, self.path_options()?);
        let costs = field.on(self.view);
        Ok(match verb {
            "fieldCost" => costs.at(point).into(),
            "fieldAdvance" => {
                let end = costs.advance(point, self.arguments.next("distance").limit()?);
                end.map(|end| record! { point: end, link: end.link().map(|id| id.number()) }).into()
            }
            "fieldDirection" => costs.direction(point).into(),
            _ => with_scratch(|scratch| path(scratch.mesh.path_in(costs, point, &options))),
        })
    }

    fn answer(mut self, verb: &str) -> Answer {
        let (view, mesh) = (self.view, self.view.mesh());
        Ok(match verb {
            "path" => {
                let (from, to, options) = (self.point("from")?, self.point("to")?, self.path_options()?);
                with_scratch(|scratch| path(scratch.mesh.path(view, from, to, &options)))
            }
            "pathToNearest" => {
                let (from, options) = (self.point("from")?, self.path_options()?);
                let goals = self.arguments.next("goals").each(|goal| self.map.stand(goal, from.y))?;
                with_scratch(|scratch| path(scratch.mesh.path_to_nearest(view, from, &goals, &options)))
            }
            "costField" => {
                let points = self.points()?;
                let is_outward = self.options.field("outward").flag()?;
                let field = if is_outward { CostField::outward(&points) } else { CostField::toward(&points) };
                handles::keep(RefCell::new(self.options.field("within").apply(
                    field,
                    Argument::limit,
                    CostField::within,
                )?))
            }
            "fieldPoints" | "fieldCost" | "fieldAdvance" | "fieldDirection" | "fieldPath" => {
                self.answer_by_field(verb)?
            }
            "locate" => self.place("point")?.into(),
            "nearest" => view.nearest(self.point("point")?).into(),
            "slide" => {
                let (from, displacement) = (self.place("from")?, self.arguments.next("displacement").point()?);
                from.map(|from| view.slide(from, displacement)).into()
            }
            "raycast" => {
                let (from, to) = (self.place("from")?, self.point("to")?);
                let ray = from.map(|from| view.raycast(from, to));
                ray.map(|ray| record! { end: ray.end, reached: ray.reached, wallNormal: ray.wall_normal }).into()
            }
            "isReachable" => {
                self.place("from")?.zip(self.place("to")?).is_some_and(|(a, b)| view.is_reachable(a, b)).into()
            }
            "nearestWall" => {
                let (from, range) = (self.place("from")?, self.arguments.next("range").limit()? as f32);
                let wall = from.and_then(|from| with_scratch(|scratch| scratch.mesh.nearest_wall(view, from, range)));
                wall.map(|wall| record! { distance: wall.distance, point: wall.place, normal: wall.normal }).into()
            }
            "randomPoint" => match self.options.field("group").maybe(Argument::whole)? {
                Some(group) => view.random_point_in_group(group, &mut host_random()).into(),
                None => view.random_point(&mut host_random()).into(),
            },
            "randomPointNear" => {
                let (center, range) = (self.place("center")?, self.arguments.next("range").amount()? as f32);
                let near = |center| {
                    with_scratch(|scratch| scratch.mesh.random_point_near(view, center, range, &mut host_random()))
                };
                center.map(near).into()
            }
            "groups" => Data::list_of(view.groups().map(|group| record! { area: group.area, point: group.point })),
            "groupOf" => self.place("point")?.and_then(|place| view.group_of(place)).into(),
            "areaOf" => self.place("point")?.and_then(|place| view.area_of(place)).into(),
            "whyAt" => match (self.point("point")?, self.source()?) {
                (point, Some((level, settings))) => wayfolk::why_at(view, &level, &settings, point)?.into(),
                (point, None) => view.why_at(point).into(),
            },
            "whyBetween" => match (self.point("from")?, self.point("to")?, self.source()?) {
                (from, to, Some((level, settings))) => wayfolk::why_between(view, &level, &settings, from, to)?.into(),
                (from, to, None) => view.why_between(from, to).into(),
            },
            "triangles" => {
                let (level, owners) = match self.options.field("includeClosed").maybe(Argument::truth)? {
                    Some(true) => view.to_triangles_with_polygons(),
                    _ => view.open_triangles_with_polygons(),
                };
                let polygons = owners.iter().filter_map(|&id| view.polygon(id));
                let (groups, areas) = polygons.map(|polygon| (polygon.group(), polygon.area())).unzip();
                geometry(&level).with(record! { groups: Data::Indices(groups), areas: Data::Bytes(areas) })
            }
            "volumes" => Data::list_of(mesh.volumes().map(|own| [own.id.number().into(), volume(own)])),
            "area" => {
                let area = mesh.area(self.arguments.next("area").whole()?);
                record! { cost: area.cost, flags: area.flags }
            }
            "polygons" => Data::list_of(view.polygons().map(|polygon| {
                record! {
                    corners: Data::list_of(polygon.corners()), neighbors: Data::list_of(polygon.neighbors()),
                    id: polygon.id(), area: polygon.area(), group: polygon.group(), isOpen: polygon.is_open(),
                }
            })),
            "json" => wayfolk::export::json(view, self.options.field("decimals").maybe(Argument::whole)?).into(),
            "findLinks" => {
                let walls = Scenery::new(&level(self.arguments.next("level"))?);
                let limits = link_limits(self.arguments.next("limits"))?;
                Data::list_of(view.find_links(&limits, &walls).into_iter().map(link))
            }
            "links" => Data::list_of(mesh.links().map(|(id, own)| [id.number().into(), link(own)])),
            "bodies" => Data::list_of(mesh.bodies()),
            "indexSize" => mesh.index_size().map(|bytes| bytes as f64).into(),
            "tileSize" => mesh.tile_size().into(),
            "missingTiles" => Data::list_of(mesh.missing_tiles()),
            "tiles" => mesh.tiles(super::baking::range(self.arguments.next("range"))?).to_bytes().into(),
            _ => return no_such_operation(verb),
        })
    }
}

fn path(path: &Path) -> Data {
    let (outcome, reason) = outcome(path.outcome());
    record! {
        outcome: outcome, reason: reason, points: Data::list_of(path.places().iter().copied()),
        length: path.length(), cost: path.cost(), goal: path.goal(),
        links: Data::list_of(path.links().map(|(index, id)| record! { index: index, id: id.number() })),
    }
}

fn volume(Volume { role, shape, opens_for, .. }: &Volume) -> Data {
    let opens_for = match opens_for {
        OpensFor::All => "all".into(),
        OpensFor::Names(names) => Data::list_of(names.iter().cloned()),
        _ => Data::Null,
    };
    let ground = match shape.as_cylinder() {
        Some((base, radius)) => record! { base: base, radius: radius },
        None => record! { outline: Data::list_of(shape.outline()) },
    };
    record! { shape: ground.with(record! { height: shape.height() }) }.with(match *role {
        Role::Door { is_open } => record! { role: "door", isOpen: is_open, opensFor: opens_for },
        Role::Area(area) => record! { role: "area", area: area },
        Role::CostLayer(area) => record! { role: "costLayer", area: area },
        _ => record! { role: "obstacle" },
    })
}

fn link(link: Link) -> Data {
    record! {
        kind: link.kind.name(), from: link.from, to: link.to, bothWays: link.both_ways, cost: link.cost,
        area: link.area, maxRadius: link.max_radius, capacity: link.capacity, tag: link.tag,
    }
}
