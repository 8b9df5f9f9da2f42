//! One hash of a baked map, changes to it, a grid, a surface, queries on them and a busy world, which must be the
//! same on every platform and thread count. A second is of a small scene that C can play too.

mod changes;
mod grid;
mod harbour;
mod level;
mod surface;
mod tactics;
mod town;
mod yard;

use wayfolk::import::{self, Format, ImportSettings};
use wayfolk::{
    BakeError, BakeSettings, Body, Filter, Method, NavMesh, Outcome, PathOptions, Rng, Searcher, Snapshot, View,
};
use wayfolk_core::StableHasher;

pub use self::yard::hash_of_yard;

const LARGE_BODY: Body = Body::new(0.9, 2.5);

/// Bakes the level, after a trip through GLB so that the importer runs on each platform too.
pub fn bake(threads: usize) -> NavMesh {
    let file = wayfolk::export::glb(&level::generate()).expect("the level is small");
    let no_buffers = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let model = import::bytes(&file, Format::Gltf, &ImportSettings::default(), no_buffers).expect("the level reads");
    let mut settings = BakeSettings::default();
    settings.threads = threads;
    // A refusal must leave the module usable, where a panic or a failed allocation would not.
    let mut too_fine = settings.clone();
    (too_fine.cell, too_fine.max_columns) = (Some(0.002), 1 << 20);
    assert!(matches!(wayfolk::bake(&model.level, &too_fine), Err(BakeError::TooLarge { .. })));
    let mut mesh = wayfolk::bake(&model.level, &settings).expect("the level bakes");
    mesh.prepare(LARGE_BODY).expect("the bake serves a large body");
    assert!(mesh.tile_count() >= 4, "the level must have seams");
    mesh
}

#[unsafe(no_mangle)]
pub extern "C" fn hash_of_everything(threads: usize) -> u64 {
    let mesh = bake(threads);
    let mut hasher = StableHasher::default();
    hasher.bytes(&mesh.to_bytes());
    hash_queries(mesh.view(), &mut hasher);
    hash_queries(mesh.view_for(LARGE_BODY).expect("it was prepared"), &mut hasher);
    hash_town(&mesh, threads, &mut hasher);
    tactics::hash_steps(mesh.clone(), &mut hasher);
    let mut indexed = mesh.clone();
    indexed.build_index(&Default::default()).expect("it has no costs");
    hasher.bytes(&indexed.to_bytes());
    hash_queries(indexed.view(), &mut hasher);
    let changed = changes::applied_to(mesh);
    hasher.bytes(&changed.to_bytes());
    hash_queries(changed.view(), &mut hasher);
    hash_queries(changed.view().with_filter(&Filter::new().cost(1, 3.0).cost(2, 0.5)), &mut hasher);
    grid::hash_queries(&mut hasher);
    surface::hash_walks(&mut hasher);
    harbour::hash_voyage(&mut hasher);
    hasher.finish()
}

/// Halfway, a new world takes over from a snapshot.
#[cfg_attr(target_arch = "wasm32", allow(unused_variables))]
fn hash_town(mesh: &NavMesh, threads: usize, hasher: &mut StableHasher) {
    let (level, mut saved) = (level::generate(), None::<Vec<u8>>);
    for ticks in [0..town::TICKS / 2, town::TICKS / 2..town::TICKS] {
        let mut town = town::Town::empty(&level, mesh.clone());
        #[cfg(not(target_arch = "wasm32"))]
        town.world.set_threads(threads);
        if let Some(bytes) = &saved {
            let snapshot = Snapshot::from_bytes(bytes).expect("it was just written");
            town.world.restore(&snapshot, &town.trees).expect("it is of this map");
        }
        for tick in ticks {
            town.play(tick);
            hasher.integer(town.world.state_hash());
        }
        hasher.bytes(saved.insert(town.world.snapshot().to_bytes()));
    }
}

fn hash_queries(view: View, hasher: &mut StableHasher) {
    let (mut rng, mut searcher) = (Rng::new(3), Searcher::new());
    let mut paths_between_storeys = 0;
    for query in 0..400 {
        let [from, to] = [(); 2].map(|()| view.random_point(&mut rng).expect("the view has ground"));
        let mut options = PathOptions::default();
        options.method = if query % 4 == 0 { Method::Corridor } else { Method::Shortest };
        options.follow_ground = query % 3 == 0;
        let path = searcher.path(view, from, to, &options);
        hasher.bytes(path.outcome().name().as_bytes());
        hasher.number(path.length());
        path.points().iter().flat_map(|point| point.to_array()).for_each(|value| hasher.number(value.into()));

        let stops = [view.slide(from, to.point() - from.point()), view.raycast(from, to).end];
        stops.iter().flat_map(|place| place.point().to_array()).for_each(|value| hasher.number(value));
        let rise = (to.position().y - from.position().y).abs();
        paths_between_storeys += u32::from(path.outcome() == Outcome::Complete && rise > level::UPPER_STOREY - 0.5);
    }
    assert!(paths_between_storeys >= 20, "the paths must use the ramps");
}
