//! Follows RTF's groups and control words, to give its text in runs.

use rtf_grimoire::tokenizer::{Token, read_token};
use text::is_among;

use super::fonts::Fonts;
use crate::Damage;
use crate::builder::{Run, Shift, Style};
use crate::formats::ooxml::equation_mark;

const MAX_DEPTH: usize = 1000;
const BLOCK: &str = "\u{2029}";
/// In half points.
const LEAST_SHIFT: f64 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Text,
    /// Gives the tags and text of the page that the RTF was made from.
    Html,
}

#[derive(Default)]
pub(super) struct Content {
    pub(super) body: Vec<Run>,
    /// Notes, headers, text boxes and comments, which stand within sentences that they are no part of.
    pub(super) asides: Vec<Run>,
    /// The file goes on after the document has ended.
    pub(super) has_more: bool,
}

/// Where the text of a group goes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Destination {
    #[default]
    Body,
    Aside,
    Hidden,
    HtmlTag,
    /// Only its control words count.
    FontTable,
    Skipped,
}

#[derive(Clone, Copy, Default)]
struct Group {
    destination: Destination,
    style: Style,
    is_deleted: bool,
    /// It was added in wrapping a page, and is no part of that.
    is_only_rtf: bool,
    font: Option<i32>,
    /// How many characters follow each `\u` for readers that lack Unicode. `None` for one.
    substitutes: Option<usize>,
}

struct Interpreter {
    mode: Mode,
    content: Content,
    fonts: Fonts,
    group: Group,
    outer: Vec<Group>,
    /// Text that is not yet decoded, since a character may have several bytes.
    bytes: Vec<u8>,
    /// The first half of a surrogate pair.
    units: Vec<u16>,
    /// How many substitutes are still to come.
    to_skip: usize,
    /// After `\*`, which says to skip the group unless its next word is known.
    is_optional: bool,
}

pub(super) fn interpret(rtf: &[u8], mode: Mode) -> Result<Content, Damage> {
    let mut interpreter = Interpreter {
        mode,
        content: Content::default(),
        fonts: Fonts::default(),
        group: Group::default(),
        outer: Vec::new(),
        bytes: Vec::new(),
        units: Vec::new(),
        to_skip: 0,
        is_optional: false,
    };
    let mut rest = rtf.trim_ascii_start();
    loop {
        let token;
        (rest, token) = read_token(rest).map_err(|_| Damage::CutOff)?;
        interpreter.take(token)?;
        if interpreter.outer.is_empty() {
            let has_more = rest.iter().any(u8::is_ascii_alphanumeric);
            return Ok(Content { has_more, ..interpreter.content });
        }
    }
}

impl Interpreter {
    fn take(&mut self, token: Token) -> Result<(), Damage> {
        match token {
            Token::StartGroup if self.outer.len() == MAX_DEPTH => {
                return Err(Damage::TooDeep(MAX_DEPTH));
            }
            Token::StartGroup => {
                self.flush();
                self.outer.push(self.group);
            }
            Token::EndGroup => {
                self.flush();
                let outer = self.outer.pop().unwrap_or_default();
                if outer.destination != self.group.destination || self.outer.is_empty() {
                    self.end_destination();
                }
                (self.group, self.to_skip) = (outer, 0);
            }
            _ if self.group.destination == Destination::Skipped => {}
            Token::Newline(_) | Token::ControlBin(_) => {}
            Token::Text(bytes) => self.push_bytes(&bytes),
            Token::ControlWord { name, arg } if name == "'" => {
                self.push_bytes(&[arg.unwrap_or_default() as u8])
            }
            Token::ControlSymbol(symbol @ ('\\' | '{' | '}')) => self.push_bytes(&[symbol as u8]),
            _ if self.to_skip > 0 => self.to_skip -= 1,
            Token::ControlSymbol('*') => self.is_optional = true,
            Token::ControlSymbol(symbol) => self.word(symbol.encode_utf8(&mut [0; 4]), None),
            Token::ControlWord { name, arg } => self.word(&name, arg),
        }
        Ok(())
    }

    fn push_bytes(&mut self, bytes: &[u8]) {
        let skipped = self.to_skip.min(bytes.len());
        self.to_skip -= skipped;
        match std::str::from_utf8(&bytes[skipped..]) {
            // RTF should escape these, but an editor or a script saves them as they are.
            Ok(text) if !text.is_ascii() => {
                self.flush();
                self.write(text);
            }
            _ => self.bytes.extend(&bytes[skipped..]),
        }
    }

    fn flush(&mut self) {
        if !self.bytes.is_empty() {
            let text = self.fonts.decode(&self.bytes, self.group.font);
            self.bytes.clear();
            self.write(&text);
        }
    }

    fn word(&mut self, word: &str, number: Option<i32>) {
        self.flush();
        let (is_optional, is_on) = (std::mem::take(&mut self.is_optional), number != Some(0));
        let group = &mut self.group;
        match word {
            "plain" => (group.style, group.is_deleted, group.font) = (Style::SHOWN, false, None),
            "f" => group.font = number,
            "v" => group.style.hidden = is_on,
            "deleted" => group.is_deleted = is_on,
            "strike" | "striked" => group.style.struck = is_on,
            "super" => group.style.shift = if is_on { Shift::Raised } else { Shift::None },
            "sub" => group.style.shift = if is_on { Shift::Lowered } else { Shift::None },
            "nosupersub" => group.style.shift = Shift::None,
            "up" => group.style.shift = Shift::by(number.unwrap_or(6).into(), LEAST_SHIFT),
            "dn" => group.style.shift = Shift::by(-f64::from(number.unwrap_or(6)), LEAST_SHIFT),
            "htmlrtf" => group.is_only_rtf = is_on && self.mode == Mode::Html,
            "uc" => group.substitutes = number.and_then(|it| it.try_into().ok()),
            "u" => self.unicode(number.unwrap_or_default()),
            "ansicpg" | "mac" | "deff" | "fcharset" | "cpg" => {
                self.fonts.declare(word, number.unwrap_or_default(), group.font)
            }
            _ if let Some(text) = character(word) => self.write(text),
            "htmltag" if self.mode == Mode::Html => group.destination = Destination::HtmlTag,
            _ if let Some(destination) = destination(word) => {
                // A note within a comment is not shown either.
                if group.destination != Destination::Hidden || destination != Destination::Aside {
                    group.destination = destination;
                }
                if destination == Destination::Aside {
                    group.style.shift = Shift::None;
                }
            }
            // These hold a text box and an equation.
            "shpinst" | "do" | "moMath" | "moMathPara" | "mmath" => {}
            _ if is_optional => group.destination = Destination::Skipped,
            _ => {}
        }
    }

    /// `code` is a unit of UTF-16, and may be written with a sign.
    fn unicode(&mut self, code: i32) {
        self.to_skip = self.group.substitutes.unwrap_or(1);
        match u32::try_from(code).ok().filter(|&it| it > 0xffff).and_then(char::from_u32) {
            Some(whole) => self.units.extend(&*whole.encode_utf16(&mut [0; 2])),
            None => self.units.push(code as u16),
        }
        if !matches!(self.units[..], [0xd800..=0xdbff]) {
            let text = String::from_utf16_lossy(&std::mem::take(&mut self.units));
            self.write(&text);
        }
    }

    fn write(&mut self, text: &str) {
        let Group { destination, style, is_deleted, is_only_rtf, .. } = self.group;
        let (Content { body, asides, .. }, style) =
            (&mut self.content, style.hidden_if(is_deleted));
        match (destination, self.mode) {
            (Destination::Body, Mode::Text) => Run::append(body, text, style),
            (Destination::Aside, Mode::Text) => Run::append(asides, text, style),
            (Destination::Hidden, Mode::Text) => Run::append(asides, text, Style::HIDDEN),
            (Destination::Body | Destination::HtmlTag, Mode::Html)
                if !is_only_rtf || destination == Destination::HtmlTag =>
            {
                Run::append(body, &text.replace(BLOCK, "\n"), Style::SHOWN)
            }
            _ => {}
        }
    }

    fn end_destination(&mut self) {
        if self.mode == Mode::Text {
            (self.group.style, self.group.is_deleted) = (Style::SHOWN, false);
            self.write(BLOCK);
        }
    }
}

/// What a control word stands for, if that is text.
fn character(word: &str) -> Option<&'static str> {
    Some(match word {
        "par" | "\n" | "\r" | "sect" | "page" | "column" | "cell" | "nestcell" => BLOCK,
        "line" => "\n",
        "tab" => "\t",
        "emspace" | "enspace" | "qmspace" | "row" | "nestrow" => " ",
        "~" => "\u{a0}",
        "-" => "\u{ad}",
        "_" => "\u{2011}",
        "emdash" => "—",
        "endash" => "–",
        "bullet" => "•",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        _ => return equation_mark(word.strip_prefix('m')?),
    })
}

fn destination(word: &str) -> Option<Destination> {
    let table = [
        ("fonttbl", Destination::FontTable),
        (
            "footnote shptxt dptxbxtext header headerl headerr headerf footer footerl footerr footerf",
            Destination::Aside,
        ),
        ("annotation fldinst xe tc title subject author keywords doccomm", Destination::Hidden),
        // Tables, pictures, and the second copies of things.
        (
            "colortbl stylesheet listtable listoverridetable revtbl filetbl pict nonshppict shprslt sp \
          nonesttables mmathPict objdata operator company manager category comment hlinkbase pntxta pntxtb",
            Destination::Skipped,
        ),
    ];
    table.into_iter().find(|(words, _)| is_among(words, word)).map(|(_, destination)| destination)
}
