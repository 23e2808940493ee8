//! A package with its version, as in "React 18" or `requests==2.32.3`.

use checks::{Check, Declared, Dependency};
use regex::Regex;
use text::static_regex;

use crate::check::confirm;
use crate::cues::is_among;
use crate::found::Found;
use crate::rules::WRONG_DEPENDENCY;
use crate::scan::Scan;
use crate::{Fault, Verdict, path};

static_regex! {
    static VERSIONED: Regex = Regex::new(
        r"(?-u)(?<name>@?[A-Za-z][\w./-]*)(?<sign> v?| version |==|@\^?| ?>= ?)(?<version>[0-9]+(?:\.[0-9]+)*)(?<more>\+|\.x|[\w%/-]|\.[A-Za-z])?"
    );
}

/// With one of these, a version need not be the one that is declared.
const OTHER_VERSIONS: &str = "above added after before below bump bumped compatible compatibility earlier from higher introduced later least \
    lower minimum newer onwards prior release released releases since support supported supports tested under until up upgrade upgraded upgrading vs when";
/// With one of these, the text says that the project has it.
const DEPENDS: &str =
    "built depends dependencies dependency pinned pins powered requires uses using";
/// These are also the names of a language, a runtime or a common thing.
const NOT_PACKAGES: &str =
    "api bun core go http java log next node npm page path python rust step test time version";

pub(super) fn find<'a>(scan: &Scan<'a>, found: &mut Found<'a>) {
    for passage in
        scan.sentences.iter().filter(|it| it.text().contains(|c: char| c.is_ascii_digit()))
    {
        for parts in VERSIONED.captures_iter(passage.text()) {
            let [name, sign, version, more] = ["name", "sign", "version", "more"]
                .map(|it| parts.name(it).map_or("", |it| it.as_str()));
            let (start, whole) = (passage.sentence.range.start, parts.get_match());
            let range = start + whole.start()..start + whole.end();
            let is_command = passage.is_argument(&range);
            let is_formal = !sign.starts_with(' ') && passage.block.is_code(range.start);
            let is_named = is_formal
                || version.contains('.')
                || name.starts_with(char::is_uppercase)
                || passage.block.is_code(range.start);
            if is_command
                || !is_named
                || !matches!(more, "" | "+" | ".x")
                || is_among(NOT_PACKAGES, &name.to_lowercase())
            {
                continue;
            }
            let (repository, folder) = (scan.repository, scan.document.folder());
            let mut declared = Vec::from_iter(
                repository.dependencies().iter().filter(|(_, it)| is_same(&it.name, name)),
            );
            declared.sort_by_key(|(file, _)| !path::is_within(folder, path::parent(file)));
            let context = scan.context(passage, &range);
            let is_stated = context.says(DEPENDS)
                || context.is_under("dependencies stack technologies technology");
            let is_bound = more == "+" || sign.contains('>');
            let doubt = found.doubt_of_subject().or_else(|| context.doubt());
            let doubt = doubt.or((context.says(OTHER_VERSIONS) || !(is_stated || is_formal))
                .then_some("it may not be the version that the project has"));
            if declared.is_empty()
                && !(is_formal
                    && context.follows("dependency depends pin pinned pins", 3)
                    && !repository.dependencies().is_empty())
            {
                continue;
            }
            found.add(passage.block.in_file(&range), whole.as_str(), move |_, observer| {
                let stated = numbers(version);
                let agrees = |it: &&&(String, Declared)| {
                    lowest(&it.1).is_some_and(|own| {
                        (0..stated.len()).all(|at| own.get(at).unwrap_or(&0) == &stated[at])
                    })
                };
                if let Some((file, it)) = declared.iter().find(agrees) {
                    let check = Dependency {
                        path: file.into(),
                        name: it.name.clone(),
                        requirement: it.requirement.clone(),
                    };
                    return Some(confirm(Check::Dependency(check), observer));
                }
                let message = declared.first().map_or(
                    format!("no manifest declares {name}"),
                    |(file, it)| {
                        format!(
                            "{file} has {} {}",
                            it.name,
                            it.requirement.as_deref().unwrap_or_default()
                        )
                    },
                );
                Some(match declared.iter().all(|(_, it)| !is_bound && excludes(it, &stated)) {
                    true => Fault::new(&WRONG_DEPENDENCY, message).unless(doubt),
                    false => Verdict::Unchecked(format!("{message}, which may allow it")),
                })
            });
        }
    }
}

/// Prose has "Next.js" for `next`, and "Cobra" for `github.com/spf13/cobra`.
fn is_same(declared: &str, written: &str) -> bool {
    let simple = |name: &str| name.to_lowercase().trim_end_matches(".js").replace(['_', '.'], "-");
    let last = declared
        .rsplit(if declared.starts_with('@') { &[][..] } else { &['/', ':'] })
        .next()
        .unwrap_or(declared);
    [declared, last].iter().any(|it| simple(it) == simple(written))
}

fn numbers(version: &str) -> Vec<u64> {
    version.split('.').map_while(|part| part.parse().ok()).collect()
}

/// The first version that it allows.
fn lowest(declared: &Declared) -> Option<Vec<u64>> {
    let requirement = declared.requirement.as_deref().filter(|it| !it.contains('|'))?;
    requirement.split(',').find_map(|it| {
        Some(numbers(
            it.trim_start_matches(['^', '~', '>', '=', 'v', ' ']).split([' ', '-']).next()?,
        ))
        .filter(|it| !it.is_empty())
    })
}

fn excludes(declared: &Declared, stated: &[u64]) -> bool {
    let (Some(own), Some(requirement)) = (lowest(declared), &declared.requirement) else {
        return false;
    };
    let shared = own.len().min(stated.len());

    stated[..shared] < own[..shared]
        || requirement.starts_with("==") && stated[..shared] != own[..shared]
        || !requirement.starts_with('>') && stated[0] != own[0]
}
