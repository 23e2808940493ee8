//! `onrecord ledger`. That nothing leaks across a wall is a property test of the crate.
//!
//! The tests run on PostgreSQL with `ONRECORD_TEST_POSTGRES`, and through a server with `ONRECORD_TEST_SERVER`.

mod actions;
mod assertions;
mod file;
mod intake;
mod mcp;
mod packs;
mod page;
mod postgres;
mod retention;
mod semantic;
mod server;
mod sources;

use std::collections::HashMap;
use std::ops::Deref;
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use serde_json::Value;
use testing::database::Database;

use crate::service::Service;
use crate::support::{Folder, Run};

const NOTICE: &str = "The Zephyrine hearing is set for 3 March 2027.\nThe fee is 400 euros.\n";
const HEARING: &str = "'The hearing is on 3 March 2027' --quote 'hearing is set for 3 March 2027'";
const FEE: &str = "'The fee is 400 euros' --quote 'fee is 400 euros'";
const DATE: &str = "--subject hearing --predicate date --value";

static REPLY: LazyLock<jsonschema::Validator> = LazyLock::new(|| {
    let schema = include_str!("../../../schema/ledger-reply.schema.json");
    jsonschema::validator_for(&serde_json::from_str(schema).unwrap()).unwrap()
});

/// A ledger in which `reviewer` and `agent` are behind the wall `north`, `other` behind `south`,
/// and `partner` reviews behind both.
struct Firm {
    server: Option<Service>,
    database: Option<Database>,
    folder: Folder,
    tokens: Mutex<HashMap<String, String>>,
}

impl Deref for Firm {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}

impl Firm {
    fn new() -> Self {
        let mut firm = Self::direct();
        firm.server = std::env::var_os("ONRECORD_TEST_SERVER").map(|_| firm.serve(""));
        firm
    }

    /// Its commands never go through a server.
    fn direct() -> Self {
        Self::on(Database::fresh())
    }

    /// With no database it is the file `l.db`.
    fn on(database: Option<Database>) -> Self {
        let firm = Self { server: None, database, folder: Folder::new(), tokens: Mutex::default() };
        firm.ok("admin", "init");
        for grant in [
            "reviewer --wall north --role reviewer",
            "agent --wall north",
            "other --wall south",
            "partner --wall north --role reviewer",
            "partner --wall south --role reviewer",
        ] {
            firm.ok("admin", &format!("grant {grant}"));
        }
        firm
    }

    fn db(&self) -> &str {
        self.database.as_ref().map_or("l.db", |it| &it.url)
    }

    fn ledger(&self, line: &str) -> Command {
        let mut command = self.process("onrecord");
        command.arg("ledger").args(shlex::split(line).unwrap());
        command
    }

    fn serve(&self, options: &str) -> Service {
        Service::of(&mut self.ledger(&format!("--db {} serve {options}", self.db())))
    }

    fn token(&self, actor: &str) -> String {
        let create = || {
            let line = format!("ledger --db {0} --as admin token create {actor}", self.db());
            self.onrecord(&line).exits(0).out.lines().last().unwrap().to_owned()
        };
        self.tokens.lock().unwrap().entry(actor.to_owned()).or_insert_with(create).clone()
    }

    fn through(&self, server: &Service, actor: &str, line: &str) -> Command {
        let mut command = self.ledger(&format!("--server {} {line}", server.url));
        command.env("ONRECORD_LEDGER_TOKEN", self.token(actor));
        command
    }

    fn acting(&self, actor: &str, line: &str) -> Command {
        match &self.server {
            Some(server) => self.through(server, actor, line),
            None => self.ledger(&format!("--db {} --as {actor} {line}", self.db())),
        }
    }

    /// In words.
    fn ask(&self, actor: &str, line: &str) -> Run {
        Run::of(&mut self.acting(actor, line).into())
    }

    fn ask_with(&self, input: impl Into<Vec<u8>>, actor: &str, line: &str) -> Run {
        Run::of(assert_cmd::Command::from(self.acting(actor, line)).write_stdin(input))
    }

    /// Whether any file of the database holds `word`, in any case.
    fn keeps(&self, word: &str) -> bool {
        let files = self.files("").into_iter().filter(|file| file.contains("l.db"));
        let own = files.map(|file| std::fs::read(self.path(&file)).unwrap());
        own.chain(self.database.as_ref().map(Database::files)).any(|bytes| {
            regex::bytes::Regex::new(&format!("(?i-u){word}")).unwrap().is_match(&bytes)
        })
    }

    /// Behind the ledger's back, and past its foreign keys.
    fn sql(&self, statements: &str) {
        match &self.database {
            Some(it) => it
                .connect()
                .batch_execute(&format!("SET session_replication_role = replica; {statements}"))
                .unwrap(),
            None => self
                .sqlite("l.db")
                .execute_batch(&format!("PRAGMA foreign_keys = off; {statements}"))
                .unwrap(),
        }
    }

    fn count(&self, table: &str) -> i64 {
        let sql = format!("SELECT count(*) FROM {table}");
        match &self.database {
            Some(it) => it.connect().query_one(&sql, &[]).unwrap().get(0),
            None => self.sqlite("l.db").query_row(&sql, [], |row| row.get(0)).unwrap(),
        }
    }

    fn sqlite(&self, file: &str) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path(file)).unwrap()
    }

    #[track_caller]
    fn reply(&self, code: i32, actor: &str, line: &str) -> Value {
        let reply = self.ask(actor, &format!("{line} --format json")).exits(code).json();
        REPLY.validate(&reply).unwrap();
        reply
    }

    #[track_caller]
    fn ok(&self, actor: &str, line: &str) -> Value {
        self.reply(0, actor, line)
    }

    #[track_caller]
    fn denies(&self, denial: &str, actor: &str, line: &str) {
        let reply = self.reply(1, actor, line);
        assert_eq!(reply["denied"], denial, "{reply}");
    }

    /// The id of what it makes.
    #[track_caller]
    fn make(&self, actor: &str, line: &str) -> String {
        self.ok(actor, line)["id"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn ingest(&self, name: &str, content: impl AsRef<[u8]>, options: &str) -> String {
        self.write(name, content);
        self.make("partner", &format!("ingest {name} --matter lease --wall north {options}"))
    }

    #[track_caller]
    fn assert(&self, source: &str, arguments: &str) -> String {
        self.make("agent", &format!("assert {arguments} --source {source}"))
    }

    #[track_caller]
    fn pack(&self, actor: &str, query: &str) -> Value {
        self.ok(actor, &format!("pack --matter lease --query {query}"))
    }

    #[track_caller]
    fn abstains(&self, actor: &str, query: &str) {
        assert_eq!(
            self.reply(1, actor, &format!("pack --matter lease --query {query}"))["abstained"],
            true
        );
    }
}

/// One member of each element.
fn each<'v>(list: &'v Value, member: &str) -> Vec<&'v str> {
    list.as_array().unwrap().iter().map(|it| it[member].as_str().unwrap()).collect()
}
