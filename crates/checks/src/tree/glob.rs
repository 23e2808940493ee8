//! Globs, and which files of a tree they select.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

#[derive(Debug, thiserror::Error)]
pub enum GlobError {
    #[error("the glob is blank")]
    Blank,
    #[error("a . or .. step would match nothing here")]
    Dots,
    #[error(transparent)]
    Syntax(#[from] globset::Error),
}

/// `*` stops at `/`, and `**` crosses it.
pub(crate) fn glob(pattern: &str) -> Result<GlobMatcher, GlobError> {
    // To globset, `**` crosses a slash only where it stands alone.
    let crossing = |step: &str| match step.split_once("**") {
        Some(("", after)) if !after.is_empty() => format!("**/*{after}"),
        Some((before, after)) if !before.is_empty() && !before.contains('{') => {
            format!("{{{before}*{after},{before}*/**/*{after}}}")
        }
        _ => step.to_owned(),
    };
    if pattern.split('/').any(|step| matches!(step, "." | "..")) {
        return Err(GlobError::Dots);
    }
    let pattern = pattern.split('/').map(crossing).collect::<Vec<_>>().join("/");
    let glob = GlobBuilder::new(&pattern).literal_separator(true).empty_alternates(true).build();
    Ok(glob?.compile_matcher())
}

/// The folder that a glob fixes, and the pattern for what is below it.
pub fn split(glob: &str) -> (&Path, &str) {
    let fixed = &glob[..glob.find(['*', '?', '[', '{', '\\']).unwrap_or(glob.len())];
    match fixed.rfind('/') {
        Some(slash) => (Path::new(&glob[..=slash]), &glob[slash + 1..]),
        None => (Path::new("."), glob),
    }
}

/// How many steps the paths that a pattern matches can have.
pub(crate) fn depth_of(pattern: &str) -> usize {
    if pattern.contains("**") { usize::MAX } else { pattern.split('/').count() }
}

/// A glob that picks files from a tree. With no slash it matches names at any depth.
pub fn selector(pattern: &str) -> Result<GlobMatcher, GlobError> {
    match pattern.strip_prefix("./") {
        _ if pattern.trim().is_empty() => Err(GlobError::Blank),
        None if !pattern.contains('/') => glob(&format!("**/{pattern}")),
        relative => glob(relative.unwrap_or(pattern)),
    }
}

/// The files that a check asks about, by their paths from the tree's root. By default, all.
#[derive(Default)]
pub(crate) struct Selection {
    included: Vec<GlobMatcher>,
    excluded: Vec<GlobMatcher>,
    /// If it is limited to what git tracks, those files.
    pub(crate) tracked: Option<BTreeSet<PathBuf>>,
}

impl Selection {
    /// A glob that begins with `!` leaves out the files and folders that it matches.
    pub(crate) fn of(globs: &[String]) -> Result<Self, GlobError> {
        let mut selection = Self::default();
        for glob in globs {
            match glob.strip_prefix('!') {
                Some(glob) => selection.exclude(glob)?,
                None => selection.included.push(selector(glob)?),
            }
        }
        Ok(selection)
    }

    pub(crate) fn only(glob: GlobMatcher) -> Self {
        Self { included: vec![glob], ..Self::default() }
    }

    pub(super) fn exclude(&mut self, glob: &str) -> Result<(), GlobError> {
        self.excluded.push(selector(glob.trim_end_matches('/'))?);
        Ok(())
    }

    pub(super) fn is_everything(&self) -> bool {
        self.included.is_empty() && self.excluded.is_empty() && self.tracked.is_none()
    }

    pub(crate) fn has(&self, file: &Path) -> bool {
        (self.included.is_empty() || self.included.iter().any(|glob| glob.is_match(file)))
            && !self.excludes(file)
// What lies below a tracked link counts as tracked.
&& self.tracked.as_ref().is_none_or(|all| file.ancestors().any(|it| all.contains(it)))
    }

    /// Whether it could have a file below `folder`.
    pub(super) fn reaches(&self, folder: &Path) -> bool {
        let leads_there = |glob: &GlobMatcher| {
            let fixed = split(glob.glob().glob()).0;
            fixed == Path::new(".") || folder.starts_with(fixed) || fixed.starts_with(folder)
        };
        (self.included.is_empty() || self.included.iter().any(leads_there))
            && !self.excludes(&folder.join("\0"))
            && self.tracked.as_ref().is_none_or(|all| {
                all.range(folder.to_owned()..).next().is_some_and(|it| it.starts_with(folder))
            })
    }

    fn excludes(&self, path: &Path) -> bool {
        self.excluded.iter().any(|glob| path.ancestors().any(|above| glob.is_match(above)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_out_of_reach_only_if_no_file_in_it_could_be_selected() {
        for (glob, is_reached) in [
            ("*.py", true),
            ("vendor/lib/src/*.c", true),
            ("vendor/**/*.c", true),
            ("!*.gz", true),
            ("src/*.py", false),
            ("!vendor", false),
            ("!vendor/", false),
            ("!vendor/lib/**", false),
        ] {
            let selection = Selection::of(&[glob.to_owned()]).unwrap();
            assert_eq!(selection.reaches(Path::new("vendor/lib")), is_reached, "{glob}");
        }
    }
}
