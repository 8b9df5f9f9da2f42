//! Obstacles, doors, areas and cost layers, which a game adds to a navmesh as it runs.

use wayfolk::{DVec3, NavMesh, Role, VolumeId};

use crate::boundary::{Amount, Byte, Error, Number, Optional, Out, Result, Slice, Text, Vec3};
use crate::grid::cells::IndexOptions;
use crate::maps::shared::MapId;

/// A prism if it has an `outline`, else a box if it has a `size`, and else a cylinder.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// The middle of the bottom of a box or a cylinder.
    pub base: Optional<Vec3>,
    pub radius: Optional<Amount>,
    /// Of a cylinder or a prism.
    pub height: Optional<Amount>,
    pub size: Optional<Vec3>,
    pub heading: f64,
    /// It may be concave.
    pub outline: Slice<Vec3>,
}

/// What a volume does.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum VolumeRole {
    /// Bodies keep their radius from it.
    Obstacle,
    /// An obstacle while it is closed.
    Door,
    /// The ground in it counts as an area.
    Area,
    /// The cost of an area is added to the ground's own.
    #[doc(alias = "costLayer")]
    CostLayer,
}

/// Who passes a closed door: everyone, or else those whose filter has one of the keys.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OpensFor {
    pub all: bool,
    pub keys: Slice<Text>,
}

/// A box comes back as a prism.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Volume {
    pub id: Number,
    pub role: VolumeRole,
    pub shape: Shape,
    pub is_open: bool,
    pub opens_for: OpensFor,
    pub area: Byte,
}

/// The cost of a unit of walking in an area, and its flags. In a change, one that is not set stays.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Area {
    pub cost: Optional<f64>,
    pub flags: Optional<u32>,
}

/// Gives the new volume's id.
pub fn navmesh_add_obstacle(map: MapId, shape: &Shape) -> Result<Number> {
    map.edit(|mesh: &mut NavMesh| Ok(mesh.add_obstacle(shape.read()?)?.number()))
}

/// Gives the new volume's id.
pub fn navmesh_add_door(map: MapId, shape: &Shape, is_open: bool) -> Result<Number> {
    map.edit(|mesh: &mut NavMesh| Ok(mesh.add_door(shape.read()?, is_open)?.number()))
}

/// Gives the new volume's id.
pub fn navmesh_paint_area(map: MapId, shape: &Shape, area: Byte) -> Result<Number> {
    map.edit(|mesh: &mut NavMesh| Ok(mesh.paint_area(shape.read()?, area)?.number()))
}

/// Gives the new volume's id.
pub fn navmesh_add_cost_layer(map: MapId, shape: &Shape, area: Byte) -> Result<Number> {
    map.edit(|mesh: &mut NavMesh| Ok(mesh.add_cost_layer(shape.read()?, area)?.number()))
}

/// Gives a volume a whole new shape.
pub fn navmesh_move_volume(map: MapId, id: Number, shape: &Shape) -> Result<()> {
    map.edit(|mesh: &mut NavMesh| Ok(mesh.move_volume(VolumeId::from_number(id), shape.read()?)?))
}

/// Leaves the mesh as if that volume had never been added.
pub fn navmesh_remove_volume(map: MapId, id: Number) -> Result<()> {
    map.edit(|mesh: &mut NavMesh| Ok(mesh.remove_volume(VolumeId::from_number(id)).map(drop)?))
}

/// It moves no polygon.
pub fn navmesh_set_door_open(map: MapId, id: Number, is_open: bool) -> Result<()> {
    map.edit(|mesh: &mut NavMesh| Ok(mesh.set_door_open(VolumeId::from_number(id), is_open)?))
}

/// A world opens the door as they come. A new door opens for nobody.
pub fn navmesh_set_door_opens_for(map: MapId, id: Number, opens_for: OpensFor) -> Result<()> {
    let opens_for = match (opens_for.all, opens_for.keys.is_empty()) {
        (true, _) => wayfolk::OpensFor::All,
        (false, true) => wayfolk::OpensFor::Nobody,
        (false, false) => wayfolk::OpensFor::names(opens_for.keys.strs()),
    };
    map.edit(|mesh: &mut NavMesh| Ok(mesh.set_door_opens_for(VolumeId::from_number(id), opens_for)?))
}

/// Every obstacle, door, painted area and cost layer.
pub fn navmesh_volumes(map: MapId, out: &mut Out) -> Result<Slice<Volume>> {
    Ok(out.each(Vec::from_iter(map.read::<NavMesh>()?.volumes()), |out, volume| {
        let (role, is_open, area) = match volume.role {
            Role::Door { is_open } => (VolumeRole::Door, is_open, 0),
            Role::Area(area) => (VolumeRole::Area, false, area),
            Role::CostLayer(area) => (VolumeRole::CostLayer, false, area),
            _ => (VolumeRole::Obstacle, false, 0),
        };
        let keys = if let wayfolk::OpensFor::Names(names) = &volume.opens_for { &names[..] } else { &[] };
        let all = matches!(volume.opens_for, wayfolk::OpensFor::All);
        let upright = Shape { height: Some(volume.shape.height()).into(), ..Shape::default() };
        let shape = match volume.shape.as_cylinder() {
            Some((base, radius)) => Shape { base: Some(base).into(), radius: Some(radius).into(), ..upright },
            None => Shape { outline: out.collect(volume.shape.outline().into_iter().map(Vec3::from)), ..upright },
        };
        let opens_for = OpensFor { all, keys: out.each(keys, |out, key| out.text(key)) };
        Volume { id: volume.id.number(), role, shape, is_open, opens_for, area }
    }))
}

/// Until they are set, an area's cost is 1 and its flags are 0.
pub fn navmesh_area(map: MapId, area: Byte) -> Result<Area> {
    let area = map.read::<NavMesh>()?.area(area);
    Ok(Area { cost: Some(area.cost).into(), flags: Some(area.flags).into() })
}

/// A cost is from 0.001 to 10^6.
pub fn navmesh_set_area(map: MapId, area: Byte, options: &Area) -> Result<()> {
    map.edit(|mesh: &mut NavMesh| {
        let wayfolk::Area { cost, flags, .. } = mesh.area(area);
        let changed = wayfolk::Area::new(options.cost.float().unwrap_or(cost), options.flags.get().unwrap_or(flags));
        Ok(mesh.set_area(area, changed)?)
    })
}

/// Builds the path index for each prepared size. It is saved with the mesh, and serves while no ground has a cost.
pub fn navmesh_build_index(map: MapId, options: &IndexOptions) -> Result<()> {
    map.edit(|mesh: &mut NavMesh| Ok(mesh.build_index(&options.read())?))
}

/// The bytes that its path index takes, if it has one that a file would keep.
pub fn navmesh_index_size(map: MapId) -> Result<Optional<u64>> {
    Ok(map.read::<NavMesh>()?.index_size().into())
}

impl Shape {
    pub(crate) fn read(&self) -> Result<wayfolk::Shape> {
        Ok(match (self.size.get(), self.radius.get()) {
            _ if !self.outline.is_empty() => wayfolk::Shape::prism(&self.outline, self.height.needed("height")?)?,
            (Some(size), _) => {
                wayfolk::Shape::cuboid(self.base.needed("base")?, DVec3::from(size).to_array(), self.heading)?
            }
            (_, Some(radius)) => {
                wayfolk::Shape::cylinder(self.base.needed("base")?, radius, self.height.needed("height")?)?
            }
            _ => return Err(Error::invalid("`shape` must have a `radius`, a `size` or an `outline`")),
        })
    }
}
