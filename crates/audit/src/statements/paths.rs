//! Paths and globs, in running text and in commands.

use std::collections::HashSet;
use std::ops::Range;

use super::missing::Missing;
use crate::check::{self, confirm};
use crate::cues::{self, Context, is_among};
use crate::found::Found;
use crate::scan::Scan;
use crate::shell::{Command, Folder};
use crate::{Repository, path};

/// Where people keep their clones.
const HOMES: [&str; 7] =
    ["/Users/", "/home/", "/root/", "/workspace", "/mnt/", "/Volumes/", "/private/"];
/// Programs whose first operand is a file that they run.
const RUNNERS: &str = ". bash cd node python python3 ruby sh source ts-node tsx zsh";
const MAKERS: &str = "clone cp init ln mkdir mv new rm tee touch";

/// A path as it is written, with the folders from which it may start.
struct Named {
    at: Range<usize>,
    text: String,
    bases: Vec<String>,
    context: Context,
    /// Why it may be an example, unless git shows that it was here.
    doubt: Option<&'static str>,
    /// The text says that the reader or a program makes it.
    is_made: bool,
    /// The text says just where it is.
    is_placed: bool,
}

pub(super) fn find<'a>(scan: &Scan<'a>, found: &mut Found<'a>) {
    let (all, repository) = (named(scan), scan.repository);
    let made = all.iter().filter(|it| it.is_made).filter_map(|it| spelling(&it.text, repository));
    let made = HashSet::<_>::from_iter(made);
    for named in all {
        let Some(path) = spelling(&named.text, repository).filter(|_| !found.is_taken(&named.at))
        else {
            continue;
        };
        let Named { at, text, bases, context, doubt, is_placed, .. } = named;
        if let Some(there) = resolve(&path, &bases, repository) {
            found.add(at, &text, move |_, observer| Some(confirm(check::exists(&there), observer)));
        } else if text.contains('/') || path::has_known_ending(&path) {
            let is_made = path::ancestors(&path).any(|it| made.contains(it));
            let is_made = is_made.then_some("the document tells the reader to create it");
            let denial = context.denial().or(is_made);
            let doubt = doubt
                .or(text.starts_with('/').then_some("it may be a route, or another machine's"))
                .or_else(|| context.doubt())
                .or(is_made);
            let is_loose = || path.contains('*') && first_match(&path, true, repository).is_some();
            let doubt = doubt.or_else(|| {
                is_loose()
                    .then_some("it matches only if * may stand for folders too, as it does for git")
            });
            let missing = Missing { text: text.clone(), path, bases, denial, doubt, is_placed };
            missing.add(at, repository, found);
        }
    }
}

/// Whether most of the paths that could be this repository's are.
pub(super) fn are_mostly_here(scan: &Scan<'_>) -> bool {
    let (repository, bases) = (scan.repository, bases(scan));
    let spans = scan.sentences.iter().flat_map(|passage| passage.spans());
    let paths = spans.filter_map(|(_, code)| spelling(code.split(':').next()?, repository));
    let paths = HashSet::<_>::from_iter(
        paths.filter(|it| it.contains('/') && repository.is_folder(path::first_step(it))),
    );
    let here = paths.iter().filter(|it| resolve(it, &bases, repository).is_some()).count();
    here >= 3 && here * 3 >= paths.len() * 2
}

/// The document's folder, and each above it.
pub(super) fn bases(scan: &Scan<'_>) -> Vec<String> {
    path::ancestors(scan.document.folder()).map(str::to_owned).collect()
}

/// The file or folder that `text` names, if it is there.
pub(super) fn existing(text: &str, scan: &Scan<'_>) -> Option<String> {
    resolve(&spelling(text, scan.repository)?, &bases(scan), scan.repository)
}

/// The same, if no other file's path ends in `text`.
pub(super) fn only_file(text: &str, scan: &Scan<'_>) -> Option<String> {
    existing(text, scan).filter(|it| it == text || scan.repository.ending_in(text).count() == 1)
}

fn named(scan: &Scan<'_>) -> Vec<Named> {
    let mut all = Vec::new();
    for passage in &scan.sentences {
        let mut end = passage.sentence.range.start;
        let bare = passage.text().split_inclusive(char::is_whitespace).filter_map(|piece| {
            end += piece.len();
            let word = piece.trim_start_matches(['(', '"', '“']);
            let (start, word) = (
                end - word.len(),
                word.trim_end().trim_end_matches([')', '"', '”', '.', ',', ':', ';']),
            );
            (word.contains('/') && path::has_known_ending(word) && !passage.block.is_code(start))
                .then(|| (start..start + word.len(), word))
        });
        for (range, text) in passage
            .spans()
            .chain(bare)
            .filter(|(_, text)| spelling(text, scan.repository).is_some())
        {
            let context = scan.context(passage, &range);
            let is_made = !context.is_report()
                && context.follows(
                    if context.tells_of_change { "create" } else { "create creating new" },
                    3,
                )
                && !context.follows("edit see update", 1);
            let is_placed = context.is_report() || context.follows("see", 1);
            let at = passage.block.in_file(&range);
            all.push(Named {
                at,
                text: text.to_owned(),
                bases: bases(scan),
                context,
                doubt: None,
                is_placed,
                is_made,
            });
        }
    }
    all.extend(scan.commands.iter().flat_map(|command| operands(command, scan)));
    all
}

fn operands(command: &Command, scan: &Scan<'_>) -> Vec<Named> {
    let words = &command.words;
    let is_maker = words.iter().take(2).any(|word| is_among(MAKERS, &word.text));
    let operand = |(index, word): (usize, &crate::shell::Word)| {
        let before = index.checked_sub(1).map_or("", |index| &words[index].text);
        let is_run =
            (index == 0 && word.text.starts_with("./")) || (index < 4 && is_among(RUNNERS, before));
        let doubt = match &command.folder {
            Folder::Elsewhere => Some("the command runs in a folder that is not here"),
            _ => (!is_run).then_some("an argument may be an example"),
        };
        let known =
            if let Folder::Known(folder) = &command.folder { Some(folder.clone()) } else { None };
        (word.text.contains('/') || is_maker || (is_run && word.text.contains('.'))).then(|| {
            Named {
                is_placed: is_run && known.is_some(),
                at: word.at.clone(),
                text: word.text.clone(),
                bases: known.into_iter().chain(bases(scan)).collect(),
                context: command.context.clone(),
                doubt,
                is_made: is_maker || is_among("> >> -o --out --output", before),
            }
        })
    };
    words.iter().enumerate().filter_map(operand).collect()
}

/// `text` as a relative path, if it can be one.
pub(super) fn spelling(text: &str, repository: &Repository) -> Option<String> {
    let text = text.split("::").next()?.split('#').next()?.trim_end_matches("/...");
    let text = text.strip_prefix('@').filter(|it| it.ends_with(".md")).unwrap_or(text);
    let is_plain = |c: char| c.is_alphanumeric() || "._-/*@+[]".contains(c);
    if text.len() > 300
        || !text.chars().all(is_plain)
        || text.starts_with(['-', '@'])
        || text.contains("//")
        || text.contains("...")
    {
        return None;
    }
    let path = match text.strip_prefix('/') {
        Some(_) if HOMES.iter().any(|home| text.starts_with(home)) => {
            without_home(text, repository)?
        }
        Some(rest) => rest
            .contains(['/', '.'])
            .then_some(rest)
            .filter(|it| repository.has(path::first_step(it)))?,
        None => text,
    };
    let path = path.trim_start_matches("./").trim_end_matches('/');
    let is_named = text.contains(['/', '.']) || text.ends_with("file") || text == "LICENSE";
    (is_named && path.contains(char::is_alphabetic)).then(|| path.to_owned())
}

/// Another machine's path counts by its end: the longest that is here, or else that starts at the root.
pub(super) fn without_home<'t>(absolute: &'t str, repository: &Repository) -> Option<&'t str> {
    let ends =
        absolute.match_indices('/').skip(2).map(|(at, _)| absolute[at + 1..].trim_end_matches('/'));
    let mut ends = ends.filter(|end| !end.is_empty());
    ends.clone().find(|end| repository.has(end)).or_else(|| {
        ends.find(|end| {
            end.contains('/')
                && repository.is_folder(path::first_step(end))
                && cues::placeholder(end).is_none()
                && !end.starts_with('.')
        })
    })
}

/// From one of `bases`, or as the end of a path.
pub(super) fn resolve(path: &str, bases: &[String], repository: &Repository) -> Option<String> {
    if path.contains('*') {
        return first_match(path, false, repository);
    }
    let joined = Vec::from_iter(bases.iter().filter_map(|base| path::join(base, path)));
    // An import leaves the extension off, or has `.js` for `.ts`.
    let as_module = || {
        let (stem, endings) = match path.strip_suffix(".js") {
            Some(stem) => (stem, "ts tsx jsx mjs"),
            None => (path.contains('/').then_some(path)?, "ts tsx js jsx mjs py rs go rb md mdx"),
        };
        endings
            .split(' ')
            .find_map(|ending| repository.ending_in(&format!("{stem}.{ending}")).next())
    };
    let exact = joined.iter().find(|it| repository.has(it)).map(String::as_str);
    let listed = exact.or_else(|| repository.ending_in(path).next()).or_else(as_module);
    listed
        .or_else(|| joined.iter().find(|it| repository.is_on_disk(it)).map(String::as_str))
        .map(str::to_owned)
}

fn first_match(glob: &str, crosses_folders: bool, repository: &Repository) -> Option<String> {
    let literal = glob.split(['*', '[', '/']).max_by_key(|part| part.len())?;
    let anywhere = format!("**/{}", glob.trim_start_matches("../"));
    let matcher = globset::GlobBuilder::new(&anywhere)
        .literal_separator(!crosses_folders)
        .build()
        .ok()?
        .compile_matcher();
    let mut entries = repository
        .files
        .iter()
        .filter(|file| file.contains(literal))
        .flat_map(|file| path::ancestors(file));
    entries.find(|it| matcher.is_match(it)).map(str::to_owned)
}
