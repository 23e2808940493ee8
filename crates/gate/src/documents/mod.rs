//! The documents of a run: those that `audit` is given, and those that `check` reads for citations.

pub(crate) mod findings;
pub(crate) mod opinions;
pub(crate) mod writing;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use audit::{Document, Repository};
use diagnostics::rule::UNREADABLE_INPUT;
use diagnostics::{Finding, Report};
use evidence::Workspace;
use evidence::policy::Policy;

/// The names of documents that are no files.
const STDIN: &str = "<stdin>";
const TEXT: &str = "<text>";

#[derive(Debug, Default)]
pub struct AuditOptions {
    /// Files, folders and `-`, as the user typed them. With none and no `text`, the root.
    pub paths: Vec<PathBuf>,
    /// Markdown that is in no file.
    pub text: Option<String>,
    /// Every record is checked too, and the policy's commands may run.
    pub with_records: bool,
    /// What was not checked, was waived or failed at the base is listed too.
    pub verbose: bool,
    pub fix: bool,
    pub record: bool,
}

pub(crate) struct Documents {
    pub(crate) repository: Repository,
    pub(crate) all: Vec<Document>,
    /// Those of `all` that were named, and not found in a folder.
    pub(crate) named: Vec<PathBuf>,
    /// Those that only `check` was given. Their findings are warnings.
    pub(crate) advisory: Vec<PathBuf>,
    /// The whole repository's documents are among them.
    pub(crate) is_whole: bool,
}

impl Documents {
    pub(crate) fn of(repository: Repository) -> Self {
        Self {
            repository,
            all: Vec::new(),
            named: Vec::new(),
            advisory: Vec::new(),
            is_whole: false,
        }
    }

    pub(crate) fn add_advisory(&mut self, document: Document) {
        self.advisory.push(document.file.clone());
        self.all.push(document);
    }

    /// What cannot be read goes into `unread`.
    pub(crate) fn read(
        &mut self,
        options: &AuditOptions,
        policy: &Policy,
        workspace: &Workspace,
        unread: &mut Report,
    ) {
        let root = [workspace.root().to_owned()];
        let AuditOptions { paths, text, .. } = options;
        if let Some(text) = text {
            self.named.push(TEXT.into());
            self.all.push(Document::of_markdown(Path::new(TEXT), text.replace("\r\n", "\n")));
        }
        for typed in if paths.is_empty() && text.is_none() { &root[..] } else { paths } {
            let mut fail = |file: &Path, error: audit::Error| {
                unread.note(Finding::in_file(&UNREADABLE_INPUT, file, error.to_string()))
            };
            let files = self.files_at(typed, policy, workspace).unwrap_or_else(|error| {
                fail(typed, error);
                Vec::new()
            });
            for file in files {
                if !self.all.iter().any(|it| it.file.as_os_str() == file.as_os_str()) {
                    read(&file, workspace)
                        .map_or_else(|error| fail(&file, error), |it| self.all.push(it));
                }
            }
        }
    }

    /// From the root, if they lie there.
    fn files_at(
        &mut self,
        typed: &Path,
        policy: &Policy,
        workspace: &Workspace,
    ) -> Result<Vec<PathBuf>, audit::Error> {
        let real = if typed == Path::new("-") { STDIN.into() } else { typed.canonicalize()? };
        let file = real.strip_prefix(workspace.root()).unwrap_or(&real).to_owned();
        if !real.is_dir() {
            self.named.push(file.clone());
            return Ok(vec![file]);
        }
        self.is_whole |= real == workspace.root();
        audit::select::below(
            &workspace.sandbox.locate(&real)?,
            &policy.audit.exclude,
            &self.repository,
        )
    }
}

fn read(file: &Path, workspace: &Workspace) -> Result<Document, audit::Error> {
    let real = workspace.root().join(file);
    match () {
        () if file == Path::new(STDIN) => Document::read(file, io::stdin()),
        // Opening a FIFO can block.
        () if !real.is_file() => Err(text::Error::NotAFile.into()),
        () => Document::read(file, File::open(real)?),
    }
}
