//! `onrecord ledger`

mod ingest;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};
use command::Answer;
use command::output::Plain;
use diagnostics::Outcome;
use diagnostics::rule::MALFORMED_INPUT;
use system::process::GracefulShutdown;
use url::Url;

use self::ingest::Ingest;
use crate::actions::LONGEST_ACTION;
use crate::assertions::Proposal;
use crate::client::settled;
use crate::render::{Created, Render};
use crate::service::Serve;
use crate::{Client, Content, Id, Ledger, Location, Name, Remote, calls, pack};

/// Keeps sources and assertions behind walls, with review, context packs, retention and an audit log
#[derive(Debug, Parser)]
#[command(name = "onrecord-ledger", bin_name = "onrecord ledger", version)]
pub struct Cli {
    /// The ledger: a file, or a postgres:// URL. Whoever can open it can read all of it
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Who acts, with --db. It is taken on trust
    #[arg(long = "as", value_name = "ACTOR")]
    actor: Option<Name>,
    /// Ask this server instead, as the actor of the token in $ONRECORD_LEDGER_TOKEN
    #[arg(long, value_name = "URL", conflicts_with_all = ["db", "actor"])]
    server: Option<Url>,
    /// How to print the result. The exit code is the same in each
    #[arg(long, value_enum, default_value_t, global = true, display_order = 100)]
    format: Plain,
    #[command(subcommand)]
    command: Command,
}

/// The text of each schema that the ledger has a use for.
#[derive(Clone, Copy, Debug)]
pub struct Schemas {
    /// Of a line of `assert-all`.
    pub batch: &'static str,
    pub reply: &'static str,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Makes a ledger, with the actor as its administrator
    Init,
    Serve(Serve),
    Whoami(calls::Whoami),
    Grant(calls::Grant),
    Revoke(calls::Revoke),
    Grants(calls::Grants),
    /// Adds, removes and lists administrators
    #[command(subcommand)]
    Admin(Admin),
    /// Makes, revokes and lists the tokens for the server
    #[command(subcommand)]
    Token(Token),
    Ingest(Ingest),
    Promote(calls::Promote),
    Sources(calls::Sources),
    /// Writes the bytes of a source to a new file
    Save {
        /// The source's id
        source: Id,
        /// The file to write, which must not exist
        file: PathBuf,
    },
    Assert(Proposal),
    /// Adds an assertion for each line of a JSON Lines file, or none
    AssertAll {
        /// Or - for standard input
        file: PathBuf,
    },
    Supersede(calls::Supersede),
    CarryForward(calls::CarryForward),
    Review(calls::Review),
    Queue(calls::Queue),
    History(calls::History),
    Context(calls::Context),
    Show(calls::Show),
    Pack(pack::Request),
    VerifyPack(calls::VerifyPack),
    /// Decides whether an action may be done
    #[command(subcommand)]
    Action(Action),
    Hold(calls::Hold),
    Retain(calls::Retain),
    Delete(calls::Delete),
    Expire(calls::Expire),
    Audit(calls::Audit),
    /// Writes everything to a new file, as JSON Lines
    Export {
        /// The file to write, which must not exist
        file: PathBuf,
    },
    /// Makes the ledger from an export
    Import {
        /// A file that `export` wrote
        file: PathBuf,
    },
}

#[derive(Debug, Subcommand)]
enum Admin {
    Add(calls::AddAdministrator),
    Remove(calls::RemoveAdministrator),
    List(calls::Administrators),
}

#[derive(Debug, Subcommand)]
enum Token {
    Create(calls::CreateToken),
    Revoke(calls::RevokeToken),
    List(calls::Tokens),
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Asks for an action, on the strength of a pack
    Propose {
        /// All that will be done, or - for standard input
        action: String,
        /// The id of the pack that it rests on
        #[arg(long, value_name = "ID")]
        pack: Id,
    },
    Approve(calls::Approve),
    /// Checks everything again, and uses the approval up. Act only on exit 0
    Authorize {
        /// The action's id
        id: Id,
        /// What is about to be done, or - for standard input
        action: String,
    },
    List(calls::Actions),
}

/// Which ledger, and as whom.
struct Target {
    location: Option<Location>,
    actor: Option<Name>,
    server: Option<Url>,
}

impl Cli {
    pub fn run(self, schemas: Schemas, out: &mut dyn Write) -> io::Result<Outcome> {
        let Self { db, actor, server, format, command } = self;
        let target = Target { location: db.as_deref().map(Location::of), actor, server };
        command
            .answer(&target, schemas)
            .unwrap_or_else(|why| Answer::error(&why))
            .print(format, out)
    }
}

impl Target {
    fn location(&self) -> io::Result<&Location> {
        let advice = match self.server {
            Some(_) => "a server cannot do this; give --db",
            None => "say which ledger, with --db FILE or --server URL",
        };
        self.location.as_ref().ok_or_else(|| io::Error::other(advice))
    }

    fn actor(&self) -> io::Result<&Name> {
        self.actor.as_ref().ok_or_else(|| io::Error::other("say who acts, with --as ACTOR"))
    }

    fn client(&self) -> io::Result<Client> {
        match &self.server {
            Some(url) => Remote::new(url.clone()).map(Client::Remote),
            None => Ledger::open(self.location()?, self.actor()?.clone())
                .map(Client::Local)
                .map_err(io::Error::other),
        }
    }

    fn call(&self, call: impl calls::Call) -> io::Result<Answer> {
        self.client()?.call(call)
    }
}

impl Command {
    fn answer(self, target: &Target, schemas: Schemas) -> io::Result<Answer> {
        // A transfer that is interrupted must live to remove its draft.
        let is_transfer =
            matches!(self, Self::Import { .. } | Self::Export { .. }) && target.server.is_none();
        let _shutdown = is_transfer.then(GracefulShutdown::start).transpose()?;
        match self {
            Self::Init => settled(
                Ledger::init(target.location()?, target.actor()?)
                    .and_then(|id| Created { id }.answer()),
            ),
            Self::Import { file } => settled(
                Ledger::import(target.location()?, target.actor()?, &file)
                    .and_then(|it| it.answer()),
            ),
            Self::Serve(serve) => {
                serve.run(target.location()?.clone(), schemas.reply)?;
                Ok(Answer::new(Outcome::Holds, serde_json::json!({}), Vec::new()))
            }
            Self::Export { file } => target.client()?.export(&file),
            Self::Save { source, file } => target.client()?.save(source, &file),
            Self::Ingest(ingest) => {
                ingest.run(&target.client()?, target.location.as_ref().and_then(Location::file))
            }
            Self::AssertAll { file } => {
                target.call(calls::AssertAll { assertions: proposals(&file, schemas.batch)? })
            }
            Self::Action(Action::Propose { action, pack }) => {
                target.call(calls::Propose { action: given(action)?, pack })
            }
            Self::Action(Action::Authorize { id, action }) => {
                target.call(calls::Authorize { id, action: given(action)? })
            }
            Self::Action(Action::Approve(it)) => target.call(it),
            Self::Action(Action::List(it)) => target.call(it),
            Self::Admin(Admin::Add(it)) => target.call(it),
            Self::Admin(Admin::Remove(it)) => target.call(it),
            Self::Admin(Admin::List(it)) => target.call(it),
            Self::Token(Token::Create(it)) => target.call(it),
            Self::Token(Token::Revoke(it)) => target.call(it),
            Self::Token(Token::List(it)) => target.call(it),
            Self::Whoami(it) => target.call(it),
            Self::Grant(it) => target.call(it),
            Self::Revoke(it) => target.call(it),
            Self::Grants(it) => target.call(it),
            Self::Promote(it) => target.call(it),
            Self::Sources(it) => target.call(it),
            Self::Assert(it) => target.call(it),
            Self::Supersede(it) => target.call(it),
            Self::CarryForward(it) => target.call(it),
            Self::Review(it) => target.call(it),
            Self::Queue(it) => target.call(it),
            Self::History(it) => target.call(it),
            Self::Context(it) => target.call(it),
            Self::Show(it) => target.call(it),
            Self::Pack(it) => target.call(it),
            Self::VerifyPack(it) => target.call(it),
            Self::Hold(it) => target.call(it),
            Self::Retain(it) => target.call(it),
            Self::Delete(it) => target.call(it),
            Self::Expire(it) => target.call(it),
            Self::Audit(it) => target.call(it),
        }
    }
}

fn proposals(file: &Path, schema: &str) -> io::Result<Vec<Proposal>> {
    command::json_lines::read(file, schema, |source, value| {
        serde_json::from_value(value).map_err(|why| {
            vec![source.finding(&MALFORMED_INPUT, 0..source.text.len(), why.to_string())]
        })
    })
}

/// To the byte, since that is what gets approved.
fn given(action: String) -> io::Result<Content> {
    if action != "-" {
        return Ok(Content(action.into()));
    }
    let mut bytes = Vec::new();
    io::stdin().take(LONGEST_ACTION as u64 + 1).read_to_end(&mut bytes).map(|_| Content(bytes))
}
