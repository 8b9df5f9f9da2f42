//! A flat village of polygons: houses with beds, workshops with benches, and a square with stalls and seats.

use std::error::Error;

use wayfolk::markup::{Brush, Markable, Tip};
use wayfolk::{DVec3, FloorPlan, NavMesh, OpensFor, PlanSettings, Shape, Value};

pub const SIZE: [f64; 2] = [130.0, 96.0];
/// A building's half width and half depth, and half the width of its doorway.
const HALF: [f64; 2] = [6.5, 4.0];
const DOORWAY: f64 = 1.0;

/// The middle of each, the name of its slots, and the direction in z of its door.
fn buildings() -> impl Iterator<Item = ([f64; 2], &'static str, f64)> {
    let rows = [(8.0, "bed", 1.0), (24.0, "bench", 1.0), (72.0, "bench", -1.0), (88.0, "bed", -1.0)];
    rows.into_iter()
        .flat_map(|(z, name, door)| (0..7).map(move |column| ([11.0 + 18.0 * f64::from(column), z], name, door)))
}

pub fn build() -> Result<NavMesh, Box<dyn Error>> {
    let mut plan = FloorPlan::new();
    plan.add_floor([[0.0, 0.0], [SIZE[0], 0.0], SIZE, [0.0, SIZE[1]]]);
    for ([x, z], _, door) in buildings() {
        let [front, back] = [z + door * HALF[1], z - door * HALF[1]];
        let [left, right] = [x - HALF[0], x + HALF[0]];
        plan.add_thin_wall([
            [x - DOORWAY, front],
            [left, front],
            [left, back],
            [right, back],
            [right, front],
            [x + DOORWAY, front],
        ]);
    }
    let mut mesh = NavMesh::from_polygons(&plan, &PlanSettings::for_radius(0.3))?;
    for ([x, z], name, door) in buildings() {
        let id = mesh.add_door(Shape::cuboid([x, z + door * HALF[1]], [2.0 * DOORWAY, 2.0, 0.2], 0.0)?, false)?;
        mesh.set_door_opens_for(id, OpensFor::All)?;
        // One row along the back wall, and one along the front on each side of the door.
        let back = (0..12).map(|slot| DVec3::new(x - 5.5 + f64::from(slot), 0.0, z - door * 3.4));
        let front = (0..10_u32).map(|slot| {
            DVec3::new(x + (2.0 + f64::from(slot / 2)) * [-1.0, 1.0][slot as usize % 2], 0.0, z + door * 3.4)
        });
        mark(&mut mesh, name, [x, z - door * 3.4], Value::List(back.map(Value::from).collect()), -door)?;
        mark(&mut mesh, name, [x + 4.0, z + door * 3.4], Value::List(front.map(Value::from).collect()), door)?;
    }
    for x in (0..8).map(|column| 9.0 + 16.0 * f64::from(column)) {
        mesh.add_obstacle(Shape::cuboid([x, 38.0], [3.0, 1.0, 1.0], 0.0)?)?;
        mark(&mut mesh, "stall", [x, 39.0], 3, -1.0)?;
        mark(&mut mesh, "seat", [x, 58.0], 8, -1.0)?;
    }
    Ok(mesh)
}

fn mark(
    mesh: &mut NavMesh,
    name: &str,
    at: [f64; 2],
    slots: impl Into<Value>,
    facing: f64,
) -> Result<(), Box<dyn Error>> {
    let brush =
        Brush::new(name, Tip::Sphere { radius: 0.3 }).with("slots", slots.into()).with("facing", DVec3::Z * facing);
    mesh.paint(&brush, &[at])?;
    Ok(())
}
