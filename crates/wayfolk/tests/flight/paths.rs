//! Flights: clear, short, for any size, within limits and round obstacles.

use wayfolk::air::{AirError, AirSettings, Searcher};
use wayfolk::{
    Airspace, Body, Cause, DVec3, Explain, Filter, Level, NavMesh, Outcome, Rng, Shape, Shortfall, Traveler, Up,
};

use super::truth::assert_clear;
use super::voxels::Course;
use super::{air_of, hall};
use crate::common::{data_folder, with_checksum};
use crate::navmesh::scenes::{Scene, with};

const ENDS: [DVec3; 2] = [DVec3::new(5.0, 5.0, 2.0), DVec3::new(35.0, 5.0, 2.0)];

/// Where a flight goes through the hall's wall.
fn crossing(points: &[DVec3]) -> DVec3 {
    let leg = points.windows(2).find(|leg| leg[1].x >= 20.0).unwrap();
    leg[0].lerp(leg[1], (20.0 - leg[0].x) / (leg[1].x - leg[0].x))
}

#[test]
fn one_airspace_serves_every_size_and_says_which_would_fit() {
    let (level, mut searcher) = (hall(), Searcher::default());
    let air = air_of(&level);
    for (radius, z) in [(0.05, 3.4..4.6), (0.4, 3.4..4.6), (0.55, 3.4..4.6), (0.65, 13.5..16.5), (1.3, 13.5..16.5)] {
        let flight = searcher.path(&air, Body::flying(radius), ENDS[0], ENDS[1]);
        assert_eq!(flight.outcome(), Outcome::Complete, "{radius}");
        assert!(z.contains(&crossing(flight.points()).z), "{radius}: {flight:?}");
        assert_clear(&level, flight.points(), radius.into());
    }
    let flight = searcher.path(&air, Body::flying(1.6), ENDS[0], ENDS[1]);
    assert_eq!(flight.outcome(), Outcome::Partial(Shortfall::TooNarrow));
    assert_clear(&level, flight.points(), 1.6);
    let why = air.explain(Body::flying(1.6).into(), ENDS[0], ENDS[1]).unwrap();
    assert!(why.cause == Cause::TooNarrow && why.at.distance(DVec3::new(20.0, 1.5, 15.0)) < 2.5, "{why:?}");
    assert!((1.3..=1.5).contains(&why.radius.unwrap()), "{why:?}");
    assert_eq!(air.explain(air.body().into(), ENDS[0], DVec3::Y * 50.0).unwrap().cause, Cause::OutsideAirspace);
}

#[test]
fn flights_among_random_blocks_are_clear_and_smooth() {
    for seed in 0..6 {
        let (mut rng, mut scene) = (Rng::new(seed), Scene::default());
        scene.floor([0.0, 40.0], [0.0, 20.0], 0.0);
        for _ in 0..60 {
            scene.angle = rng.between(0.0, 3.0);
            scene.shift = DVec3::new(rng.between(4.0, 36.0), rng.between(0.0, 8.0), rng.between(0.0, 20.0));
            scene.block([0.0, rng.between(0.1, 5.0)], [0.0, rng.between(0.1, 2.0)], [0.0, rng.between(0.1, 5.0)]);
        }
        let (air, mut searcher) = (air_of(&scene.level), Searcher::default());
        for _ in 0..20 {
            let [from, to] = [0.0, 40.0].map(|x| DVec3::new(x, rng.between(1.0, 9.0), rng.between(0.0, 20.0)));
            let radius = rng.between(0.1, 0.7) as f32;
            let flight = searcher.path(&air, Body::flying(radius), from, to);
            assert_eq!(flight.outcome(), Outcome::Complete, "{seed}: {from} to {to} at {radius}");
            assert_clear(&scene.level, flight.points(), radius.into());
            let bend = |it: &[DVec3]| (it[1] - it[0]).normalize().dot((it[2] - it[1]).normalize());
            assert!(flight.points().windows(3).all(|corner| bend(corner) > 0.5), "{seed}: {flight:?}");
        }
    }
}

#[test]
fn a_flight_keeps_to_a_band_over_a_hill_and_inside_a_box() {
    let mut scene = Scene::default();
    scene.ramp([0.0, 20.0], [0.0, 20.0], [0.0, 6.0]).ramp([20.0, 40.0], [0.0, 20.0], [6.0, 0.0]);
    let (air, mut searcher, band) = (air_of(&scene.level), Searcher::default(), Filter::new().altitude(1, 2.5));
    let flight = searcher.path(&air, Traveler::new(air.body(), &band), [1.0, 2.0, 5.0], [39.0, 2.0, 15.0]);
    assert_eq!(flight.outcome(), Outcome::Complete);
    for leg in flight.points().windows(2) {
        for point in (0..=100).map(|part| leg[0].lerp(leg[1], f64::from(part) / 100.0)) {
            assert!((0.9..2.6).contains(&(point.y - 6.0 + 0.3 * (point.x - 20.0).abs())), "{point}");
        }
    }

    let (air, pool) = (air_of(&hall()), Filter::new().inside([0.0; 3], [40.0, 2.0, 20.0]));
    let flight = searcher.path(&air, Traveler::new(air.body(), &pool), ENDS[0].with_y(1.0), ENDS[1].with_y(1.0));
    assert!(flight.outcome() == Outcome::Complete && flight.points().iter().all(|point| point.y <= 2.0), "{flight:?}");
    let corner = Filter::new().inside([0.0; 3], [40.0, 2.0, 10.0]);
    let why = air.explain(Traveler::new(air.body(), &corner), ENDS[0].with_y(1.0), ENDS[1].with_y(1.0));
    assert_eq!(why.unwrap().cause, Cause::OutsideLimits);
}

#[test]
fn obstacles_close_windows_and_are_flown_round() {
    let (mut air, cuboid) = (air_of(&hall()), |base: [f64; 3], size: [f64; 3]| Shape::cuboid(base, size, 0).unwrap());
    let shutter = air.add_obstacle(cuboid([20.0, 4.0, 4.0], [1.0, 2.0, 2.0]));
    assert!(crossing(air.path(ENDS[0], ENDS[1]).points()).z > 13.0);
    let gate = air.add_obstacle(cuboid([20.0, 0.0, 15.0], [1.0, 4.0, 4.0]));
    assert_eq!(air.explain(air.body().into(), ENDS[0], ENDS[1]).unwrap().cause, Cause::Obstacle(shutter));

    air.move_obstacle(gate, cuboid([10.0, 0.0, 10.0], [2.0, 10.0, 4.0])).unwrap();
    let flight = air.path([5.0, 5.0, 10.0], [15.0, 5.0, 10.0]);
    assert_clear(&Scene::default().block([9.0, 11.0], [8.0, 12.0], [0.0, 10.0]).level, flight.points(), 0.4);
    assert!(flight.outcome() == Outcome::Complete && flight.length() < 11.7, "{flight:?}");
    air.remove_obstacle(shutter).unwrap();
    assert!(crossing(air.path(ENDS[0], ENDS[1]).points()).z < 5.0);
    assert!(matches!(air.remove_obstacle(shutter), Err(AirError::NoSuchObstacle(_))));
}

#[test]
fn an_airspace_is_stored_alone_or_beside_a_navmesh_and_damage_is_refused() {
    let mut air = air_of(&hall());
    air.add_obstacle(Shape::cylinder([10.0, 0.0, 3.0], 1, 9).unwrap());
    let mesh = wayfolk::bake(&hall(), &Default::default()).unwrap().to_bytes();
    let both = air.added_to(&mesh).unwrap();
    assert_eq!(NavMesh::from_bytes(&both).unwrap().to_bytes(), mesh);
    for bytes in [&both, &air.to_bytes()] {
        let loaded = Airspace::from_bytes(bytes).unwrap();
        assert_eq!((loaded.path(ENDS[0], ENDS[1]), loaded.to_bytes()), (air.path(ENDS[0], ENDS[1]), air.to_bytes()));
    }
    assert!(Airspace::from_bytes(&mesh).is_err() && NavMesh::from_bytes(&air.to_bytes()).is_err());

    let (bytes, mut rng) = (air.to_bytes(), Rng::new(1));
    for nth in 0..400 {
        let mut damaged = bytes.clone();
        let at = if nth < 100 { 24 + nth } else { rng.between(24.0, bytes.len() as f64) as usize };
        damaged[at] = rng.between(0.0, 256.0) as u8;
        if let Ok(loaded) = Airspace::from_bytes(&with_checksum(damaged)) {
            assert!(loaded.path(ENDS[0], ENDS[1]).points().iter().all(|point| point.is_finite()));
        }
    }
}

#[test]
fn bad_settings_are_named() {
    let fault = |level, change: fn(&mut AirSettings)| Airspace::new(level, &with(change)).unwrap_err().to_string();
    let (hall, nothing) = (hall(), Level::new());
    assert!(fault(&hall, |it| it.radius = f32::NAN).contains("`radius`"));
    assert!(fault(&hall, |it| it.bounds = Some([DVec3::ZERO, DVec3::X])).contains("`bounds`"));
    assert!(fault(&hall, |it| (it.cell, it.max_cells) = (Some(0.01), 10_000)).contains("too fine"));
    assert!(fault(&nothing, |_| {}).contains("no triangles"));
}

fn check_course(name: &str, course: &Course) {
    let (mut searcher, mut sum) = (Searcher::default(), 0.0);
    for (ends, length) in &course.trips {
        let flight = searcher.path(&course.air, course.air.body(), course.center(ends[0]), course.center(ends[1]));
        assert_eq!(flight.outcome(), Outcome::Complete, "{name}: {:?}", ends.map(|cell| course.center(cell)));
        assert_clear(&course.level, flight.points(), 0.4);
        sum += flight.length() / (length * course.air.cell());
    }
    println!("{name}: {:.3} of the shortest 26-connected length", sum / course.trips.len() as f64);
    assert!(sum <= course.trips.len() as f64, "{name}");
}

#[test]
fn on_the_voxel_maps_flights_are_clear_and_no_longer_than_the_published_paths() {
    let Some(data) = data_folder() else { return };
    for name in ["Simple", "Complex"] {
        check_course(name, &Course::of_voxel_map(&data.join(format!("grid/voxel/{name}.3dmap")), 50));
    }
}

/// Gives how many have no more than `most` voxels.
fn check_levels(trips: usize, most: u64) -> Option<usize> {
    let (data, listed) = (data_folder()?, include_str!("../levels.tsv").lines());
    let courses = listed.filter_map(|line| line.split_once('\t')).filter_map(|(name, scale)| {
        let level = wayfolk::import::level(data.join("levels").join(name)).unwrap();
        Some((name, Course::of_level(level.converted(Up::Y, scale.parse().unwrap()).unwrap(), trips, most)?))
    });
    Some(courses.map(|(name, course)| check_course(name, &course)).count())
}

#[test]
fn on_the_smaller_public_levels_flights_are_clear_and_no_longer_than_26_connected_paths() {
    assert!(check_levels(15, 1_000_000).is_none_or(|count| count == 5));
}

/// The town has 574 million voxels, which is too many for a voxel grid.
#[test]
#[ignore = "it takes minutes"]
fn so_they_are_on_every_public_level_but_the_town() {
    assert!(check_levels(30, 40_000_000).is_none_or(|count| count == 16));
}

#[test]
fn a_flight_over_a_plain_wall_does_not_veer() {
    let mut ratios = Vec::new();
    for mut scene in (0..8).map(|turn| Scene::placed(0.2 * f64::from(turn), [0.0; 3])) {
        scene.floor([-20.0, 20.0], [-30.0, 30.0], 0.0).block([-1.0, 1.0], [-30.0, 30.0], [0.0, 4.0]);
        let air = Airspace::new(&scene.level, &Default::default()).unwrap();
        for z in [0.0, 4.0, 9.0] {
            // Unrolled, the shortest way over the wall is 17.6 across.
            let flight = air.path(scene.at([-8.0, 1.0, -z]), scene.at([8.0, 1.0, z]));
            ratios.push(flight.length() / DVec3::new(17.6, 0.0, 2.0 * z).length());
        }
    }
    println!("{ratios:.3?}");
    assert!(ratios.iter().all(|ratio| (0.995..1.03).contains(ratio)), "{ratios:.3?}");
}
