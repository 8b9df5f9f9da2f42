//! What a navmesh holds, and what was repaired on import.

use std::fmt;

use anyhow::Result;
use serde::Serialize;
use wayfolk::Map;

use super::{brief, brief_point, list_islands, show_index};
use crate::map::{LoadedMesh, Origin};

#[derive(Serialize)]
pub struct MeshSummary {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    triangles: Option<usize>,
    radius: f32,
    height: f32,
    inset: f32,
    cell: Option<f32>,
    #[serde(skip)]
    is_from_polygons: bool,
    sizes: Vec<Size>,
    bounds: Option<[[f32; 3]; 2]>,
    area: f32,
    polygons: usize,
    tiles: usize,
    tile_size: f32,
    tile_range: Option<[[i32; 2]; 2]>,
    links: usize,
    volumes: usize,
    marks: usize,
    index_bytes: Option<u64>,
    islands: usize,
    island_list: Vec<Island>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repairs: Option<RepairReport>,
}

#[derive(Serialize)]
struct Size {
    radius: f32,
    height: f32,
}

#[derive(Serialize)]
struct Island {
    area: f32,
    polygons: u32,
    point: [f32; 3],
}

#[derive(Serialize)]
struct RepairReport {
    welded_vertices: u32,
    dropped_links: u32,
    flipped_faces: u32,
    t_junctions: u32,
    dropped_faces: u32,
    concave_faces: u32,
    unjoined_edges: u32,
}

impl MeshSummary {
    pub fn of(map: &LoadedMesh) -> Result<Self> {
        let mesh = &map.mesh;
        let view = map.view()?;
        let islands =
            view.groups().map(|group| Island { area: group.area, polygons: group.polygons, point: group.point.into() });
        let mut islands: Vec<_> = islands.collect();
        islands.sort_by(|a, b| b.area.total_cmp(&a.area));
        let (model, repairs) = match &map.origin {
            Origin::WayFile | Origin::TileMap => (None, None),
            Origin::Baked(model) => (Some(model), None),
            Origin::ReadyMade(model, repairs) => (Some(model), Some(repairs)),
        };
        Ok(Self {
            kind: "navmesh",
            triangles: model.map(|model| model.level.triangles().len()),
            radius: map.body.radius,
            height: map.body.height,
            inset: mesh.inset(),
            cell: mesh.cell(),
            // The radius of a ready-made mesh is its inset.
            is_from_polygons: matches!(map.origin, Origin::TileMap) || mesh.body().radius > mesh.inset(),
            sizes: mesh.bodies().map(|body| Size { radius: body.radius, height: body.height }).collect(),
            bounds: view.bounds().map(|bounds| bounds.map(Into::into)),
            area: islands.iter().fold(0.0, |sum, island| sum + f64::from(island.area)) as f32,
            polygons: view.polygon_count(),
            tiles: mesh.tile_count(),
            tile_size: mesh.tile_size(),
            tile_range: mesh.tile_range().map(|range| [range.first, range.last]),
            links: mesh.links().len(),
            volumes: mesh.volumes().len(),
            marks: mesh.features().all_marks().len(),
            index_bytes: mesh.index_size(),
            islands: islands.len(),
            island_list: islands,
            repairs: model.zip(repairs).map(|(model, repairs)| RepairReport {
                welded_vertices: repairs.welded_vertices,
                dropped_links: repairs.dropped_links,
                flipped_faces: repairs.flipped_faces,
                t_junctions: repairs.t_junctions,
                dropped_faces: repairs.dropped_faces,
                concave_faces: model.concave_faces,
                unjoined_edges: repairs.unjoined_edges,
            }),
        })
    }
}

impl fmt::Display for MeshSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cell {
            Some(cell) => write!(out, "Navmesh    baked with cells of {}", brief(cell))?,
            None if self.is_from_polygons => write!(out, "Navmesh    made from polygons")?,
            None => write!(out, "Navmesh    ready-made, with an inset of {}", self.inset)?,
        }
        if let Some(triangles) = self.triangles {
            write!(out, "\nTriangles  {triangles}")?;
        }
        let sizes = self.sizes.iter().map(|size| format!("radius {}, height {}", size.radius, size.height));
        write!(out, "\nSizes      {}", sizes.collect::<Vec<_>>().join("; "))?;
        if let Some([low, high]) = self.bounds {
            write!(out, "\nBounds     {} to {}", brief_point(low), brief_point(high))?;
        }
        write!(out, "\nArea       {} at radius {}", brief(self.area), self.radius)?;
        write!(out, "\nPolygons   {}\nTiles      {}", self.polygons, self.tiles)?;
        if let Some([[a, b], [c, d]]) = self.tile_range {
            write!(out, ", each {} wide, in the range {a},{b},{c},{d}", brief(self.tile_size))?;
        }
        show_index(out, self.index_bytes)?;
        let counts = [("Links", self.links), ("Volumes", self.volumes), ("Marks", self.marks)];
        for (name, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
            write!(out, "\n{name:11}{count}")?;
        }
        let describe = |island: &Island| format!("area {} at {}", brief(island.area), brief_point(island.point));
        list_islands(out, self.island_list.iter().map(describe))?;
        if let Some(repairs) = &self.repairs {
            write!(out, "\n{repairs}")?;
        }
        Ok(())
    }
}

impl fmt::Display for RepairReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            ("vertices welded", self.welded_vertices),
            ("faces flipped", self.flipped_faces),
            ("T-junctions joined", self.t_junctions),
            ("degenerate faces dropped", self.dropped_faces),
            ("concave faces split", self.concave_faces),
            ("links with no ground dropped", self.dropped_links),
        ];
        let mended: Vec<_> =
            counts.iter().filter(|(_, count)| *count > 0).map(|(what, count)| format!("{what}: {count}")).collect();
        write!(out, "Mended     {}", if mended.is_empty() { "nothing".to_owned() } else { mended.join("; ") })?;
        if self.unjoined_edges > 0 {
            write!(
                out,
                "\nUnmended   edges left as walls because their faces cannot be joined: {}",
                self.unjoined_edges
            )?;
        }
        Ok(())
    }
}
