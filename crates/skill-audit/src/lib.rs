//! Checks on a skill folder: that it is whole, that its bibliography agrees with itself, and that
//! its helpers really work.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod frontmatter;
mod home;
pub mod integrity;
pub mod liveness;
mod manifest;
mod markdown;
pub mod provenance;

pub use home::{default_root, hermes_home};
use verdict::Rule;

/// The size of any one file that these checks read.
const MAX_BYTES: usize = 16 << 20;

pub fn rules() -> Vec<&'static Rule> {
    [integrity::RULES, provenance::RULES, liveness::RULES].concat()
}
