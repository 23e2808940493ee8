//! Lists of words that are written in the source, each as one string.

/// Whether `word` is one of the words of `list`.
pub fn is_among(list: &str, word: &str) -> bool {
    // The search rules out most words faster than the split can.
    list.contains(word) && list.split_ascii_whitespace().any(|known| known == word)
}

/// The same, without regard to the case of ASCII letters.
pub fn is_among_in_any_case(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}
