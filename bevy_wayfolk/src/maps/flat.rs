//! Makes the navmesh of a 2D level from its triangles, as polygons.

use bevy::prelude::*;
use wayfolk::{BakeSettings, FloorPlan, NavMesh, PlanSettings};

use super::geometry::Piece;
use crate::LevelGeometry;

/// Of the settings, only the body, the greatest radius and the threads count.
pub fn navmesh(pieces: &[Piece], settings: &BakeSettings) -> Result<NavMesh> {
    // Where areas overlap, the one that is drawn on top counts.
    let mut pieces = Vec::from_iter(pieces);
    pieces.sort_by(|a, b| a.transform.translation.z.total_cmp(&b.transform.translation.z));
    let mut plan = FloorPlan::new();
    for Piece { model, transform, kind } in pieces {
        for corners in &model.triangles {
            let corners = corners.map(|corner| transform.transform_point3(corner).xy().to_array());
            match *kind {
                LevelGeometry::Walkable => plan.add_floor(corners),
                LevelGeometry::Unwalkable => plan.add_wall(corners),
                LevelGeometry::Area(area) => plan.add_floor(corners).add_area(corners, area),
            };
        }
    }
    let mut plan_settings = PlanSettings::for_radius(settings.radius);
    plan_settings.height = Some(settings.height);
    plan_settings.threads = settings.threads;
    plan_settings.workers = settings.workers.clone();
    // Tiles that do not follow the level's size can be kept when it changes.
    let tile_size = settings.tile_size()?;
    plan_settings.tile_size = Some(tile_size);
    plan_settings.max_radius = Some(tile_size.max(settings.max_radius));
    Ok(NavMesh::from_polygons(&plan, &plan_settings)?)
}
