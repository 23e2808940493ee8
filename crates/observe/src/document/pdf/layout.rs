//! Puts a page's glyphs together into words and lines.
//!
//! They are taken in the order of drawing, which is nearly always that of reading, in columns too.
//! Distances are fractions of the font size.

use std::collections::HashMap;

use unicode_bidi::BidiInfo;

use super::canvas::Mark;
use crate::quotation::{MAYBE_SPACE, lowered, raised};

/// A wider gap is a space.
const SPACE: f64 = 0.13;
/// A greater step across the line begins a new one.
const NEW_LINE: f64 = 0.62;
/// A greater step up or down, short of a new line, makes a superscript or subscript.
const SHIFTED: f64 = 0.12;

/// Accents that TeX draws as glyphs of their own, and their combining forms.
const ACCENTS: [(&str, char); 13] = [
    ("`", '\u{300}'),
    ("´", '\u{301}'),
    ("ˆ", '\u{302}'),
    ("˜", '\u{303}'),
    ("¯", '\u{304}'),
    ("˘", '\u{306}'),
    ("˙", '\u{307}'),
    ("¨", '\u{308}'),
    ("˚", '\u{30a}'),
    ("˝", '\u{30b}'),
    ("ˇ", '\u{30c}'),
    ("¸", '\u{327}'),
    ("˛", '\u{328}'),
];

pub(super) fn text(marks: Vec<Mark>) -> String {
    let marks = with_accents(without_overprints(marks));
    let (mut page, mut rest) = (String::new(), marks.as_slice());
    while !rest.is_empty() {
        let (line, length) = line(rest);
        page.extend([&in_logical_order(line.trim()), "\n"]);
        rest = &rest[length..];
    }
    page.trim_end().to_owned()
}

/// How far `mark` stands past the end of `previous`, and above its baseline.
fn offset(previous: &Mark, mark: &Mark) -> (f64, f64) {
    let step = mark.origin - previous.origin;
    (step.dot(previous.direction) - previous.width, previous.direction.cross(step))
}

/// The text of the line that `marks` begin with, and how many of them it takes.
fn line(marks: &[Mark]) -> (String, usize) {
    let mut text = marks[0].text.clone();
    // The last glyph that stood on the baseline.
    let mut base = &marks[0];
    for (index, pair) in marks.windows(2).enumerate() {
        let (previous, mark) = (&pair[0], &pair[1]);
        let (gap, rise) = (offset(previous, mark).0, offset(base, mark).1);
        let size = base.size.max(mark.size);
        let follows_drop_cap =
            index == 0 && base.size > 1.8 * mark.size && rise > 0.0 && gap.abs() < mark.size;
        let turns = mark.direction.dot(base.direction) < 0.9;
        if !follows_drop_cap && (turns || rise.abs() > NEW_LINE * size || gap < -2.0 * size) {
            return (text, index + 1);
        }

        // In a letter-spaced heading the gaps on both sides are as wide, and none is a space.
        let gap_at = |index: usize| Some(offset(marks.get(index)?, marks.get(index + 1)?).0);
        let is_tracked =
            |other: Option<f64>| other.is_some_and(|other| (other - gap).abs() < 0.02 * size);
        let spaced_out = gap < 0.2 * size
            && [-3, -2, -1, 1, 2, 3]
                .iter()
                .filter(|&&by| is_tracked(index.checked_add_signed(by).and_then(gap_at)))
                .count()
                > 2;
        let digits = text.ends_with(char::is_numeric) && mark.text.starts_with(char::is_numeric);
        let is_space =
            (gap > SPACE * previous.size.min(mark.size) && (digits || !spaced_out)) || gap < -size;
        if follows_drop_cap {
            text.push(MAYBE_SPACE);
        } else if is_space && !text.ends_with(' ') && mark.text != " " {
            text.push(' ');
        }

        let shifted = !follows_drop_cap
            && rise.abs() > SHIFTED * size
            && (mark.size < 0.9 * base.size || (digits && !is_space));
        match shifted && gap < size {
            true if rise > 0.0 => text.extend(mark.text.chars().map(raised)),
            true => text.extend(mark.text.chars().map(lowered)),
            false => {
                // A footnote's number has no baseline before it to be raised from.
                if rise < -SHIFTED * size
                    && base.size < 0.9 * mark.size
                    && text.chars().all(|c| c.is_ascii_digit())
                {
                    text = text.chars().map(raised).collect();
                }
                text.push_str(&mark.text);
                base = mark;
            }
        }
    }
    (text, marks.len())
}

/// Bold type is faked, and outlines are made, by drawing a glyph again in nearly the same place.
fn without_overprints(marks: Vec<Mark>) -> Vec<Mark> {
    let mut kept: Vec<Mark> = Vec::new();
    let mut by_place: HashMap<(i64, i64), usize> = HashMap::new();
    for mark in marks {
        let (x, y) = (mark.origin.x as i64, mark.origin.y as i64);
        let mut near = (x - 1..=x + 1)
            .flat_map(|x| (y - 1..=y + 1).map(move |y| (x, y)))
            .filter_map(|cell| by_place.get(&cell));
        if !near.any(|&other| {
            kept[other].text == mark.text
                && kept[other].origin.distance(mark.origin) < 0.07 * mark.size
        }) {
            by_place.insert((x, y), kept.len());
            kept.push(mark);
        }
    }
    kept
}

/// Joins each free-standing accent to the letter before or after it that it stands over.
fn with_accents(marks: Vec<Mark>) -> Vec<Mark> {
    let (mut joined, mut marks) = (Vec::<Mark>::new(), marks.into_iter().peekable());
    while let Some(mark) = marks.next() {
        let combining = ACCENTS
            .iter()
            .find(|(accent, _)| *accent == mark.text)
            .map(|&(_, combining)| combining);
        let is_under = |letter: &&mut Mark| {
            let (gap, rise) = offset(letter, &mark);
            (-letter.width..0.0).contains(&(gap + mark.width / 2.0)) && rise.abs() < letter.size
        };
        let letter = combining.and_then(|_| {
            marks.peek_mut().filter(is_under).or_else(|| joined.last_mut().filter(is_under))
        });
        match letter {
            Some(letter) => {
                letter.text = letter.text.replace('ı', "i").chars().chain(combining).collect()
            }
            None => joined.push(mark),
        }
    }
    joined
}

/// Right-to-left text is drawn from the left. Reordering it for display once more undoes that.
fn in_logical_order(line: &str) -> String {
    let bidi = BidiInfo::new(line, None);
    bidi.paragraphs
        .iter()
        .map(|paragraph| bidi.reorder_line(paragraph, paragraph.range.clone()))
        .collect()
}
