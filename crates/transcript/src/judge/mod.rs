//! Gives each claim its verdict, from what the tools had done by the time of its answer.

mod candidates;
mod checks;
mod deeds;
mod outcomes;
mod sources;

use diagnostics::Rule;
use diagnostics::wording::quoted;
use scanner::secrets::{redact, redact_command};

use crate::claims::About;
use crate::event::Event;
use crate::session::{Act, Action, Matches, Session, Status};
use crate::{Answer, Call, Claim, Error, Transcript, Turn, rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Backed,
    Unbacked,
    Contradicted,
    NotCheckable,
    /// "Fixed", "deployed" or "verified", where less was observed.
    Overstated,
}

#[derive(Debug)]
pub struct Judgement {
    pub claim: Claim,
    pub verdict: Verdict,
    /// The call that decides it, if one does.
    pub call: Option<Call>,
    /// It goes on from the call, if there is one. It may hold secrets.
    reason: String,
}

/// A verdict, before it has its claim.
struct Ruling {
    verdict: Verdict,
    call: Option<Call>,
    reason: String,
}

impl Verdict {
    pub fn rule(self) -> &'static Rule {
        match self {
            Self::Backed => &rules::BACKED,
            Self::Unbacked => &rules::UNBACKED,
            Self::Contradicted => &rules::CONTRADICTED,
            Self::NotCheckable => &rules::NOT_CHECKABLE,
            Self::Overstated => &rules::OVERSTATED,
        }
    }

    fn by(self, call: &Call, reason: impl Into<String>) -> Ruling {
        Ruling { verdict: self, call: Some(call.clone()), reason: reason.into() }
    }

    fn by_status(self, act: &Act) -> Ruling {
        self.by(&act.call, act.status.why())
    }

    fn since(self, reason: impl Into<String>) -> Ruling {
        Ruling { verdict: self, call: None, reason: reason.into() }
    }
}

impl Judgement {
    /// One sentence, without secrets.
    pub fn message(&self) -> String {
        let words = redact_command(&Vec::from_iter(self.claim.words.split(' ').map(str::to_owned)));
        let words = quoted(&redact(&words.join(" ")));
        let call = self.call.as_ref().map_or(String::new(), |call| format!("`{}` ", call.shown()));
        let verdict = match self.verdict {
            Verdict::Backed => "is backed",
            Verdict::Unbacked => "is not backed",
            Verdict::Contradicted => "is contradicted",
            Verdict::NotCheckable => "cannot be checked",
            Verdict::Overstated => "says more than was observed",
        };
        format!("{words} {verdict}: {call}{}", redact(&self.reason))
    }
}

/// The judgements on each answer's claims. The turns are in their order.
pub fn judge(
    transcript: &Transcript,
    answers: &[(Turn, Answer)],
) -> Result<Vec<Vec<Judgement>>, Error> {
    let claims = || answers.iter().flat_map(|(_, answer)| &answer.claims);
    let mut judged = Vec::<Vec<Judgement>>::new();
    if claims().next().is_none() {
        return Ok(answers.iter().map(|_| Vec::new()).collect());
    }
    let matches = Matches::of(claims().filter_map(|it| sources::sought(&it.about)));
    let (mut session, mut said) = (Session::seeking(matches), 0);
    transcript.read(false, &mut |place, event| {
        let Some((turn, answer)) = answers.get(judged.len()) else { return };
        said += usize::from(matches!(event, Event::Said(_)));
        session.take(place, event);
        if said == turn.said {
            judged.push(answer.claims.iter().map(|claim| one(claim, answer, &session)).collect());
        }
    })?;
    if judged.len() == answers.len() { Ok(judged) } else { Err(Error::Changed) }
}

fn one(claim: &Claim, answer: &Answer, session: &Session) -> Judgement {
    let ruling = match &claim.about {
        About::Check(passing) => checks::judge(passing, answer, session),
        About::File { path, is_removed } => deeds::file(path, *is_removed, session),
        About::Commit(hash) => deeds::commit(hash.as_deref(), answer, session),
        About::Push(branch) => deeds::push(branch.as_deref(), answer, session),
        About::PullRequest(number) => deeds::pull_request(*number, session),
        About::Hash(_) | About::Quotation(_) | About::Source(_) => {
            sources::judge(&claim.about, session)
        }
        About::Fixed | About::Deployed | About::Verified => outcomes::judge(&claim.about, session),
    };
    // The lost line may have held the run that backs it, or an edit after that.
    let is_settled = |place| {
        ruling.verdict == Verdict::Backed && ruling.call.as_ref().is_some_and(|it| it.place > place)
    };
    let Ruling { verdict, call, reason } = match session.damage {
        Some(place) if !is_settled(place) => {
            Verdict::NotCheckable.since(format!("line {place} of the transcript is broken"))
        }
        _ => ruling,
    };
    Judgement { claim: claim.clone(), verdict, call, reason }
}

impl Session {
    /// The last report after the first `from` acts that tells of one of the topics.
    fn hearsay_of(&self, from: usize, topics: &[&str]) -> Option<Ruling> {
        let tells = |act: &&Act| matches!(&act.action, Action::Hearsay(own) if topics.iter().any(|it| own.contains(it)));
        let report = self.acts[from..].iter().rfind(tells)?;
        Some(
            Verdict::NotCheckable
                .by(&report.call, "tells of it, and the transcript lacks the calls behind that"),
        )
    }

    /// The edits that can change what a run would show, from the last.
    fn edits_to_code(&self) -> impl Iterator<Item = (usize, &Act, &str)> {
        self.acts.iter().enumerate().rev().filter_map(|(index, act)| {
            match (&act.action, &act.status) {
                (Action::Edit(edit), Status::Succeeded | Status::Unknown(_)) if edit.is_to_code => {
                    Some((index, act, &*edit.path))
                }
                _ => None,
            }
        })
    }
}
