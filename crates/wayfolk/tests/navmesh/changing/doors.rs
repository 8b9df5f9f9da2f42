//! Doors that open for some travelers, against a mesh on which the game has opened just those.

use wayfolk::{ChangeError, DVec3, DoorRule, Filter, Link, LinkKind, Map, NavMesh, OpensFor, Rng, Searcher, Traveler};

use super::{random_point, random_shape, slab};
use crate::navmesh::scenes::Scene;

/// Door `n` opens for nobody, all, guards, or cooks and guards, by `n % 4`.
fn furnished(rng: &mut Rng) -> NavMesh {
    let mut mesh = Scene::default().floor([0.0, 30.0], [0.0, 30.0], 0.0).baked();
    let kinds = [OpensFor::Nobody, OpensFor::All, OpensFor::names(["guard"]), OpensFor::names(["guard", "cook"])];
    for opens_for in kinds.into_iter().cycle().take(40) {
        let base = random_point(rng, 30.0);
        let door = mesh.add_door(random_shape(rng, base, 7.0), false).unwrap();
        mesh.set_door_opens_for(door, opens_for).unwrap();
    }
    mesh
}

#[test]
fn a_door_that_opens_for_a_traveler_is_as_an_open_one() {
    let mut rng = Rng::new(2);
    let mesh = NavMesh::from_bytes(&furnished(&mut rng).to_bytes()).unwrap();
    let mut searcher = Searcher::new();
    for (filter, rule, passed) in [
        (Filter::new(), DoorRule::Keyed, &[1][..]),
        (Filter::new().key("cook"), DoorRule::Keyed, &[1, 3]),
        (Filter::new().key("guard"), DoorRule::Keyed, &[1, 2, 3]),
        (Filter::new(), DoorRule::Openable, &[1, 2, 3]),
        (Filter::new(), DoorRule::All, &[0, 1, 2, 3]),
    ] {
        let mut opened = mesh.clone();
        for door in mesh.volumes() {
            opened.set_door_opens_for(door.id, OpensFor::Nobody).unwrap();
            opened.set_door_open(door.id, passed.contains(&(door.id.number() % 4))).unwrap();
        }
        for _ in 0..100 {
            let [from, to] = [0; 2].map(|_| random_point(&mut rng, 30.0));
            let answers = |mesh: &NavMesh, traveler: Traveler<'_>, searcher: &mut Searcher| {
                let from = mesh.locate(traveler, from)?;
                let (mut route, mut walls) = (Vec::new(), Vec::new());
                let outcome = mesh.plan(searcher, traveler, from, to, &mut route);
                mesh.walls_near(searcher, traveler, from, 3.0, &mut walls);
                let is_reachable =
                    mesh.locate(traveler, to).map(|to| mesh.agent_view(traveler).unwrap().is_reachable(from, to));
                let walks = (mesh.slide(traveler, from, to - from.point()), mesh.cast(traveler, from, to));
                Some((outcome, route, walls, is_reachable, walks, mesh.is_clear(traveler, from, to)))
            };
            assert_eq!(
                answers(&mesh, Traveler::new(mesh.body(), &filter).passing(rule), &mut searcher),
                answers(&opened, mesh.body().into(), &mut Searcher::new())
            );
        }
    }
}

#[test]
fn a_walk_meets_the_doors_that_small_steps_along_it_do() {
    let mut rng = Rng::new(3);
    let mesh = furnished(&mut rng);
    let (traveler, doors) = (Traveler::from(mesh.body()), mesh.features().doors.unwrap());
    assert!(doors.has_openable());
    for round in 0..100 {
        let from = random_point(&mut rng, 30.0);
        let to = if round % 10 == 0 { from } else { random_point(&mut rng, 30.0) };
        let mut spans = Vec::new();
        doors.along(traveler, from, to, &mut |span| spans.push(span));
        for door in mesh.volumes() {
            let first_within = |radius| {
                let mut distances = (0..=500).map(|step| from.distance(to) * f64::from(step) / 500.0);
                distances.find(|&distance| door.shape.horizontal_distance(from.move_towards(to, distance)) <= radius)
            };
            match spans.iter().find(|span| span.door == door.id) {
                Some(span) => {
                    assert!((span.enter - first_within(0.4).unwrap()).abs() < 0.1);
                    assert_eq!(span.opens, door.opens_for == OpensFor::All);
                }
                None => assert_eq!(first_within(0.39), None),
            }
        }
        doors.along(traveler, from + DVec3::Y * 5.0, to + DVec3::Y * 5.0, &mut |_| panic!("that is another storey"));
    }
}

#[test]
fn a_door_across_a_link_stops_only_those_with_no_key() {
    let mut mesh = Scene::default().floor([0.0, 8.0], [0.0, 8.0], 0.0).floor([12.0, 20.0], [0.0, 8.0], 0.0).baked();
    mesh.add_link(Link::new(LinkKind::Jump, [7.0, 0.0, 4.0], [13.0, 0.0, 4.0])).unwrap();
    let door = mesh.add_door(slab([9.9, 10.1], [0.0, 8.0]), false).unwrap();
    for (opens_for, expected) in
        [(OpensFor::names(["guard"]), [false, true]), (OpensFor::All, [true; 2]), (OpensFor::Nobody, [false; 2])]
    {
        mesh.set_door_opens_for(door, opens_for).unwrap();
        let crosses = |filter: Filter| {
            mesh.view().with_filter(&filter).path([2.0, 4.0], [18.0, 4.0]).outcome() == wayfolk::Outcome::Complete
        };
        assert_eq!([Filter::new(), Filter::new().key("guard")].map(crosses), expected);
    }
}

#[test]
fn keys_and_capacities_are_saved_and_a_file_without_them_is_as_it_was() {
    let mut mesh = Scene::default().floor([0.0, 20.0], [0.0, 8.0], 0.0).baked();
    let mut restored = mesh.clone();
    let door = mesh.add_door(slab([9.9, 10.1], [0.0, 4.0]), false).unwrap();
    let (plain, link) = (mesh.to_bytes(), Link::new(LinkKind::Jump, [2.0, 6.0], [6.0, 6.0]));
    assert_eq!(mesh.add_link(link.capacity(0)), Err(ChangeError::NoCapacity));
    let id = mesh.add_link(link.capacity(3)).unwrap();
    mesh.set_door_opens_for(door, OpensFor::names(["guard", "cook", "guard"])).unwrap();
    restored.restore_changes(&mesh.save_changes()).unwrap();
    for copy in [NavMesh::from_bytes(&mesh.to_bytes()).unwrap(), restored] {
        assert_eq!(copy.volume(door).unwrap().opens_for, OpensFor::names(["cook", "guard"]));
        assert_eq!(copy.link(id).unwrap().capacity, Some(3));
    }
    assert_eq!((plain[8], mesh.to_bytes()[8]), (1, 3));
    mesh.remove_link(id).unwrap();
    mesh.set_door_opens_for(door, OpensFor::Nobody).unwrap();
    assert_eq!(mesh.to_bytes(), plain);
}
