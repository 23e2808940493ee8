//! A place in the repository as people type it, such as `src/cart.py:12`.

use std::ops::RangeInclusive;
use std::path::{Component, Path, PathBuf};

use checks::{Item, Observer, Target};
use diagnostics::wording::counted;
use record::SourceClass;
use system::sandbox::{self, slashed};

use super::Status;
use crate::Workspace;

/// `path`, `path:N`, `path:N-M` or `path#LN`, with the path from the root.
#[derive(Debug)]
pub struct Reference {
    pub path: PathBuf,
    pub lines: Option<RangeInclusive<u64>>,
}

impl Reference {
    /// `None` unless the item's source is of that form, and is said to be in the repository.
    pub fn of(item: &Item<'_>, workspace: &Workspace) -> Option<Self> {
        (item.source_class == SourceClass::Repository)
            .then(|| Self::parse(&item.source, workspace))
            .flatten()
    }

    fn parse(source: &str, workspace: &Workspace) -> Option<Self> {
        let source = text::trim_invisible(source).trim_matches('`');
        let exists = |path: &Path| workspace.root().join(path).symlink_metadata().is_ok();
        let (name, lines) =
            if exists(Path::new(source)) { (source, None) } else { split_lines(source) };
        let name = if exists(Path::new(name)) { name.to_owned() } else { name.replace('\\', "/") };
        let Target::Path(path) = Target::named(&name) else { return None };
        let is_plain =
            path.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
        let path = if is_plain { path.to_owned() } else { workspace.sandbox.locate(path).ok()? };

        // Of what does not exist, only what can be nothing but a path is taken for one.
        let last = path.file_name().unwrap_or_default().to_string_lossy();
        let has_other_syntax = name.contains([':', '#', '*', '?'])
            || name.starts_with('~')
            || last.rfind('@').is_some_and(|at| at > 0);
        let in_known_folder =
            path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && exists(folder));
        let has_extension = path
            .extension()
            .is_some_and(|ending| ending.as_encoded_bytes().iter().all(u8::is_ascii_alphanumeric));
        let is_phrase = name.contains(char::is_whitespace)
            && !(has_extension && (lines.is_some() || in_known_folder));
        (exists(&path) || !(has_other_syntax || is_phrase)).then_some(Self { path, lines })
    }

    /// Why the file or its lines are not there, if they are not.
    pub fn fault(&self, workspace: &Workspace, observer: &Observer) -> Option<Status> {
        let (name, lapsed) = (slashed(&self.path), |why| Some(Status::Lapsed { why, hit: false }));
        let real = match workspace.sandbox.admit(&self.path) {
            Ok(real) => workspace.root().join(real),
            Err(own @ sandbox::Error::OwnFile(_)) => {
                return Some(Status::Withheld(own.to_string()));
            }
            Err(error) => return Some(Status::Error(error.to_string())),
        };
        match (&self.lines, observer.line_count(&self.path).filter(|_| self.lines.is_some())) {
            _ if let Err(omitted) = observer.confirm_checked_out(&self.path) => {
                Some(Status::Error(omitted.to_string()))
            }
            _ if !real.exists() => lapsed(format!("{name} does not exist")),
            (None, _) => None,
            (Some(_), _) if real.is_dir() => {
                lapsed(format!("{name} is a folder, and has no lines"))
            }
            (Some(_), None) => {
                Some(Status::Error(format!("the lines of {name} could not be read")))
            }
            (Some(lines), Some(count))
                if *lines.start() == 0 || lines.is_empty() || *lines.end() > count =>
            {
                let missing = if *lines.end() > count { lines.end() } else { lines.start() };
                lapsed(format!("{name} has {}, so line {missing} is wrong", counted(count, "line")))
            }
            (Some(_), Some(_)) => None,
        }
    }
}

/// A column, as in `a.rs:12:5`, is dropped.
pub fn split_lines(source: &str) -> (&str, Option<RangeInclusive<u64>>) {
    let number = |text: &str| {
        let digits = text.strip_prefix('L').unwrap_or(text);
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| digits.parse().unwrap_or(u64::MAX))
    };
    let lines = |text: &str| {
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        Some(number(first)?..=number(last)?)
    };
    let split = |source, mark| {
        str::rsplit_once(source, mark).and_then(|(path, place)| Some((path, lines(place)?)))
    };
    let after_colon =
        || split(source, ":").map(|(rest, lines)| split(rest, ":").unwrap_or((rest, lines)));
    split(source, "#L")
        .or_else(after_colon)
        .map_or((source, None), |(path, lines)| (path, Some(lines)))
}
