//! The kinds of statement. Each module finds one kind, and knows what only looks like it.

mod anchors;
mod cited;
mod commits;
mod dependencies;
mod lines;
mod links;
mod missing;
mod names;
mod paths;
pub(crate) mod quotations;
mod scripts;
mod snippets;
mod targets;
mod trees;
mod variables;
pub(crate) mod web;

use crate::found::Found;
use crate::scan::Scan;

/// A part of the text belongs to the first kind that takes it.
const KINDS: [for<'a> fn(&Scan<'a>, &mut Found<'a>); 11] = [
    lines::find,
    quotations::find,
    web::find,
    links::find,
    scripts::find,
    dependencies::find,
    commits::find,
    paths::find,
    trees::find,
    variables::find,
    names::find,
];

pub(crate) fn find<'a>(scan: &Scan<'a>) -> Found<'a> {
    let mut found = Found::default();
    found.text = &scan.document.text;
    found.is_about_repository = scan.document.is_for_contributors() || paths::are_mostly_here(scan);
    found.is_pinned = commits::has_pin(scan);
    KINDS.iter().for_each(|find| find(scan, &mut found));
    found
}
