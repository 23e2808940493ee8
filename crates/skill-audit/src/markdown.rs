//! What a reader of a Markdown file sees: comments are not text, and a link in a code fence is
//! not a link.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

/// Some text, and where it stands in the file.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub(crate) text: String,
    pub(crate) range: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct Link {
    pub(crate) label: String,
    pub(crate) target: Spot,
}

/// A table cell, list item or heading.
#[derive(Debug)]
pub(crate) struct Block<'a> {
    /// Without markup.
    pub(crate) shown: Spot,
    /// As it was typed, less a list item's number.
    pub(crate) typed: &'a str,
}

#[derive(Debug, Default)]
pub(crate) struct Document<'a> {
    /// All the text and link targets, code included.
    text: String,
    /// Links and images.
    pub(crate) links: Vec<Link>,
    pub(crate) code_spans: Vec<Spot>,
    /// The rows of every table, without their header rows.
    pub(crate) rows: Vec<Vec<Block<'a>>>,
    /// The items of outermost numbered lists.
    pub(crate) numbered: Vec<Block<'a>>,
    /// Headings of the second level.
    pub(crate) sections: Vec<Block<'a>>,
}

impl<'a> Document<'a> {
    /// Reads `file` from the byte `start` on.
    pub(crate) fn parse(file: &'a str, start: usize) -> Self {
        let mut document = Self::default();
        // Where in `document.text` each open element begins, and whether each open list is numbered.
        let (mut open, mut lists, mut row, mut html) =
            (Vec::new(), Vec::new(), Vec::new(), String::new());
        let mut targets = String::new();
        for (event, range) in
            Parser::new_ext(&file[start..], Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES)
                .into_offset_iter()
        {
            let range = start + range.start..start + range.end;
            let spot = |text: &str| Spot { text: text.to_owned(), range: range.clone() };
            match event {
                Event::Text(text) => document.text.push_str(&text),
                Event::Code(code) => {
                    document.text.push_str(&code);
                    document.code_spans.push(spot(&code));
                }
                Event::SoftBreak | Event::HardBreak => document.text.push('\n'),
                Event::Html(part) => html.push_str(&part),
                Event::InlineHtml(tag) => document.read_html(&tag, &range),
                Event::Start(tag) => {
                    if let Tag::List(first) = tag {
                        lists.push(first.is_some());
                        document.text.push('\n');
                    }
                    open.push((tag, document.text.len()));
                }
                Event::End(end) => {
                    let Some((tag, from)) = open.pop() else { continue };
                    let shown = document.text[from..].trim();
                    let block = || Block { shown: spot(shown), typed: file[range.clone()].trim() };
                    match tag {
                        Tag::Link { link_type: LinkType::Email, .. } => {}
                        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                            targets.extend(["\n", &dest_url]);
                            document
                                .links
                                .push(Link { label: shown.to_owned(), target: spot(&dest_url) });
                        }
                        Tag::TableCell => row.push(block()),
                        Tag::TableHead => row.clear(),
                        Tag::TableRow => document.rows.push(std::mem::take(&mut row)),
                        Tag::Item if lists == [true] => {
                            let typed = block()
                                .typed
                                .split_once(char::is_whitespace)
                                .map_or("", |(_, rest)| rest);
                            document.numbered.push(Block { typed, ..block() });
                        }
                        Tag::List(_) => drop(lists.pop()),
                        Tag::Heading { level: HeadingLevel::H2, .. } => {
                            document.sections.push(block())
                        }
                        Tag::HtmlBlock => document.read_html(&std::mem::take(&mut html), &range),
                        _ => {}
                    }
                    if !matches!(
                        end,
                        TagEnd::Link | TagEnd::Image | TagEnd::Emphasis | TagEnd::Strong
                    ) {
                        document.text.push('\n');
                    }
                }
                _ => {}
            }
        }
        document.text += &targets;
        document
    }

    /// Whether `name` stands in the text by itself, not as part of a longer word or file name.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        let joins = |c: char| c.is_alphanumeric() || c == '_';
        self.text.match_indices(name).any(|(at, _)| {
            let after = &self.text[at + name.len()..];
            let after = if name.contains('.') {
                after.strip_prefix(['.', '-']).unwrap_or(after)
            } else {
                after
            };
            !self.text[..at].ends_with(joins) && !after.starts_with(joins)
        })
    }

    /// Takes the text and the `src` and `href` values of raw HTML, less its comments.
    fn read_html(&mut self, html: &str, range: &Range<usize>) {
        let mut parts = html.split("<!--");
        let first = parts.next();
        for part in
            first.into_iter().chain(parts.filter_map(|part| Some(part.split_once("-->")?.1)))
        {
            self.text.push_str(part);
            for (attribute, quote) in
                [(" src=\"", '"'), (" href=\"", '"'), (" src='", '\''), (" href='", '\'')]
            {
                for target in
                    part.split(attribute).skip(1).filter_map(|rest| rest.split(quote).next())
                {
                    let target = Spot { text: target.to_owned(), range: range.clone() };
                    self.links.push(Link { label: String::new(), target });
                }
            }
        }
    }
}
