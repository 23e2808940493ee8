//! Where the installed skill is.

use std::path::PathBuf;
use std::{env, fs};

const NAME: &str = "anti-hallucination-protocol";

/// `$AHP_SKILL_DIR`, or else the skill under the Hermes home, in whichever category it was put.
pub fn default_root() -> Option<PathBuf> {
    variable("AHP_SKILL_DIR").or_else(|| {
        let skills = hermes_home()?.join("skills");
        let usual = skills.join("software-development").join(NAME);
        let mut categories: Vec<_> = fs::read_dir(&skills)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        categories.sort();
        let visible = categories.into_iter().filter(|path| {
            !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        });
        let elsewhere = [skills].into_iter().chain(visible).map(|folder| folder.join(NAME));
        Some(
            [usual.clone()]
                .into_iter()
                .chain(elsewhere)
                .find(|root| root.exists())
                .unwrap_or(usual),
        )
    })
}

pub fn hermes_home() -> Option<PathBuf> {
    variable("HERMES_HOME").or_else(|| match variable("LOCALAPPDATA") {
        Some(data) if cfg!(windows) => Some(data.join("hermes")),
        _ => Some(env::home_dir()?.join(".hermes")),
    })
}

/// As in a shell's `${NAME:-default}`, an empty variable counts as unset.
fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
