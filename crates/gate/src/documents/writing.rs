//! `--fix` and `--record`, which are all that an audit ever writes.

use audit::{Audited, Statement, Verdict};
use diagnostics::{Finding, Level, Outcome, Progress, Report};
use evidence::policy::{Policy, Setting};
use evidence::store::Store;
use evidence::{EVIDENCE, Workspace, write};
use time::OffsetDateTime;

use super::Documents;
use crate::judge::COULD_NOT_CHECK;

/// Returns a note on each fix, and an error for each document that could not be written.
pub(crate) fn fix(documents: &mut Documents, policy: &Policy, now: OffsetDateTime) -> Vec<Finding> {
    let (mut findings, mut fixed) = (Vec::new(), Vec::new());
    for (index, audited) in
        audit::audit(&documents.all, &documents.repository, false, &()).into_iter().enumerate()
    {
        let (document, source) = (audited.document, audited.document.source());
        let edit = |statement: &'_ Statement| {
            let Verdict::Dead(fault) = &statement.verdict else { return None };
            let is_waived = document.ignore_comment_for(statement).is_some()
                || matches!(policy.setting(fault.rule.id), Some(Setting::Off))
                || policy.waivers.iter().any(|it| {
                    it.get_ref().covers_statement(
                        fault.rule.id,
                        &document.file,
                        &statement.text,
                        now,
                    )
                });
            let new = audit::fix::fix_of(statement, &audited).filter(|_| !is_waived)?;
            let note = source.finding(
                fault.rule,
                statement.at.clone(),
                format!("fixed: {} is now {new}", statement.text),
            );
            Some((
                (statement.at.clone(), new.to_owned()),
                Finding { relevelled: Some(Level::Note), ..note },
            ))
        };
        let (edits, notes): (Vec<_>, Vec<_>) = audited.statements.iter().filter_map(edit).unzip();
        match (!edits.is_empty())
            .then(|| audit::fix::apply(document, &edits, &documents.repository))
        {
            None => {}
            Some(Ok(document)) => {
                findings.extend(notes);
                fixed.push((index, document));
            }
            Some(Err(error)) => findings.push(Finding::in_file(
                &COULD_NOT_CHECK,
                &document.file,
                format!("--fix: {error}"),
            )),
        }
    }
    fixed.into_iter().for_each(|(index, document)| documents.all[index] = document);
    findings
}

/// Returns how many records are new.
pub(super) fn record(
    audited: &[Audited<'_>],
    workspace: &Workspace,
    report: &mut Report,
    progress: &dyn Progress,
) -> u64 {
    let taken = std::collections::HashSet::<_>::from_iter(
        Store::open(workspace).records.iter().map(|it| it.id()),
    );
    let mut claims = audit::record::claims(audited);
    claims.retain(|claim| !taken.contains(&claim.id));
    let receipts = write::add(claims, &Default::default(), workspace, progress);
    let (written, refused): (Vec<_>, Vec<_>) =
        receipts.into_iter().partition(|it| it.outcome == Outcome::Holds);
    for receipt in refused {
        let finding = Finding::in_file(
            &COULD_NOT_CHECK,
            EVIDENCE.as_ref(),
            format!("--record: {}", receipt.text(true).trim()),
        );
        report.note(finding);
    }
    written.len() as u64
}
