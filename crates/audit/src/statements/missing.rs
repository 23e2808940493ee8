//! A path that is not there: what became of it, and whether the text means that it should be.

use std::ops::Range;

use crate::check::{self, confirm};
use crate::found::Found;
use crate::repository::Facts;
use crate::rules::DEAD_PATH;
use crate::{Fault, Repository, Verdict, cues, path};

pub(super) struct Missing {
    /// As it is written.
    pub(super) text: String,
    pub(super) path: String,
    /// The folders from which it may start.
    pub(super) bases: Vec<String>,
    /// A reason for doubt that stands whatever git's history shows.
    pub(super) denial: Option<&'static str>,
    /// The one that counts if git never had it.
    pub(super) doubt: Option<&'static str>,
    /// The text sends its reader there, or says that a change has added it.
    pub(super) is_placed: bool,
}

impl Missing {
    pub(super) fn add<'a>(
        self,
        at: Range<usize>,
        repository: &'a Repository,
        found: &mut Found<'a>,
    ) {
        let (text, subject) = (self.text.clone(), found.doubt_of_subject());
        found.wanted.words.push(self.needle(repository).to_owned());
        found.wanted.paths.extend(self.places());
        let around = &found.text[found.text.floor_char_boundary(at.start.saturating_sub(100))
            ..found.text.floor_char_boundary(at.end + 100)];
        found.add(at, &text, move |facts, _| self.judge(subject, around, repository, facts));
    }

    /// `subject` says why the document may not be about the repository. `None` if it is no path at all.
    fn judge(
        &self,
        subject: Option<&'static str>,
        around: &str,
        repository: &Repository,
        facts: &Facts<'_>,
    ) -> Option<Verdict> {
        let (history, steps) = (repository.history(), self.path.split('/').count());
        let exact = self.bases.iter().find_map(|base| {
            Some((base, path::join(base, &self.path).filter(|it| history.had(it))?))
        });
        let gone =
            exact.as_ref().map(|(_, gone)| &**gone).or_else(|| history.ending_in(&self.path));
        let is_anchored = self
            .bases
            .iter()
            .filter_map(|base| path::join(base, path::first_step(&self.path)))
            .any(|it| steps > 1 && repository.is_folder(&it));
        let is_file = path::has_known_ending(&self.path);
        if !is_file && !is_anchored && exact.is_none() {
            return None;
        }
        let fate = gone.and_then(|gone| history.fate(gone, repository));
        let new = fate.as_ref().and_then(|it| it.renamed_to.clone());
        let hint = if new.is_some() {
            String::new()
        } else {
            nearest(&self.path, &self.bases, repository)
        };
        let what = fate.map_or(
            if self.path.contains('*') { "matches nothing" } else { "does not exist" }.to_owned(),
            |it| it.to_string(),
        );
        let mut fault = Fault::new(&DEAD_PATH, format!("{} {what}{hint}", self.path));
        let new = exact.as_ref().zip(new).map(|((base, _), new)| path::relative(base, &new));
        let names_both =
            new.as_ref().is_some_and(|new| around.replace(&self.path, "").contains(new));
        fault.fix = new
            .filter(|_| is_file || !self.text.starts_with('/'))
            .map(|new| self.text.replacen(&self.path, &new, 1));

        let is_made = facts
            .files_with(self.needle(repository))
            .next()
            .map(|_| "the code names it, so a run may make it");
        let general =
            || subject.or(is_made).or(self.doubt).or_else(|| cues::placeholder(&self.path));
        let doubt = match gone {
            _ if self.places().any(|it| repository.is_beyond_listing(&it)) => {
                return Some(Verdict::Unchecked(
                    "it would lie in a submodule, or behind a link".to_owned(),
                ));
            }
            _ if self.places().any(|it| facts.is_ignored(&it)) => {
                return Some(Verdict::Unchecked("git ignores it, so a run may make it".to_owned()));
            }
            Some(_) if self.denial.is_some() => self.denial,
            Some(_) if names_both => Some("the text names the new path too"),
            // The files of tools, such as `.github/` and `.claude/`, have the same names in every project.
            Some(_) if self.path.starts_with('.') && !self.path.starts_with("..") => general(),
            Some(_) if steps > 2 => None,
            Some(_) if steps > 1 => subject.or(is_made.filter(|_| is_file)),
            Some(_) if !is_file => subject.or(self.doubt),
            Some(_) => general(),
            None if self.is_placed && is_file => general(),
            None if !is_anchored => Some("no folder here begins it"),
            None if !is_file && !self.text.ends_with(['/', '*']) => {
                general().or(Some("it may be no path"))
            }
            None => general(),
        };
        Some(fault.unless(doubt))
    }

    fn places(&self) -> impl Iterator<Item = String> {
        self.bases
            .iter()
            .filter_map(|base| path::join(base, &self.path.replace('*', "x")))
            .filter(|it| !it.is_empty())
    }

    /// What the code would have, if it made the file.
    fn needle(&self, repository: &Repository) -> &str {
        let name = path::name(&self.path);
        if name.contains('.') && repository.ending_in(name).next().is_none() {
            name
        } else {
            &self.path
        }
    }
}

/// The end of a message, if something is near to `path`.
pub(super) fn nearest(path: &str, bases: &[String], repository: &Repository) -> String {
    let name = path::name(path);
    // A name that many files have, such as `index.ts`, tells nothing by itself.
    let namesakes = Vec::from_iter(repository.ending_in(name));
    let is_near = |other: &&str| {
        path::first_step(other) == path::first_step(path)
            || (namesakes.len() == 1 && !other.starts_with('.'))
    };
    let folder = bases
        .iter()
        .filter_map(|base| path::join(base, path::parent(path)))
        .find(|it| repository.is_folder(it));
    let beside = folder.iter().flat_map(|folder| {
        repository.below(folder).iter().filter(move |it| path::parent(it) == folder)
    });
    let alike = || {
        beside
            .map(String::as_str)
            .min_by_key(|it| distance(path::name(it), name))
            .filter(|it| distance(path::name(it), name) * 3 <= name.len())
    };
    let found = namesakes
        .iter()
        .copied()
        .filter(is_near)
        .min_by_key(|it| distance(it, path))
        .or_else(alike);
    found
        .filter(|_| !path.contains('*'))
        .map_or(String::new(), |it| format!("; the nearest is {it}"))
}

fn distance(a: &str, b: &str) -> usize {
    strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase())
}

/// For a path that the text surely means, such as a link's.
pub(super) fn held(
    path: String,
) -> impl FnOnce(&Facts<'_>, &checks::Observer) -> Option<Verdict> + Send {
    move |_, observer| Some(confirm(check::exists(&path), observer))
}
