//! Finds out the encoding of a stream of bytes while decoding it, in one pass.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;

/// How many bytes are examined to guess an encoding.
const SAMPLE: usize = 16 << 10;

/// With fewer bytes beyond ASCII than this, a guess is worth less than the commonest case, Latin-1.
const ENOUGH_TO_GUESS: usize = 10;

/// Stands for bytes that are not UTF-8, under [`Charsets::Marked`].
pub const UNDECODED: char = '\u{1a}';

/// What to make of bytes that are neither UTF-8 nor UTF-16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charsets {
    /// Refuse the text.
    Unicode,
    /// Put [`UNDECODED`] in their place. JSON cannot hold it, so only the line with it is refused.
    Marked,
    /// Decode them in the likeliest legacy encoding.
    Guess,
    /// Decode them in the second likeliest.
    SecondGuess,
}

enum State {
    Start,
    Utf8 {
        ascii_so_far: bool,
    },
    /// UTF-8 where it is valid, as in a log that two programs wrote to, and else a byte at a time.
    Mixed {
        ascii_so_far: bool,
    },
    Other(Decoder),
}

pub(crate) struct Decoding {
    charsets: Charsets,
    state: State,
    guessed: bool,
    offset: u64,
}

impl Decoding {
    pub(crate) fn new(charsets: Charsets) -> Self {
        Self { charsets, state: State::Start, guessed: false, offset: 0 }
    }

    pub(crate) fn name(&self) -> &'static str {
        match &self.state {
            State::Start | State::Utf8 { .. } => UTF_8.name(),
            State::Mixed { ascii_so_far: true } => WINDOWS_1252.name(),
            State::Mixed { .. } => "UTF-8 and windows-1252",
            State::Other(decoder) => decoder.encoding().name(),
        }
    }

    pub(crate) fn is_guess(&self) -> bool {
        self.guessed
    }

    /// Appends the text of `bytes` to `out`, and returns how many were used. The rest begin a
    /// character, and must come again at the front of the next call.
    pub(crate) fn push(
        &mut self,
        bytes: &[u8],
        last: bool,
        out: &mut String,
    ) -> Result<usize, Error> {
        let mark = if matches!(self.state, State::Start) { self.start(bytes) } else { 0 };
        self.offset += mark as u64;
        let used = self.decode(&bytes[mark..], last, out)?;
        self.offset += used as u64;
        Ok(mark + used)
    }

    /// Chooses between UTF-8 and UTF-16, and returns the length of the byte order mark.
    fn start(&mut self, head: &[u8]) -> usize {
        let (encoding, mark) = Encoding::for_bom(head).unwrap_or_else(|| (unmarked(head), 0));
        self.state = if encoding == UTF_8 {
            State::Utf8 { ascii_so_far: mark == 0 }
        } else {
            State::Other(encoding.new_decoder_without_bom_handling())
        };
        mark
    }

    fn decode(&mut self, bytes: &[u8], last: bool, out: &mut String) -> Result<usize, Error> {
        let whole = if last { bytes } else { without_partial_character(bytes) };
        if let State::Utf8 { ascii_so_far } = self.state {
            match simdutf8::compat::from_utf8(whole) {
                Ok(text) => {
                    self.state = State::Utf8 { ascii_so_far: ascii_so_far && text.is_ascii() };
                    append(text, out);
                    return Ok(whole.len());
                }
                Err(error) => {
                    self.state = self.fall_back(whole, error.valid_up_to(), ascii_so_far)?
                }
            }
        }
        match &mut self.state {
            State::Other(decoder) => {
                out.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
                if self.guessed {
                    return Ok(decoder.decode_to_string(bytes, out, last).1);
                }
                match decoder.decode_to_string_without_replacement(bytes, out, last) {
                    (DecoderResult::InputEmpty, used) => Ok(used),
                    (_, used) => Err(self.undecodable(used)),
                }
            }
            state => {
                for chunk in whole.utf8_chunks() {
                    if !chunk.valid().is_ascii() {
                        *state = State::Mixed { ascii_so_far: false };
                    }
                    out.push_str(chunk.valid());
                    match self.charsets {
                        Charsets::Marked => out.extend(chunk.invalid().first().map(|_| UNDECODED)),
                        _ => out
                            .push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0),
                    }
                }
                Ok(whole.len())
            }
        }
    }

    /// What to do once `bytes` have turned out not to be UTF-8 from `invalid_at` on.
    fn fall_back(
        &mut self,
        bytes: &[u8],
        invalid_at: usize,
        ascii_so_far: bool,
    ) -> Result<State, Error> {
        let from = Encoding::ascii_valid_up_to(bytes).saturating_sub(SAMPLE / 16);
        let sample = &bytes[from..bytes.len().min(from + SAMPLE)];
        if looks_binary(sample) {
            return Err(Error::Binary);
        }
        if self.charsets == Charsets::Unicode {
            return Err(self.undecodable(invalid_at));
        }
        let mixed = State::Mixed { ascii_so_far };
        if self.charsets == Charsets::Marked || !ascii_so_far || is_mostly_utf8(sample) {
            return Ok(mixed);
        }
        self.guessed = true;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, false);
        let guess = detector.guess(None, Utf8Detection::Deny);
        let trusted = guess == WINDOWS_1252
            || sample.iter().filter(|byte| !byte.is_ascii()).count() >= ENOUGH_TO_GUESS;
        let use_guess = trusted == (self.charsets == Charsets::Guess);
        Ok(if use_guess { State::Other(guess.new_decoder_without_bom_handling()) } else { mixed })
    }

    fn undecodable(&self, at: usize) -> Error {
        Error::Undecodable { encoding: self.name(), offset: self.offset + at as u64 }
    }
}

/// Whether `bytes` are UTF-8 with no NUL, which a reader changes only in its mark and line ends.
pub fn is_plain(bytes: &[u8]) -> bool {
    simdutf8::basic::from_utf8(bytes).is_ok() && memchr::memchr(0, bytes).is_none()
}

/// From 2 KiB on, the C library copies with an instruction that on AMD's Zen 3 is twenty times slower
/// for some distances between two buffers. A search keeps one distance through a whole file.
fn append(mut text: &str, out: &mut String) {
    out.reserve(text.len());
    while !text.is_empty() {
        let (part, rest) = text.split_at(text.floor_char_boundary(2000));
        out.push_str(part);
        text = rest;
    }
}

/// UTF-16 without a byte order mark shows by the NUL bytes of its ASCII characters, which stand in
/// only the odd or only the even places.
fn unmarked(head: &[u8]) -> &'static Encoding {
    let head = &head[..head.len().min(1024) & !1];
    // ASCII up to the first NUL is other text with UTF-16, or anything else, appended.
    let is_ascii_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    if memchr::memchr(0, head)
        .is_none_or(|first| first >= 4 && head[..first].iter().all(is_ascii_text))
    {
        return UTF_8;
    }
    // In UTF-16 a space has a NUL beside it. Words with none between them are bytes with a stray NUL.
    let is_between_words = |three: &&[u8]| {
        three[1] == b' ' && three[0].is_ascii_lowercase() && three[2].is_ascii_lowercase()
    };
    let all_nuls = memchr::memchr_iter(0, head).count();
    // So is good UTF-8 that has few of them, and no other control.
    let is_utf8 = str::from_utf8(without_partial_character(head)).is_ok_and(|text| {
        text.matches(|c: char| c.is_control() && !c.is_whitespace()).count() == all_nuls
    });
    if head.windows(3).filter(is_between_words).count() > all_nuls
        || (is_utf8 && all_nuls * 5 < head.len())
    {
        return UTF_8;
    }
    let nuls = |first: usize| head.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let encoding = match (nuls(0), nuls(1)) {
        (even, odd) if even * 4 < odd => UTF_16LE,
        (even, odd) if odd * 4 < even => UTF_16BE,
        _ => return UTF_8,
    };
    // The sample may end within a surrogate pair.
    let text = encoding.decode_without_bom_handling(head).0;
    let is_noise =
        |c: char| c == '\u{fffd}' || (c.is_control() && !c.is_whitespace() && c != '\x1b');
    if text.trim_end_matches('\u{fffd}').contains(is_noise) { UTF_8 } else { encoding }
}

fn without_partial_character(bytes: &[u8]) -> &[u8] {
    let lead = bytes.iter().rev().take(3).position(|&byte| byte & 0xC0 != 0x80);
    match lead.map(|back| bytes.split_at(bytes.len() - 1 - back)) {
        Some((whole, tail)) if tail[0].leading_ones() as usize > tail.len() => whole,
        _ => bytes,
    }
}

/// Text has few control bytes beyond white space, bells and terminal escapes.
fn looks_binary(sample: &[u8]) -> bool {
    let controls = sample
        .iter()
        .filter(|byte| matches!(byte, 0x01..=0x06 | 0x0E..=0x19 | 0x1C..=0x1F))
        .count();
    sample.contains(&0) || controls * 50 > sample.len()
}

fn is_mostly_utf8(sample: &[u8]) -> bool {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in sample.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += chunk.invalid().len();
    }
    valid >= invalid
}
