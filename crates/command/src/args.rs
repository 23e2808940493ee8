//! Reads a command line the way that callers of the Python helpers expect.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{StringValueParser, TypedValueParser, ValueParser};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Command, Parser};
use time::OffsetDateTime;

/// Put before an operand that begins with `-`, to get it past clap. No real argument holds a NUL.
const SHIELD: char = '\0';

#[derive(Debug)]
pub enum Parsed<P> {
    Run(P),
    Help(String),
    Misuse(String),
}

/// A unique prefix names an option, the last repeat of an option wins, and a negative number or a
/// phrase such as `- item` is an operand.
pub fn parse<P: Parser>(mut words: Vec<OsString>) -> Parsed<P> {
    let mut command =
        P::command().infer_long_args(true).args_override_self(true).disable_help_subcommand(true);

    let mut hyphenated = false;
    for word in words.iter_mut().skip(1) {
        let text = word.to_str().unwrap_or_default();
        hyphenated |= text.starts_with('-')
            && text[1..].starts_with(|c: char| c.is_ascii_digit() || c == '.');
        hyphenated |= text.starts_with(SHIELD);
        if is_hyphenated_phrase(text) {
            (*word, hyphenated) = (as_operand(text).into(), true);
        }
    }
    // Only then, since it builds the arguments of every subcommand.
    if hyphenated {
        command.build();
        command = accept_operands(command);
    }

    let matches = command.try_get_matches_from_mut(&words);
    match matches.and_then(|mut matches| P::from_arg_matches_mut(&mut matches)) {
        Ok(program) => Parsed::Run(program),
        Err(error)
            if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) =>
        {
            if asks_only_for_help(&command, &words[1..]) {
                Parsed::Help(error.to_string())
            } else {
                // Exit 0 would read as the verdict on the operands.
                Parsed::Misuse("nothing was checked: give --help or --version alone, or put -- before such text".to_owned())
            }
        }
        Err(error) => {
            let why =
                error.to_string().trim_start_matches("error: ").trim_end().replace(SHIELD, "");
            let choices =
                choices(&error, &command, &words).map(|all| format!("; the choices are {all}\n"));
            Parsed::Misuse(why.replacen('\n', choices.as_deref().unwrap_or("\n"), 1))
        }
    }
}

/// The subcommands that could stand where an unknown word does.
fn choices(error: &clap::Error, command: &Command, words: &[OsString]) -> Option<String> {
    let is_word =
        error.get(ContextKind::InvalidArg).is_some_and(|it| !it.to_string().starts_with('-'));
    let is_unknown = error.kind() == ErrorKind::InvalidSubcommand
        || (error.kind() == ErrorKind::UnknownArgument && is_word);
    let reached = words
        .iter()
        .skip(1)
        .fold(command, |command, word| command.find_subcommand(word).unwrap_or(command));
    let names = Vec::from_iter(
        reached.get_subcommands().filter(|it| !it.is_hide_set()).map(Command::get_name),
    );
    (is_unknown && !names.is_empty()).then(|| names.join(", "))
}

/// `text` in a form that is taken for an operand, whatever it looks like.
pub fn as_operand(text: &str) -> String {
    format!("{SHIELD}{text}")
}

pub fn timestamp(text: &str) -> Result<OffsetDateTime, &'static str> {
    record::parse_timestamp(text).ok_or("expected a time such as 2026-01-05T10:00:00Z")
}

pub fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("expected a number from 0 to 1")
}

/// Such as `- item`, which is an operand and no option.
pub fn is_hyphenated_phrase(word: &str) -> bool {
    let name = if word.starts_with("--") { word.split('=').next().unwrap_or(word) } else { word };
    word.starts_with('-') && name.contains(' ')
}

fn accept_operands(command: Command) -> Command {
    let unshield =
        || StringValueParser::new().map(|word| word.trim_start_matches(SHIELD).to_owned());
    let accept = |arg: Arg| {
        let holds = |parser: ValueParser| arg.get_value_parser().type_id() == parser.type_id();
        // A new parser replaces the old, so the one path that is validated must be again.
        let arg = if arg.get_id() == "output" && holds(ValueParser::path_buf()) {
            arg.value_parser(unshield().map(PathBuf::from).try_map(crate::output::destination))
        } else if holds(ValueParser::string()) {
            arg.value_parser(unshield())
        } else if holds(ValueParser::path_buf()) {
            arg.value_parser(unshield().map(PathBuf::from))
        } else {
            arg
        };
        let takes_values = arg.get_action().takes_values();
        arg.allow_negative_numbers(takes_values)
    };
    command.mut_args(accept).mut_subcommands(accept_operands)
}

/// Whether `words` are the names of subcommands and then flags, with no operand to give a verdict on.
fn asks_only_for_help(command: &Command, words: &[OsString]) -> bool {
    let Some((_, mut names)) = words.split_last() else { return true };
    let is_flag = |word: &OsString| {
        word.to_str()
            .is_some_and(|it| it.starts_with("--") && !["--", "--help", "--version"].contains(&it))
    };
    while let [rest @ .., last] = names
        && is_flag(last)
    {
        names = rest;
    }
    names.iter().try_fold(command, |command, name| command.find_subcommand(name)).is_some()
}
