//! Reads the `[[mark]]` tables, and an agent's `discover`.

use wayfolk::markup::{Brush, Markable, Tip};
use wayfolk::{DVec3, Discovery, Map, Traveler};

use super::areas::Areas;
use super::fields::{Fault, Field, Result, Span, Table};
use crate::MapMut;

const KEYS: &[&str] =
    &["name", "at", "line", "radius", "size", "heading", "crease", "on", "values", "area", "present", "erase"];
/// The key that tells each tip from the others, and then the rest of its keys.
const TIPS: [&[&str]; 3] = [&["radius"], &["size", "heading"], &["crease"]];
/// A mark that is this many times a body's height from the ground is likely to be a mistake.
const REMOTE: f64 = 4.0;

/// A brush, and where it is put down.
#[derive(Clone)]
pub struct MarkDef {
    pub brush: Brush,
    points: Vec<DVec3>,
    /// Whether it is there at the start.
    pub is_present: bool,
    /// It takes away what earlier marks of its name have painted.
    pub is_eraser: bool,
    pub span: Span,
}

impl MarkDef {
    pub fn read(field: Field, areas: &Areas) -> Result<Self> {
        let table = field.table(KEYS)?;
        let place = table.choice(&[&["at"], &["line"]], "a mark needs one of `at` (a point) and `line` (a stroke)")?;
        let (points, tip) = match place.items() {
            _ if place.key == "at" => (place.points().unwrap_or_else(|| Ok(vec![place.point()?]))?, read_tip(&table)?),
            Some(items) if items.len() > 1 && items[0].items().is_some() => {
                let Tip::Sphere { radius } = read_tip(&table)? else { return Err(place.must_be("given a `radius`")) };
                (items.into_iter().map(Field::point).collect::<Result<_>>()?, Tip::Stroke { radius })
            }
            _ => return Err(place.must_be("a list of two or more points")),
        };
        let name = table.required("name")?;
        let mut brush =
            Brush::new(Some(name.text()?).filter(|text| !text.is_empty()).ok_or(name.must_be("a word"))?, tip);
        for (name, value) in table.optional("values", Field::blackboard)?.unwrap_or_default().iter() {
            brush = brush.with(name, value.clone());
        }
        if let Some(area) = table.get("area") {
            brush = brush.area(areas.find(area)?);
        }
        if table.optional("on", |on| on.one_of(&["triangles", "edges"]))? == Some("edges") {
            brush = brush.on_edges();
        }
        brush.check().map_err(|error| Fault::new(&name.span(), error))?;
        Ok(Self {
            brush,
            points,
            is_present: table.optional("present", Field::flag)?.unwrap_or(true),
            is_eraser: table.optional("erase", Field::flag)?.unwrap_or(false),
            span: place.span(),
        })
    }

    /// A warning, if it is far from all ground. A navmesh takes such a mark, since it may be on a wall.
    pub fn warning_if_remote(&self, map: &impl Map) -> Option<Fault> {
        let body = map.default_body();
        let reach = match self.brush.tip() {
            Tip::Sphere { radius } | Tip::Stroke { radius } => radius,
            Tip::Box { size, .. } => DVec3::from(size).length() / 2.0,
            _ => 0.0,
        };
        let length: f64 = self.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let distance = map.nearest(Traveler::from(body), self.points[0])?.point().distance(self.points[0]);
        let message = format!("`{}` is {distance:.1} from the nearest ground", self.brush.name());
        (distance > reach + length + REMOTE * f64::from(body.height)).then(|| Fault::new(&self.span, message))
    }

    /// Paints it, or erases it.
    pub fn apply(&self, map: MapMut, is_painted: bool) -> Result<()> {
        match map {
            MapMut::Mesh(mesh) => self.apply_to(mesh, is_painted),
            MapMut::Surface(surface) => self.apply_to(surface, is_painted),
            MapMut::Grid(_) => Ok(()),
        }
    }

    fn apply_to(&self, map: &mut impl Markable, is_painted: bool) -> Result<()> {
        let done = if is_painted {
            map.paint(&self.brush, &self.points).map(drop)
        } else {
            map.erase(&self.brush, &self.points).map(drop)
        };
        done.map_err(|error| Fault::new(&self.span, format!("`{}` cannot be painted: {error}", self.brush.name())))
    }
}

/// A `[[brush]]` is the studio's, and paints nothing by itself. It is checked, and its name is given.
pub fn read_palette_brush(field: Field<'_>) -> Result<&str> {
    let table = field.table(&["name", "stroke", "radius", "size", "heading", "crease", "on", "values", "area"])?;
    read_tip(&table)?;
    table.optional("stroke", Field::flag)?;
    table.optional("values", Field::blackboard)?;
    table.optional("on", |on| on.one_of(&["triangles", "edges"]))?;
    let name = table.required("name")?;
    Some(name.text()?).filter(|text| !text.is_empty()).ok_or(name.must_be("a word"))
}

fn read_tip(table: &Table) -> Result<Tip> {
    if TIPS.concat().into_iter().all(|key| table.get(key).is_none()) {
        return Ok(Tip::Single);
    }
    let form = table
        .choice(&TIPS, "a mark takes one of `radius` (a sphere or a stroke), `size` (a box) and `crease` (a flood)")?;
    Ok(match (form.key, form.items().as_deref()) {
        ("radius", _) => Tip::Sphere { radius: form.amount()? },
        ("crease", _) => Tip::Flood { crease: form.amount()?.to_radians() },
        (_, Some(&[x, y, z])) => {
            let heading = table.optional("heading", Field::number)?.unwrap_or(0.0).to_radians();
            Tip::Box { size: [x.amount()?, y.amount()?, z.amount()?], heading }
        }
        _ => return Err(form.must_be("three lengths: [x, y, z]")),
    })
}

/// With it come the fields that name values, to be checked against the map's marks.
pub fn read_discovery(field: Field<'_>) -> Result<(Discovery, Vec<Field<'_>>)> {
    let table = field.table(&["take", "learn", "within", "forget_after", "remember"])?;
    let mut discovery = Discovery::new();
    let mut names = Vec::new();
    for (key, add) in [("take", Discovery::take as fn(_, &str) -> _), ("learn", Discovery::learn)] {
        for name in table.get(key).into_iter().flat_map(Field::one_or_more) {
            discovery = add(discovery, name.text()?);
            names.push(name);
        }
    }
    if let Some(range) = table.optional("within", Field::amount)? {
        discovery = discovery.within(range);
    }
    if let Some(seconds) = table.optional("forget_after", Field::amount)? {
        discovery = discovery.forget_after(seconds);
    }
    if let Some(capacity) = table.optional("remember", |field| field.whole_number(1, u32::MAX.into()))? {
        discovery = discovery.remember(capacity as u32);
    }
    Ok((discovery, names))
}
