//! The table of data formats, and which of them a file is in.

use std::path::Path;

use diagnostics::Source;
use text::{Charsets, Labels, is_among};

use super::{Error, Node, Value, dotenv, ini, json, properties, toml, xml, yaml};

struct Format {
    /// As the JSON output gives it.
    name: &'static str,
    extensions: &'static str,
    parse: fn(&Source<'_>) -> Result<Node, Error>,
}

const JSON: Format = Format { name: "json", extensions: "json", parse: json::parse };
const JSONC: Format =
    Format { name: "jsonc", extensions: "jsonc", parse: json::parse_with_comments };
const JSON5: Format = Format { name: "json5", extensions: "json5", parse: json::parse_json5 };
const TOML: Format = Format { name: "toml", extensions: "toml", parse: toml::parse };
const YAML: Format = Format { name: "yaml", extensions: "yaml yml", parse: yaml::parse };
const XML: Format =
    Format { name: "xml", extensions: "xml", parse: |source| xml::parse(source.text) };
const DOTENV: Format = Format { name: "dotenv", extensions: "env", parse: dotenv::parse };
const PROPERTIES: Format =
    Format { name: "properties", extensions: "properties", parse: properties::parse };
const INI: Format = Format {
    name: "ini",
    extensions: "ini cnf editorconfig flake8 coveragerc pylintrc npmrc gitconfig gitmodules desktop service socket timer",
    parse: ini::parse,
};

const FORMATS: [&Format; 9] =
    [&JSON, &JSONC, &JSON5, &TOML, &YAML, &XML, &DOTENV, &PROPERTIES, &INI];

/// The programs that read these take no comments.
const STRICT: [&str; 3] = ["package.json", "package-lock.json", "composer.json"];

/// The format's name and the tree.
pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<(&'static str, Node), crate::Error> {
    let named = named(path);
    let text = decode(bytes, named)?;
    if text::is_blank(&text) && named.is_some_and(|it| it.name != TOML.name) {
        return Err(Error::Empty.into());
    }
    let source = Source::new(path, &text);
    let read = |format: &Format| (format.parse)(&source).map(|root| (format.name, root));
    Ok(match named {
        // Many a program takes comments in its .json, and nothing in the name says so.
        Some(format) if format.name == JSON.name && !STRICT.iter().any(|it| path.ends_with(it)) => {
            read(&JSON).or_else(|why| {
                read(&JSONC).map_err(|lenient| if has_comment(&text) { lenient } else { why })
            })?
        }
        Some(format) => read(format)?,
        None => {
            let mut trees = candidates(path, &text).iter().filter_map(|format| read(format).ok());
            let structured =
                trees.find(|(_, root)| matches!(*root.value, Value::List(_) | Value::Map(_)));
            structured.ok_or(Error::UnknownFormat)?
        }
    })
}

/// By its extension, or else by an earlier part of a name such as `.env.local` or `php.ini.dist`.
fn named(path: &Path) -> Option<&'static Format> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let among = |formats: &[&'static Format], part: &str| {
        formats.iter().copied().find(|format| is_among(format.extensions, part))
    };
    let mut parts = name.split_once('.')?.1.split('.');
    among(&FORMATS, parts.next_back()?).or_else(|| {
        // `app.service.conf` is no unit of systemd.
        let mut earlier = parts.filter(|part| is_among("env ini properties", part));
        among(&FORMATS, earlier.next_back()?)
    })
}

/// JSON, TOML and YAML are Unicode. The older formats are often not.
fn decode(bytes: &[u8], named: Option<&Format>) -> Result<String, text::Error> {
    let charset = match named.map(|format| format.name) {
        Some("properties") => Some("iso-8859-1".to_owned()),
        Some("xml" | "ini" | "dotenv") => None,
        None if bytes.starts_with(b"<?xml") => None,
        _ => {
            let mut text = String::new();
            text::Reader::new(bytes, Charsets::Unicode).read_rest(&mut text, usize::MAX)?;
            return Ok(text);
        }
    };
    Ok(document::decode(bytes, &Labels { charset, ..Labels::default() })?.0)
}

fn has_comment(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with("//")) || text.contains("/* ")
}

/// What to try, in order, on a file whose name says nothing, such as `Cargo.lock` or `setup.cfg`.
fn candidates(path: &Path, text: &str) -> &'static [&'static Format] {
    let mut lines =
        text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with(['#', ';']));
    let first = lines.clone().next().unwrap_or_default();
    let has_toml_value = lines.any(|line| {
        line.split_once('=')
            .is_some_and(|(_, value)| value.trim_start().starts_with(['"', '\'', '[', '{']))
    });
    let is_section = first.starts_with('[') && first.ends_with(']') && !first.contains(',');
    match first.as_bytes() {
        // Nearly any text is a YAML scalar, and broken JSON is often a YAML mapping.
        [b'{', ..] | [b'/', b'/' | b'*', ..] => &[&JSON, &JSONC],
        [b'<', ..] => &[&XML],
        // If one of these is broken, it must not pass for INI.
        _ if path.ends_with("Pipfile") || path.extension().is_some_and(|it| it == "lock") => {
            &[&JSON, &TOML, &YAML]
        }
        _ if has_toml_value && is_section => &[&JSON, &TOML, &INI, &YAML],
        _ if has_toml_value => &[&JSON, &TOML, &YAML, &DOTENV],
        // `version = 1.20` is TOML too, but as a number it would equal 1.2.
        _ if is_section => &[&JSON, &INI, &TOML, &YAML],
        _ if first.split_once('=').is_some_and(|(key, _)| !key.contains(':')) => {
            &[&JSON, &DOTENV, &INI, &TOML, &YAML]
        }
        _ => &[&JSON, &YAML],
    }
}
