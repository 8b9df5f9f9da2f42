//! All that a world's agents move in, as one map: the host's own, moving platforms, and the air.
//!
//! The last two are *layers*, behind a trait object, so a game that has neither links none of their code.

mod layer;
mod map;
mod numbers;

pub(crate) use self::layer::{Layer, Scratch};
pub(crate) use self::map::Grounds;
pub(crate) use self::numbers::{
    AIR, GangwayId, LIVE, MOST_CELLS, MOST_HATCHES, MOST_PLATFORMS, deck_link, deck_of, link_of_deck, on_deck, own_cell,
};
