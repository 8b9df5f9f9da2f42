//! The arguments of the standard leaves: read at each call.

use wayfolk_behavior::{Argument, Call};
use wayfolk_core::{Blackboard, DVec3, Map, Value};

use crate::agent::Agent;
use crate::order::Order;
use crate::scene::Scene;

/// The arguments of one call, read from left to right. Each reader gives `None` for a value of the wrong type.
pub(super) struct Arguments<'a, M: Map> {
    rest: std::slice::Iter<'a, Argument>,
    blackboard: &'a Blackboard,
    pub scene: &'a Scene<M>,
}

impl<'a, M: Map> Arguments<'a, M> {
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
