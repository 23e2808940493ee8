//! Code that is said to stand at a place. Writers shorten it and add remarks, so it goes line by line.

use std::collections::HashMap;
use std::ops::Range;

use checks::Observer;
use prose::Listing;

use super::cited::{Cited, SLACK};
use crate::check::confirm;
use crate::comment::is_comment;
use crate::cues::{self, is_among};
use crate::rules::MISQUOTED;
use crate::scan::Scan;
use crate::{Fault, Verdict, path};

/// How many paragraphs may lie between a place and its listing.
const MAX_BETWEEN: usize = 2;
/// A line with fewer letters and digits, such as `return;`, is found anywhere, and counts only if there is no other.
const LEAST_LETTERS: usize = 8;
/// After one of these, a listing shows what is to be, or is no copy.
const PROPOSALS: &str = "add after append before better change conceptually could example examples fix fixed insert instead like new old \
    output pattern proposal proposed pseudo pseudocode recommendation recommended refactor replace roughly should simplified solution \
    suggested suggestion update usage use want with would";
const NO_CODE: &str = "bash console diff log mermaid output sh shell text txt";

pub(super) struct Snippet {
    /// Each with its distance from the first line, and without its spaces.
    lines: Vec<(u64, String)>,
    length: u64,
    /// Why it may be no copy of the file.
    doubt: Option<&'static str>,
}

/// The listing that follows the sentence with this number, if no other place comes between.
pub(super) fn listing_after<'a>(
    scan: &Scan<'a>,
    number: usize,
    places_in: impl Fn(usize) -> usize,
) -> Option<&'a Listing> {
    let (prose, own) = (&scan.document.prose, scan.sentences[number].index);
    let listing =
        prose.listings.get(prose.listings.partition_point(|it| it.blocks_before <= own))?;
    let between = &prose.blocks[own + 1..listing.blocks_before];
    let first = scan.sentences.partition_point(|it| it.index < own);
    let others = (first..scan.sentences.len())
        .take_while(|&it| scan.sentences[it].index < listing.blocks_before);
    let is_next = between.len() <= MAX_BETWEEN
        && between.iter().all(|it| it.heading.is_none())
        && !prose.blocks[own].is_row;
    (is_next && others.map(places_in).sum::<usize>() == 1).then_some(listing)
}

impl Snippet {
    /// `None` if those lines of the listing cannot be code from `file`.
    pub(super) fn of(
        listing: &Listing,
        lines: Range<usize>,
        file: &str,
        scan: &Scan<'_>,
    ) -> Option<Self> {
        let lines = Vec::from_iter(listing.lines[lines].iter().map(|(_, line)| line.as_str()));
        let lead = listing.blocks_before.checked_sub(1).map(|it| &scan.document.prose.blocks[it]);
        let last_line =
            lead.map(|it| cues::words_in(it, it.text.rfind('\n').unwrap_or(0)..it.text.len()));
        let announces = |words: &Vec<String>| {
            words.len() < 6 || lead.is_some_and(|it| it.text.trim_end().ends_with(':'))
        };
        let is_proposal =
            last_line.filter(announces).iter().flatten().any(|word| is_among(PROPOSALS, word));
        let is_other =
            is_among(NO_CODE, &listing.language) && !matches!(path::extension(file), "sh" | "txt");
        let is_output = listing.language.is_empty()
            && lines
                .iter()
                .any(|line| ["rror", "Traceback", "FAIL", "→"].iter().any(|it| line.contains(it)));
        let doubt = (is_proposal || is_output)
            .then_some("the snippet may be a proposal, a sketch or output");
        Self::new(&lines, doubt).filter(|_| !is_other)
    }

    pub(super) fn inline(text: &str) -> Option<Self> {
        Self::new(
            &[text],
            Some("it may be a paraphrase").filter(|_| {
                text.contains(['…', '\n']) || text.contains("...") || !text.contains(['=', '('])
            }),
        )
    }

    fn new(lines: &[&str], doubt: Option<&'static str>) -> Option<Self> {
        let is_code = |line: &&str| !is_comment(line) || lines.len() == 1;
        let keyed =
            (0..).zip(lines).filter(|(_, line)| is_code(line)).map(|(at, line)| (at, key(line)));
        let letters = |key: &str| key.chars().filter(|c| c.is_alphanumeric()).count();
        let mut keyed = Vec::from_iter(keyed.filter(|(_, key)| letters(key) > 2));
        if keyed.iter().any(|(_, key)| letters(key) >= LEAST_LETTERS) {
            keyed.retain(|(_, key)| letters(key) >= LEAST_LETTERS);
        }
        (!keyed.is_empty()).then_some(Self { lines: keyed, length: lines.len() as u64, doubt })
    }

    pub(super) fn judge(&self, cited: &Cited<'_>, observer: &Observer) -> Verdict {
        let content = Vec::from_iter(cited.content.iter().map(|line| squeezed(line)));
        let places_of = |key: &str| {
            Vec::from_iter(
                (1..).zip(&content).filter(|(_, line)| line.contains(key)).map(|it| it.0),
            )
        };
        let places: Vec<(u64, Vec<u64>)> =
            self.lines.iter().map(|(at, key)| (*at, places_of(key))).collect();
        let (all, present) =
            (places.len(), places.iter().filter(|(_, lines)| !lines.is_empty()).count());
        // Each place of a line tells where the whole snippet would stand.
        let around = |at: u64, line: u64| line.saturating_sub(at)..=line + self.length - at - 1;
        let near = |slack| {
            places.iter().filter_map(move |(at, lines)| {
                lines.iter().copied().find(|&it| cited.distance(around(*at, it)) <= slack)
            })
        };
        if let Some(line) = near(0).next().filter(|_| near(0).count() == all) {
            return confirm(cited.check(line, cited.line(line)), observer);
        } else if near(SLACK).count() * 2 >= present.max(1) {
            return Verdict::Unchecked("only a part of the snippet is at those lines".to_owned());
        } else if present * 2 < all {
            let amount = if present == 0 { "none" } else { "little" };
            let first = places.iter().find_map(|(_, lines)| {
                if let [only] = lines[..] {
                    Some(format!("; a line of it is at {only}"))
                } else {
                    None
                }
            });
            return Fault::new(
                &MISQUOTED,
                format!(
                    "{amount} of the code beside it is in {}{}",
                    cited.file,
                    first.unwrap_or_default()
                ),
            )
            .unless(self.doubt);
        }
        let mut votes = HashMap::<u64, usize>::new();
        for (at, lines) in &places {
            lines
                .iter()
                .for_each(|line| *votes.entry(line.saturating_sub(*at).max(1)).or_default() += 1);
        }
        let most = votes.values().copied().max().unwrap_or_default();
        let mut starts = Vec::from_iter(votes.into_iter().filter(|it| it.1 == most).map(|it| it.0));
        starts.sort_unstable();
        let start = starts[0];
        let is_certain = most == all && starts.len() == 1 && self.doubt.is_none();
        let fault = cited.moved(
            "the code beside it",
            start,
            is_certain.then_some(start..=start + self.length - 1),
        );
        fault.unless(self.doubt.filter(|_| present < all))
    }
}

/// Without a remark at its end, a line number at its start, or what follows an ellipsis.
fn key(line: &str) -> String {
    let end =
        [" //", " # ", "...", "…", " ←", " <-"].iter().filter_map(|mark| line.find(mark)).min();
    let code = line[..end.unwrap_or(line.len())].trim_start();
    let rest = code.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
    squeezed(if rest.len() < code.len() {
        rest.trim_start_matches([':', '|', '→'])
    } else {
        code
    })
    .trim_end_matches([';', ','])
    .to_owned()
}

/// What a formatter leaves alone.
fn squeezed(line: &str) -> String {
    line.replace(char::is_whitespace, "").replace('\'', "\"")
}
