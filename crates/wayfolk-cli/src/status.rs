//! Exit statuses, and the report of an error.

use std::process::ExitCode;
use std::{fmt, io};

use crate::output;

const BAD_INPUT: u8 = 1;
const WRONG_USAGE: u8 = 2;
pub const PATH_NOT_COMPLETE: u8 = 3;

/// A fault in the command line that the argument parser cannot see. Every other error is bad input.
#[derive(Debug)]
pub struct WrongUsage(pub String);

impl fmt::Display for WrongUsage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for WrongUsage {}

pub fn report(error: &anyhow::Error) -> ExitCode {
    // A reader such as `head` has all that it wants.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    output::tell("error", &format!("{error:#}"));
    ExitCode::from(if error.is::<WrongUsage>() { WRONG_USAGE } else { BAD_INPUT })
}
