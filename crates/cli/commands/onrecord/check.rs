//! `onrecord check` and `onrecord report`, which differ only in what they print by default.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use command::args::timestamp;
use command::output::{Format, Labels, Output};
use command::{Bar, Network};
use diagnostics::Outcome;
use diagnostics::format::summary;
use diagnostics::format::template::Markup;
use evidence::Workspace;
use evidence::entail::EntailOptions;
use gate::{AuditOptions, Checked, Options};
use time::OffsetDateTime;

#[derive(Debug, Args)]
pub(super) struct Check {
    /// A record's file or id, a JSON Lines file, a folder, or Markdown that cites records [default: .evidence/ in the root]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also judge what was done to the records since the merge base with this revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Fail on warnings, and on what was not re-checked
    #[arg(long)]
    strict: bool,
    /// Fetch web sources again, instead of trusting their snapshots
    #[arg(long)]
    refetch: bool,
    /// Also audit the documents that git tracks, as `onrecord audit` does. There need then be no records
    #[arg(long)]
    audit: bool,
    /// With --audit, audit this text too, such as a pull request's description
    #[arg(long, value_name = "FILE", requires = "audit")]
    description: Option<PathBuf>,
    /// Check as if this were the time
    #[arg(long, value_name = "RFC3339", value_parser = timestamp)]
    now: Option<OffsetDateTime>,
    #[command(flatten)]
    entail: EntailOptions,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    output: Output<View>,
}

/// The findings in any format, or the page for a reviewer.
#[derive(Clone, Copy, Debug)]
pub(super) enum View {
    Findings(Format),
    Page(Markup),
}

impl Default for View {
    fn default() -> Self {
        Self::Findings(Format::default())
    }
}

impl ValueEnum for View {
    fn value_variants<'a>() -> &'a [Self] {
        use Format::{Github, Human, Json, Junit, Sarif};
        use View::{Findings, Page};
        &[
            Findings(Human),
            Findings(Json),
            Findings(Github),
            Findings(Sarif),
            Findings(Junit),
            Page(Markup::Markdown),
            Page(Markup::Html),
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Findings(format) => format.to_possible_value(),
            Self::Page(Markup::Markdown) => Some(
                PossibleValue::new("markdown")
                    .help("The claims, for a reviewer; the default of `report`"),
            ),
            Self::Page(Markup::Html) => {
                Some(PossibleValue::new("html").help("The same, as one page with a filter"))
            }
        }
    }
}

impl Check {
    pub(super) fn run(self, default: View, out: &mut dyn Write) -> io::Result<Outcome> {
        let Self { paths, base, strict, refetch, audit, description, now, entail, network, output } =
            self;
        let workspace = super::workspace_around(network, &gate::folder_of(&paths)?)?;
        let documents =
            Vec::from_iter([workspace.root().to_owned()].into_iter().chain(description));
        output.refuse_to_overwrite(&[&paths[..], &documents].concat())?;
        let audit = audit.then(|| AuditOptions {
            paths: documents,
            with_records: true,
            ..AuditOptions::default()
        });
        let now = now.unwrap_or_else(OffsetDateTime::now_utc);
        let options = Options { paths, now, strict, refetch, entail, base, page: false, audit };
        run("onrecord check", options, &workspace, &output.or(default), out)
    }
}

/// Composes the page too, if `output` asks for it.
pub(super) fn run(
    tool: &'static str,
    options: Options,
    workspace: &Workspace,
    output: &Output<View>,
    out: &mut dyn Write,
) -> io::Result<Outcome> {
    let page = output.formats().any(|view| matches!(view, View::Page(_)));
    let Checked { report, page } =
        gate::check(workspace, &Options { page, ..options }, &Bar::of("checks"));
    output.refuse_to_overwrite(&Vec::from_iter(
        report.files().iter().map(|it| workspace.root().join(it)),
    ))?;
    let labels = Labels { tool, verdict: None, counts: Some(summary::rechecked) };
    output.emit(out, |view, sink| match view {
        View::Findings(format) => format.write(sink, &labels, &report, workspace.root()),
        View::Page(markup) => page.iter().try_for_each(|page| {
            sink.out.write_all(page.render(markup).map_err(io::Error::other)?.as_bytes())
        }),
    })?;
    Ok(report.outcome())
}
