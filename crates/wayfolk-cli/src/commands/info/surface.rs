//! What a surface holds.

use std::fmt;

use serde::Serialize;
use wayfolk::{Map, Vec3};

use super::{brief, brief_point, list_islands};
use crate::map::LoadedSurface;

#[derive(Serialize)]
pub struct SurfaceSummary {
    kind: &'static str,
    /// The level's.
    #[serde(skip_serializing_if = "Option::is_none")]
    triangles: Option<usize>,
    polygons: usize,
    vertices: usize,
    border_edges: usize,
    tolerance: f32,
    bounds: Option<[[f32; 3]; 2]>,
    area: f32,
    marks: usize,
    islands: usize,
    island_list: Vec<Island>,
}

#[derive(Clone, Default, Serialize)]
struct Island {
    area: f32,
    polygons: u32,
    point: [f32; 3],
}

/// An island while its triangles are added up.
#[derive(Clone)]
struct IslandSum {
    island: Island,
    /// In full precision.
    area: f64,
    /// The area of the triangle whose centre is the island's point.
    largest_triangle: f64,
}

impl SurfaceSummary {
    pub fn of(LoadedSurface { surface, level }: &LoadedSurface) -> Self {
        let count = surface.islands().iter().max().map_or(0, |&last| last as usize + 1);
        let mut islands = vec![IslandSum { island: Island::default(), area: 0.0, largest_triangle: -1.0 }; count];
        for (triangle, &island) in surface.triangles().iter().zip(surface.islands()) {
            let [a, b, c] = triangle.map(|vertex| surface.vertices()[vertex as usize].as_dvec3());
            let area = (b - a).cross(c - a).length() / 2.0;
            let sum = &mut islands[island as usize];
            sum.area += area;
            sum.island.area = sum.area as f32;
            sum.island.polygons += 1;
            if area > sum.largest_triangle {
                sum.largest_triangle = area;
                sum.island.point = ((a + b + c) / 3.0).as_vec3().into();
            }
        }
        islands.sort_by(|a, b| b.area.total_cmp(&a.area));
        let beside = (0..surface.triangles().len() as u32).flat_map(|triangle| surface.triangles_beside(triangle));
        Self {
            kind: "surface",
            triangles: level.as_ref().map(|level| level.triangles().len()),
            polygons: surface.triangles().len(),
            vertices: surface.vertices().len(),
            border_edges: beside.filter(Option::is_none).count(),
            tolerance: surface.tolerance() as f32,
            bounds: surface.to_level().bounds().map(|bounds| bounds.map(Vec3::into)),
            area: islands.iter().map(|sum| sum.area).sum::<f64>() as f32,
            marks: surface.features().all_marks().len(),
            islands: count,
            island_list: islands.into_iter().map(|sum| sum.island).collect(),
        }
    }
}

impl fmt::Display for SurfaceSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Surface    joined within {:.2e}", self.tolerance)?;
        let source = self.triangles.map(|count| format!(", cut from {count}")).unwrap_or_default();
        write!(out, "\nTriangles  {}{source}", self.polygons)?;
        write!(out, "\nVertices   {}\nBorders    {} edges", self.vertices, self.border_edges)?;
        if let Some([low, high]) = self.bounds {
            write!(out, "\nBounds     {} to {}", brief_point(low), brief_point(high))?;
        }
        write!(out, "\nArea       {}", brief(self.area))?;
        if self.marks > 0 {
            write!(out, "\nMarks      {}", self.marks)?;
        }
        let describe = |island: &Island| format!("area {} at {}", brief(island.area), brief_point(island.point));
        list_islands(out, self.island_list.iter().map(describe))
    }
}
