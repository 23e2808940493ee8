//! The child process that hands a picture, or the painted pages of a PDF, to tesseract.

use std::io::{self, Read, Write};

use document::child;
use document::formats::picture::is_for_ocr;
use document::ocr::{self, Page, Request, run_tesseract};
use hayro_interpret::InterpreterCache;

use crate::raster::{self, Layers};

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Pdf(#[from] crate::Error),
    #[error(transparent)]
    Ocr(#[from] ocr::Error),
}

pub fn serve_ocr(input: impl Read, output: impl Write) -> io::Result<()> {
    child::serve_with(input, output, recognize)
}

fn recognize(Request { language, pages }: Request, bytes: Vec<u8>) -> Result<Vec<Page>, Error> {
    if is_for_ocr(&bytes) {
        return Ok(run_tesseract(&bytes, &language)?);
    }
    let (pdf, cache) = (crate::open(bytes)?, InterpreterCache::new());
    let mut recognized = Vec::new();
    for wanted in pages {
        let layers = if wanted.only_pictures { Layers::Pictures } else { Layers::All };
        let painted =
            pdf.pages().get(wanted.index).and_then(|page| raster::paint(page, layers, &cache));
        let raster::Grey { width, height, pixels } = painted.ok_or(crate::Error::Broken)?;
        let portable_graymap =
            [format!("P5\n{width} {height}\n255\n").into_bytes(), pixels].concat();
        recognized.extend(run_tesseract(&portable_graymap, &language)?.pop());
    }
    Ok(recognized)
}
