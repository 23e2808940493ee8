//! What an agent's answer claims, and whether its tools did so. Nothing in a transcript is run.
//!
//! A transcript is read twice, as a stream. [`Transcript::turns`] finds the answers, and
//! [`Answer::read`] their claims. [`judge`] then follows the calls, keeps a few facts about each,
//! and gives every claim a [`Verdict`] when it comes to its answer.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod claims;
mod commands;
mod contents;
mod error;
mod event;
mod files;
mod formats;
#[cfg(test)]
mod fuzz;
mod judge;
mod output;
pub mod rules;
mod session;
mod shell;
mod tools;
mod turns;
mod words;

pub use self::claims::{Answer, Claim, TestCount};
pub use self::error::Error;
pub use self::event::Place;
pub use self::formats::Transcript;
pub use self::judge::{Judgement, Verdict, judge};
pub use self::session::Call;
pub use self::turns::Turn;
