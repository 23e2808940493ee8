//! INI into the common tree, with every value as text. The crates for it give no lines, and read a
//! key with no value as the start of the next one.

use std::collections::HashMap;

use diagnostics::Source;

use super::{Error, Node, Value};

struct Entry {
    key: String,
    line: u64,
    indent: usize,
    value: String,
}

pub(super) fn parse(source: &Source<'_>) -> Result<Node, Error> {
    let dialect = Dialect::of(source);
    // The first has what comes before any section. A section that comes again goes on.
    let mut sections = vec![("", 1, Vec::<Entry>::new())];
    let (mut indexes, mut current, mut follows_entry) = (HashMap::new(), 0, false);
    for (line, whole) in (1..).zip(source.text.lines()) {
        let (text, indent) = (whole.trim(), whole.len() - whole.trim_start().len());
        match sections[current].2.last_mut().filter(|_| follows_entry) {
            _ if text.is_empty() || text.starts_with(['#', ';']) => {}
            Some(entry) if dialect != Dialect::Python && entry.value.ends_with('\\') => {
                entry.value.pop();
                entry.value.push_str(text);
            }
            Some(entry) if dialect == Dialect::Python && indent > entry.indent => {
                entry.value.extend(["\n", text])
            }
            _ if let Some(header) = text.strip_prefix('[') => {
                let unclosed = || Error::Syntax {
                    line,
                    message: "not INI: a section's name has no ]".to_owned(),
                };
                let name = header.rsplit_once(']').ok_or_else(unclosed)?.0.trim();
                current = *indexes.entry(name).or_insert_with(|| {
                    sections.push((name, line, Vec::new()));
                    sections.len() - 1
                });
                follows_entry = false;
            }
            _ => {
                // npm has `@scope:registry=…`, and Python `name: value`.
                let colon =
                    text.find(": ").filter(|&at| text.find('=').is_none_or(|equals| at < equals));
                let at = colon.or(text.find('=')).or(text.find(':'));
                let (key, value) = at.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
                sections[current].2.push(Entry {
                    key: key.trim().to_owned(),
                    line,
                    indent,
                    value: value.to_owned(),
                });
                follows_entry = true;
            }
        }
    }
    let member = |entry: Entry| {
        (entry.key, Node::new(entry.line, Value::Text(dialect.value(&entry.value).to_owned())))
    };
    let mut sections = sections.into_iter();
    let mut root = Vec::from_iter(sections.next().into_iter().flat_map(|it| it.2).map(member));
    root.extend(sections.map(|(name, line, entries)| {
        (name.to_owned(), Node::new(line, Value::Map(entries.into_iter().map(member).collect())))
    }));
    Ok(Node::new(1, Value::Map(root)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    /// An indented line goes on with the value above, and a `;` is part of it. Most files are so.
    Python,
    /// Git, PHP, MySQL and npm let a comment follow a value.
    Git,
    /// A line that ends in `\` goes on.
    Systemd,
}

impl Dialect {
    fn of(source: &Source<'_>) -> Self {
        let name = source.file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        match () {
            () if name.starts_with("php")
                || ends_in(&["gitconfig", ".gitmodules", ".cnf", ".npmrc"]) =>
            {
                Self::Git
            }
            () if source.file.ends_with(".git/config") => Self::Git,
            () if ends_in(&[".service", ".socket", ".timer"]) => Self::Systemd,
            () => Self::Python,
        }
    }

    /// Without quotation marks around all of it.
    fn value(self, written: &str) -> &str {
        let written = written.trim();
        let is_comment =
            |rest: &str| self == Self::Git && rest.trim_start().starts_with([';', '#']);
        let quoted =
            ['"', '\''].into_iter().find_map(|mark| written.strip_prefix(mark)?.split_once(mark));
        let comment = written
            .match_indices([';', '#'])
            .find(|&(at, _)| at == 0 || written[..at].ends_with([' ', '\t']));
        match (quoted, comment) {
            (Some((within, rest)), _) if rest.is_empty() || is_comment(rest) => within,
            (_, Some((at, mark))) if is_comment(mark) && !written[..at].contains('"') => {
                written[..at].trim_end()
            }
            _ => written,
        }
    }
}
