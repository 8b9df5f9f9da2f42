//! Makes each function a method of the class that its name begins with.

use std::collections::BTreeMap;

use super::names::{OWNERS, Owner, of_member, of_parameter, scalar, summary};
use super::raw;
use super::types::{Types, is_reused};
use crate::api::{Function, Member, Type};

/// Beside all that destroy something or are about a tree.
const WRITTEN_BY_HAND: [&str; 7] = [
    "agent_exists",
    "world_create",
    "world_poses",
    "world_step",
    "world_restore",
    "world_restore_patched",
    "agent_set_tree",
];
/// These take nothing and give something, and yet are no properties.
const VERBS: [&str; 3] = ["finish_link", "learn", "release"];
/// After these, a world's poses must be copied again.
const MOVERS: [&str; 10] = [
    "spawn",
    "despawn",
    "set_position",
    "set_heading",
    "push",
    "move_to",
    "move_on_link",
    "finish_link",
    "set_airspace",
    "remove_platform",
];
const POINTERS: [&str; 3] = ["Slice", "Text", "Callback"];
/// Slices that may be left out.
const OPTIONAL: [&str; 2] = ["attachment", "beside"];

pub fn classes(types: &mut Types, functions: &[&Function]) -> String {
    let mut classes = BTreeMap::<_, String>::new();
    for function in functions {
        let name = function.name.as_str();
        let is_of_tree = name.starts_with("tree_") || name.starts_with("bound_tree_") || name.ends_with("_identity");
        if !(is_of_tree || name.ends_with("_destroy") || WRITTEN_BY_HAND.contains(&name)) {
            let owner = OWNERS.iter().find(|owner| name.starts_with(owner.0)).unwrap_or(&OWNERS[OWNERS.len() - 1]);
            *classes.entry(owner.1).or_default() += &method(types, owner, function);
        }
    }
    let class = |(name, methods)| {
        let kind = if ["Agent", "Markup"].contains(&name) { "struct" } else { "class" };
        format!("public unsafe partial {kind} {name}\n{{\n{methods}}}\n\n")
    };
    classes.into_iter().map(class).collect()
}

/// The class of a map that goes by this name.
fn map_class<'a>(name: &str, otherwise: &'a str) -> &'a str {
    let classes = [("navmesh", "NavMesh"), ("grid", "NavGrid"), ("airspace", "Airspace")];
    classes.into_iter().find(|(own, _)| name.ends_with(own)).map_or(otherwise, |(_, class)| class)
}

fn method(types: &mut Types, &(prefix, class, leading): &Owner, function: &Function) -> String {
    let own_name = function.name.strip_prefix(prefix).filter(|_| prefix.ends_with('_')).unwrap_or(&function.name);
    let kinds = function.parameters.iter().map(|parameter| parameter.kind.name.as_str());
    let is_static = leading.is_empty() || !kinds.take(leading.len()).eq(leading.iter().map(|(kind, _)| *kind));
    let leading = if is_static { &[] } else { leading };
    let mut arguments: Vec<_> = leading.iter().map(|(_, object)| format!("{object}.Id")).collect();
    let mut kept: Vec<_> =
        leading.iter().filter(|(kind, _)| *kind != "AgentId").map(|(_, object)| (*object).to_owned()).collect();

    let (mut parameters, mut steps) = (Vec::new(), Vec::new());
    let given = function.parameters[leading.len()..].iter();
    for Member { name, kind: whole, .. } in given {
        let (kind, own) = (whole.target(), of_parameter(name));
        let may_be_left_out =
            kind.name == "Optional" || OPTIONAL.contains(&name.as_str()) || is_all_optional(types, kind);
        let declared = match (&*kind.name, kind.arguments.first()) {
            ("Out", _) => {
                arguments.push("IntPtr.Zero".to_owned());
                continue;
            }
            ("MapId", _) => {
                kept.push(own.clone());
                map_class(name, "NavMesh").to_owned()
            }
            ("Slice", Some(item)) if item.name != "Entry" => format!("ReadOnlySpan<{}>", types.item(item)),
            _ if whole.name == "&" => format!("in {}", types.name(kind)),
            _ => types.name(kind),
        };
        parameters.push((format!("{declared} {own}"), may_be_left_out));
        let written = types.write(kind, &own);
        steps.extend((whole.name == "&").then(|| format!("var raw_{name} = {written};")));
        arguments.push(if whole.name == "&" { format!("&raw_{name}") } else { written });
    }

    let (returned, ending) = function.result.as_ref().map_or(("void".to_owned(), String::new()), |result| {
        steps.push(format!("{} result;", raw::name(types.api, result)));
        arguments.push("&result".to_owned());
        let (returned, ending, has_into) = result_of(types, result, map_class(&function.name, class));
        parameters.extend(has_into.then(|| (format!("{returned}? into"), true)));
        (returned, ending)
    });
    let required = parameters.iter().rposition(|(_, may_be_left_out)| !may_be_left_out).map_or(0, |last| last + 1);
    let list = parameters
        .iter()
        .enumerate()
        .map(|(nth, (text, _))| text.clone() + if nth < required { "" } else { " = default" });

    let world = leading.first().filter(|(kind, _)| *kind == "WorldId").map_or("null", |(_, object)| object);
    steps.insert(0, format!("World? world = {world};"));
    // Opening a scope costs a look at the thread's own memory, which most calls can do without.
    let takes = |wanted| function.parameters[leading.len()..].iter().any(|it| holds(types, it.kind.target(), wanted));
    let has_scope = takes(&POINTERS);
    // Whatever has pointers may hold an agent.
    steps.splice(1..1, (has_scope || takes(&["AgentId"])).then(|| "Conversions.WriteFor(world);".to_owned()));
    steps.splice(..0, has_scope.then(|| "using var scope = Scope.Open();".to_owned()));
    steps.push(format!("var status = Raw.Native.wayfolk_{}({});", function.name, arguments.join(", ")));
    steps.extend(kept.iter().map(|object| format!("GC.KeepAlive({object});")));
    steps.extend(MOVERS.contains(&own_name).then(|| "world!.ForgetPoses();".to_owned()));
    steps.extend(has_scope.then(|| "scope.Rethrow();".to_owned()));
    steps.extend(["WayfolkException.Check(status, world);".to_owned(), ending]);

    let body = format!("{{\n        {}\n    }}", steps.join("\n        "));
    let head = format!(
        "{}    public {}{returned} {}",
        summary(&function.doc, "    "),
        if is_static { "static " } else { "" },
        of_member(own_name)
    );
    let takes_buffer = function.parameters.iter().any(|it| it.kind.target().name == "Out");
    let is_property =
        parameters.is_empty() && function.result.is_some() && !(is_static || takes_buffer || VERBS.contains(&own_name));
    if is_property {
        format!("{head} {{ get {body} }}\n\n")
    } else {
        format!("{head}({})\n    {body}\n\n", list.collect::<Vec<_>>().join(", "))
    }
}

/// A method's type, its last statement, and whether it takes an `into` to fill.
fn result_of(types: &mut Types, result: &Type, map: &str) -> (String, String, bool) {
    let item = result.arguments.first().filter(|_| result.name == "Slice");
    match item.filter(|item| scalar(item).is_none() && item.name != "Entry" && !holds(types, item, &POINTERS)) {
        _ if result.name == "MapId" => (map.to_owned(), format!("return new {map}(result);"), false),
        _ if result.name == "CostFieldId" => {
            ("CostField".to_owned(), "return new CostField(result, map);".to_owned(), false)
        }
        _ if result.name == "Text" => {
            ("string".to_owned(), format!("return {} ?? \"\";", types.read(result, "result")), false)
        }
        Some(item) => {
            let (each, read) = (raw::name(types.api, item), types.read(item, "item"));
            let fill = format!(
                "(into ??= new()).Clear();\n        foreach (ref readonly var item in result.As<{each}>()) into.Add({read});"
            );
            (format!("List<{}>", types.item(item)), format!("{fill}\n        return into;"), true)
        }
        None => (types.name(result), format!("return {};", types.read(result, "result")), is_reused(result)),
    }
}

fn fields_of<'a>(types: &Types<'a>, kind: &Type) -> &'a [Member] {
    if let Some(crate::api::Declaration::Struct { fields, .. }) = types.api.types.get(&kind.name) {
        fields
    } else {
        &[]
    }
}

/// Whether it is a definition that means something with nothing set.
fn is_all_optional(types: &Types, kind: &Type) -> bool {
    let is_options = kind.name.ends_with("Options") || kind.name.ends_with("Def");
    is_options && types.api.is_definition(kind) && !fields_of(types, kind).iter().any(|field| field.is_required)
}

fn holds(types: &Types, kind: &Type, wanted: &[&str]) -> bool {
    let mut parts = kind.arguments.iter().chain(fields_of(types, kind).iter().map(|field| &field.kind));
    wanted.contains(&kind.name.as_str()) || parts.any(|part| holds(types, part, wanted))
}
