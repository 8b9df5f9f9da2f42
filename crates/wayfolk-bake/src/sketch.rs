//! What each stage of a bake makes, as shapes to draw.

use glam::IVec2;
use wayfolk_core::Level;
use wayfolk_mesh::TileRange;
use wayfolk_mesh::build::Vertex;

use crate::footing::Cell;
use crate::scene::{Scene, Surface};
use crate::settings::STEPS;
use crate::tiles::{self, APRON, TILE, WIDTH};
use crate::{BakeError, BakeSettings, Stages, in_world_units, outline, simplify};

/// A stage of a bake. They are in order, and each says what its [`Sketch`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Boxes: the solid spans. The label is 1 if the top is ground within the slope, and otherwise 0.
    Voxels,
    /// Flat boxes: the tops that could be stood on. The label is 0 at a ledge, 1 under a ceiling that is lower than the
    /// bake's height, and otherwise 2.
    Footing,
    /// Flat boxes: the cells that are kept, which leaves out those inside solids. The label is the number of their region.
    Regions,
    /// Lines: the regions' straightened borders. The label is 0 for a wall, and 1 if floor lies across.
    Outlines,
    /// Triangles: the floor, before islands are pruned and any radius is taken off. The label is the region.
    Floor,
}

/// The shapes of one [`Stage`], in world units. Two of the three lists are empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sketch {
    /// Each is its least and its greatest corner. Like neighbours are one box.
    pub boxes: Vec<[[f32; 3]; 2]>,
    /// Each is its two ends.
    pub lines: Vec<[[f32; 3]; 2]>,
    /// They face up.
    pub triangles: Vec<[[f32; 3]; 3]>,
    /// One for each shape.
    pub labels: Vec<u32>,
}

/// Bakes a range of tiles as far as one stage, and gives what that stage made. A tile has up to 16,384 boxes a storey.
pub fn sketch_bake(
    level: &Level,
    settings: &BakeSettings,
    stage: Stage,
    range: TileRange,
) -> Result<Sketch, BakeError> {
    let (rules, level) = (settings.rules()?, in_world_units(level, settings)?);
    let scene = Scene::new(&level, settings, rules)?;
    let (mut stages, mut sketcher) =
        (Stages::default(), Sketcher { scene: &scene, sketch: Sketch::default(), regions: 0 });
    for tile in tiles::sort_into_tiles(&scene, range, settings.max_columns)? {
        stages.find_regions(&scene, &tile);
        sketcher.add(&mut stages, stage);
    }
    Ok(sketcher.sketch)
}

/// Cells in a rectangle that look the same. The heights are kept as bits, to sort by.
#[derive(Clone, Copy)]
struct Block {
    look: [u32; 3],
    low: IVec2,
    high: IVec2,
}

impl Block {
    fn new(label: u32, [bottom, top]: [f32; 2], at: IVec2) -> Self {
        Self { look: [label, bottom.to_bits(), top.to_bits()], low: at, high: at + 1 }
    }
}

struct Sketcher<'a> {
    scene: &'a Scene<'a>,
    sketch: Sketch,
    /// How many the earlier tiles had.
    regions: u32,
}

impl Sketcher<'_> {
    fn add(&mut self, Stages { voxels, footing, regions, relief }: &mut Stages, stage: Stage) {
        let (scene, origin) = (self.scene, footing.origin);
        let flat = |label, cell: &Cell| Block::new(label, [cell.top; 2], origin + cell.position());
        match stage {
            Stage::Voxels => {
                let own = (0..TILE * TILE).map(|cell| IVec2::new(cell % TILE, cell / TILE) + APRON);
                self.add_blocks(own.flat_map(|at| {
                    voxels.column(at.y as usize * WIDTH + at.x as usize).map(move |span| {
                        let is_ground = span.top - span.surface_top <= scene.rules.climb
                            && matches!(scene.surface(span.surface), Surface::Floor { .. });
                        Block::new(is_ground.into(), [span.bottom, span.top], origin + at)
                    })
                }));
            }
            Stage::Footing => {
                // Headroom is counted in quarters of the bake's height.
                let label = |cell: &Cell| u32::from(cell.headroom > 0) + u32::from(cell.headroom >= 4);
                self.add_blocks(footing.cells.iter().filter(|cell| cell.is_own()).map(|cell| flat(label(cell), cell)));
            }
            Stage::Regions => {
                let cells = &footing.cells;
                self.add_blocks((self.regions..).zip(regions.iter()).flat_map(|(region, members)| {
                    members.iter().map(move |&member| flat(region, &cells[member as usize]))
                }));
            }
            Stage::Outlines | Stage::Floor => {
                let mut outlines = outline::trace(scene, footing, regions);
                let borders = simplify::straighten(&mut outlines, scene.rules.height_tolerance);
                if stage == Stage::Outlines {
                    for (chain, border) in outlines.chains.iter().zip(&borders) {
                        self.add_line(chain.is_open.into(), border);
                    }
                } else {
                    let patches = relief.triangulate(scene, footing, regions, &outlines, &borders);
                    for (region, patch) in (self.regions..).zip(patches) {
                        for [a, b, c] in patch.triangles.iter().map(|triangle| triangle.corners) {
                            let corners = [a, c, b].map(|corner| self.point(patch.vertices[corner as usize]));
                            self.sketch.triangles.push(corners);
                            self.sketch.labels.push(region);
                        }
                    }
                }
            }
        }
        self.regions += regions.iter().count() as u32;
    }

    fn point(&self, Vertex { at, y }: Vertex) -> [f32; 3] {
        let plan = at.as_dvec2() * self.scene.rules.cell / f64::from(STEPS);
        [plan.x as f32, y, plan.y as f32]
    }

    fn add_line(&mut self, label: u32, vertices: &[Vertex]) {
        for ends in vertices.windows(2) {
            self.sketch.lines.push([self.point(ends[0]), self.point(ends[1])]);
            self.sketch.labels.push(label);
        }
    }

    fn add_blocks(&mut self, blocks: impl Iterator<Item = Block>) {
        let mut blocks: Vec<_> = blocks.collect();
        for (along, across) in [(0, 1), (1, 0)] {
            let strip = |block: &Block| (block.look, block.low[across], block.high[across]);
            blocks.sort_by_key(|block| (strip(block), block.low[along]));
            blocks.dedup_by(|next, block| {
                let continues = strip(next) == strip(block) && next.low[along] == block.high[along];
                block.high = if continues { next.high } else { block.high };
                continues
            });
        }
        for Block { look: [label, bottom, top], low, high } in blocks {
            let corner = |(at, y): (IVec2, u32)| self.point(Vertex { at: at * STEPS, y: f32::from_bits(y) });
            let corners = [(low, bottom), (high, top)].map(corner);
            self.sketch.boxes.push(corners);
            self.sketch.labels.push(label);
        }
    }
}
