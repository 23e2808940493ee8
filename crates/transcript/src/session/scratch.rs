//! Tells the agent's throwaway scripts from the project's files.

use std::collections::{BTreeMap, HashSet};

use super::{Act, Action};
use crate::contents;
use crate::files::{self, Change};
use crate::tools::FileEdit;

/// The files that the agent has made, as far as the transcript shows.
#[derive(Default)]
pub(super) struct CreatedFiles {
    files: BTreeMap<String, File>,
    /// Those that were there before it wrote to them.
    existing: HashSet<String>,
}

#[derive(Default)]
struct File {
    /// The acts that wrote to it.
    edits: Vec<usize>,
    /// What it rewrites when it is run.
    rewrites: Vec<String>,
    is_scratch: bool,
}

impl CreatedFiles {
    pub(super) fn note_existing(&mut self, path: String) {
        if !self.files.contains_key(&path) {
            self.existing.insert(path);
        }
    }

    /// For the edit that is to be the next of `acts`. Returns whether the file is a throwaway.
    pub(super) fn note(&mut self, path: &str, edit: &FileEdit, acts: &mut [Act]) -> bool {
        if edit.change == Change::Removed {
            // With `*` it removes all that begins so, and a folder all that is in it.
            let start = path.split('*').next().unwrap_or(path);
            let is_removed =
                |own: &str| own == path || start != path || own[start.len()..].starts_with('/');
            let within =
                self.files.range_mut(start.to_owned()..).take_while(|it| it.0.starts_with(start));
            let removed =
                within.filter(|it| is_removed(it.0)).map(|(_, file)| file.discard(acts)).count();
            if self.files.remove(path).is_none() {
                self.existing.insert(path.to_owned());
            }
            return removed > 0 || files::is_scratch(path);
        }
        if !self.files.contains_key(path)
            && (edit.change != Change::Written || self.existing.contains(path))
        {
            self.existing.insert(path.to_owned());
            return false;
        }
        let file = self.files.entry(path.to_owned()).or_default();
        file.edits.push(acts.len());
        file.is_scratch |= files::is_scratch(path);
        if let Some(content) = &edit.content {
            file.rewrites = contents::rewritten_by(content);
        }
        file.is_scratch
    }

    /// What a script rewrites, if the agent wrote it.
    pub(super) fn run(&mut self, path: &str, acts: &mut [Act]) -> Option<Vec<String>> {
        let file = self.files.get_mut(path)?;
        if !file.rewrites.is_empty()
            || ["check", "test"].iter().any(|it| files::name(path).starts_with(it))
        {
            file.discard(acts);
        }
        Some(file.rewrites.clone())
    }
}

impl File {
    fn discard(&mut self, acts: &mut [Act]) {
        self.is_scratch = true;
        for index in self.edits.drain(..) {
            if let Action::Edit(edit) = &mut acts[index].action {
                edit.is_to_code = false;
            }
        }
    }
}
