//! Writes a TypeScript function for each of the library's, which takes and gives JavaScript's own values.

use std::collections::BTreeMap;

use heck::ToLowerCamelCase;

use crate::api::{Api, Function, Type};
use crate::marshalling::{Marshalling, is_id, scalar};
use crate::parts::PARTS;

const HEADING: &str = "// Written by `cargo xtask build-js`, from crates/wayfolk-c.\n\n";
const RUNTIME: [&str; 6] = ["callbacks", "checks", "conversions", "engine", "memory", "values"];

/// The files of `js/src/generated`, by name. `conversions` is the text of `js/src/wasm/conversions.ts`.
pub fn typescript(api: &Api, conversions: &str) -> BTreeMap<String, String> {
    let mut marshalling = Marshalling { api, conversions, written: BTreeMap::new() };
    let mut files = BTreeMap::new();
    for part in PARTS.iter().filter(|part| api.functions_of(part).next().is_some()) {
        let name = part.name;
        let functions: String = api.functions_of(part).map(|function| wrapper(&mut marshalling, function)).collect();
        let types = if functions.contains("types.") { "import * as types from \"./types.js\";\n" } else { "" };
        let imports = format!("import {{ part }} from \"./{name}-part.js\";\n{types}");
        // The build writes the part itself, beside the compiled code.
        let declaration = "export declare const part: import(\"../wasm/engine.js\").Part | undefined;\n";
        files.insert(format!("{name}-part.d.ts"), [HEADING, declaration].concat());
        files.insert(format!("{name}.ts"), file(imports + &functions));
    }
    files.insert("types.ts".to_owned(), file(marshalling.written.into_values().collect()));
    files
}

fn file(body: String) -> String {
    let used = RUNTIME.iter().filter(|module| body.contains(&format!("{module}.")));
    used.map(|module| format!("import * as {module} from \"../wasm/{module}.js\";\n"))
        .fold(HEADING.to_owned(), |text, line| text + &line)
        + &body
}

/// From outside `types.ts`.
fn qualified(name: String) -> String {
    if name.contains('.') { name } else { format!("types.{name}") }
}

/// Its arguments and its result lie in one frame of memory. A number is passed as it is, and a struct by its address.
fn wrapper(marshalling: &mut Marshalling, function: &Function) -> String {
    let api = marshalling.api;
    let (mut parameters, mut steps, mut arguments, mut size) = (Vec::new(), String::new(), Vec::new(), 0);
    let mut place = |kind: &Type| {
        let offset = size;
        size += api.layout(kind).size.next_multiple_of(8);
        format!("at + {offset}")
    };
    let last_definition =
        function.parameters.iter().rposition(|one| one.kind.name == "&" && api.is_definition(one.kind.target()));
    for (index, parameter) in function.parameters.iter().enumerate() {
        let (name, kind) = (parameter.name.to_lower_camel_case(), parameter.kind.target());
        if kind.name == "Out" {
            arguments.push("0".to_owned());
            continue;
        }
        parameters.push(format!("{name}: {}", if is_id(kind) { "engine.Handle" } else { "unknown" }));
        if let Some((check, storage)) = scalar(kind) {
            assert!(storage != "U64", "`{}` would need a BigInt", function.name);
            arguments.push(format!("+checks.{check}({name:?}, {name})"));
        } else if let Some(variants) = marshalling.variants(kind) {
            arguments.push(format!("checks.choice({name:?}, {name}, types.{variants})"));
        } else {
            let (at, put) = (place(kind), qualified(marshalling.put(kind)));
            let may_be_null = parameter.kind.name == "&" && api.is_definition(kind);
            let also = if Some(index) == last_definition { ", also" } else { "" };
            // A definition's own name means nothing to a caller, who knows it as the options.
            let shown = if name == "def" { "options" } else { &name };
            let value = if kind.name == "Slice" { format!("checks.given({name:?}, {name})") } else { name.clone() };
            steps += &format!(
                "{}{put}({at}, {value}, {shown:?}{also});\n",
                if may_be_null { format!("if ({name} != null) ") } else { String::new() }
            );
            arguments.push(match (may_be_null, &*kind.name) {
                (true, _) => format!("{name} == null ? 0 : {at}"),
                (_, "Text") => format!("memory.getU32({at})"),
                _ => at,
            });
        }
    }
    parameters.extend(last_definition.map(|_| "also?: readonly string[]".to_owned()));
    let ending = function.result.as_ref().map_or_else(String::new, |result| {
        let at = place(result);
        arguments.push(at.clone());
        format!("return {}({at});\n", qualified(marshalling.get(result)))
    });
    let subject =
        function.parameters.first().filter(|first| is_id(&first.kind)).map(|first| first.name.to_lower_camel_case());
    let name = function.name.to_lower_camel_case();
    format!(
        "let {name}Export: engine.Export | undefined;\nexport function {name}({}) {{\n\
         const call = ({name}Export ??= engine.link(part, \"wayfolk_{}\"));\nconst at = engine.enter({}, {});\n\
         try {{\n{steps}engine.check(call({}));\n{ending}}} finally {{\nmemory.leave(at);\n}}\n}}\n",
        parameters.join(", "),
        function.name,
        size.max(8),
        subject.unwrap_or("undefined".into()),
        arguments.join(", "),
    )
}
