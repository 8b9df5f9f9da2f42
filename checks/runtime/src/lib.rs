//! Load, locate, path, slide, raycast and random point for WebAssembly, with no more glue than they need.
//!
//! A query returns how many numbers it left at `answer_address`: three for each point, and 0 if it has no answer.

use std::cell::RefCell;

use wayfolk::{NavMesh, PathOptions, Place, Rng, Searcher, View};

/// It is 3 KB smaller, gzipped, than the standard one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: rlsf::SmallGlobalTlsf = rlsf::SmallGlobalTlsf::new();

#[derive(Default)]
struct State {
    file: Vec<u8>,
    mesh: Option<NavMesh>,
    searcher: Searcher,
    answer: Vec<f64>,
}

thread_local!(static STATE: RefCell<State> = RefCell::default());

/// Makes room for a `.way` file, which the host copies to the address returned.
#[unsafe(no_mangle)]
pub extern "C" fn file_address(length: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        state.file.resize(length, 0);
        state.file.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn load() -> bool {
    STATE.with_borrow_mut(|state| {
        state.mesh = NavMesh::from_bytes(&state.file).ok();
        state.mesh.is_some()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn answer_address() -> *const f64 {
    STATE.with_borrow(|state| state.answer.as_ptr())
}

fn answer(query: impl FnOnce(View, &mut Searcher, &mut Vec<f64>)) -> usize {
    STATE.with_borrow_mut(|State { mesh, searcher, answer, .. }| {
        answer.clear();
        if let Some(mesh) = mesh {
            query(mesh.view(), searcher, answer);
        }
        answer.len()
    })
}

fn answer_with_place(query: impl FnOnce(View) -> Option<Place>) -> usize {
    answer(|view, _, numbers| {
        if let Some(place) = query(view) {
            numbers.extend(place.point().to_array());
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn locate(x: f64, y: f64, z: f64) -> usize {
    answer_with_place(|view| view.locate([x, y, z]))
}

#[unsafe(no_mangle)]
pub extern "C" fn path(x: f64, y: f64, z: f64, to_x: f64, to_y: f64, to_z: f64) -> usize {
    answer(|view, searcher, numbers| {
        for point in searcher.path(view, [x, y, z], [to_x, to_y, to_z], &PathOptions::default()).points() {
            numbers.extend(point.as_dvec3().to_array());
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn slide(x: f64, y: f64, z: f64, by_x: f64, by_y: f64, by_z: f64) -> usize {
    answer_with_place(|view| Some(view.slide(view.locate([x, y, z])?, [by_x, by_y, by_z])))
}

#[unsafe(no_mangle)]
pub extern "C" fn raycast(x: f64, y: f64, z: f64, to_x: f64, to_y: f64, to_z: f64) -> usize {
    answer_with_place(|view| Some(view.raycast(view.locate([x, y, z])?, [to_x, to_y, to_z]).end))
}

#[unsafe(no_mangle)]
pub extern "C" fn random_point(seed: u32) -> usize {
    answer_with_place(|view| view.random_point(&mut Rng::new(seed.into())))
}
