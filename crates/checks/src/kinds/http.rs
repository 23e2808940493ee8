//! `http`

use clap::Args;
use diagnostics::wording::quoted;
use document::Document;
use record::ClaimType;
use record::typed::{is_default, present};
use serde::{Deserialize, Serialize};
use web::{Fetcher, Redirects};

use crate::arguments::{not_blank, timeout};
use crate::definition::{Answer, Observe, confirms};
use crate::near_hit::NearHit;
use crate::near_hit::patterns::SearchPattern;
use crate::search::{confirm_absence, places};
use crate::{
    Definition, Error, Matches, Observation, Observer, Operand, Properties, Reads, Target,
    placeholder,
};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Http {
    /// An http or https URL
    pub url: String,
    /// The status to expect [default: any 2xx]. Redirects are followed unless it is a 3xx
    #[arg(long, value_name = "N")]
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    /// Exact text that the body must hold, markup included
    #[arg(long, value_name = "TEXT")]
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub contains: Option<String>,
    /// Match whole tokens only: 4.19 is not in 4.19.0
    #[arg(long, requires = "contains")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub word: bool,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30.0)]
    pub timeout: f64,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    url: String,
    final_url: Option<String>,
    http_status: Option<u16>,
    contains: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    word: bool,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("--status must be from 100 to 599")]
    Status,
}

impl Definition for Http {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: true,
            reads: Reads::Output,
            is_costly: true,
            runs_tests: false,
            limits: &["timeout"],
            claim_type: ClaimType::CurrentState,
            confirms: confirms::OUTCOME,
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Url(&self.url)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        Vec::new()
    }

    fn near_hit(&self, observation: &Observation, _: &Observer) -> Option<NearHit> {
        SearchPattern::exact(self.contains.as_deref()?, self.word)
            .near_hit_in_text(observation.matches.searched.as_deref()?, "the body")
    }

    fn require_whole_tokens(&mut self) {
        self.word = self.contains.is_some();
    }
}

impl Observe for Http {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        let Http { url, status, contains, .. } = self;
        let status = status.map_or("2xx".to_owned(), |status| status.to_string());
        let text = contains.as_ref().map_or(String::new(), |text| format!(" and {}", quoted(text)));
        format!("{url} answers with {status}{text}")
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        evidence.url.clone_from(&self.url);
        if self.status.is_some_and(|status| !(100..600).contains(&status)) {
            return Err(Error::own(Fault::Status));
        }
        let wanted =
            self.contains.as_deref().map(|text| not_blank("--contains", text)).transpose()?;
        let redirects =
            if matches!(self.status, Some(300..400)) { Redirects::Stop } else { Redirects::Follow };
        let reply =
            Fetcher::new(observer.reach).get(&self.url, redirects, timeout(self.timeout)?)?;
        let status = reply.status;
        (evidence.final_url, evidence.http_status) = (Some(reply.url.to_string()), Some(status));
        if !self.status.map_or(reply.is_success(), |wanted| wanted == status) {
            matches.unsearched =
                wanted.map(|_| format!("the status is {status}, so the body was not searched"));
            return Ok(Answer::NotFound(format!("the status is {status}")));
        }
        let Some(wanted) = wanted else {
            matches.saw(format!("status {status}"));
            return Ok(Answer::Found(format!("the status is {status}")));
        };

        (evidence.contains, evidence.word) = (Some(wanted.to_owned()), self.word);
        let (labels, body) = (reply.labels(), reply.bytes()?);
        matches.digest = Some(text::sha256(&body));
        let (text, encoding) = document::decode(&body, &labels)?;
        let is_in =
            |text: &str| places(text, &wanted.replace("\r\n", "\n"), self.word).next().is_some();
        let holds = is_in(&text);
        if holds {
            matches.saw(wanted);
        } else {
            confirm_absence(encoding, wanted.is_ascii(), || {
                is_in(&String::from_utf8_lossy(&body))
            })?;
            let page = Document::from_text(text.clone(), &labels.name);
            matches.unsearched =
                placeholder::kind_of(&page, true).map(|kind| format!("the page is {kind}"));
        }
        matches.searched = Some(text.into());
        let verb = if holds { "holds" } else { "lacks" };
        Ok(Answer::of(holds, format!("the status is {status}, and the body {verb} the text")))
    }
}
