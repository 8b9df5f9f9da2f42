//! How a leaf gives an order and watches over it, in MDSL and in code alike.
//!
//! The leaf keeps the order's id as its memory, and halting it cancels that order and no other.

use wayfolk_behavior::{Call, Status};

use crate::{Agent, EventKind, Order, OrderId, OrderKind};

const REALLY_ARRIVED: EventKind = EventKind::Arrived { fallback: false };

/// Fails if there is no order, or it is refused.
pub(crate) fn give<S>(agent: &mut Agent, call: &mut Call<S>, order: Option<Order>) -> Status {
    let Some(Ok(OrderId(id))) = order.map(|order| agent.order(order)) else { return Status::Failure };
    *call.memory() = id;
    Status::Running
}

pub(crate) fn stands<S>(agent: &Agent, call: &mut Call<S>) -> bool {
    agent.order_id() == Some(OrderId(*call.memory()))
}

/// For an order that ends by itself. If it is `strict`, only a real arrival is a success.
pub(crate) fn watch<S>(agent: &Agent, call: &mut Call<S>, strict: bool) -> Status {
    agent.progress_of(OrderId(*call.memory()), strict)
}

impl Agent {
    /// Running while `order` stands, then success if it ended by itself, and failure if it was displaced.
    #[doc(hidden)]
    pub fn progress_of(&self, order: OrderId, strict: bool) -> Status {
        match self.last_finished {
            _ if self.order_id() == Some(order) => Status::Running,
            Some((finished, ending)) if finished == order => (!strict || ending == REALLY_ARRIVED).into(),
            _ => Status::Failure,
        }
    }
}

pub(crate) fn cancel<S>(agent: &mut Agent, call: &mut Call<S>) {
    agent.cancel(OrderId(*call.memory()));
}

pub(crate) fn go_idle(agent: &mut Agent) -> bool {
    agent.status().order == OrderKind::Idle || agent.order(Order::idle()).is_ok()
}
