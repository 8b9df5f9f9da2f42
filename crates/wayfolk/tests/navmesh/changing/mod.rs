//! One bake for every size, in a world that changes.

mod advice;
mod agents;
pub mod circles;
mod cost_limits;
mod costs;
mod crowded;
mod doors;
mod furnished;
mod generated;
mod layers;
mod links;
mod log;
mod moving_clear;
mod patches;
mod sizes;
mod streaming;
mod units;
mod volumes;
mod why;

use wayfolk::{Body, DVec3, NavMesh, Rng, Shape, View};

use crate::navmesh::scenes::Scene;

/// An upright box between two values of x and two of z, on the ground and 2 high.
fn slab(x: [f64; 2], z: [f64; 2]) -> Shape {
    Shape::cuboid([x[0].midpoint(x[1]), 0.0, z[0].midpoint(z[1])], [x[1] - x[0], 2.0, z[1] - z[0]], 0.0).unwrap()
}

/// An empty scene, turned and shifted at random.
fn posed(rng: &mut Rng) -> Scene {
    Scene::placed(rng.between(0.0, 6.3), [0; 3].map(|_| rng.between(-20.0, 20.0)))
}

fn view_for(mesh: &mut NavMesh, radius: f32, height: f32) -> View<'_> {
    mesh.prepare(Body::new(radius, height)).unwrap();
    mesh.view_for(Body::new(radius, height)).unwrap()
}

/// A flat floor of unit squares, from the origin.
fn squares(width: usize, depth: usize) -> Scene {
    let mut scene = Scene::default();
    scene.squares(&vec![&".".repeat(width)[..]; depth]);
    scene
}

fn random_point(rng: &mut Rng, size: f64) -> DVec3 {
    DVec3::new(rng.between(0.0, size), 0.0, rng.between(0.0, size))
}

/// A cylinder, a turned box or a prism, about `size` across, on `base`.
fn random_shape(rng: &mut Rng, base: DVec3, size: f64) -> Shape {
    let [width, depth] = [0; 2].map(|_| rng.between(0.1, 1.0) * size);
    match rng.next_u64() % 3 {
        0 => Shape::cylinder(base, width / 2.0, 2.0),
        1 => Shape::cuboid(base, [width, 2.0, depth], rng.between(0.0, 6.3)),
        _ => {
            let corner = |side: u8| libm::sincos(f64::from(side) * 1.25 + width);
            let corners =
                [0, 1, 2, 3, 4].map(corner).map(|(sin, cos)| base + DVec3::new(sin * width, 0.0, cos * depth) / 2.0);
            Shape::prism(&corners, 2.0)
        }
    }
    .unwrap()
}
