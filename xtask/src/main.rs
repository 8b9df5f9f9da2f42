//! Development commands. Each picks its toolchain and installs what it lacks.

mod api;
mod bevy;
mod chart;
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
mod package;
mod shell;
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
        /// Any of aurora, paths, bake, crowd and trees; by default, all
        suites: Vec<String>,
    },
    /// Draw the README's chart from the figures in docs/performance.md
    Chart,
    /// Run rustfmt and clippy on every workspace, and Prettier, ESLint and tsc on the JavaScript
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
    CheckJs {
        /// Also install it from the last commit by a git URL, which builds it again
        #[arg(long)]
        git: bool,
    },
    /// Check the Rust and TypeScript APIs and the program's flags against their listings, and build each feature alone
    CheckApi {
        /// Add what is new to the listings
        #[arg(long)]
        pin: bool,
    },
    /// Run rustfmt and clippy on the Bevy plugin, its tests with no window, and check its API against the listing
    CheckBevy {
        /// Add what is new to the listing
        #[arg(long)]
        pin: bool,
    },
    /// Install the program from the last commit and from the packaged crates, and run the demo of each
    CheckInstall,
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
        Task::CheckJs { git } => package::check(git),
        Task::CheckApi { pin } => api::check(pin).and_then(|()| features::check()),
        Task::CheckBevy { pin } => bevy::check().and_then(|()| api::check_bevy(pin)),
        Task::CheckInstall => install::check(),
        Task::Fuzz { targets, seconds } => fuzz::run(&targets, seconds),
    }
}
