//! The store of records under `.evidence/`: [`write`] makes and amends them by running checks,
//! [`recheck`] observes their items again, and [`policy`] says what may run. Records, sources and
//! policies are all untrusted.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

pub mod bearing;
mod check_args;
pub mod claims;
pub mod duplicates;
pub mod entail;
mod error;
mod lineage;
pub mod numbers;
mod pin;
pub mod policy;
pub mod recheck;

pub mod role;
pub mod screen;
mod shell;
pub mod store;
pub mod support;
mod verify;
pub mod vouching;
pub mod watch;
mod workspace;
pub mod write;

pub use self::error::Error;
pub use self::role::Role;
pub use self::verify::{permit, verify};
pub use self::workspace::{Contract, Workspace};

/// The folder of the records, from the root.
pub const EVIDENCE: &str = ".evidence";
