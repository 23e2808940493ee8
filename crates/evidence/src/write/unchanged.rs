//! Whether a refreshed record is worth writing. New dates alone would make two branches that
//! refresh one record conflict.

use checks::{Item, Reads, Record, Target};

use crate::policy::Policy;
use crate::recheck::stored::is_like_line;

pub(super) fn needs_writing<'a>(old: &Record<'a>, new: &Record<'a>, policy: &Policy) -> bool {
    // `check` observes a file anew, so the policy's ages bear only on other evidence.
    let is_file = |item: &Item<'_>| {
        item.check
            .as_deref()
            .is_some_and(|it| matches!(it.target(), Target::Path(_)) && !it.is_redacted())
    };
    let has_age_limit = new.is_current_t3()
        || new.has(|item| item.ttl_seconds.is_some())
        || (policy.max_age(new).is_some() && new.has(|item| !is_file(item)));

    let mut backdated = Record { observation_time: old.observation_time.clone(), ..new.clone() };
    backdated.evidence.iter_mut().zip(&old.evidence).for_each(|(new, old)| backdate(new, old));
    has_age_limit || backdated != *old
}

/// Gives `new` what `old` has of all that differs between two looks at the same fact.
fn backdate<'a>(new: &mut Item<'a>, old: &Item<'a>) {
    new.retrieved_at.clone_from(&old.retrieved_at);
    new.commit.clone_from(&old.commit);
    new.source_identity.clone_from(&old.source_identity);
    new.verifier.clone_from(&old.verifier);
    let is_output = new.check.as_deref().is_some_and(|it| it.properties().reads == Reads::Output);
    if is_output
        && old.context.is_some()
        && is_like_line(new.context.as_deref(), old.context.as_deref())
    {
        new.context.clone_from(&old.context);
    }
}
