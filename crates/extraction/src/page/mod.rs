//! Where each piece of a document's text stands, which is what shows the role of a value.

mod labels;
mod parties;
mod title;

use std::ops::Range;

use pdf::Cell;
use text::token::is_dash;

pub(crate) use self::labels::{Role, Slot};
pub(crate) use self::parties::Side;
pub(crate) use self::title::TypeVerdict;
use crate::printed::{Printed, letters};

/// No invoice has more, and looking around each cell costs more than reading it.
const MOST_CELLS: usize = 20_000;
/// In lines: how far below a label its value may stand.
const REACH: f32 = 3.2;
/// In a file of text, the width of a character and of a cell between tabs, in lines.
const CHARACTER: f32 = 0.5;
const TAB: f32 = 100.0;

#[derive(Debug, Default)]
pub(crate) struct Page {
    /// By page, then by row, then from the left.
    cells: Vec<Cell>,
    /// For each cell, its words in capitals and without accents, and where each is in its text.
    words: Vec<Vec<(String, Range<usize>)>>,
    /// For each cell, the cells of its row.
    rows: Vec<Range<usize>>,
    slots: Vec<Slot>,
    /// Its lengths are points on paper, and not counts of lines and characters.
    is_measured: bool,
}

impl Page {
    /// The pages of a document as one.
    pub(crate) fn of_cells(mut cells: Vec<Cell>) -> Self {
        if cells.len() > MOST_CELLS {
            return Self::default();
        }
        cells.retain(|cell| !cell.text.trim().is_empty());
        cells.sort_by(|a, b| a.page.cmp(&b.page).then(a.baseline.total_cmp(&b.baseline)));
        let (mut rows, mut start) = (Vec::new(), 0);
        while let Some(first) = cells.get(start) {
            let is_level = |it: &&Cell| {
                it.page == first.page
                    && it.baseline - first.baseline < 0.45 * first.size.min(it.size)
            };
            let row = start..start + cells[start..].iter().take_while(is_level).count().max(1);
            cells[row.clone()].sort_by(|a, b| a.left.total_cmp(&b.left));
            rows.extend(row.clone().map(|_| row.clone()));
            start = row.end;
        }
        let words = cells.iter().map(|cell| words(&cell.text)).collect();
        let page = Self { cells, words, rows, slots: Vec::new(), is_measured: true };
        Self { slots: labels::slots(&page), ..page }
    }

    /// Cells are parted by tabs, by bars, or by runs of spaces.
    pub(crate) fn of_text(text: &str) -> Self {
        let mut cells = Vec::new();
        for (row, line) in text.lines().enumerate().take(MOST_CELLS + 1) {
            for (column, part) in line.split(['\t', '|']).enumerate() {
                let mut left = column as f32 * TAB;
                for piece in part.split("  ") {
                    let (width, indent) =
                        (piece.chars().count() as f32, f32::from(piece.starts_with(' ')));
                    let right = left + width * CHARACTER;
                    let (text, baseline) = (piece.trim().to_owned(), row as f32);
                    cells.extend((!text.is_empty()).then_some(Cell {
                        text,
                        page: 0,
                        left: left + indent * CHARACTER,
                        right,
                        baseline,
                        size: 1.0,
                    }));
                    left = right + 2.0 * CHARACTER;
                }
            }
        }
        Self { is_measured: false, ..Self::of_cells(cells) }
    }

    pub(crate) fn slots(&self, role: Role) -> impl Iterator<Item = &Slot> + Clone {
        self.slots.iter().filter(move |slot| slot.role == role)
    }

    fn right_of(&self, cell: usize) -> Range<usize> {
        cell + 1..self.rows[cell].end
    }

    fn is_in_column(&self, a: usize, b: usize) -> bool {
        let (a, b) = (&self.cells[a], &self.cells[b]);
        a.left < b.right && b.left < a.right
    }

    /// The next cell of its column, if that is near.
    fn below(&self, cell: usize) -> Option<usize> {
        self.nearest_in_column(cell, self.rows[cell].end..self.cells.len())
    }

    fn above(&self, cell: usize) -> Option<usize> {
        self.nearest_in_column(cell, (0..self.rows[cell].start).rev())
    }

    fn nearest_in_column(&self, cell: usize, others: impl Iterator<Item = usize>) -> Option<usize> {
        let own = &self.cells[cell];
        let is_near = |&other: &usize| {
            let other = &self.cells[other];
            other.page == own.page
                && (other.baseline - own.baseline).abs() <= REACH * own.size.max(other.size)
        };
        others.take_while(is_near).find(|&other| self.is_in_column(cell, other))
    }

    /// The cells that end in a number.
    pub(crate) fn figures(&self) -> impl Iterator<Item = Figure<'_>> {
        (0..self.cells.len()).filter_map(|cell| self.figure(cell))
    }

    /// Those below a minus, as when a narrow column wraps a negative amount.
    pub(crate) fn figures_under_a_minus(&self) -> impl Iterator<Item = Figure<'_>> {
        let is_minus = |cell: &usize| {
            let text = self.cells[*cell].text.trim_end_matches([' ', '€', '$', '£']);
            text.strip_suffix(is_dash)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with([' ', '€', '$', '£']))
        };
        let wrapped = |minus: usize| {
            let (own, below) = (&self.cells[minus], self.below(minus)?);
            // In a row that is as full as the next, a dash only fills an empty cell.
            let is_one_row =
                self.rows[minus].len() != self.rows[below].len() || own.text.chars().count() > 1;
            self.figure(below).filter(|_| {
                is_one_row && self.cells[below].baseline - own.baseline < 1.6 * own.size
            })
        };
        (0..self.cells.len()).filter(is_minus).filter_map(wrapped)
    }

    fn figure(&self, cell: usize) -> Option<Figure<'_>> {
        let text = labels::last_amount(&self.cells[cell].text)?;
        Some(Figure { page: self, cell, printed: Printed::of(text.to_owned()) })
    }
}

/// A number where it stands.
pub(crate) struct Figure<'p> {
    page: &'p Page,
    cell: usize,
    pub(crate) printed: Printed,
}

impl Figure<'_> {
    /// Amounts are set flush right, or else flush left.
    pub(crate) fn is_aligned_with(&self, other: &Self) -> bool {
        let (a, b) = (&self.page.cells[self.cell], &self.page.cells[other.cell]);
        (a.right - b.right).abs() < a.size || (a.left - b.left).abs() < a.size
    }

    /// Whether it is a sum, a discount or a charge, and so may be no line of the invoice.
    pub(crate) fn is_in_summary(&self) -> bool {
        self.page
            .slots
            .iter()
            .any(|slot| slot.role.is_amount() && slot.is_beside && slot.cell == self.cell)
    }

    pub(crate) fn row(&self) -> usize {
        self.page.rows[self.cell].start
    }
}

/// Letters that are set apart, as in a title, are one word.
fn words(text: &str) -> Vec<(String, Range<usize>)> {
    let pieces = text
        .split(|c: char| !c.is_alphanumeric() && !text::token::is_mark(c))
        .filter(|it| !it.is_empty());
    let all = Vec::from_iter(pieces.map(|it| (letters(it), crate::printed::span_of(it, text))));
    let is_letter =
        |word: &(String, _)| word.0.len() == 1 && word.0.starts_with(char::is_alphabetic);
    let runs = all.chunk_by(|a, b| is_letter(a) && is_letter(b));
    runs.map(|run| {
        (run.iter().map(|it| &*it.0).collect(), run[0].1.start..run[run.len() - 1].1.end)
    })
    .collect()
}

/// How many of `words` spell one of the `|`-parted `phrases`, from the first on. Spaces do not
/// count, since languages differ on compounds and a PDF may split a word.
fn phrase_at(words: &[(String, Range<usize>)], phrases: &str) -> Option<usize> {
    let (mut spelt, mut longest) = (String::from("|"), None);
    for (count, (word, _)) in (1..).zip(words) {
        spelt += word;
        if !phrases.contains(&spelt) {
            break;
        } else if phrases.contains(&format!("{spelt}|")) {
            longest = Some(count);
        }
    }
    longest
}

fn has_phrase(words: &[(String, Range<usize>)], phrases: &str) -> bool {
    (0..words.len()).any(|at| phrase_at(&words[at..], phrases).is_some())
}
