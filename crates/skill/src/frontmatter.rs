//! The YAML at the top of `SKILL.md`.

use std::ops::Range;

use diagnostics::Source;
use serde_json::Value;

pub(crate) struct Frontmatter {
    /// A mapping, or where and why it is not one.
    pub(crate) value: Result<Value, (usize, String)>,
    /// Where the text after the closing `---` begins.
    pub(crate) body_start: usize,
}

pub(crate) fn read(source: &Source<'_>) -> Frontmatter {
    let refusal = |why: &str| Frontmatter { value: Err((0, why.to_owned())), body_start: 0 };
    let Some((yaml, body_start)) = fenced(source.text) else {
        let is_open = lines(source.text).next().is_some_and(|(_, line)| line.trim_end() == "---");
        return refusal(if is_open {
            "the frontmatter has no closing ---"
        } else {
            "the file does not open with a line of ---"
        });
    };

    let options = serde_saphyr::options! { strict_booleans: true,
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    let value = match serde_saphyr::from_str_with_options::<Value>(yaml, options) {
        Ok(value) if value.is_object() => Ok(value),
        Ok(_) => Err((0, "the frontmatter is not a mapping".to_owned())),
        Err(error) => {
            let line = error.location().and_then(|at| usize::try_from(at.line()).ok()).unwrap_or(1);
            let why = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            Err((source.line_offset(line), format!("the frontmatter is not valid YAML: {why}")))
        }
    };
    Frontmatter { value, body_start }
}

/// The YAML between a first line of `---` and the next such line, and where the body begins. The
/// YAML keeps that first line, which is its own mark for a document, so its lines are the file's.
pub(crate) fn fenced(text: &str) -> Option<(&str, usize)> {
    let mut lines = lines(text).filter(|(_, line)| line.trim_end() == "---");
    lines.next().filter(|(start, _)| *start == 0)?;
    lines.next().map(|(end, closing)| (&text[..end], end + closing.len()))
}

/// The line on which a top-level key stands, or else the first line.
pub(crate) fn key_line(frontmatter: &str, key: &str) -> Range<usize> {
    let has_key = |line: &str| {
        line.split_once(':')
            .is_some_and(|(name, _)| name.trim_end().trim_matches(['"', '\'']) == key)
    };
    lines(frontmatter)
        .find(|(_, line)| has_key(line))
        .map_or(0..3, |(start, line)| start..start + line.len())
}

/// Each line, after its offset.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}
