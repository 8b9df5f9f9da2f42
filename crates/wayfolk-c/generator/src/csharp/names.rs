//! What things are called in C#.

use heck::{ToLowerCamelCase, ToUpperCamelCase};

use crate::api::Type;

/// A prefix, its class, and what stands for a method's first parameters: each an id's type, and the object that has it.
pub type Owner = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

pub const OWNERS: [Owner; 11] = [
    ("agent_", "Agent", &[("WorldId", "World"), ("AgentId", "this")]),
    ("airspace_", "Airspace", &[("MapId", "this")]),
    ("bake", "NavMesh", &[]),
    ("cost_field_", "CostField", &[("MapId", "NavMesh"), ("CostFieldId", "this")]),
    ("grid_", "NavGrid", &[("MapId", "this")]),
    ("map_", "Map", &[("MapId", "this")]),
    ("markup_", "Markup", &[("MapId", "Map")]),
    ("navmesh_", "NavMesh", &[("MapId", "this")]),
    ("surface_", "Surface", &[("MapId", "this")]),
    ("world_", "World", &[("WorldId", "this")]),
    ("file_", "Files", &[]),
];

/// These would clash with types of .NET's or of an engine's.
const RENAMED: [(&str, &str); 8] = [
    ("Bounds", "GridBounds"),
    ("Event", "AgentEvent"),
    ("Memory", "AgentMemory"),
    ("Motion", "AgentMotion"),
    ("Node", "TreeNode"),
    ("Path", "NavPath"),
    ("Terrain", "Heightfield"),
    ("Transition", "TreeTransition"),
];

pub fn of_type(name: &str) -> &str {
    RENAMED.iter().find(|(own, _)| *own == name).map_or(name, |(_, renamed)| renamed)
}

pub fn of_member(name: &str) -> String {
    name.to_upper_camel_case()
}

pub fn of_parameter(name: &str) -> String {
    format!("@{}", name.to_lower_camel_case())
}

/// The C# type of a number, which is the same in both forms.
pub fn scalar(kind: &Type) -> Option<&'static str> {
    Some(match &*kind.name {
        "f64" | "Amount" | "Limit" | "Real" => "double",
        "f32" => "float",
        "u32" | "Number" => "uint",
        "i32" | "Index" => "int",
        "u64" | "Hash" => "ulong",
        "u8" | "Byte" => "byte",
        _ => return None,
    })
}

/// A type as one word, the same for all the aliases of a number.
pub fn word(kind: &Type) -> String {
    match (scalar(kind), &*kind.name) {
        (Some(scalar), _) => of_member(scalar),
        (_, "()") => "Void".to_owned(),
        (_, "Point") => "Vec3".to_owned(),
        (_, name) => of_member(name) + &kind.arguments.iter().map(word).collect::<String>(),
    }
}

/// A doc comment, with the names in it as C# has them.
pub fn summary(doc: &[String], indent: &str) -> String {
    let text = doc.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ");
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let code = |name: &str| {
        let own = name.strip_prefix("wayfolk_").map_or(name, |function| {
            let mut methods = OWNERS.iter().filter_map(|owner| function.strip_prefix(owner.0));
            methods.find(|method| !method.is_empty()).unwrap_or(function)
        });
        let is_name = own.contains('_') && own.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
        format!("<c>{}</c>", if is_name || own != name { of_member(own) } else { own.to_owned() })
    };
    let parts = text.split('`').enumerate().map(|(nth, part)| if nth % 2 == 1 { code(part) } else { part.to_owned() });
    if doc.is_empty() {
        String::new()
    } else {
        format!("{indent}/// <summary>{}</summary>\n", parts.collect::<String>())
    }
}
