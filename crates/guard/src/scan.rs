//! `guard scan`: scans each source, and says what of it could not be read.

use std::path::{Path, PathBuf};

use diagnostics::{Finding, Report};
use document::formats::Unsupported;
use document::ocr::Language;
use document::{Document, Labels, ReadError};
use rayon::prelude::*;
use scanner::rules::NOT_SCANNED;
use scanner::{Scanner, Score, Severity};
use serde::Serialize;
use web::AddressPolicy;

use crate::Sign;
use crate::sources::{
    SourceError, bytes, fetch, files, left_out, noted, parse, shown, unread, url,
};

/// One source's result.
#[derive(Debug, Serialize)]
pub(crate) struct Scanned {
    pub source: String,
    pub score: Score,
    pub severity: Severity,
    pub signs: Vec<Sign>,
    pub format_characters: usize,
}

pub(crate) fn scan(
    named: &[PathBuf],
    scanner: &Scanner,
    canaries: &[String],
    reach: AddressPolicy,
    language: Option<&Language>,
) -> (Report, Vec<Scanned>) {
    let (mut report, mut all) = (Report::default(), Vec::new());
    let one = |(source, is_named): &(PathBuf, bool)| {
        let name = shown(source);
        let (content, unseen) = match load(source, *is_named, reach, language) {
            Ok(loaded) => loaded,
            Err(why) => return (vec![unread(&name, &why)], None),
        };
        let scan = scanner.scan(&content, canaries);
        let unseen = unseen.map(|why| Finding::in_file(&NOT_SCANNED, &name, why));
        let mut findings = scan.findings(&name, &content);
        findings.extend(unseen.map(|finding| if *is_named { finding } else { noted(finding) }));
        let (source, signs) = (name.to_string_lossy().into_owned(), Sign::all(&scan));
        (
            findings,
            Some(Scanned {
                source,
                score: scan.score,
                severity: scan.severity(),
                signs,
                format_characters: scan.format_characters,
            }),
        )
    };
    let files = files(named, &mut report);
    let results: Vec<_> = system::threads::in_pool(|| files.par_iter().map(one).collect());
    for ((findings, scanned), (source, _)) in results.into_iter().zip(&files) {
        report.add_file(shown(source));
        report.add(findings);
        all.extend(scanned);
    }
    (report, all)
}

/// The text, and what it leaves out.
fn load(
    source: &Path,
    is_named: bool,
    reach: AddressPolicy,
    language: Option<&Language>,
) -> Result<(Document, Option<String>), SourceError> {
    let content = match url(source) {
        Some(url) => fetch(url, reach, language)?.0,
        None => {
            let bytes = bytes(source)?;
            match parse(&bytes, &Labels::named(&source.to_string_lossy()), language) {
                Err(ReadError::NotText(what)) => {
                    let why = match what {
                        Unsupported::Unknown => {
                            "it is not text, so only its ASCII was scanned".to_owned()
                        }
                        known => format!("only its ASCII was scanned: {known}"),
                    };
                    return Ok((Document::from_binary(&bytes), Some(why)));
                }
                Err(ReadError::NoTextLayer { hidden }) if !is_named => {
                    return Ok((
                        Document::plain(hidden),
                        Some("it has no text layer; give --ocr".to_owned()),
                    ));
                }
                other => other?,
            }
        }
    };
    let unread = left_out(&content);
    Ok((content, unread))
}
