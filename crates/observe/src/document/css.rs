//! What a page's own `style` elements and attributes do to the visibility of its text.
//!
//! There is no full cascade. A rule that hides an element holds unless another, under any media
//! query, picks the same element by class or id and shows it.

use cssparser::{ParseError, Parser, Token};
use scraper::{ElementRef, Html, Selector};

use crate::Error;

/// The number of rules times the number of nodes.
const MAX_WORK: usize = 200_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Display {
    None,
    Block,
    Inline,
}

/// The declarations that matter here. `None` is not declared.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Declared {
    pub(super) display: Option<Display>,
    pub(super) invisible: Option<bool>,
    pub(super) no_font_size: Option<bool>,
    /// Transparent, moved off the page, or clipped to nothing.
    pub(super) concealed: bool,
}

impl Declared {
    fn parse(declarations: &str) -> Self {
        let mut parts = declarations.split("/*");
        let first = parts.next();
        let plain: String = first
            .into_iter()
            .chain(parts.filter_map(|part| Some(part.split_once("*/")?.1)))
            .collect();
        let plain = plain.to_ascii_lowercase().replace("!important", "").replace("! important", "");
        let value = |name: &str| {
            plain
                .rsplit(';')
                .filter_map(|part| part.split_once(':'))
                .find(|(key, _)| key.trim() == name)
                .map(|(_, value)| value.trim())
        };
        let number = |name| {
            value(name)?
                .trim_end_matches(|c: char| c.is_alphabetic() || c == '%')
                .parse::<f64>()
                .ok()
        };
        let is_zero = |name| number(name) == Some(0.0);

        // Pages fade their content in from no opacity.
        let animated =
            ["transform", "transition", "animation"].iter().any(|name| plain.contains(name));
        let far_off = |name| number(name).is_some_and(|distance| distance <= -999.0);
        let placed = matches!(value("position"), Some("absolute" | "fixed"));
        let clipped = value("overflow") == Some("hidden")
            && ["height", "max-height", "width"].into_iter().any(is_zero);
        Self {
            display: value("display").map(|display| match display {
                "none" => Display::None,
                "inline" | "inline-block" | "inline-flex" | "contents" | "inherit" | "initial"
                | "unset" => Display::Inline,
                _ => Display::Block,
            }),
            invisible: value("visibility")
                .map(|visibility| matches!(visibility, "hidden" | "collapse")),
            no_font_size: value("font-size").map(|_| is_zero("font-size")),
            concealed: (is_zero("opacity") && !animated)
                || (placed && (far_off("left") || far_off("top")))
                || far_off("text-indent")
                || (clipped && !plain.contains("padding"))
                || (value("color") == Some("transparent") && !plain.contains("background")),
        }
    }

    fn hides(self) -> bool {
        self.display == Some(Display::None) || self.invisible == Some(true) || self.concealed
    }
}

#[derive(Default)]
pub(super) struct Sheets {
    hiding: Vec<(Selector, Declared)>,
    /// The rules that could undo those.
    showing: Vec<(Selector, Declared)>,
}

impl Sheets {
    pub(super) fn of(html: &Html) -> Result<Self, Error> {
        let mut sheets = Self::default();
        for style in html
            .tree
            .nodes()
            .filter_map(ElementRef::wrap)
            .filter(|element| element.value().name() == "style")
        {
            let always = matches!(style.attr("media"), None | Some("" | "all" | "screen"));
            sheets.read(&mut Parser::new(&style.text().collect::<String>()), always, 0);
        }
        if (sheets.hiding.len() + sheets.showing.len()).saturating_mul(html.tree.nodes().len())
            > MAX_WORK
        {
            return Err(Error::Unanswered(
                "the page has too many style rules for its size".to_owned(),
            ));
        }
        Ok(sheets)
    }

    fn read(&mut self, css: &mut Parser<'_>, always: bool, depth: usize) {
        let mut start = css.position();
        loop {
            let end = css.position();
            match css.next() {
                Err(_) => return,
                Ok(Token::CurlyBracketBlock) => {
                    let prelude = css.slice(start..end).trim();
                    let _ = css.parse_nested_block(|block| {
                        if !prelude.contains('@') {
                            let from = block.position();
                            while block.next().is_ok() {}
                            self.add(prelude, block.slice_from(from), always);
                        } else if depth < 8 && !prelude.contains("keyframes") {
                            self.read(
                                block,
                                always && matches!(prelude, "@media screen" | "@media all"),
                                depth + 1,
                            );
                        }
                        Ok::<_, ParseError<()>>(())
                    });
                }
                Ok(Token::Semicolon | Token::CDO | Token::CDC) => {}
                Ok(_) => continue,
            }
            start = css.position();
        }
    }

    fn add(&mut self, selector: &str, declarations: &str, always: bool) {
        let declared = Declared::parse(declarations);
        // In a sheet, no height is mostly a panel that opens on a click.
        let declared = Declared {
            concealed: declared.concealed && !declarations.contains("height"),
            ..declared
        };
        let shows = (declared.display.is_some() || declared.invisible.is_some())
            && selector.contains(['.', '#', '[']);
        let rules = match declared.hides() {
            true if always => &mut self.hiding,
            false if shows => &mut self.showing,
            _ => return,
        };
        rules.extend(Selector::parse(selector).ok().map(|selector| (selector, declared)));
    }

    pub(super) fn for_element(&self, element: ElementRef<'_>) -> Declared {
        // A page that hides all of itself shows itself again by script.
        if matches!(element.value().name(), "html" | "body") {
            return Declared::default();
        }
        let mut result = element.attr("style").map(Declared::parse).unwrap_or_default();
        let undone = |undoes: fn(&Declared) -> bool| {
            self.showing.iter().any(|(selector, other)| undoes(other) && selector.matches(&element))
        };
        for (_, rule) in self.hiding.iter().filter(|(selector, _)| selector.matches(&element)) {
            if rule.display == Some(Display::None)
                && result.display.is_none()
                && !undone(|other| other.display.is_some())
            {
                result.display = Some(Display::None);
            }
            if rule.invisible == Some(true)
                && result.invisible.is_none()
                && !undone(|other| other.invisible.is_some())
            {
                result.invisible = Some(true);
            }
            result.concealed |= rule.concealed;
        }
        result
    }
}
