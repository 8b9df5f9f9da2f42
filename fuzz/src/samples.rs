//! Small maps and worlds with something of everything, and the seeds that are made from them.

use wayfolk::behavior::steering::Replanning;
use wayfolk::behavior::{BoundTree, Tree};
use wayfolk::grid::GridSettings;
use wayfolk::import::{self, Format};
use wayfolk::markup::{Brush, Markable, Tip};
use wayfolk::{
    Agent, AgentDef, AgentId, Area, Avoidance, BakeSettings, Body, Grid, Level, Link, LinkKind, Map, NavMesh, Order,
    Scene, Shape, Surface, TileRange, World,
};

use crate::stored::HEADER_LENGTH;

const YARD: &str = include_str!("../seeds/obj/yard.obj");
const GUARD: &str = include_str!("../seeds/tree/guard.mdsl");
const ROWS: &str = include_str!("../seeds/text-map/rows.txt");

fn level() -> Level {
    import::bytes(YARD.as_bytes(), Format::Obj, &Default::default(), |_| unreachable!()).unwrap().level
}

pub fn mesh() -> NavMesh {
    let mut settings = BakeSettings::default();
    (settings.cell, settings.threads) = (Some(0.4), 1);
    wayfolk::bake(&level(), &settings).unwrap()
}

pub fn grid() -> Grid {
    let rows: Vec<_> = ROWS.lines().map(str::as_bytes).collect();
    let settings = GridSettings::cells(rows[0].len() as u32, rows.len() as u32).origin([0.0, 0.0]);
    Grid::from_fn(&settings, |[x, z]| rows[z as usize][x as usize] == b'#').unwrap()
}

pub fn surface() -> Surface {
    Surface::build(&level(), &Default::default()).unwrap()
}

fn brush() -> Brush {
    Brush::new("wet", Tip::Sphere { radius: 0.6 }).with("depth", 2).area(1)
}

fn furnish(mesh: &mut NavMesh) {
    mesh.add_obstacle(Shape::cylinder([5.0, 0.0, 1.0], 0.3, 1.0).unwrap()).unwrap();
    mesh.add_door(Shape::cuboid([1.0, 0.0, 4.0], [1.0, 2.0, 0.2], 0.3).unwrap(), false).unwrap();
    mesh.add_link(Link::new(LinkKind::Jump, [1.0, 0.0, 1.0], [5.0, 0.0, 5.0]).both_ways()).unwrap();
    mesh.set_area(1, Area::new(3.0, 0)).unwrap();
    mesh.paint(&brush(), &[[1.0, 0.0, 2.0]]).unwrap();
}

pub fn guard<M: Map + 'static>(world: &World<M>) -> BoundTree<Agent, Scene<M>> {
    Tree::from_mdsl(GUARD).and_then(|tree| tree.bind(&world.leaves())).unwrap()
}

pub fn lone_guard<M: Map + 'static>(map: M) -> (World<M>, AgentId) {
    let mut world = World::new(map);
    let thief = world.spawn(AgentDef::at([5.5, 0.0, 5.5]).avoid(Avoidance::Crowd)).unwrap();
    let id = world.spawn(AgentDef::at([0.5, 0.0, 0.5]).with("target", thief).sight_range(4)).unwrap();
    world.set_tree(id, &guard(&world)).unwrap();
    world.runner_mut(id).unwrap().set_replanning(Some(Replanning::default()));
    (world, id)
}

fn busy<M: Map + 'static>(map: M, edit: impl FnOnce(&mut M)) -> Vec<u8> {
    let (mut world, guard) = lone_guard(map);
    let [near, far] = [[1.5, 0.0, 0.5], [5.5, 0.0, 4.5]];
    let orders = [
        Order::go_to(far),
        Order::patrol([near, far]),
        Order::wander(near, 2),
        Order::follow(guard),
        Order::flee(guard),
    ];
    for (x, order) in (1..).zip(orders) {
        let avoidance = if x == 3 { Avoidance::sidestep() } else { Avoidance::Crowd };
        let id = world.spawn(AgentDef::at([f64::from(x) + 0.5, 0.0, 0.5]).avoid(avoidance)).unwrap();
        world.order(id, order).unwrap();
    }
    world.edit_map(edit);
    world.make_noise(far, 9).unwrap();
    world.sight_obstacles_mut().add_circle(far, 0.5).unwrap();
    (0..8).for_each(|_| world.step(0.1).unwrap());
    world.snapshot().to_bytes()
}

fn bodies<const N: usize>(files: [Vec<u8>; N]) -> Vec<Vec<u8>> {
    files.map(|file| file[HEADER_LENGTH..].to_vec()).into()
}

pub fn detour() -> Vec<Vec<u8>> {
    let solo = include_bytes!("../../crates/wayfolk-import/tests/fixtures/detour/solo_navmesh.bin");
    let tiled = include_bytes!("../../crates/wayfolk-import/tests/fixtures/detour/all_tiles_navmesh.bin");
    // The one tile of the first follows the set's header and its own.
    vec![solo.to_vec(), solo[48..].to_vec(), tiled.to_vec()]
}

pub fn glb() -> Vec<Vec<u8>> {
    vec![wayfolk::export::glb(&level()).unwrap()]
}

pub fn meshes() -> Vec<Vec<u8>> {
    let [mut bare, mut furnished, mut indexed] = [(); 3].map(|()| mesh());
    furnish(&mut furnished);
    furnished.prepare(Body::new(0.1, 1.0)).unwrap();
    [&mut bare, &mut indexed].into_iter().for_each(NavMesh::strip_notes);
    indexed.build_index(&Default::default()).unwrap();
    let tiles = mesh().tiles(TileRange::new([-1, -1], [0, 0]));
    bodies([bare.to_bytes(), furnished.to_bytes(), indexed.to_bytes(), tiles.to_bytes()])
}

pub fn grids() -> Vec<Vec<u8>> {
    let [mut costly, mut indexed] = [(); 2].map(|()| grid());
    costly.set_cost([1, 1], 3.0).unwrap();
    costly.prepare_radius(0.9).unwrap();
    indexed.build_index(&Default::default()).unwrap();
    let voxels = include_bytes!("../../crates/wayfolk/tests/fixtures/voxels-1.way");
    bodies([costly.to_bytes(), indexed.to_bytes(), voxels.to_vec()])
}

pub fn surfaces() -> Vec<Vec<u8>> {
    let mut marked = surface();
    marked.paint(&brush(), &[[1.0, 0.0, 2.0]]).unwrap();
    bodies([marked.to_bytes(), brush().to_bytes()])
}

pub fn airspaces() -> Vec<Vec<u8>> {
    let mut settings = wayfolk::air::AirSettings::default();
    settings.cell = Some(3.0);
    let mut air = wayfolk::Airspace::new(&level(), &settings).unwrap();
    air.add_obstacle(Shape::cylinder([2.0, 0.0, 2.0], 0.5, 3.0).unwrap());
    bodies([air.to_bytes(), air.added_to(&mesh().to_bytes()).unwrap()])
}

pub fn snapshots() -> Vec<Vec<u8>> {
    bodies([
        busy(mesh(), furnish),
        busy(mesh(), |mesh| mesh.unload_tiles(TileRange::new([-1, -1], [-1, 0]))),
        busy(grid(), |grid| grid.set_cost([1, 1], 3.0).map(|()| grid.block_cell([0, 3])).unwrap()),
        busy(surface(), |surface| _ = surface.paint(&brush(), &[[1.0, 0.0, 2.0]])),
    ])
}

/// Without their checksums.
pub fn runners() -> Vec<Vec<u8>> {
    let (mut world, guard) = lone_guard(grid());
    let mut state = || {
        world.step(0.4).unwrap();
        let saved = world.runner(guard).unwrap().save();
        saved[..saved.len() - 8].to_vec()
    };
    (0..8).map(|_| state()).collect()
}

/// Those that the seeds of scenarios name.
pub fn scenario_files() -> [(&'static str, Vec<u8>); 5] {
    let subtree = ("b.mdsl", "root { wait [100] }".into());
    [subtree, ("a.way", mesh().to_bytes()), ("a.obj", YARD.into()), ("a.txt", ROWS.into()), ("a.mdsl", GUARD.into())]
}

/// A Tiled map whose walls come from a class, with each kind of file that can define one after a zero byte.
pub fn tiled_projects() -> Vec<Vec<u8>> {
    let map = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
        <objectgroup name="Props"><object type="Crate" x="8" y="0" width="8" height="8"/></objectgroup></map>"#;
    let project = r#"{"objectTypesFile": "types.xml", "propertyTypes": [
        {"name": "Crate", "type": "class", "members": [{"name": "body", "propertyType": "Body", "value": {}}]},
        {"name": "Body", "type": "class", "members": [{"name": "solid", "value": true}]}]}"#;
    let types = r#"<objecttypes><objecttype name="Crate"><property name="solid" default="true"/></objecttype>
        </objecttypes>"#;
    [project, types].map(|classes| format!("{map}\0{classes}").into_bytes()).into()
}
