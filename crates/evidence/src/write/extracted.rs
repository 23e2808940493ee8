//! Records of the values that were read from a document, one for each.

use std::collections::HashSet;

use checks::{Check, Item, Quote, Record};
use diagnostics::{Outcome, Progress};
use record::{ClaimType, Entailment, Freshness, Integrity, SourceClass, VerifierState};
use scanner::secrets::redact;
use text::Sha256;

use super::capture::Capturer;
use super::ids::slug;
use super::{CaptureOptions, Receipt, derive_state, timestamp};
use crate::store::{Lock, Store};
use crate::{Error, Role, Workspace};

/// How much of a document's name goes into an id.
const NAMED: usize = 28;

#[derive(Debug)]
pub struct ExtractedValue {
    /// The document's name and digest, and the field, make the record's id.
    pub subject: String,
    pub digest: Sha256,
    pub field: String,
    pub claim: String,
    pub scope: String,
    /// Where the document shows it.
    pub quote: Option<Quote>,
    pub corroboration: Vec<Corroboration>,
    /// The document tries to give orders.
    pub is_tainted: bool,
}

/// What was seen of a value by means that `onrecord check` does not have.
#[derive(Debug)]
pub struct Corroboration {
    pub source: String,
    pub span: String,
    pub agrees: bool,
}

/// One receipt for each. A record that says the same already is left as it is.
pub fn record_extracted(
    values: &[ExtractedValue],
    workspace: &Workspace,
    progress: &dyn Progress,
) -> Vec<Receipt> {
    let store = Store::open(workspace);
    let ids: HashSet<_> = store.records.iter().filter_map(|stored| stored.id()).collect();
    progress.begin(values.len() as u64);
    let mut capturer = Capturer::new(workspace, progress);
    let mut write = |value: &ExtractedValue, id: &str| {
        let mut record = value.record(id, &mut capturer)?;
        derive_state(&mut record);
        let source = record.evidence.first().map(Item::location);
        let (state, file) = if ids.contains(id) {
            let (stored, old) = store.find(id, workspace)?;
            if (&old.scope, old.state) != (&record.scope, record.state) || old.retracted.is_some() {
                return Err(Error::SaysOtherwise);
            }
            (old.state, stored.file.clone())
        } else {
            (record.state, Lock::take(workspace)?.create(&record)?)
        };
        progress.advance();
        Ok(Receipt {
            outcome: Outcome::Holds,
            id: Some(id.to_owned()),
            written: Some((state, file)),
            source,
            notes: Vec::new(),
        })
    };
    let receipt = |value: &ExtractedValue| {
        let id = value.id();
        Receipt::of(Some(&id), write(value, &id))
    };
    values.iter().map(receipt).collect()
}

impl ExtractedValue {
    fn id(&self) -> String {
        let name: String = slug(&redact(&self.subject)).chars().take(NAMED).collect();
        format!("{name}-{}-{}", &self.digest[..8], slug(&self.field))
            .trim_start_matches('-')
            .to_owned()
    }

    fn record(&self, id: &str, capturer: &mut Capturer<'_>) -> Result<Record<'static>, Error> {
        let text = |text: &str| redact(text).into_owned().into();
        let mut evidence = Vec::new();
        if let Some(quote) = &self.quote {
            let seen = capturer.capture(
                id,
                Check::Quote(quote.clone()),
                Role::Support,
                &CaptureOptions::default(),
            )?;
            if seen.outcome != Outcome::Holds {
                return Err(Error::NotObserved(seen.notes));
            }
            evidence.push(seen.stamped.item);
        }
        evidence.extend(self.corroboration.iter().map(|corroboration| Item {
            evidence_span: Some(text(&corroboration.span)),
            retrieved_at: Some(timestamp().into()),
            freshness: Freshness::NotApplicable,
            integrity: if self.is_tainted { Integrity::Contaminated } else { Integrity::Unknown },
            entailment: if corroboration.agrees {
                Entailment::Entails
            } else {
                Entailment::Contradicts
            },
            verifier: Some(text("onrecord extraction")),
            verifier_failure_state: VerifierState::NoneObserved,
            ..Item::typed(redact(&corroboration.source).into_owned(), SourceClass::ToolOutput)
        }));
        Ok(Record {
            claim: text(&self.claim),
            scope: Some(text(&self.scope)),
            observation_time: Some(timestamp().into()),
            evidence,
            ..Record::blank(id, ClaimType::Citation)
        })
    }
}
