//! The rows and columns of a sheet, in which a run of equal ones is written once with a count.

use std::ops::Range;

use crate::Damage;
use crate::builder::{Builder, Run, Style};
use crate::formats::grid::{COLUMNS, Cell, Grid, Unknown, as_typed, as_typed_percentage};
use crate::xml::Element;

pub(super) struct Sheet {
    grid: Grid,
    /// Where each run of columns ends, whether it is hidden, and the style of its cells.
    columns: Vec<(usize, bool, Option<String>)>,
    /// The rows that the open one stands for.
    rows: Range<u64>,
    is_row_hidden: bool,
    /// The columns that the open cell stands for.
    across: Range<usize>,
    pub(super) cell: Cell,
    has_paragraph: bool,
    /// Those of the open row.
    cells: Vec<(Range<usize>, Cell)>,
}

impl Sheet {
    pub(super) fn begin(name: &str, style: Style, builder: &mut Builder) -> Result<Self, Damage> {
        Ok(Self {
            grid: Grid::begin(name, style, builder)?,
            columns: Vec::new(),
            rows: 0..0,
            is_row_hidden: false,
            across: 0..0,
            cell: Cell::default(),
            has_paragraph: false,
            cells: Vec::new(),
        })
    }

    pub(super) fn add_columns(&mut self, element: Element<'_>) {
        let end = columns_from(self.columns.last().map_or(0, |it| it.0), element).end;
        let style = element.get("default-cell-style-name").map(Into::into);
        self.columns.push((end, is_collapsed(element), style));
    }

    pub(super) fn open_row(&mut self, element: Element<'_>) {
        let count = element.number("number-rows-repeated").unwrap_or(1);
        self.rows = self.rows.end..self.rows.end.saturating_add(count);
        (self.is_row_hidden, self.across) = (is_collapsed(element), 0..0);
    }

    /// Gives the name of the style that the cell has from its column, if it has none of its own.
    pub(super) fn open_cell(&mut self, element: Element<'_>) -> Option<&str> {
        self.across = columns_from(self.across.end, element);
        let (number, kind) = (element.number("value"), element.get("value-type"));
        let typed = match kind.as_deref() {
            Some("percentage") => number.map(as_typed_percentage),
            Some("date") => element.get("date-value").map(|it| it.replace('T', " ")),
            _ => number.map(as_typed),
        };
        let unknown =
            (kind.is_none() && element.get("formula").is_some()).then_some(Unknown::Result);
        (self.cell, self.has_paragraph) = (Cell { runs: Vec::new(), typed, unknown }, false);
        self.column(self.across.start)?.2.as_deref().filter(|_| element.get("style-name").is_none())
    }

    /// Whether it is the first of its cell.
    pub(super) fn open_paragraph(&mut self) -> bool {
        // A formula that gives an empty text has a paragraph, and no value.
        self.cell.unknown = None;
        !std::mem::replace(&mut self.has_paragraph, true)
    }

    pub(super) fn close_cell(&mut self, style: Style) {
        let mut cell = std::mem::take(&mut self.cell);
        // A library may write only the value. An empty paragraph says that its format hides it.
        if let Some(text) = cell.typed.clone().filter(|_| cell.runs.is_empty()) {
            cell.runs.push(Run { text, style: style.hidden_if(self.has_paragraph) });
        }
        if !cell.is_empty() && !self.across.is_empty() {
            self.cells.push((self.across.clone(), cell));
        }
    }

    pub(super) fn close_row(&mut self, builder: &mut Builder) -> Result<(), Damage> {
        let cells = std::mem::take(&mut self.cells);
        // A sheet often ends in a million empty rows.
        for row in self.rows.clone().take_while(|_| !cells.is_empty()) {
            for (columns, cell) in &cells {
                for column in columns.clone() {
                    let is_hidden =
                        self.is_row_hidden || self.column(column).is_some_and(|it| it.1);
                    self.grid.write((row, column), cell, is_hidden, builder)?;
                }
            }
        }
        Ok(())
    }

    /// Writes what lies over the cells.
    pub(super) fn close(&self, overlays: &[Run], builder: &mut Builder) -> Result<(), Damage> {
        self.grid.outside_cells(builder);
        builder.write_runs(overlays)
    }

    fn column(&self, index: usize) -> Option<&(usize, bool, Option<String>)> {
        self.columns.get(self.columns.partition_point(|(end, ..)| *end <= index))
    }
}

fn columns_from(start: usize, element: Element<'_>) -> Range<usize> {
    let count = element.number("number-columns-repeated").unwrap_or(1);
    start..start + count.min(COLUMNS)
}

/// Whether a row or a column is hidden, by hand or by a filter.
fn is_collapsed(element: Element<'_>) -> bool {
    element.get("visibility").is_some_and(|it| it != "visible")
}
