//! Evidence records: their types, their schema, and the rules across their members.
//!
//! Only [`files`] does I/O, and it reads records alone: nothing here opens a record's sources.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod checker;
mod defaults;
pub mod files;
pub mod json;
mod model;
mod origin;
mod rules;
pub mod schema;
mod state;
mod timestamp;
mod trace;
pub mod typed;

pub use checker::Checker;
use diagnostics::Rule;
pub use model::*;
pub use origin::is_same_origin;
pub use rules::{Mode, OLD_OBSERVATION, Settings};
pub use state::Strength;
pub use timestamp::{format_timestamp, parse_timestamp};
pub use trace::*;

/// The rules that always apply to a record.
pub fn rules() -> Vec<&'static Rule> {
    [&schema::SCHEMA_VIOLATION, &json::DUPLICATE_KEY]
        .into_iter()
        .chain(rules::Tables::<()>::BASE.iter().map(|row| row.0))
        .collect()
}

/// The rules that `--strict` adds.
pub fn strict_rules() -> Vec<&'static Rule> {
    rules::Tables::<()>::STRICT.iter().map(|row| row.0).collect()
}

/// The rules under which records cannot be checked at all.
pub fn input_rules() -> Vec<&'static Rule> {
    vec![&files::NO_RECORDS, &checker::NEWER_FORMAT, &schema::UNENFORCEABLE_SCHEMA]
}
