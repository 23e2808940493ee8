//! `path:line`, and the name, snippet or quotation that stands beside it.

use std::ops::{Range, RangeInclusive};

use checks::Observer;
use diagnostics::wording::counted;
use evidence::recheck::reference::split_lines;
use prose::Listing;
use regex::Regex;
use system::sandbox::slashed;
use text::static_regex;

use super::cited::{Cited, Tie};
use super::missing::Missing;
use super::snippets::{self, Snippet};
use super::{links, paths};
use crate::check::{self, confirm};
use crate::comment::is_comment;
use crate::cues::{self, Context, is_among};
use crate::found::Found;
use crate::identifier;
use crate::passage::Passage;
use crate::places::{Mention, Place, Places};
use crate::rules::{BROKEN_REFERENCE, WRONG_LINE};
use crate::scan::Scan;
use crate::{Fault, Repository, Verdict, path};

/// The words that may stand between a name and its place.
const LINKS: &str = "are at called class constant declared defined defines found function has implemented in is line lines lives located method on see struct the type used";

static_regex! {
    static LINES: Regex = Regex::new(r"(?-u:\b)[Ll]ines? ([0-9]+(?:[-–][0-9]+)?)");
}

/// What is said to be at a place.
enum Beside {
    Name(String, Tie),
    Snippet(Snippet),
}

pub(super) fn find<'a>(scan: &Scan<'a>, found: &mut Found<'a>) {
    let finder = Places::beside(&scan.document.file, scan.repository);
    let places = |text: &str, start: usize| {
        let place = |(range, mention): (Range<usize>, _)| match mention {
            Mention::Place(place) => Some((start + range.start..start + range.end, place)),
            Mention::Url => None,
        };
        Vec::from_iter(finder.mentions(text).into_iter().filter_map(place))
    };
    let all = Vec::from_iter(
        scan.sentences
            .iter()
            .map(|it| [places(it.text(), it.sentence.range.start), in_words(it, scan)].concat()),
    );
    for (number, (passage, own)) in scan.sentences.iter().zip(&all).enumerate() {
        for (range, place) in own {
            let link = passage.link_around(range);
            // The words of a link to the web may name a file of another repository, and in a command a place is an example.
            let is_argument = passage.is_argument(range);
            // A link that has a line of its own is judged by that.
            if is_argument
                || link.is_some_and(|it| {
                    it.target.contains("://") || !places(&it.target, 0).is_empty()
                })
            {
                continue;
            }
            let listing = snippets::listing_after(scan, number, |other| all[other].len())
                .filter(|_| own.len() == 1);
            let snippet =
                listing.and_then(|it| Snippet::of(it, 0..it.lines.len(), &place.name, scan));
            // After a name, a listing that imports something shows how it is used.
            let is_usage = listing.is_some_and(|it| {
                it.lines.iter().any(|(_, line)| {
                    ["import ", "from ", "use "].iter().any(|it| line.starts_with(it))
                })
            });
            let beside = match (snippet, beside(passage, range, scan, found)) {
                (Some(snippet), tied) if !is_usage || tied.is_none() => {
                    Some(Beside::Snippet(snippet))
                }
                (_, tied) => tied,
            };
            let (at, context) = (passage.block.in_file(range), scan.context(passage, range));
            add(
                at,
                &passage.block.text[range.clone()],
                place.clone(),
                beside,
                &context,
                scan,
                found,
            );
        }
        for link in passage.links() {
            let Some((_, place)) = places(&link.target, 0).pop() else { continue };
            let name = passage
                .spans_near(&link.label)
                .find(|(span, _)| link.label.contains(&span.start))
                .and_then(|(_, code)| identifier::parse(code));
            let at = links::place_of_target(link, scan.document);
            add(
                at,
                &link.target,
                place,
                name.map(|name| Beside::Name(name, Tie::At)),
                &scan.context(passage, &link.label),
                scan,
                found,
            );
        }
    }
    for listing in &scan.document.prose.listings {
        in_comments(listing, &places, scan, found);
    }
}

/// "line 12 of `cart.py`" and "`cart.py` (lines 12-14)", each by the place of its numbers.
fn in_words(passage: &Passage<'_>, scan: &Scan<'_>) -> Vec<(Range<usize>, Place)> {
    let (text, start) = (passage.text(), passage.sentence.range.start);
    let place = |found: regex::Captures<'_>| {
        let (whole, numbers) =
            (start + found.get_match().start()..start + found.get_match().end(), found.get(1)?);
        let is_tied = |span: &Range<usize>| match passage.block.text.get(span.end..whole.start) {
            Some(gap) => matches!(gap.trim(), "" | "," | "(" | "at"),
            None => passage
                .block
                .text
                .get(whole.end..span.start)
                .is_some_and(|gap| matches!(gap.trim(), "in" | "of")),
        };
        let (_, name) = passage
            .spans_near(&whole)
            .find(|(span, code)| is_tied(span) && path::has_known_ending(code))?;
        let file = paths::only_file(name, scan)?;
        let lines = split_lines(&format!("file:{}", numbers.as_str())).1?;
        Some((
            start + numbers.start()..start + numbers.end(),
            Place { name: file.clone(), files: vec![file.into()], lines: vec![lines] },
        ))
    };
    if text.contains("ine") {
        LINES.captures_iter(text).filter_map(place).collect()
    } else {
        Vec::new()
    }
}

/// In a listing, a comment that is only a place heads the code that follows it.
fn in_comments<'a>(
    listing: &Listing,
    places: &impl Fn(&str, usize) -> Vec<(Range<usize>, Place)>,
    scan: &Scan<'a>,
    found: &mut Found<'a>,
) {
    let heading = |(index, (at, line)): (usize, &(usize, String))| {
        let (range, place) = is_comment(line).then(|| places(line, 0).pop())??;
        (line[..range.start].trim().trim_end_matches("File:").trim().len() <= 2)
            .then(|| (index, at + range.start..at + range.end, line[range].to_owned(), place))
    };
    let headings = Vec::from_iter(listing.lines.iter().enumerate().filter_map(heading));
    let ends = Vec::from_iter(headings.iter().skip(1).map(|it| it.0).chain([listing.lines.len()]));
    for ((index, at, text, place), end) in headings.into_iter().zip(ends) {
        let snippet = Snippet::of(listing, index + 1..end, &place.name, scan).map(Beside::Snippet);
        add(at, &text, place, snippet, &scan.context_in(listing, ""), scan, found);
    }
}

/// The inline code or the quotation that is tied to the place at `range`.
fn beside(
    passage: &Passage<'_>,
    range: &Range<usize>,
    scan: &Scan<'_>,
    found: &mut Found<'_>,
) -> Option<Beside> {
    let own = passage
        .spans_near(range)
        .map(|it| it.0)
        .find(|it| it.contains(&range.start))
        .unwrap_or(range.clone());
    let is_tied = |other: &Range<usize>, list: &str| {
        other.start != own.start
            && passage
                .between(other, &own)
                .is_some_and(|words| words.split_whitespace().all(|word| is_among(list, word)))
    };
    if let Some(quotation) =
        passage.sentence.quotations.iter().find(|it| is_tied(it, "at from in reads says states"))
    {
        found.take(passage.block.in_file(quotation));
        return Snippet::inline(&passage.block.text[quotation.clone()]).map(Beside::Snippet);
    }
    // In a list of names and places, each name goes with the place after it.
    let is_another_s = |span: &Range<usize>| {
        span.start > own.start
            && passage
                .spans_near(span)
                .any(|(next, code)| next.start > span.start && code.contains(':'))
    };
    let (span, code) = passage.spans_near(&own).find(|(span, code)| {
        is_tied(span, LINKS) && !is_another_s(span) && !path::has_known_ending(code)
    })?;
    let words = cues::words(&passage.between(&span, &own)?);
    let says = |list| words.iter().any(|word| is_among(list, word));
    let tie = match () {
        () if passage.is_listed(&span)
            || scan
                .context(passage, &span)
                .follows("around by calls for from of to with wraps", 1) =>
        {
            Tie::Loose
        }
        () if says("called used") => Tie::Used,
        () if says("declared defined defines implemented") => Tie::Defined,
        () if words.is_empty() => Tie::Beside,
        () => Tie::At,
    };
    let beside = identifier::parse(code)
        .map(|name| Beside::Name(name, tie))
        .or_else(|| code.contains(' ').then(|| Snippet::inline(code).map(Beside::Snippet))?)?;
    found.take(passage.block.in_file(&span));
    Some(beside)
}

fn add<'a>(
    at: Range<usize>,
    text: &str,
    place: Place,
    beside: Option<Beside>,
    context: &Context,
    scan: &Scan<'a>,
    found: &mut Found<'a>,
) {
    let (repository, bases, subject) =
        (scan.repository, paths::bases(scan), found.doubt_of_subject());
    let is_absolute = place.name.starts_with('/')
        && !place.files.iter().any(|it| repository.is_on_disk(&slashed(it)));
    let name =
        if is_absolute { paths::without_home(&place.name, repository) } else { Some(&*place.name) };
    let Some(name) = name.map(|it| it.trim_start_matches("./").to_owned()) else { return };
    let meant = if is_absolute { vec![name.clone().into()] } else { place.files };
    let files =
        meant.iter().filter_map(|it| repository.sandbox().locate(it).ok()).map(|it| slashed(&it));
    let files = Vec::from_iter(files.filter(|it| repository.is_on_disk(it)));
    let written = text.to_owned();
    if files.is_empty() {
        let (denial, doubt) = (context.denial(), context.doubt());
        let missing = Missing { text: written, path: name, bases, denial, doubt, is_placed: true };
        return missing.add(at, repository, found);
    }
    // A bare name may be that of the reader's own file, as in a sample of output.
    let doubt = subject
        .filter(|_| !name.contains('/'))
        .or(context.says("example e.g").then_some("it may be an example"));
    found.add(at, text, move |_, observer| {
        let verdicts = files
            .iter()
            .map(|file| judge(file, &written, &place.lines, beside.as_ref(), repository, observer));
        let rank = |verdict: &Verdict| match verdict {
            Verdict::Holds(_) => 0,
            Verdict::Dead(fault) => 2 + usize::from(fault.rule.id != WRONG_LINE.id),
            _ => 1,
        };
        Some(match verdicts.min_by_key(rank)? {
            Verdict::Dead(fault) => fault.unless(doubt),
            other => other,
        })
    });
}

fn judge(
    file: &str,
    text: &str,
    lines: &[RangeInclusive<u64>],
    beside: Option<&Beside>,
    repository: &Repository,
    observer: &Observer,
) -> Verdict {
    let Some(content) = repository.text(file) else {
        return Verdict::Unchecked(format!("{file} could not be read"));
    };
    let content = Vec::from_iter(content.lines());
    let (cited, count) = (Cited { text, file, content: &content, lines }, content.len() as u64);
    let verdict = match beside {
        Some(Beside::Name(name, tie)) => cited.has_name(name, *tie, observer),
        Some(Beside::Snippet(snippet)) => snippet.judge(&cited, observer),
        None => {
            let first = lines.first().map_or(1, |it| *it.start());
            let filled = (first..=count).find(|&line| !cited.line(line).is_empty());
            confirm(
                filled.map_or_else(
                    || check::exists(file),
                    |line| cited.check(line, cited.line(line)),
                ),
                observer,
            )
        }
    };
    // A range may end on the empty line that an editor shows after the last.
    match lines.iter().find(|it| {
        *it.start() == 0 || it.is_empty() || *it.start() > count || *it.end() > count + 1
    }) {
        Some(wrong) if wrong.is_empty() && !matches!(verdict, Verdict::Dead(_)) => {
            Verdict::Dead(Fault::new(
                &BROKEN_REFERENCE,
                format!(
                    "the range {}-{} of {file} ends before it starts",
                    wrong.start(),
                    wrong.end()
                ),
            ))
        }
        Some(wrong) if !matches!(verdict, Verdict::Dead(_)) => {
            let line = if *wrong.end() > count { wrong.end() } else { wrong.start() };
            Verdict::Dead(Fault::new(
                &BROKEN_REFERENCE,
                format!("{file} has {}, so line {line} is wrong", counted(count, "line")),
            ))
        }
        _ => verdict,
    }
}
