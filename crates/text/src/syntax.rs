//! What kind of text a file holds, where that decides what a comma between digits means.

use crate::{Labels, token};

/// In order.
const CODE: &[&str] = &[
    "bash", "c", "cc", "cjs", "clj", "cmake", "cpp", "cs", "css", "cts", "cxx", "dart", "erl",
    "ex", "exs", "go", "gradle", "groovy", "h", "hpp", "hs", "ipynb", "java", "jl", "js", "json",
    "json5", "jsonc", "jsonl", "jsx", "kt", "kts", "lua", "m", "mjs", "ml", "mts", "nix", "php",
    "pl", "proto", "ps1", "py", "pyi", "r", "rb", "rs", "scala", "scss", "sh", "sql", "swift",
    "tf", "toml", "ts", "tsx", "zig", "zsh",
];
/// How far along its line a comma's surroundings are read, in bytes.
const REACH: usize = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    /// `1,000` is one number.
    #[default]
    Prose,
    /// `[80,443]` is two numbers, outside strings and comments.
    Code,
    /// Code within brackets, and prose elsewhere.
    Yaml,
    /// `12,500` is two cells, unless it is quoted or another mark parts the cells.
    Csv,
}

impl Syntax {
    /// `name` is a file's, or a URL.
    pub fn of(name: &str) -> Self {
        match &*Labels::without_gzip(Labels::without_query(name))
            .rsplit_once('.')
            .unwrap_or_default()
            .1
            .to_ascii_lowercase()
        {
            "csv" => Self::Csv,
            "yaml" | "yml" => Self::Yaml,
            extension if CODE.binary_search(&extension).is_ok() => Self::Code,
            _ => Self::Prose,
        }
    }

    /// As [`token::splits`], in text of this kind.
    pub fn splits(self, before: &str, after: &str) -> bool {
        token::splits(before, after) && !self.is_at_separator(before, after)
    }

    /// Whether the place between `before` and `after` touches a comma that parts two values.
    pub fn is_at_separator(self, before: &str, after: &str) -> bool {
        if !before.ends_with(',') && !after.starts_with(',') {
            return false;
        }
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(REACH))..];
        let left = before.rsplit('\n').next().unwrap_or_default();
        let right = after[..after.floor_char_boundary(REACH)].lines().next().unwrap_or_default();
        let is_within = |quote: char| left.matches(quote).count() % 2 == 1;
        let is_comment = || {
            ["# ", "// ", "/* ", "-- "].iter().any(|mark| left.contains(mark))
                || left.trim_start().starts_with("* ")
        };
        // Where a string or a comment began on an earlier line, only the words can tell.
        let is_sentence = || {
            let start = left.trim_end_matches(|c: char| c.is_ascii_digit() || c == ',');
            let is_word = |word: &&str| !word.is_empty() && word.chars().all(char::is_alphabetic);
            let before =
                start.strip_suffix(' ').unwrap_or_default().rsplit(' ').take_while(is_word);
            let end = right.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
            let after =
                end.strip_prefix(' ').unwrap_or_default().split([' ', '.']).take_while(is_word);
            before.count() + after.count() > 2
        };
        let is_code =
            || !(['"', '\'', '`'].into_iter().any(is_within) || is_comment() || is_sentence());
        match self {
            Self::Prose => false,
            Self::Code => is_code(),
            Self::Yaml => {
                left.matches(['[', '{']).count() > left.matches([']', '}']).count() && is_code()
            }
            Self::Csv => {
                !is_within('"') && ![left, right].iter().any(|it| it.contains([';', '\t']))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_parts_numbers_only_where_it_is_syntax() {
        for (name, text, is_one_number) in [
            ("a.py", "ports = [80,|443]", false),
            ("a.py", "ports = [80|,443]", false),
            ("a.py", "say(\"up to 1,|000 rows\")", true),
            ("a.py", "x = 1  # of 1,|000", true),
            ("a.yml", "ports: [80,|443]", false),
            ("a.yml", "price: 1,|000", true),
            ("a.csv", "Bolt,12,|500", false),
            ("https://shop.example/a.CSV?v=1", "Bolt,12,|500", false),
            ("a.csv", "Bolt,\"12,|500\"", true),
            ("a.csv", "12,|500;Bolt", true),
            ("a.md", "80,|443", true),
            ("a.py", "We have 80,|443 users", true),
            ("a.py", "    return 80,|443", false),
        ] {
            let (before, after) = text.split_once('|').unwrap();
            assert_eq!(Syntax::of(name).splits(before, after), is_one_number, "{name}: {text}");
        }
    }

    #[test]
    fn the_extensions_are_in_order() {
        assert!(CODE.is_sorted());
    }
}
