//! Runs a check that the user has just typed, and makes an item of what it saw.

use std::path::Path;

use checks::{Check, Item, Observation, Observer, Target};
use diagnostics::{Outcome, Progress};
use meaning::Excerpt;
use scanner::secrets::redact;
use system::sandbox::slashed;

use super::CaptureOptions;
use super::stamp::{ObservedItem, stamp};
use crate::claims::DOUBTFUL_ABSENCE;
use crate::policy::{self, Commands, Policy};
use crate::recheck::stored::why_no_absence;
use crate::watch::{EVERYTHING, Watcher};
use crate::{Error, Role, Workspace, check_args, lineage, pin, support};

pub(super) struct Capture {
    pub(super) stamped: ObservedItem<'static>,
    pub(super) excerpt: Option<Excerpt>,
    /// Whether the check gave what its role hopes for, gave the opposite, or erred.
    pub(super) outcome: Outcome,
    /// What happened instead of what was hoped for, and then any warnings.
    pub(super) notes: Vec<String>,
}

/// Runs checks one after another. They share what they read, until a command may have changed it.
pub(super) struct Capturer<'w> {
    workspace: &'w Workspace,
    progress: &'w dyn Progress,
    observer: Observer,
}

impl<'w> Capturer<'w> {
    pub(super) fn new(workspace: &'w Workspace, progress: &'w dyn Progress) -> Self {
        Self { workspace, progress, observer: workspace.observer(workspace.here.to_str()) }
    }

    /// An `Err` is a request that makes no sense, of which not even `--keep` writes a record.
    pub(super) fn capture(
        &mut self,
        id: &str,
        check: Check,
        role: Role,
        options: &CaptureOptions,
    ) -> Result<Capture, Error> {
        let is_command = matches!(check.target(), Target::Command(_));
        let capture = capture(id, check, role, options, self);
        if is_command {
            *self = Self::new(self.workspace, self.progress);
        }
        capture
    }
}

fn capture(
    id: &str,
    mut check: Check,
    role: Role,
    options: &CaptureOptions,
    &Capturer { workspace, progress, observer: ref unpinned }: &Capturer<'_>,
) -> Result<Capture, Error> {
    check_args::rebase(&mut check, workspace)?;
    let as_typed = check.clone();
    if !options.substring && !role.is_search() {
        check.require_whole_tokens();
    }
    let (stored, target) = (check.redacted()?, check.target());
    validate_options(&check, role, options)?;
    if matches!(target, Target::Command(_)) && workspace.here.to_str().is_none() {
        return Err(Error::NotUnicode(workspace.here.clone()));
    }
    let mut item = blank_item(stored.clone(), options, workspace);
    let globs = watched_globs(&stored, options, workspace)?;
    let mut before = Watcher::new(workspace);
    globs.as_ref().map(|globs| before.watch(globs)).transpose()?;

    let pinned = match (target, &options.at) {
        (Target::Path(path), Some(rev)) => Some(pin::at(workspace, path, rev)?),
        (Target::Path(path), None) if options.pinned => Some(pin::now(workspace, path)?),
        _ => None,
    };
    let observer = pinned.as_ref().map_or(unpinned, |(checkout, _)| &checkout.observer);
    if let Some((checkout, blob)) = &pinned {
        (item.commit, item.blob) = (Some(checkout.commit.clone()), blob.clone());
        item.revision.clone_from(&options.at);
    }
    progress.working_on(&item.source);
    let mut observation = observer.run(&check);
    check.redact_observation(&mut observation);
    if let Some(why) = why_no_absence(false, &check, &observation).filter(|_| role.is_search()) {
        (observation.outcome, observation.detail) = (Outcome::Error, why);
    }
    let ignored = prefer_tracked(&mut observation, &check, workspace);
    // A record would name it by a lossy spelling, under which it can never be read again.
    let matched_file =
        observation.matches.found.first().and_then(|it| it.place.as_ref()?.file.as_ref());
    if let Some(file) = matched_file.filter(|file| {
        !role.is_search() && file.contains('\u{fffd}') && observer.digest(file.as_ref()).is_none()
    }) {
        return Err(Error::NotUnicode(file.into()));
    }

    let mut stamped = stamp(item, role, &observation, observer, workspace);
    let outputs = check_args::outputs(&check);
    let watch =
        globs.map(|globs| Watcher::new(workspace).watch_since(&mut before, &globs, &outputs));
    let (watch, changed) = watch.transpose()?.unzip();
    stamped.item.watch = watch;
    lineage::begin(&mut stamped.item, options.independent.as_deref().map(redact).as_deref());
    if let (Some(quotation), Some(text)) = (stored.web_quotation(), &stamped.snapshot)
        && observation.outcome == Outcome::Holds
        && checks::quote_in_snapshot(quotation, &stored.source(), text).outcome != Outcome::Holds
    {
        return Err(Error::QuotesSecret);
    }

    let outcome = if observation.outcome == Outcome::Error {
        Outcome::Error
    } else {
        Outcome::of(observation.outcome == role.wanted())
    };
    let mut notes = Vec::from_iter(
        (outcome != Outcome::Holds).then(|| explain(&stored, &observation, observer)),
    );
    if observation.outcome == Outcome::Fails
        && as_typed != check
        && matches!(target, Target::Path(_))
    {
        let within = observer.run(&as_typed);
        if let Some(matched) =
            within.matches.found.first().filter(|_| within.outcome == Outcome::Holds)
        {
            let there = matched.located(&stamped.item.source);
            notes =
                vec![format!("not found as whole tokens, and --substring was not given; {there}")];
        }
    }
    notes.extend(stamped.screen(id, workspace));
    if outcome == Outcome::Holds {
        notes.extend(ignored.map(|file| format!("{file} is git-ignored, so CI will not have it")));
        notes.extend(observation.matches.warning.clone());
        notes.extend(changed.flatten().map(|file| changed_during_run(&file)));
        let doubt = (role.is_search() || check.is_absence())
            .then(|| check.doubt_of_absence(&observation, observer));
        notes.extend(doubt.flatten().map(|doubt| format!("{doubt} [{}]", DOUBTFUL_ABSENCE.id)));
        notes.extend(
            stamped
                .item
                .matching_lines
                .filter(|&lines| lines > 1 && check.anchor().is_none())
                .map(|lines| format!("{lines} lines are the same; quote more to tell them apart")),
        );
        notes.extend(how_it_is_rechecked(&stored, workspace));
    }
    let excerpt =
        observation.matches.found.first().and_then(|it| support::excerpt(&stored, it, observer));
    Ok(Capture { stamped, excerpt, outcome, notes })
}

pub(super) fn changed_during_run(file: &Path) -> String {
    format!(
        "{} changed while it ran, so it is already stale; run it again, or git-ignore what it writes, or narrow --watch",
        slashed(file)
    )
}

fn validate_options(check: &Check, role: Role, options: &CaptureOptions) -> Result<(), Error> {
    let (name, target) = (check.name(), check.target());
    let fault = if role == Role::Absence && !check.properties().can_show_absence {
        Error::NoAbsence(name)
    } else if let Some(why) =
        check.why_never_found().filter(|_| role.is_search() || check.is_absence())
    {
        Error::NeverFound(why)
    } else if options.is_pinned() && !matches!(target, Target::Path(_)) {
        Error::PinnedNoFile
    } else if options.independent.is_some() && !matches!(target, Target::Url(_)) {
        Error::IndependentNoUrl
    } else if options.independent.as_deref().is_some_and(text::is_blank) {
        Error::IndependentNoReason
    } else {
        return Ok(());
    };
    Err(fault)
}

/// What [`stamp`] and [`lineage`] fill in is left unknown.
fn blank_item(check: Check, options: &CaptureOptions, workspace: &Workspace) -> Item<'static> {
    let is_command = matches!(check.target(), Target::Command(_));
    let typed = Item::typed(check.source(), check.source_class());
    Item {
        check: Some(Box::new(check)),
        working_folder: Some(slashed(&workspace.here))
            .filter(|folder| is_command && !folder.is_empty()),
        commit: workspace.head().cloned(),
        pinned: options.is_pinned(),
        ttl_seconds: options.ttl.map(|ttl| ttl.as_secs()),
        ..typed
    }
}

/// The globs to watch, from the root. What may never be run again watches what it read.
fn watched_globs(
    check: &Check,
    options: &CaptureOptions,
    workspace: &Workspace,
) -> Result<Option<Vec<String>>, Error> {
    if options.watch.is_empty() {
        return Ok(match check.target() {
            Target::Path(path) if check.is_redacted() && !options.is_pinned() => {
                Some(vec![check_args::glob_for(path)])
            }
            Target::Command(_) => Some(vec![EVERYTHING.to_owned()]),
            _ => None,
        });
    }
    let mut watcher = Watcher::new(workspace);
    let rebase = |typed: &String| {
        let glob = match typed.trim_end_matches('/') {
            "." | ".." => check_args::rebase_glob(&format!("{typed}/**"), workspace)?,
            name if !name.contains('/') && workspace.here.as_os_str().is_empty() => name.to_owned(),
            name if !name.contains('/') => {
                check_args::rebase_glob(&format!("**/{name}"), workspace)?
            }
            glob => check_args::rebase_glob(glob, workspace)?,
        };
        match watcher.select(std::slice::from_ref(&glob))?.as_slice() {
            [] => Err(Error::WatchesNothing(typed.clone())),
            _ => Ok(glob),
        }
    };
    options.watch.iter().map(rebase).collect::<Result<_, _>>().map(Some)
}

/// Puts first a match that a clone would have too. Returns a git-ignored file on which the answer
/// rests, if there is one.
fn prefer_tracked(
    observation: &mut Observation,
    check: &Check,
    workspace: &Workspace,
) -> Option<String> {
    let Target::Path(path) = check.target() else { return None };
    let seen = &mut observation.matches;
    let file_of = |matched: &checks::Match| matched.place.as_ref()?.file.clone();
    let matched: Vec<_> = seen.found.iter().filter_map(file_of).collect();
    let counted = seen.files.iter().map(AsRef::as_ref);
    let exists = workspace.root().join(path).symlink_metadata().is_ok();
    let paths: Vec<&Path> = exists
        .then_some(path)
        .into_iter()
        .chain(counted)
        .chain(matched.iter().map(AsRef::as_ref))
        .collect();
    let ignored = workspace.ignored(&paths);
    match matched.iter().position(|file| !ignored.contains(file)) {
        Some(tracked) => {
            seen.found.swap(0, tracked);
            ignored.into_iter().find(|file| !matched.contains(file))
        }
        None => ignored.into_iter().next(),
    }
}

/// `check` is the stored one, which has no secret.
fn explain(check: &Check, observation: &Observation, observer: &Observer) -> String {
    let source = check.source();
    match (observation.outcome, observation.matches.found.first()) {
        (Outcome::Holds, Some(first)) => format!("found: {}", first.located(&source)),
        (Outcome::Fails, _) => checks::explain_miss(check, observation, observer, None),
        _ => checks::explain_error(&source, observation),
    }
}

fn how_it_is_rechecked(check: &Check, workspace: &Workspace) -> Option<String> {
    let root = workspace.root().to_string_lossy();
    match check.target() {
        _ if check.is_redacted() => Some("a secret was left out of the stored check, so it cannot be run again".to_owned()),
        _ if check.web_quotation().is_some() => {
            Some("commit the snapshot too; it is only as good as whoever commits it until check --refetch confirms it".to_owned())
        }
        Target::Command(words) if root.len() > 1 && words.iter().any(|word| word.contains(&*root)) => {
            Some(format!("the command names {root}, which a clone will not have; use a relative path"))
        }
        Target::Command(words) if !Policy::of(workspace).is_ok_and(|policy| policy.commands.allow(words)) => {
            Some(format!("for check to run this again, put in {}, under [commands]: {}", policy::FILE, Commands::line_for(words)))
        }
        _ => None,
    }
}
