//! The first stage: which records and documents a command line names, which root they belong to, and under which
//! policy they are judged.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use audit::{Document, Repository};
use diagnostics::rule::UNREADABLE_INPUT;
use diagnostics::{Finding, Report};
use evidence::policy::{Commands, Policy};
use evidence::store::{Store, Stored};
use evidence::{EVIDENCE, Workspace};
use rayon::prelude::*;

use crate::Error;
use crate::citing::statements::Passage;
use crate::citing::{self, Prose};
use crate::dependencies::Evaluations;
use crate::documents::{AuditOptions, Documents};
use crate::evaluation::Evaluation;
use crate::history::rules::UNUSABLE_BASE;
use crate::history::{self, Base, History};

#[derive(Default)]
pub(crate) struct Selection {
    named: Vec<Stored>,
    /// The rest of the store, on which those may depend.
    others: Vec<Stored>,
    /// The files and folders that were named as holding records, from the root.
    pub(crate) places: Vec<PathBuf>,
    pub(crate) prose: Vec<Prose>,
    pub(crate) documents: Option<Documents>,
    /// What kept named records from being read.
    pub(crate) unread: Report,
    pub(crate) base: Option<Base>,
    pub(crate) policy: Policy,
    /// The warning that the policy is not that of the base.
    pub(crate) change_of_policy: Option<Finding>,
}

impl Selection {
    /// An `Err` keeps every record from being checked.
    pub(crate) fn of(
        workspace: &Workspace,
        paths: &[PathBuf],
        base: Option<&str>,
    ) -> Result<Self, Box<Finding>> {
        let policy = Policy::of(workspace)?;
        let selection = Self::named(workspace, paths);
        let Some(rev) = base else { return Ok(Self { policy, ..selection }) };
        let base = Base::read(workspace, rev, &selection.places).map_err(|error| {
            Finding::in_file(
                &UNUSABLE_BASE,
                Path::new(if workspace.has_store() { EVIDENCE } else { "." }),
                error.to_string(),
            )
        })?;
        let (policy, change_of_policy) = history::policy_for(&base, policy, workspace)?;
        Ok(Self { base: Some(base), policy, change_of_policy, ..selection })
    }

    /// Adds the documents of an audit. Without `with_records`, only the records that they cite count.
    pub(crate) fn with_audit(
        mut self,
        options: &AuditOptions,
        workspace: &Workspace,
    ) -> Result<Self, Box<Finding>> {
        if !options.with_records {
            (self.others, self.places) = (std::mem::take(&mut self.named), Vec::new());
            (self.unread, self.policy.commands) = (Report::default(), Commands::for_audit());
        }
        let unlisted = |error: audit::Error| {
            Finding::in_file(&UNREADABLE_INPUT, Path::new("."), error.to_string())
        };
        let mut documents = Documents::of(Repository::of(workspace).map_err(unlisted)?);
        documents.read(options, &self.policy, workspace, &mut self.unread);
        // Where there are no records, `[^1]` is likelier a footnote that lacks its text.
        let may_cite = |it: &&Document| {
            it.has_citation() && (workspace.has_store() || documents.named.contains(&it.file))
        };
        for Document { file, text, .. } in documents.all.iter().filter(may_cite) {
            // The audit judges each `path:line` itself.
            let prose = Prose::of(file, text.clone(), &documents.repository, workspace)
                .without_references();
            if !prose.statements.is_empty() && self.prose.iter().all(|other| other.file != *file) {
                self.prose.push(prose);
            }
        }
        for document in self.documents.take().into_iter().flat_map(|it| it.all) {
            if documents.all.iter().all(|other| other.file != document.file) {
                documents.add_advisory(document);
            }
        }
        Ok(Self { documents: Some(documents), ..self })
    }

    /// Parses the records. Those that were named or cited are selected.
    pub(crate) fn evaluations<'s>(
        &'s self,
        history: Option<&'s History<'s>>,
        workspace: &Workspace,
    ) -> Evaluations<'s> {
        let named = self.named.par_iter().map(|stored| (stored, true));
        let all = named.chain(self.others.par_iter().map(|stored| (stored, false)));
        let evaluation = |(stored, selected)| Evaluation::new(stored, selected, history, workspace);
        let all = system::threads::in_pool(|| all.map(evaluation).collect());
        Evaluations::of(all, self.prose.iter().flat_map(Prose::cited_ids))
    }

    fn named(workspace: &Workspace, paths: &[PathBuf]) -> Self {
        let store = Store::open(workspace);
        if paths.is_empty() {
            return Self {
                named: store.records,
                places: vec![EVIDENCE.into()],
                unread: store.unread,
                ..Self::default()
            };
        }
        let mut unknown_ids = Vec::new();
        let mut locate = |path: &PathBuf| {
            let is_word = path.extension().is_none() && path.components().count() == 1;
            match path.to_str().filter(|_| !path.exists()).map(|id| store.find(id, workspace)) {
                Some(Ok((stored, _))) => Some(workspace.root().join(&stored.file)),
                Some(Err(error)) if is_word => {
                    unknown_ids.push(Finding::in_file(&UNREADABLE_INPUT, path, error.to_string()));
                    None
                }
                _ => Some(records_at(path)),
            }
        };
        let paths: Vec<_> = paths.iter().filter_map(&mut locate).collect();
        let (documents, paths): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| citing::is_markdown(path));
        let Store { records: named, mut unread } = Store::read(workspace, &paths);
        unknown_ids.into_iter().for_each(|finding| unread.note(finding));
        let in_root = |path: &Path| path.strip_prefix(workspace.root()).map(Path::to_owned).ok();
        let (mut prose, mut audited) = (Vec::new(), None);
        for document in documents {
            let listed = || {
                Documents::of(
                    Repository::of(workspace).unwrap_or_else(|_| Repository::unlisted(workspace)),
                )
            };
            let audited = audited.get_or_insert_with(listed);
            match Prose::read(
                &in_root(&document).unwrap_or(document),
                &audited.repository,
                workspace,
            ) {
                Ok(mut read) => {
                    let document = Document::of_markdown(&read.file, read.markdown.clone());
                    read.references.retain(|(Passage { at, .. }, _)| {
                        document.ignore_comments.iter().all(|it| !it.covers.contains(&at.start))
                    });
                    audited.add_advisory(document);
                    prose.push(read);
                }
                Err(finding) => unread.note(*finding),
            }
        }
        let places = paths.iter().filter_map(|path| in_root(path)).collect();
        let files: HashSet<_> = named.iter().map(|stored| &stored.file).collect();
        let others =
            store.records.into_iter().filter(|stored| !files.contains(&stored.file)).collect();
        Self { named, others, places, prose, documents: audited, unread, ..Self::default() }
    }
}

/// `path` made absolute, with no link but perhaps at its end. A folder that has `.evidence/` stands
/// for that, not for its other JSON files.
pub(crate) fn records_at(path: &Path) -> PathBuf {
    let path = if path.join(EVIDENCE).is_dir() { path.join(EVIDENCE) } else { path.to_owned() };
    let path = std::path::absolute(&path).unwrap_or(path);
    let in_real_folder = path
        .parent()
        .zip(path.file_name())
        .and_then(|(folder, name)| Some(folder.canonicalize().ok()?.join(name)));
    in_real_folder.or_else(|| path.canonicalize().ok()).unwrap_or(path)
}

/// Where to look for the root: beside the `.evidence/` that `paths` are in, or else here.
pub fn folder_of(paths: &[PathBuf]) -> Result<PathBuf, Error> {
    let home = |path: &PathBuf| {
        Some(
            records_at(path)
                .ancestors()
                .find(|above| above.ends_with(EVIDENCE))?
                .parent()?
                .to_owned(),
        )
    };
    let mut homes = paths.iter().filter_map(home);
    let first = homes.next().unwrap_or_else(|| ".".into());
    match homes.find(|other| *other != first) {
        Some(other) => Err(Error::TwoRoots(first, other)),
        None => Ok(first),
    }
}

/// Where to look for the root of an audit: in the repository of the first path, or else here.
pub fn repository_of(paths: &[PathBuf]) -> PathBuf {
    let real = paths.first().and_then(|path| path.canonicalize().ok());
    let root = real.as_deref().and_then(system::git::root_of);
    root.unwrap_or(Path::new(".")).to_owned()
}
