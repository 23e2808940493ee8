//! The names of functions, types and variables. Most are a dependency's or the reader's, so one is
//! dead only if the text places it here.

use std::ops::Range;
use std::path::Path;

use checks::Observer;
use code::Language;
use diagnostics::Outcome;
use diagnostics::wording::nearest_hint;

use super::{links, paths};
use crate::check::{self, confirm};
use crate::comment::is_comment;
use crate::cues::{self, Context, is_among};
use crate::found::Found;
use crate::identifier::{self, is_distinct, is_part, last_part, owner, parts};
use crate::passage::Passage;
use crate::repository::Facts;
use crate::rules::DEAD_NAME;
use crate::scan::Scan;
use crate::{Fault, Repository, Verdict, path};

/// The words that may stand between a name and its file.
const LINKS: &str = "are at class constant declared defined enum exported from function helper implemented in interface is lives located method \
    of struct the to trait type which";
/// Those that say that the file defines it.
const DEFINES: &str = "declared declares defined defines implemented implements lives";
/// In a report of a change, a function after one of these is said to be in the code.
const ADDS: &str = "added adds function implemented implements introduced introduces method new";
/// How many files are parsed for one name.
const MAX_FILES: usize = 3;

struct Named {
    /// Without its arguments.
    name: String,
    /// The file that the text puts it in, and whether it says that it is defined there.
    file: Option<(String, bool)>,
    is_reported: bool,
    doubt: Option<&'static str>,
}

pub(super) fn find<'a>(scan: &Scan<'a>, found: &mut Found<'a>) {
    for passage in &scan.sentences {
        for (span, code) in passage
            .spans()
            .filter(|(_, code)| identifier::parse(code).is_some() || code.contains("::"))
        {
            let (at, context) = (passage.block.in_file(&span), || scan.context(passage, &span));
            let linked = passage
                .link_around(&span)
                .filter(|it| it.label == span)
                .and_then(|it| linked_file(it, scan));
            match linked {
                _ if in_file(code, at.clone(), context, scan, found) => {}
                None if found.is_taken(&at) => {}
                _ => add(
                    code,
                    at,
                    linked.or_else(|| file_beside(passage, &span, scan)),
                    &context(),
                    scan,
                    found,
                ),
            }
        }
    }
    for command in &scan.commands {
        for word in &command.words {
            in_file(&word.text, word.at.clone(), || command.context.clone(), scan, found);
        }
    }
}

/// Returns whether `code` has the form `test_cart.py::TestCart::test_add`.
fn in_file<'a>(
    code: &str,
    at: Range<usize>,
    context: impl Fn() -> Context,
    scan: &Scan<'a>,
    found: &mut Found<'a>,
) -> bool {
    let Some((file, name)) = code.split_once("::").filter(|(file, _)| path::has_known_ending(file))
    else {
        return false;
    };
    if let Some(file) = paths::existing(file, scan) {
        add(
            name,
            at.end.saturating_sub(name.len())..at.end,
            Some((file, true)),
            &context(),
            scan,
            found,
        );
    }
    true
}

fn add<'a>(
    code: &str,
    at: Range<usize>,
    file: Option<(String, bool)>,
    context: &Context,
    scan: &Scan<'a>,
    found: &mut Found<'a>,
) {
    let Some(name) = identifier::parse(code) else { return };
    let is_placed = file.as_ref().is_some_and(|(_, defines)| *defines || owner(&name).is_some());
    if is_distinct(&name) || code.ends_with(')') || is_placed {
        let doubt = found
            .doubt_of_subject()
            .or_else(|| context.doubt())
            .or_else(|| cues::placeholder(last_part(&name)));
        found.wanted.words.extend(parts(&name).chain([&*name]).map(str::to_owned));
        let is_reported = context.is_report() && code.ends_with(')') && context.follows(ADDS, 2);
        let (named, repository) = (Named { name, file, is_reported, doubt }, scan.repository);
        found.add(at, code, move |facts, observer| Some(named.judge(repository, facts, observer)));
    }
}

/// As in [`add_item`](cart.py).
fn linked_file(link: &prose::Link, scan: &Scan<'_>) -> Option<(String, bool)> {
    Language::of(Path::new(&link.target))?;
    Some((links::resolve(&link.target, scan.document, scan.repository)?, false))
}

/// The source file that is tied to the name at `span`.
fn file_beside(
    passage: &Passage<'_>,
    span: &Range<usize>,
    scan: &Scan<'_>,
) -> Option<(String, bool)> {
    passage
        .spans_near(span)
        .filter(|(other, _)| other != span && !passage.is_listed(other))
        .find_map(|(other, code)| {
            let between = passage.between(span, &other)?;
            let words = Vec::from_iter(between.split_whitespace());
            let is_tied = match other.start > span.start {
                true if words.is_empty() => passage.block.text[span.end..other.start].contains('('),
                true => words.iter().all(|word| is_among(LINKS, word)),
                false => matches!(words[..], ["declares" | "defines" | "exports" | "implements"]),
            };
            let is_source = is_tied && Language::of(Path::new(code)).is_some();
            let file = is_source.then(|| paths::only_file(code, scan))??;
            Some((file, words.iter().any(|word| is_among(DEFINES, word))))
        })
}

impl Named {
    fn judge(&self, repository: &Repository, facts: &Facts<'_>, observer: &Observer) -> Verdict {
        let (name, word) = (&*self.name, last_part(&self.name));
        let definition = |name: &str| {
            let is_likely =
                |file: &&str| parts(name).all(|part| facts.files_with(part).any(|it| it == *file));
            let mut files = Vec::from_iter(facts.files_defining(last_part(name)).filter(is_likely));
            // A method in Java, or a field, has no word before it that shows a definition.
            if files.is_empty() {
                files.extend(facts.files_defining(owner(name).unwrap_or(name)).filter(is_likely));
            }
            files
                .into_iter()
                .take(MAX_FILES)
                .find_map(|file| Some((file, *check::definitions(file, name, observer).first()?)))
        };
        if let Some((file, defines)) = &self.file {
            let own = if owner(name).is_some() { name } else { word };
            let is_there = facts.files_with(word).any(|it| it == file);
            let defined = is_there.then(|| observer.run(&check::defines(file, own)));
            if defined.as_ref().is_some_and(|it| it.outcome == Outcome::Holds) {
                return Verdict::Holds(Box::new(check::defines(file, own)));
            } else if is_there && !defines && own == word {
                return confirm(check::contains(file, word), observer);
            }
            let message = match definition(own) {
                Some((other, line)) => {
                    format!("{own} is defined at {other}:{line}, and not in {file}")
                }
                None if is_there => format!("{file} mentions {word}, but does not define {own}"),
                None => format!("{file} does not have {word}{}", nearest(word, file, repository)),
            };
            let doubt = match () {
                () if defined.is_some_and(|it| it.outcome == Outcome::Error) => {
                    Some("the file could not be parsed")
                }
                () if is_there && !defines => Some("it may be inherited, or only be used there"),
                () => path::words(file)
                    .contains(&word.to_lowercase())
                    .then_some("it may be the name of the module"),
            };
            return Fault::new(&DEAD_NAME, message).unless(doubt.or(self.doubt).or(unread(facts)));
        }
        if let Some(file) = facts.files_with(name).next() {
            return confirm(check::contains(file, name), observer);
        } else if facts.files_with(word).next().is_some() {
            return match definition(name) {
                Some((file, _)) => confirm(check::defines(file, name), observer),
                None => Verdict::Unchecked(format!(
                    "the code has {word}, which may or may not be this one"
                )),
            };
        }
        // A type that inherits may have members that no file here has.
        let is_ours = owner(name).filter(|_| is_distinct(word)).and_then(definition).is_some_and(
            |(file, line)| {
                let head = repository
                    .text(file)
                    .and_then(|text| text.lines().nth(line as usize - 1).map(str::to_owned));
                head.is_some_and(|it| {
                    !it.trim_end().trim_end_matches(':').contains(['(', ':', '=', '<'])
                        && !it.contains("extends")
                })
            },
        );
        let is_placed = is_ours || (self.is_reported && name == word);
        let doubt = (!is_placed).then_some("nothing says that it is defined here");
        Fault::new(&DEAD_NAME, format!("no code has {word}"))
            .unless(doubt.or(self.doubt).or(unread(facts)))
    }
}

pub(super) fn unread(facts: &Facts<'_>) -> Option<&'static str> {
    facts.has_unread.then_some("a source file could not be read")
}

fn nearest(word: &str, file: &str, repository: &Repository) -> String {
    let text = repository.text(file).unwrap_or_default();
    let names =
        text.lines().filter(|line| !is_comment(line)).flat_map(|line| line.split(|c| !is_part(c)));
    let scored =
        names.map(|it| (strsim::normalized_levenshtein(it, word), it)).filter(|it| it.0 >= 0.6);
    nearest_hint(scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name))
}
