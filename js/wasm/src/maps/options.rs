//! Arguments and results that several kinds of map have in common.

use wayfolk::{Body, Circle, Diagnosis, Explanation, Filter, Heightfield, Level, LinkLimits, Outcome, Random};
use wayfolk_core::math::clamp;

use crate::boundary::{Argument, Data, Fault, Result, ask, record};

/// `radius` and `height`, each as in `usual` unless it is given.
pub fn body(options: Argument, mut usual: Body) -> Result<Body> {
    options.object()?.field("radius").set(&mut usual.radius, Argument::float)?;
    options.field("height").set(&mut usual.height, Argument::float)?;
    Ok(usual)
}

pub fn filter(options: Argument) -> Result<Filter> {
    let mut filter = Filter::new();
    for (area, cost) in options.object()?.field("costs").object()?.entries() {
        let area = area
            .parse()
            .map_err(|_| Fault::Range(format!("the keys of `costs` are areas from 0 to 255, not {area:?}")))?;
        filter = filter.cost(area, cost.limit()? as f32);
    }
    let forbidden = options.field("forbid").maybe(|areas| areas.each(Argument::whole))?;
    filter = forbidden.into_iter().flatten().fold(filter, Filter::forbid);
    let keys = options.field("keys").maybe(|keys| keys.each(Argument::text))?;
    filter = keys.into_iter().flatten().fold(filter, Filter::key);
    filter = options.field("forbidFlags").apply(filter, Argument::whole, Filter::forbid_flags)?;
    filter = options.field("maxSlope").apply(filter, Argument::amount, Filter::max_slope)?;
    filter = options.field("slopePenalty").apply(filter, Argument::amount, Filter::slope_penalty)?;
    options.field("rule").apply(filter, Argument::text, Filter::rule)
}

pub fn circles(list: Argument) -> Result<Vec<Circle>> {
    list.each(|circle| {
        Ok(Circle::new([circle.field("x").number()?, circle.field("z").number()?], circle.field("radius").amount()?))
    })
}

/// A list of `{name, positions, indices}`, and of terrains.
pub fn level(objects: Argument) -> Result<Level> {
    let mut level = Level::new();
    objects.each(|object| {
        let name = object.field("name").maybe(Argument::text)?.unwrap_or("");
        if object.field("heights").given().is_some() {
            return Ok(level.add_terrain(name, &heightfield(object)?)?);
        }
        let (positions, indices) = (object.field("positions"), object.field("indices"));
        let Data::Floats(positions) = positions.data else { return Err(positions.wrong_type("an array of numbers")) };
        let Data::Indices(indices) = indices.data else { return Err(indices.wrong_type("an array of numbers")) };
        let mut description = wayfolk::Object::from(name);
        object.field("otherNames").set(&mut description.groups, |names| names.each(Argument::string))?;
        object.field("doubleSided").set(&mut description.is_double_sided, Argument::truth)?;
        Ok(level.add(description, positions.as_chunks().0, indices.as_chunks().0)?)
    })?;
    Ok(level)
}

fn heightfield(terrain: Argument) -> Result<Heightfield> {
    let field = |name| terrain.field(name);
    let Data::Floats(heights) = field("heights").data else {
        return Err(field("heights").wrong_type("an array of numbers"));
    };
    let mut heightfield = Heightfield::new(field("columns").whole()?, heights.clone(), 1.0);
    heightfield.spacing = match field("spacing").data {
        Data::List(_) => field("spacing").exactly(Argument::float)?,
        _ => [field("spacing").float()?; 2],
    };
    field("origin").set(&mut heightfield.origin, |origin| Ok(origin.point()?.as_vec3().to_array()))?;
    field("holes").set(&mut heightfield.holes, |holes| Ok(holes.bytes()?.iter().map(|&hole| hole != 0).collect()))?;
    field("areas").set(&mut heightfield.areas, |areas| Ok(areas.bytes()?.to_vec()))?;
    field("up").set(&mut heightfield.up, super::baking::up)?;
    Ok(heightfield)
}

pub fn geometry(level: &Level) -> Data {
    record! {
        positions: Data::Floats(level.vertices().as_flattened().to_vec()),
        indices: Data::Indices(level.triangles().as_flattened().to_vec()),
    }
}

/// The `random` function of the request under way.
pub fn host_random() -> impl Random {
    || if let Data::Number(number) = ask("random", []) { clamp(number, 0.0, 1.0 - f64::EPSILON) } else { 0.0 }
}

/// Its name, and why it fell short if it did.
pub fn outcome(outcome: Outcome) -> (&'static str, Option<&'static str>) {
    (outcome.name(), if let Outcome::Partial(shortfall) = outcome { Some(shortfall.name()) } else { None })
}

fn explanation(why: Explanation, message: String, object: Option<String>) -> Data {
    record! {
        cause: why.cause.name(), message: message, at: why.at, beyond: why.beyond, object: object,
        radius: why.radius, height: why.height, climb: why.climb, slope: why.slope,
    }
}

impl From<Explanation> for Data {
    fn from(why: Explanation) -> Self {
        explanation(why, why.to_string(), None)
    }
}

impl From<Diagnosis> for Data {
    fn from(why: Diagnosis) -> Self {
        explanation(why.explanation, why.to_string(), why.object)
    }
}

pub fn link_limits(given: Argument) -> Result<LinkLimits> {
    let mut limits = LinkLimits::new(given.field("drop").float()?, given.field("jump").float()?);
    given.field("rise").set(&mut limits.rise, Argument::float)?;
    given.field("spacing").set(&mut limits.spacing, Argument::float)?;
    Ok(limits)
}

impl From<Body> for Data {
    fn from(body: Body) -> Self {
        record! { radius: body.radius, height: body.height }
    }
}

pub fn index_settings(options: Argument) -> Result<wayfolk::IndexSettings> {
    let mut settings = wayfolk::IndexSettings::default();
    options.object()?.field("maxBytes").set(&mut settings.max_bytes, |bytes| Ok(bytes.limit()? as u64))?;
    Ok(settings)
}
