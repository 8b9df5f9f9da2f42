//! A JavaScript value, as Rust holds it.

use std::borrow::Cow;

use wayfolk::{AgentId, DVec2, DVec3, Place, Vec3};

#[derive(Debug, Default)]
pub enum Data {
    /// Also `undefined`.
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    /// JavaScript decodes borrowed text only once.
    Text(Cow<'static, str>),
    List(Vec<Data>),
    Record(Vec<(Cow<'static, str>, Data)>),
    Bytes(Vec<u8>),
    Floats(Vec<f32>),
    Indices(Vec<u32>),
    /// `{x, y, z}`.
    Point(DVec3),
    Agent(AgentId),
    /// A function, or whatever else cannot cross. It holds the name of its type.
    Other(String),
}

impl Data {
    pub fn list_of(items: impl IntoIterator<Item = impl Into<Data>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// The fields of two records.
    pub fn with(mut self, more: Self) -> Self {
        if let (Self::Record(fields), Self::Record(more)) = (&mut self, more) {
            fields.extend(more);
        }
        self
    }

    pub fn described(&self) -> String {
        match self {
            Self::Null => "nothing".into(),
            Self::Bool(truth) => truth.to_string(),
            Self::Number(number) if number.is_infinite() => number.to_string().replace("inf", "Infinity"),
            Self::Number(number) if number.abs() >= 1e21 => format!("{number:e}"),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => format!("the text {:?}", text.chars().take(40).collect::<String>()),
            Self::List(items) => format!("an array of {}", items.len()),
            Self::Record(_) => "an object".into(),
            Self::Bytes(_) | Self::Floats(_) | Self::Indices(_) => "a typed array".into(),
            Self::Point(_) => "a point".into(),
            Self::Agent(_) => "an agent".into(),
            Self::Other(kind) => format!("a {kind}"),
        }
    }
}

macro_rules! list {
    ($($item:expr),* $(,)?) => { $crate::boundary::Data::List(vec![$($item.into()),*]) };
}

macro_rules! record {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::boundary::Data::Record(vec![$((stringify!($key).into(), $value.into())),*])
    };
}

pub(crate) use {list, record};

macro_rules! conversions {
    ($($($type:ty),* => |$value:pat_param| $data:expr;)*) => {$($(
        impl From<$type> for Data {
            fn from($value: $type) -> Self {
                $data
            }
        }
    )*)*};
}

conversions! {
    () => |()| Self::Null;
    bool => |truth| Self::Bool(truth);
    f64 => |number| Self::Number(number);
    f32, u8, u32, i32 => |number| Self::Number(f64::from(number));
    u64, usize => |number| Self::Number(number as f64);
    &'static str, String => |text| Self::Text(text.into());
    Vec<u8> => |bytes| Self::Bytes(bytes);
    DVec2 => |point| point.to_array().into();
    DVec3 => |point| Self::Point(point);
    Vec3 => |point| Self::Point(point.as_dvec3());
    Place => |place| Self::Point(place.point());
    AgentId => |id| Self::Agent(id);
}

impl<T: Into<Data>> From<Option<T>> for Data {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Data>, const N: usize> From<[T; N]> for Data {
    fn from(items: [T; N]) -> Self {
        Self::list_of(items)
    }
}
