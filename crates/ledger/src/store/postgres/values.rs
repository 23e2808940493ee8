//! Cells in PostgreSQL's binary form.

use bytes::BytesMut;
use postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};

use crate::store::cell::Cell;

type Failure = Box<dyn std::error::Error + Sync + Send>;

/// PostgreSQL's text cannot hold a NUL, and a source's can. It is stored as this noncharacter and
/// `0`, and the noncharacter itself is followed by `1`.
const ESCAPE: char = '\u{ffff}';

fn escaped(text: &str) -> String {
    text.replace(ESCAPE, "\u{ffff}1").replace('\0', "\u{ffff}0")
}

fn unescaped(text: &str) -> String {
    if text.contains(ESCAPE) {
        text.replace("\u{ffff}0", "\0").replace("\u{ffff}1", "\u{ffff}")
    } else {
        text.to_owned()
    }
}

impl ToSql for Cell {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Result<IsNull, Failure> {
        match self {
            Self::Null => Ok(IsNull::Yes),
            Self::Integer(number) => number.to_sql_checked(kind, out),
            Self::Text(text) => escaped(text).to_sql_checked(kind, out),
            Self::Blob(bytes) => bytes.to_sql_checked(kind, out),
            Self::Integers(list) => list.to_sql_checked(kind, out),
            Self::Texts(list) => {
                Vec::from_iter(list.iter().map(|it| escaped(it))).to_sql_checked(kind, out)
            }
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl FromSql<'_> for Cell {
    fn from_sql(kind: &Type, raw: &[u8]) -> Result<Self, Failure> {
        Ok(match *kind {
            Type::BOOL => Self::Integer(bool::from_sql(kind, raw)?.into()),
            Type::INT8 => Self::Integer(FromSql::from_sql(kind, raw)?),
            Type::BYTEA => Self::Blob(raw.to_vec()),
            Type::INT8_ARRAY => Self::Integers(FromSql::from_sql(kind, raw)?),
            _ => Self::Text(unescaped(str::from_utf8(raw)?)),
        })
    }

    fn from_sql_null(_: &Type) -> Result<Self, Failure> {
        Ok(Self::Null)
    }

    fn accepts(kind: &Type) -> bool {
        [Type::BOOL, Type::INT8, Type::BYTEA, Type::INT8_ARRAY, Type::TEXT].contains(kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_comes_back_as_it_was() {
        for text in ["a\0b", "\u{ffff}0", "\u{ffff}1\0", "\u{ffff}\u{ffff}\x000"] {
            assert!(!escaped(text).contains('\0'));
            assert_eq!(unescaped(&escaped(text)), text);
        }
    }
}
