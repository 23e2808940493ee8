//! The evidence record as types. `schema/evidence-record.schema.json` is the contract and describes
//! each member; a property test holds these types to it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use text::{GitId, Sha256};

use crate::trace::{FormatVersion, Place, Retraction, Revision, Superseded, Watch};
pub use crate::typed::Text;
use crate::typed::{Object, is_default, labels, object, objects, present};

/// The type of an item's `check`. This crate only stores and compares checks, and the `checks` crate
/// says what they are.
pub trait StoredCheck: DeserializeOwned + Serialize + 'static {}

impl<C: DeserializeOwned + Serialize + 'static> StoredCheck for C {}

/// Members are written in the order in which they are declared, so a diff shows only what changed.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a, C: Deserialize<'de>"))]
pub struct Record<'a, C> {
    #[serde(default)]
    pub format_version: FormatVersion,
    pub claim_id: Text<'a>,
    pub claim: Text<'a>,
    pub claim_type: ClaimType,
    pub risk_tier: Tier,
    pub state: State,
    #[serde(default, deserialize_with = "object", skip_serializing_if = "is_default")]
    pub retracted: Option<Retraction>,
    #[serde(skip_serializing_if = "is_default")]
    pub intent_constraint: Option<Text<'a>>,
    #[serde(skip_serializing_if = "is_default")]
    pub scope: Option<Text<'a>>,
    #[serde(skip_serializing_if = "is_default")]
    pub observation_time: Option<Text<'a>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub residual_unknowns: Vec<Text<'a>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub depends_on: Vec<String>,
    #[serde(deserialize_with = "objects")]
    pub evidence: Vec<Item<'a, C>>,
    #[serde(default, deserialize_with = "objects", skip_serializing_if = "Vec::is_empty")]
    pub revisions: Vec<Revision<'a, C>>,
}

/// One piece of evidence. One with no `check` was typed, not observed by onrecord.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a, C: Deserialize<'de>"))]
pub struct Item<'a, C> {
    pub source: Text<'a>,
    pub source_class: SourceClass,
    #[serde(skip_serializing_if = "is_default")]
    pub source_identity: Option<Text<'a>>,
    #[serde(skip_serializing_if = "is_default")]
    pub evidence_span: Option<Text<'a>>,
    #[serde(skip_serializing_if = "is_default")]
    pub retrieved_at: Option<Text<'a>>,
    pub freshness: Freshness,
    pub integrity: Integrity,
    pub lineage: Lineage,
    #[serde(skip_serializing_if = "is_default")]
    pub lineage_basis: Option<Text<'a>>,
    pub lineage_verification: LineageVerification,
    #[serde(skip_serializing_if = "is_default")]
    pub independence_group: Option<Text<'a>>,
    pub entailment: Entailment,
    #[serde(skip_serializing_if = "is_default")]
    pub verifier: Option<Text<'a>>,
    pub verifier_failure_state: VerifierState,

    #[serde(default, deserialize_with = "object", skip_serializing_if = "Option::is_none")]
    pub check: Option<Box<C>>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub working_folder: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub absent: bool,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub if_found: Option<Entailment>,
    #[serde(default, deserialize_with = "object", skip_serializing_if = "is_default")]
    pub place: Option<Place>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub context: Option<String>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub matching_lines: Option<u64>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub commit: Option<GitId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned: bool,
    /// The name by which `commit` was asked for, such as a tag.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub revision: Option<String>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub blob: Option<GitId>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub snapshot: Option<Sha256>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub ttl_seconds: Option<u64>,
    #[serde(default, deserialize_with = "object", skip_serializing_if = "is_default")]
    pub watch: Option<Watch>,
    #[serde(default, deserialize_with = "object", skip_serializing_if = "is_default")]
    pub superseded: Option<Superseded>,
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

impl<'a, C: StoredCheck> Record<'a, C> {
    /// The fast path: `Some` exactly when `json` satisfies the built-in schema and repeats no key.
    /// It does not say why not; the general validator does.
    pub fn parse(json: &'a str) -> Option<Self> {
        let Object::<Self>(record) = serde_json::from_str(json).ok()?;
        let earlier = record.revisions.iter().flat_map(|revision| &revision.evidence);
        let filled = !record.claim_id.is_empty()
            && !record.claim.is_empty()
            && !record.evidence.is_empty()
            && record.evidence.iter().chain(earlier).all(|item| !item.source.is_empty());
        filled.then_some(record)
    }

    /// Like [`Self::parse`], but empty strings and an empty list of evidence get through.
    pub(crate) fn from_value(value: &'a Value) -> Option<Self> {
        Object::deserialize(value).ok().map(|object| object.0)
    }

    /// Whether it is about how things stand now, at the highest stakes. Such evidence ages soonest.
    pub fn is_current_t3(&self) -> bool {
        self.risk_tier == Tier::T3 && self.claim_type == ClaimType::CurrentState
    }

    /// The items that `select` picks, each with its index in `evidence`.
    pub fn items(
        &self,
        select: impl Fn(&Item<'a, C>) -> bool,
    ) -> impl Iterator<Item = (usize, &Item<'a, C>)> {
        self.evidence.iter().enumerate().filter(move |(_, item)| select(item))
    }

    pub fn has(&self, select: impl Fn(&Item<'a, C>) -> bool) -> bool {
        self.evidence.iter().any(select)
    }
}

impl<C> Item<'_, C> {
    pub fn supports(&self) -> bool {
        self.entailment == Entailment::Entails
    }

    pub fn supports_at_least_in_part(&self) -> bool {
        matches!(self.entailment, Entailment::Entails | Entailment::Partial)
    }

    pub fn contradicts(&self) -> bool {
        self.entailment == Entailment::Contradicts
    }

    /// The source, with the span's place in it.
    pub fn location(&self) -> String {
        self.place
            .as_ref()
            .map_or_else(|| self.source.to_string(), |place| place.within(&self.source))
    }

    /// A search that ran to its end, and whose finding nothing is what the claim says.
    pub fn shows_absence(&self) -> bool {
        self.absent && self.entailment == Entailment::Unclear && !self.has_failed()
    }

    /// A search for counter-evidence, whether or not it has found any.
    pub fn is_falsifier(&self) -> bool {
        self.if_found == Some(Entailment::Contradicts)
    }

    /// An item that still has a label counts, whatever else it says.
    pub fn is_superseded(&self) -> bool {
        self.superseded.is_some() && self.entailment == Entailment::Irrelevant
    }

    pub fn is_contaminated(&self) -> bool {
        self.integrity == Integrity::Contaminated
    }

    pub fn has_failed(&self) -> bool {
        self.verifier_failure_state == VerifierState::Failed
    }

    /// A supporter that is declared, verified and explained to be an origin of its own.
    pub fn is_independent(&self) -> bool {
        self.supports()
            && self.lineage == Lineage::Independent
            && self.lineage_verification == LineageVerification::Verified
            && given(&self.lineage_basis).is_some()
    }
}

/// The trimmed text of a member, unless it is absent, null or blank.
pub fn given<'a>(member: &'a Option<Text<'_>>) -> Option<&'a str> {
    member.as_deref().filter(|text| !text::is_blank(text)).map(text::trim_invisible)
}
