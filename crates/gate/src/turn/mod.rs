//! The gate at the end of an agent's turn: the answer that it is about to give, against its tool
//! calls, the repository and the records. No command is run, and the network is not used.

mod answer;
mod calls;
mod missing_records;
mod objection;
mod records;
mod references;

use std::path::PathBuf;

use diagnostics::wording::escape_controls;
use diagnostics::{Finding, Level};
use evidence::Workspace;
use evidence::policy::Policy;
use time::OffsetDateTime;
use transcript::{Judgement, Verdict};

use self::answer::Answer;
use self::objection::objection;
use self::records::Records;
use crate::enforce::Severities;

/// An answer, and where it was given.
#[derive(Debug)]
pub struct Turn {
    pub answer: String,
    /// `None` if the host names none.
    pub transcript: Option<PathBuf>,
    /// The roots in which files were edited, as far as the host tells.
    pub edited: Vec<Workspace>,
    /// That of the working folder, if it is another.
    pub around: Option<Workspace>,
}

#[derive(Debug, Default)]
pub struct Review {
    pub objections: Vec<Objection>,
    /// What only the user is told: warnings, and what could not be checked.
    pub notices: Vec<String>,
}

/// A reason to send the agent back.
#[derive(Debug)]
pub struct Objection {
    /// Where the paths in `fault` start from, and where the commands are to be run.
    pub root: PathBuf,
    pub fault: String,
    /// Arguments for `onrecord`, any one of which may mend it.
    pub commands: Vec<String>,
}

pub fn review(turn: &Turn, now: OffsetDateTime) -> Review {
    let Some(first) = turn.edited.first().or(turn.around.as_ref()) else {
        return Review::default();
    };
    try_review(turn, first, now)
        .unwrap_or_else(|it| Review { objections: vec![it], notices: Vec::new() })
}

/// An `Err` keeps everything else from being checked. The policy is that of the `first` root.
fn try_review(turn: &Turn, first: &Workspace, now: OffsetDateTime) -> Result<Review, Objection> {
    let policy = Policy::of(first).map_err(|it| objection(first, &it, None))?;
    let workspaces = Vec::from_iter(turn.edited.iter().chain(&turn.around));
    let (claims, mut review) = (transcript::Answer::read(&turn.answer), Review::default());
    let mut answer = Answer::read(&turn.answer, &claims).within(&workspaces);
    let tests_claim = claims.tests_claim().cloned();
    let has_records = workspaces.iter().any(|it| it.has_store());

    // Without a transcript, only a record can back the tests.
    let needs_record = policy.hook.require_records || (turn.transcript.is_none() && has_records);
    answer.claims_tests &= needs_record;
    let mut judged = Vec::new();
    if !claims.claims.is_empty() && (turn.transcript.is_some() || !has_records) {
        match calls::judge(turn, claims) {
            Ok(judgements) => judged = judgements,
            Err(why) => review
                .notices
                .push(format!("could not check the answer against its tool calls: {why}")),
        }
    }

    let of = |workspace: &&Workspace| {
        Records::of(workspace, &answer, now).map_err(|it| objection(workspace, &it, None))
    };
    let all: Vec<_> =
        workspaces.iter().filter(|it| it.has_store()).map(of).collect::<Result<_, _>>()?;
    // Tests that ran in one repository say nothing of edits to another.
    let tested =
        &all[..turn.edited.iter().filter(|it| it.has_store()).count().max(1).min(all.len())];
    let unrecorded = tests_claim
        .filter(|_| needs_record)
        .and_then(|it| missing_records::unrecorded_tests(&it, tested));
    let untested = workspaces
        .iter()
        .filter(|it| it.has_store())
        .zip(tested)
        .find(|(_, records)| records.current_tests.is_empty());
    let broken = missing_records::broken_citations(&answer, &all)
        .filter(|_| has_records)
        .map(|it| (first, it));
    for (workspace, (fault, command)) in
        broken.chain(unrecorded.map(|it| (untested.map_or(first, |(root, _)| *root), it)))
    {
        review.object(workspace, &fault, vec![escape_controls(&command).into_owned()]);
    }

    let is_recorded = |it: &Judgement| {
        it.claim.is_about_tests()
            && it.verdict != Verdict::Contradicted
            && missing_records::unrecorded_tests(&it.claim, tested).is_none()
    };
    let open = judged
        .iter()
        .filter(|it| it.verdict != Verdict::Backed && (all.is_empty() || !is_recorded(it)));
    let mut findings = Vec::from_iter(
        open.map(|it| Finding::in_file(it.verdict.rule(), "".as_ref(), it.message())),
    );
    let mut severities = Severities::new(&policy, now, false);
    severities.weigh(&mut findings);
    findings.extend(references::dead(turn, &workspaces, &mut severities, &mut review.notices));
    for finding in findings.iter().filter(|it| it.level() > Level::Note) {
        let fault = format!("{} [{}]", finding.message, finding.rule.id);
        if finding.level() == Level::Failure {
            review.object(first, &fault, Vec::new());
        } else {
            review.notices.push(fault);
        }
    }
    review.objections.extend(all.into_iter().flat_map(|records| records.objections));
    Ok(review)
}

impl Review {
    fn object(&mut self, workspace: &Workspace, fault: &str, commands: Vec<String>) {
        let (root, fault) = (workspace.root().to_owned(), escape_controls(fault).into_owned());
        self.objections.push(Objection { root, fault, commands });
    }
}
