//! Which files a result may be written to.

use std::path::{Path, PathBuf};

use super::Formats;

#[derive(Debug, thiserror::Error)]
pub enum BadDestination {
    #[error("expected FORMAT=FILE, with one of {}", .0.join(", "))]
    NoFormatAndFile(Vec<String>),
    #[error("it holds evidence, which no output replaces; choose a file outside .evidence/")]
    Evidence,
}

/// Refuses a file that is a record, wherever it lies, or that a store would read as one of its own.
/// This comes before any work, so that nothing is done whose result cannot be told.
pub fn destination(file: PathBuf) -> Result<PathBuf, BadDestination> {
    let in_real_folder = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
    let real = file.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| file.clone());
    let is_in_store = real.iter().any(|step| step == ".evidence");
    let is_read_there = real.extension().is_some_and(|it| {
        ["json", "jsonl", "ndjson", "toml"].iter().any(|own| it.eq_ignore_ascii_case(own))
    }) || real.parent().is_some_and(|folder| folder.ends_with("snapshots"));
    if (is_in_store && is_read_there) || (real.is_file() && holds_record(&real)) {
        Err(BadDestination::Evidence)
    } else {
        Ok(file)
    }
}

/// Whether the first JSON value in `file` has the members that only a record has together.
fn holds_record(file: &Path) -> bool {
    let text = record::files::read(file).unwrap_or_default();
    let first = serde_json::Deserializer::from_str(&text).into_iter::<serde_json::Value>().next();
    first
        .and_then(Result::ok)
        .is_some_and(|value| value.get("claim_id").and(value.get("evidence")).is_some())
}

pub(super) fn format_and_file<F: Formats>(text: &str) -> Result<(F, PathBuf), BadDestination> {
    let parsed = text
        .split_once('=')
        .filter(|(_, file)| !file.is_empty())
        .and_then(|(format, file)| Some((F::from_str(format, true).ok()?, file.into())));
    let (format, file) = parsed.ok_or_else(|| {
        let names: Vec<_> = F::value_variants()
            .iter()
            .filter_map(|format| Some(format.to_possible_value()?.get_name().to_owned()))
            .collect();
        BadDestination::NoFormatAndFile(names)
    })?;
    Ok((format, destination(file)?))
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(a), Ok(b)) = (a.metadata(), b.metadata()) {
        use std::os::unix::fs::MetadataExt;
        return a.is_file() && (a.dev(), a.ino()) == (b.dev(), b.ino());
    }
    a.is_file() && a.canonicalize().ok() == b.canonicalize().ok()
}
