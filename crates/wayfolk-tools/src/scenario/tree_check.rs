//! Checks a tree's text for an editor, with the subtrees and the stand-ins of a scenario.

use std::collections::BTreeSet;
use std::path::Path;

use wayfolk::World;
use wayfolk::behavior::{Definition, NodeOutline, TreeError};

use super::fields::Table;
use super::source::Source;
use super::spec::read_tree_settings;
use super::stand_ins::StandIns;
use crate::{Loader, ScenarioError, ScenarioMap};

/// What an editor shows of a tree.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TreeCheck {
    /// Its nodes, unless it cannot be read.
    pub outline: Vec<NodeOutline>,
    /// Each fault. With one for a function that nobody knows comes that function's name.
    pub faults: Vec<(TreeError, Option<String>)>,
}

impl Loader<'_> {
    /// Checks `text` as a tree that the agents of `scenario` could run in `world`.
    pub fn check_tree<M: ScenarioMap>(
        &self,
        scenario: impl AsRef<Path>,
        world: &World<M>,
        text: &str,
    ) -> Result<TreeCheck, ScenarioError> {
        let source = Source::read(self, scenario.as_ref())?;
        let document = source.parse()?;
        let top = Table::unchecked(&document);
        let (mut settings, subtrees) = read_tree_settings(&top).map_err(|fault| source.error(fault))?;
        subtrees.iter().try_for_each(|(name, file)| self.subtree(&mut settings, name, &source.sibling(file)))?;
        let tree = match Definition::read(text, &settings).and_then(|definition| definition.compile(&settings)) {
            Ok(tree) => tree,
            Err(fault) => return Ok(TreeCheck { outline: Vec::new(), faults: vec![(fault, None)] }),
        };
        let mut leaves = world.leaves();
        StandIns::read(&top).map_err(|fault| source.error(fault))?.add_for(&tree, &mut leaves);
        let mut places = BTreeSet::new();
        let faults = tree.calls().iter().filter_map(|site| {
            let fault = site.check(&leaves).err().filter(|fault| places.insert((fault.line(), fault.column())))?;
            Some((fault, (!leaves.contains(&site.name)).then(|| site.name.to_string())))
        });
        Ok(TreeCheck { outline: tree.outline(), faults: faults.collect() })
    }
}
