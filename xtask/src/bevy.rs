//! Checks the Bevy plugin, which is a workspace of its own.

use anyhow::Result;

use crate::shell::{Run, cargo, root};

pub fn check() -> Result<()> {
    // Only the examples need the renderer, and checking it takes a fraction of building it.
    ["fmt --check", "clippy --locked --all-targets --all-features -- -D warnings", "test --locked --features gizmos"]
        .into_iter()
        .try_for_each(|arguments| cargo(arguments).current_dir(root().join("bevy_wayfolk")).run())
}
