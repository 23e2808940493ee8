//! The core's command lines, and the files that the binaries carry.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

pub mod bundle;
pub mod catalogue;
pub mod commands;
pub mod products;
pub mod schemas;

use std::process::ExitCode;

/// A binary that reads documents starts itself again to parse a PDF or to run OCR, and so calls this first.
pub fn as_document_reader() -> Option<ExitCode> {
    command::as_child(document::formats::pdf::CHILD_VERB, |input, out| pdf::serve(input, out))
        .or_else(|| {
            command::as_child(document::ocr::CHILD_VERB, |input, out| pdf::serve_ocr(input, out))
        })
}
