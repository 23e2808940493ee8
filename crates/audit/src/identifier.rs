//! The names of things in code, as prose spells them.

use crate::path;

/// The name in `add`, `Cart.add(item)` or `Till::sum`.
pub(crate) fn parse(code: &str) -> Option<String> {
    // Go has `(*Cart).Add`.
    let code = &code.strip_prefix("(*").map_or(code.to_owned(), |rest| rest.replacen(')', "", 1));
    let name = code
        .strip_suffix(')')
        .and_then(|call| call.split_once('('))
        .map_or(&**code, |(name, _)| name);
    let is_identifier = |part: &str| {
        part.starts_with(|c: char| c.is_alphabetic() || c == '_') && part.chars().all(is_part)
    };
    let is_name = name.len() < 120 && name.replace("::", ".").split('.').all(is_identifier);
    (is_name && !(name.contains('.') && path::has_known_ending(name))).then(|| name.to_owned())
}

/// Whether it is no word of prose.
pub(crate) fn is_distinct(name: &str) -> bool {
    let has_hump = name
        .as_bytes()
        .windows(2)
        .any(|two| two[0].is_ascii_lowercase() && two[1].is_ascii_uppercase());
    has_hump || name.trim_matches('_').contains('_') || name.contains("::")
}

pub(crate) fn parts(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(['.', ':']).filter(|part| !part.is_empty())
}

/// The type in `Cart.add`. What begins in lower case is likelier a module or a variable.
pub(crate) fn owner(name: &str) -> Option<&str> {
    parts(name).nth_back(1).filter(|it| it.starts_with(char::is_uppercase))
}

pub(crate) fn last_part(name: &str) -> &str {
    parts(name).next_back().unwrap_or(name)
}

pub(crate) fn has_word(line: &str, word: &str) -> bool {
    line.split(|c| !is_part(c)).any(|it| it == word)
}

pub(crate) fn is_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
