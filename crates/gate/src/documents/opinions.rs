//! With `--entail`, what a local model makes of each sentence that links its source.

use diagnostics::{Finding, ModelCounts, Progress};
use evidence::entail::{Answer, Model};

use super::Documents;
use crate::judge::COULD_NOT_CHECK;

/// Adds to `counts` how much was judged.
pub(crate) fn ask(
    model: &Model,
    documents: &Documents,
    refetch: bool,
    counts: &mut ModelCounts,
    progress: &dyn Progress,
) -> Vec<Finding> {
    let linked = |document| {
        audit::entail::linked(document, &documents.repository, refetch)
            .into_iter()
            .map(move |it| (document, it))
    };
    let all = Vec::from_iter(documents.all.iter().flat_map(linked));
    let asked = Vec::from_iter(
        all.iter().filter_map(|(document, it)| Some((document, it, it.question.as_ref()?))),
    );
    counts.not_judged += all.len() as u64;
    let answers = match model.ask(&Vec::from_iter(asked.iter().map(|it| it.2)), progress) {
        Ok(answers) => answers,
        Err(error) => {
            return vec![Finding::in_file(&COULD_NOT_CHECK, ".".as_ref(), error.to_string())];
        }
    };
    let finding =
        |((document, linked, _), answer): ((&&audit::Document, &audit::entail::Linked, _), _)| {
            let opinion = match Answer::into_opinion(answer) {
                Ok(opinion) => opinion,
                Err(why) => {
                    return Some(document.source().finding(
                        &COULD_NOT_CHECK,
                        linked.at.clone(),
                        why,
                    ));
                }
            };
            counts.count_judged(&opinion.model);
            let (rule, message) = opinion
                .objection_to(&linked.sentence, &scanner::secrets::redact(&linked.source))?;
            Some(document.source().finding(rule, linked.at.clone(), message))
        };
    asked.into_iter().zip(answers).filter_map(finding).collect()
}
