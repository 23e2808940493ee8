//! The text of a Word document as it reads with its tracked changes accepted.

use std::collections::{HashMap, HashSet};

use super::{PROPERTIES, equation_mark, vertical_alignment};
use super::{drawing, relationships};
use crate::Gap;
use crate::builder::{Builder, Shift, Style};
use crate::formats::{Format, Reader};
use crate::package::{self, Package};
use crate::xml::{self, Element, Event};
use crate::{Damage, Document, Unit};

/// Word Online gives it the second name.
const BODIES: [&str; 2] = ["word/document.xml", "word/document2.xml"];
/// The parts that are printed besides the body. Comments are not.
const MARGINS: [&str; 4] = ["word/footnotes", "word/endnotes", "word/header", "word/footer"];
/// Moved text, ruby notes, the second copy of a drawing, and earlier formatting.
const SKIPPED: [&str; 6] = ["moveFrom", "rt", "Fallback", "rPrChange", "pPrChange", "tabs"];

const MAX_STYLE_PASSES: usize = 8;

pub static FORMAT: Format = Format {
    name: "docx",
    unit: Unit::Paragraph,
    is_typed: false,
    reflows: true,
    reader: Reader::Package { recognizes: |package| body(package).is_some(), read },
};

fn body(package: &Package<'_>) -> Option<&'static str> {
    BODIES.into_iter().find(|name| package.has(name))
}

pub fn resembles(bytes: &[u8]) -> bool {
    bytes.starts_with(package::SIGNATURE)
        && Package::open(bytes).is_ok_and(|it| body(&it).is_some())
}

/// The bytes of each picture.
pub fn media(bytes: &[u8]) -> Result<Vec<Vec<u8>>, Damage> {
    let mut package = Package::open(bytes)?;
    let names = package.names().into_iter().filter(|name| name.starts_with("word/media/"));
    names.map(|name| package.unpack(&name)).collect()
}

fn read(package: &mut Package<'_>) -> Result<Document, Damage> {
    let mut writer = Writer::default();
    let (styles, body) =
        (package.text_if_any("word/styles.xml")?, body(package).unwrap_or(BODIES[0]));
    // A style may be based on a later one, so they are read until they settle.
    for _ in 0..MAX_STYLE_PASSES {
        let before = writer.styles.clone();
        writer.read(&styles)?;
        if writer.styles == before {
            break;
        }
    }
    writer.read(&package.text(body)?)?;
    for name in package.names() {
        if name.ends_with(".xml") && MARGINS.iter().any(|start| name.starts_with(start)) {
            writer.read(&package.text(&name)?)?;
        }
    }
    let mut builder = writer.builder;
    builder.advance();
    let links = relationships(package, body)?.into_iter();
    let (shown, hidden): (Vec<_>, Vec<_>) =
        links.partition(|it| writer.shown_drawings.contains(&it.id));
    drawing::read_linked(package, &shown, false, &mut builder)?;
    drawing::read_linked(package, &hidden, true, &mut builder)?;
    package.hide("word/comments.xml", &["p"], &mut builder)?;
    package.write_properties(PROPERTIES, &mut builder)?;
    Ok(builder.finish(&FORMAT))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Markup,
    Text,
    Deleted,
    Skipped,
}

#[derive(Default)]
struct Writer {
    builder: Builder,
    /// By id.
    styles: HashMap<String, Style>,
    /// The id of the style that is being defined.
    defining: Option<String>,
    /// What the paragraph's style gives its runs.
    paragraph: Style,
    run: Style,
    /// The ids of the links to charts and SmartArt that are neither deleted nor hidden.
    shown_drawings: HashSet<String>,
}

impl Writer {
    fn read(&mut self, xml: &str) -> Result<(), Damage> {
        xml::walk(xml, Scope::Markup, |event, scope| {
            match (event, *scope) {
                (Event::Text(text), Scope::Text) => self.write(text)?,
                (Event::Text(text), Scope::Deleted) => self.builder.write(text, Style::HIDDEN)?,
                (Event::Text(_), _) | (_, Scope::Deleted | Scope::Skipped) => {}
                (Event::Open(name, _), _) if SKIPPED.contains(&name) => *scope = Scope::Skipped,
                (Event::Open("del", _), _) => *scope = Scope::Deleted,
                (Event::Open("t", _), _) => *scope = Scope::Text,
                (Event::Open(name, element), _) => self.open(name, element)?,
                (Event::Close("d"), _) => self.write(")")?,
                (Event::Close("p"), _) => self.builder.end_block(),
                (Event::Close("style"), _) => {
                    self.styles.extend(self.defining.take().map(|id| (id, self.run)));
                }
                (Event::Close(_), _) => {}
            }
            Ok(())
        })
    }

    fn open(&mut self, name: &str, element: Element<'_>) -> Result<(), Damage> {
        let named_style =
            || element.get("val").and_then(|id| self.styles.get(&*id).copied()).unwrap_or_default();
        let is_on = || element.flag("val").unwrap_or(true);
        match name {
            "style" => {
                (self.defining, self.run) = (element.get("styleId").map(Into::into), Style::SHOWN)
            }
            "p" => {
                self.builder.advance();
                self.paragraph = Style::SHOWN;
            }
            "pStyle" => self.paragraph = Style { shift: Shift::None, ..named_style() },
            "r" => self.run = self.paragraph,
            "rStyle" | "basedOn" => {
                let Style { hidden, struck, shift, .. } = named_style();
                self.run = Style {
                    struck: self.run.struck || struck,
                    shift,
                    ..self.run.hidden_if(hidden)
                };
            }
            "chart" | "relIds" if self.run.is_shown() => self
                .shown_drawings
                .extend(element.relationship().or_else(|| element.get("dm")).map(Into::into)),
            "altChunk" => {
                self.builder.note_gap(|| Gap::Part("a document that is inserted in it".to_owned()))
            }
            "vanish" => self.run.hidden = is_on(),
            "strike" => self.run.struck = is_on(),
            "dstrike" => self.run.struck |= is_on(),
            "vertAlign" => self.run.shift = vertical_alignment(element),
            // In half points.
            "position" => match Shift::by(element.number("val").unwrap_or_default(), 4.0) {
                Shift::None => {}
                shift => self.run.shift = shift,
            },
            "docPr" if let Some(description) = element.get("descr") => {
                self.builder.write_block(&description, Style::HIDDEN)?
            }
            "tab" | "ptab" => self.write("\t")?,
            "br" | "cr" => self.write("\n")?,
            "noBreakHyphen" => self.write("\u{2011}")?,
            "softHyphen" => self.write("\u{ad}")?,
            // A symbol's meaning depends on its font, and it may be a sign.
            "sym" => self.write("\u{fffd}")?,
            _ if let Some(mark) = equation_mark(name) => self.write(mark)?,
            _ => {}
        }
        Ok(())
    }

    fn write(&mut self, text: &str) -> Result<(), Damage> {
        self.builder.write(text, self.run)
    }
}
