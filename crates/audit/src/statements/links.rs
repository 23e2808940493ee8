//! Links to the repository's own files, and to their headings.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use prose::Link;

use super::anchors;
use super::missing::{held, nearest};
use crate::found::Found;
use crate::rules::DEAD_LINK;
use crate::scan::Scan;
use crate::{Document, Fault, Repository, Verdict, cues, path};

/// What a site's generator leaves off the name of a page.
const PAGES: [&str; 6] = [".md", ".mdx", ".rst", "/index.md", "/index.mdx", "/README.md"];

pub(super) fn find<'a>(scan: &Scan<'a>, found: &mut Found<'a>) {
    let Scan { document, repository, .. } = *scan;
    for link in &document.prose.links {
        let (target, anchor) = link.target.split_once('#').unwrap_or((&link.target, ""));
        let target = target.split('?').next().unwrap_or_default();
        // It is to the web, or a template fills it in.
        let is_picture =
            text::is_among_in_any_case("gif jpeg jpg png svg webp", path::extension(target));
        let is_alias = target.trim_start_matches('~').starts_with('@')
            || (link.target.contains('@') && !is_picture);
        let is_foreign =
            target.starts_with("//") || link.target.contains([':', '{', '$', '<']) || is_alias;
        let at = place_of_target(link, document);
        if !is_foreign && !found.is_taken(&at) {
            match resolve(target, document, repository) {
                Some(file) if anchor.is_empty() || !anchors::can_have(&file, document) => {
                    found.add(at, &link.target, held(file))
                }
                Some(file) => found.add(at, &link.target, move |_, observer| {
                    Some(anchors::judge(&file, &decoded(anchor), document, repository, observer))
                }),
                None => dead(link, target, at, scan, found),
            }
        }
        // Its words may name the file in another way.
        found.take(link.at.clone());
    }
}

/// In the file. All of the link, if its target is given elsewhere.
pub(super) fn place_of_target(link: &Link, document: &Document) -> Range<usize> {
    let written = document.text.get(link.at.clone()).unwrap_or_default();
    let from = written.rfind("](").or_else(|| written.rfind('<')).unwrap_or_default();
    let start = written[from..]
        .find(&link.target)
        .filter(|_| !written.ends_with(']'))
        .map(|it| link.at.start + from + it);
    start.map_or(link.at.clone(), |start| start..start + link.target.len())
}

/// The file or folder that a link without its anchor leads to.
pub(super) fn resolve(
    target: &str,
    document: &Document,
    repository: &Repository,
) -> Option<String> {
    if target.is_empty() {
        return Some(document.path.clone());
    }
    let (target, folder) = (decoded(target), document.folder());
    let is_there = |path: &String| repository.has(path) || repository.is_on_disk(path);
    // Templates and the rules for agents are read from the root.
    let is_from_root = folder.starts_with('.')
        && (!folder.starts_with(".github") || document.path.to_lowercase().contains("template"));
    let base = if target.starts_with('/') { "" } else { folder };
    let exact = [base]
        .into_iter()
        .chain(is_from_root.then_some(""))
        .find_map(|base| path::join(base, &target).filter(is_there));
    if !document.is_on_site() || exact.as_ref().is_some_and(|it| repository.is_file(it)) {
        return exact;
    }
    // A page may be served as a folder of its own, and the site's root is some folder above it.
    let own = document.path.rsplit_once('.').map_or("", |(stem, _)| stem);
    let is_from_top = target.starts_with('/') || !path::has_known_ending(&target);
    let bases = [base, own].into_iter().chain(path::ancestors(folder).filter(|_| is_from_top));
    let stems = bases.filter_map(|base| path::join(base, target.trim_end_matches(".html")));
    let is_route = target.starts_with('/') || !matches!(path::extension(&target), "md" | "mdx");
    let mut pages = stems
        .flat_map(|stem| PAGES.map(|ending| format!("{stem}{ending}")).into_iter().chain([stem]));
    // A site shows the original where a page has no translation.
    let is_locale = |step: &&str| {
        step.split(['-', '_']).next().is_some_and(|it| it.len() == 2) && step.len() <= 7
    };
    let original = || {
        Some(
            Vec::from_iter(
                path::join(base, &target)?
                    .split('/')
                    .filter(|it| !is_locale(it) || it.contains('.')),
            )
            .join("/"),
        )
    };
    is_route
        .then(|| pages.find(|it| repository.is_file(it)))
        .flatten()
        .or(exact)
        .or_else(|| original().filter(|it| repository.is_file(it)))
}

fn dead<'a>(
    link: &'a Link,
    target: &'a str,
    at: Range<usize>,
    scan: &Scan<'a>,
    found: &mut Found<'a>,
) {
    let Scan { document, repository, .. } = *scan;
    let base = if target.starts_with('/') { "" } else { document.folder() };
    // GitHub's own pages, as in `../../issues`, lie above the root.
    let Some(meant) = path::join(base, &decoded(target)) else { return };
    let is_page =
        matches!(path::extension(target), "md" | "mdx" | "rst") && !target.starts_with('/');
    let is_bare = !target.contains(['/', '.'])
        && !["LICENSE", "COPYING", "NOTICE"].iter().any(|it| target.starts_with(it));
    let from_root = path::join("", &decoded(target))
        .filter(|it| repository.is_file(it) && it.contains('/') && !target.starts_with('/'));
    let before = document
        .text
        .get(document.text.floor_char_boundary(link.at.start.saturating_sub(20))..link.at.start)
        .unwrap_or_default();
    let doubt = match () {
        () if cues::words(before)
            .last()
            .is_some_and(|word| cues::is_among("e.g example", word)) =>
        {
            Some("it may be an example")
        }
        () if document.is_on_site() && !is_page && from_root.is_none() => {
            Some("the site may serve it from elsewhere")
        }
        () if is_bare || path::first_step(target).ends_with(".com") => {
            Some("it may be a placeholder")
        }
        () => cues::placeholder(&decoded(target))
            .filter(|_| !document.is_for_contributors() || !path::has_known_ending(target)),
    };
    found.wanted.paths.push(meant.clone());
    // Its words may repeat its target, and are then fixed with it.
    let whole = document.text.get(link.at.clone()).filter(|it| {
        it.starts_with('[')
            && it.split("](").next().is_some_and(|label| label.trim_matches(['[', '`']) == target)
    });
    let (at, text) = whole.map_or((at, &*link.target), |whole| (link.at.clone(), whole));
    found.add(at, text, move |facts, _| {
        if repository.is_beyond_listing(&meant) || facts.is_ignored(&meant) {
            return Some(Verdict::Unchecked(
                "it would lie in a submodule, or git ignores it".to_owned(),
            ));
        }
        let fate = repository.history().fate(&meant, repository);
        let what = fate.as_ref().map_or_else(
            || format!("does not exist{}", nearest(&meant, &[String::new()], repository)),
            ToString::to_string,
        );

        let (was_here, new) = (fate.is_some(), fate.and_then(|it| it.renamed_to).or(from_root));
        let way = |new: String| {
            if target.starts_with('/') { format!("/{new}") } else { path::relative(base, &new) }
        };
        let fix = new.map(|new| text.replace(target, &way(new).replace(' ', "%20")));
        Some(
            Fault { fix, ..Fault::new(&DEAD_LINK, format!("{meant} {what}")) }
                .unless(doubt.filter(|_| !was_here || target.starts_with('/'))),
        )
    });
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
