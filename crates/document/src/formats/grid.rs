//! The cells of a spreadsheet, as a block for each row and a label for each cell.

use diagnostics::wording::shortened;

use crate::builder::{Builder, LONGEST_NAME, Run, Style};
use crate::marks::{BLOCK, UNREAD};
use crate::{Damage, Gap};

/// As in Excel and LibreOffice.
pub(super) const COLUMNS: usize = 16_384;

#[derive(Clone, Default)]
pub(super) struct Cell {
    pub(super) runs: Vec<Run>,
    /// A number or a date as it was typed, before it was formatted.
    pub(super) typed: Option<String>,
    pub(super) unknown: Option<Unknown>,
}

/// What the file does not tell of a cell.
#[derive(Clone, Copy)]
pub(super) enum Unknown {
    /// It has a formula, and the program that wrote the file did not work it out.
    Result,
    /// Its format is one that is not known here, so its text is as it was typed.
    Appearance,
}

impl Cell {
    pub(super) fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.unknown.is_none()
    }
}

/// The sheet that is being written.
#[derive(Default)]
pub(super) struct Grid {
    name: String,
    row: Option<u64>,
}

impl Grid {
    pub(super) fn begin(name: &str, style: Style, builder: &mut Builder) -> Result<Self, Damage> {
        let grid = Self { name: shortened(name, LONGEST_NAME).into_owned(), row: None };
        // No quotation runs from one sheet into the next.
        builder.write_block(&UNREAD.to_string(), style)?;
        grid.outside_cells(builder);
        builder.write_block(name, style)?;
        Ok(grid)
    }

    /// What is written next is on the sheet, and in no cell.
    pub(super) fn outside_cells(&self, builder: &mut Builder) {
        builder.advance();
        builder.go_to(builder.number(), Some(format!("sheet {}", self.name)));
    }

    /// `row` and `column` count from 0.
    pub(super) fn write(
        &mut self,
        (row, column): (u64, usize),
        cell: &Cell,
        is_hidden: bool,
        builder: &mut Builder,
    ) -> Result<(), Damage> {
        if self.row.replace(row) != Some(row) {
            builder.advance();
        }
        let label =
            format!("sheet {}, cell {}{}", self.name, letters(column), row.saturating_add(1));
        match cell.unknown.filter(|_| !is_hidden) {
            Some(Unknown::Result) => {
                builder.note_gap(|| Gap::NotCalculated(label.clone()));
                builder.write(&format!("{UNREAD}\t"), Style::SHOWN)?;
            }
            Some(Unknown::Appearance) => builder.note_gap(|| Gap::NumberFormat(label.clone())),
            None => {}
        }
        builder.go_to(builder.number(), Some(label));
        // Its label counts towards the limit, even if it has no text.
        builder.spend("")?;
        let mut styles = [None; 2];
        for Run { text, style } in &cell.runs {
            let (text, style) = (text.replace(BLOCK, " "), style.hidden_if(is_hidden));
            match cell.typed.as_ref().filter(|_| style.is_shown() && cell.runs.len() == 1) {
                Some(typed) => builder.write_either(text.trim(), typed)?,
                None => builder.write(&text, style)?,
            }
            styles[usize::from(style.is_shown())] = Some(style);
        }
        styles.into_iter().flatten().try_for_each(|style| builder.write("\t", style))
    }
}

/// `A` for 0, and `AA` for 26.
fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    (column / 26).checked_sub(1).map_or_else(String::new, letters) + last.encode_utf8(&mut [0; 4])
}

/// The row and the column of `B7`, from 0.
pub(super) fn position(reference: &str) -> Option<(u64, usize)> {
    let (letters, digits) = reference.split_at(reference.find(|c: char| c.is_ascii_digit())?);
    let column = letters.chars().try_fold(0_usize, |column, letter| {
        column.checked_mul(26)?.checked_add(letter.to_digit(36)?.checked_sub(9)? as usize)
    });
    Some((digits.parse::<u64>().ok()?.checked_sub(1)?, column?.checked_sub(1)?))
}

/// A number as the formula bar has it: to 15 digits, so that 0.1 + 0.2 is 0.3.
pub(super) fn as_typed(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

pub(super) fn as_typed_percentage(fraction: f64) -> String {
    as_typed(fraction * 100.0) + "%"
}
