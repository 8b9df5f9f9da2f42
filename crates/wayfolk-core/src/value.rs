//! The one value type under blackboards and tree arguments, and the blackboard itself.
//!
//! Text, lists and maps are shared, so copying a value never allocates.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::{AgentId, Point};

/// Something a character knows.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nothing.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any number.
    Number(f64),
    /// Text.
    Text(Arc<str>),
    /// A point or a direction.
    Vector(DVec3),
    /// An agent.
    Entity(AgentId),
    /// Values in order.
    List(Arc<[Value]>),
    /// Values by name.
    Map(Arc<Blackboard>),
}

impl Value {
    /// A vector from any kind of point.
    pub fn vector(point: impl Point) -> Self {
        Self::Vector(point.coordinates())
    }

    /// A list of `items`.
    pub fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// The truth value, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// The number, if this is one, whole or not.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Number(value) => Some(value),
            _ => None,
        }
    }

    /// The text, if this is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The vector, if this is one, or a list of two or three numbers.
    pub fn as_vector(&self) -> Option<DVec3> {
        match self {
            Self::Vector(vector) => Some(*vector),
            Self::List(items) => match &**items {
                [x, z] => Some(DVec3::new(x.as_number()?, 0.0, z.as_number()?)),
                [x, y, z] => Some(DVec3::new(x.as_number()?, y.as_number()?, z.as_number()?)),
                _ => None,
            },
            _ => None,
        }
    }
}

macro_rules! values_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

values_from!(bool => Bool, i32 => Integer, u32 => Integer, i64 => Integer, f32 => Number, f64 => Number);
values_from!(&str => Text, String => Text, AgentId => Entity, Blackboard => Map);

macro_rules! vectors_from {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            fn from(point: $type) -> Self {
                Self::vector(point)
            }
        }
    )*};
}

vectors_from!(DVec3, Vec3, [f64; 3], [f32; 3], DVec2, Vec2, [f64; 2], [f32; 2]);

/// Values by name. Writing to a name that is already there allocates nothing.
///
/// ```
/// # use wayfolk_core::Blackboard;
/// let mut knows = Blackboard::new();
/// knows.set("arrows", 12);
/// knows.set("post", [4.0, 0.0, 4.0]);
/// assert_eq!(knows.get("arrows").as_number(), Some(12.0));
/// assert_eq!(knows.get("home").as_vector(), None);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blackboard {
    // Sorted by name, so that iteration and hashes do not depend on the order of writing.
    entries: Vec<(Arc<str>, Value)>,
}

impl Blackboard {
    /// A blackboard with nothing on it.
    pub const fn new() -> Self {
        Self { entries: Vec::new() }
    }

    /// The value of `name`, or [`Value::Null`] if it has none.
    pub fn get(&self, name: &str) -> &Value {
        self.position(name).map_or(&Value::Null, |at| &self.entries[at].1)
    }

    /// Gives `name` a value.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        match self.position(name) {
            Ok(at) => self.entries[at].1 = value.into(),
            Err(at) => self.entries.insert(at, (name.into(), value.into())),
        }
    }

    /// Takes `name` off the blackboard, and gives the value it had.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        self.position(name).ok().map(|at| self.entries.remove(at).1)
    }

    /// Copies each of another's values. A null removes the value of its name.
    #[doc(hidden)]
    pub fn merge(&mut self, other: &Self) {
        for (name, value) in other.iter() {
            match value {
                Value::Null => _ = self.remove(name),
                value => self.set(name, value.clone()),
            }
        }
    }

    /// Every name and value, in the order of the names.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.entries.iter().map(|(name, value)| (&**name, value))
    }

    /// The same, to change the values.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (&str, &mut Value)> {
        self.entries.iter_mut().map(|(name, value)| (&**name, value))
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|(other, _)| (**other).cmp(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_of_writing_does_not_matter() {
        let mut first = Blackboard::new();
        let mut second = Blackboard::new();
        first.set("mood", "calm");
        first.set("gold", 3);
        second.set("gold", 99);
        second.set("mood", "calm");
        second.set("gold", 3);
        assert_eq!(first, second);
        assert_eq!(first.remove("gold"), Some(Value::Integer(3)));
        assert_eq!((first.get("gold"), first.get("mood").as_text()), (&Value::Null, Some("calm")));
    }
}
