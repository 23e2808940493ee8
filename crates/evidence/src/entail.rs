//! Asks a local model about claims. It runs in `onrecord-model`, so that the core links none of it.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};

use checks::Record;
use clap::Args;
use diagnostics::wording::quoted;
use diagnostics::{Level, Progress, Rule};
use serde::{Deserialize, Serialize};
use system::sibling;

use crate::policy::Policy;
use crate::role;
use crate::support::{self, Excerpts};

pub static RULES: &[&Rule] = &[&CONTRADICTED, &DOUBTFUL];

static CONTRADICTED: Rule = Rule {
    id: "model-contradicted",
    level: Level::Warning,
    summary: "With `--entail`, the model does not find a claim contradicted by the text around its evidence.",
    reason: "A true quotation can carry a false claim, in words that no rule knows.",
    remedy: "Read the passage. `onrecord revise` the claim, or waive this rule for the record if the model is wrong.",
};

static DOUBTFUL: Rule = Rule {
    id: "model-doubtful",
    level: Level::Warning,
    summary: "With `--entail`, the model finds some support for a claim in the text around its evidence.",
    reason: "The claim may say more than its evidence, or something else.",
    remedy: "Claim only what the passage says, or `onrecord support` the rest. Waive this rule for the record if the model is wrong.",
};

// The doc comments are the help.
#[derive(Clone, Debug, Default, Args)]
pub struct EntailOptions {
    /// Also ask a local model whether the evidence bears out each claim. Needs `onrecord model fetch`
    #[arg(long)]
    entail: bool,
    /// Ask this model: large, base, or a folder of your own [default: the policy's, or large]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}, and then: onrecord model fetch")]
    NotInstalled(#[from] sibling::Error),
    #[error("the model could not be asked: {0}")]
    Io(#[from] io::Error),
    /// In the model's own words.
    #[error("{0}")]
    Refused(String),
}

/// A model that is to be asked, as the options for `onrecord-model`.
#[derive(Debug)]
pub struct Model(Vec<String>);

/// A claim, or a sentence that cites claims, with the paragraphs around the evidence.
#[derive(Debug, Serialize)]
pub struct Question {
    claim: String,
    evidence: String,
    /// The claim rests on more than these paragraphs, so they need not support all of it.
    #[serde(skip)]
    is_partial: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Opinion {
    pub model: String,
    pub verdict: Verdict,
    pub support: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Contradicted,
    Doubtful,
    NoObjection,
}

/// One line of the model's output.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Answer {
    Opinion(Opinion),
    /// The question is past a limit.
    Refusal {
        error: String,
    },
}

impl Answer {
    /// An `Err` says why there is none.
    pub fn into_opinion(self) -> Result<Opinion, String> {
        match self {
            Self::Opinion(opinion) => Ok(opinion),
            Self::Refusal { error } => Err(format!("the model could not judge it: {error}")),
        }
    }
}

impl Model {
    /// `None` if neither the command line nor the policy asks for one.
    pub fn wanted(options: &EntailOptions, policy: &Policy) -> Option<Self> {
        let settings = &policy.model;
        let name = options.model.as_deref().or(settings.name.as_ref().map(|it| it.as_str()));
        let arguments = [
            name.map(|name| format!("--model={name}")),
            settings.doubtful_below.map(|it| format!("--doubtful-below={}", it.0)),
            settings.contradicted_from.map(|it| format!("--contradicted-from={}", it.0)),
        ];
        let is_wanted = options.entail || options.model.is_some() || policy.entail;
        is_wanted.then(|| Self(arguments.into_iter().flatten().collect()))
    }

    /// The default one, if it has no name.
    pub fn named(name: Option<&str>) -> Self {
        Self(Vec::from_iter(name.map(|name| format!("--model={name}"))))
    }

    /// One answer for each question. Even with none, a model that is missing is an error.
    pub fn ask(
        &self,
        questions: &[&Question],
        progress: &dyn Progress,
    ) -> Result<Vec<Answer>, Error> {
        let mut command = Command::new(sibling::find("onrecord-model")?);
        command.arg("internal-judge").args(&self.0);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        // It reads all of this before it prints. If it has already given up, it says why below.
        let _ = child
            .stdin
            .take()
            .map(|input| serde_json::to_writer(io::BufWriter::new(input), questions));
        progress.begin(questions.len() as u64);
        progress.working_on("the model");
        let lines =
            child.stdout.take().into_iter().flat_map(|output| BufReader::new(output).lines());
        let answers = lines.map_while(|line| serde_json::from_str(&line.ok()?).ok());
        let answers: Vec<Answer> = answers.inspect(|_| progress.advance()).collect();
        let ended = child.wait_with_output()?;
        let complaint = String::from_utf8_lossy(&ended.stderr);
        match complaint.lines().find_map(|line| line.strip_prefix("ERROR: ")) {
            Some(why) => Err(Error::Refused(why.to_owned())),
            None if answers.len() != questions.len()
                || !matches!(ended.status.code(), Some(0..=2)) =>
            {
                Err(Error::Refused(format!("onrecord-model ended early, with {}", ended.status)))
            }
            None => Ok(answers
                .into_iter()
                .zip(questions)
                .map(|(answer, it)| it.weigh(answer))
                .collect()),
        }
    }
}

impl Question {
    /// `None` if `claim` or the evidence is no English prose, which is all that the model knows.
    pub fn about<'a>(
        claim: &str,
        records: impl IntoIterator<Item = (&'a Record<'a>, Excerpts<'a>)>,
    ) -> Option<Self> {
        let (mut paragraphs, mut is_partial) = (Vec::new(), false);
        for (record, seen) in records {
            let all = support::evidence(record, &seen);
            is_partial |= record.items(role::counts).count() > all.len();
            for evidence in all {
                let (text, is_prose) = (evidence.excerpt.paragraphs(), evidence.excerpt.is_prose());
                let is_readable = is_prose && !evidence.is_output && meaning::is_english(&text);
                is_partial |= evidence.is_partial || !is_readable;
                paragraphs.extend(is_readable.then_some(text));
            }
        }
        paragraphs.dedup();
        Self::of(claim, &paragraphs, is_partial)
    }

    /// With `is_partial`, only a contradiction counts.
    pub fn of(claim: &str, paragraphs: &[String], is_partial: bool) -> Option<Self> {
        let (claim, evidence) = (text::collapse_spaces(claim), paragraphs.join("\n\n"));
        let is_readable = !evidence.is_empty()
            && meaning::is_english(&claim)
            && paragraphs.iter().all(|it| meaning::is_english(it));
        is_readable.then_some(Self { claim, evidence, is_partial })
    }

    fn weigh(&self, answer: Answer) -> Answer {
        match answer {
            Answer::Opinion(opinion) if self.is_partial && opinion.verdict == Verdict::Doubtful => {
                Answer::Opinion(Opinion { verdict: Verdict::NoObjection, ..opinion })
            }
            other => other,
        }
    }
}

impl Opinion {
    /// The rule and the message, if it objects. `records` are those that it was asked about.
    pub fn objection<'a>(
        &self,
        claim: &str,
        records: impl IntoIterator<Item = &'a Record<'a>>,
    ) -> Option<(&'static Rule, String)> {
        let items = records.into_iter().flat_map(support::items);
        let spans = Vec::from_iter(
            items
                .filter_map(|(_, it)| it.evidence_span.as_deref())
                .take(3)
                .map(|it| quoted(&text::collapse_spaces(it))),
        );
        self.objection_to(claim, &format!("the text around {}", spans.join(", ")))
    }

    /// The same, where `evidence` names what it was shown.
    pub fn objection_to(&self, claim: &str, evidence: &str) -> Option<(&'static Rule, String)> {
        let (rule, finds) = match self.verdict {
            Verdict::Contradicted => (&CONTRADICTED, "contradicted by"),
            Verdict::Doubtful => (&DOUBTFUL, "unsupported by"),
            Verdict::NoObjection => return None,
        };
        Some((
            rule,
            format!("the model finds {} {finds} {evidence}", quoted(&text::collapse_spaces(claim))),
        ))
    }
}

impl std::fmt::Display for Opinion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verdict = match self.verdict {
            Verdict::Contradicted => "contradicted",
            Verdict::Doubtful => "doubtful",
            Verdict::NoObjection => "no objection",
        };
        write!(f, "{verdict}, with support {:.4}, from {}", self.support, self.model)
    }
}
