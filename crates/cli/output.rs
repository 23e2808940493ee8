//! Prints a checker's report: the verdict line, then the problems.

use std::io::{self, IsTerminal, Write};

use clap::{Args, ValueEnum};
use verdict::format::{diagnostic, json, line};
use verdict::words::counted;
use verdict::{Finding, Level, Outcome, Report, Standing};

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

/// The fixed words of one checker, which callers match.
pub(crate) struct Wording {
    pub(crate) tool: &'static str,
    pub(crate) subject: &'static str,
    pub(crate) pass: &'static str,
    /// The noun to end the report with counts of, if it has many subjects.
    pub(crate) count: Option<&'static str>,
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
    if report.outcome() == Outcome::Holds {
        writeln!(out, "{}: {}", wording.subject, wording.pass)?;
    } else if !failures.is_empty() {
        writeln!(out, "{}: FAIL", wording.subject)?;
    }
    print_findings(out, io::stdout().is_terminal(), "- ", &failures)?;
    if !errors.is_empty() {
        out.flush()?;
        let mut err = io::BufWriter::new(io::stderr());
        print_findings(&mut err, io::stderr().is_terminal(), "ERROR: ", &errors)?;
        err.flush()?;
    }
    let tally = report.tally();
    if let Some(noun) = wording.count.filter(|_| tally.total() > 0) {
        let total = counted(tally.total(), noun);
        writeln!(
            out,
            "{total}: {} valid, {} failing, {} not checked",
            tally.passed(),
            tally.of(Standing::Fails),
            tally.of(Standing::Error)
        )?;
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
