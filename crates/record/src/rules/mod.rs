//! The rules across a record's members, in two tables. They do no I/O: the clock is passed in.

mod state;
mod strict;
mod t3;
#[cfg(test)]
mod tests;

use std::marker::PhantomData;
use std::path::Path;
use std::time::Duration;

use diagnostics::Rule;
use diagnostics::wording::quoted;
use time::OffsetDateTime;

pub use self::strict::OLD_OBSERVATION;
use crate::json::Problem;
use crate::model::{Item, Record, State, StoredCheck, Tier};
use crate::timestamp::parse_timestamp;

/// How far ahead of our clock another machine's may be.
const CLOCK_SKEW: Duration = Duration::from_secs(5 * 60);

type Row<C> = (&'static Rule, fn(&RuleInput<'_, C>, &mut Vec<Problem>));

/// The rules for records that store checks of the type `C`.
pub(crate) struct Tables<C>(PhantomData<C>);

impl<C: StoredCheck> Tables<C> {
    pub(crate) const BASE: &[Row<C>] = &[
        (&state::BLANK_TEXT, state::blank_text),
        (&state::MISSING_SCOPE, state::missing_scope),
        (&state::MISSING_EVIDENCE, state::missing_evidence),
        (&state::CONTRARY_EVIDENCE, state::contrary_evidence),
        (&state::TAINTED_EVIDENCE, state::tainted_evidence),
        (&state::ABSENCE_FROM_FAILURE, state::absence_from_failure),
        (&t3::UNFIT_SUPPORT, t3::unfit_support),
        (&t3::MISSING_PROVENANCE, t3::missing_provenance),
        (&t3::NO_INDEPENDENT_ORIGIN, t3::no_independent_origin),
        (&t3::REPEATED_ORIGIN, t3::repeated_origin),
        (&t3::NOT_CURRENT, t3::not_current),
    ];

    pub(crate) const STRICT: &[Row<C>] = &[
        (&strict::RESPELT_ORIGIN, strict::respelt_origin),
        (&strict::HEARSAY, strict::hearsay),
        (&strict::OVERSTATED_STATE, strict::overstated_state),
        (&strict::HIDDEN_CONFLICT, strict::hidden_conflict),
        (&strict::DOUBTFUL_SUPPORT, strict::doubtful_support),
        (&strict::BAD_TIMESTAMP, strict::bad_timestamp),
        (&strict::OLD_OBSERVATION, strict::old_observation),
        (&strict::TIER_TOO_LOW, strict::tier_too_low),
    ];
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub now: OffsetDateTime,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug)]
pub enum Mode {
    /// The rules that apply without `--strict`.
    Compatible,
    /// All that the protocol demands.
    Strict { max_age: Duration },
}

impl<C: StoredCheck> Record<'_, C> {
    /// The rules that this record, which is stored in `file`, breaks.
    pub fn problems(&self, file: &Path, settings: Settings) -> Vec<(&'static Rule, Problem)> {
        RuleInput::new(self, file, settings).problems()
    }

    /// The state that the evidence earns, and why.
    pub fn earned(&self, now: OffsetDateTime) -> (State, &'static str) {
        RuleInput::new(self, Path::new(""), Settings { now, mode: Mode::Compatible }).earned()
    }
}

/// What a rule may look at.
pub(crate) struct RuleInput<'a, C> {
    record: &'a Record<'a, C>,
    /// The record's own state, except while asking what a stronger one would demand.
    claimed: State,
    file: &'a Path,
    settings: Settings,
}

impl<'a, C: StoredCheck> RuleInput<'a, C> {
    fn new(record: &'a Record<'a, C>, file: &'a Path, settings: Settings) -> Self {
        Self { record, claimed: record.state, file, settings }
    }

    fn problems(&self) -> Vec<(&'static Rule, Problem)> {
        let strict = match self.settings.mode {
            Mode::Compatible => &[],
            Mode::Strict { .. } => Tables::STRICT,
        };
        let (mut all, mut found) = (Vec::new(), Vec::new());
        for (rule, check) in Tables::BASE.iter().chain(strict) {
            check(self, &mut found);
            all.extend(found.drain(..).map(|problem| (*rule, problem)));
        }
        all
    }

    /// The state that the evidence earns, and why.
    fn earned(&self) -> (State, &'static str) {
        let record = self.record;
        let t3_rule_unmet =
            record.risk_tier == Tier::T3 && record.has(Item::supports) && !t3::would_pass(self);
        crate::state::derive(record, t3_rule_unmet)
    }

    /// What is wrong with `text` as the time of something that has happened.
    fn timestamp_fault(&self, text: &str) -> Option<String> {
        match parse_timestamp(text) {
            None => Some(format!("is {}, not a time such as 2026-01-05T10:00:00Z", quoted(text))),
            Some(time) if time - self.settings.now > CLOCK_SKEW => {
                Some("lies in the future".to_owned())
            }
            Some(_) => None,
        }
    }
}

/// A problem with a member of the record. `fault` completes a sentence about it.
fn at(member: &str, fault: impl std::fmt::Display) -> Problem {
    Problem::new(format!("/{member}"), format!("{member} {fault}"))
}

/// A problem with a member of an evidence item.
fn at_item(index: usize, member: &str, fault: impl std::fmt::Display) -> Problem {
    Problem::new(
        format!("/evidence/{index}/{member}"),
        format!("evidence[{index}].{member} {fault}"),
    )
}
