//! What a PDF has besides its text: where that stands, its pictures, and the XML that is attached.

use std::io::{self, Read, Write};

use document::child;
use serde::{Deserialize, Serialize};

/// On this argument, `onrecord-extraction` is the child that reads them.
pub const CHILD_VERB: &str = "internal-layout";

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct PdfFacts {
    pub(crate) cells: Vec<pdf::Cell>,
    pub(crate) has_picture: bool,
    /// Those attachments that are XML.
    pub(crate) attachments: Vec<String>,
}

pub(crate) fn read(bytes: &[u8]) -> Result<PdfFacts, child::Error> {
    child::ask(CHILD_VERB, bytes)
}

/// The body of the child process of [`read`].
pub fn serve(input: impl Read, output: impl Write) -> io::Result<()> {
    child::serve(input, output, |bytes| {
        let pdf::Contents { cells, has_picture, attachments } = pdf::contents(bytes)?;
        let texts = attachments
            .iter()
            .filter_map(|it| Some(document::decode(it, &Default::default()).ok()?.0));
        let attachments = texts.filter(|text| text.trim_start().starts_with('<')).collect();
        Ok::<_, pdf::Error>(PdfFacts { cells, has_picture, attachments })
    })
}
