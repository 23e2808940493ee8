//! Keeps credentials out of whatever gets committed, remembered or logged.

use std::borrow::Cow;

use regex::{Captures, Regex};
use text::static_regex;

pub const MARK: &str = "[redacted-secret]";

/// How the name of an option, variable or parameter ends if its value is a secret.
const NAMES: &str =
    r"(?i:passw(?:or)?d|passphrase|secret|token|(?:api|access|secret|private|account)[_-]?key)";

/// A pattern, whose last group that matched is the value, and whether that value is a secret.
/// `NAME` stands for [`NAMES`].
type Form = (&'static str, fn(&Captures<'_>, &str) -> bool);

const FORMS: &[Form] = &[
    // In a URL: the user and password, and parameters that sign or authorise it.
    (
        r"(?i:\bhttps?)://([\w.~%!$&*+,;=:@-]+)@|\b[a-zA-Z][a-zA-Z0-9+.-]*://[\w.~%+-]*:([\w.~%!$&*+,;=:@-]+)@",
        |_, value| {
            !matches!(
                value.rsplit(':').next().unwrap_or(value).to_lowercase().as_str(),
                "password" | "pass"
            )
        },
    ),
    (r"[?&#;][\w.-]*(?:NAME|(?i:signature|credential|jwt|pwd))=([^&#\s'\x22<>]+)", |_, _| true),
    (
        r"[?&#;](?i:(?:[\w.-]*[_-])?key|sig|auth|pass|code|j?sessionid|session|sid)=([^&#\s'\x22<>]+)",
        |_, value| value.len() >= 16 || (value.len() >= 6 && value.contains(char::is_numeric)),
    ),
    // Tokens with a known prefix or shape.
    (
        concat!(
            r"\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_[\w]{20,}|glpat-[\w-]{16,}|xox[abeoprs]-[\w-]{10,}",
            r"|(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|npm_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{20,}",
            r"|sk-(?:ant|proj|svcacct|or|live|test)-[\w-]{16,}|sk-[A-Za-z0-9]{20,}|[sr]k_(?:live|test)_[A-Za-z0-9]{10,}",
            r"|hf_[A-Za-z0-9]{30,}|SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*)|[0-9]{8,10}:AA[\w-]{30,}",
            r"|hooks\.slack\.com/services/([\w/]{16,})|discord(?:app)?\.com/api/webhooks/([\w/-]{16,})",
            r"|-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\[nr])*((?:[A-Za-z0-9+/=]+(?:\s|\\[nr])*){16,})",
            r"|(?i:\bauthorization['\x22]?\s*[:=]\s*['\x22]?(?:bearer|basic|token))\s+([\w.~+/=-]{6,})",
        ),
        |_, _| true,
    ),
    // One line of a PEM file, out of sight of its header.
    (r"^[A-Za-z0-9+/]{64}$", |_, value| {
        value.contains(char::is_uppercase) && value.contains(char::is_lowercase)
    }),
    // A value under a telling name, in most languages' syntax. It may be code.
    (
        concat!(
            r"(?:(?<name>NAME)(?:['\x22]\]?)?(?:\s*:\s*[\w&]+\s*=|\s*(?::=|=>|[:=>]))|(?i:\bbearer)\s)\s*",
            r"(?:\x22([^\s\x22]{7,})\x22|'([^\s']{7,})'|['\x22]?([^\s'\x22<>,;()\[\]{}]{7,}\(?))",
        ),
        |found, value| {
            let is_password = found
                .name("name")
                .is_some_and(|name| name.as_str().to_lowercase().starts_with("pass"));
            let is_mixed = value.contains(char::is_numeric) && value.contains(char::is_alphabetic);
            is_mixed
                && !value.ends_with('(')
                && (!is_identifier(value) || (is_password && !value.contains(['_', '.'])))
        },
    ),
];

/// In a command, these take a secret whatever it looks like. The words are joined by NUL.
const ARGUMENTS: &[Form] = &[
    (
        r"(?:^|[\s\x00])(?:--[\w-]*NAME[=\s\x00]|[\w-]*NAME(?:=|: ))['\x22]?([^-\s\x00'\x22][^\s\x00'\x22]*)",
        |_, _| true,
    ),
    (r"[\s\x00](?:-u|--user)[=\s\x00]['\x22]?[\w.@-]+:([^\s\x00'\x22/]+)", |_, value| {
        !value.bytes().all(|byte| byte.is_ascii_digit())
    }),
];

/// Words with at most one number in each, such as `k8s-tls-cert` or `settings.oauth2_secret`.
fn is_identifier(value: &str) -> bool {
    let is_word = |part: &str| {
        let middle = part.trim_matches(|c: char| c.is_ascii_alphabetic());
        part.len() <= 24 && middle.len() <= 4 && middle.bytes().all(|byte| byte.is_ascii_digit())
    };
    value.split(['_', '-', '.', '/', ':']).all(is_word)
}

type Compiled = Vec<(Regex, &'static Form)>;

static_regex! {
    static IN_TEXT: Compiled = compile(FORMS);
    static IN_COMMANDS: Compiled = compile(ARGUMENTS);
}

fn compile(forms: &'static [Form]) -> Result<Compiled, regex::Error> {
    // ASCII classes compile many times faster, and keep the search on the fast engine.
    let ascii = |pattern: &str| {
        pattern.replace("NAME", NAMES).replace(r"\w", "[:word:]").replace(r"\b", r"(?-u:\b)")
    };
    forms.iter().map(|form| Ok((Regex::new(&ascii(form.0))?, form))).collect()
}

/// `text` with [`MARK`] in place of each secret.
pub fn redact(text: &str) -> Cow<'_, str> {
    mask(&IN_TEXT, text)
}

/// Whether `value` is a secret because of the key at the end of `pointer`, or of any name.
pub fn is_secret_at(pointer: &str, value: &str) -> bool {
    is_secret_by_key(pointer, value) || redact(&format!("{pointer} = {value}")).ends_with(MARK)
}

/// Whether `key` makes all of `value` a secret, whatever punctuation that has.
pub fn is_secret_by_key(key: &str, value: &str) -> bool {
    let value = value.trim_start_matches(|c: char| c.is_whitespace() || c == '"' || c == '\'');
    redact(&format!("{key} = {value}")).starts_with(&format!("{key} = {MARK}"))
        && !redact(value).starts_with(MARK)
}

/// Like [`redact`], for a program and its arguments, which may take a secret that looks like none.
pub fn redact_command(words: &[String]) -> Vec<String> {
    mask(&IN_COMMANDS, &words.join("\0")).split('\0').map(str::to_owned).collect()
}

/// `output` without the secrets that [`redact_command`] finds in `command`, which may print them back.
pub fn redact_echoes(output: &str, command: &[String]) -> String {
    let (words, mut output) = (command.join("\0"), output.to_owned());
    for (pattern, (_, is_secret)) in IN_COMMANDS.iter() {
        for found in pattern.captures_iter(&words) {
            let value = value_of(&found).as_str();
            if !is_placeholder(value) && is_secret(&found, value) {
                output = output.replace(value, MARK);
            }
        }
    }
    output
}

/// The last group that took part in a match.
fn value_of<'t>(found: &Captures<'t>) -> regex::Match<'t> {
    found.iter().flatten().last().unwrap_or(found.get_match())
}

fn is_placeholder(value: &str) -> bool {
    value.starts_with(['$', '{', '<', '%']) || value.contains(":$") || value.contains(MARK)
}

fn mask<'t>(forms: &Compiled, text: &'t str) -> Cow<'t, str> {
    forms.iter().fold(Cow::Borrowed(text), |text, (pattern, (_, is_secret))| {
        let replace = |found: &Captures<'_>| {
            let (whole, value) = (found.get_match(), value_of(found));
            let kept = [&text[whole.start()..value.start()], &text[value.end()..whole.end()]];
            kept.join(if !is_placeholder(value.as_str()) && is_secret(found, value.as_str()) {
                MARK
            } else {
                value.as_str()
            })
        };
        match pattern.replace_all(&text, replace) {
            Cow::Owned(masked) => masked.into(),
            Cow::Borrowed(_) => text,
        }
    })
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
            ("api_key: str = '", "x$9k(&.", "' # note"),
            ("os.environ[\"API_KEY\"] = \"", "", "\""),
            ("'password' => '", "", "',"),
            ("token := ", "abc.", ""),
            ("<password>", "", "</password>"),
            ("{'Authorization': 'Basic ", "", "'}"),
            ("\"-----BEGIN PRIVATE KEY-----\\n", "AAAA\\n", "-----END"),
            ("-----BEGIN RSA PRIVATE KEY-----\n", "", "-----END"),
        ] {
            let text = format!("{before}{secret}{}{after}", "a1B2".repeat(9));
            assert_eq!(redact(&text), format!("{before}{MARK}{after}"));
            assert_eq!(redact(&redact(&text)), redact(&text));
        }
    }

    #[test]
    fn a_commands_arguments_are_secret_by_their_names() {
        let words = "a\0--token\0x\0--token\0--flag\0DB_PASSWORD=x\0TOKEN=$T\0-u\x001:1\0curl -u me:x --password x";
        assert_eq!(mask(&IN_COMMANDS, words), words.replace('x', MARK));
    }

    #[test]
    fn code_that_only_speaks_of_secrets_stays() {
        for text in [
            "token = get_token()",
            "PASSWORD_MIN_LENGTH = 12",
            "api_key: ${{ secrets.API_KEY }}",
            "secret = settings.oauth2_secret",
            "token: oauth2_token",
            "token = base64url_encode(x)",
            "password = sha256(text)",
            "token: Base64Str",
            "secret: 'k8s-tls-cert'",
            "https://shop.example/?code=US&sort_key=name",
            "postgres://user:password@localhost/db",
            r"https://\w+:\w+@",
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
