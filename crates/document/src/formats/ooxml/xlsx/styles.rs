//! How each cell shows its value: its font, and its format for numbers and dates.

use std::cell::OnceCell;
use std::collections::HashMap;

use ssfmt::{DateSystem, FormatOptions};

use super::number_format::{NumberFormat, built_in, general};
use crate::Damage;
use crate::builder::{Run, Style};
use crate::formats::ooxml::vertical_alignment;
use crate::xml::{self, Event};

#[derive(Default)]
pub(super) struct Styles {
    fonts: Vec<Style>,
    /// By id. Each is parsed when a cell first needs it.
    formats: HashMap<u32, (String, OnceCell<NumberFormat>)>,
    /// The font and the id of the format, for each style of cell.
    cells: Vec<(usize, u32)>,
    options: FormatOptions,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
    Other,
    Formats,
    Fonts,
    Cells,
}

impl Styles {
    pub(super) fn read(xml: &str, counts_from_1904: bool) -> Result<Self, Damage> {
        let mut styles = Self::default();
        if counts_from_1904 {
            styles.options.date_system = DateSystem::Date1904;
        }
        styles
            .formats
            .extend((1..60).filter_map(|id| Some((id, (built_in(id)?.into(), OnceCell::new())))));
        xml::walk(xml, Table::Other, |event, table| {
            let Event::Open(name, element) = event else { return Ok(()) };
            match (name, *table, styles.fonts.last_mut()) {
                ("numFmts", ..) => *table = Table::Formats,
                ("fonts", ..) => *table = Table::Fonts,
                ("cellXfs", ..) => *table = Table::Cells,
                ("numFmt", Table::Formats, _) => {
                    let code = element.get("formatCode").map(|code| (code.into(), OnceCell::new()));
                    styles.formats.extend(element.number("numFmtId").zip(code));
                }
                ("font", Table::Fonts, _) => styles.fonts.push(Style::SHOWN),
                ("strike", Table::Fonts, Some(font)) => {
                    font.struck = element.flag("val").unwrap_or(true)
                }
                ("vertAlign", Table::Fonts, Some(font)) => font.shift = vertical_alignment(element),
                ("xf", Table::Cells, _) => styles.cells.push((
                    element.number("fontId").unwrap_or_default(),
                    element.number("numFmtId").unwrap_or_default(),
                )),
                _ => {}
            }
            Ok(())
        })?;
        Ok(styles)
    }

    pub(super) fn font(&self, cell_style: usize) -> Style {
        let font = self.cells.get(cell_style).and_then(|&(font, _)| self.fonts.get(font));
        font.copied().unwrap_or_default()
    }

    /// `None` for the general format.
    fn format(&self, cell_style: usize) -> Option<&NumberFormat> {
        let (code, parsed) = self.formats.get(&self.cells.get(cell_style)?.1)?;
        (!code.eq_ignore_ascii_case("general"))
            .then(|| parsed.get_or_init(|| NumberFormat::new(code)))
    }

    /// A number as the cell shows it, if that is known, and as it was typed.
    pub(super) fn number(&self, cell_style: usize, number: f64) -> (Option<String>, String) {
        let Some(format) = self.format(cell_style) else {
            let (shown, typed) = general(number, &self.options);
            return (Some(shown), typed);
        };
        (format.shown(number, &self.options), format.typed(number, &self.options))
    }

    /// `None` if the cell shows the text as it is.
    pub(super) fn text(&self, cell_style: usize, runs: &[Run]) -> Option<String> {
        let format = self.format(cell_style)?;
        format.shown_text(&runs.iter().map(|run| &*run.text).collect::<String>(), &self.options)
    }
}
