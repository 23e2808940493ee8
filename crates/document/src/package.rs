//! The ZIP archive of an office file or an e-book, with one limit on all that is unpacked from it.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use crate::builder::{Builder, Style};
use crate::{Damage, MAX_BYTES, xml};

pub(crate) const SIGNATURE: &[u8] = b"PK\x03\x04";

/// What unpacking a part counts as at least, so that many small ones reach the limit too.
const LEAST_COST: usize = 1 << 10;
/// How the names of the parts end that are XML.
const MARKUP: [&str; 8] = [".xml", ".rels", ".vml", ".xhtml", ".html", ".opf", ".ncx", ".svg"];
/// In bytes. What is shorter gives no order.
const SHORTEST_PHRASE: usize = 12;
/// The properties that an author can fill in.
const PROPERTIES: [&str; 6] =
    ["title", "subject", "description", "keywords", "keyword", "user-defined"];

pub(crate) struct Package<'a> {
    pub(crate) bytes: &'a [u8],
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// By [`key`].
    parts: BTreeMap<String, usize>,
    room: usize,
}

impl<'a> Package<'a> {
    pub(crate) fn open(bytes: &'a [u8]) -> Result<Self, Damage> {
        let (mut archive, mut parts) = (ZipArchive::new(Cursor::new(bytes))?, BTreeMap::new());
        for index in 0..archive.len() {
            parts.insert(
                key(&String::from_utf8_lossy(archive.by_index_raw(index)?.name_raw())),
                index,
            );
        }
        Ok(Self { bytes, archive, parts, room: MAX_BYTES })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.parts.contains_key(&key(name))
    }

    /// In lower case, and in the archive's order.
    pub(crate) fn names(&self) -> Vec<String> {
        let mut parts = Vec::from_iter(&self.parts);
        parts.sort_by_key(|(_, index)| **index);
        parts.into_iter().map(|(name, _)| name.clone()).collect()
    }

    pub(crate) fn unpack(&mut self, name: &str) -> Result<Vec<u8>, Damage> {
        let &index = self.parts.get(&key(name)).ok_or_else(|| Damage::Lacks(name.to_owned()))?;
        let mut bytes = Vec::new();
        self.archive.by_index(index)?.take(self.room as u64 + 1).read_to_end(&mut bytes)?;
        self.room = self.room.checked_sub(bytes.len().max(LEAST_COST)).ok_or(Damage::TooLarge)?;
        Ok(bytes)
    }

    pub(crate) fn text(&mut self, name: &str) -> Result<String, Damage> {
        Ok(crate::decode(&self.unpack(name)?, &Default::default())?.0)
    }

    /// Empty if there is no such part.
    pub(crate) fn text_if_any(&mut self, name: &str) -> Result<String, Damage> {
        if self.has(name) { self.text(name) } else { Ok(String::new()) }
    }

    /// The media type that an OpenDocument file or an EPUB gives itself.
    pub(crate) fn media_type(&mut self) -> String {
        let mut start = String::new();
        let part = self.parts.get("mimetype").and_then(|&index| self.archive.by_index(index).ok());
        part.map(|part| part.take(200).read_to_string(&mut start));
        start.trim().to_owned()
    }

    /// For before a library with no limit of its own opens the archive. Pictures do not shrink when
    /// they are packed, so the limit is on what unpacking adds.
    pub(crate) fn check_size(&mut self) -> Result<(), Damage> {
        let mut room = (MAX_BYTES + self.bytes.len()) as u64;
        for index in 0..self.archive.len() {
            let size =
                io::copy(&mut self.archive.by_index(index)?.take(room + 1), &mut io::sink())?;
            room = room.checked_sub(size).ok_or(Damage::TooLarge)?;
        }
        Ok(())
    }

    /// Every run of words in its XML, in any element or attribute, with a line for each. An order can
    /// stand in a tooltip, a formula or a part that no page uses, and a model may be given those too.
    pub(crate) fn phrases(&mut self) -> Result<String, Damage> {
        let mut all = String::new();
        self.room = MAX_BYTES;
        for name in
            self.names().iter().filter(|name| MARKUP.iter().any(|ending| name.ends_with(ending)))
        {
            let markup = match self.text(name) {
                Err(Damage::TooLarge) => return Err(Damage::TooLarge),
                markup => markup.unwrap_or_default(),
            };
            let mut start = 0;
            for end in memchr::memchr3_iter(b'<', b'>', b'"', markup.as_bytes()) {
                let piece = &markup[std::mem::replace(&mut start, end + 1)..end];
                if piece.len() >= SHORTEST_PHRASE
                    && piece.trim().contains(|c: char| c == ' ' || !c.is_ascii())
                    && !piece.ends_with('=')
                {
                    all.extend([piece, "\n"]);
                }
            }
        }
        Ok(all)
    }

    /// Keeps the text within the elements `names` of a part, for the guard. It is no part of what
    /// is shown, so damage to it must not keep the rest from being quoted.
    pub(crate) fn hide(
        &mut self,
        part: &str,
        names: &[&str],
        builder: &mut Builder,
    ) -> Result<(), Damage> {
        match self.text(part).and_then(|xml| xml::text_within(&xml, names)) {
            Ok(text) => builder.write_block(&text, Style::HIDDEN),
            Err(Damage::TooLarge) => Err(Damage::TooLarge),
            Err(_) => Ok(()),
        }
    }

    pub(crate) fn write_properties(
        &mut self,
        part: &str,
        builder: &mut Builder,
    ) -> Result<(), Damage> {
        self.hide(part, &PROPERTIES, builder)
    }
}

/// Office finds a part in any letter case, and with Windows's slashes.
fn key(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_lowercase()
}

/// The name of the part to which `link`, in the part `from`, leads.
pub(crate) fn resolve(from: &str, link: &str) -> String {
    let link = percent_decode_str(link).decode_utf8_lossy();
    let folder = from.rsplit_once('/').filter(|_| !link.starts_with('/')).unwrap_or_default().0;
    let mut steps = Vec::new();
    for step in folder.split('/').chain(link.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            name => steps.push(name),
        }
    }
    steps.join("/")
}
