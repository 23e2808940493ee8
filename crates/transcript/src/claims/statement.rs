//! An answer's sentences, in a form that patterns can read: lower case, single spaces, and one word
//! such as `_path0` in place of each piece of code, quotation, path, hash and address.

use std::ops::Range;

use prose::sentences::{self, Sentence};
use prose::{Block, markdown};
use regex_lite::{Captures, Regex};
use text::is_commit_hash;
use text::static_regex;

use crate::commands::{self, Check, Effect};
use crate::words::{has_any, is_among};
use crate::{files, shell};

/// No claim is in a longer sentence, or further into it.
const MAX_SENTENCE: usize = 2000;

static_regex! {
    /// A heading or an opening line with one of these leads a list of what is yet to be.
    static PLAN: Regex = Regex::new(concat!(
        r"^\W*(?:[\w']+,? ){0,6}?(?:next steps?|to[ -]?do|acceptance criteria|definition of done|done when|goals?",
        r"|(?:the|my) plan|requirements|remaining|expected(?: results?| outcomes?)?|you should see|make sure|ensure",
        r"|(?:not|n't) (?:yet )?(?:verified|checked|confirmed|done|run)|unverified|to (?:verify|check|confirm)(?: \w+)?",
        r"|before merging|please (?:verify|check|confirm)|(?:success|exit) criteria|(?:i|it|this)(?: will| would|'ll|'d)(?: \w+)?)(?: that)?\W*$"
    ));

    static STAND_IN: Regex = Regex::new(r"\b_(?:cmd|code|hash|path|quote|test|testpath|url)(\d+)\b");
}

#[derive(Debug, Default)]
pub(super) struct Statement {
    pub(super) text: String,
    pub(super) original: String,
    /// What the stand-ins stand for.
    parts: Vec<String>,
    /// The text of the sentence or heading that leads to it, if it begins an item of a list or a block quote.
    pub(super) lead: String,
    /// It is among the things that are yet to be.
    pub(super) is_planned: bool,
    /// All of a block quote, which is no word of the writer's.
    pub(super) quotation: Option<String>,
}

pub(super) fn all(markdown: &str) -> Vec<Statement> {
    let (mut all, mut lead, mut is_plan) = (Vec::<Statement>::new(), String::new(), false);
    let prose = markdown::read(markdown);
    for (index, block) in prose.blocks.iter().enumerate() {
        // A quotation that opens in bold is the writer's own call-out.
        if block.quote.is_some() && !block.opens_bold {
            let (quotation, lead) = (Some(block.text.clone()), std::mem::take(&mut lead));
            all.push(Statement { quotation, lead, ..Statement::default() });
            continue;
        }
        let start = markdown.floor_char_boundary(block.in_file(&(0..1)).start);
        let marker = markdown[..start].rsplit('\n').next().unwrap_or_default();
        let is_listed = block.is_item || block.is_row;
        let is_planned =
            marker.contains("[ ]") || (is_listed && is_plan && !marker.contains("[x]"));
        let first = all.len();
        for sentence in sentences::split(block, markdown) {
            all.push(Statement { is_planned, ..Statement::of(block, &sentence) });
        }
        let last = all[first..].last().map_or(String::new(), |it| it.text.clone());
        if is_listed && let Some(first) = all.get_mut(first) {
            first.lead.clone_from(&lead);
        }
        if !is_listed {
            is_plan = last.len() < 100 && PLAN.is_match(&last);
        }
        if !is_listed || last.ends_with(':') {
            lead = last;
        }
        // The lines of a listing that a colon leads to may be commands, as items of a list may.
        let next = prose.listings[prose.listings.partition_point(|it| it.blocks_before <= index)..]
            .first();
        let lines = next
            .filter(|it| it.blocks_before == index + 1 && lead.ends_with(':'))
            .into_iter()
            .flat_map(|it| &it.lines);
        for (_, line) in lines.take(20).filter(|(_, line)| kind_of_code(line) == "cmd") {
            let mut command = Statement { lead: lead.clone(), ..Statement::default() };
            command.push_part("cmd", line);
            all.push(command);
        }
    }
    all
}

impl Statement {
    fn of(block: &Block, sentence: &Sentence) -> Self {
        let (text, whole) = (&block.text, &sentence.range);
        let mut own = Self { original: text[whole.clone()].to_owned(), ..Self::default() };
        let code = block.code[block.code.partition_point(|it| it.end <= whole.start)..].iter();
        let code = code
            .take_while(|it| it.start < whole.end)
            .map(|it| (it.clone(), kind_of_code(&text[it.clone()]), None));
        let quotations = sentence.quotations.iter().map(|it| (it.clone(), "quote", None));
        let links =
            block.links[block.links.partition_point(|it| it.label.start < whole.start)..].iter();
        let links = links.take_while(|it| it.label.start < whole.end);
        let links = links.filter(|it| is_url(&it.target) && !is_url(&text[it.label.clone()]));
        let links = links.map(|it| (it.label.end..it.label.end, "url", Some(&*it.target)));
        let citations = sentence.citations.iter().map(|it| (it.clone(), "", None));
        let mut replaced = Vec::from_iter(code.chain(quotations).chain(links).chain(citations));
        replaced.sort_by_key(|(range, ..)| (range.start, std::cmp::Reverse(range.end)));
        let mut at = whole.start;
        for (Range { start, end }, kind, target) in replaced {
            if start >= at && own.text.len() < MAX_SENTENCE {
                own.push_words(&text[at..start]);
                own.text += if target.is_some() { " " } else { "" };
                match target.unwrap_or(&text[start..end]) {
                    part if kind == "code" && is_read_as_words(part) => own.push_words(part),
                    part => own.push_part(kind, part),
                }
                at = end;
            }
        }
        own.push_words(text.get(at..whole.end).unwrap_or_default());
        own.text.truncate(own.text.floor_char_boundary(MAX_SENTENCE));
        Self { text: text::collapse_spaces(&own.text).replace('’', "'"), ..own }
    }

    fn push_words(&mut self, text: &str) {
        for spaced in text.split_inclusive(char::is_whitespace).take(MAX_SENTENCE) {
            let word = spaced
                .trim_start_matches(['(', '<'])
                .trim_end_matches([' ', '\n', '.', ',', ';', ':', ')', '>', '!', '?']);
            // "Next.js" is a product.
            let is_path = files::is_file(word)
                && (word.contains(['/', '_']) || files::ending(word) != "js")
                && word != "e.g";
            let is_mixed = word.contains(char::is_alphabetic) && word.contains(char::is_numeric);
            match spaced
                .split_once(word)
                .filter(|_| is_url(word) || is_path || (is_commit_hash(word) && is_mixed))
            {
                Some((before, after)) => {
                    self.text += before;
                    self.push_part(kind_of_code(word), word);
                    self.text += after;
                }
                None => self.text += &spaced.to_lowercase(),
            }
        }
    }

    fn push_part(&mut self, kind: &str, part: &str) {
        if !kind.is_empty() {
            self.text += &format!("_{kind}{}", self.parts.len());
            self.parts.push(part.to_owned());
        }
    }

    /// What each stand-in in `words` stands for, if it is of that kind.
    pub(super) fn parts<'s>(
        &'s self,
        words: &'s str,
        kind: &'s str,
    ) -> impl Iterator<Item = &'s str> {
        let of_kind = STAND_IN.captures_iter(words).filter(move |found| found[0].contains(kind));
        of_kind.filter_map(|found| self.part(&found))
    }

    fn part(&self, stand_in: &Captures<'_>) -> Option<&str> {
        Some(self.parts.get(stand_in[1].parse::<usize>().ok()?)?)
    }

    pub(super) fn restored(&self, words: &str) -> String {
        STAND_IN
            .replace_all(words, |found: &Captures<'_>| {
                self.part(found).unwrap_or_default().to_owned()
            })
            .into_owned()
    }
}

/// The checks that a command line runs, each with its words.
pub(super) fn checks_in(code: &str) -> Vec<(Check, Vec<String>)> {
    let check = |command: shell::Command| match commands::effect(&command) {
        Effect::Check(check) => Some((check, command.words)),
        _ => None,
    };
    shell::parse(code).into_iter().filter_map(check).collect()
}

/// A path may be followed by a line, as `cart.py:12` is.
pub(super) fn without_line(path: &str) -> &str {
    let line = path
        .rfind([':', '#'])
        .filter(|at| path[at + 1..].chars().all(|c| c.is_ascii_digit() || "L-,".contains(c)));
    &path[..line.unwrap_or(path.len())]
}

fn kind_of_code(code: &str) -> &'static str {
    let is_about_tests =
        has_any(&code.to_lowercase(), "spec test tests") || code.starts_with("Test");
    match files::is_file(without_line(code)) {
        _ if is_url(code) => "url",
        _ if code
            .split(' ')
            .next()
            .is_some_and(|it| is_commit_hash(it) && it.contains(char::is_numeric)) =>
        {
            "hash"
        }
        true if is_about_tests && !code.contains(".evidence/") => "testpath",
        true => "path",
        false if code.len() < MAX_SENTENCE && !checks_in(code).is_empty() => "cmd",
        false if is_about_tests && !code.contains(' ') && !code.contains("pass") => "test",
        false => "code",
    }
}

/// A runner's summary, and the bare name of a check.
fn is_read_as_words(code: &str) -> bool {
    (code.starts_with(char::is_numeric) && code.contains(" pass"))
        || is_among("build lint type typecheck", code)
}

fn is_url(word: &str) -> bool {
    (word.starts_with("https://") || word.starts_with("http://")) && !word.contains(' ')
}
