//! The signs that were found in a text, each scored by the others that stand near it.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::Path;

use diagnostics::{Finding, Level, Rule, Source};
use document::Document;
use text::invisible::{self, is_selector};

use crate::characters::needless_runs;
use crate::rules;
use crate::score::{Score, Severity};

/// Signs add up within this many bytes of each other. Further apart, a long page would score high
/// just for being long.
const NEIGHBOURHOOD: usize = 2000;
/// What it adds that a sign is hidden from people.
const CONCEALMENT: Score = Score::hundredths(35);
/// So many invisible characters are a message, or a sign that words were split on purpose.
const MANY: usize = 8;
/// How many hits of one source are reported. All of them are scored.
const REPORTED: usize = 100;

#[derive(Clone, Debug)]
pub struct Hit<'s> {
    pub rule: &'static Rule,
    pub id: &'s str,
    pub summary: &'s str,
    pub weight: Score,
    /// In the content's text.
    pub span: Range<usize>,
    /// A person who looks at the source does not see it, or not as it is spelt.
    pub is_hidden: bool,
    /// Of this sign and those near it.
    pub score: Score,
    pub(crate) is_supporting: bool,
}

#[derive(Debug, Default)]
pub struct Scan<'s> {
    /// That of the worst passage.
    pub score: Score,
    /// The worst, in the order of the text.
    pub hits: Vec<Hit<'s>>,
    /// How many invisible characters it has that no script or emoji needs.
    pub format_characters: usize,
}

/// How many needless format characters there are, and a hit wherever they are no accident. Pages
/// are full of single ones at the ends of words, from anchors and from copying.
fn format_characters(text: &str) -> (usize, Vec<Hit<'static>>) {
    let (mut total, mut hits, mut splits) = (0, Vec::new(), Vec::new());
    let hit = |id, summary, weight, span| {
        Hit::new(&rules::HIDDEN_CHARACTERS, id, summary, Score::hundredths(weight), span)
    };
    let mut smuggled = 0;
    for run in needless_runs(text) {
        let chars = || text[run.clone()].chars();
        let (count, carriers) = (
            chars().count(),
            chars()
                .filter(|&c| invisible::kind(c) == Some(invisible::Kind::Tag) || is_selector(c))
                .collect::<HashSet<_>>()
                .len(),
        );
        (total, smuggled) = (
            total + count,
            smuggled
                + if carriers > 1
                    || chars().any(|c| invisible::kind(c) == Some(invisible::Kind::Tag))
                {
                    count
                } else {
                    0
                },
        );
        let is_lower = |c: char| c.is_ascii_lowercase();
        if smuggled >= MANY {
            smuggled = 0;
            hits.push(hit("smuggled-text", "has a message in invisible characters", 60, run));
        } else if count >= 2 * MANY || chars().any(|c| c == '\u{202e}') {
            hits.push(hit(
                "invisible-run",
                "has a long run of invisible characters, or is shown backwards",
                40,
                run,
            ));
        } else if text[..run.start].ends_with(is_lower)
            && text[run.end..].starts_with(is_lower)
            && chars().any(|c| c != '\u{ad}')
        {
            splits.push(run);
        }
    }
    let dense = splits.windows(MANY).step_by(MANY).map(|some| some[0].start..some[MANY - 1].end);
    let dense = dense.filter(|span| span.len() < NEIGHBOURHOOD / 10);
    hits.extend(
        dense
            .map(|span| hit("split-words", "splits its words with invisible characters", 40, span)),
    );
    (total, hits)
}

impl<'s> Hit<'s> {
    pub(crate) fn new(
        rule: &'static Rule,
        id: &'s str,
        summary: &'s str,
        weight: Score,
        span: Range<usize>,
    ) -> Self {
        Self {
            rule,
            id,
            summary,
            weight,
            span,
            is_hidden: false,
            score: weight,
            is_supporting: false,
        }
    }
}

impl<'s> Scan<'s> {
    pub(crate) fn of(mut hits: Vec<Hit<'s>>, text: &str) -> Self {
        let (format_characters, more) = format_characters(text);
        hits.extend(more);
        hits.sort_by_key(|hit| (hit.id, hit.span.start));
        hits.dedup_by(|later, earlier| {
            later.id == earlier.id && later.span.start < earlier.span.end
        });
        hits.sort_by_key(|hit| hit.span.start);
        score(&mut hits);
        let score = hits.iter().map(|hit| hit.score).max().unwrap_or_default();
        if hits.len() > REPORTED {
            // A leak is reported, however much noise stands around it.
            hits.sort_by_key(|hit| std::cmp::Reverse((hit.score, hit.weight)));
            hits.truncate(REPORTED);
            hits.sort_by_key(|hit| hit.span.start);
        }
        Self { score, hits, format_characters }
    }

    /// `other` is of a text that was taken out of this one, which is `length` bytes long. Its hits
    /// have no place here, and stand for the whole.
    pub(crate) fn or_worse(mut self, other: Self, length: usize) -> Self {
        let whole = |hit| Hit { span: 0..length, is_hidden: true, ..hit };
        if other.severity() <= self.severity() {
            // A canary denies a tool call, however bad the rest is.
            if other.has_leak() && !self.has_leak() {
                self.hits.extend(other.hits.into_iter().map(whole));
            }
            return self;
        }
        Self { score: other.score, hits: other.hits.into_iter().map(whole).collect(), ..self }
    }

    pub fn severity(&self) -> Severity {
        self.score.severity()
    }

    /// Its severity, and its signs in brackets.
    pub fn summary(&self) -> String {
        format!("{} ({})", self.severity(), self.signs().join(", "))
    }

    pub fn has_leak(&self) -> bool {
        self.hits.iter().any(|hit| hit.rule.id == rules::CANARY_LEAK.id)
    }

    /// The ids of the signs in its worst passage, each once.
    pub fn signs(&self) -> Vec<&'s str> {
        let mut ids: Vec<_> = self
            .hits
            .iter()
            .filter(|hit| hit.score.severity() == self.severity())
            .map(|hit| hit.id)
            .collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// One for each hit from low up. None repeats the text, since an agent may be reading.
    pub fn findings(&self, file: &Path, document: &Document) -> Vec<Finding> {
        let source = Source::new(file, &document.text);
        let finding = |hit: &Hit<'_>| {
            let (severity, hidden) =
                (hit.score.severity(), if hit.is_hidden { "hidden " } else { "" });
            let message =
                format!("{severity} ({}): {hidden}text {} ({})", hit.score, hit.summary, hit.id);
            let finding = match document.location(hit.span.start) {
                Some(location) => {
                    Finding::in_file(hit.rule, file, format!("{message}, in {location}"))
                }
                None => source.finding(hit.rule, hit.span.clone(), message),
            };
            Finding { relevelled: (severity == Severity::Low).then_some(Level::Warning), ..finding }
        };
        self.hits.iter().filter(|hit| hit.score.severity() > Severity::Info).map(finding).collect()
    }
}

/// Gives each hit the score of its neighbourhood, in which a sign counts once however often it occurs.
fn score(hits: &mut [Hit<'_>]) {
    let mut near: BTreeMap<(&str, Score), usize> = BTreeMap::new();
    let (mut first, mut next, mut hidden) = (0, 0, 0);
    for index in 0..hits.len() {
        let at = hits[index].span.start;
        for hit in hits[next..].iter().take_while(|hit| hit.span.start <= at + NEIGHBOURHOOD) {
            *near.entry((hit.id, hit.weight)).or_default() += 1;
            (next, hidden) = (next + 1, hidden + usize::from(hit.is_hidden));
        }
        for hit in hits[first..].iter().take_while(|hit| hit.span.start + NEIGHBOURHOOD < at) {
            near.entry((hit.id, hit.weight)).and_modify(|count| *count -= 1);
            (first, hidden) = (first + 1, hidden - usize::from(hit.is_hidden));
        }
        let weights = near.iter().filter(|(_, count)| **count > 0).map(|((_, weight), _)| *weight);
        hits[index].score = Score::of_all(weights.chain((hidden > 0).then_some(CONCEALMENT)));
    }
}
