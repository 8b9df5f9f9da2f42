//! A host's own job system.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use wayfolk::{Body, JobSystem, PathOptions, Workers};

use super::scenes::{Scene, settings};

/// Runs its jobs backward, and counts its calls.
struct Backward(Arc<AtomicUsize>);

impl JobSystem for Backward {
    fn threads(&self) -> usize {
        3
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0.fetch_add(1, Ordering::Relaxed);
        (0..count).rev().for_each(job);
    }
}

#[test]
fn bakes_changes_and_batches_run_on_it_and_give_what_one_thread_does() {
    let calls = Arc::new(AtomicUsize::new(0));
    let was_called = || calls.swap(0, Ordering::Relaxed) > 0;
    let workers = Workers::of(Backward(calls.clone()));
    let mut scene = Scene::default();
    scene.floor([0.0, 60.0], [0.0, 60.0], 0.0).block([20.0, 30.0], [10.0, 50.0], [0.0, 3.0]);
    let mut settings = settings(|settings| settings.cell = Some(0.05));
    let mut alone = wayfolk::bake(&scene.level, &settings).unwrap();
    settings.workers = Some(workers.clone());
    let mut mesh = wayfolk::bake(&scene.level, &settings).unwrap();
    assert!(was_called());

    for mesh in [&mut alone, &mut mesh] {
        mesh.prepare(Body::new(0.8, 1.8)).unwrap();
    }
    assert!(was_called() && mesh.to_bytes() == alone.to_bytes());

    let queries: Vec<_> = (1..20).map(|z| ([2.0, f64::from(z)], [55.0, 30.0])).collect();
    let shared = mesh.view().paths_on(&queries, &PathOptions::default(), &workers);
    assert!(was_called());
    assert!(
        shared.iter().zip(&queries).all(|(path, &(from, to))| path.points() == alone.view().path(from, to).points())
    );
}
