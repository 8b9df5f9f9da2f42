//! Reads, checks and compiles trees whose functions are in JavaScript.

use wayfolk::behavior::{Definition, Leaves, Tree, TreeSettings, steering};
use wayfolk_behavior::Role;

use super::steering::Body;
use super::ticks::Run;
use crate::boundary::{Answer, Argument, Arguments, Data, Result, handles, list, no_such_operation};

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    let first = arguments.next("definition");
    let settings = &mut TreeSettings::default();
    match verb {
        "toJson" => Ok(Definition::read(first.text()?, settings)?.to_json().into()),
        "validate" => Ok(Definition::read(first.text()?, settings)?.validate(settings)?.into()),
        "validateSubtree" => Ok(settings.register(arguments.next("name").text()?, first.text()?)?.into()),
        "compile" => {
            let tree = compile(first, arguments.next("subtrees"))?;
            let calls = Data::list_of((0..tree.node_count() as u32).map(|node| tree.calls_of(node)));
            Ok(list![handles::keep(tree), calls])
        }
        "check" => Ok(check(&*first.handle()?, &arguments.next("names").each(Argument::text)?)?.into()),
        "start" => Ok(handles::keep(Run::new(&*first.handle()?, arguments.next("isWatched").truth()?))),
        _ => no_such_operation(verb),
    }
}

pub fn compile(definition: Argument, subtrees: Argument) -> Result<Tree> {
    let mut settings = TreeSettings::default();
    for (name, text) in subtrees.entries() {
        settings.register(name, text.text()?)?;
    }
    Ok(Definition::read(definition.text()?, &settings)?.compile(&settings)?)
}

/// Each call must be one of the host's, or fit a steering leaf.
fn check(tree: &Tree, names: &[&str]) -> Result<()> {
    let mut leaves = steering::leaves::<Body, ()>();
    for site in tree.calls().iter().filter(|site| !names.contains(&&*site.name)) {
        if site.check(&leaves).is_err() {
            // Now the host's names can be suggested too.
            names.iter().for_each(|name| stand_in(&mut leaves, name, site.role));
            site.check(&leaves)?;
        }
    }
    Ok(())
}

pub fn stand_in<C, S>(leaves: &mut Leaves<C, S>, name: &str, role: Role) {
    match role {
        Role::Action | Role::Callback => leaves.action(name, |_, _| false),
        Role::Condition => leaves.condition(name, |_, _| false),
        Role::Score => leaves.score(name, |_, _| 0.0),
    };
}
