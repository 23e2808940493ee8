//! The commands in a document's shell listings and inline code. They are read, and never run.

use std::ops::Range;

use prose::Listing;

use crate::cues::{Context, is_among};
use crate::path;
use crate::scan::Scan;

const SHELLS: &str = "bash console fish sh shell shell-session shellsession terminal zsh";
/// Words that come before the real command.
const WRAPPERS: &str = "$ env exec sudo time";
/// In a listing with no language, only these begin a command.
const PROGRAMS: &str = "bash bun cargo cat cd cp git go just make mkdir node npm npx pip pnpm pytest python python3 sh source uv yarn";

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) text: String,
    /// In the file.
    pub(crate) at: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Command {
    /// Never empty.
    pub(crate) words: Vec<Word>,
    pub(crate) folder: Folder,
    pub(crate) context: Context,
}

/// Where a command runs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Folder {
    /// The root, or the document's folder.
    Unsaid,
    Known(String),
    /// One that the repository does not have.
    Elsewhere,
}

impl Command {
    pub(crate) fn program(&self) -> &str {
        &self.words[0].text
    }
}

pub(crate) fn commands(scan: &Scan<'_>) -> Vec<Command> {
    let mut all = Vec::new();
    for passage in &scan.sentences {
        for (span, code) in passage.spans().filter(|(_, code)| code.contains(' ')) {
            let (words, context) =
                (words(code, passage.block.in_file(&span).start), scan.context(passage, &span));
            Session::new(scan).read(words, &context, &mut all);
        }
    }
    for listing in &scan.document.prose.listings {
        if listing.language.is_empty() || is_among(SHELLS, &listing.language) {
            of_listing(listing, scan, &mut all);
        }
    }
    all
}

fn of_listing(listing: &Listing, scan: &Scan<'_>, all: &mut Vec<Command>) {
    let has_prompts = listing.lines.iter().any(|(_, line)| line.trim_start().starts_with("$ "));
    let (mut session, mut comments, mut lines) =
        (Session::new(scan), String::new(), listing.lines.iter());
    while let Some((at, line)) = lines.next() {
        let (mut all_words, mut last) = (words(line, *at), line);
        while let Some((at, next)) = last.ends_with('\\').then(|| lines.next()).flatten() {
            all_words.extend(words(next, *at));
            last = next;
        }
        let own = line.split_once("# ").map_or("", |(_, comment)| comment);
        match all_words.first().map(|it| it.text.as_str()) {
            None => comments = own.to_owned(),
            Some(first) if has_prompts && first != "$" => {}
            Some(first)
                if listing.language.is_empty()
                    && !has_prompts
                    && !is_among(PROGRAMS, first)
                    && !first.starts_with("./") => {}
            Some(_) => session.read(
                all_words,
                &scan.context_in(listing, &format!("{comments} {own}")),
                all,
            ),
        }
        if let Some((_, rest)) = line.split_once("<<").filter(|(_, rest)| !rest.starts_with('<')) {
            let end =
                rest.split_whitespace().next().unwrap_or_default().trim_matches(['-', '\'', '"']);
            lines.find(|(_, line)| line.trim() == end);
        }
    }
}

/// Commands that run one after another.
struct Session<'s, 'a> {
    scan: &'s Scan<'a>,
    folder: Folder,
    has_cloned: bool,
}

impl<'s, 'a> Session<'s, 'a> {
    fn new(scan: &'s Scan<'a>) -> Self {
        Self { scan, folder: Folder::Unsaid, has_cloned: false }
    }

    fn read(&mut self, words: Vec<Word>, context: &Context, all: &mut Vec<Command>) {
        for words in words.split(|word| is_among("&& || ; | &", &word.text)) {
            let is_prefix =
                |word: &&Word| is_among(WRAPPERS, &word.text) || word.text.contains('=');
            let words = Vec::from_iter(words.iter().skip_while(is_prefix).cloned());
            let texts = Vec::from_iter(words.iter().map(|it| it.text.as_str()));
            let next = match texts[..] {
                [] => continue,
                ["cd", target, ..] => self.enter(target),
                _ => self.folder.clone(),
            };
            self.has_cloned |= texts.contains(&"clone");
            all.push(Command {
                words,
                folder: std::mem::replace(&mut self.folder, next),
                context: context.clone(),
            });
        }
    }

    fn enter(&mut self, target: &str) -> Folder {
        let bases = match &self.folder {
            Folder::Known(folder) => vec![&**folder, ""],
            _ => vec![self.scan.document.folder(), ""],
        };
        let mut joined = bases.into_iter().filter_map(|base| path::join(base, target));
        match joined
            .find(|it| !target.starts_with(['/', '~']) && self.scan.repository.is_folder(it))
        {
            // The clone's own folder, which may be named as one within it is.
            _ if std::mem::take(&mut self.has_cloned) && !target.contains('/') => Folder::Unsaid,
            Some(folder) => Folder::Known(folder),
            None => Folder::Elsewhere,
        }
    }
}

/// Up to any comment. What is in quotation marks is one word, with its marks.
fn words(line: &str, start: usize) -> Vec<Word> {
    let (mut words, mut from, mut quote) = (Vec::new(), 0, None);
    for (at, c) in line.char_indices().chain([(line.len(), ' ')]) {
        match (c, quote) {
            ('#', None) if at == from => break,
            ('"' | '\'', None) => quote = Some(c),
            (_, Some(open)) => quote = (c != open).then_some(open),
            (' ' | '\t' | ';' | '(' | ')', None) => {
                let parts = [from..at, at..at + usize::from(c == ';')]
                    .into_iter()
                    .filter(|it| !matches!(&line[it.clone()], "" | "\\"));
                words.extend(parts.map(|it| Word {
                    text: line[it.clone()].to_owned(),
                    at: start + it.start..start + it.end,
                }));
                from = at + 1;
            }
            _ => {}
        }
    }
    words
}
