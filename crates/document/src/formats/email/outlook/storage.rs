//! The properties of a message, a recipient or an attachment, as [MS-OXMSG] lays them out in a
//! compound file: a folder for each, a stream for each text, and one stream for all numbers.

use std::collections::HashMap;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use cfb::CompoundFile;
use encoding_rs::{UTF_8, UTF_16LE};

use crate::{Damage, MAX_BYTES};

const NUMBERS: &str = "__properties_version1.0";
/// Followed by the property's id and its type, in four hexadecimal digits each.
const VALUE: &str = "__substg1.0_";
const UNICODE: u16 = 0x001f;
const INTEGER: u16 = 0x0003;
const OBJECT: u16 = 0x000d;
/// The message's own, and then the one that it travelled in.
const CODE_PAGES: [u16; 2] = [0x3ffd, 0x3fde];

pub(super) struct File<'a> {
    compound: CompoundFile<Cursor<&'a [u8]>>,
    /// How many more bytes may be read. Streams can overlap.
    room: usize,
}

pub(super) struct Properties {
    folder: PathBuf,
    /// By id, the type and the bytes.
    values: HashMap<u16, (u16, Vec<u8>)>,
    numbers: HashMap<u16, u64>,
    /// Of texts that are not Unicode.
    code_page: Option<u64>,
}

impl<'a> File<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, Damage> {
        Ok(Self { compound: CompoundFile::open(Cursor::new(bytes))?, room: MAX_BYTES })
    }

    pub(super) fn is_message(&self) -> bool {
        self.compound.is_stream(NUMBERS)
    }

    pub(super) fn message(&mut self) -> Result<Properties, Damage> {
        if !self.is_message() {
            return Err(Damage::Lacks("a message".to_owned()));
        }
        let message = self.properties("/".into(), None)?;
        // A text that is not Unicode is not in UTF-8 either, whatever the message travelled in.
        let is_legacy = |&number: &u64| encoding(number).is_some_and(|it| it != UTF_8);
        let code_page = CODE_PAGES.iter().filter_map(|&id| message.number(id)).find(is_legacy);
        Ok(Properties { code_page, ..message })
    }

    /// The recipients or the attachments, in order.
    pub(super) fn children(
        &mut self,
        of: &Properties,
        prefix: &str,
    ) -> Result<Vec<Properties>, Damage> {
        let entries = self.compound.read_storage(&of.folder)?;
        let named = entries.filter(|it| it.is_storage() && it.name().starts_with(prefix));
        let folders = Vec::from_iter(named.map(|it| it.path().to_owned()));
        folders.into_iter().map(|folder| self.properties(folder, of.code_page)).collect()
    }

    /// The message that is the property `id`, as a file of its own.
    pub(super) fn attached_message(
        &mut self,
        of: &Properties,
        id: u16,
    ) -> Result<Option<Vec<u8>>, Damage> {
        let folder = of.folder.join(format!("{VALUE}{id:04X}{OBJECT:04X}"));
        if !self.compound.is_stream(folder.join(NUMBERS)) {
            return Ok(None);
        }
        let mut copy = CompoundFile::create(Cursor::new(Vec::new()))?;
        for entry in Vec::from_iter(self.compound.walk_storage(&folder)?.skip(1)) {
            let path =
                Path::new("/").join(entry.path().strip_prefix(&folder).unwrap_or(entry.path()));
            if entry.is_storage() {
                copy.create_storage(&path)?;
                // The same message must give the same bytes.
                copy.set_created_time(&path, UNIX_EPOCH)?;
                copy.set_modified_time(&path, UNIX_EPOCH)?;
            } else {
                copy.create_stream(&path)?.write_all(&self.stream(entry.path())?)?;
            }
        }
        copy.flush()?;
        Ok(Some(copy.into_inner().into_inner()))
    }

    fn properties(
        &mut self,
        folder: PathBuf,
        code_page: Option<u64>,
    ) -> Result<Properties, Damage> {
        let (mut values, mut numbers) = (HashMap::new(), HashMap::new());
        for entry in
            Vec::from_iter(self.compound.read_storage(&folder)?.filter(|it| it.is_stream()))
        {
            let tag =
                entry.name().strip_prefix(VALUE).and_then(|it| u32::from_str_radix(it, 16).ok());
            if let Some(tag) = tag {
                values.insert((tag >> 16) as u16, (tag as u16, self.stream(entry.path())?));
            } else if entry.name() == NUMBERS {
                // Its header has 8, 24 or 32 bytes, and each entry 16. A header is harmless as an entry.
                for entry in self.stream(entry.path())?.as_rchunks().1 {
                    let entry = u128::from_le_bytes(*entry);
                    let (kind, id, value) =
                        (entry as u16, (entry >> 16) as u16, (entry >> 64) as u64);
                    numbers.insert(id, if kind == INTEGER { value & 0xffff_ffff } else { value });
                }
            }
        }
        Ok(Properties { folder, values, numbers, code_page })
    }

    fn stream(&mut self, path: &Path) -> Result<Vec<u8>, Damage> {
        let mut bytes = Vec::new();
        self.compound.open_stream(path)?.take(self.room as u64 + 1).read_to_end(&mut bytes)?;
        self.room = self.room.checked_sub(bytes.len()).ok_or(Damage::TooLarge)?;
        Ok(bytes)
    }
}

impl Properties {
    pub(super) fn number(&self, id: u16) -> Option<u64> {
        self.numbers.get(&id).copied()
    }

    pub(super) fn bytes(&self, id: u16) -> Option<&[u8]> {
        Some(&*self.values.get(&id)?.1).filter(|bytes| !bytes.is_empty())
    }

    /// `None` if it is empty.
    pub(super) fn text(&self, id: u16) -> Option<String> {
        self.text_in(id, self.code_page)
    }

    pub(super) fn first_text(&self, ids: &[u16]) -> Option<String> {
        ids.iter().find_map(|&id| self.text(id))
    }

    pub(super) fn text_in(&self, id: u16, code_page: Option<u64>) -> Option<String> {
        let (kind, bytes) = self.values.get(&id)?;
        let text = if *kind == UNICODE {
            UTF_16LE.decode(bytes).0.replace('\0', "")
        } else {
            let charset = code_page.and_then(encoding).map(|it| it.name().to_owned());
            let bytes = bytes.split(|byte| *byte == 0).next().unwrap_or_default();
            let decoded = crate::decode(bytes, &text::Labels { charset, ..Default::default() });
            decoded.map_or_else(|_| String::from_utf8_lossy(bytes).into(), |(text, _)| text)
        };
        Some(text).filter(|text| !text.trim().is_empty())
    }
}

fn encoding(code_page: u64) -> Option<&'static encoding_rs::Encoding> {
    codepage::to_encoding_no_replacement(code_page.try_into().ok()?)
}
