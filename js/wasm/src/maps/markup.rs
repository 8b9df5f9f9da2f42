//! Marks on a navmesh or a surface.

use wayfolk::markup::{Brush, Element, Found, Mark, MarkId, Markable, Survey, Tip};
use wayfolk::sight::Scenery;
use wayfolk::{AnyMap, DVec3, Map, Traveler};

use super::options::{body, filter, level};
use super::shared::{Handled, Kinds, Shelf};
use crate::boundary::{Answer, Argument, Arguments, Data, Result, no_such_operation, record, values};

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    match verb {
        "saveBrush" => {
            let brush = brush(arguments.next("brush"))?;
            return Ok(brush.check().map(|()| brush.to_bytes())?.into());
        }
        "loadBrush" => return Ok(described_brush(&Brush::from_bytes(arguments.next("bytes").bytes()?)?)),
        _ => {}
    }
    let shelf = arguments.next("map").handle::<Shelf>()?;
    if let Some(verb) = verb.strip_prefix("edit.") {
        return shelf.edit(|map| {
            let mut stroke = arguments;
            let is_stroke = ["paint", "erase"].contains(&verb);
            let points = is_stroke.then(|| {
                stroke.next("brush");
                stroke.next("points").each(|point| map.stand(point, 0.0))
            });
            let points = points.transpose()?.unwrap_or_default();
            match map {
                AnyMap::Mesh(mesh) => edit(mesh, verb, arguments, &points),
                other => edit(other.surface_mut()?, verb, arguments, &points),
            }
        });
    }
    if verb == "find" {
        let usual = shelf.share()?.default_body();
        shelf.prepare(body({ arguments }.next("options"), usual)?)?;
    }
    let map = shelf.share()?;
    let stand = |point: Argument| map.stand(point, 0.0);
    match &*map {
        AnyMap::Mesh(mesh) => query(mesh, verb, arguments, &stand),
        other => query(other.surface()?, verb, arguments, &stand),
    }
}

/// `points` are those of a stroke, on the ground.
fn edit(map: &mut impl Markable, verb: &str, mut arguments: Arguments, points: &[DVec3]) -> Answer {
    let mut next = |name| arguments.next(name);
    Ok(match verb {
        "paint" => map.paint(&brush(next("brush"))?, points)?.number().into(),
        "erase" => map.erase(&brush(next("brush"))?, points)?.into(),
        "remove" => map.remove_mark(MarkId::from_number(next("id").whole()?)).into(),
        "undo" => map.undo().into(),
        "redo" => map.redo().into(),
        "survey" => {
            let (walls, options) = (Scenery::new(&level(next("level"))?), next("options").object()?);
            let mut survey = Survey::new(map.default_body());
            let Survey { low_cover, high_cover, drop, reach, spacing, slope, .. } = &mut survey;
            let names = ["lowCover", "highCover", "drop", "reach", "spacing", "slope"];
            for (name, setting) in names.into_iter().zip([low_cover, high_cover, drop, reach, spacing, slope]) {
                options.field(name).set(setting, Argument::amount)?;
            }
            map.mark_cover_and_ledges(&survey, &walls)?.into()
        }
        _ => return no_such_operation(verb),
    })
}

fn query(
    map: &impl Markable,
    verb: &str,
    mut arguments: Arguments,
    stand: &dyn Fn(Argument) -> Result<DVec3>,
) -> Answer {
    let mut next = |name| arguments.next(name);
    Ok(match verb {
        "marks" => Data::list_of(map.markup().marks().iter().map(described_mark)),
        "history" => [map.markup().can_undo(), map.markup().can_redo()].into(),
        "valuesAt" => (&map.values_at(stand(next("point"))?, element(next("on"))?)).into(),
        "projection" => {
            let projection =
                map.markup().get(MarkId::from_number(next("id").whole()?)).map(|mark| map.projection(mark));
            let floats =
                |points: &[DVec3]| Data::Floats(points.iter().flat_map(|point| point.as_vec3().to_array()).collect());
            let described = |cover: wayfolk::markup::Projection| {
                record! { triangles: floats(cover.triangles.as_flattened()), edges: floats(cover.edges.as_flattened()) }
            };
            projection.map(described).into()
        }
        "find" => {
            let options = next("options");
            let (filter, blackboard) =
                (filter(options.field("filter"))?, values::blackboard(options.field("blackboard"))?);
            let traveler = Traveler::new(body(options, map.default_body())?, &filter).knowing(&blackboard);
            let (from, name) = (stand(next("from"))?, next("name").text()?);
            let found = match next("range").maybe(Argument::limit)? {
                Some(range) => map.marks_within(traveler, from, range, |mark| mark.has(name)),
                None => map.nearest_mark(traveler, from, |mark| mark.has(name)).into_iter().collect(),
            };
            Data::list_of(found.into_iter().map(|Found { mark, place, distance, .. }| {
                record! { mark: map.markup().get(mark).map(described_mark), point: place, distance: distance }
            }))
        }
        _ => return no_such_operation(verb),
    })
}

fn element(on: Argument) -> Result<Element> {
    let elements = [("triangles", Element::Triangles), ("edges", Element::Edges)];
    Ok(on.maybe(|on| on.choice(&elements))?.unwrap_or(Element::Triangles))
}

fn element_name(element: Element) -> &'static str {
    if element == Element::Edges { "edges" } else { "triangles" }
}

fn brush(given: Argument) -> Result<Brush> {
    let field = |name| given.field(name);
    let sphere = |given: Argument| Ok(Tip::Sphere { radius: given.field("radius").amount()? });
    type ReadTip = fn(Argument) -> Result<Tip>;
    let tips: [(&str, ReadTip); 5] = [
        ("single", |_| Ok(Tip::Single)),
        ("sphere", sphere),
        ("stroke", |given| Ok(Tip::Stroke { radius: given.field("radius").amount()? })),
        ("flood", |given| Ok(Tip::Flood { crease: given.field("crease").amount()? })),
        ("box", |given| {
            let heading = given.field("heading").maybe(Argument::number)?.unwrap_or(0.0);
            Ok(Tip::Box { size: given.field("size").point()?.to_array(), heading })
        }),
    ];
    let mut brush = Brush::new(field("name").text()?, field("tip").choice(&tips)?(given)?);
    for (name, value) in values::blackboard(field("values"))?.iter() {
        brush = brush.with(name, value.clone());
    }
    Ok(if element(field("on"))? == Element::Edges { brush.on_edges() } else { brush })
}

fn described_brush(brush: &Brush) -> Data {
    let tip = match brush.tip() {
        Tip::Sphere { radius } => record! { tip: "sphere", radius: radius },
        Tip::Stroke { radius } => record! { tip: "stroke", radius: radius },
        Tip::Flood { crease } => record! { tip: "flood", crease: crease },
        Tip::Box { size, heading } => record! { tip: "box", size: size, heading: heading },
        _ => record! { tip: "single" },
    };
    record! { name: brush.name().to_owned(), on: element_name(brush.element()), values: brush.values() }.with(tip)
}

fn described_mark(mark: &Mark) -> Data {
    record! { id: mark.id().number(), on: element_name(mark.element()), values: mark.values(), point: mark.point() }
}
