//! Checks the Bevy plugin, which is a workspace of its own.

use anyhow::Result;

use crate::shell::{Run, cargo, root};

pub fn check() -> Result<()> {
    let run =
        |arguments| cargo(arguments).current_dir(root().join("bevy_wayfolk")).env("RUSTDOCFLAGS", "-D warnings").run();
    run("fmt --check")?;
    run("test --locked --features gizmos,tools")?;
    // Only the examples need the renderer, and checking it takes a fraction of building it.
    run("clippy --locked --all-targets --all-features -- -D warnings")?;
    // With the examples, the dependencies are those that clippy has just checked.
    run("doc --locked --no-deps --all-features --lib --examples")
}
