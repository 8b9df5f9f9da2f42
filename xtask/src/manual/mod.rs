//! Runs the manual's Rust, commands, scenarios and JSON, in a folder that holds the files which they name.
//!
//! The blocks of one page go on from each other. `js/tests/manual.test.js` runs the JavaScript.

pub mod page;

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use self::page::Page;
use crate::shell::{Run, cargo, command, root};

/// The manual's files that are copies of the repository's.
const COPIES: [(&str, &str); 6] = [
    ("cellar.obj", "examples/spiders/cellar.obj"),
    ("village.tmx", "examples/village/village.tmx"),
    ("tiles.tsx", "examples/village/tiles.tsx"),
    ("cave.ldtk", "checks/manual/cave.ldtk"),
    ("hills.png", "checks/manual/hills.png"),
    ("ell.mesh", "checks/manual/ell.mesh"),
];
/// And those that the program makes.
const MAKE_THE_REST: &str = "wayfolk demo --files keep
    wayfolk demo --files .
    wayfolk export keep.obj --level -o keep.glb
    wayfolk export keep.obj --level -o world.glb
    wayfolk export keep.obj -o keep.nav.obj
    wayfolk export keep.obj -o tower.glb
    wayfolk bake keep.obj -o keep.way";

/// Whether a `console` block must print just what the page shows. An older release's may show other figures.
#[derive(Clone, Copy, PartialEq)]
enum Output {
    AsShown,
    Any,
}

pub fn check() -> Result<()> {
    let pages = page::all(root())?;
    for page in &pages {
        page.check_links().with_context(|| page.name.clone())?;
    }
    run(&pages, Output::AsShown)
}

/// Runs a copy of an older release's manual against today's library and program.
pub fn check_old(copy: &Path) -> Result<()> {
    run(&page::all(copy)?, Output::Any)
}

fn run(pages: &[Page], output: Output) -> Result<()> {
    // It is the build that `cargo test` makes.
    cargo("build --locked --lib --bins --examples").run()?;
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    COPIES.into_iter().try_for_each(|(name, source)| fs::copy(root().join(source), folder.join(name)).map(drop))?;
    MAKE_THE_REST.lines().try_for_each(|line| run_line(folder, line).map(drop))?;
    run_rust(folder, pages)?;
    for page in pages {
        run_others(folder, page, output).with_context(|| page.name.clone())?;
    }
    Ok(())
}

/// One program holds every page. A block with a `main` of its own stands alone.
fn run_rust(folder: &Path, pages: &[Page]) -> Result<()> {
    let mut program = "#![allow(unused)]\nfn main() -> Result<(), Box<dyn std::error::Error>> {\n".to_owned();
    // Bevy's page is among that plugin's doc tests.
    for page in pages.iter().filter(|page| !page.name.ends_with("bevy.md")) {
        let mut ends = String::new();
        for block in page.blocks().filter(|block| block.language == "rust") {
            writeln!(program, "{{ eprintln!(\"{}:{}\");", page.name, block.line)?;
            if block.code.contains("fn main()") {
                writeln!(program, "{}\nmain()?; }}", block.code)?;
            } else {
                program += block.code;
                ends.push('}');
            }
        }
        program += &ends;
    }
    fs::write(folder.join("manual.rs"), program + "Ok(()) }")?;
    let mut compile =
        command("rustc", "--edition 2024 --extern wayfolk=target/debug/libwayfolk.rlib -L target/debug/deps");
    compile.args(["--extern", "wayfolk_tools=target/debug/libwayfolk_tools.rlib"]);
    compile.arg(folder.join("manual.rs")).arg("--out-dir").arg(folder).run()?;
    command(folder.join("manual"), "").current_dir(folder).read().map(drop)
}

fn run_others(folder: &Path, page: &Page, output: Output) -> Result<()> {
    let mut scenario = String::new();
    for block in page.blocks() {
        match block.language {
            "sh" => block.code.lines().try_for_each(|line| run_line(folder, line).map(drop))?,
            "console" => {
                let (line, shown) = block.code.trim_start_matches("$ ").split_once('\n').unwrap_or_default();
                let printed = run_line(folder, line)?;
                ensure!(
                    output == Output::Any || printed == shown.trim(),
                    "line {}: the program now prints\n{printed}",
                    block.line
                );
            }
            "toml" => {
                scenario += block.code;
                fs::write(folder.join("page.toml"), &scenario)?;
                run_line(folder, "wayfolk run page.toml")?;
            }
            "json" if block.code.contains("\"format\"") => {
                fs::write(folder.join("page.json"), block.code)?;
                run_line(folder, "wayfolk info page.json")?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Runs the program or an example, and gives its output. Other lines build or install, which other checks cover.
fn run_line(folder: &Path, line: &str) -> Result<String> {
    let words: Vec<_> = line.split_whitespace().take_while(|&word| word != "#").collect();
    let (program, arguments) = match &words[..] {
        ["wayfolk", rest @ ..] | ["cargo", "run", "--release", "--", rest @ ..] => ("wayfolk".to_owned(), rest),
        ["cargo", "run", "--example", name, rest @ ..] if !rest.contains(&"--features") => {
            (format!("examples/{name}"), rest.get(1..).unwrap_or_default())
        }
        _ => return Ok(String::new()),
    };
    let placed = |&word: &&str| if word.starts_with("examples/") { root().join(word) } else { word.into() };
    let mut run = Command::new(root().join("target/debug").join(program));
    run.args(arguments.iter().map(placed)).current_dir(folder).stdin(Stdio::null()).read()
}
