//! Go

use super::{DEFAULTS, Language, lies_in, module_by_clause};
use crate::Kind;
use crate::site::{Owner, Place, Site, children, descendants};

pub(super) static GO: Language = Language {
    name: "Go",
    files: &["go"],
    grammars: &[|| tree_sitter_go::LANGUAGE.into()],
    site,
    is_import: |place| lies_in(place, &["import_declaration"]),
    module: |_, root, source| module_by_clause(root, "package_clause", source),
    functions: &["function_declaration", "method_declaration"],
    nests_functions: false,
    ..DEFAULTS
};

fn site<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let kind = match place.node.kind() {
        "function_declaration" | "method_elem" => Kind::Function,
        "const_spec" => Kind::Constant,
        "var_spec" => {
            let value = place.child("value").and_then(|list| list.named_child(0));
            let Some(function) =
                value.filter(|it| it.kind() == "func_literal" && !place.is_in_function)
            else {
                return Some(Site::of(Kind::Variable, place.node));
            };
            return Some(
                Site::of(Kind::Function, place.node)
                    .with_parameters(function.child_by_field_name("parameters")),
            );
        }
        "field_declaration" => Kind::Field,
        "type_spec" | "type_alias" => match place.child("type")?.kind() {
            "struct_type" => Kind::Struct,
            "interface_type" => Kind::Interface,
            _ => Kind::Type,
        },
        "func_literal" => return Some(Site::closure()),
        "package_clause" => return Some(Site::new(Kind::Module, place.node.named_child(0))),
        "short_var_declaration" => {
            return Some(Site::new(
                Kind::Variable,
                children(place.child("left")?).map(|(_, name)| name),
            ));
        }
        "method_declaration" => {
            let receiver =
                descendants(place.child("receiver")?).find(|it| it.kind() == "type_identifier")?;
            let owner = Owner::Named(vec![place.source.text(receiver).to_owned()]);
            return Some(Site::of(Kind::Method, place.node).owned_by(owner));
        }
        _ => return None,
    };
    Some(Site::of(kind, place.node))
}
