//! Why a claim was kept out.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Rejection {
    UnknownPredicate,
    SourceUnread,
    Contaminated,
    TooShort,
    NotVerbatim,
    TooLong,
    ValueNotInQuote,
    Sensitive,
    Private,
    Allegation,
    OtherEntity,
    NotStated,
    Surplus,
}

impl Rejection {
    /// What follows "it".
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::UnknownPredicate => "has a predicate that is not allowed",
            Self::SourceUnread => "cites a source that was not read",
            Self::Contaminated => "comes from a source that gives orders",
            Self::TooShort => "quotes fewer than 12 characters",
            Self::NotVerbatim => "quotes words that are not in the page",
            Self::TooLong => "quotes more than 3 sentences or 500 characters",
            Self::ValueNotInQuote => "has a value that its quotation lacks",
            Self::Sensitive => "touches a sensitive category",
            Self::Private => "holds private data",
            Self::Allegation => "is an allegation without a court's record",
            Self::OtherEntity => "is not clearly about this entity",
            Self::NotStated => "is denied, past, in doubt or not what the sentence says",
            Self::Surplus => "is one too many of its kind from one source",
        }
    }
}
