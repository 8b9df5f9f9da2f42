//! A tile of the floor on its own, as it is baked, stored and streamed. It names nothing in any other tile.

use glam::IVec2;

use crate::floor::Face;

/// An edge that leads into another tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seam {
    /// That tile's coordinates.
    pub toward: IVec2,
    /// Counted from the tile's first edge.
    pub edge: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LooseTile {
    pub coordinates: IVec2,
    /// Their twins are counted from the tile's first edge, and are none at a seam.
    pub faces: Vec<Face>,
    /// Sorted by the tile that they lead to, by their [`span`] and direction, and from the lowest up. So the two sides
    /// list a border in the same order.
    pub seams: Vec<Seam>,
    /// What the bake left out and why, packed; none if that was stripped.
    pub notes: Option<Vec<u8>>,
}

/// The key that puts tiles in rows. The column counts from its least value, so that no coordinates overflow it.
pub(crate) fn rank(coordinates: IVec2) -> i64 {
    i64::from(coordinates.y) << 32 | i64::from(coordinates.x.abs_diff(i32::MIN))
}

/// An edge's ends in plan, whichever way it runs.
pub(crate) fn span(from: IVec2, to: IVec2) -> (i64, i64) {
    (rank(from).min(rank(to)), rank(from).max(rank(to)))
}

impl LooseTile {
    /// Without its notes and its pruned faces; none if nothing is left.
    #[cfg(feature = "build")]
    pub fn stripped(self) -> Option<Self> {
        let count = |count: &mut u32, face: &Face| {
            *count += u32::from(!face.is_pruned);
            Some((!face.is_pruned).then(|| *count - 1))
        };
        let numbers: Vec<Option<u32>> = self.faces.iter().scan(0, count).collect();
        let renumbered = |edge: u32| Some(3 * (*numbers.get(edge as usize / 3)?)? + edge % 3);
        let kept = self.faces.iter().filter(|face| !face.is_pruned);
        let tile = Self {
            faces: kept
                .map(|face| Face { twins: face.twins.map(|twin| renumbered(twin).unwrap_or(crate::NONE)), ..*face })
                .collect(),
            seams: self.seams.iter().filter_map(|seam| Some(Seam { edge: renumbered(seam.edge)?, ..*seam })).collect(),
            notes: None,
            ..self
        };
        (!tile.faces.is_empty()).then_some(tile)
    }
}
