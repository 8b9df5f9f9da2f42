//! The program, as users run it.

mod program;
mod scenarios;

/// For its unit tests.
#[allow(dead_code)]
#[path = "../src/queries.rs"]
mod queries;
