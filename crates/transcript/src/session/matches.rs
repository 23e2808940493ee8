//! Watches all that the tools return for what the answers cite, so that no output need be kept.

use std::borrow::Cow;
use std::collections::HashMap;

use aho_corasick::AhoCorasick;

use super::Call;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pattern {
    /// The start of a commit's hash.
    Hash(String),
    /// An address without its scheme, or a file's name.
    Name(String),
    Quotation(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// The output of a command that may write files, or of git.
    Program,
    /// Any other tool's.
    Tool,
    /// Such a command itself.
    Argument,
    /// A file that the agent wrote.
    Written,
    Hearsay,
    User,
}

#[derive(Default)]
pub(crate) struct Matches {
    sought: Vec<Pattern>,
    /// Finds a part of each.
    keywords: Option<AhoCorasick>,
    /// The first call with each, and how many acts there were by its end.
    seen: HashMap<(Pattern, Origin), (Call, usize)>,
}

impl Pattern {
    fn keyword(&self) -> &str {
        match self {
            Self::Hash(text) | Self::Name(text) => text,
            Self::Quotation(text) => {
                text.split(|c: char| !c.is_alphanumeric()).max_by_key(|it| it.len()).unwrap_or(text)
            }
        }
    }
}

impl Matches {
    pub(crate) fn of(sought: impl IntoIterator<Item = Pattern>) -> Self {
        let sought = Vec::from_iter(std::collections::HashSet::<Pattern>::from_iter(sought));
        let build = || {
            AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .build(sought.iter().map(Pattern::keyword))
                .ok()
        };
        Self { keywords: (!sought.is_empty()).then(build).flatten(), sought, seen: HashMap::new() }
    }

    pub(super) fn cleared(self) -> Self {
        Self { seen: HashMap::new(), ..self }
    }

    /// The first match from any of these origins.
    pub(crate) fn first(&self, sought: &Pattern, origins: &[Origin]) -> Option<&(Call, usize)> {
        origins
            .iter()
            .filter_map(|origin| self.seen.get(&(sought.clone(), *origin)))
            .min_by_key(|it| it.1)
    }

    pub(super) fn read(&mut self, text: &str, origin: Origin, call: &Call, acts: usize) {
        self.read_output(text, "", origin, call, acts);
    }

    /// What a command has `echoed` is the agent's own word.
    pub(super) fn read_output(
        &mut self,
        text: &str,
        echoed: &str,
        origin: Origin,
        call: &Call,
        acts: usize,
    ) {
        let mut tried = std::collections::HashSet::new();
        for found in self.keywords.iter().flat_map(|it| it.find_overlapping_iter(text)) {
            let sought = &self.sought[found.pattern()];
            let is_word = |c: char| c.is_alphanumeric();
            let (starts, ends) = (
                !text[..found.start()].ends_with(is_word),
                !text[found.end()..].starts_with(is_word),
            );
            let is_whole = match sought {
                Pattern::Hash(_) => starts,
                Pattern::Name(_) => starts && ends,
                Pattern::Quotation(_) => true,
            };
            if !is_whole
                || !tried.insert(found.pattern())
                || self.seen.contains_key(&(sought.clone(), origin))
            {
                continue;
            }
            let is_returned = match sought {
                Pattern::Hash(own) | Pattern::Name(own) => !echoed.contains(own),
                Pattern::Quotation(own) => {
                    !checks::has_quotation(echoed, own)
                        && (checks::has_quotation(text, own)
                            || checks::has_quotation(
                                &without_margins(text).to_lowercase(),
                                &own.to_lowercase(),
                            ))
                }
            };
            if is_returned {
                self.seen.insert((sought.clone(), origin), (call.clone(), acts));
            }
        }
    }
}

/// Tools that read a file number its lines, as `12→`, `12|` or with a tab.
pub(super) fn without_line_numbers(text: &str) -> Cow<'_, str> {
    fn rest(line: &str) -> Option<&str> {
        let number = line.trim_start();
        let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.strip_prefix(['→', '|', '\t']).filter(|_| rest.len() < number.len())
    }
    if text.lines().take(3).any(|line| rest(line).is_some()) {
        text.split_inclusive('\n').map(|line| rest(line).unwrap_or(line)).collect()
    } else {
        text.into()
    }
}

/// Without a line's number, and what marks a comment, a quotation or emphasis, which nobody copies with the words.
fn without_margins(text: &str) -> String {
    let is_margin = |c: char| c.is_ascii_digit() || " \t#/*>!+-:|→".contains(c);
    text.replace("**", "")
        .replace('`', "")
        .split_inclusive('\n')
        .map(|line| line.trim_start_matches(is_margin))
        .collect()
}
