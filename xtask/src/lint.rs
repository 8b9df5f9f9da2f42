//! Formatting, lints and type checks.

use anyhow::Result;

use crate::shell::{Run, cargo, command};
use crate::{modules, tools};

pub fn run() -> Result<()> {
    if !cargo("fmt --version").works() || !cargo("clippy --version").works() {
        command("rustup", "component add rustfmt clippy").run()?;
    }
    rust("Cargo.toml")?;
    cargo("doc --locked --no-deps --all-features --lib --package wayfolk --package wayfolk-tools")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;
    modules::write_typescript()?;
    tools::node_tool("prettier", "--check --log-level warn js bench/js")?.run()?;
    tools::node_tool("eslint", "--max-warnings 0")?.run()?;
    // The example and the benchmarks are checked against the package's types, which need no WebAssembly.
    tools::node_tool("tsc", "--project js --emitDeclarationOnly")?.run()?;
    command("node", "js/tools/check-docs.js").run()?;
    tools::require_node_packages_in("bench/js")?;
    tools::node_tool("tsc", "--checkJs --strict")?.run()
}

/// Runs rustfmt and clippy on a workspace.
pub fn rust(manifest: &str) -> Result<()> {
    cargo(&format!("fmt --all --check --manifest-path {manifest}")).run()?;
    cargo(&format!("clippy --locked --workspace --all-targets --manifest-path {manifest} -- -D warnings")).run()
}
