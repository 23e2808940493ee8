//! A file of requests, one on each line.

use std::io::{self, Read};
use std::path::Path;

use diagnostics::format::line;
use diagnostics::{Finding, Source};
use record::files::{self, MAX_BYTES};
use record::json::{self, DUPLICATE_KEY, Outline};
use record::schema::Schema;
use serde_json::Value;

/// Gives `parse` each line of `file` that is JSON and satisfies `schema`.
pub fn read<T>(
    file: &Path,
    schema: &str,
    parse: impl Fn(&Source<'_>, Value) -> Result<T, Vec<Finding>>,
) -> io::Result<Vec<T>> {
    let refusal = |findings: &[Finding]| io::Error::other(line::render_all(findings));
    let text = if file == Path::new("-") { from_stdin(file) } else { files::read(file) };
    let text = text.map_err(|finding| refusal(&[*finding]))?;
    let schema = Schema::compile(&Source::new(Path::new("batch.schema.json"), schema))
        .map_err(|findings| refusal(&findings))?;

    let (mut claims, mut faults) = (Vec::new(), Vec::new());
    let lines = (1..).zip(text.lines().map(|line| line.trim_start_matches('\u{feff}')));
    for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        let source = Source::starting_at(number, file, line);
        match conforming(&source, &schema).and_then(|value| parse(&source, value)) {
            Ok(claim) => claims.push(claim),
            Err(findings) => faults.extend(findings),
        }
    }
    if claims.is_empty() && faults.is_empty() {
        faults.push(Finding::in_file(&files::NO_RECORDS, file, "it has no claims"));
    }
    if faults.is_empty() { Ok(claims) } else { Err(refusal(&faults)) }
}

fn from_stdin(name: &Path) -> Result<String, Box<Finding>> {
    let mut text = String::new();
    let read = text::Reader::new(io::stdin().by_ref(), text::Charsets::Marked)
        .read_rest(&mut text, MAX_BYTES);
    read.map(|()| text).map_err(|error| Box::new(files::unreadable(name, &error)))
}

fn conforming(source: &Source<'_>, schema: &Schema) -> Result<Value, Vec<Finding>> {
    let value = json::parse(source).map_err(|finding| vec![*finding])?;
    let outline = Outline::of(source);
    let mut findings = outline.repeated_keys(&DUPLICATE_KEY);
    findings.extend(outline.place(schema.violations(&value)));
    if findings.is_empty() { Ok(value) } else { Err(findings) }
}
