//! What stands between two glyphs: white space, dashes, and characters that show nothing.

use document::marks::{BLOCK, MAYBE_SPACE};
use text::invisible::is_ignorable;
use text::token::{is_dash, is_hyphen};

pub(super) const SOFT_HYPHEN: char = '\u{ad}';

/// Whether `c` belongs to a gap.
pub(super) fn is_gap(c: char) -> bool {
    !c.is_ascii_alphanumeric()
        && (c.is_whitespace() || c == MAYBE_SPACE || is_dash(c) || is_ignorable(c))
}

/// How a gap looks. With no dash, `space_before` and `space_after` are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) dashes: usize,
    /// Its dashes are all hyphens.
    pub(super) short: bool,
    pub(super) space_before: bool,
    pub(super) space_after: bool,
}

impl Shape {
    pub(super) fn of(gap: &str) -> Self {
        let has_space =
            |part: Option<&str>| part.is_some_and(|part| part.contains(char::is_whitespace));
        Self {
            dashes: gap.matches(is_dash).count(),
            short: gap.chars().filter(|&c| is_dash(c)).all(is_hyphen),
            space_before: has_space(gap.split(is_dash).next()),
            space_after: has_space(gap.rsplit(is_dash).next()),
        }
    }

    /// A dash that clings to what follows, as in `to -5` or `rm -f`.
    pub(super) fn is_prefix(self) -> bool {
        self.dashes > 0 && self.space_before && !self.space_after
    }
}

/// Whether `gap` is a hyphen at the end of a line, or a soft hyphen where a line was broken.
pub(super) fn breaks_word(gap: &str) -> bool {
    let mut rest = gap.chars();
    let broken = match rest.next() {
        Some(SOFT_HYPHEN) => rest.as_str().contains(char::is_whitespace),
        first => {
            first.is_some_and(is_hyphen) && rest.as_str().contains(['\n', '\r', '\x0c', '\u{2028}'])
        }
    };
    broken && !rest.any(|c| c == BLOCK || is_dash(c))
}
