//! What can be said of an entity.

use ledger::Day;
use serde::{Deserialize, Serialize};
use text::collapse_spaces;

/// The closed set, in the order of a brief. None can hold a sensitive category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Predicate {
    RegisteredName,
    Registration,
    EntityType,
    Status,
    Dissolved,
    Insolvency,
    AccountsOverdue,
    Founded,
    Hq,
    RegisteredOffice,
    Ceo,
    Role,
    Employees,
    Industry,
    Product,
    Funding,
    Ticker,
    Repositories,
    Repository,
    News,
    Filing,
}

impl Predicate {
    /// The rest come from a registry's fields alone.
    pub(crate) fn proposed(name: &str) -> Option<Self> {
        Some(match name.trim().to_lowercase().as_str() {
            "founded" => Self::Founded,
            "employees" => Self::Employees,
            "hq" => Self::Hq,
            "ceo" => Self::Ceo,
            "role" => Self::Role,
            "funding" => Self::Funding,
            "product" => Self::Product,
            "news" => Self::News,
            _ => return None,
        })
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::RegisteredName => "Registered name",
            Self::Registration => "Registration",
            Self::EntityType => "Legal form",
            Self::Status => "Status",
            Self::Dissolved => "Dissolved",
            Self::Insolvency => "On the register",
            Self::AccountsOverdue => "Accounts overdue",
            Self::Founded => "Founded",
            Self::Hq => "Head office",
            Self::RegisteredOffice => "Registered office",
            Self::Ceo => "Chief executive",
            Self::Role => "Role",
            Self::Employees => "Employees",
            Self::Industry => "Industry",
            Self::Product => "Product",
            Self::Funding => "Funding",
            Self::Ticker => "Ticker",
            Self::Repositories => "Public repositories",
            Self::Repository => "Repository",
            Self::News => "News",
            Self::Filing => "Filing",
        }
    }

    /// Two of its values cannot both be true.
    pub(crate) fn has_one_value(self) -> bool {
        matches!(self, Self::Founded | Self::Employees | Self::Hq | Self::Ceo)
    }

    /// One record has one, though two registries may differ.
    pub(crate) fn is_of_a_record(self) -> bool {
        matches!(
            self,
            Self::RegisteredName
                | Self::EntityType
                | Self::Status
                | Self::RegisteredOffice
                | Self::Industry
                | Self::Ticker
                | Self::Repositories
        )
    }

    pub(crate) fn is_event(self) -> bool {
        matches!(self, Self::News | Self::Filing)
    }

    pub(crate) fn suits_a_person(self) -> bool {
        matches!(self, Self::Role | Self::News)
    }
}

/// How a claim was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Method {
    /// In a registry's record, or in JSON-LD.
    Field,
    Pattern,
    Headline,
    /// By a model, through `--claims`.
    Proposal,
    /// By a refresh, which looked for the last snapshot's value.
    Recheck,
}

/// One that has passed the gate.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub predicate: Predicate,
    /// The number of its source, from 1.
    pub source: usize,
    pub value: String,
    /// Whole sentences, or members of JSON with ` … ` between them.
    pub quote: String,
    pub method: Method,
    /// Of an event.
    pub date: Option<Day>,
}

/// One that has yet to.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub(crate) predicate: Predicate,
    pub(crate) value: String,
    pub(crate) quote: Quote,
    pub(crate) method: Method,
    pub(crate) date: Option<Day>,
}

#[derive(Clone, Debug)]
pub(crate) enum Quote {
    Prose(String),
    /// Members and elements of JSON, as they were typed.
    Fields(Vec<String>),
}

impl Candidate {
    pub(crate) fn prose(predicate: Predicate, value: &str, quote: &str, method: Method) -> Self {
        let quote = Quote::Prose(quote.to_owned());
        Self { predicate, value: collapse_spaces(value), quote, method, date: None }
    }
}
