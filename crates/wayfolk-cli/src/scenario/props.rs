//! An obstacle, a door or a link during a run: its place on the mesh, and among what blocks sight.

use anyhow::Result;
use wayfolk::sight::{ObstacleId, Obstacles};
use wayfolk::{Body, LinkId, NavMesh, Shape, VolumeId};

use super::fields::Fault;
use super::fixtures::{Fixture, Kind};

pub struct Prop {
    /// As it is now: moved, opened or closed.
    pub fixture: Fixture,
    /// Each is some while it is on the mesh.
    pub volume: Option<VolumeId>,
    pub link: Option<LinkId>,
    blind: Option<ObstacleId>,
    /// For a link that has been on the mesh, whether any agent's size could use it at any time.
    was_usable: Option<bool>,
}

impl Prop {
    pub fn new(fixture: Fixture) -> Self {
        Self { fixture, volume: None, link: None, blind: None, was_usable: None }
    }

    pub fn add(&mut self, mesh: &mut NavMesh) -> Result<()> {
        match &self.fixture.kind {
            Kind::Obstacle { placed, .. } => self.volume = Some(mesh.add_obstacle(placed.shape.clone())?),
            Kind::Door { placed, is_open } => self.volume = Some(mesh.add_door(placed.shape.clone(), *is_open)?),
            Kind::Link(link) => self.link = Some(mesh.add_link(*link)?),
        }
        Ok(())
    }

    pub fn remove(&mut self, mesh: &mut NavMesh) -> Result<()> {
        self.volume.take().map(|id| mesh.remove_volume(id)).transpose()?;
        self.link.take().map(|id| mesh.remove_link(id)).transpose()?;
        Ok(())
    }

    /// An obstacle that is not there will have this shape when it is added.
    pub fn reshape(&mut self, mesh: &mut NavMesh, shape: &Shape) -> Result<()> {
        if let Kind::Obstacle { placed, .. } = &mut self.fixture.kind {
            placed.shape = shape.clone();
        }
        Ok(self.volume.map_or(Ok(()), |id| mesh.move_volume(id, shape.clone()))?)
    }

    pub fn set_open(&mut self, mesh: &mut NavMesh, open: bool) -> Result<()> {
        if let Kind::Door { is_open, .. } = &mut self.fixture.kind {
            *is_open = open;
        }
        Ok(self.volume.map_or(Ok(()), |id| mesh.set_door_open(id, open))?)
    }

    /// Brings what it hides up to date with the mesh.
    pub fn block_sight(&mut self, obstacles: &mut Obstacles) -> Result<(), Fault> {
        self.blind.take().map(|id| obstacles.remove(id));
        if let Kind::Obstacle { placed, blocks_sight: true } | Kind::Door { placed, is_open: false } =
            &self.fixture.kind
            && self.volume.is_some()
        {
            let added = obstacles.add_polygon(placed.shape.outline());
            self.blind = Some(added.map_err(|error| Fault::new(&self.fixture.span, error))?);
        }
        Ok(())
    }

    pub fn try_link(&mut self, mesh: &NavMesh, bodies: &[Body]) {
        if let Some(id) = self.link.filter(|_| self.was_usable != Some(true) && !bodies.is_empty()) {
            let is_unusable = |&body| mesh.agent_view(body).is_ok_and(|view| view.link_ends(id).is_none());
            self.was_usable = Some(!bodies.iter().all(is_unusable));
        }
    }

    pub fn is_useless_link(&self) -> bool {
        self.was_usable == Some(false)
    }
}
