//! Checks the text of one extraction: that it is JSON, then the schema, then the rules.

use std::path::Path;

use diagnostics::rule::{MALFORMED_INPUT, OVER_LIMIT, UNREADABLE_INPUT};
use diagnostics::wording::shortened;
use diagnostics::{Finding, Level, Outcome, Report, Rule, Source, Standing, Subject};
use evidence::write::ExtractedValue;
use record::json::{self, DUPLICATE_KEY, Outline, Problem};
use record::schema::Schema;
use serde_json::Value;

use crate::contract::{CONTRACT_VERSION, Extraction, INSTRUCTION_VERSION, Status};
use crate::extracted;
use crate::rules::{NOT_GROUNDED, RuleInput, STRICT};
use crate::source_file::Sources;

pub(crate) static RULES: &[&Rule] = &[&NOT_ONLY_JSON, &OTHER_CONTRACT, &CONTRACT_VIOLATION];

static NOT_ONLY_JSON: Rule = Rule {
    id: "not-only-json",
    level: Level::Failure,
    summary: "An extraction is one JSON object, with no fence or text around it.",
    reason: "A reader that adds words has left its instructions, and picking the JSON out would hide that.",
    remedy: "Have the reader print the object and nothing else.",
};

static OTHER_CONTRACT: Rule = Rule {
    id: "other-contract",
    level: Level::Failure,
    summary: "An extraction names `sibyla.extraction.v3.1` and `sibyla-documental/2.3`.",
    reason: "Under another version the same keys may mean something else.",
    remedy: "Give the reader the instructions of this version, and read the document again.",
};

static CONTRACT_VIOLATION: Rule = Rule {
    id: "contract-violation",
    level: Level::Failure,
    summary: "An extraction has exactly the contract's keys, types and labels.",
    reason: "A program takes these values as they come, and a missing key is not the same as a null.",
    remedy: "Follow schema/sibyla.extraction.v3.1.schema.json. Anything more goes in `additionalData`.",
};

#[derive(Debug)]
pub(crate) struct Checker {
    schema: Schema,
    /// A value that could not be grounded fails, and so does one that seems to be misplaced.
    is_strict: bool,
}

#[derive(Debug)]
pub(crate) struct Checked {
    pub report: Report,
    /// What evidence records would say of it.
    pub extracted_values: Vec<ExtractedValue>,
}

impl Checker {
    /// `contract` is the text of the schema.
    pub(crate) fn new(contract: &str, is_strict: bool) -> Result<Self, Vec<Finding>> {
        let schema = Schema::compile(&Source::new(Path::new(CONTRACT_VERSION), contract))?;
        Ok(Self { schema: schema.of("the extraction"), is_strict })
    }

    pub(crate) fn check(&self, source: &Source<'_>, evidence: &Sources) -> Checked {
        let (mut findings, extracted_values) =
            self.judge(source, evidence).unwrap_or_else(|findings| (findings, Vec::new()));
        let mut standing = Standing::Holds;
        for finding in
            findings.iter_mut().filter(|it| STRICT.iter().any(|rule| rule.id == it.rule.id))
        {
            finding.relevelled = self.is_strict.then_some(Level::Failure);
            if finding.rule.id == NOT_GROUNDED.id {
                standing = Standing::NotRechecked;
            }
        }
        let standing = match Finding::worst(&findings) {
            Outcome::Holds => standing,
            Outcome::Fails => Standing::Fails,
            Outcome::Error => Standing::Error,
        };
        let mut report = Report::default();
        report.add_named(Subject { id: None, file: source.file.to_owned(), standing }, findings);
        Checked { report, extracted_values }
    }

    fn judge(
        &self,
        source: &Source<'_>,
        evidence: &Sources,
    ) -> Result<(Vec<Finding>, Vec<ExtractedValue>), Vec<Finding>> {
        let json = json::parse(source).map_err(|finding| {
            let rule =
                if finding.rule.id == MALFORMED_INPUT.id { &NOT_ONLY_JSON } else { finding.rule };
            vec![Finding { rule, ..*finding }]
        })?;
        let outline = Outline::of(source);
        let mut findings = outline.repeated_keys(&DUPLICATE_KEY);
        findings.extend(outline.place(self.violations(&json)));
        if !findings.is_empty() {
            return Err(findings);
        }
        // The schema has passed all but the length of a number.
        let extraction: Extraction = serde_json::from_str(source.text)
            .map_err(|error| vec![Finding::in_file(&OVER_LIMIT, source.file, error.to_string())])?;
        // A reader that says it could not read such a document is right.
        if let Some((document, why)) = evidence.document.as_ref().zip(evidence.failure())
            && !matches!(extraction.status, Status::Error | Status::Unsupported)
        {
            findings.push(Finding::in_file(&UNREADABLE_INPUT, &document.path, why));
        }
        let input = RuleInput::new(&extraction, &json, evidence);
        let problems = input.problems();
        let extracted_values =
            if findings.is_empty() { extracted::of(&input, &problems, source) } else { Vec::new() };
        findings.extend(outline.place(problems));
        Ok((findings, extracted_values))
    }

    /// Under another version, the other differences would only be noise.
    fn violations(&self, json: &Value) -> Vec<(&'static Rule, Problem)> {
        let versions =
            [("contractVersion", CONTRACT_VERSION), ("instructionVersion", INSTRUCTION_VERSION)];
        let other = versions.into_iter().find_map(|(key, ours)| {
            let theirs = json.get(key).filter(|theirs| *theirs != ours)?.to_string();
            Some(Problem::new(
                format!("/{key}"),
                format!("{key} is {}, and only {ours} is known", shortened(&theirs, 80)),
            ))
        });
        match other {
            Some(problem) => vec![(&OTHER_CONTRACT, problem)],
            None => self
                .schema
                .violations(json)
                .into_iter()
                .map(|(_, it)| (&CONTRACT_VIOLATION, it))
                .collect(),
        }
    }
}
