//! Sourced, dated briefs on organisations, and on people in their professional capacity.
//!
//! `adapters` fetch documents, `extract` proposes claims, and `admit` is the one gate that a claim
//! passes on its way into a [`Snapshot`]. A [`Brief`] is a function of a snapshot, and nothing else.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

/// A static regex, from a format string.
macro_rules! pattern {
    ($name:ident = $($source:tt)+) => {
        text::static_regex! {
            static $name: regex::Regex = regex::Regex::new(&format!($($source)+));
        }
    };
}

mod adapter;
mod adapters;
mod admit;
mod agreement;
mod assemble;
mod assistant;
mod brief;
mod builder;
mod claim;
mod cli;
mod client;
mod diff;
mod error;
mod extract;
mod fetched;
mod home;
mod json;
mod meeting;
mod origins;
mod outline;
mod pdf;
mod permitted;
mod place;
mod plan;
mod proposals;
mod rejection;
mod request;
mod robots;
mod settings;
mod snapshot;
mod store;
mod subject;
mod user_command;
mod words;

pub(crate) use self::brief::Brief;
pub(crate) use self::builder::{Builder, Built};
pub use self::cli::{Cli, verbs};
pub use self::error::{Choice, Error, Fault, Refusal, Result};
pub use self::request::Request;
pub use self::settings::{Paths, Settings};
pub(crate) use self::snapshot::Snapshot;
pub(crate) use self::store::{Entry, Listing, Store};

/// Of all that it stores and prints. It is raised only when a member is removed or changes its meaning.
pub(crate) const FORMAT_VERSION: u32 = 1;
