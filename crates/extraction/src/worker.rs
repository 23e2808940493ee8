//! Runs a reader on each document, apart from everything else, and checks what it prints.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use diagnostics::rule::{OVER_LIMIT, UNREADABLE_INPUT};
use diagnostics::wording::quoted;
use diagnostics::{Finding, Level, Outcome, Progress, Report, Rule, Source, Standing, Subject};
use document::ocr::Language;
use rayon::prelude::*;
use system::process::{self, Isolation, OrphanReaper};
use text::{Charsets, Reader};

use crate::{Checked, Checker, SourceFile, Sources};

/// Where the reader finds the path of its document.
pub(crate) const DOCUMENT_VARIABLE: &str = "ONRECORD_DOCUMENT";
const PLACEHOLDER: &str = "{}";
const LARGEST: u64 = record::files::MAX_BYTES as u64;

pub(crate) static RULES: &[&Rule] = &[&READER_FAILED];

static READER_FAILED: Rule = Rule {
    id: "reader-failed",
    level: Level::Error,
    summary: "The reader starts, keeps within its limits and exits 0, and its extraction can be saved.",
    reason: "What a reader printed before it failed may be cut off, so it is not checked.",
    remedy: "Mend what the message names. A key that the reader needs is passed with `--pass-env`.",
};

#[derive(Debug, Args)]
pub(crate) struct Work {
    /// The documents to read
    #[arg(value_name = "DOC", required = true)]
    pub documents: Vec<PathBuf>,
    /// The reader, which prints one extraction. It gets a copy of the document on standard input, and
    /// that copy's path in place of {} and in ONRECORD_DOCUMENT
    #[arg(value_name = "CMD", required = true, last = true)]
    command: Vec<OsString>,
    /// Keep each extraction that passes here as DOC.json, and each that does not as DOC.rejected
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// How many readers run at once
    #[arg(long, value_name = "N", default_value = "2")]
    jobs: NonZeroUsize,
    /// How long one reader may take, such as 90s or 5m
    #[arg(long, value_name = "DURATION", default_value = "2m", value_parser = duration)]
    timeout: Duration,
    /// The size of a document
    #[arg(long, value_name = "N", default_value_t = 32 << 20, value_parser = clap::value_parser!(u64).range(1..=LARGEST))]
    max_input_bytes: u64,
    /// What a reader may print, on both streams together
    #[arg(long, value_name = "N", default_value_t = 4 << 20, value_parser = clap::value_parser!(u64).range(1..=LARGEST))]
    max_output_bytes: u64,
    /// A variable that the reader gets too. May be repeated
    #[arg(long, value_name = "NAME")]
    pass_env: Vec<String>,
}

/// A bare number is seconds, as it is for `verify-claim`.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
    duration.filter(|it| !it.is_zero()).ok_or("expected a duration such as 90s or 5m")
}

/// Why a job has no extraction to check.
type Failure = (&'static Rule, String);

fn failed(why: impl ToString) -> Failure {
    (&READER_FAILED, why.to_string())
}

impl Work {
    /// One result for each document, in their order.
    pub(crate) fn run(
        &self,
        checker: &Checker,
        ocr: Option<&Language>,
        progress: &dyn Progress,
    ) -> io::Result<Vec<Checked>> {
        if let Some(name) = self.pass_env.iter().find(|name| std::env::var_os(name).is_none()) {
            return Err(io::Error::other(format!("--pass-env {name}: there is no such variable")));
        }
        let mut names = HashSet::new();
        if let Some(twin) =
            self.documents.iter().find(|it| self.save.is_some() && !names.insert(it.file_name()))
        {
            return Err(io::Error::other(format!(
                "{}: another document has its name, and both cannot be saved",
                twin.display()
            )));
        }
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.get().min(self.documents.len()))
            .build();
        let _strays = OrphanReaper::adopt();
        progress.begin(self.documents.len() as u64);
        let job = |path: &PathBuf| {
            let checked = self.job(path, checker, ocr).unwrap_or_else(|(rule, why)| {
                let (mut report, file) = (Report::default(), path.clone());
                report.add_named(
                    Subject { id: None, file, standing: Standing::Error },
                    vec![Finding::in_file(rule, path, why)],
                );
                Checked { report, extracted_values: Vec::new() }
            });
            progress.advance();
            checked
        };
        Ok(pool
            .map_err(io::Error::other)?
            .install(|| self.documents.par_iter().with_max_len(1).map(job).collect()))
    }

    fn job(
        &self,
        path: &Path,
        checker: &Checker,
        ocr: Option<&Language>,
    ) -> Result<Checked, Failure> {
        if process::was_interrupted() {
            return Err(failed("it was not read, since the run was interrupted"));
        }
        let saved =
            |ending: &str| Some(with_ending(&self.save.as_ref()?.join(path.file_name()?), ending));
        if let Some(earlier) = saved(".json").filter(|file| file.symlink_metadata().is_ok()) {
            return Err(failed(format!(
                "{} exists, and is never overwritten; delete it to read the document again",
                earlier.display()
            )));
        }
        let bytes = self.load(path)?;
        let text = self.read(path, &bytes)?;
        // From our own bytes, since the reader could have changed its copy.
        let document = SourceFile::of(bytes, path, ocr);
        let name = with_ending(path, "#extraction");
        let mut checked = checker.check(&Source::new(&name, &text), &Sources::of(document));
        let kept = match checked.report.outcome() {
            Outcome::Holds => saved(".json").map(|file| (system::save::create(&file, &text), file)),
            _ => saved(".rejected").map(|file| (system::save::replace(&file, &text), file)),
        };
        if let Some((Err(error), file)) = kept {
            checked.report.note(Finding::in_file(
                &READER_FAILED,
                &file,
                format!("it could not be saved: {error}"),
            ));
        }
        Ok(checked)
    }

    fn load(&self, path: &Path) -> Result<Vec<u8>, Failure> {
        let (mut bytes, limit) = (Vec::new(), self.max_input_bytes);
        let unreadable = |error: io::Error| (&UNREADABLE_INPUT, error.to_string());
        if !fs::metadata(path).map_err(unreadable)?.is_file() {
            return Err((&UNREADABLE_INPUT, text::Error::NotAFile.to_string()));
        }
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(unreadable)?;
        if bytes.len() as u64 > limit {
            return Err((&OVER_LIMIT, format!("it is larger than the limit of {limit} bytes")));
        }
        Ok(bytes)
    }

    /// What the reader prints.
    fn read(&self, path: &Path, bytes: &[u8]) -> Result<String, Failure> {
        let isolation = Isolation::new().map_err(failed)?;
        // A file's name is no evidence, and one such as `AGENTS.md` would be taken for instructions.
        let extension = path
            .extension()
            .filter(|it| it.as_encoded_bytes().iter().all(u8::is_ascii_alphanumeric));
        let copy =
            isolation.folder().join("document").with_extension(extension.unwrap_or_default());
        let input = fs::write(&copy, bytes).and_then(|()| File::open(&copy)).map_err(failed)?;
        let words: Vec<_> = self.command.iter().map(|word| word_for(word, &copy)).collect();
        let mut command =
            isolation.command(&words, self.pass_env.iter().map(String::as_str)).map_err(failed)?;
        command.env(DOCUMENT_VARIABLE, &copy).stdin(input);
        let output = isolation
            .capture(command, self.timeout, self.max_output_bytes)
            .map_err(|error| failed(format!("the reader gave no answer: {error}")))?;
        if output.code != 0 {
            let errors = String::from_utf8_lossy(&output.stderr);
            let last = errors.lines().rfind(|line| !line.trim().is_empty());
            let said = last.map_or(String::new(), |line| {
                format!(", and said {}", quoted(&scanner::secrets::redact(line)))
            });
            return Err(failed(format!("the reader exited with {}{said}", output.code)));
        }
        let mut text = String::new();
        let read = Reader::new(&*output.stdout, Charsets::Marked)
            .read_rest(&mut text, record::files::MAX_BYTES);
        read.map(|()| text).map_err(|error| failed(format!("what the reader printed: {error}")))
    }
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The reader runs elsewhere, so a word that names a file here, such as its script, becomes absolute.
fn word_for(word: &OsString, copy: &Path) -> OsString {
    let path = Path::new(word);
    let is_path = (path.extension().is_some() || path.components().count() > 1) && path.is_file();
    match word.to_str() {
        Some(PLACEHOLDER) => copy.into(),
        _ if is_path && Some(&**word) != copy.file_name() => {
            std::path::absolute(path).map_or_else(|_| word.clone(), Into::into)
        }
        _ => word.clone(),
    }
}
