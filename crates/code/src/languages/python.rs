//! Python

use tree_sitter::Node;

use super::{DEFAULTS, Language, lies_in, module_by_path};
use crate::Kind;
use crate::site::{Owner, Place, Site, Source, children, descendants, variable_or_constant};

pub(super) static PYTHON: Language = Language {
    name: "Python",
    files: &["py", "pyi", "pyw"],
    interpreters: &["python"],
    grammars: &[|| tree_sitter_python::LANGUAGE.into()],
    site,
    is_import: |place| lies_in(place, &["import_statement", "import_from_statement"]),
    module: |path, _, _| module_by_path(path, &["__init__"]),
    functions: &["function_definition"],
    constructor: Some("__init__"),
    ..DEFAULTS
};

fn site<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let Place { node, source, .. } = place;
    match node.kind() {
        // Decorators are part of what they decorate.
        "decorated_definition" => definition(place.child("definition")?, source),
        _ if place.field == Some("definition") => None,
        "lambda" if place.parent_kind() != "assignment" => Some(Site::closure()),
        "type_alias_statement" => {
            let name = descendants(place.child("left")?).find(|it| it.kind() == "identifier");
            Some(Site::new(Kind::Type, name))
        }
        "assignment" => assignment(place),
        "identifier"
            if is_unpacking(place.parent_kind()) && place.ancestor(2)?.kind() == "assignment" =>
        {
            Some(Site::new(variable_or_constant(source.text(node)), [node]))
        }
        "attribute"
            if is_assigned(place)
                && ["self", "cls"].contains(&source.text(place.child("object")?)) =>
        {
            Some(Site::new(Kind::Field, place.child("attribute")).owned_by(Owner::Class))
        }
        _ => definition(node, source),
    }
}

fn definition<'t>(node: Node<'t>, source: Source<'_>) -> Option<Site<'t>> {
    match node.kind() {
        "function_definition" => Some(Site::of(Kind::Function, node)),
        "class_definition" => {
            Some(Site::of(Kind::Class, node).with_parameters(constructor(node, source)))
        }
        _ => None,
    }
}

fn constructor<'t>(class: Node<'t>, source: Source<'_>) -> Option<Node<'t>> {
    let members = children(class.child_by_field_name("body")?);
    let members =
        members.map(|(_, member)| member.child_by_field_name("definition").unwrap_or(member));
    // The last, since overloads come before the real one.
    let is_named = |member: &Node<'_>| {
        member.child_by_field_name("name").is_some_and(|it| source.text(it) == "__init__")
    };
    members.filter(is_named).last()?.child_by_field_name("parameters")
}

fn assignment<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let name = place.child("left").filter(|left| left.kind() == "identifier")?;
    Some(match place.child("right").filter(|right| right.kind() == "lambda") {
        Some(lambda) => Site::new(Kind::Function, [name])
            .with_parameters(lambda.child_by_field_name("parameters")),
        None => Site::new(variable_or_constant(place.source.text(name)), [name]),
    })
}

fn is_assigned(place: Place<'_, '_>) -> bool {
    is_unpacking(place.parent_kind())
        || (place.parent_kind() == "assignment" && place.field == Some("left"))
}

fn is_unpacking(kind: &str) -> bool {
    matches!(kind, "pattern_list" | "tuple_pattern" | "list_pattern")
}
