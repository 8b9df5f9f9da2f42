//! Reads the shape of an obstacle, a door or a painted area.

use wayfolk::{DVec3, Shape, ShapeError};

use super::fields::{Fault, Field, Result, Table};

/// The key that tells each form from the others, and then the rest of its keys.
const FORMS: [&[&str]; 3] = [&["radius", "at", "height"], &["size", "at", "heading"], &["corners", "height"]];

/// A shape, and the point that a `move` takes it by: its `at`, or its first corner.
#[derive(Clone)]
pub struct Placed {
    pub shape: Shape,
    handle: DVec3,
}

impl Placed {
    pub fn moved_to(&self, to: Field) -> Result<Shape> {
        self.shape.moved_by(to.point()? - self.handle).map_err(|error| Fault::new(&to.span(), error))
    }
}

/// A table that may have a shape beside its `own` keys.
pub fn table<'a>(field: Field<'a>, own: &[&str]) -> Result<Table<'a>> {
    field.table(&[own, &FORMS.concat()].concat())
}

/// None if the table has no key of any shape.
pub fn optional(table: &Table) -> Result<Option<Placed>> {
    FORMS.concat().into_iter().any(|key| table.get(key).is_some()).then(|| required(table)).transpose()
}

pub fn required(table: &Table) -> Result<Placed> {
    let form =
        table.choice(&FORMS, "a shape needs one of `radius` (a cylinder), `size` (a box) and `corners` (a prism)")?;
    let at = || table.required("at")?.point();
    let height = || table.required("height")?.positive();
    let items = form.items().unwrap_or_default();
    let (shape, handle) = match (form.key, &items[..]) {
        ("radius", _) => (Shape::cylinder(at()?, form.positive()?, height()?), at()?),
        ("size", &[x, y, z]) => {
            let heading = table.optional("heading", Field::number)?.unwrap_or(0.0).to_radians();
            (Shape::cuboid(at()?, [x.positive()?, y.positive()?, z.positive()?], heading), at()?)
        }
        ("size", _) => return Err(form.must_be("three lengths: [x, y, z]")),
        (_, [first, _, _, ..]) => {
            let corners = items.iter().map(|corner| corner.point()).collect::<Result<Vec<_>>>()?;
            (Shape::prism(&corners, height()?), first.point()?)
        }
        _ => return Err(form.must_be("a list of three or more points")),
    };
    let fault = |error| match error {
        ShapeError::CrossesItself { corner } => {
            Fault::new(&items.get(corner).unwrap_or(&form).span(), "the outline crosses itself beside this corner")
        }
        _ => Fault::new(&form.span(), error),
    };
    Ok(Placed { shape: shape.map_err(fault)?, handle })
}
