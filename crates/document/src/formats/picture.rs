//! Pictures, which have words only for OCR.

use super::{Format, Reader};
use crate::{ReadError, Unit};

/// It is not in the table, since nothing is read as a picture unless OCR is asked for.
pub(crate) static FORMAT: Format = Format {
    name: "picture",
    unit: Unit::Page,
    is_typed: false,
    reflows: true,
    reader: Reader::Container {
        recognizes: |bytes, _| is_for_ocr(bytes),
        read: |_, _| Err(ReadError::NotText(super::Unsupported::Picture)),
    },
};

pub fn is_png_or_jpeg(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG\r\n\x1a\n") || bytes.starts_with(b"\xff\xd8\xff")
}

/// Whether it is a PNG, JPEG, TIFF or WebP. Tesseract must be given nothing else, and nothing too
/// short for it to tell: what it does not know for a picture it takes for a list of files and URLs.
pub fn is_for_ocr(bytes: &[u8]) -> bool {
    let is_tiff = bytes.starts_with(b"II*\0") || bytes.starts_with(b"MM\0*");
    let is_webp = bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP");
    bytes.len() > 16 && (is_png_or_jpeg(bytes) || is_tiff || is_webp)
}
