//! `onrecord`

use std::io::{self, Write};

use clap::{Parser, Subcommand};
use verdict::words::quoted;
use verdict::{Outcome, Rule};

use super::verify_claim::Question;
use crate::{Program, catalogue};

/// Makes an AI agent's claims checkable
#[derive(Debug, Parser)]
#[command(name = "onrecord", version, arg_required_else_help = false, after_help = super::EXIT_CODES)]
pub struct Onrecord {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Gives a rule's reason and remedy, or lists every rule
    Explain {
        /// The id in brackets at the end of a finding
        rule: Option<String>,
    },
    /// The checks that `verify-claim` hands over. No stable interface
    #[command(hide = true)]
    InternalVerify(Question),
    /// Reads a PDF from standard input. No stable interface
    #[command(hide = true)]
    InternalPdf,
}

impl Program for Onrecord {
    fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        match self.command {
            Command::Explain { rule: Some(id) } => explain(out, &id)?,
            Command::Explain { rule: None } => list(out)?,
            Command::InternalVerify(question) => return question.answer(out),
            Command::InternalPdf => observe::serve_pdf(io::stdin(), out)?,
        }
        Ok(Outcome::Holds)
    }
}

fn explain(out: &mut dyn Write, id: &str) -> io::Result<()> {
    let id = id.trim_matches(['[', ']']);
    match catalogue::rules().min_by_key(|rule| strsim::osa_distance(rule.id, id)) {
        Some(Rule { id: found, level, summary, reason, remedy }) if *found == id => {
            writeln!(out, "{id} ({})\n{summary}\n\nWhy: {reason}\nRemedy: {remedy}", level.effect())
        }
        nearest => {
            let nearest = nearest.map_or("", |rule| rule.id);
            Err(io::Error::other(format!(
                "there is no rule {}; the nearest is {nearest}",
                quoted(id)
            )))
        }
    }
}

fn list(out: &mut dyn Write) -> io::Result<()> {
    let width = catalogue::rules().map(|rule| rule.id.len()).max().unwrap_or_default();
    for group in catalogue::groups() {
        writeln!(out, "{}:", group.title)?;
        for rule in group.rules {
            writeln!(out, "  {:width$}  {}", rule.id, rule.summary)?;
        }
    }
    Ok(())
}
