//! `--base`: what a change has broken or added, apart from what was dead before it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use checks::Check;
use evidence::Workspace;
use system::git::Git;
use text::GitId;

use crate::rules::{DEAD_LINK, DEAD_NAME, DEAD_PATH, DEAD_SCRIPT};
use crate::statements::web::WITHHELD;
use crate::{Audited, Document, Error, Fault, Repository, Statement, Verdict, audit, check, cues};

/// Audits the same documents at `commit`. What was dead there is marked so, and what held there and
/// is missing now is no longer in doubt. Returns the text that each document had.
pub fn compare(
    audited: &mut [Audited<'_>],
    commit: &GitId,
    workspace: &Workspace,
) -> Result<Vec<Option<String>>, Error> {
    let Some(git) = &workspace.git else { return Ok(vec![None; audited.len()]) };
    let (repository, old_names) =
        (Repository::at(workspace, git, commit)?, old_names(git, commit)?);
    let read = |(index, Audited { document, .. }): (usize, &Audited<'_>)| {
        if document.path.is_empty() {
            return Some((index, Document::of_markdown(&document.file, document.text.clone())));
        }
        let name = old_names.get(&document.path).unwrap_or(&document.path);
        let real = repository.root().join(repository.sandbox().admit(Path::new(name)).ok()?);
        Some((index, Document::read(Path::new(name), std::fs::File::open(real).ok()?).ok()?))
    };
    let (indices, documents): (Vec<_>, Vec<_>) =
        audited.iter().enumerate().filter_map(read).unzip();
    let mut texts = vec![None; audited.len()];
    for (index, old) in indices.into_iter().zip(audit(&documents, &repository, false, &())) {
        let mut before = HashMap::<_, Vec<_>>::new();
        old.statements.iter().rev().for_each(|it| before.entry(&it.text).or_default().push(it));
        let new = &mut audited[index];
        // Of two that read alike, the one on a line that was there is the old one.
        let old_lines = HashSet::<_>::from_iter(old.document.text.lines());
        let mut statements = Vec::from_iter(&mut new.statements);
        statements.sort_by_cached_key(|it| !old_lines.contains(line_of(it, &new.document.text)));
        for statement in statements {
            let Some(same) = before.get_mut(&statement.text).filter(|it| !it.is_empty()) else {
                continue;
            };
            let line = line_of(statement, &new.document.text);
            let unchanged = same.iter().rposition(|it| line_of(it, &old.document.text) == line);
            let was = same.remove(unchanged.unwrap_or(same.len() - 1));
            statement.verdict = match (&statement.verdict, &was.verdict) {
                // A text from elsewhere, such as the change's description, is all new.
                (Verdict::Dead(fault), Verdict::Holds(_)) if new.document.path.is_empty() => {
                    Verdict::Missing(fault.clone(), "it was so before this change")
                }
                _ if new.document.path.is_empty() => continue,
                (Verdict::Dead(fault), Verdict::Dead(_)) => Verdict::DeadBefore(fault.clone()),
                // The base is not held to the web, and its doubts are no fault of this change.
                (Verdict::Dead(fault), Verdict::Missing(..)) if unchanged.is_some() => {
                    Verdict::DeadBefore(fault.clone())
                }
                (Verdict::Dead(fault), Verdict::Unchecked(why)) if why == WITHHELD => {
                    Verdict::DeadBefore(fault.clone())
                }
                (Verdict::Missing(fault, why), Verdict::Holds(check))
                    if (unchanged.is_some() || !cues::is_denial(why))
                        && was_ours(fault, check, &was.text, &repository) =>
                {
                    Verdict::Dead(Fault { fix: None, ..fault.clone() })
                }
                _ => continue,
            };
        }
        texts[index] = (!new.document.path.is_empty()).then(|| old.document.text.clone());
    }
    Ok(texts)
}

/// Whether what `check` found at the base was the very thing that the text names.
fn was_ours(fault: &Fault, check: &Check, text: &str, repository: &Repository) -> bool {
    match check {
        Check::FileExists(exists) if fault.rule.id == DEAD_PATH.id => {
            !text.contains('*') && exists.path.ends_with(text.trim_start_matches("./"))
        }
        Check::FileContains(found) if fault.rule.id == DEAD_NAME.id => !check::definitions(
            &found.path.to_string_lossy(),
            &found.pattern,
            &repository.observer(),
        )
        .is_empty(),
        _ => [&DEAD_NAME, &DEAD_LINK, &DEAD_SCRIPT].iter().any(|rule| rule.id == fault.rule.id),
    }
}

fn line_of<'t>(statement: &Statement, text: &'t str) -> &'t str {
    &text[text::line_around(text, statement.at.start)]
}

/// By the new name.
fn old_names(git: &Git, commit: &GitId) -> Result<HashMap<String, String>, Error> {
    let listing =
        git.text(&["diff", "-M", "--diff-filter=R", "--name-status", "-z", commit, "--"])?;
    let fields = Vec::from_iter(listing.split('\0'));
    Ok(fields.chunks_exact(3).map(|it| (it[2].to_owned(), it[1].to_owned())).collect())
}
