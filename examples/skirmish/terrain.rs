//! Rolling ground that a river cuts in two, with bridges, a road over each, and swamps between the roads.

use std::error::Error;

use wayfolk::{Area, BakeSettings, Level, NavMesh, Rng, Shape};

/// The field is this wide, and this deep for each thousand in an army.
pub const WIDTH: f64 = 240.0;
pub const DEPTH: f64 = 160.0;
/// The side of a square of the ground.
const SQUARE: f64 = 8.0;
/// There is a bridge, two squares wide, in each so many rows of squares.
const BRIDGE_EVERY: u32 = 5;
pub const ROAD: u8 = 1;
pub const SWAMP: u8 = 2;

pub fn height(x: f64, z: f64) -> f64 {
    1.2 * libm::sin(x / 23.0) * libm::cos(z / 31.0)
}

/// A field for armies of so many thousands.
pub fn bake(thousands: u32) -> Result<NavMesh, Box<dyn Error>> {
    let [columns, rows] = [WIDTH, DEPTH * f64::from(thousands)].map(|side| (side / SQUARE) as u32);
    let corner = |at: u32| {
        let [x, z] = [at % (columns + 1), at / (columns + 1)].map(|square| f64::from(square) * SQUARE);
        [x, height(x, z), z].map(|part| part as f32)
    };
    let corners: Vec<_> = (0..(columns + 1) * (rows + 1)).map(corner).collect();
    let is_river = |column: u32, row: u32| column == columns / 2 && !(2..4).contains(&(row % BRIDGE_EVERY));
    let squares = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
    let triangles = squares.filter(|&(column, row)| !is_river(column, row)).flat_map(|(column, row)| {
        let [near, far] = [row, row + 1].map(|row| row * (columns + 1) + column);
        [[near, far, far + 1], [near, far + 1, near + 1]]
    });
    let mut settings = BakeSettings::default();
    settings.cell = Some(0.25);
    let mut mesh = wayfolk::bake(&Level::from_triangles(&corners, &triangles.collect::<Vec<_>>())?, &settings)?;

    mesh.set_area(ROAD, Area::new(0.6, 0))?;
    mesh.set_area(SWAMP, Area::new(4.0, 0))?;
    let mut rng = Rng::new(1);
    for bridge in 0..rows / BRIDGE_EVERY {
        let z = f64::from(bridge * BRIDGE_EVERY + 3) * SQUARE;
        mesh.paint_area(Shape::cuboid([WIDTH / 2.0, -3.0, z], [WIDTH - 80.0, 6.0, 6.0], 0.0)?, ROAD)?;
        for x in [0.25, 0.4, 0.62, 0.75].map(|share| share * WIDTH + rng.between(-5.0, 5.0)) {
            mesh.paint_area(Shape::cylinder([x, -3.0, z - 2.5 * SQUARE], rng.between(5.0, 9.0), 6.0)?, SWAMP)?;
        }
    }
    Ok(mesh)
}
