//! The evidence record as types. `schema/evidence-record.schema.json` is the contract and describes
//! each member; a property test holds these types to it.

use serde::Deserialize;
use serde_json::Value;

pub use crate::typed::Text;
use crate::typed::{Object, labels, objects};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub struct Record<'a> {
    pub claim_id: Text<'a>,
    pub claim: Text<'a>,
    pub claim_type: ClaimType,
    pub risk_tier: Tier,
    pub state: State,
    pub intent_constraint: Option<Text<'a>>,
    pub scope: Option<Text<'a>>,
    pub observation_time: Option<Text<'a>>,
    #[serde(default)]
    pub residual_unknowns: Vec<Text<'a>>,
    #[serde(deserialize_with = "objects")]
    pub evidence: Vec<Item<'a>>,
}

/// One piece of evidence.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub struct Item<'a> {
    pub source: Text<'a>,
    pub source_class: SourceClass,
    pub source_identity: Option<Text<'a>>,
    pub evidence_span: Option<Text<'a>>,
    pub retrieved_at: Option<Text<'a>>,
    pub freshness: Freshness,
    pub integrity: Integrity,
    pub lineage: Lineage,
    pub lineage_basis: Option<Text<'a>>,
    pub lineage_verification: LineageVerification,
    pub independence_group: Option<Text<'a>>,
    pub entailment: Entailment,
    pub verifier: Option<Text<'a>>,
    pub verifier_failure_state: VerifierState,
}

labels! {
    ClaimType {
        StableFact = "stable_fact", CurrentState = "current_state", Code = "code", Api = "api",
        Numerical = "numerical", Temporal = "temporal", Entity = "entity", Quote = "quote",
        Citation = "citation", Research = "research", Security = "security", Legal = "legal", Other = "other",
    }
}

labels! {
    /// The cost of being wrong.
    Tier { T0 = "T0", T1 = "T1", T2 = "T2", T3 = "T3" }
}

labels! {
    /// What a claim's evidence has earned. Not to be confused with the outcome of a check.
    State {
        Supported = "SUPPORTED_WITH_SCOPE", Partial = "PARTIAL", Contradicted = "CONTRADICTED",
        Conflict = "CONFLICT", NotFound = "NOT_FOUND_WITHIN_SCOPE", Inconclusive = "INCONCLUSIVE",
        Error = "ERROR", UnknownScope = "UNKNOWN_SCOPE",
    }
}

labels! {
    SourceClass {
        Primary = "primary", Secondary = "secondary", Runtime = "runtime", Repository = "repository",
        Memory = "memory", UserProvided = "user_provided", ToolOutput = "tool_output", Unknown = "unknown",
    }
}

labels! {
    Freshness { Current = "CURRENT_ENOUGH", Stale = "STALE", Unknown = "UNKNOWN", NotApplicable = "NOT_APPLICABLE" }
}

labels! {
    Integrity { Clean = "CLEAN_OBSERVED", Suspect = "SUSPECT", Contaminated = "CONTAMINATED", Unknown = "UNKNOWN" }
}

labels! {
    Lineage { Independent = "INDEPENDENT_ORIGIN", Derived = "DERIVED_COPY", Shared = "SHARED_ORIGIN", Unknown = "UNKNOWN" }
}

labels! {
    LineageVerification { Verified = "VERIFIED", Heuristic = "HEURISTIC", Unknown = "UNKNOWN" }
}

labels! {
    /// How an item bears on the claim. The author asserts this; no tool observes it.
    Entailment {
        Entails = "ENTAILS", Partial = "PARTIAL", Contradicts = "CONTRADICTS", Irrelevant = "IRRELEVANT",
        Unclear = "UNCLEAR",
    }
}

labels! {
    VerifierState { NoneObserved = "NONE_OBSERVED", Suspect = "SUSPECT", Failed = "FAILED", Unknown = "UNKNOWN" }
}

impl<'a> Record<'a> {
    /// The fast path: `Some` exactly when `json` satisfies the built-in schema and repeats no key.
    /// It does not say why not; the general validator does.
    pub fn parse(json: &'a str) -> Option<Self> {
        let Object::<Self>(record) = serde_json::from_str(json).ok()?;
        let filled = !record.claim_id.is_empty()
            && !record.claim.is_empty()
            && !record.evidence.is_empty()
            && record.evidence.iter().all(|item| !item.source.is_empty());
        filled.then_some(record)
    }

    /// Like [`Self::parse`], but empty strings and an empty list of evidence get through.
    pub(crate) fn from_value(value: &'a Value) -> Option<Self> {
        Object::deserialize(value).ok().map(|object| object.0)
    }

    /// The items that `select` picks, each with its index in `evidence`.
    pub(crate) fn items(
        &self,
        select: impl Fn(&Item<'a>) -> bool,
    ) -> impl Iterator<Item = (usize, &Item<'a>)> {
        self.evidence.iter().enumerate().filter(move |(_, item)| select(item))
    }

    pub(crate) fn has(&self, select: impl Fn(&Item<'a>) -> bool) -> bool {
        self.evidence.iter().any(select)
    }
}

impl Item<'_> {
    pub(crate) fn supports(&self) -> bool {
        self.entailment == Entailment::Entails
    }

    pub(crate) fn supports_at_least_in_part(&self) -> bool {
        matches!(self.entailment, Entailment::Entails | Entailment::Partial)
    }

    pub(crate) fn contradicts(&self) -> bool {
        self.entailment == Entailment::Contradicts
    }

    pub(crate) fn is_contaminated(&self) -> bool {
        self.integrity == Integrity::Contaminated
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.verifier_failure_state == VerifierState::Failed
    }

    /// A supporter that is declared, verified and explained to be an origin of its own.
    pub(crate) fn is_independent(&self) -> bool {
        self.supports()
            && self.lineage == Lineage::Independent
            && self.lineage_verification == LineageVerification::Verified
            && given(&self.lineage_basis).is_some()
    }
}

/// The trimmed text of a member, unless it is absent, null or blank.
pub(crate) fn given<'a>(member: &'a Option<Text<'_>>) -> Option<&'a str> {
    member.as_deref().filter(|text| !text::is_blank(text)).map(text::trim_invisible)
}
