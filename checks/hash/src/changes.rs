//! Seeded volumes and links, and a tile that goes and comes back.

use wayfolk::{Link, LinkKind, NavMesh, Rng, Shape, TileRange};

pub fn applied_to(mut mesh: NavMesh) -> NavMesh {
    let mut rng = Rng::new(5);
    for number in 0..24 {
        let [base, other] = [(); 2].map(|()| mesh.view().random_point(&mut rng).expect("the view has ground"));
        let size = rng.between(0.2, 1.5);
        let shape = match number % 3 {
            0 => Shape::cylinder(base, size / 2.0, 1.0),
            _ => Shape::cuboid(base, [size, 1.0, 1.0], rng.between(0.0, 6.0)),
        };
        let shape = shape.expect("the sizes are above 0");
        match number % 8 {
            0..3 => mesh.add_obstacle(shape).map(drop),
            3 => mesh.add_door(shape, number > 8).map(drop),
            4 => mesh.add_link(Link::new(LinkKind::Teleporter, base, other).cost(2.0)).map(drop),
            _ => mesh.paint_area(shape, 1 + number % 2).map(drop),
        }
        .expect("the change is valid");
    }
    let tiles = mesh.tiles(TileRange::new([0, 0], [0, 0]));
    mesh.unload_tiles(tiles.range());
    mesh.load_tiles(&tiles).expect("they are its own");
    mesh
}
