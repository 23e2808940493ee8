//! Whether a skill's bibliography agrees with its manifests. Offline: a pass does not show that a
//! paper exists, or says what the skill says of it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use diagnostics::rule::MALFORMED_INPUT;
use diagnostics::wording::{counted, quoted};
use diagnostics::{Finding, Level, Rule, Source};
use record::files::unreadable;
use record::json::{self, DUPLICATE_KEY, Outline, Problem};
use serde_json::Value;
use text::Charsets;
use text::collapse_spaces;

use crate::MAX_BYTES;
use crate::markdown::{Block, MarkdownPage};

const PAPERS: &str = "references/arxiv-manifest.json";
const FOUNDATIONS: &str = "references/research-foundations.md";
const SOURCES: &str = "references/v5-research-manifest.json";
const GAP_MAP: &str = "references/v5-gap-map.md";
const LIST_BETWEEN: [&str; 2] = ["New research sources used for v5", "What v5 must NOT claim"];

pub(crate) static RULES: &[&Rule] = &[&MANIFEST, &CITATION, &SOURCE_LIST, &UNNAMED];

static MANIFEST: Rule = Rule {
    id: "research-manifest",
    level: Level::Failure,
    summary: "The manifests list enough papers, each once, with a possible arXiv id, its own URL and a title.",
    reason: "An invented paper often shows as an impossible id, or as a link to another paper.",
    remedy: "Copy the id and title from the paper's abstract page. The URL is https://arxiv.org/abs/ and the id.",
};

static CITATION: Rule = Rule {
    id: "research-citation",
    level: Level::Failure,
    summary: "`research-foundations.md` links each paper of the manifest once, under its title, and has no row for another.",
    reason: "A real id beside the wrong title is a false citation.",
    remedy: "Make the table and references/arxiv-manifest.json agree, after checking which is right.",
};

static SOURCE_LIST: Rule = Rule {
    id: "research-source-list",
    level: Level::Failure,
    summary: "The numbered list in `v5-gap-map.md` equals `v5-research-manifest.json`, in order.",
    reason: "When two lists of the same sources differ, one of them is wrong.",
    remedy: "Make the two agree, after checking which is right.",
};

static UNNAMED: Rule = Rule {
    id: "research-unnamed-file",
    level: Level::Failure,
    summary: "`SKILL.md` names the files that hold the bibliography.",
    reason: "A bibliography that nobody can find is checked by nobody.",
    remedy: "Name the file in `SKILL.md`, outside any comment.",
};

pub fn check(root: &Path, minimum: usize) -> Vec<Finding> {
    let mut findings = Vec::new();
    let [papers, foundations, sources, gap_map, skill] =
        [PAPERS, FOUNDATIONS, SOURCES, GAP_MAP, "SKILL.md"].map(|name| {
            let path = root.join(name);
            let text = text::read_file(&path, Charsets::Unicode, MAX_BYTES)
                .map_err(|error| findings.push(unreadable(&path, &error)));
            text.ok().map(|text| File { path, text })
        });
    let papers = papers.and_then(|file| {
        read_manifest(&file.source(), "papers", ["id", "title", "url"], &mut findings, |papers| {
            paper_problems(papers, minimum)
        })
    });
    if let Some((papers, file)) = papers.zip(foundations) {
        findings.extend(check_citations(&file.source(), &papers));
    }
    let sources = sources.and_then(|file| {
        read_manifest(&file.source(), "sources", ["display"], &mut findings, |_| Vec::new())
    });
    if let Some((sources, file)) = sources.zip(gap_map) {
        findings.extend(check_source_list(&file.source(), sources.as_flattened()));
    }
    if let Some(skill) = skill {
        let document = MarkdownPage::parse(&skill.text, 0..skill.text.len());
        let unnamed =
            [FOUNDATIONS, SOURCES, GAP_MAP].into_iter().filter(|name| !document.mentions(name));
        findings.extend(unnamed.map(|name| {
            Finding::in_file(&UNNAMED, &skill.path, format!("it does not name {name}"))
        }));
    }
    findings
}

struct File {
    path: PathBuf,
    text: String,
}

impl File {
    fn source(&self) -> Source<'_> {
        Source::new(&self.path, &self.text)
    }
}

/// Reads `{list: [{member: string, …}]}`, in which no member may be blank or repeat an earlier one.
fn read_manifest<const N: usize>(
    source: &Source<'_>,
    list: &str,
    members: [&str; N],
    findings: &mut Vec<Finding>,
    more_problems: impl FnOnce(&[[String; N]]) -> Vec<Problem>,
) -> Option<Vec<[String; N]>> {
    let value = json::parse(source).map_err(|finding| findings.push(*finding)).ok()?;
    let outline = Outline::of(source);
    findings.extend(outline.repeated_keys(&DUPLICATE_KEY));
    let entries = entries(&value, list, members)
        .map_err(|problem| findings.extend(outline.place([(&MALFORMED_INPUT, problem)])))
        .ok()?;

    let (mut problems, mut seen) = (more_problems(&entries), HashSet::new());
    for (index, entry) in entries.iter().enumerate() {
        for (member, text) in members.iter().zip(entry) {
            let fault = if text::is_blank(text) {
                "is blank"
            } else if !seen.insert((member, collapse_spaces(text).to_lowercase())) {
                "is listed twice"
            } else {
                continue;
            };
            problems.push(Problem::new(
                format!("/{list}/{index}/{member}"),
                format!("the {member} {} {fault}", quoted(text)),
            ));
        }
    }
    findings.extend(outline.place(problems.into_iter().map(|problem| (&MANIFEST, problem))));
    Some(entries)
}

fn entries<const N: usize>(
    value: &Value,
    list: &str,
    members: [&str; N],
) -> Result<Vec<[String; N]>, Problem> {
    let not_a_list = || {
        Problem::new(format!("/{list}"), format!("expected an object with a list of \"{list}\""))
    };
    let entry = |(index, entry): (usize, &Value)| match members
        .iter()
        .find(|member| !entry[**member].is_string())
    {
        Some(member) => Err(Problem::new(
            format!("/{list}/{index}/{member}"),
            format!("expected a string \"{member}\""),
        )),
        None => Ok(members.map(|member| entry[member].as_str().unwrap_or_default().to_owned())),
    };
    value[list].as_array().ok_or_else(not_a_list)?.iter().enumerate().map(entry).collect()
}

fn paper_problems(papers: &[[String; 3]], minimum: usize) -> Vec<Problem> {
    let mut problems = Vec::new();
    if papers.len() < minimum {
        let count = counted(papers.len() as u64, "paper");
        problems.push(Problem::new("/papers", format!("{count}, but the minimum is {minimum}")));
    }
    for (index, [id, _, url]) in papers.iter().enumerate() {
        if !is_arxiv_id(id) {
            problems.push(Problem::new(
                format!("/papers/{index}/id"),
                format!("{} is no arXiv id (YYMM.NNNNN)", quoted(id)),
            ));
        }
        if url.strip_prefix("https://arxiv.org/abs/") != Some(id) {
            problems.push(Problem::new(
                format!("/papers/{index}/url"),
                format!("{} is not the page of {}", quoted(url), quoted(id)),
            ));
        }
    }
    problems
}

fn is_arxiv_id(id: &str) -> bool {
    id.split_once('.').is_some_and(|(date, number)| {
        let digits = date.bytes().chain(number.bytes()).all(|byte| byte.is_ascii_digit());
        digits
            && date.len() == 4
            && ("01"..="12").contains(&&date[2..])
            && (4..=5).contains(&number.len())
    })
}

fn check_citations(source: &Source<'_>, papers: &[[String; 3]]) -> Vec<Finding> {
    let document = MarkdownPage::parse(source.text, 0..source.text.len());
    let mut findings = Vec::new();
    let mut links: HashMap<_, Vec<_>> = HashMap::new();
    for link in &document.links {
        links.entry((&link.label, &link.target.text)).or_default().push(link.target.range.clone());
    }
    for [id, _, url] in papers {
        match links.get(&(id, url)).map(Vec::as_slice).unwrap_or_default() {
            [] => findings.push(Finding::in_file(
                &CITATION,
                source.file,
                format!("there is no link [{id}]({url})"),
            )),
            [_] => {}
            [_, again, ..] => findings.push(source.finding(
                &CITATION,
                again.clone(),
                format!("{id} is linked twice"),
            )),
        }
    }

    let by_id: HashMap<_, _> =
        papers.iter().map(|[id, title, url]| (id.as_str(), (title, url))).collect();
    for row in document.rows(source.text) {
        let [number, link, title, ..] = row.as_slice() else { continue };
        let words = link.shown.text.split(|c: char| !c.is_ascii_digit() && c != '.');
        let id = words.into_iter().find(|word| word.find('.') == Some(4) && word.len() >= 9);
        let (numbered, linked) =
            (number.typed.trim_end_matches('.').parse::<u32>().is_ok(), link.typed.contains("]("));
        // Other tables may speak of a paper too. A row of the bibliography has two of its three marks.
        if u8::from(numbered) + u8::from(linked) + u8::from(id.is_some()) < 2 {
            continue;
        }
        let (id, at) = (id.unwrap_or(&link.shown.text), link.shown.range.clone());
        findings.extend(match by_id.get(id) {
            None => Some(source.finding(
                &CITATION,
                at,
                format!("{} is not in the manifest", quoted(id)),
            )),
            Some((_, url)) if linked && !link.typed.contains(url.as_str()) => Some(source.finding(
                &CITATION,
                at,
                format!("{id} links to another page than {url}"),
            )),
            Some((wanted, _)) => (!says(title, wanted)).then(|| {
                let message = format!("the title of {id} is {} in the manifest", quoted(wanted));
                source.finding(&CITATION, title.shown.range.clone(), message)
            }),
        });
    }
    findings
}

fn check_source_list(source: &Source<'_>, sources: &[String]) -> Vec<Finding> {
    let document = MarkdownPage::parse(source.text, 0..source.text.len());
    let heading =
        |title| document.sections.iter().find(|heading| heading.shown.text.starts_with(title));
    let between = heading(LIST_BETWEEN[0]).zip(heading(LIST_BETWEEN[1]));
    let section =
        between.map_or(0..0, |(first, last)| first.shown.range.end..last.shown.range.start);
    let listed: Vec<_> =
        document.numbered.iter().filter(|item| section.contains(&item.shown.range.start)).collect();
    if listed.is_empty() {
        let [first, last] = LIST_BETWEEN;
        let message = format!("there is no numbered list between \"## {first}\" and \"## {last}\"");
        return vec![Finding::in_file(&SOURCE_LIST, source.file, message)];
    }
    let difference = |index: usize| {
        let number = index + 1;
        let expected = match sources.get(index) {
            Some(wanted) => format!("source {number} is {} in the manifest", quoted(wanted)),
            None => format!("the manifest has no source {number}"),
        };
        match (listed.get(index), sources.get(index)) {
            (Some(item), Some(wanted)) if says(item, wanted) => None,
            (Some(item), _) => {
                Some(source.finding(&SOURCE_LIST, item.shown.range.clone(), expected))
            }
            (None, _) => Some(Finding::in_file(
                &SOURCE_LIST,
                source.file,
                format!("{expected}, but is not listed"),
            )),
        }
    };
    (0..listed.len().max(sources.len())).filter_map(difference).collect()
}

/// Whether `block` is `wanted`, with or without its markup, however it is wrapped.
fn says(block: &Block<'_>, wanted: &str) -> bool {
    let wanted = collapse_spaces(wanted);
    collapse_spaces(&block.shown.text) == wanted || collapse_spaces(block.typed) == wanted
}
