//! `verify-claim`

use std::io::{self, Write};

use clap::Parser;
use observe::Observation;
use record::check::Check;
use verdict::Outcome;
use verdict::format::json;

use crate::Program;

/// Runs one check, and prints what it saw as one line of JSON
#[derive(Debug, Parser)]
#[command(name = "verify-claim", version, arg_required_else_help = false)]
#[command(after_help = "Exit codes: 0 FOUND, 1 NOT_FOUND, 2 ERROR. ERROR does not mean absent.")]
pub struct VerifyClaim {
    #[command(subcommand)]
    check: Check,
}

impl Program for VerifyClaim {
    fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let observation = observe::run(&self.check);
        json::write_line(out, &observation.to_json())?;
        Ok(observation.outcome)
    }

    fn refuse(why: &str, out: &mut dyn Write) -> io::Result<()> {
        let why = why.split_whitespace().collect::<Vec<_>>().join(" ");
        json::write_line(out, &Observation::not_run(why).to_json())
    }
}
