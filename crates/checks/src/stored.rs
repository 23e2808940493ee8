//! A check as a record holds it: its words, its identity, and its form without secrets.

use std::sync::LazyLock;

use clap::{Command, Subcommand};
use scanner::secrets::{MARK, is_secret_at, redact, redact_command};
use serde_json::Value;

use crate::{Check, Operand};

pub type Record<'a> = record::Record<'a, Check>;
pub type Item<'a> = record::Item<'a, Check>;
pub type Revision<'a> = record::Revision<'a, Check>;

/// A check's stored members are named as its arguments are.
static COMMAND_LINE: LazyLock<Command> = LazyLock::new(|| {
    let mut command = Check::augment_subcommands(Command::default());
    command.build();
    command
});

/// JSON has no such number, and a path that is not Unicode is refused before this.
#[derive(Debug, thiserror::Error)]
#[error("a number in the check is not finite")]
pub struct NotStorable(#[from] serde_json::Error);

impl Check {
    /// The check as it is typed, from its name on, without its limits and the options that are at
    /// their defaults.
    pub fn words(&self) -> Vec<String> {
        let (stored, limits) =
            (serde_json::to_value(self).unwrap_or_default(), self.properties().limits);
        let name = stored["type"].as_str().unwrap_or_default();
        let arguments =
            COMMAND_LINE.find_subcommand(name).into_iter().flat_map(Command::get_arguments);
        let mut words = vec![name.to_owned()];
        for argument in arguments.filter(|argument| !limits.contains(&argument.get_id().as_str())) {
            let Some(member) = stored.get(argument.get_id().as_str()) else { continue };
            words.extend(argument.is_trailing_var_arg_set().then(|| "--".to_owned()));
            for value in member.as_array().map_or(std::slice::from_ref(member), Vec::as_slice) {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                match argument.get_long() {
                    None => words.push(text),
                    Some(_)
                        if argument
                            .get_default_values()
                            .iter()
                            .any(|default| *default == *text) => {}
                    Some(flag) if value.is_boolean() => words.push(format!("--{flag}")),
                    Some(option) => words.extend([format!("--{option}"), text]),
                }
            }
        }
        words
    }

    /// Such as `file-contains`.
    pub fn name(&self) -> String {
        self.words().swap_remove(0)
    }

    /// Equal for two checks that ask the same, wherever their text has moved to.
    pub fn identity(&self) -> Vec<String> {
        let mut unanchored = self.clone();
        unanchored.move_anchor(0);
        unanchored.words()
    }

    /// The check as it may be stored.
    pub fn redacted(&self) -> Result<Self, NotStorable> {
        let mut check = self.clone();
        for operand in check.operands_mut() {
            match operand {
                Operand::Command(words) => *words = redact_command(words),
                Operand::Setting { key, value } if is_secret_at(key, value) => {
                    MARK.clone_into(value)
                }
                Operand::Setting { .. }
                | Operand::Path(_)
                | Operand::Glob(_)
                | Operand::Revision(_)
                | Operand::Source(_) => {}
            }
        }
        let mut stored = serde_json::to_value(check)?;
        redact_strings(&mut stored);
        Ok(serde_json::from_value(stored)?)
    }

    /// Whether a stored check has lost something that it needs to run.
    pub fn is_redacted(&self) -> bool {
        serde_json::to_string(self).is_ok_and(|stored| stored.contains(MARK))
    }
}

fn redact_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = redact(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(redact_strings),
        Value::Object(members) => members.values_mut().for_each(redact_strings),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use serde::Deserialize;

    use super::*;
    use crate::Target;

    /// One of each kind, with every option that is no limit.
    const EXAMPLES: [&str; 19] = [
        "file-exists a --kind file",
        "file-contains a b --regex --word --ignore-case",
        "file-line a 1 b --word",
        "command-output --expected a --word --require-exit 3 -- b --token=c",
        "quote a b --ocr --ocr-language deu",
        "tree-contains a b --regex --word --ignore-case --glob c --glob d --exclude e --tracked",
        "count a >=1 --lines b --regex --word --ignore-case --exclude e --tracked",
        "value a /b c --contains",
        "symbol a b --kind class --param c=1 --param d --exclude e --tracked",
        "uses a b --only-in c --exclude e --tracked",
        "dependency a b c",
        "reference a --title b --author c --year 2019",
        "command-succeeds -- b --token=c",
        "fixed --since a --with b -- b --token=c",
        "sha256 a b",
        "git-clean",
        "git-ancestor a HEAD",
        "tests-pass --junit a -- b --token=c",
        "http a --status 404 --contains b --word",
    ];

    #[derive(Parser)]
    struct Words {
        #[command(subcommand)]
        check: Check,
    }

    fn parse(line: &str) -> Check {
        Words::parse_from(["verify-claim"].into_iter().chain(line.split(' '))).check
    }

    #[test]
    fn every_check_has_an_example_with_all_that_it_asks() {
        let kinds = COMMAND_LINE.get_subcommands().filter(|kind| kind.get_name() != "help");
        assert_eq!(kinds.count(), EXAMPLES.len());
        for line in EXAMPLES {
            let check = parse(line);
            let kind = COMMAND_LINE.find_subcommand(check.name()).unwrap();
            let unused = kind.get_arguments().filter(|argument| {
                argument.get_long().is_some_and(|long| long != "help" && !line.contains(long))
            });
            let unused: Vec<_> = unused.map(|argument| argument.get_id().as_str()).collect();
            assert_eq!(unused, check.properties().limits, "{line}");
        }
    }

    #[test]
    fn every_check_is_stored_and_typed_as_it_was_given() {
        for line in EXAMPLES {
            let check = parse(line);
            assert_eq!(check.words().join(" "), line);
            let mut stored = serde_json::to_value(&check).unwrap();
            assert_eq!(Check::deserialize(&stored).unwrap(), check);
            stored["unknown"] = true.into();
            assert!(Check::deserialize(&stored).is_err(), "{line}");
        }
    }

    #[test]
    fn limits_defaults_and_a_line_that_moved_leave_a_check_the_same() {
        assert_eq!(parse("file-exists a --kind any").words(), ["file-exists", "a"]);
        assert_eq!(parse("http a --timeout 1").words(), parse("http a").words());
        assert_eq!(parse("file-line a 1 b").identity(), parse("file-line a 9 b").identity());
        assert_ne!(parse("count a 1").identity(), parse("count a 9").identity());
    }

    #[test]
    fn every_check_that_can_match_whole_tokens_does_when_asked() {
        for line in EXAMPLES {
            let mut check = parse(&line.replace(" --word", ""));
            check.require_whole_tokens();
            assert_eq!(check, parse(line));
        }
    }

    #[test]
    fn no_command_is_stored_with_its_secret() {
        for check in EXAMPLES.map(parse) {
            let is_command = matches!(check.target(), Target::Command(_));
            assert_eq!(check.redacted().unwrap().is_redacted(), is_command, "{check:?}");
        }
    }
}
