//! What a path says about its file, and whether an edit to it can change what a run would show.

use crate::words::{has_any, is_among};

/// Stands for files that a command changes without naming them.
pub(crate) const ANY: &str = "*";

/// The endings of source files, for each group of languages that are built and tested together.
const LANGUAGES: [(Language, &str); 8] = [
    (Language::Web, "astro cjs css cts js jsx less mjs mts scss svelte ts tsx vue"),
    (Language::Python, "py pyi pyx"),
    (Language::Go, "go"),
    (Language::Rust, "rs"),
    (Language::Jvm, "groovy java kt kts scala"),
    (Language::Elixir, "erl ex exs heex"),
    (Language::Shell, "bash bats ps1 sh"),
    (
        Language::Other,
        "c cc clj cpp cs dart ejs erb fs h haml hbs hpp hs html j2 jinja lua m ml php pl proto r rb sql swift twig zig",
    ),
];
const SETTINGS: &str =
    "cfg cmake conf csproj gradle ini json jsonc mk mod nix pkl properties tf toml xml yaml yml";
/// Prose, pictures and what programs leave behind.
const INERT: &str = "adoc bak csv db diff gif jpeg jpg jsonl lock log md mdc mdx orig out patch pdf png pyc rej rst sqlite3 sum svg tmp txt webp";
const INERT_FOLDERS: &str =
    ".claude .codex .git .github .hermes .tmp .venv __pycache__ coverage node_modules";
const READ_BY_BUILDS: &str =
    "config fixtures lib package resources schema schemas settings src test testdata tests";
const TEMPORARY: [&str; 6] =
    ["/tmp/", "/private/tmp/", "/var/folders/", "/private/var/", "/dev/", "~/"];
/// How the name of a throwaway script begins.
const SCRATCH: [&str; 6] = ["debug", "repro", "scratch", "temp_", "tmp", "verify_"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// Made, or replaced whole.
    Written,
    Changed,
    /// Changed so that a run still stands: in its comments, or by a package manager.
    Touched,
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Web,
    Python,
    Go,
    Rust,
    Jvm,
    Elixir,
    Shell,
    /// Any other's build may use it.
    Other,
}

pub(crate) fn name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or_default()
}

pub(crate) fn ending(path: &str) -> &str {
    name(path).rsplit_once('.').map_or("", |(_, ending)| ending)
}

pub(crate) fn language(path: &str) -> Option<Language> {
    LANGUAGES.iter().find(|(_, endings)| is_among(endings, ending(path))).map(|it| it.0)
}

/// Whether a word of an answer or of a script names a file, and not a member as `cart.items` does.
pub(crate) fn is_file(word: &str) -> bool {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "/\\._-@~+[]:".contains(c));
    let is_known =
        language(word).is_some() || [SETTINGS, INERT].iter().any(|it| is_among(it, ending(word)));
    is_plain
        && is_known
        && !word.contains("://")
        && !word.ends_with('/')
        && name(word).len() > ending(word).len() + 1
}

pub(crate) fn join(folder: &str, path: &str) -> String {
    let path = path.replace('\\', "/");
    let is_absolute = path.starts_with(['/', '~', '$']) || path.get(1..2) == Some(":");
    let whole = if is_absolute || folder.is_empty() { path } else { format!("{folder}/{path}") };
    let mut steps = Vec::new();
    for (index, step) in whole.split('/').enumerate() {
        match step {
            ".." if steps.len() > 1 => drop(steps.pop()),
            "." => {}
            "" if index > 0 => {}
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

/// Whether the two may be one file, where either may be given from a folder further down.
pub(crate) fn is_same(a: &str, b: &str) -> bool {
    let ends_with = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|above| above.is_empty() || above.ends_with('/'))
    };
    ends_with(a, b) || ends_with(b, a)
}

pub(crate) fn is_scratch(path: &str) -> bool {
    let own = name(path).trim_start_matches("test_");
    SCRATCH.iter().any(|start| own.starts_with(start))
        && !has_any(&path[..path.len() - name(path).len()], "lib src")
}

pub(crate) fn is_test(path: &str) -> bool {
    has_any(name(path), "bats spec test tests")
        || name(path).split('.').next().unwrap_or_default().ends_with("Test")
}

/// Whether the file is source, or a setting that a build may read. `root` is the project's, if known.
pub(crate) fn is_code(path: &str, root: &str) -> bool {
    let within = match path.strip_prefix(root).filter(|_| !root.is_empty()) {
        Some(within) => within,
        // A project may itself be in a temporary folder.
        None if root.is_empty() && path.matches('/').count() > 2 && path.starts_with("/tmp/") => {
            path
        }
        None if path.starts_with('$') || TEMPORARY.iter().any(|it| path.starts_with(it)) => {
            return false;
        }
        None => path,
    };
    let within = within.rsplit_once("worktrees/").map_or(within, |(_, rest)| rest);
    let is_aside = |step: &str| is_among(INERT_FOLDERS, step);
    // Hidden settings are those of CI, of editors and of agents.
    let is_hidden = within.split('/').any(|step| step.starts_with('.') && step != "..");
    let steps = within.trim_start_matches('/');
    // Elsewhere, JSON and YAML are likelier to be notes or results.
    let is_read = !matches!(ending(path), "json" | "yaml" | "yml")
        || has_any(steps, READ_BY_BUILDS)
        || name(path).starts_with("tsconfig");
    let is_setting = is_among(SETTINGS, ending(path))
        && is_read
        && !has_any(name(path), "compose lock")
        && !is_hidden;
    (language(path).is_some() || is_setting || matches!(name(path), ANY | "Makefile"))
        && !within.split('/').any(is_aside)
        && !steps.starts_with("docs/")
}
