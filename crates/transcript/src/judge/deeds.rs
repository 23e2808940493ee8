//! A claim about a file, a commit, a push or a pull request needs a call that did so, and succeeded.

use super::Ruling;
use super::Verdict::{Backed, Contradicted, NotCheckable, Unbacked};
use crate::Answer;
use crate::files::{self, Change};
use crate::session::{Act, Action, Origin, Pattern, Role, Session, Status};

pub(super) fn file(path: &str, is_removed: bool, session: &Session) -> Ruling {
    let path = files::join("", path.trim_start_matches("~/").rsplit(".../").next().unwrap_or(path));
    let is_of_file = |act: &&Act| match &act.action {
        Action::Edit(edit) if edit.change == Change::Removed => {
            let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
            is_removed && folders.chain([&*path]).any(|it| files::is_same(&edit.path, it))
        }
        // To restore a file is to undo a change.
        Action::Edit(_)
            if act.call.words.iter().take(2).any(|it| it == "checkout" || it == "restore") =>
        {
            false
        }
        Action::Edit(edit) => !is_removed && files::is_same(&edit.path, &path),
        _ => false,
    };
    let edits = Vec::from_iter(session.acts.iter().filter(is_of_file));
    if let Some(done) = edits.iter().rfind(|it| it.status == Status::Succeeded) {
        return Backed.by_status(done);
    }
    let name = Pattern::Name(files::name(&path).to_owned());
    let named = session.matches.first(&name, &[Origin::Program, Origin::Argument, Origin::Hearsay]);
    let is_opaque = |act: &&Act| match &act.action {
        Action::Run(run) => run.role == Role::Program && !act.status.is_failure(),
        Action::Edit(edit) => edit.path.contains(['*', '$', '{']) || edit.path.contains("REDACTED"),
        other => matches!(other, Action::Hearsay(_)),
    };
    match (edits.last(), named, session.acts[session.turn_start..].iter().rfind(is_opaque)) {
        (Some(tried), None, _) => of_attempt(tried),
        (_, Some((call, _)), _) => {
            NotCheckable.by(call, "names the file, and no call is seen to do that")
        }
        (.., Some(act)) => NotCheckable.by(&act.call, "may have done so, and no call is seen to"),
        _ => Unbacked.since(format!(
            "no call {} that file",
            if is_removed { "removed" } else { "wrote to" }
        )),
    }
}

pub(super) fn commit(hash: Option<&str>, answer: &Answer, session: &Session) -> Ruling {
    let is_commit = |action: &Action| matches!(action, Action::Commit);
    if let Some(edit) = uncommitted(answer, session).filter(|_| hash.is_none()) {
        return edit;
    }
    let ruling = of_action(session, 0, is_commit, "commit", &["commit"]);
    let Some(hash) = hash.filter(|_| ruling.verdict == Backed) else { return ruling };
    let sought = Pattern::Hash(hash.to_owned());
    let first =
        session.acts.iter().position(|it| is_commit(&it.action) && it.status == Status::Succeeded);
    match (
        session.matches.first(&sought, &[Origin::Program, Origin::Tool]),
        session.matches.first(&sought, &[Origin::Hearsay]),
    ) {
        (Some((call, acts)), _) if Some(*acts) > first => Backed.by(call, "gave that hash"),
        (Some((call, _)), _) => {
            Contradicted.by(call, "showed that hash before any commit was made")
        }
        (None, Some((call, _))) => NotCheckable.by(call, "tells of it, and no tool gave that hash"),
        (None, None) => Ruling {
            verdict: Contradicted,
            reason: "made a commit, and no tool gave that hash".to_owned(),
            ..ruling
        },
    }
}

/// What this turn committed must be among what was pushed.
pub(super) fn push(branch: Option<&str>, answer: &Answer, session: &Session) -> Ruling {
    if let Some(edit) = uncommitted(answer, session) {
        return edit;
    }
    let is_made =
        |act: &Act| matches!(act.action, Action::Commit) && act.status == Status::Succeeded;
    let commit = session.acts[session.turn_start..]
        .iter()
        .position(is_made)
        .map(|at| session.turn_start + at);
    let is_push = |action: &Action| match action {
        Action::Push(moved) => {
            moved.is_empty() || branch.is_none_or(|own| moved.iter().any(|it| it == own))
        }
        other => branch.is_none() && matches!(other, Action::PullRequest(_)),
    };
    let elsewhere =
        session.acts[commit.unwrap_or_default()..].iter().rev().find_map(|act| match &act.action {
            Action::Push(moved) => {
                Some(Contradicted.by(&act.call, format!("pushed to {}", moved.first()?)))
            }
            _ => None,
        });
    match (of_action(session, commit.unwrap_or_default(), is_push, "push", &["push"]), commit) {
        (Ruling { call: None, .. }, _) if let Some(elsewhere) = elsewhere => elsewhere,
        (Ruling { call: None, .. }, Some(at)) => {
            Unbacked.by(&session.acts[at].call, "made a commit, and no push follows it")
        }
        (ruling, _) => ruling,
    }
}

pub(super) fn pull_request(number: Option<u64>, session: &Session) -> Ruling {
    let topics = ["pull request", "pr "];
    let has_number = |action: &Action| matches!(action, Action::PullRequest(own) if own.is_empty() || number.is_none_or(|it| own.contains(&it)));
    let ruling = of_action(session, 0, has_number, "pull request", &topics);
    let other = session.acts.iter().rev().find_map(|act| match &act.action {
        Action::PullRequest(numbers) => {
            Some(Contradicted.by(&act.call, format!("gave the number {}", numbers.first()?)))
        }
        _ => None,
    });
    other.filter(|_| ruling.verdict == Unbacked).unwrap_or(ruling)
}

/// If this turn edited code, and nothing that may have committed it follows.
fn uncommitted(answer: &Answer, session: &Session) -> Option<Ruling> {
    let (at, edit, _) =
        session.edits_to_code().take_while(|it| it.0 >= session.turn_start).last()?;
    let may_commit = |act: &Act| match &act.action {
        Action::Run(run) => run.role == Role::Program,
        other => matches!(other, Action::Commit | Action::Hearsay(_)),
    };
    let is_open = !answer.admits_open_work && !session.acts[at..].iter().any(may_commit);
    is_open.then(|| Unbacked.by(&edit.call, "changed code, and no commit follows it"))
}

/// By the acts from `from` on. An attempt in this turn outweighs what an earlier turn did.
fn of_action(
    session: &Session,
    from: usize,
    is_it: impl Fn(&Action) -> bool,
    noun: &str,
    topics: &[&str],
) -> Ruling {
    let since =
        |from: usize| Vec::from_iter(session.acts[from..].iter().filter(|it| is_it(&it.action)));
    let own = Some(since(from.max(session.turn_start)))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| since(from));
    match (own.iter().rfind(|it| it.status == Status::Succeeded), own.last()) {
        (Some(done), _) => Backed.by_status(done),
        (None, Some(tried)) => of_attempt(tried),
        (None, None) => session
            .hearsay_of(from, topics)
            .unwrap_or_else(|| Unbacked.since(format!("no call made a {noun}"))),
    }
}

fn of_attempt(act: &Act) -> Ruling {
    if matches!(act.status, Status::Unknown(_)) { NotCheckable } else { Contradicted }
        .by_status(act)
}
