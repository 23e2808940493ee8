//! What a document says about a repository, and whether it is so. [`audit`] finds the statements
//! that can be checked, and gives each a [`Verdict`]. Only what is surely dead fails.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

pub mod base;
mod check;
mod comment;
mod cues;
mod document;
pub mod entail;
mod error;
pub mod fix;
mod found;
mod identifier;
mod ignore_comment;
mod passage;
mod path;
pub mod places;
pub mod record;
mod repository;
pub mod rules;
mod run;
mod scan;
pub mod select;
mod shell;
mod statement;
mod statements;

pub use self::document::Document;
pub use self::error::Error;
pub use self::ignore_comment::IgnoreComment;
pub use self::repository::Repository;
pub use self::run::{Audited, audit};
pub use self::statement::{Fault, Statement, Verdict};
