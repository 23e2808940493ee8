//! Reads text a piece at a time, decoded and with LF line ends.

use std::fmt;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::Error;
use crate::decode::{Charsets, Decoding, Encoding};

/// Small enough to stay in a core's cache through the passes that are made over it.
const PIECE: usize = 64 << 10;
/// Most files are smaller than this, and need no more room to be cleared for them.
const FIRST_ROOM: usize = 8 << 10;

/// Lines end at LF or CRLF, as `grep -n` counts them. Only in text with no LF do they end at CR.
#[derive(Clone, Copy, PartialEq)]
enum LoneCr {
    Undecided,
    EndsLine,
    IsText,
}

pub struct Reader<R> {
    input: R,
    /// The first `filled` bytes of it have been read and not yet decoded.
    buffer: Vec<u8>,
    filled: usize,
    decoding: Decoding,
    lone_cr: LoneCr,
    /// The last piece ended in a CR, which an LF may yet follow.
    held_cr: bool,
    at_end: bool,
    finished: bool,
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("encoding", &self.decoding.encoding())
            .finish_non_exhaustive()
    }
}

impl Reader<File> {
    /// Opens a regular file. Anything else is refused unopened, since opening a FIFO can block.
    pub fn open(path: &Path, charsets: Charsets) -> Result<Self, Error> {
        if fs::metadata(path)?.is_file() {
            Self::rereadable(|| Ok(File::open(path)?), charsets)
        } else {
            Err(Error::NotAFile)
        }
    }
}

impl<R: Read> Reader<R> {
    /// For bytes that `open` can give a second time, to look ahead for an LF.
    pub fn rereadable<E: From<Error>>(
        open: impl Fn() -> Result<R, E>,
        charsets: Charsets,
    ) -> Result<Self, E> {
        Self::looking_ahead(|| Ok(Self::new(open()?, charsets)))
    }

    /// Like [`Self::rereadable`], for what is known to be text even if it holds a NUL.
    pub fn with_controls(
        open: impl Fn() -> Result<R, Error>,
        charsets: Charsets,
    ) -> Result<Self, Error> {
        Self::looking_ahead(|| {
            let mut reader = Self::new(open()?, charsets);
            reader.decoding.takes_controls = true;
            Ok(reader)
        })
    }

    fn looking_ahead<E: From<Error>>(start: impl Fn() -> Result<Self, E>) -> Result<Self, E> {
        let mut reader = start()?;
        reader.fill()?;
        if !reader.at_end {
            let has_lf = start()?.reaches_lf()?;
            reader.lone_cr = if has_lf { LoneCr::IsText } else { LoneCr::EndsLine };
        }
        Ok(reader)
    }

    /// A stream cannot be read twice, so its first line end decides what a lone CR means.
    pub fn new(input: R, charsets: Charsets) -> Self {
        let decoding = Decoding::new(charsets);
        Self {
            input,
            buffer: Vec::new(),
            filled: 0,
            decoding,
            lone_cr: LoneCr::Undecided,
            held_cr: false,
            at_end: false,
            finished: false,
        }
    }

    /// That of what has been read so far.
    pub fn encoding(&self) -> Encoding {
        self.decoding.encoding()
    }

    /// Appends the next piece to `out`, and returns whether more may follow.
    pub fn read_into(&mut self, out: &mut String) -> Result<bool, Error> {
        if self.finished {
            return Ok(false);
        }
        let start = out.len();
        if std::mem::take(&mut self.held_cr) {
            out.push('\r');
        }
        self.fill()?;
        self.finished = self.at_end;
        let used = self.decoding.push(&self.buffer[..self.filled], self.finished, out)?;
        self.buffer.copy_within(used..self.filled, 0);
        self.filled -= used;

        if memchr::memchr2(b'\0', b'\r', &out.as_bytes()[start..]).is_some() {
            let piece = out.split_off(start);
            self.normalise(&piece, out)?;
        } else if self.lone_cr == LoneCr::Undecided && out[start..].contains('\n') {
            self.lone_cr = LoneCr::IsText;
        }
        Ok(!self.finished)
    }

    /// Appends all the rest to `out`, refusing to let it grow past `limit` bytes.
    pub fn read_rest(&mut self, out: &mut String, limit: usize) -> Result<(), Error> {
        while self.read_into(out)? && out.len() <= limit {}
        if out.len() > limit { Err(Error::TooLarge { limit }) } else { Ok(()) }
    }

    /// `read_to_end` would ask for a piece in four parts, and clear the room for each anew.
    fn fill(&mut self) -> Result<(), Error> {
        while self.filled < PIECE && !self.at_end {
            if self.filled == self.buffer.len() {
                self.buffer.resize(if self.filled == 0 { FIRST_ROOM } else { PIECE }, 0);
            }
            match self.input.read(&mut self.buffer[self.filled..]) {
                Ok(length) => (self.filled, self.at_end) = (self.filled + length, length == 0),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    fn normalise(&mut self, mut piece: &str, out: &mut String) -> Result<(), Error> {
        if !self.decoding.takes_controls && piece.contains('\0') {
            return Err(Error::Binary);
        }
        if let Some(rest) = piece.strip_suffix('\r').filter(|_| !self.finished) {
            (piece, self.held_cr) = (rest, true);
        }
        if self.lone_cr == LoneCr::Undecided && piece.contains(['\n', '\r']) {
            self.lone_cr = if piece.contains('\n') { LoneCr::IsText } else { LoneCr::EndsLine };
        }
        let mut from = 0;
        for at in memchr::memchr_iter(b'\r', piece.as_bytes()) {
            out.push_str(&piece[from..at]);
            from = at + 1;
            if !piece[from..].starts_with('\n') {
                out.push(if self.lone_cr == LoneCr::EndsLine { '\n' } else { '\r' });
            }
        }
        out.push_str(&piece[from..]);
        Ok(())
    }

    fn reaches_lf(mut self) -> Result<bool, Error> {
        self.lone_cr = LoneCr::IsText;
        let mut piece = String::new();
        loop {
            piece.clear();
            let more = self.read_into(&mut piece)?;
            if piece.contains('\n') || !more {
                return Ok(piece.contains('\n'));
            }
        }
    }
}

/// The whole text of a regular file, if it is at most `limit` bytes long.
pub fn read_file(path: &Path, charsets: Charsets, limit: usize) -> Result<String, Error> {
    let mut text = String::new();
    Reader::open(path, charsets)?.read_rest(&mut text, limit)?;
    Ok(text)
}

/// The text of a whole document. `charset` is the label that it declares, if it has one.
pub fn decode(bytes: &[u8], charset: Option<&[u8]>) -> Result<(String, Encoding), Error> {
    let decoding = Decoding::of_document(bytes, charset);
    let (mut reader, mut text) =
        (Reader { decoding, ..Reader::new(bytes, Charsets::Guess) }, String::new());
    reader.read_rest(&mut text, usize::MAX)?;
    Ok((text, reader.encoding()))
}

#[cfg(test)]
mod tests {

    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn read(bytes: &[u8], charsets: Charsets) -> Result<(String, &'static str), Error> {
        let (mut reader, mut text) = (Reader::new(bytes, charsets), String::new());
        reader.read_rest(&mut text, 1 << 20)?;
        Ok((text, reader.encoding().name))
    }

    #[test]
    fn legacy_encodings_are_decoded_and_named() {
        let samples: [(&'static encoding_rs::Encoding, &str); 6] = [
            (WINDOWS_1252, "café au lait\n"),
            (WINDOWS_1252, "Er sagte „Gruß“ und übte Französisch.\n"),
            (WINDOWS_1250, "Zażółć gęślą jaźń, świeże źdźbło.\n"),
            (WINDOWS_1251, "Съешь ещё этих мягких французских булок.\n"),
            (SHIFT_JIS, "これは日本語の文章です。\n"),
            (GBK, "患者接受静脉注射以后情况好转。\n"),
        ];
        for (encoding, text) in samples {
            assert_eq!(
                read(&encoding.encode(text).0, Charsets::Guess).unwrap(),
                (text.to_owned(), encoding.name())
            );
        }
    }

    #[test]
    fn what_may_be_utf16_without_its_mark_is_neither_read_nor_taken_for_binary() {
        for text in ["KEY=12\n", "Съешь ещё этих булок\n", "患者接受静脉注射以后情况好转。\n"]
        {
            for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
                assert!(
                    matches!(read(&bytes, Charsets::Guess), Err(Error::NoByteOrderMark)),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn a_document_is_read_as_it_declares_and_says_when_that_is_in_doubt() {
        let cyrillic = WINDOWS_1251.encode("выпей чаю с молоком").0;
        for (bytes, label, text, is_guess) in [
            ("żółw".as_bytes(), "iso-8859-1", "żółw", false),
            (b"un caf\xe9 cr\xe8me", "iso-8859-1", "un café crème", false),
            (&cyrillic, "windows-1251", "выпей чаю с молоком", false),
            (&cyrillic, "", "выпей чаю с молоком", true),
            (&cyrillic, "iso-8859-1", "âûïåé ÷àþ ñ ìîëîêîì", true),
            (b"\xc5\xbc caf\xe9!", "utf-8", "ż caf\u{fffd}!", true),
            (b"\xef\xbb\xbf\xc5\xbc caf\xe9!", "iso-8859-1", "ż caf\u{fffd}!", true),
            (b"\x1b$BF|K\\\x1b(B", "iso-2022-jp", "日本", false),
            (b"\x1b$BF|K\\\x1b(B", "", "日本", true),
            (b"o\0k\0", "utf-16le", "ok", false),
        ] {
            let (decoded, encoding) = decode(bytes, Some(label.as_bytes())).unwrap();
            assert_eq!((&*decoded, encoding.is_guess), (text, is_guess), "{label}");
        }
    }

    #[test]
    fn refusals_name_their_cause() {
        let refusal = |bytes: &[u8], charsets| read(bytes, charsets).unwrap_err().to_string();
        assert_eq!(
            refusal(b"caf\xe9!", Charsets::Unicode),
            "not valid UTF-8 at byte 3; save it as UTF-8"
        );
        assert!(refusal(b"text and \0\0\0 more text", Charsets::Guess).starts_with("not text"));
        assert!(
            refusal(b"\x89\x01\x02\xff\x11\x12", Charsets::Guess).starts_with("not valid UTF-8")
        );
        assert!(refusal(b"\xff\xfea\0b", Charsets::Guess).starts_with("not valid UTF-16LE"));
        assert_eq!(
            refusal(&vec![b'a'; 2 << 20], Charsets::Guess),
            "larger than the limit of 1 MiB"
        );
    }

    #[test]
    fn a_lone_cr_is_text_where_there_is_an_lf() {
        assert_eq!(read(b"10%\r20%\r\ndone\n", Charsets::Unicode).unwrap().0, "10%\r20%\ndone\n");
    }

    proptest! {
        #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        /// The padding puts the end of a piece at every place in the tail.
        #[test]
        fn every_way_of_saving_reads_the_same(tail in "[aż中🙂\n]{1,12}", shift in 0..16usize, end in 0..3usize, form in 0..4usize) {
            let width = if form < 2 { 1 } else { 2 };
            let clean = "a".repeat(PIECE / width - shift) + &tail;
            let marked = if form > 0 { "\u{feff}" } else { "" };
            let saved = format!("{marked}{}", clean.replace('\n', ["\n", "\r\n", "\r"][end]));
            let bytes: Vec<u8> = match form {
                0 | 1 => saved.into_bytes(),
                2 => saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => saved.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            };
            prop_assert!(read(&bytes, Charsets::Unicode).unwrap().0 == clean);
        }
    }
}
