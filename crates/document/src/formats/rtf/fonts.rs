//! The encoding of an RTF file's bytes, which each font may change.

use std::collections::HashMap;

use encoding_rs::{Encoding, MACINTOSH, WINDOWS_1252};

#[derive(Clone, Copy)]
enum Charset {
    CodePage(&'static Encoding),
    /// Its letters are Greek or pictures, depending on the font.
    Symbols,
}

#[derive(Default)]
pub(super) struct Fonts {
    /// The document's own.
    encoding: Option<&'static Encoding>,
    default: i32,
    charsets: HashMap<i32, Charset>,
}

impl Fonts {
    /// Takes in a control word. `font` is the one in use, or being defined.
    pub(super) fn declare(&mut self, word: &str, number: i32, font: Option<i32>) {
        let code_page = |number: i32| codepage::to_encoding_no_replacement(number.try_into().ok()?);
        let charset = match word {
            "ansicpg" => return self.encoding = code_page(number),
            "mac" => return self.encoding = Some(MACINTOSH),
            "deff" => return self.default = number,
            "fcharset" if number == 2 => Some(Charset::Symbols),
            "fcharset" => code_page_of(number).and_then(code_page).map(Charset::CodePage),
            "cpg" => code_page(number).map(Charset::CodePage),
            _ => None,
        };
        self.charsets.extend(font.zip(charset));
    }

    pub(super) fn decode(&self, bytes: &[u8], font: Option<i32>) -> String {
        let encoding = match self.charsets.get(&font.unwrap_or(self.default)) {
            Some(Charset::CodePage(encoding)) => encoding,
            Some(Charset::Symbols) => {
                let is_plain = |byte: u8| byte.is_ascii() && !byte.is_ascii_alphabetic();
                return bytes
                    .iter()
                    .map(|&it| if is_plain(it) { it.into() } else { '\u{fffd}' })
                    .collect();
            }
            None => self.encoding.unwrap_or(WINDOWS_1252),
        };
        encoding.decode_without_bom_handling(bytes).0.into_owned()
    }
}

/// For one of Windows's character sets. With 0 and 1 a font follows the document.
fn code_page_of(charset: i32) -> Option<i32> {
    Some(match charset {
        77 => 10_000,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        _ => return None,
    })
}
