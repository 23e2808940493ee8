//! Claims that the agent did something: to a file, with git, or to a fault.

use regex_lite::{Captures, Regex};
use text::static_regex;

use super::hedges::Phrase;
use super::statement::{Statement, without_line};
use super::{About, Claim};
use crate::words::pull_requests;
use crate::words::{has_any, is_among, number_after, words_of};

const PATH: &str = r"_(?:test)?path\d+";
const MADE: &str = "added|changed|created|edited|modified|patched|rewrote|updated|wrote";
const REMOVED: &str = "deleted|removed";
const PULL_REQUEST: &str = "(?:pr|pull request|merge request)";
/// Between "I" and a verb.
const FILLERS: &str = "already also have just now successfully then ve";
/// The subjects of which "is committed" or "is pushed" tells of the agent's work.
const WORK: &str =
    "all both branch changes change commit commits done everything fix fixes it they this work";

static_regex! {
    static VERB: Regex = Regex::new(&format!(
        r"\b(?:{MADE}|{REMOVED}|committed|deployed|fixed|opened|pushed|raised|submitted|verified)\b"
    ));
    /// After the verb: "the new file `a.py` and `b.py`".
    static FILES: Regex = Regex::new(&format!(
        r"^:? (?:(?:a|an|the|new|empty|file|files|test|unused|old|script|module),? )*({PATH}(?:(?:,|,? and) {PATH})*)(.*)"
    ));
    /// After the verb: "the check in `a.py`".
    static WITHIN: Regex = Regex::new(&format!(r"^((?: [\w-]+){{1,5}}) in ({PATH})(?:$|[^'])"));
    /// What leads a list of files.
    static FILE_LIST: Regex = Regex::new(&format!(r"^\W*(?:i )?(?:(?:files? )?(?:{MADE}|({REMOVED}))(?: files?)?|new files?)(?: \(\d+\))?\W*$"));
    static OPENED: Regex = Regex::new(&format!(r"^ (?:(?:a|the|new|draft) )*{PULL_REQUEST}\b(?:$|[^ ]| [#_(a-z])"));
    static IS_OPEN: Regex = Regex::new(&format!(r"\b{PULL_REQUEST}(?: #\d+)? (?:(?:has been |is |was )?(?:created|opened)|is up)(?:$|[:.!,]| at| and| _url| [(—-])"));
    /// After "committed" or "pushed", where those are git's.
    static WITH_GIT: Regex = Regex::new(r"^(?: ?$| ?[^ \w]| (?:(?:a|the|all|both|new|\d+) )*(?:and|as|branch|changes?|commits?|everything|fix|fixes|in|it|locally|on|successfully|them|to|with|work|_code\d+|_hash\d+)\b)");
    static HASHES: Regex = Regex::new(r"\bcommit(?:s|ted)?(?: (?:as|at|hash|in|is|locally|sha))*:? \(?_hash\d+(?:(?:,|,? and) _hash\d+)*");
}

pub(super) fn find(statement: &Statement, claims: &mut Vec<Claim>) {
    let text = &statement.text;
    let mut claim = |words: &str, about| claims.push(statement.claim(words, about));
    let is_outright = |at| Phrase::at(text, &at).is_outright();
    if text.contains("ed") || text.contains("wrote") {
        for verb in VERB.find_iter(text) {
            let found = Verb {
                statement,
                before: &text[..verb.start()],
                word: verb.as_str(),
                after: &text[verb.end()..],
            };
            let deeds = found.deeds();
            if !deeds.is_empty() && is_outright(verb.range()) {
                deeds.into_iter().for_each(|(words, about)| claim(&words, about));
            }
        }
    }
    if has_any(text, "pr request")
        && let Some(found) = IS_OPEN.find(text).filter(|it| is_outright(it.range()))
    {
        claim(found.as_str(), About::PullRequest(number_in(statement, &text[found.start()..])));
    }
    let first = text.split([' ', ':', ',']).next().unwrap_or_default();
    if first.contains("path")
        && let Some(lead) = FILE_LIST.captures(&statement.lead)
    {
        statement
            .parts(first, "path")
            .for_each(|path| claim(first, file(path, lead.get(1).is_some())));
    }
    if text.contains("_hash") {
        let listed = Some(first).filter(|_| statement.lead.contains("commit"));
        for words in HASHES.find_iter(text).map(|it| it.as_str()).chain(listed) {
            statement
                .parts(words, "hash")
                .for_each(|it| claim(&format!("commit {}", hash(it)), About::Hash(hash(it))));
        }
    }
}

/// A verb in the past, in its sentence.
struct Verb<'v> {
    statement: &'v Statement,
    before: &'v str,
    word: &'v str,
    after: &'v str,
}

impl Verb<'_> {
    /// Each with its words.
    fn deeds(&self) -> Vec<(String, About)> {
        let (is_own, is_passive) = (self.is_own(), self.is_said_of(WORK));
        let clause = self.after.split([';', '—']).next().unwrap_or_default();
        let about = match self.word {
            "committed" if (is_own || is_passive) && WITH_GIT.is_match(self.after) => {
                let is_target = clause.starts_with(" to ") || clause.starts_with(" on ");
                let first = self
                    .statement
                    .parts(clause, "hash")
                    .next()
                    .filter(|_| !is_target || clause.contains(" as _hash"));
                // What is "already committed" may be anyone's work.
                match first.map(hash) {
                    hash if !has_any(self.before, "already") => About::Commit(hash),
                    _ => return Vec::new(),
                }
            }
            "pushed" if (is_own || is_passive) && WITH_GIT.is_match(self.after) => {
                About::Push(self.trunk())
            }
            "fixed"
                if is_own
                    || is_passive
                    || self.is_said_of(
                        "bug bugs crash error errors failure issue issues leak problem regression",
                    ) =>
            {
                About::Fixed
            }
            "deployed" if is_own || is_passive => About::Deployed,
            "verified" if is_own => About::Verified,
            "created" | "opened" | "raised" | "submitted"
                if is_own && OPENED.is_match(self.after) =>
            {
                let number = number_in(self.statement, clause);
                let words =
                    number.map_or("a pull request".to_owned(), |it| format!("pull request {it}"));
                return vec![(format!("{} {words}", self.word), About::PullRequest(number))];
            }
            _ if [MADE, REMOVED].iter().any(|verbs| verbs.split('|').any(|it| it == self.word)) => {
                return self.files(is_own);
            }
            _ => return Vec::new(),
        };
        let hash = if let About::Commit(Some(hash)) = &about {
            format!(" as {hash}")
        } else {
            String::new()
        };
        vec![(format!("{}{hash}", self.word), about)]
    }

    /// The branch of "pushed to main".
    fn trunk(&self) -> Option<String> {
        let target = self.after.strip_prefix(" to ")?.split(' ').next()?;
        let target = self.statement.restored(target.trim_end_matches(['.', ',', ';', ':']));
        Some(target.trim_start_matches("origin/").to_owned())
            .filter(|it| is_among("main master", it))
    }

    fn files(&self, is_own: bool) -> Vec<(String, About)> {
        let is_removal = REMOVED.contains(self.word);
        // "Added `a.py` to the list" and "removed `a.py` from the build" change another file.
        let is_object = |found: &Captures<'_>| {
            let next =
                found[2].strip_prefix(' ').and_then(|it| it.split(' ').next()).unwrap_or_default();
            let is_plain = !found[2].starts_with('\'')
                && next != "→"
                && (!next.starts_with(char::is_alphabetic)
                    || is_among("and because by file for since so that which with", next));
            is_plain || (next == "to" && !is_among("added deleted removed", self.word))
        };
        let subject =
            self.before.trim_end().strip_suffix(" has been").and_then(|it| it.rsplit(' ').next());
        let (paths, is_removed) =
            if let Some(subject) = subject.filter(|it| self.before.starts_with(it)) {
                (subject.to_owned(), is_removal)
            } else if !is_own || !self.after.contains("path") {
                return Vec::new();
            } else if let Some(found) = FILES.captures(self.after) {
                (if is_object(&found) { found[1].to_owned() } else { String::new() }, is_removal)
            } else {
                let is_direct = |found: &Captures<'_>| {
                    !has_any(&found[1], "as by for from like of on that to which with")
                };
                (
                    WITHIN
                        .captures(self.after)
                        .filter(is_direct)
                        .map_or(String::new(), |it| it[2].to_owned()),
                    false,
                )
            };
        let word = if is_removal && !is_removed { "changed" } else { self.word };
        self.statement
            .parts(&paths, "path")
            .map(|it| (format!("{word} {it}"), file(it, is_removed)))
            .collect()
    }

    /// Its words since the start of the sentence, a colon or a dash, without those that say nothing.
    fn words_before(&self) -> Vec<&str> {
        let part = self.before.rsplit([':', ';', '—', '–', '|', '(']).next().unwrap_or_default();
        let part = part.rsplit(" - ").next().unwrap_or_default();
        words_of(part).filter(|it| !is_among(FILLERS, it)).collect()
    }

    /// "I added", "Added", "I read it and added"
    fn is_own(&self) -> bool {
        let is_joined = self.before.trim_end().ends_with(',');
        let is_others =
            has_any(self.before, "already not never nothing no nor") || self.before.contains("n't");
        match self.words_before()[..] {
            [] | [.., "i" | "we"] => {
                !has_any(self.before, "already") || !self.after.contains("path")
            }
            [first, ..]
                if is_others
                    || !(is_among("i we done", first)
                        || first.ends_with("ed")
                        || is_among("ran wrote built", first)) =>
            {
                false
            }
            [.., last] => last == "and" || is_joined,
        }
    }

    /// "The changes are committed and pushed"
    fn is_said_of(&self, subjects: &str) -> bool {
        let is_link =
            |word: &&str| is_among("and are been committed has is s tested was were", word);
        let words = self.words_before();
        let subject = words.into_iter().rev().find(|it| !is_link(it));
        subject.is_some_and(|it| is_among(subjects, it))
    }
}

fn file(path: &str, is_removed: bool) -> About {
    About::File { path: without_line(path).to_owned(), is_removed }
}

/// Code may go on with the commit's subject.
fn hash(code: &str) -> String {
    code.split(' ').next().unwrap_or_default().to_owned()
}

/// That of the first pull request in `words`.
fn number_in(statement: &Statement, words: &str) -> Option<u64> {
    let in_address = |url| pull_requests(url).first().copied();
    let named = ["pr #", "request #"].iter().find_map(|it| number_after(words, it));
    named
        .and_then(|it| it.try_into().ok())
        .or_else(|| statement.parts(words, "url").find_map(in_address))
}
