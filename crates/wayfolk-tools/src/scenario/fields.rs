//! Typed access to a TOML document, with errors that keep their place in the text.

use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};
use wayfolk::{Blackboard, DVec3, Value};

/// A range of bytes in the scenario's text.
pub type Span = Range<usize>;

/// Something wrong at a place in the scenario.
#[derive(Debug)]
pub struct Fault {
    pub span: Span,
    pub message: String,
}

impl Fault {
    pub fn new(span: &Span, message: impl ToString) -> Self {
        Self { span: span.clone(), message: message.to_string() }
    }

    /// The fault for a `name` that is none of the `known` ones, with the nearest of them.
    pub fn unknown<'a>(span: &Span, what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let typed: String = name.chars().take(60).collect();
        let hint = wayfolk_behavior::nearest_name(name, known)
            .map(|(nearest, _)| format!("; did you mean `{nearest}`?"))
            .unwrap_or_default();
        Self::new(span, format!("unknown {what} `{typed}`{hint}"))
    }
}

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Self {
        Self::new(&error.span().unwrap_or_default(), error.message())
    }
}

pub type Result<T> = std::result::Result<T, Fault>;

/// A value, with the key that it is under.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

/// A table whose keys are all known.
pub struct Table<'a> {
    entries: &'a DeTable<'a>,
    span: Span,
}

impl<'a> Table<'a> {
    pub fn new(entries: &'a DeTable<'a>, span: Span, known: &[&str]) -> Result<Self> {
        let unknown = entries.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        match unknown.min_by_key(|key| key.span().start) {
            Some(key) => Err(Fault::unknown(&key.span(), "key", key.get_ref(), known.iter().copied())),
            None => Ok(Self { entries, span }),
        }
    }

    /// One whose keys are yet to be checked.
    pub fn unchecked(entries: &'a DeTable<'a>) -> Self {
        Self { entries, span: 0..0 }
    }

    pub fn get(&self, key: &'a str) -> Option<Field<'a>> {
        self.entries.get(key).map(|value| Field { key, value })
    }

    pub fn optional<T>(&self, key: &'a str, read: impl FnOnce(Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn required(&self, key: &'a str) -> Result<Field<'a>> {
        self.get(key).ok_or_else(|| Fault::new(&self.span, format!("the key `{key}` is missing")))
    }

    /// The items of a list, which must be `what`; none if the key is missing.
    pub fn list(&self, key: &'a str, what: &str) -> Result<Vec<Field<'a>>> {
        Ok(self.optional(key, |list| list.items().ok_or_else(|| list.must_be(what)))?.unwrap_or_default())
    }

    pub fn tables(&self, key: &'a str) -> Result<Vec<Field<'a>>> {
        self.list(key, &format!("written as [[{key}]]"))
    }

    /// The value under the first key of the one form that the table has. The keys of other forms must be missing.
    pub fn choice(&self, forms: &[&[&'a str]], if_not_one: &str) -> Result<Field<'a>> {
        let [form] = forms.iter().filter(|form| self.get(form[0]).is_some()).collect::<Vec<_>>()[..] else {
            return Err(Fault::new(&self.span, if_not_one));
        };
        match forms.concat().into_iter().filter(|key| !form.contains(key)).find_map(|key| self.get(key)) {
            Some(other) => Err(Fault::new(&other.span(), format!("`{}` is not an option of `{}`", other.key, form[0]))),
            None => self.required(form[0]),
        }
    }
}

impl<'a> Field<'a> {
    pub fn span(self) -> Span {
        self.value.span()
    }

    pub fn must_be(self, what: &str) -> Fault {
        Fault::new(&self.span(), format!("`{}` must be {what}", self.key))
    }

    pub fn is_text(self) -> bool {
        self.value.get_ref().is_str()
    }

    pub fn text(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn file(self) -> Result<&'a str> {
        self.text().ok().filter(|name| !name.trim().is_empty()).ok_or_else(|| self.must_be("a file's name in quotes"))
    }

    pub fn one_of(self, choices: &[&str]) -> Result<&'a str> {
        let text = self.value.get_ref().as_str().filter(|text| choices.contains(text));
        text.ok_or_else(|| self.must_be(&format!("one of \"{}\"", choices.join("\", \""))))
    }

    pub fn flag(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    fn integer(self) -> Option<i128> {
        let integer = self.value.get_ref().as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    pub fn whole_number(self, least: u64, most: u64) -> Result<u64> {
        let number = self.integer().and_then(|integer| u64::try_from(integer).ok());
        let number = number.filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| self.must_be(&format!("a whole number from {least} to {most}")))
    }

    pub fn number(self) -> Result<f64> {
        let number = match self.value.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.integer().map(|integer| integer as f64),
        };
        number.filter(|&number| (number as f32).is_finite()).ok_or_else(|| self.must_be("a finite number"))
    }

    pub fn amount(self) -> Result<f64> {
        self.number().and_then(|number| if number >= 0.0 { Ok(number) } else { Err(self.must_be("0 or more")) })
    }

    pub fn positive(self) -> Result<f64> {
        self.number().and_then(|number| if number > 0.0 { Ok(number) } else { Err(self.must_be("more than 0")) })
    }

    /// The items, if this is a list.
    pub fn items(self) -> Option<Vec<Self>> {
        Some(self.value.get_ref().as_array()?.iter().map(|value| Self { value, ..self }).collect())
    }

    /// The items of a list, or else the value itself.
    pub fn one_or_more(self) -> Vec<Self> {
        self.items().unwrap_or(vec![self])
    }

    pub fn point(self) -> Result<DVec3> {
        let fault = |span| {
            Fault::new(
                &span,
                format!("a point in `{}` must be finite numbers: [x, y, z], or [x, z] at height 0", self.key),
            )
        };
        let coordinate = |item: Self| item.number().map_err(|_| fault(item.span()));
        match self.items().as_deref() {
            Some(&[x, y, z]) => Ok(DVec3::new(coordinate(x)?, coordinate(y)?, coordinate(z)?)),
            Some(&[x, z]) => Ok(DVec3::new(coordinate(x)?, 0.0, coordinate(z)?)),
            _ => Err(fault(self.span())),
        }
    }

    /// The points of a list, if this is a list of lists.
    pub fn points(self) -> Option<Result<Vec<DVec3>>> {
        let items = self.items().filter(|items| items.first().is_some_and(|first| first.items().is_some()))?;
        Some(items.into_iter().map(Self::point).collect())
    }

    pub fn table(self, known: &[&str]) -> Result<Table<'a>> {
        Table::new(self.value.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?, self.span(), known)
    }

    /// The entries of a table whose keys are the user's own.
    pub fn entries(self) -> Result<impl Iterator<Item = Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        Ok(table.iter().map(|(key, value)| Self { key: key.get_ref(), value }))
    }

    /// Reads a table through `serde`, but for the keys that are `left_out`.
    pub fn deserialize<T: Deserialize<'a>>(self, left_out: &[&str]) -> Result<T> {
        // This refuses `nan` and `inf`, which `serde` would take.
        self.blackboard()?;
        let mut entries = self.value.get_ref().as_table().cloned().unwrap_or_default();
        left_out.iter().for_each(|&key| _ = entries.remove(key));
        Ok(T::deserialize(Deserializer::from(Spanned::new(self.span(), entries)))?)
    }

    /// As `0xRRGGBB`.
    pub fn color(self) -> Result<u32> {
        let is_hex = |digits: &&str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let digits = self.text().ok().and_then(|text| text.strip_prefix('#')).filter(is_hex);
        let color = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        color.ok_or_else(|| self.must_be("a colour such as \"#2f6fe0\""))
    }

    pub fn blackboard(self) -> Result<Blackboard> {
        let mut blackboard = Blackboard::new();
        for entry in self.entries()? {
            blackboard.set(entry.key, entry.value()?);
        }
        Ok(blackboard)
    }

    /// Any value. A list of two or three numbers is a point.
    fn value(self) -> Result<Value> {
        Ok(match self.value.get_ref() {
            DeValue::String(text) => text.as_ref().into(),
            DeValue::Boolean(truth) => (*truth).into(),
            DeValue::Integer(_) | DeValue::Float(_) => match self.integer().map(i64::try_from) {
                Some(Ok(integer)) => integer.into(),
                _ => self.number()?.into(),
            },
            DeValue::Array(_) => match self.point() {
                Ok(point) => point.into(),
                Err(_) => Value::List(self.items().into_iter().flatten().map(Self::value).collect::<Result<_>>()?),
            },
            DeValue::Table(_) => self.blackboard()?.into(),
            DeValue::Datetime(_) => return Err(self.must_be("text, a number, true, false, a list or a table")),
        })
    }
}

/// Calls a builder's method if there is a value for it.
pub fn with<T>(subject: T, value: Option<f64>, set: impl FnOnce(T, f64) -> T) -> T {
    match value {
        Some(value) => set(subject, value),
        None => subject,
    }
}
