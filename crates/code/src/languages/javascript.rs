//! JavaScript and TypeScript, whose grammars share their nodes.

use tree_sitter::Node;

use super::{DEFAULTS, Language, lies_in, module_by_path};
use crate::Kind;
use crate::name::{is_identifier_part, steps};
use crate::site::{Owner, Place, Site, Source, child_of_kind, children, descendants};

const SHARED: Language = Language {
    site,
    is_import,
    module: |path, _, _| module_by_path(path, &["index"]),
    functions: &[
        "function_declaration",
        "method_definition",
        "function_expression",
        "arrow_function",
    ],
    constructor: Some("constructor"),
    ..DEFAULTS
};

pub(super) static JAVASCRIPT: Language = Language {
    name: "JavaScript",
    files: &["js", "jsx", "mjs", "cjs"],
    interpreters: &["node"],
    // The second reads most of Flow's annotations.
    grammars: &[
        || tree_sitter_javascript::LANGUAGE.into(),
        || tree_sitter_typescript::LANGUAGE_TSX.into(),
    ],
    ..SHARED
};

pub(super) static TYPESCRIPT: Language = Language {
    name: "TypeScript",
    files: &["ts", "mts", "cts"],
    grammars: &[|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()],
    ..SHARED
};

pub(super) static TSX: Language = Language {
    name: "TypeScript",
    files: &["tsx"],
    grammars: &[|| tree_sitter_typescript::LANGUAGE_TSX.into()],
    ..SHARED
};

const FUNCTIONS: [&str; 3] = ["arrow_function", "function_expression", "generator_function"];

fn site<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let is_option = place.parent_kind() == "object"
        && place.ancestor(2).is_some_and(|it| it.kind() == "arguments");
    definition(place).map(|site| if is_option { site.owned_by(Owner::Argument) } else { site })
}

fn definition<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let Place { node, source, .. } = place;
    let kind = match node.kind() {
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            Kind::Function
        }
        "method_definition" | "method_signature" | "abstract_method_signature" => Kind::Method,
        "interface_declaration" => Kind::Interface,
        "type_alias_declaration" => Kind::Type,
        "enum_declaration" => Kind::Enum,
        "enum_assignment" => Kind::Constant,
        "internal_module" | "module" => {
            let name = place.child("name")?;
            let outer = name.child_by_field_name("object").map(|it| steps(source.text(it)));
            let site =
                Site::new(Kind::Module, [name.child_by_field_name("property").unwrap_or(name)]);
            return Some(site.owned_by(Owner::Modules(outer.unwrap_or_default())));
        }
        "class_declaration" | "abstract_class_declaration" => {
            return Some(bound(place.child("name")?, Some(node), Kind::Class, source));
        }
        "property_identifier" if place.parent_kind() == "enum_body" => {
            return Some(Site::new(Kind::Constant, [node]));
        }
        "required_parameter" | "optional_parameter" => {
            child_of_kind(node, "accessibility_modifier")
                .or_else(|| child_of_kind(node, "readonly"))?;
            return Some(Site::new(Kind::Field, place.child("pattern")).owned_by(Owner::Class));
        }
        "field_definition" | "public_field_definition" | "property_signature" => {
            let name = place.child("name").or(place.child("property"))?;
            return Some(bound(name, place.child("value"), Kind::Field, source));
        }
        "pair" => {
            let site = bound(place.child("key")?, place.child("value"), Kind::Field, source);
            return site.kind.is_function().then_some(Site { kind: Kind::Method, ..site });
        }
        "variable_declarator" => return declarator(place),
        "assignment_expression" => return assignment(place),
        kind if kind == "class" || FUNCTIONS.contains(&kind) => return expression(place),
        _ => return None,
    };
    Some(Site::of(kind, node))
}

/// `name`, which is a function or a class if its value is one.
fn bound<'t>(
    name: Node<'t>,
    value: Option<Node<'t>>,
    otherwise: Kind,
    source: Source<'_>,
) -> Site<'t> {
    match value {
        Some(value) if FUNCTIONS.contains(&value.kind()) => {
            let list =
                value.child_by_field_name("parameters").or(value.child_by_field_name("parameter"));
            Site::new(Kind::Function, [name]).with_parameters(list)
        }
        Some(value)
            if matches!(
                value.kind(),
                "class" | "class_declaration" | "abstract_class_declaration"
            ) =>
        {
            Site::new(Kind::Class, [name]).with_parameters(constructor(value, source))
        }
        _ => Site::new(otherwise, [name]),
    }
}

fn constructor<'t>(class: Node<'t>, source: Source<'_>) -> Option<Node<'t>> {
    let members = children(class.child_by_field_name("body")?).map(|(_, member)| member);
    let is_named = |member: &Node<'_>| {
        member.child_by_field_name("name").is_some_and(|it| source.text(it) == "constructor")
    };
    members.filter(is_named).last()?.child_by_field_name("parameters")
}

/// A function or a class as a value. If it is given to a name, that has opened its scope.
fn expression<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let parent = place.ancestor(1)?;
    let target = ["name", "property", "key", "left"]
        .into_iter()
        .find_map(|it| parent.child_by_field_name(it));
    let is_bound =
        target.filter(|_| matches!(place.field, Some("value" | "right"))).is_some_and(|target| {
            place.scope
                == Some(place.source.name(target.child_by_field_name("property").unwrap_or(target)))
        });
    match place.child("name") {
        // A second name for the scope that it lies in, as in `cart.add = function add() {}`.
        Some(name) if is_bound => {
            Some(Site::new(Kind::Function, [name]).opening_no_scope().defining_nothing())
        }
        Some(name) => Some(bound(name, Some(place.node), Kind::Function, place.source)),
        None => (!is_bound).then(Site::closure),
    }
}

fn declarator<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let (name, value) = (place.child("name")?, place.child("value"));
    if value.is_some_and(|value| is_require(value, place.source)) {
        return None;
    }
    let is_const = place.ancestor(1)?.child(0).is_some_and(|word| word.kind() == "const");
    let kind = if is_const { Kind::Constant } else { Kind::Variable };
    if name.kind() == "identifier" {
        return Some(bound(name, value, kind, place.source));
    }
    // Destructuring reads the members that it names, so those are left to count as uses.
    let parts = children(name).map(|(_, part)| part.child_by_field_name("value").unwrap_or(part));
    let site = Site::new(kind, parts.filter(|part| part.kind().contains("identifier")));
    Some(site.owned_by(Owner::Unpacked))
}

/// `Cart.prototype.add = function …`, `exports.LIMIT = 5` and `this.items = []`.
fn assignment<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let left = place.child("left").filter(|left| left.kind() == "member_expression")?;
    let object = place.source.text(left.child_by_field_name("object")?);
    let name = left.child_by_field_name("property")?;
    // As in `res.set = res.header = function …`
    let next = |value: &Node<'t>| {
        value.child_by_field_name("right").filter(|_| value.kind() == "assignment_expression")
    };
    let value = std::iter::successors(place.child("right"), next).last();
    let site = bound(name, value, Kind::Variable, place.source);

    match object {
        "this" => Some(site.owned_by(Owner::Class)),
        "exports" | "module.exports" => {
            // `exports.add = add` exports what is defined elsewhere.
            (place.source.text(place.child("right")?) != place.source.text(name)).then_some(site)
        }
        "module" => None,
        // A handler, as in `socket.onmessage = …`, is set and not defined.
        _ if is_handler(place.source.text(name)) && !object.ends_with(".prototype") => None,
        _ if site.kind.is_variable()
            || !object.chars().all(|c| c == '.' || is_identifier_part(c)) =>
        {
            None
        }

        _ => Some(site.owned_by(Owner::Named(steps(object.trim_end_matches(".prototype"))))),
    }
}

fn is_handler(name: &str) -> bool {
    name.len() > "once".len()
        && name.starts_with("on")
        && name.chars().all(|c| c.is_ascii_lowercase())
}

fn is_import(place: Place<'_, '_>) -> bool {
    let requires = |node: &Node<'_>| {
        node.kind() == "variable_declarator"
            && node
                .child_by_field_name("name")
                .is_some_and(|it| it.byte_range().contains(&place.node.start_byte()))
            && node.child_by_field_name("value").is_some_and(|it| is_require(it, place.source))
    };
    lies_in(place, &["import_statement", "export_clause"])
        || place.ancestors.iter().rev().take(3).any(requires)
}

/// `require("x")`, or a member of that.
fn is_require(value: Node<'_>, source: Source<'_>) -> bool {
    let call = descendants(value).find(|node| node.kind() != "member_expression");
    call.and_then(|call| call.child_by_field_name("function"))
        .is_some_and(|it| source.text(it) == "require")
}
