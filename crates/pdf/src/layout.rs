//! Puts a page's glyphs together into words and lines.
//!
//! Lines are taken in the order of drawing, which is nearly always that of reading, in columns too.
//! Distances are fractions of the font size.

use std::collections::HashMap;

use document::marks::{MAYBE_SPACE, lowered, raised};
use unicode_bidi::BidiInfo;

use super::Cell;
use super::canvas::PlacedGlyph;

/// A wider gap is a space.
const SPACE: f64 = 0.13;
/// A wider gap is a tab, so that two cells are not read as one number with spaced thousands.
const CELL: f64 = 0.8;
/// The share of a page, at its top and at its foot, in which its number may stand.
const MARGIN: f64 = 0.13;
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

/// The text of a page that is `height` tall, and apart from it the page's number, which would
/// otherwise stand in the middle of a sentence that runs over to the next page.
pub(crate) fn text(marks: Vec<PlacedGlyph>, height: f64) -> (String, String) {
    let mut lines = lines(with_accents(without_overprints(marks)));
    let is_page_number = |line: &Vec<PlacedGlyph>| {
        let (y, size) = (line[0].origin.y, line[0].size);
        let stands_alone =
            || lines.iter().filter(|other| (other[0].origin.y - y).abs() < 2.0 * size).count() == 1;
        line.len() <= 4
            && line.iter().all(|mark| mark.text.parse::<u8>().is_ok())
            && y.min(height - y) < MARGIN * height
            && stands_alone()
    };
    let number = lines.iter().position(is_page_number).map(|index| spell(&lines.remove(index)));
    let lines: Vec<_> = lines.iter().map(|line| in_logical_order(spell(line).trim())).collect();
    (lines.join("\n"), number.unwrap_or_default())
}

/// The pieces of each level line that wide gaps part. `page` is `height` tall.
pub(crate) fn cells(marks: Vec<PlacedGlyph>, page: usize, height: f64) -> Vec<Cell> {
    let mut cells = Vec::new();
    for mut line in lines(with_accents(without_overprints(marks))) {
        // In a fixed-width font a gap is made of spaces.
        line.retain(|mark| !mark.text.trim().is_empty() && mark.direction.x > 0.9);
        for marks in line.chunk_by(|a, b| offset(a, b).0 <= CELL * a.size.max(b.size)) {
            let (first, last) = (&marks[0], &marks[marks.len() - 1]);
            cells.push(Cell {
                text: in_logical_order(&spell(marks).replace(MAYBE_SPACE, "")),
                page,
                left: first.origin.x as f32,
                right: (last.origin.x + last.width) as f32,
                baseline: (height - first.origin.y) as f32,
                size: first.size as f32,
            });
        }
    }
    cells
}

/// Groups glyphs into lines. Words that were drawn later, such as those in another font, go back
/// into the line that has room for them.
fn lines(marks: Vec<PlacedGlyph>) -> Vec<Vec<PlacedGlyph>> {
    let mut runs: Vec<(Vec<PlacedGlyph>, usize)> = Vec::new();
    for mark in marks {
        match runs.last_mut() {
            Some((run, base)) if continues(run, *base, &mark) => {
                if !is_shifted(&run[*base], &mark) || is_drop_cap(run, &mark) {
                    *base = run.len();
                }
                run.push(mark);
            }
            _ => runs.push((vec![mark], 0)),
        }
    }
    let mut lines: Vec<Vec<PlacedGlyph>> = Vec::new();
    let mut by_baseline: HashMap<i64, Vec<usize>> = HashMap::new();
    for (run, _) in runs {
        let level = by_baseline
            .entry(run[0].direction.cross(run[0].origin.to_vec2()).round() as i64)
            .or_default();
        match level.iter().rev().take(50).find(|&&index| has_room(&lines[index], &run)) {
            Some(&index) => {
                lines[index].extend(run);
                lines[index].sort_by(|a, b| along(a).total_cmp(&along(b)));
            }
            None => {
                level.push(lines.len());
                lines.push(run);
            }
        }
    }
    lines
}

/// Whether `mark` goes on with `run`, in which `base` is the last glyph on the baseline.
fn continues(run: &[PlacedGlyph], base: usize, mark: &PlacedGlyph) -> bool {
    let (base, size) = (&run[base], run[base].size.max(mark.size));
    let in_line = offset(base, mark).1.abs() <= NEW_LINE * size
        && offset(&run[run.len() - 1], mark).0 > -size;
    is_drop_cap(run, mark) || (in_line && mark.direction.dot(base.direction) > 0.9)
}

fn is_drop_cap(run: &[PlacedGlyph], next: &PlacedGlyph) -> bool {
    let (gap, rise) = offset(&run[0], next);
    run.len() == 1 && run[0].size > 1.8 * next.size && rise > 0.0 && gap.abs() < next.size
}

fn is_shifted(base: &PlacedGlyph, mark: &PlacedGlyph) -> bool {
    let digits = base.text.ends_with(char::is_numeric) && mark.text.starts_with(char::is_numeric);
    let (gap, rise) = offset(base, mark);
    rise.abs() > SHIFTED * base.size
        && gap < 6.0 * base.size
        && (mark.size < 0.9 * base.size || (digits && gap < SPACE * base.size))
}

/// Whether `run` lies within `line` or touches it, and overprints none of it. The gutter between
/// two columns is wider than a touch.
fn has_room(line: &[PlacedGlyph], run: &[PlacedGlyph]) -> bool {
    let extent = |marks: &[PlacedGlyph]| {
        (along(&marks[0]), marks.last().map_or(0.0, |last| along(last) + last.width))
    };
    let ((start, end), (run_start, run_end), touch) =
        (extent(line), extent(run), 0.5 * run[0].size);
    let inked = |mark: &&PlacedGlyph| !mark.text.trim().is_empty();
    let overprints = |mark: &PlacedGlyph| {
        let middle = along(mark) + mark.width / 2.0;
        line.iter()
            .filter(inked)
            .any(|other| (along(other)..along(other) + other.width).contains(&middle))
    };
    line[0].direction.dot(run[0].direction) > 0.9
        && run_start < end + touch
        && start < run_end + touch
        && !run.iter().filter(inked).any(overprints)
}

fn along(mark: &PlacedGlyph) -> f64 {
    mark.origin.to_vec2().dot(mark.direction)
}

/// How far `mark` stands past the end of `previous`, and above its baseline.
fn offset(previous: &PlacedGlyph, mark: &PlacedGlyph) -> (f64, f64) {
    let step = mark.origin - previous.origin;
    (step.dot(previous.direction) - previous.width, previous.direction.cross(step))
}

/// The text of one line.
fn spell(marks: &[PlacedGlyph]) -> String {
    let (mut text, mut base) = (marks[0].text.clone(), &marks[0]);
    let gap_after = |index: usize| Some(offset(marks.get(index)?, marks.get(index + 1)?).0);
    for (index, pair) in marks.windows(2).enumerate() {
        let (previous, mark) = (&pair[0], &pair[1]);
        let (gap, rise, size) =
            (offset(previous, mark).0, offset(base, mark).1, previous.size.min(mark.size));
        // In a letter-spaced heading the gaps around are as wide, and none is a space.
        let is_as_wide = |by: &isize| {
            index
                .checked_add_signed(*by)
                .and_then(gap_after)
                .is_some_and(|other| (other - gap).abs() < 0.02 * size)
        };
        let digits = text.ends_with(char::is_numeric) && mark.text.starts_with(char::is_numeric);
        let spaced_out = || {
            !digits
                && gap < 0.2 * size
                && [-3, -2, -1, 1, 2, 3].into_iter().filter(is_as_wide).count() > 2
        };
        let drop_cap = is_drop_cap(&marks[..=index], mark);
        if drop_cap {
            text.push(MAYBE_SPACE);
        } else if gap > CELL * size {
            text.push('\t');
        } else if gap > SPACE * size && !spaced_out() && previous.text != " " && mark.text != " " {
            text.push(' ');
        }

        if is_shifted(base, mark) && !drop_cap && gap < size {
            text.extend(mark.text.chars().map(if rise > 0.0 { raised } else { lowered }));
        } else {
            // A footnote's number has no baseline before it to be raised from.
            if is_shifted(mark, base) && rise < 0.0 && text.chars().all(|c| c.is_ascii_digit()) {
                text = text.chars().map(raised).collect();
            }
            text.push_str(&mark.text);
            base = mark;
        }
    }
    text
}

/// Bold type is faked, and outlines are made, by drawing a glyph again in nearly the same place.
fn without_overprints(marks: Vec<PlacedGlyph>) -> Vec<PlacedGlyph> {
    let mut kept: Vec<PlacedGlyph> = Vec::new();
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
fn with_accents(marks: Vec<PlacedGlyph>) -> Vec<PlacedGlyph> {
    let (mut joined, mut marks) = (Vec::<PlacedGlyph>::new(), marks.into_iter().peekable());
    while let Some(mark) = marks.next() {
        let combining = ACCENTS
            .iter()
            .find(|(accent, _)| *accent == mark.text)
            .map(|&(_, combining)| combining);
        let is_under = |letter: &&mut PlacedGlyph| {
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
