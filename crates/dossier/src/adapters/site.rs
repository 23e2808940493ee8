//! Web pages: the entity's own, and any other that a lead names.

use std::collections::HashSet;

use observe::Content;
use url::Url;

use super::{Lead, Means, Reason, Yield, github, news};
use crate::client::Failure;
use crate::document::{Document, Links};
use crate::plan::Plan;
use crate::snapshot::{Rank, address};
use crate::subject::{Subject, domain_of};
use crate::{extract, words};

const USUAL_PATHS: [&str; 4] = ["about", "about-us", "company", "team"];
const MOST_LINKED: usize = 4;

pattern!(
    ABOUT = "^(about( us| the \\w+)?|(our |the )?(company|team|story|history|people)|leadership( team)?|management( team)?|who we are|uber uns|a propos|sobre( nos\\w*)?|chi siamo)$"
);

/// By the last part of its path, so that `/company/customers/acme` is not one.
fn is_about(url: &Url) -> bool {
    let last = url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    ABOUT.is_match(&words::key(last.split('.').next().unwrap_or_default()))
}

pub(super) fn page(lead: &Lead, plan: &Plan, means: Means<'_>) -> Result<Yield, Failure> {
    let (reply, subject) = (means.client.page(&lead.url)?, &plan.subject);
    let url = reply.url.clone();
    let (content, sha256) = Content::of_reply(reply, means.context).map_err(Failure::other)?;
    let rank = if subject.owns(&url) { Rank::Site } else { Rank::ThirdParty };
    let mut document = Document::new(url, rank, &content, sha256);
    let is_introduction =
        matches!(lead.reason, Reason::Front | Reason::About) || is_about(&document.url);
    document.speaks_for_it = rank == Rank::Site && is_introduction && !subject.is_person;
    let links = document.read(&content).map_err(Failure::Other)?;
    if document.sentences.is_empty() && document.data.is_empty() {
        return Err(Failure::other("it shows no text without its scripts"));
    }
    if rank == Rank::ThirdParty && may_be_a_namesake(&document, &links, lead, subject) {
        return Ok(Yield { unattributed: 1, ..Yield::default() });
    }
    extract::from_page(&mut document, subject, plan.recent_days);

    let mut found = Yield::default();
    if lead.reason == Reason::Front {
        // A page that gives orders does not get to choose what is read next.
        let links =
            if rank == Rank::Site && !document.is_contaminated { links } else { Links::default() };
        found.leads = about_pages(&document.url, &links, subject);
        news::find(plan, Some(&links), false, means, &mut found);
        github::find(plan, Some(&links), false, means, &mut found);
    }
    Ok(Yield { document: Some(document), ..found })
}

fn may_be_a_namesake(page: &Document, links: &Links, lead: &Lead, subject: &Subject) -> bool {
    let names_domain = || {
        page.sentences.iter().any(|it| subject.has_domain_in(it))
            || links.pages.iter().any(|(url, _)| subject.owns(url))
    };
    match &subject.site {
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
    let is_labelled = |label: &str| {
        let label = subject.other_words(label).join(" ");
        ABOUT.is_match(&label)
    };
    let mut seen = HashSet::from([address(front)]);
    let linked = links
        .pages
        .iter()
        .filter(|(url, label)| subject.owns(url) && (is_about(url) || is_labelled(label)));
    let linked = linked.filter(|(url, _)| seen.insert(address(url))).take(MOST_LINKED);
    let leads = Vec::from_iter(linked.map(|(url, _)| Reason::About.at(url.clone())));
    let base = subject.site.as_ref().filter(|_| leads.is_empty());
    let usual = base
        .into_iter()
        .flat_map(|site| USUAL_PATHS.iter().filter_map(|path| site.join(path).ok()));
    leads.into_iter().chain(usual.map(|url| Reason::Guess.at(url))).collect()
}
