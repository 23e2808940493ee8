//! Dates in English prose, whole or in part.

use std::ops::Range;

use crate::{Syntax, quantity, token};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
/// A year or a month that stands alone is a date after one of these.
const PREPOSITIONS: &[&str] = &[
    "after", "before", "by", "during", "early", "for", "from", "in", "late", "of", "since", "until",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Date {
    pub at: Range<usize>,
    /// The year, the month and the day, as far as they are given.
    pub parts: [Option<u16>; 3],
}

impl Date {
    /// Whether the parts that both give are the same. `None` if they give none in common.
    pub fn agrees_with(&self, other: &Self) -> Option<bool> {
        let both = self.parts.iter().zip(other.parts).filter_map(|(own, other)| own.zip(other));
        both.map(|(own, other)| own == other).reduce(|all, next| all && next)
    }

    /// Whether `other` gives every part that this one does.
    pub fn follows_from(&self, other: &Self) -> bool {
        self.parts.iter().zip(other.parts).all(|(own, other)| own.is_none() || *own == other)
    }
}

/// A run of letters and digits.
struct Piece<'t> {
    text: &'t str,
    start: usize,
    /// What parts it from the piece before.
    gap: &'t str,
}

/// Every date in `text`. `01/02/2024` is there twice, once for each way to read it.
pub fn all(text: &str) -> Vec<Date> {
    let (mut pieces, mut end) = (Vec::new(), 0);
    for word in text.split(|c: char| !token::is_word(c)).filter(|word| !word.is_empty()) {
        let start = crate::span_of(word, text).start;
        pieces.push(Piece { text: word, start, gap: &text[end..start] });
        end = start + word.len();
    }
    let (mut dates, mut next) = (Vec::new(), 0);
    while let [first, ..] = &pieces[next..] {
        let rest = &pieces[next..];
        let is_introduced = next > 0
            && PREPOSITIONS.iter().any(|it| it.eq_ignore_ascii_case(pieces[next - 1].text));
        let (length, readings) = in_digits(rest)
            .or_else(|| in_words(rest, is_introduced))
            .or_else(|| lone_year(text, first).filter(|_| is_introduced))
            .unwrap_or((1, Vec::new()));
        let at = first.start..rest[length - 1].start + rest[length - 1].text.len();
        dates.extend(readings.into_iter().map(|parts| Date { at: at.clone(), parts }));
        next += length;
    }
    dates
}

/// How many pieces a date has, and each way to read it.
type Readings = (usize, Vec<[Option<u16>; 3]>);

/// `2023-09-30`, also before a time, and `30/09/2023`.
fn in_digits(pieces: &[Piece<'_>]) -> Option<Readings> {
    let [a, b, c, ..] = pieces else { return None };
    if b.gap != c.gap || !["-", "/", "."].contains(&b.gap) {
        return None;
    }
    let orders = [[a, b, c], [c, b, a], [c, a, b]].map(|order| order.map(|piece| piece.text));
    let read = |[y, m, d]: [&str; 3]| {
        Some([
            Some(year(y)?),
            Some(day(m).filter(|&month| month <= 12)?),
            Some(day(d.split('T').next()?)?),
        ])
    };
    let readings = Vec::from_iter(orders.into_iter().filter_map(read));
    (!readings.is_empty()).then_some((3, readings))
}

/// `30th of September 2023`, `Sept. 30, 2023` and `September 2023`.
fn in_words(pieces: &[Piece<'_>], is_introduced: bool) -> Option<Readings> {
    let mut length = 0;
    let mut take = |read: fn(&str) -> Option<u16>| {
        let is_near = |piece: &&Piece<'_>| {
            length == 0 || piece.gap.chars().all(|c| c.is_whitespace() || ".,-".contains(c))
        };
        read(pieces.get(length).filter(is_near)?.text).inspect(|_| length += 1)
    };
    let leading = take(day).inspect(|_| _ = take(|word| (word == "of").then_some(0)));
    let month = take(month)?;
    let (day, year) = (leading.or_else(|| take(day)), take(year));
    (length > 1 || is_introduced).then(|| (length, vec![[year, Some(month), day]]))
}

/// Not the 2000 of "for 2000 ms".
fn lone_year(text: &str, piece: &Piece<'_>) -> Option<Readings> {
    let (year, end) = (year(piece.text)?, piece.start + piece.text.len());
    let is_bare = !Syntax::Prose.splits(&text[..end], &text[end..])
        && quantity::Quantity::at(text, piece.start..end).unit.is_empty();
    is_bare.then(|| (1, vec![[Some(year), None, None]]))
}

fn year(word: &str) -> Option<u16> {
    word.parse().ok().filter(|year| (1800..2200).contains(year))
}

fn month(word: &str) -> Option<u16> {
    let is_named = |name: &&str| {
        *name == word || (matches!(word.len(), 3 | 4) && name.starts_with(word) && word != "Marc")
    };
    MONTHS.iter().position(is_named).map(|index| index as u16 + 1)
}

fn day(word: &str) -> Option<u16> {
    let digits =
        ["st", "nd", "rd", "th"].iter().find_map(|it| word.strip_suffix(it)).unwrap_or(word);
    digits.parse().ok().filter(|day| digits.len() <= 2 && (1..=31).contains(day))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let part = |part: Option<u16>| part.map_or("?".to_owned(), |it| it.to_string());
        Vec::from_iter(all(text).iter().map(|date| date.parts.map(part).join("-"))).join(" ")
    }

    #[test]
    fn each_spelling_gives_the_same_date() {
        for text in [
            "2023-09-30",
            "(2023-09-30T10:00:00Z)",
            "30 September 2023",
            "the 30th of September, 2023",
            "Sept. 30, 2023",
            "9/30/2023",
            "30.09.2023",
        ] {
            assert_eq!(read(text), "2023-9-30", "{text}");
        }
    }

    #[test]
    fn a_date_may_be_partial_or_ambiguous() {
        assert_eq!(
            read("in May, since 2019, Nov. 29 and March 2023"),
            "?-5-? 2019-?-? ?-11-29 2023-3-?"
        );
        assert_eq!(read("01/02/2024"), "2024-2-1 2024-1-2");
    }

    #[test]
    fn other_numbers_and_words_are_no_dates() {
        assert_eq!(read("May I wait for 2000 ms on port 2049, in 2024.1 or 1.2.3?"), "");
    }
}
