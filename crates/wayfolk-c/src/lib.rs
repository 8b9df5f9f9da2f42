//! Wayfolk as a C library, which is also the WebAssembly under the npm package. It holds no algorithm.
//!
//! `boundary` has all the `unsafe` code. The other modules are safe Rust, from which `generator/` writes the entry
//! points and the TypeScript, and `cbindgen` the header. Their doc comments are the header's.

mod agents;
mod air;
#[allow(unsafe_code)]
mod boundary;
mod files;
mod grid;
mod maps;
mod navmesh;
mod steering;
mod surface;
mod tools;
mod trees;
mod value;
mod world;
mod zones;

#[cfg(feature = "hash-check")]
use hash_check as _;

#[allow(unsafe_code, unused_imports, unused_unsafe, clippy::all, reason = "it is generated")]
mod entry_points {
    use std::mem::MaybeUninit;

    use crate::boundary::check::{self, Check, Checked};
    use crate::boundary::*;

    include!(concat!(env!("OUT_DIR"), "/entry_points.rs"));
}
