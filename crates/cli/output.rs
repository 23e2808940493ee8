//! Prints a checker's report: the verdict line, then the problems.

use std::io::{self, IsTerminal, Write};

use clap::{Args, ValueEnum};
use verdict::format::{diagnostic, json, line};
use verdict::words::counted;
use verdict::{Finding, Level, Outcome, Report, Standing, Tally};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// Diagnostics on a terminal, and one line for each problem elsewhere
    #[default]
    Human,
    /// One versioned JSON object
    Json,
}

#[derive(Debug, Args)]
pub(crate) struct Output {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
}

/// The formats of a command that gives no report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Plain {
    #[default]
    Human,
    Json,
}

/// The fixed words of one checker, which callers match.
pub(crate) struct Wording {
    pub(crate) tool: &'static str,
    /// What the first line is about, and what it says of a pass.
    pub(crate) verdict: Option<(&'static str, &'static str)>,
    /// The last line, if there are many subjects.
    pub(crate) counts: Option<fn(Tally) -> String>,
}

pub(crate) fn valid(tally: Tally) -> String {
    let (failing, unchecked) = (tally.of(Standing::Fails), tally.of(Standing::Error));
    format!(
        "{}: {} valid, {failing} failing, {unchecked} not checked",
        counted(tally.total(), "record"),
        tally.passed()
    )
}

pub(crate) fn rechecked(tally: Tally) -> String {
    let if_any = |standing, before: &str, after: &str| match tally.of(standing) {
        0 => String::new(),
        count => format!("{before}{count} {after}"),
    };
    [
        format!("{}: {} re-checked and holding", counted(tally.total(), "record"), tally.passed()),
        if_any(Standing::Moved, " (", "moved)"),
        format!(
            ", {} failing, {} not re-checked",
            tally.of(Standing::Fails),
            tally.of(Standing::NotRechecked)
        ),
        if_any(Standing::Error, ", ", "could not be checked"),
        if_any(Standing::Waived, ", ", "waived"),
        if_any(Standing::Retracted, ", ", "retracted"),
    ]
    .concat()
}

impl Output {
    pub(crate) fn print(
        &self,
        out: &mut dyn Write,
        wording: &Wording,
        report: &Report,
    ) -> io::Result<Outcome> {
        match self.format {
            Format::Json => json::write_report(out, wording.tool, report)?,
            Format::Human => print_for_people(out, wording, report)?,
        }
        Ok(report.outcome())
    }
}

/// What failed goes to stdout under the verdict. What could not be checked goes to stderr, and
/// earns no verdict by itself.
fn print_for_people(out: &mut dyn Write, wording: &Wording, report: &Report) -> io::Result<()> {
    let is_failure = |finding: &&Finding| finding.level() != Level::Error;
    let (failures, errors): (Vec<_>, Vec<_>) = report.findings().into_iter().partition(is_failure);
    match wording.verdict {
        Some((subject, pass)) if report.outcome() == Outcome::Holds => {
            writeln!(out, "{subject}: {pass}")?
        }
        Some((subject, _)) if !failures.is_empty() => writeln!(out, "{subject}: FAIL")?,
        _ => {}
    }
    print_findings(out, io::stdout().is_terminal(), "- ", &failures)?;
    if !errors.is_empty() {
        out.flush()?;
        let mut err = io::BufWriter::new(io::stderr());
        print_findings(&mut err, io::stderr().is_terminal(), "ERROR: ", &errors)?;
        err.flush()?;
    }
    if let Some(counts) = wording.counts.filter(|_| report.tally().total() > 0) {
        writeln!(out, "{}", counts(report.tally()))?;
    }
    Ok(())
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
