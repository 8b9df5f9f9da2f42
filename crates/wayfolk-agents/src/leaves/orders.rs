//! How a leaf gives an order and watches over it, in MDSL and in code alike.
//!
//! The leaf keeps the order's id as its memory, and halting it cancels that order and no other.

use wayfolk_behavior::{Call, Status};

use crate::agent::Agent;
use crate::order::{Order, OrderId, OrderKind};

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

pub(crate) fn cancel<S>(agent: &mut Agent, call: &mut Call<S>) {
    agent.cancel(OrderId(*call.memory()));
}

pub(crate) fn go_idle(agent: &mut Agent) -> bool {
    agent.status().order == OrderKind::Idle || agent.order(Order::idle()).is_ok()
}
