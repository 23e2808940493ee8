//! A page's own `style` elements and attributes: which of their rules apply to an element.
//!
//! The screen's size is unknown, so under a media query a rule can show an element but not hide it.

use std::cell::Cell;
use std::collections::HashMap;

use cssparser::{ParseError, Parser, Token};
use scraper::{ElementRef, Html, Selector};

use super::Error;
use super::declarations::Declarations;
use super::declared::Declared;

/// How many times a rule may be tried on an element, in all.
const MAX_WORK: usize = 50_000_000;
const MAX_NESTING: usize = 32;
/// In bytes. A nested selector can double in length at each level.
const LONGEST_SELECTOR: usize = 1 << 20;

fn without_comments(css: &str) -> String {
    let mut parts = css.split("/*");
    let first = parts.next();
    first.into_iter().chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect()
}

/// Whether the rules under a media query or other at-rule apply on a screen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Applies {
    Never,
    Perhaps,
    Always,
}

impl Applies {
    fn under_media(queries: &str) -> Self {
        let query = |query: &str| match query.trim().trim_start_matches("only ") {
            "" | "all" | "screen" => Self::Always,
            other if other.starts_with("print") => Self::Never,
            _ => Self::Perhaps,
        };
        queries.split(',').map(query).max().unwrap_or(Self::Always)
    }

    fn under(at_rule: &str) -> Self {
        match at_rule.strip_prefix("@media") {
            Some(queries) => Self::under_media(queries),
            None if at_rule.starts_with("@layer") => Self::Always,
            None if at_rule.contains("keyframes") => Self::Never,
            None => Self::Perhaps,
        }
    }
}

struct Rule {
    selector: Selector,
    declared: Declared,
    /// Importance, then ids, classes and steps in the selector. Of equals the later wins.
    rank: (bool, [usize; 3]),
}

#[derive(Default)]
pub(super) struct Sheets {
    rules: Vec<Rule>,
    /// The rules by the `#id`, `.class` or name that an element must have, or by an empty key.
    by_key: HashMap<String, Vec<usize>>,
    /// The page has styles that are not in it, or scripts that may bring some.
    pub(super) is_partial: bool,
    work: Cell<usize>,
}

impl Sheets {
    pub(super) fn of(html: &Html) -> Result<Self, Error> {
        let mut sheets = Self::default();
        for element in html.tree.nodes().filter_map(ElementRef::wrap) {
            match element.value().name() {
                "style" => {
                    let (css, media) = (element.text().collect::<String>(), element.attr("media"));
                    sheets.is_partial |= css.contains("@import") || css.contains("color-scheme");
                    let applies = Applies::under_media(media.unwrap_or_default());
                    sheets.read(&mut Parser::new(&css), "", applies, 0)?;
                }
                "link" => {
                    sheets.is_partial |= element
                        .attr("rel")
                        .is_some_and(|it| it.to_lowercase().contains("stylesheet"))
                }
                "script" => sheets.is_partial |= element.attr("src").is_some(),
                _ => {}
            }
        }
        Ok(sheets)
    }

    /// Reads a sheet, or a block within one. `parent` is the selector that the block is under, if any.
    fn read(
        &mut self,
        css: &mut Parser<'_>,
        parent: &str,
        applies: Applies,
        depth: usize,
    ) -> Result<(), Error> {
        if depth > MAX_NESTING || parent.len() > LONGEST_SELECTOR {
            return Err(Error::TooManyRules);
        } else if applies == Applies::Never {
            // A block that is left unread counts as an error.
            while css.next().is_ok() {}
            return Ok(());
        } else if !parent.is_empty() {
            let beginning = css.state();
            self.add(parent, Declared::of(&Declarations::parse(css)), applies);
            css.reset(&beginning);
        }
        let mut start = css.position();
        loop {
            match css.next() {
                Err(_) => return Ok(()),
                Ok(Token::CurlyBracketBlock) => {
                    let prelude = without_comments(css.slice_from(start).trim_end_matches('{'));
                    let (selector, applies) = match prelude.trim() {
                        at_rule if at_rule.starts_with('@') => {
                            (parent.to_owned(), applies.min(Applies::under(at_rule)))
                        }
                        selectors => (nested(selectors, parent), applies),
                    };
                    let read = css.parse_nested_block(|block| {
                        Ok::<_, ParseError<()>>(self.read(block, &selector, applies, depth + 1))
                    });
                    read.map_err(|_| Error::TooManyRules)??;
                }
                Ok(Token::Semicolon | Token::CDO | Token::CDC) => {}
                Ok(_) => continue,
            }
            start = css.position();
        }
    }

    fn add(&mut self, selectors: &str, declared: Declared, applies: Applies) {
        let declared = if applies == Applies::Always { declared } else { declared.if_perhaps() };
        // One by one, since a selector that needs a pointer (`:hover`) does not parse, and never applies.
        for text in listed(selectors).filter(|_| declared.matters()) {
            let (selector, declared) = match (Selector::parse(text), text.split_once(':')) {
                (Ok(selector), _) => (selector, declared),
                // What a link or a `::before` paints may still be behind the text.
                (Err(_), Some((start, rest)))
                    if !["hover", "focus", "active"].iter().any(|it| rest.contains(it)) =>
                {
                    let Ok(selector) = Selector::parse(start) else { continue };
                    (selector, declared.if_perhaps().paint())
                }
                (Err(_), _) => continue,
            };
            let steps = text
                .split([' ', '>', '+', '~'])
                .filter(|step| step.starts_with(char::is_alphabetic));
            let specificity =
                [text.matches('#').count(), text.matches(['.', '[', ':']).count(), steps.count()];
            self.by_key.entry(key(text)).or_default().push(self.rules.len());
            self.rules.push(Rule { selector, declared, rank: (declared.important, specificity) });
        }
    }

    pub(super) fn for_element(&self, element: ElementRef<'_>) -> Result<Declared, Error> {
        let own = element
            .attr("style")
            .map(|style| Declared::of(&Declarations::parse(&mut Parser::new(style))));
        let (own, mut matching) = (own.unwrap_or_default(), self.candidates(element));
        self.work.set(self.work.get() + matching.len());
        if self.work.get() > MAX_WORK {
            return Err(Error::TooManyRules);
        }
        matching.retain(|&index| self.rules[index].selector.matches(&element));
        matching.sort_by_key(|&index| (self.rules[index].rank, index));
        let mut cascade: Vec<_> =
            matching.into_iter().map(|index| self.rules[index].declared).collect();
        cascade.insert(cascade.partition_point(|rule| own.important || !rule.important), own);
        let mut declared = cascade.into_iter().fold(Declared::default(), Declared::then);
        declared.collapsed = own.collapsed;
        // A page that hides all of itself shows itself again by script.
        Ok(if matches!(element.value().name(), "html" | "body") {
            declared.paint()
        } else {
            declared
        })
    }

    fn candidates(&self, element: ElementRef<'_>) -> Vec<usize> {
        if self.rules.is_empty() {
            return Vec::new();
        }
        let element = element.value();
        let classes = element.classes().map(|class| format!(".{class}"));
        let keys = [String::new(), element.name().to_owned()]
            .into_iter()
            .chain(classes)
            .chain(element.id().map(|id| format!("#{id}")));
        keys.filter_map(|key| self.by_key.get(&key.to_lowercase())).flatten().copied().collect()
    }
}

/// The selectors of a list.
fn listed(selectors: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    selectors.split(move |c| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        c == ',' && depth == 0
    })
}

/// `selectors` as they would be written outside the rule of `parent`.
fn nested(selectors: &str, parent: &str) -> String {
    if parent.is_empty() {
        return selectors.to_owned();
    }
    let parent =
        if parent.contains([',', ' ']) { format!(":is({parent})") } else { parent.to_owned() };
    let parts = listed(selectors)
        .map(|it| if it.contains('&') { it.to_owned() } else { format!("& {}", it.trim()) });
    let relative = parts.collect::<Vec<_>>().join(",");
    relative.replacen('&', &parent, 1 + LONGEST_SELECTOR / parent.len())
}

/// An `#id`, a `.class` or a name that each element which `selector` matches must have, or nothing.
fn key(selector: &str) -> String {
    let (mut parser, mut key, mut prefix) = (Parser::new(selector.trim()), String::new(), Some(""));
    while let Ok(token) = parser.next_including_whitespace() {
        prefix = match (token, prefix) {
            (Token::WhiteSpace(_) | Token::Delim('>' | '+' | '~' | '|'), _) => {
                key.clear();
                Some("")
            }
            (Token::Delim('.'), _) => Some("."),
            (Token::IDHash(name), _) => {
                key = format!("#{name}");
                None
            }
            (Token::Ident(name), Some(prefix)) => {
                key = format!("{prefix}{name}");
                None
            }
            _ => None,
        };
    }
    key.to_lowercase()
}
