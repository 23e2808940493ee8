//! What can be checked of an item that was typed: the file, line, span and digest that it names.

use checks::{Check, FileContains, Item, Observer, Quote};
use diagnostics::Outcome;
use diagnostics::wording::quoted;
use record::{Entailment, given};
use system::sandbox::slashed;

use super::reference::Reference;
use super::{Found, Status};
use crate::Workspace;

/// A digest may be cut short, as git cuts them, but no further.
const SHORTEST_DIGEST: usize = 7;

pub(super) fn look(item: &Item<'_>, workspace: &Workspace, observer: &Observer) -> Status {
    let Some(reference) = Reference::of(item, workspace) else {
        return Status::Withheld("it names no file of the repository".to_owned());
    };
    // Contrary words still count if only their line or their file's digest has changed.
    let is_still_contrary = || {
        let is_there = |span| !matches!(find(span, &reference, observer), Status::Lapsed { .. });
        item.contradicts()
            && workspace.root().join(&reference.path).is_file()
            && given(&item.evidence_span).is_some_and(is_there)
    };
    match reference.fault(workspace, observer) {
        Some(Status::Lapsed { why, .. }) => {
            return Status::Lapsed { why, hit: is_still_contrary() };
        }
        Some(fault) => return fault,
        None => {}
    }
    let name = slashed(&reference.path);
    if workspace.root().join(&reference.path).is_dir() {
        return Status::Withheld(format!(
            "it was typed, and all that can be checked is that {name} exists"
        ));
    }
    let stated = given(&item.source_identity).map(str::to_lowercase);
    let stated =
        stated.as_deref().and_then(|identity| identity.strip_prefix("sha256:")).map(|digest| {
            digest.trim_start().split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
        });
    if let Some(stated) = stated {
        match observer.digest(&reference.path) {
            Some(actual) if stated.len() >= SHORTEST_DIGEST && actual.starts_with(stated) => {}
            Some(actual) => {
                return Status::Lapsed {
                    why: format!("the digest of {name} is {actual}"),
                    hit: is_still_contrary(),
                };
            }
            None => return Status::Error(format!("{name} could not be read")),
        }
    }
    let status = match given(&item.evidence_span) {
        Some(span) => find(span, &reference, observer),
        None => {
            return Status::Withheld(format!("it was typed with no span to look for in {name}"));
        }
    };
    match status {
        Status::Holds(_) if item.entailment == Entailment::Unclear => Status::Withheld(
            "its span is there, but the search that it stands for was not stored".to_owned(),
        ),
        status => status,
    }
}

/// The span may be from the file's own text, or from what a reader of it sees.
fn find(span: &str, reference: &Reference, observer: &Observer) -> Status {
    let (path, name) = (reference.path.clone(), slashed(&reference.path));
    let exact = Check::FileContains(FileContains {
        path,
        pattern: span.to_owned(),
        regex: false,
        word: true,
        ignore_case: false,
        max_matches: 1000,
    });
    let quote = Check::Quote(Quote::new(name.clone(), span.to_owned()));
    let as_typed = observer.run(&exact);
    let as_shown = (as_typed.outcome != Outcome::Holds).then(|| observer.run(&quote));
    let (observation, check) = match &as_shown {
        Some(shown) if shown.outcome < as_typed.outcome => (shown, &quote),
        _ => (&as_typed, &exact),
    };
    match observation.outcome {
        Outcome::Holds => {
            let is_cited =
                |line| reference.lines.as_ref().is_none_or(|lines| lines.contains(&line));
            let found = observation.matches.found.iter();
            let cited = found.clone().find(|matched| {
                matched.place.as_ref().is_some_and(|place| place.line.is_none_or(is_cited))
            });
            let shown = cited.or_else(|| found.clone().next());
            let (place, context) = (
                shown.and_then(|shown| shown.place.clone()),
                shown.and_then(checks::Match::stored_context),
            );
            let excerpt = shown
                .and_then(|shown| crate::support::excerpt(check, shown, observer))
                .map(Box::new);
            Status::Holds(Found {
                place,
                context,
                excerpt,
                moved: cited.is_none(),
                ..Found::default()
            })
        }
        Outcome::Fails => Status::Lapsed {
            why: format!(
                "{}: {}",
                quoted(span),
                checks::explain_miss(check, observation, observer, None)
            ),
            hit: false,
        },
        Outcome::Error => {
            Status::Error(format!("{name}: {}", as_shown.as_ref().unwrap_or(&as_typed).detail))
        }
    }
}
