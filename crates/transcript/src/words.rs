//! Lists of words, each written as one string.

pub(crate) use text::is_among;

/// Whether one of the words of `text` is in the list.
pub(crate) fn has_any(text: &str, list: &str) -> bool {
    words_of(text).any(|word| is_among(list, word))
}

pub(crate) fn words_of(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// The number that stands right after the first `label`.
pub(crate) fn number_after(text: &str, label: &str) -> Option<i64> {
    let rest = text.split_once(label)?.1.trim_start();
    let end = rest.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(rest.len());
    rest[..end].parse().ok()
}

/// The text between the first `before` and the next `after`.
pub(crate) fn between<'t>(text: &'t str, before: &str, after: &str) -> Option<&'t str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}

/// The numbers in the addresses of pull requests.
pub(crate) fn pull_requests(text: &str) -> Vec<u64> {
    let starts =
        ["/pull/", "/pulls/", "/merge_requests/"].into_iter().flat_map(|it| text.match_indices(it));
    starts
        .filter_map(|(at, start)| number_after(&text[at..], start)?.try_into().ok())
        .take(50)
        .collect()
}
