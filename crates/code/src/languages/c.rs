//! C and C++, whose grammars share their nodes.

use std::borrow::Cow;
use std::ops::Range;

use regex::{Captures, Regex};
use text::static_regex;
use tree_sitter::Node;

use super::{DEFAULTS, Language, lies_in};
use crate::site::{Owner, Place, Site, Source, children, variable_or_constant};
use crate::{Kind, Role};

const SHARED: Language = Language {
    prepare: |text| without_export_macros(&without_disabled_code(text)).into_owned().into(),
    site,
    is_import: |place| lies_in(place, &["using_declaration"]),
    special,
    functions: &["function_definition"],
    has_implicit_self: true,
    nests_functions: false,
    ..DEFAULTS
};

pub(super) static C: Language = Language {
    name: "C",
    files: &["c"],
    grammars: &[|| tree_sitter_c::LANGUAGE.into(), || tree_sitter_cpp::LANGUAGE.into()],
    ..SHARED
};

pub(super) static CPP: Language = Language {
    name: "C++",
    files: &["h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "inl", "ipp", "tpp", "cppm"],
    grammars: &[|| tree_sitter_cpp::LANGUAGE.into(), || tree_sitter_c::LANGUAGE.into()],
    ..SHARED
};

static_regex! {
    /// As in `class SHOP_EXPORT Cart {`, which the grammar takes for a function.
    static EXPORTED: Regex = Regex::new(
        r"(?-u)\b((?:class|struct)\s+)([A-Z][A-Z0-9_]+)(\s+(\w+)\s*(?:final\s*)?(?:\{|:[\s\w]))"
    );
}

/// `#if 0` is how code is commented out.
fn without_disabled_code(text: &str) -> String {
    let mut depth = 0;
    let line = |line: &str| {
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default();
        let mut words = directive
            .split("/*")
            .flat_map(|it| it.split("//"))
            .take(1)
            .flat_map(str::split_whitespace);
        let was_disabled = depth > 0;
        depth = match ([words.next(), words.next(), words.next()], depth) {
            ([Some("if"), Some("0"), None], 0) => 1,
            ([Some("if" | "ifdef" | "ifndef"), ..], 1..) => depth + 1,
            ([Some("endif"), ..], 1..) | ([Some("else" | "elif"), ..], 1) => depth - 1,
            _ => depth,
        };
        let blank = || line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        if was_disabled && depth > 0 { blank() } else { line.to_owned() }
    };
    text.split_inclusive('\n').map(line).collect()
}

fn without_export_macros(text: &str) -> Cow<'_, str> {
    EXPORTED.replace_all(text, |parts: &Captures<'_>| match &parts[4] {
        "final" => parts[0].to_owned(),
        _ => [&parts[1], &" ".repeat(parts[2].len()), &parts[3]].concat(),
    })
}

fn site<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let Place { node, source, .. } = place;
    if let Some(kind) = record_kind(node) {
        return record(place, kind);
    }
    // After an `#endif`, `else close(file);` is parsed as a declaration.
    let whole = if place.field == Some("declarator") { place.ancestor(1)? } else { node };
    if whole.child_by_field_name("type").is_some_and(|it| source.text(it) == "else") {
        return None;
    }
    match node.kind() {
        "preproc_def" | "preproc_function_def" => Some(Site::of(Kind::Macro, node)),
        "enumerator" => Some(Site::of(Kind::Constant, node)),
        "alias_declaration" | "concept_definition" => Some(Site::of(Kind::Type, node)),
        "lambda_expression" => Some(Site::closure()),
        // The body of a function whose head was not recognised.
        "compound_statement" if !place.is_in_function => Some(Site::closure()),
        "namespace_definition" => {
            let name = place.child("name")?;
            let mut outer = crate::name::steps(source.text(name));
            outer.pop();
            let last = crate::site::descendants(name).last();
            Some(Site::new(Kind::Module, last).owned_by(Owner::Modules(outer)))
        }
        "function_definition" => Some(function(place).unwrap_or_else(Site::closure)),
        _ if place.field == Some("declarator") => declaration(place),
        _ => None,
    }
}

fn record_kind(node: Node<'_>) -> Option<Kind> {
    match node.kind() {
        "struct_specifier" | "union_specifier" => Some(Kind::Struct),
        "class_specifier" => Some(Kind::Class),
        "enum_specifier" => Some(Kind::Enum),
        _ => None,
    }
}

fn record<'t>(place: Place<'_, 't>, kind: Kind) -> Option<Site<'t>> {
    let alias = place.ancestor(1).filter(|it| it.kind() == "type_definition");
    let alias = alias.and_then(|it| it.child_by_field_name("declarator"));
    match (place.child("name"), place.child("body")) {
        (Some(name), Some(_)) => Some(named(kind, name, place.source)),
        // `typedef struct { … } Cart;`
        (None, Some(_)) => Some(Site::new(kind, [Declarator::of(alias?).name])),
        // `struct Cart;`
        (Some(name), None) if place.field.is_none() => {
            Some(named(kind, name, place.source).defining_nothing())
        }
        _ => None,
    }
}

/// `None` for a macro with a body, such as `TEST(Cart, Adds) { … }`.
fn function<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let Declarator { name, parameters } = Declarator::of(place.child("declarator")?);
    callable(place, place.node, name, Some(parameters?))
}

/// One of the things that a declaration declares. A prototype counts, since the defaults stand there.
fn declaration<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let parent = place.ancestor(1)?;
    if !matches!(parent.kind(), "declaration" | "field_declaration" | "type_definition") {
        return None;
    }
    let Declarator { name, parameters } = Declarator::of(place.node);
    let has = |word| children(parent).any(|(_, child)| place.source.text(child) == word);
    let kind = match parent.kind() {
        "type_definition" => {
            parent.child_by_field_name("type").and_then(record_kind).unwrap_or(Kind::Type)
        }
        // In a function, `Lock lock(mutex);` is a variable.
        _ if parameters.is_some() && !place.is_in_function => {
            return callable(place, parent, name, parameters);
        }
        _ if has("const") || has("constexpr") => Kind::Constant,
        _ => Kind::Variable,
    };
    let site = named(kind, name, place.source);
    Some(if has("extern") && place.node.kind() != "init_declarator" {
        site.defining_nothing()
    } else {
        site
    })
}

/// Without a type, only a constructor or a destructor is a function. The rest are macros being called.
fn callable<'t>(
    place: Place<'_, 't>,
    declaration: Node<'t>,
    name: Node<'t>,
    list: Option<Node<'t>>,
) -> Option<Site<'t>> {
    let site = named(Kind::Function, name, place.source).with_parameters(list);
    let is_member = matches!(&site.owner, Owner::Named(owners) if !owners.is_empty())
        || place.scope == Some(place.source.text(name).trim_start_matches('~'));
    let is_friend =
        place.ancestors.iter().rev().take(2).any(|it| it.kind() == "friend_declaration");
    let is_declared = is_friend && declaration.kind() == "declaration";
    // As `GUARDED_BY` in `int size GUARDED_BY(lock);`
    let is_macro =
        declaration.has_error() && variable_or_constant(place.source.text(name)) == Kind::Constant;
    (!is_macro && (is_member || declaration.child_by_field_name("type").is_some()))
        .then(|| if is_declared { site.defining_nothing() } else { site })
}

/// `name` may be qualified, as in `Till<T>::sum`.
fn named<'t>(kind: Kind, mut name: Node<'t>, source: Source<'_>) -> Site<'t> {
    let mut owners = Vec::new();
    while let Some(inner) = name.child_by_field_name("name") {
        let scope = name.child_by_field_name("scope");
        owners.extend(
            scope.map(|it| source.text(it.child_by_field_name("name").unwrap_or(it)).to_owned()),
        );
        name = inner;
    }
    Site::new(kind, [name]).owned_by(Owner::Named(owners))
}

struct Declarator<'t> {
    name: Node<'t>,
    /// If it declares a function, and not a pointer to one.
    parameters: Option<Node<'t>>,
}

impl<'t> Declarator<'t> {
    fn of(mut node: Node<'t>) -> Self {
        let mut parameters = None;
        while node.kind().ends_with("_declarator") {
            let last = || {
                children(node)
                    .map(|(_, it)| it)
                    .filter(|it| {
                        it.kind().ends_with("declarator") || it.kind().ends_with("identifier")
                    })
                    .last()
            };
            let Some(inner) = node.child_by_field_name("declarator").or_else(last) else { break };
            parameters = match node.kind() {
                "function_declarator" => node.child_by_field_name("parameters"),
                "parenthesized_declarator" | "attributed_declarator" => parameters,
                _ => None,
            };
            node = inner;
        }
        Self { name: node, parameters }
    }
}

/// The parser leaves the body of a macro as one token, and does not see an export macro.
fn special(place: Place<'_, '_>, word: Range<usize>, _: Option<Node<'_>>) -> Option<Role> {
    if record_kind(place.node).is_some()
        && variable_or_constant(&place.source.0[word.clone()]) == Kind::Constant
    {
        return Some(Role::Use { receiver: Vec::new() });
    }
    let is_body = place.node.kind() == "preproc_arg" && place.parent_kind() != "preproc_call";
    let before = place.source.0.get(place.node.start_byte()..word.start).filter(|_| is_body)?;
    let line = before.rsplit('\n').next()?.replace("\\\"", "").replace("'\"'", "");
    let outside_strings = String::from_iter(line.split('"').step_by(2));
    let is_text = line.matches('"').count() % 2 == 1 || outside_strings.contains("//");
    (!is_text).then(|| Role::Use { receiver: Vec::new() })
}
