//! `onrecord`

mod audit;
mod batch;
mod check;
mod completions;
pub(super) mod explain;
mod hook;
mod init;
mod installing;
mod plugin;
mod read;
mod receipts;
mod reorder;
mod skill;
mod write;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use command::Network;
use command::output::Format;
use diagnostics::Outcome;
use diagnostics::format::template::Markup;
use evidence::Workspace;

use self::check::View;
use super::verify_claim::{Question, VerifyClaim};
use crate::{products, schemas};

/// Checks what documents and AI agents say about your repository. Start with `onrecord audit`
#[derive(Debug, Parser)]
#[command(name = "onrecord", version, arg_required_else_help = false, after_help = super::EXIT_CODES)]
pub struct Onrecord {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
// Only the arguments of the command that is named get built, which keeps start-up short.
#[command(defer = true)]
enum Command {
    /// Checks documents against the repository, or an agent's answer against its transcript. Needs no set-up
    Audit(audit::Audit),
    /// Runs one check, and prints what it saw as one line of JSON, as verify-claim does
    Verify(Question),
    /// Runs a check, and writes the record of a claim
    Add(write::Add),
    /// Runs each record's checks again, and fails if a claim no longer holds
    Check(check::Check),
    /// Checks as `check` does, and prints the claims for a reviewer
    Report(check::Check),
    /// Adds evidence for a claim
    Support(write::Support),
    /// Adds evidence against a claim
    Dispute(write::Attach),
    /// Records a search for counter-evidence, which disputes the claim if it ever hits
    Falsify(write::Attach),
    /// Runs a record's checks again, and marks the evidence that no longer holds as superseded
    Refresh(write::Refresh),
    /// Updates a fact: a new claim and check under the same id, with the old as history
    Revise(write::Revise),
    /// Withdraws a claim, and keeps its record
    Retract(write::Retract),
    /// Lists the records, without checking them
    List(read::List),
    /// Prints one record, without checking it
    Show(read::Show),
    /// Writes a commented policy, and the file that turns the gate on in CI
    Init(init::Init),
    /// Screens untrusted sources for orders, and gates what an agent may do and remember
    Guard,
    /// Holds a model's reading of a financial document to its contract, and to the document
    Extraction,
    /// Keeps sources and assertions behind walls, with review, context packs, retention and an audit log
    Ledger,
    /// Writes sourced, dated briefs on organisations, and on people in their professional capacity
    Dossier,
    /// Sets up the skill, the hooks and the MCP tools for Hermes or Claude Code, in one step
    #[command(subcommand)]
    Plugin(plugin::Plugin),
    /// Installs the skill for an agent, and checks or locks any skill
    #[command(subcommand)]
    Skill(skill::Skill),
    /// Checks an agent's answer and guards its tool calls. The agent's host runs this
    Hook(hook::Hook),
    /// Serves audit, verify, add, check, explain and dossiers over the Model Context Protocol, on standard input and output
    Mcp,
    /// Fetches a local model, and asks it whether evidence bears out a claim
    Model,
    /// Prints a script for tab completion in a shell
    Completions {
        /// The shell that is to load the script
        shell: clap_complete::Shell,
    },
    /// Gives a rule's reason and remedy, or lists every rule
    Explain {
        /// The id in brackets at the end of a finding
        rule: Option<String>,
    },
}

impl Onrecord {
    pub fn main() -> ExitCode {
        let work = |out: &mut dyn Write| {
            // Before parsing, since a product's words are its own.
            if products::is_named() {
                return products::hand_over();
            }
            let mut words = Vec::from_iter(std::env::args_os());
            reorder::for_clap(&Self::command(), &mut words);
            command::parse_and_run(words, out, Self::run)
        };
        let is_verify = std::env::args_os().nth(1).is_some_and(|word| word == "verify");
        let refuse = if is_verify { VerifyClaim::refuse } else { command::print_error };
        crate::as_document_reader().unwrap_or_else(|| command::frame(work, refuse))
    }

    fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        match self.command {
            Command::Audit(audit) => audit.run(out),
            Command::Add(add) => add.run(out),
            Command::Check(check) => check.run(View::Findings(Format::Human), out),
            Command::Report(check) => check.run(View::Page(Markup::Markdown), out),
            Command::Init(init) => init.run(out),
            Command::Plugin(plugin) => plugin.run(out),
            Command::Skill(skill) => skill.run(out),
            Command::Hook(hook) => hook.run(out),
            Command::Guard
            | Command::Extraction
            | Command::Ledger
            | Command::Dossier
            | Command::Mcp
            | Command::Model => products::hand_over(),
            Command::Completions { shell } => completions::print(shell, out),
            Command::Support(support) => support.run(out),
            Command::Dispute(attach) => attach.run(evidence::Role::Dispute, out),
            Command::Falsify(attach) => attach.run(evidence::Role::Falsifier, out),
            Command::Refresh(refresh) => refresh.run(out),
            Command::Revise(revise) => revise.run(out),
            Command::Retract(retract) => retract.run(out),
            Command::List(list) => list.run(out),
            Command::Show(show) => show.run(out),
            Command::Explain { rule } => {
                explain::explain(rule.as_deref(), out).map(|()| Outcome::Holds)
            }
            Command::Verify(question) => question.answer(out),
        }
    }
}

fn workspace_around(network: Network, folder: &Path) -> io::Result<Workspace> {
    Ok(Workspace::around(folder, network.reach(), gate::contract(schemas::RECORD))?)
}

pub(super) fn workspace(network: Network) -> io::Result<Workspace> {
    workspace_around(network, Path::new("."))
}
