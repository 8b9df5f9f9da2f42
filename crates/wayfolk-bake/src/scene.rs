//! The level as the stages read it: in plan measured in cells, with what is known of each triangle.

use glam::{DVec2, DVec3, Vec3};
use wayfolk_core::Level;
use wayfolk_core::math::{max, min, plan};
use wayfolk_mesh::build::RANGE;

use crate::settings::{Rules, STEPS};
use crate::solids::Solids;
use crate::{BakeError, BakeSettings, Treatment};

/// What a triangle offers to stand on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    /// It has no area, and is ignored.
    Degenerate,
    /// It is too steep or faces down. A low one can be stepped over.
    Steep,
    Barred,
    Floor {
        area: u8,
    },
}

pub(crate) struct Scene<'a> {
    pub level: &'a Level,
    pub rules: Rules,
    pub solids: Solids,
    /// The vertices, with x and z in cells and y in world units.
    vertices: Vec<DVec3>,
    /// For each triangle, its surface, and for a floor its rise over a cell along x and z.
    surfaces: Vec<(Surface, DVec2)>,
}

impl<'a> Scene<'a> {
    pub fn new(level: &'a Level, settings: &BakeSettings, rules: Rules) -> Result<Self, BakeError> {
        let reach = |&[x, y, z]: &[f32; 3]| max(max(x.abs(), z.abs()), y.abs() / 16.0);
        let furthest = level.vertices().iter().map(|vertex| (reach(vertex), vertex)).reduce(max);
        let limit = (f64::from(RANGE / STEPS - 4) * rules.cell) as f32;
        if let Some((_, &vertex)) = furthest.filter(|&(distance, _)| distance > limit) {
            return Err(BakeError::TooFar { vertex, limit });
        }
        let in_cells =
            |&[x, y, z]: &[f32; 3]| DVec3::new(f64::from(x) / rules.cell, y.into(), f64::from(z) / rules.cell);
        let mut scene = Self {
            level,
            rules,
            solids: if settings.solids { Solids::find(level) } else { Solids::default() },
            vertices: level.vertices().iter().map(in_cells).collect(),
            surfaces: Vec::with_capacity(level.triangles().len()),
        };

        let matches = |pattern: &str, name: &str| {
            pattern == name || pattern.strip_suffix('*').is_some_and(|start| name.starts_with(start))
        };
        if let Some((name, _)) =
            settings.treatments.iter().find(|treatment| !level.objects().any(|object| matches(&treatment.0, object.0)))
        {
            return Err(BakeError::UnknownObject { name: name.clone() });
        }
        for (name, triangles) in level.objects() {
            let treatment = settings
                .treatments
                .iter()
                .rev()
                .find(|treatment| matches(&treatment.0, name))
                .map_or(Treatment::Area(0), |treatment| treatment.1);
            for triangle in triangles {
                let normal = scene.normal(triangle as u32);
                let is_level = normal.y > 0.0 && plan(normal).length_squared() <= rules.steepness * normal.y * normal.y;
                let surface = match treatment {
                    _ if normal == DVec3::ZERO => Surface::Degenerate,
                    Treatment::Unwalkable => Surface::Barred,
                    Treatment::Area(area) if is_level => Surface::Floor { area },
                    Treatment::Area(_) => Surface::Steep,
                };
                scene
                    .surfaces
                    .push((surface, if is_level { plan(normal) * (-rules.cell / normal.y) } else { DVec2::ZERO }));
            }
        }
        Ok(scene)
    }

    /// A triangle's normal in world units, as long as twice its area.
    pub fn normal(&self, triangle: u32) -> DVec3 {
        let [a, b, c] = self.level.triangles()[triangle as usize];
        let corner = |vertex: u32| Vec3::from(self.level.vertices()[vertex as usize]).as_dvec3();
        (corner(b) - corner(a)).cross(corner(c) - corner(a))
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        let [a, b, c] = self.level.triangles()[triangle as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    #[inline]
    pub fn surface(&self, triangle: u32) -> Surface {
        self.surfaces[triangle as usize].0
    }

    #[inline]
    pub fn gradient(&self, triangle: u32) -> DVec2 {
        self.surfaces[triangle as usize].1
    }

    /// The height of a floor triangle's plane at a point.
    #[inline]
    pub fn height(&self, triangle: u32, point: DVec2) -> f32 {
        let corner = self.vertices[self.level.triangles()[triangle as usize][0] as usize];
        (corner.y + self.gradient(triangle).dot(point - plan(corner))) as f32
    }

    /// The least and the greatest height of a triangle.
    pub fn heights(&self, triangle: u32) -> [f32; 2] {
        let [a, b, c] = self.corners(triangle).map(|corner| corner.y as f32);
        [min(a, min(b, c)), max(a, max(b, c))]
    }

    /// Whether a floor triangle covers a point in plan, edges included.
    #[inline]
    pub fn covers(&self, triangle: u32, point: DVec2) -> bool {
        let [a, b, c] = self.corners(triangle).map(|corner| plan(corner) - point);
        (a.perp_dot(b) <= 0.0) & (b.perp_dot(c) <= 0.0) & (c.perp_dot(a) <= 0.0)
    }
}
