//! Reads a transcript in any format as events. Each JSON object is known by its members, so a
//! format is never guessed for the file as a whole.

mod atif;
mod chat;
mod claude;
mod code_mode;
mod codex;
#[cfg(feature = "sqlite")]
mod database;
mod gemini;
mod results;
mod stream;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Error;
use crate::event::{Place, Sink};

#[derive(Debug)]
pub struct Transcript {
    file: PathBuf,
    is_database: bool,
}

/// The members that any format has at the top of a line, a message or a step. The large ones are
/// parsed only by the format that wants them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Item<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    role: Cow<'a, str>,
    cwd: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
    #[serde(borrow)]
    attachment: Option<&'a RawValue>,
    #[serde(rename = "isSidechain")]
    is_sidechain: bool,
    #[serde(rename = "isMeta")]
    is_meta: bool,
    #[serde(rename = "isCompactSummary")]
    is_summary: bool,
    #[serde(alias = "toolCalls")]
    tool_calls: Value,
    tool_call_id: Option<String>,
    source: Value,
    observation: Value,
}

/// What is remembered from one item to the next.
#[derive(Default)]
struct Reader {
    claude: claude::Reader,
    codex: codex::Reader,
    gemini: gemini::Reader,
    /// Whether any item was of a known format.
    is_transcript: bool,
}

impl Transcript {
    pub fn open(file: &Path) -> Result<Self, Error> {
        // Opening a FIFO can block.
        if !file.metadata()?.is_file() {
            return Err(text::Error::NotAFile.into());
        }
        let mut start = Vec::new();
        File::open(file)?.take(16).read_to_end(&mut start)?;
        Ok(Self { file: file.to_owned(), is_database: start == b"SQLite format 3\0" })
    }

    /// With `skim`, the tools' results may be left out.
    pub(crate) fn read(&self, skim: bool, sink: Sink<'_>) -> Result<(), Error> {
        if self.is_database {
            #[cfg(feature = "sqlite")]
            return database::read(&self.file, sink);
            #[cfg(not(feature = "sqlite"))]
            return Err(Error::NoSqlite);
        }
        let mut reader = Reader { claude: claude::Reader::of(&self.file), ..Reader::default() };
        stream::read(&self.file, skim, sink, &mut |place, item, sink| {
            reader.item(place, item, sink)
        })?;
        if reader.is_transcript { Ok(()) } else { Err(Error::NoTranscript) }
    }
}

impl Reader {
    fn item(&mut self, place: Place, item: Item<'_>, sink: Sink<'_>) {
        self.is_transcript |= if let Some(payload) = item.payload {
            self.codex.line(place, &item.kind, payload, sink)
        } else if !item.role.is_empty() {
            chat::message(place, item, &mut self.claude, sink)
        } else if item.kind.is_empty() {
            atif::step(place, item, sink)
        } else if item.message.is_none() && matches!(&*item.kind, "user" | "gemini") {
            self.gemini.message(place, item, sink)
        } else {
            self.claude.line(place, item, sink)
        };
    }
}

fn parsed(json: Option<&RawValue>) -> Value {
    let json = json.map_or("null", RawValue::get);
    let mended = |_| serde_json::from_str(&diagnostics::replace_lone_surrogates(json));
    serde_json::from_str(json).or_else(mended).unwrap_or_default()
}

/// A string, or the texts of a list of parts.
fn text_of(content: Value) -> String {
    match content {
        Value::String(text) => text,
        Value::Array(parts) => {
            let texts = parts.into_iter().map(text_of).filter(|text| !text.is_empty());
            Vec::from_iter(texts).join("\n")
        }
        Value::Object(mut part) => part.remove("text").map(text_of).unwrap_or_default(),
        _ => String::new(),
    }
}

/// Takes a member out of what may be no object.
fn take(value: &mut Value, name: &str) -> Value {
    value.get_mut(name).map(Value::take).unwrap_or_default()
}

fn take_text(value: &mut Value, name: &str) -> String {
    text_of(take(value, name))
}

fn elements(list: Value) -> Vec<Value> {
    if let Value::Array(elements) = list { elements } else { Vec::new() }
}
