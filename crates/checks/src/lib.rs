//! The one vocabulary of checks. An [`Observer`] runs a [`Check`], and says what it saw.
//!
//! A check that could not look everywhere in its scope ends as an error, never as an absence.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod arguments;
mod checkout;
mod citation;
mod claim;
mod comparison;
mod data;
mod definition;
mod error;
mod kinds;
mod loaded;
mod manifest;
mod matches;
mod miss;
mod near_hit;
mod observation;
mod observer;
mod placeholder;
mod quotation;
mod recall;
mod reread;
mod search;
mod source_files;
mod stored;
mod test_run;
#[cfg(test)]
mod tests;
mod tree;
mod vocabulary;

pub use self::citation::names_work;
pub use self::claim::Claim;
pub use self::comparison::Comparison;
pub use self::definition::{Anchor, Definition, Operand, Properties, Reads, Target};
pub use self::error::Error;
pub use self::kinds::file_exists::Kind as PathKind;
pub use self::kinds::quote::quote_in_snapshot;
pub use self::loaded::{LoadedDocument, Surroundings};
pub use self::manifest::Dependency as Declared;
pub use self::matches::{Match, Matches};
pub use self::miss::{Miss, explain_error, explain_miss};
pub use self::observation::Observation;
pub use self::observer::Observer;
pub use self::quotation::{has_quotation, same_words};
pub use self::stored::{Item, NotStorable, Record, Revision};
pub use self::test_run::{Counts as TestCounts, Summary as TestSummary, without_escapes};
pub use self::tree::{GlobError, selector, split as split_glob};
pub use self::vocabulary::*;
