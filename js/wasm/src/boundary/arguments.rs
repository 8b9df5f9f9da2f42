//! Reads a request's arguments. Each knows its name, so that a fault can say which is wrong.

use std::any::Any;
use std::rc::Rc;

use wayfolk::{DVec2, DVec3};

use super::{Data, Fault, Result, handles};

static NOTHING: Data = Data::Null;

#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a [Data]);

impl<'a> Arguments<'a> {
    /// Takes the next one. One that is missing is null.
    pub fn next(&mut self, name: &'a str) -> Argument<'a> {
        Argument::new(name, self.0.split_off_first().unwrap_or(&NOTHING))
    }
}

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub data: &'a Data,
    name: &'a str,
    /// The nearest list that it is in, and where.
    item: Option<(&'a str, usize)>,
}

impl<'a> Argument<'a> {
    pub fn new(name: &'a str, data: &'a Data) -> Self {
        Self { data, name, item: None }
    }

    pub fn full_name(self) -> String {
        match self.item {
            Some((list, index)) if self.name.is_empty() => format!("`{list}[{index}]`"),
            Some((list, index)) => format!("`{list}[{index}].{}`", self.name),
            None => format!("`{}`", self.name),
        }
    }

    pub fn wrong_type(self, wanted: &str) -> Fault {
        Fault::Type(format!("{} must be {wanted}, not {}", self.full_name(), self.data.described()))
    }

    pub fn out_of_range(self, wanted: &str) -> Fault {
        Fault::Range(format!("{} must be {wanted}, not {}", self.full_name(), self.data.described()))
    }

    pub fn given(self) -> Option<Self> {
        (!matches!(self.data, Data::Null)).then_some(self)
    }

    /// What `read` makes of it, unless it is null.
    pub fn maybe<T>(self, read: impl FnOnce(Self) -> Result<T>) -> Result<Option<T>> {
        self.given().map(read).transpose()
    }

    /// Changes a setting, unless it is null.
    pub fn set<T>(self, setting: &mut T, read: impl FnOnce(Self) -> Result<T>) -> Result<()> {
        self.maybe(read).map(|value| value.into_iter().for_each(|value| *setting = value))
    }

    /// Passes it to a builder's method, unless it is null.
    pub fn apply<B, T>(
        self,
        builder: B,
        read: impl FnOnce(Self) -> Result<T>,
        with: impl FnOnce(B, T) -> B,
    ) -> Result<B> {
        Ok(match self.maybe(read)? {
            Some(value) => with(builder, value),
            None => builder,
        })
    }

    /// Checks that it is an object. Null counts as one with no fields.
    pub fn object(self) -> Result<Self> {
        if matches!(self.data, Data::Null | Data::Record(_)) { Ok(self) } else { Err(self.wrong_type("an object")) }
    }

    pub fn field(self, name: &'a str) -> Self {
        let data = self.entries().find(|entry| entry.0 == name).map_or(&NOTHING, |entry| entry.1.data);
        Self { data, name, ..self }
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = if let Data::Record(entries) = self.data { &entries[..] } else { &[] };
        entries.iter().map(move |(name, data)| (&**name, Self { data, name, ..self }))
    }

    pub fn each<T>(self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        let Data::List(items) = self.data else { return Err(self.wrong_type("an array")) };
        let name = self.item.filter(|_| self.name.is_empty()).map_or(self.name, |item| item.0);
        items
            .iter()
            .enumerate()
            .map(|(index, data)| Self { data, name: "", item: Some((name, index)) })
            .map(read)
            .collect()
    }

    pub fn exactly<T, const N: usize>(self, read: impl FnMut(Self) -> Result<T>) -> Result<[T; N]> {
        self.each(read)?.try_into().map_err(|_| self.wrong_type(&format!("an array of {N}")))
    }

    pub fn truth(self) -> Result<bool> {
        if let Data::Bool(truth) = self.data { Ok(*truth) } else { Err(self.wrong_type("true or false")) }
    }

    /// False if it is null.
    pub fn flag(self) -> Result<bool> {
        Ok(self.maybe(Self::truth)?.unwrap_or(false))
    }

    pub fn number(self) -> Result<f64> {
        match *self.data {
            Data::Number(number) if number.is_finite() => Ok(number),
            Data::Number(_) => Err(self.out_of_range("a finite number")),
            _ => Err(self.wrong_type("a number")),
        }
    }

    pub fn float(self) -> Result<f32> {
        self.number().map(|number| number as f32)
    }

    /// A finite number, 0 or more.
    pub fn amount(self) -> Result<f64> {
        Some(self.number()?).filter(|&number| number >= 0.0).ok_or_else(|| self.out_of_range("0 or more"))
    }

    /// An amount, or infinity.
    pub fn limit(self) -> Result<f64> {
        if matches!(self.data, Data::Number(f64::INFINITY)) { Ok(f64::INFINITY) } else { self.amount() }
    }

    /// An amount in milliseconds, as seconds.
    pub fn milliseconds(self) -> Result<f64> {
        Ok(self.amount()? / 1000.0)
    }

    pub fn whole<T: TryFrom<i64>>(self) -> Result<T> {
        let number = self.number()?;
        if number.fract() != 0.0 {
            return Err(self.out_of_range("a whole number"));
        }
        let wanted = || format!("within the range of {}", std::any::type_name::<T>());
        T::try_from(number as i64).map_err(|_| self.out_of_range(&wanted()))
    }

    pub fn text(self) -> Result<&'a str> {
        if let Data::Text(text) = self.data { Ok(text) } else { Err(self.wrong_type("text")) }
    }

    pub fn string(self) -> Result<String> {
        self.text().map(str::to_owned)
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let wanted = || choices.iter().map(|choice| format!("{:?}", choice.0)).collect::<Vec<_>>().join(" or ");
        let chosen = choices.iter().find(|choice| self.text().is_ok_and(|text| text == choice.0));
        chosen.map(|choice| choice.1).ok_or_else(|| self.out_of_range(&wanted()))
    }

    /// The bytes of a file, which may be given as text.
    pub fn bytes(self) -> Result<&'a [u8]> {
        match self.data {
            Data::Bytes(bytes) => Ok(bytes),
            Data::Text(text) => Ok(text.as_bytes()),
            _ => Err(self.wrong_type("a Uint8Array or an ArrayBuffer")),
        }
    }

    /// `{x, y, z}` or `[x, y, z]`; or with no height, `{x, z}` or `[x, z]`.
    pub fn loose_point(self) -> Result<(DVec2, Option<f64>)> {
        let (x, y, z) = match self.data {
            Data::Point(point) if point.is_finite() => (point.x, Some(point.y), point.z),
            Data::Point(point) => {
                return Err(Fault::Range(format!("{} must be finite, not {point}", self.full_name())));
            }
            Data::List(_) => match self.each(Self::number)?[..] {
                [x, z] => (x, None, z),
                [x, y, z] => (x, Some(y), z),
                _ => return Err(self.wrong_type("a point")),
            },
            Data::Record(_) if self.field("x").given().and(self.field("z").given()).is_some() => {
                (self.field("x").number()?, self.field("y").maybe(Self::number)?, self.field("z").number()?)
            }
            _ => return Err(self.wrong_type("a point: [x, z], [x, y, z] or {x, y, z}")),
        };
        Ok((DVec2::new(x, z), y))
    }

    pub fn plan(self) -> Result<DVec2> {
        Ok(self.loose_point()?.0)
    }

    /// With no height it is at 0.
    pub fn point(self) -> Result<DVec3> {
        self.loose_point().map(|(plan, y)| DVec3::new(plan.x, y.unwrap_or(0.0), plan.y))
    }

    pub fn handle<T: Any>(self) -> Result<Rc<T>> {
        self.whole().ok().and_then(handles::get).ok_or_else(|| self.wrong_type("an object of the right kind"))
    }
}
