//! The manual, the schemas and the stored formats say what the binaries do.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, in_repository, record};

fn read(name: &str) -> String {
    fs::read_to_string(in_repository(name)).unwrap()
}

#[track_caller]
pub(crate) fn assert_conforms(schema: &str, value: &Value) {
    let schema = serde_json::from_str(&read(schema)).unwrap();
    jsonschema::validate(&schema, value).unwrap();
}

#[test]
fn the_generated_pages_are_current() {
    for (file, text) in onrecord::products::generated::files().unwrap() {
        assert!(read(file) == text, "{file} is out of date; run `cargo xtask docs`");
    }
}

#[test]
fn every_rule_is_explained_under_an_id_of_its_own() {
    let (folder, mut ids) = (Folder::new(), BTreeSet::new());
    let list = folder.run("onrecord", &["explain"]);
    for rule in onrecord::catalogue::rules() {
        assert!(
            ids.insert(rule.id)
                && rule.id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        );
        list.exits(0).says(rule.id);
        let page = onrecord::bundle::page_for(rule.id)
            .unwrap_or_else(|| panic!("no page lists {}", rule.id));
        folder
            .run("onrecord", &["explain", rule.id])
            .exits(0)
            .says(rule.reason)
            .says(rule.remedy)
            .says(page);
    }
    folder
        .run("onrecord", &["explain", "mising-scope"])
        .exits(2)
        .says("the nearest is missing-scope");
}

#[test]
fn json_output_conforms_to_its_schemas() {
    let folder = Folder::new();
    folder.write("r.json", record(json!({"scope": null})).to_string());
    for (program, args, outcome) in [
        ("check-evidence-record", &["r.json"][..], "fail"),
        ("check-evidence-record", &["r.json", "nope.json"], "error"),
        ("check-evidence-record", &["r.json", "--schema", "r.json"], "error"),
        ("check-skill-integrity", &[], "fail"),
        ("check-research-provenance", &[], "error"),
        ("liveness-check", &[], "fail"),
    ] {
        let report = folder.run(program, &[args, &["--format", "json"]].concat()).json();
        assert_conforms("schema/report.schema.json", &report);
        assert_eq!((&report["tool"], &report["outcome"]), (&json!(program), &json!(outcome)));
    }
    assert_conforms(
        "schema/observation.schema.json",
        &folder.verify("FOUND", &["file-exists", "r.json"]),
    );
    assert_conforms("schema/observation.schema.json", &folder.verify("ERROR", &["file-exists"]));
}

/// What users have stored must open in every later release, so these files never change.
#[test]
fn records_of_every_released_format_are_valid() {
    let formats = in_repository("tests/fixtures/formats");
    let args = [formats.to_str().unwrap(), "--strict", "--now", "2026-12-25T23:00:00Z"];
    Folder::new().run("check-evidence-record", &args).exits(0).says("6 records: 6 valid");

    let folder = Folder::project();
    folder.copy(&formats.join("store-2"), ".evidence");
    let summary = "4 records: 2 re-checked and holding, 0 failing, 1 not re-checked, 1 retracted";
    folder.onrecord("check --now 2026-12-25T23:00:00Z").exits(0).says(summary);
    for id in ["cart", "pin", "returns", "withdrawn"] {
        assert_eq!(folder.onrecord(&format!("show {id} --format json")).json(), folder.record(id));
    }
    Folder::project()
        .copy(&formats.join("batch-1"), "")
        .onrecord("add --batch claims.txt")
        .exits(0);
}

/// Runs each `$ ` line of a `console` block, and compares the output. A page that names the sample
/// project or the ledger's examples runs in one copy of those, and any other in the repository.
#[cfg(unix)]
#[test]
fn transcripts_in_the_manual_are_real() {
    let pages = walkdir::WalkDir::new(in_repository("docs"))
        .into_iter()
        .map(|page| page.unwrap().into_path());
    let mut commands = 0;
    for page in pages
        .filter(|page| page.extension() == Some("md".as_ref()))
        .chain([in_repository("README.md")])
    {
        let text = fs::read_to_string(&page).unwrap();
        let ledger = || {
            let folder = Folder::new();
            folder.copy(&in_repository("examples/ledger"), "");
            folder
        };
        let project = text
            .contains("tests/fixtures/program")
            .then(Folder::with_program)
            .or_else(|| text.contains("tests/fixtures/project").then(Folder::project))
            .or_else(|| text.contains("examples/ledger").then(ledger));
        let folder = project.as_ref().map_or_else(|| in_repository(""), |project| project.path(""));
        commands += run_transcripts(&page, &folder);
    }
    assert!(commands > 0);
}

/// Returns how many commands there were.
#[cfg(unix)]
pub(crate) fn run_transcripts(page: &std::path::Path, folder: &std::path::Path) -> usize {
    let (text, mut commands) = (fs::read_to_string(page).unwrap(), 0);
    // The page's ids, and the random ones that stand for them in this run.
    let mut ids = Vec::<(String, String)>::new();
    let translated = |text: &str, ids: &[(String, String)]| {
        ids.iter().fold(text.to_owned(), |text, (shown, real)| text.replace(shown, real))
    };
    let alias = text.split_once("`L=").map_or("", |(_, rest)| rest.split('`').next().unwrap());
    for block in text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap()) {
        for transcript in block.split("\n$ ").skip(1) {
            let (command, expected) = transcript.split_once('\n').unwrap_or((transcript, ""));
            // `cargo run` would wait for the lock that `cargo test` may hold.
            let command = match command.strip_prefix("cargo run -q --bin ") {
                Some(rest) => rest.replacen(" -- ", " ", 1),
                None => command.to_owned(),
            };
            let run = shell(&format!("L={alias}; {}", translated(&command, &ids)), folder);
            // Whether a line has moved in this repository is no concern of the manual's.
            let output = without_moves(&(run.out + &run.err));
            let made = ledger_ids(expected).zip(ledger_ids(&output));
            ids.extend(made.map(|(shown, real)| (shown.to_owned(), real.to_owned())));
            assert_eq!(
                output.trim_end(),
                translated(expected, &ids),
                "{}: {command}",
                page.display()
            );
            commands += 1;
        }
    }
    commands
}

#[cfg(unix)]
#[test]
fn the_example_records_are_true() {
    for file in fs::read_dir(in_repository("examples/records")).unwrap() {
        let record: Value =
            serde_json::from_slice(&fs::read(file.unwrap().path()).unwrap()).unwrap();
        let code = i32::from(record["state"] == "NOT_FOUND_WITHIN_SCOPE");
        for item in record["evidence"].as_array().unwrap() {
            shell(item["verifier"].as_str().unwrap(), &in_repository("")).exits(code);
        }
    }
}

#[cfg(unix)]
fn ledger_ids(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', '\n']).filter(|word| ledger::Id::from(word.to_string()).kind().is_some())
}

#[cfg(unix)]
fn without_moves(output: &str) -> String {
    let cut = output
        .split_once(" moved)")
        .and_then(|(before, after)| Some([before.rsplit_once(" (")?.0, after].concat()));
    cut.unwrap_or_else(|| output.to_owned())
}

/// Runs a command line with the binaries on the path.
#[cfg(unix)]
pub(crate) fn shell(command: &str, folder: &std::path::Path) -> crate::support::Run {
    let binaries = crate::support::binary("onrecord");
    let path =
        format!("{}:{}", binaries.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = assert_cmd::Command::new("sh");
    crate::support::Run::of(
        crate::support::USERS_OWN
            .iter()
            .fold(&mut shell, |shell, name| shell.env_remove(name))
            .args(["-c", command])
            .env("PATH", path)
            .envs(
                [
                    "XDG_CONFIG_HOME",
                    "XDG_DATA_HOME",
                    "XDG_STATE_HOME",
                    "HERMES_HOME",
                    "CLAUDE_CONFIG_DIR",
                ]
                .map(|name| (name, folder.join("no-home"))),
            )
            .envs(["AUTHOR", "COMMITTER"].into_iter().flat_map(|who| {
                [
                    (format!("GIT_{who}_NAME"), "tests"),
                    (format!("GIT_{who}_EMAIL"), "tests@shop.example"),
                ]
            }))
            .current_dir(folder),
    )
}
