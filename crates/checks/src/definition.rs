//! What each kind of check says about itself. Nothing outside its module needs to know which it is.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use record::{ClaimType, SourceClass};
use serde::Serialize;
use system::process::shell_words;
use system::sandbox::slashed;

use crate::miss::Miss;
use crate::near_hit::NearHit;
use crate::{Check, Claim, Error, Matches, Observation, Observer};

/// How a check is run.
pub(crate) trait Observe: Definition {
    /// What it found. The `evidence` of the JSON output is this, serialised.
    type Evidence: Clone + Debug + Default + Serialize;

    /// `verify-claim` runs it itself, and hands any other check to `onrecord`.
    const IS_LIGHT: bool = false;

    /// Its answer depends on what the file at its target holds.
    const READS_FILES: bool = true;

    /// What is checked, in words.
    fn claim(&self) -> String;

    /// What is put in `evidence` and `matches` is kept even if the check ends in an error.
    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Self::Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error>;

    /// After a miss in the text of a file such as an e-mail: whether the decoded document answers it.
    fn is_found_once_decoded(&self, _: &Observer) -> bool {
        false
    }
}

/// The end of a check that looked everywhere it had to, with the detail to show.
pub(crate) enum Answer {
    Found(String),
    NotFound(String),
}

impl Answer {
    pub(crate) fn of(holds: bool, detail: String) -> Self {
        if holds { Self::Found(detail) } else { Self::NotFound(detail) }
    }
}

/// How a check is stored, compared and explained. What bears on safety has no default.
pub trait Definition {
    fn properties(&self) -> Properties;

    fn target(&self) -> Target<'_>;

    /// Its arguments that name files or may hold a secret.
    fn operands_mut(&mut self) -> Vec<Operand<'_>>;

    /// Makes a search for text match whole tokens only. A test holds each check with `--word` to this.
    fn require_whole_tokens(&mut self) {}

    /// An item's `source`.
    fn source(&self) -> String {
        match self.target() {
            Target::Path(path) => slashed(path),
            Target::Command(words) => shell_words(words),
            Target::Url(url) => url.to_owned(),
            Target::Git(name) => name.to_owned(),
        }
    }

    fn source_class(&self) -> SourceClass {
        match self.target() {
            Target::Url(_) if self.properties().reads == Reads::Source => SourceClass::Primary,
            Target::Path(_) | Target::Git(_) => SourceClass::Repository,
            Target::Command(_) | Target::Url(_) => SourceClass::Runtime,
        }
    }

    /// What it examines, for a record's `scope`. It names nothing that an unrelated edit changes.
    fn scope(&self) -> String {
        let source = self.source();
        match self.target() {
            Target::Path(_) => format!("the file {source}"),
            Target::Command(_) => format!("a run of {source}"),
            Target::Url(_) => format!("the reply of {source}"),
            Target::Git(_) => format!("this repository's {source}"),
        }
    }

    /// Says what is there instead, where that tells more than the observation's detail.
    fn explain_miss(&self, _miss: &Miss<'_>) -> Option<String> {
        None
    }

    /// Why nothing could ever match it, if that is so. Its miss is then no absence.
    fn why_never_found(&self) -> Option<&'static str> {
        None
    }

    /// What a looser reading of its question finds, when `observation` has found nothing.
    fn near_hit(&self, _observation: &Observation, _observer: &Observer) -> Option<NearHit> {
        None
    }

    /// How `claim` says something other than a hit shows, where that is plain.
    fn mismatch(&self, _claim: &Claim<'_>) -> Option<String> {
        None
    }

    /// Numbers that a hit bears out, though they stand in neither its arguments nor its span.
    fn implied_numbers(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether it holds when nothing is found, as a count of none does.
    fn is_absence(&self) -> bool {
        false
    }

    /// Removes what only the check shows to be a secret. The rest goes when it is put into words.
    fn redact_observation(&self, _observation: &mut Observation) {}

    /// Whether a stored span says what `seen` does, though it is spelt otherwise.
    fn is_same_span(&self, _stored: &str, _seen: &str, _observer: &Observer) -> bool {
        false
    }

    /// Whether it can match other words than it did, as a regular expression can.
    fn is_pattern(&self) -> bool {
        false
    }

    /// The search for every line that holds its text, up to `max_matches`.
    fn widened(&self, _max_matches: u64) -> Option<Check> {
        None
    }

    /// The line on which it expects its text, which is followed when that moves.
    fn anchor(&self) -> Option<Anchor<'_>> {
        None
    }

    fn move_anchor(&mut self, _line: u64) {}

    /// The glob of the files over which it counts.
    fn counted_files(&self) -> Option<&str> {
        None
    }

    /// What it quotes from a web page, of which a record keeps a snapshot.
    fn web_quotation(&self) -> Option<&str> {
        None
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Properties {
    /// A miss shows that something is absent, and not only that it differs.
    pub can_show_absence: bool,
    pub reads: Reads,
    /// It costs more than a look at one file, so one run serves every record that has it.
    pub is_costly: bool,
    /// A hit backs an answer which says that tests pass.
    pub runs_tests: bool,
    /// Its options that bound only time or output, and are no part of what it asks.
    pub limits: &'static [&'static str],
    /// That of a claim whose author names none.
    pub claim_type: ClaimType,
    /// What a hit shows, on the page for a reviewer.
    pub confirms: &'static str,
}

/// The wordings of [`Properties::confirms`] that several checks share.
pub(crate) mod confirms {
    pub(crate) const WORDS: &str = "the source has these words";
    pub(crate) const RESULT: &str = "the check gives this again";
    pub(crate) const OUTCOME: &str =
        "the check hits; its output was not compared with the recorded one";
}

/// The text from which a check takes its words, and which is therefore screened for orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    /// It takes none, as a count or a digest does.
    Nothing,
    /// The file or the page that it names.
    Source,
    /// Of many files, the one in which it matched.
    MatchedFile,
    /// What a command printed or a server sent, as [`Matches::searched`] has it.
    Output,
}

/// What a check looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target<'a> {
    /// A file, or the folder below which all of its files are.
    Path(&'a Path),
    /// The policy decides whether a stored check may run it.
    Command(&'a [String]),
    /// With the name of what is asked of git.
    Git(&'static str),
    Url(&'a str),
}

impl<'a> Target<'a> {
    /// A URL if `source` begins with a scheme, and else a path.
    pub fn named(source: &'a str) -> Self {
        if web::is_url(source) { Self::Url(source) } else { Self::Path(Path::new(source)) }
    }
}

#[derive(Debug)]
pub enum Operand<'a> {
    Path(&'a mut PathBuf),
    Glob(&'a mut String),
    /// A path or a URL.
    Source(&'a mut String),
    Command(&'a mut Vec<String>),
    /// A name such as `HEAD~1` means another commit tomorrow.
    Revision(&'a mut String),
    /// A value, which its key may show to be a secret.
    Setting {
        key: &'a str,
        value: &'a mut String,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Anchor<'a> {
    pub path: &'a Path,
    pub line: u64,
    pub text: &'a str,
}
