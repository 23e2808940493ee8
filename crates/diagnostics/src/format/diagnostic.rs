//! A finding as a miette diagnostic, for a terminal: the source line, marked, and the remedy.

use std::fmt::{self, Display};

use miette::{
    Diagnostic, GraphicalReportHandler, LabeledSpan, MietteError, MietteSpanContents, Severity,
    SourceCode, SourceSpan, SpanContents,
};

use crate::wording::escape_path;
use crate::wording::{escape_controls, is_unprintable};
use crate::{Finding, Level, Position, Span};

/// Colour and box drawing follow the terminal and `NO_COLOR`.
pub fn render(finding: &Finding) -> String {
    let file = escape_path(&finding.file);
    let view =
        View { finding, excerpt: finding.span.as_ref().map(|span| Excerpt::new(file, span)) };
    let mut text = String::new();
    let handler =
        GraphicalReportHandler::new().with_width(100).with_context_lines(1).with_break_words(false);
    match handler.render_report(&mut text, &view) {
        Ok(()) => text,
        Err(fmt::Error) => super::line::render(finding) + "\n",
    }
}

#[derive(Debug)]
struct View<'a> {
    finding: &'a Finding,
    excerpt: Option<Excerpt>,
}

impl Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.excerpt.is_none() {
            write!(f, "{}: ", escape_controls(&super::line::place(self.finding)))?;
        }
        f.write_str(&escape_controls(&self.finding.sentence()))
    }
}

impl std::error::Error for View<'_> {}

impl Diagnostic for View<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.finding.rule.id))
    }

    fn severity(&self) -> Option<Severity> {
        Some(match self.finding.level() {
            Level::Note => Severity::Advice,
            Level::Warning => Severity::Warning,
            Level::Failure | Level::Error => Severity::Error,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.finding.rule.remedy))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = LabeledSpan::new_primary_with_span(None, self.excerpt.as_ref()?.marked);
        Some(Box::new(std::iter::once(label)))
    }
}

/// One line of a file that is no longer in memory, presented at its true position.
#[derive(Debug)]
struct Excerpt {
    file: String,
    start: Position,
    text: String,
    marked: SourceSpan,
}

impl Excerpt {
    fn new(file: String, span: &Span) -> Self {
        let shown = |part: &str| part.replace(|c| c != '\t' && is_unprintable(c), "\u{fffd}");
        let before = shown(&span.excerpt[..span.marked.start]);
        let marked = shown(&span.excerpt[span.marked.clone()]);
        let after = shown(&span.excerpt[span.marked.end..]);
        let range = (before.len(), marked.len()).into();
        Self { file, start: span.start, text: [before, marked, after].concat(), marked: range }
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let from_zero = |n: u64| usize::try_from(n - 1).map_err(|_| MietteError::OutOfBounds);
        Ok(Box::new(MietteSpanContents::new_named(
            self.file.clone(),
            self.text.as_bytes(),
            (0, self.text.len()).into(),
            from_zero(self.start.line)?,
            from_zero(self.start.column)?,
            1,
        )))
    }
}
