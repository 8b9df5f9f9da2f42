//! The managed types, and the conversions between them and the raw ones. Only those that some method needs are written.
//!
//! The conversions that are not written here are in `csharp/Wayfolk/Interop/Conversions.cs`, under the same names.

use std::collections::BTreeMap;

use super::names::{of_member, of_type, scalar, summary, word};
use super::raw;
use crate::api::{Api, Declaration, Member, Type};

/// Each with its managed type.
const WRITTEN_BY_HAND: [(&str, &str); 9] = [
    ("AgentId", "Agent"),
    ("Point", "Vector3"),
    ("Quaternion", "Quaternion"),
    ("Text", "string?"),
    ("Value", "Value"),
    ("Vec2", "Vector2"),
    ("Vec3", "Vector3"),
    ("bool", "bool"),
    ("MapId", "Map"),
];
/// Those that only the code by hand reads, and those that only it writes.
const READ: [&str; 6] = ["CallRole", "Exit", "NodeState", "Progress", "Restored", "ValueKind"];
const WRITTEN: [&str; 2] = ["TreeOptions", "WorldDef"];

pub struct Types<'a> {
    pub api: &'a Api,
    declared: BTreeMap<String, String>,
    conversions: BTreeMap<String, String>,
}

/// A path is a class whose arrays are used again, so that a search need allocate nothing.
pub fn is_reused(kind: &Type) -> bool {
    kind.name.ends_with("Path") || kind.name == "Flight"
}

impl<'a> Types<'a> {
    pub fn new(api: &'a Api) -> Self {
        let mut types = Self { api, declared: BTreeMap::new(), conversions: BTreeMap::new() };
        let of = |name: &str, arguments| Type { name: name.to_owned(), arguments };
        let table_of_texts = of("Slice", vec![of("Entry", vec![Type::named("Text"); 2])]);
        READ.map(Type::named).iter().for_each(|kind| _ = types.read(kind, ""));
        WRITTEN.map(Type::named).iter().chain([&table_of_texts]).for_each(|kind| _ = types.write(kind, ""));
        types
    }

    /// A type's managed form.
    pub fn name(&mut self, kind: &Type) -> String {
        if let Some(name) = scalar(kind).or(WRITTEN_BY_HAND.iter().find(|(own, _)| *own == kind.name).map(|it| it.1)) {
            return name.to_owned();
        }
        match (&*kind.name, &kind.arguments[..]) {
            ("Optional", [inner]) => format!("{}?", self.name(inner).trim_end_matches('?')),
            ("Slice", [item]) => match &item.arguments[..] {
                [key, value] if item.name == "Entry" => format!("Dictionary<{}, {}>", self.item(key), self.item(value)),
                _ => format!("{}[]", self.item(item)),
            },
            ("Callback", [call, result]) => match (&*call.name, &*result.name) {
                (_, "()") => format!("Action<{}>?", self.item(call)),
                ("()", _) => format!("Func<{}>?", self.name(result)),
                _ => format!("Func<{}, {}?>?", self.item(call), self.name(result)),
            },
            (name, _) => {
                self.declare(kind);
                of_type(name).to_owned()
            }
        }
    }

    /// The same as an item of an array, where text is never null.
    pub fn item(&mut self, kind: &Type) -> String {
        if kind.name == "Text" { "string".to_owned() } else { self.name(kind) }
    }

    fn members(&self, kind: &Type) -> &'a [Member] {
        match self.api.types.get(&kind.name) {
            Some(Declaration::Struct { fields: members, .. } | Declaration::Enum(members)) => members,
            None => panic!("`{kind}` has no form in C#"),
        }
    }

    fn is_same_in_both(&self, kind: &Type) -> bool {
        scalar(kind).is_some() || matches!(self.api.types.get(&kind.name), Some(Declaration::Enum(_)))
    }

    fn declare(&mut self, kind: &Type) {
        if self.declared.contains_key(&kind.name) {
            return;
        }
        // A type may hold an array of itself.
        self.declared.insert(kind.name.clone(), String::new());
        let (mut body, is_enum) = (String::new(), self.is_same_in_both(kind));
        for member in self.members(kind) {
            let (name, field) = (of_member(&member.name), member.kind.name.as_str());
            body += &summary(&member.doc, "    ");
            body += &if is_enum {
                format!("    {},\n", member.name)
            } else if is_reused(kind) && field == "Slice" {
                let item = self.item(&member.kind.arguments[0]);
                format!(
                    "    public ReadOnlySpan<{item}> {name} => _{name}.Span;\n    internal Growing<{item}> _{name};\n"
                )
            } else if is_reused(kind) {
                format!("    public {} {name} {{ get; internal set; }}\n", self.name(&member.kind))
            } else {
                let own = self.name(&member.kind);
                let may_be_null = self.api.is_definition(kind) && !self.is_nested(&member.kind) && !own.ends_with('?');
                format!("    public {own}{} {name};\n", if may_be_null { "?" } else { "" })
            };
        }
        let (doc, name) = (summary(&self.api.docs[&kind.name], ""), of_type(&kind.name));
        let opening = match (is_enum, is_reused(kind)) {
            (true, _) => format!("enum {name} : uint"),
            (_, true) => format!("sealed class {name}"),
            _ => format!("partial struct {name}"),
        };
        self.declared.insert(kind.name.clone(), format!("{doc}public {opening}\n{{\n{body}}}\n\n"));
    }

    /// A definition within another has no null of its own, since all its fields have.
    fn is_nested(&self, kind: &Type) -> bool {
        self.api.is_definition(kind) && kind.name != "Value"
    }

    fn once(&mut self, name: &str, write: impl FnOnce(&mut Self) -> String) {
        if !self.conversions.contains_key(name) {
            self.conversions.insert(name.to_owned(), String::new());
            let text = write(self);
            self.conversions.insert(name.to_owned(), format!("    internal static {text}\n\n"));
        }
    }

    /// An expression for the raw form of `value`. Whatever that points to lasts until the thread's `Scope` ends.
    pub fn write(&mut self, kind: &Type, value: &str) -> String {
        let (name, own) = (format!("Write{}", word(kind)), raw::name(self.api, kind));
        if self.is_same_in_both(kind) {
            return value.to_owned();
        }
        match (&*kind.name, &kind.arguments[..]) {
            ("Callback", _) => return format!("Callbacks.{name}({value})"),
            (known, _) if WRITTEN_BY_HAND.iter().any(|(own, _)| *own == known) => {}
            ("Slice", [item]) if scalar(item).is_some() => return format!("Scope.Copy<{}>({value})", self.item(item)),
            ("Optional", [inner]) => self.once(&name, |this| {
                let (managed, inner) = (this.name(kind), this.write(inner, "given"));
                format!("{own} {name}({managed} value) => value is {{ }} given ? new {own} {{ IsSet = 1, Value = {inner} }} : default;")
            }),
            ("Slice", [item]) => self.once(&name, |this| {
                let raw = raw::name(this.api, item);
                let (list, count, written) = match &item.arguments[..] {
                    [key, value] if item.name == "Entry" => {
                        let [key, value] = [this.write(key, "item.Key"), this.write(value, "item.Value")];
                        (this.name(kind), "Count", format!("new {raw} {{ Key = {key}, Value = {value} }}"))
                    }
                    _ => (format!("ReadOnlySpan<{}>", this.item(item)), "Length", this.write(item, "item")),
                };
                let (if_null, each) = if count == "Count" { ("if (value is null) return default; ", "") } else { ("", ".Indexed()") };
                format!(
                    "Raw.Slice {name}({list} value)\n    {{\n        {if_null}var slice = Scope.Allocate<{raw}>(value.{count});\n        \
                     var next = ({raw}*)slice.Data;\n        foreach (var item in value{each}) *next++ = {written};\n        return slice;\n    }}"
                )
            }),
            _ => self.once(&name, |this| {
                let (managed, is_definition) = (this.name(kind), this.api.is_definition(kind));
                let lines = this.members(kind).iter().map(|Member { name, kind, is_required, .. }| {
                    let name = of_member(name);
                    match is_definition && !this.is_nested(kind) {
                        true if *is_required => {
                            let given = format!("value.{name} ?? throw new ArgumentException(\"{managed}.{name} must be set\")");
                            format!("raw.{name} = {};", this.write(kind, &given))
                        }
                        true if kind.name == "Optional" => format!("if (value.{name} is not null) raw.{name} = {};", this.write(kind, &format!("value.{name}"))),
                        true => format!("if (value.{name} is {{ }} _{name}) raw.{name} = {};", this.write(kind, &format!("_{name}"))),
                        false => format!("raw.{name} = {};", this.write(kind, &format!("value.{name}"))),
                    }
                });
                let (lines, start) = (lines.collect::<Vec<_>>().join("\n        "), if is_definition { format!("{own}.Usual") } else { "default".into() });
                format!("{own} {name}(in {managed} value)\n    {{\n        {own} raw = {start};\n        {lines}\n        return raw;\n    }}")
            }),
        }
        format!("Conversions.{name}({value})")
    }

    /// An expression for the managed form of `raw`. Any agent in it is of the variable `world`.
    pub fn read(&mut self, kind: &Type, raw: &str) -> String {
        let (name, own, managed) = (format!("Read{}", word(kind)), raw::name(self.api, kind), self.name(kind));
        if self.is_same_in_both(kind) {
            return raw.to_owned();
        }
        let head = format!("{managed} {name}(in {own} raw, World? world");
        match (&*kind.name, &kind.arguments[..]) {
            (known, _) if WRITTEN_BY_HAND.iter().any(|(own, _)| *own == known) => {}
            ("Slice", [item]) if scalar(item).is_some() => return format!("{raw}.As<{}>().ToArray()", self.item(item)),
            ("Optional", [inner]) => self.once(&name, |this| format!("{head}) => raw.IsSet != 0 ? {} : null;", this.read(inner, "raw.Value"))),
            ("Slice", [item]) => self.once(&name, |this| {
                let (start, add) = match &item.arguments[..] {
                    [key, value] if item.name == "Entry" => {
                        let [key, value] = [this.read(key, "item.Key"), this.read(value, "item.Value")];
                        (format!("new {managed}()"), format!("all[{key}!] = {value}"))
                    }
                    _ => (format!("Growing<{}>.Exactly(raw.Length)", this.item(item)), format!("all[at++] = {}!", this.read(item, "item"))),
                };
                let counter = if item.name == "Entry" { "" } else { " var at = 0;" };
                let each = raw::name(this.api, item);
                format!("{head})\n    {{\n        var all = {start};{counter}\n        foreach (ref readonly var item in raw.As<{each}>()) {add};\n        return all;\n    }}")
            }),
            _ => self.once(&name, |this| {
                let lines = this.members(kind).iter().map(|Member { name, kind: field, .. }| {
                    let name = of_member(name);
                    match field.arguments.first().filter(|_| is_reused(kind) && field.name == "Slice") {
                        Some(item) => {
                            let (each, read) = (raw::name(this.api, item), this.read(item, "items[at]"));
                            format!("{{ var items = raw.{name}.As<{each}>(); var all = value._{name}.Resize(items.Length); for (var at = 0; at < all.Length; at++) all[at] = {read}; }}")
                        }
                        None => format!("value.{name} = {};", this.read(field, &format!("raw.{name}"))),
                    }
                });
                let lines = lines.collect::<Vec<_>>().join("\n        ");
                let (into, start) = if is_reused(kind) { (format!(", {managed}? into"), "into ?? ") } else { Default::default() };
                format!("{head}{into})\n    {{\n        var value = {start}new {managed}();\n        {lines}\n        return value;\n    }}")
            }),
        }
        format!("Conversions.{name}({raw}, world{})", if is_reused(kind) { ", into" } else { "" })
    }

    pub fn declarations(self) -> String {
        let [declared, conversions]: [String; 2] =
            [self.declared, self.conversions].map(|all| all.into_values().collect());
        format!("{declared}internal static unsafe partial class Conversions\n{{\n{conversions}}}\n")
    }
}
