//! Searches one file of a tree.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use text::{Charsets, Encoding, Reader};
use walkdir::DirEntry;

use super::content::{Body, Content, Part};
use crate::Error;
use crate::search::{Hit, Pattern, confirm_absence};

/// How many more bytes of files may be kept in memory, for the checks that are still to come.
#[derive(Clone, Default)]
pub(crate) struct MemoryBudget(Arc<AtomicUsize>);

impl MemoryBudget {
    pub(crate) fn of(bytes: usize) -> Self {
        Self(Arc::new(bytes.into()))
    }

    fn take(&self, bytes: usize) -> bool {
        let less = |left: usize| left.checked_sub(bytes);
        self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, less).is_ok()
    }
}

pub(crate) struct TreeFile {
    /// As the operating system must be given it.
    pub(crate) path: PathBuf,
    /// How many steps of it are below the tree's root.
    depth: usize,
    is_regular: bool,
    kept: OnceLock<Content>,
    budget: MemoryBudget,
}

impl TreeFile {
    pub(super) fn new(entry: DirEntry, budget: MemoryBudget) -> Self {
        let (depth, is_regular) = (entry.depth(), entry.file_type().is_file());
        Self { path: entry.into_path(), depth, is_regular, kept: OnceLock::new(), budget }
    }

    /// A regular file that is searched by itself.
    pub(crate) fn alone(path: PathBuf) -> Self {
        Self {
            path,
            depth: 0,
            is_regular: true,
            kept: OnceLock::new(),
            budget: MemoryBudget::default(),
        }
    }

    /// From the tree's root. A file that is the root goes by its name.
    pub(crate) fn relative(&self) -> &Path {
        let root = self.path.ancestors().nth(self.depth.max(1));
        root.and_then(|root| self.path.strip_prefix(root).ok()).unwrap_or(&self.path)
    }

    /// Enough of it to hold a script's first line.
    pub(crate) fn head(&self) -> Option<String> {
        let mut head = Vec::new();
        self.is_regular
            .then(|| File::open(&self.path))?
            .ok()?
            .take(256)
            .read_to_end(&mut head)
            .ok()?;
        Some(String::from_utf8_lossy(&head).into_owned())
    }

    /// All of it, if that is at most `limit` bytes.
    pub(crate) fn text(&self, limit: usize) -> Result<String, Error> {
        let mut text = String::new();
        Reader::with_controls(|| Ok(File::open(&self.path)?), Charsets::Guess)?
            .read_rest(&mut text, limit)?;
        Ok(text)
    }

    /// `None` only if all of the file was read.
    pub(crate) fn first_hit(&self, pattern: &Pattern) -> Result<Option<Hit>, Error> {
        let mut first = None;
        let searched = self.search(pattern, &mut |hit| {
            first = Some(hit);
            ControlFlow::Break(())
        });
        first.map_or(searched.map(|()| None), |hit| Ok(Some(hit)))
    }

    /// How many lines match.
    pub(crate) fn count_lines(&self, pattern: &Pattern) -> Result<u64, Error> {
        let mut lines = 0;
        self.search(pattern, &mut |_| {
            lines += 1;
            ControlFlow::Continue(())
        })?;
        Ok(lines)
    }

    /// Calls `found` for each line that matches. After an `Err` there may be more.
    pub(crate) fn search(
        &self,
        pattern: &Pattern,
        found: &mut dyn FnMut(Hit) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let content = self.content()?;
        let (mut has_hit, mut result) = (false, Ok(()));
        for part in &content.parts {
            if part.is_respelt && has_hit {
                continue;
            }
            let mut flow = ControlFlow::Continue(());
            result = result.and(self.search_part(part, pattern, &mut |hit| {
                (has_hit, flow) = (true, found(hit));
                flow
            }));
            if flow.is_break() {
                return Ok(());
            }
        }
        result.and(content.completeness())
    }

    fn content(&self) -> Result<Cow<'_, Content>, Error> {
        if !self.is_regular {
            return Err(text::Error::NotAFile.into());
        } else if let Some(kept) = self.kept.get() {
            return Ok(Cow::Borrowed(kept));
        }
        let content = Content::of_file(&self.path)?;
        Ok(if self.budget.take(content.size()) {
            Cow::Borrowed(self.kept.get_or_init(|| content))
        } else {
            Cow::Owned(content)
        })
    }

    fn search_part(
        &self,
        part: &Part,
        pattern: &Pattern,
        found: &mut dyn FnMut(Hit) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        if matches!(&part.body, Body::Plain(text) if pattern.is_absent_from(text)) {
            return Ok(());
        }
        let (mut lines, mut flow) = (Vec::new(), ControlFlow::Continue(()));
        let encoding = self.search_as(Charsets::Guess, part, pattern, &mut |hit| {
            lines.push(hit.line);
            flow = found(hit);
            flow
        })?;
        if flow.is_break() {
            return Ok(());
        }
        confirm_absence(encoding, pattern.is_ascii() || !lines.is_empty(), || {
            let mut is_lost = false;
            let again = self.search_as(Charsets::Marked, part, pattern, &mut |hit| {
                is_lost |= lines.binary_search(&hit.line).is_err();
                ControlFlow::Continue(())
            });
            is_lost || again.is_err()
        })
    }

    fn search_as(
        &self,
        charsets: Charsets,
        part: &Part,
        pattern: &Pattern,
        found: &mut dyn FnMut(Hit) -> ControlFlow<()>,
    ) -> Result<Encoding, Error> {
        let open = || -> Result<Box<dyn Read + '_>, text::Error> {
            Ok(match part.body.bytes() {
                Some(bytes) => Box::new(bytes),
                None => Box::new(File::open(&self.path)?),
            })
        };
        let mut reader = Reader::with_controls(open, charsets)?;
        pattern.search(part.syntax, |text| reader.read_into(text), found)?;
        Ok(reader.encoding())
    }
}
