//! A bounding volume hierarchy (BVH) over triangles, with four boxes to a node, which a ray tests side by side.
//!
//! It only narrows a search, and errs toward yes, so its shape and its rounding never change an answer.

use std::ops::Range;

use wayfolk_core::DVec3;
use wayfolk_core::math::{clamp, max, min};

pub(crate) type Corners = [[f32; 3]; 3];
/// The least corner of a box, and the greatest.
type Bounds = [[f32; 3]; 2];

const EMPTY: Bounds = [[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]];
/// The most triangles of a leaf.
const LEAF: usize = 2;
/// A split is sought among this many planes along each axis.
const BINS: usize = 12;
/// Below this depth every split is in half, which bounds the stack.
const DEEPEST_CHOICE: u32 = 20;
/// A ray's numbers are held to this, so that they stay finite as `f32`.
const HUGE: f64 = 1e30;

#[derive(Clone, Debug)]
struct Node {
    /// By side, axis and child.
    bounds: [[[f32; 4]; 3]; 2],
    /// A leaf's first triangle, or else the child's node.
    first: [u32; 4],
    /// How many triangles each leaf has, and 0 for any other child.
    count: [u8; 4],
}

#[derive(Clone, Debug)]
pub(crate) struct Bvh {
    /// The root is the first.
    nodes: Vec<Node>,
    pub triangles: Vec<Corners>,
}

fn union([a, b]: Bounds, [c, d]: Bounds) -> Bounds {
    [std::array::from_fn(|axis| min(a[axis], c[axis])), std::array::from_fn(|axis| max(b[axis], d[axis]))]
}

fn bounds_of([a, b, c]: Corners) -> Bounds {
    union(union([a; 2], [b; 2]), [c; 2])
}

fn half_area([low, high]: Bounds) -> f32 {
    let [x, y, z] = std::array::from_fn(|axis| high[axis] - low[axis]);
    x * y + y * z + z * x
}

/// A triangle while the tree is built.
struct Item {
    bounds: Bounds,
    number: u32,
}

impl Item {
    fn center(&self) -> [f32; 3] {
        std::array::from_fn(|axis| 0.5 * self.bounds[0][axis] + 0.5 * self.bounds[1][axis])
    }
}

/// Moves one side of the best split to the front, and gives its length. The best is that whose boxes a ray is least
/// likely to meet, by the binned surface area heuristic (Wald, 2007).
fn split(items: &mut [Item]) -> Option<usize> {
    let [low, high] = items.iter().fold(EMPTY, |all, item| union(all, [item.center(); 2]));
    let scale: [f32; 3] = std::array::from_fn(|axis| BINS as f32 / (high[axis] - low[axis]));
    let bin_of = |item: &Item, axis: usize| (((item.center()[axis] - low[axis]) * scale[axis]) as usize).min(BINS - 1);
    let mut bins = [[(EMPTY, 0); BINS]; 3];
    for item in &*items {
        for (axis, bins) in bins.iter_mut().enumerate() {
            let (bounds, count) = &mut bins[bin_of(item, axis)];
            *bounds = union(*bounds, item.bounds);
            *count += 1;
        }
    }

    let mut best = (f32::INFINITY, None);
    for (axis, bins) in bins.iter().enumerate() {
        let add = |(all, total): (Bounds, u32), (bounds, count)| (union(all, bounds), total + count);
        let mut beyond = *bins;
        (1..BINS).rev().for_each(|bin| beyond[bin - 1] = add(beyond[bin], bins[bin - 1]));
        let mut before = (EMPTY, 0);
        for plane in 1..BINS {
            before = add(before, bins[plane - 1]);
            let cost = half_area(before.0) * before.1 as f32 + half_area(beyond[plane].0) * beyond[plane].1 as f32;
            if before.1 > 0 && beyond[plane].1 > 0 && cost < best.0 {
                best = (cost, Some((axis, plane)));
            }
        }
    }

    let (axis, plane) = best.1?;
    let mut front = 0;
    for at in 0..items.len() {
        if bin_of(&items[at], axis) < plane {
            items.swap(front, at);
            front += 1;
        }
    }
    Some(front)
}

impl Bvh {
    pub fn new(triangles: &[Corners]) -> Self {
        let item = |(&corners, number)| Item { bounds: bounds_of(corners), number };
        let mut items: Vec<_> = triangles.iter().zip(0..).map(item).collect();
        let mut tree = Self { nodes: Vec::new(), triangles: Vec::new() };
        tree.add_node(&mut items, 0..triangles.len(), 0);
        tree.nodes.shrink_to_fit();
        tree.triangles = items.iter().map(|item| triangles[item.number as usize]).collect();
        tree
    }

    fn add_node(&mut self, items: &mut [Item], all: Range<usize>, depth: u32) -> u32 {
        let mut halves = |range: Range<usize>| {
            let part = &mut items[range.clone()];
            let chosen = if part.len() > LEAF && depth < DEEPEST_CHOICE { split(part) } else { None };
            let middle = range.start + chosen.unwrap_or(if part.len() > LEAF { part.len() / 2 } else { 0 });
            [range.start..middle, middle..range.end]
        };
        let quarters = halves(all).map(halves);
        let index = self.nodes.len();
        self.nodes.push(Node { bounds: EMPTY.map(|side| side.map(|at| [at; 4])), first: [0; 4], count: [0; 4] });
        for (child, range) in quarters.into_iter().flatten().enumerate() {
            let bounds = items[range.clone()].iter().fold(EMPTY, |all, item| union(all, item.bounds));
            let is_leaf = range.len() <= LEAF;
            let first = if is_leaf { range.start as u32 } else { self.add_node(items, range.clone(), depth + 1) };
            let node = &mut self.nodes[index];
            node.first[child] = first;
            node.count[child] = if is_leaf { range.len() as u8 } else { 0 };
            (0..6).for_each(|at| node.bounds[at / 3][at % 3][child] = bounds[at / 3][at % 3]);
        }
        index as u32
    }

    /// Whether `test` holds for any triangle whose box comes within `radius` of a segment.
    #[inline]
    pub fn any_along(&self, from: DVec3, to: DVec3, radius: f64, test: &mut impl FnMut(Corners) -> bool) -> bool {
        // The slab test. Each box is widened by more than `f32` can be out.
        let slabs = [0, 1, 2].map(|axis| {
            let [from, to] = [from[axis], to[axis]].map(|at| clamp(at, -HUGE, HUGE));
            let radius = min(radius, HUGE);
            let margin = (radius + 1e-6 * (from.abs() + to.abs() + radius) + 1e-20).copysign(to - from);
            let per_unit = clamp(1.0 / (to - from), -HUGE, HUGE) as f32;
            (usize::from(per_unit < 0.0), (from + margin) as f32, (from - margin) as f32, per_unit)
        });
        let meets = |node: &Node| {
            let (mut enters, mut leaves) = ([0.0; 4], [1.0; 4]);
            for (axis, &(side, near, far, per_unit)) in slabs.iter().enumerate() {
                for child in 0..4 {
                    enters[child] = max(enters[child], (node.bounds[side & 1][axis][child] - near) * per_unit);
                    leaves[child] = min(leaves[child], (node.bounds[!side & 1][axis][child] - far) * per_unit);
                }
            }
            (0..4).fold(0, |mask, child| mask | u32::from(enters[child] <= leaves[child]) << child)
        };
        from.is_finite() && to.is_finite() && self.any_below(0, &meets, test)
    }

    /// Whether `test` holds for any triangle whose box meets this one.
    pub fn any_within(&self, [low, high]: [DVec3; 2], test: &mut impl FnMut(Corners) -> bool) -> bool {
        let meets = |node: &Node| {
            let is_apart = |child: usize, axis: usize| {
                f64::from(node.bounds[0][axis][child]) > high[axis]
                    || f64::from(node.bounds[1][axis][child]) < low[axis]
            };
            let is_empty = |child: usize| node.bounds[0][0][child] > node.bounds[1][0][child];
            let is_out = |child| is_empty(child) || (0..3).any(|axis| is_apart(child, axis));
            (0..4).fold(0, |mask, child| mask | u32::from(!is_out(child)) << child)
        };
        self.any_below(0, &meets, test)
    }

    /// Shows `visit` the triangles whose boxes are within `range` of a point. It answers with the range from then on.
    pub fn nearest_first(&self, point: DVec3, range: f64, visit: &mut impl FnMut(Corners) -> f64) {
        self.descend(0, point, &mut { range }, visit);
    }

    fn descend(&self, node: u32, point: DVec3, range: &mut f64, visit: &mut impl FnMut(Corners) -> f64) {
        let here = &self.nodes[node as usize];
        let mut squares = [0.0; 4];
        for axis in 0..3 {
            for (child, square) in squares.iter_mut().enumerate() {
                let [low, high] = [0, 1].map(|side| f64::from(here.bounds[side][axis][child]));
                let apart = max(max(low - point[axis], point[axis] - high), 0.0);
                *square += apart * apart;
            }
        }
        loop {
            let child = (1..4).fold(0, |best, child| if squares[child] < squares[best] { child } else { best });
            let square = std::mem::replace(&mut squares[child], f64::INFINITY);
            if square == f64::INFINITY || square > *range * *range {
                return;
            }
            let (first, count) = (here.first[child], usize::from(here.count[child]));
            if count == 0 {
                self.descend(first, point, range, visit);
            } else {
                self.triangles[first as usize..][..count].iter().for_each(|&corners| *range = visit(corners));
            }
        }
    }

    /// The bytes that it holds.
    pub fn memory(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.triangles[..])
    }

    /// `meets` gives a bit for each child to look in.
    fn any_below(&self, mut node: u32, meets: &impl Fn(&Node) -> u32, test: &mut impl FnMut(Corners) -> bool) -> bool {
        'descent: loop {
            let here = &self.nodes[node as usize];
            let mut mask = meets(here);
            while mask != 0 {
                let child = mask.trailing_zeros() as usize & 3;
                mask &= mask - 1;
                let (first, count) = (here.first[child], usize::from(here.count[child]));
                if count > 0 {
                    if self.triangles[first as usize..][..count].iter().any(|&corners| test(corners)) {
                        return true;
                    }
                } else if mask == 0 {
                    node = first;
                    continue 'descent;
                } else if self.any_below(first, meets, test) {
                    return true;
                }
            }
            return false;
        }
    }
}
