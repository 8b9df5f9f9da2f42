//! The structs and the functions as C has them. None is generic or holds a `bool`, so no runtime needs to marshal any.

use std::collections::BTreeMap;

use super::names::{of_member, of_parameter, of_type, scalar, word};
use crate::api::{Api, Declaration, Function, Type, defaults_of};

const IMPORT: &str = "    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]\n    internal static extern";

/// A type's raw form, as it is named from anywhere in the package.
pub fn name(api: &Api, kind: &Type) -> String {
    match (scalar(kind), &*kind.name, api.types.get(&kind.name)) {
        (Some(scalar), ..) => scalar.to_owned(),
        (_, "bool", _) => "byte".to_owned(),
        (_, "Text", _) => "IntPtr".to_owned(),
        (_, "Slice" | "Borrowed", _) => "Raw.Slice".to_owned(),
        (_, "Callback" | "KeptCallback", _) => "Raw.Callback".to_owned(),
        (_, name, Some(Declaration::Enum(_))) => format!("global::Wayfolk.{}", of_type(name)),
        _ => format!("Raw.{}", word(kind)),
    }
}

/// Adds the structs that a type needs. What a slice or a callback holds is among them.
fn declare(api: &Api, kind: &Type, structs: &mut BTreeMap<String, String>) {
    let byte = Type::named("bool");
    let fields: Vec<(String, &Type)> = match (&*kind.name, api.types.get(&kind.name)) {
        ("Optional", _) => vec![("IsSet".into(), &byte), ("Value".into(), &kind.arguments[0])],
        ("Entry", _) => ["Key", "Value"].map(String::from).into_iter().zip(&kind.arguments).collect(),
        (_, Some(Declaration::Struct { fields, .. })) => {
            fields.iter().map(|it| (of_member(&it.name), &it.kind)).collect()
        }
        _ => return kind.arguments.iter().for_each(|argument| declare(api, argument, structs)),
    };
    let mut lines: String =
        fields.iter().map(|(field, kind)| format!("    public {} {field};\n", name(api, kind))).collect();
    if api.is_definition(kind) {
        let (own, defaults) = (word(kind), defaults_of(&kind.name));
        lines += &format!("    public static readonly {own} Usual = {defaults}();\n");
        lines += &format!("{} {own} {defaults}();\n", IMPORT.replace("Library", "Native.Library"));
    }
    let text = format!("[StructLayout(LayoutKind.Sequential)]\ninternal struct {}\n{{\n{lines}}}\n\n", word(kind));
    if structs.insert(word(kind), text).is_none() {
        fields.iter().for_each(|(_, kind)| declare(api, kind, structs));
    }
}

pub fn declarations(api: &Api, functions: &[&Function]) -> String {
    let (mut structs, mut imports) = (BTreeMap::new(), String::new());
    for function in functions {
        let mut parameters = Vec::new();
        for parameter in &function.parameters {
            let kind = parameter.kind.target();
            declare(api, kind, &mut structs);
            parameters.push(match (&*kind.name, &*parameter.kind.name) {
                ("Out", _) => "IntPtr buffer".to_owned(),
                (_, "&") => format!("{}* {}", name(api, kind), of_parameter(&parameter.name)),
                _ => format!("{} {}", name(api, kind), of_parameter(&parameter.name)),
            });
        }
        if let Some(result) = &function.result {
            declare(api, result, &mut structs);
            parameters.push(format!("{}* result", name(api, result)));
        }
        imports += &format!("{IMPORT} Status wayfolk_{}({});\n\n", function.name, parameters.join(", "));
    }
    format!(
        "{}internal static unsafe partial class Native\n{{\n{imports}}}\n",
        structs.into_values().collect::<String>()
    )
}
