//! The table of languages. Each has a module that knows its grammar's nodes.

mod c;
mod c_sharp;
mod go;
mod java;
mod javascript;
mod python;
mod ruby;
mod rust;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use tree_sitter::Node;

use crate::Role;
use crate::site::{Place, Site, Source};

static LANGUAGES: [&Language; 11] = [
    &c::C,
    &c::CPP,
    &c_sharp::C_SHARP,
    &go::GO,
    &java::JAVA,
    &javascript::JAVASCRIPT,
    &javascript::TSX,
    &javascript::TYPESCRIPT,
    &python::PYTHON,
    &ruby::RUBY,
    &rust::RUST,
];

/// The extensions of files that hold code, and have no grammar here.
const OTHER_LANGUAGES: &str = "astro cjsx clj coffee cshtml cu cuh dart erb erl ex exs f90 fs groovy haml hs ipynb \
    jl jsp kt kts l lua m ml mm nim php pl pm pxd pyx r razor scala slim sol svelte swift vb vue y zig";

#[derive(Debug)]
pub struct Language {
    pub name: &'static str,
    /// Extensions, and whole names that have none.
    pub(crate) files: &'static [&'static str],
    /// As a script's first line names them.
    pub(crate) interpreters: &'static [&'static str],
    /// In the order in which they are tried.
    pub(crate) grammars: &'static [fn() -> tree_sitter::Language],
    /// The text to parse, with spaces in place of what the grammar would trip over.
    pub(crate) prepare: fn(&str) -> Cow<'_, str>,
    pub(crate) site: for<'t> fn(Place<'_, 't>) -> Option<Site<'t>>,
    /// Whether a token lies in an import.
    pub(crate) is_import: fn(Place<'_, '_>) -> bool,
    /// The role of a word that the tree alone would misjudge, given its bytes and the node before it.
    pub(crate) special: fn(Place<'_, '_>, Range<usize>, Option<Node<'_>>) -> Option<Role>,
    /// The modules that a file lies in, given its path and its tree.
    pub(crate) module: fn(&Path, Node<'_>, Source<'_>) -> Vec<String>,
    /// A name as a token has it.
    pub(crate) spelling: fn(&str) -> &str,
    /// The nodes that keep a syntax error from the rest of the file.
    pub(crate) functions: &'static [&'static str],
    /// The name of a constructor, unless it is that of its class.
    pub(crate) constructor: Option<&'static str>,
    /// Whether a method calls another of its class by the bare name.
    pub(crate) has_implicit_self: bool,
    pub(crate) nests_functions: bool,
}

/// What most languages have in common.
const DEFAULTS: Language = Language {
    name: "",
    files: &[],
    interpreters: &[],
    grammars: &[],
    prepare: |text| text.into(),
    site: |_| None,
    is_import: |_| false,
    special: |_, _, _| None,
    module: |_, _, _| Vec::new(),
    spelling: |name| name,
    functions: &[],
    constructor: None,
    has_implicit_self: false,
    nests_functions: true,
};

impl Language {
    /// By a file's name.
    pub fn of(path: &Path) -> Option<&'static Self> {
        let key = key(path)?;
        LANGUAGES.into_iter().find(|language| language.files.contains(&key.as_str()))
    }

    /// By a first line such as `#!/usr/bin/env python3`.
    pub fn of_script(text: &str) -> Option<&'static Self> {
        let words = text.strip_prefix("#!")?.lines().next()?.split([' ', '/']);
        let mut programs = words.map(|word| word.trim_end_matches(|c: char| !c.is_alphabetic()));
        programs
            .find_map(|program| LANGUAGES.into_iter().find(|it| it.interpreters.contains(&program)))
    }

    pub(crate) fn is_function_body(&self, node: Node<'_>) -> bool {
        self.functions.contains(&node.kind())
    }
}

/// Whether a file's name shows code that is not parsed here.
pub fn is_other_language(path: &Path) -> bool {
    path.extension().is_some() && key(path).is_some_and(|key| text::is_among(OTHER_LANGUAGES, &key))
}

fn key(path: &Path) -> Option<String> {
    match path.extension() {
        Some(extension) => Some(extension.to_str()?.to_ascii_lowercase()),
        None => Some(path.file_name()?.to_str().filter(|name| name.ends_with("file"))?.to_owned()),
    }
}

/// For a language whose modules are its folders and files. `unnamed` stand for the folder above them.
fn module_by_path(path: &Path, unnamed: &[&str]) -> Vec<String> {
    let steps = path.iter().filter_map(|step| step.to_str()?.split('.').next());
    steps.filter(|step| !step.is_empty() && !unnamed.contains(step)).map(str::to_owned).collect()
}

/// For a language whose files declare their package, in a node of this kind.
fn module_by_clause(root: Node<'_>, kind: &str, source: Source<'_>) -> Vec<String> {
    let clause = crate::site::child_of_kind(root, kind);
    let parts = clause.into_iter().flat_map(crate::site::children).map(|(_, part)| part);
    let name =
        parts.filter(|part| part.kind().ends_with("identifier") || part.kind() == "qualified_name");
    name.flat_map(|name| crate::name::steps(source.text(name))).collect()
}

/// Whether a token lies in a node of one of these kinds. An import is only a few levels deep.
fn lies_in(place: Place<'_, '_>, kinds: &[&str]) -> bool {
    place.ancestors.iter().rev().take(16).any(|node| kinds.contains(&node.kind()))
}
