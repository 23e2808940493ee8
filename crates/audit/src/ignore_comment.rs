//! `<!-- onrecord-ignore: reason -->`, which waives the findings on a line.

use std::ops::Range;

use prose::Prose;
use regex::Regex;
use text::static_regex;

const MARK: &str = "onrecord-ignore";

static_regex! {
    /// In the comments of Markdown, MDX and reStructuredText.
    static COMMENT: Regex = Regex::new(
        r"(?m)(?:<!--|\{/\*|^[ \t]*\.\.)[ \t]*onrecord-ignore(?<file>-file)?(?:[: \t](?<reason>.*?))??(?:-->|\*/\}|$)"
    );
}

#[derive(Debug)]
pub struct IgnoreComment {
    /// The comment itself.
    pub at: Range<usize>,
    pub covers: Range<usize>,
    /// Without one it covers nothing.
    pub reason: String,
}

/// Alone on its line, a comment covers the next line, or the listing that begins there.
pub(crate) fn read(text: &str, prose: &Prose) -> Vec<IgnoreComment> {
    if !text.contains(MARK) {
        return Vec::new();
    }
    let spans = prose.blocks.iter().flat_map(|it| it.code.iter().map(|code| it.in_file(code)));
    let code = Vec::from_iter(spans.chain(prose.listings.iter().map(|it| it.at.clone())));
    let line = |at: usize| text::line_around(text, at);
    let ignore_comment = |found: regex::Captures<'_>| {
        let at = found.get_match().range();
        let reason = found.name("reason").map_or("", |it| it.as_str().trim()).to_owned();
        let own = line(at.start);
        let next = line(text.len() - text[own.end..].trim_start().len());
        let covers =
            match prose.listings.iter().find(|it| (own.end..=next.end).contains(&it.at.start)) {
                _ if reason.is_empty() => 0..0,
                _ if found.name("file").is_some() => 0..text.len(),
                _ if text[own.clone()].trim() != text[at.clone()].trim() => own,
                Some(listing) => own.end..listing.at.end,
                None => next,
            };
        IgnoreComment { at, covers, reason }
    };
    COMMENT
        .captures_iter(text)
        .map(ignore_comment)
        .filter(|it| !code.iter().any(|code| code.contains(&it.at.start)))
        .collect()
}
