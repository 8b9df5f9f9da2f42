//! Recast 1.6, in the steps of its demo: watershed regions, polygons and the detail mesh.

use std::slice;

use anyhow::{Context, Result, ensure};
use recastnavigation_sys::*;
use wayfolk::{Level, Vec3};

use super::detour::Detour;
use super::{
    CORNERS_PER_POLYGON, DETAIL_ERROR, DETAIL_SPACING, MAX_EDGE_ERROR, MAX_EDGE_IN_WORLD_UNITS, MERGE_REGION_AREA,
    MIN_REGION_AREA, Recipe,
};

/// An object that Recast or Detour allocated, with the function that frees it.
pub(super) struct Owned<T>(pub *mut T, pub unsafe extern "C" fn(*mut T));

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: each is made from an allocator's result and that allocator's counterpart.
        unsafe { self.1(self.0) }
    }
}

pub struct RecastMesh {
    polygons: Owned<rcPolyMesh>,
    detail: Owned<rcPolyMeshDetail>,
    recipe: Recipe,
}

pub fn bake(level: &Level, recipe: Recipe) -> Result<RecastMesh> {
    bake_tile(level, recipe, level.bounds().context("the level is empty")?, 0)?
        .context("Recast found nothing to walk on")
}

/// A level as Recast is to bake it: whole, or if it is too large for that, in tiles, as the demo's tiled sample does.
pub struct Pieces {
    /// Each one's triangles and bounds.
    pieces: Vec<(Level, [Vec3; 2])>,
    border: i32,
    recipe: Recipe,
}

impl Pieces {
    pub fn new(level: &Level, recipe: Recipe) -> Result<Self> {
        const WIDEST_SINGLE_TILE: f32 = 2048.0;
        const TILE: u16 = 256;
        let [low, high] = level.bounds().context("the level is empty")?;
        let cells = (high - low) / recipe.cell;
        if cells.x.max(cells.z) <= WIDEST_SINGLE_TILE {
            return Ok(Self { pieces: vec![(level.clone(), [low, high])], border: 0, recipe });
        }
        let piece = |(_, [low, high]): (_, [Vec3; 2])| {
            let corners = level.triangles().iter().map(|&triangle| level.corners(triangle).map(Vec3::from));
            let near = corners.filter(|&[a, b, c]| (a.max(b).max(c).cmpge(low) & a.min(b).min(c).cmple(high)).all());
            let vertices: Vec<_> = near.flatten().map(|corner| corner.to_array()).collect();
            let triangles: Vec<_> =
                (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
            Some((Level::from_triangles(&vertices, &triangles).ok().filter(|_| !vertices.is_empty())?, [low, high]))
        };
        Ok(Self {
            pieces: tiles([low, high], recipe, TILE).filter_map(piece).collect(),
            border: border(recipe),
            recipe,
        })
    }

    pub fn is_whole(&self) -> bool {
        self.border == 0
    }

    pub fn bake(&self) -> Result<Vec<RecastMesh>> {
        let meshes = self.pieces.iter().map(|(level, bounds)| bake_tile(level, self.recipe, *bounds, self.border));
        meshes.filter_map(Result::transpose).collect()
    }
}

/// The detail triangles of a level of any size.
pub fn surface(level: &Level, recipe: Recipe) -> Result<Vec<[Vec3; 3]>> {
    Ok(Pieces::new(level, recipe)?.bake()?.iter().flat_map(RecastMesh::triangles).collect())
}

/// How many cells a tile sees beyond its edges, so that it agrees with its neighbours.
pub(super) fn border(recipe: Recipe) -> i32 {
    i32::from(recipe.in_voxels()[0]) + 3
}

/// The column and row of each tile of `size` cells, and its bounds with the border.
pub(super) fn tiles([low, high]: [Vec3; 2], recipe: Recipe, size: u16) -> impl Iterator<Item = ([i32; 2], [Vec3; 2])> {
    let (cells, size, border) = ((high - low) / recipe.cell, i32::from(size), border(recipe));
    let [columns, rows] = [cells.x, cells.z].map(|cells| (cells as i32 + size - 1) / size);
    (0..columns).flat_map(move |x| (0..rows).map(move |z| [x, z])).map(move |[x, z]| {
        let corner =
            |offset| low + Vec3::new((x * size + offset) as f32, 0.0, (z * size + offset) as f32) * recipe.cell;
        ([x, z], [corner(-border), corner(size + border).with_y(high.y)])
    })
}

/// The voxels within `bounds` where the character's centre can be.
pub(super) fn walkable_voxels(
    context: &Owned<rcContext>,
    level: &Level,
    recipe: Recipe,
    bounds: [Vec3; 2],
) -> Result<Owned<rcCompactHeightfield>> {
    let [radius, height, climb] = recipe.in_voxels().map(i32::from);
    let [low, high] = bounds.map(|corner| corner.to_array());
    let (low, high, Recipe { cell, cell_height, .. }) = (low.as_ptr(), high.as_ptr(), recipe);
    let (vertices, vertex_count) = (level.vertices().as_ptr().cast(), level.vertices().len() as i32);
    let (triangles, count) = (level.triangles().as_ptr().cast(), level.triangles().len() as i32);
    let mut areas = vec![0; level.triangles().len()];
    let (mut width, mut depth) = (0, 0);

    // SAFETY: a `Level`'s indices are in range, the counts are those of the arrays, and each object outlives its uses.
    unsafe {
        let field = Owned(rcAllocHeightfield(), rcFreeHeightField);
        let compact = Owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
        let log = context.0;

        rcCalcGridSize(low, high, cell, &mut width, &mut depth);
        ensure!(rcCreateHeightfield(log, field.0, width, depth, low, high, cell, cell_height));
        rcMarkWalkableTriangles(
            log,
            recipe.slope_degrees,
            vertices,
            vertex_count,
            triangles,
            count,
            areas.as_mut_ptr(),
        );
        ensure!(rcRasterizeTriangles(log, vertices, vertex_count, triangles, areas.as_ptr(), count, field.0, climb));
        rcFilterLowHangingWalkableObstacles(log, climb, field.0);
        rcFilterLedgeSpans(log, height, climb, field.0);
        rcFilterWalkableLowHeightSpans(log, height, field.0);
        ensure!(rcBuildCompactHeightfield(log, height, climb, field.0, compact.0));
        ensure!(rcErodeWalkableArea(log, radius, compact.0));
        Ok(compact)
    }
}

fn bake_tile(level: &Level, recipe: Recipe, bounds: [Vec3; 2], border: i32) -> Result<Option<RecastMesh>> {
    let Recipe { cell, cell_height, .. } = recipe;
    // SAFETY: each object outlives its uses.
    unsafe {
        let context = Owned(CreateContext(false), DeleteContext);
        let compact = walkable_voxels(&context, level, recipe, bounds)?;
        let contours = Owned(rcAllocContourSet(), rcFreeContourSet);
        let polygons = Owned(rcAllocPolyMesh(), rcFreePolyMesh);
        let detail = Owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        let log = context.0;

        ensure!(rcBuildDistanceField(log, compact.0));
        ensure!(rcBuildRegions(log, compact.0, border, MIN_REGION_AREA.into(), MERGE_REGION_AREA.into()));
        let (max_edge, flags) =
            ((MAX_EDGE_IN_WORLD_UNITS / cell) as i32, rcBuildContoursFlags_RC_CONTOUR_TESS_WALL_EDGES);
        ensure!(rcBuildContours(log, compact.0, MAX_EDGE_ERROR, max_edge, contours.0, flags as i32));
        ensure!(rcBuildPolyMesh(log, contours.0, CORNERS_PER_POLYGON as i32, polygons.0));
        let (spacing, error) = (DETAIL_SPACING * cell, DETAIL_ERROR * cell_height);
        ensure!(rcBuildPolyMeshDetail(log, polygons.0, compact.0, spacing, error, detail.0));
        Ok(((*detail.0).nmeshes > 0).then_some(RecastMesh { polygons, detail, recipe }))
    }
}

impl RecastMesh {
    /// The triangles of the detail mesh.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        // SAFETY: the bake succeeded with at least one polygon, so each array has the length that the mesh states.
        let (pieces, vertices, triangles) = unsafe {
            let detail = &*self.detail.0;
            (
                slice::from_raw_parts(detail.meshes.cast::<[u32; 4]>(), detail.nmeshes as usize),
                slice::from_raw_parts(detail.verts.cast::<[f32; 3]>(), detail.nverts as usize),
                slice::from_raw_parts(detail.tris.cast::<[u8; 4]>(), detail.ntris as usize),
            )
        };
        let of_piece = |&[first_vertex, _, first, count]: &[u32; 4]| {
            let vertex = move |index: u8| Vec3::from(vertices[first_vertex as usize + usize::from(index)]);
            triangles[first as usize..][..count as usize].iter().map(move |&[a, b, c, _]| [a, b, c].map(vertex))
        };
        pieces.iter().flat_map(of_piece).collect()
    }

    pub fn to_detour(&self) -> Result<Detour> {
        // SAFETY: the parameters point into this mesh and `flags`, which outlive the call. All zeros is a valid value.
        unsafe {
            let (mesh, detail) = (&*self.polygons.0, &*self.detail.0);
            let flags = vec![1; mesh.npolys as usize];
            Detour::new(dtNavMeshCreateParams {
                verts: mesh.verts,
                vertCount: mesh.nverts,
                polys: mesh.polys,
                polyFlags: flags.as_ptr(),
                polyAreas: mesh.areas,
                polyCount: mesh.npolys,
                nvp: mesh.nvp,
                detailMeshes: detail.meshes,
                detailVerts: detail.verts,
                detailVertsCount: detail.nverts,
                detailTris: detail.tris,
                detailTriCount: detail.ntris,
                bmin: mesh.bmin,
                bmax: mesh.bmax,
                walkableHeight: self.recipe.height,
                walkableRadius: self.recipe.radius,
                walkableClimb: self.recipe.climb,
                cs: mesh.cs,
                ch: mesh.ch,
                buildBvTree: true,
                ..std::mem::zeroed()
            })
        }
    }
}
