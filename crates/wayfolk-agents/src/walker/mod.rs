//! An agent's legs: where it stands, and the route that it holds.
//!
//! On the map, every displacement is a slide, a link or a step onto a corner that the map itself gave, so nobody
//! leaves it. An agent of the crowd is moved by the crowd, and only takes links and walks back to the map here.

mod changes;
mod doors;
mod links;
mod occasional;
mod request;
mod state;
mod walk;

pub(crate) use self::occasional::{Chase, Excursion, LinkTurn, Yielding};
pub(crate) use self::request::{Need, Request};
pub(crate) use self::state::{Footing, Settled, Walker};
pub(crate) use self::walk::{Nearness, Walk};
