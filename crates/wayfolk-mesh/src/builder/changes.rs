//! The calls that change a navmesh's volumes, links and areas. One that fails changes nothing.

use wayfolk_core::{BodyError, Filter, Link, LinkId, VolumeId};

use super::view::Source;
use crate::NONE;
use crate::edits::{Area, OpensFor, Role, Volume};
use crate::navmesh::NavMesh;
use crate::shape::Shape;

/// Why a navmesh cannot be changed as asked.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ChangeError {
    /// The id is dead, or of another mesh.
    #[error("the mesh has no volume {}; it may have been removed", .0.number())]
    NoSuchVolume(VolumeId),
    /// The id is dead, or of another mesh.
    #[error("the mesh has no link {}; it may have been removed", .0.number())]
    NoSuchLink(LinkId),
    /// The volume is an obstacle, an area or a cost layer.
    #[error("volume {} is not a door", .0.number())]
    NotADoor(VolumeId),
    /// This cost is out of range.
    #[error("an area's cost is {0}, but must be from 0.001 to 10^6")]
    AreaCost(f32),
    /// The link's field of this name is out of range.
    #[error("a link's `{0}` must be finite, and no cost or radius may be negative")]
    BadLink(&'static str),
    /// The link would hold nobody.
    #[error("a link's `capacity` must be at least 1; leave it out for no limit, or remove the link to close it")]
    NoCapacity,
    /// No more volumes or links can be added.
    #[error("the mesh has used all of its 2^32 - 1 ids")]
    OutOfIds,
    /// The place of this index is not on the mesh.
    #[error("`places[{0}]` is not on the map")]
    PlaceOffMap(usize),
    /// The mesh does not serve the size that links were asked for.
    #[error(transparent)]
    Body(#[from] BodyError),
}

impl NavMesh {
    /// Adds an obstacle, which every body keeps its radius from.
    pub fn add_obstacle(&mut self, shape: Shape) -> Result<VolumeId, ChangeError> {
        self.add_volume(Role::Obstacle, shape)
    }

    /// Adds a door. It is cut into the views once, so opening and closing it moves no polygon.
    pub fn add_door(&mut self, shape: Shape, is_open: bool) -> Result<VolumeId, ChangeError> {
        self.add_volume(Role::Door { is_open }, shape)
    }

    /// Makes the ground in a shape count as `area`.
    pub fn paint_area(&mut self, shape: Shape, area: u8) -> Result<VolumeId, ChangeError> {
        self.add_volume(Role::Area(area), shape)
    }

    /// Adds a cost layer: a unit of walking in the shape costs what `area` does on top of what the ground does. The
    /// ground keeps its own area, layers that overlap add up, and a filter that forbids `area` keeps out.
    pub fn add_cost_layer(&mut self, shape: Shape, area: u8) -> Result<VolumeId, ChangeError> {
        self.add_volume(Role::CostLayer(area), shape)
    }

    fn add_volume(&mut self, role: Role, shape: Shape) -> Result<VolumeId, ChangeError> {
        let id = VolumeId::from_number(take_id(&mut self.rebuilder.next_volume)?);
        self.insert_volume(Volume { id, role, shape, opens_for: OpensFor::Nobody });
        self.finish_change();
        Ok(id)
    }

    /// Gives a volume another shape, in the same place or another.
    pub fn move_volume(&mut self, id: VolumeId, shape: Shape) -> Result<(), ChangeError> {
        if self.volume(id).is_some_and(|volume| volume.shape == shape) {
            return Ok(());
        }
        let volume = self.extract_volume(id)?;
        self.insert_volume(Volume { shape, ..volume });
        self.log_last_two_as_move();
        self.finish_change();
        Ok(())
    }

    /// Removes a volume of any role. The mesh is then exactly as if it had never been added.
    pub fn remove_volume(&mut self, id: VolumeId) -> Result<Volume, ChangeError> {
        let volume = self.extract_volume(id)?;
        self.finish_change();
        Ok(volume)
    }

    /// Opens or closes a door.
    pub fn set_door_open(&mut self, id: VolumeId, open: bool) -> Result<(), ChangeError> {
        let door = self.door_mut(id)?;
        let role = Role::Door { is_open: open };
        if std::mem::replace(&mut door.role, role) != role {
            let shape = door.shape.clone();
            self.edits.closed_doors = self.edits.closed_doors + u32::from(!open) - u32::from(open);
            self.follow_door(&shape, open);
            self.finish_change();
        }
        Ok(())
    }

    /// Sets who passes a door while it is closed. A new door opens for nobody.
    pub fn set_door_opens_for(&mut self, id: VolumeId, opens_for: OpensFor) -> Result<(), ChangeError> {
        let door = self.door_mut(id)?;
        let opens_for = opens_for.normalized();
        if door.opens_for != opens_for {
            let may_shorten = door.opens_for != OpensFor::All && opens_for != OpensFor::Nobody;
            door.opens_for = opens_for;
            if door.role == Role::CLOSED_DOOR {
                let shape = door.shape.clone();
                self.follow_door(&shape, may_shorten);
            }
            self.finish_change();
        }
        Ok(())
    }

    fn door_mut(&mut self, id: VolumeId) -> Result<&mut Volume, ChangeError> {
        let position = self.edits.volume_position(id).ok_or(ChangeError::NoSuchVolume(id))?;
        let volume = &mut self.edits.volumes[position];
        if matches!(volume.role, Role::Door { .. }) { Ok(volume) } else { Err(ChangeError::NotADoor(id)) }
    }

    /// After a change to who passes a door, the links near it must be attached again.
    fn follow_door(&mut self, shape: &Shape, may_shorten: bool) {
        let slots = self.floor.slots_near([self.specification.reach_of_shape(shape)]);
        self.rebuilder.dirty_links.extend(self.with_linked_tiles(&slots));
        self.log_door(shape, may_shorten);
    }

    /// Sets an area's cost and flags.
    pub fn set_area(&mut self, number: u8, area: Area) -> Result<(), ChangeError> {
        if !Filter::COSTS.contains(&area.cost) {
            return Err(ChangeError::AreaCost(area.cost));
        }
        if self.area(number) == area {
            return Ok(());
        }
        self.log_area(number, area);
        let areas = &mut self.edits.areas;
        areas.retain(|&(other, _)| other != number);
        if area != Area::default() {
            areas.insert(areas.partition_point(|&(other, _)| other < number), (number, area));
        }
        self.finish_change();
        Ok(())
    }

    /// Adds a link. It works for a body while both ends are within reach of ground that the body can stand on, and no
    /// obstacle or closed door is in its way. [`View::link_ends`](crate::View::link_ends) tells whether it does.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, ChangeError> {
        let is_amount = |value: Option<f32>| value.is_none_or(|value| value >= 0.0 && value.is_finite());
        let checks = [
            ("from", link.from.is_finite()),
            ("to", link.to.is_finite()),
            ("cost", is_amount(link.cost)),
            ("max_radius", is_amount(link.max_radius)),
        ];
        if let Some((field, _)) = checks.into_iter().find(|&(_, is_valid)| !is_valid) {
            return Err(ChangeError::BadLink(field));
        }
        if link.capacity == Some(0) {
            return Err(ChangeError::NoCapacity);
        }
        let id = LinkId::from_number(take_id(&mut self.rebuilder.next_link)?);
        self.insert_link(id, link);
        self.finish_change();
        Ok(id)
    }

    pub(super) fn insert_link(&mut self, id: LinkId, link: Link) {
        self.log_link(&link, true);
        let links = &mut self.edits.links;
        links.insert(links.partition_point(|&(other, _)| other < id), (id, link));
        for slot in self.floor.slots_near(self.specification.reach_of_link(&link)) {
            let links = &mut self.rebuilder.nearby[slot as usize].links;
            links.insert(links.partition_point(|&other| other < id), id);
        }
        self.rebuilder.dirty_links.extend(self.tiles_at_ends([link].into_iter()));
    }

    /// Removes a link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<Link, ChangeError> {
        let position = self.edits.link_position(id).ok_or(ChangeError::NoSuchLink(id))?;
        let (_, link) = self.edits.links.remove(position);
        self.log_link(&link, false);
        if let Some(generated) = &mut self.rebuilder.generated
            && let Ok(position) = generated.ids.binary_search(&id)
        {
            generated.ids.remove(position);
        }
        for slot in self.floor.slots_near(self.specification.reach_of_link(&link)) {
            self.rebuilder.nearby[slot as usize].links.retain(|&other| other != id);
        }
        self.rebuilder.dirty_links.extend(self.tiles_at_ends([link].into_iter()));
        self.finish_change();
        Ok(link)
    }

    /// Makes many changes to volumes and links, and brings each tile up to date once, at the end. Until then, queries
    /// may not see them.
    pub fn batch<R>(&mut self, changes: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.revision;
        self.rebuilder.batch_depth.open += 1;
        let result = changes(self);
        self.rebuilder.batch_depth.open = self.rebuilder.batch_depth.open.saturating_sub(1);
        if self.revision != before {
            self.finish_change();
        }
        result
    }

    pub(super) fn insert_volume(&mut self, volume: Volume) {
        self.register(Source::Volume(volume.id), &volume.shape);
        self.follow_volume(&volume, true);
        self.edits.closed_doors += u32::from(volume.role == Role::CLOSED_DOOR);
        let volumes = &mut self.edits.volumes;
        volumes.insert(volumes.partition_point(|other| other.id < volume.id), volume);
    }

    pub(super) fn extract_volume(&mut self, id: VolumeId) -> Result<Volume, ChangeError> {
        let position = self.edits.volume_position(id).ok_or(ChangeError::NoSuchVolume(id))?;
        let volume = self.edits.volumes.remove(position);
        self.unregister(Source::Volume(id), &volume.shape);
        self.follow_volume(&volume, false);
        self.edits.closed_doors -= u32::from(volume.role == Role::CLOSED_DOOR);
        Ok(volume)
    }

    fn follow_volume(&mut self, volume: &Volume, is_added: bool) {
        self.log_shape(&volume.shape, volume.role, is_added);
        if matches!(volume.role, Role::Door { .. }) {
            self.door_index.take();
        }
    }

    pub(super) fn finish_change(&mut self) {
        self.raise_revision();
        if self.rebuilder.batch_depth.open == 0 {
            self.refresh();
        }
    }
}

fn take_id(next: &mut u32) -> Result<u32, ChangeError> {
    if *next == NONE { Err(ChangeError::OutOfIds) } else { Ok(std::mem::replace(next, *next + 1)) }
}
