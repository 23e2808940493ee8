//! `onrecord dossier`. Every company, person and record here is invented, and served on loopback.

#[cfg(unix)]
mod assistant;
mod briefs;
mod gate;
mod hermes;
mod keeping;
mod manners;
mod mcp;
mod naming;
mod page;
mod services;

use std::ops::Deref;
use std::sync::LazyLock;

use serde_json::Value;

use crate::server::Server;
use crate::support::{Folder, Run};

const NAME: &str = "'Tarn Optics'";
const FRONT: &str = "<title>Tarn Optics</title><p>Tarn Optics makes telescope mirrors. \
                     Tarn Optics was founded in 2011.<p><a href=/about>About</a>";
const ABOUT: &str = "<p>Ilka Voss is the CEO of Tarn Optics. We are based in Leeds.";
const KEY: &str = "k3y-0f-th3-t3sts";

static REPLY: LazyLock<jsonschema::Validator> = LazyLock::new(|| {
    let schema = include_str!("../../../schema/dossier-reply.schema.json");
    jsonschema::validator_for(&serde_json::from_str(schema).unwrap()).unwrap()
});

/// A user's folder, and the site of Tarn Optics.
struct Desk {
    folder: Folder,
    site: Server,
}

impl Deref for Desk {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}

impl Desk {
    fn new() -> Self {
        let desk = Self { folder: Folder::new(), site: Server::new() };
        desk.set("").site.page("/", FRONT).page("/about", ABOUT);
        desk
    }

    /// The settings, with no pause between requests.
    fn set(&self, settings: &str) -> &Self {
        self.write("config/onrecord/dossier.toml", format!("pace_loopback = false\n{settings}"));
        self
    }

    fn ask(&self, line: &str) -> Run {
        self.onrecord(&format!("dossier {line}"))
    }

    /// With a key for each service.
    fn ask_with_keys(&self, line: &str) -> Run {
        let mut command = self.command("onrecord");
        command.envs(
            ["GITHUB_TOKEN", "COMPANIES_HOUSE_API_KEY", "ABN_LOOKUP_GUID"].map(|it| (it, KEY)),
        );
        Run::of(command.arg("dossier").args(shlex::split(line).unwrap()))
    }

    #[track_caller]
    fn reply(&self, code: i32, line: &str) -> Value {
        let reply = self.ask(&format!("{line} --format json")).exits(code).json();
        REPLY.validate(&reply).unwrap();
        reply
    }

    /// The words that build the dossier of `name`, whose site is ours.
    fn building(&self, name: &str, options: &str) -> String {
        let adapters = if options.contains("--adapters") { "" } else { "--adapters site" };
        format!(
            "build {name} --purpose 'supplier review' --site {} --allow-private {adapters} {options}",
            self.site.url
        )
    }

    /// The brief.
    #[track_caller]
    fn build(&self, options: &str) -> Value {
        self.reply(0, &self.building(NAME, options))["brief"].take()
    }

    #[track_caller]
    fn refresh(&self) -> Value {
        self.reply(0, &format!("refresh {NAME} --allow-private"))["diff"].take()
    }

    /// Whether any file of the store has `word`, in any case.
    fn stores(&self, word: &str) -> bool {
        self.files("data").iter().any(|file| {
            let bytes = std::fs::read(self.path("data").join(file)).unwrap();
            String::from_utf8_lossy(&bytes).to_lowercase().contains(&word.to_lowercase())
        })
    }
}

/// The lines of one section, as "label: text".
fn lines(brief: &Value, topic: &str) -> Vec<String> {
    let sections = brief["sections"].as_array().unwrap().iter().filter(|it| it["topic"] == topic);
    let lines = sections.flat_map(|section| section["lines"].as_array().unwrap());
    lines
        .map(|it| format!("{}: {}", it["label"].as_str().unwrap(), it["text"].as_str().unwrap()))
        .collect()
}

#[track_caller]
fn assert_notes(brief: &Value, text: &str) {
    let notes = lines(brief, "notes");
    assert!(notes.iter().any(|note| note.contains(text)), "expected {text:?} in {notes:#?}");
}

fn days_ago(days: i64) -> String {
    ledger::Moment::now().days_later(-days).unwrap().to_string()
}
