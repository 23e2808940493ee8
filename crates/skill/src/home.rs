//! Where the hosts keep their skills, and where ours is.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::Value;
use system::home::variable;

use crate::{MAX_BYTES, NAME, discovery};

/// The skill whose launcher started this process, if one did.
pub fn launching_skill() -> Option<PathBuf> {
    variable("ONRECORD_SKILL_DIR")
}

/// That skill, or else the one in Hermes, or the one in Claude Code if only that exists.
pub fn default_root() -> Option<PathBuf> {
    let (hermes, claude) = (hermes_root(), claude_root().filter(|root| root.exists()));
    let is_meant =
        variable("AHP_SKILL_DIR").is_some() || hermes.as_ref().is_some_and(|root| root.exists());
    launching_skill().or(claude.filter(|_| !is_meant)).or(hermes)
}

/// `$AHP_SKILL_DIR`, or else the skill under the Hermes home, in whichever category it was put.
pub fn hermes_root() -> Option<PathBuf> {
    variable("AHP_SKILL_DIR").or_else(|| {
        let skills = hermes_home()?.join("skills");
        let usual = skills.join("software-development").join(NAME);
        if usual.exists() {
            return Some(usual);
        }
        let mut found = discovery::named(&[skills], NAME).into_iter();
        Some(found.find(|root| root.ends_with(NAME)).unwrap_or(usual))
    })
}

/// Among the user's skills, unless only our plugin has it.
pub fn claude_root() -> Option<PathBuf> {
    let (own, plugins) =
        (claude_home()?.join("skills").join(NAME), claude_plugin()?.join("skills").join(NAME));
    Some(if plugins.exists() && !own.exists() { plugins } else { own })
}

/// Claude Code loads a plugin that lies among the skills, with no marketplace.
pub fn claude_plugin() -> Option<PathBuf> {
    Some(claude_home()?.join("skills").join("onrecord"))
}

pub fn hermes_home() -> Option<PathBuf> {
    variable("HERMES_HOME").or_else(|| match variable("LOCALAPPDATA") {
        Some(data) if cfg!(windows) => Some(data.join("hermes")),
        _ => Some(env::home_dir()?.join(".hermes")),
    })
}

pub fn claude_home() -> Option<PathBuf> {
    variable("CLAUDE_CONFIG_DIR").or_else(|| Some(env::home_dir()?.join(".claude")))
}

/// Every folder from which Hermes loads skills: its own, and the `skills.external_dirs` of its
/// configuration, but for those that are spelt with a variable.
pub(crate) fn hermes_skill_folders(home: &Path) -> Vec<PathBuf> {
    let expanded = setting(home, "external_dirs").into_iter().filter_map(|entry| {
        let path = Path::new(&entry);
        Some(match path.strip_prefix("~") {
            Ok(rest) => env::home_dir()?.join(rest),
            Err(_) => home.join(path),
        })
    });
    [home.join("skills")].into_iter().chain(expanded).collect()
}

/// The entries of a list under `skills` in Hermes's configuration.
pub(crate) fn setting(home: &Path, key: &str) -> Vec<String> {
    let config = text::read_file(&home.join("config.yaml"), text::Charsets::Unicode, MAX_BYTES);
    let config: Value =
        config.ok().and_then(|text| serde_saphyr::from_str(&text).ok()).unwrap_or_default();
    let list = &config["skills"][key];
    let entries = list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice).iter();
    entries
        .filter_map(Value::as_str)
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}
