//! Prints the hash. Given a folder, it instead writes the map there, with answers for `checks/runtime` to match.

use std::path::Path;
use std::{env, fs, io};

use wayfolk::{Place, Rng};

fn main() -> io::Result<()> {
    if let Some(folder) = env::args_os().nth(1) {
        return write_sample(Path::new(&folder));
    }
    let hash = hash_check::hash_of_everything(1);
    // Emulation is slow, so there it makes one run with threads.
    for threads in [8, 2].into_iter().take(if cfg!(target_arch = "aarch64") { 1 } else { 2 }) {
        assert_eq!(hash, hash_check::hash_of_everything(threads), "{threads} threads changed the result");
    }
    println!("{hash:016x}");
    Ok(())
}

fn write_sample(folder: &Path) -> io::Result<()> {
    let mesh = hash_check::bake(0);
    let view = mesh.view();
    let numbers = |place: Place| place.point().to_array();
    let answer = |seed: u64| {
        let [from, to] = [seed, seed + 1].map(|seed| view.random_point(&mut Rng::new(seed)).expect("there is ground"));
        let start = view.locate(from.point()).expect("a random point is on the mesh");
        let path = view.path(from.point(), to.point());
        let path: Vec<_> = path.points().iter().flat_map(|point| point.as_dvec3().to_array()).collect();
        let (slide, ray) = (view.slide(start, to.point() - from.point()), view.raycast(start, to.point()));
        let [from, to, start, slide, ray] = [from, to, start, slide, ray.end].map(numbers);
        format!(
            r#"{{"from":{from:?},"to":{to:?},"locate":{start:?},"path":{path:?},"slide":{slide:?},"raycast":{ray:?}}}"#
        )
    };
    fs::write(folder.join("sample.way"), mesh.to_bytes())?;
    fs::write(folder.join("answers.json"), format!("[{}]", (0..100).map(answer).collect::<Vec<_>>().join(",")))
}
