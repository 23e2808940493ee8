//! Companies House. Of a registered office only the town is taken, since many are someone's home.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use url::Url;

use super::service::{self, Answer, Listing, endpoint, unexpected};
use super::{Fetched, Services};
use crate::adapter::Adapter;
use crate::claim::Predicate;
use crate::client::Failure;
use crate::json::{self, Field};
use crate::plan::{Plan, identifier};
use crate::snapshot::Rank;

const PAGE: usize = 100;
const MOST_PAGES: usize = 3;

fn ask(url: &Url, services: Services<'_>) -> Result<Answer, Failure> {
    let key = services.settings.keys.get(Adapter::CompaniesHouse)?;
    let headers =
        [("authorization", format!("Basic {}", BASE64_STANDARD.encode(format!("{key}:"))))];
    service::ask(
        url,
        &headers,
        &[(401, "it refuses the key"), (404, "it has no such company")],
        services,
    )
}

pub(super) fn look_up(plan: &Plan, services: Services<'_>) -> Result<Vec<Listing>, Failure> {
    let listing = |item: &Field<'_>| {
        let details = [
            item.get("company_status"),
            item.get("date_of_creation"),
            item.get("address").get("locality"),
        ];
        Some(Listing {
            id: identifier(Adapter::CompaniesHouse, item.get("company_number").text()?)?,
            name: item.get("title").text()?.to_owned(),
            details: details.iter().filter_map(|it| it.text()).map(str::to_owned).collect(),
        })
    };
    let (mut listings, mut seen) = (Vec::new(), 0);
    for _ in 0..MOST_PAGES {
        let query = [
            ("q", plan.subject.name.as_str()),
            ("items_per_page", &PAGE.to_string()),
            ("start_index", &seen.to_string()),
        ];
        let answer = ask(
            &endpoint(&services.settings.base_urls.companies_house, "search/companies", &query)?,
            services,
        )?;
        let json = answer.json()?;
        let items = Some(json.root().get("items"))
            .filter(|it| it.is_list())
            .ok_or_else(unexpected)?
            .children();
        listings.extend(items.iter().filter_map(listing));
        seen += items.len();
        let total = json.root().get("total_results").text().and_then(|it| it.parse::<usize>().ok());
        if items.is_empty() || total.map_or(items.len() < PAGE, |total| seen >= total) {
            break;
        }
    }
    Ok(listings)
}

pub(super) fn address(number: &str, services: Services<'_>) -> Result<Url, Failure> {
    endpoint(&services.settings.base_urls.companies_house, &format!("company/{number}"), &[])
}

pub(super) fn record(url: &Url, services: Services<'_>) -> Result<Fetched, Failure> {
    let answer = ask(url, services)?;
    let json = answer.json()?;
    let root = json.root();
    let plain = |predicate, key| json::claim(predicate, &[root.get(key)], "");
    let (number, accounts) = (root.get("company_number"), root.get("accounts"));
    // Each second choice is the member that Companies House has deprecated for the first.
    let (link, flag) = (root.get("links").get("insolvency"), root.get("has_insolvency_history"));
    // A value may have only words that its quotation has.
    let insolvency = match flag.flag() {
        Some(true) => Some(json::worded(Predicate::Insolvency, "insolvency history", &[flag])),
        _ => link.text().map(|_| json::worded(Predicate::Insolvency, "insolvency", &[link])),
    };
    let next = accounts.get("next_accounts");
    let (overdue, due) = match next.get("overdue").flag() {
        Some(_) => (next.get("overdue"), next.get("due_on")),
        None => (accounts.get("overdue"), accounts.get("next_due")),
    };
    let facts = [
        Some(plain(Predicate::RegisteredName, "company_name").ok_or_else(unexpected)?),
        number.text().map(|it| {
            json::worded(Predicate::Registration, &format!("company number {it}"), &[number])
        }),
        // Not `status`, which says "active" of companies that are dissolved.
        plain(Predicate::Status, "company_status"),
        plain(Predicate::EntityType, "type"),
        plain(Predicate::Founded, "date_of_creation"),
        plain(Predicate::Dissolved, "date_of_cessation"),
        json::claim(
            Predicate::RegisteredOffice,
            &[root.get("registered_office_address").get("locality")],
            "",
        ),
        insolvency,
        json::claim(Predicate::AccountsOverdue, &[due], "")
            .filter(|_| overdue.flag() == Some(true))
            .map(|it| it.under(overdue)),
    ];
    Ok(answer.document(
        url,
        Rank::Registry,
        "Companies House",
        facts.into_iter().flatten().collect(),
    ))
}
