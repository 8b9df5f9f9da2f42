//! The error of a scenario.

use std::fmt;

/// What is wrong with a scenario or one of its files. It displays as the file, the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScenarioError(String);

impl From<anyhow::Error> for ScenarioError {
    fn from(error: anyhow::Error) -> Self {
        Self(format!("{error:#}"))
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for ScenarioError {}
