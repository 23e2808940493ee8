//! `count`

use std::path::Path;

use clap::Args;
use diagnostics::wording::{counted, quoted};
use rayon::prelude::*;
use record::ClaimType;
use record::typed::{is_default, present};
use serde::{Deserialize, Serialize};
use system::threads::in_pool;

use crate::arguments::{not_blank, tidy};
use crate::definition::{Answer, Observe, confirms};
use crate::near_hit::patterns::SearchPattern;
use crate::near_hit::{NearHit, globs};
use crate::search::Pattern;
use crate::tree::{self, Coverage, LISTED, Selection, TreeFile};
use crate::{
    Comparison, Definition, Error, Matches, Observation, Observer, Operand, Properties, Reads,
    Target,
};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Count {
    /// * stops at a slash, and ** crosses it
    pub glob: String,
    /// A number, or a bound such as '>=10'. The signs are >=, >, <=, < and !=
    #[arg(value_name = "N")]
    pub expected: Comparison,
    /// Count the lines that hold this text, not the files
    #[arg(long, value_name = "PATTERN")]
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub lines: Option<String>,
    /// Read PATTERN as a regular expression in Python's syntax
    #[arg(long, requires = "lines")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub regex: bool,
    /// Match whole tokens only: 4.19 is not in 4.19.0
    #[arg(long, requires = "lines")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub word: bool,
    /// Match in any letter case
    #[arg(long, short, requires = "lines")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignore_case: bool,
    /// Leave out the files and folders that match. With no slash it matches names at any depth. May be repeated
    #[arg(long, value_name = "GLOB")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub exclude: Vec<String>,
    /// Look only at the files that git tracks
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub tracked: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    glob: String,
    expected: Comparison,
    actual: Option<u64>,
    /// The first few, where files are counted.
    files: Option<Vec<String>>,
    pattern: Option<String>,
    regex: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    word: bool,
    #[serde(skip_serializing_if = "is_default")]
    ignore_case: bool,
    #[serde(skip_serializing_if = "is_default")]
    exclude: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    tracked: bool,
    #[serde(flatten)]
    coverage: Coverage,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("the glob ends in a slash, and only files are counted")]
    EndsInSlash,
    #[error("{0} holds for every count or for none, so it shows nothing")]
    Vacuous(Comparison),
    #[error("the glob is in no existing folder; check the part before its first wildcard")]
    NoFolder,
    #[error("the glob names the folder {0}, which does not exist")]
    MissingFolder(String),
    #[error(r"{0} exists, but is read as a pattern; write \[ for its bracket")]
    Bracket(String),
}

impl Count {
    fn question(&self) -> Option<SearchPattern<'_>> {
        Some(SearchPattern { pattern: self.lines.as_deref()?, regex: self.regex, word: self.word })
    }

    fn selection(&self, observer: &Observer) -> Result<Selection, Error> {
        let (folder, rest) = tree::split(&self.glob);
        observer.narrow(Selection::only(tree::glob(rest)?), folder, &self.exclude, self.tracked)
    }

    /// The span is what was asked, which a count that stays within a bound does not change.
    fn answer(&self, actual: u64, noun: &str, detail: String, matches: &mut Matches) -> Answer {
        let holds = self.expected.holds_for(actual);
        matches.saw(if holds { self.expected.counted(noun) } else { counted(actual, noun) });
        Answer::of(holds, detail)
    }
}

impl Definition for Count {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: false,
            reads: Reads::Nothing,
            is_costly: true,
            runs_tests: false,
            limits: &[],
            claim_type: ClaimType::Code,
            confirms: confirms::RESULT,
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Path(tree::split(&self.glob).0)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        vec![Operand::Glob(&mut self.glob)]
    }

    /// A count that holds for none is an absence, and stays wide.
    fn require_whole_tokens(&mut self) {
        self.word |= self.lines.is_some() && !self.expected.holds_for(0);
    }

    fn source(&self) -> String {
        self.glob.clone()
    }

    fn scope(&self) -> String {
        let skipped = self.lines.as_ref().map_or(String::new(), |_| format!("; {}", tree::SKIPPED));
        let tracked = if self.tracked { "tracked " } else { "" };
        let others = if self.exclude.is_empty() {
            String::new()
        } else {
            format!(", but for {}", self.exclude.join(" or "))
        };
        format!("the {tracked}files that match {}{others}{skipped}", self.glob)
    }

    fn is_absence(&self) -> bool {
        self.expected.is_none()
    }

    fn why_never_found(&self) -> Option<&'static str> {
        self.question()?.why_never_found()
    }

    fn near_hit(&self, _: &Observation, observer: &Observer) -> Option<NearHit> {
        let Some(question) = self.question() else {
            let is_whole = self.exclude.is_empty() && !self.tracked;
            return is_whole
                .then(|| globs::in_any_case(&self.glob, "in another case", observer))?;
        };
        let (folder, rest) = tree::split(&self.glob);
        let tree = observer.tree(folder, tree::depth_of(rest)).ok()?;
        let (files, _) = tree.select(&self.selection(observer).ok()?);
        question.near_hit("", |pattern| tree::first_match(&files, pattern, observer))
    }

    fn counted_files(&self) -> Option<&str> {
        Some(&self.glob)
    }
}

impl Observe for Count {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        match &self.lines {
            Some(pattern) => format!(
                "{} has {} with {}",
                self.glob,
                self.expected.counted("line"),
                quoted(pattern)
            ),
            None => format!("{} matches {}", self.glob, self.expected.counted("file")),
        }
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        (evidence.glob, evidence.expected) = (self.glob.clone(), self.expected);
        (evidence.exclude, evidence.tracked) = (self.exclude.clone(), self.tracked);
        if self.expected.is_vacuous() {
            return Err(Error::own(Fault::Vacuous(self.expected)));
        }
        let (root, rest) = tree::split(not_blank("the glob", &self.glob)?);
        let folder = &observer.path(root)?;
        refuse_misreading(folder, rest).map_err(Error::own)?;
        let (selection, tree) =
            (self.selection(observer)?, observer.tree(root, tree::depth_of(rest))?);
        let (files, mut gaps) = tree.select(&selection);

        let Some(wanted) = &self.lines else {
            gaps.complete(&mut evidence.coverage)?;
            if let Some(name) =
                listed_folders(rest).find(|name| files.is_empty() && !folder.join(name).is_dir())
            {
                return Err(Error::own(Fault::MissingFolder(name.to_owned())));
            }
            let actual = files.len() as u64;

            matches.files = files.iter().map(|file| observer.shown(&file.path).into()).collect();
            evidence.actual = Some(actual);
            evidence.files =
                Some(matches.files.iter().take(LISTED).map(|file| tidy(file)).collect());
            let detail = format!("the glob matches {}", counted(actual, "file"));
            return Ok(self.answer(actual, "file", detail, matches));
        };

        (evidence.pattern, evidence.regex, evidence.word) =
            (Some(wanted.clone()), Some(self.regex), self.word);
        evidence.ignore_case = self.ignore_case;
        let pattern = Pattern::with_case_option(wanted, self.regex, self.word, self.ignore_case)?;
        let count = |file: &&TreeFile| file.count_lines(&pattern);
        let (mut searched, mut actual) = (0, 0);
        let results: Vec<Result<u64, _>> = in_pool(|| files.par_iter().map(count).collect());
        for (file, result) in files.iter().zip(results) {
            match result {
                Ok(lines) => {
                    (searched, actual) = (searched + 1, actual + lines);
                    matches.files.extend((lines > 0).then(|| observer.shown(&file.path).into()));
                }
                Err(error) => gaps.note(observer.shown(&file.path), &error),
            }
        }
        let scope = gaps.report(searched, &mut evidence.coverage, matches)?;
        evidence.actual = Some(actual);
        let detail = format!("{}; {scope}", counted(actual, "matching line"));
        Ok(self.answer(actual, "matching line", detail, matches))
    }
}

/// Refuses a glob that would count none for another reason than that there are none.
fn refuse_misreading(folder: &Path, pattern: &str) -> Result<(), Fault> {
    let first_step = pattern.split('/').next().unwrap_or_default();
    if pattern.is_empty() {
        Err(Fault::EndsInSlash)
    } else if !folder.is_dir() {
        Err(Fault::NoFolder)
    } else if first_step.contains('[') && folder.join(first_step).exists() {
        Err(Fault::Bracket(first_step.to_owned()))
    } else {
        Ok(())
    }
}

/// The folders that a glob such as `{src,tests}/*.rs` begins with. They are as fixed as `src/` is.
fn listed_folders(glob: &str) -> impl Iterator<Item = &str> {
    let list =
        glob.strip_prefix('{').and_then(|rest| rest.split_once("}/")).map_or("", |(list, _)| list);
    list.split_terminator(',').filter(move |_| !list.contains(['*', '?', '[', '{', '}', '\\']))
}
