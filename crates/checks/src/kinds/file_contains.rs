//! `file-contains`

use std::path::PathBuf;

use clap::Args;
use diagnostics::wording::{counted, quoted};
use record::ClaimType;
use record::typed::is_default;
use serde::{Deserialize, Serialize};
use text::Syntax;

use crate::arguments::at_least_one;
use crate::definition::{Answer, Observe, confirms};
use crate::near_hit::NearHit;
use crate::near_hit::patterns::SearchPattern;
use crate::observer::Input;
use crate::search::{FileEvidence, Hit, Hits, Pattern, search_file};
use crate::tree::TreeFile;
use crate::{
    Check, Definition, Error, Matches, Miss, Observation, Observer, Operand, Properties, Reads,
    Target,
};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileContains {
    /// The file to search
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
    /// Stop after this many matching lines
    #[arg(long, value_name = "N", default_value_t = 5)]
    pub max_matches: u64,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    #[serde(flatten)]
    file: FileEvidence,
    pattern: String,
    regex: bool,
    #[serde(skip_serializing_if = "is_default")]
    word: bool,
    #[serde(skip_serializing_if = "is_default")]
    ignore_case: bool,
    matches: Option<Vec<Hit>>,
}

impl FileContains {
    fn question(&self) -> SearchPattern<'_> {
        SearchPattern { pattern: &self.pattern, regex: self.regex, word: self.word }
    }
}

impl Definition for FileContains {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: true,
            reads: Reads::Source,
            is_costly: false,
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

    fn explain_miss(&self, miss: &Miss<'_>) -> Option<String> {
        miss.nearest_line(miss.source, (!self.regex).then_some(&self.pattern))
    }

    fn why_never_found(&self) -> Option<&'static str> {
        self.question().why_never_found()
    }

    fn near_hit(&self, _: &Observation, observer: &Observer) -> Option<NearHit> {
        self.question().near_hit_in_file(&self.path, |_| true, observer)
    }

    fn is_same_span(&self, stored: &str, seen: &str, _: &Observer) -> bool {
        self.ignore_case && stored.to_lowercase() == seen.to_lowercase()
    }

    fn is_pattern(&self) -> bool {
        self.regex
    }

    fn widened(&self, max_matches: u64) -> Option<Check> {
        Some(Check::FileContains(Self { max_matches, ..self.clone() }))
    }
}

impl Observe for FileContains {
    type Evidence = Evidence;
    const IS_LIGHT: bool = true;

    fn claim(&self) -> String {
        let verb = if self.regex { "has a line that matches" } else { "contains" };
        format!("{} {verb} {}", self.path.display(), quoted(&self.pattern))
    }

    fn is_found_once_decoded(&self, observer: &Observer) -> bool {
        let search = || {
            let pattern =
                Pattern::with_case_option(&self.pattern, self.regex, self.word, self.ignore_case)?;
            TreeFile::alone(observer.path(&self.path)?).first_hit(&pattern)
        };
        matches!(search(), Ok(Some(_)))
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        *evidence = Evidence {
            file: FileEvidence::of(&self.path),
            pattern: self.pattern.clone(),
            regex: self.regex,
            word: self.word,
            ignore_case: self.ignore_case,
            matches: None,
        };
        let wanted = at_least_one("--max-matches", self.max_matches)?;
        let pattern =
            Pattern::with_case_option(&self.pattern, self.regex, self.word, self.ignore_case)?;
        let syntax = Syntax::of(&self.path.to_string_lossy());
        let mut already = match observer.open(&self.path) {
            Ok(Input::File(file)) => pattern.search_in_parallel(syntax, &file, wanted),
            Ok(Input::Memory(_)) | Err(_) => None,
        };
        let notes = (&mut evidence.matches, matches);
        search_file(
            observer,
            (&self.path, &pattern),
            &mut evidence.file,
            notes,
            |reader, lines, matches| {
                let (hits, searched) =
                    already.take().map(|hits| (hits, Ok(()))).unwrap_or_else(|| {
                        let mut hits = Hits::up_to(wanted);
                        let searched = pattern.search(
                            syntax,
                            |text| reader.read_into(text),
                            |hit| hits.push(hit),
                        );
                        (hits, searched)
                    });
                let answer = match (hits.len(), searched) {
                    // A match stands, even if a later line is beyond the regex engine.
                    (1.., Ok(()) | Err(Error::Regex(_))) => Answer::Found(format!(
                        "showing {}{}",
                        counted(hits.len(), "matching line"),
                        hits.caveat()
                    )),
                    (_, searched) => searched
                        .map(|()| Answer::NotFound("no match in this one file".to_owned()))?,
                };
                matches.found = hits.iter().map(|hit| hit.to_match(None)).collect();
                *lines = Some(hits.into_vec());
                Ok(answer)
            },
        )
    }
}
