//! Cuts a file into items, one at a time: its lines, or the elements of its list of messages or steps.

use std::cell::Cell;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};
use text::Charsets;

use super::Item;
use crate::Error;
use crate::event::{Event, Place, Sink};

/// One tool's result, with its pictures, is far smaller.
const MAX_ITEM: usize = 64 << 20;
const TOO_LARGE: Error = Error::TooLarge { what: "a line or a message", limit: MAX_ITEM };

type Each<'e> = &'e mut dyn FnMut(Place, Item<'_>, Sink<'_>);

pub(super) fn read(file: &Path, skim: bool, sink: Sink<'_>, each: Each<'_>) -> Result<(), Error> {
    let position = Position::default();
    let input = Counted { input: BufReader::new(Decoded::open(file)?), position: &position };
    let mut lists = Lists { position: &position, sink: &mut *sink, each: &mut *each, count: 0 };
    let mut json = Deserializer::from_reader(input);
    // Hermes exports one conversation after another.
    let error = loop {
        match lists.deserialize(&mut json) {
            Ok(()) if lists.count == 0 => break None,
            Ok(()) if json.end().is_ok() => return Ok(()),
            Ok(()) => {}
            Err(error) if error.is_io() => return Err(io::Error::from(error).into()),
            Err(error) => break Some(error),
        }
    };
    match error {
        Some(error) if lists.count > 0 => Err(Error::Malformed(error)),
        _ => lines(file, skim, sink, each),
    }
}

/// A line may hold several objects, and the last may be cut off.
pub(super) fn lines(file: &Path, skim: bool, sink: Sink<'_>, each: Each<'_>) -> Result<(), Error> {
    let (mut input, mut line) = (Decoded::open(file)?, String::new());
    for place in 1.. {
        line.clear();
        match input.by_ref().take(MAX_ITEM as u64 + 1).read_line(&mut line)? {
            0 => break,
            length if length > MAX_ITEM => return Err(TOO_LARGE),
            _ if skim && is_result(&line) => continue,
            _ => {}
        }
        for item in Deserializer::from_str(&line).into_iter() {
            match item {
                Ok(item) => each(place, item, sink),
                Err(_) => sink(place, Event::Damaged),
            }
        }
    }
    Ok(())
}

/// Whether a line is one result or one report of progress, told without parsing it. Within a string
/// of JSON these quotation marks would be escaped.
fn is_result(line: &str) -> bool {
    const TYPES: [&str; 3] =
        [r#""type":"progress""#, r#""type":"function_call_output""#, r#""type":"event_msg""#];
    let start = &line[..line.floor_char_boundary(600)];
    let has = |part: &str| memchr::memmem::find(line.as_bytes(), part.as_bytes()).is_some();
    // A line may go on with a second object.
    (TYPES.iter().any(|it| start.contains(it)) || has(r#""type":"tool_result""#)) && !has("}{\"")
}

/// Finds the lists of items in a JSON value, and holds one item at a time.
struct Lists<'l> {
    position: &'l Position,
    sink: Sink<'l>,
    each: Each<'l>,
    count: usize,
}

impl<'de> DeserializeSeed<'de> for &mut Lists<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Lists<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of messages")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.count += 1;
        while let Some(json) = items.next_element::<Box<RawValue>>()? {
            self.position.in_item.set(0);
            let lines = memchr::memchr_iter(b'\n', json.get().as_bytes()).count() as u64;
            let place = 1 + self.position.lines.get().saturating_sub(lines);
            match serde_json::from_str(&diagnostics::replace_lone_surrogates(json.get())) {
                Ok(item) => (self.each)(place, item, self.sink),
                Err(_) => (self.sink)(place, Event::Damaged),
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let (mut folder, mut started) = (Value::Null, Value::Null);
        while let Some(name) = members.next_key::<String>()? {
            match &*name {
                "cwd" => folder = members.next_value()?,
                "started_at" => started = members.next_value()?,
                "messages" | "steps" => {
                    let place = 1 + self.position.lines.get();
                    (self.sink)(place, Event::Session(started.as_f64().unwrap_or_default()));
                    if let Value::String(folder) = folder.take() {
                        (self.sink)(place, Event::Folder(folder));
                    }
                    members.next_value_seed(&mut *self)?;
                }
                _ => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Position {
    lines: Cell<u64>,
    /// How many bytes were read since the last item.
    in_item: Cell<usize>,
}

struct Counted<'p, R> {
    input: R,
    position: &'p Position,
}

impl<R: Read> Read for Counted<'_, R> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (length, Position { lines, in_item }) = (self.input.read(buffer)?, self.position);
        lines.update(|lines| {
            lines + buffer[..length].iter().filter(|it| **it == b'\n').count() as u64
        });
        in_item.update(|bytes| bytes + length);
        if in_item.get() > MAX_ITEM { Err(io::Error::other(TOO_LARGE)) } else { Ok(length) }
    }
}

/// A file's text, as UTF-8.
struct Decoded {
    reader: text::Reader<File>,
    piece: String,
    used: usize,
}

impl Decoded {
    fn open(file: &Path) -> Result<Self, Error> {
        let reader = text::Reader::new(File::open(file)?, Charsets::Marked);
        Ok(Self { reader, piece: String::new(), used: 0 })
    }
}

impl BufRead for Decoded {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.used == self.piece.len() {
            self.used = 0;
            self.piece.clear();
            let failed = |error| io::Error::other(Error::Text(error));
            while self.reader.read_into(&mut self.piece).map_err(failed)? && self.piece.is_empty() {
            }
        }
        Ok(&self.piece.as_bytes()[self.used..])
    }

    fn consume(&mut self, length: usize) {
        self.used += length;
    }
}

impl Read for Decoded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
