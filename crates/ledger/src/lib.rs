//! Sources and assertions behind walls, with review, context packs, retention and an audit log.
//!
//! Every operation is a method of [`Ledger`], and makes its change in one transaction.
//! Whoever can open the database can read it: the walls hold against those who come through
//! this interface, as the server's clients do.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

pub mod access;
mod actions;
mod administrators;
pub mod assertions;
mod audit;
mod calendar;
pub mod calls;
mod cli;
mod client;
mod content;
mod error;
pub mod generated_sources;
mod ingest;
mod mail;
mod names;
pub mod pack;
mod prepare;
mod private_file;
mod quoting;
mod render;
mod retention;
mod screening;
mod service;
mod session;
mod sources;
mod store;
mod terms;
#[cfg(test)]
mod tests;
mod tokens;
mod transfer;

pub use self::calendar::{Day, Moment};
pub use self::cli::{Cli, Schemas};
pub use self::client::{Client, Remote};
pub use self::content::Content;
pub use self::error::{Denial, Error, Fault, Result};
pub use self::ingest::{Ingested, Upload};
pub use self::names::{Id, Kind, Name, UnfitName};
use self::store::Store;
pub use self::store::{Key, Location};

/// The most characters in a claim, a quotation, a query or a reason.
const LONGEST_TEXT: usize = 4000;
/// The same for a name, a subject, a predicate or a value.
const LONGEST_LABEL: usize = 200;

/// A ledger, as one actor may use it.
#[derive(Debug)]
pub struct Ledger {
    store: Store,
    actor: Name,
}

impl Ledger {
    /// Makes a new one, with `actor` as its administrator, and gives its id.
    pub fn init(location: &Location, actor: &Name) -> Result<Id> {
        Store::create(location, store::FORMAT, |store| {
            let first =
                administrators::Administrator { id: Id::new(Kind::Ledger), actor: actor.clone() };
            store.write(|db| {
                session::Session::of(db, actor)?.log(
                    audit::Operation::Init,
                    Some(&first.id),
                    audit::DONE,
                )?;
                db.add_administrator(&first)
            })?;
            Ok(first.id)
        })
    }

    pub fn open(location: &Location, actor: Name) -> Result<Self> {
        Ok(Self { store: Store::open(location)?, actor })
    }
}

/// `text`, trimmed, if it is neither blank nor too long.
fn bounded<'t>(what: &'static str, text: &'t str) -> Result<&'t str> {
    within(LONGEST_TEXT, what, text)
}

fn within<'t>(limit: usize, what: &'static str, text: &'t str) -> Result<&'t str> {
    match text::trim_invisible(text) {
        text if text::is_blank(text) => Err(Error::unable(Fault::Blank(what))),
        text if text.chars().count() > limit => Err(Error::unable(Fault::TooLong { what, limit })),
        text => Ok(text),
    }
}
