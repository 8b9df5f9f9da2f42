//! Airspaces and fliers.

mod fliers;
mod paths;
mod truth;
mod voxels;

use wayfolk::Level;

use crate::navmesh::scenes::Scene;

/// A closed hall of 40 × 10 × 20. A wall at x = 20 has a window of 1.2 at z = 4, and one of 3 at z = 15.
fn hall() -> Level {
    let mut scene = Scene::default();
    scene.floor([0.0, 40.0], [0.0, 20.0], 0.0).floor([0.0, 40.0], [0.0, 20.0], 10.0);
    for [z, y] in [
        [[-1.0, 3.4], [0.0, 10.0]],
        [[3.4, 4.6], [0.0, 4.4]],
        [[3.4, 4.6], [5.6, 10.0]],
        [[4.6, 13.5], [0.0, 10.0]],
        [[13.5, 16.5], [3.0, 10.0]],
        [[16.5, 21.0], [0.0, 10.0]],
    ] {
        scene.block([19.8, 20.2], z, y);
    }
    scene.level
}

fn air_of(level: &Level) -> wayfolk::Airspace {
    let mut settings = wayfolk::air::AirSettings::default();
    settings.bounds = Some([[0.0; 3], [40.0, 10.0, 20.0]].map(Into::into));
    wayfolk::Airspace::new(level, &settings).unwrap()
}
