//! Web pages: the entity's own, and any other that a lead names.

use std::collections::HashSet;

use url::Url;

use super::{Fetched, Lead, Reason, Services, github, news};
use crate::client::Failure;
use crate::fetched::{FetchedSource, Links};
use crate::home::{domain_of, is_about, means_about};
use crate::plan::Plan;
use crate::snapshot::{Rank, address};
use crate::subject::Subject;
use crate::{extract, words};

const USUAL_PATHS: [&str; 4] = ["about", "about-us", "company", "team"];
const MOST_LINKED: usize = 4;
const MOST_BYTES: usize = 8 << 20;
/// A page of no more may be only a notice that stands before the real one.
const NOTICE_SENTENCES: usize = 6;

pattern!(
    WALL = "(?i-u)^just a moment|(?:enable|turn on|requires?) (?:javascript|cookies)|checking your browser|you are (?:a )?human|captcha|^access denied|(?:down for|under) (?:[a-z]+ )?maintenance|temporarily unavailable|check back (?:soon|later)"
);

fn read(
    url: &Url,
    reason: Reason,
    subject: &Subject,
    services: Services<'_>,
) -> Result<(FetchedSource, Links), Failure> {
    let reply = services.client.page(url)?;
    let url = reply.url.clone();
    let (content, sha256) = super::read_reply(reply)?;
    if content.text.len() > MOST_BYTES {
        return Err(Failure::Other(format!(
            "it is larger than the limit of {} MiB",
            MOST_BYTES >> 20
        )));
    }
    let rank = if subject.owns(&url) { Rank::Site } else { Rank::ThirdParty };
    let mut document = FetchedSource::new(url, rank, &content, sha256);
    let is_introduction =
        matches!(reason, Reason::Front | Reason::About) || is_about(&document.url);
    document.speaks_for_it = rank == Rank::Site && is_introduction && !subject.is_person;
    let links = document.read(&content).map_err(Failure::other)?;
    Ok((document, links))
}

/// What makes it another page than the one that was asked for, which then has taken nothing back.
fn obstacle(page: &FetchedSource, reason: Reason, subject: &Subject) -> Option<String> {
    let is_wall = page.sentences.len() <= NOTICE_SENTENCES
        && page.sentences.iter().chain(&page.title).any(|it| WALL.is_match(it))
        && !page.sentences.iter().any(|it| subject.is_named_in(it) && !WALL.is_match(it));
    if reason == Reason::Front && page.rank != Rank::Site {
        let host = domain_of(&page.url);
        Some(format!(
            "it redirects to {host}; if that is its site, give it as --site, with --moved"
        ))
    } else {
        (page.data.is_empty() && (page.sentences.is_empty() || is_wall))
            .then(|| "it shows only a notice, or needs scripts to show its text".to_owned())
    }
}

pub(super) fn page(lead: &Lead, plan: &Plan, services: Services<'_>) -> Result<Fetched, Failure> {
    let subject = &plan.subject;
    let (mut document, mut links) = read(&lead.url, lead.reason, subject, services)?;
    if let Some(next) =
        links.refresh.take().filter(|_| document.sentences.len() <= NOTICE_SENTENCES)
    {
        (document, links) = read(&next, lead.reason, subject, services)?;
    }
    if let Some(why) = obstacle(&document, lead.reason, subject) {
        return Err(Failure::Other(why));
    }
    if document.rank == Rank::ThirdParty && may_be_a_namesake(&document, &links, lead, subject) {
        return Ok(Fetched { unattributed: 1, ..Fetched::default() });
    }
    extract::from_page(&mut document, subject, plan.recent_days);

    let mut found = Fetched::default();
    if lead.reason == Reason::Front {
        // A page that gives orders does not get to choose what is read next.
        let links = if document.is_contaminated { Links::default() } else { links };
        found.leads = about_pages(&document.url, &links, subject);
        news::find(plan, Some(&links), false, services, &mut found);
        github::find(plan, Some(&links), false, services, &mut found);
    }
    Ok(Fetched { document: Some(document), ..found })
}

fn may_be_a_namesake(page: &FetchedSource, links: &Links, lead: &Lead, subject: &Subject) -> bool {
    let names_domain = || {
        page.sentences.iter().any(|it| subject.has_home_in(it))
            || links.pages.iter().any(|(url, _)| subject.owns(url))
    };
    match &subject.site {
        _ if lead.reason == Reason::Given => false,
        _ if subject.has_one_word() => !names_domain(),
        // People share their names, so a page that a search found must name their place of work.
        Some(site) if subject.is_person && lead.reason == Reason::Found => {
            let work =
                words::folded(domain_of(site).split('.').next().unwrap_or_default()).concat();
            let names_work =
                |it: &String| work.len() > 3 && words::folded(it).concat().contains(&work);
            !names_domain() && !page.sentences.iter().any(names_work)
        }
        _ => false,
    }
}

fn about_pages(front: &Url, links: &Links, subject: &Subject) -> Vec<Lead> {
    let is_labelled = |label: &str| means_about(&subject.other_words(label).join(" "));
    let mut seen = HashSet::from([address(front)]);
    let linked = links
        .pages
        .iter()
        .filter(|(url, label)| subject.owns(url) && (is_about(url) || is_labelled(label)));
    let linked = linked.filter(|(url, _)| seen.insert(address(url))).take(MOST_LINKED);
    let leads = Vec::from_iter(linked.map(|(url, _)| Reason::About.at(url.clone())));
    let base = subject.site.as_ref().filter(|_| leads.is_empty());
    let guess = |path: &&str| match subject.folder().as_str() {
        "" => base?.join(path).ok(),
        folder => base?.join(&format!("{folder}/{path}")).ok(),
    };
    let usual = USUAL_PATHS.iter().filter_map(guess);
    leads.into_iter().chain(usual.map(|url| Reason::Guess.at(url))).collect()
}
