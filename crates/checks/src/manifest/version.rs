//! Whether two requirements allow the same versions.

use nodejs_semver::Range;
use pep440_rs::{Version, VersionSpecifiers, release_specifiers_to_ranges};
use regex::Regex;
use text::static_regex;
use version_ranges::Ranges;

static_regex! {
    static UPPER_BOUND: Regex = Regex::new(r"(<[0-9.]+)-0( |\||$)");
}

/// As npm reads them, where `1.2.3` is that version alone.
pub(super) fn same_in_npm(a: &str, b: &str) -> Option<bool> {
    let range = |text: &str| {
        // The parser passes over what it does not know, such as a tag or a URL.
        let is_version = |word: &str| {
            let word = word.trim_start_matches(['^', '~', '<', '>', '=', 'v']);
            matches!(word, "" | "-" | "*" | "x" | "X")
                || (word.starts_with(char::is_numeric) && !word.contains([':', '/', ',']))
        };
        let text = if text.is_empty() { "*" } else { text };
        text.split([' ', '|']).all(is_version).then(|| Range::parse(text).ok())?
    };
    // `^1.2.0` ends before 2.0.0-0, and `<2` before 2.0.0. Neither lets in a pre-release.
    let spelt =
        |text| Some(UPPER_BOUND.replace_all(&range(text)?.to_string(), "$1$2").into_owned());
    Some(spelt(a)? == spelt(b)?)
}

/// As Cargo reads them, where `1.2.3` is `^1.2.3`.
pub(super) fn same_in_cargo(a: &str, b: &str) -> Option<bool> {
    let for_npm = |text: &str| {
        let with_operator = |bound: &str| {
            let is_bare = bound.starts_with(char::is_numeric) && !bound.ends_with(['*', 'x', 'X']);
            format!("{}{}", if is_bare { "^" } else { "" }, bound.replace(' ', ""))
        };
        Vec::from_iter(text.split(',').map(str::trim).map(with_operator)).join(" ")
    };
    same_in_npm(&for_npm(a), &for_npm(b))
}

/// By PEP 440, with Poetry's `^1.2`, `~1.2`, `*` and bare versions.
pub(super) fn same_in_python(a: &str, b: &str) -> Option<bool> {
    let versions = |text: &str| {
        let bounds = text.split(',').map(str::trim).filter(|bound| !matches!(*bound, "" | "*"));
        let bounds: Vec<_> = bounds.map(from_poetry).collect::<Option<_>>()?;
        let bounds: VersionSpecifiers = bounds.join(",").parse().ok()?;
        // `~=4.2` and `>=4.2,<5` differ only in pre-releases, which count only where one is named.
        let is_plain = bounds.iter().all(|it| *it.version() == it.version().only_release());
        Some(if is_plain { release_specifiers_to_ranges(bounds) } else { Ranges::from(bounds) })
    };
    Some(versions(a)? == versions(b)?)
}

fn from_poetry(bound: &str) -> Option<String> {
    let Some(lowest) = bound.strip_prefix(['^', '~']).filter(|rest| !rest.starts_with('=')) else {
        let is_bare = bound.starts_with(char::is_numeric);
        return Some(if is_bare { format!("=={bound}") } else { bound.to_owned() });
    };
    let mut next = lowest.trim().parse::<Version>().ok()?.release().to_vec();
    let kept = if bound.starts_with('~') {
        2
    } else {
        1 + next.iter().take_while(|&&part| part == 0).count()
    };
    next.truncate(kept);
    *next.last_mut()? = next.last()?.checked_add(1)?;
    Some(format!(">={lowest},<{}", Version::new(next)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requirements_are_the_same_if_they_allow_the_same_versions() {
        let (npm, cargo, python): (fn(&str, &str) -> _, _, _) =
            (same_in_npm, same_in_cargo, same_in_python);
        for (same, a, b, expected) in [
            (npm, "^1.3.0", ">=1.3.0 <2.0.0-0", Some(true)),
            (npm, "1.x", "^1.0.0", Some(true)),
            (npm, ">= 1.3.0", ">=1.3.0", Some(true)),
            (npm, "", "*", Some(true)),
            (npm, "^7.0.0-0", "^7.0.0", Some(false)),
            (npm, "^0.0.3", ">=0.0.3 <0.0.4", Some(true)),
            (npm, "^1.3.0", "1.3.0", Some(false)),
            (npm, "^1.3.0", "~1.3.0", Some(false)),
            (npm, "^1.3.0", "^1.3.0 or so", None),
            (npm, "latest", "*", None),
            (npm, "github:a/b#1.3.0", "1.3.0", None),
            (cargo, "1.0", "^1.0.0", Some(true)),
            (cargo, ">= 1.2, < 1.5", "<1.5,>=1.2", Some(true)),
            (cargo, "1.2.*", "~1.2", Some(true)),
            (cargo, "1.2.3", "=1.2.3", Some(false)),
            (cargo, "0.0", "0.0.0", Some(false)),
            (cargo, "1.0", "1.0.200", Some(false)),
            (python, ">= 4.2, <5", "<5.0,>=4.2.0", Some(true)),
            (python, "==2.32.3", "2.32.3", Some(true)),
            (python, "^0.2.3", ">=0.2.3,<0.3", Some(true)),
            (python, "~1.2.3", ">=1.2.3,<1.3", Some(true)),
            (python, "~=4.2", ">=4.2,<5", Some(true)),
            (python, "==1.26.*", ">=1.26,<1.27", Some(true)),
            (python, "==1.0rc1", "==1.0", Some(false)),
            (npm, "^18.2.0", ">=18.2.0 <19", Some(true)),
            (python, "*", "", Some(true)),
            (python, "==1.0rc1", "==1.0.RC1", Some(true)),
            (python, "==2.32.3", "==2.32", Some(false)),
            (python, "~=2.2", "~=2.2.0", Some(false)),
            (python, "==2.*", "==2.0.*", Some(false)),
            (python, ">=4.2", "4.2", Some(false)),
            (python, ">=4.2", ">=4.2,!=4.3", Some(false)),
            (python, ">=4.2", "newest", None),
        ] {
            assert_eq!(same(a, b), expected, "{a} and {b}");
        }
    }
}
