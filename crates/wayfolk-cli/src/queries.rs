//! Points as users give them, on the command line and in query files.
//!
//! A query file has two points on each line, as a spreadsheet or a script would write them: with any separator, and
//! with optional comments and header lines. A Moving AI `.scen` or `.3dscen` file is known by its `version` line. A
//! line that could be read in two ways is refused, since a guess would give a wrong path with no warning.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

/// A point whose height may be left for the map to supply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GivenPoint {
    pub x: f64,
    pub y: Option<f64>,
    pub z: f64,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Plain,
    /// A `.scen` file for a map of this width and depth. On a grid, the point stands for the centre of a cell.
    Scen([i32; 2]),
    VoxelScen,
}

impl GivenPoint {
    fn from_words(words: &[&str]) -> Result<Self> {
        let number = |word: &&str| {
            let finite = word.trim().parse().ok().filter(|&number: &f64| (number as f32).is_finite());
            finite.ok_or_else(|| anyhow!("{word:?} is not a finite number"))
        };
        match words.iter().map(number).collect::<Result<Vec<_>>>()?[..] {
            [x, y, z] => Ok(Self { x, y: Some(y), z, source: Source::Plain }),
            [x, z] => Ok(Self { x, y: None, z, source: Source::Plain }),
            _ => bail!("a point is x,y,z or x,z"),
        }
    }
}

impl FromStr for GivenPoint {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_words(&text.split(',').collect::<Vec<_>>())
    }
}

#[derive(Debug, PartialEq)]
pub struct Query {
    pub line: usize,
    pub ends: [GivenPoint; 2],
}

pub fn read(file: &Path) -> Result<Vec<Query>> {
    parse(&wayfolk_tools::Loader::default().text(file)?).with_context(|| file.display().to_string())
}

fn parse(text: &str) -> Result<Vec<Query>> {
    ensure!(!text.trim().is_empty(), "the file is empty");
    let mut queries = Vec::new();
    let mut is_scenario = false;
    let mut header = Vec::new();
    for (text, line) in text.lines().map(str::trim).zip(1..) {
        let text = if is_scenario && !text.starts_with('#') { text } else { without_comment(text) };
        let words = words(text);
        let Some(first) = words.first() else { continue };
        if queries.is_empty()
            && let Some(labels) = labels(text, &words)
        {
            ensure!(is_in_order(&labels), "line {line}: the columns must be the start's x, y, z and then the goal's");
            is_scenario |= first.eq_ignore_ascii_case("version");
            header = labels;
            continue;
        }
        let ends = match header.last() {
            Some(map) if is_scenario && map.to_lowercase().ends_with(".3dmap") => voxel_row(&words),
            _ if is_scenario => scenario_row(&words),
            _ => plain_row(text, &words, header.len()),
        };
        queries.push(Query { line, ends: ends.with_context(|| format!("line {line}"))? });
    }
    ensure!(!queries.is_empty(), "the file holds no queries; each is a line of two points");
    Ok(queries)
}

/// Cuts off a comment. A spreadsheet's error value also begins with `#`, and is kept so that it is reported.
fn without_comment(line: &str) -> &str {
    const FAILED_CELLS: [&str; 7] = ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];
    let comment = line.find('#').filter(|&start| !FAILED_CELLS.iter().any(|cell| line[start..].starts_with(cell)));
    &line[..comment.unwrap_or(line.len())]
}

fn words(line: &str) -> Vec<&str> {
    let words = line.split(|letter: char| matches!(letter, ',' | ';') || letter.is_whitespace());
    words.map(|word| word.trim_matches('"')).filter(|word| !word.is_empty()).collect()
}

/// The names of the columns, if the line is a header or a title, and not a query with a typo in it.
fn labels<'a>(line: &'a str, words: &[&'a str]) -> Option<Vec<&'a str>> {
    let is_number = |word: &&str| word.parse::<f64>().is_ok();
    let cells = line.split([',', ';', '\t']).map(|cell| cell.trim_matches(['"', ' '])).filter(|cell| !cell.is_empty());
    let cells: Vec<_> = cells.collect();
    let is_name = |cell: &&str| !cell.split_whitespace().all(|word| is_number(&word));
    if is_number(words.first()?) {
        return None;
    }
    if cells.len() >= 4 && cells.iter().all(is_name) {
        return Some(cells);
    }
    (words.iter().filter(|word| is_number(word)).count() < 3).then(|| words.to_vec())
}

/// False if a header's names, such as `from_x`, show that its columns are not in the order that they are read in.
fn is_in_order(header: &[&str]) -> bool {
    let axis = |name: &&str| {
        let name = name.to_lowercase();
        let is_goal = ["to", "goal", "end"].iter().any(|word| name.starts_with(word));
        Some((is_goal, name.chars().next_back().filter(|letter| ('x'..='z').contains(letter))?))
    };
    let columns: Option<Vec<_>> = header[..header.len() / 2 * 2].iter().map(axis).collect();
    let Some(columns) = columns.filter(|columns| matches!(columns.len(), 4 | 6)) else { return true };
    let (start, goal) = columns.split_at(columns.len() / 2);
    let is_a_point = |columns: &[(bool, char)]| {
        columns.is_sorted_by(|(a_is_goal, a_axis), (b_is_goal, b_axis)| a_is_goal == b_is_goal && a_axis < b_axis)
    };
    is_a_point(start) && is_a_point(goal) && start[0] <= goal[0]
}

/// Bucket, map, width, height, start, goal and length. The map's name may have spaces, so count from the end.
fn scenario_row(words: &[&str]) -> Result<[GivenPoint; 2]> {
    ensure!(words.len() >= 9, "a row of a .scen file has 9 columns, and this has {}", words.len());
    let source = Source::Scen([7, 6].map(|back| words[words.len() - back].parse().unwrap_or(0)));
    Ok(both_ends(&words[words.len() - 5..words.len() - 1])?.map(|end| GivenPoint { source, ..end }))
}

/// Start, goal, length, and the ratio of that to the distance with no walls.
fn voxel_row(words: &[&str]) -> Result<[GivenPoint; 2]> {
    ensure!(words.len() == 8, "a row of a .3dscen file has 8 columns, and this has {}", words.len());
    Ok(both_ends(&words[..6])?.map(|end| GivenPoint { source: Source::VoxelScen, ..end }))
}

fn plain_row(line: &str, words: &[&str], header_columns: usize) -> Result<[GivenPoint; 2]> {
    // `1,2 3,4` is two points, but `1,5 2 3,5 4` could be four numbers or six.
    let is_ambiguous =
        |chunks: Vec<&str>| chunks.len() > 2 && chunks.iter().any(|chunk| chunk.trim_matches(',').contains(','));
    let chunks = line.split(|letter: char| letter.is_whitespace() || matches!(letter, ';' | '"'));
    ensure!(
        !is_ambiguous(chunks.filter(|chunk| !chunk.trim_matches(',').is_empty()).collect()),
        "write decimal points, not commas, and use one kind of separator between the numbers"
    );
    let mut cells = line.trim_matches([',', ';', ' ']).split([',', ';']);
    ensure!(cells.all(|cell| !cell.trim().is_empty()), "a cell is empty");
    match words.len() {
        4 | 6 => both_ends(words),
        // An odd last column, such as the expected length, is allowed only if the header has one too.
        count @ (5 | 7) if count == header_columns => both_ends(&words[..count - 1]),
        count => bail!("a query is two points, which is 4 or 6 numbers, and this has {count}"),
    }
}

fn both_ends(words: &[&str]) -> Result<[GivenPoint; 2]> {
    let (from, to) = words.split_at(words.len() / 2);
    Ok([GivenPoint::from_words(from)?, GivenPoint::from_words(to)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_a_query_is_written_changes_nothing() {
        let expected = [(-1.5, None, 2.0), (3.0, None, 4.0)];
        for text in [
            "-1.5 2 3 4",
            "-1.5,2 3,4",
            "-1.5, 2, 3, 4,",
            "\"-1.5\";\"2\";\"3\";\"4\"",
            "\n# Yard\nfrom x,from z,to x,to z\n,,,\n-1.5\t2\t3\t4 # gate\n\n",
            "Point 1 X,Point 1 Z,Point 2 X,Point 2 Z,Length\n-1.5,2,3,4,4.9",
            "start_x start_y goal_x goal_y length\n-1.5 2 3 4 4.9",
            "version 1\n0\tmy maps/#1.map\t9\t9\t-1.5\t2\t3\t4\t4.9",
        ] {
            let ends = |query: &Query| query.ends.map(|end| (end.x, end.y, end.z));
            assert_eq!(parse(text).unwrap().iter().map(ends).collect::<Vec<_>>(), [expected], "{text}");
        }
    }

    #[test]
    fn a_doubtful_line_is_refused_with_its_number() {
        for (text, message) in [
            ("1 2 3 4\n1 2 3 4 5", "line 2: a query is two points, which is 4 or 6 numbers, and this has 5"),
            ("nan 2 3 4", "line 1: \"nan\" is not a finite number"),
            ("l 2 3 4", "line 1: \"l\" is not a finite number"),
            ("1,5 2 3,5 4", "line 1: write decimal points"),
            ("1,5;2;3,5;4", "line 1: write decimal points"),
            ("\"1,5\",2,\"3,5\",4", "line 1: write decimal points"),
            ("version 1\n0 a.map 9 9 1 2", "line 2: a row of a .scen file has 9 columns"),
            ("1,2,3,4,#N/A,6", "line 1: \"#N/A\" is not a finite number"),
            ("1,,3,4,,6", "line 1: a cell is empty"),
            ("to_x to_z from_x from_z\n1 2 3 4", "line 1: the columns must be"),
            ("to x,to z,from x,from z\n1,2,3,4", "line 1: the columns must be"),
            ("sz sx gz gx\n1 2 3 4", "line 1: the columns must be"),
            ("x z x z", "no queries"),
        ] {
            let error = format!("{:#}", parse(text).unwrap_err());
            assert!(error.contains(message), "{error}");
        }
    }
}
