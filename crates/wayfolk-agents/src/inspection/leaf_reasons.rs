//! Why a leaf fails, worked out from its arguments and from how its agent stands.

use wayfolk_behavior::{Argument, CallSite, Status, nearest_name};
use wayfolk_core::math::xz;
use wayfolk_core::{Body, DVec3, Explain, Map, Target, Traveler, Value, VolumeId};

use super::help::{Needs, help_for};
use super::why::Inquiry;
use super::words::{number_text, target_text, value_text};
use crate::agent::Perception;

pub(super) struct LeafFailure {
    pub text: String,
    /// It could not have done otherwise, as for want of a property. That is not a condition's plain "no".
    pub is_mistake: bool,
}

fn mistake(text: String) -> Option<LeafFailure> {
    Some(LeafFailure { text, is_mistake: true })
}

fn answer(text: impl Into<String>) -> Option<LeafFailure> {
    Some(LeafFailure { text: text.into(), is_mistake: false })
}

impl<M: Map + Explain> Inquiry<'_, M> {
    /// For a leaf, or for a node with a guard and no failure below it.
    pub fn node_failure(&mut self, node: u32) -> Option<LeafFailure> {
        let runner = self.world.runner(self.agent.id)?;
        let tree = runner.tree().tree();
        let [while_call, until_call, .., own] = tree.calls_of(node);
        let own = own.and_then(|call| self.call_failure(call));
        let mut below = runner.statuses().take(tree.end_of(node) as usize).skip(node as usize + 1);
        let site = |call: u32| &tree.calls()[call as usize];
        let guard =
            [("while", while_call), ("until", until_call)].into_iter().find_map(|(word, call)| Some((word, call?)));
        match (own, guard) {
            // The runner does not keep which of the two it was.
            (Some(own), Some((word, call))) if !own.is_mistake => {
                return answer(format!("either its guard `{word} {}` stopped it, or {}", site(call), own.text));
            }
            (Some(own), _) => return Some(own),
            _ if below.any(|status| status == Some(Status::Failure)) => return None,
            _ => {}
        }
        if let Some((call, failure)) = while_call.and_then(|call| Some((call, self.call_failure(call)?))) {
            let text = format!("it runs only while `{}`, and {}", site(call), failure.text);
            return Some(LeafFailure { text, ..failure });
        }
        let until = until_call.map(|call| format!("it runs only until `{}`", site(call)));
        answer(until.or_else(|| Some(format!("it runs only while `{}`", site(while_call?))))?)
    }

    fn call_failure(&mut self, call: u32) -> Option<LeafFailure> {
        let tree = self.world.runner(self.agent.id)?.tree();
        let site = &tree.tree().calls()[call as usize];
        if let Some(text) = tree.reason_of(call, self.agent, self.world.scene()) {
            return answer(text);
        }
        // A host's function may have properties of its own, or take a missing one.
        let needs = help_for(&site.name).filter(|_| tree.is_standard(call))?.needs;
        match self.missing_property(site) {
            Some(text) if needs == Needs::Truth => answer(text),
            Some(text) => mistake(text),
            None => self.unmet(needs, site),
        }
    }

    fn missing_property(&self, site: &CallSite) -> Option<String> {
        let blackboard = self.agent.blackboard();
        let name = site.arguments.iter().find_map(|argument| match argument {
            Argument::Property(name) if *blackboard.get(name) == Value::Null => Some(name),
            _ => None,
        })?;
        let slip = nearest_name(name, blackboard.iter().map(|(name, _)| name))
            .filter(|&(known, is_slip)| is_slip && known != &**name);
        let hint = slip.map(|(known, _)| format!(", but has `${known}`")).unwrap_or_default();
        Some(format!("its blackboard has no `${name}`{hint}"))
    }

    fn unmet(&mut self, needs: Needs, site: &CallSite) -> Option<LeafFailure> {
        let Self { agent, names, world, .. } = *self;
        let value =
            |index: usize| site.arguments.get(index).map_or(&Value::Null, |each| each.value(agent.blackboard()));
        let property = |index: usize| match site.arguments.get(index)? {
            Argument::Property(name) => Some(format!("`${name}` is {}", value_text(value(index), names))),
            _ => None,
        };
        let ago = |memory: Option<Perception>, never: &str, what: &str| match memory {
            None => answer(never),
            Some(_) if site.arguments.is_empty() => None,
            Some(memory) => {
                let seconds = world.time() - memory.time;
                answer(format!("it last {what} {} s ago", seconds.round()))
                    .filter(|_| Some(seconds) > value(0).as_number())
            }
        };
        let is_targeted = matches!(
            needs,
            Needs::Target | Needs::Sight | Needs::Range | Needs::Route | Needs::Seen | Needs::Sensed | Needs::Place
        );
        if is_targeted
            && agent.target().is_none()
            && agent.last_sensed().is_none_or(|_| !matches!(needs, Needs::Seen | Needs::Sensed))
        {
            return match agent.watched() {
                Value::Null if agent.profile.watches == 0 => {
                    mistake("it has no target: its blackboard has no `$target`, and it watches no team".into())
                }
                Value::Null => answer("it has no target: the teams that it watches are empty"),
                Value::Entity(gone) => answer(format!("its target, {}, is gone", names.agent(*gone))),
                Value::List(_) => answer("none of its targets is left"),
                other => mistake(format!("its `$target` is {}, and not an agent or a point", value_text(other, names))),
            };
        }
        let width = if matches!(
            needs,
            Needs::Point | Needs::Near | Needs::Waypoints | Needs::Truth | Needs::Mark | Needs::Slot
        ) {
            1
        } else {
            0
        };
        let is_no_number = |&index: &usize| needs != Needs::Nothing && value(index).as_number().is_none();
        if let Some(text) =
            (width..site.arguments.len()).filter(|_| &*site.name != "March").filter(is_no_number).find_map(property)
        {
            return mistake(format!("{text}, and not a number"));
        }
        match (needs, property(0)) {
            (Needs::Point | Needs::Near, Some(text)) if value(0).as_target().is_none() => {
                mistake(format!("{text}, and not a point"))
            }
            (Needs::Point | Needs::Near, Some(text)) if world.scene().position_of(value(0).as_target()?).is_none() => {
                answer(format!("{text}, which is gone"))
            }
            (Needs::Near, _) => answer("it is not that near"),
            (Needs::Waypoints, Some(text)) => match value(0) {
                Value::List(items) if !items.is_empty() && items.iter().all(|item| item.as_vector().is_some()) => None,
                _ => mistake(format!("{text}, and not a list of points")),
            },
            (Needs::Truth, Some(text)) => answer(text).filter(|_| value(0).as_bool() != Some(true)),
            (Needs::Point | Needs::Target, _) => self.shortfall().and_then(|text| answer(format!("it {text}"))),
            (Needs::Seen, _) => ago(agent.last_seen(), "it has not seen its target", "saw its target"),
            (Needs::Heard, _) => ago(agent.last_heard(), "it has heard nothing", "heard a noise"),
            (Needs::Sensed, _) => ago(agent.last_sensed(), "it has not seen or heard its target", "sensed its target"),
            (Needs::Sight, _) if !agent.sees_target() => self.unseen(agent.target()?),
            (Needs::Range, _) => answer(format!("{} is farther than that", target_text(agent.target()?, names))),
            (Needs::Route, _) => {
                let target = agent.target()?;
                mistake(format!("it cannot reach {}{}", target_text(target, names), self.because_of_map(Some(target))))
            }
            (Needs::Mark, _) => answer(format!("it finds no mark with {}", value_text(value(0), names))),
            (Needs::Slot, _) => {
                let name = value(0).as_text()?;
                if world.grounds().features().all_marks().iter().any(|mark| mark.has(name)) {
                    answer(format!("no slot of {name:?} is free and within reach"))
                } else {
                    mistake(format!("the map has no mark named {name:?}"))
                }
            }
            (Needs::Place, _) => answer("it finds no place that will do"),
            (Needs::Goal, _) => answer("its blackboard has no `$goal`"),
            _ => None,
        }
    }

    fn unseen(&self, target: Target) -> Option<LeafFailure> {
        let profile = &self.agent.profile;
        let offset = self.world.scene().position_of(target)? - self.agent.point();
        let ahead = xz(offset).normalize_or_zero().dot(xz(self.agent.direction().as_dvec3()));
        let target = target_text(target, self.names);
        answer(if offset.length() > profile.sight_range {
            format!("{target} is beyond its sight range of {}", number_text(profile.sight_range))
        } else if profile.field_of_view < std::f64::consts::TAU && ahead < libm::cos(profile.field_of_view / 2.0) {
            format!("{target} is outside its field of view")
        } else {
            let door = self.door_toward(offset).map(|door| self.names.volume("door", door));
            format!("{} hides {target} from it", door.as_deref().unwrap_or("something"))
        })
    }

    /// The nearest closed door that a straight line from it passes through.
    fn door_toward(&self, offset: DVec3) -> Option<VolumeId> {
        let (map, from) = (self.world.grounds(), self.agent.point());
        let line = Traveler::from(Body::new(0.0, self.agent.body(map).height));
        let mut spans = Vec::new();
        map.features().doors?.along(line, from, from + offset, &mut |span| spans.push(span));
        spans.retain(|span| self.world.opened_doors().all(|open| open != span.door));
        spans.into_iter().min_by(|a, b| a.enter.total_cmp(&b.enter)).map(|span| span.door)
    }
}
