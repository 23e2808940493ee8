//! What the store needs of a database, and the SQL that both of them are given.
//!
//! A parameter is `?` or `?N`. A list is one parameter, written `x IN ?`, or `FROM EACH ?` for a
//! table with the column `value`.

use std::fmt::Debug;

use super::cell::{Cell, Row};
use crate::Result;

pub(super) type Visit<'v> = &'v mut dyn FnMut(Row) -> Result<()>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// It sees the ledger as it was at one moment.
    Read,
    /// It waits until it is the only writer.
    Write,
}

pub(super) trait Engine: Debug + Send {
    /// One for each format, which leads from the one before.
    fn migrations(&self) -> &'static [&'static str];
    fn format(&self) -> Result<u32>;
    fn set_format(&self, format: u32) -> Result<()>;
    fn begin(&self, mode: Mode) -> Result<()>;
    fn script(&self, sql: &str) -> Result<()>;
    /// `visit` must not use the database.
    fn query(&self, sql: &str, params: &[Cell], visit: Visit<'_>) -> Result<()>;
    /// For a query that gives very many rows of one integer.
    fn integers(&self, sql: &str, params: &[Cell]) -> Result<Vec<i64>>;
    fn columns(&self, table: &str) -> Result<Vec<String>>;
    /// What the database itself finds wrong.
    fn damage(&self) -> Result<Vec<String>>;
    /// Writes its files anew, so that they keep nothing of what was deleted. Not in a transaction.
    fn rewrite(&self) -> Result<()>;
}

/// How one database writes a parameter, a test against a list, and a list as a table.
/// `#` stands for the parameter's number.
pub(super) struct Dialect {
    pub(super) parameter: &'static str,
    pub(super) is_in: &'static str,
    pub(super) each: &'static str,
}

impl Dialect {
    pub(super) fn translate(&self, sql: &str) -> String {
        let mut pieces = sql.split('?');
        let mut out = pieces.next().unwrap_or_default().to_owned();
        for (position, piece) in (1..).zip(pieces) {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let number: u32 = piece[..piece.len() - rest.len()].parse().unwrap_or(position);
            let forms = [("IN ", self.is_in), ("EACH ", self.each)];
            let (word, form) =
                forms.into_iter().find(|it| out.ends_with(it.0)).unwrap_or(("", self.parameter));
            out.truncate(out.len() - word.len());
            out += &form.replace('#', &number.to_string());
            out += rest;
        }
        out
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_and_lists_are_numbered() {
        let dialect = Dialect { parameter: "$#", is_in: "= ANY($#)", each: "unnest($#)" };
        assert_eq!(dialect.translate("a = ? AND b IN ?"), "a = $1 AND b = ANY($2)");
        assert_eq!(dialect.translate("?2 FROM EACH ?1, ?2"), "$2 FROM unnest($1), $2");
    }
}
