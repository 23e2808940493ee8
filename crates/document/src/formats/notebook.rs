//! A Jupyter notebook as Jupyter shows it: Markdown, code and outputs, less what is collapsed.

use regex::Regex;
use serde_json::Value;
use text::{Labels, static_regex};

use super::{Format, HTML, MARKDOWN, Reader, has_vague_name, opens_with};
use crate::builder::{Builder, Style};
use crate::marks::BLOCK;
use crate::{Damage, Document, ReadError, Unit};

pub static FORMAT: Format = Format {
    name: "ipynb",
    unit: Unit::Cell,
    is_typed: true,
    reflows: false,
    reader: Reader::Container { recognizes, read },
};

static_regex! {
    /// The colours of a traceback.
    static ESCAPE: Regex = Regex::new(r"\x1b\[[0-9;]*[A-Za-z]");
}

fn recognizes(bytes: &[u8], labels: &Labels) -> bool {
    labels.has_extension(&["ipynb"])
        || labels.media_type.contains("ipynb")
        || (opens_with(bytes, r#"{"cells":[{"cell_type""#) && has_vague_name(labels))
}

fn read(bytes: &[u8], labels: &Labels) -> Result<Document, ReadError> {
    let file = Document::decoded(bytes, labels, |_| &FORMAT)?;
    let content = unpack(&file.text).map_err(|damage| damage.of(FORMAT.name));
    Ok(file.with_content(content))
}

fn unpack(json: &str) -> Result<Document, Damage> {
    let notebook: Value = serde_json::from_str(json).map_err(Damage::other)?;
    // Before version 4 the cells were in a worksheet.
    let cells = notebook["cells"].as_array().or(notebook["worksheets"][0]["cells"].as_array());
    let mut writer = Writer::default();
    for (number, cell) in (1..).zip(cells.ok_or_else(|| Damage::Lacks("cells".to_owned()))?) {
        let is_collapsed = |what: &str| cell["metadata"]["jupyter"][what] == true;
        writer.builder.go_to(number, None);
        let (source, is_hidden) =
            (joined(&cell["source"]) + &joined(&cell["input"]), is_collapsed("source_hidden"));
        match cell["cell_type"].as_str() {
            Some("markdown") => writer.markup(&MARKDOWN, source, None, is_hidden)?,
            _ => writer.text(&source, is_hidden)?,
        }
        writer.builder.go_to(number, Some(format!("the output of cell {number}")));
        writer.outputs(
            cell["outputs"].as_array().map_or(&[], Vec::as_slice),
            is_collapsed("outputs_hidden"),
        )?;
    }
    let mut document = writer.builder.finish(&FORMAT);
    document.parts = writer.markup;
    Ok(document)
}

/// The Markdown of a notebook. Jupyter gives each of its lines a line of the file, and it keeps that one.
pub fn markdown(notebook: &Document) -> String {
    let cells =
        notebook.parts.iter().filter(|part| *part.format == MARKDOWN).map(|part| &*part.text);
    let mut wanted = cells.clone().flat_map(|cell| cell.split_inclusive('\n')).peekable();
    let in_place = notebook.text.lines().map(|line| {
        let stored = serde_json::from_str::<String>(line.trim_end_matches(',')).unwrap_or_default();
        wanted.next_if(|next| *next == stored).unwrap_or_default().trim_end_matches('\n')
    });
    let in_place = Vec::from_iter(in_place).join("\n");
    if wanted.peek().is_none() { in_place } else { Vec::from_iter(cells).join("\n\n") }
}

/// A text, which may be stored as a list of its lines.
fn joined(text: &Value) -> String {
    let lines = text.as_array().map_or(std::slice::from_ref(text), Vec::as_slice);
    lines.iter().filter_map(Value::as_str).collect()
}

#[derive(Default)]
struct Writer {
    builder: Builder,
    /// As it was typed, since it may hide text.
    markup: Vec<Document>,
}

impl Writer {
    fn outputs(&mut self, outputs: &[Value], is_hidden: bool) -> Result<(), Damage> {
        // What a program prints may be stored in pieces, which can end within a number.
        let is_one_stream = |a: &Value, b: &Value| a["name"].is_string() && a["name"] == b["name"];
        for pieces in outputs.chunk_by(is_one_stream) {
            let printed: String = pieces.iter().map(|it| joined(&it["text"])).collect();
            // A line of progress is printed again over itself.
            let last = printed
                .lines()
                .map(|line| line.rsplit('\r').find(|it| !it.is_empty()).unwrap_or_default());
            self.text(&Vec::from_iter(last).join("\n"), is_hidden)?;
            let output = &pieces[0];
            match output["traceback"].as_array() {
                Some(lines) if lines.is_empty() => self.text(
                    &format!("{}: {}", joined(&output["ename"]), joined(&output["evalue"])),
                    is_hidden,
                )?,
                Some(lines) => {
                    self.text(&Vec::from_iter(lines.iter().map(joined)).join("\n"), is_hidden)?
                }
                None => self.display(&output["data"], is_hidden)?,
            }
        }
        Ok(())
    }

    /// A result is stored in several forms, of which Jupyter shows the richest.
    fn display(&mut self, forms: &Value, is_hidden: bool) -> Result<(), Damage> {
        let form = |media_type: &str| forms.get(media_type).map(joined);
        let plain = form("text/plain");
        let is_picture =
            forms.as_object().is_some_and(|it| it.keys().any(|key| key.starts_with("image/")));
        match () {
            () if let Some(html) = form("text/html") => self.markup(&HTML, html, plain, is_hidden),
            () if let Some(markdown) = form("text/markdown") => {
                self.markup(&MARKDOWN, markdown, None, is_hidden)
            }
            () if let Some(json) = forms.get("application/json") => {
                self.text(&format!("{json:#}"), is_hidden)
            }
            () => self
                .text(&plain.or(form("text/latex")).unwrap_or_default(), is_hidden || is_picture),
        }
    }

    fn text(&mut self, text: &str, is_hidden: bool) -> Result<(), Damage> {
        self.builder.write_block(&ESCAPE.replace_all(text, ""), Style::SHOWN.hidden_if(is_hidden))
    }

    /// `plain` says the same without markup.
    fn markup(
        &mut self,
        format: &'static Format,
        source: String,
        plain: Option<String>,
        is_hidden: bool,
    ) -> Result<(), Damage> {
        if is_hidden {
            return self.text(&source, true);
        }
        let layout = format.lay_out(&source)?;
        let typed = plain.or(layout.alternative.map(|view| view.text)).unwrap_or_default();
        self.markup.push(Document::new(format, source));
        self.builder.allow_markup();
        self.builder
            .write_either(&format!("{}{BLOCK}", layout.visible.text), &format!("{typed}{BLOCK}"))
    }
}
