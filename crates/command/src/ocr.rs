//! The options of a command that can read pictures.

use clap::Args;
use document::ocr::Language;

#[derive(Clone, Debug, Default, Args)]
pub struct Ocr {
    /// Read the words in pictures and scanned pages, with the tesseract program
    #[arg(long)]
    ocr: bool,
    /// Their language, as tesseract names it, such as deu or deu+fra [default: eng]
    #[arg(long, value_name = "CODE", requires = "ocr")]
    ocr_language: Option<Language>,
}

impl Ocr {
    /// `None` unless OCR was asked for.
    pub fn language(&self) -> Option<Language> {
        self.ocr.then(|| self.ocr_language.clone().unwrap_or_default())
    }
}
