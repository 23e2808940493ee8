//! The stages of `check`, in their order.

use std::path::PathBuf;

use diagnostics::{Finding, Progress};
use evidence::Workspace;
use evidence::entail::{EntailOptions, Model};
use evidence::recheck::Rechecker;
use time::OffsetDateTime;

use crate::documents::findings::Run;
use crate::documents::{self, AuditOptions};
use crate::enforce::{self, Severities};
use crate::history::History;
use crate::report::{self, Checked, Findings};
use crate::select::Selection;
use crate::{judge, observe, opinions};

#[derive(Debug)]
pub struct Options {
    /// What to check, as the user typed it. With none, everything under `.evidence/`.
    pub paths: Vec<PathBuf>,
    pub now: OffsetDateTime,
    /// Warnings and "not re-checked" fail.
    pub strict: bool,
    pub refetch: bool,
    pub entail: EntailOptions,
    /// The revision with whose merge base the records are compared.
    pub base: Option<String>,
    /// Whether to compose the page for a reviewer too.
    pub page: bool,
    pub audit: Option<AuditOptions>,
}

pub fn check(workspace: &Workspace, options: &Options, progress: &dyn Progress) -> Checked {
    match select(workspace, options) {
        Ok(selection) => run(selection, workspace, options, progress),
        Err(finding) => report::compose(
            Findings::only(*finding),
            options.page.then_some((workspace, options.now)),
        ),
    }
}

fn select(workspace: &Workspace, options: &Options) -> Result<Selection, Box<Finding>> {
    let of_records = || Selection::of(workspace, &options.paths, options.base.as_deref());
    let Some(audit) = &options.audit else { return of_records() };
    let mut selection = of_records()?.with_audit(audit, workspace)?;
    if let Some(documents) = selection.documents.as_mut().filter(|_| audit.fix) {
        let notes = documents::writing::fix(documents, &selection.policy, options.now);
        notes.into_iter().for_each(|note| selection.unread.note(note));
    }
    Ok(selection)
}

fn run(
    mut selection: Selection,
    workspace: &Workspace,
    options: &Options,
    progress: &dyn Progress,
) -> Checked {
    let (mut general, change_of_policy) =
        (std::mem::take(&mut selection.unread), selection.change_of_policy.take());
    let (policy, now) = (&selection.policy, options.now);
    let history = selection.base.as_ref().map(History::of);
    let mut records = selection.evaluations(history.as_ref(), workspace);

    let rechecker =
        Rechecker { workspace, commands: &policy.commands, refetch: options.refetch, progress };
    observe::observe(&mut records, &rechecker);

    judge::records(&mut records, &rechecker, policy, now);
    let model = Model::wanted(&options.entail, policy);
    let asked =
        model.as_ref().map(|model| opinions::ask(model, &mut records, &selection.prose, progress));
    let (mut on_sentences, counts) = asked.unwrap_or_default();
    general.model = counts;
    if let (Some(model), Some(documents), Some(counts)) =
        (&model, &selection.documents, &mut general.model)
    {
        on_sentences.extend(documents::opinions::ask(
            model,
            documents,
            options.refetch,
            counts,
            progress,
        ));
    }

    let mut severities = Severities::new(policy, now, options.strict);
    enforce::records(&mut records, &mut severities);

    // Whether a citation stands depends on its record as the policy has left it.
    let deleted = history
        .as_ref()
        .map_or(Vec::new(), |history| history.deleted(&selection.places, &records.ids()));
    selection.prose.iter().for_each(|prose| general.add_document(prose.counts()));
    let mut findings = judge::general_findings(
        &records,
        &selection.prose,
        &deleted,
        &general,
        options.audit.is_some(),
    );
    findings.extend(on_sentences);
    severities.weigh(&mut findings);
    let references = selection.prose.iter().flat_map(judge::citations::references);
    findings.extend(references.filter_map(|(it, text)| severities.weigh_statement(it, text)));
    if let Some(documents) = &selection.documents {
        let base = selection.base.as_ref().map(|base| &base.commit);
        let run = Run {
            documents,
            options: options.audit.as_ref(),
            base,
            refetch: options.refetch,
            workspace,
        };
        run.audit(&findings, &mut severities, &mut general, progress);
        let has_checked = !selection.prose.is_empty() || records.all.iter().any(|it| it.selected);
        findings.extend(run.nothing_checked(&general).filter(|_| !has_checked));
    }
    if change_of_policy.is_none() {
        let all_records =
            options.paths.is_empty() && options.audit.as_ref().is_none_or(|it| it.with_records);
        let all_documents = selection.documents.as_ref().is_some_and(|it| it.is_whole);
        findings.extend(
            severities.unused_waivers(|it| {
                if it.is_for_documents() { all_documents } else { all_records }
            }),
        );
    }
    findings.into_iter().chain(change_of_policy).for_each(|finding| general.note(finding));

    let since = selection
        .base
        .as_ref()
        .map(|base| (&base.commit, deleted.iter().map(|(_, record)| *record).collect()));
    report::compose(
        Findings { general, evaluations: records.into_selected(), since },
        options.page.then_some((workspace, now)),
    )
}
