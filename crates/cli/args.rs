//! Reads a command line the way that callers of the Python helpers expect.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{StringValueParser, TypedValueParser, ValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Command, Parser};

/// Put before an operand that begins with `-`, to get it past clap. No real argument holds a NUL.
const SHIELD: char = '\0';

pub(crate) enum Parsed<P> {
    Run(P),
    Help(String),
    Misuse(String),
}

/// A unique prefix names an option, the last repeat of an option wins, and a negative number or a
/// phrase such as `- item` is an operand.
pub(crate) fn parse<P: Parser>(mut words: Vec<OsString>) -> Parsed<P> {
    let mut command =
        P::command().infer_long_args(true).args_override_self(true).disable_help_subcommand(true);
    let mut shielded = false;
    for word in words.iter_mut().skip(1) {
        if let Some(operand) = word.to_str().filter(|word| is_hyphenated_operand(word)) {
            (*word, shielded) = (format!("{SHIELD}{operand}").into(), true);
        }
    }
    command = accept_operands(command, shielded);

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
        Err(error) => Parsed::Misuse(
            error.to_string().trim_start_matches("error: ").trim_end().replace(SHIELD, ""),
        ),
    }
}

fn is_hyphenated_operand(word: &str) -> bool {
    let name = if word.starts_with("--") { word.split('=').next().unwrap_or(word) } else { word };
    word.starts_with('-') && name.contains(' ')
}

fn accept_operands(command: Command, shielded: bool) -> Command {
    let unshield =
        || StringValueParser::new().map(|word| word.trim_start_matches(SHIELD).to_owned());
    let accept = |arg: Arg| {
        let holds =
            |parser: ValueParser| shielded && arg.get_value_parser().type_id() == parser.type_id();
        let arg = if holds(ValueParser::string()) {
            arg.value_parser(unshield())
        } else if holds(ValueParser::path_buf()) {
            arg.value_parser(unshield().map(PathBuf::from))
        } else {
            arg
        };
        let takes_values = arg.get_action().takes_values();
        arg.allow_negative_numbers(takes_values)
    };
    command.mut_args(accept).mut_subcommands(|subcommand| accept_operands(subcommand, shielded))
}

/// Whether `words` are the names of subcommands and then one flag.
fn asks_only_for_help(command: &Command, words: &[OsString]) -> bool {
    let Some((_, names)) = words.split_last() else { return true };
    names.iter().try_fold(command, |command, name| command.find_subcommand(name)).is_some()
}
