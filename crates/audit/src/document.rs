//! A document to audit, and whom it is written for.

use std::io::Read;
use std::path::{Path, PathBuf};

use diagnostics::Source;
use document::formats::{self, HTML, PLAIN, gzip, notebook};
use document::{Labels, Unit};
use prose::{Prose, markdown, plain};
use system::sandbox::slashed;

use crate::ignore_comment::{self, IgnoreComment};
use crate::{Error, Statement, cues, path};

/// The pages in such a folder are made into a site, whose links need not be files.
const SITES: &str = "blog book content doc docs documentation pages site website wiki www";
/// Those in these mostly tell users about their own projects.
const FOR_USERS: &str = "agents assets commands cookbook example examples guide guides plugins presets prompts rules samples skill skills templates tutorial tutorials";
const FOR_CONTRIBUTORS: &str = "architecture codebase contribute contributing contributor contributors development hacking internals maintainers maintaining releasing";

#[derive(Debug)]
pub struct Document {
    /// From the root, if it lies there.
    pub file: PathBuf,
    pub text: String,
    pub ignore_comments: Vec<IgnoreComment>,
    pub(crate) prose: Prose,
    /// The same as `file`. Empty if it lies elsewhere.
    pub(crate) path: String,
    pub(crate) is_markdown: bool,
    /// `text` is that of a file of the repository, and was not drawn out of another format.
    pub(crate) is_editable: bool,
}

impl Document {
    /// `file` gives its format.
    pub fn read(file: &Path, input: impl Read) -> Result<Self, Error> {
        let (bytes, name) = (document::read_bytes(input)?, slashed(file));
        let ending = path::extension(&name).to_lowercase();
        if text::MARKDOWN_EXTENSIONS.contains(&&*ending) || name.starts_with('<') {
            return Ok(Self::of_markdown(file, text::decode(&bytes, None)?.0));
        } else if matches!(&*ending, "rst" | "txt" | "adoc") {
            return Ok(Self::new(file, text::decode(&bytes, None)?.0, plain::read));
        }
        let read = document::Document::read(&bytes, &Labels::named(&name))?;
        let drawn_out = |text, read| Ok(Self { is_editable: false, ..Self::new(file, text, read) });
        if [&PLAIN, &formats::MARKDOWN].contains(&read.format)
            && !bytes.starts_with(gzip::SIGNATURE)
        {
            return Ok(Self::new(file, read.text, plain::read));
        } else if *read.format == notebook::FORMAT {
            read.visible()?;
            return Ok(Self {
                is_editable: false,
                ..Self::of_markdown(file, notebook::markdown(&read))
            });
        } else if read.format.unit == Unit::Line && read.format.is_typed {
            return drawn_out(read.one_shown_line_per_place()?, plain::read);
        } else if *read.format != HTML {
            // A finding's line is then the page, the paragraph or the slide.
            return drawn_out(read.one_shown_line_per_place()?, plain::read_lines);
        }
        // A page's lines may end anywhere in a sentence.
        let mut lines = Vec::<String>::new();
        for passage in read.passages()? {
            let index = passage.location.number.saturating_sub(1) as usize;
            lines.resize(lines.len().max(index + 1), String::new());
            lines[index] += &(text::collapse_spaces(&passage.text) + " ");
        }
        drawn_out(lines.join("\n"), plain::read_lines)
    }

    pub fn of_markdown(file: &Path, text: String) -> Self {
        Self { is_markdown: true, ..Self::new(file, text, markdown::read) }
    }

    fn new(file: &Path, text: String, read: fn(&str) -> Prose) -> Self {
        let (prose, name) = (read(&text), slashed(file));
        let path = if file.is_absolute() || name.starts_with('<') { String::new() } else { name };
        let ignore_comments = ignore_comment::read(&text, &prose);
        Self {
            file: file.to_owned(),
            text,
            ignore_comments,
            prose,
            is_editable: !path.is_empty(),
            path,
            is_markdown: false,
        }
    }

    pub fn source(&self) -> Source<'_> {
        Source::new(&self.file, &self.text)
    }

    /// Whether it may cite records.
    pub fn has_citation(&self) -> bool {
        self.is_markdown && self.text.contains("[^")
    }

    /// The comment that waives a statement, if one does.
    pub fn ignore_comment_for(&self, statement: &Statement) -> Option<&IgnoreComment> {
        self.ignore_comments
            .iter()
            .find(|ignore_comment| ignore_comment.covers.contains(&statement.at.start))
    }

    pub(crate) fn folder(&self) -> &str {
        path::parent(&self.path)
    }

    pub(crate) fn is_on_site(&self) -> bool {
        self.lies_in(SITES)
            || (matches!(path::extension(&self.path), "mdx" | "rst") && !self.folder().is_empty())
    }

    /// Whether its name and its folder alone show that it is about this repository.
    pub(crate) fn is_for_contributors(&self) -> bool {
        let is_for_agents =
            matches!(path::name(&self.path), "AGENTS.md" | "CLAUDE.md" | "GEMINI.md");
        let is_named_so =
            path::words(&self.path).iter().any(|word| cues::is_among(FOR_CONTRIBUTORS, word));
        !self.lies_in(FOR_USERS) && (is_for_agents || is_named_so || !self.is_on_site())
    }

    fn lies_in(&self, folders: &str) -> bool {
        path::words(self.folder()).iter().any(|word| cues::is_among(folders, word))
    }
}

/// Whether a file of this name is prose, and not code or data.
pub(crate) fn is_prose(file: &str) -> bool {
    let (name, ending) = (path::name(file), path::extension(file).to_lowercase());
    text::MARKDOWN_EXTENSIONS.contains(&&*ending)
        || matches!(&*ending, "rst" | "adoc")
        || matches!(name, "README" | "README.txt")
}
