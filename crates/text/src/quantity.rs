//! The numbers and versions of a sentence, each with its unit.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::number::digit;
use crate::token::is_word;
use crate::{Syntax, magnitude, number_words, unit};

/// How far around a number its currency, its unit or the name of its setting is looked for, in bytes.
const REACH: usize = 40;

/// A number without what only its spelling adds: `v1.2` is `1.2`, and `1,000ms` is `1000` of `ms`.
#[derive(Debug, PartialEq, Eq)]
pub struct Quantity {
    pub number: String,
    /// The power of ten of a magnitude, such as 6 for `40 million`.
    pub power: i32,
    /// Empty if it has none. The end of `1.1.1w` is no unit.
    pub unit: String,
}

impl Quantity {
    /// The one at `token`, which is among the [`tokens`] of `text`, with the words around it.
    pub fn at(text: &str, token: Range<usize>) -> Self {
        Self::spelt(text, token.clone(), split(&text[token]))
    }

    fn spelt(text: &str, token: Range<usize>, (number, suffix): (String, String)) -> Self {
        let before =
            &text[text.floor_char_boundary(token.start.saturating_sub(REACH))..token.start];
        let mut after = &text[token.end..text.floor_char_boundary(token.end + REACH)];
        let currency = currency_before(before);
        let (mut power, mut own_unit) = match (&*suffix, currency) {
            ("k" | "K", _) => (3, ""),
            ("M" | "mn", _) | ("m", Some(_)) => (6, ""),
            ("bn", _) | ("B" | "b", Some(_)) => (9, ""),
            ("st" | "nd" | "rd" | "th", _) => {
                return Self { number, power: 0, unit: String::new() };
            }
            (suffix, _) => (0, suffix),
        };
        if own_unit.is_empty() {
            let is_joint = |c: char| c.is_whitespace() || c == '-';
            after = after.strip_prefix(is_joint).unwrap_or(after);
            if let Some((more, length)) = magnitude::at_start(after) {
                (power, after) = (power + more, after[length..].trim_start());
            }
            let known =
                currency.or_else(|| unit_at_start(after)).or_else(|| unit_of_setting(before));
            own_unit = known.unwrap_or_default();
        }
        Self {
            number,
            power,
            unit: unit::named(own_unit).map_or(own_unit.to_lowercase(), str::to_owned),
        }
    }

    /// `None` for a version.
    pub fn value(&self) -> Option<f64> {
        format!("{}e{}", self.number, self.power).parse().ok()
    }

    /// What its last digit is worth, not counting zeros that may be padding: 100 for `1,200`.
    pub fn precision(&self) -> f64 {
        let places = match self.number.split_once('.') {
            Some((_, decimals)) => -(decimals.len() as i32),
            None => (self.number.len() - self.number.trim_end_matches('0').len()) as i32,
        };
        10_f64.powi(places + self.power)
    }
}

/// The number at `token` with the word after it, if that is its unit or magnitude.
pub fn with_unit(text: &str, token: Range<usize>) -> &str {
    let next =
        text[token.end..].strip_prefix(' ').and_then(|rest| rest.split(|c| !is_word(c)).next());
    let measure =
        next.filter(|word| unit_at_start(word).is_some() || magnitude::at_start(word).is_some());
    &text[token.start..token.end + measure.map_or(0, |word| word.len() + 1)]
}

/// A token's number, and the letters at its end.
fn split(token: &str) -> (String, String) {
    let token = token.strip_prefix(['v', 'V']).unwrap_or(token);
    if token.bytes().all(|byte| byte.is_ascii_digit()) {
        return (token.to_owned(), String::new());
    }
    let token: String = token.nfkc().map(|c| digit(c).unwrap_or(c)).collect();
    let (bare, suffix) = token.split_at(token.trim_end_matches(char::is_alphabetic).len());
    let has_suffix = bare.ends_with(is_numeral) && bare.matches('.').count() < 2;
    let (number, suffix) = if has_suffix { (bare, suffix) } else { (&*token, "") };
    let number = match number.split_once(',') {
        Some((whole, decimals)) if decimals.len() < 3 => format!("{whole}.{decimals}"),
        _ => number.to_owned(),
    };
    (number.replace('−', "-").replace([',', '_'], "").to_lowercase(), suffix.to_owned())
}

fn currency_before(before: &str) -> Option<&'static str> {
    let before = before.strip_suffix(' ').unwrap_or(before);
    let sign = before.chars().next_back()?.to_string();
    let code = before.rsplit(|c: char| !c.is_ascii_uppercase()).next()?;
    [&*sign, code].into_iter().filter_map(unit::named).find(|name| unit::is_currency(name))
}

fn unit_at_start(after: &str) -> Option<&'static str> {
    let word = after.split(|c| !is_word(c)).next().filter(|word| !word.is_empty());
    // After a space these are mostly a list's letters, a pronoun or a country.
    let is_unit = |word: &&str| !["b", "B", "d", "D", "us", "US"].contains(word);
    unit::named(word.or(after.get(..after.ceil_char_boundary(1))).filter(is_unit)?)
}

/// The `ms` of `timeout_ms = `, and the `days` of `timedelta(days=`.
fn unit_of_setting(before: &str) -> Option<&'static str> {
    let name = before.trim_end().strip_suffix(['=', ':'])?.trim_end().trim_end_matches(['"', '\'']);
    // A setting that ends in `min` is mostly a minimum, and `year = 2026` is no duration.
    let is_unit = |last: &str| {
        let is_alone = !name[..name.len() - last.len()].ends_with(['_', '-']);
        last.len() > 1
            && !last.eq_ignore_ascii_case("min")
            && (!is_alone || (last.len() > 3 && last.ends_with('s')))
    };
    let last = name.rsplit(|c: char| !c.is_alphanumeric()).next()?;
    unit::named(last).filter(|_| is_unit(last))
}

/// How much of `rest`, which follows a number's first digit, is the rest of one such as `12,5 mg`.
/// With no unit after it, that could be a list.
fn decimal_comma(before: &str, rest: &str) -> usize {
    let is_digit = |c: char| c.is_ascii_digit();
    let Some(decimals) = rest.trim_start_matches(is_digit).strip_prefix(',') else { return 0 };
    let after = decimals.trim_start_matches(is_digit);
    let is_decimal = (1..=2).contains(&(decimals.len() - after.len()))
        && !before.ends_with(',')
        && unit_at_start(after.trim_start_matches(crate::number::is_space)).is_some();
    if is_decimal { rest.len() - after.len() } else { 0 }
}

/// Each whole token that has a digit.
pub fn tokens(text: &str, syntax: Syntax) -> impl Iterator<Item = Range<usize>> {
    let is_inside = move |at: usize| syntax.splits(&text[..at], &text[at..]);
    let mut from = 0;
    std::iter::from_fn(move || {
        let mut start = from + text[from..].find(is_numeral)?;
        let mut end = text.ceil_char_boundary(start + 1);
        while start > from && is_inside(start) {
            start = text.floor_char_boundary(start - 1);
        }
        if syntax == Syntax::Prose {
            end += decimal_comma(&text[..start], &text[end..]);
        }
        while is_inside(end) {
            end = text.ceil_char_boundary(end + 1);
        }
        from = end;
        Some(start..end)
    })
}

/// The [`tokens`] that are numbers or versions. `py311` and the 8 of `UTF-8` are names.
pub fn stated(sentence: &str) -> impl Iterator<Item = Range<usize>> {
    tokens(sentence, Syntax::Prose).filter(|range| {
        let (before, token) = (&sentence[..range.start], &sentence[range.clone()]);
        let in_name =
            before.strip_suffix('-').is_some_and(|name| name.ends_with(char::is_alphabetic))
                && !token.contains('.');
        split(token).0.trim_start_matches(['-', '.']).starts_with(is_numeral)
            && !in_name
            && !["2FA", "2D", "3D"].contains(&token)
    })
}

/// The numbers that are written in English words. "A" is one only before a unit or a magnitude.
pub fn in_words(text: &str) -> impl Iterator<Item = (Range<usize>, Quantity)> {
    number_words::all(text).into_iter().filter_map(|(at, value)| {
        let quantity = Quantity::spelt(text, at.clone(), (value.to_string(), String::new()));
        (at.len() > 2 || quantity.power != 0 || !quantity.unit.is_empty()).then_some((at, quantity))
    })
}

/// In any script, but for those that write numbers as words, and for a footnote's raised digit.
fn is_numeral(c: char) -> bool {
    c.is_numeric() && is_word(c) && !c.is_alphabetic()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_passed_over_and_units_are_kept_apart() {
        let sentence = "py311 reads UTF-8 in 1,000ms since v1.2, ٩٠ times of 50k";
        assert_eq!(quantities(sentence), ["1000e0|ms", "1.2e0|", "90e0|x", "50e3|"]);
    }

    #[test]
    fn a_magnitude_and_a_unit_are_read_from_the_words_around() {
        let sentence = "$40 million, EUR 2bn, £3m, 3m, a 30-day trial, 87.4%, 5 hours, timeout_ms = 9, 7 apples";
        assert_eq!(
            quantities(sentence),
            ["40e6|$", "2e9|€", "3e6|£", "3e0|m", "30e0|d", "87.4e0|%", "5e0|h", "9e0|ms", "7e0|"]
        );
    }

    fn quantities(sentence: &str) -> Vec<String> {
        let found = stated(sentence).map(|range| Quantity::at(sentence, range));
        found.map(|it| format!("{}e{}|{}", it.number, it.power, it.unit)).collect()
    }
}
