//! Strict JSON: reading a document, and placing problems in its text.

mod repeats;
mod syntax;

use std::cell::OnceCell;
use std::ops::Range;

use diagnostics::{Finding, Level, Rule, Source};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

pub use self::syntax::parse;

pub static DUPLICATE_KEY: Rule = Rule {
    id: "duplicate-key",
    level: Level::Failure,
    summary: "No object has the same key twice.",
    reason: "Readers disagree on which value counts, so a second `evidence` can hide a contradiction.",
    remedy: "Merge the two values under one key.",
};

/// A broken rule that points at structure. Lines and columns are worked out by [`Outline`].
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// A JSON Pointer. It may name a member that is missing.
    pub pointer: String,
    pub message: String,
}

impl Problem {
    pub fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self { pointer: pointer.into(), message: message.into() }
    }
}

/// `pointer` with one more step.
pub fn join(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// The steps of `pointer`, unescaped.
pub fn steps(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"))
}

/// Where each value of a well-formed document stands.
#[derive(Debug)]
pub struct Outline<'a> {
    source: &'a Source<'a>,
    /// Built for the first finding, since most documents have none.
    root: OnceCell<Option<ast::Value<'a>>>,
}

impl<'a> Outline<'a> {
    /// `source` must have passed [`parse`], which is what bounds its depth.
    pub fn of(source: &'a Source<'a>) -> Self {
        Self { source, root: OnceCell::new() }
    }

    /// Findings for `problems`, in the order of the text.
    pub fn place(
        &self,
        problems: impl IntoIterator<Item = (&'static Rule, Problem)>,
    ) -> Vec<Finding> {
        let placed = problems
            .into_iter()
            .map(|(rule, problem)| (self.range(&problem.pointer), rule, problem));
        self.findings(placed.collect())
    }

    /// A finding under `rule` at each repetition of a key.
    pub fn repeated_keys(&self, rule: &'static Rule) -> Vec<Finding> {
        if repeats::has_none(self.source.text) {
            return Vec::new();
        }
        let Some(root) = self.root() else {
            let message = "the keys could not be checked for repeats";
            return vec![Finding::in_file(
                &diagnostics::rule::MALFORMED_INPUT,
                self.source.file,
                message,
            )];
        };
        let mut repeats = Vec::new();
        repeats::find(root, "", &mut repeats);
        self.findings(repeats.into_iter().map(|(range, problem)| (range, rule, problem)).collect())
    }

    /// The member at `pointer` with its key, or the nearest ancestor that exists. Of repeated keys
    /// the last counts, as it does in the parsed value.
    pub fn range(&self, pointer: &str) -> Range<usize> {
        let Some(mut node) = self.root() else { return 0..0 };
        let mut range = node.range();
        for step in steps(pointer) {
            let child = match node {
                ast::Value::Object(object) => {
                    let member =
                        object.properties.iter().rfind(|member| member.name.as_str() == step);
                    member.map(|member| (&member.value, member.range))
                }
                ast::Value::Array(array) => {
                    let element =
                        step.parse().ok().and_then(|index: usize| array.elements.get(index));
                    element.map(|element| (element, element.range()))
                }
                _ => None,
            };
            let Some(child) = child else { break };
            (node, range) = child;
        }
        range.start..range.end
    }

    fn root(&self) -> Option<&ast::Value<'a>> {
        let parse = || {
            jsonc_parser::parse_to_ast(self.source.text, &Default::default(), &Default::default())
        };
        self.root.get_or_init(|| parse().ok()?.value).as_ref()
    }

    fn findings(&self, mut placed: Vec<(Range<usize>, &'static Rule, Problem)>) -> Vec<Finding> {
        placed.sort_by_key(|(range, ..)| range.start);
        let finding = |(range, rule, Problem { pointer, message })| Finding {
            pointer: Some(pointer),
            ..self.source.finding(rule, range, message)
        };
        placed.into_iter().map(finding).collect()
    }
}
