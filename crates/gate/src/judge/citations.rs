//! Holds each citing sentence to the records that it cites.

use std::collections::HashSet;

use audit::rules::BROKEN_REFERENCE;
use diagnostics::{Finding, Level, Outcome, Rule};

use evidence::recheck::Status;

use record::Strength;

use super::details::{
    self, INVENTED_NAME, INVENTED_NUMBER, INVENTED_QUOTATION, MISMATCHED_REFERENCE,
};
use super::{COULD_NOT_CHECK, NOT_RECHECKED};
use crate::citing::Prose;
use crate::citing::statements::Passage;
use crate::evaluation::Evaluation;

pub(crate) static RULES: &[&Rule] = &[
    &BROKEN_CITATION,
    &INVENTED_QUOTATION,
    &INVENTED_NUMBER,
    &INVENTED_NAME,
    &MISMATCHED_REFERENCE,
    &WEAK_CITATION,
    &NOTHING_CITED,
];

static BROKEN_CITATION: Rule = Rule {
    id: "broken-citation",
    level: Level::Failure,
    summary: "Each `[^id]` that the file does not define names a record that is in force, and is not failing.",
    reason: "A citation makes a sentence look checked.",
    remedy: "`onrecord list` gives the ids. Add or mend the record, or remove the citation.",
};

static WEAK_CITATION: Rule = Rule {
    id: "weak-citation",
    level: Level::Warning,
    summary: "A cited record is SUPPORTED_WITH_SCOPE or NOT_FOUND_WITHIN_SCOPE.",
    reason: "The sentence may say more than the record has earned.",
    remedy: "See that the sentence is as guarded as the state.",
};

static NOTHING_CITED: Rule = Rule {
    id: "nothing-cited",
    level: Level::Error,
    summary: "A Markdown file that is checked has a citation or a `path:line`.",
    reason: "Otherwise it would pass whatever it says.",
    remedy: "Cite a record as `[^claim-id]`.",
};

/// `evaluation` gives the record with an id, already judged.
pub(crate) fn judge<'c>(
    prose: &Prose,
    evaluation: impl Fn(&str) -> Option<&'c Evaluation<'c>>,
) -> Vec<Finding> {
    if prose.statements.is_empty() && prose.references.is_empty() {
        return vec![Finding::in_file(
            &NOTHING_CITED,
            &prose.file,
            "it cites no record and names no path:line",
        )];
    }
    let (source, mut findings, mut seen) = (prose.source(), Vec::new(), HashSet::new());
    for statement in &prose.statements {
        let mut report = |rule, passage: &Passage, subject: &Passage, message: String| {
            let finding = Finding {
                subject: Some(subject.text.clone()),
                ..source.finding(rule, passage.at.clone(), message)
            };
            findings.push(finding);
        };
        let mut records = Vec::new();
        for citation in &statement.citations {
            let cited = evaluation(&citation.text);
            records.extend(cited.filter(|it| it.in_force().is_some()));
            let fault = match cited
                .map(|evaluation| (evaluation.in_force(), Finding::worst(&evaluation.findings)))
            {
                None => Some((&BROKEN_CITATION, "no record has this id".to_owned())),
                Some((_, Outcome::Error)) => {
                    Some((&COULD_NOT_CHECK, "the cited record could not be checked".to_owned()))
                }
                Some((_, Outcome::Fails)) => {
                    Some((&BROKEN_CITATION, "the cited record is failing".to_owned()))
                }
                Some((None, _)) => {
                    Some((&BROKEN_CITATION, "the cited record is not in force".to_owned()))
                }
                Some((Some(record), _)) => (record.state.strength() < Strength::Strong)
                    .then(|| (&WEAK_CITATION, format!("the cited record is {}", record.state))),
            };
            // A block quote shares the citations of the sentence that leads to it.
            if let Some((rule, message)) =
                fault.filter(|_| seen.insert((citation.at.start, &citation.text)))
            {
                report(rule, citation, citation, message);
            }
        }
        let Some(first) = statement.citations.first().filter(|_| !records.is_empty()) else {
            continue;
        };
        for (rule, passage, message) in details::judge(prose, statement, &records) {
            report(rule, passage, first, message);
        }
    }
    findings
}

/// The findings on each `path:line`, with that as it is written.
pub(crate) fn references<'p>(prose: &'p Prose) -> Vec<(Finding, &'p str)> {
    let source = prose.source();
    let finding = |(Passage { text, at }, fault): &'p (Passage, Option<Status>)| {
        let (rule, why) = match fault.as_ref()? {
            Status::Lapsed { why, .. } => (&BROKEN_REFERENCE, why),
            Status::Error(why) => (&COULD_NOT_CHECK, why),
            Status::Withheld(why) => (&NOT_RECHECKED, why),
            Status::Holds(_) => return None,
        };
        Some((source.finding(rule, at.clone(), why), text.as_str()))
    };
    prose.references.iter().filter_map(finding).collect()
}
