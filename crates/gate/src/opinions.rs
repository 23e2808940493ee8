//! With `--entail`, what a local model makes of each claim and each citing sentence.

use std::path::Path;

use diagnostics::{Finding, ModelCounts, Progress, Rule};
use evidence::entail::Opinion;
use evidence::entail::{Model, Question};
use record::json::Problem;

use crate::citing::Prose;
use crate::citing::statements::Statement;
use crate::dependencies::Evaluations;
use crate::evaluation::Evaluation;
use crate::judge::COULD_NOT_CHECK;

/// What a question is about.
enum Subject<'a> {
    Record(usize),
    Sentence(&'a Prose, &'a Statement),
}

/// Gives each record its opinion and finding. Returns the other findings, and how much was judged.
pub(crate) fn ask(
    model: &Model,
    records: &mut Evaluations<'_>,
    prose: &[Prose],
    progress: &dyn Progress,
) -> (Vec<Finding>, Option<ModelCounts>) {
    let claims = (0..records.all.len())
        .filter(|&at| records.all[at].needed && records.all[at].in_force().is_some());
    let sentences = prose.iter().flat_map(|prose| {
        let sentences = prose.statements.iter().filter(|it| !it.words.is_empty());
        sentences.map(move |statement| Subject::Sentence(prose, statement))
    });
    let subjects = Vec::from_iter(claims.map(Subject::Record).chain(sentences));
    let asked = Vec::from_iter(subjects.iter().filter_map(|it| Some((it, it.question(records)?))));
    let answers =
        match model.ask(&Vec::from_iter(asked.iter().map(|(_, question)| question)), progress) {
            Ok(answers) => answers,
            Err(error) => {
                let finding = Finding::in_file(
                    &COULD_NOT_CHECK,
                    Path::new(evidence::EVIDENCE),
                    error.to_string(),
                );
                return (vec![finding], None);
            }
        };
    let mut counts = ModelCounts { name: None, judged: 0, not_judged: subjects.len() as u64 };
    let mut findings = Vec::new();
    for ((subject, _), answer) in asked.into_iter().zip(answers) {
        let answer = answer.into_opinion();
        let fault = subject.fault(&answer, records);
        let opinion = answer.ok().inspect(|it| counts.count_judged(&it.model));
        match *subject {
            Subject::Record(index) => {
                let evaluation = &mut records.all[index];
                let problem = fault.map(|(rule, message)| (rule, Problem::new("/claim", message)));
                evaluation.findings.extend(evaluation.place(Vec::from_iter(problem)));
                evaluation.opinion = opinion;
            }
            Subject::Sentence(prose, statement) => {
                findings.extend(fault.zip(statement.citations.first()).map(
                    |((rule, message), citation)| Finding {
                        subject: Some(citation.text.clone()),
                        ..prose.source().finding(rule, citation.at.clone(), message)
                    },
                ));
            }
        }
    }
    (findings, Some(counts))
}

impl Subject<'_> {
    /// What is stated, and the records that it rests on.
    fn parts<'r>(&'r self, records: &'r Evaluations<'r>) -> (String, Vec<&'r Evaluation<'r>>) {
        match self {
            Self::Record(index) => {
                let evaluation = &records.all[*index];
                (
                    evaluation.in_force().map(|it| it.claim.to_string()).unwrap_or_default(),
                    vec![evaluation],
                )
            }
            Self::Sentence(_, statement) => {
                let cited = statement.citations.iter().filter_map(|it| records.named(&it.text));
                // A citation has left a gap, perhaps before the full stop.
                let sentence =
                    text::collapse_spaces(&statement.words).replace(" .", ".").replace(" ,", ",");
                (sentence, cited.map(|index| &records.all[index]).collect())
            }
        }
    }

    fn question(&self, records: &Evaluations<'_>) -> Option<Question> {
        let (text, evaluations) = self.parts(records);
        Question::about(
            &text,
            evaluations.iter().filter_map(|it| Some((it.in_force()?, it.excerpts()))),
        )
    }

    fn fault(
        &self,
        answer: &Result<Opinion, String>,
        records: &Evaluations<'_>,
    ) -> Option<(&'static Rule, String)> {
        let (text, evaluations) = self.parts(records);
        match answer {
            Ok(opinion) => {
                opinion.objection(&text, evaluations.iter().filter_map(|it| it.in_force()))
            }
            Err(why) => Some((&COULD_NOT_CHECK, why.clone())),
        }
    }
}
