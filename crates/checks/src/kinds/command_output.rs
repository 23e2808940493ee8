//! `command-output`

use std::rc::Rc;

use clap::Args;
use diagnostics::wording::quoted;
use record::ClaimType;
use record::typed::is_default;
use scanner::secrets::redact_echoes;
use serde::{Deserialize, Serialize};
use system::process;

use crate::arguments::{at_least_one, not_blank, timeout};
use crate::definition::{Answer, Observe, confirms};
use crate::near_hit::NearHit;
use crate::near_hit::patterns::SearchPattern;
use crate::search::places;
use crate::test_run::without_escapes;
use crate::{
    Definition, Error, Match, Matches, Miss, Observation, Observer, Operand, Properties, Reads,
    Target,
};

/// How many of the last lines are offered after a miss.
const TAIL: usize = 3;
/// How many matches are kept, among which an item looks for the line that it had.
const MAX_MATCHES: usize = 100;

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandOutput {
    /// Text that must lie within stdout or within stderr
    #[arg(long, value_name = "TEXT")]
    pub expected: String,
    /// Match whole tokens only: 4.19 is not in 4.19.0
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub word: bool,
    /// Any other exit code is an error. Signal N is -N
    #[arg(long, value_name = "CODE", default_value_t = 0)]
    pub require_exit: i64,
    /// End the command after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30.0)]
    pub timeout: f64,
    /// End the command once it has printed more than this, in both streams together
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    pub max_output_bytes: u64,
    /// The program and its arguments. No shell is involved
    #[arg(required = true, trailing_var_arg = true)]
    pub command: Vec<String>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    command: Vec<String>,
    expected: String,
    required_exit: i64,
    #[serde(skip_serializing_if = "is_default")]
    word: bool,
    returncode: Option<i64>,
    stdout: Option<String>,
    stderr: Option<String>,
    /// The sizes of output that is not UTF-8.
    stdout_bytes: Option<usize>,
    stderr_bytes: Option<usize>,
    /// The limit that ended the command.
    timeout_seconds: Option<f64>,
    max_output_bytes: Option<u64>,
    captured_output_bytes: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("the output is not UTF-8")]
    NotUtf8,
    #[error(
        "it exited with {code}, not {required}, so its output is no evidence; if that is expected, give --require-exit {code}"
    )]
    Exit { code: i64, required: i64 },
}

impl CommandOutput {
    /// Each with its line, which tells a reviewer what a bare `93%` was the figure of.
    fn matches_in(&self, output: &str) -> Vec<Match> {
        let with_line = |at: usize| {
            let (before, after) = (&output[..at], &output[at + self.expected.len()..]);
            let start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
            let end = output.len() - after.len() + after.find(['\n', '\r']).unwrap_or(after.len());
            let line = redact_echoes(&without_escapes(&output[start..end]), &self.command);
            Match { context: Some(line), ..Match::of(&self.expected) }
        };
        places(output, &self.expected, self.word).take(MAX_MATCHES).map(with_line).collect()
    }
}

impl Definition for CommandOutput {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: true,
            reads: Reads::Output,
            is_costly: false,
            runs_tests: false,
            limits: &["timeout", "max_output_bytes"],
            claim_type: ClaimType::Code,
            confirms: confirms::OUTCOME,
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Command(&self.command)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        vec![Operand::Command(&mut self.command)]
    }

    fn require_whole_tokens(&mut self) {
        self.word = true;
    }

    fn near_hit(&self, observation: &Observation, _: &Observer) -> Option<NearHit> {
        SearchPattern::exact(&self.expected, self.word)
            .near_hit_in_text(observation.matches.searched.as_deref()?, "the output")
    }

    fn explain_miss(&self, miss: &Miss<'_>) -> Option<String> {
        miss.end_of_output()
    }
}

impl Observe for CommandOutput {
    type Evidence = Evidence;
    const IS_LIGHT: bool = true;

    fn claim(&self) -> String {
        format!(
            "the command exits with {} and prints {}",
            self.require_exit,
            quoted(&self.expected)
        )
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        (evidence.command, evidence.expected) = (self.command.clone(), self.expected.clone());
        (evidence.required_exit, evidence.word) = (self.require_exit, self.word);
        let expected = not_blank("--expected", &self.expected)?;
        let (timeout, limit) =
            (timeout(self.timeout)?, at_least_one("--max-output-bytes", self.max_output_bytes)?);
        let run =
            || Ok(Rc::new(process::capture(observer.command(&self.command)?, timeout, limit)?));
        let output = observer.outputs.get((self.command.clone(), timeout, limit), run);
        let output = output.inspect_err(|error| match error {
            Error::Process(process::Error::TimedOut(_)) => {
                evidence.timeout_seconds = Some(self.timeout)
            }
            Error::Process(process::Error::TooMuchOutput { seen, .. }) => {
                (evidence.captured_output_bytes, evidence.max_output_bytes) =
                    (Some(*seen), Some(limit))
            }
            _ => {}
        })?;
        evidence.returncode = Some(output.code);

        let (Ok(stdout), Ok(stderr)) =
            (str::from_utf8(&output.stdout), str::from_utf8(&output.stderr))
        else {
            (evidence.stdout_bytes, evidence.stderr_bytes) =
                (Some(output.stdout.len()), Some(output.stderr.len()));
            return Err(Error::own(Fault::NotUtf8));
        };
        let mut streams = [("stdout", stdout), ("stderr", stderr)].into_iter();
        let holder = streams.find(|(_, text)| places(text, expected, self.word).next().is_some());
        if observer.sandbox.is_some() {
            matches.digest = Some(text::sha256([stdout, stderr].concat()));
            matches.searched = Some([stdout, stderr].join("\n").into());
            let mut lines: Vec<_> = stdout
                .lines()
                .chain(stderr.lines())
                .filter(|line| !line.trim().is_empty())
                .collect();
            let tail = lines.split_off(lines.len().saturating_sub(TAIL)).join("\n");
            matches.nearest = Some(Match::of(redact_echoes(&tail, &self.command)))
                .filter(|tail| !tail.span.is_empty());
            matches.found = holder.map_or(Vec::new(), |(_, text)| self.matches_in(text));
        }
        (evidence.stdout, evidence.stderr) = (Some(stdout.to_owned()), Some(stderr.to_owned()));
        if output.code != self.require_exit {
            return Err(Error::own(Fault::Exit { code: output.code, required: self.require_exit }));
        }
        Ok(match holder {
            Some((stream, _)) => Answer::Found(format!("the text is in {stream}")),
            None => {
                Answer::NotFound("the text is in neither stdout nor stderr of this run".to_owned())
            }
        })
    }
}
