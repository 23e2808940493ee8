//! `tree-contains`

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use diagnostics::wording::{counted, quoted};
use rayon::prelude::*;
use record::ClaimType;
use record::typed::is_default;
use serde::{Deserialize, Serialize};
use system::sandbox::slashed;
use system::threads::in_pool;

use crate::arguments::{at_least_one, tidy};
use crate::definition::{Answer, Observe, confirms};
use crate::near_hit::patterns::SearchPattern;
use crate::near_hit::{NearHit, globs, untracked};
use crate::search::{Hit, Hits, Pattern};
use crate::tree::{self, Coverage, Selection, TreeFile};
use crate::{
    Check, Definition, Error, Matches, Miss, Observation, Observer, Operand, Properties, Reads,
    Target,
};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TreeContains {
    /// The folder to search, with all below it
    pub path: PathBuf,
    /// Exact text, which may span lines
    pub pattern: String,
    /// Read PATTERN as a regular expression in Python's syntax, and apply it to each line
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub regex: bool,
    /// Match whole tokens only: 4.19 is not in 4.19.0
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub word: bool,
    /// Match in any letter case
    #[arg(long, short)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignore_case: bool,
    /// Search only the files that match, or with a leading ! all others. With no slash it matches names at any depth. May be repeated
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub glob: Vec<String>,
    /// Leave out the files and folders that match. With no slash it matches names at any depth. May be repeated
    #[arg(long, value_name = "GLOB")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub exclude: Vec<String>,
    /// Look only at the files that git tracks
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub tracked: bool,
    /// Show this many matching lines
    #[arg(long, value_name = "N", default_value_t = 5)]
    pub max_matches: u64,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    path: String,
    pattern: String,
    regex: bool,
    #[serde(skip_serializing_if = "is_default")]
    word: bool,
    #[serde(skip_serializing_if = "is_default")]
    glob: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    ignore_case: bool,
    #[serde(skip_serializing_if = "is_default")]
    exclude: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    tracked: bool,
    #[serde(flatten)]
    coverage: Coverage,
    matches: Option<Vec<HitInFile>>,
    files_matched: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
struct HitInFile {
    path: String,
    #[serde(flatten)]
    hit: Hit,
}

impl TreeContains {
    fn question(&self) -> SearchPattern<'_> {
        SearchPattern { pattern: &self.pattern, regex: self.regex, word: self.word }
    }

    fn pattern(&self) -> Result<Pattern, Error> {
        Pattern::with_case_option(&self.pattern, self.regex, self.word, self.ignore_case)
    }

    fn selection(&self, observer: &Observer) -> Result<Selection, Error> {
        observer.narrow(Selection::of(&self.glob)?, &self.path, &self.exclude, self.tracked)
    }
}

impl Definition for TreeContains {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: true,
            reads: Reads::MatchedFile,
            is_costly: true,
            runs_tests: false,
            limits: &["max_matches"],
            claim_type: ClaimType::Code,
            confirms: confirms::WORDS,
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Path(&self.path)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        vec![Operand::Path(&mut self.path)]
    }

    fn require_whole_tokens(&mut self) {
        self.word = true;
    }

    fn scope(&self) -> String {
        let source = self.source();
        let place = if source == "." { "the root" } else { &source };
        let (mut excluded, included): (Vec<_>, Vec<_>) =
            self.glob.iter().partition(|it| it.starts_with('!'));
        excluded.extend(&self.exclude);
        let tracked = if self.tracked { " that git tracks" } else { "" };
        let listed = |lead: &str, globs: Vec<&String>| {
            let globs = Vec::from_iter(globs.iter().map(|glob| glob.trim_start_matches('!')));
            if globs.is_empty() { String::new() } else { format!("{lead} {}", globs.join(" or ")) }
        };
        let (matching, others) = (listed(" that match", included), listed(", but for", excluded));
        format!("the text files{tracked} under {place}{matching}{others}; {}", tree::SKIPPED)
    }

    fn explain_miss(&self, miss: &Miss<'_>) -> Option<String> {
        miss.nearest_line(
            miss.last_place()?.file.as_deref()?,
            (!self.regex).then_some(&self.pattern),
        )
    }

    fn why_never_found(&self) -> Option<&'static str> {
        self.question().why_never_found()
    }

    fn near_hit(&self, _: &Observation, observer: &Observer) -> Option<NearHit> {
        let tree = observer.tree(&self.path, usize::MAX).ok()?;
        let (files, _) = tree.select(&self.selection(observer).ok()?);
        let pattern = self.pattern().ok()?;
        // What was left out on purpose is no near hit.
        let is_whole = self.exclude.is_empty() && !self.tracked;
        is_whole
            .then(|| globs::in_tree(&tree, &self.path, &self.glob, &pattern, observer))
            .flatten()
            .or_else(|| {
                self.question().near_hit("", |pattern| tree::first_match(&files, pattern, observer))
            })
            .or_else(|| {
                untracked::near_hit(
                    &self.path,
                    self.selection(observer).ok()?,
                    &pattern,
                    |_| true,
                    observer,
                )
            })
    }

    fn is_same_span(&self, stored: &str, seen: &str, _: &Observer) -> bool {
        self.ignore_case && stored.to_lowercase() == seen.to_lowercase()
    }

    fn is_pattern(&self) -> bool {
        self.regex
    }

    fn widened(&self, max_matches: u64) -> Option<Check> {
        Some(Check::TreeContains(Self { max_matches, ..self.clone() }))
    }
}

impl Observe for TreeContains {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        format!("a file under {} contains {}", self.path.display(), quoted(&self.pattern))
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        let Self { pattern, regex, word, glob, ignore_case, exclude, tracked, .. } = self.clone();
        *evidence = Evidence {
            path: tidy(&self.path),
            pattern,
            regex,
            word,
            glob,
            ignore_case,
            exclude,
            tracked,
            ..Evidence::default()
        };
        let wanted = at_least_one("--max-matches", self.max_matches)?;
        let pattern = self.pattern()?;
        let (tree, selection) = (observer.tree(&self.path, usize::MAX)?, self.selection(observer)?);
        let (files, mut gaps) = tree.select(&selection);

        // First only which files match, so that memory does not grow with their number.
        let has_match = |file: &&TreeFile| file.first_hit(&pattern).map(|hit| hit.is_some());
        let (mut searched, mut matching) = (0, Vec::<&TreeFile>::new());
        let results: Vec<_> = in_pool(|| files.par_iter().map(has_match).collect());
        for (file, result) in files.iter().zip(results) {
            searched += usize::from(result.is_ok());
            match result {
                Ok(any) => matching.extend(any.then_some(*file)),
                Err(error) => gaps.note(observer.shown(&file.path), &error),
            }
        }
        let scope = gaps.report(searched, &mut evidence.coverage, matches);

        let (mut hits, mut paths) = (Hits::up_to(wanted), Vec::new());
        for file in &matching {
            let mut flow = ControlFlow::Continue(());
            // An error further into the file does not undo the matches before it.
            let _ = file.search(&pattern, &mut |hit| {
                paths.push(tidy(observer.shown(&file.path)));
                flow = hits.push(hit);
                flow
            });
            if flow.is_break() {
                break;
            }
        }
        let caveat = hits.caveat();
        let hits: Vec<_> = hits
            .into_vec()
            .into_iter()
            .zip(paths)
            .map(|(hit, path)| HitInFile { path, hit })
            .collect();
        let to_match = |found: &HitInFile| found.hit.to_match(Some(slashed(found.path.as_ref())));
        matches.found = hits.iter().map(to_match).collect();
        (evidence.matches, evidence.files_matched) = (Some(hits), Some(matching.len()));
        Ok(match matching.len() as u64 {
            0 => Answer::NotFound(format!("no match; {}", scope?)),
            files => {
                let scope = scope.unwrap_or_else(|gap| gap.to_string());
                Answer::Found(format!("found in {}; {scope}{caveat}", counted(files, "file")))
            }
        })
    }
}
