//! Whether a text is a web page, whatever it is called.

use text::Labels;

use crate::formats::{has_vague_name, markdown};

/// What a part of a page may open with.
const OPENING_TAGS: &str = "head body meta title link script style div p h1 h2 h3 table ul ol article section main span a b br form nav header";

pub(super) fn recognizes(text: &str, labels: &Labels) -> bool {
    let opening = first_tag(text);
    let is_named = labels.media_type.contains("html")
        || labels.has_extension(&["html", "htm", "xhtml", "shtml"]);
    // A server's warning may come before the page.
    let has_late_start =
        || text.lines().take(4).any(|line| first_tag(line).eq_ignore_ascii_case("html"));
    let is_fragment = || text::is_among_in_any_case(OPENING_TAGS, opening);
    let is_unlabelled = has_vague_name(labels) && !markdown::is_named(labels);
    is_named
        || opening.eq_ignore_ascii_case("html")
        || (is_unlabelled && text.trim_end().ends_with('>') && (is_fragment() || has_late_start()))
}

/// The name of the tag or doctype that a text opens with, after any comments.
fn first_tag(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let skipped = [("<!--", "-->"), ("<?xml", "?>")]
            .iter()
            .find_map(|(open, close)| text.strip_prefix(open)?.split_once(close));
        match skipped {
            Some((_, rest)) => text = rest,
            None => break,
        }
    }
    let mut words =
        text.strip_prefix('<').unwrap_or_default().split(|c: char| c.is_whitespace() || c == '>');
    match words.next() {
        Some(word) if word.eq_ignore_ascii_case("!doctype") => words.find(|word| !word.is_empty()),
        word => word,
    }
    .unwrap_or_default()
}
