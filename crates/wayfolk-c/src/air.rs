//! Airspaces: where a ball of any size can fly in a level.

use wayfolk::air::{AirSettings, Searcher};
use wayfolk::{Airspace, Body, Explain, NavMesh, Traveler, VolumeId};

use crate::boundary::objects::ObjectId;
use crate::boundary::{Amount, Error, Number, Optional, Out, Result, Slice, Vec3};
use crate::maps::explanation::Explanation;
use crate::maps::level::{LevelObject, read_level};
use crate::maps::query::{Filter, Outcome, Shortfall, ending};
use crate::maps::shared::{Kind, MapId, Scratch, SharedMap};
use crate::navmesh::changes::Shape;
use crate::world::access::WorldId;

impl Kind for Airspace {
    const NOUN: &str = "an airspace";
}

/// How an airspace is found.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AirspaceDef {
    /// That of the default body. Any other is served too.
    pub radius: Amount,
    /// The size of the finest cells. The default is 1.25 radii.
    pub cell: Optional<Amount>,
    /// Two opposite corners of where a body's centre may be. By default they are the level's, with room above it.
    pub bounds: Slice<Vec3>,
    pub max_cells: u32,
}

impl Default for AirspaceDef {
    fn default() -> Self {
        let AirSettings { radius, cell, max_cells, .. } = AirSettings::default();
        Self { radius: radius.into(), cell: cell.into(), bounds: Slice::default(), max_cells }
    }
}

/// Who flies.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FlightOptions {
    /// By default the airspace's own.
    pub radius: Optional<Amount>,
    pub filter: Filter,
}

/// Its points are those of the body's centre.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Flight {
    pub outcome: Outcome,
    pub reason: Optional<Shortfall>,
    pub length: f64,
    pub points: Slice<Vec3>,
}

/// Finds the free space among all of a level's triangles, which are solid from both sides.
pub fn airspace_build(level: Slice<LevelObject>, def: &AirspaceDef) -> Result<MapId> {
    let mut settings = AirSettings::default();
    (settings.radius, settings.cell, settings.max_cells) = (def.radius as f32, def.cell.get(), def.max_cells);
    settings.bounds = match def.bounds[..] {
        [] => None,
        [corner, opposite] => Some([corner.into(), opposite.into()]),
        _ => return Err(Error::invalid("`bounds` must be two corners".to_owned())),
    };
    Ok(MapId::keep(SharedMap::new(Airspace::new(&read_level(&level)?, &settings)?)))
}

/// Loads the airspace of a `.way` file, which may hold another map too.
pub fn airspace_from_bytes(bytes: Slice<u8>) -> Result<MapId> {
    Ok(MapId::keep(SharedMap::new(Airspace::from_bytes(&bytes)?)))
}

/// A `.way` file that holds it: alone, or after the map of `beside` if that has any bytes.
pub fn airspace_to_bytes(map: MapId, beside: Slice<u8>, out: &mut Out) -> Result<Slice<u8>> {
    let air = map.read::<Airspace>()?;
    Ok(out.copy(&if beside.is_empty() { air.to_bytes() } else { air.added_to(&beside)? }))
}

/// An end that is too near to something is first moved clear, so a point on the ground will do.
pub fn airspace_find_path(map: MapId, from: Vec3, to: Vec3, options: &FlightOptions, out: &mut Out) -> Result<Flight> {
    ask(map, options, |air, traveler| {
        Scratch::lend(|scratch| {
            let flight = scratch.part::<Searcher>().path(air, traveler, from, to);
            let (outcome, reason) = ending(flight.outcome());
            Flight { outcome, reason, length: flight.length(), points: out.list(flight.points().iter().copied()) }
        })
    })
}

/// There is no result if a flight gets there.
pub fn airspace_why(
    map: MapId,
    from: Vec3,
    to: Vec3,
    options: &FlightOptions,
    out: &mut Out,
) -> Result<Optional<Explanation>> {
    ask(map, options, |air, traveler| Explanation::of(out, air.explain(traveler, from.into(), to.into())))
}

/// The distance from a point to the nearest triangle or obstacle, up to `limit`.
pub fn airspace_clearance(map: MapId, point: Vec3, limit: Amount) -> Result<f64> {
    Ok(map.read::<Airspace>()?.clearance(point, limit))
}

/// Gives the new obstacle's id.
pub fn airspace_add_obstacle(map: MapId, shape: &Shape) -> Result<Number> {
    map.edit(|air: &mut Airspace| Ok(air.add_obstacle(shape.read()?).number()))
}

/// Gives an obstacle another shape or place.
pub fn airspace_move_obstacle(map: MapId, id: Number, shape: &Shape) -> Result<()> {
    map.edit(|air: &mut Airspace| Ok(air.move_obstacle(VolumeId::from_number(id), shape.read()?)?))
}

/// An unknown id is an error.
pub fn airspace_remove_obstacle(map: MapId, id: Number) -> Result<()> {
    map.edit(|air: &mut Airspace| Ok(air.remove_obstacle(VolumeId::from_number(id))?))
}

/// Replaces its obstacles with a navmesh's obstacles and closed doors, under the same ids.
pub fn airspace_copy_obstacles(map: MapId, navmesh: MapId) -> Result<()> {
    let mesh = navmesh.read::<NavMesh>()?;
    map.edit(|air: &mut Airspace| {
        air.copy_obstacles(&mesh);
        Ok(())
    })
}

/// Gives a world the air that its fliers move in, as it is now. Call it again after a change to the obstacles; it copies
/// only those.
pub fn world_set_airspace(world: WorldId, airspace: MapId) -> Result<()> {
    let air = airspace.read::<Airspace>()?;
    world.enter(|access| {
        access.world.set_airspace(Airspace::clone(&air));
        access.show_all();
        Ok(())
    })
}

fn ask<R>(map: MapId, options: &FlightOptions, answer: impl FnOnce(&Airspace, Traveler) -> R) -> Result<R> {
    let (air, filter) = (map.read::<Airspace>()?, options.filter.read());
    Ok(answer(&air, Traveler::new(options.radius.float().map_or(air.body(), Body::flying), &filter)))
}
