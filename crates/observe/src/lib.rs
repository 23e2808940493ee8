//! Runs a [`Check`] against the world, and says what was seen.
//!
//! A check that could not look everywhere in its scope ends as an error, never as an absence.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod checks;
mod observation;
pub mod process;
mod search;

pub use observation::Observation;
use record::check::Check;

pub fn run(check: &Check) -> Observation {
    match check {
        Check::FileExists(check) => Observation::of(check),
        Check::FileContains(check) => Observation::of(check),
        Check::FileLine(check) => Observation::of(check),
        Check::CommandOutput(check) => Observation::of(check),
    }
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
}
