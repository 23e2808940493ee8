//! The details of a citing sentence against the evidence: its quotations, numbers, names and places.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use checks::Item;
use diagnostics::wording::quoted;
use diagnostics::{Level, Rule};
use evidence::recheck::reference::split_lines;
use evidence::recheck::{Found, Status};
use evidence::vouching::Voucher;
use evidence::{numbers, role};

use crate::citing::Prose;
use crate::citing::references::Target;
use crate::citing::statements::{Passage, Statement};
use crate::evaluation::Evaluation;

pub(super) static INVENTED_QUOTATION: Rule = Rule {
    id: "invented-quotation",
    level: Level::Failure,
    summary: "What a citing sentence quotes is in the evidence that supports a cited record.",
    reason: "Quotation marks say that these are the source's words.",
    remedy: "Quote the span, or `onrecord support` the record with these words, or drop the quotation marks.",
};

pub(super) static INVENTED_NUMBER: Rule = Rule {
    id: "invented-number",
    level: Level::Failure,
    summary: "Each number of a citing sentence is in the evidence that supports a cited record, with its magnitude and unit.",
    reason: "The citation vouches for the whole sentence.",
    remedy: "Correct the number, cite a record that has it, or move it to a sentence of its own.",
};

pub(super) static INVENTED_NAME: Rule = Rule {
    id: "invented-name",
    level: Level::Warning,
    summary: "Each name that a citing sentence has in backticks is in a cited record's evidence.",
    reason: "A true figure may be given to the wrong setting, function or file.",
    remedy: "Correct the name, or `onrecord support` the record with evidence that has it.",
};

pub(super) static MISMATCHED_REFERENCE: Rule = Rule {
    id: "mismatched-reference",
    level: Level::Failure,
    summary: "Each `path:line` of a citing sentence is where a cited record's evidence is.",
    reason: "The reader takes the place for the one that was checked.",
    remedy: "Give the place that the message names, or move the reference to a sentence of its own.",
};

/// `cited` are the records that the statement cites, all of which are in force.
pub(super) fn judge<'s>(
    prose: &Prose,
    statement: &'s Statement,
    cited: &[&Evaluation<'_>],
) -> Vec<(&'static Rule, &'s Passage, String)> {
    let vouchers: Vec<_> = cited
        .iter()
        .filter_map(|it| Some(Voucher::all_of(it.record.as_ref()?, &it.excerpts())))
        .flatten()
        .collect();
    let spans: Vec<_> =
        vouchers.iter().filter_map(Voucher::supporting_span).map(quoted).take(3).collect();
    let has = if spans.is_empty() {
        "no evidence for it does".to_owned()
    } else {
        format!("its evidence has {}", spans.join(", "))
    };
    let mut faults = Vec::new();
    for (at, quotation) in &statement.quotations {
        let speaking = vouchers.iter().filter(|it| it.speaks_for(&statement.words, at.clone()));
        if !is_in(prose, quotation, &Vec::from_iter(speaking.flat_map(Voucher::texts))) {
            let message =
                format!("the sentence quotes {}, but {has}", quoted(quotation.text.trim()));
            faults.push((&INVENTED_QUOTATION, quotation, message));
        }
    }
    let stated = Vec::from_iter(statement.numbers.iter().map(|(at, _)| at.clone()));
    let missing = numbers::unsupported(&statement.words, &stated, &vouchers);
    for (_, number) in statement
        .numbers
        .iter()
        .filter(|(at, _)| missing.binary_search_by_key(&at.start, |it| it.start).is_ok())
    {
        faults.push((
            &INVENTED_NUMBER,
            number,
            format!("the sentence has {}, but {has}", number.text),
        ));
    }
    let is_id = |name: &str| cited.iter().any(|it| it.id.as_deref() == Some(name));
    let is_invented = |name: &str| {
        let at = statement.words.find(name).map_or(0..0, |start| start..start + name.len());
        let speaking = vouchers.iter().filter(|it| it.speaks_for(&statement.words, at.clone()));
        // A search vouches for the file that it searched, whatever is said of it.
        let sources = vouchers.iter().map(Voucher::source);
        !is_id(name)
            && is_unknown_name(name, speaking.flat_map(Voucher::surroundings).chain(sources))
    };
    for name in statement.code.iter().filter(|it| is_invented(&it.text)) {
        faults.push((
            &INVENTED_NAME,
            name,
            format!("the sentence names `{}`, but {has}", name.text),
        ));
    }
    let spots: Vec<_> = cited.iter().flat_map(|evaluation| spots(evaluation)).collect();
    for (reference, target) in &statement.places {
        if let Some(first) = spots.first().filter(|_| !spots.iter().any(|spot| spot.is_at(target)))
        {
            let message = format!(
                "the sentence points at {}, but its evidence is at {}",
                reference.text,
                first.shown()
            );
            faults.push((&MISMATCHED_REFERENCE, reference, message));
        }
    }
    faults
}

/// The writer's own punctuation may stand inside the marks, and what reads as markup, such as
/// `__init__`, may be the source's.
fn is_in(prose: &Prose, quotation: &Passage, evidence: &[&str]) -> bool {
    let is_mark = |c: char| c.is_whitespace() || "\"“”".contains(c);
    let bare = quotation
        .text
        .trim_matches(is_mark)
        .trim_end_matches(['.', ',', ';', ':', '。'])
        .trim_end_matches(is_mark);
    let start = prose
        .markdown
        .get(..quotation.at.start)
        .map(|before| before.trim_end_matches(['_', '*']).len());
    let end = prose
        .markdown
        .get(quotation.at.end..)
        .map(|after| prose.markdown.len() - after.trim_start_matches(['_', '*']).len());
    let typed = start.zip(end).and_then(|(start, end)| prose.markdown.get(start..end));
    let forms = [Some(quotation.text.trim()), Some(bare), typed];
    forms
        .into_iter()
        .flatten()
        .any(|form| evidence.iter().any(|text| checks::has_quotation(text, form)))
}

/// Whether `code` is one name that none of `texts` has. `Config.timeout` goes by its last part.
fn is_unknown_name<'t>(code: &str, mut texts: impl Iterator<Item = &'t str>) -> bool {
    let name =
        text::fold(code.trim_end_matches("()").trim_start_matches("./").trim_end_matches('/'));
    let is_name = name.contains(char::is_alphabetic)
        && !name.starts_with(char::is_numeric)
        && name.chars().all(|c| c.is_alphanumeric() || "_./:@$-".contains(c));
    let has = |text: &str, part: &str| {
        let text = text::fold(text);
        let is_edge = |at: usize| !text::token::splits(&text[..at], &text[at..]);
        text.match_indices(part).any(|(at, _)| is_edge(at) && is_edge(at + part.len()))
    };
    let last =
        name.rsplit(['.', ':', '$']).next().filter(|last| last.len() > 4 && !name.contains('/'));

    is_name && !texts.any(|text| has(text, &name) || last.is_some_and(|last| has(text, last)))
}

/// Where some evidence is in the repository.
struct EvidenceLocation {
    /// A file, or the folder that was searched.
    path: PathBuf,
    lines: Option<RangeInclusive<u64>>,
}

impl EvidenceLocation {
    fn is_at(&self, target: &Target) -> bool {
        let overlaps = |own: &RangeInclusive<u64>| {
            target.lines.iter().any(|it| it.start() <= own.end() && own.start() <= it.end())
        };
        target.files.iter().any(|file| self.path == Path::new(".") || file.starts_with(&self.path))
            && self.lines.as_ref().is_none_or(overlaps)
    }

    fn shown(&self) -> String {
        let line = self.lines.as_ref().map_or(String::new(), |lines| format!(":{}", lines.start()));
        format!("{}{line}", self.path.display())
    }
}

/// Where each item is now, and where its record has it. A line that has moved fails nothing.
fn spots(evaluation: &Evaluation<'_>) -> Vec<EvidenceLocation> {
    let items = evaluation.record.iter().flat_map(|record| record.items(role::counts));
    let mut spots = Vec::new();
    for (index, item) in items {
        let Some((path, typed_lines)) = source(item) else { continue };
        let now = match &evaluation.statuses[index] {
            Some(Status::Holds(Found { place, .. })) => place.as_ref(),
            _ => None,
        };
        let length = item.evidence_span.as_deref().unwrap_or_default().matches('\n').count() as u64;
        let spot = |place: &record::Place| EvidenceLocation {
            path: place.file.as_ref().map_or(path.clone(), PathBuf::from),
            lines: place.line.map(|line| line..=line.saturating_add(length)),
        };
        spots.extend(now.into_iter().chain(&item.place).map(spot));
        // A counter-search that found nothing is at no line of its file.
        if item.place.is_none() && !item.is_falsifier() && (now.is_none() || typed_lines.is_some())
        {
            spots.push(EvidenceLocation { path, lines: typed_lines });
        }
    }
    spots
}

/// The file or folder that an item is about, with the lines that a typed one names.
fn source(item: &Item<'_>) -> Option<(PathBuf, Option<RangeInclusive<u64>>)> {
    match item.check.as_deref().map(|check| check.target()) {
        Some(checks::Target::Path(path)) => Some((path.to_owned(), None)),
        None if item.source_class == record::SourceClass::Repository => {
            let (path, lines) = split_lines(item.source.trim_matches('`'));
            Some((path.trim_start_matches("./").into(), lines))
        }
        _ => None,
    }
}
