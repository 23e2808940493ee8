//! `verify-claim`

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

use checks::{Check, Observation, Observer};
use clap::{Args, Parser};
use diagnostics::Outcome;
use diagnostics::format::json;

/// Runs one check, and prints what it saw as one line of JSON
#[derive(Debug, Parser)]
#[command(name = "verify-claim", version, arg_required_else_help = false)]
#[command(after_help = "Exit codes: 0 FOUND, 1 NOT_FOUND, 2 ERROR. ERROR does not mean absent.")]
pub struct VerifyClaim {
    #[command(flatten)]
    question: Question,
}

#[derive(Debug, Args)]
pub(super) struct Question {
    #[command(subcommand)]
    check: Check,
    /// Let a URL reach loopback, private and link-local addresses
    #[arg(long, global = true, display_order = 100)]
    allow_private: bool,
    /// Look at the files as they are in this revision
    #[arg(long, global = true, value_name = "REV", display_order = 101)]
    at: Option<String>,
}

impl Question {
    /// Answers any check. Only `onrecord` calls this.
    pub(super) fn answer(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let Some(rev) = &self.at else { return print(out, &self.observer().run(&self.check)) };
        let workspace = super::onrecord::workspace(command::Network::default())?;
        print(out, &evidence::verify(self.check, Some(rev), &workspace))
    }

    fn observer(&self) -> Observer {
        Observer::unconfined(command::Network { allow_private: self.allow_private }.reach())
    }
}

fn print(out: &mut dyn Write, observation: &Observation) -> io::Result<Outcome> {
    json::write_line(out, &observation.to_json()).map(|()| observation.outcome)
}

/// Passes the command line on to `onrecord`. Linking its parsers here would slow the start of every
/// check, and agents run many a turn.
fn hand_over() -> io::Result<Outcome> {
    let words = ["verify".into()].into_iter().chain(env::args_os().skip(1));
    system::sibling::hand_over("onrecord", words)
        .map_err(|why| io::Error::other(format!("this check needs onrecord, but {why}")))
}

impl VerifyClaim {
    pub fn main() -> ExitCode {
        command::frame(
            |out| command::parse_and_run(env::args_os().collect(), out, Self::run),
            Self::refuse,
        )
    }

    fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let Question { check, at, .. } = &self.question;
        let observation =
            at.is_none().then(|| check.observe_if_light(&self.question.observer())).flatten();
        observation.map_or_else(hand_over, |observation| print(out, &observation))
    }

    /// Its callers read JSON, whatever happens.
    pub(super) fn refuse(why: &str, out: &mut dyn Write) -> io::Result<()> {
        let why = text::collapse_spaces(why);
        json::write_line(out, &Observation::not_run(why).to_json())
    }
}
