//! Which parts of a line of code are a comment, by the marks that most languages use.

/// By how it begins.
pub(crate) fn is_comment(line: &str) -> bool {
    ["//", "# ", "##", "/*", "* ", "-- ", "<!--"]
        .iter()
        .any(|mark| line.trim_start().starts_with(mark))
}

/// Whether what follows this `start` of a line is in a comment. After a string, that is not sure.
pub(crate) fn is_open_after(start: &str) -> bool {
    let start = start
        .rsplit_once("*/")
        .filter(|_| start.trim_start().starts_with("/*"))
        .map_or(start, |it| it.1);
    let follows_code = ["  # ", "; // ", ", // ", "  // "].iter().any(|mark| start.contains(mark));
    is_comment(start) || (follows_code && !start.contains(['"', '\'', '`']))
}
