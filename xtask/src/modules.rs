//! Compiles the C library to the npm package's WebAssembly, and writes the TypeScript that calls it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;
use wayfolk_c_generator::{Api, PARTS, RUNTIME_EXPORTS, TOOLS, typescript};

use crate::shell::{Run, root};
use crate::split::Linked;
use crate::tools::{self, WASM};

/// What the least browsers that the manual names have. The lowest addresses are the far end of the stack.
const FLAGS: &str = "--mvp-features --enable-bulk-memory --enable-bulk-memory-opt --enable-mutable-globals \
    --enable-nontrapping-float-to-int --enable-sign-ext --low-memory-unused";
/// The parts of `behavior.wasm`.
const BEHAVIOR: [&str; 3] = ["runs", "trees", "steering"];

fn api() -> Api {
    Api::read(&root().join("crates/wayfolk-c/src"))
}

/// Writes `js/src/generated`, with the list of parts for `js/tools/build.js`.
pub fn write_typescript() -> Result<()> {
    let folder = root().join("js/src/generated");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder)?;
    let conversions = fs::read_to_string(root().join("js/src/wasm/conversions.ts"))?;
    for (name, text) in typescript(&api(), &conversions) {
        fs::write(folder.join(name), text)?;
    }
    fs::write(folder.join("worker-code.d.ts"), "export declare const code: string;\n")?;
    fs::write(folder.join("runtime-code.d.ts"), "export declare const bytes: () => Uint8Array;\n")?;
    let needs: Vec<_> = PARTS.iter().map(|part| format!("{:?}: {:?}", part.name, part.needs)).collect();
    Ok(fs::write(folder.join("parts.json"), format!("{{ {} }}\n", needs.join(", ")))?)
}

/// The whole library with the determinism check's entry points, as the linker leaves it.
pub fn link_whole() -> Result<PathBuf> {
    link("wayfolk-c", "web", "javascript,hash-check")
}

fn link(package: &str, profile: &str, features: &str) -> Result<PathBuf> {
    let mut build = tools::cross_cargo("rustc", WASM)?;
    build.args(["--locked", "--package", package, "--crate-type", "cdylib", "--profile", profile]);
    build.args(["--no-default-features", "--features", features, "--", "-Clink-arg=--emit-relocs"]).run()?;
    Ok(tools::cross_folder().join(WASM).join(profile).join(package.replace('-', "_")).with_extension("wasm"))
}

/// Builds a file for each part and for each slim entry, and gives their folder.
pub fn build() -> Result<PathBuf> {
    let api = api();
    let linked = Linked::read(&fs::read(link_whole()?)?)?;
    let runtime = Linked::read(&fs::read(link("wayfolk-wasm-navmesh", "small", "")?)?)?;
    let slim = |is_wanted: fn(&str) -> bool| {
        let exports = PARTS.iter().filter(|part| is_wanted(part.name)).flat_map(|part| api.exports_of(part));
        linked.alone(exports.chain(RUNTIME_EXPORTS.map(str::to_owned)))
    };
    let mut modules = vec![
        (TOOLS.to_owned(), slim(|_| true)?, "-O1"),
        ("wayfolk".to_owned(), slim(|name| name != TOOLS)?, "-Os"),
        ("behavior".to_owned(), slim(|name| BEHAVIOR.contains(&name))?, "-Os"),
        (
            "navmesh".to_owned(),
            runtime.alone(["reserve", "load", "query", "release"].map(str::to_owned))?,
            "-Oz --gufa --flatten --rereloop -Oz -Oz --converge",
        ),
    ];
    modules.extend(
        PARTS.iter().zip(linked.parts(&api)?).map(|(part, bytes)| (format!("part-{}", part.name), bytes, "-Os")),
    );

    let folder = tools::cross_folder().join("modules");
    fs::create_dir_all(&folder)?;
    tools::require_node_packages()?;
    let pending = Mutex::new(modules.into_iter());
    let optimise_the_rest = || -> Result<()> {
        while let Some((name, bytes, passes)) = pending.lock().ok().and_then(|mut pending| pending.next()) {
            // Its input is kept, under a name for its passes, to tell whether there is anything to do.
            let mut hasher = DefaultHasher::new();
            (FLAGS, passes).hash(&mut hasher);
            let [input, output] = [&format!("{:x}", hasher.finish()), "wasm"]
                .map(|extension| folder.join(&name).with_extension(extension));
            if output.exists() && fs::read(&input).is_ok_and(|last| last == bytes) {
                continue;
            }
            _ = fs::remove_file(&output);
            fs::write(&input, bytes)?;
            tools::node_tool("wasm-opt", &format!("{FLAGS} {passes} --output"))?.arg(output).arg(input).run()?;
        }
        Ok(())
    };
    // This build of wasm-opt uses one core.
    std::thread::scope(|scope| {
        let other = scope.spawn(optimise_the_rest);
        optimise_the_rest().and(other.join().expect("it returns its errors"))
    })?;
    Ok(folder)
}
