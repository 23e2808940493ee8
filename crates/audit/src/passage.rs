//! One sentence of a document, with the code and the links in it.

use std::ops::Range;

use prose::Block;
use prose::sentences::Sentence;

use crate::cues;

/// How much of a sentence is read on each side of a reference, in bytes.
pub(crate) const REACH: usize = 400;

/// A sentence in its block.
pub(crate) struct Passage<'a> {
    pub(crate) block: &'a Block,
    pub(crate) index: usize,
    pub(crate) sentence: Sentence,
}

impl<'a> Passage<'a> {
    pub(crate) fn text(&self) -> &'a str {
        &self.block.text[self.sentence.range.clone()]
    }

    /// Its inline code, each with its place in the block.
    pub(crate) fn spans(&self) -> impl Iterator<Item = (Range<usize>, &'a str)> + use<'a> {
        self.spans_within(self.sentence.range.clone())
    }

    /// Whether `part` is an argument of a command in inline code.
    pub(crate) fn is_argument(&self, part: &Range<usize>) -> bool {
        self.spans_near(part).any(|(span, code)| {
            span.start < part.start && span.contains(&part.start) && code.contains(' ')
        })
    }

    /// That which is not far from `part`.
    pub(crate) fn spans_near(
        &self,
        part: &Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &'a str)> + use<'a> {
        let Range { start, end } = self.sentence.range;
        self.spans_within(start.max(part.start.saturating_sub(REACH))..end.min(part.end + REACH))
    }

    /// Whether the code at `span` is one of several in a row, as in "`a`, `b` and `c`".
    pub(crate) fn is_listed(&self, span: &Range<usize>) -> bool {
        self.spans_near(span).filter(|(other, _)| other != span).any(|(other, code)| {
            let gap = self.block.text.get(other.end.min(span.end)..other.start.max(span.start));
            let is_alike =
                code.contains(['/', ':']) == self.block.text[span.clone()].contains(['/', ':']);
            is_alike
                && gap.is_some_and(|it| matches!(it.trim(), "," | "/" | "and" | ", and" | "or"))
        })
    }

    fn spans_within(
        &self,
        Range { start, end }: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &'a str)> + use<'a> {
        let block = self.block;
        let spans = block.code[block.code.partition_point(|code| code.start < start)..].iter();
        spans
            .take_while(move |code| code.end <= end)
            .map(|code| (code.clone(), &block.text[code.clone()]))
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = &'a prose::Link> + use<'a> {
        let (links, Range { start, end }) = (&self.block.links, self.sentence.range.clone());
        links[links.partition_point(|it| it.label.start < start)..]
            .iter()
            .take_while(move |it| it.label.start < end)
    }

    /// The link whose words a part of it is among.
    pub(crate) fn link_around(&self, part: &Range<usize>) -> Option<&'a prose::Link> {
        let links = &self.block.links;
        links[..links.partition_point(|it| it.label.start <= part.start)]
            .last()
            .filter(|it| part.start < it.label.end)
    }

    /// The words between two of its parts. `None` if there is other code between them, or much text.
    pub(crate) fn between(&self, a: &Range<usize>, b: &Range<usize>) -> Option<String> {
        let gap = a.end.min(b.end)..a.start.max(b.start);
        let text = self
            .block
            .text
            .get(gap.clone())
            .filter(|it| it.len() < 60 && !it.contains([',', ';']))?;
        gap.into_iter().all(|at| !self.block.is_code(at)).then(|| cues::words(text).join(" "))
    }
}
