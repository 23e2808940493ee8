//! The kind of meeting that a brief is for.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Meeting {
    Interview,
    Sales,
    Partnership,
    Diligence,
    Supplier,
    General,
}

/// How the words of a purpose begin. Of two that occur, the earlier in this table wins.
const SIGNS: [(Meeting, &str); 5] = [
    (Meeting::Diligence, "diligence invest acqui merger takeover audit valuation"),
    (Meeting::Interview, "interview hiring hire recruit job candidate applying"),
    (Meeting::Supplier, "supplier vendor outsourc subcontract sourcing"),
    (Meeting::Partnership, "partner alliance collaborat joint reseller integration"),
    (Meeting::Sales, "sales sell prospect pitch procurement demo customer client renewal"),
];

impl Meeting {
    pub(crate) fn of_purpose(purpose: &str, is_person: bool) -> Self {
        let words = words::folded(purpose);
        let occurs = |sign: &str| words.iter().any(|word| word.starts_with(sign));
        let usual = if is_person { Self::Interview } else { Self::General };
        SIGNS.iter().find(|(_, signs)| signs.split(' ').any(occurs)).map_or(usual, |it| it.0)
    }

    pub(crate) fn name(self) -> &'static str {
        ["interview", "sales", "partnership", "diligence", "supplier", "general"][self as usize]
    }

    pub(crate) fn risk_heading(self) -> &'static str {
        match self {
            Self::Interview => "What to be ready for",
            Self::Sales => "Objections to expect",
            Self::Partnership => "Fit and friction",
            Self::Diligence => "What would hurt",
            Self::Supplier => "Delivery risk",
            Self::General => "Risks",
        }
    }

    /// None takes anything about the entity for granted, since it would have no source.
    pub(crate) fn questions(self) -> [&'static str; 3] {
        match self {
            Self::Interview => [
                "Who is on the team, and how does it divide its work?",
                "Which decisions belong to this role?",
                "How will success be measured after a year?",
            ],
            Self::Sales => [
                "What do you spend on this problem today?",
                "Who signs off a purchase, and who can stop one?",
                "What would make this urgent?",
            ],
            Self::Partnership => [
                "What could you not build alone?",
                "Who has to approve a partnership?",
                "What would a pilot have to show, and by when?",
            ],
            Self::Diligence => [
                "Which of your public figures would you correct?",
                "How much depends on the largest customer, supplier or person?",
                "What did you say a year ago that you no longer say?",
            ],
            Self::Supplier => [
                "What could stop a delivery, and what is the fallback?",
                "Who would run our account from day to day?",
                "What has changed in the last year?",
            ],
            Self::General => [
                "What do the public sources get wrong?",
                "What do they leave out?",
                "Which document would bear that out?",
            ],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_purpose_gives_the_context() {
        for (purpose, context) in [
            ("Interviewing for a platform role", Meeting::Interview),
            ("a first call with procurement", Meeting::Sales),
            ("possible partner", Meeting::Partnership),
            ("due diligence on a supplier", Meeting::Diligence),
            ("vendor review", Meeting::Supplier),
            ("a conference", Meeting::General),
        ] {
            assert_eq!(Meeting::of_purpose(purpose, false), context);
        }
        assert_eq!(Meeting::of_purpose("a conference", true), Meeting::Interview);
    }
}
