//! Digs the floors: a chain of rooms on each, with the stairs down in the room that is the longest walk away.

use wayfolk::Rng;
use wayfolk::grid::turns::{Position, Storeys};
use wayfolk::grid::{Cell, DistanceMap, Grid, GridError, GridSettings, Moves};

pub const SIZE: [i32; 2] = [72, 20];
pub const FLOORS: i32 = 3;
const ROOMS: usize = 8;

pub struct Dungeon {
    pub storeys: Storeys,
    pub gate: Position,
    pub amulet: Position,
    /// The middles of rooms that are well away from where the hero comes in.
    pub lairs: Vec<Position>,
}

pub fn dig(rng: &mut Rng) -> Result<Dungeon, GridError> {
    let (mut grids, mut stairs, mut lairs) = (Vec::new(), Vec::new(), Vec::new());
    let gate = [6, SIZE[1] / 2];
    let mut entrance = gate;
    for z in 0..FLOORS {
        let (grid, mut rooms) = dig_floor(entrance, rng)?;
        let from_entrance = DistanceMap::toward(&grid, &[entrance], Moves::Eight);
        let walk = |room: Cell| from_entrance.distance(room).unwrap_or(0.0) as u32;
        rooms.sort_by_key(|&room| walk(room));
        let [x, y] = rooms[ROOMS - 1];
        lairs.extend(rooms.iter().filter(|&&room| walk(room) > 14).take(3 + z as usize).map(|&[x, y]| [x, y, z]));
        stairs.push([x, y, z]);
        grids.push(grid);
        entrance = [x, y];
    }
    let (mut storeys, amulet) = (Storeys::new(grids), stairs[stairs.len() - 1]);
    stairs[..stairs.len() - 1].iter().try_for_each(|&[x, y, z]| storeys.add_stairs([x, y, z], [x, y, z + 1]))?;
    Ok(Dungeon { storeys, gate: [gate[0], gate[1], 0], amulet, lairs })
}

/// The floor, and the middle of each room.
fn dig_floor(entrance: Cell, rng: &mut Rng) -> Result<(Grid, Vec<Cell>), GridError> {
    let mut grid = Grid::from_fn(&GridSettings::cells(SIZE[0] as u32, SIZE[1] as u32), |_| true)?;
    let mut pick = |low: i32, high: i32| rng.between(low.into(), f64::from(high + 1)) as i32;
    let band = (SIZE[0] - 10) / (ROOMS as i32 - 1);
    let mut rooms: Vec<_> =
        (0..ROOMS as i32 - 1).map(|n| [6 + n * band + pick(0, band - 3), pick(3, SIZE[1] - 4)]).collect();
    rooms.push(entrance);
    rooms.sort_unstable();
    let mut carve = |[a, b]: [Cell; 2]| {
        let span = |axis: usize| a[axis].min(b[axis])..=a[axis].max(b[axis]);
        span(0).for_each(|x| span(1).for_each(|y| grid.unblock_cell([x, y])));
    };
    for &[x, y] in &rooms {
        let [across, down] = [pick(2, 4), pick(1, 2)];
        carve([[x - across, y - down], [x + across, y + down]]);
    }
    // Each room leads to the next, and some to the one after, so that there are loops to run round.
    for (from, to) in (1..ROOMS).map(|n| (n - 1, n)).chain((2..ROOMS).step_by(3).map(|n| (n - 2, n))) {
        let bend = [rooms[to][0], rooms[from][1]];
        carve([rooms[from], bend]);
        carve([bend, rooms[to]]);
    }
    Ok((grid, rooms))
}
