//! The built-in scenario, as the files that a user would write.

mod keep;
mod solids;

/// The name of the scenario among [`files`].
pub const SCENARIO: &str = "demo.toml";

/// Each file's name and text.
pub fn files() -> [(&'static str, String); 4] {
    [
        (SCENARIO, include_str!("demo.toml").to_owned()),
        ("keep.obj", keep::obj()),
        ("guard.mdsl", include_str!("guard.mdsl").to_owned()),
        ("thief.mdsl", include_str!("thief.mdsl").to_owned()),
    ]
}
