//! Java

use super::{DEFAULTS, Language, lies_in, module_by_clause};
use crate::Kind;
use crate::site::{Place, Site, child_of_kind};

pub(super) static JAVA: Language = Language {
    name: "Java",
    files: &["java"],
    grammars: &[|| tree_sitter_java::LANGUAGE.into()],
    site,
    is_import: |place| lies_in(place, &["import_declaration", "package_declaration"]),
    module: |_, root, source| module_by_clause(root, "package_declaration", source),
    functions: &["method_declaration", "constructor_declaration"],
    has_implicit_self: true,
    ..DEFAULTS
};

fn site<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let kind = match place.node.kind() {
        "class_declaration" | "record_declaration" => Kind::Class,
        "interface_declaration" | "annotation_type_declaration" => Kind::Interface,
        "enum_declaration" => Kind::Enum,
        "enum_constant" => Kind::Constant,
        "method_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration"
        | "annotation_type_element_declaration" => Kind::Method,
        "formal_parameter" if place.ancestor(2)?.kind() == "record_declaration" => Kind::Field,
        "variable_declarator" => {
            let modifiers = child_of_kind(place.ancestor(1)?, "modifiers");
            let has = |word| modifiers.is_some_and(|it| child_of_kind(it, word).is_some());
            let is_constant =
                place.parent_kind() == "constant_declaration" || (has("static") && has("final"));
            if is_constant { Kind::Constant } else { Kind::Variable }
        }
        "lambda_expression" | "static_initializer" => return Some(Site::closure()),
        "block" if place.parent_kind() == "class_body" => return Some(Site::closure()),
        _ => return None,
    };
    Some(Site::of(kind, place.node))
}
