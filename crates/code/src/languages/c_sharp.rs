//! C#

use std::borrow::Cow;

use regex::{Captures, Regex};
use text::static_regex;

use super::{DEFAULTS, Language, lies_in, module_by_clause};
use crate::Kind;
use crate::name::steps;
use crate::site::{Owner, Place, Site, child_of_kind, children};

pub(super) static C_SHARP: Language = Language {
    name: "C#",
    files: &["cs", "csx"],
    grammars: &[|| tree_sitter_c_sharp::LANGUAGE.into()],
    prepare: with_every_branch,
    site,
    is_import: |place| lies_in(place, &["using_directive"]),
    module: |_, root, source| module_by_clause(root, "file_scoped_namespace_declaration", source),
    functions: &["method_declaration", "constructor_declaration"],
    has_implicit_self: true,
    ..DEFAULTS
};

static_regex! {
    static OTHER_BRANCH: Regex = Regex::new(r"(?m)^[ \t]*#[ \t]*(?:else|elif).*");
}

/// The grammar passes over all from an `#else` to its `#endif`.
fn with_every_branch(text: &str) -> Cow<'_, str> {
    OTHER_BRANCH.replace_all(text, |line: &Captures<'_>| " ".repeat(line[0].len()))
}

fn site<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let Place { node, source, .. } = place;
    let kind = match node.kind() {
        "class_declaration" | "record_declaration" => Kind::Class,
        "struct_declaration" => Kind::Struct,
        "interface_declaration" => Kind::Interface,
        "enum_declaration" => Kind::Enum,
        "delegate_declaration" => Kind::Type,
        "enum_member_declaration" => Kind::Constant,
        "method_declaration" | "constructor_declaration" | "local_function_statement" => {
            Kind::Function
        }
        "property_declaration" | "event_declaration" => Kind::Field,
        "parameter" if place.ancestor(2)?.kind() == "record_declaration" => Kind::Field,
        "variable_declarator" => {
            let has = |word| {
                place
                    .ancestor(2)
                    .is_some_and(|it| children(it).any(|(_, it)| source.text(it) == word))
            };
            if has("const") || (has("static") && has("readonly")) {
                Kind::Constant
            } else {
                Kind::Variable
            }
        }
        "lambda_expression"
        | "anonymous_method_expression"
        | "accessor_declaration"
        | "operator_declaration"
        | "conversion_operator_declaration"
        | "destructor_declaration" => return Some(Site::closure()),
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            let name = place.child("name")?;
            let outer = name.child_by_field_name("qualifier").map(|it| steps(source.text(it)));
            let site = Site::new(Kind::Module, [name.child_by_field_name("name").unwrap_or(name)]);
            return Some(site.owned_by(Owner::Modules(outer.unwrap_or_default())));
        }
        _ => return None,
    };
    // A primary constructor's list has no field.
    Some(Site::of(kind, node).with_parameters(child_of_kind(node, "parameter_list")))
}
