//! The QR that Portuguese law puts on fiscal documents. It is evidence of what the issuer's software
//! wrote, and anyone can make one.

mod agreement;
pub mod detect;
mod payload;
mod syntax;

pub(crate) use self::agreement::{Comparison, compare, is_euro};
pub(crate) use self::payload::Payload;
pub(crate) use self::syntax::{is_code, resembles_payload};
