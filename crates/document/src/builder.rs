//! Collects what a document shows and what it hides, up to the limit on size.

use crate::document::Layout;
use crate::location::Label;
use crate::marks::{BLOCK, lowered, raised};
use crate::{Damage, Document, Format, Gap, MAX_BYTES, View};

/// How much of a sheet's name or a chapter's title a label has, in characters.
pub(crate) const LONGEST_NAME: usize = 60;

/// As much of a text's formatting as changes what it says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Style {
    pub(crate) hidden: bool,
    /// It is a deletion that was made by hand.
    pub(crate) struck: bool,
    pub(crate) shift: Shift,
}

impl Style {
    pub(crate) const SHOWN: Self = Self { hidden: false, struck: false, shift: Shift::None };
    pub(crate) const HIDDEN: Self = Self { hidden: true, ..Self::SHOWN };

    pub(crate) fn is_shown(self) -> bool {
        !self.hidden && !self.struck
    }

    pub(crate) fn hidden_if(self, is_hidden: bool) -> Self {
        Self { hidden: self.hidden || is_hidden, ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shift {
    #[default]
    None,
    Raised,
    Lowered,
}

impl Shift {
    /// For text that is `offset` above the line. Less than `least` only adjusts its look.
    pub(crate) fn by(offset: f64, least: f64) -> Self {
        match offset {
            _ if offset >= least => Self::Raised,
            _ if offset <= -least => Self::Lowered,
            _ => Self::None,
        }
    }
}

/// Text in one style, for what cannot be written as soon as it is read.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) text: String,
    pub(crate) style: Style,
}

impl Run {
    /// Adds to the last run, if that has the same style.
    pub(crate) fn append(runs: &mut Vec<Self>, text: &str, style: Style) {
        match runs.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.style == style => last.text.push_str(text),
            _ => runs.push(Self { text: text.to_owned(), style }),
        }
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    visible: View,
    hidden: View,
    /// What is shown, with some of it as it was typed. It begins as a copy, when the two first differ.
    typed: Option<View>,
    number: u64,
    label: Label,
    /// Of all text and labels. A few bytes of a file can repeat a text many times.
    size: usize,
    gap: Option<Gap>,
}

impl Builder {
    /// What is written next stands in the paragraph, slide or row `number`.
    pub(crate) fn go_to(&mut self, number: u64, label: Option<String>) {
        self.size += label.as_ref().map_or(0, String::len);
        (self.number, self.label) = (number, label.map(Into::into));
    }

    /// Goes on to the title, the author and the like, which come last.
    pub(crate) fn begin_properties(&mut self) {
        self.go_to(self.number + 1, Some("its properties".to_owned()));
    }

    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// Goes on to the next paragraph or row.
    pub(crate) fn advance(&mut self) {
        self.end_block();
        self.go_to(self.number + 1, None);
    }

    /// A [`BLOCK`] in `text` ends a block.
    pub(crate) fn write(&mut self, text: &str, style: Style) -> Result<(), Damage> {
        let shifted: String;
        let text = match style.shift {
            Shift::None => text,
            shift => {
                shifted = text
                    .chars()
                    .map(if shift == Shift::Raised { raised } else { lowered })
                    .collect();
                &shifted
            }
        };
        self.spend(text)?;
        let views = match style.is_shown() {
            true => [Some(&mut self.visible), self.typed.as_mut()],
            false => [Some(&mut self.hidden), None],
        };
        views
            .into_iter()
            .flatten()
            .for_each(|view| view.push_blocks(self.number, &self.label, text));
        Ok(())
    }

    pub(crate) fn write_runs(&mut self, runs: &[Run]) -> Result<(), Damage> {
        runs.iter().try_for_each(|run| self.write(&run.text, run.style))
    }

    /// Writes a block by itself.
    pub(crate) fn write_block(&mut self, text: &str, style: Style) -> Result<(), Damage> {
        self.write(&format!("{BLOCK}{text}{BLOCK}"), style)
    }

    /// For what may also be quoted as it was typed, as 1500 for a cell that shows $1,500.00.
    pub(crate) fn write_either(&mut self, shown: &str, typed: &str) -> Result<(), Damage> {
        if shown == typed {
            return self.write(shown, Style::SHOWN);
        }
        self.spend(if shown.len() > typed.len() { shown } else { typed })?;
        let view = self.typed.get_or_insert_with(|| self.visible.clone());
        view.push_blocks(self.number, &self.label, typed);
        self.visible.push_blocks(self.number, &self.label, shown);
        Ok(())
    }

    /// Says that what is written as it was typed has markup in it.
    pub(crate) fn allow_markup(&mut self) {
        self.typed.get_or_insert_with(|| self.visible.clone()).has_markup = true;
    }

    pub(crate) fn end_block(&mut self) {
        let views = [&mut self.visible, &mut self.hidden];
        views.into_iter().chain(&mut self.typed).for_each(View::end_block);
    }

    /// The first one is kept.
    pub(crate) fn note_gap(&mut self, gap: impl FnOnce() -> Gap) {
        self.gap.get_or_insert_with(gap);
    }

    pub(crate) fn spend(&mut self, text: &str) -> Result<(), Damage> {
        self.size += text.len();
        if self.size > MAX_BYTES { Err(Damage::TooLarge) } else { Ok(()) }
    }

    pub(crate) fn finish(self, format: &'static Format) -> Document {
        let layout = Layout { alternative: self.typed, ..self.visible.into() };
        let mut document = Document::unpacked(format, layout, &self.hidden);
        document.gap = self.gap;
        document
    }
}
