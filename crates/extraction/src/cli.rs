//! `onrecord extraction`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::{Args, Parser, Subcommand};
use command::output::{Format, Labels, Output};
use command::{Bar, Network};
use diagnostics::format::{line, summary};
use diagnostics::wording::escape_controls;
use diagnostics::{Outcome, Report, Source};
use document::ocr::Language;
use evidence::write::ExtractedValue;
use evidence::{Contract, Workspace};

use crate::worker::{DOCUMENT_VARIABLE, Work};
use crate::{Checker, SourceFile, Sources};

/// The files that the binary carries.
#[derive(Clone, Copy, Debug)]
pub struct Embedded {
    /// The text of the schema of an extraction.
    pub schema: &'static str,
    /// For `--record`.
    pub records: Contract,
}

impl Embedded {
    fn workspace(self) -> io::Result<Workspace> {
        Ok(Workspace::around(Path::new("."), Network::default().reach(), self.records)?)
    }
}

/// Holds a model's reading of a financial document to its contract, and to the document
#[derive(Debug, Parser)]
#[command(name = "onrecord-extraction", bin_name = "onrecord extraction", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Holds extractions to the contract, and to their document, its fiscal QR and its electronic invoice
    Check(Check),
    /// Prints an extraction that is made from an electronic invoice or a fiscal QR alone, with no model
    Draft(Draft),
    /// Runs a reader on each document, apart and under limits, and checks what it prints
    Run(Run),
}

#[derive(Debug, Args)]
struct Check {
    /// An extraction, a JSON Lines file, a folder of either, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The document that was read: any that `quote` reads, a picture, or an electronic invoice
    #[arg(long, value_name = "DOC")]
    source: Option<PathBuf>,
    /// The text of its fiscal QR [default: decoded from the document]
    #[arg(long, value_name = "PAYLOAD")]
    qr: Option<String>,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, Args)]
struct Draft {
    /// A PDF, a picture or an electronic invoice [default: that of `extraction run`]
    #[arg(value_name = "DOC")]
    document: Option<PathBuf>,
    /// The text of its fiscal QR [default: decoded from the document]
    #[arg(long, value_name = "PAYLOAD")]
    qr: Option<String>,
}

#[derive(Debug, Args)]
struct Run {
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, Args)]
struct Options {
    /// Fail an extraction that could not be grounded, or that seems to have a value in the wrong field
    #[arg(long)]
    strict: bool,
    /// Write an evidence record for each grounded value, and each that differs from the QR
    #[arg(long)]
    record: bool,
    #[command(flatten)]
    ocr: command::Ocr,
    #[command(flatten)]
    output: Output<Format>,
}

impl Cli {
    pub fn run(self, embedded: Embedded, out: &mut dyn Write) -> io::Result<Outcome> {
        match self.command {
            Command::Check(check) => check.run(embedded, out),
            Command::Draft(draft) => draft.run(out),
            Command::Run(run) => run.run(embedded, out),
        }
    }
}

fn evidence(
    document: Option<&Path>,
    qr: Option<&str>,
    ocr: Option<&Language>,
) -> io::Result<Sources> {
    let open = |path: &Path| {
        SourceFile::open(path, ocr)
            .map_err(|why| io::Error::other(format!("{}: {why}", path.display())))
    };
    match (document.map(open).transpose()?, qr) {
        (document, Some(payload)) => Sources::with_qr(document, payload).ok_or_else(|| {
            io::Error::other("--qr has no field of a fiscal QR, whose text is like A:123456789*B:999999990*C:PT*…")
        }),
        (Some(document), None) => Ok(Sources::of(document)),
        (None, None) => Ok(Sources::default()),
    }
}

impl Check {
    fn run(self, embedded: Embedded, out: &mut dyn Write) -> io::Result<Outcome> {
        let (options, has_source) = (&self.options, self.source.is_some());
        if !has_source && (options.strict || (options.record && self.qr.is_none())) {
            return Err(io::Error::other(if options.strict {
                "--strict needs --source"
            } else {
                "--record needs --source or --qr"
            }));
        }
        options.prepare(embedded, &self.files, self.source.as_slice())?;
        let (checker, evidence) = (
            options.checker(embedded)?,
            evidence(self.source.as_deref(), self.qr.as_deref(), options.ocr.language().as_ref())?,
        );
        let extracted_values = Mutex::new(Vec::new());
        let check = |source: &Source<'_>, report: &mut Report| {
            let checked = checker.check(source, &evidence);
            *report = std::mem::take(report).merge(checked.report);
            if options.record {
                extracted_values
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .extend(checked.extracted_values);
            }
        };
        let (report, _) = record::files::check_paths(&check, &self.files);
        let extracted_values =
            extracted_values.into_inner().unwrap_or_else(PoisonError::into_inner);
        options.finish(
            embedded,
            out,
            &report,
            &extracted_values,
            if has_source { summary::grounded } else { summary::ungrounded },
        )
    }
}

impl Draft {
    fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let document =
            self.document.or_else(|| std::env::var_os(DOCUMENT_VARIABLE).map(PathBuf::from));
        if document.is_none() && self.qr.is_none() {
            return Err(io::Error::other("give a document, or the text of its QR with --qr"));
        }
        let evidence = evidence(document.as_deref(), self.qr.as_deref(), None)?;
        if let Some((document, why)) = document.zip(evidence.failure()) {
            writeln!(
                io::stderr(),
                "{}",
                escape_controls(&format!("{}: {why}", document.display()))
            )?;
        }
        writeln!(out, "{}", crate::draft(&evidence)?).map(|()| Outcome::Holds)
    }
}

impl Run {
    fn run(self, embedded: Embedded, out: &mut dyn Write) -> io::Result<Outcome> {
        self.options.prepare(embedded, &[], &self.work.documents)?;
        let (mut report, mut extracted_values) = (Report::default(), Vec::new());
        for checked in self.work.run(
            &self.options.checker(embedded)?,
            self.options.ocr.language().as_ref(),
            &Bar::of("checks"),
        )? {
            report = report.merge(checked.report);
            extracted_values.extend(checked.extracted_values);
        }
        self.options.finish(embedded, out, &report, &extracted_values, summary::grounded)
    }
}

impl Options {
    /// Refuses at once what would only fail after the work.
    fn prepare(
        &self,
        embedded: Embedded,
        extractions: &[PathBuf],
        documents: &[PathBuf],
    ) -> io::Result<()> {
        self.output
            .refuse_to_overwrite(extractions)
            .and(self.output.refuse_to_overwrite(documents))?;
        if self.record {
            let workspace = embedded.workspace()?;
            documents.iter().try_for_each(|document| workspace.confine(document))?;
        }
        Ok(())
    }

    fn checker(&self, embedded: Embedded) -> io::Result<Checker> {
        Checker::new(embedded.schema, self.strict)
            .map_err(|findings| io::Error::other(line::render_all(&findings)))
    }

    fn finish(
        &self,
        embedded: Embedded,
        out: &mut dyn Write,
        report: &Report,
        extracted_values: &[ExtractedValue],
        counts: fn(&Report) -> Vec<String>,
    ) -> io::Result<Outcome> {
        let written = match self.record {
            true => evidence::write::record_extracted(
                extracted_values,
                &embedded.workspace()?,
                &Bar::of("checks"),
            ),
            false => Vec::new(),
        };
        let labels = Labels { tool: "onrecord extraction", verdict: None, counts: Some(counts) };
        let (written, refused): (Vec<_>, Vec<_>) =
            written.iter().partition(|it| it.written.is_some());
        self.output.emit(out, |format, mut sink| {
            format.write(sink.again(), &labels, report, Path::new("."))?;
            let mut shown = written.iter().filter(|_| format == Format::Human);
            shown.try_for_each(|receipt| sink.out.write_all(receipt.text(true).as_bytes()))
        })?;
        let why = refused.iter().map(|it| {
            format!(
                "{} was not written: {}",
                it.id.as_deref().unwrap_or_default(),
                it.notes.join("; ")
            )
        });
        if refused.is_empty() {
            Ok(report.outcome())
        } else {
            Err(io::Error::other(Vec::from_iter(why).join("\n")))
        }
    }
}
