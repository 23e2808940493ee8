//! Commands, and scripts that are given to a shell with `-c`, as far as they can hide a failure.

use std::path::Path;

use regex::Regex;
use text::static_regex;

const SHELLS: [&str; 6] = ["ash", "bash", "dash", "ksh", "sh", "zsh"];
/// A pipe from one of these only feeds the command after it.
const FEEDERS: [&str; 3] = ["echo", "printf", "yes"];

/// Each says what it is told to, whatever the state of things.
const SCRIPTED: [&str; 6] = ["echo", "printf", "true", "false", ":", "exit"];
static_regex! {
    /// An interpreter's script that only prints a literal.
    static PRINTS_LITERAL: Regex =
        Regex::new(r#"^\s*(?:print|puts|console\.log)[ (]*(?:"[^"$#{}]*"|'[^']*')[ );]*$"#);
}

/// Whether the command can only say what it was told to.
pub(crate) fn is_scripted(words: &[String]) -> bool {
    let is_told = |program: &str| {
        SCRIPTED.contains(
            &Path::new(program).file_stem().and_then(|it| it.to_str()).unwrap_or_default(),
        )
    };
    let is_wrapper = |word: &&String| {
        ["env", "command", "busybox"].contains(&word.as_str()) || word.contains('=')
    };
    if let Some((_, script)) = script(words) {
        // A variable, a substitution or a glob tells of something outside the script.
        let bare = without_quoted(script);
        let mut programs =
            bare.split([';', '\n', '&', '|']).filter_map(|it| it.split_whitespace().next());
        return !script.contains(['$', '`'])
            && !bare.contains(['*', '?', '<', '~'])
            && programs.all(|it| is_told(it) || it.parse::<u8>().is_ok());
    }
    match words {
        [_, flag, script]
            if ["-c", "-e"].contains(&flag.as_str()) && PRINTS_LITERAL.is_match(script) =>
        {
            true
        }
        _ => words.iter().find(|word| !is_wrapper(word)).is_some_and(|program| is_told(program)),
    }
}

/// A shell with its arguments, and the script among them.
fn script(words: &[String]) -> Option<(&[String], &str)> {
    let is_shell = |word: &String| {
        Path::new(word).file_stem().is_some_and(|name| SHELLS.iter().any(|shell| name == *shell))
    };
    let is_script_flag =
        |word: &String| word.starts_with('-') && !word.starts_with("--") && word.contains('c');
    let arguments = &words[words.iter().position(is_shell)?..];
    Some((arguments, arguments.get(arguments.iter().position(is_script_flag)? + 1)?))
}

/// The first operator in the command's script that lets something fail unseen.
pub(crate) fn hiding_operator(words: &[String]) -> Option<&'static str> {
    let (arguments, script) = script(words)?;
    let mentions = |text: &str| arguments.iter().any(|word| word.contains(text));
    let has_pipefail = mentions("pipefail") && !mentions("+o pipefail");

    let bare = without_quoted(script);
    let last = bare.trim_end_matches([' ', ';', '\n']).rsplit_once([';', '\n']);
    if last.is_some_and(|(_, last)| ["true", ":", "exit 0"].contains(&last.trim()))
        && !mentions("set -e")
    {
        return Some(";");
    }
    bare.match_indices('|').find_map(|(at, _)| {
        let (before, after) = (&bare[..at], &bare[at + 1..]);
        if let Some(fallback) = after.strip_prefix('|') {
            // Unless it opens a group or saves the code, what follows it is another matter.
            let own = fallback.trim_start().split([';', '\n']).next().unwrap_or_default();
            let fallback =
                if own.starts_with(['{', '(']) || own.contains('=') { fallback } else { own };
            let fails = ["exit", "false", "return"].iter().any(|word| fallback.contains(word));
            return (!fails || fallback.contains("exit 0")).then_some("||");
        }
        let command = before.rsplit([';', '\n', '(', '|']).next()?.rsplit("&&").next()?;
        let program = command.split_whitespace().next()?;
        (!has_pipefail && !FEEDERS.contains(&program)).then_some("|")
    })
}

/// Without what is quoted or escaped, in which `|` is a character.
fn without_quoted(script: &str) -> String {
    let (mut bare, mut quote, mut chars) = (String::new(), None, script.chars());
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('\\', None | Some('"')) => drop(chars.next()),
            ('"' | '\'', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            (_, Some(_)) => {}
            (_, None) => bare.push(c),
        }
    }
    bare
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_scripted_only_if_nothing_outside_it_can_change_what_it_says() {
        for (command, last, expected) in [
            ("echo", "5 passed", true),
            ("env A=1 /usr/bin/printf", "ok", true),
            ("env", "true", true),
            ("sh -c", "echo 'a; b' >&2 && exit 0", true),
            ("python3 -c", "print('5 passed')", true),
            ("node -e", "console.log(\"ok\");", true),
            ("python3 -c", "import app; print('ok')", false),
            ("sh -c", "make && echo ok", false),
            ("sh -c", "echo y | ./install", false),
            ("sh -c", "echo \"$(git describe)\"", false),
            ("sh -c", "echo src/*.rs", false),
            ("cargo test", "echo", false),
        ] {
            let words = Vec::from_iter(command.split(' ').chain([last]).map(str::to_owned));
            assert_eq!(is_scripted(&words), expected, "{command} {last}");
        }
    }

    #[test]
    fn only_an_operator_that_loses_a_failure_is_named() {
        for (command, script, operator) in [
            ("sh -c", "pytest 2>&1 | tail -5", Some("|")),
            ("docker run app /bin/bash -lc", "cd app && npm test | tee log", Some("|")),
            ("sh -c", "pytest || true", Some("||")),
            ("sh -c", "pytest || rc=$?; echo done; exit ${rc:-0}", None),
            ("sh -c", "pytest ||\n exit 1", None),
            ("sh -c", "pytest || true; test -f out || exit 1", Some("||")),
            ("sh -c", "pytest || { cat log; exit 1; }", None),
            ("sh -c", "pytest; exit 0", Some(";")),
            ("sh -c", "cd app; pytest", None),
            ("bash -c", "set +o pipefail; pytest | cat", Some("|")),
            ("bash -o pipefail -c", "pytest || echo failed", Some("||")),
            ("bash -o pipefail -c", "pytest | tail", None),
            ("bash -c", "set -o pipefail; pytest | tail", None),
            ("sh -c", "pytest || exit 1", None),
            ("sh -c", r#"go test -run 'A|B' "c|d" e\|f"#, None),
            ("sh -c", "echo y | ./install", None),
            ("grep -c", "a|b", None),
        ] {
            let words = Vec::from_iter(command.split(' ').chain([script]).map(str::to_owned));
            assert_eq!(hiding_operator(&words), operator, "{script}");
        }
    }
}
