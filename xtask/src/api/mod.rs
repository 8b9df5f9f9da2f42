//! Holds the public API to the listings in `checks/api`. Each line is a promise: lines may be added, and none may go.

mod rustdoc;

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo, command, root};
use crate::{features, tools};

type Listing = BTreeSet<String>;

pub fn check(pin: bool) -> Result<()> {
    let mut library = rustdoc::listing(root(), "wayfolk", "--lib")?;
    library.extend(features::names()?.iter().map(|name| format!("feature {name}")));
    compare("rust.txt", &library, pin)?;

    tools::node_tool("tsc", "--project js --emitDeclarationOnly")?.run()?;
    let package = command("node", "js/tools/list-api.js").read()?;
    compare("typescript.txt", &package.lines().map(str::to_owned).collect(), pin)?;
    compare("program.txt", &flags()?, pin)
}

pub fn check_bevy(pin: bool) -> Result<()> {
    // With the examples, the dependencies are those that clippy has just checked.
    compare("bevy.txt", &rustdoc::listing(&root().join("bevy_wayfolk"), "bevy_wayfolk", "--lib --examples")?, pin)
}

/// Each flag of each of the program's commands.
fn flags() -> Result<Listing> {
    // With the examples, it is the build that `cargo test` makes.
    cargo("build --locked --bins --examples").run()?;
    let help = |words: &str| command(root().join("target/debug/wayfolk"), words).read();
    let (overview, mut listing) = (help("-h")?, Listing::new());
    let commands = overview.lines().skip_while(|&line| line != "Commands:").skip(1);
    for name in commands.map_while(|line| line.split_whitespace().next()).filter(|&name| name != "help") {
        let page = help(&format!("{name} -h"))?;
        let flags = page.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
        let words = flags.flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-')));
        listing.extend(words.map(|flag| format!("{name} {}", flag.trim_end_matches([',', '.']))));
    }
    Ok(listing)
}

fn compare(name: &str, present: &Listing, pin: bool) -> Result<()> {
    let file = root().join("checks/api").join(name);
    let promised: Listing = fs::read_to_string(&file)?.lines().map(str::to_owned).collect();
    let lines = |lines: &mut dyn Iterator<Item = &String>| lines.map(|line| format!("{line}\n")).collect::<String>();
    let (gone, new) = (lines(&mut promised.difference(present)), lines(&mut present.difference(&promised)));
    ensure!(
        gone.is_empty(),
        "checks/api/{name} promises these, which have gone or changed:\n{gone}\nThese are new:\n{new}\n\
         Delete a line only if every program that relied on it still builds."
    );
    if pin {
        return Ok(fs::write(file, lines(&mut present.iter()))?);
    }
    ensure!(new.is_empty(), "checks/api/{name} lacks these. To promise them for good, run again with --pin:\n{new}");
    Ok(())
}
