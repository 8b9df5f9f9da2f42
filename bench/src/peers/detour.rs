//! Detour 1.6: polygon A* and the funnel.

use std::collections::HashMap;
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use recastnavigation_sys::*;
use wayfolk::Vec3;

use super::owned::Owned;
use super::{CORNERS_PER_POLYGON, horizontal_length};

/// The most that it allows. [`Detour::fit_nodes`] takes fewer.
const SEARCH_NODES: i32 = 65_535;
const MAX_PATH: usize = 8192;
/// The bits of a polygon's reference that its tile's number and its own share.
pub(super) const REFERENCE_BITS: u32 = 22;

/// The flags of polygons that the filter admits, and of those that it does not.
pub(super) const OPEN: u16 = 1;
pub(super) const SHUT: u16 = 2;

pub struct Detour {
    query: Owned<dtNavMeshQuery>,
    pub(super) mesh: Owned<dtNavMesh>,
    filter: dtQueryFilter,
    corridor: Vec<dtPolyRef>,
    /// How many polygons of `corridor` the last path took.
    corridor_length: i32,
    corners: Vec<Vec3>,
}

/// A point on Detour's mesh.
#[derive(Clone, Copy)]
pub struct Spot {
    pub(super) polygon: dtPolyRef,
    point: [f32; 3],
}

impl Detour {
    /// One tile is a mesh by itself. Several lie on a grid of squares `tile_size` wide, from `origin`.
    ///
    /// # Safety
    /// Each pointer in `tiles` must be null or hold as many elements as they say.
    pub(super) unsafe fn new(tiles: &mut [dtNavMeshCreateParams], origin: Vec3, tile_size: f32) -> Result<Self> {
        let slots = tiles.len().next_power_of_two() as i32;
        let grid = dtNavMeshParams {
            orig: origin.to_array(),
            tileWidth: tile_size,
            tileHeight: tile_size,
            maxTiles: slots,
            maxPolys: (1 << REFERENCE_BITS) / slots,
        };
        // SAFETY: as above. The mesh takes over each tile's `data`.
        unsafe {
            let (mesh, flags) = (Owned(dtAllocNavMesh(), dtFreeNavMesh), dtTileFlags_DT_TILE_FREE_DATA as i32);
            ensure!(slots == 1 || (*mesh.0).init(&grid) == DT_SUCCESS);
            for tile in tiles {
                let (mut data, mut size) = (null_mut(), 0);
                ensure!(dtCreateNavMeshData(tile, &mut data, &mut size), "Detour refused the mesh");
                let status = match slots {
                    1 => (*mesh.0).init1(data, size, flags),
                    _ => (*mesh.0).addTile(data, size, flags, 0, null_mut()),
                };
                ensure!(status == DT_SUCCESS, "Detour refused a tile");
            }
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
            let filter = dtQueryFilter { m_areaCost: [1.0; 64], m_includeFlags: OPEN, m_excludeFlags: 0 };
            let (corridor, corners) = (vec![0; MAX_PATH], vec![Vec3::ZERO; MAX_PATH]);
            Ok(Self { query, mesh, filter, corridor, corridor_length: 0, corners })
        }
    }

    /// Sets what a unit of walking costs in each area. Its heuristic needs every cost to be 1 or more.
    pub fn set_costs(&mut self, cost: impl Fn(u8) -> f32) {
        self.filter.m_areaCost = std::array::from_fn(|area| cost(area as u8));
    }

    /// Takes the least power of two of search nodes with which each of these paths is as it is with the most. Each
    /// query clears a table that grows with the nodes, so more would slow it for nothing.
    pub fn fit_nodes(&mut self, queries: &[[Vec3; 2]], reach: Vec3) -> Result<i32> {
        let answer = |detour: &mut Self, [from, to]: [Vec3; 2]| {
            detour.path_length(detour.locate(from, reach)?, detour.locate(to, reach)?)
        };
        self.set_nodes(SEARCH_NODES)?;
        let wanted: Vec<_> = queries.iter().map(|&ends| answer(self, ends)).collect();
        for nodes in (4..16).map(|power| 1 << power) {
            self.set_nodes(nodes)?;
            if queries.iter().zip(&wanted).all(|(&ends, &length)| length.is_none() || answer(self, ends) == length) {
                return Ok(nodes);
            }
        }
        self.set_nodes(SEARCH_NODES).map(|()| SEARCH_NODES)
    }

    /// A query that is set up again keeps its larger pool, so this takes a new one.
    fn set_nodes(&mut self, nodes: i32) -> Result<()> {
        // SAFETY: the mesh is initialised, and is dropped after the query.
        unsafe {
            self.query = Owned(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
            ensure!((*self.query.0).init(self.mesh.0, nodes) == DT_SUCCESS);
        }
        Ok(())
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

        // Detour's polygons are wound in reverse, and have at most six corners.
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
        let (flags, areas) = (vec![OPEN; pieces.len()], vec![0; pieces.len()]);
        // SAFETY: the counts are those of the arrays, which outlive the call. All zeros is a valid value.
        unsafe {
            let tile = dtNavMeshCreateParams {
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
            };
            Self::new(&mut [tile], low, 0.0)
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
                &self.filter,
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
                &self.filter,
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

    /// The horizontal length of Detour's path, if it reaches the goal.
    pub fn path_length(&mut self, from: Spot, to: Spot) -> Option<f64> {
        self.path(from, to).map(horizontal_length)
    }

    /// The polygons of the last path that reached its goal.
    pub(super) fn corridor(&self) -> &[dtPolyRef] {
        &self.corridor[..self.corridor_length as usize]
    }

    /// The start, turns and end of Detour's path, if it reaches the goal.
    pub fn path(&mut self, from: Spot, to: Spot) -> Option<&[Vec3]> {
        let (start, goal, limit) = (from.point.as_ptr(), to.point.as_ptr(), MAX_PATH as i32);
        let (corridor, corners) = (self.corridor.as_mut_ptr(), self.corners.as_mut_ptr().cast());
        let (mut polygons, mut count) = (0, 0);
        // SAFETY: both buffers hold `MAX_PATH` entries, and Detour allows null for the outputs that are not wanted.
        unsafe {
            let query = &*self.query.0;
            query.findPath(from.polygon, to.polygon, start, goal, &self.filter, corridor, &mut polygons, limit);
            if polygons == 0 || *corridor.add(polygons as usize - 1) != to.polygon {
                return None;
            }
            self.corridor_length = polygons;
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

    /// The cost of that path, by the areas of Detour's own polygons. A link counts at its full length.
    pub fn path_cost(&mut self, from: Spot, to: Spot) -> Option<f64> {
        self.path(from, to)?;
        let (mut flags, mut polygons, mut count) = (vec![0; MAX_PATH], vec![0; MAX_PATH], 0);
        // SAFETY: each buffer holds `MAX_PATH` entries.
        unsafe {
            (*self.query.0).findStraightPath(
                from.point.as_ptr(),
                to.point.as_ptr(),
                self.corridor.as_ptr(),
                self.corridor_length,
                self.corners.as_mut_ptr().cast(),
                flags.as_mut_ptr(),
                polygons.as_mut_ptr(),
                &mut count,
                MAX_PATH as i32,
                dtStraightPathOptions_DT_STRAIGHTPATH_AREA_CROSSINGS as i32,
            );
        }
        let leg_cost = |(leg, (&flags, &polygon)): (&[Vec3], (&u8, &dtPolyRef))| {
            let mut area = 0;
            // SAFETY: the mesh is live, and checks the reference.
            unsafe { (*self.mesh.0).getPolyArea(polygon, &mut area) };
            let is_link = u32::from(flags) & dtStraightPathFlags_DT_STRAIGHTPATH_OFFMESH_CONNECTION != 0;
            let length = if is_link { leg[0].distance(leg[1]).into() } else { horizontal_length(leg) };
            length * f64::from(self.filter.m_areaCost[usize::from(area)])
        };
        Some(self.corners[..count as usize].windows(2).zip(flags.iter().zip(&polygons)).map(leg_cost).sum())
    }
}

impl Spot {
    pub fn point(self) -> Vec3 {
        self.point.into()
    }
}
