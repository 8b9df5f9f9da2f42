//! Which other settings of the bake would join two islands of the floor.
//!
//! The islands, and the cells that the bake left out, make a graph. As in the bake, a cell is floor only if a body can
//! step to all four sides, and a body fits where that holds as far as its radius. The way whose worst hindrance is least
//! says what to change.

use std::collections::BTreeMap;

use glam::{DVec3, IVec2};
use wayfolk_core::math::{max, plan};
use wayfolk_core::{Cause, Explanation, MinHeap};

use super::Omission;
use crate::build::Refusal;
use crate::lattice::floor;
use crate::view::View;

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// In degrees. Anything steeper is a wall.
const STEEPEST: u8 = 80;
/// The widest radius that is allowed for, in cells.
const MOST_RINGS: u32 = 16;

/// What would have to change for a cell, a step or a whole way to be walked.
#[derive(Clone, Copy, Default)]
struct Need {
    climb: f32,
    degrees: u8,
    /// How far the lowest ceiling's measure is below 255.
    lowness: u8,
    is_marked: bool,
    /// The cell with the worst of these, and for a step, its side.
    worst: (u32, u8),
}

impl Need {
    /// A step is preferred to a low ceiling, that to a slope, and that to marked ground.
    fn rank(&self) -> f64 {
        match *self {
            Self { is_marked: true, .. } => 4.0,
            Self { degrees: 1.., .. } => 3.0 + f64::from(self.degrees) / 256.0,
            Self { lowness: 1.., .. } => 2.0 + f64::from(self.lowness) / 256.0,
            Self { climb, .. } => f64::from(climb / (climb + 1.0)),
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            climb: max(self.climb, other.climb),
            degrees: self.degrees.max(other.degrees),
            lowness: self.lowness.max(other.lowness),
            is_marked: self.is_marked || other.is_marked,
            worst: if other.rank() > self.rank() { other.worst } else { self.worst },
        }
    }
}

/// A cell that was left out. The graph's nodes are the cells, and then the islands.
struct Cell {
    point: DVec3,
    omission: Omission,
    sides: [Option<Step>; 4],
}

#[derive(Clone, Copy)]
struct Step {
    node: u32,
    lands_at: f32,
    /// 0 if the bake's own is enough.
    climb: f32,
}

impl Cell {
    fn own_need(&self, number: usize) -> Need {
        let (Omission { refusal, measure, .. }, none) =
            (self.omission, Need { worst: (number as u32, 0), ..Need::default() });
        match refusal {
            Refusal::Steep => Need { degrees: measure, ..none },
            Refusal::Low => Need { lowness: u8::MAX - measure, ..none },
            _ => Need { is_marked: refusal == Refusal::Marked, ..none },
        }
    }

    fn degrees(&self) -> u8 {
        if self.omission.refusal == Refusal::Steep { self.omission.measure } else { 0 }
    }
}

impl View<'_> {
    /// `ours` tells for each island whether the start leads to it.
    pub(super) fn least_hindrance(self, ours: &[bool], goal: u32) -> Option<Explanation> {
        let width = f64::from(self.mesh.cell()?);
        let cells = self.cells_left_out(width);
        let own = cells.iter().enumerate().map(|(number, cell)| Some(cell.own_need(number)));
        let as_floor = widen(&cells, own.chain(ours.iter().map(|_| Some(Need::default()))).collect());
        let rings = (libm::ceil(f64::from(self.body().radius) / width) as u32).min(MOST_RINGS);
        let for_body = (0..rings).fold(as_floor.clone(), |needs, _| widen(&cells, needs));
        let need = [for_body, as_floor].iter().find_map(|needs| least_need(&cells, needs, ours, goal))?;
        (need.rank() > 0.0).then(|| self.explain_need(need, &cells, width))
    }

    fn cells_left_out(self, width: f64) -> Vec<Cell> {
        let (mut cells, mut columns) = (Vec::new(), BTreeMap::<_, Vec<u32>>::new());
        let column_of = |point: DVec3| (plan(point) / width).to_array().map(floor);
        for omission in self.floor.order.iter().flat_map(|&slot| self.omissions(slot)) {
            if matches!(omission.refusal, Refusal::Solid | Refusal::Underside)
                || (omission.refusal == Refusal::Steep && omission.measure > STEEPEST)
            {
                continue;
            }
            for along in 0..((omission.high.x - omission.low.x) / width + 0.5) as u32 {
                let x = omission.low.x + (f64::from(along) + 0.5) * width;
                let point = omission.low.midpoint(omission.high).with_x(x);
                columns.entry(column_of(point)).or_default().push(cells.len() as u32);
                cells.push(Cell { point, omission, sides: [None; 4] });
            }
        }
        for number in 0..cells.len() {
            cells[number].sides = SIDES.map(|side| {
                let ahead = DVec3::new(side.x.into(), 0.0, side.y.into()) * width;
                let column = columns.get(&column_of(cells[number].point + ahead));
                self.step_aside(&cells, &cells[number], ahead, column.map_or(&[], Vec::as_slice))
            });
        }
        cells
    }

    /// The step to whatever is nearest in height in the next column; none if no climb would take it.
    fn step_aside(self, cells: &[Cell], from: &Cell, ahead: DVec3, column: &[u32]) -> Option<Step> {
        let (specification, width) = (&self.mesh.specification, ahead.length());
        let blur = |cell: &Cell| (cell.omission.high.y - cell.omission.low.y) / 2.0;
        let mut best = None::<(f64, Step)>;
        // Each surface comes with how much of the rise to it is no step, and how much it is disliked.
        let mut offer = |node: u32, y: f64, allowed: f64, dislike: f64| {
            let rise = max((y - from.point.y).abs() - allowed, 0.0) + width / 8.0;
            let climb = if rise > f64::from(specification.climb) + width / 4.0 { rise as f32 } else { 0.0 };
            if climb <= 0.9 * specification.body.height && best.is_none_or(|best| rise + dislike < best.0) {
                best = Some((rise + dislike, Step { node, lands_at: y as f32, climb }));
            }
        };
        for &node in column {
            let other = &cells[node as usize];
            let is_sloped = from.degrees().max(other.degrees()) > 0;
            offer(node, other.point.y, if is_sloped { blur(from) + blur(other) } else { 0.0 }, 0.0);
        }
        // The floor's straightened border may lie a cell over what was left out, or a cell short of it.
        for distance in [1.0, 2.0].into_iter().take(if column.is_empty() { 2 } else { 1 }) {
            let allowed = if from.degrees() > 0 { blur(from) + distance * width } else { 0.0 };
            let dislike = distance * self.level_tolerance() / 2.0;
            self.floor.faces_at(self.to_lattice(from.point + ahead * distance), |face, y| {
                offer(cells.len() as u32 + self.floor.island_of(face), y, allowed, dislike);
            });
        }
        best.map(|best| best.1)
    }

    fn explain_need(self, need: Need, cells: &[Cell], width: f64) -> Explanation {
        let (cell, side) = (&cells[need.worst.0 as usize], usize::from(need.worst.1));
        let worst = match cell.sides[side].filter(|_| need.rank() < 1.0) {
            Some(step) => {
                let ahead = SIDES[side].as_dvec2() * width;
                let beyond = DVec3::new(cell.point.x + ahead.x, step.lands_at.into(), cell.point.z + ahead.y);
                Explanation::new(Cause::StepTooHigh, cell.point).with_beyond(Some(beyond))
            }
            None => self.explain_omission(cell.omission, cell.point),
        };
        if need.is_marked {
            return worst;
        }
        let height = (need.lowness > 0).then(|| self.height_under(u8::MAX - need.lowness)).flatten();
        let climb = (need.climb > 0.0).then(|| Explanation::tidy(need.climb.into(), true));
        worst.with_size(None, height).with_bake(climb, (need.degrees > 0).then(|| f32::from(need.degrees).to_radians()))
    }
}

fn step_need(number: usize, side: usize, step: Step) -> Need {
    Need { climb: step.climb, worst: (number as u32, side as u8), ..Need::default() }
}

/// Adds to each cell's need those of the four steps from it, and of what they lead to. None stands for the impossible.
fn widen(cells: &[Cell], needs: Vec<Option<Need>>) -> Vec<Option<Need>> {
    let wider = |(number, own): (usize, &Option<Need>)| {
        let sides = cells.get(number).into_iter().flat_map(|cell| cell.sides).enumerate();
        sides
            .map(|(side, step)| Some(step_need(number, side, step?).and(needs[step?.node as usize]?)))
            .try_fold((*own)?, |need, side| Some(need.and(side?)))
    };
    needs.iter().enumerate().map(wider).collect()
}

/// A widest-path search: Dijkstra's, with the greatest need so far in place of the sum.
fn least_need(cells: &[Cell], needs: &[Option<Need>], ours: &[bool], goal: u32) -> Option<Need> {
    let mut shores = vec![Vec::new(); ours.len()];
    for (number, cell) in cells.iter().enumerate() {
        let islands = cell.sides.iter().flatten().filter_map(|step| (step.node as usize).checked_sub(cells.len()));
        islands.for_each(|island| shores[island].push(number as u32));
    }
    let (mut best, mut open) = (vec![None::<Need>; needs.len()], MinHeap::default());
    // Of ways with the same worst hindrance, the one with the lower steps is better.
    let key = |need: &Need| need.rank() + f64::from(need.climb / (need.climb + 1.0)) / 512.0;
    for node in (0..ours.len()).filter(|&island| ours[island]).map(|island| cells.len() + island) {
        best[node] = Some(Need::default());
        open.push(0.0, node as u32);
    }
    while let Some((popped, node)) = open.pop() {
        let Some(so_far) = best[node as usize].filter(|need| key(need) >= popped) else { continue };
        let island = (node as usize).checked_sub(cells.len());
        if island == Some(goal as usize) {
            return Some(so_far);
        }
        let sides = cells.get(node as usize).into_iter().flat_map(|cell| cell.sides).flatten().map(|step| step.node);
        for next in sides.chain(island.into_iter().flat_map(|island| shores[island].iter().copied())) {
            let Some(need) = needs[next as usize].map(|own| so_far.and(own)) else { continue };
            if best[next as usize].is_none_or(|old| key(&need) < key(&old)) {
                best[next as usize] = Some(need);
                open.push(key(&need), next);
            }
        }
    }
    None
}
