//! Puts a scenario's areas, props and marks on its map, and makes the run-time edits.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wayfolk::{Area, Body, ChangeError, Names, NavMesh, World};

use super::areas::Areas;
use super::changes::{Change, Edit};
use super::fields::{Fault, Result};
use super::marks::MarkDef;
use super::prop_defs::PropDefs;
use super::props::Prop;
use super::tiles::TileEditor;
use crate::{MapMut, ScenarioMap};

#[derive(Clone)]
pub struct Editor {
    pub tiles: TileEditor,
    areas: Arc<Areas>,
    props: Vec<Prop>,
    marks: Arc<[MarkDef]>,
    /// The agents' sizes, or with none, the map's.
    bodies: Vec<Body>,
}

impl Editor {
    pub fn new(tiles: TileEditor, areas: Areas, prop_defs: PropDefs, marks: Vec<MarkDef>) -> Self {
        Self {
            tiles,
            areas: areas.into(),
            props: prop_defs.all.into_iter().map(Prop::new).collect(),
            marks: marks.into(),
            bodies: Vec::new(),
        }
    }

    /// Puts on the mesh all that is there at the start.
    pub fn add_initial(&mut self, mesh: &mut NavMesh) -> anyhow::Result<()> {
        mesh.batch(|mesh| {
            self.areas.costs.iter().try_for_each(|(&area, &cost)| set_cost(mesh, area, cost))?;
            for (area, shape) in &self.areas.paints {
                mesh.paint_area(shape.clone(), *area)?;
            }
            self.props.iter_mut().filter(|prop| prop.def.is_present).try_for_each(|prop| prop.add(mesh))
        })
    }

    /// The marks that are there at the start.
    pub fn initial_marks(&self) -> impl Iterator<Item = &MarkDef> {
        self.marks.iter().filter(|mark| mark.is_present)
    }

    /// Paints or erases all of the file's marks that have a name.
    pub fn repaint(&self, world: &mut World<impl ScenarioMap>, name: &str, is_painted: bool) -> Result<()> {
        let mut marks = self.marks.iter().filter(|mark| mark.brush.name() == name && (is_painted || !mark.is_eraser));
        marks.try_for_each(|mark| change_map(world, |map| mark.apply(map, is_painted && !mark.is_eraser)))
    }

    pub fn remote_marks(&self, map: &impl ScenarioMap) -> impl Iterator<Item = Fault> {
        self.marks.iter().filter_map(|mark| mark.warning_if_remote(map))
    }

    /// The names of the values that are on the map, or that the file will paint there.
    pub fn value_names(&self, map: &impl ScenarioMap) -> BTreeSet<String> {
        let values = map
            .features()
            .all_marks()
            .iter()
            .map(|mark| mark.values())
            .chain(self.marks.iter().map(|mark| mark.brush.values()));
        values.flat_map(|values| values.iter().map(|(name, _)| name.to_owned())).collect()
    }

    /// Readies a world on the edited mesh, once its agents are in it.
    pub fn begin(&mut self, world: &mut World<impl ScenarioMap>) -> Result<()> {
        let bodies = world.agents().map(|agent| agent.body(world.map()));
        let sizes: BTreeMap<_, _> = bodies.map(|body| ([body.radius, body.height].map(f32::to_bits), body)).collect();
        self.bodies = sizes.into_values().collect();
        if self.bodies.is_empty() {
            self.bodies.push(world.map().default_body());
        }
        self.after_edits(world, 0..self.props.len(), true)
    }

    /// Makes the mesh edits among some changes, in one batch.
    pub fn apply(&mut self, world: &mut World<impl ScenarioMap>, changes: &[Change]) -> Result<()> {
        let edits = || changes.iter().filter_map(|change| Some((change.edit()?, &change.span)));
        if edits().next().is_none() {
            return Ok(());
        }
        let mut edit_all = |mesh: &mut NavMesh| {
            edits().try_for_each(|(edit, span)| self.edit(mesh, edit).map_err(|error| Fault::new(span, error)))
        };
        change_map(world, |map| if let MapMut::Mesh(mesh) = map { mesh.batch(&mut edit_all) } else { Ok(()) })?;
        let touched = edits().filter_map(|(edit, _)| match *edit {
            Edit::Add(index) | Edit::Remove(index) | Edit::Move(index, _) => Some(index),
            _ => None,
        });
        self.after_edits(world, touched, edits().any(|(edit, _)| matches!(edit, Edit::Rebake { .. })))
    }

    fn edit(&mut self, mesh: &mut NavMesh, edit: &Edit) -> anyhow::Result<()> {
        match *edit {
            Edit::Add(index) => self.props[index].add(mesh)?,
            Edit::Remove(index) => self.props[index].remove(mesh)?,
            Edit::Move(index, ref shape) => self.props[index].reshape(mesh, shape)?,
            Edit::Door { index, is_open } => self.props[index].set_open(mesh, is_open)?,
            Edit::Cost { area, cost } => set_cost(mesh, area, cost)?,
            Edit::Unload(corners) => self.tiles.unload(mesh, corners),
            Edit::Load(corners) => self.tiles.load(mesh, corners)?,
            Edit::Rebake { ref file, region } => self.tiles.rebake(mesh, file, region)?,
        }
        Ok(())
    }

    /// Brings what blocks sight up to date with the mesh, and notes which props are usable.
    fn after_edits(
        &mut self,
        world: &mut World<impl ScenarioMap>,
        mut touched: impl Iterator<Item = usize>,
        has_new_level: bool,
    ) -> Result<()> {
        // With no scenery, whatever stops a walk already blocks sight.
        if self.tiles.level.is_some() {
            if has_new_level {
                self.show_level(world);
            }
            touched.try_for_each(|index| self.props[index].block_sight(world.sight_obstacles_mut()))?;
        }
        self.copy_obstacles(world);
        if let Some(mesh) = world.map().mesh() {
            for prop in &mut self.props {
                prop.check_usable(mesh, &self.bodies);
            }
        }
        Ok(())
    }

    /// Makes the mesh's obstacles and closed doors those of the airspace too.
    pub fn copy_obstacles(&self, world: &mut World<impl ScenarioMap>) {
        if let Some((mut airspace, mesh)) = world.airspace().cloned().zip(world.map().mesh()) {
            airspace.copy_obstacles(mesh);
            world.edit_airspace(|own| *own = airspace);
        }
    }

    /// Lets its present level block sight.
    pub fn show_level(&self, world: &mut World<impl ScenarioMap>) {
        if let Some(level) = &self.tiles.level {
            world.set_scenery(level.scenery());
        }
    }

    /// After a restore. A map that was baked anew may have generated more links or fewer, which shifts the ids.
    pub fn find_props_again(&mut self, mesh: &NavMesh) {
        let mut taken = BTreeSet::from_iter(mesh.generated_links());
        for prop in &mut self.props {
            prop.find_link_again(mesh, &mut taken);
        }
    }

    pub fn unusable_props(&self) -> impl Iterator<Item = Fault> {
        self.props.iter().filter_map(Prop::warning_if_unusable)
    }

    /// Adds the names of what is on the map. Those of what has gone stay, for the events that still speak of it.
    pub fn name_things(&self, names: &mut Names) {
        for (prop, name) in self.props.iter().filter_map(|prop| Some((prop, prop.def.name.as_ref()?))) {
            names.volumes.extend(prop.volume.map(|id| (id, name.clone())));
            names.links.extend(prop.link.map(|id| (id, name.clone())));
        }
        names.areas.extend(self.areas.names().map(|(name, number)| (number, name.to_owned())));
        names.brushes.extend(self.marks.iter().map(|mark| mark.brush.name().to_owned()));
    }

    /// Whether an object of a level, an obstacle, a door, a link or an area has this name.
    pub fn knows(&self, name: &str) -> bool {
        let objects = self.tiles.levels().flat_map(|level| level.objects().map(|(name, _)| name));
        let props = self.props.iter().filter_map(|prop| prop.def.name.as_deref());
        objects.chain(props).chain(self.areas.names().map(|(name, _)| name)).any(|known| known == name)
    }
}

fn change_map(world: &mut World<impl ScenarioMap>, mut change: impl FnMut(MapMut) -> Result<()>) -> Result<()> {
    let mut result = Ok(());
    world.edit_map(|map| map.change(&mut |map| result = change(map)));
    result
}

fn set_cost(mesh: &mut NavMesh, area: u8, cost: f32) -> std::result::Result<(), ChangeError> {
    mesh.set_area(area, Area::new(cost, mesh.area(area).flags))
}
