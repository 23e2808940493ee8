//! Which way the imports run, as docs/development/architecture.md promises.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex::Regex;

use crate::support::in_repository;

/// For each top-level module of a crate, the others that it imports.
fn imports(name: &str) -> BTreeMap<String, BTreeSet<String>> {
    let source = in_repository(&format!("crates/{name}/src"));
    let words = |text: &str| {
        Vec::from_iter(text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned))
    };
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    // The module that each name at the crate's root stands for.
    let mut homes = BTreeMap::new();
    for found in
        Regex::new(r"pub use self::(\w+)::([^;]*)|mod (\w+);").unwrap().captures_iter(&root)
    {
        match found.get(3) {
            Some(module) => {
                homes.extend([(module.as_str().to_owned(), module.as_str().to_owned())])
            }
            None => homes.extend(
                words(&found[2])
                    .into_iter()
                    .filter(|name| !name.is_empty())
                    .map(|name| (name, found[1].to_owned())),
            ),
        }
    }
    let (paths, mut imports) = (Regex::new(r"\bcrate::(\{[^;]*|\w+)").unwrap(), BTreeMap::new());
    for file in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap) {
        let path = file.path().strip_prefix(&source).unwrap();
        if path.extension().is_none_or(|ending| ending != "rs") || path.ends_with("tests.rs") {
            continue;
        }
        let module = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let text = fs::read_to_string(file.path()).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let names = paths.captures_iter(code).flat_map(|found| words(&found[1]));
        let others =
            names.filter_map(|name| homes.get(&name).cloned()).filter(|home| home != module);
        imports.entry(module.to_owned()).or_insert_with(BTreeSet::new).extend(others);
    }
    imports
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for name in ["evidence", "gate", "dossier"] {
        let mut left = imports(name);
        assert!(left.values().any(|others| !others.is_empty()));
        while let Some(free) = left
            .keys()
            .find(|module| left[*module].iter().all(|other| !left.contains_key(other)))
            .cloned()
        {
            left.remove(&free);
        }
        assert!(left.is_empty(), "in {name}, a circle is among {left:?}");
    }
}

#[test]
fn no_stage_of_check_imports_a_later_one() {
    let (stages, imports) = (["select", "observe", "judge", "enforce", "report"], imports("gate"));
    for (at, stage) in stages.into_iter().enumerate() {
        for later in &stages[at + 1..] {
            assert!(!imports[stage].contains(*later), "{stage} imports {later}");
        }
    }
}
