//! `.evidence/policy.toml`: which commands may run, how old evidence may be, and what findings weigh.

mod model;
mod read;
mod waiver;

use std::collections::BTreeMap;
use std::time::Duration;

use checks::Record;
use record::{ClaimType, Tier};
use serde::Deserialize;
use toml::Spanned;

use self::model::ModelSettings;
use self::read::Age;
pub use self::read::INVALID_POLICY;
pub use self::waiver::Waiver;

pub const FILE: &str = ".evidence/policy.toml";

/// What `check-evidence-record --strict` allows a T3 observation of a current state.
const DEFAULT_T3_AGE: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    #[serde(rename = "format_version")]
    _version: read::Version,
    /// For each rule about a claim's meaning that `rules` does not name.
    meaning: Option<Setting>,
    /// As if `--entail` were always given.
    pub(crate) entail: bool,
    pub(crate) model: ModelSettings,
    pub commands: Commands,
    pub audit: Audit,
    pub hook: Hook,
    max_age: Vec<MaxAge>,
    rules: BTreeMap<Spanned<String>, Setting>,
    pub waivers: Vec<Spanned<Waiver>>,
    #[serde(skip)]
    pub text: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Commands {
    allow: Vec<Vec<String>>,
    #[serde(skip)]
    is_for_audit: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Audit {
    /// Globs of the documents that are left out unless they are named.
    pub exclude: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hook {
    /// A run in the transcript is not enough for "the tests pass".
    pub require_records: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct MaxAge {
    tier: Option<Tier>,
    claim_type: Option<ClaimType>,
    age: Age,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Setting {
    Fail,
    Warn,
    Off,
}

impl Commands {
    pub fn all() -> Self {
        Self { allow: vec![vec!["*".to_owned()]], ..Self::default() }
    }

    /// None, whatever the policy says.
    pub fn for_audit() -> Self {
        Self { is_for_audit: true, ..Self::default() }
    }

    pub(crate) fn why_refused(&self) -> String {
        if self.is_for_audit {
            "an audit runs no command".to_owned()
        } else {
            format!("{FILE} does not allow that command")
        }
    }

    pub fn allow(&self, words: &[String]) -> bool {
        self.allow.iter().any(|allowed| match allowed.split_last() {
            Some((last, start)) if last == "*" => words.starts_with(start),
            _ => allowed == words,
        })
    }

    /// The policy's line for `words`.
    pub(crate) fn line_for(words: &[String]) -> String {
        // A JSON string is a TOML string too.
        let quoted: Vec<_> =
            words.iter().map(|word| serde_json::Value::from(word.as_str()).to_string()).collect();
        format!("allow = [[{}]]", quoted.join(", "))
    }
}

impl Policy {
    pub fn setting(&self, rule: &str) -> Option<Setting> {
        let is_about_meaning = |_: &Setting| crate::bearing::rules().iter().any(|it| it.id == rule);
        self.rules.get(rule).copied().or(self.meaning.filter(is_about_meaning))
    }

    /// Whether what the guard finds in `source` is to be left out of the record `id`.
    pub(crate) fn clears(&self, id: &str, source: &str, now: time::OffsetDateTime) -> bool {
        let rule = crate::screen::CONTAMINATED.id;
        matches!(self.setting(rule), Some(Setting::Off))
            || self
                .waivers
                .iter()
                .any(|waiver| waiver.get_ref().covers(rule, Some(id), Some(source), now))
    }

    /// An entry that names both tier and type outranks the rest. Among equals the shortest counts.
    pub fn max_age(&self, record: &Record<'_>) -> Option<Duration> {
        let applies = |entry: &&MaxAge| {
            entry.tier.is_none_or(|tier| tier == record.risk_tier)
                && entry.claim_type.is_none_or(|kind| kind == record.claim_type)
        };
        let ranked = self
            .max_age
            .iter()
            .filter(applies)
            .map(|entry| (entry.tier.is_none() || entry.claim_type.is_none(), entry.age.0));
        let default = record.is_current_t3().then_some((true, DEFAULT_T3_AGE));
        ranked.chain(default).min().map(|(_, age)| age)
    }
}
