//! `dependency`

use std::path::PathBuf;

use clap::Args;
use diagnostics::wording::{counted, quoted};
use record::typed::{is_default, present};
use record::{ClaimType, Place};
use serde::{Deserialize, Serialize};

use crate::arguments::{not_blank, tidy};
use crate::claim::Claim;
use crate::definition::{Answer, Observe};
use crate::manifest::{self, Format};
use crate::near_hit::NearHit;
use crate::tree::LISTED;
use crate::{
    Definition, Error, Match, Matches, Observation, Observer, Operand, Properties, Reads, Target,
};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dependency {
    /// pyproject.toml, a requirements file, package.json, Cargo.toml, go.mod, pom.xml, or a lock file
    #[arg(value_name = "MANIFEST")]
    pub path: PathBuf,
    /// The package's name
    pub name: String,
    /// Such as '>=4.2'. It must allow the same versions as the declared one. For a lock file, the version
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub requirement: Option<String>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    path: String,
    name: String,
    requirement: Option<String>,
    ecosystem: Option<&'static str>,
    /// Every entry with the name.
    declared: Option<Vec<manifest::Dependency>>,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("{} is not the name of a package; give the requirement after it, and no extras", quoted(.0))]
    Name(String),
    #[error("a lock file holds exact versions, and {} is not one", quoted(.0))]
    NoVersion(String),
    #[error("{0}, which cannot be compared with {1}")]
    Incomparable(String, String),
    #[error("it is not in this file, but {0}")]
    Gap(String),
}

impl Dependency {
    /// `None` if that cannot be told.
    fn agrees(&self, declared: &manifest::Dependency, format: &Format) -> Option<bool> {
        let Some(wanted) = self.requirement.as_deref().map(str::trim) else { return Some(true) };
        let declared = declared.requirement.as_deref()?;
        if format.is_lock {
            let (declared, wanted) = (exact(declared)?, exact(wanted)?);
            // In Python, 2.0 is 2.0.0. Elsewhere it would be a range.
            let is_python = format.ecosystem.name == "Python";
            return Some(
                declared == wanted
                    || (is_python && (format.ecosystem.same_requirement)(declared, wanted)?),
            );
        }
        (declared == wanted)
            .then_some(true)
            .or_else(|| (format.ecosystem.same_requirement)(declared, wanted))
    }

    /// What is asked. As the span, it changes only if the project no longer needs the package to run.
    fn summary(&self, is_extra: bool) -> String {
        let requirement = self.requirement.as_ref().map_or(String::new(), |it| format!(" {it}"));
        let kind = if is_extra { "an optional or development dependency" } else { "a dependency" };
        format!("{kind} on {}{requirement}", self.name)
    }
}

/// The version in `1.2.3`, `==1.2.3` or `v1.2.3`.
fn exact(requirement: &str) -> Option<&str> {
    let version = requirement.trim_start_matches(['=', ' ', 'v']);
    (version.starts_with(char::is_numeric) && !version.contains([',', '*', ' '])).then_some(version)
}

fn described(declared: &manifest::Dependency) -> String {
    let manifest::Dependency { name, requirement, section, file, line, .. } = declared;
    let place = file.as_ref().map_or(format!("line {line}"), |file| format!("{file}:{line}"));
    match requirement.as_deref() {
        None => format!("{place} has {name} in {section}, with its version given elsewhere"),
        Some("") => format!("{place} has {name} in {section}, with no version"),
        Some(requirement) => format!("{place} has {name} {requirement} in {section}"),
    }
}

fn listed(all: &[manifest::Dependency]) -> String {
    Vec::from_iter(all.iter().take(5).map(described)).join("; ")
}

impl Definition for Dependency {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: true,
            reads: Reads::Nothing,
            is_costly: false,
            runs_tests: false,
            limits: &[],
            claim_type: ClaimType::Code,
            confirms: "the file has this dependency",
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Path(&self.path)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        vec![Operand::Path(&mut self.path)]
    }

    fn mismatch(&self, claim: &Claim<'_>) -> Option<String> {
        let needed = claim.phrase_among(&["a runtime dependency", "a production dependency"]);
        let needed = needed.filter(|_| {
            claim.span == self.summary(true) && claim.phrase_among(&["not"]).is_none()
        })?;
        Some(format!("the claim says \"{needed}\", but it is {}", claim.span))
    }

    /// `^18.2.0` is "React 18" too.
    fn implied_numbers(&self) -> Vec<String> {
        let version = self
            .requirement
            .as_deref()
            .unwrap_or_default()
            .trim_start_matches(['^', '~', '>', '=', 'v', ' ']);
        version.match_indices('.').map(|(at, _)| version[..at].to_owned()).collect()
    }

    /// "Nothing depends on 1.2" is not shown by a requirement of `^1.2`, or by leaving a scope out of a name.
    fn near_hit(&self, _: &Observation, observer: &Observer) -> Option<NearHit> {
        let format = Format::of(&self.path).ok()?;
        let simple = |name: &str| name.to_lowercase().replace(['-', '_', '.', '@'], "");
        let manifest = format.read(&self.path, observer).ok()?;
        manifest.dependencies.iter().find_map(|declared| {
            let reading = if (format.ecosystem.same_name)(&declared.name, &self.name) {
                let begins = |asked: &str| {
                    Some(
                        exact(declared.requirement.as_deref()?)?
                            .starts_with(&format!("{}.", exact(asked)?)),
                    )
                };
                (!format.is_lock || begins(self.requirement.as_deref()?)?)
                    .then_some("with another requirement")?
            } else {
                // Go puts a major version after the name.
                let is_major =
                    |step: &str| step.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
                let name = declared
                    .name
                    .rsplit_once('/')
                    .filter(|(_, last)| is_major(last))
                    .map_or(&*declared.name, |it| it.0);
                let (name, asked) = (simple(name), simple(&self.name));
                let is_part =
                    format.ecosystem.name != "npm" && name.ends_with(&format!("/{asked}"));
                (name == asked || is_part).then_some("under a like name")?
            };
            Some(NearHit { reading: reading.to_owned(), hit: described(declared) })
        })
    }
}

impl Observe for Dependency {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        format!("{} has {}", self.path.display(), self.summary(false))
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        (evidence.path, evidence.name) = (tidy(&self.path), self.name.clone());
        evidence.requirement.clone_from(&self.requirement);
        let is_name = |c: char| c.is_alphanumeric() || "-_./:~".contains(c);
        let name = not_blank("the name", &self.name)?.trim_start_matches('@');
        if !name.chars().all(is_name) || name.matches(':').count() > 1 {
            return Err(Error::own(Fault::Name(self.name.clone())));
        }
        let wanted =
            self.requirement.as_deref().map(|it| not_blank("the requirement", it)).transpose()?;
        let format = Format::of(&self.path)?;
        evidence.ecosystem = Some(format.ecosystem.name);
        if let Some(range) = wanted.filter(|it| format.is_lock && exact(it.trim()).is_none()) {
            return Err(Error::own(Fault::NoVersion(range.to_owned())));
        }

        let manifest::Manifest { dependencies: mut named, gap } =
            format.read(&self.path, observer)?;
        let all = named.len() as u64;
        named.retain(|it| (format.ecosystem.same_name)(&it.name, &self.name));
        named.sort_by_key(|it| (self.agrees(it, format) != Some(true), it.is_extra));
        evidence.declared = Some(named.iter().take(LISTED).cloned().collect());
        let to_match = |it: &manifest::Dependency| {
            Match::summary(
                &self.summary(it.is_extra),
                Place { file: it.file.clone(), ..Place::line(it.line) },
            )
        };
        matches.found =
            named.iter().filter(|it| self.agrees(it, format) == Some(true)).map(to_match).collect();
        if !matches.found.is_empty() {
            Ok(Answer::Found(listed(&named)))
        } else if let Some(unsure) = named.iter().find(|it| self.agrees(it, format).is_none()) {
            Err(Error::own(Fault::Incomparable(
                described(unsure),
                quoted(wanted.unwrap_or_default()),
            )))
        } else if !named.is_empty() {
            Ok(Answer::NotFound(listed(&named)))
        } else if let Some(gap) = gap {
            Err(Error::own(Fault::Gap(gap)))
        } else {
            Ok(Answer::NotFound(format!(
                "{} is not among its {}",
                self.name,
                counted(all, "package")
            )))
        }
    }
}
