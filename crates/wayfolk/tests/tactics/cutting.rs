//! The builder's question, against building.

use wayfolk::{Body, Outcome, Rng, Shape};

use super::field;

#[test]
fn would_cut_agrees_with_adding_the_obstacle_and_changes_nothing() {
    let mut mesh = field([0.0, 0.0, 30.0, 12.0], &[[10.0, 0.0, 11.0, 8.0], [20.0, 3.0, 21.0, 12.0]]);
    let (mut rng, mut cuts, places) = (Rng::new(4), 0, [[1.5, 1.5], [15.0, 10.9], [28.5, 10.5]]);
    let bodies = [0.4, 0.9].map(|radius| Body::new(radius, mesh.body().height));
    bodies.into_iter().for_each(|body| mesh.prepare(body).unwrap());
    let before = (mesh.revision(), mesh.to_bytes());
    for body in bodies.into_iter().cycle().take(300) {
        let shape =
            Shape::cylinder([rng.between(5.0, 25.0), rng.between(0.0, 7.5)], rng.between(0.3, 2.0), 2.0).unwrap();
        let mut built = mesh.clone();
        built.add_obstacle(shape.clone()).unwrap();
        let is_cut = places[1..]
            .iter()
            .any(|&place| built.view_for(body).unwrap().path(places[0], place).outcome() != Outcome::Complete);
        assert_eq!(mesh.would_cut(&shape, body, &places).unwrap(), is_cut, "{shape:?}");
        cuts += u32::from(is_cut);
    }
    assert!((10..150).contains(&cuts), "{cuts}");
    assert!(mesh.would_cut(&Shape::cylinder([15.0, 10.9], 0.3, 2.0).unwrap(), bodies[0], &places).unwrap());
    assert!(before == (mesh.revision(), mesh.to_bytes()));
}
