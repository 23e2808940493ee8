//! `tests-pass`

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use clap::Args;
use diagnostics::wording::quoted;
use record::ClaimType;
use record::typed::{is_default, present};
use scanner::secrets::redact_echoes;
use serde::{Deserialize, Serialize};

use crate::arguments::{tidy, timeout};
use crate::definition::{Answer, Observe, confirms};
use crate::test_run::{Captured, Counts, capture, is_runner, junit};
use crate::{Definition, Error, Matches, Miss, Observer, Operand, Properties, Reads, Target};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestsPass {
    /// Count the tests in this JUnit file, which the command must write
    #[arg(long, value_name = "FILE")]
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub junit: Option<PathBuf>,
    /// End the command after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 1800.0)]
    pub timeout: f64,
    /// The test runner and its arguments. No shell is involved
    #[arg(required = true, trailing_var_arg = true)]
    pub command: Vec<String>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    command: Vec<String>,
    returncode: Option<i64>,
    junit: Option<String>,
    runners: Option<Vec<&'static str>>,
    passed: Option<u64>,
    failed: Option<u64>,
    skipped: Option<u64>,
    /// Given unless the tests pass.
    output_tail: Option<Vec<String>>,
    #[serde(skip)]
    unloaded: Option<String>,
}

impl Evidence {
    pub(super) fn ran(&self) -> u64 {
        self.passed.unwrap_or_default() + self.failed.unwrap_or_default()
    }

    /// How many tests ran and failed. If none did, the line that shows why, if one does.
    pub(super) fn failures(&self) -> Result<u64, Option<String>> {
        self.failed
            .filter(|&failed| failed > 0 && self.unloaded.is_none())
            .ok_or(self.unloaded.clone())
    }
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("this run did not write {}", .0.display())]
    NoReport(PathBuf),
    #[error("the output has no summary of a known runner; give --junit FILE")]
    NoSummary,
    #[error("the command exited with {}, and its output has no summary of a known runner: {}; mend that, or give --junit FILE", .0, quoted(.1))]
    FailedEarly(i64, String),
}

impl Definition for TestsPass {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: false,
            reads: Reads::Nothing,
            is_costly: true,
            runs_tests: true,
            limits: &["timeout"],
            claim_type: ClaimType::Code,
            confirms: confirms::OUTCOME,
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Command(&self.command)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        let report = self.junit.as_mut().map(Operand::Path);
        report.into_iter().chain([Operand::Command(&mut self.command)]).collect()
    }

    fn explain_miss(&self, miss: &Miss<'_>) -> Option<String> {
        miss.end_of_output()
    }
}

impl Observe for TestsPass {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        "the command's tests pass".to_owned()
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        evidence.command.clone_from(&self.command);
        let report = self.junit.as_deref().map(|report| observer.path(report)).transpose()?;
        let report_before = report.as_deref().and_then(stamp);
        let mut command = observer.command(&self.command)?;

        // Only with -v do Go and prove tell a skipped test from one that passed.
        let program = Path::new(command.get_program()).file_stem().unwrap_or_default().to_owned();
        if program == "go" {
            command.env("GOFLAGS", format!("{} -v", std::env::var("GOFLAGS").unwrap_or_default()));
        } else if program == "prove" && self.command.iter().all(|word| allows_verbose(word)) {
            command.arg("-v");
        }
        let (folder, start) =
            (command.get_current_dir().unwrap_or(Path::new(".")).to_owned(), SystemTime::now());
        let Captured { exit_code, mut run, tail } =
            capture(command, &self.command, timeout(self.timeout)?, matches);
        (evidence.output_tail, evidence.unloaded) = (Some(tail), run.unloaded.take());

        let code = exit_code?;
        evidence.returncode = Some(code);
        if let Some(report) = &self.junit {
            evidence.junit = Some(tidy(report));
            // Asked again, since the command may have left a link there.
            let written = observer.path(report)?;
            if stamp(&written).is_none_or(|after| Some(after) == report_before) {
                return Err(Error::own(Fault::NoReport(report.clone())));
            }
            run.count_instead("junit", junit::read(&written)?);
        } else if run.runners.contains("gradle") || program == "gradle" || program == "gradlew" {
            run.add("gradle", junit::of_gradle(&folder, start)?);
        }
        if run.runners.is_empty() {
            let cause = run.cause().map(|line| redact_echoes(line, &self.command).to_string());
            let cause = cause
                .or_else(|| Some(matches.nearest.as_ref()?.span.clone()))
                .filter(|_| code != 0);
            return Err(Error::own(
                cause.map_or(Fault::NoSummary, |line| Fault::FailedEarly(code, line)),
            ));
        }
        if is_runner(&self.command) {
            run.trust_exit_code();
        }

        let (Counts { passed, failed, skipped }, fault) = (run.counts, run.fault(code));
        evidence.runners = Some(Vec::from_iter(run.runners));
        (evidence.passed, evidence.failed, evidence.skipped) =
            (Some(passed), Some(failed), Some(skipped));
        let tally = run.counts.to_string();
        if let Some(fault) = fault {
            return Ok(Answer::NotFound(format!("{fault}: {tally}")));
        }
        (evidence.output_tail, matches.nearest) = (None, None);
        matches.saw(&tally);
        Ok(Answer::Found(tally))
    }
}

/// prove refuses `-v` beside a quiet flag, and gives what follows `::` to the tests.
fn allows_verbose(word: &str) -> bool {
    let is_quiet = word.starts_with('-') && !word.starts_with("--") && word.contains(['q', 'Q']);
    !is_quiet && !["::", "--quiet", "--QUIET"].contains(&word)
}

/// What changes when a file is written.
fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
