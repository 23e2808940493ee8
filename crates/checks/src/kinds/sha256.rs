//! `sha256`

use std::path::PathBuf;

use clap::Args;
use record::ClaimType;
use serde::{Deserialize, Serialize};

use crate::arguments::tidy;
use crate::definition::{Answer, Observe, confirms};
use crate::{
    Definition, Error, Match, Matches, Miss, Observer, Operand, Properties, Reads, Target,
};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sha256 {
    /// The file to hash
    #[arg(value_name = "FILE")]
    pub path: PathBuf,
    /// 64 hexadecimal digits, in either case
    #[arg(value_name = "HEX")]
    pub expected: String,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    path: String,
    expected: String,
    actual: Option<String>,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("a SHA-256 digest is 64 hexadecimal digits")]
    NoDigest,
}

impl Definition for Sha256 {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: false,
            reads: Reads::Nothing,
            is_costly: false,
            runs_tests: false,
            limits: &[],
            claim_type: ClaimType::Code,
            confirms: confirms::RESULT,
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Path(&self.path)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        vec![Operand::Path(&mut self.path)]
    }

    fn explain_miss(&self, miss: &Miss<'_>) -> Option<String> {
        Some(format!("the digest of {} is {}", miss.source, miss.nearest()?.span))
    }
}

impl Observe for Sha256 {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        format!("{} has the given SHA-256 digest", self.path.display())
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        let expected = self.expected.trim().to_ascii_lowercase();
        let expected = expected.strip_prefix("sha256:").unwrap_or(&expected);
        (evidence.path, evidence.expected) = (tidy(&self.path), expected.to_owned());
        let expected =
            text::Sha256::try_from(expected.to_owned()).map_err(|_| Error::own(Fault::NoDigest))?;
        let actual = observer.try_digest(&self.path)?;
        let agrees = actual == expected;
        if agrees {
            matches.saw(&*actual);
        } else {
            matches.nearest = Some(Match::of(&*actual));
        }
        evidence.actual = Some(actual.to_string());
        Ok(Answer::of(agrees, format!("the digest {}", if agrees { "agrees" } else { "differs" })))
    }
}
