//! Rust

use std::ops::Range;

use tree_sitter::Node;

use super::{DEFAULTS, Language, lies_in, module_by_path};
use crate::site::{Place, Site};
use crate::{Kind, Role};

pub(super) static RUST: Language = Language {
    name: "Rust",
    files: &["rs"],
    grammars: &[|| tree_sitter_rust::LANGUAGE.into()],
    site,
    is_import: |place| lies_in(place, &["use_declaration"]),
    special,
    module: |path, _, _| module_by_path(path, &["src", "mod", "lib", "main"]),
    spelling: |name| name.trim_end_matches('!'),
    functions: &["function_item"],
    ..DEFAULTS
};

fn site<'t>(place: Place<'_, 't>) -> Option<Site<'t>> {
    let kind = match place.node.kind() {
        "function_item" | "function_signature_item" => Kind::Function,
        "struct_item" | "union_item" => Kind::Struct,
        "enum_item" => Kind::Enum,
        "trait_item" => Kind::Interface,
        "type_item" | "associated_type" => Kind::Type,
        "mod_item" => Kind::Module,
        "const_item" | "enum_variant" => Kind::Constant,
        "static_item" => Kind::Variable,
        "field_declaration" => Kind::Field,
        "macro_definition" => {
            return Some(Site::of(Kind::Macro, place.node).with_unnamed_parameters());
        }
        "let_declaration" => {
            return Some(Site::new(
                Kind::Variable,
                Some(place.child("pattern").filter(|it| it.kind() == "identifier")?),
            ));
        }
        "impl_item" => {
            let inner = |node: &Node<'t>| {
                node.child_by_field_name("type").or(node.child_by_field_name("name"))
            };
            let name = std::iter::successors(place.child("type"), inner).last();
            return Some(Site::new(Kind::Type, name).defining_nothing());
        }
        _ => return None,
    };
    Some(Site::of(kind, place.node))
}

/// The parser sees the arguments of a macro as mere tokens.
fn special(place: Place<'_, '_>, word: Range<usize>, previous: Option<Node<'_>>) -> Option<Role> {
    const KEYWORDS: [&str; 10] =
        ["fn", "struct", "enum", "union", "trait", "type", "mod", "const", "static", "ref"];
    let text = place.source.0;
    if place.node.kind() == "string_content" && place.ancestor(2)?.kind() == "token_tree" {
        // As in `format!("{price:>5}")`. A doubled brace is a brace.
        let braces = text[..word.start].bytes().rev().take_while(|&byte| byte == b'{').count();
        let is_argument = braces % 2 == 1 && text[word.end..].starts_with(['}', ':']);
        return is_argument.then(|| Role::Use { receiver: Vec::new() });
    }
    let is_defined = previous.is_some_and(|it| KEYWORDS.contains(&place.source.text(it)))
        && place.node.byte_range() == word
        && matches!(place.parent_kind(), "token_tree" | "token_repetition");
    // In `*const Cart` and `&'static Cart` the keyword is part of a type.
    let is_in_type = previous.is_some_and(|it| text[..it.start_byte()].ends_with(['*', '\'']));
    (is_defined && !is_in_type).then_some(Role::InMacro)
}
