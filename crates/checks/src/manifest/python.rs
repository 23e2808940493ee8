//! pyproject.toml, requirements files, and the lock files of Python's tools.

use std::collections::HashSet;
use std::path::PathBuf;

use regex::Regex;
use system::sandbox::slashed;
use text::static_regex;

use super::{Dependency, Ecosystem, Fault, File, Format, Manifest, locked, version};
use crate::Error;
use crate::data::Node;

/// How many files one requirements file may bring in.
const MAX_INCLUDES: usize = 64;

static PYTHON: Ecosystem = Ecosystem {
    name: "Python",
    same_name: |a, b| normalized(a) == normalized(b),
    same_requirement: version::same_in_python,
};

pub(super) static PYPROJECT: Format = Format {
    is_named: |name| name == "pyproject.toml",
    ecosystem: &PYTHON,
    is_lock: false,
    read: pyproject,
};

pub(super) static REQUIREMENTS: Format = Format {
    is_named: |name| {
        [".txt", ".in", ".pip"].iter().any(|end| name.ends_with(end))
            || name.starts_with("requirements")
    },
    ecosystem: &PYTHON,
    is_lock: false,
    read: requirements,
};

pub(super) static LOCK: Format = Format {
    is_named: |name| {
        matches!(name, "uv.lock" | "poetry.lock" | "pdm.lock" | "Pipfile.lock")
            || (name.starts_with("pylock.") && name.ends_with(".toml"))
    },
    ecosystem: &PYTHON,
    is_lock: true,
    read: lock,
};

static_regex! {
    /// PEP 508: a name, its extras, its versions or URL, and a marker.
    static REQUIREMENT: Regex = Regex::new(
        r"(?s)^\s*([A-Za-z0-9][A-Za-z0-9._-]*)\s*(?:\[[^\]]*\])?\s*(?:(@\s*\S+)|\(?\s*([<>=!~^][^;()]*)\)?)?\s*(?:;.*)?$"
    );
    /// The name of a package that is given by its URL or its folder.
    static EGG: Regex = Regex::new(r"[#&]egg=([A-Za-z0-9][A-Za-z0-9._-]*)");
}

/// PEP 503
fn normalized(name: &str) -> String {
    Vec::from_iter(name.split(['-', '_', '.']).filter(|part| !part.is_empty()))
        .join("-")
        .to_lowercase()
}

fn requirement(text: &str, section: &str, line: u64) -> Result<Dependency, Fault> {
    let parts = REQUIREMENT.captures(text).ok_or(Fault::Line(line))?;
    let versions = parts.get(2).or(parts.get(3)).map_or("", |it| it.as_str());
    Ok(Dependency::new(&parts[1], versions, section, line))
}

fn pyproject(file: File<'_>) -> Result<Manifest, Error> {
    /// Lists of requirements, or tables of such lists.
    const LISTS: [&[&str]; 6] = [
        &["project", "dependencies"],
        &["project", "optional-dependencies"],
        &["dependency-groups"],
        &["build-system", "requires"],
        &["tool", "uv", "dev-dependencies"],
        &["tool", "pdm", "dev-dependencies"],
    ];
    let (root, mut manifest) = (file.data()?, Manifest::default());
    for path in LISTS {
        let Some(node) = root.all(path).pop() else { continue };
        let groups =
            node.members().map(|(group, list)| (format!("{}.{group}", path.join(".")), list));
        for (section, list) in [(path.join("."), node)].into_iter().chain(groups) {
            // The others include a group, or are editable installs.
            let texts = list
                .items()
                .unwrap_or_default()
                .iter()
                .filter_map(|it| Some((it.text()?, it.line)));
            for (text, line) in texts.filter(|(text, _)| !text.starts_with('-')) {
                manifest.dependencies.push(Dependency {
                    is_extra: path != LISTS[0],
                    ..requirement(text, &section, line)?
                });
            }
        }
    }
    let hatch = root.all(&["tool", "hatch", "envs"]).into_iter().flat_map(Node::members);
    for (_, list) in
        hatch.flat_map(|(_, it)| it.members()).filter(|(key, _)| key.ends_with("dependencies"))
    {
        let items = list.items().unwrap_or_default().iter();
        let named = items.filter_map(|it| requirement(it.text()?, "tool.hatch.envs", it.line).ok());
        manifest.dependencies.extend(named.map(|it| Dependency { is_extra: true, ..it }));
    }
    let poetry = root.all(&["tool", "poetry"]).pop();
    manifest.dependencies.extend(poetry.map(of_poetry).unwrap_or_default());

    let dynamic = root.all(&["project", "dynamic"]).pop().and_then(Node::items).unwrap_or_default();
    let is_dynamic = dynamic.iter().filter_map(Node::text).any(|key| key.ends_with("dependencies"));
    if poetry.is_none() && (is_dynamic || root.get("project").is_none()) {
        manifest.gap = Some("the project's dependencies are given in another file".to_owned());
    }
    Ok(manifest)
}

fn of_poetry(poetry: &Node) -> Vec<Dependency> {
    let own = poetry
        .members()
        .filter(|(key, _)| key.ends_with("dependencies"))
        .map(|(key, table)| (key.to_owned(), table));
    let groups = poetry
        .members_of("group")
        .filter_map(|(group, it)| Some((format!("group.{group}"), it.get("dependencies")?)));
    let mut dependencies = Vec::new();
    for (section, table) in own.chain(groups) {
        for (name, entry) in table.members() {
            // A list gives a version for each of several platforms.
            dependencies.extend(entry.items().unwrap_or(std::slice::from_ref(entry)).iter().map(
                |entry| {
                    let version = entry.get("version").unwrap_or(entry).text().unwrap_or_default();
                    Dependency {
                        is_extra: section != "dependencies"
                            || entry.get("optional").is_some_and(Node::is_true),
                        ..Dependency::new(
                            name,
                            version,
                            &format!("tool.poetry.{section}"),
                            entry.line,
                        )
                    }
                },
            ));
        }
    }
    dependencies
}

/// Follows each `-r`.
fn requirements(file: File<'_>) -> Result<Manifest, Error> {
    let mut manifest = Manifest::default();
    let (mut open, mut seen) =
        (read_requirements(file, &mut manifest)?, HashSet::from([file.path.to_owned()]));
    while let Some(path) = open.pop() {
        if seen.len() > MAX_INCLUDES {
            manifest.gap =
                Some(format!("it brings in more than the limit of {MAX_INCLUDES} files"));
        } else if seen.insert(path.clone()) {
            let (first, shown) = (manifest.dependencies.len(), slashed(&path));
            match read_requirements(File { path: &path, ..file }, &mut manifest) {
                Ok(includes) => open.extend(includes),
                Err(error) => manifest.gap = Some(format!("it brings in {shown}: {error}")),
            }
            manifest.dependencies[first..].iter_mut().for_each(|it| it.file = Some(shown.clone()));
        }
    }
    Ok(manifest)
}

/// Returns the files that this one brings in.
fn read_requirements(file: File<'_>, manifest: &mut Manifest) -> Result<Vec<PathBuf>, Error> {
    let (text, mut includes) = (file.text()?, Vec::new());
    let mut lines = (1..).zip(text.lines());
    while let Some((number, first)) = lines.next() {
        let mut line = without_comment(first).to_owned();
        while line.ends_with('\\') {
            line.pop();
            line += lines.next().map_or("", |(_, next)| without_comment(next));
        }
        let option = |names: [&str; 2]| {
            names
                .iter()
                .find_map(|name| line.trim_start().strip_prefix(name))
                .map(|it| it.trim_start_matches('=').trim())
        };
        let editable = option(["--editable", "-e"]);
        // Options such as `--hash` come last.
        let spec = editable.unwrap_or(&line).split(" --").next().unwrap_or_default().trim();
        if let Some(include) = option(["--requirement", "-r"]) {
            includes.push(file.path.with_file_name(include));
        } else if let Some(egg) = EGG.captures(spec) {
            manifest.dependencies.push(Dependency::new(
                &egg[1],
                &format!("@ {spec}"),
                "requirements",
                number,
            ));
        } else if !spec.is_empty() && !spec.starts_with('-') {
            let is_location = editable.is_some()
                || spec.starts_with('.')
                || (spec.contains('/') && !spec.contains(' '));
            match requirement(spec, "requirements", number) {
                Ok(dependency) if !spec.ends_with(".whl") || spec.contains('@') => {
                    manifest.dependencies.push(dependency)
                }
                Err(fault) if !is_location => return Err(fault.into()),
                _ => {
                    manifest.gap =
                        Some(format!("line {number} installs a package without naming it"))
                }
            }
        }
    }
    Ok(includes)
}

fn without_comment(line: &str) -> &str {
    let is_comment =
        |&(at, _): &(usize, &str)| at == 0 || line[..at].ends_with(char::is_whitespace);
    line[..line.match_indices('#').find(is_comment).map_or(line.len(), |(at, _)| at)].trim_end()
}

fn lock(file: File<'_>) -> Result<Manifest, Error> {
    let root = file.data()?;
    if let Some(packages) = root.get("package").or(root.get("packages")) {
        return Ok(locked(packages));
    }
    // Pipfile.lock has a table for each category.
    root.get("_meta").ok_or(Fault::Lacks("package"))?;
    let tables = root.members().filter(|(section, _)| *section != "_meta");
    let entries = tables.flat_map(|(section, table)| {
        table.members().map(move |(name, entry)| Dependency {
            requirement: entry
                .get("version")
                .and_then(Node::text)
                .map(|it| it.trim_start_matches('=').to_owned()),
            ..Dependency::new(name, "", section, entry.line)
        })
    });
    Ok(entries.collect())
}
