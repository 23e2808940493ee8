//! The text of a PDF, from the place, size and paint of its glyphs. This runs in a child process,
//! and is a crate of its own so that what only handles documents need not build a PDF parser.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod canvas;
mod contents;
mod form;
mod layout;
mod ocr;
mod raster;

use std::io::{self, Read, Write};

use document::child;
use document::formats::pdf::Page;
use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::object::dict::keys;
use hayro_interpret::hayro_syntax::object::{self, Array, Dict};
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};

pub use self::contents::{Cell, Contents, contents};
pub use self::ocr::serve_ocr;
pub use self::raster::{Grey, outer_pages};

const MAX_PAGES: usize = 10_000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is cut off; download or save it again")]
    CutOff,
    #[error("it is encrypted; save a copy without the password")]
    Encrypted,
    #[error("it is broken; open it in a viewer, and save it as a new PDF")]
    Broken,
    #[error("it has more than the limit of {MAX_PAGES} pages")]
    TooManyPages,
}

/// Reads a PDF from `input`, and writes its pages for the parent process.
pub fn serve(input: impl Read, output: impl Write) -> io::Result<()> {
    child::serve(input, output, pages)
}

fn open(bytes: Vec<u8>) -> Result<Pdf, Error> {
    // The parser would repair a file that is cut off, and lose its last pages in silence.
    let end = memchr::memmem::rfind(&bytes, b"%%EOF");
    if end.is_none_or(|end| memchr::memmem::find(&bytes[end..], b" obj").is_some()) {
        return Err(Error::CutOff);
    }
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Error::Encrypted,
        LoadPdfError::Invalid => Error::Broken,
    })?;
    if pdf.pages().len() > MAX_PAGES {
        return Err(Error::TooManyPages);
    }
    Ok(pdf)
}

fn pages(bytes: Vec<u8>) -> Result<Vec<Page>, Error> {
    let (pdf, cache) = (open(bytes)?, InterpreterCache::new());
    let about = pdf.metadata();
    let mut about = Vec::from_iter(
        [&about.title, &about.author, &about.subject, &about.keywords]
            .into_iter()
            .flatten()
            .map(|it| text_string(it)),
    );
    let pages = pdf.pages().iter().map(|page| {
        let canvas::Drawing { marks, unseen, sizeless, complete, has_picture } =
            canvas::draw(page, &cache);
        let height = page.render_dimensions().1.into();
        let (text, number) = layout::text(marks, height);
        let annotations = page
            .raw()
            .get::<Array<'_>>(keys::ANNOTS)
            .into_iter()
            .flat_map(|all| all.iter::<Dict<'_>>().collect::<Vec<_>>());
        let notes = annotations.filter_map(|note| {
            Some(text_string(note.get::<object::String<'_>>(keys::CONTENTS)?.as_bytes()))
        });
        let unseen = [layout::text(unseen, height).0, sizeless]
            .into_iter()
            .chain(notes)
            .chain(std::mem::take(&mut about));
        Page {
            text,
            number,
            unseen: Vec::from_iter(unseen.filter(|part| !part.trim().is_empty())).join("\n"),
            complete,
            has_picture,
        }
    });
    Ok(pages.collect())
}

/// A string outside a page: Unicode with its mark, or else an encoding that is close to Latin-1.
fn text_string(bytes: &[u8]) -> String {
    encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned()
}
