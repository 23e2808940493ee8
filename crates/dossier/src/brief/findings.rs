//! The lines that are about the entity. Each is made from a statement, and cites its sources.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use ledger::Day;
use serde::Serialize;

use super::Line;
use crate::agreement::{Statement, statements};
use crate::claim::{Claim, Predicate};
use crate::{Snapshot, words};

/// These keep a brief to about two pages. The quotations and the JSON have everything.
const MOST_OF_A_KIND: usize = 4;
const MOST_RECENT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Standing {
    /// By a registry, by the entity itself, or by two origins.
    Confirmed,
    Unconfirmed,
    Contested,
}

pub(super) struct Findings<'s> {
    snapshot: &'s Snapshot,
    statements: Vec<Statement<'s>>,
}

impl<'s> Findings<'s> {
    pub(super) fn of(snapshot: &'s Snapshot) -> Self {
        Self { snapshot, statements: statements(snapshot) }
    }

    fn standing(&self, statement: &Statement<'_>) -> Standing {
        match (statement.is_contested, statement.is_confirmed(self.snapshot)) {
            (true, _) => Standing::Contested,
            (false, true) => Standing::Confirmed,
            (false, false) => Standing::Unconfirmed,
        }
    }

    pub(super) fn standings(&self) -> impl Iterator<Item = (&'s Claim, Standing)> {
        self.statements
            .iter()
            .flat_map(|it| it.claims.iter().map(|&claim| (claim, self.standing(it))))
    }

    fn recent_day(&self, statement: &Statement<'s>) -> Option<&'s Day> {
        let first = self.snapshot.taken.days_later(-i64::from(self.snapshot.plan.recent_days));
        statement.date().filter(|day| Some(*day) >= first.as_ref())
    }

    /// Those of one standing, but for the recent.
    fn lasting(&self, standing: Standing) -> Vec<&Statement<'s>> {
        self.statements
            .iter()
            .filter(|it| self.standing(it) == standing && self.recent_day(it).is_none())
            .collect()
    }

    pub(super) fn one_line(&self) -> Line {
        let confirmed = self.lasting(Standing::Confirmed);
        let first = |predicate| confirmed.iter().copied().find(|it| it.predicate == predicate);
        let frames = [
            (first(Predicate::Status).filter(|it| is_adverse(it)), "listed as ", ""),
            (first(Predicate::Role).filter(|_| self.snapshot.plan.subject.is_person), "", ""),
            (first(Predicate::Product), "offers ", ""),
            (first(Predicate::Hq), "based in ", ""),
            (first(Predicate::Founded), "founded ", ""),
            (first(Predicate::Employees), "", " employees"),
            (first(Predicate::Ceo), "led by ", ""),
        ];
        let mut parts = Vec::from_iter(
            frames.into_iter().filter_map(|(it, before, after)| Some((it?, before, after))),
        );
        if parts.is_empty() {
            parts.extend(first(Predicate::RegisteredName).map(|it| (it, "registered as ", "")));
        }
        let text = Vec::from_iter(
            parts.iter().map(|(it, before, after)| format!("{before}{}{after}", it.value())),
        )
        .join("; ");
        let mut letters = text.chars();
        match letters.next() {
            Some(initial) => Line {
                cites: cites(parts.iter().map(|it| it.0)),
                ..Line::uncited(
                    "In one line",
                    format!(
                        "{}{}.",
                        initial.to_uppercase(),
                        letters.as_str().trim_end_matches('.')
                    ),
                )
            },
            None => Line::uncited("In one line", "Too little is confirmed to sum it up."),
        }
    }

    pub(super) fn facts(&self) -> Vec<Line> {
        self.by_kind(Standing::Confirmed, |it| {
            let day = it.date().map(|day| format!("of {day}"));
            [Some(self.basis(it)), day].into_iter().flatten().collect::<Vec<_>>().join(", ")
        })
    }

    pub(super) fn unconfirmed(&self) -> Vec<Line> {
        self.by_kind(Standing::Unconfirmed, |it| format!("one origin: {}", self.best_source(it)))
    }

    /// Every side is printed, the highest in rank first.
    pub(super) fn contested(&self) -> Vec<Line> {
        let side = |it: &Statement<'_>| line(it, format!("contested: {}", self.best_source(it)));
        self.lasting(Standing::Contested).into_iter().map(side).collect()
    }

    pub(super) fn recent(&self) -> Vec<Line> {
        let mut events =
            Vec::from_iter(self.statements.iter().filter(|it| self.recent_day(it).is_some()));
        events.sort_by_key(|it| Reverse(it.date()));
        capped(&events, MOST_RECENT, "Earlier", |it| {
            let is_confirmed = it.is_confirmed(self.snapshot);
            let line = line(
                it,
                if is_confirmed { self.basis(it) } else { "unconfirmed: one origin".to_owned() },
            );
            let text = if it.predicate == Predicate::Filing {
                format!("Filed form {}", line.text)
            } else {
                line.text
            };
            Line { label: it.date().map_or(line.label, Day::to_string), text, ..line }
        })
    }

    /// Whose record it is, what that holds against it, and what is in dispute.
    pub(super) fn risks(&self) -> Vec<Line> {
        let adverse = self.statements.iter().filter(|it| is_adverse(it)).map(|it| {
            let text = match it.predicate {
                Predicate::Status => format!("Its status is {}.", it.value()),
                Predicate::Dissolved => format!("It ceased on {}.", it.value()),
                Predicate::AccountsOverdue => {
                    format!("Its accounts are overdue since {}.", it.value())
                }
                _ => format!("Its record shows {}.", it.value()),
            };
            Line { cites: it.cites(), ..Line::uncited("On the register", text) }
        });
        let subject = &self.snapshot.plan.subject;
        let names = self.statements.iter().filter(|it| it.predicate == Predicate::RegisteredName);
        let other_names = names.filter(|it| !subject.is_called(it.value())).map(|it| {
            let text = format!(
                "The record is that of “{}”. Check that it is the same entity.",
                it.value()
            );
            Line { cites: it.cites(), ..Line::uncited("Another name", text) }
        });
        let contested = self.lasting(Standing::Contested);
        let disputes = contested.chunk_by(|a, b| a.predicate == b.predicate).map(|sides| {
            let values =
                Vec::from_iter(sides.iter().map(|it| format!("“{}”", it.value()))).join(", ");
            let text =
                format!("{}: {values}. Ask before you repeat one.", sides[0].predicate.label());
            Line { cites: cites(sides.iter().copied()), ..Line::uncited("Sources disagree", text) }
        });
        other_names.chain(adverse).chain(disputes).collect()
    }

    fn by_kind(&self, standing: Standing, remark: impl Fn(&Statement<'_>) -> String) -> Vec<Line> {
        let all = self.lasting(standing);
        let kinds = all.chunk_by(|a, b| a.predicate == b.predicate);
        kinds
            .flat_map(|kind| {
                capped(kind, MOST_OF_A_KIND, kind[0].predicate.label(), |it| line(it, remark(it)))
            })
            .collect()
    }

    fn basis(&self, statement: &Statement<'_>) -> String {
        let rank = statement.rank(self.snapshot).name();
        let age = statement.carried_from(self.snapshot).map(|day| format!(", last read {day}"));
        let age = age.unwrap_or_default();
        match statement.origins(self.snapshot) {
            1 => format!("{rank}{age}"),
            origins => format!("{rank}, {origins} origins{age}"),
        }
    }

    fn best_source(&self, statement: &Statement<'_>) -> String {
        self.snapshot.source_of(statement.claims[0]).particulars()
    }
}

fn is_adverse(statement: &Statement<'_>) -> bool {
    match statement.predicate {
        Predicate::Status => {
            !words::is_among("active open registered", &words::key(statement.value()))
        }
        predicate => matches!(
            predicate,
            Predicate::Dissolved | Predicate::Insolvency | Predicate::AccountsOverdue
        ),
    }
}

fn line(statement: &Statement<'_>, remark: String) -> Line {
    Line {
        cites: statement.cites(),
        remark: Some(remark),
        ..Line::uncited(statement.predicate.label(), statement.value())
    }
}

fn cites<'a>(statements: impl Iterator<Item = &'a Statement<'a>>) -> Vec<usize> {
    BTreeSet::from_iter(statements.flat_map(Statement::cites)).into_iter().collect()
}

/// The first `most`, and a line under `label` that counts the rest.
fn capped<'s>(
    all: &[&Statement<'s>],
    most: usize,
    label: &str,
    line: impl Fn(&Statement<'s>) -> Line,
) -> Vec<Line> {
    let (shown, rest) = all.split_at(if all.len() > most + 1 { most } else { all.len() });
    let more = (!rest.is_empty()).then(|| Line {
        cites: cites(rest.iter().copied()),
        ..Line::uncited(label, format!("{} more are among the quotations.", rest.len()))
    });
    shown.iter().map(|it| line(it)).chain(more).collect()
}
