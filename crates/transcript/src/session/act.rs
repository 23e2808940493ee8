//! One thing that a call did. A command line may do several.

use checks::TestCounts;
use diagnostics::wording::shortened;
use scanner::secrets::redact;

use crate::commands::{Check, Kind};
use crate::event::Place;
use crate::files::{self, Change};
use crate::words::is_among;

/// How much of a command is kept.
const MAX_WORDS: usize = 24;
const MAX_WORD: usize = 300;

/// A tool call, or one command of it. Its words may hold secrets.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub place: Place,
    pub id: String,
    pub(crate) words: Vec<String>,
}

impl Call {
    pub(super) fn with<'w>(&self, words: impl IntoIterator<Item = &'w str>) -> Self {
        // Part of a secret could not be recognised, so a long word is left out whole.
        let kept = |word: &str| {
            if word.len() > MAX_WORD || word.contains('\n') { "…" } else { word }.to_owned()
        };
        Self { words: words.into_iter().take(MAX_WORDS).map(kept).collect(), ..self.clone() }
    }

    /// Short, and without secrets. Any value may be one, so only names and paths are shown.
    pub fn shown(&self) -> String {
        let is_name =
            |word: &str| word.chars().all(|c| c.is_alphanumeric() || "-_./\\:@*+".contains(c));
        let befores = [""].into_iter().chain(self.words.iter().map(String::as_str));
        let mut words = Vec::from_iter(befores.zip(&self.words).map(|(before, word)| {
            let is_value = before.starts_with('-')
                && !is_among("-- --filter -k -m -run", before)
                && !word.starts_with('-');
            let is_path = files::is_file(word)
                || (word.ends_with(['/', '.']) && is_name(word) && !word.starts_with("s/"));
            if is_path || before.is_empty() && !word.contains('=') || (is_name(word) && !is_value) {
                word
            } else {
                "…"
            }
        }));
        words.dedup();
        shortened(&redact(&words.join(" ")), 100).into_owned()
    }
}

#[derive(Debug)]
pub(crate) struct Act {
    pub(crate) call: Call,
    pub(crate) action: Action,
    pub(crate) status: Status,
}

#[derive(Debug)]
pub(crate) enum Action {
    Edit(Edit),
    Run(Run),
    Commit,
    /// With the branches that it says it has moved.
    Push(Vec<String>),
    /// With the numbers that it gave back.
    PullRequest(Vec<u64>),
    Deploy,
    /// A look at something that is running.
    Probe,
    /// Work whose calls are not shown, with those of [`super::TOPICS`] that its report has.
    Hearsay(Vec<&'static str>),
    /// A search or a picture, whose words the transcript lacks.
    Unshown,
}

#[derive(Debug)]
pub(crate) struct Edit {
    pub(crate) path: String,
    pub(crate) change: Change,
    /// It can change what a run would show.
    pub(crate) is_to_code: bool,
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) role: Role,
    /// The first of its kinds is its purpose. The output may add others.
    pub(crate) check: Check,
    pub(crate) counts: Option<TestCounts>,
    pub(crate) are_counts_rough: bool,
    /// Every number in its output that counts tests.
    pub(crate) numbers: Vec<u64>,
    pub(crate) has_warnings: bool,
    /// How it failed, if its tests passed and something after them did not.
    pub(crate) later_failure: Option<Status>,
    /// Where it ran.
    pub(crate) folder: String,
    /// The agent's changes were stashed while it ran.
    pub(crate) is_of_old_code: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Check,
    /// A task that runs others, such as `make ci`.
    Bundle,
    /// What git runs before a commit or a push.
    Hook,
    Ci,
    /// A script that the agent wrote.
    Scratch,
    Program,
}

/// Each but the first says why, in words that follow the command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Succeeded,
    Failed(String),
    /// It says nothing for or against the code.
    NotRun(&'static str),
    Unknown(&'static str),
}

impl Run {
    pub(super) fn new(role: Role, check: Check, folder: String, is_of_old_code: bool) -> Self {
        Self {
            role,
            check,
            counts: None,
            are_counts_rough: false,
            numbers: Vec::new(),
            has_warnings: false,
            later_failure: None,
            folder,
            is_of_old_code,
        }
    }

    pub(crate) fn is(&self, kind: Kind) -> bool {
        self.check.kinds.contains(&kind)
    }
}

impl Status {
    pub(crate) fn why(&self) -> &str {
        match self {
            Self::Succeeded => "succeeded",
            Self::Failed(why) => why,
            Self::NotRun(why) | Self::Unknown(why) => why,
        }
    }

    pub(crate) fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(_))
    }
}
