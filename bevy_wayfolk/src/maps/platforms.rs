//! Moving platforms as components.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use wayfolk::sight::Scenery;
use wayfolk::{AnyMap, BakeSettings, Map, NavMesh, PlatformId, PlatformPose};

use super::baking::level_of;
use super::geometry::{Piece, Pieces};
use crate::{MapSource, Plane, Simulation};

/// Ground that moves: a lift, a ferry or a turning bridge. Move its `Transform` in `FixedUpdate`, before
/// [`TakeIn`](crate::WayfolkSystems::TakeIn), and agents on it are carried. It should have no parent.
///
/// Its meshes and those of its descendants are baked once, when all have loaded. They are no part of the level.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform, PlatformState)]
pub struct Platform {
    /// Where it halts. Routes then go by it, and agents wait for it there. They are read when it is baked.
    pub stops: Vec<Transform>,
    /// Nobody boards while so many are on it. The default is as many as have room to stand.
    pub capacity: Option<u32>,
    /// While its doors are closed, nobody begins to get on or off.
    pub is_closed: bool,
    /// Its ground, in its own space, in place of a bake. A 2D game gives one.
    #[reflect(ignore)]
    pub navmesh: Option<Arc<NavMesh>>,
}

/// How things stand with a [`Platform`], after the last step.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(clone_behavior = Ignore)]
pub struct PlatformState(Option<wayfolk::PlatformStatus>);

impl PlatformState {
    /// Its stop, its riders, and the stops that it is called to. There is none until it has been baked.
    pub fn status(&self) -> Option<wayfolk::PlatformStatus> {
        self.0
    }
}

/// With no id, it could not be added.
#[derive(Resource, Default)]
pub struct Platforms(EntityHashMap<Option<PlatformId>>);

impl Platforms {
    pub fn entity_of(&self, id: PlatformId) -> Option<Entity> {
        self.0.iter().find(|(_, own)| **own == Some(id)).map(|(&entity, _)| entity)
    }
}

fn pose_of(transform: &Transform, plane: Plane) -> PlatformPose {
    let (pose, [x, y, z, w]) = (PlatformPose::at(plane.to_core(transform.translation)), transform.rotation.to_array());
    pose.rotation(if plane == Plane::Xy { [0.0, -z, 0.0, w] } else { [x, y, z, w] })
}

pub fn add(
    query: Query<(Entity, &Platform, &Transform)>,
    (pieces, source, plane): (Res<Pieces>, Res<MapSource>, Res<Plane>),
    (mut platforms, mut simulation): (ResMut<Platforms>, ResMut<Simulation>),
) {
    for (_, id) in platforms.0.extract_if(|&entity, _| !query.contains(entity)) {
        _ = id.map(|id| simulation.remove_platform(id));
    }
    for (entity, platform, transform) in query.iter().sort::<Entity>() {
        let own = pieces.of_platforms.get(&entity);
        let is_ready = simulation.has_map() && !pieces.is_loading && (own.is_some() || platform.navmesh.is_some());
        if !is_ready || platforms.0.contains_key(&entity) {
            continue;
        }
        let settings = match &*source {
            MapSource::Geometry(settings) => settings.clone(),
            _ if matches!(**simulation.map(), AnyMap::Mesh(_)) => {
                BakeSettings::for_body(simulation.map().default_body())
            }
            _ => default(),
        };
        let added = define(platform, own.filter(|_| *plane == Plane::Xz), &settings).and_then(|definition| {
            let stops = platform.stops.iter().map(|stop| pose_of(stop, *plane));
            Ok(simulation.add_platform(definition.stops(stops).at(pose_of(transform, *plane)))?)
        });
        platforms.0.insert(entity, added.inspect_err(|error| error!("{entity} cannot be a platform: {error}")).ok());
    }
}

fn define(platform: &Platform, pieces: Option<&Vec<Piece>>, settings: &BakeSettings) -> Result<wayfolk::Platform> {
    let level = pieces.map(|pieces| level_of(pieces)).transpose()?;
    let mut definition = match (&platform.navmesh, &level) {
        (Some(navmesh), _) => wayfolk::Platform::new(navmesh.clone()),
        (_, Some(level)) => wayfolk::Platform::new(wayfolk::bake(level, settings)?),
        _ => return Err("in 2D it needs a `navmesh`".into()),
    };
    definition = level.iter().map(Scenery::new).fold(definition, wayfolk::Platform::scenery);
    Ok(platform.capacity.into_iter().fold(definition, wayfolk::Platform::capacity))
}

pub fn take_moves(
    query: Query<(&Platform, &Transform)>,
    (platforms, plane, mut simulation): (Res<Platforms>, Res<Plane>, ResMut<Simulation>),
) {
    for (&entity, &id) in &platforms.0 {
        let Some((id, (platform, transform))) = id.zip(query.get(entity).ok()) else { continue };
        let moved = simulation.move_platform(id, pose_of(transform, *plane));
        if let Err(error) = moved.and(simulation.close_platform(id, platform.is_closed)) {
            warn_once!("the platform {entity} stays where it was: {error}");
        }
    }
}

pub fn report(mut states: Query<&mut PlatformState>, platforms: Res<Platforms>, simulation: Res<Simulation>) {
    for (&entity, &id) in &platforms.0 {
        if let Ok(mut state) = states.get_mut(entity) {
            state.0 = id.and_then(|id| simulation.platform(id).ok());
        }
    }
}
