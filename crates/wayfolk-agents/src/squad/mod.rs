//! Agents that march in formation. `layout` gives the slots, `lane` says where each is along the way, and `march` leads.

mod footprint;
mod lane;
mod layout;
mod march;

pub(crate) use self::march::Squad;
