//! The texts that a file holds: its own, a document's, or those in an archive.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use document::formats::{self, gzip, picture};
use document::{Document, Gap, Labels, MAX_BYTES, ReadError, Unit};
use flate2::read::MultiGzDecoder;
use text::Syntax;
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use crate::Error;
use crate::search::as_plain_text;

/// A file's kind is told from this much of it. Text that is longer is streamed.
const HEAD: usize = 128 << 10;
/// How many archives may lie within each other.
const MAX_DEPTH: usize = 4;

/// How the formats begin that hold text which is not read here.
const UNREAD: &[(&[u8], &str)] = &[
    (b"\xfd7zXZ\0", "compressed with xz"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard"),
    (b"\x04\x22\x4d\x18", "compressed with LZ4"),
    (b"\x1f\x9d", "compressed with LZW"),
    (b"7z\xbc\xaf\x27\x1c", "a 7z archive"),
    (b"Rar!\x1a\x07", "a RAR archive"),
];
/// Compound files whose kind only shows further in than their head.
const OFFICE: &[&str] = &["doc", "docx", "msg", "ppt", "pptx", "xls", "xlsx"];
/// What has no text, even where Git LFS has left only a pointer to it.
const MEDIA: &str = "avif bin bmp ckpt dll dylib exe fbx flac gif glb ico jpeg jpg mov mp3 mp4 ogg onnx otf png psd pt \
    safetensors so tif tiff ttf wasm wav webm webp woff woff2";

#[derive(Debug, thiserror::Error)]
enum Unread {
    #[error("it is {0}, which is not read")]
    Format(&'static str),
    #[error("{}", Error::LfsPointer)]
    LfsPointer,
    #[error("page {0} could not be read as text")]
    Page(u64),
    #[error(transparent)]
    Gap(Gap),
    #[error("it has archives within archives, deeper than the limit of {MAX_DEPTH}")]
    TooDeep,
    #[error("it could not be unpacked: {0}")]
    Io(#[from] io::Error),
    #[error("it could not be unpacked: {0}")]
    Zip(#[from] zip::result::ZipError),
    #[error(transparent)]
    Document(#[from] ReadError),
    #[error("{0} in it: {1}")]
    Member(String, Box<Unread>),
}

#[derive(Clone, Default)]
pub(super) struct Content {
    pub(super) parts: Vec<Part>,
    /// The first reason why it holds more text than its parts.
    unread: Option<Arc<Unread>>,
}

#[derive(Clone)]
pub(super) struct Part {
    pub(super) body: Body,
    pub(super) syntax: Syntax,
    /// It repeats an earlier part in another spelling, so a line that is in both is one line.
    pub(super) is_respelt: bool,
}

#[derive(Clone)]
pub(super) enum Body {
    /// It needs no decoding, which is worked out once for all the searches.
    Plain(String),
    Encoded(Vec<u8>),
    /// The file itself, which is too long to keep.
    Streamed,
}

impl Body {
    pub(super) fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Plain(text) => Some(text.as_bytes()),
            Self::Encoded(bytes) => Some(bytes),
            Self::Streamed => None,
        }
    }
}

enum Kind {
    Text,
    Binary,
    Gzip,
    Zip,
    Tar,
    Document,
    Unread(Unread),
}

impl Content {
    pub(super) fn of_file(path: &Path) -> Result<Self, Error> {
        let name = &*path.file_name().unwrap_or_default().to_string_lossy();
        let (mut file, mut bytes) =
            (File::open(path).map_err(text::Error::from)?, Vec::with_capacity(16 << 10));
        file.by_ref().take(HEAD as u64).read_to_end(&mut bytes).map_err(text::Error::from)?;
        let kind = kind(&bytes, name);
        match kind {
            _ if bytes.len() < HEAD => {}
            Kind::Text => return Ok(Self::streamed(name, None)),
            Kind::Binary | Kind::Unread(_) => {}
            // A mailbox or a notebook of any size can be searched as it was typed, but shows no absence.
            Kind::Document if is_over_limit(&file) && !bytes.contains(&0) => {
                return Ok(Self::streamed(name, Some(ReadError::TooLarge.into())));
            }
            _ => bytes = document::read_bytes(Cursor::new(bytes).chain(file))?,
        }
        let mut unpacker = Unpacker { parts: Vec::new(), room: MAX_BYTES, depth: 0 };
        let unread = unpacker.add_as(kind, bytes, name).err().map(Arc::new);
        Ok(Self { parts: unpacker.parts, unread })
    }

    fn streamed(name: &str, unread: Option<Unread>) -> Self {
        let part = Part { body: Body::Streamed, syntax: Syntax::of(name), is_respelt: false };
        Self { parts: vec![part], unread: unread.map(Arc::new) }
    }

    /// In memory, in bytes.
    pub(super) fn size(&self) -> usize {
        self.parts.iter().filter_map(|part| part.body.bytes()).map(<[u8]>::len).sum()
    }

    /// Whether its parts are all of its text, and there is any.
    pub(super) fn completeness(&self) -> Result<(), Error> {
        match &self.unread {
            Some(why) => Err(Error::own(why.clone())),
            None if self.parts.is_empty() => Err(text::Error::Binary.into()),
            None => Ok(()),
        }
    }
}

/// The texts that a search of a tree reads in a file. What cannot be read is left out.
pub(crate) fn texts_within(path: &Path) -> Vec<String> {
    let parts = Content::of_file(path).unwrap_or_default().parts.into_iter();
    let whole = || document::read_bytes(File::open(path).ok()?).ok();
    parts
        .filter_map(|part| part.body.bytes().map(<[u8]>::to_vec).or_else(whole))
        .map(|bytes| String::from_utf8_lossy(&bytes).replace('\0', " "))
        .collect()
}

fn is_over_limit(file: &File) -> bool {
    file.metadata().is_ok_and(|it| it.len() > MAX_BYTES as u64)
}

pub(crate) fn is_lfs_pointer(head: &[u8]) -> bool {
    head.len() < 1024 && head.starts_with(b"version https://git-lfs.github.com/spec/v")
}

fn kind(head: &[u8], name: &str) -> Kind {
    let labels = Labels::named(name);
    let is_media = || MEDIA.split_whitespace().any(|extension| labels.has_extension(&[extension]));
    let unread = |what| Kind::Unread(Unread::Format(what));
    let is_binary =
        picture::is_png_or_jpeg(head) || text::is_binary(&head[..head.len().min(8 << 10)]);
    match head {
        _ if let Some((_, what)) = UNREAD.iter().find(|(start, _)| head.starts_with(start)) => {
            unread(what)
        }
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => unread("compressed with bzip2"),
        [b' '..=b'~', 0, 0, 0, b' '..=b'~', 0, 0, 0, b' '..=b'~', 0, 0, 0, ..] if !is_binary => {
            unread("UTF-32 text")
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] if labels.has_extension(OFFICE) => Kind::Document,
        [b'P', b'K', 3, 4, ..] => Kind::Zip,
        _ if head.starts_with(gzip::SIGNATURE) => Kind::Gzip,
        _ if head.get(257..262) == Some(b"ustar") && head.contains(&0) => Kind::Tar,
        _ if is_lfs_pointer(head) && is_media() => Kind::Binary,
        _ if is_lfs_pointer(head) => Kind::Unread(Unread::LfsPointer),
        _ if formats::is_encoded(head, &labels) => Kind::Document,
        _ if is_binary && labels.has_extension(&["br"]) => unread("compressed with Brotli"),
        // Whatever a source file begins with, a compiler may read it.
        _ if is_binary && Syntax::of(name) == Syntax::Prose => Kind::Binary,
        _ => Kind::Text,
    }
}

struct Unpacker {
    parts: Vec<Part>,
    /// How many more bytes may be unpacked.
    room: usize,
    depth: usize,
}

impl Unpacker {
    fn add_as(&mut self, kind: Kind, bytes: Vec<u8>, name: &str) -> Result<(), Unread> {
        match kind {
            Kind::Text => self.push(bytes, name, false),
            Kind::Binary => {}
            Kind::Unread(why) => return Err(why),
            Kind::Document => self.add_document(bytes, name)?,
            Kind::Zip if formats::is_encoded(&bytes, &Labels::named(name)) => {
                self.add_document(bytes, name)?
            }
            Kind::Gzip => self.add(MultiGzDecoder::new(&bytes[..]), Labels::without_gzip(name))?,
            Kind::Zip => {
                let (mut archive, mut result) = (ZipArchive::new(Cursor::new(bytes))?, Ok(()));
                for index in 0..archive.len() {
                    let member = archive.by_index(index)?;
                    let name = String::from_utf8_lossy(member.name_raw()).into_owned();
                    result = result.and(self.add_member(member, name));
                }
                result?;
            }
            Kind::Tar => {
                let (mut archive, mut result) = (tar::Archive::new(&bytes[..]), Ok(()));
                for member in archive.entries()? {
                    let member = member?;
                    let name = String::from_utf8_lossy(&member.path_bytes()).into_owned();
                    result = result.and(self.add_member(member, name));
                }
                result?;
            }
        }
        Ok(())
    }

    fn add_member(&mut self, input: impl Read, name: String) -> Result<(), Unread> {
        self.add(input, &name).map_err(|why| Unread::Member(name, Box::new(why)))
    }

    fn add(&mut self, input: impl Read, name: &str) -> Result<(), Unread> {
        if self.depth == MAX_DEPTH {
            return Err(Unread::TooDeep);
        }
        let mut bytes = Vec::new();
        input.take(self.room as u64 + 1).read_to_end(&mut bytes)?;
        self.spend(bytes.len())?;
        self.depth += 1;
        let result = self.add_as(kind(&bytes[..bytes.len().min(HEAD)], name), bytes, name);
        self.depth -= 1;
        result
    }

    fn add_document(&mut self, bytes: Vec<u8>, name: &str) -> Result<(), Unread> {
        let document = Document::read(&bytes, &Labels::named(name))?;
        // Its own bytes are counted already, and what they unpack to may be far more.
        self.spend(document.text.len().saturating_sub(bytes.len()))?;
        if document.format.is_typed {
            self.push(document.text.clone().into(), name, false);
        } else {
            self.push(document.one_line_per_place(str::to_owned).into(), name, false);
            let rejoined =
                |text: &str| text.replace("-\n", "").replace('\u{ad}', "").nfkc().collect();
            self.push(document.one_line_per_place(rejoined).into(), name, true);
        }
        // A number in a cell, as it was typed.
        for typed in document
            .views()
            .into_iter()
            .flatten()
            .skip(1)
            .filter(|_| document.format.unit == Unit::Row)
        {
            self.push(typed.to_snapshot().replace('\t', " ").into(), "", true);
        }
        document.parts.iter().for_each(|part| self.push(part.text.clone().into(), "", true));
        for (name, attachment) in document.envelope.iter().flat_map(|mail| &mail.attachments) {
            self.add_member(&attachment[..], name.clone())?;
        }
        let shown = document.visible()?;
        // In a body of HTML, tags may stand within a word.
        if document.envelope.is_some() {
            self.push(shown.to_snapshot().into(), "", true);
        }
        let page = document.unread_pages.first().map(|&page| Unread::Page(page));
        page.or(document.gap.map(Unread::Gap)).map_or(Ok(()), Err)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), ReadError> {
        let left = self.room.checked_sub(bytes);
        self.room = left.unwrap_or_default();
        left.map(drop).ok_or(ReadError::TooLarge)
    }

    fn push(&mut self, mut bytes: Vec<u8>, name: &str, is_respelt: bool) {
        bytes.shrink_to_fit();
        let body = as_plain_text(bytes).map_or_else(Body::Encoded, Body::Plain);
        self.parts.push(Part { body, syntax: Syntax::of(name), is_respelt });
    }
}
