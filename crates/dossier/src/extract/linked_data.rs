//! What a page's JSON-LD says, in the terms of schema.org.

use crate::claim::{Candidate, Predicate};
use crate::fetched::FetchedSource;
use crate::json::{self, Field, Json};
use crate::subject::Subject;
use crate::words::{self, is_among};

/// A `LocalBusiness` is left out, since its address may be that of a branch.
const ORGANISATIONS: &str = "Organization Corporation NGO OnlineBusiness OnlineStore NewsMediaOrganization \
                             EducationalOrganization ResearchOrganization MedicalOrganization";

/// Also dates the page, if its markup did not.
pub(super) fn read(page: &mut FetchedSource, subject: &Subject) -> Vec<Candidate> {
    let (mut found, mut published) = (Vec::new(), None);
    for json in page.data.iter().filter_map(|text| Json::parse(text)) {
        let top = json
            .root()
            .each()
            .into_iter()
            .flat_map(|it| [vec![it], it.get("@graph").each()].concat());
        published =
            published.or(top.filter_map(|it| page.day(it.get("datePublished").text()?)).next());
        let mut nodes = vec![json.root()];
        while let Some(node) = nodes.pop() {
            // In a job's posting, the employer's address is that of the job.
            if node.get("hiringOrganization").exists() {
                continue;
            }
            nodes.extend(node.children().into_iter().rev());
            let Some(name) = name_in(node, subject) else { continue };
            let claims = if subject.is_person { person(node) } else { organisation(node, subject) };
            found.extend(claims.into_iter().map(|claim| claim.under(name)));
        }
    }
    page.published = page.published.take().or(published);
    found
}

/// The member by which `node` is the entity.
fn name_in<'j>(node: Field<'j>, subject: &Subject) -> Option<Field<'j>> {
    let kinds = if subject.is_person { "Person" } else { ORGANISATIONS };
    let is_kind =
        node.get("@type").each().iter().filter_map(|it| it.text()).any(|it| is_among(kinds, it));
    let home = node.get("url").text().and_then(|url| url.parse().ok());
    let is_namesake =
        !subject.is_person && subject.site.is_some() && home.is_some_and(|url| !subject.owns(&url));
    let mut names = ["name", "legalName"].into_iter().map(|key| node.get(key));
    names
        .find(|name| is_kind && !is_namesake && name.text().is_some_and(|it| subject.is_called(it)))
}

fn organisation(node: Field<'_>, subject: &Subject) -> Vec<Candidate> {
    let staff = node.get("numberOfEmployees");
    let range = [staff.get("minValue"), staff.get("maxValue")];
    let count = json::claim(Predicate::Employees, &[staff], "").or_else(|| {
        let exact = staff.get("value").text().map(str::to_owned);
        let value = exact.or_else(|| Some(format!("{}–{}", range[0].text()?, range[1].text()?)))?;
        Some(json::worded(Predicate::Employees, &value, &[staff]))
    });
    let founded = node.get("foundingDate");
    let day = founded
        .text()
        .and_then(|it| it.split('T').next())
        .filter(|it| it.starts_with(char::is_numeric));
    // Of several addresses, none is known to be the head office.
    let address = node.get("address");
    let place = ["addressLocality", "addressRegion", "addressCountry"].map(|key| address.get(key));
    let people = ["employee", "employees", "founder", "founders", "member"]
        .into_iter()
        .flat_map(|key| node.get(key).each());
    let people = people.filter(|it| {
        it.get("worksFor").get("name").text().is_none_or(|name| subject.is_called(name))
    });
    let officers = people.filter_map(|it| {
        let fields = [it.get("name"), it.get("jobTitle")];
        let title = words::key(fields[1].text()?);
        match title
            .split(" and ")
            .any(|it| ["ceo", "chief executive", "chief executive officer"].contains(&it))
        {
            true => Some(json::worded(Predicate::Ceo, fields[0].text()?, &fields)),
            false => json::claim(Predicate::Role, &fields, ", "),
        }
    });
    let year = day
        .and_then(|day| day.get(..4))
        .filter(|year| year.bytes().all(|byte| byte.is_ascii_digit()))
        .map(|year| json::worded(Predicate::Founded, year, &[founded]));
    [year, count, json::claim(Predicate::Hq, &place, ", ")]
        .into_iter()
        .flatten()
        .chain(officers)
        .collect()
}

fn person(node: Field<'_>) -> Vec<Candidate> {
    Vec::from_iter(json::claim(
        Predicate::Role,
        &[node.get("jobTitle"), node.get("worksFor").get("name")],
        ", ",
    ))
}
