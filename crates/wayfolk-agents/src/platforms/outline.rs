//! What is worked out once from a platform's navmesh: its hatches, and the spots that riders stand on.

use std::collections::BTreeMap;

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::space::Extent;
use wayfolk_core::{Body, DVec2, DVec3, Map, Occluder, Place, Point};
use wayfolk_mesh::{Reach, View};
use wayfolk_sight::Scenery;

use crate::grounds::MOST_HATCHES;

/// In radii: how finely the edge is scanned, how far apart hatches are, and how far apart riders stand.
const SCAN: f64 = 0.25;
const HATCH_PITCH: f64 = 2.6;
const SPOT_PITCH: f64 = 2.5;
const MOST_SPOTS: f64 = 4096.0;
/// The widths that a hatch is tried for, in radii to each side.
const WIDTHS: [f64; 4] = [1.5, 2.0, 3.0, 5.0];
/// The edge has turned a corner where its direction's cosine is below this.
const STRAIGHT: f64 = 0.8;

/// A place on the edge of the ground where a body's centre can be, with nothing in the way of leaving there.
#[derive(Clone, Copy)]
pub(crate) struct Hatch {
    pub at: DVec3,
    /// The horizontal unit vector off the platform.
    pub out: DVec3,
    pub widest: f32,
}

pub(crate) struct Outline {
    /// In order along the edge.
    pub hatches: Vec<Hatch>,
    pub spots: Vec<Place>,
    /// Of a ball that holds the platform, its scenery, and whoever stands on it.
    pub center: DVec3,
    pub radius: f64,
    /// The default body of its navmesh, which gangways are found for.
    pub body: Body,
}

/// Whether nothing stands in the way of a walk, at the height of the knee and that of the chest.
pub(super) fn is_open(walls: &dyn Occluder, body: Body, [from, to]: [DVec3; 2]) -> bool {
    let heights = [1.1 * body.step_height(), 0.6 * f64::from(body.height)];
    heights.into_iter().all(|height| !walls.blocks(from + DVec3::Y * height, to + DVec3::Y * height))
}

impl Outline {
    /// There is none if the mesh has no ground.
    pub fn new(view: View<'_>, scenery: Option<&Scenery>) -> Option<Self> {
        let (body, [low, high]) = (view.mesh().default_body(), view.bounds()?.map(Point::coordinates));
        let corners = scenery.into_iter().flat_map(Scenery::triangles).flatten().map(Point::coordinates);
        let extent = Extent::of(corners.chain([low, high])).grown(body.height.into());
        let (hatches, spots) = (find_hatches(view, body, scenery), find_spots(view, body, [low, high]));
        Some(Self { hatches, spots, center: extent.low.midpoint(extent.high), radius: extent.diagonal() / 2.0, body })
    }
}

/// The walls of a view, each followed by the one that begins where it ends, with the ground on their `perp` side.
pub(super) fn walls_in_order(view: View<'_>) -> Vec<[DVec3; 2]> {
    let key = |point: DVec3| point.as_vec3().to_array().map(f32::to_bits);
    let mut walls = BTreeMap::new();
    for polygon in view.polygons() {
        let corners: Vec<_> = polygon.corners().map(Point::coordinates).collect();
        let middle = xz(corners.iter().sum::<DVec3>()) / corners.len() as f64;
        for (side, _) in polygon.neighbors().enumerate().filter(|(_, neighbor)| neighbor.is_none()) {
            let [a, b] = [side, side + 1].map(|corner| corners[corner % corners.len()]);
            let wall = if xz(b - a).perp_dot(middle - xz(a)) > 0.0 { [a, b] } else { [b, a] };
            walls.insert((key(wall[0]), key(wall[1])), wall);
        }
    }
    let mut ordered: Vec<[DVec3; 2]> = Vec::new();
    while let Some((&first, _)) = walls.first_key_value() {
        let onward = ordered.last().map(|last| key(last[1]));
        let next =
            onward.and_then(|end| walls.range((end, [0; 3])..=(end, [u32::MAX; 3])).next()).map(|(&next, _)| next);
        ordered.extend(walls.remove(&next.unwrap_or(first)));
    }
    ordered
}

fn find_hatches(view: View<'_>, body: Body, scenery: Option<&Scenery>) -> Vec<Hatch> {
    let (radius, walls) = (f64::from(body.radius), walls_in_order(view));
    let length: f64 = walls.iter().map(|&[a, b]| a.distance(b)).sum();
    let pitch = max(HATCH_PITCH * radius, 2.0 * length / MOST_HATCHES as f64);
    let scan = pitch * SCAN / HATCH_PITCH;
    let has_room = |at: DVec3, out: DVec3, width: f64| {
        let aside = xz(out).perp().coordinates() * (0.95 * width * radius);
        let is_clear = |walls: &Scenery| {
            [-1.0, 0.0, 1.0].into_iter().all(|side| {
                let from = at + aside * side;
                is_open(walls, body, [from, from + out * (2.0 * radius + body.step_height())])
            })
        };
        scenery.is_none_or(is_clear)
    };

    // Runs of open edge that are about straight, and then hatches spread evenly along each.
    let mut runs: Vec<Vec<(DVec3, DVec3)>> = Vec::new();
    let mut ahead = 0.0;
    for [a, b] in walls {
        let (length, out) = (a.distance(b), -xz(b - a).perp().normalize_or_zero().coordinates());
        while ahead < length {
            let at = a.lerp(b, ahead / length);
            ahead += scan;
            let goes_on = |run: &&mut Vec<(DVec3, DVec3)>| {
                run[run.len() - 1].0.distance(at) < 1.5 * scan && run[0].1.dot(out) > STRAIGHT
            };
            match runs.last_mut().filter(goes_on) {
                _ if !has_room(at, out, 1.0) => {}
                Some(run) => run.push((at, out)),
                None => runs.push(vec![(at, out)]),
            }
        }
        ahead -= length;
    }
    let mut hatches = Vec::new();
    for run in runs {
        let stride = (pitch / scan).ceil() as usize;
        for &(at, out) in run.iter().skip((run.len() - 1) % stride / 2).step_by(stride) {
            let fitting = WIDTHS.into_iter().take_while(|&width| has_room(at, out, width)).last();
            let widest = fitting.map_or(1.0, |width| if width == WIDTHS[3] { f32::MAX.into() } else { width }) * radius;
            let at = view.locate(at).map_or(at, Place::point);
            hatches.push(Hatch { at, out, widest: min(widest, f32::MAX.into()) as f32 });
        }
    }
    hatches.truncate(MOST_HATCHES);
    hatches
}

fn find_spots(view: View<'_>, body: Body, [low, high]: [DVec3; 2]) -> Vec<Place> {
    let size = xz(high - low);
    let pitch = max(SPOT_PITCH * f64::from(body.radius), (size.x * size.y / MOST_SPOTS).sqrt());
    let counts = (size / pitch).floor();
    let first = xz(low) + (size - counts * pitch) / 2.0;
    let half = body.height / 2.0;
    let storeys = ((high.y - low.y) / f64::from(body.height)).round() as u32;
    let mut spots = Vec::new();
    for y in (0..=storeys).map(|storey| low.y + f64::from(storey) * f64::from(body.height)) {
        for [x, z] in (0..=counts.x as u32).flat_map(|x| (0..=counts.y as u32).map(move |z| [x, z])) {
            let point = (first + DVec2::new(x.into(), z.into()) * pitch).coordinates().with_y(y);
            spots.extend(view.locate_within(point, Reach { sideways: 0.0, up: half, down: 0.999 * half }));
        }
    }
    spots
}
