//! Whether what a check has read tries to give orders. It decides an item's `integrity`.
//!
//! Only the built-in signatures apply, so that every machine gives the same answer.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use checks::{Check, Item, Observation, Observer, Reads, Target};
use diagnostics::{Level, Rule};
use document::Document;
use record::Integrity;
use scanner::{Scan, Scanner, Severity};
use system::sandbox::slashed;
use text::Sha256;

pub static RULES: &[&Rule] = &[&CONTAMINATED, &SUSPECT];

pub static CONTAMINATED: Rule = Rule {
    id: "source-contaminated",
    level: Level::Failure,
    summary: "No source has come to scan as high or critical since its item was written.",
    reason: "A source that tries to steer its reader may have been written to mislead on this point too.",
    remedy: "`onrecord guard scan` it. Remove the passage, or find another source. If it only discusses attacks, \
             its owner can waive this rule for it in the policy.",
};

pub(crate) static SUSPECT: Rule = Rule {
    id: "source-suspect",
    level: Level::Note,
    summary: "A source that is labelled CLEAN_OBSERVED does not scan as low or medium.",
    reason: "Such signs are often innocent, so they fail nothing.",
    remedy: "`onrecord guard scan` it. `onrecord refresh` labels it SUSPECT.",
};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{name} could not be screened: {cause}")]
pub(crate) struct Unscreened {
    name: String,
    #[source]
    cause: Arc<checks::Error>,
}

/// The label of evidence from a source that scans so.
pub fn integrity(severity: Severity) -> Integrity {
    match severity {
        Severity::Info => Integrity::Clean,
        Severity::Low | Severity::Medium => Integrity::Suspect,
        Severity::High | Severity::Critical => Integrity::Contaminated,
    }
}

/// The worst passage of a source, from low up.
#[derive(Clone, Debug)]
pub struct Threat {
    pub(crate) severity: Severity,
    /// A file from the root, a URL or a command.
    pub source: String,
    signs: String,
}

impl Threat {
    pub fn integrity(&self) -> Integrity {
        integrity(self.severity)
    }

    /// The rule that it breaks, unless `item` already owns up to it.
    pub fn broken_rule(&self, item: &Item<'_>) -> Option<&'static Rule> {
        match (self.integrity(), item.integrity) {
            (_, Integrity::Contaminated) => None,
            (Integrity::Contaminated, _) => Some(&CONTAMINATED),
            (_, label) => (label == Integrity::Clean).then_some(&SUSPECT),
        }
    }

    /// It never repeats the source's words, since an agent may be reading.
    pub fn sentence(&self) -> String {
        format!(
            "{} scans as {} ({})",
            diagnostics::wording::shortened(&self.source, 120),
            self.severity,
            self.signs
        )
    }
}

/// A severity and its signs.
type Worst = Option<(Severity, String)>;

/// What was found in each source, by its name and digest, since many records share a source.
#[derive(Debug, Default)]
pub(crate) struct ScanCache(Mutex<HashMap<(String, Option<Sha256>), Worst>>);

impl ScanCache {
    fn threat_in(
        &self,
        source: String,
        digest: Option<Sha256>,
        observer: &Observer,
    ) -> Result<Option<Threat>, Unscreened> {
        let (key, memory) =
            ((source.clone(), digest), || self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let known = memory().get(&key).cloned();
        let worst = known.map_or_else(|| reread(&source, observer), Ok)?;
        memory().insert(key, worst.clone());
        Ok(threat(worst, source))
    }
}

/// `Ok(None)` also for a check that takes no words from its source, such as a count or a digest.
pub(crate) fn observation(
    check: &Check,
    observation: &Observation,
    observer: &Observer,
    cache: &ScanCache,
) -> Result<Option<Threat>, Unscreened> {
    let matches = &observation.matches;
    match (check.properties().reads, check.target()) {
        (Reads::Nothing, _) => Ok(None),
        (Reads::Source, Target::Path(path)) => file(path, observer, cache),
        (Reads::Source, _) => cache.threat_in(check.source(), matches.digest.clone(), observer),
        (Reads::MatchedFile, _) => {
            let matched =
                matches.found.first().and_then(|first| first.place.as_ref()?.file.as_deref());
            matched.map_or(Ok(None), |matched| file(Path::new(matched), observer, cache))
        }
        (Reads::Output, _) => {
            Ok(matches.searched.as_deref().and_then(|output| text(output, check.source())))
        }
    }
}

pub(crate) fn file(
    path: &Path,
    observer: &Observer,
    cache: &ScanCache,
) -> Result<Option<Threat>, Unscreened> {
    cache.threat_in(slashed(path), observer.digest(path), observer)
}

pub(crate) fn text(text: &str, source: String) -> Option<Threat> {
    threat(worst(&Scanner::built_in().scan(&Document::from_text(text.to_owned(), ""), &[])), source)
}

fn reread(source: &str, observer: &Observer) -> Result<Worst, Unscreened> {
    let (scanner, mut found) = (Scanner::built_in(), None);
    let read = observer.reread(source, &mut |content| {
        found = found.take().max(worst(&scanner.scan(content, &[])))
    });
    read.map(|()| found).map_err(|cause| Unscreened {
        name: scanner::secrets::redact(source).into_owned(),
        cause: cause.into(),
    })
}

fn worst(scan: &Scan<'_>) -> Worst {
    (scan.severity() > Severity::Info).then(|| (scan.severity(), scan.signs().join(", ")))
}

fn threat(worst: Worst, source: String) -> Option<Threat> {
    worst.map(|(severity, signs)| Threat {
        severity,
        source: scanner::secrets::redact(&source).into_owned(),
        signs,
    })
}
