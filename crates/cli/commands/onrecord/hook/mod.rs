//! `onrecord hook`. It uses its host's exit codes, and not ours. A block is JSON with exit code 0.
//! Exit code 1 means that the hook failed, after which the host carries on.

mod event;
mod message;
mod tools;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use clap::{Args, ValueEnum};
use command::Network;
use command::guard::{EventError, Paths, Stage, read_event};
use diagnostics::Outcome;
use diagnostics::format::json::write_line;
use diagnostics::wording::escape_controls;
use evidence::Workspace;
use gate::turn::{self, Review};
use serde_json::json;
use time::OffsetDateTime;

use self::event::{Event, Turn};

/// A program that runs an agent, and calls hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Host {
    /// Hermes
    Hermes,
    /// Claude Code
    Claude,
    /// Codex
    Codex,
    /// Gemini CLI
    Gemini,
}

#[derive(Debug, Args)]
#[command(
    after_help = "Reads the host's event from standard input. `onrecord plugin install` sets it up."
)]
pub(super) struct Hook {
    /// Who is calling
    #[arg(value_enum)]
    host: Host,
    /// Check answers in any folder, and not only where there is .evidence/
    #[arg(long)]
    everywhere: bool,
    /// After this long, say that nothing was checked. A host that times out first says nothing
    #[arg(long, value_name = "DURATION", default_value = "20s", value_parser = humantime::parse_duration)]
    timeout: Duration,
    #[command(flatten)]
    paths: Paths,
}

/// Why nothing was checked.
#[derive(Debug, thiserror::Error)]
enum Unreviewed {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it took over {}, which the hook's --timeout sets", humantime::format_duration(*.0))]
    TimedOut(Duration),
    #[error("{}", diagnostics::wording::INTERNAL_FAILURE)]
    Crashed,
}

impl Hook {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let (json, read) = read_event();
        let has_guard = || self.paths.is_configured();
        let ask = |stage| (stage, tools::ask(stage, &self.paths, &json, self.timeout));
        let (stage, verdict) = match read.and_then(|()| event::read(self.host, &json, has_guard)) {
            Ok(None) => return Ok(Outcome::Holds),
            Ok(Some(Event::Finish(turn))) => return self.finish(&turn, out),
            Ok(Some(Event::Tool(stage))) => ask(stage),
            Err(why) => match (event::stage_of_unparsed(&json).filter(|_| has_guard()), why) {
                (Some(stage @ Stage::Before), why @ EventError::OtherHost(..)) => {
                    (stage, tools::unanswered(stage, &self.paths, &why))
                }
                (Some(stage), _) => ask(stage),
                // Whether this is a retry is not known, and blocking every time would never end.
                (None, why) => {
                    let why = why.to_string();
                    writeln!(
                        io::stderr(),
                        "onrecord: nothing was checked: {}",
                        escape_controls(&why)
                    )?;
                    return Ok(Outcome::Fails);
                }
            },
        };
        tools::tell(self.host, stage, verdict, out)
    }

    fn finish(&self, turn: &Turn, out: &mut dyn Write) -> io::Result<Outcome> {
        let (has_records, reviewed) = match self.place(turn) {
            Ok(turn::Turn { edited, around: None, .. }) if edited.is_empty() => {
                return Ok(Outcome::Holds);
            }
            Ok(placed) => (
                placed.edited.iter().chain(&placed.around).any(Workspace::has_store),
                review(placed, self.timeout),
            ),
            Err(error) => (true, Err(error.into())),
        };
        let unchecked = |why: &Unreviewed| {
            let what = if has_records { "records" } else { "answer" };
            format!("onrecord: could not check the {what}: {}.", escape_controls(&why.to_string()))
        };
        let reason = match reviewed {
            Ok(review) if review.objections.is_empty() && turn.answer.is_none() => {
                let unseen =
                    "onrecord: the host did not pass on the answer, so that was not checked.";
                return self.tell_user(unseen, Outcome::Fails, out);
            }
            Ok(review) if review.objections.is_empty() && review.notices.is_empty() => {
                return Ok(Outcome::Holds);
            }
            Ok(review) if review.objections.is_empty() || turn.is_final => {
                return self.tell_user(&message::for_user(&review), Outcome::Holds, out);
            }
            Err(why) if turn.is_final || !has_records => {
                return self.tell_user(&unchecked(&why), Outcome::Fails, out);
            }
            Ok(review) => message::for_agent(&review.objections, &turn.cwd),
            Err(why) => {
                unchecked(&why)
                    + " Run `onrecord check` yourself, or say in your answer that they were not checked."
            }
        };
        let decision = if self.host == Host::Gemini { "deny" } else { "block" };
        write_line(out, &json!({"decision": decision, "reason": reason})).map(|()| Outcome::Holds)
    }

    /// Hermes shows the user nothing of a hook's. It logs this, as a warning if the hook fails, and
    /// our plugin puts it below the answer.
    fn tell_user(
        &self,
        message: &str,
        for_hermes: Outcome,
        out: &mut dyn Write,
    ) -> io::Result<Outcome> {
        match self.host {
            Host::Hermes => writeln!(io::stderr(), "{message}").map(|()| for_hermes),
            _ => write_line(out, &json!({"systemMessage": message})).map(|()| Outcome::Holds),
        }
    }

    /// Finds the roots in which files were edited, and that of the working folder. Hermes gives the
    /// folder in which it was started, which need not be where the agent works.
    fn place(&self, turn: &Turn) -> io::Result<turn::Turn> {
        let (mut edited, mut seen) = (Vec::new(), HashSet::new());
        let mut root_of = |path: &Path, needs_root: bool| -> io::Result<_> {
            let path = std::path::absolute(turn.cwd.join(path))?;
            let folder = path.ancestors().find(|above| above.is_dir()).unwrap_or(&path);
            let workspace = super::workspace_around(Network::default(), folder)?;
            let is_wanted = workspace.has_store()
                || (self.everywhere && (!needs_root || workspace.git.is_some()));
            Ok((is_wanted && seen.insert(workspace.root().to_owned())).then_some(workspace))
        };
        for path in &turn.changed {
            edited.extend(root_of(path, true)?);
        }
        let (answer, transcript) =
            (turn.answer.clone().unwrap_or_default(), turn.transcript.clone());
        Ok(turn::Turn { around: root_of(Path::new(""), false)?, edited, answer, transcript })
    }
}

/// On a thread of its own, so that neither a hang nor a crash passes in silence.
fn review(turn: turn::Turn, timeout: Duration) -> Result<Review, Unreviewed> {
    let (sender, result) = mpsc::channel();
    let work = move || sender.send(turn::review(&turn, OffsetDateTime::now_utc()));
    thread::Builder::new().stack_size(8 << 20).spawn(work)?;
    let result = result.recv_timeout(timeout);
    // A git that is still running must not outlive us.
    system::process::end_all();
    result.map_err(|error| match error {
        RecvTimeoutError::Timeout => Unreviewed::TimedOut(timeout),
        RecvTimeoutError::Disconnected => Unreviewed::Crashed,
    })
}
