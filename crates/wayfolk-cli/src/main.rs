//! The `wayfolk` program: reads the command line, runs a command, and turns its result into an exit status.

mod commands;
mod demo;
mod loading;
mod map;
mod output;
mod progress;
mod queries;
mod status;
mod usage;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{bake, export, info, merge, path, run, tree, why};

#[derive(Parser)]
#[command(name = "wayfolk", version, about = "Grids, navmeshes, shortest paths and characters for games")]
#[command(after_help = "Exit status: 0 done; 1 bad input; 2 wrong usage; 3 a single path that is not complete.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Bake a level, or convert a ready-made navmesh or a grid, to a .way file
    Bake(bake::Arguments),
    /// Put ranges of tiles that were baked apart into one .way file
    Merge(merge::Arguments),
    /// Show a map's size, polygons or cells, and islands, and what import mended
    Info(info::Arguments),
    /// Find one path, or one for each line of a file
    Path(path::Arguments),
    /// Say why a point is not walkable, or two points are not connected
    Why(why::Arguments),
    /// Write a map as OBJ, GLB, JSON or an SVG picture
    Export(export::Arguments),
    /// Check a behaviour tree and print its outline, or with --json its JSON form
    Tree(tree::Arguments),
    /// Simulate a scenario file, with a replay or a trace if wished
    Run(run::Arguments),
    /// Run the built-in scenario and write its replay
    Demo(commands::demo::Arguments),
}

fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse();
    let result = match command {
        Command::Bake(arguments) => bake::run(&arguments, json),
        Command::Merge(arguments) => merge::run(&arguments, json),
        Command::Why(arguments) => why::run(&arguments, json),
        Command::Info(arguments) => info::run(&arguments, json),
        Command::Path(arguments) => path::run(&arguments, json),
        Command::Export(arguments) => export::run(&arguments, json),
        Command::Tree(arguments) => tree::run(&arguments, json),
        Command::Run(arguments) => run::run(&arguments, json),
        Command::Demo(arguments) => commands::demo::run(&arguments, json),
    };
    result.unwrap_or_else(|error| status::report(&error))
}
