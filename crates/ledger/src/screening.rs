//! Screens a source for injected instructions, and cleans its text for display.

use document::Document;
use record::Integrity;
use scanner::{Scanner, Severity};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A source's words as they may be handed on.
pub(crate) fn sanitized(text: String) -> Result<String> {
    Ok(scanner::sanitize(&Document::plain(text)).map_err(Error::unable)?.text)
}

/// The guard's verdict. It never has the source's words.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Screening {
    pub integrity: Integrity,
    pub signs: Vec<String>,
}

pub(crate) fn screen<'d>(documents: impl IntoIterator<Item = &'d Document>) -> Screening {
    let scans = documents.into_iter().map(|document| Scanner::built_in().scan(document, &[]));
    let worst = scans.max_by_key(|scan| scan.score).unwrap_or_default();
    let signs = worst.signs().into_iter().filter(|_| worst.severity() > Severity::Info);
    Screening {
        integrity: evidence::screen::integrity(worst.severity()),
        signs: signs.map(str::to_owned).collect(),
    }
}
