//! Word, Excel and PowerPoint since 2007, and what the three share.

pub mod docx;
mod drawing;
pub(super) mod pptx;
pub(super) mod xlsx;

use std::collections::HashMap;

use crate::Damage;
use crate::builder::Shift;
use crate::package::{Package, resolve};
use crate::xml::{self, Element};

const PROPERTIES: &str = "docProps/core.xml";

/// A link from one part of the file to another.
struct Relationship {
    id: String,
    /// The last word of its type, such as `slide` or `comments`.
    kind: String,
    part: String,
}

fn relationships(package: &mut Package<'_>, part: &str) -> Result<Vec<Relationship>, Damage> {
    let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
    let mut all = Vec::new();
    xml::elements(&package.text_if_any(&format!("{folder}/_rels/{name}.rels"))?, |_, element| {
        if let [Some(id), Some(kind), Some(target)] =
            ["Id", "Type", "Target"].map(|it| element.get(it))
            && !element.is("TargetMode", "External")
        {
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            all.push(Relationship { id: id.into_owned(), kind, part: resolve(part, &target) });
        }
    })?;
    Ok(all)
}

fn parts_by_id(relationships: &[Relationship]) -> HashMap<&str, &str> {
    relationships.iter().map(|it| (&*it.id, &*it.part)).collect()
}

/// What a `vertAlign` element says.
fn vertical_alignment(element: Element<'_>) -> Shift {
    match element.get("val").as_deref() {
        Some("superscript") => Shift::Raised,
        Some("subscript") => Shift::Lowered,
        _ => Shift::None,
    }
}

/// What to write before a part of an equation, so that a power, fraction, root or bracket does not
/// read as one number.
pub(super) fn equation_mark(element: &str) -> Option<&'static str> {
    Some(match element {
        "sup" => "^",
        "sub" => "_",
        "num" => " ",
        "den" => "/",
        "rad" => "√",
        "d" => "(",
        _ => return None,
    })
}
