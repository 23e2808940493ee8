//! `--base`: what has been done to the records since the merge base, matched by id.

mod base;
mod compare;
mod contrary;
mod limits;
mod policy;
pub(crate) mod rules;
mod state;
pub(crate) mod test_counts;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use checks::Record;
use diagnostics::Finding;
use diagnostics::wording::quoted;

pub(crate) use self::base::Base;
pub(crate) use self::compare::Comparison;
pub(crate) use self::policy::policy_for;
use self::rules::RECORD_DELETED;

/// The records of the base. One that was malformed there vouched for nothing, and is left out.
pub(crate) struct History<'b> {
    /// With every file that had the id, since a link gives one record several.
    by_id: BTreeMap<String, (Record<'b>, Vec<&'b Path>)>,
}

impl<'b> History<'b> {
    pub(crate) fn of(base: &'b Base) -> Self {
        let mut by_id = BTreeMap::new();
        for (record, file) in base
            .records
            .iter()
            .filter_map(|stored| Some((Record::parse(&stored.text)?, &*stored.file)))
        {
            by_id.entry(record.claim_id.to_string()).or_insert((record, Vec::new())).1.push(file);
        }
        Self { by_id }
    }

    pub(crate) fn record(&self, id: &str) -> Option<&Record<'b>> {
        self.by_id.get(id).map(|(record, _)| record)
    }

    /// The records that lay in `places`, and whose ids are no longer `present`.
    pub(crate) fn deleted(
        &self,
        places: &[PathBuf],
        present: &HashSet<&str>,
    ) -> Vec<(&'b Path, &Record<'b>)> {
        let is_named = |file: &&Path| places.iter().any(|place| file.starts_with(place));
        let gone = self.by_id.values().filter(|(record, _)| !present.contains(&*record.claim_id));
        gone.filter_map(|(record, files)| Some((files.iter().copied().find(is_named)?, record)))
            .collect()
    }
}

/// The finding on a record that is gone, unless it had been retracted.
pub(crate) fn deletion(file: &Path, record: &Record<'_>) -> Option<Finding> {
    let message = format!("it was deleted, and said {} ({})", quoted(&record.claim), record.state);
    record.retracted.is_none().then(|| Finding {
        subject: Some(record.claim_id.to_string()),
        ..Finding::in_file(&RECORD_DELETED, file, message)
    })
}
