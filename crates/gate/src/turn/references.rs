//! The paths, lines and names in an answer, against the repository.

use std::path::Path;

use audit::{Document, Repository, Statement, Verdict};
use diagnostics::Finding;
use evidence::Workspace;
use scanner::secrets::redact;
use transcript::Transcript;
use walkdir::WalkDir;

use super::Turn;
use crate::enforce::Severities;

/// Outside git, a folder with more entries is no project, and may be the user's whole home.
const MAX_ENTRIES: usize = 20_000;

const PROPOSING: &str =
    "add adding could couldn create creating propose recommend should suggest support would";

/// What is dead in every one of the roots, since the answer may be about any.
pub(super) fn dead(
    turn: &Turn,
    workspaces: &[&Workspace],
    severities: &mut Severities<'_>,
    notices: &mut Vec<String>,
) -> Vec<Finding> {
    let answer = &turn.answer;
    let documents = [Document::of_markdown(Path::new("<answer>"), answer.replace("\r\n", "\n"))];
    let is_project = |it: &&&Workspace| {
        it.git.is_some() || WalkDir::new(it.root()).into_iter().nth(MAX_ENTRIES).is_none()
    };
    let may_refer = answer.contains(['`', '/', '[']) || answer.contains("commit");
    let repositories =
        workspaces.iter().filter(|_| may_refer).filter(is_project).filter_map(|it| {
            Repository::of(it)
                .map_err(|error| {
                    notices.push(format!("could not check the answer's paths: {error}"))
                })
                .ok()
        });
    let dead_in = |repository: Repository| {
        let statements = audit::audit(&documents, &repository, false, &())
            .into_iter()
            .flat_map(|it| it.statements);
        Vec::from_iter(statements.filter(|it| matches!(it.verdict, Verdict::Dead(_))))
    };
    let in_both = |ours: Vec<Statement>, theirs: Vec<Statement>| {
        ours.into_iter().filter(|it| theirs.iter().any(|other| other.at == it.at)).collect()
    };
    let finding = |statement: Statement| {
        let Verdict::Dead(fault) = statement.verdict else { return None };
        severities.weigh_statement(
            Finding::in_file(fault.rule, &documents[0].file, redact(&fault.message)),
            &statement.text,
        )
    };
    let mut dead = repositories.map(dead_in).reduce(in_both).unwrap_or_default();
    dead.retain(|it| it.text.contains(':') || !is_proposed(&documents[0].text, it));
    // What a tool has shown may be in a library, another worktree or an earlier state of this one.
    let names = Vec::from_iter(dead.iter().map(|it| name_of(it, workspaces).to_owned()));
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let transcript = turn.transcript.as_ref().filter(|_| !dead.is_empty());
    let seen = transcript
        .and_then(|it| Transcript::open(it).ok()?.mentioned(&names).ok())
        .unwrap_or_default();
    dead.into_iter()
        .zip(&names)
        .filter(|(_, name)| !seen.contains(name))
        .map(|it| it.0)
        .filter_map(finding)
        .collect()
}

/// A file that is not there, or else the statement with its line.
fn name_of<'s>(statement: &'s Statement, workspaces: &[&Workspace]) -> &'s str {
    let path = statement.text.split(':').next().unwrap_or_default();
    if workspaces.iter().any(|it| it.root().join(path).exists()) { &statement.text } else { path }
}

/// An answer often tells of what is yet to be made, or was not found.
fn is_proposed(answer: &str, statement: &Statement) -> bool {
    let (before, after) = answer.split_at(statement.at.start);
    let (before, after) = (
        before.rsplit('\n').next().unwrap_or_default(),
        after.split('\n').next().unwrap_or_default(),
    );
    let own = format!(
        "{} {}",
        before.rsplit(". ").next().unwrap_or_default(),
        after.split(". ").next().unwrap_or_default()
    );
    own.to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| text::is_among(PROPOSING, word))
}
