//! SubRip. It has no specification, so all between one cue's times and the next one's number is text.

use regex::Regex;
use text::{Labels, static_regex};

use super::{Cue, Error, start};
use crate::Unit;
use crate::formats::{Format, Reader, has_vague_name, opening};

pub(crate) static FORMAT: Format = Format {
    name: "srt",
    unit: Unit::Line,
    is_typed: true,
    reflows: false,
    reader: Reader::Container {
        recognizes,
        read: |bytes, labels| super::read(bytes, labels, (&FORMAT, "cue"), cues),
    },
};

static_regex! {
    /// Such as `{\an8}`, which puts a cue at the top.
    static OVERRIDE: Regex = Regex::new(r"\{\\[^{}]*\}");
}

fn recognizes(bytes: &[u8], labels: &Labels) -> bool {
    let shape = opening(bytes).map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    let first_cue = "000:00:00,000-->00:";
    labels.has_extension(&["srt"])
        || (shape.take(first_cue.len()).eq(first_cue.bytes()) && has_vague_name(labels))
}

fn cues(text: &str) -> Result<Vec<Cue<'_>>, Error> {
    let lines = Vec::from_iter(text.lines());
    let timings = Vec::from_iter((0..lines.len()).filter_map(|at| Some((at, start(lines[at])?))));
    // Files that were joined have a byte order mark before each first cue.
    let is_number = |line: &str| line.trim().trim_start_matches('\u{feff}').parse::<u64>().is_ok();
    let is_numbered = timings.first().is_some_and(|&(at, _)| at > 0 && is_number(lines[at - 1]));
    let cue = |(next, &(at, start)): (usize, &(usize, _))| {
        let end = timings.get(next).map_or(lines.len(), |&(next, _)| {
            next - usize::from(is_numbered && is_number(lines[next - 1]))
        });
        let payload = OVERRIDE.replace_all(lines[at + 1..end].join(" ").trim(), "").into_owned();
        Cue { line: at as u64 + 2, start, payload }
    };
    Ok((1..).zip(&timings).map(cue).collect())
}
