//! Trees of folders that are drawn in a listing.

use std::ops::Range;

use prose::Listing;

use super::missing::{Missing, held};
use super::paths;
use crate::cues::{self, is_among};
use crate::found::Found;
use crate::path;
use crate::scan::Scan;

const LANGUAGES: &str = "bash console none plain plaintext sh shell text tree txt";
const BRANCHES: [&str; 4] = ["├", "└", "|--", "`--"];

struct Entry<'l> {
    at: Range<usize>,
    name: &'l str,
    comment: &'l str,
    /// From the top of the tree.
    path: String,
    parent: Option<usize>,
}

pub(super) fn find<'a>(scan: &Scan<'a>, found: &mut Found<'a>) {
    let listings = scan.document.prose.listings.iter();
    for listing in listings.filter(|it| it.language.is_empty() || is_among(LANGUAGES, &it.language))
    {
        let (mut entries, bases) = (entries(listing), paths::bases(scan));
        let resolve = |entry: &Entry<'_>| paths::resolve(&entry.path, &bases, scan.repository);
        // The top may be the name of the clone.
        let mut tops = entries.iter().filter(|it| it.parent.is_none());
        if let (Some(top), None) = (tops.next(), tops.next())
            && entries.iter().skip(1).all(|it| resolve(it).is_none())
        {
            if cues::placeholder(&top.path).is_some() || is_among("app project", &top.path) {
                continue;
            }
            let length = top.path.len();
            entries
                .iter_mut()
                .for_each(|it| it.path = it.path[length..].trim_start_matches('/').to_owned());
        }
        let there = Vec::from_iter(entries.iter().map(resolve));
        let count = there.iter().flatten().count();
        if count < 4 || count * 3 < entries.len() * 2 {
            continue;
        }
        for (entry, resolved) in entries.iter().zip(&there) {
            let base = entry.parent.map_or(Some(String::new()), |parent| there[parent].clone());
            match (resolved, base) {
                _ if found.is_taken(&entry.at) || entry.path.is_empty() => {}
                (Some(path), _) => found.add(entry.at.clone(), entry.name, held(path.clone())),
                (None, Some(base)) => {
                    let context = scan.context_in(listing, entry.comment);
                    let path = path::join(&base, entry.name).unwrap_or_default();
                    let bases = if base.is_empty() { bases.clone() } else { vec![String::new()] };
                    let (denial, doubt) = (context.denial(), context.doubt());
                    let missing = Missing {
                        text: entry.name.to_owned(),
                        path,
                        bases,
                        denial,
                        doubt,
                        is_placed: false,
                    };
                    missing.add(entry.at.clone(), scan.repository, found);
                }
                // Its folder is reported.
                (None, None) => {}
            }
        }
    }
}

/// Empty unless it has the branches of a tree, or folders with files indented under them.
fn entries(listing: &Listing) -> Vec<Entry<'_>> {
    let (mut entries, mut open) = (Vec::<Entry<'_>>::new(), Vec::<(usize, Option<usize>)>::new());
    let is_drawn =
        listing.lines.iter().any(|(_, line)| BRANCHES.iter().any(|it| line.contains(it)));
    for (at, line) in &listing.lines {
        let rest =
            line.trim_start_matches(|c: char| !c.is_alphanumeric() && !"._*#<{[$/~".contains(c));
        let (name, comment) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let (start, indent) =
            (at + line.len() - rest.len(), line[..line.len() - rest.len()].chars().count());
        // A remark may go on over several lines.
        let is_remark = is_drawn && indent > 0 && !BRANCHES.iter().any(|it| line.contains(it));
        if name.is_empty() || name.starts_with('#') || is_remark {
            continue;
        }
        open.retain(|&(column, _)| column < indent);
        let is_name = name.chars().all(|c| c.is_alphanumeric() || "._-/*@+".contains(c))
            && !name.contains("..")
            && (is_drawn || name.contains(['.', '/']));
        let parent = open.last().map(|&(_, parent)| parent);
        let is_entry = is_name && parent != Some(None);
        open.push((indent, is_entry.then_some(entries.len())));
        if is_entry {
            let parent = parent.flatten();
            let path =
                path::join(parent.map_or("", |it| &entries[it].path), name).unwrap_or_default();
            entries.push(Entry { at: start..start + name.len(), name, comment, path, parent });
        }
    }
    if entries.iter().any(|it| it.parent.is_some()) || is_drawn { entries } else { Vec::new() }
}
