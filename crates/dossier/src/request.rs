//! What the user asks for, and how that becomes a plan.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use text::collapse_spaces;

use crate::adapter::Adapter;
use crate::meeting::Meeting;
use crate::plan::{Plan, identifier, web_address};
use crate::settings::MOST_SOURCES;
use crate::subject::Subject;
use crate::{Choice, Error, Fault, Result, Settings, words};

const LONGEST_NAME: usize = 100;

const LONGEST_TEXT: usize = 1000;

// The doc comments are the help.
#[derive(Clone, Debug, Args)]
pub struct Request {
    /// An organisation, or with --person someone in their professional capacity
    pub name: String,
    /// Why you need it. It is printed on the brief
    #[arg(long, value_name = "TEXT")]
    purpose: String,
    /// Its own site, or for a person that of their work
    #[arg(long, value_name = "URL")]
    site: Option<String>,
    /// The dossier of this name that has another site is about the same entity
    #[arg(long, requires = "site")]
    moved: bool,
    /// Sets the heading of the risks, and the questions [default: from the purpose]
    #[arg(long, value_enum)]
    context: Option<Meeting>,
    /// The name is a person's
    #[arg(long)]
    person: bool,
    /// Why it matters to you. It is printed as your own note
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// A page to read as well. May be repeated
    #[arg(long, value_name = "URL")]
    source: Vec<String>,
    /// An RSS or Atom feed to read as well. May be repeated
    #[arg(long, value_name = "URL")]
    feed: Vec<String>,
    /// Where to look [default: all]
    #[arg(long, value_enum, value_name = "LIST", value_delimiter = ',')]
    adapters: Vec<Adapter>,
    /// A model's proposals: a JSON list of {predicate, value, quote, source}
    #[arg(long, value_name = "FILE")]
    pub claims: Option<PathBuf>,
    /// Also ask the local model whether a quotation bears out its proposal. Needs `onrecord model fetch`
    #[arg(long)]
    entail: bool,
    /// Its organisation on GitHub [default: one that its site links]
    #[arg(long, value_name = "LOGIN")]
    github: Option<String>,
    /// Its number at the SEC
    #[arg(long, value_name = "NUMBER")]
    cik: Option<String>,
    /// Its number at Companies House
    #[arg(long, value_name = "NUMBER")]
    company_number: Option<String>,
    /// Its Australian Business Number
    #[arg(long, value_name = "NUMBER")]
    abn: Option<String>,
    /// The most documents to read [default: 12, or as the settings say]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_SOURCES))]
    max_sources: Option<u64>,
    /// After so many days it is reported stale [default: 90, or as the settings say]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    retention_days: Option<u16>,
}

impl Request {
    /// Only the site carries over from `earlier`, the plan that has this name now.
    pub(crate) fn plan(&self, earlier: Option<&Plan>, settings: &Settings) -> Result<Plan> {
        let site = self.site.as_deref().map(web_address).transpose()?;
        let name = line("the name", &self.name, LONGEST_NAME)?;
        let mut subject = Subject { name, is_person: self.person, site };
        if let Some(earlier) = earlier {
            self.is_same(&subject, &earlier.subject)?;
            subject.site = subject.site.or_else(|| earlier.subject.site.clone());
        }
        let purpose = line("the purpose", &self.purpose, LONGEST_TEXT)?;
        let addresses =
            |all: &[String]| all.iter().map(|it| web_address(it)).collect::<Result<_>>();
        let plan = Plan {
            context: self.context.unwrap_or_else(|| Meeting::of_purpose(&purpose, self.person)),
            subject,
            purpose,
            note: self.note.as_deref().map(|it| line("the note", it, LONGEST_TEXT)).transpose()?,
            sources: addresses(&self.source)?,
            feeds: addresses(&self.feed)?,
            adapters: self.adapters.clone(),
            ids: self.ids()?,
            proposals: Vec::new(),
            entail: self.entail,
            max_sources: self.max_sources.unwrap_or(settings.max_sources) as usize,
            retention_days: self.retention_days.unwrap_or(settings.retention_days),
            recent_days: settings.recent_days,
        };
        Ok(plan)
    }

    fn is_same(&self, asked: &Subject, kept: &Subject) -> Result<()> {
        let host = |it: &Subject| {
            Some((it.site.as_ref()?.host_str()?.replacen("www.", "", 1), it.folder()))
        };
        let has_moved = host(asked).zip(host(kept)).is_some_and(|(new, old)| new != old);
        let is_other_kind = asked.is_person != kept.is_person;
        if !is_other_kind && (self.moved || !has_moved) {
            return Ok(());
        }
        let kind = if kept.is_person { "person" } else { "organisation" };
        let place = kept.home().map(|domain| format!(" at {domain}")).unwrap_or_default();
        let answer = match (is_other_kind, kept.is_person) {
            (false, _) => "--moved",
            (true, true) => "--person",
            (true, false) => "no --person",
        };
        let same = Choice {
            label: format!("the {kind}{place} that has a dossier"),
            answer: answer.to_owned(),
        };
        let other =
            Choice { label: "a namesake".to_owned(), answer: "--db ANOTHER-FILE".to_owned() };
        Err(Error::which(&asked.name, vec![same, other]))
    }

    /// They become parts of addresses, so each is held to its form.
    fn ids(&self) -> Result<BTreeMap<Adapter, String>> {
        let given = [
            (Adapter::Github, &self.github),
            (Adapter::Sec, &self.cik),
            (Adapter::CompaniesHouse, &self.company_number),
            (Adapter::Abn, &self.abn),
        ];
        let checked = |(adapter, id): (Adapter, &Option<String>)| {
            let id = id.as_deref()?;
            let fault = || Fault::NoIdentifier { id: id.to_owned(), adapter: adapter.name() };
            Some(
                identifier(adapter, id)
                    .map(|id| (adapter, id))
                    .ok_or_else(|| Error::Unable(fault())),
            )
        };
        given.into_iter().filter_map(checked).collect()
    }
}

fn line(what: &'static str, text: &str, limit: usize) -> Result<String> {
    let text = collapse_spaces(text::trim_invisible(text));
    if words::split(&text).is_empty() {
        Err(Error::Unable(Fault::Blank(what)))
    } else if text.chars().count() > limit {
        Err(Error::Unable(Fault::TooLong { what, limit }))
    } else {
        Ok(text)
    }
}
