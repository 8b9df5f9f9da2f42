//! Surfaces, and rules for them that are written in JavaScript.

use wayfolk::surface::{Feature, FeatureKind, SurfaceSettings, Upward};
use wayfolk::{AnyMap, Blackboard, Map, Surface, Traveler};

use super::options::{body, filter, geometry, level, outcome};
use super::shared::{Handled, Kinds, Shelf, with_scratch};
use crate::boundary::{Answer, Argument, Arguments, Data, Fault, ask, no_such_operation, record, values};

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    if verb == "build" {
        let (level, options) = (level(arguments.next("level"))?, arguments.next("options").object()?);
        let mut settings = SurfaceSettings::default();
        options.field("up").set(&mut settings.up, |up| up.point().map(Upward::Along))?;
        options.field("awayFrom").set(&mut settings.up, |center| center.point().map(Upward::AwayFrom))?;
        options.field("maxTriangles").set(&mut settings.max_triangles, Argument::whole)?;
        settings.tolerance = options.field("tolerance").maybe(Argument::amount)?;
        return Ok(AnyMap::Surface(Surface::build(&level, &settings)?).keep());
    }
    let shelf = arguments.next("surface").handle::<Shelf>()?;
    if verb == "setRule" {
        let name = arguments.next("name").text()?;
        return shelf.edit(|map| Ok(map.surface_mut()?.set_rule(name, rule(name.to_owned())))).map(Data::from);
    }
    query(shelf.share()?.surface()?, verb, arguments)
}

fn query(surface: &Surface, verb: &str, mut arguments: Arguments) -> Answer {
    let mut next = |name| arguments.next(name);
    let options = next("options").object()?;
    let (filter, blackboard) = (filter(options.field("filter"))?, values::blackboard(options.field("blackboard"))?);
    if let Some(name) = options
        .field("filter")
        .field("rule")
        .maybe(Argument::text)?
        .filter(|name| !wayfolk::map::Rules::has_rule(surface, name))
    {
        return Err(Fault::Range(format!("the surface has no rule {name:?}; give it with `setRule`")));
    }
    let view = surface.view_for(Traveler::new(body(options, surface.default_body())?, &filter).knowing(&blackboard));
    let described = |place: wayfolk::Place| record! { point: place, normal: surface.normal(place) };
    Ok(match verb {
        "path" => {
            let (from, to) = (next("from").point()?, next("to").point()?);
            with_scratch(|scratch| {
                let path = scratch.surface.path(view, from, to);
                let (outcome, reason) = outcome(path.outcome());
                record! {
                    outcome: outcome, reason: reason, length: path.length(), cost: path.cost(),
                    points: Data::list_of(path.places().iter().copied()), normals: Data::list_of(path.normals().iter().copied()),
                }
            })
        }
        "locate" => view.locate(next("point").point()?).map(described).into(),
        "nearest" => view.nearest(next("point").point()?).map(described).into(),
        "slide" => {
            let (from, displacement) = (view.locate(next("from").point()?), next("displacement").point()?);
            from.map(|from| described(view.slide(from, displacement))).into()
        }
        "triangles" => geometry(&surface.to_level()),
        _ => return no_such_operation(verb),
    })
}

fn rule(name: String) -> impl Fn(Feature<'_>, &Blackboard) -> Option<f64> {
    move |feature, blackboard| {
        let kind = match feature.kind() {
            FeatureKind::Vertex => "vertex",
            FeatureKind::Triangle => "triangle",
            _ => "edge",
        };
        let mut values = Blackboard::new();
        feature.marks().for_each(|mark| values.merge(mark.values()));
        let feature = record! {
            kind: kind, index: feature.index(), position: feature.position(), normal: feature.normal(),
            slope: feature.slope(), values: &values,
        };
        if let Data::Number(cost) = ask("rule", [name.clone().into(), feature, blackboard.into()]) {
            Some(cost)
        } else {
            None
        }
    }
}
