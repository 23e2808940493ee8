//! Where a document's visible text has a value, in any of its usual spellings.

mod currency;
mod dates;
mod numbers;
mod words;

use std::ops::Range;

pub(crate) use self::words::reference_spelling;
use text::number::{is_digit, is_space};
pub(crate) use text::span_of;

pub(crate) use self::currency::Currencies;
pub(crate) use self::dates::{Dates, Order};
pub(crate) use self::numbers::{Allowed, EITHER_SIGN, Numbers};
pub(crate) use self::words::{Words, letters};

/// A document's text, indexed once for all the values that are sought in it.
#[derive(Debug)]
pub(crate) struct Printed {
    pub(crate) numbers: Numbers,
    pub(crate) dates: Dates,
    pub(crate) currencies: Currencies,
    pub(crate) words: Words,
}

impl Printed {
    pub(crate) fn of(text: String) -> Self {
        let dates = Dates::of(&text);
        let numbers = Numbers::of(&text, &dates);
        Self { numbers, dates, currencies: Currencies::of(&text), words: Words::of(text) }
    }

    /// The text at `span`, out to the spaces around it and past numbers that could be its own
    /// groups, which is what can be quoted.
    pub(crate) fn around(&self, span: &Range<usize>) -> &str {
        let text = self.words.text();
        let goes_on = |c: &char| !c.is_whitespace() && *c != '|' && !text::token::is_unspaced(*c);
        let width = |chars: &mut dyn Iterator<Item = char>| -> usize {
            chars.take_while(goes_on).take(60).map(char::len_utf8).sum()
        };
        let Range { mut start, mut end } = span.clone();
        for _ in 0..numbers::MOST_GROUPS {
            start -= width(&mut text[..start].chars().rev());
            end += width(&mut text[end..].chars());
            let left = text[..start]
                .strip_suffix(is_space)
                .filter(|rest| rest.ends_with(is_digit) && text[start..].starts_with(is_digit));
            let right = text[end..]
                .strip_prefix(is_space)
                .filter(|rest| rest.starts_with(is_digit) && text[..end].ends_with(is_digit));
            if left.is_none() && right.is_none() {
                break;
            }
            (start, end) =
                (left.map_or(start, str::len), right.map_or(end, |rest| text.len() - rest.len()));
        }
        &text[start..end]
    }
}
