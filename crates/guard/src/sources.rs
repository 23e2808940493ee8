//! The sources that a command line names: files, folders, URLs and standard input.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use diagnostics::rule::{OVER_LIMIT, UNREADABLE_INPUT};
use diagnostics::wording::counted;
use diagnostics::{Finding, Level, Report};
use document::ocr::Language;
use document::{Document, Gap, Labels, ReadError};

use scanner::rules::NOT_SCANNED;
use text::Sha256;
use walkdir::WalkDir;
use web::AddressPolicy;

const STDIN: &str = "-";

#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Fetch(#[from] web::Error),
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
}

impl From<std::io::Error> for SourceError {
    fn from(error: std::io::Error) -> Self {
        Self::Read(error.into())
    }
}

/// A source as it may be printed.
pub(crate) fn shown(source: &Path) -> PathBuf {
    match url(source) {
        _ if source == Path::new(STDIN) => "<stdin>".into(),
        Some(url) => scanner::secrets::redact(url).into_owned().into(),
        None => source.to_owned(),
    }
}

pub(crate) fn url(source: &Path) -> Option<&str> {
    source.to_str().filter(|text| web::is_url(text))
}

pub(crate) fn bytes(source: &Path) -> Result<Vec<u8>, SourceError> {
    let read = if source == Path::new(STDIN) {
        document::read_bytes(io::stdin())
    } else {
        document::read_bytes(File::open(source).map_err(ReadError::from)?)
    };
    Ok(read?)
}

/// With the digest of its bytes. With a `language`, OCR reads its pictures.
pub(crate) fn read(
    source: &Path,
    reach: AddressPolicy,
    language: Option<&Language>,
) -> Result<(Document, Sha256), SourceError> {
    if let Some(url) = url(source) {
        return fetch(url, reach, language);
    }
    let bytes = bytes(source)?;
    Ok((parse(&bytes, &Labels::named(&source.to_string_lossy()), language)?, text::sha256(bytes)))
}

pub(crate) fn fetch(
    url: &str,
    reach: AddressPolicy,
    language: Option<&Language>,
) -> Result<(Document, Sha256), SourceError> {
    let download = web::download(url, reach)?;
    let bytes = download.bytes()?;
    Ok((parse(bytes, &download.labels, language)?, text::sha256(bytes)))
}

/// An agent that is given an e-mail may open its attachments, so they are among its parts.
pub(crate) fn parse(
    bytes: &[u8],
    labels: &Labels,
    language: Option<&Language>,
) -> Result<Document, ReadError> {
    let mut document = Document::read_with(bytes, labels, language)?;
    let attachments = |mail: &mut Document| mail.envelope.take().unwrap_or_default().attachments;
    let (mut waiting, mut size) = (attachments(&mut document), 0);
    while let Some((name, bytes)) = waiting.pop() {
        let read = Document::read_with(&bytes, &Labels::named(&name), language);
        // A logo has no text to miss.
        if read.as_ref().map_or_else(
            |why| !matches!(why, ReadError::NotText(_)),
            |it| !it.unread_pages.is_empty(),
        ) {
            document.gap = Some(Gap::Part("the text of an attachment".to_owned()));
        }
        let mut attached = match read {
            Ok(attached) => attached,
            Err(ReadError::NoTextLayer { hidden }) => Document::plain(hidden),
            Err(_) => Document::from_binary(&bytes),
        };
        size += attached.text.len().max(bytes.len());
        if size > document::MAX_BYTES {
            return Err(ReadError::TooLarge);
        }
        waiting.extend(attachments(&mut attached));
        document.parts.push(attached);
    }
    Ok(document)
}

/// What of `content` could not be read, and so was neither scanned nor passed on.
pub(crate) fn left_out(content: &Document) -> Option<String> {
    let pages = content.unread_pages.first().map(|first| {
        let count = counted(content.unread_pages.len() as u64, "page");
        format!("{count} could not be read as text, such as page {first}")
    });
    let part = content.gap.as_ref().filter(|gap| matches!(gap, Gap::Part(_)));
    pages.or(part.map(Gap::to_string))
}

/// Each file, with whether it was named itself. In a folder, `.git` is left out, and a link is
/// followed only to a file.
pub(crate) fn files(named: &[PathBuf], report: &mut Report) -> Vec<(PathBuf, bool)> {
    let mut files = Vec::new();
    for path in named {
        if !path.is_dir() {
            files.push((path.clone(), true));
            continue;
        }
        let before = files.len();
        for step in WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || entry.file_name() != ".git")
        {
            match step {
                Ok(entry) if entry.path().is_file() => files.push((entry.into_path(), false)),
                Ok(entry)
                    if entry.depth() > 0 && entry.path_is_symlink() && entry.path().is_dir() =>
                {
                    report.note(noted(Finding::in_file(
                        &NOT_SCANNED,
                        entry.path(),
                        "a link to a folder is not followed",
                    )));
                }
                Ok(_) => {}
                Err(error) => report.note(Finding::in_file(
                    &UNREADABLE_INPUT,
                    error.path().unwrap_or(path),
                    error.to_string(),
                )),
            }
        }
        if files.len() == before {
            report.note(Finding::in_file(&UNREADABLE_INPUT, path, "there is no file in it"));
        }
    }
    files
}

pub(crate) fn noted(finding: Finding) -> Finding {
    Finding { relevelled: Some(Level::Note), ..finding }
}

pub(crate) fn unread(name: &Path, why: &SourceError) -> Finding {
    let rule = if matches!(why, SourceError::Read(ReadError::TooLarge)) {
        &OVER_LIMIT
    } else {
        &UNREADABLE_INPUT
    };
    Finding::in_file(rule, name, scanner::secrets::redact(&why.to_string()))
}
