//! What a reader gives: triangles, and what else the file says about them.

use wayfolk_core::{Level, LevelError, Up, Vec3};
use wayfolk_mesh::{MeshError, NavMesh, ReadyMadeSettings, Repairs};

/// The greatest vertical part of a wall's unit normal: about 6° from upright.
const UPRIGHT: f64 = 0.1;

/// What a format says that its triangles are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// A level or a navmesh; the format does not say. OBJ, glTF and three.js models are like this.
    #[default]
    Geometry,
    /// A ready-made navmesh.
    NavMesh,
}

/// The contents of a file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The triangles, in named objects, with node transforms applied.
    pub level: Level,
    /// What the triangles are.
    pub content: Content,
    /// Edges that are walls although two faces share them.
    pub barriers: Vec<[[f32; 3]; 2]>,
    /// How far the mesh was shrunk from the true walls, if the file says.
    pub inset: Option<f32>,
    /// How many concave faces were split into triangles.
    pub concave_faces: u32,
    /// The mesh itself, with its links, volumes and areas, if the file holds one.
    pub(super) way_file: Option<Vec<u8>>,
    pub(super) detour: Option<super::detour::Extras>,
    /// What the user should know about the file, such as what was skipped.
    pub notes: Vec<String>,
    /// It is a three.js JSON model.
    pub(super) is_three_js: bool,
}

impl Model {
    /// Takes the triangles as a ready-made navmesh. The file's barriers are added to those in `settings`, and its
    /// inset is used if `settings` has none. Navmesh JSON of version 2 gives the mesh that it was written from, and needs no settings.
    pub fn to_navmesh(&self, settings: &ReadyMadeSettings) -> Result<(NavMesh, Repairs), MeshError> {
        if let Some(bytes) = &self.way_file {
            return Ok((NavMesh::from_bytes(bytes)?, Repairs::default()));
        }
        let mut settings = settings.clone();
        settings.inset = settings.inset.or(self.inset);
        settings.barriers.extend(&self.barriers);
        match &self.detour {
            Some(extras) => extras.navmesh(&self.level, settings),
            None => NavMesh::from_triangles(&self.level, &settings),
        }
    }

    /// Whether more than a fiftieth of its area is within about 6° of upright, as in a level and not in a navmesh.
    pub fn has_walls(&self, up: Up) -> bool {
        let mut upright = 0.0;
        let mut total = 0.0;
        for &triangle in self.level.triangles() {
            let [a, b, c] = self.level.corners(triangle).map(|corner| Vec3::from(corner).as_dvec3());
            let normal = (b - a).cross(c - a);
            let rise = if up == Up::Z { normal.z } else { normal.y };
            total += normal.length();
            if rise.abs() < UPRIGHT * normal.length() {
                upright += normal.length();
            }
        }
        upright > total / 50.0
    }

    /// The model turned so that Y is up, and multiplied by `scale`.
    pub fn converted(&self, up: Up, scale: f32) -> Result<Self, LevelError> {
        // Convert the barriers as triangles with no area, so that they are rounded exactly as the faces' vertices are.
        let slivers: Vec<_> = (0..self.barriers.len() as u32).map(|edge| [2 * edge, 2 * edge + 1, 2 * edge]).collect();
        let ends = Level::from_triangles(self.barriers.as_flattened(), &slivers)?.converted(up, scale)?;
        let mut notes = self.notes.clone();
        let mut way_file = self.way_file.clone();
        if (up != Up::Y || scale != 1.0) && way_file.take().is_some() {
            notes.push(
                "`up` and `scale` apply only to triangles, so the file's links, doors and areas are left out".into(),
            );
        }
        Ok(Self {
            level: self.level.converted(up, scale)?,
            barriers: ends.vertices().as_chunks().0.to_vec(),
            inset: self.inset.map(|inset| inset * scale),
            notes,
            way_file,
            detour: self.detour.as_ref().map(|extras| extras.converted(up, scale)).transpose()?,
            ..*self
        })
    }
}
