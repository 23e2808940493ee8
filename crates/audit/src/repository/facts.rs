//! What the statements of all the documents want to know, found out in one reading of the code
//! and one question to git.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use system::threads::in_pool;

use crate::comment;
use crate::cues::is_among;
use crate::identifier::is_part;
use crate::{Document, Error, Repository, document};

/// A line with one of these before a name may define it.
const DEFINERS: &str = "class const def define enum fn func function interface let macro_rules! module static struct trait type var void";
/// The endings of lock files, pictures and diagrams, whose words are no code.
const NO_CODE: &str = "drawio excalidraw lock map mmd puml sum svg";

#[derive(Debug, Default)]
pub(crate) struct Wanted {
    /// Names and paths to look for in the code. One that ends in `_` is the start of names.
    pub(crate) words: Vec<String>,
    /// Paths that git may ignore.
    pub(crate) paths: Vec<String>,
}

pub(crate) struct Facts<'r> {
    repository: &'r Repository,
    /// For each word, the files that have it, the likeliest to define it first.
    hits: HashMap<String, Vec<(MatchKind, &'r str)>>,
    /// The names with a start that was asked for.
    names: BTreeSet<String>,
    /// A source file could not be read, so no name is sure to be absent.
    pub(crate) has_unread: bool,
    paths: Vec<String>,
    ignored: OnceLock<HashSet<String>>,
}

/// What a word's line looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MatchKind {
    Definition,
    Code,
    Comment,
}

impl<'r> Facts<'r> {
    pub(crate) fn gather(
        wanted: &[&Wanted],
        documents: &[Document],
        repository: &'r Repository,
    ) -> Self {
        let words = Vec::from_iter(BTreeSet::from_iter(
            wanted.iter().flat_map(|it| &it.words).filter(|it| !it.is_empty()),
        ));
        let paths =
            Vec::from_iter(BTreeSet::from_iter(wanted.iter().flat_map(|it| &it.paths).cloned()));
        let mut facts = Self {
            repository,
            hits: HashMap::new(),
            names: BTreeSet::new(),
            has_unread: false,
            paths,
            ignored: OnceLock::new(),
        };
        let Some(automaton) = AhoCorasick::new(&words).ok().filter(|_| !words.is_empty()) else {
            facts.has_unread = !words.is_empty();
            return facts;
        };
        let own = HashSet::<_>::from_iter(documents.iter().map(|it| &it.path));
        let is_code = |file: &&String| {
            !own.contains(file)
                && !document::is_prose(file)
                && !file.starts_with(".evidence/")
                && !is_among(NO_CODE, crate::path::extension(file))
        };
        let search = |file: &'r String| {
            (&**file, repository.read(file).map(|text| search(&text, &automaton)))
        };
        let results: Vec<_> =
            in_pool(|| repository.files.par_iter().filter(is_code).map(search).collect());
        for (file, result) in results {
            match result {
                Ok((kinds, names)) => {
                    facts.names.extend(names);
                    for (word, kind) in kinds {
                        facts.hits.entry(words[word].clone()).or_default().push((kind, file));
                    }
                }
                Err(Error::Sandbox(_) | Error::Text(text::Error::Binary)) => {}
                Err(_) => facts.has_unread |= code::Language::of(Path::new(file)).is_some(),
            }
        }
        facts.hits.values_mut().for_each(|files| files.sort_unstable());
        facts
    }

    /// Whether any file but a document has it, if only in a comment.
    pub(crate) fn is_mentioned(&self, word: &str) -> bool {
        self.hits.contains_key(word)
    }

    /// Those that have it outside comments.
    pub(crate) fn files_with(&self, word: &str) -> impl Iterator<Item = &'r str> {
        self.files(word, MatchKind::Code)
    }

    /// Those that seem to define it.
    pub(crate) fn files_defining(&self, word: &str) -> impl Iterator<Item = &'r str> {
        self.files(word, MatchKind::Definition)
    }

    fn files(&self, word: &str, least: MatchKind) -> impl Iterator<Item = &'r str> {
        self.hits.get(word).into_iter().flatten().take_while(move |it| it.0 <= least).map(|it| it.1)
    }

    pub(crate) fn names_starting(&self, start: &str) -> impl Iterator<Item = &str> {
        self.names
            .range(start.to_owned()..)
            .map(String::as_str)
            .take_while(move |it| it.starts_with(start))
    }

    pub(crate) fn is_ignored(&self, path: &str) -> bool {
        let ask = || {
            // A pattern that ends in a slash matches only what is known to be a folder.
            let both = self.paths.iter().flat_map(|path| [path.clone(), format!("{path}/")]);
            let both = Vec::from_iter(both.filter(|it| !self.repository.is_beyond_listing(it)));
            let ignored = self.repository.git.iter().flat_map(|git| git.ignored(&both));
            ignored.map(|it| it.trim_end_matches('/').to_owned()).collect()
        };
        self.ignored.get_or_init(ask).contains(path)
    }
}

/// The best kind of match for each word in `text`, and the names that begin with one.
fn search(text: &str, words: &AhoCorasick) -> (HashMap<usize, MatchKind>, HashSet<String>) {
    let (mut kinds, mut names) = (HashMap::new(), HashSet::new());
    for found in words.find_overlapping_iter(text) {
        let (before, rest) = text.split_at(found.start());
        let after = &text[found.end()..];
        if before.ends_with(is_part) && rest.starts_with(is_part) {
            continue;
        } else if text[..found.end()].ends_with('_') {
            names.insert(rest[..rest.len() - after.trim_start_matches(is_part).len()].to_owned());
        }
        if !after.starts_with(is_part) {
            let line = before[before.ceil_char_boundary(before.len().saturating_sub(200))..]
                .rsplit('\n')
                .next()
                .unwrap_or_default();
            let kind = match () {
                () if comment::is_open_after(line) => MatchKind::Comment,
                () if line
                    .split_whitespace()
                    .next_back()
                    .is_some_and(|word| is_among(DEFINERS, word)) =>
                {
                    MatchKind::Definition
                }
                () if line.starts_with("func (") && line.ends_with(") ") => MatchKind::Definition,
                () => MatchKind::Code,
            };
            let best = kinds.entry(found.pattern().as_usize()).or_insert(kind);
            *best = kind.min(*best);
        }
    }
    (kinds, names)
}
