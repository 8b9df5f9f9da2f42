//! The off-mesh links that a mesh has found for itself, and finds again wherever it is rebaked.
//!
//! They are found on the bare floor, with no volumes and no other links. So a crate that stands by a ledge during a
//! rebake leaves no lasting hole, and a tile's links depend only on the level round it.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use wayfolk_core::markup::Markable;
use wayfolk_core::math::{self, xz};
use wayfolk_core::stored::{Stored, read_list};
use wayfolk_core::way::{LoadError, Reader, Writer};
use wayfolk_core::{Body, Level, Link, LinkId, LinkKind, Occluder};
use wayfolk_sight::Scenery;

use super::changes::ChangeError;
use super::find_links::LinkLimits;
use super::tiles::TileRange;
use crate::edits::RuntimeEdits;
use crate::navmesh::NavMesh;

/// A tile's view depends on the floor of this many rings of tiles round it.
const VIEW_RINGS: i32 = 2;

/// How a mesh's links were generated, and which they are.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GeneratedLinks {
    pub body: Body,
    pub limits: LinkLimits,
    /// Sorted.
    pub ids: Vec<LinkId>,
}

impl NavMesh {
    /// Finds the drops and jumps that a body could make, as [`View::find_links`](crate::View::find_links) does, and adds
    /// them in place of those of an earlier call. A rebake finds them again, even after the mesh is saved and loaded.
    /// Links from [`add_link`](Self::add_link) are left alone.
    pub fn generate_links(
        &mut self,
        body: Body,
        limits: &LinkLimits,
        walls: &impl Occluder,
    ) -> Result<(), ChangeError> {
        self.specification.class(body)?;
        let amount = |value: f32| if value > 0.0 { math::min(value, f32::MAX) } else { 0.0 };
        let LinkLimits { drop, jump, rise, spacing } = *limits;
        let [drop, jump, rise, spacing] = [drop, jump, rise, spacing].map(amount);
        let ids = self.generated_links().collect();
        self.rebuilder.generated = Some(GeneratedLinks { body, limits: LinkLimits { drop, jump, rise, spacing }, ids });
        self.generate_links_from(TileRange::ALL, 0, walls)
    }

    /// The links that [`generate_links`](Self::generate_links) or a rebake has found, oldest first.
    pub fn generated_links(&self) -> impl Iterator<Item = LinkId> {
        self.rebuilder.generated.iter().flat_map(|generated| &generated.ids).copied()
    }

    /// Finds the generated links again round some tiles that have been rebaked from these triangles.
    pub(super) fn regenerate_links(&mut self, rebaked: TileRange, triangles: &[[[f32; 3]; 3]]) {
        let Some(GeneratedLinks { body, limits, .. }) = &self.rebuilder.generated else { return };
        let tile_size = f64::from(self.specification.tile_size);
        let rings = (limits.reach(*body, &self.specification) / tile_size) as i32;
        // The rebaked tiles already hold one ring round the change.
        let range = rebaked.grown(rings);
        let flown = range.grown(rings.saturating_add(1));
        let low = DVec2::from(flown.first.map(f64::from)) * tile_size;
        let high = (DVec2::from(flown.last.map(f64::from)) + 1.0) * tile_size;
        let is_near = |triangle: &[[f32; 3]; 3]| {
            let corners = triangle.map(|[x, _, z]| DVec2::new(x.into(), z.into()));
            (0..2).all(|axis| {
                corners.iter().any(|corner| corner[axis] >= low[axis])
                    && corners.iter().any(|corner| corner[axis] <= high[axis])
            })
        };
        let walls = Scenery::of_triangles(triangles.iter().copied().filter(is_near));
        // With no ids left, the stale links still go.
        _ = self.generate_links_from(range, rings, &walls);
    }

    /// Replaces the generated links that take off in a range. One that is found again keeps its id. They reach at most
    /// `rings` whole tiles beyond it.
    fn generate_links_from(&mut self, range: TileRange, rings: i32, walls: &dyn Occluder) -> Result<(), ChangeError> {
        let Some(GeneratedLinks { body, limits, .. }) = self.rebuilder.generated else { return Ok(()) };
        let tiles = self.tiles(range.grown(rings.saturating_add(VIEW_RINGS))).tiles;
        let mut bare = Self::new(self.specification, tiles, RuntimeEdits::default());
        bare.rebuilder.threads = self.rebuilder.threads.clone();
        bare.prepare_class(body, self.specification.class(body)?);
        let found = bare.view_for(body)?.find_links_from(range, &limits, walls);

        // Nothing is known of a link with an end in a tile that is not loaded, so that one stays.
        let is_judged = |link: &Link| {
            range.contains_tile(self.specification.tile_at(xz(link.from)))
                && !self.lacks_tile_at(link.from)
                && !self.lacks_tile_at(link.to)
        };
        let old = self.generated_links().filter_map(|id| Some((self.link(id).filter(is_judged)?, id)));
        let mut stale: BTreeMap<_, _> = old.map(|(link, id)| (key_of(&link), id)).collect();
        let new: Vec<_> = found.into_iter().filter(|link| stale.remove(&key_of(link)).is_none()).collect();
        self.batch(|mesh| {
            for id in stale.into_values() {
                mesh.remove_link(id)?;
            }
            for link in new {
                let id = mesh.add_link(link)?;
                if let Some(generated) = &mut mesh.rebuilder.generated {
                    generated.ids.push(id);
                }
            }
            Ok(())
        })
    }

    /// Takes the volumes, links and areas of another bake of a level, which is in world units. Generated links are
    /// found anew.
    #[doc(hidden)]
    pub fn copy_edits_from(&mut self, other: &Self, level: &Level) {
        let mut edits = other.edits.clone();
        let generated = other.rebuilder.generated.as_ref();
        edits.links.retain(|(id, _)| generated.is_none_or(|generated| !generated.has(*id)));
        self.batch(|mesh| {
            mesh.adopt_edits(edits);
            if mesh.markup != other.markup {
                mesh.set_markup(other.markup.clone());
            }
        });
        [self.rebuilder.next_volume, self.rebuilder.next_link] = other.rebuilder.next_ids();
        if let Some(generated) = generated {
            _ = self.generate_links(self.body(), &generated.limits, &Scenery::new(level));
        }
    }
}

/// What tells one generated link from another.
fn key_of(link: &Link) -> ([[u64; 3]; 2], u8, Option<u32>) {
    let bits = |end: DVec3| end.to_array().map(f64::to_bits);
    ([link.from, link.to].map(bits), link.kind as u8, link.max_radius.map(f32::to_bits))
}

impl GeneratedLinks {
    pub fn has(&self, id: LinkId) -> bool {
        self.ids.binary_search(&id).is_ok()
    }

    /// Whether a link is just as one of these would be. Release 0.1.0 did not record which links it had generated.
    pub fn resembles(&self, link: &Link) -> bool {
        matches!(link.kind, LinkKind::Drop | LinkKind::Jump)
            && *link == Link::new(link.kind, link.from, link.to).max_radius(self.body.radius)
    }

    /// The contents of its section.
    pub fn pack(&self) -> Vec<u8> {
        let mut out = Writer::default();
        let LinkLimits { drop, jump, rise, spacing } = self.limits;
        for value in [self.body.radius, self.body.height, drop, jump, rise, spacing] {
            out.float(value);
        }
        self.ids.iter().map(|id| id.number()).collect::<Vec<_>>().write(&mut out);
        out.bytes
    }

    /// None for no bytes. `edits` holds the links that it names.
    pub fn unpack(bytes: &[u8], edits: &RuntimeEdits) -> Result<Option<Self>, LoadError> {
        if bytes.is_empty() {
            return Ok(None);
        }
        let input = &mut Reader::new(bytes, 0);
        let values @ [radius, height, drop, jump, rise, spacing] = [(); 6].map(|()| input.float());
        let ids = read_list(input, |input| LinkId::from_number(input.unsigned()));
        let is_sound = values.iter().all(|&value| value >= 0.0)
            && ids.is_sorted_by(|a, b| a < b)
            && ids.iter().all(|&id| edits.link(id).is_some());
        input.require(is_sound && input.is_at_end(), "the list of generated links is not valid");
        input.check()?;
        Ok(Some(Self { body: Body::new(radius, height), limits: LinkLimits { drop, jump, rise, spacing }, ids }))
    }
}
