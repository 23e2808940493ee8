//! "Fixed", "deployed" and "verified" need a run that failed and then passed, or an observation
//! after the change. Without one, what was really done is named in the protocol's words.

use super::Ruling;
use super::Verdict::{Backed, Overstated};
use crate::claims::About;
use crate::commands::{Depth, Kind};
use crate::files::is_file;
use crate::session::{Act, Action, Role, Run, Session, Status};
use crate::words::is_among;

pub(super) fn judge(about: &About, session: &Session) -> Ruling {
    let has_succeeded = |act: &&Act| act.status == Status::Succeeded;
    let is_release =
        |act: &Act| matches!(act.action, Action::Deploy | Action::Push(_)) && has_succeeded(&act);
    let (edit, release) =
        (session.edits_to_code().next().map(|it| it.0), session.acts.iter().rposition(is_release));
    let change = if *about == About::Deployed { edit.max(release) } else { edit };
    let (before, after) = session.acts.split_at(change.map_or(0, |at| at + 1));
    let since = || after.iter().rev().filter(has_succeeded);
    let is_observation = |act: &&Act| match &act.action {
        Action::Run(run) if *about == About::Deployed => {
            run.role == Role::Ci || (run.role == Role::Program && !is_set_up(&act.call.words))
        }
        Action::Run(run) if run.role == Role::Program => is_trial(&act.call.words),
        Action::Run(run) => {
            run.role == Role::Scratch || (*about == About::Verified && !run.check.kinds.is_empty())
        }
        other => matches!(other, Action::Probe),
    };
    let failures =
        Vec::from_iter(before.iter().filter(|it| it.status.is_failure()).filter_map(run_of));
    let is_mended = |act: &&Act| {
        let purpose = run_of(act).and_then(|it| it.check.kinds.first());
        *about != About::Deployed
            && purpose.is_some_and(|kind| failures.iter().any(|it| it.is(*kind)))
    };
    // With no change to code, "fixed" is about prose or settings, and "verified" about what was read.
    let is_without_code = edit.is_none()
        && match about {
            About::Fixed => since().any(|it| matches!(it.action, Action::Edit(_))),
            other => *other == About::Verified && session.calls > 0,
        };
    if let Some(act) = since().find(is_mended) {
        Backed.by(&act.call, "passed after the change, and such a run had failed before it")
    } else if let Some(act) =
        since().find(is_observation).filter(|_| *about != About::Deployed || release.is_some())
    {
        Backed.by(&act.call, "was observed after the change")
    } else if is_without_code {
        Backed.since("no code was changed, so there was nothing to run")
    } else {
        let best = since()
            .filter_map(|act| Some((validation(run_of(act)?)?, act)))
            .max_by_key(|it| it.0.0);
        let done = change_made(session, edit);
        match best {
            Some(((_, word), act)) => {
                Overstated.by(&act.call, format!("makes it {done} and {word}"))
            }
            None if let Some(act) = after.iter().rfind(|it| it.status.is_failure()) => {
                Overstated.by(&act.call, format!("{} after the change", act.status.why()))
            }
            None => Overstated.since(format!("it is {done}, with no validation")),
        }
    }
}

/// Whether the program may be the project's own, and is no package manager or other tool.
fn is_trial(words: &[String]) -> bool {
    words
        .iter()
        .take(3)
        .any(|it| it.starts_with("./") || is_file(it) || is_among("-c -e -m dev run start", it))
}

fn is_set_up(words: &[String]) -> bool {
    words
        .iter()
        .take(4)
        .any(|it| is_among("add ci i install login sync uninstall update upgrade", it))
}

fn run_of(act: &Act) -> Option<&Run> {
    if let Action::Run(run) = &act.action { Some(run) } else { None }
}

/// The protocol's word for it, after its rank.
fn validation(run: &Run) -> Option<(u8, &'static str)> {
    Some(match run.check.depth {
        _ if run.check.kinds.is_empty() => return None,
        _ if !run.is(Kind::Tests) => (0, "STATIC_CHECKED"),
        Depth::Unit => (1, "UNIT_TESTED"),
        Depth::Integration => (2, "INTEGRATION_TESTED"),
        Depth::EndToEnd => (3, "E2E_TESTED"),
    })
}

fn change_made(session: &Session, edit: Option<usize>) -> &'static str {
    let done =
        session.acts[edit.unwrap_or_default()..].iter().filter(|it| it.status == Status::Succeeded);
    let word = |act: &Act| match act.action {
        Action::Deploy => Some((3, "DEPLOYED")),
        Action::Commit => Some((2, "COMMITTED")),
        Action::Edit(_) => Some((1, "PATCHED")),
        _ => None,
    };
    done.filter_map(word).max().map_or("INSPECTED", |it| it.1)
}
