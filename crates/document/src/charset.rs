//! Decodes a document in the encoding that its reply or its markup declares.

use std::borrow::Cow;

use regex::bytes::Regex;
use text::{Encoding, Labels, static_regex};

static_regex! {
    static DECLARATION: Regex =
        Regex::new(r#"(?i-u)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?\s*([\w:.-]+)"#);
}

pub fn decode(bytes: &[u8], labels: &Labels) -> Result<(String, Encoding), text::Error> {
    // Most text is UTF-8, whose declaration does not count, and need not be looked for.
    let may_count = || !text::is_plain(bytes) || bytes.contains(&0x1b);
    let in_markup = || Some(may_count().then(|| DECLARATION.captures(bytes))??.get(1)?.as_bytes());
    text::decode(bytes, labels.charset.as_deref().map(str::as_bytes).or_else(in_markup))
}

/// For a format that names its own encodings, in case an editor has saved it with a byte order mark.
pub(crate) fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, length)) if encoding == encoding_rs::UTF_8 => bytes[length..].into(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

/// The text of such a file, of which a part may be binary.
pub(crate) fn as_typed(bytes: &[u8]) -> String {
    text::decode(bytes, None)
        .map_or_else(|_| String::from_utf8_lossy(bytes).replace('\0', ""), |it| it.0)
}
