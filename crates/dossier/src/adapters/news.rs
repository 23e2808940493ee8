//! RSS and Atom. The evidence is the headline, as the feed gives it.

use feed_rs::model::{Entry, Text};
use observe::Content;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::{Means, Reason, Yield};
use crate::claim::{Candidate, Method, Predicate};
use crate::client::Failure;
use crate::document::{Document, Links, gives_orders};
use crate::plan::{Adapter, Plan, web_address};
use crate::snapshot::{NoteKind, Rank};
use crate::words::tidy;

const MOST_LINKED: usize = 2;
const MOST_ITEMS: usize = 8;

/// The feeds that were named if `is_first`, and those among `links`.
pub(super) fn find(
    plan: &Plan,
    links: Option<&Links>,
    is_first: bool,
    means: Means<'_>,
    found: &mut Yield,
) {
    if !plan.uses(Adapter::News) {
        return;
    }
    let mut feeds =
        Vec::from_iter(links.iter().flat_map(|it| &it.feeds).take(MOST_LINKED).cloned());
    if links.is_some()
        && feeds.is_empty()
        && plan.feeds.is_empty()
        && means.settings.feeds.is_empty()
    {
        found.notes.push(
            NoteKind::Skipped
                .of(Adapter::News, "no link to a feed was seen, and no --feed was given"),
        );
    }
    if is_first {
        feeds.extend(plan.feeds.iter().cloned());
        let name = utf8_percent_encode(&plan.subject.name, NON_ALPHANUMERIC).to_string();
        for template in &means.settings.feeds {
            match web_address(&template.replace("{name}", &name)) {
                Ok(url) => feeds.push(url),
                Err(why) => found.notes.push(NoteKind::Failed.of(Adapter::News, why.to_string())),
            }
        }
    }
    found.leads.extend(feeds.into_iter().map(|url| Reason::Feed.at(url)));
}

pub(super) fn feed(url: &Url, plan: &Plan, means: Means<'_>) -> Result<Yield, Failure> {
    let (reply, subject) = (means.client.page(url)?, &plan.subject);
    let (url, bytes) = (reply.url.clone(), reply.bytes()?);
    let feed = feed_rs::parser::parse(bytes.as_slice())
        .map_err(|_| Failure::other("it is not RSS or Atom"))?;
    let rank = if subject.owns(&url) { Rank::Site } else { Rank::ThirdParty };
    // Entities may hide an order from a scan of the bytes, so the decoded words are scanned too.
    let decoded = Content::plain(feed.entries.iter().map(|entry| all_of(entry) + "\n\n").collect());
    let mut document = Document::new(url, rank, &decoded, observe::sha256(&bytes));
    document.is_contaminated |=
        gives_orders(&Content::plain(String::from_utf8_lossy(&bytes).into_owned()));
    document.title = feed.title.as_ref().map(plain);
    document.speaks_for_it = rank == Rank::Site && !subject.is_person;

    let (mut items, mut unattributed) = (Vec::new(), 0);
    for entry in &feed.entries {
        let day =
            entry.published.or(entry.updated).and_then(|time| document.day(&time.to_rfc3339()));
        let (Some(headline), Some(day)) = (entry.title.as_ref().map(plain), day) else { continue };
        if !document.is_recent(&day, plan.recent_days)
            || !(document.speaks_for_it || subject.is_named_in(&headline))
        {
            continue;
        }
        if rank == Rank::ThirdParty
            && subject.has_one_word()
            && !subject.has_domain_in(&all_of(entry))
        {
            unattributed += 1;
        } else {
            items.push((day, headline));
        }
    }
    items.sort_by(|a, b| b.cmp(a));
    document.published = items.first().map(|(day, _)| day.clone());
    for (day, headline) in items.into_iter().take(MOST_ITEMS) {
        let candidate = Candidate::prose(Predicate::News, &headline, &headline, Method::Headline);
        document.candidates.push(Candidate { date: Some(day), ..candidate });
        document.sentences.push(headline);
    }
    Ok(Yield { document: Some(document), unattributed, ..Yield::default() })
}

fn plain(text: &Text) -> String {
    let is_markup = text.content_type.to_string().contains("html");
    let shown = is_markup
        .then(|| Content::of_text(text.content.clone(), "title.html").visible().ok())
        .flatten();
    tidy(&shown.map_or_else(|| htmlize::unescape(&text.content).into_owned(), |(shown, _)| shown))
}

fn all_of(entry: &Entry) -> String {
    let texts = [&entry.title, &entry.summary].into_iter().flatten().map(|it| it.content.as_str());
    let body = entry.content.as_ref().and_then(|it| it.body.as_deref());
    Vec::from_iter(texts.chain(body).chain(entry.links.iter().map(|it| it.href.as_str())))
        .join("\n")
}
