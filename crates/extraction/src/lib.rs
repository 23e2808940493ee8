//! Holds a model's reading of a financial document to the contract `sibyla.extraction.v3.1`, to the
//! document, and to its Portuguese fiscal QR or electronic invoice. Nothing is repaired, and nothing here shows
//! that a document is authentic.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod amount;
mod checker;
mod cli;
mod contract;
mod draft;
mod einvoice;
mod extracted;
mod field;
mod grounding;
mod identifiers;
mod page;
pub mod pdf_facts;
mod placement;
mod printed;
mod qr;
mod rules;
mod source_file;
mod worker;

pub(crate) use checker::{Checked, Checker};
use diagnostics::Rule;
pub(crate) use draft::draft;
pub use qr::detect as qr_child;
pub(crate) use source_file::{SourceFile, Sources};

pub use self::cli::{Cli, Embedded};

pub fn rules() -> Vec<&'static Rule> {
    [checker::RULES, &rules::all(), worker::RULES].concat()
}
