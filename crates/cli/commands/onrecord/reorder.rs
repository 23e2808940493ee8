//! Puts the words of a verb that takes a check in an order that clap can read.

use std::ffi::OsString;

use clap::{Arg, Command};
use command::args::{as_operand, is_hyphenated_phrase};

/// For a verb that takes operands and then a check, as in `onrecord support ID CHECK…`. Clap would
/// take an id such as `count` for the check, and refuse the verb's options among the check's.
pub(super) fn for_clap(program: &Command, words: &mut [OsString]) {
    let Some(verb) = words.get(1).and_then(|name| program.find_subcommand(name)) else { return };
    let mut verb = verb.clone();
    if ["add", "revise", "support", "dispute", "falsify"]
        .iter()
        .all(|name| verb.get_name() != *name)
    {
        return;
    }
    verb.build();
    // How many words an option of `command` takes up, if `word` is one.
    let width = |command: &Command, word: &str| {
        let (name, joined) = word
            .strip_prefix("--")?
            .split_once('=')
            .map_or((&word[2..], false), |(name, _)| (name, true));
        let option =
            command.get_arguments().find(|arg| arg.get_long() == Some(name) && name != "help")?;
        Some(if option.get_action().takes_values() && !joined { 2 } else { 1 })
    };
    let (mut operands, mut check, mut at) = (verb.get_positionals().count(), None::<&Command>, 2);
    // Where the check begins.
    let mut start = 0;
    while let Some(word) =
        words.get(at).map(|word| word.to_string_lossy().into_owned()).filter(|word| word != "--")
    {
        let is_option = word.starts_with('-') && !is_hyphenated_phrase(&word);
        at += match (check, width(&verb, &word)) {
            (None, Some(own)) => own,
            (None, None) if is_option => return,
            (None, None) if operands == 0 => {
                (check, start) = (verb.find_subcommand(&word), at);
                if check.is_none() {
                    return;
                }
                1
            }
            (None, None) => {
                let check_follows =
                    words[at + 1..].iter().any(|later| verb.find_subcommand(later).is_some());
                if verb.find_subcommand(&word).is_some() && check_follows {
                    words[at] = as_operand(&word).into();
                }
                operands -= 1;
                1
            }
            (Some(_), Some(own)) if at + own <= words.len() => {
                words[start..at + own].rotate_right(own);
                start += own;
                own
            }
            // From here on the words are a command's, and none is ours.
            (Some(check), _)
                if !is_option && check.get_positionals().any(Arg::is_trailing_var_arg_set) =>
            {
                return;
            }
            (Some(check), _) => width(check, &word).unwrap_or(1),
        };
    }
}
