//! The text that a check has read, for screening.

use std::io::Read;
use std::path::Path;

use document::{Document, Labels, ReadError, formats};
use text::{Charsets, Encoding};

use crate::{Error, Observer, Target, tree};

/// A large file is given in pieces of about this size.
const PIECE: usize = 8 << 20;
/// How much of each piece is repeated in the next, so that nothing falls between two.
const OVERLAP: usize = 16 << 10;

#[derive(Debug, thiserror::Error)]
#[error("it was not fetched")]
struct NotFetched;

impl Observer {
    /// Gives `visit` all that a file or a quoted URL holds. No URL is fetched for this.
    pub fn reread(&self, source: &str, visit: &mut dyn FnMut(&Document)) -> Result<(), Error> {
        let recognized = self.recognized.known(source).map(|it| it.values()).unwrap_or_default();
        let loaded = Vec::from_iter(self.documents.known(source).into_iter().chain(recognized));
        if !loaded.is_empty() {
            loaded.iter().for_each(|it| visit(&it.document));
            return Ok(());
        }
        let Target::Path(path) = Target::named(source) else { return Err(Error::own(NotFetched)) };
        self.reread_file(path, source, visit).or_else(|error| {
            // A search of a tree also reads archives, and text with NULs.
            let texts = tree::texts_within(&self.path(path)?);
            let result = if texts.is_empty() { Err(error) } else { Ok(()) };
            texts.into_iter().for_each(|text| visit(&Document::plain(text)));
            result
        })
    }

    fn reread_file(
        &self,
        path: &Path,
        source: &str,
        visit: &mut dyn FnMut(&Document),
    ) -> Result<(), Error> {
        let mut start = Vec::new();
        self.open(path)?.take(PIECE as u64 + 1).read_to_end(&mut start).map_err(ReadError::from)?;
        let labels = Labels::named(source);
        if start.len() <= PIECE {
            visit(&Document::read(&start, &labels)?);
        } else if formats::is_encoded(&start, &labels)
            && let Ok(bytes) = document::read_bytes(self.open(path)?)
        {
            visit(&Document::read(&bytes, &labels)?);
        } else if self.in_pieces(path, source, Charsets::Guess, visit)?.is_guess {
            self.in_pieces(path, source, Charsets::Marked, visit)?;
        }
        Ok(())
    }

    fn in_pieces(
        &self,
        path: &Path,
        name: &str,
        charsets: Charsets,
        visit: &mut dyn FnMut(&Document),
    ) -> Result<Encoding, Error> {
        let (mut reader, mut text, mut more) = (self.reader(path, charsets)?, String::new(), true);
        while more {
            more = reader.read_into(&mut text)?;
            if text.len() >= PIECE || !more {
                let tail =
                    text[text.floor_char_boundary(text.len().saturating_sub(OVERLAP))..].to_owned();
                visit(&Document::from_text(std::mem::replace(&mut text, tail), name));
            }
        }
        Ok(reader.encoding())
    }
}
