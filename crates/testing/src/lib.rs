//! What the tests of several crates share. No binary links it.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

pub mod database;
pub mod fuzz;
pub mod samples;
