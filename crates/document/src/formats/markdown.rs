//! Markdown, in two views: as it is rendered, and as it was typed.

use std::cell::Cell;
use std::fmt;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};
use text::Labels;

use super::{Format, Reader, has_vague_name, html, plain};
use crate::document::Layout;
use crate::marks::UNREAD;
use crate::{FormatError, Unit};

pub static FORMAT: Format = Format {
    name: "markdown",
    unit: Unit::Line,
    is_typed: true,
    reflows: true,
    reader: Reader::Markup { recognizes, lay_out },
};

fn recognizes(text: &str, labels: &Labels) -> bool {
    is_named(labels) || (has_vague_name(labels) && resembles(text))
}

pub(super) fn is_named(labels: &Labels) -> bool {
    labels.has_extension(text::MARKDOWN_EXTENSIONS) || labels.media_type.contains("markdown")
}

fn lay_out(text: &str) -> Result<Layout, FormatError> {
    let lines = text::LineIndex::of(text);
    let line_at = |offset: usize| lines.at(offset);
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    let parser = Parser::new_ext(text, options);
    // A line that yields nothing is a link's definition, or a comment written as one: `[//]: # (words)`.
    let mut quotable = vec![false; line_at(text.len()) as usize + 1];
    let mut allow = |range: &Range<usize>| {
        quotable[line_at(range.start) as usize
            ..=line_at(range.end.saturating_sub(1).max(range.start)) as usize]
            .fill(true)
    };
    parser
        .reference_definitions()
        .iter()
        .filter(|(_, link)| !matches!(&*link.dest, "" | "#"))
        .for_each(|(_, link)| allow(&link.span));

    // Rendering to HTML lets one reader decide what is hidden, in Markdown's raw HTML too.
    let line = Cell::new(1);
    let mut rendered = Rendered { line: &line, pieces: Vec::new() };
    let events = parser.into_offset_iter().map(|(event, range)| {
        let container = matches!(
            event,
            Event::End(_)
                | Event::Start(
                    Tag::List(_) | Tag::Item | Tag::BlockQuote(_) | Tag::FootnoteDefinition(_)
                )
        );
        if !container {
            allow(&range);
        }
        line.set(line_at(if matches!(event, Event::End(_)) {
            range.end.saturating_sub(1)
        } else {
            range.start
        }));
        event
    });
    pulldown_cmark::html::write_html_fmt(&mut rendered, events).map_err(FormatError::new)?;
    let page = html::read(rendered.pieces.iter().map(|(line, html)| (*line, html.as_str())))
        .map_err(FormatError::new)?;

    let withheld = format!("{UNREAD}\n");
    let mut typed = plain::read((1..).zip(text.split_inclusive('\n')).map(|(number, line)| {
        let is_comment = !quotable[number as usize] && line.contains(char::is_alphabetic);
        if is_comment || page.unseen_lines.contains(&number) { &withheld } else { line }
    }));
    typed.has_markup = true;
    Ok(Layout { alternative: Some(typed), ..page.view.into() })
}

/// Whether text with no telling name has a heading and one more mark of Markdown.
fn resembles(text: &str) -> bool {
    let is_heading =
        |line: &str| line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let marked = ["](", "\n```", "**", "<!--"].iter().any(|mark| text.contains(mark));
    marked && !text.starts_with("#!") && text.lines().any(is_heading)
}

/// HTML in pieces, each with the line of the Markdown that it came from.
struct Rendered<'a> {
    line: &'a Cell<u64>,
    pieces: Vec<(u64, String)>,
}

impl fmt::Write for Rendered<'_> {
    fn write_str(&mut self, html: &str) -> fmt::Result {
        for piece in html.split_inclusive('\n') {
            match self.pieces.last_mut() {
                Some((line, last)) if *line == self.line.get() && !last.ends_with('\n') => {
                    last.push_str(piece)
                }
                _ => self.pieces.push((self.line.get(), piece.to_owned())),
            }
            // A line end by itself is the renderer's own, before a block.
            if piece.ends_with('\n') && html != "\n" {
                self.line.set(self.line.get() + 1);
            }
        }
        Ok(())
    }
}
