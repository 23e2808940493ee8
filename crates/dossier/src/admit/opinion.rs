//! What the local model makes of proposals, when it is asked.

use diagnostics::Progress;
use evidence::entail::{self, Answer, Model, Question};

use crate::claim::{Claim, Predicate};
use crate::subject::Subject;

/// At the threshold of `onrecord check`, which only warns, one false proposal in six passed.
const LEAST_SUPPORT: f32 = 0.9;

/// A claim as a sentence.
fn statement(predicate: Predicate, value: &str, subject: &Subject) -> Option<String> {
    let name = &subject.name;
    Some(match predicate {
        Predicate::Founded => format!("{name} was founded in {value}."),
        Predicate::Employees => format!("{name} has {value} employees."),
        Predicate::Hq => format!("{name} is based in {value}."),
        Predicate::Ceo => format!("{value} is the CEO of {name}."),
        Predicate::Funding => format!("{name} has raised {value}."),
        Predicate::Product => format!("{name} offers {value}."),
        _ => return None,
    })
}

/// For each claim, whether the model finds it supported. With a claim comes whether its source speaks
/// for the entity. `None` where the model was not asked, or could not tell.
pub(crate) fn ask(
    model: &Model,
    claims: &[(&Claim, bool)],
    subject: &Subject,
    progress: &dyn Progress,
) -> Result<Vec<Option<bool>>, entail::Error> {
    let question = |&(claim, is_own_voice): &(&Claim, bool)| {
        let speaker =
            if is_own_voice { format!("{} says of itself: ", subject.name) } else { String::new() };
        Question::of(
            &statement(claim.predicate, &claim.value, subject)?,
            &[speaker + &claim.quote],
            false,
        )
    };
    let questions = Vec::from_iter(claims.iter().map(question));
    let mut answers = model.ask(&Vec::from_iter(questions.iter().flatten()), progress)?.into_iter();
    let verdict = |answer| match answer {
        Answer::Opinion(opinion) => Some(opinion.support >= LEAST_SUPPORT),
        Answer::Refusal { .. } => None,
    };
    Ok(questions.iter().map(|it| it.as_ref().and_then(|_| verdict(answers.next()?))).collect())
}
