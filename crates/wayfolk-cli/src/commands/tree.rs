//! `wayfolk tree`: checks a behaviour tree, and prints it as an outline or as JSON.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use wayfolk::behavior::TreeSettings;
use wayfolk::{OpenGround, World};

use crate::loading::loader;
use crate::output;
use crate::usage::WrongUsage;

#[derive(clap::Args)]
pub struct Arguments {
    /// A tree in MDSL, or in its JSON form
    file: PathBuf,
    /// Let `branch [NAME]` stand for the tree in FILE; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = name_and_file)]
    subtree: Vec<(String, PathBuf)>,
    /// Also check its functions and their arguments against the built-in ones, as a scenario would
    #[arg(long)]
    built_in: bool,
    /// Print it as MDSL, or fail if it holds what MDSL cannot
    #[arg(long)]
    mdsl: bool,
    /// The most levels that it may have, up to 1024
    #[arg(long, value_name = "LEVELS", default_value_t = TreeSettings::default().max_depth)]
    max_depth: u32,
    /// The most nodes that it may expand to
    #[arg(long, value_name = "NODES", default_value_t = TreeSettings::default().max_nodes)]
    max_nodes: u32,
}

fn name_and_file(argument: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, file) = argument.split_once('=').ok_or("expected a name, `=` and a file")?;
    Ok((name.to_owned(), file.into()))
}

pub fn run(arguments: &Arguments, json: bool) -> Result<ExitCode> {
    ensure!(!(json && arguments.mdsl), WrongUsage("give --json or --mdsl, not both".to_owned()));
    let mut settings = TreeSettings::default();
    let name = || arguments.file.display().to_string();
    settings.max_depth = arguments.max_depth;
    settings.max_nodes = arguments.max_nodes;
    arguments.subtree.iter().try_for_each(|(name, file)| loader().subtree(&mut settings, name, file))?;
    let (definition, tree) = loader().tree(&arguments.file, &settings)?;
    if arguments.built_in {
        tree.bind(&World::new(OpenGround).leaves()).with_context(name)?;
    }
    if json {
        output::print_json_text(&definition.to_json())?;
    } else if arguments.mdsl {
        output::print_file(&definition.to_mdsl().with_context(name)?)?;
    } else {
        output::print(&format!("{}\n// {} nodes, with branches expanded", definition.outline(), tree.node_count()))?;
    }
    Ok(ExitCode::SUCCESS)
}
