//! Has the user's `extract_command` read each page and propose claims, which pass the gate as any do.

use std::io::{Seek, Write};
use std::time::Duration;

use document::Document;
use system::threads::on_own_threads;

use crate::client::Failure;
use crate::fetched::FetchedSource;
use crate::home::domain_of;
use crate::proposals::{self, Proposal};
use crate::snapshot::{Note, NoteKind, Rank};
use crate::subject::Subject;

const INSTRUCTIONS: &str = include_str!("assistant.md");
/// In bytes.
const MOST_TEXT: usize = 24 << 10;
const MOST_OUTPUT: u64 = 1 << 20;
const TIMEOUT: Duration = Duration::from_secs(120);
const AT_ONCE: usize = 4;

/// A page that gives orders is shown to no model. A failure is a note, and the patterns' claims stand.
pub(crate) fn propose<'d>(
    command: &[String],
    documents: impl Iterator<Item = &'d FetchedSource>,
    subject: &Subject,
    notes: &mut Vec<Note>,
) -> Vec<Proposal> {
    let is_worth_it = |page: &&FetchedSource| {
        let is_of_it =
            page.rank == Rank::Site || page.sentences.iter().any(|it| subject.is_named_in(it));
        !command.is_empty() && !page.is_contaminated && !page.paragraphs.is_empty() && is_of_it
    };
    let pages = Vec::from_iter(documents.filter(is_worth_it));
    let replies = pages
        .chunks(AT_ONCE)
        .flat_map(|pages| on_own_threads(pages, |page| ask(command, page, subject)));
    let mut all = Vec::new();
    for (page, reply) in pages.iter().zip(replies) {
        match reply {
            Ok(proposals) => all.extend(proposals),
            Err(why) => notes.push(NoteKind::Failed.of(
                None,
                format!("extract_command, on a page of {}: {why}", domain_of(&page.url)),
            )),
        }
    }
    all
}

fn prompt(page: &FetchedSource, subject: &Subject) -> Result<String, Failure> {
    let lines = page.paragraphs.iter().map(|it| page.sentences[it.clone()].join(" ") + "\n");
    let mut text = String::from_iter(lines);
    text.truncate(text.floor_char_boundary(MOST_TEXT));
    let entity = serde_json::json!({"name": subject.name, "is_person": subject.is_person, "page_is_its_own": page.rank == Rank::Site});
    let page =
        scanner::sanitize(&Document::plain(text)).map_err(Failure::other)?.wrapped(&page.sha256);
    Ok(format!("{INSTRUCTIONS}\nThe entity: {entity}\n\n{page}"))
}

fn ask(
    words: &[String],
    page: &FetchedSource,
    subject: &Subject,
) -> Result<Vec<Proposal>, Failure> {
    let mut input = tempfile::tempfile().map_err(Failure::other)?;
    input
        .write_all(prompt(page, subject)?.as_bytes())
        .and_then(|()| input.rewind())
        .map_err(Failure::other)?;
    let reply = crate::user_command::run(words, input.into(), TIMEOUT, MOST_OUTPUT)?;
    // What it printed is anybody's text, and stays out of the note.
    proposals::in_reply(&reply, page.url.as_str())
        .ok_or_else(|| Failure::other("it printed no JSON list of {predicate, value, quote}"))
}
