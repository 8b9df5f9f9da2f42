//! Development commands. Each picks its toolchain and installs what it lacks.

mod bevy;
mod c;
mod chart;
mod csharp;
/// The studio opens with the program's demo. This spares building the program for it.
#[path = "../../crates/wayfolk-cli/src/demo/mod.rs"]
#[allow(dead_code)]
mod demo;
mod features;
mod fuzz;
mod hash;
mod install;
mod lint;
mod manual;
mod mdsl;
mod modules;
mod package;
mod release;
mod shell;
mod split;
mod tools;

use clap::Parser;

use crate::shell::{Run, cargo};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Development commands for Wayfolk")]
enum Task {
    /// Run Wayfolk and its peers on the same inputs, and print the ratios
    #[command(disable_help_flag = true)]
    Bench {
        /// A suite and flags for the benchmark program; `--help` lists them
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Build the npm package, run it and its peers in Node, and print the ratios
    BenchJs {
        /// Any of aurora, paths, queries, bake, crowd, trees and calls; by default, all
        suites: Vec<String>,
    },
    /// Draw the README's chart from the figures in docs/performance.md
    Chart,
    /// Run rustfmt, clippy and rustdoc on the root workspace, and Prettier, ESLint and tsc on the JavaScript
    Lint,
    /// Check the pinned bake-and-path hash on this machine, on ARM64 and in WebAssembly
    CheckHash {
        /// Pin the hash anew, if every platform gives the same one
        #[arg(long)]
        pin: bool,
    },
    /// Check that generated trees run as they do in the npm package mistreevous
    CheckMdsl {
        /// How many trees
        #[arg(long, default_value_t = 5000, value_parser = clap::value_parser!(u32).range(120..))]
        trees: u32,
    },
    /// Run the code and the commands in the manual, and follow its links
    CheckManual,
    /// Build the npm package, and install what that needs
    BuildJs,
    /// Build the npm package, weigh it, and test it in Node, in Chromium and as users install it
    CheckJs,
    /// Write the C library's header
    BuildC,
    /// Install the C library by CMake, and run its examples, its manual and its tests under AddressSanitizer
    CheckC,
    /// Build the NuGet package and the folder for Unity, with this platform's native library
    BuildCsharp,
    /// Install the C# package into an empty project, and run its tests and its manual under .NET and a smoke test under Mono
    CheckCsharp,
    /// Build the C# package, and time its paths and steps against Rust's
    BenchCsharp,
    /// Run rustfmt, clippy and rustdoc on the Bevy plugin, and its tests with no window
    CheckBevy,
    /// Lint the benchmarks and the fuzzer, build each feature alone, install as users do, and run old releases' manuals
    CheckRelease,
    /// Feed generated input to each reader, and use whatever it accepts
    Fuzz {
        /// Which readers; by default, all
        targets: Vec<String>,
        /// How long to give each
        #[arg(long, default_value_t = 300)]
        seconds: u32,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench { arguments } => {
            tools::require_recast_build_tools()?;
            cargo("run --release --manifest-path bench/Cargo.toml --").args(arguments).run()
        }
        Task::BenchJs { suites } => package::bench(&suites),
        Task::Chart => chart::write(),
        Task::Lint => chart::check().and_then(|()| lint::run()),
        Task::CheckHash { pin } => hash::check(pin),
        Task::CheckMdsl { trees } => mdsl::check(trees as usize),
        Task::CheckManual => manual::check(),
        Task::BuildJs => package::build(),
        Task::CheckJs => package::check(),
        Task::BuildC => c::write_header(),
        Task::CheckC => c::check(),
        Task::BuildCsharp => csharp::build(),
        Task::CheckCsharp => csharp::check(),
        Task::BenchCsharp => csharp::bench(),
        Task::CheckBevy => bevy::check(),
        Task::CheckRelease => release::check(),
        Task::Fuzz { targets, seconds } => fuzz::run(&targets, seconds),
    }
}
