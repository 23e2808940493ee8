//! Text that shows a reader nothing.

use unicode_properties::{GeneralCategory as Category, UnicodeGeneralCategory};

/// Whether `text` has only white space, controls, zero-width characters and lone marks.
pub fn is_blank(text: &str) -> bool {
    let is_mark = |c: char| !c.is_ascii() && c.general_category() == Category::NonspacingMark;
    text.chars().all(|c| is_invisible(c) || is_mark(c))
}

/// `text` without the white space and zero-width characters at its ends.
pub fn trim_invisible(text: &str) -> &str {
    text.trim_matches(is_invisible)
}

fn is_invisible(c: char) -> bool {
    // The Hangul fillers and the empty Braille cell are classed as letters and symbols.
    !c.is_ascii_graphic()
        && (c.is_whitespace()
            || matches!(c, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' | '\u{2800}')
            || matches!(c.general_category(), Category::Control | Category::Format))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invisible_text_is_blank() {
        for text in [
            "",
            " \t\n",
            "\u{a0}",
            "\u{200b}\u{feff}",
            "\x01\x7f",
            "\u{3164}",
            "\u{fe0f}",
            "\u{e0041}",
        ] {
            assert!(is_blank(text), "{text:?}");
        }
        for text in ["a", "\u{200b}-", "中", "e\u{301}", "🙂"] {
            assert!(!is_blank(text), "{text:?}");
        }
    }
}
