//! `liveness-check`

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use clap::Parser;
use command::output::{Format, Labels, Output};
use diagnostics::format::line;
use diagnostics::wording::escape_controls;
use diagnostics::wording::escape_path;
use diagnostics::{Outcome, Report};
use skill::liveness::{self, Line, Section};

use super::check_skill::Root;

/// Checks that the installed skill is there, and that its helper scripts really work
#[derive(Debug, Parser)]
#[command(name = "liveness-check", version, after_help = super::EXIT_CODES)]
pub struct LivenessCheck {
    #[command(flatten)]
    root: Root,
    /// How long one run of a helper may take
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    output: Output<Format>,
}

impl LivenessCheck {
    pub fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let root = self.root.path()?;
        let sections = liveness::check(&root, skill::hermes_home().as_deref(), self.timeout);
        let lines = sections.iter().flat_map(|section| &section.lines);
        let report = Report::of(
            lines
                .filter_map(|line| {
                    if let Line::Fail(finding) = line { Some(finding.clone()) } else { None }
                })
                .collect(),
        );
        let verdict = if report.outcome() == Outcome::Holds { "PASS" } else { "FAIL" };
        let labels = Labels { tool: "liveness-check", verdict: None, counts: None };
        self.output.emit(out, |format, sink| match format {
            Format::Human => {
                print_sections(sink.out, &root, &sections)?;
                writeln!(sink.out, "\n==== end liveness check: {verdict} ====")
            }
            _ => format.write(sink, &labels, &report, Path::new(".")),
        })?;
        Ok(report.outcome())
    }
}

fn print_sections(out: &mut dyn Write, root: &Path, sections: &[Section]) -> io::Result<()> {
    writeln!(out, "==== liveness of {} ====", escape_path(root))?;
    for section in sections {
        writeln!(out, "\n{}", section.title)?;
        for line in &section.lines {
            match line {
                Line::Ok(text) => writeln!(out, "  [OK] {}", escape_controls(text)),
                Line::Fail(finding) => writeln!(out, "  [FAIL] {}", line::render(finding)),
                Line::Info(text) => writeln!(out, "  [INFO] {}", escape_controls(text)),
                Line::Unknown(text) => writeln!(out, "  [UNKNOWN] {text}"),
            }?;
        }
    }
    Ok(())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number")
}
