//! The wayfolk program: bake, inspect and query maps, and run scenarios.

fn main() {}
