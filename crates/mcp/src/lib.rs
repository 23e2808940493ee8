//! Serves checks, records, a ledger and dossiers as tools of the Model Context Protocol. Its client
//! is trusted no more than a record is: paths stay within the root, and a command runs only if the
//! policy allows it.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod arguments;
mod cli;
mod dossier_tools;
mod ledger_tools;
mod repository_tools;
mod server;
mod tool;
mod transport;

pub use self::cli::Cli;
pub use self::tool::Embedded;
