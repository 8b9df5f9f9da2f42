//! Bakes the level in the background: whole at first, and then only where it changes. One task runs at a time.

use bevy::math::bounding::{Aabb3d, BoundingVolume};
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use wayfolk::sight::Scenery;
use wayfolk::{AnyMap, BakeSettings, Level, NavMesh, TileRange, Tiles, Treatment};

use super::geometry::{Piece, Pieces};
use super::{IsChanged, flat};
use crate::{LevelGeometry, MapSource, Plane, Simulation};

#[derive(Resource, Default)]
pub struct Baker {
    task: Option<Task<Result<Baked>>>,
    /// The simulation's map is a bake with the source's settings, which can be rebaked in part.
    has_bake: bool,
}

struct Baked {
    floor: Floor,
    scenery: Option<Scenery>,
}

enum Floor {
    Whole(Box<NavMesh>),
    Patches(Vec<Tiles>),
    /// A whole 2D level again, of which only the tiles that differ are needed.
    Remade(Box<NavMesh>),
}

pub fn finish(mut baker: ResMut<Baker>, mut simulation: ResMut<Simulation>, mut is_changed: ResMut<IsChanged>) {
    let Some(result) = baker.task.as_mut().and_then(check_ready) else { return };
    baker.task = None;
    let taken = result.and_then(|Baked { floor, scenery }| {
        simulation.set_scenery(scenery);
        match floor {
            Floor::Whole(mesh) => simulation.swap_map(AnyMap::Mesh(*mesh).into()),
            Floor::Patches(patches) if patches.is_empty() => return Ok(()),
            Floor::Patches(patches) => simulation.edit_map(|map| match map.make_mut() {
                AnyMap::Mesh(mesh) => patches.into_iter().try_for_each(|tiles| mesh.replace_with_rebaked(tiles)),
                _ => Ok(()),
            })?,
            Floor::Remade(new) => {
                let is_patched = simulation.edit_map(|map| match map.make_mut() {
                    AnyMap::Mesh(mesh) => mesh.replace_with_rebaked(new.tiles(TileRange::ALL)).is_ok(),
                    _ => false,
                });
                // A level that has grown very large has another lattice.
                if !is_patched {
                    simulation.swap_map(AnyMap::Mesh(*new).into());
                }
            }
        }
        baker.has_bake = true;
        is_changed.0 = true;
        Ok(())
    });
    if let Err(error) = taken {
        error!("the level cannot be baked: {error}");
        baker.has_bake = false;
    }
}

pub fn start(
    mut baker: ResMut<Baker>,
    (source, plane): (Res<MapSource>, Res<Plane>),
    (pieces, mut simulation): (ResMut<Pieces>, ResMut<Simulation>),
) {
    let Pieces { by_entity, changes, is_loading, is_replaced, is_unreadable, .. } = pieces.into_inner();
    if source.is_changed() || *is_replaced {
        *baker = default();
        simulation.has_map &= !matches!(*source, MapSource::Geometry(_));
        if !source.is_scenario() {
            simulation.set_scenery(None);
        }
        // With no earlier bake, any change causes a whole one. So record an empty change, if there is any geometry.
        *changes = by_entity.iter().take(1).map(|_| Aabb3d::new(Vec3::ZERO, Vec3::ZERO)).collect();
    }
    if changes.is_empty() || baker.task.is_some() || *is_loading || *is_unreadable {
        return;
    }
    let pieces: Vec<_> = by_entity.values().cloned().collect();
    let changes = std::mem::take(changes);
    let settings = if let MapSource::Geometry(settings) = &*source { Some(settings.clone()) } else { None };
    let changes = baker.has_bake.then_some(changes);
    let plane = *plane;
    baker.task = Some(AsyncComputeTaskPool::get().spawn(async move { bake(&pieces, plane, settings, changes) }));
}

/// With no settings the map comes from elsewhere, and the level only blocks sight.
fn bake(pieces: &[Piece], plane: Plane, settings: Option<BakeSettings>, changes: Option<Vec<Aabb3d>>) -> Result<Baked> {
    if plane == Plane::Xy {
        let floor = match settings.map(|settings| flat::navmesh(pieces, &settings)).transpose()? {
            Some(mesh) if changes.is_some() => Floor::Remade(mesh.into()),
            Some(mesh) => Floor::Whole(mesh.into()),
            None => Floor::Patches(Vec::new()),
        };
        return Ok(Baked { floor, scenery: None });
    }
    let level = level_of(pieces)?;
    let scenery = Some(Scenery::new(&level));
    let Some(mut settings) = settings else { return Ok(Baked { floor: Floor::Patches(Vec::new()), scenery }) };
    let kinds = (0..=u8::MAX).map(LevelGeometry::Area).chain([LevelGeometry::Unwalkable]);
    settings.treatments = kinds
        .filter(|&kind| pieces.iter().any(|piece| piece.kind == kind))
        .map(|kind| {
            (
                name_of(kind),
                if let LevelGeometry::Area(area) = kind { Treatment::Area(area) } else { Treatment::Unwalkable },
            )
        })
        .collect();
    let floor = match changes {
        None => Floor::Whole(wayfolk::bake(&level, &settings)?.into()),
        Some(changes) => {
            let regions = merged(changes, settings.tile_size()?).into_iter();
            let patches = regions
                .map(|Aabb3d { min, max }| wayfolk::rebake_tiles(&level, &settings, [min.to_array(), max.to_array()]));
            Floor::Patches(patches.collect::<Result<_, _>>()?)
        }
    };
    Ok(Baked { floor, scenery })
}

fn name_of(kind: LevelGeometry) -> String {
    format!("{kind:?}")
}

pub fn level_of(pieces: &[Piece]) -> Result<Level> {
    let mut level = Level::new();
    for Piece { model, transform, kind } in pieces {
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        let place = |corners: &[Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| transform.transform_point3(corner));
            (if is_mirrored { [a, c, b] } else { [a, b, c] }).map(|corner| corner.to_array())
        };
        let vertices: Vec<_> = model.triangles.iter().flat_map(place).collect();
        let triangles: Vec<_> = (0..vertices.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
        level.add_object(&name_of(*kind), &vertices, &triangles)?;
    }
    Ok(level)
}

/// Merges changes that are within three tiles of each other, which would otherwise bake the same tiles twice.
fn merged(changes: Vec<Aabb3d>, tile_size: f32) -> Vec<Aabb3d> {
    let mut regions: Vec<Aabb3d> = Vec::new();
    for mut change in changes {
        let is_near = |a: &Aabb3d, b: &Aabb3d| (a.min - b.max).max(b.min - a.max).xz().max_element() < 3.0 * tile_size;
        while let Some(at) = regions.iter().position(|region| is_near(region, &change)) {
            change = change.merge(&regions.swap_remove(at));
        }
        regions.push(change);
    }
    regions
}
