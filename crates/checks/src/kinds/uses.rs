//! `uses`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use code::{Name, Role};
use diagnostics::wording::counted;
use globset::GlobMatcher;
use record::ClaimType;
use record::typed::is_default;
use serde::{Deserialize, Serialize};

use crate::arguments::{not_blank, tidy};
use crate::claim::Claim;
use crate::definition::{Answer, Observe};
use crate::near_hit::NearHit;
use crate::search::Pattern;
use crate::source_files::{Occurrence, Scope, SourceFiles};
use crate::tree::{self, Coverage, LISTED};
use crate::{
    Definition, Error, Matches, Observation, Observer, Operand, Properties, Reads, Target,
};

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Uses {
    /// A source file, or a folder of them
    pub path: PathBuf,
    /// Such as price, Cart.add or os.system. No import is followed, and no type is worked out
    pub name: String,
    /// Every use lies in this file, folder or definition, or in another that is given. May be repeated
    #[arg(long, value_name = "PLACE")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub only_in: Vec<String>,
    /// Leave out the files and folders that match. With no slash it matches names at any depth. May be repeated
    #[arg(long, value_name = "GLOB")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub exclude: Vec<String>,
    /// Look only at the files that git tracks
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub tracked: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Evidence {
    path: String,
    name: String,
    #[serde(flatten)]
    coverage: Coverage,
    use_count: Option<usize>,
    uses: Option<Vec<Use>>,
    /// The uses that `--only-in` does not allow.
    elsewhere: Option<Vec<Use>>,
}

#[derive(Clone, Debug, Serialize)]
struct Use {
    path: String,
    line: u64,
    /// The definition that it lies in.
    #[serde(skip_serializing_if = "is_default")]
    within: String,
    #[serde(skip_serializing_if = "is_default")]
    is_import: bool,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "{place} has {last}, which may or may not be {name}; ask for {last}, or --exclude that file"
)]
struct Unresolved {
    place: String,
    last: String,
    name: String,
}

/// One `--only-in`. A word such as `tests` may name a definition or a folder.
struct Allowed {
    definition: Option<Name>,
    files: GlobMatcher,
}

impl Uses {
    fn files(&self) -> Scope<'_> {
        Scope { path: &self.path, exclude: &self.exclude, tracked: self.tracked }
    }

    /// What is asked. As the span, it stays the same while the uses move and multiply.
    fn summary(&self) -> String {
        match self.only_in.as_slice() {
            [] => format!("a use of {}", self.name),
            places => format!("uses of {} only in {}", self.name, places.join(" and ")),
        }
    }

    /// The mentions that are uses, and those that may be.
    fn classify<'f>(
        name: &Name,
        files: &'f SourceFiles,
    ) -> (Vec<Occurrence<'f>>, Vec<Occurrence<'f>>) {
        // `cart.add()` does not say what `cart` is, so where `Cart.add` is defined any `add` is taken for it.
        let is_by_name = name.qualifiers.is_empty()
            || files.occurrences().any(|it| it.definition_of(name).is_some());
        let (mut uses, mut possible) = (Vec::new(), Vec::new());
        for occurrence in files.occurrences() {
            match &occurrence.mention.role {
                Role::Import if is_by_name => uses.push(occurrence),
                Role::Use { receiver }
                    if is_by_name
                        || name.is_in(&Vec::from_iter(receiver.iter().map(String::as_str))) =>
                {
                    uses.push(occurrence)
                }
                Role::Import | Role::Use { .. } | Role::Garbled => possible.push(occurrence),
                Role::Definition(_) | Role::Local | Role::Own | Role::InMacro => {}
            }
        }
        (uses, possible)
    }

    fn doubt(&self, name: &Name, possible: Occurrence<'_>) -> Error {
        let unresolved = || Unresolved {
            place: possible.location(),
            last: name.last.clone(),
            name: self.name.clone(),
        };
        let garbled = possible.doubt().filter(|_| matches!(possible.mention.role, Role::Garbled));
        garbled.unwrap_or_else(|| Error::own(unresolved()))
    }

    /// Those of `all` that lie in no allowed place. An import goes with the uses in its file.
    fn elsewhere<'f>(&self, all: &[Occurrence<'f>], allowed: &[Allowed]) -> Vec<Occurrence<'f>> {
        let (inside, mut outside): (Vec<Occurrence<'_>>, Vec<_>) =
            all.iter().partition(|&&it| allowed.iter().any(|place| place.has(it, &self.path)));
        let served = HashSet::<_>::from_iter(inside.iter().map(|it| it.file));
        outside.retain(|it| !(is_import(it) && served.contains(it.file)));
        outside.sort_by_key(is_import);
        outside
    }
}

impl Allowed {
    fn parse(place: &str) -> Result<Self, Error> {
        let path = not_blank("--only-in", place)?.trim_start_matches("./").trim_end_matches('/');
        Ok(Self { definition: place.parse().ok(), files: tree::glob(path)? })
    }

    /// A path may be given from `searched`, or from any folder above that.
    fn has(&self, occurrence: Occurrence<'_>, searched: &Path) -> bool {
        let searched = PathBuf::from(tidy(searched));
        let mut from_each = searched
            .ancestors()
            .filter_map(|base| Path::new(occurrence.file).strip_prefix(base).ok());
        from_each.any(|file| file.ancestors().any(|it| self.files.is_match(it)))
            || self.definition.as_ref().is_some_and(|name| {
                let (path, definitions) = (occurrence.path(), occurrence.mention.path().count());
                (path.len() - definitions..path.len())
                    .any(|at| path[at] == name.last && name.is_in(&path[..at]))
            })
    }
}

fn is_import(occurrence: &Occurrence<'_>) -> bool {
    matches!(occurrence.mention.role, Role::Import)
}

fn listed(uses: &[Occurrence<'_>]) -> Vec<Use> {
    let of = |it: &Occurrence<'_>| Use {
        path: it.file.to_owned(),
        line: it.mention.line,
        within: Vec::from_iter(it.mention.path()).join("."),
        is_import: is_import(it),
    };
    uses.iter().take(LISTED).map(of).collect()
}

impl std::fmt::Display for Use {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.path, self.line)?;
        match self.within.as_str() {
            _ if self.is_import => f.write_str(", an import"),
            "" => Ok(()),
            within => write!(f, ", in {within}"),
        }
    }
}

impl Definition for Uses {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: self.only_in.is_empty(),
            reads: Reads::Nothing,
            is_costly: true,
            runs_tests: false,
            limits: &[],
            claim_type: ClaimType::Code,
            confirms: "the code uses this name as stated",
        }
    }

    fn target(&self) -> Target<'_> {
        Target::Path(&self.path)
    }

    fn operands_mut(&mut self) -> Vec<Operand<'_>> {
        vec![Operand::Path(&mut self.path)]
    }

    fn scope(&self) -> String {
        format!(
            "the names in {}; aliases, strings, templates and settings are not followed",
            self.files().describe()
        )
    }

    /// Imports, annotations and reflection name things in strings, and C# leaves `Attribute` off.
    fn near_hit(&self, _: &Observation, observer: &Observer) -> Option<NearHit> {
        let name: Name = self.name.parse().ok()?;
        let word = regex::escape(name.word());
        let short = word.strip_suffix("Attribute").filter(|it| !it.is_empty());
        let attribute = short.map_or(String::new(), |short| format!(r"|\[(?:.*\W)?{short}\b"));
        let pattern =
            Pattern::new(&format!(r#"["'](?:[\w.]+[.:])?{word}["']{attribute}"#), true, false)
                .ok()?;
        let quoted = self
            .files()
            .text_hit(&pattern, observer)
            .map(|it| NearHit::new("in a string or an attribute", &it, ""));
        quoted.or_else(|| self.files().untracked_hit(&name, observer))
    }

    fn mismatch(&self, claim: &Claim<'_>) -> Option<String> {
        const UNUSED: [&str; 8] = [
            "is unused",
            "never called",
            "never used",
            "not called",
            "not used",
            "nothing calls",
            "nothing uses",
            "no callers",
        ];
        const EXCLUSIVE: [&str; 8] = [
            "only caller",
            "only called from",
            "only called by",
            "only called in",
            "only used by",
            "only used in",
            "called only from",
            "used only in",
        ];
        let is_exclusive =
            claim.phrase_among(&EXCLUSIVE).is_some() || claim.has_subject_after_only();
        match claim.phrase_among(&UNUSED) {
            _ if !self.only_in.is_empty() => claim.other_name_than(&self.name),
            Some(denial) => Some(format!(
                "the claim says \"{denial}\", but the check finds a use; --absent claims an absence"
            )),
            None if is_exclusive => {
                Some("the claim says \"only\", but the check has no --only-in".to_owned())
            }
            None => claim.other_name_than(&self.name),
        }
    }
}

impl Observe for Uses {
    type Evidence = Evidence;

    fn claim(&self) -> String {
        format!("{} has {}", self.path.display(), self.summary())
    }

    fn observe(
        &self,
        observer: &Observer,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        (evidence.path, evidence.name) = (tidy(&self.path), self.name.clone());
        let name = self.name.parse().map_err(Error::own)?;
        let allowed: Vec<_> =
            self.only_in.iter().map(|place| Allowed::parse(place)).collect::<Result<_, _>>()?;
        let files = self.files().search(&name, observer, &mut evidence.coverage, matches)?;
        let (mut uses, possible) = Self::classify(&name, &files);
        uses.sort_by_key(is_import);
        let shown = listed(&uses);
        (evidence.use_count, evidence.uses) = (Some(uses.len()), Some(shown.clone()));
        let near_errors =
            Vec::from_iter(files.occurrences().filter(|it| it.mention.near_error.is_some()));
        let Some(first) = shown.first() else {
            let hidden = || near_errors.iter().find_map(|it| it.doubt());
            return match possible.first().map(|it| self.doubt(&name, *it)).or_else(hidden) {
                Some(doubt) => Err(doubt),
                None => {
                    Ok(Answer::NotFound(format!("no use of {}; {}", self.name, files.searched?)))
                }
            };
        };
        let all = counted(uses.len() as u64, "use");
        let found = uses.iter().take(LISTED).map(|it| it.to_match(&self.summary())).collect();
        if allowed.is_empty() {
            matches.found = found;
            return Ok(Answer::Found(format!("{all}, the first at {first}")));
        }

        let strays = self.elsewhere(&uses, &allowed);
        let elsewhere = evidence.elsewhere.insert(listed(&strays));
        if let Some(stray) = elsewhere.first() {
            let is_idle =
                |(_, place): &(_, &Allowed)| !uses.iter().any(|&it| place.has(it, &self.path));
            let idle = self.only_in.iter().zip(&allowed).find(is_idle);
            let idle = idle.map_or(String::new(), |(place, _)| format!("; none is in {place}"));
            let verb = if strays.len() == 1 { "is" } else { "are" };
            return Ok(Answer::NotFound(format!(
                "of {all}, {} {verb} elsewhere, the first at {stray}{idle}",
                strays.len()
            )));
        }
        if let Some(unsure) = self.elsewhere(&[uses, possible].concat(), &allowed).first() {
            return Err(self.doubt(&name, *unsure));
        }
        let is_outside = |it: &Occurrence<'_>| {
            !is_import(it) && !allowed.iter().any(|place| place.has(*it, &self.path))
        };
        if let Some(doubt) = near_errors.into_iter().filter(is_outside).find_map(Occurrence::doubt)
        {
            return Err(doubt);
        }
        matches.found = found;
        Ok(Answer::Found(format!("{all}, and none elsewhere; {}", files.searched?)))
    }
}
