//! The kinds of source that a dossier can ask.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Adapter {
    Site,
    Search,
    News,
    Github,
    Sec,
    CompaniesHouse,
    Abn,
}

impl Adapter {
    pub(crate) fn name(self) -> &'static str {
        ["site", "search", "news", "github", "sec", "companies-house", "abn"][self as usize]
    }
}
