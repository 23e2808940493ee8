//! The records under `.evidence/`, as text and as types.

mod lock;
pub(crate) mod snapshots;

use std::path::{Path, PathBuf};

use checks::Record;
use diagnostics::rule::{MALFORMED_INPUT, UNREADABLE_INPUT};
use diagnostics::{Finding, Report, Source};
use rayon::prelude::*;
use record::files::{self, Layout};

pub(crate) use self::lock::Lock;
use crate::{EVIDENCE, Error, Workspace};

/// The text of one record.
#[derive(Debug)]
pub struct Stored {
    /// Relative to the root, if it lies there.
    pub file: PathBuf,
    /// Its line, in a file of JSON Lines.
    line: Option<u64>,
    pub text: String,
}

impl Stored {
    /// The records in the text of `file`.
    pub fn split(file: &Path, text: String) -> Vec<Self> {
        if Layout::by_name(file) != Some(Layout::Many) {
            return vec![Self { file: file.to_owned(), line: None, text }];
        }
        let lines = (1..).zip(text.lines().map(|line| line.trim_start_matches('\u{feff}')));
        let lines = lines.filter(|(_, line)| !line.trim().is_empty());
        lines
            .map(|(number, line)| Self {
                file: file.to_owned(),
                line: Some(number),
                text: line.to_owned(),
            })
            .collect()
    }

    pub fn source(&self) -> Source<'_> {
        Source::starting_at(self.line.unwrap_or(1), &self.file, &self.text)
    }

    /// The record, or at least one finding on why it is none.
    pub fn parse(&self, workspace: &Workspace) -> Result<Record<'_>, Vec<Finding>> {
        Record::parse(&self.text).ok_or_else(|| {
            let mut findings = workspace.checker.check(&self.source());
            if findings.is_empty() {
                let message = "a whole number in it is too large, or is written with a fraction";
                findings.push(self.source().finding(&MALFORMED_INPUT, 0..0, message));
            }
            findings
        })
    }

    /// The same, with the first finding as the error.
    pub(crate) fn record(&self, workspace: &Workspace) -> Result<Record<'_>, Error> {
        self.parse(workspace).map_err(|findings| Error::from(&findings[0]))
    }

    /// Its id, even if the record is otherwise at fault.
    pub fn id(&self) -> Option<String> {
        #[derive(serde::Deserialize)]
        struct Named {
            claim_id: String,
        }
        serde_json::from_str::<Named>(&self.text).ok().map(|named| named.claim_id)
    }
}

#[derive(Debug, Default)]
pub struct Store {
    /// In the order of their files.
    pub records: Vec<Stored>,
    /// What kept other records from being read.
    pub unread: Report,
}

impl Store {
    /// Everything under `.evidence/`, which need not exist.
    pub fn open(workspace: &Workspace) -> Self {
        let folder = workspace.root().join(EVIDENCE);
        let mut store = if folder.symlink_metadata().is_ok() {
            Self::read(workspace, &[folder])
        } else {
            Self::default()
        };
        store.unread.retain(|finding| finding.rule.id != files::NO_RECORDS.id);
        store
    }

    /// The records in `paths`, which are absolute. One that is in the root may not lead out of it.
    pub fn read(workspace: &Workspace, paths: &[PathBuf]) -> Self {
        let shown = |path: &Path| path.strip_prefix(workspace.root()).unwrap_or(path).to_owned();
        let refusal = |path: &Path| {
            let escapes = path.starts_with(workspace.root())
                && matches!(
                    workspace.sandbox.locate(path),
                    Err(system::sandbox::Error::Outside(_))
                );
            escapes.then(|| Finding::in_file(&UNREADABLE_INPUT, path, "it leads out of the root"))
        };
        let (mut found, mut unread) = files::record_files(paths, &refusal);
        system::threads::in_pool(|| found.par_sort_unstable());
        let read = |path: &PathBuf| Ok(Stored::split(&shown(path), files::read(path)?));
        let mut records = Vec::new();
        let results: Vec<Result<_, Box<Finding>>> =
            system::threads::in_pool(|| found.par_iter().map(read).collect());
        for (path, result) in found.iter().zip(results) {
            match result {
                Ok(none) if Vec::is_empty(&none) && paths.contains(path) => unread.note(
                    Finding::in_file(&files::NO_RECORDS, path, "no records: the file is empty"),
                ),
                Ok(more) => records.extend(more),
                Err(finding) => unread.add(vec![*finding]),
            }
        }
        unread.retain(|finding| {
            finding.file = shown(&finding.file);
            true
        });
        Self { records, unread }
    }

    /// The one record with this id.
    pub fn find(&self, id: &str, workspace: &Workspace) -> Result<(&Stored, Record<'_>), Error> {
        let ids: Vec<_> =
            system::threads::in_pool(|| self.records.par_iter().map(Stored::id).collect());
        let mut named = self
            .records
            .iter()
            .zip(&ids)
            .filter(|(_, found)| found.as_deref() == Some(id))
            .map(|(stored, _)| stored);
        let by_file_name = || {
            self.records
                .iter()
                .zip(&ids)
                .find(|(stored, found)| {
                    found.is_none() && stored.file.file_stem().is_some_and(|stem| stem == id)
                })
                .map(|(stored, _)| stored)
        };
        match (named.next().or_else(by_file_name), named.next()) {
            (Some(first), Some(second)) => Err(Error::SharedId {
                id: id.to_owned(),
                first: first.file.clone(),
                second: second.file.clone(),
            }),
            (Some(stored), None) => Ok((stored, stored.record(workspace)?)),
            (None, _)
                if let Some(unread) = self
                    .unread
                    .findings()
                    .into_iter()
                    .find(|it| it.file.file_stem().is_some_and(|stem| stem == id)) =>
            {
                Err(unread.into())
            }
            (None, _) => {
                let nearest = ids
                    .iter()
                    .flatten()
                    .min_by_key(|known| (!known.starts_with(id), strsim::osa_distance(known, id)));
                Err(Error::NoSuchRecord { id: id.to_owned(), nearest: nearest.cloned() })
            }
        }
    }
}
