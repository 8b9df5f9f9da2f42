//! The parts that the npm package's WebAssembly is cut into. A bundle holds those whose functions it imports.

use std::collections::BTreeSet;

use crate::api::{Api, Declaration, Function, Type, defaults_of};

/// What `js/src/wasm` calls by itself. They are the first part, which all the others need.
pub const RUNTIME_EXPORTS: [&str; 4] = ["wayfolk_allocate", "wayfolk_free", "wayfolk_last_error", "wayfolk_release"];

/// The part for scenarios, recordings and questions, which `wayfolk.wasm` leaves out.
pub const TOOLS: &str = "tools";

/// Some of the library's functions, with all that they reach and that the parts they need do not.
pub struct Part {
    /// That of its TypeScript file too.
    pub name: &'static str,
    /// Each is earlier in [`PARTS`].
    pub needs: &'static [&'static str],
    /// Modules and functions. A function belongs to the last part that has a path to it.
    paths: &'static [&'static str],
}

/// A class's methods are all in one part, since a bundler keeps or drops a class whole.
pub const PARTS: &[Part] = &[
    Part { name: "base", needs: &[], paths: &[] },
    Part { name: "grid", needs: &["base"], paths: &["grid"] },
    Part { name: "hierarchy", needs: &["grid"], paths: &["grid::hierarchy"] },
    Part { name: "turns", needs: &["grid"], paths: &["grid::turns"] },
    Part { name: "runs", needs: &["base"], paths: &["trees"] },
    Part { name: "trees", needs: &["runs"], paths: &["trees::definitions"] },
    Part { name: "steering", needs: &["trees"], paths: &["steering"] },
    Part { name: "agents", needs: &["grid"], paths: &["agents"] },
    Part { name: "world", needs: &["grid"], paths: &["world"] },
    Part { name: "tactics", needs: &["world"], paths: &["world::claims", "world::places"] },
    Part { name: "leaves", needs: &["tactics", "trees"], paths: &["world::leaves::tree_bind"] },
    Part { name: "markup", needs: &["base"], paths: &["maps"] },
    Part { name: "drawing", needs: &["markup"], paths: &["maps::drawing"] },
    Part { name: "navmesh", needs: &["markup"], paths: &["navmesh"] },
    Part { name: "zones", needs: &["navmesh"], paths: &["zones"] },
    Part { name: "surface", needs: &["markup"], paths: &["surface"] },
    Part { name: "air", needs: &["markup"], paths: &["air"] },
    Part { name: "fliers", needs: &["air", "world"], paths: &["air::world_set_airspace"] },
    Part { name: "platforms", needs: &["navmesh", "world"], paths: &["world::platforms"] },
    Part { name: "files", needs: &["grid", "navmesh", "trees"], paths: &["files"] },
    Part {
        name: TOOLS,
        needs: &["agents", "leaves", "files", "surface", "drawing", "fliers", "platforms"],
        paths: &["tools"],
    },
];

impl Part {
    fn has(&self, function: &Function) -> bool {
        let path = format!("{}::{}::", function.module, function.name);
        self.paths.iter().any(|own| path.starts_with(&format!("crate::{own}::")))
    }
}

impl Api {
    /// JavaScript frees every kind of object by one function of the runtime's.
    pub(crate) fn functions_of<'a>(&'a self, part: &'a Part) -> impl Iterator<Item = &'a Function> {
        let is_own = |function: &Function| {
            PARTS.iter().rfind(|part| part.has(function)).is_some_and(|last| last.name == part.name)
        };
        self.functions.iter().filter(move |function| is_own(function) && !function.name.ends_with("_destroy"))
    }

    /// The entry points that a part's TypeScript calls.
    pub fn exports_of(&self, part: &Part) -> BTreeSet<String> {
        let (mut exports, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut pending: Vec<&Type> = Vec::new();
        for function in self.functions_of(part) {
            exports.insert(format!("wayfolk_{}", function.name));
            pending.extend(function.parameters.iter().map(|parameter| &parameter.kind));
        }
        while let Some(kind) = pending.pop() {
            pending.extend(&kind.arguments);
            if let Some(Declaration::Struct { fields, is_definition }) =
                self.types.get(&kind.name).filter(|_| seen.insert(&kind.name))
            {
                exports.extend(is_definition.then(|| defaults_of(&kind.name)));
                pending.extend(fields.iter().map(|field| &field.kind));
            }
        }
        exports
    }
}
