//! Links to the web, and the DOIs and arXiv ids of papers. They are asked about only with `--refetch`.

use std::ops::Range;

use checks::{Check, Http, Reference};
use diagnostics::Outcome;
use regex::Regex;
use text::static_regex;

use crate::cues::is_among;
use crate::found::Found;
use crate::passage::Passage;
use crate::rules::{DEAD_LINK, WRONG_WORK};
use crate::scan::Scan;
use crate::{Fault, Verdict};

pub(crate) const WITHHELD: &str = "the web is asked only with --refetch";
const TIMEOUT: f64 = 20.0;
/// Small words that a title leaves in lower case.
const SMALL: &str = "a an and are as at by for from in is of on or the to via with without";

static_regex! {
    static ADDRESS: Regex = Regex::new(r#"(?-u)https?://[!#-;=?-\[\]-_a-z~]+|(?i:doi: ?)10\.[0-9]{4,}/[!-~]+|(?i:arxiv: ?)[0-9]{4}\.[0-9]{4,5}(?:v[0-9]+)?"#);
}

pub(super) fn find<'a>(scan: &Scan<'a>, found: &mut Found<'a>) {
    for passage in &scan.sentences {
        let (start, block) = (passage.sentence.range.start, passage.block);
        let bare = passage
            .text()
            .contains(':')
            .then(|| ADDRESS.find_iter(passage.text()))
            .into_iter()
            .flatten();
        let bare = bare
            .map(|it| (start + it.start(), trimmed(it.as_str())))
            .map(|(at, address)| (at..at + address.len(), address));
        let bare =
            bare.filter(|(at, _)| !block.is_code(at.start) && passage.link_around(at).is_none());
        let linked = passage.links().filter(|it| web::is_url(&it.target));
        let all = bare
            .map(|(at, address)| (block.in_file(&at), address, 0..0))
            .chain(linked.map(|it| (it.at.clone(), &*it.target, it.label.clone())));
        let all = Vec::from_iter(all);
        let works = all.iter().filter(|it| checks::names_work(it.1)).count();
        for (at, address, label) in all {
            let title = title(passage, label).filter(|_| works == 1 && checks::names_work(address));
            add(at, address, title, scan.refetch, found);
        }
    }
}

/// Without the marks of the sentence around it.
fn trimmed(address: &str) -> &str {
    let address = address.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '*', ']']);
    address.strip_suffix(')').filter(|rest| !rest.contains('(')).map_or(address, trimmed)
}

/// What is in quotation marks, or else the words of the link, if those are written as a title is.
fn title(passage: &Passage<'_>, label: Range<usize>) -> Option<String> {
    let text = &passage.block.text;
    let is_title = |words: &&str| {
        words
            .split_whitespace()
            .all(|word| !word.starts_with(char::is_lowercase) || is_among(SMALL, word))
    };
    let quoted = if let [only] = &passage.sentence.quotations[..] {
        Some(&text[only.clone()])
    } else {
        None
    };
    let is_said = crate::cues::words(passage.text())
        .iter()
        .any(|word| is_among(super::quotations::SAYS, word));
    let title = quoted.filter(|_| !is_said).or(Some(&text[label])
        .filter(|it| is_title(it) && !it.contains([',', '(']) && !it.contains(char::is_numeric)));
    title.filter(|it| it.split_whitespace().count() >= 3).map(text::collapse_spaces)
}

fn add<'a>(
    at: Range<usize>,
    address: &'a str,
    title: Option<String>,
    refetch: bool,
    found: &mut Found<'a>,
) {
    found.add(at, address, move |_, observer| {
        if !refetch {
            return Some(Verdict::Unchecked(WITHHELD.to_owned()));
        }
        let (is_work, has_title) = (checks::names_work(address), title.is_some());
        let check = match is_work {
            true => Check::Reference(Reference {
                id: address.to_owned(),
                title: title.unwrap_or("?".into()),
                author: Vec::new(),
                year: None,
                timeout: TIMEOUT,
            }),
            false => Check::Http(Http {
                url: address.to_owned(),
                status: None,
                contains: None,
                word: false,
                timeout: TIMEOUT,
            }),
        };
        let observation = observer.run(&check);
        let (evidence, message) = (
            &observation.to_json()["evidence"],
            checks::explain_error(&check.source(), &observation),
        );
        Some(match observation.outcome {
            Outcome::Holds if observation.matches.warning.is_none() => {
                Verdict::Holds(Box::new(check))
            }
            Outcome::Fails if is_work && (has_title || evidence["title"].is_null()) => {
                Verdict::Dead(Fault::new(&WRONG_WORK, message))
            }
            Outcome::Fails if is_work => {
                Verdict::Unchecked(format!("no title stands beside it; {message}"))
            }
            // Any other status may be a wall against programs, or a bad hour.
            Outcome::Fails if matches!(evidence["http_status"].as_u64(), Some(404 | 410)) => {
                Verdict::Dead(Fault::new(&DEAD_LINK, message))
            }
            _ => Verdict::Unchecked(message),
        })
    });
}
