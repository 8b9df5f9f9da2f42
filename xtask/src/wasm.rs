//! What Wayfolk promises on the web: importers that build, and a navmesh runtime that is small and works.

use anyhow::Result;

use crate::shell::{Run, UNOPTIMISED, command};
use crate::tools::{self, WASM};

const MAX_GZIPPED_BYTES: u32 = 37_000;

pub fn check() -> Result<()> {
    let importers = ["--package", "wayfolk", "--no-default-features", "--features", "import"];
    tools::cross_build(WASM)?.args(importers).args(UNOPTIMISED).run()?;

    // Built alone, so that no other package turns on a feature of `wayfolk`.
    let package = ["--profile", "small", "--manifest-path", "checks/Cargo.toml", "--package", "runtime-check"];
    tools::cross_build(WASM)?.args(package).run()?;
    let folder = tools::cross_folder().join(WASM).join("small");
    let module = folder.join("runtime.wasm");
    tools::require_node_packages()?;
    command("node", "checks/runtime/shrink.js").arg(folder.join("runtime_check.wasm")).arg(&module).run()?;

    crate::hash::run_natively(&[folder.as_os_str()])?;
    command("node", "checks/runtime/run.js").arg(&module).arg(&folder).arg(MAX_GZIPPED_BYTES.to_string()).run()
}
