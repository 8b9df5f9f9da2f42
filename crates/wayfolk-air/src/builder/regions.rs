//! Gathers the octree's leaves into regions, each round a seed.

use wayfolk_core::DVec3;
use wayfolk_core::math::{max, min};

use super::{Ball, Ground};

/// A region reaches this share of its seed's clearance, and at least this many cells.
const REACH: f64 = 0.8;
const LEAST_REACH: f64 = 6.0;
/// The flight from a seed to a leaf of its region has this share of the lesser of their clearances.
const ROOM: f64 = 0.5;
/// A seed that is nearer to a triangle than this many cells is moved toward the middle of its passage.
const NARROW: f64 = 2.0;
const NONE: u32 = u32::MAX;

pub(super) struct Regions {
    pub seeds: Vec<Ball>,
    /// By leaf.
    pub of_leaves: Vec<u32>,
}

impl Regions {
    /// From the widest down, each leaf joins the nearest seed among its neighbours' that it can, or else becomes one.
    pub fn new(ground: Ground<'_>, leaves: &[Ball], pairs: &[[u32; 2]]) -> Self {
        let mut firsts = vec![0_u32; leaves.len() + 1];
        pairs.iter().flatten().for_each(|&leaf| firsts[leaf as usize] += 1);
        (1..firsts.len()).for_each(|leaf| firsts[leaf] += firsts[leaf - 1]);
        let mut neighbors = vec![0; 2 * pairs.len()];
        for [from, to] in pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            firsts[from as usize] -= 1;
            neighbors[firsts[from as usize] as usize] = to;
        }
        let key = |(leaf, ball): (u32, &Ball)| u64::from(!(ball.clearance as f32).to_bits()) << 32 | u64::from(leaf);
        let mut order: Vec<_> = (0..).zip(leaves).map(key).collect();
        order.sort_unstable();

        let mut regions = Self { seeds: Vec::new(), of_leaves: vec![NONE; leaves.len()] };
        let mut offers = Vec::new();
        for leaf in order.into_iter().map(|key| key as u32 as usize) {
            let own = leaves[leaf];
            offers.clear();
            for &other in &neighbors[firsts[leaf] as usize..firsts[leaf + 1] as usize] {
                let region = regions.of_leaves[other as usize];
                let Some(seed) = regions.seeds.get(region as usize) else { continue };
                let offer = (seed.at.distance(own.at), region);
                if offer.0 <= max(REACH * seed.clearance, LEAST_REACH * ground.cell) && !offers.contains(&offer) {
                    offers.insert(offers.partition_point(|other| *other < offer), offer);
                }
            }
            let joined = offers.iter().find(|&&(distance, region)| {
                let seed = regions.seeds[region as usize];
                let room = ROOM * min(seed.clearance, own.clearance);
                distance + 2.0 * room <= seed.clearance + own.clearance
                    || ground.scenery.is_clear(seed.at, own.at, room)
            });
            regions.of_leaves[leaf] = joined.map_or(regions.seeds.len() as u32, |offer| offer.1);
            if joined.is_none() {
                let is_narrow = own.clearance < NARROW * ground.cell;
                regions.seeds.push(if is_narrow { ground.climb(own.at, DVec3::ZERO) } else { own });
            }
        }
        regions
    }
}
