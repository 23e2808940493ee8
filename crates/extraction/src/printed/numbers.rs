//! The numbers of a document. `1.234,56`, `1,234.56` and `1 234,56` are one number, and none of them
//! has 234.56 in it.

use std::collections::HashMap;
use std::ops::Range;

use bigdecimal::{BigDecimal, Signed, Zero};
use text::number::{is_digit, is_grouped, is_space, magnitude, spelling};
use text::token::is_dash;

use super::currency::is_sign;
use super::{Dates, span_of};

/// How many groups of digits, with spaces between, one number may have.
pub(super) const MOST_GROUPS: usize = 6;

/// By magnitude, the first place of each manner.
#[derive(Debug)]
pub(crate) struct Numbers(HashMap<String, Vec<(Notation, Range<usize>)>>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Notation {
    /// `None` where a dash or brackets may or may not be a minus.
    is_negative: Option<bool>,
    is_percentage: bool,
    /// The number before it, if that could be its first group, as the 2 of `2 100,00` could.
    after: Option<u16>,
    /// The number after it could be its next group.
    is_open: bool,
    /// It has three decimals only if a mark that could group thousands does not, as in `1,225`.
    is_thousandths: bool,
    /// It is a day or a year beside the name of a month.
    is_in_date: bool,
    /// Still other numbers stand beside it with only a space between, as the cells of a row do.
    is_in_row: bool,
}

/// What a value may be printed as, beyond itself.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allowed<'a> {
    pub(crate) percentage: bool,
    pub(crate) either_sign: bool,
    pub(crate) thousandths: bool,
    /// Wherever it stands, as a small number must be taken.
    pub(crate) anywhere: bool,
    /// The other cells of its row, which may stand just one space before it.
    pub(crate) neighbours: &'a [u16],
    pub(crate) cut_in_row: bool,
}

pub(crate) const EITHER_SIGN: Allowed<'static> = Allowed {
    percentage: false,
    either_sign: true,
    thousandths: false,
    anywhere: false,
    neighbours: &[],
    cut_in_row: false,
};

impl Numbers {
    pub(super) fn of(text: &str, dates: &Dates) -> Self {
        let usual = usual_mark(text);
        let mut numbers = Self(HashMap::new());
        for run in runs(text) {
            let goes_on =
                |at: usize| is_grouped(&text[run[at].clone()], &text[run[at + 1].clone()]);
            let is_in_row = !(0..run.len() - 1).all(goes_on);
            for first in 0..run.len() {
                for last in (first..run.len()).take(MOST_GROUPS) {
                    let is_open = last + 1 < run.len() && goes_on(last);
                    let joined = first.checked_sub(1).filter(|&at| goes_on(at));
                    let after = joined.and_then(|at| spelling(&text[run[at].clone()]).parse().ok());
                    let span = run[first].start..run[last].end;
                    let is_in_date =
                        dates.covers(span.start) && text[span.clone()].chars().all(is_digit);
                    numbers.note(
                        text,
                        span,
                        usual,
                        Notation { after, is_open, is_in_row, is_in_date, ..Notation::default() },
                    );
                    if !is_open {
                        break;
                    }
                }
            }
        }
        numbers
    }

    fn note(&mut self, text: &str, span: Range<usize>, usual: Option<char>, placed: Notation) {
        let (before, after, mut spelt) =
            (&text[..span.start], &text[span.end..], spelling(&text[span.clone()]));
        let is_integer = spelt.bytes().all(|byte| byte.is_ascii_digit());
        let point = before.strip_suffix(['.', ',']);
        if is_integer
            && point.is_some_and(|rest| {
                rest.chars().next_back().is_none_or(|c| c.is_whitespace() || is_sign(c))
            })
        {
            spelt.insert_str(0, "0.");
        } else if is_integer && is_part_of_code(before, after) {
            return;
        }
        let is_percentage = after.trim_start_matches(is_space).starts_with(['%', '％']);
        let notation = Notation { is_negative: sign(before, after), is_percentage, ..placed };
        let mut magnitudes = Vec::from_iter(
            ['.', ','].into_iter().filter_map(|mark| Some((mark, magnitude(&spelt, mark)?))),
        );
        let is_ambiguous = magnitudes.len() > 1;
        if is_ambiguous {
            magnitudes.retain(|(mark, _)| usual.is_none_or(|usual| usual == *mark));
        }
        for (mark, value) in magnitudes {
            let notation = Notation {
                is_thousandths: is_ambiguous && usual.is_none() && spelt.contains(mark),
                ..notation
            };
            let known = self.0.entry(value).or_default();
            if known.iter().all(|(other, _)| *other != notation) {
                known.push((notation, span.clone()));
            }
        }
    }

    /// Without their signs.
    pub(crate) fn all(&self) -> impl Iterator<Item = BigDecimal> {
        self.0.keys().filter_map(|magnitude| magnitude.parse().ok())
    }

    pub(crate) fn is_only_zero(&self) -> bool {
        self.all().all(|number| number.is_zero())
    }

    pub(crate) fn find(&self, value: &BigDecimal, allowed: Allowed<'_>) -> Option<Range<usize>> {
        let fits = |notation: &Notation| {
            let has_sign = notation.is_negative.is_none_or(|it| it == value.is_negative());
            let is_whole = notation.after.is_none_or(|it| allowed.neighbours.contains(&it))
                && (!notation.is_open || !allowed.neighbours.is_empty());
            let stands_apart = is_whole || (notation.is_in_row && allowed.cut_in_row);
            (has_sign || allowed.either_sign || value.is_zero())
                && (!notation.is_percentage || allowed.percentage)
                && (!notation.is_thousandths || allowed.thousandths)
                && (allowed.anywhere || (stands_apart && !notation.is_in_date))
        };
        let known = self.0.get(&value.abs().normalized().to_plain_string())?;
        let places = known.iter().filter(|(notation, _)| fits(notation));
        places.min_by_key(|(notation, _)| !notation.is_percentage).map(|(_, span)| span.clone())
    }
}

/// Each run of pieces that have single spaces between them. A piece is digits, with marks inside.
fn runs(text: &str) -> impl Iterator<Item = Vec<Range<usize>>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text[from..].find(is_digit)?;
        let (mut run, mut piece) = (Vec::new(), start..start);
        for (at, c) in text[start..].char_indices().map(|(at, c)| (start + at, c)) {
            let next = at + c.len_utf8();
            if is_digit(c) {
                piece.end = next;
            } else if !text[next..].starts_with(is_digit) {
                break;
            } else if is_space(c) {
                run.push(std::mem::replace(&mut piece, next..next));
            } else if !".,'’٫٬".contains(c) {
                break;
            }
        }
        from = piece.end;
        run.push(piece);
        Some(run.into_iter().flat_map(|piece| cells(text, piece)).collect())
    })
}

/// `2,10.00,20.00` is no number, but three cells of a CSV file.
fn cells(text: &str, piece: Range<usize>) -> Vec<Range<usize>> {
    let whole = &text[piece.clone()];
    if !whole.contains('.')
        || ['.', ','].iter().any(|&mark| magnitude(&spelling(whole), mark).is_some())
    {
        return vec![piece];
    }
    whole.split(',').map(|cell| span_of(cell, text)).collect()
}

/// The mark that most of the amounts with cents have. It decides what `1.234` is.
fn usual_mark(text: &str) -> Option<char> {
    let pieces: Vec<_> = runs(text).flatten().map(|piece| spelling(&text[piece])).collect();
    let [points, commas] = ['.', ','].map(|mark| {
        let has_cents =
            |it: &&String| it.split_once(mark).is_some_and(|(_, cents)| cents.len() == 2);
        pieces.iter().filter(has_cents).count()
    });
    (points != commas).then_some(if points > commas { '.' } else { ',' })
}

/// Whether an integer is part of a date, a time or an identifier.
fn is_part_of_code(before: &str, after: &str) -> bool {
    let is_joint = |c: char| is_dash(c) || matches!(c, '/' | ':');
    let letters = before.chars().rev().take_while(char::is_ascii_alphabetic).take(4).count();
    let is_currency = letters == 3 && before.chars().rev().take(3).all(|c| c.is_ascii_uppercase());
    let is_times = letters == 1 && before.ends_with(['x', 'X']);
    before.strip_suffix(is_joint).is_some_and(|rest| rest.ends_with(is_digit))
        || before.strip_suffix('/').is_some_and(|rest| rest.ends_with(char::is_alphabetic))
        || after.strip_prefix(is_joint).is_some_and(|rest| rest.starts_with(is_digit))
        || (letters > 0 && !is_currency && !is_times)
}

/// Whether what stands around a number makes it negative, if that can be told.
fn sign(before: &str, after: &str) -> Option<bool> {
    let near = before.trim_end_matches(is_space);
    // In Japan a triangle is the minus, and a dash after a sum of yen only closes it.
    if near.trim_end_matches(is_sign).ends_with(['▲', '△']) {
        return Some(true);
    }
    let after =
        after.strip_prefix(is_dash).filter(|_| near.ends_with(['¥', '￥'])).unwrap_or(after);
    let code = near
        .get(near.len().saturating_sub(3)..)
        .filter(|code| code.bytes().all(|it| it.is_ascii_uppercase()));
    let before = near.strip_suffix(is_sign).or_else(|| near.strip_suffix(code?)).unwrap_or(before);
    let stands_apart = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric() && !is_dash(c));
    if before.strip_suffix(is_dash).is_some_and(|rest| stands_apart(rest.chars().next_back()))
        || after.strip_prefix(is_dash).is_some_and(|rest| stands_apart(rest.chars().next()))
    {
        return Some(true);
    }
    let (before, after) = (
        before.trim_end_matches(is_space),
        after.trim_start_matches(|c| is_space(c) || is_sign(c)),
    );
    let word = after
        .trim_start_matches('\t')
        .split(|c: char| !c.is_alphanumeric())
        .next()
        .unwrap_or_default();
    let is_doubtful = before.ends_with(|c| is_dash(c) || c == '(')
        || after.strip_prefix(is_dash).is_some_and(|rest| !rest.starts_with(is_digit))
        || ["D", "DB", "DR", "C", "CR"].contains(&word);
    (!is_doubtful).then_some(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has(text: &str, value: &str, allowed: Allowed<'_>) -> bool {
        Numbers::of(text, &Dates::of(text)).find(&value.parse().unwrap(), allowed).is_some()
    }

    #[test]
    fn a_number_is_found_however_it_is_spelt() {
        for (value, texts) in [
            (
                "1234.56",
                "1.234,56|1,234.56|1 234,56|1\u{a0}234.56|1'234.56|€1234,560|EUR1234.56.|١٢٣٤٫٥٦|7,1234.56,8.00",
            ),
            ("1234567", "1.234.567|12,34,567|1 234 567,00|1.234.567,-|１２３４５６７円"),
            ("1234", "1.234 e 0,50|1,234 and 0.50|1.234|x1234|USD1234|Total:1234"),
            ("1.234", "1,234 e 0,50"),
            ("0.5", "0,50|$.50|000,50|Total....0,50"),
            ("0", "0|0,00|-0,00"),
            (
                "-10",
                "-10,00|−10|10,00-|(10,00)|-€10,00|€-10,00|-EUR 10|10,00 D|▲10|Desconto - 10,00|10,00 € -",
            ),
            ("10", "Total - 10,00|(10,00)|5 10,00 20,00|10,00 -5,00|￥10-|--10,00--|10,00\t100,00"),
        ] {
            for text in texts.split('|') {
                assert!(has(text, value, Allowed::default()), "{value} in {text}");
            }
        }
    }

    #[test]
    fn part_of_a_number_or_of_a_code_is_not_one() {
        for (value, texts) in [
            (
                "234.56",
                "1.234,56|1,234.56|Total 1 234,56 EUR|1\u{202f}234,56|234,567|1234.56|23456|10,00 1 234,56",
            ),
            ("1", "1 234,56|1,5|0.1|1.234,56"),
            (
                "12",
                "12-08-2019|2019/08/12|12.08.2019|12:30|FT A/12|AB12|0012|12%|12 %|0,12|$.12|12 de janeiro",
            ),
            ("1.234", "1.234 e 0,50|1.234,00|$1,234"),
            ("1234", "1,234 e 0,50|12,34|12 34"),
            ("10", "-10,00|10,00-|-€10"),
            ("-10", "10,00|5-10|10,00 -5,00"),
        ] {
            for text in texts.split('|') {
                assert!(!has(text, value, Allowed::default()), "{value} in {text}");
            }
        }
    }

    #[test]
    fn cells_that_one_space_divides_are_told_apart_only_where_that_is_expected() {
        let (cut, in_row) = (
            Allowed { neighbours: &[2], ..Allowed::default() },
            Allowed { cut_in_row: true, ..Allowed::default() },
        );
        assert!(
            has("Cabo 2 100,00", "100", cut)
                && has("Cabo 2 100,00", "2", cut)
                && !has("Cabo 2 4 100,00", "100", cut)
        );
        assert!(has("1000,00 23 230,00", "230", in_row) && !has("IVA 23 230,00", "230", in_row));
    }
}
