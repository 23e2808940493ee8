//! `onrecord audit`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use command::Network;
use command::output::{Format, Labels, Output};
use diagnostics::Outcome;
use diagnostics::format::summary;
use evidence::entail::EntailOptions;
use gate::{AuditOptions, Options, transcripts};
use time::OffsetDateTime;

use super::check::{self, View};

#[derive(Debug, Args)]
pub(super) struct Audit {
    /// A document, a folder of them, or - for standard input [default: the documents that git tracks, but for changelogs, vendored files and fixtures]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Hold an agent's last answer to what its tools did. Takes transcripts of Claude Code, Codex, Gemini CLI or Hermes, chat messages, ATIF, or folders of them
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["paths", "base", "fix", "record", "refetch", "entail"])]
    transcript: Vec<PathBuf>,
    /// With --transcript, judge every answer
    #[arg(long, requires = "transcript")]
    all_turns: bool,
    /// Fail only on what was broken or added since the merge base with this revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Write the corrections that are certain, such as the new name of a file
    #[arg(long)]
    fix: bool,
    /// Write an evidence record for each statement that holds
    #[arg(long)]
    record: bool,
    /// Also ask the web about links, quotations from them, DOIs and arXiv ids
    #[arg(long)]
    refetch: bool,
    /// Fail on warnings
    #[arg(long)]
    strict: bool,
    /// Also list what was not checked, what is waived, and what failed at the base. For a transcript, what is backed
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    entail: EntailOptions,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    output: Output<View>,
}

impl Audit {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        if !self.transcript.is_empty() {
            return self.transcripts(out);
        }
        let Self {
            paths,
            base,
            fix,
            record,
            refetch,
            strict,
            verbose,
            entail,
            network,
            output,
            ..
        } = self;
        output.refuse_to_overwrite(&paths)?;
        let mut workspace = super::workspace_around(network, &gate::repository_of(&paths))?;
        // The checks of an audit start from the root, wherever it is run.
        workspace.here.clear();
        let audit =
            Some(AuditOptions { paths, text: None, with_records: false, verbose, fix, record });
        let now = OffsetDateTime::now_utc();
        let options =
            Options { paths: Vec::new(), now, strict, refetch, entail, base, page: false, audit };
        check::run(
            "onrecord audit",
            options,
            &workspace,
            &output.or(View::Findings(Format::Human)),
            out,
        )
    }

    fn transcripts(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let Self { transcript: paths, all_turns, strict, verbose, network, output, .. } = self;
        if output.formats().any(|view| matches!(view, View::Page(_))) {
            return Err(io::Error::other(
                "a transcript has no page for a reviewer; choose another format",
            ));
        }
        if paths.iter().any(|it| it.as_os_str() == "-") {
            return Err(io::Error::other("a transcript is read twice, so it must be a file"));
        }
        output.refuse_to_overwrite(&paths)?;
        let options = transcripts::Options {
            paths,
            all_turns,
            strict,
            verbose,
            now: OffsetDateTime::now_utc(),
        };
        let report = transcripts::audit(&super::workspace(network)?, &options);
        output.refuse_to_overwrite(report.files())?;
        let labels =
            Labels { tool: "onrecord audit", verdict: None, counts: Some(summary::claims) };
        output.emit(out, |view, sink| match view {
            View::Findings(format) => format.write(sink, &labels, &report, Path::new(".")),
            View::Page(_) => Ok(()),
        })?;
        Ok(report.outcome())
    }
}
