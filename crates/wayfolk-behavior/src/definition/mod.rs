//! A tree's text once it is read: its roots, in order. It can be converted, validated and compiled.

mod call;
mod kind;
mod written;

use std::sync::Arc;

pub use self::call::{Argument, CallSite, Role};
pub(crate) use self::kind::{Children, Kind, Takes};
pub(crate) use self::written::{Amount, Attribute, Hook, Parameter, Written, measure, whole};
use crate::error::Source;
use crate::{Tree, TreeError, TreeSettings, compile, json, mdsl};

/// A tree's roots, read from MDSL or from its JSON form, and not yet expanded.
///
/// ```
/// # use wayfolk_behavior::{Definition, TreeSettings};
/// let json = Definition::read("root { wait [50] }", &TreeSettings::default())?.to_json();
/// assert_eq!(json, r#"[{"type":"root","child":{"type":"wait","duration":50}}]"#);
/// assert_eq!(Definition::read(&json, &TreeSettings::default())?.to_mdsl()?, "root {\n    wait [50]\n}\n");
/// # Ok::<(), wayfolk_behavior::TreeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Definition {
    pub(crate) roots: Vec<Written>,
    pub(crate) source: Arc<Source>,
    pub(crate) warnings: Vec<TreeError>,
}

impl Definition {
    /// Reads JSON if `text` starts with `[` or `{`, and otherwise MDSL.
    pub fn read(text: &str, settings: &TreeSettings) -> Result<Self, TreeError> {
        Self::from_source(Source::new(text, None), settings)
    }

    pub(crate) fn from_source(source: Arc<Source>, settings: &TreeSettings) -> Result<Self, TreeError> {
        let is_json = source.text.trim_start_matches(mdsl::is_blank).starts_with(['[', '{']);
        if is_json { json::read(source, settings) } else { mdsl::read(source, settings) }
    }

    /// Checks what `validateDefinition` of mistreevous does: one root has no name, no two share one, and no branch
    /// leads back to itself. A branch to an unknown root passes, since that may be registered later.
    pub fn validate(&self, settings: &TreeSettings) -> Result<(), TreeError> {
        compile::validate(self, settings)
    }

    /// Validates it, and expands its branches from its own named roots and then from the registered subtrees.
    pub fn compile(&self, settings: &TreeSettings) -> Result<Tree, TreeError> {
        compile::definition(self, settings)
    }

    /// The first few keys of its JSON that mean nothing to a tree. They are ignored, as in mistreevous.
    pub fn warnings(&self) -> &[TreeError] {
        &self.warnings
    }

    /// The JSON form, as `convertMDSLToJSON` of mistreevous gives it: a list of roots, on one line.
    pub fn to_json(&self) -> String {
        json::write(&self.roots)
    }

    /// The MDSL form, indented and without comments. JSON can hold names and arguments that MDSL cannot, and those are
    /// an error.
    pub fn to_mdsl(&self) -> Result<String, TreeError> {
        mdsl::write(&self.roots, true)
    }

    /// For people: the MDSL form, with JSON in place of whatever that cannot hold.
    pub fn outline(&self) -> String {
        mdsl::write(&self.roots, false).expect("only an exact form can fail")
    }
}
