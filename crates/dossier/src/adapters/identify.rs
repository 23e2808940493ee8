//! From a name to one entity, or to a question.

use std::collections::BTreeMap;

use system::threads::on_own_threads;
use url::Url;

use super::service::Listing;
use super::{Fetched, Reason, Services, abn, companies_house, github, news, search, sec};
use crate::adapter::Adapter;
use crate::client::Failure;
use crate::home::domain_of;
use crate::plan::Plan;
use crate::settings::NotSetUp;
use crate::snapshot::{Note, NoteKind};
use crate::{Choice, Error, Result, words};

struct Registry {
    adapter: Adapter,
    /// The option that names a record there.
    option: &'static str,
    /// Or what is not set.
    is_ready: fn(Services<'_>) -> std::result::Result<(), NotSetUp>,
    look_up: fn(&Plan, Services<'_>) -> std::result::Result<Vec<Listing>, Failure>,
    address: fn(&str, Services<'_>) -> std::result::Result<Url, Failure>,
    /// What a look-up covers.
    scope: &'static str,
}

static REGISTRIES: [Registry; 3] = [
    Registry {
        adapter: Adapter::Sec,
        option: "--cik",
        is_ready: |services| sec::headers(services).map(drop),
        look_up: sec::look_up,
        address: sec::address,
        scope: "its list of companies that have a ticker",
    },
    Registry {
        adapter: Adapter::CompaniesHouse,
        option: "--company-number",
        is_ready: |services| services.settings.keys.get(Adapter::CompaniesHouse).map(drop),
        look_up: companies_house::look_up,
        address: companies_house::address,
        scope: "the first 300 results of its search",
    },
    Registry {
        adapter: Adapter::Abn,
        option: "--abn",
        is_ready: |services| services.settings.keys.get(Adapter::Abn).map(drop),
        look_up: abn::look_up,
        address: abn::address,
        scope: "the first 100 results of its search",
    },
];

const MATCHED_BY_NAME: &str = "its record was matched by the name alone";
const SITE_BY_NAME: &str = "was taken for its site, as the only one of its name";

/// Whether a note says that the subject was identified by a guess. The plan keeps only the result.
pub(crate) fn tells_of_guess(note: &Note) -> bool {
    [MATCHED_BY_NAME, SITE_BY_NAME].iter().any(|it| note.text.ends_with(it))
}

pub(super) fn first_leads(plan: &mut Plan, services: Services<'_>) -> Result<Fetched> {
    let (mut leads, mut notes, mut ready) = (Vec::new(), Vec::new(), Vec::new());
    for registry in REGISTRIES.iter().filter(|it| plan.uses(it.adapter)) {
        match (registry.is_ready)(services) {
            Ok(()) => ready.push(registry),
            // It then fails as a registry that is down does, and what it last said is carried over.
            Err(_) if plan.ids.contains_key(&registry.adapter) && !services.can_ask => {
                ready.push(registry)
            }
            Err(why) => notes.push(NoteKind::Skipped.of(registry.adapter, why.to_string())),
        }
    }
    let unsuited = plan.adapters.iter().filter(|it| !plan.uses(**it));
    notes.extend(unsuited.map(|&it| NoteKind::Skipped.of(it, "it is not for people")));

    // Once one record is known, a match by name in another country would be a guess.
    let is_registered = REGISTRIES.iter().any(|it| plan.ids.contains_key(&it.adapter));
    let to_ask = if is_registered { &[][..] } else { &ready };
    let (found, listings) = std::thread::scope(|scope| {
        let listings = scope.spawn(|| on_own_threads(to_ask, |it| (it.look_up)(plan, services)));
        (
            search::results(plan, services, &mut notes),
            listings.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    });
    let record = choose_record(plan, to_ask.iter().copied().zip(listings).collect(), &mut notes);
    for chosen in [record, choose_site(plan, &found, &mut notes)] {
        match chosen {
            Err(Error::Ambiguous { choices, .. }) if !services.can_ask => {
                let answers = Vec::from_iter(choices.into_iter().map(|it| it.answer)).join(", or ");
                let text = format!("several have this name; build it again with {answers}");
                notes.push(NoteKind::Skipped.of(None, text));
            }
            other => other?,
        }
    }

    for registry in ready {
        match plan.ids.get(&registry.adapter).map(|id| (registry.address)(id, services)) {
            Some(Ok(url)) => leads.push(Reason::Record(registry.adapter).at(url)),
            Some(Err(why)) => notes.push(NoteKind::Failed.of(registry.adapter, why.to_string())),
            None if is_registered => notes.push(NoteKind::Skipped.of(
                registry.adapter,
                format!("it is registered elsewhere, and no {} was given", registry.option),
            )),
            None => {}
        }
    }
    match (&plan.subject.site, plan.uses(Adapter::Site)) {
        (Some(site), true) => leads.push(Reason::Front.at(site.clone())),
        (None, true) => notes.push(NoteKind::Skipped.of(Adapter::Site, "no --site was given")),
        (_, false) => {}
    }
    leads.extend(plan.sources.iter().map(|url| Reason::Given.at(url.clone())));
    leads.extend(found.into_iter().map(|url| Reason::Found.at(url)));
    let mut first = Fetched { leads, notes, ..Fetched::default() };
    // Otherwise the front page says where these are.
    let links = (!plan.uses(Adapter::Site) || plan.subject.site.is_none()).then(Default::default);
    news::find(plan, links.as_ref(), true, services, &mut first);
    github::find(plan, links.as_ref(), true, services, &mut first);
    Ok(first)
}

type Listings = std::result::Result<Vec<Listing>, Failure>;

fn choose_record(
    plan: &mut Plan,
    replies: Vec<(&Registry, Listings)>,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let (subject, mut matches, mut is_complete) = (&plan.subject, BTreeMap::new(), true);
    for (registry, reply) in replies {
        let Ok(mut listings) =
            reply.map_err(|why| notes.push(NoteKind::Failed.of(registry.adapter, why.to_string())))
        else {
            is_complete = false;
            continue;
        };
        listings.retain(|it| subject.is_called(&it.name));
        if listings.is_empty() {
            notes.push(
                NoteKind::Remark
                    .of(registry.adapter, format!("the name is not in {}", registry.scope)),
            );
        }
        matches.extend(
            listings.into_iter().map(|it| ((registry.adapter, it.id.clone()), (registry, it))),
        );
    }
    let choice = |(registry, it): &(&Registry, Listing)| Choice {
        label: format!(
            "{} ({}{})",
            it.name,
            registry.adapter.name(),
            String::from_iter(it.details.iter().map(|it| format!(", {it}")))
        ),
        answer: format!("{} {}", registry.option, it.id),
    };
    match Vec::from_iter(matches.into_values()).as_slice() {
        [] => {}
        [only @ (registry, listing)] => {
            let is_in_full = words::key(&listing.name) == words::key(&subject.name)
                && subject.name.contains(' ');
            if is_complete && (is_in_full || !subject.has_one_word()) {
                notes.push(NoteKind::Remark.of(registry.adapter, MATCHED_BY_NAME));
                plan.ids.insert(registry.adapter, listing.id.clone());
            } else {
                let Choice { label, answer } = choice(only);
                notes.push(NoteKind::Skipped.of(
                    registry.adapter,
                    format!("{label} may be a namesake; {answer} says that it is not"),
                ));
            }
        }
        several => {
            let none = without_registries(plan);
            return Err(Error::which(
                &subject.name,
                several.iter().map(choice).chain([none]).collect(),
            ));
        }
    }
    Ok(())
}

fn without_registries(plan: &Plan) -> Choice {
    let others =
        [Adapter::Search, Adapter::News, Adapter::Github].into_iter().filter(|it| plan.uses(*it));
    let others = String::from_iter(others.map(|it| format!(",{}", it.name())));
    Choice { label: "none of these".to_owned(), answer: format!("--adapters site{others}") }
}

/// Among the results of a search, the domains that are spelt like the name.
fn choose_site(plan: &mut Plan, found: &[Url], notes: &mut Vec<Note>) -> Result<()> {
    let subject = &mut plan.subject;
    if subject.site.is_some() || subject.is_person {
        return Ok(());
    }
    let label = |domain: &str| domain.split('.').next().unwrap_or_default().replace('-', "");
    let all = found.iter().filter_map(|url| Some((domain_of(url), url.join("/").ok()?)));
    let sites = BTreeMap::from_iter(
        all.filter(|(domain, _)| label(domain).starts_with(&subject.compact())),
    );
    match Vec::from_iter(sites).as_slice() {
        [(domain, site)] if label(domain) == subject.compact() => {
            notes.push(NoteKind::Remark.of(Adapter::Search, format!("{domain} {SITE_BY_NAME}")));
            subject.site = Some(site.clone());
            Ok(())
        }
        [] | [_] => Ok(()),
        several => {
            let choice = |(domain, site): &(String, Url)| Choice {
                label: domain.clone(),
                answer: format!("--site {site}"),
            };
            let other = Choice { label: "another".to_owned(), answer: "--site URL".to_owned() };
            Err(Error::which(&subject.name, several.iter().map(choice).chain([other]).collect()))
        }
    }
}
