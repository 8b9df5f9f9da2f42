//! `wayfolk demo`: writes the built-in scenario to a folder, and runs it like any other.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::run;
use crate::{demo, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write the replay
    #[arg(long, value_name = "FILE", default_value = "wayfolk-demo.html")]
    html: PathBuf,
    /// Write a line of JSON for each tick, with positions and events
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Keep the level, the scenario and the trees in this folder, to change them and use `run`
    #[arg(long, value_name = "FOLDER")]
    files: Option<PathBuf>,
}

pub fn run(Arguments { html, trace, files }: &Arguments, json: bool) -> Result<ExitCode> {
    let temporary;
    let folder = match files {
        Some(folder) => folder,
        None => {
            temporary = tempfile::tempdir().context("cannot make a temporary folder; name one with --files")?;
            temporary.path()
        }
    };
    write_files(folder)?;
    let arguments = run::Arguments {
        scenario: folder.join(demo::SCENARIO),
        html: Some(html.clone()),
        trace: trace.clone(),
        ..Default::default()
    };
    let status = run::run(&arguments, json)?;
    if !json {
        output::print(&match files {
            Some(_) => format!("Open it in a browser. After a change: {}", run_command(&arguments.scenario, html)),
            None => "Open it in a browser. For the level, scenario and trees: wayfolk demo --files keep".to_owned(),
        })?;
    }
    Ok(status)
}

/// A file that the user has changed is never replaced.
fn write_files(folder: &Path) -> Result<()> {
    let files = demo::files().map(|(name, text)| (folder.join(name), text));
    for (path, text) in &files {
        let differs = fs::read(path).is_ok_and(|existing| existing != text.as_bytes());
        ensure!(!differs, "{} is not the demo's own; choose another folder, or use `wayfolk run`", path.display());
    }
    fs::create_dir_all(folder).with_context(|| format!("{}: cannot be made", folder.display()))?;
    files.iter().try_for_each(|(path, text)| output::write_file(path, text.as_bytes()))
}

fn run_command(scenario: &Path, html: &Path) -> String {
    format!("wayfolk run {} --html {}", scenario.display(), html.display())
}
