//! Straightens the chains (Douglas and Peucker, 1973) without letting a region's border cross itself, then gives them
//! the points that their heights need.

use glam::IVec2;
use wayfolk_core::math::{max, nearest_on_segment};
use wayfolk_mesh::build::{Vertex, dot, floor, orient};

use crate::outline::{Chain, Outlines, Pass, Post};
use crate::settings::STEPS;

/// How far a border may move, in cells. Below 1, so that a wall one cell thick is never skipped, and a path keeps its
/// radius less one cell from the true walls.
const TOLERANCE: f64 = 0.95;

/// A straight piece of a chain, between two kept posts.
#[derive(Clone, Copy)]
struct Chord {
    chain: usize,
    posts: [usize; 2],
    /// In the direction that its region passes along it.
    ends: [IVec2; 2],
}

/// For each chain, its vertices on the lattice, from end to end.
pub(crate) fn straighten(outlines: &mut Outlines, height_tolerance: f32) -> Vec<Vec<Vertex>> {
    for Chain { posts, .. } in &mut outlines.chains {
        let last = posts.len() - 1;
        (posts[0].is_kept, posts[last].is_kept) = (true, true);
        let is_loop = posts[0].at == posts[last].at;
        keep_posts(posts, is_loop);
    }
    // Mending one region changes its neighbours, so all are looked at again. The cells' own edges never cross, and each
    // round keeps more of them.
    let mut is_mended = true;
    while std::mem::take(&mut is_mended) {
        for loops in &outlines.regions {
            for Chord { chain, posts: [first, last], .. } in faulty_chords(&outlines.chains, loops) {
                is_mended |= keep_posts(&mut outlines.chains[chain].posts[first..=last], true);
            }
        }
    }
    outlines.chains.iter().map(|chain| with_heights(&chain.posts, height_tolerance)).collect()
}

/// Keeps enough posts to bring all within the tolerance; if `must`, at least one that is off the line.
fn keep_posts(posts: &mut [Post], must: bool) -> bool {
    let (from, to) = (posts[0].at.as_dvec2(), posts[posts.len() - 1].at.as_dvec2());
    let offset = |post: &Post| nearest_on_segment(post.at.as_dvec2(), from, to).distance_squared(post.at.as_dvec2());
    let (furthest, post) = (1..posts.len() - 1).map(|post| (offset(&posts[post]), post)).fold((0.0, 0), max);
    let is_needed = furthest > if must { 1e-9 } else { TOLERANCE * TOLERANCE };
    if is_needed {
        posts[post].is_kept = true;
        keep_posts(&mut posts[..=post], false);
        keep_posts(&mut posts[post..], false);
    }
    is_needed
}

fn kept_pairs(posts: &[Post]) -> impl Iterator<Item = [usize; 2]> {
    let mut previous = 0;
    (1..posts.len()).filter(|&post| posts[post].is_kept).map(move |post| [std::mem::replace(&mut previous, post), post])
}

/// The chords of a region that meet another anywhere but end to end, and those of a loop that has turned inside out.
fn faulty_chords(chains: &[Chain], loops: &[Vec<Pass>]) -> Vec<Chord> {
    let (mut chords, mut faulty) = (Vec::new(), Vec::new());
    for passes in loops {
        let (first, origin) = (chords.len(), chains[passes[0].chain].posts[0].at);
        let mut true_area = 0;
        for &Pass { chain, is_reversed } in passes {
            let posts = &chains[chain].posts;
            let directed =
                |[a, b]: [usize; 2]| if is_reversed { [posts[b].at, posts[a].at] } else { [posts[a].at, posts[b].at] };
            true_area +=
                (1..posts.len()).map(|post| directed([post - 1, post])).map(|[a, b]| orient(origin, a, b)).sum::<i64>();
            chords.extend(kept_pairs(posts).map(|posts| Chord { chain, posts, ends: directed(posts) }));
        }
        let area: i64 = chords[first..].iter().map(|chord| orient(origin, chord.ends[0], chord.ends[1])).sum();
        if area.signum() != true_area.signum() {
            faulty.extend_from_slice(&chords[first..]);
        }
    }
    let left = |chord: &Chord| chord.ends[0].x.min(chord.ends[1].x);
    chords.sort_by_key(left);
    for (position, one) in chords.iter().enumerate() {
        for other in chords[position + 1..].iter().take_while(|other| left(other) <= one.ends[0].x.max(one.ends[1].x)) {
            if interfere(one.ends, other.ends) {
                faulty.extend([*one, *other]);
            }
        }
    }
    faulty
}

fn interfere([a, b]: [IVec2; 2], [c, d]: [IVec2; 2]) -> bool {
    if a.y.max(b.y) < c.y.min(d.y) || c.y.max(d.y) < a.y.min(b.y) {
        return false;
    }
    let straddles = |a, b, c, d| orient(a, b, c).signum() * orient(a, b, d).signum() < 0;
    let is_within = |point: IVec2, a: IVec2, b: IVec2| orient(a, b, point) == 0 && dot(a - point, b - point) < 0;
    (straddles(a, b, c, d) && straddles(c, d, a, b))
        || [a, b] == [c, d]
        || [a, b] == [d, c]
        || is_within(a, c, d)
        || is_within(b, c, d)
        || is_within(c, a, b)
        || is_within(d, a, b)
}

/// The kept posts on the lattice, with points between them where the ground bends. Those lie exactly on the line, so
/// that a wall stays straight.
fn with_heights(posts: &[Post], tolerance: f32) -> Vec<Vertex> {
    let vertex = |post: &Post| Vertex { at: post.at * STEPS, y: post.y };
    let mut vertices = vec![vertex(&posts[0])];
    let mut profile = Vec::new();
    for [first, last] in kept_pairs(posts) {
        let (from, along) = (posts[first].at, posts[last].at - posts[first].at);
        let divisor = greatest_common_divisor(along.x.abs(), along.y.abs());
        let (stride, strides) = (along / divisor, divisor * STEPS);
        profile.clear();
        profile.extend(posts[first..=last].iter().map(|post| {
            let share = dot(post.at - from, along) as f64 / dot(along, along) as f64;
            let count = floor(share * f64::from(strides) + 0.5).clamp(0, strides);
            let aside = (from * STEPS + stride * count - post.at * STEPS).as_vec2() / STEPS as f32;
            (count, post.y + post.gradient.dot(aside))
        }));
        keep_bends(&profile, tolerance, &mut |count, y| vertices.push(Vertex { at: from * STEPS + stride * count, y }));
        vertices.push(vertex(&posts[last]));
    }
    vertices
}

/// Calls `keep`, in order, with the inner points of a profile that are needed to follow it within the tolerance.
fn keep_bends(profile: &[(i32, f32)], tolerance: f32, keep: &mut dyn FnMut(i32, f32)) {
    let ((from, from_y), (to, to_y)) = (profile[0], profile[profile.len() - 1]);
    let sag =
        |(count, y): (i32, f32)| (y - from_y - (to_y - from_y) * ((count - from) as f32 / (to - from) as f32)).abs();
    let inner = (1..profile.len() - 1).filter(|&point| from < profile[point].0 && profile[point].0 < to);
    let (worst, point) = inner.map(|point| (sag(profile[point]), point)).fold((0.0, 0), max);
    if worst > tolerance {
        keep_bends(&profile[..=point], tolerance, keep);
        keep(profile[point].0, profile[point].1);
        keep_bends(&profile[point..], tolerance, keep);
    }
}

fn greatest_common_divisor(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
