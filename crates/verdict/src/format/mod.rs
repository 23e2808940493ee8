//! The output formats, one to a module. Each escapes what it writes.

pub mod diagnostic;
pub mod json;
pub mod line;
