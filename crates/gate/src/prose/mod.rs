//! Markdown that cites records: the report that people read is where invented details end up.

mod blocks;
mod references;
pub(crate) mod rules;
mod sentences;

use std::ops::Range;
use std::path::{Path, PathBuf};

use verdict::{Document, Finding, Source};

use self::blocks::Block;
use self::references::{Files, Mention};
use self::sentences::Sentence;
use crate::Workspace;
use crate::recheck::Status;

pub(crate) fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|ending| {
        ["md", "markdown", "mdx"].iter().any(|known| ending.eq_ignore_ascii_case(known))
    }) && !path.is_dir()
}

/// A part of the file, as it reads and where it is.
#[derive(Clone, Debug)]
struct Passage {
    text: String,
    at: Range<usize>,
}

/// A sentence that cites, or a block quote that is cited: within it, in a credit after it, or by
/// the sentence before it.
#[derive(Debug, Default)]
struct Statement {
    /// The ids that it cites.
    citations: Vec<Passage>,
    quotations: Vec<Passage>,
    numbers: Vec<Passage>,
}

pub(crate) struct Prose {
    file: PathBuf,
    markdown: String,
    statements: Vec<Statement>,
    uncited: u64,
    /// Each `path:line`, and what is wrong with it.
    references: Vec<(Range<usize>, Option<Status>)>,
}

impl Prose {
    /// `file` is from the root, if it lies there.
    pub(crate) fn read(file: &Path, workspace: &Workspace) -> Result<Self, Box<Finding>> {
        if let Some(Err(error)) = file.is_relative().then(|| workspace.fence.locate(file)) {
            return Err(Box::new(Finding::in_file(
                &verdict::rule::UNREADABLE_INPUT,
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
        let (blocks, files) = (blocks::read(&markdown), Files::beside(file, workspace));
        let mut prose = Self {
            file: file.to_owned(),
            markdown,
            statements: Vec::new(),
            uncited: 0,
            references: Vec::new(),
        };

        let groups: Vec<_> =
            blocks.chunk_by(|a, b| a.quote.is_some() && a.quote == b.quote).collect();
        // The citations of the sentence just before.
        let mut lead = Vec::new();
        for (position, group) in groups.iter().enumerate() {
            let statements: Vec<_> =
                group.iter().flat_map(|block| prose.statements_of(block, &files)).collect();
            let statements = if group[0].quote.is_some() && !is_aside(&group[0]) {
                let own = statements.into_iter().flat_map(|statement| statement.citations);
                let credit = groups.get(position + 1).map(|next| &next[0]).filter(|next| {
                    next.quote.is_none() && quoted_part(next, &prose.markdown).is_none()
                });
                let credited = credit.into_iter().flat_map(|block| {
                    sentences::split(block, &prose.markdown)
                        .into_iter()
                        .flat_map(|sentence| citations(block, &sentence))
                });
                let (mut cited, lead): (Vec<_>, _) =
                    (own.chain(credited).collect(), std::mem::take(&mut lead));
                if cited.is_empty() {
                    cited = lead;
                }
                let quotations =
                    group.iter().filter_map(|block| quoted_part(block, &prose.markdown)).collect();
                vec![Statement { citations: cited, quotations, numbers: Vec::new() }]
            } else {
                lead = statements.last().map(|last| last.citations.clone()).unwrap_or_default();
                statements
            };
            let (cited, uncited): (Vec<_>, Vec<_>) =
                statements.into_iter().partition(|statement| !statement.citations.is_empty());
            prose.uncited += uncited.len() as u64;
            prose.statements.extend(cited);
        }
        Ok(prose)
    }

    /// Every sentence of a block. Its references are noted on the way.
    fn statements_of(&mut self, block: &Block, files: &Files<'_>) -> Vec<Statement> {
        let sentences = sentences::split(block, &self.markdown);
        let mut rest = block.text.clone();
        let mut blank =
            |range: Range<usize>| rest.replace_range(range.clone(), &" ".repeat(range.len()));
        sentences.iter().flat_map(|sentence| &sentence.citations).cloned().for_each(&mut blank);
        for (range, mention) in files.mentions(&block.text) {
            if let Mention::Reference(fault) = mention {
                self.references.push((block.in_file(&range), fault));
            }
            blank(range);
        }
        for (target, at) in &block.links {
            if let [(_, Mention::Reference(fault))] = &files.mentions(target)[..] {
                self.references.push((at.clone(), fault.clone()));
            }
        }
        let statement = |sentence: &Sentence| {
            let within = |number: Range<usize>| {
                sentence.range.start + number.start..sentence.range.start + number.end
            };
            let numbers = crate::numbers::stated(&rest[sentence.range.clone()]).map(within);
            Statement {
                citations: citations(block, sentence),
                quotations: sentence
                    .quotations
                    .iter()
                    .map(|range| without_citations(block, range, &sentence.citations))
                    .collect(),
                numbers: numbers.map(|range| without_citations(block, &range, &[])).collect(),
            }
        };
        sentences.iter().map(statement).collect()
    }

    pub(crate) fn cited_ids(&self) -> impl Iterator<Item = &str> {
        self.statements
            .iter()
            .flat_map(|statement| &statement.citations)
            .map(|citation| &*citation.text)
    }

    pub(crate) fn counts(&self) -> Document {
        Document {
            file: self.file.clone(),
            cited: self.statements.len() as u64,
            uncited: self.uncited,
            references: self.references.len() as u64,
        }
    }

    fn source(&self) -> Source<'_> {
        Source::new(&self.file, &self.markdown)
    }
}

fn citations(block: &Block, sentence: &Sentence) -> Vec<Passage> {
    let id = |range: &Range<usize>| Passage {
        text: block.text[range.start + 2..range.end - 1].to_owned(),
        at: block.in_file(range),
    };
    sentence.citations.iter().map(id).collect()
}

fn without_citations(block: &Block, range: &Range<usize>, citations: &[Range<usize>]) -> Passage {
    let (mut text, mut from) = (String::new(), range.start);
    for citation in citations
        .iter()
        .filter(|citation| range.start <= citation.start && citation.end <= range.end)
    {
        text += &block.text[from..citation.start];
        from = citation.end;
    }
    Passage { text: text + &block.text[from..range.end], at: block.in_file(range) }
}

/// A block quote that is the writer's own remark.
fn is_aside(block: &Block) -> bool {
    let label = block.text.split(':').next().unwrap_or_default().trim().to_lowercase();
    ["note", "tip", "warning", "caution", "important"].contains(&label.as_str())
}

/// The words of a block, less its citations and a credit that begins with a dash.
fn quoted_part(block: &Block, markdown: &str) -> Option<Passage> {
    let is_credit = |line: &&str| {
        line.trim_start().starts_with(['—', '–']) || line.trim_start().starts_with("-- ")
    };
    let end =
        block.text.split_inclusive('\n').take_while(|line| !is_credit(line)).map(str::len).sum();
    let citations: Vec<_> = sentences::split(block, markdown)
        .into_iter()
        .flat_map(|sentence| sentence.citations)
        .collect();
    Some(without_citations(block, &(0..end), &citations))
        .filter(|passage| passage.text.contains(char::is_alphanumeric))
}
