//! A value as either database holds it, and the ledger's types as such values.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::access::Role;
use crate::audit::Operation;
use crate::names::label;
use crate::{Day, Error, Fault, Id, Moment, Name, Result};

#[derive(Debug, Default)]
pub(super) enum Cell {
    #[default]
    Null,
    Integer(i64),
    Text(String),
    Blob(Vec<u8>),
    Integers(Vec<i64>),
    Texts(Vec<String>),
}

pub(super) struct Row(pub(super) Vec<Cell>);

impl Row {
    /// Each cell can be taken once.
    pub(super) fn take<T: FromCell>(&mut self, column: usize) -> Result<T> {
        let cell = self.0.get_mut(column).map(std::mem::take);
        cell.and_then(T::from_cell).ok_or_else(|| Error::unable(Fault::UnfitCell))
    }

    pub(super) fn single<T: FromCell>(&mut self) -> Result<T> {
        self.take(0)
    }

    pub(super) fn pair<A: FromCell, B: FromCell>(&mut self) -> Result<(A, B)> {
        Ok((self.take(0)?, self.take(1)?))
    }
}

pub(super) trait ToCell {
    fn to_cell(&self) -> Cell;
}

pub(super) trait FromCell: Sized {
    fn from_cell(cell: Cell) -> Option<Self>;
}

/// The parameters of a statement.
macro_rules! cells {
    ($($value:expr),* $(,)?) => {
        &[$($crate::store::cell::ToCell::to_cell(&$value)),*]
    };
}
pub(super) use cells;

macro_rules! to_cell {
    ($($name:ty => |$it:ident| $cell:expr;)+) => {$(
        impl ToCell for $name {
            fn to_cell(&self) -> Cell {
                let $it = self;
                $cell
            }
        }
    )+};
}

macro_rules! from_cell {
    ($($name:ty: $cell:pat => $value:expr;)+) => {$(
        impl FromCell for $name {
            fn from_cell(cell: Cell) -> Option<Self> {
                if let $cell = cell { $value } else { None }
            }
        }
    )+};
}

to_cell! {
    i64 => |it| Cell::Integer(*it);
    u32 => |it| Cell::Integer((*it).into());
    bool => |it| Cell::Integer((*it).into());
    str => |it| Cell::Text(it.to_owned());
    String => |it| Cell::Text(it.clone());
    [u8] => |it| Cell::Blob(it.to_vec());
    [i64] => |it| Cell::Integers(it.to_vec());
    Vec<String> => |it| Cell::Texts(it.clone());
    Name => |it| it.0.to_cell();
    Id => |it| it.0.to_cell();
    Day => |it| it.0.to_cell();
    Moment => |it| it.0.to_cell();
    Role => |it| Cell::Text(label(it));
    Operation => |it| Cell::Text(label(it));
    [Operation] => |it| Cell::Texts(it.iter().map(label).collect());
    BTreeSet<Name> => |it| Cell::Text(json!(it).to_string());
}

from_cell! {
    i64: Cell::Integer(it) => Some(it);
    u32: Cell::Integer(it) => it.try_into().ok();
    bool: Cell::Integer(it) => Some(it != 0);
    String: Cell::Text(it) => Some(it);
    Vec<u8>: Cell::Blob(it) => Some(it);
    Vec<i64>: Cell::Integers(it) => Some(it);
    Name: Cell::Text(it) => Some(Self(it));
    Id: Cell::Text(it) => Some(Self(it));
    Day: Cell::Text(it) => it.parse().ok();
    Moment: Cell::Text(it) => Some(Self(it));
    Role: Cell::Text(it) => serde_json::from_value(Value::String(it)).ok();
    Operation: Cell::Text(it) => serde_json::from_value(Value::String(it)).ok();
    BTreeSet<Name>: Cell::Text(it) => serde_json::from_str(&it).ok();
}

impl<T: ToCell + ?Sized> ToCell for &T {
    fn to_cell(&self) -> Cell {
        T::to_cell(self)
    }
}

impl<T: ToCell> ToCell for Option<T> {
    fn to_cell(&self) -> Cell {
        self.as_ref().map_or(Cell::Null, T::to_cell)
    }
}

impl<T: FromCell> FromCell for Option<T> {
    fn from_cell(cell: Cell) -> Option<Self> {
        if let Cell::Null = cell { Some(None) } else { T::from_cell(cell).map(Some) }
    }
}
