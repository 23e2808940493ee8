//! Markdown and MDX.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use text::static_regex;

use crate::{Block, Link, Listing, Prose};

static_regex! {
    /// A comment, or the target in a tag.
    static TARGET: Regex = Regex::new(r#"(?s)<!--.*?(?:-->|$)|\s(?:href|src)="([^"]*)""#);
    /// What a browser does not show of an HTML block as prose.
    static MARKUP: Regex = Regex::new(
        r"(?is)<!--.*?(?:-->|$)|<(?:pre|script|style)\b.*?(?:</(?:pre|script|style)>|$)|<[^>]*>",
    );
}

/// Comments, front matter and what is struck out are left out. A footnote that the file defines leaves
/// no trace, and one that it does not stays in the text as `[^id]`.
pub fn read(markdown: &str) -> Prose {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let (mut prose, mut block) = (Prose::default(), Block::default());
    // For each open block quote, where it begins, unless it is an alert such as `> [!NOTE]`.
    let mut quotes = Vec::<Option<usize>>::new();
    let (mut listing, mut row, mut open_items) = (None::<Listing>, 0_u64, 0_usize);
    let (mut heading_end, mut struck_end) = (0, 0);
    let body = front_matter(markdown);
    for (event, at) in Parser::new_ext(&markdown[body..], options).into_offset_iter() {
        let at = body + at.start..body + at.end;
        match &event {
            Event::Start(Tag::Heading { .. }) => heading_end = at.end,
            // A heading keeps its words, since its anchor has them.
            Event::Start(Tag::Strikethrough)
                if at.start >= heading_end && markdown[at.clone()].starts_with("~~") =>
            {
                struck_end = struck_end.max(at.end)
            }
            _ => {}
        }
        match &event {
            Event::Text(_)
            | Event::Code(_)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. })
            | Event::End(TagEnd::Link)
                if at.end <= struck_end => {}
            Event::Start(Tag::CodeBlock(kind)) => {
                let info = if let CodeBlockKind::Fenced(info) = kind { info } else { "" };
                let language =
                    info.split([' ', ',', '{', ':']).next().unwrap_or_default().to_lowercase();
                listing = Some(Listing { language, at: at.clone(), ..Listing::default() });
            }
            Event::End(TagEnd::CodeBlock) => {
                let blocks_before = prose.blocks.len();
                prose.listings.extend(listing.take().map(|it| Listing { blocks_before, ..it }));
            }
            Event::Text(text) if let Some(listing) = &mut listing => listing.push(text, at.start),
            Event::Text(text) => block.push(text, at.start),
            Event::Code(code) => push_code(&mut block, code, markdown, &at),
            Event::Start(Tag::Item) => open_items += 1,
            Event::End(TagEnd::Heading(level)) => block.heading = Some(*level as u8),
            Event::SoftBreak | Event::HardBreak => block.push("\n", at.start),
            Event::InlineHtml(tag) if tag.starts_with("<br") => block.push("\n", at.start),
            Event::InlineHtml(_) => prose.links.extend(links_in_html(markdown, &at)),
            Event::Start(Tag::HtmlBlock) => {
                prose.links.extend(links_in_html(markdown, &at));
                push_html(&mut block, markdown, &at);
            }
            Event::Start(tag @ (Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })) => {
                let label = block.text.len()..block.text.len();
                let link = Link { target: dest_url.to_string(), at: at.clone(), label };
                block.links.extend(matches!(tag, Tag::Link { .. }).then(|| link.clone()));
                prose.links.push(link);
            }
            Event::End(TagEnd::Link) if let Some(link) = block.links.last_mut() => {
                link.label.end = block.text.len();
            }
            // In `pkg/__init__.py` the underscores are the name's.
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_in_name(markdown, &at) => {
                block.push(
                    "__",
                    if matches!(event, Event::Start(_)) { at.start } else { at.end - 2 },
                );
            }
            Event::Start(Tag::Strong) => {
                block.opens_bold |= !block.text.contains(char::is_alphanumeric)
            }
            Event::Start(Tag::TableHead) => row = 0,
            Event::Start(Tag::TableRow) => row += 1,
            // A first cell that only numbers its row says nothing.
            Event::End(TagEnd::TableCell)
                if !block.is_row && block.text.trim_matches(['#', '.']) == row.to_string() =>
            {
                block = Block::default();
                block.is_row = true;
            }
            Event::End(TagEnd::TableCell) => {
                block.is_row = true;
                block.push(" | ", at.end);
            }
            _ => {}
        }
        let ends_block = match &event {
            Event::Start(tag) => !is_inline(tag.to_end()) && !matches!(tag, Tag::HtmlBlock),
            Event::End(tag) => !is_inline(*tag),
            _ => false,
        };
        if ends_block && !block.text.is_empty() {
            block.quote = quotes.iter().copied().flatten().next();
            block.is_item = open_items > 0;
            prose.blocks.push(std::mem::take(&mut block));
        }
        match event {
            Event::Start(Tag::BlockQuote(alert)) => {
                quotes.push(alert.is_none().then_some(at.start))
            }
            Event::End(TagEnd::BlockQuote(_)) => drop(quotes.pop()),
            Event::End(TagEnd::Item) => open_items -= 1,
            _ => {}
        }
    }
    prose
}

/// Word by word, since code that is wrapped has an indent or a `>` in the file that it lacks here.
fn push_code(block: &mut Block, code: &str, markdown: &str, at: &Range<usize>) {
    block.code.push(block.text.len()..block.text.len() + code.len());
    let mut from = at.start + markdown[at.clone()].find(code).unwrap_or_default();
    for piece in code.split_inclusive(' ') {
        let word = piece.trim_end_matches(' ');
        let start = markdown[from..at.end].find(word).map(|it| from + it);
        block.push(piece, start.unwrap_or(from));
        from = start.map_or(from, |it| it + word.len());
    }
}

fn push_html(block: &mut Block, markdown: &str, at: &Range<usize>) {
    let (html, mut from) = (&markdown[at.clone()], 0);
    let end = std::iter::once(html.len()..html.len());
    for markup in MARKUP.find_iter(html).map(|found| found.range()).chain(end) {
        block.push(&html[from..markup.start], at.start + from);
        block.push(" ", at.start + markup.start);
        from = markup.end;
    }
    block.is_html = true;
}

fn links_in_html(markdown: &str, at: &Range<usize>) -> impl Iterator<Item = Link> {
    let targets = TARGET.captures_iter(&markdown[at.clone()]).filter_map(|found| found.get(1));
    targets.map(|it| Link {
        target: it.as_str().to_owned(),
        at: at.start + it.start()..at.start + it.end(),
        label: 0..0,
    })
}

/// How long the YAML at the very start is. Anywhere else, `---` is a rule between parts of the text.
fn front_matter(markdown: &str) -> usize {
    let Some(rest) = markdown.strip_prefix("---\n") else { return 0 };
    let is_yaml = rest.split_once(':').is_some_and(|(key, _)| {
        !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
    });
    rest.find("\n---").filter(|_| is_yaml).map_or(0, |end| end + "---\n\n---".len())
}

fn is_in_name(markdown: &str, strong: &Range<usize>) -> bool {
    let goes_on = markdown[strong.end..]
        .strip_prefix('.')
        .is_some_and(|ending| ending.starts_with(char::is_alphabetic));
    markdown[strong.clone()].starts_with("__")
        && (goes_on
            || markdown[..strong.start].ends_with('/')
            || markdown[strong.end..].starts_with('/'))
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(
        tag,
        TagEnd::Emphasis
            | TagEnd::Strong
            | TagEnd::Strikethrough
            | TagEnd::Link
            | TagEnd::Image
            | TagEnd::TableCell
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_of_wrapped_code_has_its_place_in_the_file() {
        let text = "> - Run `éé\n>   pad@1.3 x` now.";
        let block = &read(text).blocks[0];
        let start = block.text.find("pad").unwrap();
        assert_eq!(&block.text[block.code[0].clone()], "éé pad@1.3 x");
        assert_eq!(&text[block.in_file(&(start..start + 7))], "pad@1.3");
    }
}
