//! Hearing: a noise is heard in the step after it is made, by every other agent within range, whatever lies between.

use wayfolk_core::math::{max, min};
use wayfolk_core::{DVec3, Map, stored};

use super::Perception;
use crate::error::check_amount;
use crate::{Agent, AgentError, Scene, Target};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Noise {
    pub source: Target,
    pub position: DVec3,
    pub range: f64,
}

/// The noises of one step.
#[derive(Debug, Default)]
pub(crate) struct Noises {
    /// Sorted along x while agents listen, so that each tries only those in its own strip.
    all: Vec<Noise>,
    longest_range: f64,
}

impl Noises {
    pub fn add(&mut self, noise: Noise) {
        self.all.push(noise);
        self.longest_range = max(self.longest_range, noise.range);
    }

    pub fn sort(&mut self) {
        let key = |noise: &Noise| {
            (noise.position.to_array(), if let Target::Agent(id) = noise.source { Some(id) } else { None })
        };
        self.all.sort_unstable_by(|a, b| key(a).partial_cmp(&key(b)).expect("noises are finite"));
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.longest_range = 0.0;
    }

    fn audible(&self, ear: DVec3, range: f64) -> impl Iterator<Item = &Noise> + Clone {
        let reach = min(range, self.longest_range);
        let from = self.all.partition_point(|noise| noise.position.x < ear.x - reach);
        let strip = self.all[from..].iter().take_while(move |noise| noise.position.x <= ear.x + reach);
        strip.filter(move |noise| noise.position.distance(ear) <= min(range, noise.range))
    }
}

stored!(struct Noise { source, position, range });
stored!(struct Noises { all, longest_range });

impl Agent {
    /// Makes a noise that carries `range`. In a world's next step, others hear it from where this agent then stands.
    pub fn make_noise(&mut self, range: impl Into<f64>) -> Result<(), AgentError> {
        let range = check_amount("noise's range", range.into())?;
        self.senses.noise = Some(max(range, self.senses.noise.unwrap_or(0.0)));
        Ok(())
    }

    pub(super) fn listen(&mut self, scene: &Scene<impl Map>) {
        let (ear, own) = (self.walker.point(), Target::from(self.id));
        let heard = scene.noises.audible(ear, self.senses.hearing_range).filter(|noise| noise.source != own);
        let nearest = |noises: &mut dyn Iterator<Item = &Noise>| {
            let noise = noises.min_by(|a, b| a.position.distance(ear).total_cmp(&b.position.distance(ear)))?;
            Some(Perception { source: noise.source, position: noise.position, time: scene.time })
        };
        let of_target = nearest(&mut heard.clone().filter(|noise| self.targets().any(|target| target == noise.source)));
        if let Some(heard) = nearest(&mut { heard }) {
            let memory = self.senses.memory.to_mut();
            (memory.heard, memory.sensed) = (Some(heard), of_target.or(memory.sensed));
        }
    }
}
