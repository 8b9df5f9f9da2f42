//! Detour 1.6: polygon A* and the funnel, with the most search nodes that it allows.

use std::collections::HashMap;
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use recastnavigation_sys::*;
use wayfolk::Vec3;

use super::recast::Owned;
use super::{CORNERS_PER_POLYGON, plan_length};

/// With the usual 2,048 it leaves most long paths unfinished.
const SEARCH_NODES: i32 = 65_535;
const MAX_PATH: usize = 8192;
const FILTER: dtQueryFilter = dtQueryFilter { m_areaCost: [1.0; 64], m_includeFlags: 0xffff, m_excludeFlags: 0 };

pub struct Detour {
    query: Owned<dtNavMeshQuery>,
    pub(super) mesh: Owned<dtNavMesh>,
    corridor: Vec<dtPolyRef>,
    corners: Vec<Vec3>,
}

/// A point on Detour's mesh.
#[derive(Clone, Copy)]
pub struct Spot {
    pub(super) polygon: dtPolyRef,
    point: [f32; 3],
}

impl Detour {
    /// # Safety
    /// Each pointer in `parameters` must be null or hold as many elements as they say.
    pub(super) unsafe fn new(mut parameters: dtNavMeshCreateParams) -> Result<Self> {
        // SAFETY: as above. The mesh takes over `data`.
        unsafe {
            let (mut data, mut size) = (null_mut(), 0);
            ensure!(dtCreateNavMeshData(&mut parameters, &mut data, &mut size), "Detour refused the mesh");
            let mesh = Owned(dtAllocNavMesh(), dtFreeNavMesh);
            ensure!((*mesh.0).init1(data, size, dtTileFlags_DT_TILE_FREE_DATA as i32) == DT_SUCCESS);
            Self::over(mesh, SEARCH_NODES)
        }
    }

    /// # Safety
    /// `mesh` must have been initialised.
    pub(super) unsafe fn over(mesh: Owned<dtNavMesh>, search_nodes: i32) -> Result<Self> {
        // SAFETY: as above. The mesh is dropped after the query that refers to it.
        unsafe {
            let query = Owned(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
            ensure!((*query.0).init(mesh.0, search_nodes) == DT_SUCCESS);
            Ok(Self { query, mesh, corridor: vec![0; MAX_PATH], corners: vec![Vec3::ZERO; MAX_PATH] })
        }
    }

    /// A flat mesh from convex polygons that run anticlockwise in (x, z). Its vertices are rounded to 16 bits.
    pub fn flat(vertices: &[[f32; 2]], polygons: &[Vec<u32>]) -> Result<Self> {
        const NONE: u16 = u16::MAX;
        let points = || vertices.iter().map(|&[x, z]| Vec3::new(x, 0.0, z));
        let (low, high) = (points().fold(Vec3::MAX, Vec3::min).floor(), points().fold(Vec3::MIN, Vec3::max));
        // A power of two keeps whole coordinates exact.
        let step = ((high - low).max_element() / 65_000.0).log2().ceil().exp2();
        let rounded: Vec<_> =
            points().map(|point| ((point - low) / step).round().to_array().map(|n| n as u16)).collect();

        // Detour's polygons run the other way, and have at most six corners.
        let mut pieces: Vec<Vec<u16>> = Vec::new();
        for polygon in polygons {
            let mut corners: Vec<_> = polygon.iter().rev().map(|&vertex| vertex as u16).collect();
            while corners.len() > CORNERS_PER_POLYGON {
                pieces.push(corners[..CORNERS_PER_POLYGON].to_vec());
                corners.drain(1..CORNERS_PER_POLYGON - 1);
            }
            pieces.push(corners);
        }
        ensure!(vertices.len() < NONE.into() && pieces.len() < 0x8000, "the mesh is too large for one Detour tile");
        let edge = |piece: &[u16], corner: usize| (piece[corner], piece[(corner + 1) % piece.len()]);
        let mut owners = HashMap::new();
        for (piece, number) in pieces.iter().zip(0..) {
            owners.extend((0..piece.len()).map(|corner| (edge(piece, corner), number)));
        }
        let mut table = vec![[[NONE; CORNERS_PER_POLYGON]; 2]; pieces.len()];
        for (piece, [corners, neighbors]) in pieces.iter().zip(&mut table) {
            for corner in 0..piece.len() {
                let (from, to) = edge(piece, corner);
                (corners[corner], neighbors[corner]) = (from, owners.get(&(to, from)).copied().unwrap_or(NONE));
            }
        }
        let (flags, areas) = (vec![1; pieces.len()], vec![0; pieces.len()]);
        // SAFETY: the counts are those of the arrays, which outlive the call. All zeros is a valid value.
        unsafe {
            Self::new(dtNavMeshCreateParams {
                verts: rounded.as_ptr().cast(),
                vertCount: rounded.len() as i32,
                polys: table.as_ptr().cast(),
                polyFlags: flags.as_ptr(),
                polyAreas: areas.as_ptr(),
                polyCount: pieces.len() as i32,
                nvp: CORNERS_PER_POLYGON as i32,
                bmin: low.to_array(),
                bmax: (high + Vec3::Y).to_array(),
                walkableClimb: 1.0,
                cs: step,
                ch: step,
                buildBvTree: true,
                ..std::mem::zeroed()
            })
        }
    }

    /// The nearest point of the polygons whose bounds are within `reach` of `point`.
    pub fn locate(&self, point: Vec3, reach: Vec3) -> Option<Spot> {
        let (point, reach, mut spot) = (point.to_array(), reach.to_array(), Spot { polygon: 0, point: [0.0; 3] });
        // SAFETY: each pointer is to a live value of the expected size.
        unsafe {
            (*self.query.0).findNearestPoly(
                point.as_ptr(),
                reach.as_ptr(),
                &FILTER,
                &mut spot.polygon,
                spot.point.as_mut_ptr(),
            )
        };
        (spot.polygon != 0).then_some(spot)
    }

    /// Where a move along the surface ends, with its height.
    pub fn slide(&self, from: Spot, displacement: Vec3) -> Vec3 {
        let (to, mut end, mut visited, mut count) = ((from.point() + displacement).to_array(), [0.0; 3], [0; 16], 0);
        // SAFETY: each pointer is to a live value of the expected size.
        unsafe {
            let (query, start, polygons) = (&*self.query.0, from.point.as_ptr(), visited.as_mut_ptr());
            query.moveAlongSurface(
                from.polygon,
                start,
                to.as_ptr(),
                &FILTER,
                end.as_mut_ptr(),
                polygons,
                &mut count,
                16,
            );
            let mut height = end[1];
            query.getPolyHeight(visited[count.max(1) as usize - 1], end.as_ptr(), &mut height);
            Vec3::from(end).with_y(height)
        }
    }

    /// The length in plan of Detour's path, if it reaches the goal.
    pub fn path_length(&mut self, from: Spot, to: Spot) -> Option<f64> {
        self.path(from, to).map(plan_length)
    }

    /// The start, turns and end of Detour's path, if it reaches the goal.
    pub fn path(&mut self, from: Spot, to: Spot) -> Option<&[Vec3]> {
        let (start, goal, limit) = (from.point.as_ptr(), to.point.as_ptr(), MAX_PATH as i32);
        let (corridor, corners) = (self.corridor.as_mut_ptr(), self.corners.as_mut_ptr().cast());
        let (mut polygons, mut count) = (0, 0);
        // SAFETY: both buffers hold `MAX_PATH` entries, and Detour allows null for the outputs that are not wanted.
        unsafe {
            let query = &*self.query.0;
            query.findPath(from.polygon, to.polygon, start, goal, &FILTER, corridor, &mut polygons, limit);
            if polygons == 0 || *corridor.add(polygons as usize - 1) != to.polygon {
                return None;
            }
            query.findStraightPath(
                start,
                goal,
                corridor,
                polygons,
                corners,
                null_mut(),
                null_mut(),
                &mut count,
                limit,
                0,
            );
        }
        Some(&self.corners[..count as usize])
    }
}

impl Spot {
    pub fn point(self) -> Vec3 {
        self.point.into()
    }
}
