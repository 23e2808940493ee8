//! What changed between two snapshots.

use ledger::Moment;
use serde::Serialize;
use url::Url;

use crate::Snapshot;
use crate::agreement::{Statement, statements};
use crate::claim::Predicate;
use crate::snapshot::Note;

#[derive(Debug, Serialize)]
pub(crate) struct Diff {
    pub name: String,
    /// `None` if there is only one snapshot, all of which is then new.
    pub from: Option<Mark>,
    pub to: Mark,
    pub new: Vec<QuotedValue>,
    pub changed: Vec<Change>,
    pub no_longer_said: Vec<QuotedValue>,
    /// Its sources were not read, which shows nothing.
    pub not_checked: Vec<QuotedValue>,
    /// What could not be read for the later one.
    pub failures: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Mark {
    pub snapshot: u32,
    pub taken: Moment,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct QuotedValue {
    pub predicate: Predicate,
    pub value: String,
    pub is_contested: bool,
    /// Those that say it in only one of the two snapshots.
    pub sources: Vec<Url>,
    /// No source of the other snapshot says it.
    #[serde(skip)]
    is_alone: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Change {
    pub was: QuotedValue,
    pub is: QuotedValue,
}

impl QuotedValue {
    /// What a source says in `this`, and does not in `other`.
    fn only_in(this: Option<&Snapshot>, other: Option<&Snapshot>) -> Vec<Self> {
        let (own, others) = (cited(this), cited(other));
        let said = own.into_iter().map(|(it, mut sources)| {
            let same =
                others.iter().filter(|(other, _)| it.is_same_as(other) || other.is_same_as(&it));
            let stayed = Vec::from_iter(same.flat_map(|(_, sources)| sources));
            sources.retain(|url| !stayed.contains(&url));
            Self {
                predicate: it.predicate,
                value: it.value().to_owned(),
                is_contested: it.is_contested,
                sources,
                is_alone: stayed.is_empty(),
            }
        });
        said.filter(|it| !it.sources.is_empty()).collect()
    }

    fn could_replace(&self, other: &Self) -> bool {
        self.predicate == other.predicate
            && (self.predicate.has_one_value() || self.predicate.is_of_a_record())
    }

    fn line(&self) -> String {
        let (sources, remark) = (
            Vec::from_iter(self.sources.iter().map(Url::as_str)),
            if self.is_contested { ", contested" } else { "" },
        );
        format!("{}{remark} ({})", self.value, sources.join(", "))
    }
}

fn cited(snapshot: Option<&Snapshot>) -> Vec<(Statement<'_>, Vec<Url>)> {
    let Some(snapshot) = snapshot else { return Vec::new() };
    let urls = |it: &Statement<'_>| {
        it.cites().into_iter().map(|number| snapshot.sources[number - 1].url.clone()).collect()
    };
    statements(snapshot).into_iter().map(|it| (it.clone(), urls(&it))).collect()
}

impl Diff {
    pub(crate) fn between(old: Option<&Snapshot>, new: &Snapshot) -> Self {
        let mark = |it: &Snapshot| Mark { snapshot: it.number, taken: it.taken.clone() };
        let (came, mut replacing) = (QuotedValue::only_in(Some(new), old), Vec::new());
        let (mut changed, mut no_longer_said, mut not_checked) =
            (Vec::new(), Vec::new(), Vec::new());
        // Events and the latest repositories pass out of view, and nobody has taken them back.
        let is_lasting =
            |it: &QuotedValue| !it.predicate.is_event() && it.predicate != Predicate::Repository;
        for was in QuotedValue::only_in(old, Some(new)).into_iter().filter(is_lasting) {
            let is_examined = was.sources.iter().all(|url| new.has_examined(url));
            // A page that changes its word is news, even while an old article repeats what it said.
            let on_its_page = came.iter().position(|it| {
                it.could_replace(&was) && it.sources.iter().any(|url| was.sources.contains(url))
            });
            let elsewhere = || {
                came.iter().position(|it| {
                    it.could_replace(&was) && it.is_alone && was.is_alone && is_examined
                })
            };
            match on_its_page.or_else(elsewhere) {
                Some(at) => {
                    replacing.push(at);
                    changed.push(Change { was, is: came[at].clone() });
                }
                None if !was.is_alone => {}
                None if is_examined => no_longer_said.push(was),
                None => not_checked.push(was),
            }
        }
        let carried = QuotedValue::only_in(Some(new), None).into_iter().filter(is_lasting);
        not_checked
            .extend(carried.filter(|it| !it.sources.iter().any(|url| new.has_examined(url))));
        let added =
            came.into_iter().enumerate().filter(|(at, it)| it.is_alone && !replacing.contains(at));
        let failures = new.failures().map(Note::line).collect();
        let name = new.plan.subject.name.clone();
        Self {
            name,
            from: old.map(mark),
            to: mark(new),
            new: added.map(|(_, it)| it).collect(),
            changed,
            no_longer_said,
            not_checked,
            failures,
        }
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let when = |it: &Mark| format!("snapshot {} of {}", it.snapshot, it.taken.day());
        let Some(from) = &self.from else {
            return vec![format!(
                "{}: {} is the first, so there is nothing to compare it with",
                self.name,
                when(&self.to)
            )];
        };
        let each = |all: &[QuotedValue]| {
            Vec::from_iter(
                all.iter().map(|it| format!("  {}: {}", it.predicate.label(), it.line())),
            )
        };
        let changes = self.changed.iter().map(|it| {
            format!("  {}: {} → {}", it.is.predicate.label(), it.was.line(), it.is.line())
        });
        let parts = [
            ("New", each(&self.new)),
            ("Changed", changes.collect()),
            ("No longer said", each(&self.no_longer_said)),
            ("Not checked again, since a source was not read", each(&self.not_checked)),
            ("Not read", self.failures.iter().map(|it| format!("  {it}")).collect()),
        ];
        let parts = parts.into_iter().filter(|(_, lines)| !lines.is_empty());
        let body = Vec::from_iter(
            parts.flat_map(|(heading, lines)| [vec![heading.to_owned()], lines].concat()),
        );
        let verdict = if body.is_empty() { ": no change" } else { "" };
        [vec![format!("{}, from {} to {}{verdict}", self.name, when(from), when(&self.to))], body]
            .concat()
    }
}
