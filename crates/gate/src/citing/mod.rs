//! Markdown that cites records: the report that people read is where invented details end up.

pub(crate) mod references;

pub(crate) mod statements;

use std::path::{Path, PathBuf};

use audit::Repository;
use diagnostics::{Finding, ProseCounts, Source};
use evidence::Workspace;

use self::references::Files;
use self::statements::{References, Statement};

pub(crate) fn is_markdown(path: &Path) -> bool {
    text::Labels::named(&path.to_string_lossy()).has_extension(text::MARKDOWN_EXTENSIONS)
        && !path.is_dir()
}

pub(crate) struct Prose {
    pub(crate) file: PathBuf,
    pub(crate) markdown: String,
    /// Those that cite.
    pub(crate) statements: Vec<Statement>,
    uncited: u64,
    pub(crate) references: References,
}

impl Prose {
    /// `file` is from the root, if it lies there.
    pub(crate) fn read(
        file: &Path,
        repository: &Repository,
        workspace: &Workspace,
    ) -> Result<Self, Box<Finding>> {
        if let Some(Err(error)) = file.is_relative().then(|| workspace.sandbox.locate(file)) {
            return Err(Box::new(Finding::in_file(
                &diagnostics::rule::UNREADABLE_INPUT,
                file,
                error.to_string(),
            )));
        }
        let markdown = text::read_file(
            &workspace.root().join(file),
            text::Charsets::Guess,
            record::files::MAX_BYTES,
        );
        let markdown =
            markdown.map_err(|error| Box::new(record::files::unreadable(file, &error)))?;
        Ok(Self::of(file, markdown, repository, workspace))
    }

    pub(crate) fn of(
        file: &Path,
        markdown: String,
        repository: &Repository,
        workspace: &Workspace,
    ) -> Self {
        let files = Files::beside(file, repository, workspace);
        let (all, references) =
            statements::read(&prose::markdown::read(&markdown).blocks, &markdown, &files);
        let (statements, uncited): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|statement| !statement.citations.is_empty());
        Self {
            file: file.to_owned(),
            markdown,
            statements,
            uncited: uncited.len() as u64,
            references,
        }
    }

    pub(crate) fn without_references(self) -> Self {
        Self { references: Vec::new(), ..self }
    }

    pub(crate) fn cited_ids(&self) -> impl Iterator<Item = &str> {
        self.statements
            .iter()
            .flat_map(|statement| &statement.citations)
            .map(|citation| &*citation.text)
    }

    pub(crate) fn counts(&self) -> ProseCounts {
        ProseCounts {
            file: self.file.clone(),
            cited: self.statements.len() as u64,
            uncited: self.uncited,
            references: self.references.len() as u64,
        }
    }

    pub(crate) fn source(&self) -> Source<'_> {
        Source::new(&self.file, &self.markdown)
    }
}
