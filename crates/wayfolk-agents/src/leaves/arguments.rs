//! The arguments of the standard leaves: checked against a signature when a tree is bound, and read at each call.

use wayfolk_behavior::{Argument, Call};
use wayfolk_core::{Blackboard, DVec3, Value};

use crate::{Agent, Order, Scene};

/// What a leaf takes, with the name that an error shows. A `$property` may stand for any of them.
#[derive(Clone, Copy)]
pub(super) enum Parameter {
    /// Three numbers.
    Point,
    /// 0 or more.
    Number(&'static str),
    Text(&'static str),
    Any(&'static str),
    /// Only a `$property` will do.
    Property(&'static str),
}

impl Parameter {
    /// How many of the first `arguments` it takes, if they fit.
    fn width(self, arguments: &[Argument]) -> Option<usize> {
        let Some(first) = arguments.first()?.literal() else { return Some(1) };
        let is_number = |argument: &Argument| argument.literal().is_none_or(|value| value.as_number().is_some());
        match self {
            Self::Point => arguments.get(..3)?.iter().all(is_number).then_some(3),
            Self::Number(_) => (first.as_number()? >= 0.0).then_some(1),
            Self::Text(_) => first.as_text().map(|_| 1),
            Self::Any(_) => Some(1),
            Self::Property(_) => None,
        }
    }

    fn described(self) -> String {
        match self {
            Self::Point => "a point (x, y, z or a $property)".into(),
            Self::Number(name) => format!("{name} (a number, 0 or more)"),
            Self::Text(name) => format!("{name} (text)"),
            Self::Any(name) => name.into(),
            Self::Property(name) => format!("{name} (a $property)"),
        }
    }
}

/// The check for a leaf that takes `parameters`, of which the last `optional` may be left out.
pub(super) fn signature(
    parameters: &'static [Parameter],
    optional: usize,
) -> impl Fn(&[Argument]) -> Result<(), String> {
    move |mut arguments| {
        for (index, parameter) in parameters.iter().enumerate() {
            if arguments.is_empty() && index + optional >= parameters.len() {
                break;
            }
            let width = parameter.width(arguments).ok_or_else(|| format!("expected {}", parameter.described()))?;
            arguments = &arguments[width..];
        }
        match parameters.last() {
            _ if arguments.is_empty() => Ok(()),
            Some(last) => Err(format!("expected nothing after {}", last.described())),
            None => Err("expected no arguments".into()),
        }
    }
}

/// The arguments of one call, read from left to right. Each reader gives `None` for a value of the wrong type.
pub(super) struct Arguments<'a, M> {
    rest: std::slice::Iter<'a, Argument>,
    blackboard: &'a Blackboard,
    pub scene: &'a Scene<M>,
}

impl<'a, M> Arguments<'a, M> {
    pub fn of(agent: &'a Agent, call: &Call<'a, Scene<M>>) -> Self {
        Self { rest: call.arguments().iter(), blackboard: &agent.blackboard, scene: call.shared() }
    }

    pub fn value(&mut self) -> Option<&'a Value> {
        Some(self.rest.next()?.value(self.blackboard))
    }

    pub fn number(&mut self) -> Option<f64> {
        self.value()?.as_number()
    }

    pub fn number_or(&mut self, default: f64) -> Option<f64> {
        self.value().map_or(Some(default), Value::as_number)
    }

    /// `order` with an option set from the next argument, if there is one.
    pub fn option(&mut self, order: Order, set: fn(Order, f64) -> Order) -> Option<Order> {
        match self.value() {
            Some(value) => Some(set(order, value.as_number()?)),
            None => Some(order),
        }
    }

    /// Three numbers, a vector, or where an agent is.
    pub fn point(&mut self) -> Option<DVec3> {
        match self.rest.next()? {
            Argument::Literal(x) => Some(DVec3::new(x.as_number()?, self.number()?, self.number()?)),
            property => self.scene.position_of(property.value(self.blackboard).as_target()?),
        }
    }
}
