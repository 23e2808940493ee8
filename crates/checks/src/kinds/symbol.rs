//! `symbol`

use std::path::PathBuf;

use clap::Args;
use code::{Kind, Name, Parameter, Role};
use diagnostics::wording::{quoted, shortened};
use record::ClaimType;
use record::typed::{is_default, present};
use serde::{Deserialize, Serialize};

use crate::arguments::tidy;
use crate::claim::Claim;
use crate::definition::{Answer, Observe};
use crate::matches::SHOWN;
use crate::near_hit::NearHit;
use crate::source_files::{Occurrence, Scope, SourceFiles};
use crate::tree::{Coverage, LISTED};
use crate::{
    Definition, Error, Matches, Observation, Observer, Operand, Properties, Reads, Target,
};

/// How many other definitions of the name a miss shows.
const NAMESAKES: usize = 3;

#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Symbol {
    /// A source file, or a folder of them
    pub path: PathBuf,
    /// Such as add, Cart.add or Till::sum
    pub name: String,
    /// A method is a function too, a class a type, and a constant or a field a variable
    #[arg(long)]
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub kind: Option<Kind>,
    /// It takes this parameter, perhaps with this default. May be repeated
    #[arg(long, value_name = "NAME[=DEFAULT]")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub param: Vec<String>,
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
    /// Those that agree or, after a miss, the others with that name.
    definitions: Option<Vec<Described>>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
struct Described {
    path: String,
    line: u64,
    kind: Kind,
    name: String,
    parameters: Option<Vec<String>>,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("--param takes NAME or NAME=DEFAULT, not {}", quoted(.0))]
    NoParameter(String),
    #[error(
        "{0} with no constructor in it, so its parameters are not known; ask for a field or a method"
    )]
    NoConstructor(String),
}

impl Symbol {
    fn files(&self) -> Scope<'_> {
        Scope { path: &self.path, exclude: &self.exclude, tracked: self.tracked }
    }

    fn parameters(&self) -> Result<Vec<Parameter>, Error> {
        let parse = |text: &String| {
            Parameter::parse(text).ok_or_else(|| Error::own(Fault::NoParameter(text.clone())))
        };
        self.param.iter().map(parse).collect()
    }

    /// What is asked. As the span, it stays the same whatever else about the definition changes.
    fn summary(&self) -> String {
        let kind = self.kind.map_or("a definition of".to_owned(), |kind| format!("the {kind}"));
        let taking = if self.param.is_empty() {
            String::new()
        } else {
            format!(" with {}", self.param.join(" and "))
        };
        format!("{kind} {}{taking}", self.name)
    }

    /// Says what has the name instead.
    fn miss(
        &self,
        name: &Name,
        files: SourceFiles,
        evidence: &mut Evidence,
        matches: &mut Matches,
    ) -> Result<Answer, Error> {
        let mut others = Vec::from_iter(files.occurrences());
        others.sort_by_key(|it| it.definition_of(name).is_none());
        let is_defined = others.first().is_some_and(|it| it.definition_of(name).is_some());
        let described =
            Vec::from_iter(others.iter().filter_map(|it| Described::of(*it, name)).take(LISTED));
        let local = others.iter().find(|it| matches!(it.mention.role, Role::Local));
        let instead = match (described.as_slice(), local) {
            ([], Some(local)) => {
                format!("; {} has a local variable of that name", local.location())
            }
            (all, _) => String::from_iter(all.iter().take(NAMESAKES).map(|it| format!("; {it}"))),
        };
        let opaque = described
            .first()
            .filter(|it| is_defined && it.kind.is_type() && it.parameters.is_none());
        let opaque = opaque.filter(|_| !self.param.is_empty()).map(ToString::to_string);
        evidence.definitions = Some(described);
        if let Some(class) = opaque {
            return Err(Error::own(Fault::NoConstructor(class)));
        }
        if let Some(doubt) = others.iter().find_map(|it| it.doubt()) {
            return Err(doubt);
        }
        if !is_defined && !self.param.is_empty() {
            matches.unsearched = Some(format!(
                "{} is not defined there, so it has no parameters to look at",
                self.name
            ));
        }
        let lead = if is_defined { "not as described" } else { "not defined" };
        Ok(Answer::NotFound(format!("{lead}{instead}; {}", files.searched?)))
    }
}

impl Described {
    fn of(occurrence: Occurrence<'_>, name: &Name) -> Option<Self> {
        let Role::Definition(definition) = &occurrence.mention.role else { return None };
        Some(Self {
            path: occurrence.file.to_owned(),
            line: occurrence.mention.line,
            kind: definition.kind,
            name: Vec::from_iter(occurrence.mention.path().chain([&*name.last])).join("."),
            parameters: definition
                .parameters
                .as_ref()
                .map(|all| all.iter().map(ToString::to_string).collect()),
        })
    }
}

impl std::fmt::Display for Described {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { path, line, kind, name, parameters } = self;
        let list =
            parameters.as_ref().map(|all| format!("({})", shortened(&all.join(", "), SHOWN)));
        write!(f, "{path}:{line} has the {kind} {name}{}", list.unwrap_or_default())
    }
}

impl Definition for Symbol {
    fn properties(&self) -> Properties {
        Properties {
            can_show_absence: true,
            reads: Reads::Nothing,
            is_costly: true,
            runs_tests: false,
            limits: &[],
            claim_type: ClaimType::Code,
            confirms: "the code defines this",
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
            "the definitions in {}; what is inherited, imported or generated is not followed",
            self.files().describe()
        )
    }

    /// It may be of another kind, have another default, or be exported by a package above its own module.
    fn near_hit(&self, _: &Observation, observer: &Observer) -> Option<NearHit> {
        let (name, wanted): (Name, _) = (self.name.parse().ok()?, self.parameters().ok()?);
        let files = self
            .files()
            .search(&name, observer, &mut Coverage::default(), &mut Matches::default())
            .ok()?;
        let hit = |occurrence: Occurrence<'_>| {
            let Role::Definition(definition) = &occurrence.mention.role else { return None };
            let path = occurrence.path();
            let mut steps = path.iter();
            let is_below =
                name.qualifiers.iter().all(|qualifier| steps.any(|step| step == qualifier));
            let has = |wanted: &Parameter| {
                definition.takes(&Parameter { default: None, ..wanted.clone() })
            };
            let hit =
                Described::of(occurrence, &name).filter(|_| is_below && wanted.iter().all(has))?;
            let reading =
                if name.is_in(&path) { "without --kind and defaults" } else { "further down" };
            Some(NearHit { reading: reading.to_owned(), hit: hit.to_string() })
        };
        files.occurrences().find_map(hit).or_else(|| self.files().untracked_hit(&name, observer))
    }

    fn mismatch(&self, claim: &Claim<'_>) -> Option<String> {
        let denial = claim.phrase_among(&[
            "does not exist",
            "no longer exists",
            "is not defined",
            "is gone",
            "was removed",
        ]);
        let word = self.name.rsplit(['.', ':']).next().unwrap_or_default();
        let denied = denial.filter(|it| !claim.is_in_condition(it, word)).map(|it| {
            format!(
                "the claim says \"{it}\", but the check finds {}; --absent claims an absence",
                self.name
            )
        });
        denied.or_else(|| claim.other_name_than(&self.name))
    }
}

impl Observe for Symbol {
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
        let (name, wanted) = (self.name.parse().map_err(Error::own)?, self.parameters()?);
        let files = self.files().search(&name, observer, &mut evidence.coverage, matches)?;
        let agrees = |definition: &code::Definition| {
            self.kind.is_none_or(|kind| definition.is_a(kind))
                && wanted.iter().all(|it| definition.takes(it))
        };
        let found = Vec::from_iter(
            files.occurrences().filter(|it| it.definition_of(&name).is_some_and(agrees)),
        );
        let described =
            Vec::from_iter(found.iter().take(LISTED).filter_map(|it| Described::of(*it, &name)));
        let Some(first) = described.first() else {
            return self.miss(&name, files, evidence, matches);
        };
        let detail = match found.len() {
            1 => first.to_string(),
            all => format!("{first}, and {} more agree", all - 1),
        };
        matches.found = found.iter().take(LISTED).map(|it| it.to_match(&self.summary())).collect();
        evidence.definitions = Some(described);
        Ok(Answer::Found(detail))
    }
}
