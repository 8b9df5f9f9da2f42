//! How the plain values of a snapshot are written and read. `docs/snapshots.md` gives the layout.
//!
//! Reading refuses a number that is not finite, or so large that its square would not be.

use glam::{DVec2, DVec3, Vec2};

use crate::way::{Reader, Writer};
use crate::{
    AgentId, Blackboard, LinkId, LinkKind, Outcome, Place, PlatformId, Rng, Shortfall, Target, Value, VolumeId,
};

/// The greatest magnitude that is read. Its square is still finite.
const MAX_MAGNITUDE: f64 = 1e100;
/// Reading is recursive, so lists and maps may be no deeper than this.
const MAX_DEPTH: u32 = 256;
/// The fault of a tag that names no variant.
pub const UNKNOWN: &str = "a value is of an unknown kind";

/// A value that can be part of a snapshot. After a fault, reading gives any value, and the reader holds the fault.
#[allow(missing_docs, reason = "each is the other's inverse")]
#[doc(hidden)]
pub trait Stored: Sized {
    fn write(&self, out: &mut Writer);
    fn read(input: &mut Reader<'_>) -> Self;
}

/// Stores a struct as its fields, or an enum as the position of its variant and then that variant's fields.
///
/// With `in`, it instead gives a struct a pair of methods that write some of its fields, and read them in place.
#[macro_export]
macro_rules! stored {
    (struct $type:ty { $($field:tt),* $(,)? }) => {
        impl $crate::stored::Stored for $type {
            fn write(&self, out: &mut $crate::way::Writer) {
                $($crate::stored::Stored::write(&self.$field, out);)*
            }

            fn read(input: &mut $crate::way::Reader<'_>) -> Self {
                Self { $($field: $crate::stored::Stored::read(input)),* }
            }
        }
    };
    (enum $type:ty { $($tag:literal => $variant:ident { $($field:tt: $name:ident),* }),* $(,)? } else $faulty:expr) => {
        impl $crate::stored::Stored for $type {
            fn write(&self, out: &mut $crate::way::Writer) {
                match self {$(
                    Self::$variant { $($field: $name),* } => {
                        out.bytes.push($tag);
                        $($crate::stored::Stored::write($name, out);)*
                    }
                )*}
            }

            fn read(input: &mut $crate::way::Reader<'_>) -> Self {
                match input.byte() {
                    $($tag => Self::$variant { $($field: $crate::stored::Stored::read(input)),* },)*
                    _ => {
                        input.require(false, $crate::stored::UNKNOWN);
                        $faulty
                    }
                }
            }
        }
    };
    (in $type:ty, $write:ident, $read:ident { $($($field:ident).+),* $(,)? }) => {
        impl $type {
            pub(crate) fn $write(&self, out: &mut $crate::way::Writer) {
                $($crate::stored::Stored::write(&self$(.$field)+, out);)*
            }

            pub(crate) fn $read(&mut self, input: &mut $crate::way::Reader<'_>) {
                $(self$(.$field)+ = $crate::stored::Stored::read(input);)*
            }
        }
    };
}

/// Stores a type as another that it converts to and from.
macro_rules! stored_as {
    ($($type:ty: $to:expr, $from:expr;)*) => {$(
        impl Stored for $type {
            fn write(&self, out: &mut Writer) {
                ($to)(self).write(out);
            }

            fn read(input: &mut Reader<'_>) -> Self {
                ($from)(Stored::read(input))
            }
        }
    )*};
}

stored_as! {
    bool: |&flag| u8::from(flag), |byte: u8| byte != 0;
    u64: |&number| [number as u32, (number >> 32) as u32], |[low, high]: [u32; 2]| u64::from(high) << 32 | u64::from(low);
    Rng: Rng::state, Rng::new;
    AgentId: |id: &AgentId| [id.index(), id.generation()], |[index, age]: [u32; 2]| AgentId::from_parts(index, age);
    VolumeId: |id: &VolumeId| id.number(), VolumeId::from_number;
    PlatformId: |id: &PlatformId| id.number(), PlatformId::from_number;
    LinkId: |id: &LinkId| id.number(), LinkId::from_number;
    // A cell's number depends on its map's history, so it is left out. Snapshots store `CellNames::name_of` separately.
    Place: |place: &Place| (place.point(), place.link()), |(point, link): (DVec3, _)| Place::new(point, 0).reached_by(link);
}

stored!(struct Vec2 { x, y });
stored!(struct DVec2 { x, y });
stored!(struct DVec3 { x, y, z });
stored!(enum Target { 0 => Agent { 0: id }, 1 => Point { 0: point } } else Self::Point(DVec3::ZERO));
stored!(enum Outcome {
    0 => Complete {}, 1 => Partial { 0: shortfall }, 2 => StartOffMap {}, 3 => NoPath {}
} else Self::NoPath);
stored!(enum Shortfall {
    0 => Disconnected {}, 1 => TooNarrow {}, 2 => Filtered {}, 3 => NotLoaded {}, 4 => GoalOffMap {}
} else Self::Disconnected);

impl Stored for u8 {
    fn write(&self, out: &mut Writer) {
        out.bytes.push(*self);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        input.byte()
    }
}

impl Stored for u32 {
    fn write(&self, out: &mut Writer) {
        out.unsigned(*self);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        input.unsigned()
    }
}

impl Stored for f32 {
    fn write(&self, out: &mut Writer) {
        out.float(*self);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        input.float()
    }
}

impl Stored for f64 {
    fn write(&self, out: &mut Writer) {
        out.double(*self);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        let number = input.double();
        input.require(number.abs() <= MAX_MAGNITUDE, "a number is out of range");
        number
    }
}

impl Stored for LinkKind {
    fn write(&self, out: &mut Writer) {
        out.bytes.push(*self as u8);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        let kind = Self::ALL.iter().chain(&[Self::Gangway]).nth(usize::from(input.byte()));
        input.require(kind.is_some(), UNKNOWN);
        kind.copied().unwrap_or(Self::Jump)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, out: &mut Writer) {
        self.is_some().write(out);
        if let Some(value) = self {
            value.write(out);
        }
    }

    fn read(input: &mut Reader<'_>) -> Self {
        bool::read(input).then(|| T::read(input))
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    fn write(&self, out: &mut Writer) {
        for value in self {
            value.write(out);
        }
    }

    fn read(input: &mut Reader<'_>) -> Self {
        std::array::from_fn(|_| T::read(input))
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        (A::read(input), B::read(input))
    }
}

/// Writes some values as a `Vec` of them is written.
pub fn write_list<T: Stored>(values: &[T], out: &mut Writer) {
    out.unsigned(values.len() as u32);
    for value in values {
        value.write(out);
    }
}

/// Reads a count, and that many items, stopping at a fault.
pub fn read_list<T>(input: &mut Reader<'_>, mut read: impl FnMut(&mut Reader<'_>) -> T) -> Vec<T> {
    (0..input.count()).map_while(|_| Some(read(input)).filter(|_| input.is_sound())).collect()
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, out: &mut Writer) {
        write_list(self, out);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        read_list(input, T::read)
    }
}

impl Stored for String {
    fn write(&self, out: &mut Writer) {
        write_list(self.as_bytes(), out);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        read_text(input).into()
    }
}

impl Stored for std::sync::Arc<[Value]> {
    fn write(&self, out: &mut Writer) {
        write_list(self, out);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        Vec::read(input).into()
    }
}

impl Stored for Value {
    fn write(&self, out: &mut Writer) {
        // A value may hold any number. Platforms differ in the bits that they give a NaN.
        let any = |number: f64| if number.is_nan() { f64::NAN } else { number }.to_bits();
        match self {
            Self::Null => out.bytes.push(0),
            &Self::Bool(flag) => (1u8, flag).write(out),
            &Self::Integer(number) => (2u8, number as u64).write(out),
            &Self::Number(number) => (3u8, any(number)).write(out),
            Self::Text(text) => {
                out.bytes.push(4);
                write_list(text.as_bytes(), out);
            }
            Self::Vector(vector) => (5u8, vector.to_array().map(any)).write(out),
            &Self::Entity(id) => (6u8, id).write(out),
            Self::List(items) => {
                out.bytes.push(7);
                items.write(out);
            }
            Self::Map(entries) => {
                out.bytes.push(8);
                entries.write(out);
            }
        }
    }

    fn read(input: &mut Reader<'_>) -> Self {
        read_value(input, 0)
    }
}

impl Stored for Blackboard {
    fn write(&self, out: &mut Writer) {
        out.unsigned(self.iter().len() as u32);
        for (name, value) in self.iter() {
            write_list(name.as_bytes(), out);
            value.write(out);
        }
    }

    fn read(input: &mut Reader<'_>) -> Self {
        read_entries(input, 0)
    }
}

fn read_value(input: &mut Reader<'_>, depth: u32) -> Value {
    input.require(depth <= MAX_DEPTH, "a value is nested more than 256 deep");
    match input.byte() {
        1 => Value::Bool(Stored::read(input)),
        2 => Value::Integer(u64::read(input) as i64),
        3 => Value::Number(f64::from_bits(Stored::read(input))),
        4 => read_text(input).into(),
        5 => <[u64; 3]>::read(input).map(f64::from_bits).into(),
        6 => Value::Entity(Stored::read(input)),
        7 => Value::List(read_list(input, |input| read_value(input, depth + 1)).into()),
        8 => read_entries(input, depth + 1).into(),
        tag => {
            input.require(tag == 0, UNKNOWN);
            Value::Null
        }
    }
}

fn read_entries(input: &mut Reader<'_>, depth: u32) -> Blackboard {
    let mut blackboard = Blackboard::new();
    read_list(input, |input| blackboard.set(read_text(input), read_value(input, depth)));
    blackboard
}

fn read_text<'a>(input: &mut Reader<'a>) -> &'a str {
    let text = std::str::from_utf8(input.counted_bytes());
    input.require(text.is_ok(), "a text is not UTF-8");
    text.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(value: &Value) -> Option<Value> {
        let mut out = Writer::default();
        value.write(&mut out);
        let mut input = Reader::new(&out.bytes, 0);
        Some(Value::read(&mut input)).filter(|_| input.is_sound() && input.is_at_end())
    }

    #[test]
    fn every_kind_of_value_comes_back_as_it_was() {
        let mut map = Blackboard::new();
        map.set("größe", f64::INFINITY);
        let id = AgentId::from_parts(3, 9);
        let values: [Value; 8] = [
            Value::Null,
            true.into(),
            (-7).into(),
            0.5.into(),
            "".into(),
            [1.0, 2.0, 3.0].into(),
            id.into(),
            map.into(),
        ];
        let list = Value::list(values);
        assert_eq!(round_trip(&list), Some(list));
    }

    #[test]
    fn a_value_that_is_too_deep_is_refused() {
        let nested = |depth| (0..depth).fold(Value::Null, |inner, _| Value::list([inner]));
        assert!(round_trip(&nested(256)).is_some() && round_trip(&nested(257)).is_none());
    }
}
