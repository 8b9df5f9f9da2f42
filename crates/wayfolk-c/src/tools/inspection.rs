//! Why an agent stands still, its tree as it stands, and a world's drawing.

use wayfolk::Map;
use wayfolk::behavior::{NodeOutline, Tree, leaf_help};

use crate::boundary::{Optional, Out, Result, Slice, Text, Vec3};
use crate::maps::drawing::{DrawDef, DrawnPart};
use crate::maps::explanation::Explanation;
use crate::maps::ground::Ground;
use crate::trees::runs::NodeState;
use crate::value::AgentId;
use crate::world::access::{World, WorldId};

/// What an agent is doing, and why it stands still if it does.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Why {
    /// The kind of cause, such as `moving`, `no_path`, `blocked` or `tree`.
    pub reason: Text,
    /// It names the door, the blocker, the missing property or the absent target.
    pub sentence: Text,
    /// Whether something is wrong, or in its way. A pause, an arrival or a tree's `wait` is not.
    pub is_stuck: bool,
    /// Where it is bound for, or last gave up on.
    pub goal: Optional<Vec3>,
    /// What bars its path, if the map can tell.
    pub obstruction: Optional<Explanation>,
    /// The named branches of its tree that are running, outermost first.
    pub branches: Slice<Text>,
    /// The leaves that are running, with their arguments.
    pub running: Slice<Text>,
}

/// One node of a tree, for a diagram. Parents come first.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DiagramNode {
    /// The index of its parent. The root has none.
    pub parent: Optional<u32>,
    /// Its keyword in MDSL.
    pub kind: Text,
    /// Its function and arguments, or else its keyword and numbers.
    pub label: Text,
    /// Its guards and callbacks.
    pub hooks: Slice<Text>,
    /// The name of the branch that it begins, or null.
    pub branch: Text,
    /// `ready`, `running`, `succeeded` or `failed`.
    pub status: Text,
    /// Why it has failed, or null.
    pub reason: Text,
}

/// One of the functions that a world gives its trees.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LeafHelp {
    pub name: Text,
    pub is_condition: bool,
    /// One in brackets may be left out.
    pub parameters: Text,
    pub about: Text,
}

/// What a tree can be made of.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TreeHelp {
    /// Of MDSL's nodes.
    pub keywords: Slice<Text>,
    pub functions: Slice<LeafHelp>,
}

pub(crate) fn texts(out: &mut Out, texts: &[String]) -> Slice<Text> {
    out.each(texts, |out, text| out.text(text))
}

impl DiagramNode {
    pub(crate) fn of(out: &mut Out, node: &NodeOutline, state: NodeState, reason: Option<&str>) -> Self {
        Self {
            parent: node.parent.into(),
            kind: out.text(node.kind),
            label: out.text(&node.label),
            hooks: texts(out, &node.hooks),
            branch: node.branch.as_ref().map_or_else(Text::default, |name| out.text(name)),
            status: out.text(["ready", "running", "succeeded", "failed"][state as usize]),
            reason: reason.map_or_else(Text::default, |reason| out.text(reason)),
        }
    }
}

/// It may search the map, so do not ask of everyone in each step.
pub fn agent_why(world: WorldId, agent: AgentId, out: &mut Out) -> Result<Why> {
    let why = world.enter(|access| Ok(access.world.why(agent.into(), &access.names())?))?;
    Ok(Why {
        reason: out.text(why.reason.name()),
        sentence: out.text(&why.sentence),
        is_stuck: why.is_stuck,
        goal: why.goal.into(),
        obstruction: Explanation::of(out, why.obstruction),
        branches: texts(out, &why.branches),
        running: texts(out, &why.running),
    })
}

/// An agent's tree as it stands, with the reason of each leaf that has failed. With no tree it is empty.
pub fn agent_diagram(world: WorldId, agent: AgentId, out: &mut Out) -> Result<Slice<DiagramNode>> {
    world.enter(|access| {
        let (id, names) = (access.world.agent(agent.into())?.id(), access.names());
        let Some(runner) = access.world.runner(id) else { return Ok(Slice::default()) };
        let outline = runner.tree().tree().outline();
        Ok(out.each(outline.iter().zip(runner.statuses()).enumerate(), |out, (index, (node, status))| {
            // A playback knows how things stood when it failed.
            let kept = access.with_tools(|tools| {
                Some(tools.scenario.as_ref()?.1.as_ref()?.reason(id, index as u32).map(str::to_owned))
            });
            let reason = kept.unwrap_or_else(|| access.world.why_failed(id, index as u32, &names));
            DiagramNode::of(out, node, status.into(), reason.as_deref())
        }))
    })
}

/// The world's map and agents, by their names. With an `agent`, the others are left out.
pub fn world_draw(world: WorldId, agent: Optional<AgentId>, def: &DrawDef, out: &mut Out) -> Result<Slice<DrawnPart>> {
    world.enter(|access| {
        let names = access.names();
        let chosen = (Some(&*names), agent.get().map(Into::into));
        Ok(def.draw(&*access.world, access.world.map().default_body(), chosen, out))
    })
}

/// For an editor.
pub fn tree_help(out: &mut Out) -> Result<TreeHelp> {
    let leaves = World::new(Ground::new(None)).leaves();
    let is_condition = |name| leaves.roles().any(|own| own == (name, wayfolk_behavior::Role::Condition));
    Ok(TreeHelp {
        keywords: out.each(Vec::from_iter(Tree::keywords()), |out, keyword| out.text(keyword)),
        functions: out.each(leaf_help(), |out, leaf| LeafHelp {
            name: out.text(leaf.name),
            is_condition: is_condition(leaf.name),
            parameters: out.text(leaf.parameters),
            about: out.text(leaf.about),
        }),
    })
}
