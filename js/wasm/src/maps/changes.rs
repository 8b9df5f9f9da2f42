//! Changes to a navmesh.

use wayfolk::sight::Scenery;
use wayfolk::{Area, Link, LinkId, LinkKind, NavMesh, OpensFor, Shape, VolumeId};

use super::baking::{range, settings, tiles};
use super::options::{body, index_settings, level, link_limits};
use super::shared::{Kinds, Shelf};
use crate::boundary::{Answer, Argument, Arguments, Data, Result, no_such_operation};

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    arguments.next("navmesh").handle::<Shelf>()?.edit(|map| change(map.mesh_mut()?, verb, arguments))
}

fn change(mesh: &mut NavMesh, verb: &str, mut arguments: Arguments) -> Answer {
    let mut next = |name| arguments.next(name);
    let volume = |id: Argument| id.whole().map(VolumeId::from_number);
    Ok(match verb {
        "addObstacle" => mesh.add_obstacle(shape(next("shape"))?)?.number().into(),
        "addDoor" => mesh.add_door(shape(next("shape"))?, next("isOpen").flag()?)?.number().into(),
        "addCostLayer" => mesh.add_cost_layer(shape(next("shape"))?, next("area").whole()?)?.number().into(),
        "paintArea" => mesh.paint_area(shape(next("shape"))?, next("area").whole()?)?.number().into(),
        "moveVolume" => mesh.move_volume(volume(next("id"))?, shape(next("shape"))?)?.into(),
        "removeVolume" => mesh.remove_volume(volume(next("id"))?).map(drop)?.into(),
        "setDoorOpen" => mesh.set_door_open(volume(next("id"))?, next("isOpen").truth()?)?.into(),
        "setDoorOpensFor" => mesh.set_door_opens_for(volume(next("id"))?, opens_for(next("opensFor"))?)?.into(),
        "setArea" => {
            let (number, given) = (next("area").whole()?, next("options").object()?);
            let Area { mut cost, mut flags, .. } = mesh.area(number);
            given.field("cost").set(&mut cost, Argument::float)?;
            given.field("flags").set(&mut flags, Argument::whole)?;
            mesh.set_area(number, Area::new(cost, flags))?.into()
        }
        "addLink" => mesh.add_link(link(next("link"))?)?.number().into(),
        "removeLink" => {
            mesh.remove_link(LinkId::from_number(next("id").whole::<u32>()?.min(u32::MAX - 1))).map(drop)?.into()
        }
        "generateLinks" => {
            let walls = Scenery::new(&level(next("level"))?);
            let limits = link_limits(next("limits"))?;
            mesh.generate_links(body(next("body"), mesh.body())?, &limits, &walls)?;
            Data::list_of(mesh.generated_links().map(LinkId::number))
        }
        "buildIndex" => mesh.build_index(&index_settings(next("options"))?)?.into(),
        "loadTiles" => mesh.load_tiles(&tiles(next("tiles"))?)?.into(),
        "unloadTiles" => mesh.unload_tiles(range(next("range"))?).into(),
        "rebake" => {
            let (level, region) = (level(next("level"))?, next("region").exactly(Argument::point)?);
            wayfolk::rebake(mesh, &level, &settings(next("options"))?, region)?.into()
        }
        _ => return no_such_operation(verb),
    })
}

fn shape(given: Argument) -> Result<Shape> {
    let field = |name| given.field(name);
    Ok(if let Some(outline) = field("outline").given() {
        Shape::prism(&outline.each(Argument::point)?, field("height").amount()?)?
    } else if let Some(size) = field("size").given() {
        let heading = field("heading").maybe(Argument::number)?.unwrap_or(0.0);
        Shape::cuboid(field("base").point()?, size.point()?.to_array(), heading)?
    } else if let Some(radius) = field("radius").given() {
        Shape::cylinder(field("base").point()?, radius.amount()?, field("height").amount()?)?
    } else {
        return Err(given.wrong_type("an object with a `radius`, a `size` or an `outline`"));
    })
}

fn opens_for(given: Argument) -> Result<OpensFor> {
    match given.data {
        Data::Null => Ok(OpensFor::Nobody),
        Data::List(_) => given.each(Argument::text).map(OpensFor::names),
        Data::Text(text) if text == "all" => Ok(OpensFor::All),
        _ => Err(given.wrong_type("\"all\", an array of keys, or null")),
    }
}

fn link(given: Argument) -> Result<Link> {
    let field = |name| given.field(name);
    let kinds: Vec<_> = LinkKind::ALL.iter().map(|&kind| (kind.name(), kind)).collect();
    let mut link = Link::new(field("kind").choice(&kinds)?, field("from").point()?, field("to").point()?);
    link.both_ways = field("bothWays").flag()?;
    link.cost = field("cost").maybe(Argument::float)?;
    link.max_radius = field("maxRadius").maybe(Argument::float)?;
    link.capacity = field("capacity").maybe(Argument::whole)?;
    field("area").set(&mut link.area, Argument::whole)?;
    field("tag").set(&mut link.tag, Argument::whole)?;
    Ok(link)
}
