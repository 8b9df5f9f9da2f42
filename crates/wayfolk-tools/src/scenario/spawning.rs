//! Puts a scenario's agents into the world, and gives them their targets, orders, schedules and trees.

use std::collections::{BTreeMap, BTreeSet};

use wayfolk::behavior::BoundTree;
use wayfolk::{Agent, AgentError, AgentId, Airspace, DVec3, Rng, Scene, Schedule, Target, Value, World};

use super::fields::{Fault, Field, Result};
use super::groups::Group;
use super::orders::read_instruction;
use super::spec::Spec;
use super::timeline::TimedOrder;
use crate::{Loader, MapRef, ScenarioMap};

/// How many random spots are tried for a member of a group, before it is put at the group's own point.
const SPOTS_TRIED: u32 = 50;

/// For the tables with no `color`, in turn.
const COLORS: [u32; 8] = [0x2f6fe0, 0xe0312f, 0x1f9d55, 0xd99a1c, 0x8a4fd8, 0x12a5c9, 0xe8589d, 0x7a5a44];

/// An agent, as a scenario knows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Actor {
    /// Its id in the scenario's world.
    pub id: AgentId,
    /// A member of a group has its number after the group's name.
    pub name: String,
    /// The index of its `[[agent]]` table.
    pub group: usize,
    /// As `0xRRGGBB`.
    pub color: u32,
    /// The name of its tree's file.
    pub tree: Option<String>,
}

#[derive(Default)]
pub(super) struct Cast {
    pub actors: Vec<Actor>,
    pub schedules: Vec<(AgentId, Schedule)>,
    pub timed_orders: Vec<TimedOrder>,
    pub warnings: Vec<Fault>,
}

/// The agents that each name stands for: a group's members, or one.
struct Names(BTreeMap<String, Vec<AgentId>>);

impl Names {
    fn add(&mut self, name: &str, agents: Vec<AgentId>, group: &Group) -> Result<()> {
        let taken = self.0.insert(name.to_owned(), agents).is_some();
        if taken { Err(Fault::new(&group.span, format!("the name `{name}` is used twice"))) } else { Ok(()) }
    }

    fn find(&self, field: Field) -> Result<&[AgentId]> {
        let name = field.text()?;
        let unknown = || Fault::unknown(&field.span(), "agent", name, self.0.keys().map(String::as_str));
        self.0.get(name).map(Vec::as_slice).ok_or_else(unknown)
    }

    fn find_one(&self, field: Field) -> Result<Target> {
        match self.find(field)? {
            &[agent] => Ok(agent.into()),
            _ => Err(field.must_be(&format!("one agent, such as \"{} 1\", and not a group", field.text()?))),
        }
    }

    /// A point, or the agents of a name or of a list of names.
    fn targets(&self, field: Field) -> Result<Value> {
        let names = field.one_or_more();
        if !names.iter().any(|name| name.is_text()) {
            return field.point().map(Value::from);
        }
        let agents = names.into_iter().map(|name| self.find(name)).collect::<Result<Vec<_>>>()?.concat();
        Ok(if let [agent] = agents[..] { agent.into() } else { Value::list(agents) })
    }
}

/// `marked` names the values that an agent could learn from the map.
pub(super) fn populate<M: ScenarioMap>(
    loader: &Loader,
    world: &mut World<M>,
    Spec { groups, settings, timed_orders, .. }: &Spec,
    trees: &BTreeMap<&str, BoundTree<Agent, Scene<M>>>,
    marked: &BTreeSet<String>,
) -> Result<Cast> {
    let mut cast = Cast::default();
    let mut names = Names(BTreeMap::new());
    // Not the world's own seed, whose first numbers become the agents' seeds.
    let mut random = Rng::new(!settings.seed);
    for (index, group) in groups.iter().enumerate() {
        let warnings =
            if loader.will_resume { Some(&mut Vec::new()) } else { loader.is_lenient.then_some(&mut cast.warnings) };
        let members = spawn(world, group, &mut random, warnings)?;
        for (number, &id) in (1..).zip(&members) {
            let name = group.member_name(number);
            if group.count.is_some() {
                names.add(&name, vec![id], group)?;
            }
            cast.actors.push(Actor {
                id,
                name,
                group: index,
                tree: group.tree.map(str::to_owned),
                color: group.color.unwrap_or(COLORS[index % COLORS.len()]),
            });
        }
        names.add(&group.name, members, group)?;
    }
    // Orders and targets may name any agent, so they wait until all have been spawned.
    for group in groups {
        let mut blackboard = group.blackboard.clone();
        if let Some(target) = group.field("target") {
            blackboard.set("target", names.targets(target)?);
        }
        if let Some((name, field)) = blackboard.get("goal").as_text().zip(group.field("blackboard")) {
            let message =
                format!("the `goal` is the text {name:?}, but must be a point; to go after an agent, use `follow`");
            return Err(Fault::new(&field.span(), message));
        }
        let order = group.order(|name| names.find_one(name))?;
        let face = group.face(|name| names.find_one(name))?;
        let tree = group.tree.map(|name| &trees[name]);
        let read: BTreeSet<_> = tree.iter().flat_map(|tree| tree.tree().properties()).collect();
        for name in read
            .into_iter()
            .filter(|name| *blackboard.get(name) == Value::Null && *name != "goal" && !marked.contains(*name))
        {
            loader.warn(&format!("the tree of `{}` reads ${name}, which its `blackboard` lacks", group.name));
        }
        let schedule = group.schedule(|name| names.find_one(name))?;
        let fault = |error| Fault::new(&group.span, error);
        for &id in &names.0[&group.name] {
            *world.agent_mut(id).map_err(fault)?.blackboard_mut() = blackboard.clone();
            if face.is_some() {
                world.agent_mut(id).and_then(|agent| agent.face(face)).map_err(fault)?;
            }
            if let Some((order, span)) = &order {
                world.order(id, order.clone()).map_err(|error| Fault::new(span, error))?;
            }
            if let Some(tree) = tree {
                world.set_tree(id, tree).map_err(fault)?;
                if let Some(runner) = world.runner_mut(id).filter(|_| group.replanning.is_some()) {
                    runner.set_replanning(group.replanning);
                }
            }
            if let Some(mut schedule) = schedule.clone() {
                if let Some(phase) = group.phase {
                    schedule = schedule.starting_in(phase, world.agent_mut(id).map_err(fault)?).map_err(fault)?;
                }
                cast.schedules.push((id, schedule));
            }
        }
    }
    for &[agent, order] in timed_orders {
        let agents = agent.one_or_more().into_iter().map(|name| names.find(name)).collect::<Result<Vec<_>>>()?;
        cast.timed_orders.push((agents.concat(), read_instruction(order, &|name| names.find_one(name))?));
    }
    Ok(cast)
}

/// With `warnings` to add to, a member that is off the map is put on the nearest ground.
fn spawn_at<M: ScenarioMap>(
    world: &mut World<M>,
    group: &Group,
    (number, at): (u32, DVec3),
    warnings: Option<&mut Vec<Fault>>,
) -> Result<(AgentId, DVec3)> {
    let error = match world.spawn(group.definition(number, at)?) {
        Ok(id) => return Ok((id, at)),
        Err(error) => error,
    };
    let why = world
        .map()
        .mesh()
        .filter(|_| !group.flies)
        .and_then(|mesh| group.why_unplaced(mesh, at))
        .map(|why| format!(": {why}"));
    let bounds = world.airspace().map(Airspace::bounds).filter(|&[low, high]| group.flies && at.clamp(low, high) != at);
    let why = why.or(bounds
        .map(|[low, high]| format!(": the airspace goes from {low} to {high}; `air_bounds` in `[map]` sets that")));
    let fault =
        Fault::new(&group.at_span, format!("`{}` cannot be placed: {error}{}", group.name, why.unwrap_or_default()));
    let ground = matches!(error, AgentError::OffMap(_)).then(|| group.any_ground(world.map(), at)).flatten();
    let Some((ground, warnings)) = ground.zip(warnings) else { return Err(fault) };
    let id = world.spawn(group.definition(number, ground)?).map_err(|error| Fault::new(&group.at_span, error))?;
    warnings.push(fault);
    Ok((id, ground))
}

/// The first members stand at the group's points, and any others at random spots that the first could walk to.
fn spawn<M: ScenarioMap>(
    world: &mut World<M>,
    group: &Group,
    random: &mut Rng,
    mut warnings: Option<&mut Vec<Fault>>,
) -> Result<Vec<AgentId>> {
    let fault = |error| Fault::new(&group.at_span, format!("`{}` cannot be placed: {error}", group.name));
    let starts = (1..).zip(group.starts.iter().copied());
    let placed =
        starts.map(|start| spawn_at(world, group, start, warnings.as_deref_mut())).collect::<Result<Vec<_>>>()?;
    let (first, at) = placed[0];
    let mut members: Vec<_> = placed.iter().map(|&(id, _)| id).collect();
    for number in members.len() as u32 + 1..=group.count.unwrap_or(1) {
        let spot = (0..SPOTS_TRIED).find_map(|_| {
            let mut offset = DVec3::new(random.between(-1.0, 1.0), 0.0, random.between(-1.0, 1.0));
            if group.flies || matches!(world.map().known(), Some(MapRef::Surface(_))) {
                offset.y = random.between(-1.0, 1.0);
            }
            if offset.length() > 1.0 {
                return None;
            }
            world
                .reachable_near(first, at + offset * group.spread)
                .filter(|&spot| world.map().distance(spot, at) <= group.spread)
        });
        members.push(world.spawn(group.definition(number, spot.unwrap_or(at))?).map_err(fault)?);
    }
    Ok(members)
}
