//! The commands that write records. Each observes first, and takes the lock only to read and write.

mod add;
mod amend;
mod capture;
mod extracted;
mod ids;
mod receipt;
mod refresh;
mod request;
mod stamp;
mod unchanged;

use checks::Record;
use diagnostics::Rule;
use record::FormatVersion;
use record::json::Problem;
use time::OffsetDateTime;

pub use self::add::{add, revise};
pub use self::amend::{attach, retract};
pub use self::extracted::{Corroboration, ExtractedValue, record_extracted};
pub use self::receipt::Receipt;
pub use self::refresh::refresh;
pub use self::request::{Bearing, CaptureOptions, Claim, ClaimOptions, NewClaim, Refresh};
use crate::policy::{Policy, Setting};
use crate::support::Excerpts;
use crate::{Error, Workspace, claims, lineage};

/// The clock as it is written. No flag sets it.
fn timestamp() -> String {
    record::format_timestamp(OffsetDateTime::now_utc())
}

/// Derives what follows from a record's items, and says why it has the state that it now has.
fn derive_state(record: &mut Record<'_>) -> &'static str {
    lineage::keep_one_origin_per_group(record);
    record.format_version = FormatVersion::LATEST;
    let (state, why) = record.earned(OffsetDateTime::now_utc());
    record.state = state;
    why
}

/// What `onrecord check` will say of the record without opening a source again.
fn warnings(record: &Record<'_>, seen: &Excerpts<'_>, workspace: &Workspace) -> Vec<String> {
    let mut problems = claims::structural_problems(record, "".as_ref(), OffsetDateTime::now_utc());
    claims::judge(record, seen, workspace, &mut problems);
    let policy = (!problems.is_empty()).then(|| Policy::of(workspace).ok()).flatten();
    let note = |(rule, problem): (&Rule, Problem)| {
        let fails =
            matches!(policy.as_ref().and_then(|it| it.setting(rule.id)), Some(Setting::Fail));
        let effect = if fails { "; under the policy, check fails on this" } else { "" };
        format!("{}{effect} [{}]", problem.message, rule.id)
    };
    problems.into_iter().map(note).collect()
}

fn in_force(record: &Record<'_>) -> Result<(), Error> {
    match &record.retracted {
        Some(retraction) => Err(Error::Retracted {
            id: record.claim_id.to_string(),
            reason: retraction.reason.clone(),
        }),
        None => Ok(()),
    }
}
