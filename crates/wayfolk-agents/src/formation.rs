//! The shapes that a squad marches in.

use wayfolk_core::stored;

/// The shape that agents keep as they go to one goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Formation {
    /// All abreast.
    Line,
    /// In twos, or with fewer than six in single file.
    Column,
    /// A filled triangle, point first.
    Wedge,
    /// A square.
    Box,
    /// The shape that they stand in.
    AsIs,
}

stored!(enum Formation { 0 => Line {}, 1 => Column {}, 2 => Wedge {}, 3 => Box {}, 4 => AsIs {} } else Self::Box);

impl Formation {
    /// Each of them.
    pub const ALL: [Self; 5] = [Self::Line, Self::Column, Self::Wedge, Self::Box, Self::AsIs];

    /// The name used in files and trees: `line`, `column`, `wedge`, `box` or `as_is`.
    pub fn name(self) -> &'static str {
        ["line", "column", "wedge", "box", "as_is"][self as usize]
    }

    /// The one of a name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|formation| formation.name() == name)
    }
}
