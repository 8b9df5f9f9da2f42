//! Draws a navmesh: the ground of one view, and what has been put on it.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use wayfolk_core::draw::shapes::{add_arrow, add_sides};
use wayfolk_core::draw::{Draw, DrawOptions, Part, PartKind, add_marks};
use wayfolk_core::space::{Extent, clipped};

use super::walls::walls;
use crate::{NavMesh, Role, Shape, View, Volume};

/// A link's arrowhead is this share of a body's height long.
const ARROWHEAD: f64 = 0.25;
/// A shape tints the floor that is this share of a body's height above or below it, since heights are not exact.
const TINT_SLACK: f64 = 0.125;

impl Draw for NavMesh {
    fn draw_into(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        if options.ground
            && let Ok(view) = options.body.map_or(Ok(self.view()), |body| self.view_for(body))
        {
            add_ground(options.filter.map_or(view, |filter| view.with_filter(filter)), options, parts);
        }
        if options.edits {
            parts.extend(self.volumes().map(|volume| self.draw_volume(volume, options)));
            for (id, link) in self.links() {
                let mut part = Part::new(PartKind::Link, id.number());
                part.name = options.names.and_then(|names| names.links.get(&id)).cloned().unwrap_or_default();
                add_arrow(&mut part, &link, ARROWHEAD * f64::from(self.body().height));
                parts.push(part);
            }
        }
        if options.marks {
            add_marks(self, options, parts);
        }
    }
}

/// A view draws its own ground, whatever the options say of a body or a filter.
impl Draw for View<'_> {
    fn draw_into(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        if options.ground {
            add_ground(*self, options, parts);
        }
        let mut rest = *options;
        rest.ground = false;
        self.mesh().draw_into(&rest, parts);
    }
}

fn add_ground(view: View<'_>, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
    let kinds: BTreeMap<_, _> = view.polygons().map(|each| (each.id(), (each.area(), each.is_open()))).collect();
    let (surface, owners) = view.to_triangles_with_polygons();
    let first = parts.len();
    for (&triangle, owner) in surface.triangles().iter().zip(owners) {
        let (area, is_open) = kinds[&owner];
        let kind = if is_open { PartKind::Ground } else { PartKind::Forbidden };
        let known = parts[first..].iter().position(|part| (part.kind, part.number) == (kind, area.into()));
        let index = known.map_or(parts.len(), |index| first + index);
        if known.is_none() {
            let mut part = Part::new(kind, area.into());
            if is_open {
                part.color = Part::area_color(area);
                part.name = area_name(area, options);
            }
            parts.push(part);
        }
        parts[index].triangles.push(surface.corners(triangle).map(Vec3::from));
    }

    let mut borders = Part::new(PartKind::Walls, 0);
    borders.lines = walls(view, &surface).into_iter().map(|(_, ends)| ends.map(Vec3::from)).collect();
    let mut edges = Part::new(PartKind::Edges, 0);
    for polygon in view.polygons() {
        let corners: Vec<_> = polygon.corners().collect();
        // An edge between two polygons is drawn once, by the lesser.
        let own = polygon.neighbors().enumerate().filter(|(_, other)| other.is_some_and(|other| other > polygon.id()));
        edges.lines.extend(own.map(|(at, _)| [corners[at], corners[(at + 1) % corners.len()]]));
    }
    parts.extend([borders, edges]);
}

fn area_name(area: u8, options: &DrawOptions<'_>) -> String {
    options.names.and_then(|names| names.areas.get(&area)).cloned().unwrap_or_default()
}

impl NavMesh {
    /// For recorders: a number that changes when tiles are loaded, unloaded or baked again, and not with other edits.
    #[doc(hidden)]
    pub fn floor_signature(&self) -> u64 {
        let mut hasher = wayfolk_core::StableHasher::default();
        for tile in self.floor.order.iter().map(|&slot| self.floor.tile(slot)) {
            for number in [tile.coordinates.x as u32, tile.coordinates.y as u32, tile.faces.start, tile.faces.end] {
                hasher.bytes(&number.to_le_bytes());
            }
        }
        hasher.finish()
    }

    fn draw_volume(&self, Volume { id, role, shape, .. }: &Volume, options: &DrawOptions<'_>) -> Part {
        let kind = match role {
            Role::Area(_) => PartKind::Area,
            Role::CostLayer(_) => PartKind::CostLayer,
            Role::Door { is_open: true } => PartKind::OpenDoor,
            Role::Door { is_open: false } => PartKind::ClosedDoor,
            Role::Obstacle => PartKind::Obstacle,
        };
        let mut part = Part::new(kind, id.number());
        part.name = options.names.and_then(|names| names.volumes.get(id)).cloned().unwrap_or_default();
        let outline = shape.outline();
        if let &(Role::Area(area) | Role::CostLayer(area)) = role {
            if part.name.is_empty() {
                part.name = area_name(area, options);
            }
            if kind == PartKind::Area {
                part.color = Part::area_color(area);
            }
            part.anchor = (outline.iter().sum::<DVec3>() / outline.len() as f64).as_vec3();
            shape.convex_parts().iter().for_each(|convex| self.add_floor_in(convex, &mut part));
            return part;
        }
        add_sides(&mut part, &outline, shape.height());
        for convex in shape.convex_parts().iter() {
            let top: Vec<_> = convex.outline().iter().rev().map(|&corner| corner + DVec3::Y * shape.height()).collect();
            part.add_face(&top);
        }
        part
    }

    /// Clips the floor's triangles by each face of a convex shape, so that a tint follows slopes and steps.
    fn add_floor_in(&self, shape: &Shape, part: &mut Part) {
        let outline = shape.outline();
        let slack = TINT_SLACK * f64::from(self.body().height);
        let [bottom, top] = [-slack, shape.height() + slack].map(|rise| outline[0] + DVec3::Y * rise);
        // Each is a point of a face, and the direction inward.
        let mut planes = vec![(bottom, DVec3::Y), (top, -DVec3::Y)];
        let sides = outline.iter().zip(outline.iter().cycle().skip(1));
        planes.extend(sides.map(|(&from, &to)| (from, (to - from).cross(DVec3::Y))));
        self.faces_by(Extent::of(outline.iter().copied().chain([bottom, top])), |face| {
            let mut inside = self.world_corners(face).to_vec();
            for &(point, inward) in &planes {
                inside = clipped(&inside, |corner| (corner - point).dot(inward));
            }
            part.add_face(&inside);
        });
    }
}
