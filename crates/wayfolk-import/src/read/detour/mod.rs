//! Detour's navmeshes: one tile, or a set of tiles.
//!
//! Each polygon becomes its detail triangles, so heights are Detour's. Its sides with no neighbour become barriers. The
//! rest are joined by their places, as Detour joins tiles.

mod layout;

use std::collections::BTreeMap;

use wayfolk_core::math::{max, xz};
use wayfolk_core::{DVec2, Level, LevelError, Link, LinkKind, Up, Vec3};
use wayfolk_mesh::{Area, MeshError, NavMesh, Reach, ReadyMadeSettings, Repairs};

use self::layout::{Polygon, Tiles};
use super::{Content, ImportError, ImportSettings, Model};

/// Detour's own areas are below this.
const SPARE_AREAS: u8 = 64;
/// A detail vertex is on a side if it is within this share of the side's length, and the rounding of its coordinates.
const ON_SIDE: [f64; 2] = [1e-5, 4e-7];

/// What a Detour navmesh has beside its triangles.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Extras {
    /// By triangle.
    areas: Vec<u8>,
    flags: Vec<(u8, u16)>,
    /// Each with how far to the side its ends may be from the ground.
    links: Vec<(Link, f32)>,
    height: f32,
    climb: f32,
}

pub(super) fn read(contents: &[u8], settings: &ImportSettings) -> Result<Model, ImportError> {
    let (mut tiles, mut notes) = (layout::read(contents)?, Vec::new());
    // No filter of Detour's admits a polygon with no flags. If none has any, the game sets them after loading.
    if tiles.polygons.iter().any(|polygon| polygon.flags != 0) {
        let before = tiles.polygons.len() + tiles.connections.len();
        tiles.polygons.retain(|polygon| polygon.flags != 0);
        tiles.connections.retain(|connection| connection.flags != 0);
        let dropped = before - tiles.polygons.len() - tiles.connections.len();
        notes.extend(
            (dropped > 0).then(|| format!("{dropped} polygons have no flags, and are left out as Detour would")),
        );
    }
    let numbers = number_areas(&tiles, &mut notes)?;

    let (mut faces, mut areas, mut barriers) = (Vec::new(), Vec::new(), Vec::new());
    for polygon in tiles.polygons.iter().filter(|polygon| has_width(polygon)) {
        let outline = outline_of(polygon);
        let ends = outline.iter().zip(outline.iter().cycle().skip(1));
        barriers.extend(ends.filter(|((_, is_wall), _)| *is_wall).map(|(from, to)| [from.0, to.0].map(Into::into)));
        faces.extend(triangles_of(polygon, &outline));
        areas.resize(faces.len(), numbers[&(polygon.area, polygon.flags)]);
        if faces.len() as u64 > settings.max_triangles {
            return Err(ImportError::too_large("the navmesh has too many triangles", settings.max_triangles));
        }
    }
    let vertices: Vec<_> = faces.iter().flatten().map(Vec3::to_array).collect();
    let triangles: Vec<_> = (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();

    let links = tiles.connections.iter().map(|connection| {
        let mut link = Link::new(LinkKind::Jump, connection.ends[0], connection.ends[1]);
        (link.both_ways, link.tag) = (connection.both_ways, connection.user_id.into());
        link.area = numbers[&(connection.area, connection.flags)];
        (link, connection.radius)
    });
    let flags = numbers.iter().map(|(&(_, flags), &number)| (number, flags)).collect();
    let extras = Extras { areas, flags, links: links.collect(), height: tiles.height, climb: tiles.climb };
    let (level, inset) = (Level::from_triangles(&vertices, &triangles)?, Some(tiles.radius));
    Ok(Model { level, content: Content::NavMesh, barriers, inset, notes, detour: Some(extras), ..Model::default() })
}

/// Our flags belong to an area. So an area keeps its number for its commonest flags, and gets a spare one for any others.
fn number_areas(tiles: &Tiles, notes: &mut Vec<String>) -> Result<BTreeMap<(u8, u16), u8>, ImportError> {
    let mut counts = BTreeMap::<_, u32>::new();
    let of_links = tiles.connections.iter().map(|it| (it.area, it.flags));
    tiles
        .polygons
        .iter()
        .map(|it| (it.area, it.flags))
        .chain(of_links)
        .for_each(|kind| *counts.entry(kind).or_default() += 1);
    let (mut numbers, mut spare) = (BTreeMap::new(), SPARE_AREAS..=u8::MAX);
    for &(area, flags) in counts.keys() {
        let commonest = counts.range((area, 0)..=(area, u16::MAX)).rev().max_by_key(|(_, count)| **count);
        let number = if commonest.is_some_and(|(kind, _)| kind.1 == flags) { Some(area) } else { spare.next() };
        let number =
            number.ok_or_else(|| ImportError::unsupported("it has over 192 further mixes of an area with flags"))?;
        notes.extend((number != area).then(|| format!("area {area} with the flags {flags:#x} is area {number} here")));
        numbers.insert((area, flags), number);
    }
    Ok(numbers)
}

fn flat(point: Vec3) -> DVec2 {
    xz(point.as_dvec3())
}

fn slack_at(point: Vec3, length: f64) -> f64 {
    ON_SIDE[0] * length + ON_SIDE[1] * flat(point).length()
}

/// Recast makes polygons whose corners lie in a line. Without one, its neighbours touch, and are joined.
fn has_width(polygon: &Polygon) -> bool {
    let first = polygon.corners[0];
    let offsets = || polygon.corners.iter().map(|&corner| flat(corner) - flat(first));
    let longest = offsets().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    offsets().any(|offset| longest.normalize_or_zero().perp_dot(offset).abs() > slack_at(first, longest.length()))
}

/// Its corners and the detail vertices on its sides, in order, each with whether a wall begins there.
fn outline_of(polygon: &Polygon) -> Vec<(Vec3, bool)> {
    let mut outline = Vec::new();
    let sides = polygon.corners.iter().zip(polygon.corners.iter().cycle().skip(1));
    let distance = |(&from, &to): (&Vec3, &Vec3), point: Vec3| {
        (flat(to) - flat(from)).normalize_or_zero().perp_dot(flat(point) - flat(from)).abs()
    };
    for ((&from, &to), &is_wall) in sides.clone().zip(&polygon.is_wall) {
        let (along, length) = (flat(to) - flat(from)).normalize_and_length();
        let slack = slack_at(from, length);
        let mut between: Vec<_> =
            polygon.triangles.iter().flatten().map(|&point| (flat(point) - flat(from), point)).collect();
        between.retain(|&(offset, point)| {
            let (own, is_between) =
                (distance((&from, &to), point), (slack..length - slack).contains(&along.dot(offset)));
            // Near the tip of a sliver, a point is within the slack of the side that faces its own.
            let mut facing = sides.clone().filter(|(a, b)| along.dot(flat(**b) - flat(**a)) < 0.0);
            own <= slack && is_between && facing.all(|side| distance(side, point) >= own)
        });
        between.sort_by(|a, b| along.dot(a.0).total_cmp(&along.dot(b.0)));
        between.dedup_by_key(|(_, point)| *point);
        outline.extend(
            [from].into_iter().chain(between.into_iter().map(|(_, point)| point)).map(|point| (point, is_wall)),
        );
    }
    outline
}

/// Recast now and then makes a detail mesh with holes or folds. Detour walks by the polygon, so then a fan stands in.
fn triangles_of(polygon: &Polygon, outline: &[(Vec3, bool)]) -> Vec<[Vec3; 3]> {
    let center = outline.iter().map(|(point, _)| *point).sum::<Vec3>() / outline.len() as f32;
    let fan: Vec<_> = outline.iter().zip(outline.iter().cycle().skip(1)).map(|(a, b)| [center, a.0, b.0]).collect();
    let area_of = |faces: &[[Vec3; 3]]| -> f64 {
        faces.iter().map(|&[a, b, c]| (flat(b) - flat(a)).perp_dot(flat(c) - flat(a)).abs()).sum()
    };
    let is_whole = (area_of(&polygon.triangles) - area_of(&fan)).abs() <= 1e-3 * area_of(&fan);
    if is_whole { polygon.triangles.clone() } else { fan }
}

impl Extras {
    pub fn converted(&self, up: Up, scale: f32) -> Result<Self, LevelError> {
        let mut links = self.links.clone();
        for (link, reach) in &mut links {
            let ends = [link.from, link.to].map(|end| end.as_vec3().to_array());
            let ends = Level::from_triangles(&ends, &[[0, 1, 0]])?.converted(up, scale)?;
            [link.from, link.to] = [0, 1].map(|end| Vec3::from(ends.vertices()[end]).as_dvec3());
            *reach *= scale;
        }
        Ok(Self { links, height: self.height * scale, climb: self.climb * scale, ..self.clone() })
    }

    pub fn navmesh(&self, level: &Level, mut settings: ReadyMadeSettings) -> Result<(NavMesh, Repairs), MeshError> {
        // The detail of two tiles may differ along their seam, and Detour joins them if that is within two climbs.
        settings.weld_height = max(settings.weld_height, 2.0 * self.climb);
        if settings.height == ReadyMadeSettings::default().height && self.height > 0.0 {
            settings.height = self.height;
        }
        settings.areas.clone_from(&self.areas);
        let (mut mesh, mut repairs) = NavMesh::from_triangles(level, &settings)?;
        let on_ground = |&(mut link, sideways): &(Link, f32)| {
            let reach = Reach { sideways: max(sideways, 0.0), up: settings.height, down: settings.height };
            let [from, to] = [link.from, link.to].map(|end| mesh.view().locate_within(end, reach));
            (link.from, link.to) = (from?.point(), to?.point());
            Some(link)
        };
        let links: Vec<_> = self.links.iter().filter_map(on_ground).collect();
        let added = mesh.batch(|mesh| {
            self.flags.iter().for_each(|&(area, flags)| _ = mesh.set_area(area, Area::new(1.0, flags.into())));
            links.into_iter().filter(|&link| mesh.add_link(link).is_ok()).count()
        });
        repairs.dropped_links = (self.links.len() - added) as u32;
        Ok((mesh, repairs))
    }
}
