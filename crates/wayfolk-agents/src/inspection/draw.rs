//! Draws a world: its map, and each agent's footprint, route, goal and cone.

use std::f64::consts::TAU;

use wayfolk_core::draw::shapes::add_ring;
use wayfolk_core::draw::{Draw, DrawOptions, Part, PartKind};
use wayfolk_core::math::max;
use wayfolk_core::{DVec3, Map, VolumeId};

use super::situation::goal_of;
use crate::agent::Agent;
use crate::world::World;

/// The colour of a cone that has a target in it.
const ALERT: u32 = 0xe0312f;
/// A body with no radius is drawn this share of its height wide.
const LEAST_RADIUS: f32 = 0.125;

impl<M: Map + Draw> Draw for World<M> {
    fn draw_into(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        let first = parts.len();
        self.map().draw_into(options, parts);
        self.grounds().layers().into_iter().flatten().for_each(|layer| layer.draw_into(options, parts));
        for part in parts[first..].iter_mut().filter(|part| part.kind == PartKind::ClosedDoor) {
            if self.opened_doors().any(|door| door == VolumeId::from_number(part.number)) {
                let open = Part::new(PartKind::OpenDoor, part.number);
                (part.kind, part.color, part.opacity) = (open.kind, open.color, open.opacity);
            }
        }
        self.draw_tactics(options, parts);
        match options.agent {
            _ if !(options.bodies || options.routes || options.cones) => {}
            Some(id) => self.agent(id).into_iter().for_each(|agent| self.draw_agent(agent, options, parts)),
            None => self.agents().for_each(|agent| self.draw_agent(agent, options, parts)),
        }
    }
}

impl Agent {
    /// How far it sees, if its range or its field of view is limited.
    #[doc(hidden)]
    pub fn limited_sight(&self) -> Option<f64> {
        let range = self.profile.sight_range;
        (range < f32::MAX.into() || self.profile.field_of_view < TAU).then_some(range)
    }
}

impl<M: Map> World<M> {
    fn draw_agent(&self, agent: &Agent, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        let feet = agent.point();
        let body = agent.body(self.grounds());
        let radius = f64::from(max(body.radius, LEAST_RADIUS * body.height));
        let part = |kind| {
            let mut part = Part::new(kind, agent.id.index());
            part.name = options.names.and_then(|names| names.agents.get(&agent.id)).cloned().unwrap_or_default();
            part.anchor = feet.as_vec3();
            part
        };
        if options.bodies {
            let mut footprint = part(PartKind::Body);
            add_ring(&mut footprint, feet, radius);
            footprint.add_strip(&[feet, feet + agent.direction().as_dvec3() * (1.5 * radius)]);
            footprint.anchor.y += body.height;
            parts.push(footprint);
        }
        if options.routes {
            let mut route = part(PartKind::Route);
            route.add_strip(&[feet].into_iter().chain(agent.route()).collect::<Vec<_>>());
            parts.push(route);
            if let Some(point) = goal_of(agent).and_then(|goal| self.scene().position_of(goal)) {
                let mut goal = part(PartKind::Goal);
                add_ring(&mut goal, point, radius);
                goal.add_strip(&[point, point + DVec3::Y * f64::from(body.height / 2.0)]);
                goal.anchor = point.as_vec3();
                parts.push(goal);
            }
        }
        if options.cones && (agent.limited_sight().is_some() || agent.is_watching()) {
            let rim = self.visibility_polygon(agent.id).unwrap_or_default();
            let mut cone = part(PartKind::Cone);
            // Its colour says whether it sees, so it takes none by its agent's name.
            cone.name.clear();
            cone.color = if agent.sees_target() { ALERT } else { cone.color };
            cone.add_loop(&rim);
            rim.iter().zip(rim.iter().cycle().skip(1)).for_each(|(&here, &next)| cone.add_face(&[feet, next, here]));
            parts.push(cone);
        }
    }
}
