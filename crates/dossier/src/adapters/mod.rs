//! Where documents come from. Each adapter follows a [`Lead`], and may find more.

mod abn;
mod companies_house;
mod github;
mod identify;
mod news;
mod search;
mod sec;
mod service;
mod site;
mod syndication;

use std::collections::HashSet;

pub(crate) use self::identify::tells_of_guess;
use diagnostics::Progress;
use diagnostics::wording::{counted, shortened};
use document::Document;
use system::threads::on_own_threads;
use text::Sha256;
use url::Url;

use crate::adapter::Adapter;
use crate::client::{Client, Failure};
use crate::fetched::FetchedSource;
use crate::home::domain_of;
use crate::plan::Plan;
use crate::snapshot::{Note, NoteKind, Rank, Source, address};
use crate::{Result, Settings};

/// What every adapter is given.
#[derive(Clone, Copy)]
pub(crate) struct Services<'m> {
    pub(crate) client: &'m Client,
    pub(crate) settings: &'m Settings,

    pub(crate) progress: &'m dyn Progress,
    /// Nobody is there to answer a question at a refresh.
    pub(crate) can_ask: bool,
}

/// Why a document is wanted. When there is not room for all, the earlier kinds go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Front,
    Given,
    Record(Adapter),
    About,
    /// A model's claim cites it.
    Proposed,
    /// The last snapshot did.
    Cited,
    /// A usual path, which may well not exist.
    Guess,
    Feed,
    Profile,
    /// A page of them, and how many are still wanted.
    Repositories {
        page: u8,
        wanted: usize,
    },
    Found,
}

#[derive(Clone, Debug)]
struct Lead {
    reason: Reason,
    url: Url,
}

impl Reason {
    fn at(self, url: Url) -> Lead {
        Lead { reason: self, url }
    }

    fn adapter(self) -> Option<Adapter> {
        match self {
            Self::Front | Self::About | Self::Guess => Some(Adapter::Site),
            Self::Given | Self::Proposed | Self::Cited => None,
            Self::Record(adapter) => Some(adapter),
            Self::Feed => Some(Adapter::News),
            Self::Profile | Self::Repositories { .. } => Some(Adapter::Github),
            Self::Found => Some(Adapter::Search),
        }
    }
}

/// What came of one lead.
#[derive(Default)]
struct Fetched {
    document: Option<FetchedSource>,
    leads: Vec<Lead>,
    notes: Vec<Note>,
    /// Pages and items of feeds that may be about a namesake.
    unattributed: u64,
}

#[derive(Default)]
pub(crate) struct Gathered {
    /// Each with the digests of the addresses that led to it.
    pub(crate) documents: Vec<(FetchedSource, Vec<Sha256>)>,
    pub(crate) gone: Vec<Sha256>,
    forbidden: Vec<Sha256>,
    /// Those that may well be there another time.
    failed: Vec<Lead>,
    pub(crate) notes: Vec<Note>,
    pub(crate) unattributed: u64,
}

/// `plan` learns which site and which records are the entity's.
pub(crate) fn gather(
    plan: &mut Plan,
    proposed: Vec<Url>,
    cited: Vec<Url>,
    services: Services<'_>,
) -> Result<Gathered> {
    let Fetched { mut leads, notes, .. } = identify::first_leads(plan, services)?;
    leads.extend(proposed.into_iter().map(|url| Reason::Proposed.at(url)));
    leads.extend(cited.into_iter().map(|url| Reason::Cited.at(url)));
    let plan = &*plan;
    let mut gathered = Gathered { notes, ..Gathered::default() };
    let (mut asked, mut room) = (HashSet::new(), plan.max_sources);
    loop {
        leads.sort_by_key(|lead| lead.reason);
        let mut waiting = HashSet::new();
        leads.retain(|lead| {
            !asked.contains(&address(&lead.url)) && waiting.insert(address(&lead.url))
        });
        // What the front page links must not find the room taken by lesser leads.
        let has_front = leads.first().is_some_and(|lead| lead.reason == Reason::Front);
        let ready =
            leads.iter().take_while(|lead| !has_front || lead.reason < Reason::About).count();
        let wave = Vec::from_iter(leads.drain(..ready.min(room)));
        if wave.is_empty() {
            break;
        }
        services.progress.begin(wave.len() as u64);
        asked.extend(wave.iter().map(|lead| address(&lead.url)));
        for (lead, result) in
            wave.iter().zip(on_own_threads(&wave, |lead| follow(lead, plan, services)))
        {
            let before = (gathered.documents.len(), gathered.unattributed);
            leads.extend(gathered.take(lead, result, plan));
            room -= usize::from(before != (gathered.documents.len(), gathered.unattributed));
        }
    }
    let left = leads.iter().filter(|lead| lead.reason != Reason::Guess).count() as u64;
    if left > 0 {
        let text = format!(
            "the cap of {} left {} unread",
            counted(plan.max_sources as u64, "source"),
            counted(left, "other")
        );
        gathered.notes.push(NoteKind::Dropped.of(None, text));
    }
    gathered.notes.iter_mut().for_each(|note| note.text = services.settings.keys.scrub(&note.text));
    Ok(gathered)
}

fn follow(
    lead: &Lead,
    plan: &Plan,
    services: Services<'_>,
) -> std::result::Result<Fetched, Failure> {
    services.progress.working_on(&domain_of(&lead.url));
    let result = match lead.reason {
        Reason::Record(Adapter::Sec) => sec::record(&lead.url, plan, services),
        Reason::Record(Adapter::Abn) => abn::record(&lead.url, services),
        Reason::Record(_) => companies_house::record(&lead.url, services),
        Reason::Feed => news::feed(&lead.url, plan, services),
        Reason::Profile => github::profile(&lead.url, plan, services),
        Reason::Repositories { page, wanted } => {
            github::repositories(&lead.url, page, wanted, services)
        }
        _ => site::page(lead, plan, services),
    };
    services.progress.advance();
    result
}

impl Gathered {
    /// Whether `source` could not be had this time, or the front page that leads to it.
    pub(crate) fn has_missed(&self, source: &Source) -> bool {
        let wanted = address(&source.url);
        let leads_to_it = |lead: &Lead| match lead.reason {
            Reason::Front => matches!(source.rank, Rank::Site | Rank::Github),
            Reason::Record(_) => source.rank == Rank::Registry,
            Reason::Profile | Reason::Repositories { .. } => source.rank == Rank::Github,
            _ => address(&lead.url) == wanted,
        };
        let mut answered =
            self.documents.iter().flat_map(|it| &it.1).chain(&self.gone).chain(&self.forbidden);
        self.failed.iter().any(leads_to_it) && answered.all(|it| *it != wanted)
    }

    /// Gives the leads that follow.
    fn take(
        &mut self,
        lead: &Lead,
        result: std::result::Result<Fetched, Failure>,
        plan: &Plan,
    ) -> Vec<Lead> {
        let found = result.unwrap_or_else(|failure| {
            let is_page = !matches!(
                lead.reason,
                Reason::Record(_) | Reason::Profile | Reason::Repositories { .. }
            );
            if is_page && failure.is_gone() {
                self.gone.push(address(&lead.url));
            } else if failure == Failure::Forbidden {
                self.forbidden.push(address(&lead.url));
            } else {
                self.failed.push(lead.clone());
            }
            Fetched { notes: Vec::from_iter(complaint(lead, &failure, plan)), ..Fetched::default() }
        });
        if let Some(document) = found.document {
            let addresses = [address(&lead.url), address(&document.url)];
            // Many sites answer every path with their front page.
            let is_same = |known: &FetchedSource| {
                address(&known.url) == addresses[1]
                    || (known.sha256 == document.sha256
                        && known.url.origin() == document.url.origin())
            };
            match self.documents.iter_mut().find(|(known, _)| is_same(known)) {
                Some((_, known)) => known.extend(addresses),
                None => self.documents.push((document, addresses.into())),
            }
        }
        self.notes.extend(found.notes);
        self.unattributed += found.unattributed;
        found.leads
    }
}

fn complaint(lead: &Lead, failure: &Failure, plan: &Plan) -> Option<Note> {
    let is_expected = match lead.reason {
        Reason::Guess => failure.is_gone() || *failure == Failure::Forbidden,
        Reason::Cited => failure.is_gone(),
        _ => false,
    };
    // A note is stored, and a path or a query may hold anything.
    let is_fit = crate::permitted::address(&lead.url, &plan.subject).is_ok();
    let path = if is_fit && lead.reason != Reason::Found { lead.url.path() } else { "" };
    let place = format!("{}{}", domain_of(&lead.url), shortened(path, 80));
    (!is_expected).then(|| match failure {
        Failure::Forbidden => {
            NoteKind::Dropped.of(lead.reason.adapter(), format!("{place}, since {failure}"))
        }
        _ => NoteKind::Failed.of(
            lead.reason.adapter(),
            format!("{place}: {}", shortened(&failure.to_string(), 200)),
        ),
    })
}

/// The body of a reply, and its digest.
fn read_reply(reply: web::Reply) -> std::result::Result<(Document, Sha256), Failure> {
    let (labels, bytes) = (reply.labels(), reply.bytes().map_err(Failure::other)?);
    Ok((Document::read(&bytes, &labels).map_err(Failure::other)?, text::sha256(bytes)))
}
