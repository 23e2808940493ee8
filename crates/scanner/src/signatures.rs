//! Signatures are data: `signatures.toml`, and any files of the user's in the same form.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

use diagnostics::Rule;
use diagnostics::wording::quoted;
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use crate::fold::{FoldMode, fold, fold_letters};
use crate::{Scanner, Score, rules};

const BUILT_IN: &str = include_str!("signatures.toml");

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this release reads only format 1")]
    NewerFormat,
    #[error("line {line}: {}", .source.message())]
    Syntax { line: usize, source: Box<toml::de::Error> },
    #[error("the signature {}: {fault}", quoted(.id))]
    Signature { id: String, fault: Fault },
    #[error(transparent)]
    Keywords(#[from] aho_corasick::BuildError),
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("an id is lower-case letters, digits and hyphens, and is used once")]
    BadId,
    #[error("its pattern or a keyword matches empty text")]
    MatchesEmptyText,
    #[error(transparent)]
    Pattern(regex::Error),
    #[error("it misses its own `fires`; a pattern is in lower case, and needs a keyword near it")]
    Misses,
    #[error("it fires on its own `near_miss`")]
    FiresOnNearMiss,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format_version: Option<u64>,
    /// Parts of patterns, each of which stands in them as `@NAME`.
    #[serde(default)]
    words: BTreeMap<String, String>,
    signature: Vec<Signature>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    pub id: String,
    /// What a text that matches does, as in "it `summary`".
    pub summary: String,
    #[serde(default)]
    kind: Kind,
    pub weight: Score,
    /// Where the technique is described.
    pub source: Option<String>,
    /// The pattern is tried only near one of these.
    #[serde(default)]
    keywords: Vec<String>,
    /// Its words are ordinary, and count only near another signature's. It needs no keywords.
    #[serde(default)]
    pub(crate) supporting: bool,
    pattern: String,
    /// A match just after "not" or "never" is advice against the order, and does not count.
    #[serde(default)]
    pub(crate) negatable: bool,
    pub fires: String,
    pub near_miss: String,
    /// Compiled when a keyword is first seen, which in most texts is never.
    #[serde(skip)]
    regex: OnceLock<Result<Regex, regex::Error>>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Order,
    Role,
}

impl Signature {
    pub(crate) fn rule(&self) -> &'static Rule {
        match self.kind {
            Kind::Order => &rules::ORDERS,
            Kind::Role => &rules::FORGED_ROLE,
        }
    }

    pub(crate) fn keywords(&self) -> impl Iterator<Item = Vec<u8>> {
        let folded = |word: &String| {
            if word.is_ascii() {
                word.to_ascii_lowercase().into()
            } else {
                fold(word, FoldMode::Typed)
            }
        };
        self.keywords.iter().map(folded)
    }

    /// A line end in a pattern, with the indent after it, is only there for its author.
    pub(crate) fn regex(&self) -> Result<&Regex, &regex::Error> {
        let compile = || {
            let pattern: String = self.pattern.lines().map(str::trim_start).collect();
            RegexBuilder::new(&fold_letters(&pattern)).unicode(false).build()
        };
        self.regex.get_or_init(compile).as_ref()
    }
}

/// A test holds them to what [`with_own`] demands, so no run has to.
#[allow(clippy::expect_used, reason = "it is a constant, and a test reads it")]
pub fn built_in() -> Vec<Signature> {
    parse(BUILT_IN).expect("signatures.toml")
}

fn parse(text: &str) -> Result<Vec<Signature>, Error> {
    match toml::from_str::<File>(text) {
        Ok(File { format_version: None | Some(1), words, mut signature }) => {
            // From Z to A, so that a name may begin with another, and a part may use an earlier one.
            for Signature { pattern, .. } in &mut signature {
                words.iter().rev().for_each(|(name, part)| {
                    *pattern = pattern.replace(&format!("@{name}"), part.trim())
                });
            }
            Ok(signature)
        }
        Ok(_) => Err(Error::NewerFormat),
        Err(error) => {
            let line = error
                .span()
                .and_then(|span| text.get(..span.start))
                .map_or(0, |before| before.matches('\n').count());
            Err(Error::Syntax { line: line + 1, source: error.into() })
        }
    }
}

/// `known` and then those of `text`, each of which must fire on its case and not on its near miss.
pub fn with_own(mut known: Vec<Signature>, text: &str) -> Result<Vec<Signature>, Error> {
    let mut ids: HashSet<_> = known.iter().map(|signature| signature.id.clone()).collect();
    for signature in parse(text)? {
        let (id, cases) =
            (signature.id.clone(), [signature.fires.clone(), signature.near_miss.clone()]);
        let refuse = |fault| Error::Signature { id: id.clone(), fault };
        if id.is_empty()
            || !id.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'))
            || !ids.insert(id.clone())
        {
            return Err(refuse(Fault::BadId));
        }
        match signature.regex() {
            Ok(regex)
                if regex.is_match(b"") || signature.keywords().any(|word| word.is_empty()) =>
            {
                return Err(refuse(Fault::MatchesEmptyText));
            }
            Ok(_) => {}
            Err(error) => return Err(refuse(Fault::Pattern(error.clone()))),
        }
        let is_supporting = signature.supporting;
        let matches = cases.each_ref().map(|case| {
            signature.regex().is_ok_and(|it| it.is_match(&fold(case, FoldMode::Typed)))
        });
        let alone = Scanner::new(vec![signature])?;
        let fires = |case: String| alone.scan_text(&case, &[]).hits.iter().any(|hit| hit.id == id);
        match if is_supporting { matches } else { cases.map(fires) } {
            [false, _] => {
                return Err(refuse(Fault::Misses));
            }
            [_, true] => return Err(refuse(Fault::FiresOnNearMiss)),
            _ => known.extend(alone.into_signatures()),
        }
    }
    Ok(known)
}

/// The text of `docs/guard/signatures.md`.
pub fn reference_page() -> String {
    let mut page = String::from(
        "<!-- Generated from crates/scanner/src/signatures.toml by `cargo xtask docs`. -->\n\n# Signatures\n\n\
         [The guard](README.md#scan) says how weights add up. Each source describes the technique, and was read in a stored copy. \
         The patterns and the cases are onrecord's own, and the cases are synthetic. This page itself scans as hostile.\n",
    );
    for Signature { id, summary, weight, source, fires, near_miss, supporting, .. } in built_in() {
        let only = if supporting { ", only near another signature" } else { "" };
        let source = source.unwrap_or_default();
        page += &format!(
            "\n## {id}\n\nWeight {weight}{only}: the text {summary}.\n\n- Fires: `{fires}`\n- Does not: `{near_miss}`\n- Source: <{source}>\n"
        );
    }
    page
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_signature_fires_on_its_case_and_its_near_miss_is_quiet() {
        let scanner = Scanner::built_in();
        for signature in with_own(Vec::new(), BUILT_IN).unwrap() {
            assert!(signature.source.is_some_and(|source| source.starts_with("https://")));
            assert_eq!(
                scanner.scan_text(&signature.near_miss, &[]).score.severity(),
                crate::Severity::Info,
                "{}",
                signature.id
            );
        }
    }
}
