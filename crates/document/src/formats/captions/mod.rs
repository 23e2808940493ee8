//! Captions and transcripts, as a line for each cue. The crates for them refuse a whole file for an
//! empty cue or a setting that they do not know, and meeting software writes both.

pub(super) mod srt;
pub(super) mod webvtt;

use diagnostics::wording::shortened;
use text::Labels;

use super::Format;
use crate::{Document, FormatError, ReadError, View};

const ARROW: &str = "-->";
/// How much of a cue's speakers its label names, in characters.
const LONGEST_VOICES: usize = 200;

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("it is not a transcript: it does not begin with {}", webvtt::SIGNATURE)]
    NoSignature,
    #[error("line {0}: expected times such as 00:01:02.000 --> 00:01:05.000")]
    BadTimes(usize),
    #[error("the transcript has no segment")]
    NoCue,
}

struct Cue<'a> {
    /// Of the file, where its words begin.
    line: u64,
    start: &'a str,
    /// Its words and tags, on one line.
    payload: String,
}

/// `noun` is what a label calls a cue.
fn read(
    bytes: &[u8],
    labels: &Labels,
    (format, noun): (&'static Format, &str),
    cues: fn(&str) -> Result<Vec<Cue<'_>>, Error>,
) -> Result<Document, ReadError> {
    let mut document = Document::decoded(bytes, labels, |_| format)?;
    let view = cues(&document.text).and_then(|cues| lay_out(cues, noun)).map_err(FormatError::new);
    // An order may be split among cues.
    document
        .parts
        .extend(view.iter().map(|view| Document::plain(text::collapse_spaces(&view.text))));
    Ok(document.with_layout(view.map(Into::into)))
}

fn lay_out(cues: Vec<Cue<'_>>, noun: &str) -> Result<View, Error> {
    if cues.is_empty() {
        return Err(Error::NoCue);
    }
    // Zoom has no tag for a voice, and begins each cue with a name.
    let has_names =
        2 * cues.iter().filter(|cue| named(&cue.payload).is_some()).count() > cues.len();
    let (mut view, mut speaker) = (View::default(), None);
    for (number, Cue { line, start, payload }) in (1..).zip(cues) {
        let tagged =
            named(&payload).filter(|_| has_names).map(|(name, words)| format!("<v {name}>{words}"));
        let (text, voices) = spoken(&tagged.unwrap_or(payload), &mut speaker);
        let label = format!("{noun} {number}, at {start}{}", shortened(&voices, LONGEST_VOICES));
        view.push_labelled(line, label, &text);
    }
    Ok(view)
}

fn start(timing: &str) -> Option<&str> {
    let start = timing.split_once(ARROW)?.0.trim();
    (start.contains(':')
        && start.len() < 16
        && start.bytes().all(|it| it.is_ascii_digit() || b":.,".contains(&it)))
    .then_some(start)
}

/// The name and the words of `Name: words`.
fn named(payload: &str) -> Option<(&str, &str)> {
    payload
        .split_once(": ")
        .filter(|(name, _)| name.split(' ').count() <= 6 && !name.contains(['<', '>', '?', '!']))
}

/// `payload` without its tags, and its voices, each after a comma. A new speaker is named in the text,
/// so that no quotation runs from one's words into another's unnoticed.
fn spoken(payload: &str, speaker: &mut Option<String>) -> (String, String) {
    let (mut said, mut voices) = (String::new(), String::new());
    for (index, piece) in payload.split('<').enumerate() {
        let is_tag = |(tag, _): &(&str, &str)| {
            let is_time =
                tag.contains(':') && tag.chars().all(|c| c.is_ascii_digit() || ":.".contains(c));
            index > 0 && (is_time || tag.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/'))
        };
        let Some((tag, words)) = piece.split_once('>').filter(is_tag) else {
            said.extend([if index > 0 { "<" } else { "" }, &htmlize::unescape(piece)]);
            continue;
        };
        if let Some((_, name)) =
            tag.split_once(' ').filter(|(kind, _)| *kind == "v" || kind.starts_with("v."))
        {
            let name = htmlize::unescape(name.trim()).into_owned();
            if speaker.replace(name.clone()).as_ref() != Some(&name) {
                said.push_str(&format!(" {name}: "));
            }
            voices.push_str(&format!(", {name}"));
        }
        said.push_str(&htmlize::unescape(words));
    }
    (said, voices)
}
