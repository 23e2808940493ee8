//! `value`

use std::path::PathBuf;

use clap::Args;
use diagnostics::Outcome;
use diagnostics::wording::{quoted, shortened};
use record::typed::is_default;
use record::{ClaimType, Place};
use scanner::secrets::{MARK, is_secret_at};
use serde::{Deserialize, Serialize};

use crate::arguments::tidy;
use crate::definition::{Answer, Observe};
use crate::{
    Check, Definition, Error, Match, Matches, Observation, Observer, Operand, Properties, Reads,
    Target,
};

/// How much of a list or mapping is shown.
const SHOWN: usize = 2000;

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Value {
    /// A file of JSON, TOML, YAML, INI, .env, .properties or XML
    #[arg(value_name = "FILE")]
    pub path: PathBuf,
    /// A JSON Pointer, such as /jobs/0/name
    pub pointer: String,
    /// Read as the type that the file has there. A list or mapping is written as JSON
    pub expected: String,
    /// The place holds a list, and EXPECTED is one of its members
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub contains: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    path: String,
    pointer: String,
    expected: String,
    #[serde(skip_serializing_if = "is_default")]
    contains: bool,
    format: Option<&'static str>,
    actual: Option<String>,
    r#type: Option<&'static str>,
    line: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("the pointer is malformed: write it as /a/0/b, with ~1 for / and ~0 for ~ in a key")]
    Pointer,
    #[error("--contains needs a list, and line {line} has a {kind}")]
    NoList { line: u64, kind: &'static str },
}

impl Definition for Value {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: false,
            reads: Reads::Source,
            is_costly: false,
            runs_tests: false,
            limits: &[],
            claim_type: ClaimType::Code,
            confirms: "the file has this value",
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Path(&self.path)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        vec![
            Operand::Path(&mut self.path),
            Operand::Setting { key: &self.pointer, value: &mut self.expected },
        ]
    }

    fn redact_observation(&self, observation: &mut Observation) {
        if let Some(found) = observation.matches.found.first_mut()
            && is_secret_at(&self.pointer, &found.span)
        {
            (found.span, observation.detail) = (MARK.to_owned(), format!("its value is {MARK}"));
        }
    }

    /// `1.50` is `1.5`, and a mapping's keys have no order.
    fn is_same_span(&self, stored: &str, seen: &str, observer: &Observer) -> bool {
        let observation =
            observer.run(&Check::Value(Self { expected: stored.to_owned(), ..self.clone() }));
        // Of a list, it must be the same member.
        let is_seen = |found: &Match| !self.contains || found.stored_span() == seen;
        observation.outcome == Outcome::Holds && observation.matches.found.iter().all(is_seen)
    }
}

impl Observe for Value {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        let verb = if self.contains { "has" } else { "is" };
        format!("{} in {} {verb} {}", self.pointer, self.path.display(), quoted(&self.expected))
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        (evidence.path, evidence.pointer, evidence.expected) =
            (tidy(&self.path), self.pointer.clone(), self.expected.clone());
        evidence.contains = self.contains;
        let bad_escape = self.pointer.split('~').skip(1).any(|rest| !rest.starts_with(['0', '1']));
        if bad_escape || !(self.pointer.is_empty() || self.pointer.starts_with('/')) {
            return Err(Error::own(Fault::Pointer));
        }
        let (format, root) = observer.data(&self.path)?;
        evidence.format = Some(format);
        let mut node = &root;
        for step in record::json::steps(&self.pointer) {
            let Some(child) = node.child(&step)? else {
                let (kind, line) = (node.kind(), node.line);
                return Ok(Answer::NotFound(format!(
                    "the {kind} at line {line} has no {}",
                    quoted(&step)
                )));
            };
            node = child;
        }
        let mut holds = !self.contains && node.is(&self.expected)?;
        if self.contains {
            let no_list = || Error::own(Fault::NoList { line: node.line, kind: node.kind() });
            // The span is then the member, so that the others may change.
            for member in node.items().ok_or_else(no_list)? {
                if member.is(&self.expected)? {
                    (node, holds) = (member, true);
                    break;
                }
            }
        }
        let actual = node.shown(SHOWN);
        let detail = match node.kind() {
            "null" => format!("line {} has null", node.line),
            kind => format!("line {} has the {kind} {}", node.line, shortened(&actual, 80)),
        };
        let span = if text::is_blank(&actual) { quoted(&actual) } else { actual.clone() };
        matches.found.push(Match { place: Some(Place::line(node.line)), ..Match::of(span) });
        (evidence.actual, evidence.r#type, evidence.line) =
            (Some(actual), Some(node.kind()), Some(node.line));
        Ok(Answer::of(holds, detail))
    }
}
