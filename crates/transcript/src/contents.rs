//! What the text of an edit or a script says about the files that it changes.

use crate::files::{ending, is_file, language};
use crate::words::{is_among, words_of};

/// Whether only comments, docstrings, blank lines or a manifest's own version differ.
pub(crate) fn differs_only_in_comments(path: &str, old: &str, new: &str) -> bool {
    let marks: &[&str] = match ending(path) {
        "py" | "rb" | "sh" | "ex" | "exs" | "toml" | "yaml" | "yml" => &["#"],
        _ => &["//", "/**", "* ", "*/"],
    };
    // Some comments are read by a compiler or a linter.
    let is_comment = |line: &str| {
        let is_directive =
            words_of(line).any(|it| is_among("biome build eslint go noqa nolint ts type", it));
        // Formatters also begin a line with the `*` of a product.
        let is_product = line.trim_start().strip_prefix("* ").is_some_and(|rest| {
            !old.contains("/*")
                && !old.contains("*/")
                && !rest.starts_with('@')
                && rest
                    .split(' ')
                    .filter(|it| {
                        it.trim_end_matches(['.', ',', ':']).chars().all(char::is_alphabetic)
                    })
                    .count()
                    < 2
        });
        marks.iter().any(|mark| line.trim_start().starts_with(mark)) && !is_directive && !is_product
    };
    let code = |text: &str| {
        // Python's docstrings open a line.
        let mut parts = Vec::from_iter(text.split("\"\"\""));
        if ending(path) == "py"
            && parts.len() % 2 == 1
            && parts
                .iter()
                .step_by(2)
                .rev()
                .skip(1)
                .all(|it| it.trim_end_matches(' ').ends_with('\n') || it.trim().is_empty())
        {
            parts = parts.into_iter().step_by(2).collect();
        }
        let text = parts.concat();
        let is_version = |line: &str| {
            language(path).is_none()
                && !text.contains("dependencies.")
                && line.trim_start_matches([' ', '"']).starts_with("version")
        };
        let lines = text
            .lines()
            .filter(|line| !line.trim().is_empty() && !is_comment(line) && !is_version(line));
        let trailing = |line: &str| {
            line.find(&format!(" {} ", marks[0]))
                .filter(|&at| !line.contains(['"', '\'', '`']) && is_comment(&line[at..]))
        };
        Vec::from_iter(
            lines.map(|line| line[..trailing(line).unwrap_or(line.len())].trim_end().to_owned()),
        )
    };
    code(old) == code(new)
}

/// The source files that a script reads and writes back.
pub(crate) fn rewritten_by(script: &str) -> Vec<String> {
    const READS: [&str; 7] =
        [".read(", "readlines(", "read_text(", "readFile", "File.read", "ReadAllText", " in f"];
    const WRITES: [&str; 7] = [
        ".write(",
        "writelines(",
        "write_text(",
        "writeFile",
        "File.write",
        "WriteAllText",
        "json.dump(",
    ];
    let has = |calls: &[&str]| calls.iter().any(|call| script.contains(call));
    let opens = ["'w'", "\"w\"", "'r+'", "\"r+\""];
    let rewrites = has(&READS) && has(&WRITES) && (has(&opens) || has(&WRITES[2..6]));
    if !(rewrites || has(&["inplace=True", "write_file(", ", 'a')", ", \"a\")"])) {
        return Vec::new();
    }
    // A path is on a line that names or opens it, and not in the text that is put in.
    let is_naming =
        |line: &&str| line.len() < 300 && !line.trim_start().starts_with(['#', '+', '-']);
    let literals = script
        .lines()
        .filter(is_naming)
        .flat_map(|line| line.split(['\'', '"']).skip(1).step_by(2));
    literals.filter(|it| is_file(it)).take(20).map(str::to_owned).collect()
}
