//! Lists a crate's API from its HTML docs, which on stable Rust are the one output that follows re-exports.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::Listing;
use crate::shell::{Run, cargo};

/// The items that are glam's own.
const FOREIGN: [&str; 4] = ["DVec2", "DVec3", "Vec2", "Vec3"];
/// Traits that the compiler grants, and that are no promise.
const UNPROMISED: [&str; 6] = ["Freeze", "RefUnwindSafe", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe"];

pub fn listing(workspace: &Path, package: &str, targets: &str) -> Result<Listing> {
    let mut document = cargo(&format!("doc --locked --no-deps --all-features {targets} --package {package}"));
    document.current_dir(workspace).env("RUSTDOCFLAGS", "-D warnings").run()?;
    let (folder, mut listing) = (workspace.join("target/doc").join(package), Listing::new());
    let index = fs::read_to_string(folder.join("all.html"))?;
    for link in between(index.rsplit("<main>").next().unwrap_or(""), "<li><a href=\"", "</a>") {
        let Some((page, path)) = link.split_once("\">") else { continue };
        if FOREIGN.contains(&path) {
            listing.insert(format!("{path}: from glam"));
            continue;
        }
        let lines = describe(&fs::read_to_string(folder.join(page))?);
        ensure!(!lines.is_empty(), "{page} has no declaration; has rustdoc changed its pages?");
        listing.extend(lines.iter().map(|line| format!("{path}: {line}")));
    }
    Ok(listing)
}

fn describe(page: &str) -> Vec<String> {
    let Some(declaration) = between(page, "class=\"rust item-decl\">", "</pre>").next() else { return Vec::new() };
    let mut lines = declared(&text(declaration));
    // What follows these is not the item's own.
    let own = page.split("id=\"blanket-implementations\"").next().unwrap_or(page);
    let (mut block, mut is_borrowed) = (String::new(), false);
    for part in own.split("<h").skip(1) {
        let Some((tag, rest)) = part.split_once('>') else { continue };
        let heading = || text(rest.split("</h").next().unwrap_or(rest));
        if tag.starts_with('2') {
            is_borrowed = ["deref-methods", "variants"].iter().any(|section| tag.contains(section));
        } else if is_borrowed {
            continue;
        } else if tag == "3 class=\"code-header\"" {
            block = heading();
            let is_promised = |(name, _): (&str, &str)| !UNPROMISED.iter().any(|other| name.ends_with(other));
            lines.extend((block.split_once(" for ").is_some_and(is_promised) && !block.contains('!')).then(&heading));
        } else if tag == "4 class=\"code-header\"" && !block.contains(" for ") {
            let bounds = if block.contains('<') { format!("{block}: ") } else { String::new() };
            lines.push(format!("{bounds}{}", heading()));
        }
    }
    lines
}

/// A type that may grow has a line for each member. Any other is one line, so that growing is seen as a break.
fn declared(declaration: &str) -> Vec<String> {
    let Some((head, body)) = declaration.strip_suffix('}').and_then(|open| open.split_once('{')) else {
        return vec![declaration.to_owned()];
    };
    let head = head.trim();
    if head.contains("trait ") {
        let required = body.split("// Provided").next().unwrap_or(body);
        let names = between(required, "fn ", "(").chain(between(required, "type ", ";"));
        return vec![format!("{head} requires [{}]", names.collect::<Vec<_>>().join(", "))];
    }
    if !head.contains("#[non_exhaustive]") && !body.contains("/* private fields */") {
        return vec![declaration.to_owned()];
    }
    let mut depth = 0;
    let members = body.split(|letter| {
        depth += i32::from("([{<".contains(letter)) - i32::from(")]}>".contains(letter));
        letter == ',' && depth <= 0
    });
    let members = members.map(str::trim).filter(|member| !member.is_empty() && !member.starts_with("/*"));
    [head].into_iter().chain(members).map(str::to_owned).collect()
}

fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| Some(rest.split_once(end)?.0))
}

/// HTML as one line of plain text.
fn text(html: &str) -> String {
    let html = html.replace("<div", " <div").replace("</div>", " ");
    let mut plain = String::new();
    for part in html.split('<') {
        let (tag, rest) = part.split_once('>').unwrap_or(("", part));
        // A long declaration is folded behind a label.
        plain.push_str(if tag == "span" && rest.starts_with("Show ") { "" } else { rest });
    }
    let plain = plain.replace("&lt;", "<").replace("&gt;", ">").replace("&#39;", "'").replace("&amp;", "&");
    let line = plain.replace('ⓘ', "").split_whitespace().collect::<Vec<_>>().join(" ");
    line.replace("( ", "(").replace(", )", ")").replace(", }", " }").trim_end_matches(',').to_owned()
}
