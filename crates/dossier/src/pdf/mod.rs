//! A brief on A4. The same brief and the same fonts give the same bytes.

mod embed;
mod fonts;
mod layout;
mod typeset;

use self::fonts::Fonts;
use self::layout::{Block, Cell, Decoration, Layout};
use self::typeset::{Colour, Span, Style};
use crate::brief::{Line, Reference, Section, Topic};
use crate::{Brief, Error, Fault, Result};

const INK: Colour = [0x1c, 0x21, 0x27];
const SOFT: Colour = [0x57, 0x60, 0x6a];
const LINK: Colour = [0x1b, 0x4f, 0x8a];
const ALARM: Colour = [0x9a, 0x52, 0x00];

const BODY: Style = Style { size: 9.5, is_bold: false, colour: INK };
const STRONG: Style = Style { is_bold: true, ..BODY };
const SMALL: Style = Style { size: 8.0, ..BODY };
const ASIDE: Style = Style { colour: SOFT, ..SMALL };
const CITE: Style = Style { colour: LINK, ..SMALL };

/// In points.
const LABEL_WIDTH: f32 = 96.0;
const NUMBER_WIDTH: f32 = 24.0;

#[derive(Debug)]
pub(crate) struct Pdf {
    pub bytes: Vec<u8>,
    /// No font on this machine draws these. They are boxes on the page, and intact in its text.
    pub undrawn: String,
}

impl Brief {
    pub(crate) fn pdf(&self) -> Result<Pdf> {
        let mut blocks = self.header();
        blocks.extend(self.sections.iter().flat_map(section));
        if !self.sources.is_empty() {
            blocks.push(heading("Sources", LINK));
        }
        blocks.extend(self.sources.iter().flat_map(reference));
        blocks.push(Block { above: 16.0, ..Block::of(0.0, [ASIDE.on(self.notice)]) });

        let fonts = Fonts::for_text(&String::from_iter(blocks.iter().flat_map(Block::texts)))
            .ok_or_else(|| Error::unable(Fault::BuiltInFont))?;
        let mut sheets = Layout::new(&fonts);
        blocks.iter().for_each(|block| sheets.place(block));
        let (name, day) = (&self.subject.name, self.taken.day());
        let footer = |page, of| ASIDE.on(format!("{name} · {day} · page {page} of {of}"));
        let bytes = sheets
            .bind(&format!("{name}: brief"), footer)
            .map_err(|why| Error::Unable(Fault::Font(why)))?;
        Ok(Pdf { bytes, undrawn: fonts.undrawn() })
    }

    fn header(&self) -> Vec<Block> {
        let site = self.subject.site.as_ref().map(|site| format!(" · {site}")).unwrap_or_default();
        let warning = self
            .warning
            .as_ref()
            .map(|it| Block::of(0.0, [Style { colour: ALARM, ..STRONG }.on(it)]));
        let lead =
            [Style { size: 11.0, ..BODY }.on(&self.one_line.text), CITE.on(self.one_line.marks())];
        let top = [
            Block::of(0.0, [Style { size: 21.0, ..STRONG }.on(&self.subject.name)]),
            Block::of(0.0, [ASIDE.on(format!("{}{site}", self.dateline))]),
            Block::of(0.0, [STRONG.on("Purpose: "), BODY.on(&self.purpose)]),
        ];
        let lead = Block {
            above: 16.0,
            below: 6.0,
            ornament: Some(Decoration::Wash),
            ..Block::of(9.0, lead)
        };
        top.into_iter().chain(warning).chain([lead]).collect()
    }
}

fn heading(text: &str, colour: Colour) -> Block {
    let spans = [Style { size: 11.0, colour, ..STRONG }.on(text)];
    Block {
        above: 13.0,
        below: 4.0,
        keeps_with_next: true,
        ornament: Some(Decoration::Rule),
        ..Block::of(0.0, spans)
    }
}

fn section(section: &Section) -> impl Iterator<Item = Block> {
    let row = |line: &Line| {
        let remark = line.remark.as_ref().map(|it| format!("  {it}")).unwrap_or_default();
        let label =
            Cell { indent: 0.0, spans: vec![Style { colour: SOFT, ..BODY }.on(&line.label)] };
        Block {
            label: Some(label),
            ..Block::of(LABEL_WIDTH, [BODY.on(&line.text), CITE.on(line.marks()), ASIDE.on(remark)])
        }
    };
    let colour = if section.topic == Topic::Contested { ALARM } else { LINK };
    [heading(section.heading, colour)].into_iter().chain(section.lines.iter().map(row))
}

fn reference(reference: &Reference) -> Vec<Block> {
    let Reference { number, source, particulars, quotations } = reference;
    let line =
        |span: Span| Block { above: 0.0, keeps_with_next: true, ..Block::of(NUMBER_WIDTH, [span]) };
    let title = source.title.as_ref().map(|title| line(STRONG.on(title)));
    let address = Block { link: Some(source.url.clone()), ..line(CITE.on(source.url.as_str())) };
    let mut blocks =
        Vec::from_iter(title.into_iter().chain([address, line(ASIDE.on(particulars))]));
    blocks[0].label = Some(Cell {
        indent: 0.0,
        spans: vec![Style { colour: LINK, ..BODY }.on(format!("[{number}]"))],
    });
    blocks[0].above = 7.0;
    let quoted = |text| Block {
        ornament: Some(Decoration::Bar),
        ..Block::of(NUMBER_WIDTH + 7.0, [SMALL.on(text)])
    };
    blocks.into_iter().chain(quotations.iter().map(quoted)).collect()
}
