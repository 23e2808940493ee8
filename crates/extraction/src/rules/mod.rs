//! The rules beyond the schema, in one table for each concern. They do no I/O.

mod arithmetic;
mod figures;
mod free_text;
mod grounds;
mod qr;
mod roles;
mod values;
mod warnings;

use diagnostics::Rule;
use record::json::Problem;
use serde_json::Value;

pub(crate) use self::grounds::NOT_GROUNDED;
pub(crate) use self::qr::UNDECLARED_CONFLICT;
pub(crate) use self::roles::MISPLACED_VALUE;
use crate::contract::Extraction;
use crate::einvoice::{self, Difference};
use crate::field::Field;
use crate::grounding::{Ground, ground};
use crate::placement::{Placement, place};
use crate::qr::{Comparison, compare};
use crate::source_file::Sources;

type Row = (&'static Rule, fn(&RuleInput<'_>, &mut Vec<Problem>));

static TABLES: [&[Row]; 8] = [
    values::TABLE,
    warnings::TABLE,
    free_text::TABLE,
    arithmetic::TABLE,
    qr::TABLE,
    grounds::TABLE,
    roles::TABLE,
    figures::TABLE,
];

/// The warnings that `--strict` makes failures.
pub(crate) static STRICT: [&Rule; 3] =
    [&NOT_GROUNDED, &MISPLACED_VALUE, &figures::DOCUMENT_ADDS_UP];

pub(crate) fn all() -> Vec<&'static Rule> {
    TABLES.into_iter().flatten().map(|row| row.0).collect()
}

/// What a rule may look at.
pub(crate) struct RuleInput<'a> {
    pub(crate) extraction: &'a Extraction,
    json: &'a Value,
    pub(crate) evidence: &'a Sources,
    pub(crate) fields: Vec<Field<'a>>,
    pub(crate) comparisons: Vec<Comparison>,
    pub(crate) grounds: Vec<(Field<'a>, Ground)>,
    /// From the electronic invoice.
    differences: Vec<Difference>,
    placements: Vec<(&'static str, Placement)>,
}

impl<'a> RuleInput<'a> {
    pub(crate) fn new(extraction: &'a Extraction, json: &'a Value, evidence: &'a Sources) -> Self {
        let fields = extraction.fields();
        let comparisons = evidence.qr().map(|qr| compare(extraction, qr)).unwrap_or_default();
        let (agreeing, differences) = evidence
            .e_invoice()
            .map(|it| einvoice::compare(extraction, &fields, it))
            .unwrap_or_default();
        let grounds = ground(extraction, &fields, &comparisons, &agreeing, evidence);
        let is_witnessed = |path: &str| {
            agreeing.contains(path) || comparisons.iter().any(|it| it.agrees && it.path == path)
        };
        let placements = evidence
            .document
            .as_ref()
            .map(|it| place(extraction, &fields, &it.page, is_witnessed))
            .unwrap_or_default();
        Self { extraction, json, evidence, fields, comparisons, grounds, differences, placements }
    }

    pub(crate) fn problems(&self) -> Vec<(&'static Rule, Problem)> {
        let (mut all, mut found) = (Vec::new(), Vec::new());
        for (rule, check) in TABLES.into_iter().flatten() {
            check(self, &mut found);
            all.extend(found.drain(..).map(|problem| (*rule, problem)));
        }
        all
    }
}
