//! A warm query allocates nothing.
#![allow(unsafe_code, reason = "an allocator cannot be counted without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use wayfolk::{Method, PathOptions, Rng, Searcher};

#[allow(dead_code, reason = "shared with the other navmesh tests")]
#[path = "navmesh/scenes.rs"]
mod scenes;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes straight to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warm_query_allocates_nothing() {
    let mut scene = scenes::Scene::placed(0.3, [0.0; 3]);
    scene.floor([-20.0, 20.0], [-20.0, 20.0], 0.0).ramp([0.0, 9.0], [14.0, 18.0], [0.0, 3.0]);
    for (x, z) in (0..25).map(|block| (f64::from(block % 5) * 6.0 - 17.0, f64::from(block / 5) * 6.0 - 17.0)) {
        scene.block([x, x + 3.0], [z, z + 3.0], [0.0, 2.0]);
    }
    let (mesh, mut searcher) = (scene.baked(), Searcher::new());
    let view = mesh.view();
    let mut count_allocations = || {
        let (before, mut rng) = (ALLOCATIONS.get(), Rng::new(1));
        for number in 0..400 {
            let [from, to] = [0; 2].map(|_| view.random_point(&mut rng).unwrap());
            let mut options = PathOptions::default();
            options.method = [Method::Shortest, Method::Corridor][number % 2];
            (options.follow_ground, options.list_polygons) = (true, true);
            searcher.path(view, from.position(), to.position(), &options);
            searcher.path_to_nearest(view, from, &[to.point(), to.point() * 9.0], &options);
            searcher.nearest_wall(view, from, 5.0);
            searcher.random_point_near(view, from, 5.0, &mut rng);
            view.raycast(view.slide(from, to.point() - from.point()), to);
        }
        ALLOCATIONS.get() - before
    };
    assert!(count_allocations() > 0, "the first round has to grow the searcher");
    assert_eq!(count_allocations(), 0);
}
