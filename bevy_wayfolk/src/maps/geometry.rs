//! Keeps the triangles of the entities that make up the level, and notes where they change.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::math::bounding::{Aabb3d, BoundingVolume};
use bevy::mesh::{Indices, MeshAccessError, MeshTrianglesError, PrimitiveTopology};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::{Agent, Obstacle, Plane, Platform, PlatformState};

/// Makes the meshes of an entity and of its descendants part of the level: `Mesh3d`, or in 2D, `Mesh2d`.
///
/// The nearest such ancestor counts. Agents, obstacles, platforms and what is under them are left out. In 3D the level also
/// blocks sight, whatever the map's source.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub enum LevelGeometry {
    /// It is ground wherever it is level enough, and a wall elsewhere.
    #[default]
    Walkable,
    /// It is an obstacle, and nobody stands on it.
    Unwalkable,
    /// It is ground of this area, which has its own cost.
    Area(u8),
}

/// A mesh's triangles, kept since the renderer may take them out of the asset.
pub struct Model {
    pub triangles: Vec<[Vec3; 3]>,
    bounds: Aabb3d,
}

/// What reading a mesh asset gave.
enum Reading {
    Triangles(Arc<Model>),
    NoTriangles,
    Unreadable,
}

#[derive(Clone)]
pub struct Piece {
    pub model: Arc<Model>,
    pub transform: Affine3A,
    pub kind: LevelGeometry,
}

#[derive(Resource, Default)]
pub struct Pieces {
    pub by_entity: BTreeMap<Entity, Piece>,
    /// The boxes that have changed since the last bake began, with Y up.
    pub changes: Vec<Aabb3d>,
    /// It grows with each change to them.
    pub revision: u64,
    /// By platform that is not yet in the simulation, its pieces in its own space.
    pub of_platforms: BTreeMap<Entity, Vec<Piece>>,
    /// A mesh of the level is still loading.
    pub is_loading: bool,
    /// In this frame the last of the old pieces has gone.
    pub is_replaced: bool,
    /// A mesh of the level cannot be read. A map without it would lead through its walls, so nothing is baked.
    pub is_unreadable: bool,
    models: HashMap<AssetId<Mesh>, Reading>,
}

#[derive(SystemParam)]
pub struct Scan<'w, 's> {
    roots: Query<'w, 's, (Entity, &'static LevelGeometry), Without<Platform>>,
    platforms: Query<'w, 's, (Entity, &'static PlatformState, &'static GlobalTransform), With<Platform>>,
    children: Query<'w, 's, &'static Children>,
    joins_parent: Query<'w, 's, (), (Without<LevelGeometry>, Without<Agent>, Without<Obstacle>, Without<Platform>)>,
    shapes: Query<'w, 's, (&'static GlobalTransform, AnyOf<(&'static Mesh3d, &'static Mesh2d)>)>,
    plane: Res<'w, Plane>,
}

impl Scan<'_, '_> {
    fn visit(
        &self,
        mut waiting: Vec<(Entity, &LevelGeometry)>,
        mut visit: impl FnMut(Entity, LevelGeometry, AssetId<Mesh>, Affine3A),
    ) {
        while let Some((entity, kind)) = waiting.pop() {
            let children = self.children.relationship_sources(entity);
            waiting.extend(children.filter(|&child| self.joins_parent.contains(child)).map(|child| (child, kind)));
            let Ok((transform, (solid, flat))) = self.shapes.get(entity) else { continue };
            if let Some(mesh) = solid.map(|mesh| mesh.id()).or(flat.map(|mesh| mesh.id())) {
                visit(entity, *kind, mesh, transform.affine());
            }
        }
    }
}

pub fn track(
    scan: Scan,
    meshes: Option<Res<Assets<Mesh>>>,
    mesh_changes: Option<MessageReader<AssetEvent<Mesh>>>,
    server: Res<AssetServer>,
    pieces: ResMut<Pieces>,
) {
    let (Some(meshes), Some(mut mesh_changes)) = (meshes, mesh_changes) else { return };
    let Pieces { by_entity, changes, revision, of_platforms, is_loading, is_replaced, is_unreadable, models } =
        pieces.into_inner();
    for change in mesh_changes.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Unused { id } = change {
            models.remove(id);
        }
    }

    let old_count = by_entity.len();
    let mut found = Vec::with_capacity(by_entity.len());
    *is_loading = false;
    *is_unreadable = false;
    let mut model_of = |entity, mesh| {
        if let Some(data) = meshes.get(mesh) {
            models.entry(mesh).or_insert_with(|| Reading::of(data, entity, *scan.plane));
        }
        *is_loading |= !models.contains_key(&mesh) && server.load_state(mesh).is_loading();
        *is_unreadable |= matches!(models.get(&mesh), Some(Reading::Unreadable));
        if let Some(Reading::Triangles(model)) = models.get(&mesh) { Some(model.clone()) } else { None }
    };
    of_platforms.clear();
    for (platform, _, global) in scan.platforms.iter().filter(|(_, state, _)| state.status().is_none()) {
        let (_, rotation, translation) = global.to_scale_rotation_translation();
        let to_own = Affine3A::from_rotation_translation(rotation, translation).inverse();
        scan.visit(vec![(platform, &LevelGeometry::Walkable)], |entity, kind, mesh, transform| {
            let Some(model) = model_of(entity, mesh).filter(|_| transform.is_finite()) else { return };
            of_platforms.entry(platform).or_default().push(Piece { model, transform: to_own * transform, kind });
        });
    }
    let known_changes = changes.len();
    scan.visit(scan.roots.iter().collect(), |entity, kind, mesh, transform| {
        let Some(model) = &model_of(entity, mesh).filter(|_| transform.is_finite()) else { return };
        found.push(entity);
        let is_same = |old: &Piece| Arc::ptr_eq(&old.model, model) && old.transform == transform && old.kind == kind;
        if !by_entity.get(&entity).is_some_and(is_same) {
            let piece = Piece { model: model.clone(), transform, kind };
            changes.push(piece.bounds(*scan.plane));
            changes.extend(by_entity.insert(entity, piece).map(|old| old.bounds(*scan.plane)));
        }
    });
    // `by_entity` still holds the pieces that have gone. If they are as many as there were before, all have.
    *is_replaced = old_count > 0 && by_entity.len() - found.len() == old_count;
    if found.len() < by_entity.len() {
        found.sort_unstable();
        let gone = by_entity.extract_if(.., |entity, _| found.binary_search(entity).is_err());
        changes.extend(gone.map(|(_, piece)| piece.bounds(*scan.plane)));
    }
    *revision += u64::from(changes.len() > known_changes);
}

impl Reading {
    fn of(mesh: &Mesh, entity: Entity, plane: Plane) -> Self {
        let lines = (plane == Plane::Xy).then(|| lines_of(mesh)).flatten();
        let mut triangles = match lines.map_or_else(|| triangles_of(mesh), Ok) {
            Ok(triangles) => triangles,
            Err(MeshTrianglesError::MeshAccessError(MeshAccessError::ExtractedToRenderWorld)) => {
                error!(
                    "the level cannot be baked: the mesh of {entity} has left the main world; add \
     `RenderAssetUsages::MAIN_WORLD` to its `asset_usage`, or to the glTF loader's `load_meshes`"
                );
                return Self::Unreadable;
            }
            Err(error) => {
                warn!("the mesh of {entity} is left out of the level: {error}");
                return Self::NoTriangles;
            }
        };
        triangles.retain(|corners| corners.iter().all(|corner| corner.is_finite()));
        if triangles.is_empty() {
            return Self::NoTriangles;
        }
        let bounds = around(triangles.as_flattened().iter().copied());
        Self::Triangles(Arc::new(Model { triangles, bounds }))
    }
}

/// The lines of a mesh that is made of them, as triangles with no area. In 2D those are walls of no thickness.
fn lines_of(mesh: &Mesh) -> Option<Vec<[Vec3; 3]>> {
    let stride = match mesh.primitive_topology() {
        PrimitiveTopology::LineList => 2,
        PrimitiveTopology::LineStrip => 1,
        _ => return None,
    };
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
    let order: Vec<_> = match mesh.try_indices_option().ok()? {
        Some(indices) => indices.iter().collect(),
        None => (0..positions.len()).collect(),
    };
    // An index that is out of range restarts a strip.
    let at = |index: usize| positions.get(index).copied().map(Vec3::from);
    let line = |ends: &[usize]| Some([at(ends[0])?, at(ends[1])?, at(ends[1])?]);
    Some(order.windows(2).step_by(stride).filter_map(line).collect())
}

fn triangles_of(mesh: &Mesh) -> Result<Vec<[Vec3; 3]>, MeshTrianglesError> {
    let read = |mesh: &Mesh| Ok(mesh.triangles()?.map(|triangle| triangle.vertices).collect());
    if mesh.try_indices_option()?.is_some() {
        return read(mesh);
    }
    // Bevy lists only the triangles of an indexed mesh. One with no indices draws its vertices in order.
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?;
    let indexed = Mesh::new(mesh.primitive_topology(), mesh.asset_usage)
        .with_inserted_indices(Indices::U32((0..positions.len() as u32).collect()))
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            positions.as_float3().ok_or(MeshTrianglesError::PositionsFormat)?.to_vec(),
        );
    read(&indexed)
}

impl Piece {
    fn bounds(&self, plane: Plane) -> Aabb3d {
        let center = self.model.bounds.center();
        let half = self.model.bounds.half_size();
        let corner =
            |bits: u8| center + half * Vec3A::from([1, 2, 4].map(|bit| if bits & bit > 0 { 1.0 } else { -1.0 }));
        around((0..8).map(|bits| plane.upright(self.transform.transform_point3a(corner(bits)).into())))
    }
}

fn around(points: impl Iterator<Item = Vec3>) -> Aabb3d {
    Aabb3d::from_point_cloud(Isometry3d::IDENTITY, points)
}
