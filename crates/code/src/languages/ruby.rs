//! Ruby

use tree_sitter::Node;

use super::{DEFAULTS, Language};
use crate::name::steps;
use crate::site::{Owner, Place, Site, Source, children};
use crate::{Kind, Role};

pub(super) static RUBY: Language = Language {
    name: "Ruby",
    files: &["rb", "rake", "gemspec", "ru", "Rakefile", "Gemfile"],
    interpreters: &["ruby"],
    grammars: &[|| tree_sitter_ruby::LANGUAGE.into()],
    site,
    // A symbol may name a method that is sent, also in a list such as `%i[add remove]`.
    special: |place, _, _| {
        (place.parent_kind() == "bare_symbol").then(|| Role::Use { receiver: Vec::new() })
    },
    functions: &["method", "singleton_method"],
    constructor: Some("initialize"),
    has_implicit_self: true,
    ..DEFAULTS
};

fn site<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let Place { node, source, .. } = place;
    match node.kind() {
        "method" => Some(Site::of(Kind::Function, node)),
        "singleton_method" | "alias" => Some(Site::of(Kind::Method, node)),
        "module" => Some(constant(Kind::Module, place.child("name")?, source)),
        "class" => Some(
            constant(Kind::Class, place.child("name")?, source)
                .with_parameters(constructor(node, source)),
        ),
        "assignment" | "operator_assignment" => {
            let left = place.child("left")?;
            match left.kind() {
                "constant" | "scope_resolution" => Some(constant(Kind::Constant, left, source)),
                "instance_variable" | "class_variable" => {
                    Some(Site::new(Kind::Field, [left]).owned_by(Owner::Class))
                }
                _ => None,
            }
        }
        "call" if place.child("receiver").is_none() => {
            let symbols = children(place.child("arguments")?)
                .map(|(_, it)| it)
                .filter(|it| it.kind() == "simple_symbol");
            match source.text(place.child("method")?) {
                "attr_reader" | "attr_writer" | "attr_accessor" => {
                    Some(Site::new(Kind::Method, symbols))
                }
                "alias_method" => Some(Site::new(Kind::Method, symbols.take(1))),
                "define_method" => {
                    let list =
                        place.child("block").and_then(|it| it.child_by_field_name("parameters"));
                    Some(Site::new(Kind::Method, symbols.take(1)).with_parameters(list))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// `Order`, or `Shop::Order`.
fn constant<'t>(kind: Kind, name: Node<'t>, source: Source<'_>) -> Site<'t> {
    let outer = name.child_by_field_name("scope").map(|it| steps(source.text(it)));
    let site = Site::new(kind, [name.child_by_field_name("name").unwrap_or(name)]);
    site.owned_by(Owner::Modules(outer.unwrap_or_default()))
}

fn constructor<'t>(class: Node<'t>, source: Source<'_>) -> Option<Node<'t>> {
    let mut members = children(class.child_by_field_name("body")?).map(|(_, member)| member);
    let is_named = |member: &Node<'_>| {
        member.child_by_field_name("name").is_some_and(|it| source.text(it) == "initialize")
    };
    members.find(is_named)?.child_by_field_name("parameters")
}
