//! Looking after a guard: its settings, canary, phase and alerts.

use std::io::{self, ErrorKind, Write};

use clap::Args;
use command::HOST_TIMEOUT_SECONDS;
use command::guard::Paths;
use command::output::{Output, Plain};
use diagnostics::Outcome;
use diagnostics::format::json::write_line;
use diagnostics::wording::escape_path;
use diagnostics::wording::{counted, escape_controls};
use serde_json::{Value, json};
use system::process::shell_words;
use time::OffsetDateTime;

use crate::config::{Phase, TEMPLATE};
use crate::notify::{self, Until};
use crate::store::{Backlog, Store};
use crate::{Guard, Versioned, alert};

/// How many of the latest alerts a summary lists.
const LATEST: u32 = 10;

pub(super) fn init(paths: &Paths, out: &mut dyn Write) -> io::Result<Outcome> {
    let (file, _) = paths
        .config_file()
        .ok_or_else(|| io::Error::other("no home folder is known: give --config"))?;
    let shown = escape_path(&file);
    match system::save::create(&file, TEMPLATE) {
        Ok(()) => writeln!(out, "Wrote {shown}, with every layer in shadow.")?,
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            writeln!(out, "{shown} exists, and was left as it is.")?
        }
        Err(error) => return Err(io::Error::other(format!("{shown}: {error}"))),
    }
    let (program, options) =
        (system::sibling::find("onrecord")?.to_string_lossy().into_owned(), super::options(paths)?);
    let hook = |host: &str| {
        Value::from(shell_words(
            &[vec![program.clone(), "hook".to_owned(), host.to_owned()], options.clone()].concat(),
        ))
    };
    writeln!(out, "\nFor Hermes, merge this into its config.yaml:\n\nhooks:")?;
    for event in ["pre_tool_call", "post_tool_call"] {
        writeln!(
            out,
            "  {event}:\n    - command: {}\n      timeout: {HOST_TIMEOUT_SECONDS}",
            hook("hermes")
        )?;
    }
    writeln!(out, "\n{}", command::guard::WHERE_HERMES_RUNS_NO_HOOKS)?;
    let entry = json!([{"hooks": [{"type": "command", "command": hook("claude"), "timeout": HOST_TIMEOUT_SECONDS}]}]);
    writeln!(
        out,
        "\nFor Claude Code, merge this into its settings.json:\n\n{}",
        json!({"hooks": {"PreToolUse": entry, "PostToolUse": entry, "PostToolUseFailure": entry}})
    )?;
    Ok(Outcome::Holds)
}

#[derive(Debug, Args)]
pub(super) struct Canary {
    /// Issue a new one. The last three stay live
    #[arg(long)]
    rotate: bool,
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    output: Output<Plain>,
}

impl Canary {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let canary = Store::open(&self.paths.state_folder()?)?
            .canary(self.rotate, OffsetDateTime::now_utc())?;
        self.output.emit(out, |format, sink| match format {
            Plain::Human => writeln!(sink.out, "{}", canary.token),
            Plain::Json => write_line(sink.out, &Versioned::of(&canary)),
        })?;
        Ok(Outcome::Holds)
    }
}

#[derive(Debug, Args)]
pub(super) struct SetPhase {
    /// The phase to enter. Without it, the present one is printed
    #[arg(value_enum)]
    phase: Option<Phase>,
    #[command(flatten)]
    paths: Paths,
}

impl SetPhase {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let guard = Guard::open(&self.paths)?;
        let is_locked = guard.phase()?.1.is_some();
        if let Some(phase) = self.phase.filter(|_| !is_locked) {
            guard.store.set_phase(phase, OffsetDateTime::now_utc())?;
        }
        print_phase(&guard, out).map(|()| Outcome::of(!is_locked || self.phase.is_none()))
    }
}

pub(super) fn unlock(paths: &Paths, out: &mut dyn Write) -> io::Result<Outcome> {
    let guard = Guard::open(paths)?;
    guard.store.unlock(OffsetDateTime::now_utc())?;
    print_phase(&guard, out).map(|()| Outcome::Holds)
}

fn print_phase(guard: &Guard, out: &mut dyn Write) -> io::Result<()> {
    match guard.phase()? {
        (phase, None) => writeln!(out, "{}", phase.name()),
        (phase, Some(alert)) => writeln!(
            out,
            "{}, locked by the alert {} until `onrecord guard unlock`",
            phase.name(),
            escape_controls(&alert)
        ),
    }
}

#[derive(Debug, Args)]
pub(super) struct Alerts {
    /// How far back to look, such as 1h, or from which time
    #[arg(long, value_name = "WHEN", default_value = "24h", value_parser = |text: &str| alert::since(text, OffsetDateTime::now_utc()))]
    since: OffsetDateTime,
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    output: Output<Plain>,
}

impl Alerts {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let folder = self.paths.state_folder()?;
        // A wrong folder must not read as a quiet night.
        let absent =
            || io::Error::other(format!("no guard has kept its state in {}", folder.display()));
        let store = Store::existing(&folder)?.ok_or_else(absent)?;
        let (summary, latest, backlog) =
            (store.summary(self.since)?, store.alerts(self.since, LATEST)?, store.backlog()?);
        let (since, locked_by) = (record::format_timestamp(self.since), store.phases()?.locked_by);
        self.output.emit(out, |format, sink| {
            if format == Plain::Json {
                let all = json!({"since": since, "summary": summary, "latest": latest, "deliveries": backlog, "locked_by": locked_by});
                return write_line(sink.out, &Versioned::of(all));
            }
            writeln!(sink.out, "{} since {since}; {}", counted(summary.total, "alert"), counted(summary.canary_leaks, "canary leak"))?;
            let severities = summary.by_severity.iter().rev().map(|(severity, count)| (severity.to_string(), *count)).collect();
            for (title, counts) in [("Severities", &severities), ("Sources", &summary.top_sources), ("Signs", &summary.top_signs)] {
                let counts: Vec<_> = counts.iter().map(|(name, count)| format!("{} ({count})", escape_controls(name))).collect();
                if !counts.is_empty() {
                    writeln!(sink.out, "{title}: {}", counts.join(", "))?;
                }
            }
            latest.iter().try_for_each(|alert| writeln!(sink.out, "- {} {}", escape_controls(&alert.at), alert.sentence()))?;
            locked_by.iter().try_for_each(|_| writeln!(sink.out, "The phase is locked to research."))?;
            print_backlog(&backlog, sink.out)
        })?;
        Ok(Outcome::Holds)
    }
}

pub(super) fn deliver(paths: &Paths, out: &mut dyn Write) -> io::Result<Outcome> {
    let guard = Guard::open(paths)?;
    notify::deliver(&guard, Until::Idle)?;
    let backlog = guard.store.backlog()?;
    print_backlog(&backlog, out)
        .map(|()| if backlog.waiting == 0 { Outcome::Holds } else { Outcome::Error })
}

fn print_backlog(
    Backlog { waiting, given_up, last_error }: &Backlog,
    out: &mut dyn Write,
) -> io::Result<()> {
    if waiting + given_up == 0 {
        return Ok(());
    }
    let why =
        last_error.as_ref().map_or(String::new(), |error| format!("; {}", escape_controls(error)));
    writeln!(out, "Deliveries: {waiting} waiting, {given_up} given up{why}")
}
