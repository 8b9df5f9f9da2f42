//! An obstacle, a door, a cost layer or a link during a run: its place on the mesh, and among what blocks sight.

use std::collections::BTreeSet;

use anyhow::Result;
use wayfolk::sight::{ObstacleId, Obstacles};
use wayfolk::{Body, DVec3, LinkId, NavMesh, Shape, View, VolumeId};

use super::fields::Fault;
use super::prop_defs::{Kind, PropDef};

#[derive(Clone)]
pub struct Prop {
    /// As it is now: moved, opened or closed.
    pub def: PropDef,
    /// One of these two is set while it is on the mesh.
    pub volume: Option<VolumeId>,
    pub link: Option<LinkId>,
    sight_blocker: Option<ObstacleId>,
    /// Once it has been on the mesh, whether any agent's size could use it or meet it at any time.
    was_usable: Option<bool>,
}

impl Prop {
    pub fn new(def: PropDef) -> Self {
        Self { def, volume: None, link: None, sight_blocker: None, was_usable: None }
    }

    pub fn add(&mut self, mesh: &mut NavMesh) -> Result<()> {
        match &self.def.kind {
            Kind::Obstacle { placed, .. } => self.volume = Some(mesh.add_obstacle(placed.shape.clone())?),
            Kind::Door { placed, is_open, opens_for } => {
                let door = mesh.add_door(placed.shape.clone(), *is_open)?;
                self.volume = Some(door);
                mesh.set_door_opens_for(door, opens_for.clone())?;
            }
            Kind::CostLayer { placed, area } => self.volume = Some(mesh.add_cost_layer(placed.shape.clone(), *area)?),
            Kind::Link(link) => self.link = Some(mesh.add_link(*link)?),
        }
        Ok(())
    }

    /// Takes the id of a link that is like its own and not yet `taken`: its old id, if that will do.
    pub fn find_link_again(&mut self, mesh: &NavMesh, taken: &mut BTreeSet<LinkId>) {
        let (Kind::Link(link), Some(old)) = (&self.def.kind, self.link) else { return };
        let mut ids = std::iter::once(old).chain(mesh.links().map(|(id, _)| id));
        self.link = ids.find(|&id| mesh.link(id) == Some(*link) && taken.insert(id));
    }

    pub fn remove(&mut self, mesh: &mut NavMesh) -> Result<()> {
        if let Some(id) = self.volume.take() {
            mesh.remove_volume(id)?;
        }
        if let Some(id) = self.link.take() {
            mesh.remove_link(id)?;
        }
        Ok(())
    }

    /// An obstacle or a cost layer that is not there will have this shape when it is added.
    pub fn reshape(&mut self, mesh: &mut NavMesh, shape: &Shape) -> Result<()> {
        if let Kind::Obstacle { placed, .. } | Kind::CostLayer { placed, .. } = &mut self.def.kind {
            placed.shape = shape.clone();
        }
        if let Some(id) = self.volume {
            mesh.move_volume(id, shape.clone())?;
        }
        Ok(())
    }

    pub fn set_open(&mut self, mesh: &mut NavMesh, open: bool) -> Result<()> {
        if let Kind::Door { is_open, .. } = &mut self.def.kind {
            *is_open = open;
        }
        if let Some(id) = self.volume {
            mesh.set_door_open(id, open)?;
        }
        Ok(())
    }

    /// Adds, moves or removes its sight blocker to match the mesh.
    pub fn block_sight(&mut self, obstacles: &mut Obstacles) -> Result<(), Fault> {
        if let Some(id) = self.sight_blocker.take() {
            obstacles.remove(id);
        }
        if let Kind::Obstacle { placed, blocks_sight: true } = &self.def.kind
            && self.volume.is_some()
        {
            let added = obstacles.add_polygon(placed.shape.outline());
            self.sight_blocker = Some(added.map_err(|error| Fault::new(&self.def.span, error))?);
        }
        Ok(())
    }

    /// Notes whether it now matters to an agent of any of these sizes.
    pub fn check_usable(&mut self, mesh: &NavMesh, bodies: &[Body]) {
        if self.was_usable == Some(true) || (self.link.is_none() && self.volume.is_none()) {
            return;
        }
        let matters = |view: View<'_>| match self.volume.and_then(|id| mesh.volume(id)) {
            Some(volume) => is_near_ground(&volume.shape, view),
            None => self.link.is_some_and(|id| view.link_ends(id).is_some()),
        };
        self.was_usable = Some(bodies.iter().any(|&body| mesh.agent_view(body).map_or(true, matters)));
    }

    /// A warning, if it has been on the mesh and never mattered to any agent's size.
    pub fn warning_if_unusable(&self) -> Option<Fault> {
        let message = match self.def.kind {
            Kind::Link(_) => {
                "no agent could ever use this link: an end is off the ground, something is in the way, or \
                 `max_radius` is too small"
            }
            _ => "this was never near ground that an agent could stand on",
        };
        (self.was_usable == Some(false)).then(|| Fault::new(&self.def.span, message))
    }
}

fn is_near_ground(shape: &Shape, view: View<'_>) -> bool {
    let outline = shape.outline();
    let Body { radius, height, .. } = view.body();
    let middle = outline.iter().sum::<DVec3>() / outline.len() as f64;
    let sideways = outline.iter().map(|corner| corner.distance(middle)).max_by(f64::total_cmp).unwrap_or(0.0);
    // The reach is generous, since an obstacle removes the ground round itself and a false warning is worse than none.
    let mut reach = view.reach();
    reach.sideways += sideways as f32 + 2.0 * radius;
    reach.up = shape.height() as f32 + height;
    reach.down = 4.0 * height;
    view.locate_within(middle, reach).is_some()
}
