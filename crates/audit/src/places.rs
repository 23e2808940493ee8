//! `path:line` in running text, told apart from hosts, images and times.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use evidence::recheck::reference::split_lines;
use regex::Regex;
use text::static_regex;

use crate::{Repository, path};

static_regex! {
    /// A URL, or a name with lines after it.
    static CANDIDATE: Regex = {
        let lines = "L?[0-9]+(?:[-–]L?[0-9]+|:[0-9]+)?";
        let name = r"[\w./\\@+$()\[\]-]+";
        Regex::new(&format!(r"[a-zA-Z][a-zA-Z0-9+.-]*://[^\s<>\[\]]*|(?<name>{name})(?::|#L)(?<lines>{lines}(?:,{lines})*)(?<more>\.[0-9]|[0-9A-Za-z])?"))
    };
}

/// After a bare name that is no file, these are ports.
const PORTS: &[&str] = &["443", "8080", "8443"];
/// How many words a file's name may have.
const WORDS: usize = 4;

#[derive(Debug)]
pub struct Places<'r> {
    repository: &'r Repository,
    /// The document's folder, from the root.
    folder: PathBuf,
}

/// A part of a text whose digits are no numbers of its sentence.
#[derive(Debug)]
pub enum Mention {
    Url,
    Place(Place),
}

#[derive(Clone, Debug)]
pub struct Place {
    pub name: String,
    /// The files that its name may mean. If there is none, the name itself.
    pub files: Vec<PathBuf>,
    pub lines: Vec<RangeInclusive<u64>>,
}

impl<'r> Places<'r> {
    pub fn beside(document: &Path, repository: &'r Repository) -> Self {
        let folder =
            document.parent().filter(|folder| folder.is_relative()).unwrap_or(Path::new(""));
        Self { repository, folder: folder.to_owned() }
    }

    pub fn mentions(&self, text: &str) -> Vec<(Range<usize>, Mention)> {
        let mention = |found: regex::Captures<'_>| {
            let whole = found.get_match();
            let Some(name) = found.name("name") else { return Some((whole.range(), Mention::Url)) };
            let lines = found.name("lines").filter(|_| found.name("more").is_none())?.as_str();
            let start = self.start_of_name(text, name.range());
            let name = text[start..name.end()].replace('\\', "/");
            let files = self.files_named(&name, lines)?;
            let lines =
                lines.split(',').filter_map(|lines| split_lines(&format!("file:{lines}")).1);
            Some((
                start..whole.end(),
                Mention::Place(Place { name, files, lines: lines.collect() }),
            ))
        };
        if text.contains([':', '#']) {
            CANDIDATE.captures_iter(text).filter_map(mention).collect()
        } else {
            Vec::new()
        }
    }

    /// Where the name that ends `run` begins. A file that exists may have spaces in its name. One
    /// that does not begins after an unpaired bracket, or words in a script without spaces.
    fn start_of_name(&self, text: &str, run: Range<usize>) -> usize {
        let (mut start, mut open) = (run.start, Vec::new());
        for (at, c) in
            text[run.clone()].char_indices().map(|(at, c)| (run.start + at + c.len_utf8(), c))
        {
            match c {
                '(' | '[' => open.push(at),
                ')' | ']' if open.pop().is_none() => start = at,
                _ if text::token::is_unspaced(c) => start = at,
                _ => {}
            }
        }
        let reach = text.floor_char_boundary(run.end.saturating_sub(255)).min(run.start);
        let edges = text[reach..run.end]
            .rmatch_indices([' ', '('])
            .map(|(at, _)| reach + at + 1)
            .take(WORDS)
            .chain([reach]);
        let start = start.max(open.last().copied().unwrap_or_default());
        edges
            .filter(|&at| self.exists(Path::new(&text[at..run.end])))
            .min()
            .map_or(start, |at| at.min(start))
    }

    /// The files that a name may mean: from the root, from the document, or else by the end of their
    /// paths. `None` if it is no file's name.
    fn files_named(&self, name: &str, lines: &str) -> Option<Vec<PathBuf>> {
        if let Some(file) =
            [PathBuf::from(name), self.folder.join(name)].into_iter().find(|path| self.exists(path))
        {
            return Some(vec![file]);
        }
        if !self.looks_like_a_file(name, lines) {
            return None;
        }
        let found = self.repository.ending_in(name).filter(|it| self.repository.is_file(it));
        let found = Vec::from_iter(found.map(PathBuf::from));
        let is_product =
            !name.contains('/') && name.starts_with(char::is_uppercase) && name.ends_with(".js");
        if found.is_empty() { (!is_product).then(|| vec![name.into()]) } else { Some(found) }
    }

    /// A folder named `redis` does not make `redis:7` a reference.
    fn exists(&self, path: &Path) -> bool {
        self.real(path).is_some_and(|real| real.is_file())
    }

    fn real(&self, path: &Path) -> Option<PathBuf> {
        Some(self.repository.root().join(self.repository.sandbox().locate(path).ok()?))
    }

    fn looks_like_a_file(&self, name: &str, lines: &str) -> bool {
        let (folder, last) = name.rsplit_once('/').unwrap_or(("", name));
        let ending =
            last.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_lowercase());
        let is_named_so = last.starts_with(|c: char| c.is_uppercase()) && last.ends_with("file")
            || ["LICENSE", "README"].contains(&last);
        let is_hidden =
            last.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        let first = folder.split('/').next().unwrap_or_default();
        let is_folder = |path: &str| self.real(Path::new(path)).is_some_and(|real| real.is_dir());
        match folder {
            "" => {
                !PORTS.contains(&lines)
                    && (is_named_so || is_hidden || path::has_known_ending(last))
            }
            _ if is_folder(folder) => true,
            // An image in a registry.
            _ if first.contains('.') && !first.starts_with('.') && !is_folder(first) => false,
            _ => is_named_so || ending.starts_with(char::is_alphabetic),
        }
    }
}
