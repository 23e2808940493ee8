//! Keeps credentials out of records, snapshots and messages, which get committed and logged.

use std::borrow::Cow;
use std::sync::LazyLock;

use record::check::Check;
use regex::{Captures, Regex};
use serde_json::Value;

use crate::{Error, question};

pub(crate) const MARK: &str = "[redacted-secret]";

/// How the name of an option, variable or header ends if its value is a secret.
const NAMES: &str =
    r"(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|secret|private|account)[_-]?key)";

/// The secret is the group that matched, or else the whole match.
const FORMS: &[&str] = &[
    // In a URL: the user and password, and parameters that sign or authorise it.
    r"(?i:\bhttps?)://([^/\s?#'\x22]+)@",
    r"\b[a-zA-Z][a-zA-Z0-9+.-]*://[^/\s:@?#]*:([^/\s?#'\x22]+)@",
    r"(?i:[?&#;](?:[\w.-]*(?:passw(?:or)?d|secret|token|signature|credential|api[_-]?key|[_-]key)|key|sig|auth|pwd|pass|jwt|code|j?sessionid|session|sid))=([^&#\s'\x22<>]+)",
    r"hooks\.slack\.com/services/([\w/]{16,})|discord(?:app)?\.com/api/webhooks/([\w/-]{16,})",
    // Tokens with a known prefix.
    r"\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_[\w]{20,}|glpat-[\w-]{16,}|xox[abeoprs]-[\w-]{10,})",
    r"\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|npm_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{20,})",
    r"\b(?:sk-(?:ant|proj|svcacct|or)-[\w-]{16,}|sk-[A-Za-z0-9]{20,}|[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|hf_[A-Za-z0-9]{30,})",
    r"\b(?:SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*)|[0-9]{8,10}:AA[\w-]{30,}",
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----\s*((?:[A-Za-z0-9+/=]{16,}(?:\s|\\n)*)+)",
    r"(?i:\bauthorization\x22?\s*[:=]\s*\x22?(?:bearer|basic|token))\s+([\w.~+/=-]{6,})",
];

struct Patterns {
    certain: Regex,
    /// A value under a telling name. It may be code, so it is a secret only if it looks random.
    assigned: Regex,
    /// A command's argument that is, or is followed by, a secret whatever that looks like.
    argument: Regex,
}

static PATTERNS: LazyLock<Option<Patterns>> = LazyLock::new(|| {
    // ASCII classes compile many times faster, and keep the search on the fast engine.
    let compile = |pattern: &str| {
        Regex::new(&pattern.replace(r"\w", "[:word:]").replace(r"\b", r"(?-u:\b)")).ok()
    };
    Some(Patterns {
        certain: compile(&FORMS.join("|"))?,
        assigned: compile(&format!(
            r"(?i:{NAMES}['\x22]?\s*[:=]\s*['\x22]?|\bbearer\s+)([\w+/=!@#%^*-]{{7,}})"
        ))?,
        argument: compile(&format!(
            r"(?i)^(?:(?:--)?[\w-]*{NAMES}(?:=|: )([^$\x00][^\x00]*)|--[\w-]*{NAMES}|-u|--user)$"
        ))?,
    })
});

/// `text` with [`MARK`] in place of each secret.
pub(crate) fn redact(text: &str) -> Cow<'_, str> {
    // The patterns are constants, and a test compiles them.
    let Some(patterns) = PATTERNS.as_ref() else { return MARK.into() };
    let looks_random = |value: &str| {
        let is_name = value.split(['_', '-']).count() > 1
            && value.split(['_', '-']).all(|part| {
                part.len() < 10
                    && part.trim_end_matches(char::is_numeric).chars().all(char::is_alphabetic)
            });
        value.contains(char::is_numeric) && value.contains(char::is_alphabetic) && !is_name
    };
    let is_secret = |value: &str| !value.starts_with(['$', '{', '<']) && !value.ends_with(MARK);
    let first = mask(&patterns.certain, text, is_secret);
    match mask(&patterns.assigned, &first, looks_random) {
        Cow::Owned(second) => second.into(),
        Cow::Borrowed(_) => first,
    }
}

fn mask<'t>(pattern: &Regex, text: &'t str, is_secret: impl Fn(&str) -> bool) -> Cow<'t, str> {
    pattern.replace_all(text, |found: &Captures<'_>| {
        let whole = found.get_match();
        let secret = found.iter().skip(1).flatten().next().unwrap_or(whole);
        let kept = [&text[whole.start()..secret.start()], &text[secret.end()..whole.end()]];
        kept.join(if is_secret(secret.as_str()) { MARK } else { secret.as_str() })
    })
}

/// The check as it may be stored.
pub(crate) fn redact_check(check: &Check) -> Result<Check, Error> {
    let mut stored = serde_json::to_value(check).map_err(|error| Error::new(error.to_string()))?;
    if let (Some(words), Some(patterns)) =
        (stored.get_mut("command").and_then(Value::as_array_mut), PATTERNS.as_ref())
    {
        let mut announced_by = None;
        for word in words {
            let text = word.as_str().unwrap_or_default().to_owned();
            let found = patterns.argument.captures(&text);
            *word = match (announced_by.take().as_deref(), &found) {
                // `-u` is a user and password to curl, and many other things to other programs.
                (Some("-u" | "--user"), _) if !text.contains(':') || text.contains('/') => {
                    text.as_str().into()
                }
                (Some(_), _) if !text.starts_with(['-', '$']) => MARK.into(),
                (_, Some(found)) if found.get(1).is_some() => {
                    mask(&patterns.argument, &text, |_| true).into()
                }
                _ => text.as_str().into(),
            };
            announced_by = found.is_some_and(|found| found.get(1).is_none()).then(|| text.clone());
        }
    }
    for value in stored.as_object_mut().into_iter().flat_map(|members| members.values_mut()) {
        let texts = match value {
            Value::Array(items) => items.as_mut_slice(),
            single => std::slice::from_mut(single),
        };
        for text in texts {
            if let Value::String(text) = text {
                *text = redact(text).into_owned();
            }
        }
    }
    serde_json::from_value(stored).map_err(|_| Error::new("a number in the check is not finite"))
}

/// Whether a stored check has lost something that it needs to run.
pub(crate) fn is_redacted(check: &Check) -> bool {
    question::words(check).iter().any(|word| word.contains(MARK))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each is joined with `a1B2` many times over, so that no scanner takes this file for a leak.
    #[test]
    fn secrets_go_and_their_surroundings_stay() {
        for (before, secret, after) in [
            ("https://", "me:", "@shop.example/a@b"),
            ("postgres://app:", "", "@db/shop"),
            ("https://shop.example/?page=2&access_token=", "", "&q=żó"),
            ("https://shop.example/?X-Amz-Signature=", "ż", ""),
            ("use ", "ghp_", " here"),
            ("key ", "sk-ant-api03-", "."),
            ("Authorization: Bearer ", "", "\n"),
            ("DB_PASSWORD=\"", "", "\""),
            ("\"client_secret\": \"", "", "\","),
            ("-----BEGIN RSA PRIVATE KEY-----\n", "", "-----END"),
        ] {
            let text = format!("{before}{secret}{}{after}", "a1B2".repeat(9));
            assert_eq!(redact(&text), format!("{before}{MARK}{after}"));
            assert_eq!(redact(&redact(&text)), redact(&text));
        }
    }

    #[test]
    fn code_that_only_speaks_of_secrets_stays() {
        for text in [
            "token = get_token()",
            "PASSWORD_MIN_LENGTH = 12",
            "api_key: ${{ secrets.API_KEY }}",
            "secret = settings.oauth2_secret",
            "token: oauth2_token",
            "max_token = 1000000",
            "https://shop.example/@docs?page=2&sort=key",
            "https://shop.example/?token=$TOKEN",
            "ssh://git@shop.example/a",
            "task-runner-for-the-nightly-builds",
            "-----BEGIN RSA PRIVATE KEY-----",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
