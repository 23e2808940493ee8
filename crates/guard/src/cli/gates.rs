//! The three gates as commands. The exit code is the verdict, in shadow too.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use command::Network;
use command::guard::Paths;
use command::output::{Output, Plain};
use diagnostics::Outcome;
use diagnostics::format::json::write_line;
use diagnostics::wording::escape_controls;
use serde::Serialize;
use serde_json::Value;

use crate::config::Phase;
use crate::gates::{Call, Quarantined, Verdict};
use crate::{Error, Guard, Versioned, sources};

#[derive(Debug, Args)]
struct Gate {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    output: Output<Plain>,
}

impl Gate {
    /// `passed` picks what went through the gate, which people are shown too.
    fn run<T: Serialize>(
        &self,
        out: &mut dyn Write,
        judge: impl FnOnce(&Guard) -> Result<Verdict<T>, Error>,
        passed: impl Fn(&T) -> Option<Value>,
    ) -> io::Result<Outcome> {
        let guard = Guard::open(&self.paths)?;
        let verdict = judge(&guard);
        super::send_alerts(&guard, &self.paths);
        let verdict = verdict?;
        self.output.emit(out, |format, sink| {
            if format == Plain::Json {
                return write_line(sink.out, &Versioned::of(&verdict));
            }
            let mode = if verdict.enforced { "enforce" } else { "shadow" };
            writeln!(sink.out, "{} ({mode})", if verdict.allowed { "ALLOWED" } else { "DENIED" })?;
            verdict.reasons.iter().try_for_each(|reason| {
                writeln!(sink.out, "- {}: {}", reason.id, escape_controls(&reason.message))
            })?;
            passed(&verdict.more).map_or(Ok(()), |value| write_line(sink.out, &value))
        })?;
        Ok(Outcome::of(verdict.allowed))
    }
}

fn unread(source: &Path) -> impl Fn(sources::SourceError) -> io::Error {
    move |why| {
        io::Error::other(format!("{}: {}", sources::shown(source).display(), Error::from(why)))
    }
}

#[derive(Debug, Args)]
pub(super) struct Tool {
    /// The tool's name, as the agent's host gives it
    tool: String,
    /// The phase to judge it in, unless the phase is locked [default: the one that was last set]
    #[arg(long, value_enum)]
    phase: Option<Phase>,
    #[command(flatten)]
    gate: Gate,
}

impl Tool {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let call = Call { tool: self.tool, phase: self.phase, input: Value::Null };
        self.gate.run(out, |guard| guard.check_tool(&call), |_| None)
    }
}

#[derive(Debug, Args)]
pub(super) struct Memory {
    /// JSON with kind, source_url, fields and injection_suspected, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    gate: Gate,
}

impl Memory {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        self.gate.output.refuse_to_overwrite(std::slice::from_ref(&self.file))?;
        let write = crate::parse(&sources::bytes(&self.file).map_err(unread(&self.file))?)?;
        self.gate.run(out, |guard| guard.gate_memory(&write), |more| more.fields.clone())
    }
}

#[derive(Debug, Args)]
pub(super) struct Quarantine {
    /// A schema that the settings name, or the built-in `summary`
    schema: String,
    /// A file, a URL, or - for standard input
    #[arg(default_value = "-")]
    source: PathBuf,
    /// With no extractor configured, the JSON to validate [default: the source itself]
    #[arg(long, value_name = "FILE")]
    extraction: Option<PathBuf>,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    gate: Gate,
}

impl Quarantine {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        self.gate.output.refuse_to_overwrite(&Vec::from_iter(
            self.extraction.iter().chain([&self.source]).cloned(),
        ))?;
        let (content, digest) = sources::read(&self.source, self.network.reach(), None)
            .map_err(unread(&self.source))?;
        let own = |file: &PathBuf| {
            Ok::<_, io::Error>(crate::parse(&sources::bytes(file).map_err(unread(file))?)?)
        };
        let (extraction, source) =
            (self.extraction.as_ref().map(own).transpose()?, sources::shown(&self.source));
        let request = Quarantined {
            schema_name: &self.schema,
            content: &content,
            digest: &digest,
            source: &source.to_string_lossy(),
            extraction,
        };
        self.gate.run(out, |guard| guard.quarantine(request), |more| {
            more.extraction.as_ref().map(|fields| serde_json::json!({"fields": fields, "injection_suspected": more.injection_suspected}))
        })
    }
}
