//! Environment variables. One is the project's own if it begins as several in the code do.

use super::names::unread;
use crate::check::{self, confirm};
use crate::cues::{self, is_among};
use crate::found::Found;
use crate::repository::Facts;
use crate::rules::DEAD_NAME;
use crate::scan::Scan;
use crate::{Fault, Verdict};
use diagnostics::wording::nearest_hint;

/// How many names in the code must begin alike.
const FAMILY: usize = 5;
/// Beginnings that are other programs', or anyone's.
const COMMON: &str = "ACTIONS ANDROID ANTHROPIC API APP AUTH AWS AZURE BASE BUILD BUN CARGO CGO CI CLAUDE CLOUDFLARE CMAKE CODEX CUDA DATABASE DB \
    DEBUG DEFAULT DENO DISABLE DOCKER DOTNET ENABLE ENV ERR ERROR GCP GEMINI GH GIT GITHUB GITLAB GO GOOGLE HF HTTP HTTPS INPUT INVALID IS JAVA LC LD LOG \
    MAX MIN MYSQL NEXT NO NODE NPM OLLAMA OPENAI OTEL PIP POSTGRES PYTHON REACT REDIS RUNNER RUST SENTRY SKIP SSH SSL TEST USE USER UV VERCEL VITE XDG YOUR";

pub(super) fn find<'a>(scan: &Scan<'a>, found: &mut Found<'a>) {
    for passage in &scan.sentences {
        for (span, code) in passage.spans() {
            let at = passage.block.in_file(&span);
            let name = code
                .trim_start_matches("export ")
                .split('=')
                .next()
                .unwrap_or_default()
                .trim_matches(['$', '{', '}']);
            let is_variable =
                name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
                    && !name.ends_with('_');
            let Some((start, rest)) = name
                .split_once('_')
                .filter(|(start, _)| is_variable && start.len() > 1 && !found.is_taken(&at))
            else {
                continue;
            };
            let context = scan.context(passage, &span);
            let doubt = context.denial().or_else(|| cues::placeholder(name));
            found
                .wanted
                .words
                .extend([name.to_owned(), format!("{start}_")].into_iter().chain(as_setting(rest)));
            let is_called_so = code != name || context.says("env environment");
            // Otherwise it may be a constant, which the text may place in a file.
            if is_called_so || !passage.spans_near(&span).any(|(_, other)| other.contains('.')) {
                found.add(at, code, move |facts, observer| {
                    Some(match facts.files_with(name).next() {
                        Some(file) => confirm(check::contains(file, name), observer),
                        None => missing(name, start, doubt, facts),
                    })
                });
            }
        }
    }
}

fn missing(name: &str, start: &str, doubt: Option<&'static str>, facts: &Facts<'_>) -> Verdict {
    let family = Vec::from_iter(facts.names_starting(&name[..=start.len()]));
    let nearest = family
        .iter()
        .filter(|it| **it != name && strsim::normalized_levenshtein(it, name) > 0.7)
        .min_by_key(|it| strsim::levenshtein(it, name));
    let hint = nearest_hint(nearest);
    let is_composed = family.iter().any(|it| it.ends_with('_') && name.starts_with(it))
        || as_setting(&name[start.len() + 1..]).iter().any(|it| facts.is_mentioned(it));
    let own = match () {
        () if family.len() < FAMILY || is_among(COMMON, start) => {
            Some("nothing says that this project reads it")
        }
        () if facts.is_mentioned(name) => Some("only a comment has it"),
        () => is_composed.then_some("the code may put its name together"),
    };
    Fault::new(&DEAD_NAME, format!("no code has {name}{hint}"))
        .unless(own.or(doubt).or(unread(facts)))
}

/// Libraries make a variable of each setting, such as `SHOP_MAX_ITEMS` of `max_items`.
fn as_setting(rest: &str) -> [String; 4] {
    let lower = rest.to_lowercase();
    [rest.to_owned(), lower.replace('_', "-"), lower.replace('_', "."), lower]
}
