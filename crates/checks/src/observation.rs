//! What one check saw.

use std::panic::{self, AssertUnwindSafe};

use diagnostics::Outcome;
use serde_json::{Value, json};

use crate::definition::{Answer, Observe};
use crate::vocabulary::Evidence;
use crate::{Error, Matches, Observer, Target};

/// Raised only when a member is removed or changes its meaning. New members may appear.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug)]
pub struct Observation {
    pub outcome: Outcome,
    /// What was checked, in words.
    pub claim: String,
    /// Why the outcome is what it is.
    pub detail: String,
    pub matches: Matches,
    evidence: Option<Evidence>,
}

impl Observation {
    pub(crate) fn of<C: Observe>(
        check: &C,
        observer: &Observer,
        wrap: fn(C::Evidence) -> Evidence,
    ) -> Self {
        Self::by(check.claim(), wrap, |evidence, matches| {
            let answer = check.observe(observer, evidence, matches);
            let (Target::Path(path), Ok(Answer::NotFound(_)) | Err(_)) = (check.target(), &answer)
            else {
                return answer;
            };
            observer.confirm_checked_out(path).inspect_err(|_| matches.gone = false)?;
            if C::READS_FILES {
                observer.confirm_fetched(path)?;
            }
            matches.gone |= answer.is_err() && observer.lacks(path);
            answer
        })
    }

    /// Whether it is a miss in a file that may have the words in an encoded form.
    pub(crate) fn needs_decoding<C: Observe>(&self, check: &C, observer: &Observer) -> bool {
        let Target::Path(path) = check.target() else { return false };
        C::IS_LIGHT
            && C::READS_FILES
            && self.outcome == Outcome::Fails
            && observer.may_be_encoded(path)
    }

    /// Such a miss is no absence, if the words are there.
    pub(crate) fn with_decoding(self, check: &impl Observe, observer: &Observer) -> Self {
        if self.needs_decoding(check, observer) && check.is_found_once_decoded(observer) {
            return Self { outcome: Outcome::Error, detail: Error::Encoded.to_string(), ..self };
        }
        self
    }

    pub(crate) fn by<E: Default>(
        claim: String,
        wrap: fn(E) -> Evidence,
        look: impl FnOnce(&mut E, &mut Matches) -> Result<Answer, Error>,
    ) -> Self {
        let (mut evidence, mut matches) = (E::default(), Matches::default());
        // Parsers of documents meet untrusted bytes. One that panics has not looked everywhere.
        let answer = panic::catch_unwind(AssertUnwindSafe(|| look(&mut evidence, &mut matches)));
        let (outcome, detail) = match answer.unwrap_or(Err(Error::Panic)) {
            Ok(Answer::Found(detail)) => (Outcome::Holds, detail),
            Ok(Answer::NotFound(detail)) => (Outcome::Fails, detail),
            Err(error) => (Outcome::Error, error.to_string()),
        };
        Self { outcome, claim, detail, matches, evidence: Some(wrap(evidence)) }
    }

    /// The answer when no check could be started.
    pub fn not_run(detail: String) -> Self {
        Self {
            outcome: Outcome::Error,
            claim: "no check was run".to_owned(),
            detail,
            matches: Matches::default(),
            evidence: None,
        }
    }

    /// As `schema/observation.schema.json` describes it, with every object's keys sorted.
    pub fn to_json(&self) -> Value {
        let mut json = json!({
            "claim": self.claim,
            "detail": self.detail,
            "evidence": self.evidence.as_ref().map_or_else(|| json!({}), |evidence| json!(evidence)),
            "format_version": FORMAT_VERSION,
            "status": self.outcome.status(),
        });
        json.sort_all_objects();
        json
    }
}
