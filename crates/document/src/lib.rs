//! Bytes into one [`Document`]: the text that a reader sees, the text that is hidden, and where each
//! part stands. Every product reads its sources through this, and [`formats`] has the one table.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod builder;
mod charset;
pub mod child;
mod document;
mod error;
pub mod formats;
mod location;
pub mod marks;
pub mod ocr;
mod package;
mod view;
mod xml;

pub use text::Labels;

pub use self::charset::decode;
pub use self::document::{Document, LeftOut, read_bytes};
pub use self::error::{Damage, FormatError, Gap, ReadError};
pub use self::formats::Format;
pub use self::location::{Location, Passage, Unit};
pub use self::view::View;

/// The size of a document, and of each thing that is unpacked from it.
pub const MAX_BYTES: usize = 64 << 20;
