//! A world's trees, with functions that are in JavaScript. While one runs, its agent and the map are lent out, so that
//! it can read and order the one and query the other.

use std::cell::RefCell;
use std::rc::Rc;

use wayfolk::behavior::{BoundTree, Call, Tree};
use wayfolk::{Agent, AgentDef, Scene, SharedMap, World};
use wayfolk_behavior::Role;

use super::worlds::Stage;
use crate::boundary::{Data, Result, ask};
use crate::minds::ticks::{action_result, exit_code};
use crate::minds::trees::stand_in;

pub type WorldTree = BoundTree<Agent, Scene<SharedMap>>;

thread_local! {
    /// The worlds that are in a call, innermost last, each with the agent that it has lent.
    static ENTERED: RefCell<Vec<(Rc<Stage>, Option<Agent>)>> = RefCell::default();
}

pub fn on_stage<T>(stage: &Rc<Stage>, act: impl FnOnce() -> T) -> T {
    ENTERED.with_borrow_mut(|entered| entered.push((stage.clone(), None)));
    let result = act();
    drop(ENTERED.with_borrow_mut(Vec::pop));
    result
}

/// Runs `act`, which must ask JavaScript nothing, on the agent that a world has lent, if there is one.
pub fn with_lent<T>(stage: &Rc<Stage>, act: impl FnOnce(&mut Agent) -> Option<T>) -> Option<T> {
    ENTERED.with_borrow_mut(|entered| act(entered.iter_mut().find(|entry| Rc::ptr_eq(&entry.0, stage))?.1.as_mut()?))
}

/// `serial` tells JavaScript whose functions `names` are.
pub fn bind(tree: &Tree, serial: u32, names: &[&str]) -> Result<WorldTree> {
    let mut leaves = World::new(SharedMap::default()).leaves();
    for &name in names {
        let roles = || tree.calls().iter().filter(|site| *site.name == *name).map(|site| site.role);
        let owned = name.to_owned();
        let host = move |topic, agent: &mut Agent, call: &mut Call<Scene<SharedMap>>| {
            call_out(topic, serial, &owned, agent, call)
        };
        match roles().find(|&role| role != Role::Callback).or_else(|| roles().next()) {
            Some(Role::Condition) => {
                _ = leaves.condition(name, move |agent, call| host("condition", agent, call) > 0.0)
            }
            Some(Role::Score) => _ = leaves.score(name, move |agent, call| host("score", agent, call)),
            Some(Role::Callback) => _ = leaves.callback(name, move |agent, call| _ = host("callback", agent, call)),
            Some(Role::Action) => {
                let action = leaves.action(name, move |agent, call| {
                    let (status, memory) = action_result(host("action", agent, call));
                    *call.memory() = memory;
                    status
                });
                action.on_halt(|_, call| {
                    if *call.memory() != 0 {
                        ask("halt", [(*call.memory()).into()]);
                    }
                });
            }
            // It can still be suggested for a name that is misspelt.
            None => {
                let unknown =
                    tree.calls().iter().find(|site| !names.contains(&&*site.name) && site.check(&leaves).is_err());
                unknown.into_iter().for_each(|site| stand_in(&mut leaves, name, site.role));
            }
        }
    }
    Ok(tree.bind(&leaves)?)
}

/// It gives NaN if the function threw.
fn call_out(topic: &'static str, serial: u32, name: &str, agent: &mut Agent, call: &mut Call<Scene<SharedMap>>) -> f64 {
    let values = Data::list_of(call.arguments().iter().map(|argument| argument.value(agent.blackboard())));
    let (id, memory, exit) = (agent.id(), *call.memory(), exit_code(call.exit()));
    let Ok(stand_in) = Agent::new(AgentDef::at([0.0; 3])) else { return f64::NAN };
    let lend = |agent: Option<Agent>, map| {
        ENTERED.with_borrow_mut(|entered| {
            let (stage, lent) = entered.last_mut()?;
            stage.shelf.map.replace(map);
            std::mem::replace(lent, agent)
        })
    };
    lend(Some(std::mem::replace(agent, stand_in)), call.shared().map().0.clone());
    let answer = ask(topic, [serial.into(), name.to_owned().into(), id.into(), values, memory.into(), exit.into()]);
    lend(None, None).into_iter().for_each(|lent| *agent = lent);
    if let Data::Number(number) = answer { number } else { f64::NAN }
}
