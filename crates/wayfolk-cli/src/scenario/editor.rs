//! Furnishes a map as a scenario says, and changes it during the run.

use std::collections::{BTreeMap, BTreeSet};

use wayfolk::sight::Scenery;
use wayfolk::{Area, Body, ChangeError, LinkId, NavMesh, VolumeId, World};

use super::areas::Areas;
use super::changes::{Change, Edit};
use super::fields::{Fault, Result};
use super::fixtures::Fixtures;
use super::ground::Ground;
use super::marks::Dab;
use super::props::Prop;
use super::terrain::Terrain;

pub struct Editor {
    pub terrain: Terrain,
    areas: Areas,
    props: Vec<Prop>,
    marks: Vec<Dab>,
    /// The agents' sizes.
    bodies: Vec<Body>,
}

/// What the scenario calls the things that are on the mesh.
pub struct Names<'a> {
    pub volumes: BTreeMap<VolumeId, &'a str>,
    pub links: BTreeMap<LinkId, &'a str>,
    pub areas: BTreeMap<u8, &'a str>,
}

impl Editor {
    pub fn new(terrain: Terrain, areas: Areas, fixtures: Fixtures, marks: Vec<Dab>) -> Self {
        Self { terrain, areas, props: fixtures.all.into_iter().map(Prop::new).collect(), marks, bodies: Vec::new() }
    }

    /// Puts on the mesh all that is there at the start.
    pub fn furnish(&mut self, mesh: &mut NavMesh) -> anyhow::Result<()> {
        mesh.batch(|mesh| {
            self.areas.costs.iter().try_for_each(|(&area, &cost)| set_cost(mesh, area, cost))?;
            for (area, shape) in &self.areas.paints {
                mesh.paint_area(shape.clone(), *area)?;
            }
            self.props.iter_mut().filter(|prop| prop.fixture.is_present).try_for_each(|prop| prop.add(mesh))
        })
    }

    /// Paints the marks that are there at the start.
    pub fn paint(&self, map: &mut impl Ground) -> Result<()> {
        self.marks.iter().filter(|dab| dab.is_present).try_for_each(|dab| map.dab(dab, true))
    }

    /// Paints or erases all of the file's marks that have a name.
    pub fn repaint(&self, world: &mut World<impl Ground>, name: &str, is_painted: bool) -> Result<()> {
        let mut dabs = self.marks.iter().filter(|dab| dab.brush.name() == name);
        world.edit_map(|map| dabs.try_for_each(|dab| map.dab(dab, is_painted)))
    }

    pub fn remote_marks(&self, map: &impl Ground) -> impl Iterator<Item = Fault> {
        self.marks.iter().filter_map(|dab| dab.remoteness(map))
    }

    pub fn has_brush(&self, name: &str) -> bool {
        self.marks.iter().any(|dab| dab.brush.name() == name)
    }

    /// The names of the values that are on the map, or that the file will paint there.
    pub fn value_names(&self, map: &impl Ground) -> BTreeSet<String> {
        let values =
            map.marks().iter().map(|mark| mark.values()).chain(self.marks.iter().map(|dab| dab.brush.values()));
        values.flat_map(|values| values.iter().map(|entry| entry.0.to_owned())).collect()
    }

    /// Readies a world on the furnished mesh, once its agents are in it.
    pub fn begin(&mut self, world: &mut World<impl Ground>) -> Result<()> {
        let bodies = world.agents().map(|agent| agent.body(world.map()));
        let sizes: BTreeMap<_, _> = bodies.map(|body| ([body.radius, body.height].map(f32::to_bits), body)).collect();
        self.bodies = sizes.into_values().collect();
        self.settle(world, 0..self.props.len(), true)
    }

    /// Makes the edits among some changes, as one.
    pub fn apply(&mut self, world: &mut World<impl Ground>, changes: &[Change]) -> Result<()> {
        let edits = || changes.iter().filter_map(|change| Some((change.edit()?, &change.span)));
        if edits().next().is_none() {
            return Ok(());
        }
        let edit_all = |mesh: &mut NavMesh| {
            edits().try_for_each(|(edit, span)| self.edit(mesh, edit).map_err(|error| Fault::new(span, error)))
        };
        world.edit_map(|map| map.mesh_mut().map_or(Ok(()), |mesh| mesh.batch(edit_all)))?;
        let touched = edits().filter_map(|(edit, _)| match *edit {
            Edit::Add(index) | Edit::Remove(index) | Edit::Move(index, _) => Some(index),
            _ => None,
        });
        self.settle(world, touched, edits().any(|(edit, _)| matches!(edit, Edit::Rebake { .. })))
    }

    fn edit(&mut self, mesh: &mut NavMesh, edit: &Edit) -> anyhow::Result<()> {
        match *edit {
            Edit::Add(index) => self.props[index].add(mesh)?,
            Edit::Remove(index) => self.props[index].remove(mesh)?,
            Edit::Move(index, ref shape) => self.props[index].reshape(mesh, shape)?,
            Edit::Door { index, is_open } => self.props[index].set_open(mesh, is_open)?,
            Edit::Cost { area, cost } => set_cost(mesh, area, cost)?,
            Edit::Unload(corners) => self.terrain.unload(mesh, corners),
            Edit::Load(corners) => self.terrain.load(mesh, corners)?,
            Edit::Rebake { ref file, region } => self.terrain.rebake(mesh, file, region)?,
        }
        Ok(())
    }

    /// Brings what blocks sight up to date with the mesh, and notes which props are of use.
    fn settle(
        &mut self,
        world: &mut World<impl Ground>,
        mut touched: impl Iterator<Item = usize>,
        has_new_level: bool,
    ) -> Result<()> {
        // With no scenery, whatever stops a walk already blocks sight.
        if let Some(level) = &self.terrain.level {
            if has_new_level {
                world.set_scenery(Scenery::new(level));
            }
            touched.try_for_each(|index| self.props[index].block_sight(world.sight_obstacles_mut()))?;
        }
        if let Some(mesh) = world.map().mesh() {
            self.props.iter_mut().for_each(|prop| prop.try_out(mesh, &self.bodies));
        }
        Ok(())
    }

    pub fn useless_props(&self) -> impl Iterator<Item = Fault> {
        self.props.iter().filter_map(Prop::uselessness)
    }

    pub fn names(&self) -> Names<'_> {
        let named = || self.props.iter().filter_map(|prop| Some((prop, prop.fixture.name.as_deref()?)));
        Names {
            volumes: named().filter_map(|(prop, name)| Some((prop.volume?, name))).collect(),
            links: named().filter_map(|(prop, name)| Some((prop.link?, name))).collect(),
            areas: self.areas.names().map(|(name, number)| (number, name)).collect(),
        }
    }

    /// Whether an object of a level, an obstacle, a door, a link or an area has this name.
    pub fn knows(&self, name: &str) -> bool {
        let objects = self.terrain.levels().flat_map(|level| level.objects().map(|object| object.0));
        let props = self.props.iter().filter_map(|prop| prop.fixture.name.as_deref());
        objects.chain(props).chain(self.areas.names().map(|area| area.0)).any(|known| known == name)
    }
}

fn set_cost(mesh: &mut NavMesh, area: u8, cost: f32) -> std::result::Result<(), ChangeError> {
    mesh.set_area(area, Area::new(cost, mesh.area(area).flags))
}
