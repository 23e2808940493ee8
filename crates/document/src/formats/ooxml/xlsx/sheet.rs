//! The cells of one sheet, and which of them can be seen.

use std::collections::HashSet;

use super::Workbook;
use super::strings::{Strings, unescaped};

use crate::Damage;
use crate::builder::{Builder, Run, Style};
use crate::formats::grid::{COLUMNS, Cell, Grid, Unknown, position};
use crate::xml::{self, Element, Event};

/// A cell as the file has it.
#[derive(Default)]
struct Stored {
    kind: String,
    style: usize,
    value: String,
    has_formula: bool,
    inline: Strings,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Outside,
    Cell,
    Value,
    /// A header or a footer, which only paper shows.
    Margin,
}

pub(super) fn read(
    xml: &str,
    workbook: &Workbook,
    is_hidden: bool,
    grid: &mut Grid,
    builder: &mut Builder,
) -> Result<(), Damage> {
    let (mut merges, mut hidden_columns) = (Merges::read(xml)?, Vec::new());
    let (mut row, mut next_row, mut column, mut is_row_hidden) = (0, 0, 0, false);
    let mut stored = Stored::default();
    xml::walk(xml, Scope::Outside, |event, scope| {
        match (event, *scope) {
            (Event::Open("col", element), Scope::Outside) if is_collapsed(element, "width") => {
                let [first, last] =
                    ["min", "max"].map(|it| element.number(it).unwrap_or(1).clamp(1, COLUMNS));
                hidden_columns.resize(hidden_columns.len().max(last), false);
                hidden_columns[(first - 1).min(last)..last].fill(true);
            }
            (Event::Open("row", element), Scope::Outside) => {
                row = element.number("r").map_or(next_row, |it: u64| it.saturating_sub(1));
                (next_row, column, is_row_hidden) =
                    (row.saturating_add(1), 0, is_collapsed(element, "ht"));
            }
            (Event::Open("c", element), Scope::Outside) => {
                (row, column) =
                    element.get("r").and_then(|it| position(&it)).unwrap_or((row, column));
                let kind = element.get("t").unwrap_or_default().into();
                stored = Stored {
                    kind,
                    style: element.number("s").unwrap_or_default(),
                    ..Stored::default()
                };
                *scope = Scope::Cell;
            }
            (Event::Open("v", _), Scope::Cell) => *scope = Scope::Value,
            (Event::Open("f", _), Scope::Cell) => stored.has_formula = true,
            (Event::Text(text), Scope::Value) => stored.value.push_str(text),
            (Event::Close("c"), Scope::Cell) => {
                let cell = stored.shown(workbook)?;
                if !cell.is_empty() {
                    let is_hidden = is_hidden
                        || is_row_hidden
                        || hidden_columns.get(column) == Some(&true)
                        || merges.covers(row, column);
                    grid.write((row, column), &cell, is_hidden, builder)?;
                }
                column = column.saturating_add(1);
            }
            (event, Scope::Cell) => stored.inline.visit(&event),
            (Event::Open("headerFooter", _), Scope::Outside) => {
                grid.outside_cells(builder);
                *scope = Scope::Margin;
            }
            (Event::Text(text), Scope::Margin) => builder.write(text, Style::HIDDEN)?,
            (Event::Close(_), Scope::Margin) => builder.end_block(),
            _ => {}
        }
        Ok(())
    })
}

/// Whether a row or a column is hidden, or has no `size`.
fn is_collapsed(element: Element<'_>, size: &str) -> bool {
    element.flag("hidden") == Some(true) || element.number(size) == Some(0.0)
}

impl Stored {
    fn shown(&self, Workbook { strings, styles, is_stale }: &Workbook) -> Result<Cell, Damage> {
        let (font, value) = (styles.font(self.style), self.value.trim());
        let single =
            |text: String, style| Cell { runs: vec![Run { text, style }], ..Cell::default() };
        let has_no_result = (value.is_empty() && self.kind != "str") || (value == "0" && *is_stale);
        let runs = match &*self.kind {
            "inlineStr" if let Some(runs) = self.inline.get(0, font) => runs,
            _ if self.has_formula && has_no_result => {
                return Ok(Cell { unknown: Some(Unknown::Result), ..Cell::default() });
            }
            _ if value.is_empty() => return Ok(Cell::default()),
            "s" => (value.parse().ok().and_then(|index| strings.get(index, font)))
                .ok_or_else(|| Damage::Lacks("the text of a cell".to_owned()))?,
            "b" => return Ok(single(if value == "0" { "FALSE" } else { "TRUE" }.to_owned(), font)),
            "" | "n" if let Some(number) = value.parse().ok().filter(|it: &f64| it.is_finite()) => {
                return Ok(match styles.number(self.style, number) {
                    (Some(shown), typed) if shown.trim().is_empty() => single(typed, Style::HIDDEN),
                    (Some(shown), typed) => Cell { typed: Some(typed), ..single(shown, font) },
                    (None, typed) => {
                        Cell { unknown: Some(Unknown::Appearance), ..single(typed, font) }
                    }
                });
            }
            _ => vec![Run { text: unescaped(&self.value), style: font }],
        };
        Ok(match (styles.text(self.style, &runs), &runs[..]) {
            (Some(shown), _) if shown.is_empty() => {
                single(runs.into_iter().map(|run| run.text).collect(), Style::HIDDEN)
            }
            (Some(shown), [only]) => single(shown, only.style),
            _ => Cell { runs, ..Cell::default() },
        })
    }
}

/// Cells that are merged show only the first. The others may still hold what they had.
#[derive(Default)]
struct Merges {
    /// The first and last cell of those that begin below the row being read, the next one last.
    waiting: Vec<[(u64, usize); 2]>,
    firsts: HashSet<(u64, usize)>,
    /// For each column, the row after the last that is known to be merged.
    ends: Vec<u64>,
}

impl Merges {
    /// They are listed after the cells, so this reads only their part of `xml`.
    fn read(xml: &str) -> Result<Self, Damage> {
        let mut merges = Self::default();
        let list = xml.rfind("mergeCells>").and_then(|end| {
            let start = xml[..xml[..end].rfind("mergeCells")?].rfind('<')?;
            Some(&xml[start..end + "mergeCells>".len()])
        });
        xml::elements(list.unwrap_or_default(), |_, element| {
            let range = element.get("ref").unwrap_or_default();
            if let Some((first, last)) = range.split_once(':')
                && let Some(corners) = position(first).zip(position(last))
            {
                merges.firsts.insert(corners.0);
                merges.waiting.push(corners.into());
            }
        })?;
        merges.waiting.sort_by(|a, b| b.cmp(a));
        Ok(merges)
    }

    /// Rows must be asked about in order.
    fn covers(&mut self, row: u64, column: usize) -> bool {
        while let Some([(_, left), (bottom, right)]) =
            self.waiting.pop_if(|[(top, _), _]| *top <= row)
        {
            let end = right.min(COLUMNS - 1) + 1;
            self.ends.resize(self.ends.len().max(end), 0);
            self.ends[left.min(end)..end].fill(bottom + 1);
        }
        self.ends.get(column).is_some_and(|&end| row < end) && !self.firsts.contains(&(row, column))
    }
}
