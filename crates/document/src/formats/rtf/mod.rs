//! Rich Text Format, as it reads with its tracked changes accepted.

mod fonts;
mod interpreter;

use text::Labels;

use self::interpreter::{Mode, interpret};
use super::{Format, Reader, is_blank, opens_with};
use crate::builder::Builder;
use crate::charset::{as_typed, without_bom};
use crate::marks::BLOCK;
use crate::{Damage, Document, Gap, ReadError, Unit};

pub(super) static FORMAT: Format = Format {
    name: "rtf",
    unit: Unit::Paragraph,
    is_typed: true,
    reflows: true,
    reader: Reader::Container { recognizes, read },
};

fn recognizes(bytes: &[u8], labels: &Labels) -> bool {
    opens_with(bytes, r"{\rtf") || (labels.has_extension(&["rtf"]) && is_blank(bytes))
}

fn read(bytes: &[u8], _: &Labels) -> Result<Document, ReadError> {
    if is_blank(bytes) {
        return Ok(super::empty(&FORMAT));
    }
    let content = unpack(&without_bom(bytes)).map_err(|damage| damage.of(FORMAT.name));
    Ok(Document::new(&FORMAT, as_typed(bytes)).with_content(content))
}

pub(super) fn unpack(rtf: &[u8]) -> Result<Document, Damage> {
    let (content, mut builder) = (interpret(rtf, Mode::Text)?, Builder::default());
    builder.advance();
    for run in content.body.iter().chain(&content.asides) {
        for piece in run.text.split_inclusive(BLOCK) {
            builder.write(piece, run.style)?;
            if piece.ends_with(BLOCK) && !run.style.hidden {
                builder.advance();
            }
        }
    }
    if content.has_more {
        builder.note_gap(|| Gap::Part("what follows the closing brace of the document".to_owned()));
    }
    Ok(builder.finish(&FORMAT))
}

/// The page that Outlook has wrapped in RTF, if that is what this is.
pub(super) fn wrapped_html(rtf: &[u8]) -> Result<Option<String>, Damage> {
    if !declares(rtf, r"\fromhtml") {
        return Ok(None);
    }
    Ok(Some(interpret(rtf, Mode::Html)?.body.into_iter().map(|run| run.text).collect()))
}

/// Whether the header has this control word.
pub(super) fn declares(rtf: &[u8], word: &str) -> bool {
    memchr::memmem::find(&rtf[..rtf.len().min(200)], word.as_bytes()).is_some()
}
