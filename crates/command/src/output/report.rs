//! Prints a report in each format.

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;

use diagnostics::format::{diagnostic, github, json, junit, line, sarif};
use diagnostics::{Finding, Level, Outcome, Report};

use super::{Output, Sink};
use crate::locate::Locator;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Diagnostics on a terminal, and one line for each problem elsewhere
    #[default]
    Human,
    /// One versioned JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML
    Junit,
}

/// The fixed words of one checker, which callers match.
#[derive(Debug)]
pub struct Labels {
    pub tool: &'static str,
    /// What the first line is about, and what it says of a pass.
    pub verdict: Option<(&'static str, &'static str)>,
    /// The last lines, if there are many subjects.
    pub counts: Option<fn(&Report) -> Vec<String>>,
}

impl Output<Format> {
    /// For a report whose paths are as the user typed them.
    pub fn print(
        &self,
        out: &mut dyn Write,
        labels: &Labels,
        report: &Report,
    ) -> io::Result<Outcome> {
        self.emit(out, |format, sink| format.write(sink, labels, report, Path::new(".")))
            .map(|()| report.outcome())
    }
}

impl Format {
    /// The report's paths start from `folder`.
    pub fn write(
        self,
        mut sink: Sink<'_>,
        labels: &Labels,
        report: &Report,
        folder: &Path,
    ) -> io::Result<()> {
        let locator = Locator::new(folder);
        let locate = &|file: &Path| locator.locate(file);
        match self {
            Self::Json => return json::write_report(sink.out, labels.tool, report),
            Self::Sarif => return sarif::write(sink.out, labels.tool, report, locate),
            Self::Junit => return junit::write(sink.out, labels.tool, report, locate),
            Self::Github => print_verdict(sink.out, labels, report)
                .and_then(|()| github::write(&mut sink.out, report, locate))?,
            Self::Human => print_for_people(&mut sink, labels, report)?,
        }
        labels
            .counts
            .iter()
            .flat_map(|counts| counts(report))
            .try_for_each(|line| writeln!(sink.out, "{line}"))
    }
}

/// What could not be checked earns no verdict by itself.
fn print_verdict(out: &mut dyn Write, labels: &Labels, report: &Report) -> io::Result<()> {
    let has_failure = || report.findings().iter().any(|finding| finding.level() == Level::Failure);
    match labels.verdict {
        Some((subject, pass)) if report.outcome() == Outcome::Holds => {
            writeln!(out, "{subject}: {pass}")
        }
        Some((subject, _)) if has_failure() => writeln!(out, "{subject}: FAIL"),
        _ => Ok(()),
    }
}

fn print_for_people(sink: &mut Sink<'_>, labels: &Labels, report: &Report) -> io::Result<()> {
    let (errors, others): (Vec<_>, Vec<_>) =
        report.findings().into_iter().partition(|finding| finding.level() == Level::Error);
    print_verdict(sink.out, labels, report)?;
    let is_terminal = sink.is_terminal();
    print_findings(sink.out, is_terminal, "- ", &others)?;
    if errors.is_empty() {
        Ok(())
    } else {
        sink.errors(|out, terminal| print_findings(out, terminal, "ERROR: ", &errors))
    }
}

fn print_findings(
    out: &mut dyn Write,
    terminal: bool,
    prefix: &str,
    findings: &[&Finding],
) -> io::Result<()> {
    findings.iter().try_for_each(|finding| {
        if terminal {
            write!(out, "\n{prefix}{}", diagnostic::render(finding))
        } else {
            writeln!(out, "{prefix}{}", line::render(finding))
        }
    })
}
