//! The functions and types of the C library, as its source declares them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use heck::ToSnakeCase;
use quote::ToTokens;
use syn::{Attribute, FnArg, GenericArgument, Item, PathArguments, ReturnType, Visibility};

/// A type's name and its generic arguments. A reference is `&` of its target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Type {
    pub name: String,
    pub arguments: Vec<Type>,
}

/// A field, a variant or a parameter.
pub(crate) struct Member {
    pub name: String,
    pub alias: Option<String>,
    pub is_required: bool,
    pub doc: Vec<String>,
    pub kind: Type,
}

pub(crate) enum Declaration {
    Struct { fields: Vec<Member>, is_definition: bool },
    Enum(Vec<Member>),
}

pub(crate) struct Function {
    pub module: String,
    pub name: String,
    pub doc: Vec<String>,
    pub parameters: Vec<Member>,
    pub result: Option<Type>,
    pub can_fail: bool,
}

/// All that the library exports.
#[derive(Default)]
pub struct Api {
    pub(crate) modules: Vec<String>,
    pub(crate) types: BTreeMap<String, Declaration>,
    /// Of each type.
    pub(crate) docs: BTreeMap<String, Vec<String>>,
    pub(crate) functions: Vec<Function>,
}

impl Api {
    /// Reads the crate whose `lib.rs` is in `source`.
    ///
    /// # Panics
    /// If a file cannot be read, or an export has a type that cannot cross.
    pub fn read(source: &Path) -> Self {
        let mut api = Self::default();
        api.read_module(&source.join("lib.rs"), "crate");
        api
    }

    pub(crate) fn is_definition(&self, kind: &Type) -> bool {
        matches!(self.types.get(&kind.name), Some(Declaration::Struct { is_definition: true, .. }))
    }

    fn read_module(&mut self, file: &Path, module: &str) {
        let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        // The compiler words a syntax error better, and is about to.
        let Ok(parsed) = syn::parse_file(&text) else { return };
        let is_exported = |visibility| matches!(visibility, &Visibility::Public(_));
        let (functions, types) = (self.functions.len(), self.types.len());
        let mut children = Vec::new();
        for item in &parsed.items {
            match item {
                Item::Mod(item) if item.ident != "boundary" && item.content.is_none() => {
                    children.push(item.ident.to_string());
                }
                Item::Fn(item) if is_exported(&item.vis) => self.functions.push(function(item, module)),
                Item::Struct(item) if is_exported(&item.vis) => {
                    let field = |field: &syn::Field| member(&field.ident, &field.attrs, Type::of(&field.ty));
                    let is_definition = words_of(&item.attrs, "derive").contains("Default")
                        || text.contains(&format!("impl Default for {} ", item.ident));
                    self.docs.insert(item.ident.to_string(), doc_of(&item.attrs));
                    let fields = item.fields.iter().map(field).collect();
                    self.types.insert(item.ident.to_string(), Declaration::Struct { fields, is_definition });
                }
                Item::Enum(item) if is_exported(&item.vis) => {
                    self.docs.insert(item.ident.to_string(), doc_of(&item.attrs));
                    let variants = item.variants.iter().map(|one| member(&one.ident, &one.attrs, Type::named("()")));
                    self.types.insert(item.ident.to_string(), Declaration::Enum(variants.collect()));
                }
                _ => {}
            }
        }
        if (functions, types) != (self.functions.len(), self.types.len()) {
            self.modules.push(module.to_owned());
        }
        for name in children {
            let plain = file.with_file_name(format!("{name}.rs"));
            let child = if plain.exists() { plain } else { file.with_file_name(&name).join("mod.rs") };
            self.read_module(&child, &format!("{module}::{name}"));
        }
    }
}

/// The name of the function that gives a definition's defaults.
pub(crate) fn defaults_of(definition: &str) -> String {
    format!("wayfolk_default_{}", definition.to_snake_case())
}

fn function(item: &syn::ItemFn, module: &str) -> Function {
    let parameter = |input: &FnArg| match input {
        FnArg::Typed(typed) => member(&typed.pat, &[], Type::of(&typed.ty)),
        FnArg::Receiver(_) => unreachable!("a free function has no receiver"),
    };
    let returned = match &item.sig.output {
        ReturnType::Default => Type::named("()"),
        ReturnType::Type(_, kind) => Type::of(kind),
    };
    let can_fail = returned.name == "Result";
    let result = if can_fail { returned.arguments[0].clone() } else { returned };
    Function {
        module: module.to_owned(),
        name: item.sig.ident.to_string(),
        doc: doc_of(&item.attrs),
        parameters: item.sig.inputs.iter().map(parameter).collect(),
        result: (result.name != "()").then_some(result),
        can_fail,
    }
}

fn member(name: &impl ToTokens, attributes: &[Attribute], kind: Type) -> Member {
    let alias = words_of(attributes, "doc").split('"').nth(1).map(str::to_owned);
    let is_required = doc_of(attributes).first().is_some_and(|line| line.starts_with(" Required."));
    Member { name: name.to_token_stream().to_string(), alias, is_required, doc: doc_of(attributes), kind }
}

/// What is in the brackets of the attributes of one name.
fn words_of(attributes: &[Attribute], name: &str) -> String {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.filter(|list| list.path.is_ident(name)).map(|list| list.tokens.to_string()).collect()
}

fn doc_of(attributes: &[Attribute]) -> Vec<String> {
    let values = attributes.iter().filter_map(|attribute| attribute.meta.require_name_value().ok());
    values.filter_map(|doc| Some(syn::parse2::<syn::LitStr>(doc.value.to_token_stream()).ok()?.value())).collect()
}

impl Type {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), arguments: Vec::new() }
    }

    fn of(kind: &syn::Type) -> Self {
        match kind {
            syn::Type::Reference(reference) => Self { name: "&".into(), arguments: vec![Self::of(&reference.elem)] },
            syn::Type::Tuple(tuple) if tuple.elems.is_empty() => Self::named("()"),
            syn::Type::Path(path) => {
                let last = path.path.segments.last().expect("a path has a segment");
                let mut named = Self::named(&last.ident.to_string());
                if let PathArguments::AngleBracketed(list) = &last.arguments {
                    named.arguments.extend(list.args.iter().filter_map(|argument| match argument {
                        GenericArgument::Type(kind) => Some(Self::of(kind)),
                        _ => None,
                    }));
                }
                named
            }
            other => panic!("`{}` cannot cross the boundary", other.to_token_stream()),
        }
    }

    /// What it points to, or else itself.
    pub fn target(&self) -> &Self {
        if self.name == "&" { &self.arguments[0] } else { self }
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let arguments: Vec<_> = self.arguments.iter().map(Self::to_string).collect();
        if arguments.is_empty() {
            out.write_str(&self.name)
        } else {
            write!(out, "{}<{}>", self.name, arguments.join(", "))
        }
    }
}
