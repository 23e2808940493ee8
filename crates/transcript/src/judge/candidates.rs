//! The runs that a claim about a check may mean, and whether an edit has made each stale.

use std::path::Path;

use super::Ruling;
use super::Verdict::{Backed, Unbacked};
use crate::Answer;
use crate::claims::Passing;
use crate::commands::Kind;
use crate::files::{self, Language};
use crate::session::{Act, Action, Role, Run, Session, Status};
use crate::words::{between, words_of};

/// A run, as far as it bears on one kind of check.
pub(super) struct Candidate<'s> {
    pub(super) act: &'s Act,
    pub(super) run: &'s Run,
    pub(super) status: Status,
    /// The last edit since, with its path.
    pub(super) stale_by: Option<(&'s Act, &'s str)>,
}

/// The runs that the claim may mean, in order.
pub(super) fn candidates<'s>(
    claim: &Passing,
    answer: &Answer,
    session: &'s Session,
) -> Vec<Candidate<'s>> {
    let mut edits = Vec::<(usize, &Act, &str)>::new();
    // An edit to a test bears on no build, and on no other test once that one has passed.
    let has_passed = |act: &Act| {
        matches!(&act.action, Action::Run(run) if run.is(Kind::Tests))
            && act.status == Status::Succeeded
    };
    let tested = if claim.kind == Kind::Build {
        Some(usize::MAX)
    } else {
        session.acts.iter().rposition(has_passed).filter(|_| claim.kind == Kind::Tests)
    };
    for edit in
        session.edits_to_code().filter(|(at, _, path)| !files::is_test(path) || Some(*at) > tested)
    {
        let sort = |path| (files::language(path), app_of(path));
        if edits.iter().all(|later| sort(later.2) != sort(edit.2)) {
            edits.push(edit);
        }
    }
    let candidate = |(index, act): (usize, &'s Act)| {
        let Action::Run(run) = &act.action else { return None };
        let is_named = !claim.command.is_empty() && act.call.words.starts_with(&claim.command);
        let status = if is_named {
            run.later_failure.as_ref().unwrap_or(&act.status).clone()
        } else {
            status_for(claim.kind, act, run)?
        };
        let edit = edits.iter().find(|(at, _, path)| *at > index && may_affect(path, run));
        (!run.is_of_old_code).then(|| Candidate {
            act,
            run,
            status,
            stale_by: edit.map(|it| (it.1, it.2)),
        })
    };
    let all = Vec::from_iter(session.acts.iter().enumerate().filter_map(candidate));
    // A run that is not limited covers what a qualifier picks, too.
    let is_meant = |it: &Candidate<'_>| match &claim.command[..] {
        [] => {
            it.names_any(&claim.qualifiers)
                || (it.run.check.targets.is_empty()
                    && (it.status == Status::Succeeded || answer.admits_failure))
        }
        // It may also have been run by another task.
        words => {
            let is_within =
                it.run.check.kinds.first() != Some(&claim.kind) || it.run.role != Role::Check;
            it.has_words(words) || (is_within && it.status == Status::Succeeded)
        }
    };
    let is_named = |it: &Candidate<'_>| {
        it.names_any(&claim.qualifiers)
            || (!claim.command.is_empty() && it.has_words(&claim.command))
    };
    let is_narrowed =
        all.iter().any(is_named) || claim.qualifiers.iter().any(|it| files::is_file(it));
    let is_alike = |it: &Candidate<'_>| {
        it.run.role != Role::Check || may_be_same(claim.language, it.run.check.language)
    };
    all.into_iter().filter(|it| is_alike(it) && (!is_narrowed || is_meant(it))).collect()
}

/// `None` if the run says nothing of that kind. A failure tells only against the run's purpose.
fn status_for(kind: Kind, act: &Act, run: &Run) -> Option<Status> {
    let purpose =
        run.check.kinds.first().filter(|_| matches!(run.role, Role::Check | Role::Scratch));
    let is_compiling = |kind: &Kind| matches!(kind, Kind::Build | Kind::Types);
    let is_purpose =
        purpose == Some(&kind) || (purpose.is_some_and(is_compiling) && is_compiling(&kind));
    match (&act.status, run.counts) {
        _ if !run.is(kind) => None,
        (status, Some(_)) if kind == Kind::Tests => Some(status.clone()),
        (status, _)
            if run.later_failure.is_none() && (is_purpose || *status == Status::Succeeded) =>
        {
            Some(status.clone())
        }
        // Tests that ran were built.
        (_, Some(counts)) if is_compiling(&kind) && counts.passed > 0 => Some(Status::Succeeded),
        _ => None,
    }
}

/// An edit in one language leaves another's run standing. So does one to an app, which no other package uses.
fn may_affect(path: &str, run: &Run) -> bool {
    let is_of_other_package = |app: &str| {
        let mut places = run.check.targets.iter().chain([&run.folder]);
        let is_elsewhere = |it: &String| {
            it.starts_with('@') || it.contains("packages/") || app_of(&format!("/{it}/")).is_some()
        };
        !places.clone().any(|it| it.contains(app)) && places.any(is_elsewhere)
    };
    may_be_same(files::language(path), run.check.language)
        && !app_of(path).is_some_and(is_of_other_package)
}

fn may_be_same(a: Option<Language>, b: Option<Language>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b || a == Language::Other || b == Language::Other)
}

fn app_of(path: &str) -> Option<&str> {
    between(path, "/apps/", "/")
        .or_else(|| path.split('/').find(|it| matches!(*it, "backend" | "frontend")))
}

impl Candidate<'_> {
    pub(super) fn passed(&self) -> u64 {
        self.run.counts.map_or(0, |it| it.passed)
    }

    /// People count the skipped tests too, and those of one file.
    pub(super) fn has_count(&self, number: u64) -> bool {
        let is_own = self.run.counts.is_some_and(|it| {
            number == it.passed || number == it.passed.saturating_add(it.skipped)
        });
        is_own || self.run.numbers.contains(&number)
    }

    /// A program is the same in any folder.
    fn has_words(&self, words: &[String]) -> bool {
        words.iter().all(|word| self.act.call.words.iter().any(|own| files::is_same(own, word)))
    }

    /// Whether it runs all the tests that `other` does.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.run.check, &other.run.check);
        let is_wider = own.targets.is_empty()
            || (!theirs.targets.is_empty()
                && theirs.targets.iter().all(|it| own.targets.contains(it)));
        is_wider
            && own.is_partial <= theirs.is_partial
            && may_be_same(own.language, theirs.language)
            && Path::new(&other.run.folder).starts_with(&self.run.folder)
    }

    fn names_any(&self, qualifiers: &[String]) -> bool {
        qualifiers.iter().any(|it| self.names(it))
    }

    pub(super) fn names(&self, qualifier: &str) -> bool {
        let command =
            format!("{} {}", files::name(&self.run.folder), self.act.call.words.join(" "))
                .to_lowercase();
        words_of(&command)
            .any(|word| word == qualifier || word.strip_suffix('s') == Some(qualifier))
            || (qualifier.contains(['.', '/', '_', '-']) && command.contains(qualifier))
            // A file may be in a folder that was run.
            || (files::is_file(qualifier) && self.run.check.targets.iter().any(|it| !files::is_file(it.split("::").next().unwrap_or(it))))
    }

    pub(super) fn backs(&self) -> Ruling {
        let counts = self.run.counts.filter(|_| !self.run.are_counts_rough);
        Backed.by(&self.act.call, counts.map_or("succeeded".to_owned(), |it| format!("gave {it}")))
    }

    pub(super) fn staleness(&self) -> Option<Ruling> {
        let (edit, path) = self.stale_by?;
        Some(Unbacked.by(
            &edit.call,
            format!(
                "changed {} after the last run, `{}`",
                files::name(path),
                self.act.call.shown()
            ),
        ))
    }
}
