//! What every binary's command line shares: reading arguments, printing, and the exit code.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod answer;
pub mod args;
mod entry;
pub mod guard;
pub mod json_lines;
mod locate;
mod network;
mod ocr;
pub mod output;
mod progress;

pub use self::answer::Answer;
pub use self::entry::{as_child, frame, main, parse_and_run, print_error};
pub use self::network::Network;
pub use self::ocr::Ocr;
pub use self::progress::Bar;

/// For a host's settings. It is longer than the hook's own limit, so that we are the one to say so.
pub const HOST_TIMEOUT_SECONDS: u32 = 30;
