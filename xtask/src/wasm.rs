//! What Wayfolk promises on the web: importers that build, and a navmesh runtime that is small and works.

use anyhow::Result;

use crate::shell::{Run, command};
use crate::tools::{self, WASM};

const MAX_GZIPPED_BYTES: u32 = 34_000;

pub fn check() -> Result<()> {
    tools::cross_build(WASM)?.args(["--package", "wayfolk", "--no-default-features", "--features", "import"]).run()?;

    // Built alone, so that no other package turns on a feature of `wayfolk`.
    let package = ["--profile", "small", "--manifest-path", "checks/Cargo.toml", "--package", "runtime-check"];
    tools::cross_build(WASM)?.args(package).run()?;
    let folder = tools::cross_folder().join(WASM).join("small");
    let module = folder.join("runtime.wasm");
    let mut optimise = tools::node_tool("wasm-opt", "-Oz --converge --strip-debug --strip-producers")?;
    // The features that rustc uses by default.
    optimise.args(["--enable-bulk-memory", "--enable-nontrapping-float-to-int", "--enable-sign-ext"]);
    optimise.arg(folder.join("runtime_check.wasm")).arg("-o").arg(&module).run()?;

    crate::hash::run_natively(&[folder.as_os_str()])?;
    command("node", "checks/runtime/run.js").arg(&module).arg(&folder).arg(MAX_GZIPPED_BYTES.to_string()).run()
}
