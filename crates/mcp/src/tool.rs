//! What a tool is, and what the server gives it to work with.

use std::io;
use std::path::Path;

use clap::{Args, Parser};
use command::{Answer, Network};
use evidence::Workspace;
use serde_json::Value;

use crate::arguments::Arguments;
use crate::server::Reply;

pub(crate) struct Tool {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) arguments: fn() -> Arguments,
    /// The text of the schema of [`Reply::json`].
    pub(crate) output: fn(&Embedded) -> Option<&'static str>,
    /// It neither writes nor runs a command.
    pub(crate) is_read_only: bool,
    pub(crate) run: fn(&Arguments, &Value, Services<'_>) -> io::Result<Reply>,
}

impl From<Answer> for Reply {
    fn from(answer: Answer) -> Self {
        Self { text: answer.text().into_bytes(), json: Some(answer.json) }
    }
}

/// What the binary carries: the text of each schema, and the rules.
#[derive(Debug)]
pub struct Embedded {
    pub record: &'static str,
    pub observation: &'static str,
    pub receipt: &'static str,
    pub report: &'static str,
    pub ledger_reply: &'static str,
    pub dossier_reply: &'static str,
    /// Explains one rule, or lists them all.
    pub explain: fn(Option<&str>, &mut dyn io::Write) -> io::Result<()>,
}

impl Embedded {
    pub(crate) fn workspace(&self, network: Network, folder: &Path) -> io::Result<Workspace> {
        Ok(Workspace::around(folder, network.reach(), gate::contract(self.record))?)
    }
}

/// What the server was started with.
#[derive(Clone, Copy)]
pub(crate) struct Services<'s> {
    pub(crate) embedded: &'s Embedded,
    pub(crate) network: Network,
    pub(crate) ledger: Option<&'s ledger::Client>,
    pub(crate) dossiers: &'s dossier::Paths,
}

impl Services<'_> {
    pub(crate) fn workspace(&self) -> io::Result<Workspace> {
        self.embedded.workspace(self.network, Path::new("."))
    }
}

#[derive(Parser)]
pub(crate) struct CommandLine<A: Args> {
    #[command(flatten)]
    arguments: A,
}

pub(crate) fn parse<A: Args>(arguments: &Arguments, given: &Value) -> io::Result<A> {
    arguments.parse::<CommandLine<A>>(given).map(|line| line.arguments).map_err(io::Error::other)
}
