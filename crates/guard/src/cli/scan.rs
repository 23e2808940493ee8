//! `guard scan`, `sanitize` and `sweep`, which only read.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use command::Network;
use command::guard::Paths;
use command::output::{Format, Labels, Output, Plain};
use diagnostics::Outcome;
use diagnostics::format::json::{write_line, write_report};
use diagnostics::format::line;
use diagnostics::wording::{counted, escape_controls};
use scanner::{Scanner, Severity};
use serde_json::{Value, json};

use crate::config::Config;
use crate::scan::Scanned;
use crate::sources;
use crate::store::Store;
use crate::{Versioned, sweep};

#[derive(Debug, Args)]
struct Detector {
    /// A file of further signatures. May be repeated
    #[arg(long, value_name = "FILE")]
    signatures: Vec<PathBuf>,
    #[command(flatten)]
    paths: Paths,
}

impl Detector {
    /// With the live canaries.
    fn load(&self) -> io::Result<(Scanner, Vec<String>)> {
        let store =
            self.paths.state_folder().ok().map(|folder| Store::existing(&folder)).transpose()?;
        let canaries = store.flatten().map(|store| store.live_canaries()).transpose()?;
        Ok((Config::load(&self.paths)?.scanner(&self.signatures)?, canaries.unwrap_or_default()))
    }
}

#[derive(Debug, Args)]
pub(super) struct Scan {
    /// A file, a folder, a URL, or - for standard input
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    detector: Detector,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    ocr: command::Ocr,
    #[command(flatten)]
    output: Output<Format>,
}

impl Scan {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let (scanner, canaries) = self.detector.load()?;
        let (report, scanned) = crate::scan::scan(
            &self.sources,
            &scanner,
            &canaries,
            self.network.reach(),
            self.ocr.language().as_ref(),
        );
        self.output.refuse_to_overwrite(&self.sources)?;
        let labels = Labels { tool: "onrecord guard scan", verdict: None, counts: None };
        let worst = scanned.iter().map(|source| source.score).max();
        self.output.emit(out, |format, mut sink| {
            if format == Format::Json {
                let mut common = Vec::new();
                write_report(&mut common, labels.tool, &report)?;
                let mut all: Value = serde_json::from_slice(&common)?;
                (all["score"], all["severity"]) =
                    (json!(worst), json!(worst.map(|score| score.severity())));
                all["sources"] = json!(scanned);
                return write_line(sink.out, &all);
            }
            format.write(sink.again(), &labels, &report, Path::new("."))?;
            let is_for_people =
                matches!(format, Format::Human | Format::Github) && report.tally().total() > 0;
            let unread = report.tally().total() - scanned.len() as u64;
            if is_for_people { writeln!(sink.out, "{}", summary(&scanned, unread)) } else { Ok(()) }
        })?;
        Ok(report.outcome())
    }
}

fn summary(scanned: &[Scanned], unread: u64) -> String {
    let count = |severity| match scanned.iter().filter(|source| source.severity == severity).count()
    {
        0 => None,
        count => Some(format!("{count} {severity}")),
    };
    let counts = Severity::ALL
        .into_iter()
        .rev()
        .filter_map(count)
        .chain((unread > 0).then(|| format!("{unread} not read")));
    format!(
        "{}: {}",
        counted(scanned.len() as u64 + unread, "source"),
        Vec::from_iter(counts).join(", ")
    )
}

#[derive(Debug, Args)]
pub(super) struct Sanitize {
    /// A file, a URL, or - for standard input
    #[arg(default_value = "-")]
    source: PathBuf,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    ocr: command::Ocr,
    #[command(flatten)]
    output: Output<Plain>,
}

impl Sanitize {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        self.output.refuse_to_overwrite(std::slice::from_ref(&self.source))?;
        let unread = |why: sources::SourceError| {
            io::Error::other(format!(
                "{}: {}",
                sources::shown(&self.source).display(),
                crate::Error::from(why)
            ))
        };
        let (content, digest) =
            sources::read(&self.source, self.network.reach(), self.ocr.language().as_ref())
                .map_err(unread)?;
        let sanitized = scanner::sanitize(&content).map_err(|why| unread(why.into()))?;
        let wrapped = sanitized.wrapped(&digest);
        let unread = sources::left_out(&content);
        if let Some(unread) = &unread {
            writeln!(io::stderr(), "note: {}", escape_controls(unread))?;
        }
        self.output.emit(out, |format, sink| match format {
            Plain::Human => writeln!(sink.out, "{wrapped}"),
            Plain::Json => {
                let digest = text::sha256(&sanitized.text);
                write_line(sink.out, &Versioned::of(json!({"content": wrapped, "text": sanitized.text, "sha256": digest, "removed": sanitized.removed, "unread": unread})))
            }
        })?;
        Ok(Outcome::Holds)
    }
}

#[derive(Debug, Args)]
pub(super) struct Sweep {
    /// A file or a folder
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The least severity to flag
    #[arg(long, value_name = "SEVERITY", default_value = "medium")]
    from: Severity,
    /// Write the rows to this file, and not to standard output
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(command::output::destination))]
    output: Option<PathBuf>,
    #[command(flatten)]
    detector: Detector,
}

impl Sweep {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let (scanner, canaries) = self.detector.load()?;
        let swept = sweep::sweep(&self.paths, &scanner, &canaries, self.from);
        let output = Output::<Plain>::to(self.output);
        output.refuse_to_overwrite(&[self.paths, swept.files.clone()].concat())?;
        output.emit(out, |_, mut sink| {
            swept.flagged.iter().try_for_each(|row| write_line(&mut sink.out, row))
        })?;

        let (mut err, findings) = (io::stderr(), swept.unread.findings());
        findings.iter().try_for_each(|finding| writeln!(err, "{}", line::render(finding)))?;
        let (files, rows) = (counted(swept.files.len() as u64, "file"), counted(swept.rows, "row"));
        writeln!(err, "{files}, {rows}: {} flagged", swept.flagged.len())?;
        // Nothing to look at is no pass.
        let read =
            if swept.rows == 0 { Outcome::Error } else { diagnostics::Finding::worst(findings) };
        Ok(read.max(Outcome::of(swept.flagged.is_empty())))
    }
}
