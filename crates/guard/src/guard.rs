//! One guard: its settings, its scanner and its state, as a command, a hook or the service holds them.

use std::sync::OnceLock;

use command::guard::Paths;
use diagnostics::wording::shortened;
use document::Document;
use scanner::{Removed, Scan, Scanner, Score, Severity};
use serde::Serialize;
use text::Sha256;
use time::OffsetDateTime;

use crate::Error;
use crate::alert::{Alert, Layer};
use crate::config::{Config, Phase};
use crate::store::Store;

/// How much of a source's name an alert keeps.
const SOURCE_CHARACTERS: usize = 500;

#[derive(Debug)]
pub(crate) struct Guard {
    pub(crate) config: Config,
    pub store: Store,
    /// Made when first needed, since the tool gate does without.
    scanner: OnceLock<Scanner>,
}

/// What became of a text on its way to a model.
#[derive(Debug, Serialize)]
pub(crate) struct Screening {
    pub score: Score,
    pub severity: Severity,
    /// It is below high.
    pub allowed: bool,
    pub enforced: bool,
    pub signs: Vec<Sign>,
    pub format_characters: usize,
    /// Sanitized and wrapped. `None` if it is blocked.
    pub content: Option<String>,
    pub removed: Removed,
    /// Pages that are pictures, and were not scanned.
    pub unread_pages: Vec<u64>,
    /// In words: those pages, or a part such as an attachment.
    pub unread: Option<String>,
    pub alert: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Sign {
    pub id: String,
    pub rule: &'static str,
    pub weight: Score,
    /// Of its passage.
    pub score: Score,
    /// In bytes of the source's text as UTF-8.
    pub start: usize,
    pub end: usize,
    pub hidden: bool,
}

impl Sign {
    pub(crate) fn all(scan: &Scan<'_>) -> Vec<Self> {
        let sign = |hit: &scanner::Hit<'_>| Self {
            id: hit.id.to_owned(),
            rule: hit.rule.id,
            weight: hit.weight,
            score: hit.score,
            start: hit.span.start,
            end: hit.span.end,
            hidden: hit.is_hidden,
        };
        scan.hits.iter().map(sign).collect()
    }
}

/// An alert, before it is raised.
pub(crate) struct Incident<'a> {
    pub(crate) layer: Layer,
    pub(crate) severity: Severity,
    pub(crate) score: Option<Score>,
    pub(crate) source: &'a str,
    pub(crate) signs: Vec<&'a str>,
}

impl Guard {
    pub(crate) fn new(config: Config, paths: &Paths) -> Result<Self, Error> {
        Ok(Self {
            config,
            store: Store::open(&paths.state_folder().map_err(|why| Error::Broken(why.into()))?)?,
            scanner: OnceLock::new(),
        })
    }

    pub(crate) fn open(paths: &Paths) -> Result<Self, Error> {
        Self::new(Config::load(paths)?, paths)
    }

    pub(crate) fn scanner(&self) -> Result<&Scanner, Error> {
        match self.scanner.get() {
            Some(scanner) => Ok(scanner),
            None => self.config.scanner(&[]).map(|made| self.scanner.get_or_init(|| made)),
        }
    }

    /// The phase in force, and the alert that has locked it, if one has.
    pub(crate) fn phase(&self) -> Result<(Phase, Option<String>), Error> {
        let phases = self.store.phases()?;
        let set = phases.set.unwrap_or(self.config.tools.phase);
        Ok((if phases.locked_by.is_some() { Phase::Research } else { set }, phases.locked_by))
    }

    pub(crate) fn has_sinks(&self) -> bool {
        self.config.alerts.each().next().is_some()
    }

    /// Scans, and raises an alert if there is any sign.
    pub(crate) fn watch(
        &self,
        content: &Document,
        source: &str,
    ) -> Result<(Scan<'_>, Option<Alert>), Error> {
        let (scanner, canaries) = (self.scanner()?, self.store.live_canaries()?);
        // A canary in an address has left with the request for it.
        let address = Some(scanner.scan_text(source, &canaries)).filter(Scan::has_leak);
        let scan = address.unwrap_or_else(|| scanner.scan(content, &canaries));
        let incident = || Incident {
            layer: Layer::Scan,
            severity: scan.severity(),
            score: Some(scan.score),
            source,
            signs: scan.signs(),
        };
        let alert = (!scan.hits.is_empty()).then(|| self.raise(incident())).transpose()?;
        Ok((scan, alert))
    }

    /// `digest` is that of the source's bytes.
    pub(crate) fn screen(
        &self,
        content: &Document,
        digest: &Sha256,
        source: &str,
    ) -> Result<Screening, Error> {
        let (scan, alert) = self.watch(content, source)?;
        let (sanitized, enforced) =
            (scanner::sanitize(content)?, self.config.is_enforced(Layer::Scan));
        let allowed = scan.severity() < Severity::High;
        Ok(Screening {
            score: scan.score,
            severity: scan.severity(),
            allowed,
            enforced,
            signs: Sign::all(&scan),
            format_characters: scan.format_characters,
            content: (allowed || !enforced).then(|| sanitized.wrapped(digest)),
            removed: sanitized.removed,
            unread_pages: content.unread_pages.clone(),
            unread: crate::sources::left_out(content),
            alert: alert.map(|alert| alert.id),
        })
    }

    /// Returns once the alert is on disk.
    pub(crate) fn raise(&self, incident: Incident<'_>) -> Result<Alert, Error> {
        let (Incident { layer, severity, score, source, signs }, now) =
            (incident, OffsetDateTime::now_utc());
        // An alert leaves the machine, and must not be how a secret or a canary does.
        let source = self.scanner()?.without_canaries(source, &self.store.live_canaries()?);
        let source = scanner::secrets::redact(&source);
        let alert = Alert {
            id: uuid::Uuid::now_v7().to_string(),
            at: record::format_timestamp(now),
            layer,
            severity,
            score,
            source: shortened(&source, SOURCE_CHARACTERS).into_owned(),
            signs: signs.into_iter().map(str::to_owned).collect(),
            enforced: self.config.is_enforced(layer),
        };
        let locks = alert.enforced && severity == Severity::Critical;
        self.store.append(&alert, &self.config.wants(severity), locks, now).map(|()| alert)
    }
}
