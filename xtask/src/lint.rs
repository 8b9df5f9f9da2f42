//! Formatting, lints and type checks, for all the code in the repository.

use anyhow::Result;

use crate::shell::{Run, cargo, command};
use crate::tools;

const WORKSPACES: [&str; 3] = ["Cargo.toml", "bench/Cargo.toml", "fuzz/Cargo.toml"];

pub fn run() -> Result<()> {
    if !cargo("fmt --version").works() || !cargo("clippy --version").works() {
        command("rustup", "component add rustfmt clippy").run()?;
    }
    tools::require_recast_build_tools()?;
    for manifest in WORKSPACES {
        cargo(&format!("fmt --all --check --manifest-path {manifest}")).run()?;
        cargo(&format!("clippy --workspace --all-targets --manifest-path {manifest} -- -D warnings")).run()?;
    }
    tools::node_tool("prettier", "--check --log-level warn js bench/js")?.run()?;
    tools::node_tool("eslint", "--max-warnings 0")?.run()?;
    // The example and the benchmarks are checked against the package's types, which need no WebAssembly.
    tools::node_tool("tsc", "--project js --emitDeclarationOnly")?.run()?;
    tools::require_node_packages_in("bench/js")?;
    tools::node_tool("tsc", "--checkJs --strict")?.run()
}
