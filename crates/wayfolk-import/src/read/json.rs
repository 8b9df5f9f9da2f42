//! JSON as programs write it, with faults placed in the text.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::ImportError;
use super::text::quoted;

/// A whole number may be written as `2.0` or `2e0`, and of two equal keys the later counts.
pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, ImportError> {
    serde_json::from_str(text).or_else(|error| {
        // Tidying takes memory and loses places, so it is tried only on the faults that it can mend.
        let message = error.to_string();
        if !message.starts_with("invalid type: floating point") && !message.starts_with("duplicate field") {
            return Err(describe(&error, text));
        }
        let mut tree = serde_json::from_str(text).map_err(|error| describe(&error, text))?;
        make_whole(&mut tree);
        // Reading the tree itself would compile every reader twice.
        serde_json::from_str(&tree.to_string()).map_err(|later| {
            let later = later.to_string();
            let cause = later.rsplit_once(" at line ").map_or(&*later, |(cause, _)| cause);
            ImportError::malformed(if message.starts_with(cause) { &message } else { cause })
        })
    })
}

/// The parser limits the depth.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(members) => members.values_mut().for_each(make_whole),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| value.is_f64() && number as i64 as f64 == number) {
                *value = (number as i64).into();
            }
        }
    }
}

/// It quotes the text at the fault, since such files are often one long line.
fn describe(error: &serde_json::Error, text: &str) -> ImportError {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or("");
    let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
    ImportError::malformed(if error.is_eof() {
        format!("the file is truncated: {error}")
    } else if rest.starts_with("NaN") || rest.starts_with("Infinity") {
        format!("line {} column {}: not a finite number, at {}", error.line(), error.column(), quoted(rest))
    } else if error.is_syntax() {
        format!("not valid JSON: {error}, at {}", quoted(rest))
    } else {
        error.to_string()
    })
}
