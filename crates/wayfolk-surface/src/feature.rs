//! What a character's rule is shown, and the rules that a surface keeps by name.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use wayfolk_core::markup::{Element, Mark};
use wayfolk_core::math::clamp;
use wayfolk_core::space::{area_normal, centroid};
use wayfolk_core::{Blackboard, DVec3, Value};

use crate::Surface;

/// What a [`Feature`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FeatureKind {
    /// A vertex, which is a node of the search.
    Vertex,
    /// A triangle, which is a node at its centroid.
    Triangle,
    /// An edge that has markup. It is no node, but a rule may forbid it or give it a cost.
    Edge,
}

/// A vertex, a triangle or a marked edge, as a rule sees it. Each of its properties is worked out when it is asked for.
#[derive(Clone, Copy)]
pub struct Feature<'a> {
    pub(crate) surface: &'a Surface,
    pub(crate) kind: FeatureKind,
    pub(crate) index: u32,
}

/// What a unit of walking on a feature costs a character with some blackboard, or none to keep it off. It must give the
/// same answer to the same question.
///
/// Any function or closure of this form is one. Costs are best kept at 1 or more: with less, paths may not be cheapest.
/// A vertex has no length, so it can only be refused, as a node of the search.
pub trait Rule: Fn(Feature<'_>, &Blackboard) -> Option<f64> {}

impl<F: Fn(Feature<'_>, &Blackboard) -> Option<f64>> Rule for F {}

impl<'a> Feature<'a> {
    /// What it is.
    pub fn kind(self) -> FeatureKind {
        self.kind
    }

    /// Its number. That of an edge is three times that of one of its triangles, plus the corner that it leaves there.
    pub fn index(self) -> u32 {
        self.index
    }

    /// Where it is: a triangle's centroid, or an edge's middle.
    pub fn position(self) -> DVec3 {
        match self.kind {
            FeatureKind::Vertex => self.surface.position(self.index),
            FeatureKind::Triangle => centroid(self.surface.corners(self.index)),
            FeatureKind::Edge => self.surface.segment(self.index).into_iter().sum::<DVec3>() / 2.0,
        }
    }

    /// Its unit normal. A vertex has the mean of its triangles', by area, and an edge has that of the flatter of its
    /// two.
    pub fn normal(self) -> DVec3 {
        let Self { surface, index, .. } = self;
        match self.kind {
            FeatureKind::Triangle => surface.normal_of(index),
            FeatureKind::Vertex => {
                let sum: DVec3 =
                    surface.triangles_around(index).map(|triangle| area_normal(surface.corners(triangle))).sum();
                sum.normalize_or(surface.normal_of(surface.topology.first_edges[index as usize] / 3))
            }
            FeatureKind::Edge => {
                let [own, other] =
                    [index, surface.topology.twin(index).unwrap_or(index)].map(|edge| surface.normal_of(edge / 3));
                if (other - own).dot(surface.up.at(self.position())) > 0.0 { other } else { own }
            }
        }
    }

    /// The angle between its normal and up, in radians: 0 on a floor, π/2 on a wall and π on a ceiling.
    pub fn slope(self) -> f64 {
        libm::acos(clamp(self.normal().normalize().dot(self.surface.up.at(self.position())), -1.0, 1.0))
    }

    /// The marks on it, oldest first. A vertex has none.
    pub fn marks(self) -> impl DoubleEndedIterator<Item = &'a Mark> {
        let element = match self.kind {
            FeatureKind::Vertex => None,
            FeatureKind::Triangle => Some(Element::Triangles),
            FeatureKind::Edge => Some(Element::Edges),
        };
        element.into_iter().flat_map(move |element| self.surface.marks_on(element, self.index))
    }

    /// The value of this name in the newest of its marks that has one, or else [`Value::Null`].
    pub fn value(self, name: &str) -> &'a Value {
        let mut entries = self.marks().rev().flat_map(|mark| mark.values().iter());
        entries.find(|&(own_name, _)| own_name == name).map_or(&Value::Null, |(_, value)| value)
    }
}

impl fmt::Debug for Feature<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}({})", self.kind, self.index)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Rules(pub BTreeMap<String, Arc<dyn Rule + Send + Sync>>);

impl fmt::Debug for Rules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.0.keys()).finish()
    }
}

impl Surface {
    /// Keeps a rule under a name, for the characters whose [`Filter::rule`](wayfolk_core::Filter::rule) names it. Files
    /// and snapshots hold only the name, so give a loaded surface its rules again.
    pub fn set_rule(
        &mut self,
        name: &str,
        rule: impl Fn(Feature<'_>, &Blackboard) -> Option<f64> + Send + Sync + 'static,
    ) {
        self.rules.0.insert(name.into(), Arc::new(rule));
        self.raise_revision();
    }
}
