//! What a reader is given. No model writes it: each line is a claim's value in a fixed frame.

mod card;
mod findings;
mod research;

use std::collections::BTreeMap;

use diagnostics::format::template::Markup;
use ledger::{Day, Moment};
use serde::Serialize;

use self::findings::Findings;
use crate::claim::Claim;
use crate::meeting::Meeting;
use crate::rejection::Rejection;
use crate::snapshot::{Note, Source};
use crate::subject::Subject;
use crate::{Error, Result, Snapshot};

const NOTICE: &str = "For the stated purpose only. This brief reports what public sources said, and does not \
                      vouch for them. Do not use it to profile anyone's private life.";

#[derive(Debug, Serialize)]
pub(crate) struct Brief {
    #[serde(flatten)]
    pub(crate) subject: Subject,
    pub(crate) purpose: String,
    pub(crate) context: Meeting,
    pub(crate) snapshot: u32,
    pub(crate) taken: Moment,
    pub(crate) current_until: Option<Day>,
    pub(crate) is_stale: bool,
    /// The dates and the context, in words.
    pub(crate) dateline: String,
    /// That it is stale.
    pub(crate) warning: Option<String>,
    pub(crate) one_line: Line,
    pub(crate) sections: Vec<Section>,
    pub(crate) sources: Vec<Reference>,
    claims: Vec<Judged>,
    notes: Vec<Note>,
    rejected: BTreeMap<Rejection, u64>,
    pub(crate) notice: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Topic {
    Why,
    Facts,
    Recent,
    Contested,
    Unconfirmed,
    Risks,
    Questions,
    Notes,
}

#[derive(Debug, Serialize)]
pub(crate) struct Section {
    pub(crate) topic: Topic,
    pub(crate) heading: &'static str,
    pub(crate) lines: Vec<Line>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Line {
    pub(crate) label: String,
    pub(crate) text: String,
    /// Empty only where the line is the user's own, a question, or about the research itself.
    pub(crate) cites: Vec<usize>,
    pub(crate) remark: Option<String>,
}

impl Line {
    fn uncited(label: impl ToString, text: impl Into<String>) -> Self {
        Self { label: label.to_string(), text: text.into(), cites: Vec::new(), remark: None }
    }

    /// As " [1][2]".
    pub(crate) fn marks(&self) -> String {
        let marks = String::from_iter(self.cites.iter().map(|number| format!("[{number}]")));
        if marks.is_empty() { marks } else { format!(" {marks}") }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Reference {
    pub(crate) number: usize,
    #[serde(flatten)]
    pub(crate) source: Source,
    /// Its rank, its dates and its origin, in words.
    pub(crate) particulars: String,
    pub(crate) quotations: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Judged {
    #[serde(flatten)]
    claim: Claim,
    standing: findings::Standing,
}

impl Brief {
    /// `now` decides only whether it is stale.
    pub(crate) fn of(snapshot: &Snapshot, now: &Moment) -> Self {
        let (plan, findings) = (&snapshot.plan, Findings::of(snapshot));
        let questions = (1..)
            .zip(plan.context.questions())
            .map(|(at, it)| Line::uncited(format!("Question {at}"), it));
        let why = plan.note.iter().map(|note| Line::uncited("Your own note", note));
        let or_none = |lines: Vec<Line>, what: &str| {
            if lines.is_empty() { vec![research::none_found(snapshot, what)] } else { lines }
        };
        let recent = format!("dated item of the last {} days", plan.recent_days);
        let risks = findings.risks().into_iter().chain(research::gaps(snapshot));
        let sections = [
            (Topic::Why, "Why it matters", why.collect()),
            (Topic::Facts, "Facts", or_none(findings.facts(), "confirmed fact")),
            (Topic::Recent, "Recent", or_none(findings.recent(), &recent)),
            (Topic::Contested, "Contested", findings.contested()),
            (Topic::Unconfirmed, "Unconfirmed", findings.unconfirmed()),
            (Topic::Risks, plan.context.risk_heading(), or_none(risks.collect(), "sign of risk")),
            (Topic::Questions, "Questions to ask", questions.collect()),
            (Topic::Notes, "Notes on the research", research::notes(snapshot)),
        ];
        let sections = sections.map(|(topic, heading, lines)| Section { topic, heading, lines });
        let (current_until, is_stale) = (snapshot.current_until(), snapshot.is_stale(now));
        let until =
            current_until.as_ref().map(|day| format!(" · current until {day}")).unwrap_or_default();
        let warning = current_until.as_ref().filter(|_| is_stale);
        Self {
            subject: plan.subject.clone(),
            purpose: plan.purpose.clone(),
            context: plan.context,
            snapshot: snapshot.number,
            taken: snapshot.taken.clone(),
            dateline: format!(
                "Snapshot {} of {}{until} · {} context",
                snapshot.number,
                snapshot.taken.day(),
                plan.context.name()
            ),
            warning: warning.map(|day| {
                format!(
                    "This brief is stale: its retention ended on {day}. Refresh it, or forget it."
                )
            }),
            current_until,
            is_stale,
            one_line: findings.one_line(),
            sections: sections.into_iter().filter(|it| !it.lines.is_empty()).collect(),
            sources: (1..)
                .zip(&snapshot.sources)
                .map(|(number, it)| Reference::of(number, it, snapshot))
                .collect(),
            claims: findings
                .standings()
                .map(|(claim, standing)| Judged { claim: claim.clone(), standing })
                .collect(),
            notes: snapshot.notes.clone(),
            rejected: snapshot.rejected.clone(),
            notice: NOTICE,
        }
    }

    pub(crate) fn render(&self, markup: Markup) -> Result<String> {
        let template = match markup {
            Markup::Markdown => include_str!("../../templates/brief.md"),
            Markup::Html => include_str!("../../templates/brief.html"),
        };
        markup.fill(template, self).map_err(Error::unable)
    }
}

impl Reference {
    fn of(number: usize, source: &Source, snapshot: &Snapshot) -> Self {
        let mut quotations = Vec::<String>::new();
        for claim in snapshot.claims.iter().filter(|it| it.source == number) {
            if !quotations.iter().any(|known| known.contains(&claim.quote)) {
                quotations.retain(|known| !claim.quote.contains(known));
                quotations.push(claim.quote.clone());
            }
        }
        let origin = (source.origin != number)
            .then(|| format!(", one origin with source {}", source.origin));
        Self {
            number,
            source: source.clone(),
            particulars: source.particulars() + &origin.unwrap_or_default(),
            quotations,
        }
    }
}
