//! Runs a [`Check`] against the world, and says what was seen.
//!
//! A check that could not look everywhere in its scope ends as an error, never as an absence.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod checks;
mod data;
mod document;
mod observation;
pub mod process;
mod quotation;
mod search;
mod test_run;
mod tree;
pub mod web;

use std::ffi::OsString;

pub use document::serve_pdf;
pub use observation::Observation;
use record::check::Check;

/// What the caller allows and provides. None of it is part of a stored check.
#[derive(Debug)]
pub struct Context {
    pub reach: web::Reach,
    /// A command that calls [`serve_pdf`]. PDFs are parsed in a process of their own, so that a
    /// crash, a hang or a flood of memory there is an error here.
    pub pdf_reader: Vec<OsString>,
}

pub fn run(check: &Check, context: &Context) -> Observation {
    match check {
        Check::Quote(check) => Observation::of(&(check, context)),
        Check::Http(check) => Observation::of(&(check, context)),
        Check::Value(check) => Observation::of(check),
        Check::TestsPass(check) => Observation::of(check),
        Check::TreeContains(check) => Observation::of(check),
        Check::Count(check) => Observation::of(check),
        Check::Sha256(check) => Observation::of(check),
        Check::GitClean(check) => Observation::of(check),
        Check::GitAncestor(check) => Observation::of(check),
        Check::FileExists(check) => Observation::of(check),
        Check::FileContains(check) => Observation::of(check),
        Check::FileLine(check) => Observation::of(check),
        Check::CommandOutput(check) => Observation::of(check),
    }
}

/// Runs `check` if it is one of the four that agents run most. A binary that calls only this does
/// not link what the others need, and starts sooner.
pub fn run_light(check: &Check) -> Option<Observation> {
    Some(match check {
        Check::FileExists(check) => Observation::of(check),
        Check::FileContains(check) => Observation::of(check),
        Check::FileLine(check) => Observation::of(check),
        Check::CommandOutput(check) => Observation::of(check),
        _ => return None,
    })
}

/// Blank text is in nearly everything, so finding it would show nothing.
fn not_blank<'a>(what: &str, text: &'a str) -> Result<&'a str, Error> {
    if text.trim().is_empty() { Err(Error::Invalid(format!("{what} is blank"))) } else { Ok(text) }
}

/// Why a check has no answer.
#[derive(Debug, thiserror::Error)]
enum Error {
    /// The question is at fault.
    #[error("{0}")]
    Invalid(String),
    /// The world did not let the question be answered.
    #[error("{0}")]
    Unanswered(String),
    #[error("could not read the file: {0}")]
    Text(#[from] text::Error),
    #[error(transparent)]
    Process(#[from] process::Error),
    #[error(transparent)]
    Web(#[from] web::Error),
}
