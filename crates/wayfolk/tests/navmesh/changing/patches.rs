//! Snapshots that are restored on a map that has been patched.

use wayfolk::grid::GridSettings;
use wayfolk::{AgentDef, Grid, Order, SnapshotError, World};

use crate::navmesh::scenes::Scene;

#[test]
fn only_the_agent_under_a_new_wall_is_moved_and_all_go_on() {
    let mut scene = Scene::default();
    let mut world = World::new(scene.floor([0.0, 20.0], [0.0, 10.0], 0.0).baked());
    let ids = [2.0, 10.5].map(|x| world.spawn(AgentDef::at([x, 0.0, 5.0])).unwrap());
    for id in ids {
        world.order(id, Order::go_to([18.0, 0.0, 5.0])).unwrap();
    }
    let snapshot = world.snapshot();
    let mut world = World::new(scene.block([8.0, 12.0], [2.0, 8.0], [0.0, 5.0]).baked());
    assert_eq!(world.restore(&snapshot, &[]), Err(SnapshotError::OtherMap));
    let moved = world.restore_patched(&snapshot, &[]).unwrap().displaced;
    assert!(
        moved.len() == 1 && moved[0].agent == ids[1] && moved[0].to.distance([12.4, 0.0, 5.0].into()) < 0.1,
        "{moved:?}"
    );
    world.step(20.0).unwrap();
    assert!(world.agents().all(|agent| agent.position().x == 18.0));
}

#[test]
fn an_agent_under_a_new_building_or_crate_goes_beside_it_and_onto_it_only_if_nothing_else_is_near() {
    for (half, top, expected) in
        [(5.0, 3.5, [4.4, 0.0]), (5.0, 1.2, [4.4, 0.0]), (3.0, 0.7, [2.4, 0.0]), (35.0, 2.0, [0.0, 2.0])]
    {
        let mut scene = Scene::default();
        let mut rebaked = World::new(scene.floor([-40.0, 40.0], [-40.0, 40.0], 0.0).baked());
        let id = rebaked.spawn(AgentDef::at([1.0, 0.0, 0.0])).unwrap();
        let mut patched = World::new(scene.block([-half, half], [-half, half], [0.0, top]).baked());
        assert_eq!(patched.restore_patched(&rebaked.snapshot(), &[]).unwrap().displaced.len(), 1);
        let tiles = patched.map().tiles(wayfolk::TileRange::ALL);
        rebaked.edit_map(|mesh| mesh.load_tiles(&tiles).unwrap());
        rebaked.step(0.1).unwrap();
        for world in [&patched, &rebaked] {
            let at = world.agent(id).unwrap().position();
            assert!(at.distance([1.0 + expected[0], expected[1], 0.0].into()) < 0.2, "{half} by {top}: {at}");
        }
    }
}

#[test]
fn a_cell_that_the_game_blocked_stays_blocked_on_a_wider_grid_that_blocks_it_too() {
    let mut world = World::new(Grid::from_rows(&GridSettings::cells(3, 2), &[[0, 0, 0], [0, 0, 0]]).unwrap());
    world.edit_map(|grid| _ = (grid.block_cell([1, 1]), grid.block_cell([2, 1])));
    let mut patched = World::new(Grid::from_rows(&GridSettings::cells(4, 2), &[[1, 0, 0, 0], [0, 1, 0, 0]]).unwrap());
    patched.restore_patched(&world.snapshot(), &[]).unwrap();
    let cells = [[0, 0], [1, 0], [1, 1], [2, 1], [3, 1]].map(|cell| patched.map().is_walkable(cell));
    assert_eq!(cells, [false, true, false, false, true]);
}
