//! The one model of a source, whatever its format.

use std::io::Read;
use std::sync::OnceLock;

use text::{Charsets, Encoding, Labels};

use crate::formats::email::Envelope;
use crate::formats::{self, Format, PLAIN, gzip, pdf, picture};
use crate::location::Places;
use crate::marks::{BLOCK, readable};
use crate::ocr::{self, Language};
use crate::{Damage, FormatError, Gap, Location, MAX_BYTES, Passage, ReadError, View};

/// The longest of [`Document::passages`], in bytes.
const PASSAGE: usize = 800;

#[derive(Debug)]
pub struct Document {
    pub format: &'static Format,
    /// All that it holds, as a model would be given it: a file of text as it was typed, or for a
    /// PDF or an office file what it shows and then what it hides.
    pub text: String,
    /// Where that hidden text begins.
    pub hidden_from: usize,
    /// What `text` holds in an encoded form, such as the bodies of an e-mail.
    pub parts: Vec<Document>,
    pub encoding: Encoding,
    /// If the encoding is a guess, the document with only its valid UTF-8 decoded. A wrong guess
    /// garbles that, and can swallow the ASCII letter after an accent.
    pub without_guess: Option<Box<Document>>,
    /// The words in the XML of an office file, shown or not. They are only for the guard.
    pub markup: Option<Box<Document>>,
    /// Pages that show more than their text, as a scan does. No absence is certain while there is one.
    pub unread_pages: Vec<u64>,
    /// Any other reason why it may say more than its text.
    pub gap: Option<Gap>,
    pub envelope: Option<Envelope>,
    /// Of `text`. Empty where that has the file's own lines.
    places: Places,
    /// Markup is laid out only when that is asked for, since most scans never need it.
    layout: OnceLock<Result<Layout, FormatError>>,
}

/// What a reader sees of a document.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub(crate) visible: View,
    /// Other text that may be quoted, such as Markdown as it was typed.
    pub(crate) alternative: Option<View>,
    pub(crate) left_out: LeftOut,
}

impl From<View> for Layout {
    fn from(visible: View) -> Self {
        Self { visible, ..Self::default() }
    }
}

/// How many things of each kind a document holds and does not show.
#[derive(Clone, Copy, Debug, Default)]
pub struct LeftOut {
    pub comments: u64,
    /// Style sheets too.
    pub scripts: u64,
    pub hidden_elements: u64,
}

/// All that `input` gives, if that is at most [`MAX_BYTES`].
pub fn read_bytes(input: impl Read) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    input.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

impl Document {
    pub fn read(bytes: &[u8], labels: &Labels) -> Result<Self, ReadError> {
        Self::read_with(bytes, labels, None)
    }

    /// With a `language`, OCR reads the words in a picture, and in the pictures of a PDF.
    pub fn read_with(
        bytes: &[u8],
        labels: &Labels,
        language: Option<&Language>,
    ) -> Result<Self, ReadError> {
        let (bytes, labels) = gzip::unwrap(bytes, labels)?;
        match language {
            Some(language) if picture::is_for_ocr(&bytes) => ocr::read_picture(&bytes, language),
            Some(language) if pdf::is_pdf(&bytes, &labels) => pdf::read_with_ocr(&bytes, language),
            _ => formats::read(&bytes, &labels),
        }
    }

    /// For bytes that were stored with their format, which must not change when more formats are known.
    pub fn read_as(
        bytes: &[u8],
        labels: &Labels,
        format: &'static Format,
    ) -> Result<Self, ReadError> {
        let (bytes, labels) = gzip::unwrap(bytes, labels)?;
        format.read(&bytes, &labels)
    }

    /// `name` may be a file's, a URL or empty. It helps to tell the format.
    pub fn from_text(text: String, name: &str) -> Self {
        let labels = Labels::named(Labels::without_query(name));
        Self::new(formats::of_text(&text, &labels), text)
    }

    /// Plain text, whatever it looks like.
    pub fn plain(text: String) -> Self {
        Self::new(&PLAIN, text)
    }

    /// Plain text in which not even entities are decoded, since it is already what a reader saw.
    pub fn verbatim(text: &str) -> Self {
        Self::plain(text.to_owned()).with_layout(Ok(View::of_lines(text).into()))
    }

    /// What can be read of bytes that are not text, so that one NUL does not get a page past a scan.
    pub fn from_binary(bytes: &[u8]) -> Self {
        let letter = |&byte: &u8| if byte.is_ascii_graphic() { char::from(byte) } else { ' ' };
        Self::plain(bytes.iter().filter(|byte| **byte != 0).map(letter).collect())
    }

    pub(crate) fn new(format: &'static Format, text: String) -> Self {
        Self {
            format,
            hidden_from: text.len(),
            text,
            parts: Vec::new(),
            encoding: Encoding::UTF_8,
            without_guess: None,
            markup: None,
            unread_pages: Vec::new(),
            gap: None,
            envelope: None,
            places: Places::default(),
            layout: OnceLock::new(),
        }
    }

    /// The text of `bytes`, in the format that `format_of` finds in it.
    pub(crate) fn decoded(
        bytes: &[u8],
        labels: &Labels,
        format_of: impl FnOnce(&str) -> &'static Format,
    ) -> Result<Self, ReadError> {
        let (text, encoding) = crate::decode(bytes, labels)?;
        let mut document = Self { encoding, ..Self::new(format_of(&text), text) };
        if encoding.is_guess {
            let mut text = String::new();
            text::Reader::new(bytes, Charsets::Marked).read_rest(&mut text, usize::MAX)?;
            document.without_guess = Some(Box::new(Self::new(document.format, text)));
        }
        Ok(document)
    }

    /// For a format whose bytes are no text.
    pub(crate) fn unpacked(format: &'static Format, layout: Layout, hidden: &View) -> Self {
        let mut document = Self::new(format, String::new());
        document.append(&layout.visible);
        document.hidden_from = document.text.len();
        document.append(hidden);
        let hidden_lines =
            document.text[document.hidden_from..].lines().filter(|line| !line.trim().is_empty());
        let left_out =
            LeftOut { hidden_elements: hidden_lines.count() as u64, ..LeftOut::default() };
        document.with_layout(Ok(Layout { left_out, ..layout }))
    }

    /// With an `Err` its `text` can still be scanned, but nothing can be quoted from it.
    pub(crate) fn with_layout(self, layout: Result<Layout, FormatError>) -> Self {
        Self { layout: layout.into(), ..self }
    }

    pub(crate) fn with_markup(self, phrases: Result<String, Damage>) -> Self {
        match phrases {
            Ok(phrases) => Self { markup: Some(Box::new(Self::plain(phrases))), ..self },
            Err(why) => Self { gap: Some(Gap::Part(format!("some of its XML ({why})"))), ..self },
        }
    }

    /// For a file of text that is shown as something else, which is `content`.
    pub(crate) fn with_content(self, content: Result<Self, FormatError>) -> Self {
        let mut content = match content {
            Ok(content) => content,
            Err(error) => return self.with_layout(Err(error)),
        };
        let (layout, gap) = (std::mem::take(&mut content.layout), content.gap.take());
        let mut parts = std::mem::take(&mut content.parts);
        parts.push(Self { format: &PLAIN, ..content });
        Self { layout, gap, parts, ..self }
    }

    fn append(&mut self, view: &View) {
        for piece in view.places.pieces(view.text.len()) {
            self.places.set_number(self.text.len(), view.places.number(piece.start));
            self.places.set_label(self.text.len(), view.places.label(piece.start));
            self.text += &readable(&view.text[piece]);
        }
    }

    fn layout(&self) -> Result<&Layout, ReadError> {
        let layout = self.layout.get_or_init(|| self.format.lay_out(&self.text));
        layout.as_ref().map_err(|error| error.clone().into())
    }

    /// What a reader sees.
    pub fn visible(&self) -> Result<&View, ReadError> {
        Ok(&self.layout()?.visible)
    }

    /// All that may be quoted, beginning with [`Self::visible`].
    pub fn views(&self) -> Result<impl Iterator<Item = &View>, ReadError> {
        let Layout { visible, alternative, .. } = self.layout()?;
        Ok([visible].into_iter().chain(alternative))
    }

    /// What a reader sees, as ordinary text. Plain text stays as it was typed.
    pub fn visible_text(&self) -> Result<String, ReadError> {
        Ok(if *self.format == PLAIN { self.text.clone() } else { readable(&self.visible()?.text) })
    }

    pub fn left_out(&self) -> Result<LeftOut, ReadError> {
        Ok(self.layout()?.left_out)
    }

    /// The page or paragraph of an offset in `text`. `None` where `text` has the file's own lines.
    pub fn location(&self, offset: usize) -> Option<Location> {
        (!self.places.is_empty()).then(|| self.places.location(self.format.unit, offset))
    }

    /// All of `text`, hidden too, with page or paragraph N as line N. Each goes through `respell` first.
    pub fn one_line_per_place(&self, respell: impl Fn(&str) -> String) -> String {
        self.places.one_line_each(&self.text, respell)
    }

    /// The same, of what a reader sees.
    pub fn one_shown_line_per_place(&self) -> Result<String, ReadError> {
        let View { text, places, .. } = self.visible()?;
        Ok(places.one_line_each(text, readable))
    }

    /// What a reader sees, in pieces that end with a paragraph or a sentence where they can.
    pub fn passages(&self) -> Result<Vec<Passage>, ReadError> {
        let view = self.visible()?;
        let (mut passages, mut rest) = (Vec::new(), view.text.trim_start());
        while !rest.is_empty() {
            let (start, length) = (view.text.len() - rest.len(), first_passage(rest));
            let location = view.location(self.format.unit, start);
            passages.push(Passage { location, text: view.shown(start..start + length) });
            rest = rest[length..].trim_start();
        }
        Ok(passages)
    }
}

/// Its length.
fn first_passage(text: &str) -> usize {
    if text.len() <= PASSAGE {
        return text.len();
    }
    let (window, block) = (&text[..text.floor_char_boundary(PASSAGE)], BLOCK.to_string());
    let ends = [&block, "\n\n", ".\n", ". ", "。", "\n", " "].into_iter();
    let mut cuts = ends.filter_map(|end| Some(window.rfind(end)? + end.len()));
    cuts.find(|&cut| cut > PASSAGE / 4).unwrap_or(window.len())
}
