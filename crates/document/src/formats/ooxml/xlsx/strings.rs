//! The texts of cells, which a workbook keeps in one table or in each cell.

use std::ops::Range;

use regex::{Captures, Regex};
use text::static_regex;

use crate::Damage;
use crate::builder::{Run, Style};
use crate::formats::ooxml::vertical_alignment;
use crate::xml::{self, Event};

static_regex! {
    /// How Excel writes a character that XML cannot hold.
    static ESCAPE: Regex = Regex::new("_x([0-9A-Fa-f]{4})_");
}

#[derive(Default)]
pub(super) struct Strings {
    text: String,
    /// Where in `text` each run is, and its style unless it has the cell's.
    runs: Vec<(Range<usize>, Option<Style>)>,
    /// Where in `runs` each string ends.
    ends: Vec<usize>,
    style: Option<Style>,
    /// Where in `text` the open run begins.
    start: Option<usize>,
    /// Within a Japanese text's reading, which is not shown.
    in_reading: bool,
}

impl Strings {
    pub(super) fn read(xml: &str) -> Result<Self, Damage> {
        let mut strings = Self::default();
        xml::walk(xml, (), |event, ()| {
            strings.visit(&event);
            Ok(())
        })?;
        Ok(strings)
    }

    pub(super) fn visit(&mut self, event: &Event<'_>) {
        match (event, &mut self.style) {
            (Event::Open("rPh", _), _) => self.in_reading = true,
            (Event::Close("rPh"), _) => self.in_reading = false,
            (Event::Open("rPr", _), style) => *style = Some(Style::SHOWN),
            (Event::Open("strike", it), Some(style)) => {
                style.struck = it.flag("val").unwrap_or(true)
            }
            (Event::Open("vertAlign", it), Some(style)) => style.shift = vertical_alignment(*it),
            (Event::Open("t", _), _) if !self.in_reading => self.start = Some(self.text.len()),
            (Event::Text(text), _) if self.start.is_some() => self.text.push_str(text),
            (Event::Close("t"), style) if let Some(start) = self.start.take() => {
                self.runs.push((start..self.text.len(), style.take()));
            }
            (Event::Close("si" | "is"), _) => self.ends.push(self.runs.len()),
            _ => {}
        }
    }

    /// The string `index`, in a cell of this style.
    pub(super) fn get(&self, index: usize, cell: Style) -> Option<Vec<Run>> {
        let end = *self.ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        let runs = self.runs[start..end].iter().filter(|(range, _)| !range.is_empty());
        let run = |(range, style): &(Range<usize>, Option<Style>)| Run {
            text: unescaped(&self.text[range.clone()]),
            style: style.unwrap_or(cell),
        };
        Some(runs.map(run).collect())
    }
}

pub(super) fn unescaped(text: &str) -> String {
    let character = |escape: &Captures<'_>| {
        let code = u32::from_str_radix(&escape[1], 16).ok().and_then(char::from_u32);
        code.map_or_else(|| escape[0].to_owned(), String::from)
    };
    if text.contains("_x") { ESCAPE.replace_all(text, character).into() } else { text.to_owned() }
}
