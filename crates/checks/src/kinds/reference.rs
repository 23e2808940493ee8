//! `reference`

use clap::Args;
use diagnostics::wording::{quoted, shortened};
use record::typed::{is_default, present};
use record::{ClaimType, SourceClass};
use serde::{Deserialize, Serialize};

use crate::arguments::{not_blank, timeout};
use crate::citation::{self, Client, Id, Work};
use crate::claim::Claim;
use crate::definition::{Answer, Observe};
use crate::matches::SHOWN;
use crate::{Definition, Error, Matches, Observer, Operand, Properties, Reads, Target};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    /// A DOI or an arXiv id, bare or as a URL
    pub id: String,
    /// The whole title. Case, accents and punctuation are forgiven, and a changed word is not
    #[arg(long)]
    pub title: String,
    /// One author's family name, perhaps with given names or initials. May be repeated
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub author: Vec<String>,
    /// The year in which it appeared, online or in print
    #[arg(long)]
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub year: Option<u16>,
    /// Give up on each service after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30.0)]
    pub timeout: f64,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    id: String,
    service: Option<&'static str>,
    title: Option<String>,
    authors: Option<Vec<String>>,
    years: Option<Vec<u16>>,
    retracted: Option<bool>,
    updates: Option<Vec<String>>,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("{} is neither a DOI, such as 10.1000/182, nor an arXiv id, such as 1706.03762", quoted(.0))]
    Id(String),
    #[error("{0} knows the work, but gives no {1}")]
    Lacks(&'static str, &'static str),
}

impl Reference {
    /// How the work differs from the reference, in each way that it does.
    fn differences(&self, work: &Work, evidence: &Evidence) -> Result<Vec<String>, Fault> {
        let mut differences = Vec::new();
        let title = work.titles.first().ok_or(Fault::Lacks(work.service, "title"))?;
        if !work.has_title(&self.title) {
            differences.push(format!("the title is \"{}\"", shortened(title, SHOWN)));
        }
        let unknown = self.author.iter().find(|author| !work.has_author(author));
        if let (Some(author), Some(names @ [_, ..])) = (unknown, evidence.authors.as_deref()) {
            differences.push(format!(
                "{} is not among {}",
                quoted(author),
                shortened(&names.join(", "), SHOWN)
            ));
        }
        let other_year = self.year.filter(|year| !work.years.contains(year));
        differences
            .extend(other_year.and(work.years.first()).map(|year| format!("the year is {year}")));
        match (unknown, other_year) {
            (Some(_), _) if differences.is_empty() => Err(Fault::Lacks(work.service, "author")),
            (_, Some(_)) if differences.is_empty() => Err(Fault::Lacks(work.service, "year")),
            _ => Ok(differences),
        }
    }

    /// The authors and the year that were asked about.
    fn credit(&self) -> String {
        let parts = Vec::from_iter(
            self.author.iter().cloned().chain(self.year.map(|year| year.to_string())),
        );
        if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
    }
}

impl Definition for Reference {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: false,
            reads: Reads::Output,
            is_costly: true,
            runs_tests: false,
            limits: &["timeout"],
            claim_type: ClaimType::Citation,
            confirms: "the id names this work; its text was not read",
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Url(&self.id)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        Vec::new()
    }

    fn source(&self) -> String {
        Id::parse(&self.id).map_or_else(|| self.id.clone(), |id| id.url())
    }

    fn source_class(&self) -> SourceClass {
        SourceClass::Primary
    }

    fn scope(&self) -> String {
        format!("the registry's entry for {}, and not the work's text", self.source())
    }

    fn mismatch(&self, claim: &Claim<'_>) -> Option<String> {
        const WORDS: [&str; 5] = ["retracted", "retraction", "withdrawn", "removed", "concern"];
        let word = claim.phrase_among(&WORDS);
        let is_denied = word.is_some_and(|it| claim.denies(it));
        match (citation::warning_in(claim.span), word) {
            (Some(warning), word) if word.is_none() || is_denied => {
                Some(format!("the work is {warning}, and the claim does not say so"))
            }
            (None, _) if !is_denied => claim
                .phrase_among(&["was retracted", "been retracted", "is retracted"])
                .map(|it| format!("the claim says \"{it}\", but the registry does not")),
            _ => None,
        }
    }
}

impl Observe for Reference {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        format!("{} names {}{}", self.id, quoted(&self.title), self.credit())
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        evidence.id.clone_from(&self.id);
        let id = Id::parse(&self.id).ok_or_else(|| Error::own(Fault::Id(self.id.clone())))?;
        not_blank("--title", &self.title)?;
        self.author.iter().try_for_each(|author| not_blank("--author", author).map(drop))?;
        let client = Client::new(observer.reach, timeout(self.timeout)?);
        let Some(work) = citation::look_up(&id, &client).map_err(Error::own)? else {
            let who = if let Id::Doi(_) = id {
                "neither Crossref nor DataCite knows"
            } else {
                "arXiv does not know"
            };
            return Ok(Answer::NotFound(format!("{who} this id")));
        };
        let mut years = work.years.clone();
        years.sort_unstable();
        years.dedup();
        *evidence = Evidence {
            id: self.id.clone(),
            service: Some(work.service),
            title: work.titles.first().cloned(),
            authors: Some(work.authors.iter().map(|author| author.name.clone()).collect()),
            years: Some(years),
            retracted: Some(work.is_retracted()),
            updates: Some(work.updates.clone()),
        };
        let differences = self.differences(&work, evidence).map_err(Error::own)?;
        let title = evidence.title.clone().unwrap_or_default();
        matches.warning =
            work.warning().map(|warning| format!("{} marks the work as {warning}", work.service));
        let warning =
            matches.warning.as_ref().map_or(String::new(), |warning| format!("; {warning}"));
        matches.searched = Some(title.as_str().into());
        if !differences.is_empty() {
            return Ok(Answer::NotFound(format!(
                "by {}, {}{warning}",
                work.service,
                differences.join(", and ")
            )));
        }
        let stamp = work.warning().map_or(String::new(), |warning| format!("{warning}: "));
        let credited = Self { year: self.year.or(work.years.first().copied()), ..self.clone() };
        matches.saw(format!("{stamp}{title}{}", credited.credit()));
        Ok(Answer::Found(format!("{} agrees{warning}", work.service)))
    }
}
