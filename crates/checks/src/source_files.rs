//! The source files below a path, and what each does with a name. Only those with the word are parsed.

use std::path::Path;

use code::{Language, Mention, Name, Outline, Role};
use rayon::prelude::*;
use record::Place;
use system::sandbox::slashed;
use system::threads::in_pool;

use crate::arguments::tidy;
use crate::near_hit::{NearHit, untracked};
use crate::search::Pattern;
use crate::tree::{self, Coverage, Selection, TreeFile};
use crate::{Error, Match, Matches, Observer};

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("no file there is in a language that is parsed; tree-contains searches any text")]
    NoSource,
    #[error("it has the word, but its language is not parsed")]
    OtherLanguage,

    #[error(
        "{0} has the name, but a syntax error at line {1} may hide what it is; --exclude leaves a file out"
    )]
    SyntaxError(String, u64),
    #[error(
        "{0} has the name inside a macro, which is not expanded; file-contains searches its text"
    )]
    InMacro(String),
}

/// Which files a check of code looks at.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) path: &'a Path,
    pub(crate) exclude: &'a [String],
    pub(crate) tracked: bool,
}

pub(crate) struct SourceFiles {
    /// Those that mention the name, each with its path as it is shown.
    outlines: Vec<(String, Outline)>,
    /// How much was searched, in words, or why that is not everything.
    pub(crate) searched: Result<String, Error>,
}

/// A mention, with its file.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence<'a> {
    pub(crate) file: &'a str,
    module: &'a [String],
    pub(crate) mention: &'a Mention,
}

impl Scope<'_> {
    pub(crate) fn search(
        self,
        name: &Name,
        observer: &Observer,
        coverage: &mut Coverage,
        matches: &mut Matches,
    ) -> Result<SourceFiles, Error> {
        let tree = observer.tree(self.path, usize::MAX)?;
        let (files, mut gaps) = tree.select(&self.selection(observer)?);
        let word = Pattern::new(name.word(), false, false)?;
        let paths = Vec::from_iter(files.iter().map(|file| observer.shown(&file.path)));
        let read = |(file, path): (&&TreeFile, &&Path)| outline(file, path, name, &word);
        let results: Vec<_> = in_pool(|| files.par_iter().zip(&paths).map(read).collect());

        let (mut searched, mut outlines) = (0, Vec::new());
        for (path, result) in paths.into_iter().zip(results) {
            match result {
                Ok(None) => {}
                Ok(Some(outline)) if outline.mentions.is_empty() => searched += 1,
                Ok(Some(outline)) => {
                    searched += 1;
                    outlines.push((slashed(tidy(path).as_ref()), outline));
                }
                Err(error) => gaps.note_unreadable(path, error),
            }
        }
        let searched = gaps.report(searched, coverage, matches).map_err(|error| match error {
            Error::NothingToSearch => Error::own(Fault::NoSource),
            error => error,
        });
        matches.gone &= files.is_empty();
        Ok(SourceFiles { outlines, searched })
    }

    /// The first line of a source file that matches, be it code or not.
    pub(crate) fn text_hit(self, pattern: &Pattern, observer: &Observer) -> Option<Match> {
        let tree = observer.tree(self.path, usize::MAX).ok()?;
        let (mut files, _) = tree.select(&self.selection(observer).ok()?);
        files.retain(|file| Language::of(&file.path).is_some());
        tree::first_match(&files, pattern, observer)
    }

    pub(crate) fn untracked_hit(self, name: &Name, observer: &Observer) -> Option<NearHit> {
        let (selection, word) =
            (self.selection(observer).ok()?, Pattern::new(name.word(), false, true).ok()?);
        untracked::near_hit(
            self.path,
            selection,
            &word,
            |file| Language::of(file).is_some(),
            observer,
        )
    }

    fn selection(self, observer: &Observer) -> Result<Selection, Error> {
        observer.narrow(Selection::default(), self.path, self.exclude, self.tracked)
    }

    /// For a record's `scope`.
    pub(crate) fn describe(self) -> String {
        let source = slashed(self.path);
        let place = if source == "." { "the root" } else { &source };
        let tracked = if self.tracked { " that git tracks" } else { "" };
        let others = if self.exclude.is_empty() {
            String::new()
        } else {
            format!(", but for {}", self.exclude.join(" or "))
        };
        format!("the source files{tracked} at {place}{others}")
    }
}

/// `None` for a file that is no source code in a language that is parsed, and can hide nothing.
fn outline(
    file: &TreeFile,
    shown: &Path,
    name: &Name,
    word: &Pattern,
) -> Result<Option<Outline>, Error> {
    let by_first_line =
        || shown.extension().is_none().then(|| Language::of_script(&file.head()?))?;
    let Some(language) = Language::of(shown).or_else(by_first_line) else {
        let may_hide = code::is_other_language(shown)
            && file.first_hit(&Pattern::new(name.word(), false, true)?)?.is_some();
        return if may_hide { Err(Error::own(Fault::OtherLanguage)) } else { Ok(None) };
    };
    if file.first_hit(word)?.is_none() {
        return Ok(Some(Outline::default()));
    }
    code::outline(language, shown, &file.text(code::MAX_BYTES)?, name).map(Some).map_err(Error::own)
}

impl SourceFiles {
    /// In order of file and line.
    pub(crate) fn occurrences(&self) -> impl Iterator<Item = Occurrence<'_>> + Clone {
        self.outlines.iter().flat_map(|(file, Outline { module, mentions })| {
            mentions.iter().map(move |mention| Occurrence { file, module, mention })
        })
    }
}

impl<'a> Occurrence<'a> {
    /// The modules and definitions that it lies in, outermost first.
    pub(crate) fn path(self) -> Vec<&'a str> {
        self.module.iter().map(String::as_str).chain(self.mention.path()).collect()
    }

    /// Its definition, if it is one of `name`.
    pub(crate) fn definition_of(self, name: &Name) -> Option<&'a code::Definition> {
        match &self.mention.role {
            Role::Definition(definition) if name.is_in(&self.path()) => Some(definition),
            _ => None,
        }
    }

    /// `src/cart.py:12`
    pub(crate) fn location(self) -> String {
        format!("{}:{}", self.file, self.mention.line)
    }

    pub(crate) fn to_match(self, summary: &str) -> Match {
        Match::summary(
            summary,
            Place { file: Some(self.file.to_owned()), ..Place::line(self.mention.line) },
        )
    }

    /// Why it may be other than it seems, if it may.
    pub(crate) fn doubt(self) -> Option<Error> {
        let fault = match (&self.mention.role, self.mention.near_error) {
            (Role::InMacro, _) => Fault::InMacro(self.location()),
            (_, Some(line)) => Fault::SyntaxError(self.location(), line),
            (Role::Garbled, None) => Fault::SyntaxError(self.location(), self.mention.line),
            _ => return None,
        };
        Some(Error::own(fault))
    }
}
