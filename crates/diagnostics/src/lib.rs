//! What every onrecord command answers with: an [`Outcome`], or a [`Report`] of [`Finding`]s that
//! each name a [`Rule`].
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod finding;
pub mod format;
mod outcome;
mod progress;
mod report;
pub mod rule;
mod source;
mod surrogates;
pub mod wording;

pub use finding::Finding;
pub use outcome::Outcome;
pub use progress::Progress;
pub use report::{
    ClaimCounts, ModelCounts, ProseCounts, Report, Standing, StatementCounts, Subject, Tally,
};
pub use rule::{Level, Rule};
pub use source::{Position, Source, Span};
pub use surrogates::replace_lone_surrogates;
