//! An agent that is in no world, and that the host updates.

use std::sync::Arc;

use wayfolk_behavior::{Runner, Status};
use wayfolk_core::map::Change;
use wayfolk_core::{Circle, Map, Random};

use super::motion::AgentStatus;
use super::state::{Agent, LONE};
use super::update::Surroundings;
use crate::definition::AgentDef;
use crate::error::{AgentError, check_amount, check_rule};
use crate::open_ground::OpenGround;
use crate::search::Permission;

impl Agent {
    /// An agent that is in no world.
    pub fn new(definition: AgentDef) -> Result<Self, AgentError> {
        if definition.profile.is_in_crowd() {
            return Err(AgentError::NeedsWorld);
        }
        definition.check()?;
        let profile = Arc::new(definition.profile.clone().on(&OpenGround));
        let mut agent = Self::with_profile(LONE, definition, profile);
        agent.alone.or_default().planning.path.reserve(8);
        Ok(agent)
    }

    /// Lets `seconds` pass with no map: the agent walks in straight lines.
    pub fn update(&mut self, seconds: impl Into<f64>) -> Result<AgentStatus, AgentError> {
        self.update_on(&OpenGround, &mut (), seconds)
    }

    /// Lets `seconds` pass on `map`. One `scratch`, made with `Default::default()`, serves any number of agents.
    ///
    /// The map must be prepared for the agent's size. The agent notices edits to it. On moving to another map, call
    /// [`set_position`](Self::set_position), since the agent's place belongs to the old one.
    pub fn update_on<M: Map>(
        &mut self,
        map: &M,
        scratch: &mut M::Scratch,
        seconds: impl Into<f64>,
    ) -> Result<AgentStatus, AgentError> {
        self.update_among(map, scratch, &[], None, seconds)
    }

    /// As [`update_on`](Self::update_on), with what the host has to add: the `circles` that a sidestep goes round in this
    /// update, and maybe a source for a wander to draw from in place of the agent's own.
    pub fn update_among<M: Map>(
        &mut self,
        map: &M,
        scratch: &mut M::Scratch,
        circles: &[Circle],
        random: Option<&mut dyn Random>,
        seconds: impl Into<f64>,
    ) -> Result<AgentStatus, AgentError> {
        let seconds = self.check_update(map, seconds.into())?;
        let mut alone = std::mem::take(&mut self.alone);
        let seen = alone.or_default().revision.replace(map.revision());
        self.drop_published_events();
        if std::mem::take(&mut self.has_new_filter) || seen.is_some_and(|seen| seen != map.revision()) {
            self.heed_markup(map);
            let (walker, traveler) = self.walker_on(map);
            walker.regain_footing(map, traveler);
            self.review_route(map, &Change::EVERYWHERE);
        }
        self.take_stock(map);
        self.walker.request = None;
        let planning = &mut alone.or_default().planning;
        let mut around = Surroundings { map, scratch, planning, permission: Permission::Granted, circles, world: None };
        self.walk(&mut around, random, seconds);
        self.alone = alone;
        self.publish_events();
        Ok(self.status())
    }

    /// Ticks `tree` and then moves the agent on `map`, once. With no map, pass `&OpenGround` and `&mut ()`.
    pub fn update_with_tree<M: Map>(
        &mut self,
        tree: &mut Runner<Self>,
        map: &M,
        scratch: &mut M::Scratch,
        seconds: impl Into<f64>,
    ) -> Result<(Status, AgentStatus), AgentError> {
        let seconds = self.check_update(map, seconds.into())?;
        let status = tree.tick(self, &(), seconds).expect("the time is valid");
        Ok((status, self.update_on(map, scratch, seconds)?))
    }

    fn check_update(&self, map: &impl Map, seconds: f64) -> Result<f64, AgentError> {
        check_amount("elapsed time", seconds)?;
        map.check(self.body(map))?;
        check_rule(map, self.filter())?;
        if self.profile.is_in_crowd() { Err(AgentError::NeedsWorld) } else { Ok(seconds) }
    }
}
