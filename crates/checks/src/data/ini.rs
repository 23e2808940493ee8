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
    let mut spellings = HashMap::new();
    let mut spelt = |section, name| {
        if dialect.ignores_case { first_spelling(&mut spellings, section, name) } else { name }
    };
    for (line, whole) in (1..).zip(source.text.lines()) {
        let (text, indent) = (whole.trim(), whole.len() - whole.trim_start().len());
        match sections[current].2.last_mut().filter(|_| follows_entry) {
            _ if text.is_empty() || text.starts_with(['#', ';']) => {}
            Some(entry) if !dialect.goes_on_by_indent && entry.value.ends_with('\\') => {
                entry.value.pop();
                entry.value.push_str(text);
            }
            Some(entry) if dialect.goes_on_by_indent && indent > entry.indent => {
                entry.value.extend(["\n", text])
            }
            _ if let Some(header) = text.strip_prefix('[') => {
                let unclosed = || Error::Syntax {
                    line,
                    message: "not INI: a section's name has no ]".to_owned(),
                };
                let name = header.rsplit_once(']').ok_or_else(unclosed)?.0.trim();
                // Git's subsections keep their case.
                let name = if name.contains('"') { name } else { spelt(usize::MAX, name) };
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
                    key: spelt(current, key.trim()).to_owned(),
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

/// The first spelling of a name that differs only in case, so that a pointer sees it repeated.
fn first_spelling<'a>(
    spellings: &mut HashMap<(usize, String), &'a str>,
    section: usize,
    name: &'a str,
) -> &'a str {
    spellings.entry((section, name.to_lowercase())).or_insert(name)
}

/// Where programs differ on what an INI file says.
#[derive(Clone, Copy)]
struct Dialect {
    /// An indented line goes on with the value above. Otherwise a line that ends in `\` does.
    goes_on_by_indent: bool,
    /// What begins a comment after a value.
    comments: &'static [char],
    ignores_case: bool,
}

impl Dialect {
    fn of(source: &Source<'_>) -> Self {
        let name = source.file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        let plain = Self { goes_on_by_indent: false, comments: &[], ignores_case: false };
        match () {
            () if ends_in(&["gitconfig", ".gitmodules"])
                || source.file.ends_with(".git/config") =>
            {
                Self { comments: &[';', '#'], ignores_case: true, ..plain }
            }
            () if ends_in(&[".npmrc"]) => Self { comments: &[';', '#'], ..plain },
            () if name.starts_with("php") => Self { comments: &[';'], ..plain },
            () if ends_in(&[".cnf"]) => Self { comments: &['#'], ..plain },
            () if ends_in(&[".service", ".socket", ".timer", ".desktop", ".editorconfig"]) => plain,
            // Python's, which most files follow.
            () => Self { goes_on_by_indent: true, ..plain },
        }
    }

    /// Without a comment, and without quotation marks around all of it.
    fn value(self, written: &str) -> &str {
        let mut is_quoted = false;
        let comment = written.find(|c| {
            is_quoted ^= c == '"';
            !is_quoted && self.comments.contains(&c)
        });
        let value = written[..comment.unwrap_or(written.len())].trim();
        let within = |mark| {
            value.strip_prefix(mark)?.strip_suffix(mark).filter(|it: &&str| !it.contains(mark))
        };
        ['"', '\''].into_iter().find_map(within).unwrap_or(value)
    }
}
