//! Finds the level's closed pieces, and tells whether a point is inside a solid one.
//!
//! A piece is closed if each edge is run along as often one way as the other. It is solid where it winds round a point
//! positively and a room where negatively; one that faces both ways does not wind at all. The smallest piece round a
//! point decides, so a crate in a room is solid, and a sealed room in a block is not.

use glam::{DVec2, DVec3, Vec2, Vec3};
use wayfolk_core::Level;
use wayfolk_core::math::{max, min, plan};

use crate::NONE;
use crate::scene::Scene;

/// How many users of an edge are weighed against each other, so that a stack of copies takes no quadratic time.
const MOST_USERS: usize = 16;

#[derive(Default)]
pub(crate) struct Solids {
    /// For each triangle, its closed piece, named by one of its triangles. Empty if solids are not wanted.
    pieces: Vec<u32>,
    /// Under each piece's name, six times its volume.
    volumes: Vec<f64>,
}

/// A triangle of a closed piece, with its box in plan.
pub(crate) struct Lid {
    triangle: u32,
    low: Vec2,
    high: Vec2,
}

impl Lid {
    /// There is none if the triangle is of no closed piece, or is upright.
    pub fn of(scene: &Scene<'_>, triangle: u32) -> Option<Self> {
        let [a, b, c] = scene.solids.includes(triangle).then(|| scene.corners(triangle).map(plan))?;
        let extreme =
            |pick: fn(f64, f64) -> f64| DVec2::new(pick(a.x, pick(b.x, c.x)), pick(a.y, pick(b.y, c.y))).as_vec2();
        (a != b && b != c && c != a).then(|| Self { triangle, low: extreme(min), high: extreme(max) })
    }
}

impl Solids {
    pub fn find(level: &Level) -> Self {
        let (edges, mut uses) = number_edges(level);
        let corners = |triangle: u32| {
            level.corners(level.triangles()[triangle as usize]).map(|corner| Vec3::from(corner).as_dvec3())
        };
        let mut is_closed = peel_open_triangles(&edges, &mut uses, |triangle| {
            let [a, b, c] = corners(triangle);
            (b - a).cross(c - a).normalize_or_zero()
        });

        let mut pieces: Vec<u32> = (0..edges.len() as u32).collect();
        let root = |pieces: &mut [u32], mut triangle: u32| {
            while pieces[triangle as usize] != triangle {
                pieces[triangle as usize] = pieces[pieces[triangle as usize] as usize];
                triangle = pieces[triangle as usize];
            }
            triangle
        };
        let mut first_users = vec![NONE; uses.len() / 2];
        for triangle in (0..edges.len() as u32).filter(|&triangle| is_closed[triangle as usize]) {
            for edge in edges[triangle as usize] {
                let first = &mut first_users[edge as usize / 2];
                *first = triangle.min(*first);
                let (one, other) = (root(&mut pieces, *first), root(&mut pieces, triangle));
                pieces[one.max(other) as usize] = one.min(other);
            }
        }
        for (edge, &user) in first_users.iter().enumerate() {
            if uses[2 * edge] != uses[2 * edge + 1] {
                is_closed[root(&mut pieces, user) as usize] = false;
            }
        }

        let mut volumes = vec![0.0; edges.len()];
        let named = (0..edges.len() as u32).map(|triangle| {
            let piece = root(&mut pieces, triangle);
            if !is_closed[piece as usize] {
                return NONE;
            }
            let [a, b, c] = corners(triangle).map(|corner| corner - corners(piece)[0]);
            volumes[piece as usize] += a.dot(b.cross(c));
            piece
        });
        Self { pieces: named.collect(), volumes }
    }

    /// Whether a triangle is part of a closed piece.
    fn includes(&self, triangle: u32) -> bool {
        self.pieces.get(triangle as usize).is_some_and(|&piece| piece != NONE)
    }

    /// Whether a triangle is part of a closed piece that faces outward.
    pub fn is_skin(&self, triangle: u32) -> bool {
        self.includes(triangle) && self.volumes[self.pieces[triangle as usize] as usize] > 0.0
    }

    /// Whether a point is inside a solid, given all the lids that may lie above it.
    pub fn contain(&self, scene: &Scene<'_>, lids: &[Lid], point: DVec3) -> bool {
        let at = plan(point).as_vec2();
        let near = lids.iter().filter(|lid| (at.cmpge(lid.low) & at.cmple(lid.high)).all()).map(|lid| &lid.triangle);
        let crossing =
            |&triangle: &u32| Some((self.pieces[triangle as usize], crossing_above(scene.corners(triangle), point)?));
        let mut crossings: Vec<(u32, i32)> = near.filter_map(crossing).collect();
        crossings.sort_unstable();
        let windings = crossings
            .chunk_by(|a, b| a.0 == b.0)
            .map(|piece| (piece[0].0, piece.iter().map(|crossing| crossing.1).sum::<i32>()));
        let size = |piece: u32| self.volumes[piece as usize].abs();
        windings
            .filter(|piece| piece.1 != 0)
            .min_by(|a, b| size(a.0).total_cmp(&size(b.0)))
            .is_some_and(|piece| piece.1 > 0)
    }
}

/// If a triangle is straight above a point: 1 if it faces up and -1 if down. A point under an edge is under just one
/// of the triangles that share it.
fn crossing_above(corners: [DVec3; 3], point: DVec3) -> Option<i32> {
    let [a, b, c] = corners.map(|corner| plan(corner - point));
    let is_left = |from: DVec2, to: DVec2| (from.perp_dot(to), from.y - to.y, to.x - from.x) > (0.0, 0.0, 0.0);
    let faces_down = is_left(a, b);
    if is_left(b, c) != faces_down || is_left(c, a) != faces_down {
        return None;
    }
    let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let height = weights.dot(DVec3::from(corners.map(|corner| corner.y))) / weights.element_sum();
    (height > point.y).then_some(if faces_down { -1 } else { 1 })
}

/// Numbers the edges between equal positions, so that `edge ^ 1` is the same one run the other way. It gives each
/// triangle's edges (none, if two of its corners coincide) and how often each edge is used.
fn number_edges(level: &Level) -> (Vec<[u32; 3]>, Vec<u32>) {
    // Adding zero turns -0 into 0.
    let key = |(number, vertex): (usize, &[f32; 3])| {
        vertex.iter().fold(0, |key, value| key << 32 | u128::from((value + 0.0).to_bits())) << 32 | number as u128
    };
    let mut positions: Vec<u128> = level.vertices().iter().enumerate().map(key).collect();
    positions.sort_unstable();
    let mut welded = vec![0; positions.len()];
    for same in positions.chunk_by(|a, b| a >> 32 == b >> 32) {
        same.iter().for_each(|&key| welded[key as u32 as usize] = same[0] as u32);
    }

    // For each vertex, a linked list of the sides whose lesser end it is, each with its other end and its direction.
    let mut heads = vec![NONE; welded.len()];
    let mut sides = vec![(NONE, 0, false); 3 * level.triangles().len()];
    for (triangle, corners) in level.triangles().iter().enumerate() {
        let [a, b, c] = corners.map(|corner| welded[corner as usize]);
        if a != b && b != c && c != a {
            for (side, (from, to)) in (3 * triangle..).zip([(a, b), (b, c), (c, a)]) {
                let next = std::mem::replace(&mut heads[from.min(to) as usize], side as u32);
                sides[side] = (next, from.max(to), from < to);
            }
        }
    }
    let (mut edges, mut uses) = (vec![[NONE; 3]; level.triangles().len()], vec![0; 2 * sides.len()]);
    // For each vertex, the latest edge that ends there, and where that edge begins.
    let (mut latest, mut count) = (vec![(0, NONE); welded.len()], 0);
    for (vertex, mut side) in (0..).zip(heads) {
        while let Some(&(next, end, is_forward)) = sides.get(side as usize) {
            let (edge, start) = &mut latest[end as usize];
            let is_new = std::mem::replace(start, vertex) != vertex;
            *edge = if is_new { count } else { *edge };
            count += 2 * u32::from(is_new);
            uses[*edge as usize + usize::from(is_forward)] += 1;
            edges.as_flattened_mut()[side as usize] = *edge + u32::from(is_forward);
            side = next;
        }
    }
    uses.truncate(count as usize);
    (edges, uses)
}

/// Takes away, again and again, each triangle with an edge that nothing runs back along, and tells which are left. So
/// a box is still found when an open floor is welded to it.
///
/// Where the floor runs on under the box, their common edges are left with one user too many. Of those, the one that
/// faces most like the triangle just taken is the floor's.
fn peel_open_triangles(edges: &[[u32; 3]], uses: &mut [u32], normal: impl Fn(u32) -> DVec3) -> Vec<bool> {
    // The users of each edge, as linked lists of sides.
    let (mut heads, mut links) = (vec![NONE; uses.len()], vec![NONE; 3 * edges.len()]);
    for (side, &edge) in edges.as_flattened().iter().enumerate().filter(|side| *side.1 != NONE) {
        links[side] = std::mem::replace(&mut heads[edge as usize], side as u32);
    }
    let mut is_left: Vec<bool> = edges.iter().map(|edges| edges[0] != NONE).collect();
    let users = |edge: usize| {
        let sides = std::iter::successors(Some(heads[edge]), |&side| links.get(side as usize).copied());
        sides.take_while(|&side| side != NONE).map(|side| side / 3)
    };
    let mut open: Vec<u32> = (0..uses.len()).filter(|&edge| uses[edge ^ 1] == 0).flat_map(users).collect();
    // Each edge with too many users, and the triangle that ran back along it. These wait until nothing is certain.
    let mut doubts = Vec::new();
    loop {
        while let Some(triangle) = open.pop() {
            if std::mem::take(&mut is_left[triangle as usize]) {
                for edge in edges[triangle as usize].map(|edge| edge as usize) {
                    uses[edge] -= 1;
                    if uses[edge] == 0 {
                        open.extend(users(edge ^ 1));
                    } else {
                        doubts.push((edge ^ 1, triangle));
                    }
                }
            }
        }
        let Some((edge, taken)) = doubts.pop() else { return is_left };
        if uses[edge] > uses[edge ^ 1] {
            let likeness = |triangle: u32| normal(triangle).dot(normal(taken));
            let candidates = users(edge).take(MOST_USERS).filter(|&triangle| is_left[triangle as usize]);
            open.extend(candidates.max_by(|&a, &b| likeness(a).total_cmp(&likeness(b))));
        }
    }
}
