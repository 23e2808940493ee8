//! How each cell shows its value: its font, and its format for numbers and dates.

use std::cell::OnceCell;
use std::collections::HashMap;

use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use crate::Damage;
use crate::builder::Style;
use crate::formats::grid::{as_typed, as_typed_percentage};
use crate::formats::ooxml::vertical_alignment;
use crate::xml::{self, Event};

/// Excel's own limit, in characters.
const LONGEST_CODE: usize = 255;
/// The last day that Excel can show.
const LAST_DAY: f64 = 2_958_465.0;

#[derive(Default)]
pub(super) struct Styles {
    fonts: Vec<Style>,
    /// By id. Each is parsed when a cell first needs it.
    formats: HashMap<u32, (String, OnceCell<Option<NumberFormat>>)>,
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
        let parse = || NumberFormat::parse(code).ok();
        parsed.get_or_init(|| (code.chars().count() <= LONGEST_CODE).then(parse)?).as_ref()
    }

    /// A number as the cell shows it, and as it was typed.
    pub(super) fn number(&self, cell_style: usize, number: f64) -> (String, String) {
        let Some(format) = self.format(cell_style) else {
            let typed = as_typed(number);
            // The general format has room for eleven characters.
            let shown =
                (typed.len() > 11).then(|| ssfmt::format(number, "General", &self.options).ok());
            return (shown.flatten().unwrap_or_else(|| typed.clone()), typed);
        };
        let typed = match () {
            () if format.is_percentage() => as_typed_percentage(number),
            () if !format.is_date_format() => as_typed(number),
            () if !(0.0..=LAST_DAY).contains(&number) => {
                return (as_typed(number), as_typed(number));
            }
            () => {
                let code = match (number.trunc() == 0.0, number.fract() == 0.0) {
                    (true, _) => "hh:mm:ss",
                    (_, true) => "yyyy-mm-dd",
                    _ => "yyyy-mm-dd hh:mm:ss",
                };
                ssfmt::format(number, code, &self.options).unwrap_or_default()
            }
        };
        (format.try_format(number, &self.options).unwrap_or_else(|_| typed.clone()), typed)
    }

    /// Whether the format shows nothing for this number, or for any text, as `;;;` does. Its
    /// sections are for positive numbers, negative ones, zero and text.
    pub(super) fn hides(&self, cell_style: usize, number: Option<f64>) -> bool {
        let section = match number {
            Some(0.0) => 2,
            Some(number) => usize::from(number < 0.0),
            None => 3,
        };
        let code = self
            .cells
            .get(cell_style)
            .and_then(|(_, id)| self.formats.get(id))
            .map_or("", |it| &it.0);
        // A condition, or a semicolon within quotation marks, gives the sections another meaning.
        let is_plain = || {
            !code.contains(['<', '>', '='])
                && !code.split('"').skip(1).step_by(2).any(|it| it.contains(';'))
        };
        code.len() <= LONGEST_CODE
            && code.contains(';')
            && code.split(';').nth(section) == Some("")
            && is_plain()
    }
}

/// Those that depend on the reader's country are given as in the United States.
fn built_in(id: u32) -> Option<&'static str> {
    match id {
        5 | 6 => Some("$#,##0_);($#,##0)"),
        7 | 8 => Some("$#,##0.00_);($#,##0.00)"),
        14 => Some("m/d/yyyy"),
        22 => Some("m/d/yyyy h:mm"),
        // Dates and times in the scripts of East Asia.
        27..=31 | 36 | 50..=58 => Some("yyyy-mm-dd"),
        32..=35 => Some("h:mm:ss"),
        41 | 42 => ssfmt::format_code_from_id(37),
        43 | 44 => ssfmt::format_code_from_id(39),
        _ => ssfmt::format_code_from_id(id),
    }
}
