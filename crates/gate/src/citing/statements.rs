//! What a document's sentences and block quotes state, and which citations each one has.

use std::ops::Range;

use evidence::recheck::Status;
use prose::sentences::{self, Sentence};
use prose::{Block, Link};

use super::references::{Files, Mention, Target};

/// Words that only introduce a citation.
const CREDITS: &str = "cf evidence from per quelle record ref refs see source sources via";
/// After one of these, `3:` numbers a part of the document.
const PARTS: &str = "claim figure finding issue item part section step table";

/// A part of the file, as it reads and where it is.
#[derive(Clone, Debug)]
pub(crate) struct Passage {
    pub(crate) text: String,
    pub(crate) at: Range<usize>,
}

/// A sentence, or a block quote.
#[derive(Debug, Default)]
pub(crate) struct Statement {
    /// The ids that it cites.
    pub(crate) citations: Vec<Passage>,
    /// The sentence, with spaces in place of citations, references and URLs. A block quote has none.
    pub(crate) words: String,
    /// Each with its place in `words`.
    pub(crate) quotations: Vec<(Range<usize>, Passage)>,
    pub(crate) numbers: Vec<(Range<usize>, Passage)>,
    /// What it has in backticks.
    pub(crate) code: Vec<Passage>,
    /// Each `path:line` that names a line which exists.
    pub(crate) places: Vec<(Passage, Target)>,
}

/// Each `path:line`, and what is wrong with it.
pub(crate) type References = Vec<(Passage, Option<Status>)>;

/// A block, taken apart.
struct ParsedBlock<'b> {
    block: &'b Block,
    sentences: Vec<Sentence>,
    /// Its text, with spaces in place of citations, references and URLs.
    bare: String,
    /// Each reference that is sound, by its place in the text.
    places: Vec<(Range<usize>, Target)>,
    /// The same for the targets of links, by their places in the file.
    linked: Vec<(Passage, Target)>,
}

pub(super) fn read(
    blocks: &[Block],
    markdown: &str,
    files: &Files<'_>,
) -> (Vec<Statement>, References) {
    let mut references = References::new();
    let readings: Vec<_> = blocks
        .iter()
        .map(|block| ParsedBlock::of(block, markdown, files, &mut references))
        .collect();
    let mut groups = readings
        .chunk_by(|a, b| a.block.quote.is_some() && a.block.quote == b.block.quote)
        .peekable();
    let mut statements: Vec<Statement> = Vec::new();
    // The citations of the sentence just before, and whether it ends in a colon.
    let mut lead = (Vec::new(), false);
    while let Some(group) = groups.next() {
        let (led_by, is_announced) = std::mem::take(&mut lead);
        let quotations: Vec<_> = group
            .iter()
            .filter(|reading| reading.block.quote.is_some())
            .filter_map(ParsedBlock::quoted_part)
            .collect();
        let is_quotation = !quotations.is_empty() && (is_announced || !group[0].is_aside());
        let credit = groups.next_if(|next| {
            !quotations.is_empty()
                && next[0].block.quote.is_none()
                && next[0].is_credit(0..next[0].bare.len(), true)
        });
        let own: Vec<_> = group
            .iter()
            .chain(credit.into_iter().flatten())
            .flat_map(ParsedBlock::citations)
            .collect();
        if is_quotation || credit.is_some() {
            statements.push(Statement {
                citations: if own.is_empty() { led_by } else { own },
                quotations: quotations.into_iter().map(|quotation| (0..0, quotation)).collect(),
                ..Statement::default()
            });
            continue;
        }
        for reading in group {
            let first = statements.len();
            for sentence in &reading.sentences {
                match statements[first..].last_mut() {
                    Some(before) if reading.is_credit(sentence.range.clone(), false) => {
                        before.citations.extend(reading.citations_in(sentence))
                    }
                    _ => statements.push(reading.statement(sentence)),
                }
            }
            lead = (
                statements[first..].last().map(|last| last.citations.clone()).unwrap_or_default(),
                reading.bare.trim_end().ends_with([':', '：']),
            );
        }
    }
    (statements, references)
}

impl<'b> ParsedBlock<'b> {
    fn of(
        block: &'b Block,
        markdown: &str,
        files: &Files<'_>,
        references: &mut References,
    ) -> Self {
        let (sentences, mut bare) = (sentences::split(block, markdown), block.text.clone());
        let mut blank =
            |range: Range<usize>| bare.replace_range(range.clone(), &" ".repeat(range.len()));
        sentences.iter().flat_map(|sentence| &sentence.citations).cloned().for_each(&mut blank);
        let mut places = Vec::new();
        for (range, mention) in files.mentions(&block.text) {
            let at = block.in_file(&range);
            // The text of a link to the web may name a file of another repository.
            let is_elsewhere = block
                .links
                .iter()
                .any(|link| link.target.contains("://") && link.at.contains(&at.start));
            if let (Mention::Reference(target, fault), false) = (mention, is_elsewhere) {
                places.extend(fault.is_none().then(|| (range.clone(), *target)));
                let text = block.text[range.clone()].to_owned();
                references.push((Passage { text, at }, fault.map(|it| *it)));
            }
            blank(range);
        }
        let mut linked = Vec::new();
        for Link { target: link, at, .. } in &block.links {
            if let [(_, Mention::Reference(target, fault))] = &files.mentions(link)[..] {
                let passage = Passage { text: link.clone(), at: at.clone() };
                linked.extend(fault.is_none().then(|| (passage.clone(), Target::clone(target))));
                references.push((passage, fault.as_deref().cloned()));
            }
        }
        Self { block, sentences, bare, places, linked }
    }

    fn statement(&self, sentence: &Sentence) -> Statement {
        let start = sentence.range.start;
        let numbers = text::quantity::stated(&self.bare[sentence.range.clone()])
            .map(|number| start + number.start..start + number.end);
        let is_label = |number: &Range<usize>| {
            let before = self.bare[start..number.start].trim().to_lowercase();
            text::is_among(PARTS, &before) && self.bare[number.end..].starts_with(':')
        };
        let placed = |range: Range<usize>| {
            let end = range.end.min(sentence.range.end);
            (range.start.min(end) - start..end - start, self.passage(range))
        };
        let code = &self.block.code[self.block.code.partition_point(|code| code.start < start)..];
        let code = code.iter().take_while(|code| code.end <= sentence.range.end);
        let places = &self.places[self.places.partition_point(|(place, _)| place.start < start)..];
        let places = places.iter().take_while(|(place, _)| place.start < sentence.range.end);
        let in_file = self.block.in_file(&sentence.range);
        let linked =
            &self.linked[self.linked.partition_point(|(it, _)| it.at.end <= in_file.start)..];
        let linked = linked.iter().take_while(|(it, _)| it.at.start < in_file.end);
        let is_whole = |code: &&Range<usize>| {
            self.bare.get(Range::clone(code)) == self.block.text.get(Range::clone(code))
        };
        Statement {
            citations: self.citations_in(sentence).collect(),
            words: self.bare[sentence.range.clone()].to_owned(),
            quotations: sentence.quotations.iter().cloned().map(placed).collect(),
            numbers: numbers.filter(|number| !is_label(number)).map(placed).collect(),
            code: code.filter(is_whole).map(|code| self.passage(code.clone())).collect(),
            places: places
                .map(|(place, target)| (self.passage(place.clone()), target.clone()))
                .chain(linked.cloned())
                .collect(),
        }
    }

    fn citations(&self) -> Vec<Passage> {
        self.sentences.iter().flat_map(|sentence| self.citations_in(sentence)).collect()
    }

    fn citations_in(&self, sentence: &Sentence) -> impl Iterator<Item = Passage> {
        sentence.citations.iter().flat_map(|range| {
            let ids = sentences::ids(&self.block.text[range.clone()]).into_iter();
            ids.map(|id| Passage { text: id.to_owned(), at: self.block.in_file(range) })
        })
    }

    /// A part of the text, less the citations in it.
    fn passage(&self, range: Range<usize>) -> Passage {
        let (mut text, mut from) = (String::new(), range.start);
        let touched = self.sentences
            [self.sentences.partition_point(|sentence| sentence.range.end <= range.start)..]
            .iter();
        let citations = touched
            .take_while(|sentence| sentence.range.start < range.end)
            .flat_map(|sentence| &sentence.citations);
        for citation in
            citations.filter(|citation| range.start <= citation.start && citation.end <= range.end)
        {
            text += &self.block.text[from..citation.start];
            from = citation.end;
        }
        Passage { text: text + &self.block.text[from..range.end], at: self.block.in_file(&range) }
    }

    /// Whether a part says only where something is from. One that `stands_alone` on its line may
    /// say so in its own words, after a dash or a label.
    fn is_credit(&self, range: Range<usize>, stands_alone: bool) -> bool {
        let text = self.bare[range].trim().to_lowercase();
        let is_label = |word: &str| text::is_among(CREDITS, word);
        let is_opened = text.starts_with(['—', '–'])
            || text.starts_with("-- ")
            || text.split_once(':').is_some_and(|(label, _)| is_label(label));
        let is_file = |word: &str| word.contains('.') && word.ends_with(char::is_alphabetic);
        let mut words =
            text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        (stands_alone && is_opened)
            || words.all(|word| word.is_empty() || is_label(word) || is_file(word))
    }

    /// The words of a block quote's paragraph, less a credit at its end.
    fn quoted_part(&self) -> Option<Passage> {
        let (text, length) = (&self.block.text, self.bare.len());
        let cuts = [(0, "\n")].into_iter().chain(text.match_indices(['\n', '—', '–', '(']));
        let is_closed =
            |at: usize| text.starts_with(['"', '“']) && text[..at].trim_end().ends_with(['"', '”']);
        let credit = cuts
            .filter(|&(at, _)| length - at < 300)
            .find(|&(at, mark)| self.is_credit(at..length, mark == "\n" || is_closed(at)));
        let passage = self.passage(0..credit.map_or(length, |(at, _)| at));
        passage.text.contains(char::is_alphanumeric).then_some(passage)
    }

    /// A block quote that opens with a label, such as `Note:`, is the writer's own remark.
    fn is_aside(&self) -> bool {
        let label = self.block.text.split_once(':').map(|(label, _)| {
            label.trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase()
        });
        let is_known = label.is_some_and(|label| {
            ["note", "tip", "warning", "caution", "important"].contains(&label.as_str())
        });
        is_known || (self.block.opens_bold && self.citations().is_empty())
    }
}
