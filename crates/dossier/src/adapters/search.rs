//! SearXNG, or a command. Only the addresses are taken: a snippet is never evidence.

use std::process::Stdio;
use std::time::Duration;

use url::Url;

use super::Services;
use super::service::{self, endpoint, unexpected};
use crate::adapter::Adapter;
use crate::client::Failure;
use crate::json::{Field, Json};
use crate::plan::{Plan, web_address};
use crate::snapshot::{Note, NoteKind};

const MOST_PAGES: u8 = 2;
const TIMEOUT: Duration = Duration::from_secs(60);
const MOST_OUTPUT: u64 = 4 << 20;

/// Twice as many as could be read, since some will fail.
pub(super) fn results(plan: &Plan, services: Services<'_>, notes: &mut Vec<Note>) -> Vec<Url> {
    let (settings, subject, mut found) = (services.settings, &plan.subject, Vec::new());
    // It begins with a quotation mark, so no program takes it for an option, and no engine for a bang.
    let query = format!("\"{}\"", subject.name.replace(['"', '!', ':'], " "));
    let skip = |why| Ok(vec![NoteKind::Skipped.of(Adapter::Search, why)]);
    let result = match &settings.search_url {
        _ if !plan.uses(Adapter::Search) => Ok(Vec::new()),
        None if settings.search_command.is_empty() => {
            skip("neither search_url nor search_command is set")
        }
        _ if subject.is_person && subject.site.is_none() && !plan.sources.is_empty() => {
            skip("without --site, a result could be about a namesake")
        }
        Some(base) => searxng(base, &query, plan.max_sources, services, &mut found),
        None => command(&query, services, &mut found).map(|()| Vec::new()),
    };
    notes.extend(
        result.unwrap_or_else(|why| vec![NoteKind::Failed.of(Adapter::Search, why.to_string())]),
    );
    found.truncate(2 * plan.max_sources);
    found
}

fn addresses(results: Field<'_>) -> Vec<Url> {
    let address = |it: Field<'_>| web_address(it.text().or(it.get("url").text())?).ok();
    results.children().into_iter().filter_map(address).collect()
}

fn searxng(
    base: &Url,
    query: &str,
    wanted: usize,
    services: Services<'_>,
    found: &mut Vec<Url>,
) -> Result<Vec<Note>, Failure> {
    let base = base.as_str().trim_end_matches('/').trim_end_matches("/search");
    for page in 1..=MOST_PAGES {
        let url = endpoint(
            base,
            "search",
            &[("q", query), ("format", "json"), ("pageno", &page.to_string())],
        )?;
        let answer = service::ask(
            &url,
            &[],
            &[(403, "its settings do not allow the format json")],
            services,
        )?;
        let json = answer.json()?;
        let more = addresses(
            Some(json.root().get("results")).filter(|it| it.is_list()).ok_or_else(unexpected)?,
        );
        let (is_last, silent) =
            (more.is_empty(), json.root().get("unresponsive_engines").children().len() as u64);
        found.extend(more);
        if silent > 0 {
            let kind = if found.is_empty() { NoteKind::Failed } else { NoteKind::Remark };
            return Ok(vec![kind.of(
                Adapter::Search,
                format!("{} did not answer", diagnostics::wording::counted(silent, "engine")),
            )]);
        } else if is_last || found.len() >= wanted {
            break;
        }
    }
    Ok(Vec::new())
}

/// It is given the query as its last argument. It prints an address a line, or JSON as SearXNG does.
fn command(query: &str, services: Services<'_>, found: &mut Vec<Url>) -> Result<(), Failure> {
    let words = [&services.settings.search_command[..], &[query.to_owned()]].concat();
    let text = crate::user_command::run(&words, Stdio::null(), TIMEOUT, MOST_OUTPUT)?;
    let text = text::trim_invisible(&text);
    match Json::parse(text) {
        Some(json) => {
            let list =
                [json.root(), json.root().get("results")].into_iter().find(|it| it.is_list());
            found.extend(addresses(list.ok_or_else(unexpected)?));
        }
        None => {
            found.extend(
                text.lines()
                    .filter(|it| it.trim().starts_with("http"))
                    .filter_map(|it| web_address(it).ok()),
            );
            if found.is_empty() && !text.is_empty() {
                return Err(Failure::other("the command printed neither addresses nor JSON"));
            }
        }
    }
    Ok(())
}
