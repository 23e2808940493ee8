//! The guard at work: its settings and state, the three gates, canaries, alerts and the service.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod alert;
mod cli;
mod config;
mod error;
mod gates;
mod guard;
mod notify;
mod scan;
mod service;
mod sources;
mod store;
mod sweep;
mod unit;

use std::path::Path;

pub(crate) use error::{BadRequest, Error, Fault, NoAnswer};
pub(crate) use guard::{Guard, Screening, Sign};

pub use self::cli::Cli;

/// Of all JSON that it writes. It is raised only when a member is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// An object, with its format's number before its own members.
#[derive(Debug, serde::Serialize)]
pub struct Versioned<T> {
    format_version: u32,
    #[serde(flatten)]
    members: T,
}

impl<T> Versioned<T> {
    pub fn of(members: T) -> Self {
        Self { format_version: FORMAT_VERSION, members }
    }
}

/// A request, as a body or as a file that an editor saved.
pub fn parse<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    let invalid = |why: String| Error::Invalid(BadRequest::Malformed(why));
    let mut decoded = String::new();
    let json = match str::from_utf8(bytes) {
        Ok(json) if !json.contains('\0') => json.trim_start_matches('\u{feff}'),
        _ => {
            let read = text::Reader::new(bytes, text::Charsets::Unicode)
                .read_rest(&mut decoded, usize::MAX);
            read.map(|()| decoded.as_str()).map_err(|error| invalid(error.to_string()))?
        }
    };
    let whole = diagnostics::replace_lone_surrogates(json);
    // Of a repeated key the parser keeps the last, and the caller may have meant the first.
    if whole.matches("\"injection_suspected\"").nth(1).is_some()
        && serde_json::from_str::<serde_json::Value>(&whole).is_ok()
    {
        let source = diagnostics::Source::new(Path::new("request"), &whole);
        if let Some(repeat) =
            record::json::Outline::of(&source).repeated_keys(&record::json::DUPLICATE_KEY).pop()
        {
            return Err(invalid(repeat.message));
        }
    }
    serde_json::from_str(&whole).map_err(|error| {
        invalid(diagnostics::wording::shortened(&error.to_string(), 200).into_owned())
    })
}
