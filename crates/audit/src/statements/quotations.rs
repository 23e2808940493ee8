//! Words that are attributed to a file or to a link.

use std::ops::Range;

use checks::{Check, Observer, Quote};
use diagnostics::Outcome;

use super::{links, paths};
use crate::cues::{self, is_among};
use crate::found::Found;
use crate::passage::Passage;
use crate::rules::MISQUOTED;
use crate::scan::Scan;
use crate::{Fault, Verdict};

/// The words that attribute.
pub(crate) const SAYS: &str = "according claims documents explains notes promises puts quote quoting reads said says stated states warns writes wrote";
/// In one sentence.
const MAX_QUOTATIONS: usize = 20;
/// Fewer words in quotation marks are a term or a title.
const LEAST_WORDS: usize = 4;

pub(super) fn find<'a>(scan: &Scan<'a>, found: &mut Found<'a>) {
    for (number, passage) in scan.sentences.iter().enumerate() {
        let mut last: Option<(usize, (Range<usize>, String))> = None;
        for quotation in passage.sentence.quotations.iter().take(MAX_QUOTATIONS) {
            let is_said = |source: &Range<usize>| {
                let gap = source.end.min(quotation.end)..source.start.max(quotation.start);
                let words = cues::words_in(passage.block, gap.start.min(gap.end)..gap.end);
                let is_credited = source.start > quotation.end
                    && words.is_empty()
                    && passage.block.text[gap].contains(['—', '–']);
                let is_led =
                    words.is_empty() && scan.context(passage, source).follows("according per", 3);
                is_credited
                    || is_led
                    || (words.len() <= 4
                        && words.iter().any(|word| {
                            is_among(
                                if source.start < quotation.start {
                                    SAYS
                                } else {
                                    "according per says"
                                },
                                word,
                            )
                        }))
            };
            let source = sources(passage, scan)
                .into_iter()
                .find(|(at, _)| !quotation.contains(&at.start) && is_said(at));
            let goes_on = |(end, _): &(usize, _)| {
                cues::words_in(passage.block, *end..quotation.start) == ["and"]
            };
            let source = source.or_else(|| Some(last.take().filter(goes_on)?.1));
            let Some((source_at, source)) =
                source.filter(|_| passage.link_around(quotation).is_none())
            else {
                continue;
            };
            last = Some((quotation.end, (source_at.clone(), source.clone())));
            let doubt = scan.context(passage, &source_at).denial().or(scan
                .context(passage, quotation)
                .follows("if not should when", 6)
                .then_some("it may be what the source does not say"));
            add(
                passage.block.in_file(quotation),
                &passage.block.text[quotation.clone()],
                source,
                doubt,
                scan,
                found,
            );
        }
        // A block quote after "the guide says:".
        let next = scan.sentences.get(number + 1).filter(|next| {
            next.index == passage.index + 1
                && next.block.quote.is_some()
                && passage.block.quote.is_none()
        });
        let is_announced = passage.text().trim_end().ends_with(':')
            && cues::words(passage.text())
                .iter()
                .any(|word| is_among(SAYS, word) || word == "from");
        if let Some(next) = next.filter(|it| is_announced && !it.block.opens_bold)
            && let [(_, source)] = &sources(passage, scan)[..]
        {
            let words = next.block.text.trim().trim_matches(['"', '“', '”']);
            add(
                next.block.in_file(&(0..next.block.text.len())),
                words,
                source.clone(),
                None,
                scan,
                found,
            );
        }
    }
}

/// The files and URLs that a sentence names, each with its place in the block.
pub(crate) fn sources(passage: &Passage<'_>, scan: &Scan<'_>) -> Vec<(Range<usize>, String)> {
    let linked = passage.links().filter_map(|link| {
        let target = link.target.split('#').next().filter(|it| !it.is_empty())?;
        let source = if web::is_url(target) {
            Some(target.to_owned())
        } else {
            links::resolve(target, scan.document, scan.repository)
        };
        Some((link.label.clone(), source?))
    });
    let spans = passage.spans().filter(|(span, _)| passage.link_around(span).is_none());
    let named = spans.filter_map(|(span, code)| Some((span, paths::only_file(code, scan)?)));
    linked.chain(named).filter(|(_, it)| web::is_url(it) || scan.repository.is_file(it)).collect()
}

fn add<'a>(
    at: Range<usize>,
    words: &str,
    source: String,
    doubt: Option<&'static str>,
    scan: &Scan<'a>,
    found: &mut Found<'a>,
) {
    if words.split_whitespace().count() < LEAST_WORDS || found.is_taken(&at) {
        return;
    }
    let (repository, is_withheld) = (scan.repository, web::is_url(&source) && !scan.refetch);
    // The writer's own full stop or comma often stands inside the marks.
    let text = text::collapse_spaces(words).trim_end_matches([',', '.']).to_owned();
    found.add(at, words, move |_, observer: &Observer| {
        if is_withheld {
            return Some(Verdict::Unchecked(super::web::WITHHELD.to_owned()));
        }
        // In source code, the marks of a comment may stand between the words.
        let is_there =
            repository.text(&source).is_some_and(|it| letters(&it).contains(&letters(&text)));
        let check = Check::Quote(Quote::new(source, text));
        let observation = observer.run(&check);
        Some(match observation.outcome {
            Outcome::Holds => Verdict::Holds(Box::new(check)),
            Outcome::Error => {
                Verdict::Unchecked(checks::explain_error(&check.source(), &observation))
            }
            Outcome::Fails => {
                let (source, nearest) = (check.source(), observation.matches.nearest.as_ref());
                let instead =
                    nearest.map_or(String::new(), |it| format!("; {}", it.located(&source)));
                let fault =
                    Fault::new(&MISQUOTED, format!("the quotation is not in {source}{instead}"));
                fault.unless(
                    doubt
                        .or(is_there
                            .then_some("its words are there, with other marks between them")),
                )
            }
        })
    });
}

fn letters(text: &str) -> String {
    text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}
