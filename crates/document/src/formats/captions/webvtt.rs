//! WebVTT.

use text::Labels;

use super::{ARROW, Cue, Error, spoken, start};
use crate::Unit;
use crate::formats::{Format, Reader, opens_with};

pub(super) const SIGNATURE: &str = "WEBVTT";

pub(crate) static FORMAT: Format = Format {
    name: "transcript",
    unit: Unit::Line,
    is_typed: true,
    reflows: false,
    reader: Reader::Container {
        recognizes,
        read: |bytes, labels| super::read(bytes, labels, (&FORMAT, "segment"), cues),
    },
};

fn recognizes(bytes: &[u8], labels: &Labels) -> bool {
    opens_with(&bytes[..bytes.len().min(20)], SIGNATURE) || labels.has_extension(&["vtt"])
}

fn cues(text: &str) -> Result<Vec<Cue<'_>>, Error> {
    if !text.trim_start().starts_with(SIGNATURE) {
        return Err(Error::NoSignature);
    }
    let lines = Vec::from_iter(text.lines());
    let timings = Vec::from_iter((0..lines.len()).filter(|&at| lines[at].contains(ARROW)));
    // Automatic captions time each word, and show the last line again above each new one.
    let (rolls, mut last_line, mut cues) = (text.contains("><c>"), String::new(), Vec::new());
    for (next, &at) in (1..).zip(&timings) {
        let start = start(lines[at]).ok_or(Error::BadTimes(at + 1))?;
        let end = timings.get(next).copied().unwrap_or(lines.len());
        // Some captions open with a line that has only a space.
        let payload = lines[at + 1..end]
            .iter()
            .skip_while(|line| **line == " ")
            .take_while(|line| !line.trim().is_empty());
        let is_new = |line: &&str| {
            let words = spoken(line, &mut None).0.trim().to_owned();
            !rolls || std::mem::replace(&mut last_line, words) != last_line || line.contains("<c>")
        };
        let payload = Vec::from_iter(payload.copied().filter(is_new)).join(" ");
        cues.push(Cue { line: at as u64 + 2, start, payload });
    }
    Ok(cues)
}
