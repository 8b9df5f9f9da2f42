//! The cells and the links of layers are numbered from the top of the range, above any map's own.

use wayfolk_core::{LinkId, Place};

/// A layer's cell, or a platform's own link, is these bits, the platform's number, and its own number there.
const LAYERED: u32 = 0xf000_0000;
const GANGWAY: u32 = 0xe000_0000;
const OWN_BITS: u32 = 18;
const HATCH_BITS: u32 = 12;

pub(crate) const MOST_CELLS: u32 = 1 << OWN_BITS;
pub(crate) const MOST_HATCHES: usize = 1 << HATCH_BITS;
pub(crate) const MOST_PLATFORMS: u32 = 1022;
/// The one cell of the air.
pub(crate) const AIR: u32 = LAYERED | MOST_PLATFORMS << OWN_BITS;
/// In place of a stop's number, for a gangway that the platform has where it now is. Stops are numbered below it.
pub(crate) const LIVE: u32 = (1 << (OWN_BITS - HATCH_BITS)) - 1;

#[inline]
pub(super) fn is_layered(cell: u32) -> bool {
    (LAYERED..=AIR).contains(&cell)
}

/// The number of the platform that a place is on.
#[inline]
pub(crate) fn deck_of(place: Place) -> Option<u32> {
    (LAYERED..AIR).contains(&place.cell()).then(|| (place.cell() - LAYERED) >> OWN_BITS)
}

/// The world's number for a platform's cell.
pub(crate) fn on_deck(deck: u32, cell: u32) -> u32 {
    LAYERED | deck << OWN_BITS | own_cell(cell)
}

pub(crate) fn own_cell(cell: u32) -> u32 {
    cell & (MOST_CELLS - 1)
}

pub(crate) fn link_of_deck(deck: u32, link: LinkId) -> LinkId {
    LinkId::from_number(on_deck(deck, link.number()))
}

/// The platform that a link is on, and its own id there.
pub(crate) fn deck_link(link: LinkId) -> Option<(u32, LinkId)> {
    Some((deck_of(Place::new([0.0; 3], link.number()))?, LinkId::from_number(own_cell(link.number()))))
}

/// A link between a place on a platform's edge and other ground. It leads forward onto the platform.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct GangwayId {
    pub deck: u32,
    pub stop: u32,
    pub hatch: u32,
}

impl GangwayId {
    #[inline]
    pub fn of(link: LinkId) -> Option<Self> {
        let bits = link.number().checked_sub(GANGWAY).filter(|_| link.number() < LAYERED)?;
        Some(Self { deck: bits >> OWN_BITS, stop: own_cell(bits) >> HATCH_BITS, hatch: bits % MOST_HATCHES as u32 })
    }

    pub fn link(self) -> LinkId {
        LinkId::from_number(GANGWAY | self.deck << OWN_BITS | self.stop << HATCH_BITS | self.hatch)
    }
}
